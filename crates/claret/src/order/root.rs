//! One allocation, and the state that all its slices share.

use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use claret_sys::{self as sys, cl_int, cl_mem, cl_mem_flags};

use super::maps::Maps;
use super::sub_buffers::SubBuffers;
use super::tenure::Tenure;
use super::{Access, Command, History, Lineage, Stamp};
use crate::raw::{Memory, SubBuffer, nap_after};
use crate::sharing::Api;
use crate::svm::{Allocation, free_after};
use crate::sync::lock;
use crate::transfer::{Direction, Place, fill_bytes};
use crate::{Context, Error, ErrorKind, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    /// Whatever the memory held before. It is zeroed at its first use, unless wholly written.
    Unwritten,
    Valid,
    /// Left by a command that failed with this status.
    Poisoned(cl_int),
}

impl Contents {
    pub(super) fn poisoned_by(error: &Error) -> Self {
        Self::Poisoned(
            error
                .status()
                .map_or(sys::CL_INVALID_OPERATION, |status| status.0),
        )
    }
}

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

pub(crate) struct Root {
    /// Absent when empty, since OpenCL has no objects of size 0, and for USM.
    memory: Option<Memory>,
    backing: Option<Box<dyn Backing>>,
    /// SVM or USM, which commands name by its address where they can.
    allocation: Option<Arc<Allocation>>,
    /// The bytes that users can reach, which may be fewer than the memory holds.
    size: AtomicUsize,
    /// What kernels and the host may do, and the class under which the memory goes to the pool.
    flags: cl_mem_flags,
    poolable: AtomicBool,
    /// The memory is from the pool, and may hold another buffer's data past `size`.
    stale_spare: AtomicBool,
    pub(super) state: Mutex<RootState>,
    sub_buffers: Mutex<SubBuffers>,
    /// The extension through which another API shares the memory.
    pub(crate) sharing: Option<&'static Api>,
    pub(crate) context: Context,
}

pub(super) struct RootState {
    pub(super) contents: Contents,
    pub(super) history: History,
    /// Where the contents came from, besides the last write.
    pub(super) lineage: Lineage,
    /// Set once one queue had to wait for another over this memory. From then on its commands get
    /// events, which are more exact than a marker added later.
    pub(super) contended: bool,
    pub(super) maps: Maps,
    pub(super) label: Option<Box<str>>,
    pub(super) tenure: Tenure,
}

impl RootState {
    /// The commands that the contents came from.
    #[inline]
    pub(super) fn sources(&self) -> impl Iterator<Item = &super::Stamp> {
        self.history.write.iter().chain(self.lineage.stamps())
    }

