//! The sub-buffers that are kept for the slices of one buffer.
//!
//! NVIDIA's driver crashes if it destroys a sub-buffer while a newer one overlaps it, and PoCL 7 if
//! one is destroyed while a command on its parent is enqueued. So they are released newest first,
//! and only when no command can be holding one.
//!
//! PoCL 7 also makes sub-buffers of its own, for the last bytes of a sub-buffer that ends off the
//! base alignment and for the gaps between sub-buffers. They stay until their parent is released,
//! and each slows down every later command on it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::Quirk;
use crate::driver::Memory;
use crate::driver::info::ExecCapabilities;
use crate::{Device, Result};

/// With this many, an idle buffer lets go of those that it can.
const MOST_WHEN_IDLE: usize = 64;
/// After each so many, a buffer that is never idle must be waited for.
const MOST_WHEN_BUSY: usize = 1024;

pub(crate) struct SubBuffer {
    pub(crate) memory: Memory,
    _older: Older,
}

/// Keeps the buffer's previous sub-buffer, so that it is released later than this one.
struct Older(Option<Arc<SubBuffer>>);

impl Drop for Older {
    /// A loop, because the chain can be long.
    fn drop(&mut self) {
        while let Some(SubBuffer {
            memory,
            _older: mut next,
        }) = self.0.take().and_then(Arc::into_inner)
        {
            drop(memory);
            self.0 = next.0.take();
        }
    }
}

#[derive(Default)]
pub(crate) struct SubBuffers {
    /// The oldest first. Each holds the one before it.
    known: Vec<(Range<usize>, Arc<SubBuffer>)>,
    places: HashMap<Range<usize>, usize>,
}

impl SubBuffers {
    pub(crate) fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub(crate) fn is_crowded(&self) -> bool {
        !self.is_empty() && self.known.len().is_multiple_of(MOST_WHEN_BUSY)
    }

    pub(crate) fn find(&self, range: &Range<usize>) -> Option<Arc<SubBuffer>> {
        Some(self.known[*self.places.get(range)?].1.clone())
    }

    /// `is_idle` says whether all commands on `memory` have ended.
    pub(crate) fn get(
        &mut self,
        memory: &Memory,
        range: Range<usize>,
        is_idle: impl FnOnce() -> bool,
    ) -> Result<Arc<SubBuffer>> {
        if let Some(found) = self.find(&range) {
            return Ok(found);
        }
        if self.known.len() >= MOST_WHEN_IDLE && is_idle() {
            // One that something else holds keeps all before it, and new ones must follow those.
            while let Some((covered, _)) =
                (self.known).pop_if(|(_, newest)| Arc::strong_count(newest) == 1)
            {
                self.places.remove(&covered);
            }
        }
        if self.is_empty() && needs_cover(memory) {
            self.add(memory, 0..memory.capacity)?;
        }
        self.find(&range)
            .map_or_else(|| self.add(memory, range), Ok)
    }

    fn add(&mut self, memory: &Memory, range: Range<usize>) -> Result<Arc<SubBuffer>> {
        let previous = self.known.last().map(|(_, previous)| previous.clone());
        let made = Arc::new(SubBuffer {
            memory: memory.sub_buffer(range.clone())?,
            _older: Older(previous),
        });
        self.places.insert(range.clone(), self.known.len());
        self.known.push((range, made.clone()));
        Ok(made)
    }
}

/// Whether the first sub-buffer is to cover all of `memory`, which leaves PoCL no gaps to make
/// sub-buffers for. PoCL could copy its stale bytes over a newer sub-buffer's, so this is only for
/// devices that run in this process, where nothing is ever copied.
fn needs_cover(memory: &Memory) -> bool {
    let context = memory.context();
    let is_in_process = |device: &Device| {
        (device.execution_capabilities())
            .is_ok_and(|can| can.contains(ExecCapabilities::NATIVE_KERNEL))
    };
    context.has(Quirk::KeepsOwnSubBuffers) && context.devices.iter().all(is_in_process)
}

/// The bytes of `memory` for the sub-buffer that a kernel gets for `range`. A kernel cannot see where
/// that ends, and up to the next multiple of the base alignment no other slice's can start.
pub(crate) fn range_for_kernel(memory: &Memory, mut range: Range<usize>) -> Range<usize> {
    if memory.context().has(Quirk::KeepsOwnSubBuffers) {
        let end = range
            .end
            .next_multiple_of(memory.context().base_alignment());
        range.end = end.min(memory.capacity);
    }
    range
}
