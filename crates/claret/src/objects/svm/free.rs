//! Freeing SVM and USM, which unlike releasing a buffer does not wait for the commands that use it.

use std::ptr::null_mut;
use std::sync::Arc;

use super::Allocation;
use crate::objects::{Command, Use, WithEvent, cl_enqueue};
use crate::{Access, Buffer, Element, Queue, Result};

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
        if self.context().handle().may_wait_for_host() {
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
            Command::begin(self, &mut [used])?.enqueue(WithEvent, "clEnqueueSVMFree", |at| {
                cl_enqueue!(at, clEnqueueSVMFree(1, &mut address, None, null_mut()))
            })
        }?;
        // After a failure nobody can tell whether the memory was freed, and a leak is the lesser harm.
        allocation.note_freed();
        freeing.flush()
    }
}
