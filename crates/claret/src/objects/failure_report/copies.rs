//! Host memory that reports are read into. It is pinned, because a GPU's driver may wait for the
//! kernel before it accepts a read into any other.

use std::sync::{Arc, Mutex, OnceLock};

use claret_sys::cl_int;

use super::Words;
use crate::base::kernel_failures::status_for;
use crate::base::lock;
use crate::objects::buffer::PinnedBlock;
use crate::order::ReportCopy;
use crate::{Context, Result};

const COPIES_IN_A_BLOCK: usize = 1024;

#[derive(Clone)]
struct Place {
    block: Arc<PinnedBlock>,
    index: usize,
}

pub(super) struct Copies {
    explain: fn(&Words) -> String,
    blocks: Mutex<Vec<Arc<PinnedBlock>>>,
    free: Arc<Mutex<Vec<Place>>>,
}

/// Room for one read. It is free again once it has been looked at.
pub(super) struct HostCopy {
    place: Place,
    explain: fn(&Words) -> String,
    free: Arc<Mutex<Vec<Place>>>,
    failure: OnceLock<Option<(cl_int, u32)>>,
}

impl Copies {
    pub(super) fn new(explain: fn(&Words) -> String) -> Self {
        Self {
            explain,
            blocks: Mutex::default(),
            free: Arc::default(),
        }
    }

    pub(super) fn take(&self, context: &Context) -> Result<HostCopy> {
        let free = lock(&self.free).pop();
        Ok(HostCopy {
            place: free.map_or_else(|| self.grow(context), Ok)?,
            explain: self.explain,
            free: self.free.clone(),
            failure: OnceLock::new(),
        })
    }

    fn grow(&self, context: &Context) -> Result<Place> {
        let size = COPIES_IN_A_BLOCK * size_of::<Words>();
        let block = Arc::new(PinnedBlock::new(context, size)?);
        let place = |index| Place {
            block: block.clone(),
            index,
        };
        lock(&self.blocks).push(block.clone());
        lock(&self.free).extend((1..COPIES_IN_A_BLOCK).map(place));
        Ok(place(0))
    }

    pub(super) fn blocks(&self) -> Vec<Arc<PinnedBlock>> {
        lock(&self.blocks).clone()
    }
}

impl HostCopy {
    pub(super) fn address(&self) -> *mut Words {
        let Place { block, index } = &self.place;
        block.start().cast::<Words>().wrapping_add(*index)
    }
}

impl ReportCopy for HostCopy {
    unsafe fn failure(&self) -> Option<(cl_int, u32)> {
        *self.failure.get_or_init(|| {
            // SAFETY: the read has filled this place, which nothing else has until it is freed.
            let words = unsafe { self.address().read_unaligned() };
            lock(&self.free).push(self.place.clone());
            let [first, .., launch] = words;
            (first != 0).then(|| (status_for((self.explain)(&words)), launch))
        })
    }
}