    /// Poisons the contents if one of the context's first `failures` failures reaches them.
    #[inline]
    pub(super) fn audit(&mut self, failures: u64) {
        let cleared = std::mem::replace(&mut self.lineage.cleared, failures);
        if cleared == failures {
            return;
        }
        self.history.recall();
        if self.contents == Contents::Valid {
            let failure = self
                .sources()
                .find_map(|stamp| stamp.failure_since(cleared));
            self.contents = failure.map_or(Contents::Valid, Contents::Poisoned);
        }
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
            flags: 0,
            poolable: AtomicBool::new(false),
            stale_spare: AtomicBool::new(false),
            state: Mutex::new(RootState {
                contents,
                history: History::default(),
                lineage: Lineage::new(context.handle().failures.load(Ordering::Acquire)),
                contended: false,
                label: None,
                maps: Maps::default(),
                tenure: Tenure::Ours,
            }),
            sub_buffers: Mutex::default(),
        }
    }

    /// Makes this a root of the pool, whose memory the commands in `history` may still be using.
    pub(crate) fn pooled(mut self, flags: cl_mem_flags, history: History) -> Self {
        self.flags = flags;
        self.poolable = AtomicBool::new(true);
        self.stale_spare = AtomicBool::new(true);
        self.state
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .history = history;
        self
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
        lock(&self.state).tenure = Tenure::Theirs;
        self
    }

    /// Notes the flags that the memory was made with, so that its uses are checked against them.
    pub(crate) fn with_flags(mut self, flags: cl_mem_flags) -> Self {
        self.flags = flags;
        self
    }

    /// Refuses a kernel's `access` that the flags forbid. Drivers do not check this.
    #[inline]
    pub(crate) fn check_kernel_access(&self, access: Access) -> Result<()> {
        let (flag, refusal) = match access {
            Access::Read => (
                sys::CL_MEM_WRITE_ONLY,
                "the memory was made write-only for kernels, but is passed to be read",
            ),
            Access::Write | Access::Overwrite => (
                sys::CL_MEM_READ_ONLY,
                "the memory was made read-only for kernels, but is passed to be written",
            ),
        };
        self.refuse(flag, refusal)
    }

    /// Refuses a transfer or a map that the flags forbid.
    #[inline]
    pub(crate) fn check_host_access(&self, direction: Direction) -> Result<()> {
        let (flag, refusal) = match direction {
            Direction::ToHost => (
                sys::CL_MEM_HOST_WRITE_ONLY,
                "the memory was made with a host access that forbids reading; copy it to another buffer first",
            ),
            Direction::ToDevice => (
                sys::CL_MEM_HOST_READ_ONLY,
                "the memory was made with a host access that forbids writing; fill it, or copy from another buffer",
            ),
        };
        self.refuse(flag | sys::CL_MEM_HOST_NO_ACCESS, refusal)
    }

    #[inline]
    fn refuse(&self, flags: cl_mem_flags, refusal: &str) -> Result<()> {
        match self.flags & flags {
            0 => Ok(()),
            _ => Err(Error::invalid(refusal)),
        }
    }

    /// Enqueues the zeroing of all but `spared`, or of everything.
    ///
    /// # Safety
    ///
    /// `command` must have claimed this root.
    pub(super) unsafe fn zero_around(
        &self,
        command: &mut Command<'_>,
        spared: &Range<usize>,
    ) -> Result<()> {
        // SAFETY: the root is claimed, and both ranges lie in it.
        unsafe {
            if let Some(backing) = &self.backing {
                return backing.zero(command, self);
            }
            [0..spared.start, spared.end..self.size()]
                .into_iter()
                .try_for_each(|range| fill_bytes(command, self.place(), range, &[0]))
        }
    }

    #[inline]
    pub(crate) fn memory(&self) -> Option<&Memory> {
        self.memory.as_ref()
    }

    /// The memory object, for a `purpose` that takes no pointer. It is absent only when empty.
    pub(crate) fn buffer(&self, purpose: &str) -> Result<Option<&Memory>> {
        match (self.memory(), self.allocation()) {
            (None, Some(allocation)) => Err(Error::new(
                ErrorKind::Unsupported,
                format!(
                    "{purpose} needs a cl_mem, which {} lacks",
                    allocation.storage
                ),
            )),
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

    /// Keeps the memory out of the pool.
    pub(crate) fn keep_from_pool(&self) {
        self.poolable.store(false, Ordering::Relaxed);
    }

    /// Whether what lies past the size may be another buffer's data.
    pub(crate) fn has_stale_spare(&self) -> bool {
        self.stale_spare.load(Ordering::Acquire)
    }

    /// Call once the zeroing of what lies past the size has been enqueued.
    pub(crate) fn note_spare_zeroed(&self) {
        self.stale_spare.store(false, Ordering::Release);
    }

    pub(crate) fn label(&self) -> Option<String> {
        lock(&self.state).label.as_deref().map(String::from)
    }

    pub(crate) fn set_label(&self, label: &str) {
        lock(&self.state).label = Some(label.into());
    }

    /// Marks the contents unknown after a write that was only partly done.
    pub(crate) fn poison(&self, error: &Error) {
        lock(&self.state).contents = Contents::poisoned_by(error);
    }

    /// A sub-buffer over exactly `range`, so that disjoint slices never alias.
    pub(crate) fn sub_buffer(&self, range: Range<usize>) -> Result<Arc<SubBuffer>> {
        let alignment = self.context.base_alignment();
        let Some(memory) = self
            .memory()
            .filter(|_| range.start.is_multiple_of(alignment))
        else {
            return Err(Error::invalid(format!(
                "the slice starts at byte {}, but this device needs a multiple of {alignment}; \
                 pass the whole buffer and an offset, or a copy from Queue::duplicate",
                range.start
            )));
        };
        let known = lock(&self.sub_buffers);
        if let Some(found) = known.find(&range) {
            return Ok(found);
        }
        let is_crowded = known.is_crowded();
        drop(known);
        if is_crowded && !self.context.handle().may_be_stalled() {
            self.wait_for_users()?;
        }
        // Holding the state keeps another thread's command from starting meanwhile.
        let state = lock(&self.state);
        let is_idle = || state.history.users().all(Stamp::has_ended);
        lock(&self.sub_buffers).get(memory, range, is_idle)
    }

    /// Waits for the commands so far. Whoever next uses the contents learns of a failure.
    ///
    /// It gives up after a while, as a native kernel among them may need a lock of the caller's.
    fn wait_for_users(&self) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(5);
        let start = Instant::now();
        let users: Vec<_> = lock(&self.state).history.users().cloned().collect();
        for user in users {
            let Some(event) = user.event()? else { continue };
            while event.ended()?.is_none() && start.elapsed() < PATIENCE {
                std::thread::sleep(nap_after(start.elapsed()));
            }
        }
        Ok(())
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        let sub_buffers = std::mem::take(&mut *lock(&self.sub_buffers));
        let state = self.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        let users = || state.history.users().cloned().collect();
        // Sub-buffers go before their parent.
        if !sub_buffers.is_empty() {
            return free_after(
                (
                    sub_buffers,
                    self.memory.take(),
                    self.backing.take(),
                    self.allocation.take(),
                ),
                users(),
            );
        }
        if *self.poolable.get_mut()
            && state.maps.is_empty()
            && let Some(memory) = self.memory.take()
        {
            let history = std::mem::take(&mut state.history);
            self.context.pool().give_back(self.flags, memory, history);
        } else if let Some(allocation) = self.allocation.take() {
            self.memory = None;
            free_after(allocation, users());
        }
    }
}
