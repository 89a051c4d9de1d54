//! What a kernel's arguments are set to, so that a launch sets only those that changed.

use std::ptr::{null, null_mut};
use std::sync::Arc;

use claret_sys::cl_kernel;
use smallvec::SmallVec;

use super::argument::Value;
use crate::driver::bugs::fragile_sub_buffers::SubBuffer;
use crate::driver::bugs::kept_pointers::KeptPointers;
use crate::driver::bugs::stack_overflow::Planners;
use crate::driver::bugs::{misread_arguments, overstated_local_memory};
use crate::driver::{Memory, Owned, Pointer};
use crate::objects::svm::Reachable;
use crate::{Argument, Result, Version};

/// Sub-buffers that a launch must keep until it is enqueued.
pub(super) type SubBuffers = SmallVec<[Arc<SubBuffer>; 8]>;

#[derive(Default)]
pub(super) struct BoundArguments {
    values: Vec<Bound>,
    /// Someone else has the raw handle, and may have set any of them.
    distrusted: bool,
    kept_pointers: KeptPointers,
    pub(super) reachable: Reachable,
    /// The local memory that the source declares itself, or 0 if the driver is left to count it.
    pub(super) own_local_bytes: u64,
    /// Kept here, so that one lock serves a launch.
    pub(super) planners: Planners,
}

/// What one argument is set to. `bytes` keeps its capacity, so that launches do not allocate.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Bound {
    kind: Kind,
    bytes: Vec<u8>,
    /// The driver has shown that it does not take this parameter for a buffer.
    is_no_buffer: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Kind {
    #[default]
    Unknown,
    Word(u32),
    DoubleWord(u64),
    /// Any other value, which is in [`Bound::bytes`].
    Bytes,
    Local(usize),
    Null,
    Object(u64),
    /// An offset into an allocation.
    Pointer(u64, usize),
    Sampler(u64),
}

impl BoundArguments {
    /// For a kernel that has had no arguments, which would count as its own local memory.
    pub(super) fn new(kernel: &Owned<cl_kernel>) -> Self {
        Self {
            own_local_bytes: overstated_local_memory::declared_bytes(kernel),
            ..Self::default()
        }
    }

    pub(super) fn distrust(&mut self) {
        self.distrusted = true;
    }

