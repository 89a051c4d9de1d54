//! Launches that together do one job, so that a part alone leaves no usable result.

use smallvec::SmallVec;

use crate::{Argument, Error, Kernel, Queue, Result, Shape};

impl Kernel {
    /// Launches each of `parts` in turn, with the same arguments. Together they must write all
    /// of an argument that has [`Access::Overwrite`](crate::Access::Overwrite).
    ///
    /// # Errors
    ///
    /// As for [`launch`](Self::launch). If an earlier part was enqueued, what the kernel could write
    /// is poisoned.
    ///
    /// # Safety
    ///
    /// As for [`launch`](Self::launch), for each part.
    pub unsafe fn launch_in_parts(
        &self,
        queue: &Queue,
        parts: &[Shape],
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        let mut has_started = false;
        for &part in parts {
            if has_started {
                // A later part that claimed to overwrite would clear the failure of an earlier one.
                let continued: SmallVec<[_; 32]> =
                    arguments.iter().map(|it| it.continued()).collect();
                // SAFETY: passed on from the caller.
                unsafe { self.launch(queue, part, &continued[..]) }
                    .map_err(|error| poison_outputs(queue, arguments, error))?;
            } else {
                // SAFETY: passed on from the caller.
                unsafe { self.launch(queue, part, arguments) }?;
                has_started = !part.is_empty();
            }
        }
        Ok(())
    }
}

/// Marks what a kernel has written in part, because `error` stopped the rest.
pub(in crate::objects) fn poison_outputs(
    queue: &Queue,
    arguments: &[Argument<'_>],
    error: Error,
) -> Error {
    // A recorded launch has not written anything yet.
    if !queue.is_capturing() {
        let uses = arguments.iter().filter_map(Argument::used);
        uses.for_each(|used| used.poison_if_written(&error));
    }
    error
}
