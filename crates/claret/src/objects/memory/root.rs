//! The owner of one allocation, which all its slices share.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use claret_sys::{cl_mem, cl_mem_flags};

use crate::base::{JOBS, lock, retry_or_leak};
use crate::driver::bugs::fragile_sub_buffers::SubBuffers;
use crate::driver::sharing::Api;
use crate::driver::{ContextHandle, Memory};
use crate::objects::Command;
use crate::objects::buffer::Lease;
use crate::objects::memory::AllowedAccess;
use crate::objects::svm::Allocation;
use crate::objects::transfer::Place;
use crate::order::{Contents, History, OrderedMemory, Owner, Stamp, Usage};
use crate::{Context, Error, Result};

/// What a root that is not a plain buffer needs. It is dropped after the root's memory object,
/// so its `Drop` can free whatever that object was made from.
pub(crate) trait Backing: Send + Sync + RefUnwindSafe + UnwindSafe {
    /// Enqueues the zeroing of all of `root`.
    ///
    /// # Safety
    ///
    /// `command` must have claimed `root`, whose backing this is.
    unsafe fn zero(&self, command: &mut Command<'_>, root: &Root) -> Result<()>;
}

/// It keeps the memory until its commands have ended, and then frees it or returns it to the pool.
pub(crate) struct Root {
    /// Absent when empty, since OpenCL has no objects of size 0, and for USM.
    memory: Option<Memory>,
    pub(crate) backing: Option<Box<dyn Backing>>,
    /// SVM or USM, which commands name by its address where they can.
    allocation: Option<Arc<Allocation>>,
    /// The bytes that users can reach, which may be fewer than the memory holds.
    size: AtomicUsize,
    pub(crate) allowed: AllowedAccess,
    pub(crate) lease: Lease,
    pub(crate) usage: Usage,
    pub(super) sub_buffers: Mutex<SubBuffers>,
    /// The extension through which another API shares the memory.
    pub(crate) sharing: Option<&'static Api>,
    pub(crate) context: Context,
}

impl OrderedMemory for Root {
    #[inline]
    fn usage(&self) -> &Usage {
        &self.usage
    }

    #[inline]
    fn context_handle(&self) -> &ContextHandle {
        self.context.handle()
    }

    #[inline]
    fn reachable_bytes(&self) -> usize {
        self.size()
    }
}

impl Root {
    /// A root whose memory is released, not pooled, when it is dropped.
    pub(crate) fn new(
        context: &Context,
        memory: Option<Memory>,
        size: usize,
        contents: Contents,
    ) -> Self {
        Self {
            context: context.clone(),
            memory,
            backing: None,
            sharing: None,
            allocation: None,
            size: AtomicUsize::new(size),
            allowed: AllowedAccess::default(),
            lease: Lease::new(false),
            usage: Usage::new(context.handle(), contents),
            sub_buffers: Mutex::default(),
        }
    }

    /// Makes this a root of the pool, whose memory the commands in `history` may still be using.
    pub(crate) fn pooled(mut self, flags: cl_mem_flags, history: History) -> Self {
        self.lease = Lease::new(true);
        self.usage.inherit(history);
        self.with_flags(flags)
    }

    /// Makes this a root whose memory is not a plain buffer.
    pub(crate) fn backed_by(mut self, backing: impl Backing + 'static) -> Self {
        self.backing = Some(Box::new(backing));
        self
    }

    /// Makes this a root of SVM or USM. Its memory object, if any, is a buffer over that.
    pub(crate) fn over(mut self, allocation: Arc<Allocation>) -> Self {
        self.allocation = Some(allocation);
        self
    }

    /// Makes this a root that commands can use only while it is acquired through `api`.
    pub(crate) fn shared_through(mut self, api: &'static Api) -> Self {
        self.sharing = Some(api);
        self.usage.set_owner(Owner::OtherApi);
        self
    }

    /// Notes the flags that the memory was made with, so that its uses are checked against them.
    pub(crate) fn with_flags(mut self, flags: cl_mem_flags) -> Self {
        self.allowed = AllowedAccess(flags);
        self
    }

    #[inline]
    pub(crate) fn memory(&self) -> Option<&Memory> {
        self.memory.as_ref()
    }

    /// Refuses memory of another context.
    #[inline]
    pub(crate) fn check_is_of(&self, context: &Context) -> Result<()> {
        context.check_owns(self.context.handle(), "the memory")
    }

    /// The memory object, for a `purpose` that takes no pointer. It is absent only when empty.
    pub(crate) fn buffer(&self, purpose: &str) -> Result<Option<&Memory>> {
        match (self.memory(), self.allocation()) {
            (None, Some(allocation)) => Err(Error::unsupported(format!(
                "{purpose} needs a cl_mem, which {} lacks",
                allocation.storage
            ))),
            (memory, _) => Ok(memory),
        }
    }

    #[inline]
    pub(crate) fn allocation(&self) -> Option<&Arc<Allocation>> {
        self.allocation.as_ref()
    }

    #[inline]
    pub(crate) fn place(&self) -> Place {
        match &self.allocation {
            Some(allocation) => Place::Pointer(allocation.start),
            None => Place::Buffer(self.raw()),
        }
    }

    /// Releases the memory object, and its sub-buffers before it.
    pub(crate) fn release_objects(&mut self) {
        self.sub_buffers = Mutex::default();
        self.memory = None;
    }

    /// The handle, which is null when the root is empty.
    #[inline]
    pub(crate) fn raw(&self) -> cl_mem {
        self.memory().map_or(null_mut(), Memory::raw)
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.size.load(Ordering::Relaxed)
    }

    pub(crate) fn truncate(&self, size: usize) {
        self.size.fetch_min(size, Ordering::Relaxed);
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        let sub_buffers = std::mem::take(&mut *lock(&self.sub_buffers));
        let (history, is_mapped) = self.usage.close();
        let users = || history.users().cloned().collect();
        if !sub_buffers.is_empty() {
            // Sub-buffers go before their parent.
            let parent = (
                self.memory.take(),
                self.backing.take(),
                self.allocation.take(),
            );
            free_after((sub_buffers, parent), users());
        } else if self.lease.returns()
            && !is_mapped
            && let Some(memory) = self.memory.take()
        {
            (self.context.pool()).give_back(self.allowed.0, memory, history);
        } else if let Some(allocation) = self.allocation.take() {
            self.memory = None;
            free_after(allocation, users());
        }
    }
}

/// Drops `allocation` once the commands of `users` have ended, without blocking. If their end
/// cannot be proved, it is leaked.
fn free_after<T: Send + 'static>(allocation: T, users: Vec<Stamp>) {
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