    /// Whether one of `arguments` is not a pointer, but is for a parameter that now takes only
    /// pointers.
    #[inline]
    pub(super) fn replaces_a_kept_pointer(&self, arguments: &[Argument<'_>]) -> bool {
        (self
            .kept_pointers
            .parameters()
            .iter()
            .filter_map(|&at| arguments.get(at)))
        .any(|argument| pointer_of(argument.0).is_none())
    }

    /// Whether no argument has ever been set.
    pub(super) fn is_untouched(&self) -> bool {
        self.values.is_empty() && !self.distrusted
    }

    /// What every argument is set to, if that is known.
    pub(super) fn known(&self) -> Option<&[Bound]> {
        let is_known = |bound: &Bound| bound.kind != Kind::Unknown;
        self.values.iter().all(is_known).then_some(&self.values)
    }

    /// Call before setting the `count` arguments of a launch.
    #[inline]
    pub(super) fn start_launch(&mut self, count: usize) {
        if self.values.len() < count {
            self.values.resize(count, Bound::default());
        }
        if self.distrusted {
            (self.values.iter_mut()).for_each(|bound| bound.kind = Kind::Unknown);
        }
    }

    /// Sets the arguments from `index` on for as long as they are numbers of 4 or 8 bytes, or whole
    /// buffers that pass their checks. It leaves `index` at the first that it has not set.
    ///
    /// This is most of a usual launch's checks. In a function of its own, it stays in registers.
    ///
    /// # Safety
    ///
    /// Each argument must be of the kind that its parameter is.
    #[inline(never)]
    pub(super) unsafe fn set_usual(
        &mut self,
        kernel: &Owned<cl_kernel>,
        arguments: &[Argument<'_>],
        index: &mut usize,
    ) -> Result<()> {
        let context = kernel.context();
        let rest = arguments.iter().zip(&mut self.values).skip(*index);
        for (argument, bound) in rest {
            // SAFETY: each place holds its size, and the caller vouches for the rest.
            let set = |size, place| unsafe { kernel.set_argument(*index, size, place) };
            match argument.0 {
                Value::Bytes(bytes @ [_, _, _, _]) => {
                    let kind = Kind::Word(bytemuck::pod_read_unaligned(bytes));
                    bound.change(kind, || set(4, bytes.as_ptr().cast()))?;
                }
                Value::Bytes(bytes @ [_, _, _, _, _, _, _, _]) => {
                    let kind = Kind::DoubleWord(bytemuck::pod_read_unaligned(bytes));
                    bound.change(kind, || set(8, bytes.as_ptr().cast()))?;
                }
                Value::Slice(region, access) | Value::Base(region, access) => {
                    let root = &*region.root;
                    let is_usual = region.is_plain_buffer()
                        && Arc::ptr_eq(root.context.handle(), context)
                        && root.allowed.check_kernel(access).is_ok();
                    let Some(memory) = root.memory().filter(|_| is_usual) else {
                        break;
                    };
                    bound.change(Kind::Object(memory.id), || {
                        let handle = memory.raw();
                        set(size_of_val(&handle), (&raw const handle).cast())
                    })?;
                }
                _ => break,
            }
            *index += 1;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// `value` must be of the kind that the parameter is, and of the kernel's context.
    #[inline(never)]
    pub(super) unsafe fn set(
        &mut self,
        kernel: &Owned<cl_kernel>,
        index: usize,
        value: Value<'_>,
        kept: &mut SubBuffers,
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe {
            if let Some((pointer, kind)) = pointer_of(value) {
                if kind == Kind::Unknown {
                    kernel
                        .context()
                        .require(Version::V2_0, "shared virtual memory")?;
                }
                self.kept_pointers.note(kernel.context(), index);
                return self.change(index, kind, || {
                    pointer.set_as_argument(kernel.api(), kernel.raw(), index as u32)
                });
            }
            let memory = match value {
                Value::Bytes(bytes) | Value::AlignedStruct(bytes) | Value::PackedStruct(bytes) => {
                    return self.set_bytes(kernel, index, bytes);
                }
                Value::Local(size) => {
                    return self.change(index, Kind::Local(size), || {
                        kernel.set_argument(index, size, null())
                    });
                }
                Value::Sampler(sampler) => {
                    self.check_not_a_buffer(kernel, index)?;
                    return self.set_handle(
                        kernel,
                        index,
                        Kind::Sampler(sampler.id()),
                        sampler.as_raw(),
                    );
                }
                Value::Queue(queue) => {
                    return self.set_handle(kernel, index, Kind::Unknown, queue.as_raw());
                }
                Value::Base(region, _) => region.root.memory(),
                Value::Slice(region, _) if region.bytes.is_empty() => None,
                Value::Slice(region, _) if region.is_whole() => region.root.memory(),
                Value::Slice(region, _) => {
                    kept.push(region.root.sub_buffer_for_kernel(region.bytes.clone())?);
                    kept.last().map(|part| &part.memory)
                }
                Value::Object(_, memory, _) => {
                    self.check_not_a_buffer(kernel, index)?;
                    Some(memory)
                }
                Value::Null | Value::SvmPointer(_) | Value::OverAligned { .. } => None,
            };
            self.set_memory(kernel, index, memory)
        }
    }

    /// Refuses, the first time, an image's or a sampler's parameter that the driver takes for a
    /// buffer.
    fn check_not_a_buffer(&mut self, kernel: &Owned<cl_kernel>, index: usize) -> Result<()> {
        let bound = &mut self.values[index];
        if !bound.is_no_buffer {
            bound.kind = Kind::Unknown;
            // SAFETY: `self` is the kernel's lock.
            unsafe { misread_arguments::check_not_a_buffer(kernel, index) }?;
            bound.is_no_buffer = true;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for [`Self::set`].
    unsafe fn set_bytes(
        &mut self,
        kernel: &Owned<cl_kernel>,
        index: usize,
        bytes: &[u8],
    ) -> Result<()> {
        // SAFETY: the slice holds its bytes, and the caller vouches for the rest.
        let set = || unsafe { kernel.set_argument(index, bytes.len(), bytes.as_ptr().cast()) };
        let bound = &mut self.values[index];
        if bound.bytes != bytes {
            bound.kind = Kind::Unknown;
            bytes.clone_into(&mut bound.bytes);
        }
        self.change(index, Kind::Bytes, set)
    }

    /// # Safety
    ///
    /// As for [`Self::set`].
    unsafe fn set_memory(
        &mut self,
        kernel: &Owned<cl_kernel>,
        index: usize,
        memory: Option<&Memory>,
    ) -> Result<()> {
        let (kind, handle) = memory.map_or((Kind::Null, null_mut()), |memory| {
            (Kind::Object(memory.id), memory.raw())
        });
        // SAFETY: passed on from the caller.
        unsafe { self.set_handle(kernel, index, kind, handle) }
    }

    /// # Safety
    ///
    /// As for [`Self::set`].
    #[inline(always)]
    unsafe fn set_handle<H>(
        &mut self,
        kernel: &Owned<cl_kernel>,
        index: usize,
        kind: Kind,
        handle: *mut H,
    ) -> Result<()> {
        // SAFETY: the place holds one handle, and the caller vouches for the rest.
        self.change(index, kind, || unsafe {
            kernel.set_argument(index, size_of_val(&handle), (&raw const handle).cast())
        })
    }

    fn change(&mut self, index: usize, kind: Kind, set: impl FnOnce() -> Result<()>) -> Result<()> {
        self.values[index].change(kind, set)
    }
}

impl Bound {
    /// Runs `set` unless the argument is known to be `kind` already.
    #[inline(always)]
    fn change(&mut self, kind: Kind, set: impl FnOnce() -> Result<()>) -> Result<()> {
        if kind == Kind::Unknown || self.kind != kind {
            self.kind = Kind::Unknown;
            set()?;
            self.kind = kind;
        }
        Ok(())
    }
}

/// The address that `value` is passed as, if it is SVM or USM.
#[inline]
fn pointer_of(value: Value<'_>) -> Option<(Pointer, Kind)> {
    let (region, offset) = match value {
        Value::Base(region, _) => (region, 0),
        Value::Slice(region, _) if !region.bytes.is_empty() => (region, region.bytes.start),
        Value::SvmPointer(pointer) => return Some((pointer, Kind::Unknown)),
        _ => return None,
    };
    let allocation = region.root.allocation()?;
    Some((
        allocation.start.at(offset),
        Kind::Pointer(allocation.id, offset),
    ))
}
