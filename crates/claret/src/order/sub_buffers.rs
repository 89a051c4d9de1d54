//! The sub-buffers that a root keeps for its slices.
//!
//! NVIDIA's driver crashes if it destroys a sub-buffer while a newer one overlaps it, and PoCL 7 if
//! one is destroyed while a command on its parent is enqueued. So they are released newest first,
//! and only when no command can be holding one.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::Root;
use crate::device::Quirks;
use crate::info::ExecCapabilities;
use crate::raw::{Memory, SubBuffer};
use crate::{Device, Result};

/// With this many, an idle root lets go of those that it can.
const MOST_WHEN_IDLE: usize = 64;
/// After each so many, a root that is never idle must be waited for.
const MOST_WHEN_BUSY: usize = 1024;

#[derive(Default)]
pub(super) struct SubBuffers {
    /// The oldest first. Each holds the one before it.
    known: Vec<(Range<usize>, Arc<SubBuffer>)>,
    places: HashMap<Range<usize>, usize>,
}

impl SubBuffers {
    pub(super) fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub(super) fn is_crowded(&self) -> bool {
        !self.is_empty() && self.known.len().is_multiple_of(MOST_WHEN_BUSY)
    }

    pub(super) fn find(&self, range: &Range<usize>) -> Option<Arc<SubBuffer>> {
        Some(self.known[*self.places.get(range)?].1.clone())
    }

    /// `is_idle` says whether all commands on `memory` have ended.
    pub(super) fn get(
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
        let made = Arc::new(memory.sub_buffer(range.clone(), previous)?);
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
    context.has(Quirks::KEEPS_OWN_SUB_BUFFERS) && context.devices.iter().all(is_in_process)
}

impl Root {
    /// A sub-buffer that starts as `range` does. A kernel cannot see where it ends, and up to the
    /// next multiple of the base alignment no other slice's can start.
    pub(crate) fn sub_buffer_for_kernel(&self, mut range: Range<usize>) -> Result<Arc<SubBuffer>> {
        if let Some(memory) = self.memory()
            && memory.context().has(Quirks::KEEPS_OWN_SUB_BUFFERS)
        {
            let end = range.end.next_multiple_of(self.context.base_alignment());
            range.end = end.min(memory.capacity);
        }
        self.sub_buffer(range)
    }
}
