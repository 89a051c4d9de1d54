//! Freeing SVM and USM, which unlike releasing a buffer does not wait for the commands that use it.

use std::ptr::null_mut;
use std::sync::Arc;

use super::Allocation;
use crate::order::{Command, Stamp, Use};
use crate::workers::{JOBS, retry_or_leak};
use crate::{Access, Buffer, Element, Queue, Result};

/// Drops `allocation` once the commands of `users` have ended, without blocking. If their end
/// cannot be proved, it is leaked.
pub(crate) fn free_after<T: Send + 'static>(allocation: T, users: Vec<Stamp>) {
    retry_or_leak((allocation, users), |(allocation, mut users)| {
        while let Some(user) = users.last() {
            match user.event() {
                Ok(None) => drop(users.pop()),
                // A command can fail before those ahead of it have ended, so the stamp is asked again.
                Ok(Some(event)) => {
                    let _ = event.on_end(&JOBS, move |_| free_after(allocation, users));
                    break;
                }
                Err(_) => return Err((allocation, users)),
            }
        }
        Ok(())
    });
}

impl Queue {
    /// Frees `buffer` in this queue's order, after the commands that use it.
    ///
    /// Dropping a buffer is as safe. This makes the free of shared virtual memory a command, which
    /// can be waited for and recorded like any other. It drops any other buffer.
    ///
    /// # Errors
    ///
    /// If the buffer is of another context, or the driver refuses. It is then dropped.
    #[doc(
        alias = "clEnqueueSVMFree",
        alias = "clSVMFree",
        alias = "clMemFreeINTEL"
    )]
    pub fn free<T: Element>(&self, buffer: Buffer<T>) -> Result<()> {
        self.context()
            .check_owns(buffer.context().handle(), "the memory")?;
        let Some(mut root) = Arc::into_inner(buffer.into_region().root) else {
            return Ok(());
        };
        let is_ours_alone =
            |svm: &&Arc<Allocation>| !svm.start.is_usm() && Arc::strong_count(svm) == 1;
        let Some(allocation) = root.allocation().filter(is_ours_alone).cloned() else {
            return Ok(());
        };
        // The buffer over the memory must be released first, which an unset user event may put off.
        if self.context().handle().may_be_stalled() {
            return Ok(());
        }
        root.release_objects();
        let used = Use {
            root: &root,
            range: 0..root.size(),
            access: Access::Overwrite,
        };
        let mut address = allocation.start.address;
        // SAFETY: the closure passes its argument on. The memory is claimed, and has no other owner.
        let freeing = unsafe {
            Command::begin(self, &mut [used])?.enqueue_with_event("clEnqueueSVMFree", |at| {
                at.api.clEnqueueSVMFree(
                    at.queue,
                    1,
                    &mut address,
                    None,
                    null_mut(),
                    at.wait_count,
                    at.wait_list,
                    at.event,
                )
            })
        }?;
        // After a failure nobody can tell whether the memory was freed, and a leak is the lesser harm.
        allocation.note_freed();
        freeing.flush()
    }
}
