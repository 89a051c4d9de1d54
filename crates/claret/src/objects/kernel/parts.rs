//! Launches that together do one job, so that a part alone leaves no usable result.

use crate::{Argument, Error, Kernel, Queue, Result, Shape};

impl Kernel {
    /// Launches each of `parts` in turn, with the same arguments.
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
        for (index, &part) in parts.iter().enumerate() {
            // SAFETY: passed on from the caller.
            match unsafe { self.launch(queue, part, arguments) } {
                Err(error) if index > 0 => return Err(poison_outputs(queue, arguments, error)),
                launched => launched?,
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
