//! What ordering needs to know of queues and of memory, which the layer above provides.

use std::ops::Range;
use std::sync::Arc;

use crate::driver::ContextHandle;
use crate::order::{Command, Timeline, Usage};
use crate::{Error, Event, Result};

pub(crate) trait OrderedQueue: Sized {
    type Memory: OrderedMemory;

    fn timeline(&self) -> &Arc<Timeline>;

    /// The events that every command must also wait for.
    fn waits(&self) -> &[Event];

    /// Refuses a queue that stores commands for later, and does not run them.
    fn check_runs_commands(&self) -> Result<()>;

    /// Whether each command needs an event, which then goes to [`Self::note_recorded`].
    fn is_recording(&self) -> bool;

    fn note_recorded(&self, event: Event);

    /// Runs `call`, and again if it ran out of memory and some could be freed.
    fn retry_when_full<T>(&self, call: impl FnMut() -> Result<T>) -> Result<T>;

    /// Enqueues the zeroing of `memory`, apart from the bytes in `spared` where that is possible.
    ///
    /// # Safety
    ///
    /// `command` must have claimed `memory`.
    unsafe fn zero(
        command: &mut Command<'_, Self>,
        memory: &Self::Memory,
        spared: &Range<usize>,
    ) -> Result<()>;
}

/// One allocation.
pub(crate) trait OrderedMemory {
    fn usage(&self) -> &Usage;

    fn context_handle(&self) -> &ContextHandle;

    /// The bytes that commands can reach.
    fn reachable_bytes(&self) -> usize;
}

/// How a command uses some memory. claret orders commands by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    /// The command only reads.
    Read,
    /// The command may read and write.
    Write,
    /// The command writes every element before it reads it, so new memory is not zeroed first.
    Overwrite,
}

/// One use of an allocation by a command. `range` counts bytes.
pub(crate) struct Use<'a, M> {
    pub(crate) root: &'a M,
    pub(crate) range: Range<usize>,
    pub(crate) access: Access,
}

impl<M: OrderedMemory> Use<'_, M> {
    /// Marks the contents unknown after `error`, unless the command only reads them.
    pub(crate) fn poison_if_written(&self, error: &Error) {
        if self.access != Access::Read {
            self.root.usage().poison(error);
        }
    }
}

impl<M> Clone for Use<'_, M> {
    fn clone(&self) -> Self {
        Self {
            range: self.range.clone(),
            ..*self
        }
    }
}
