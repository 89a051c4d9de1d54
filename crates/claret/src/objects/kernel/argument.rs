//! What can be passed to a kernel.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;

use crate::base::size_of_element;
use crate::driver::{Memory, Owned, Pointer};
use crate::objects::Use;
use crate::objects::buffer::Region;
use crate::{
    Access, Buffer, CType, Device, DeviceQueue, Element, Result, Sampler, Slice, SliceMut, SliceRef,
};

/// One argument of a launch, for lists that are put together at run time.
#[derive(Clone, Copy)]
pub struct Argument<'a>(pub(super) Value<'a>);

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Bytes(&'a [u8]),
    /// On 32-bit x86, a struct that is aligned more strictly than the stack's 4 bytes.
    AlignedStruct(&'a [u8]),
    /// A packed struct with a misaligned field.
    PackedStruct(&'a [u8]),
    Local(usize),
    Null,
    SvmPointer(Pointer),
    Slice(&'a Region, Access),
    Base(&'a Region, Access),
    /// An object that is not a plain buffer, and all of the root that it is ordered by.
    Object(&'a Region, &'a Memory, Access),
    Sampler(&'a Sampler),
    Queue(&'a DeviceQueue),
    /// Something whose type needs a stricter alignment than the device gives it, in bytes.
    OverAligned {
        needed: usize,
        given: usize,
    },
}

/// The alignment of OpenCL C's widest types, which is all that drivers give to values, local
/// memory, pipes, SVM and USM.
pub(crate) const LARGEST_ALIGNMENT: usize = 128;

/// What even a device of the embedded profile aligns its buffers to.
const LEAST_BASE_ALIGNMENT: usize = 64;

/// What the start of `region`'s allocation is aligned to on all of its devices.
fn alignment_of(region: &Region) -> usize {
    let devices = region.root.context.devices().iter();
    match region.root.allocation() {
        Some(_) => LARGEST_ALIGNMENT,
        None => devices.map(Device::base_alignment).min().unwrap_or(1),
    }
}

impl<'a> Argument<'a> {
    /// Makes the launch fail if `T` needs more alignment than is `given`. For all usual types
    /// this compiles to nothing.
    #[inline(always)]
    fn aligned<T>(self, given: impl FnOnce() -> usize) -> Self {
        let needed = align_of::<T>();
        if needed <= LEAST_BASE_ALIGNMENT {
            return self;
        }
        match given() {
            given if given < needed => Self(Value::OverAligned { needed, given }),
            _ => self,
        }
    }

    /// A scalar, a vector or a struct.
    #[inline]
    pub fn value<T: Element>(value: &'a T) -> Self {
        let (bytes, is_struct) = (
            bytemuck::bytes_of(value),
            matches!(T::TYPE, CType::Struct(_) | CType::Opaque { .. }),
        );
        match cfg!(target_arch = "x86") && is_struct && align_of::<T>() > 4 {
            true => Self(Value::AlignedStruct(bytes)),
            false if const { !T::TYPE.is_aligned_at(0) } => Self(Value::PackedStruct(bytes)),
            false => Self::bytes(bytes),
        }
        .aligned::<T>(|| LARGEST_ALIGNMENT)
    }

    /// A value given as its bytes.
    #[inline]
    pub fn bytes(bytes: &'a [u8]) -> Self {
        Self(Value::Bytes(bytes))
    }

    /// This many bytes of local memory for each work-group.
    #[inline]
    pub fn local(bytes: usize) -> Self {
        // Before OpenCL 3.1, a size of 0 is an error.
        Self(Value::Local(bytes.max(1)))
    }

    /// A null pointer.
    #[inline]
    pub fn null() -> Self {
        Self(Value::Null)
    }

    /// A pointer that claret does not track: into another library's shared virtual memory, or into
    /// any host memory on a device with fine-grained system SVM.
    ///
    /// Whoever launches vouches that the device can use it until the kernel has ended.
    #[doc(alias = "clSetKernelArgSVMPointer")]
    pub fn svm_pointer<T>(pointer: *const T) -> Self {
        Self(Value::SvmPointer(Pointer::foreign(
            pointer.cast_mut().cast(),
        )))
    }

    /// A pointer to the start of `slice`, which is null if that is empty.
    ///
    /// The launch fails unless the slice starts at a multiple of
    /// [`Device::base_alignment`](crate::Device::base_alignment), or is of SVM or USM.
    #[inline]
    pub fn slice<T: Element>(slice: &'a Slice<T>, access: Access) -> Self {
        Self(Value::Slice(slice.region(), access)).aligned::<T>(|| alignment_of(slice.region()))
    }

    /// A pointer to the start of the whole buffer, for a kernel that also takes
    /// [`Slice::offset`]. This works at any offset.
    #[inline]
    pub fn base<T: Element>(slice: &'a Slice<T>, access: Access) -> Self {
        Self(Value::Base(slice.region(), access)).aligned::<T>(|| alignment_of(slice.region()))
    }

    #[inline]
    pub(super) fn local_bytes(&self) -> u64 {
        match self.0 {
            Value::Local(bytes) => bytes as u64,
            _ => 0,
        }
    }

    /// A sampler.
    #[inline]
    pub fn sampler(sampler: &'a Sampler) -> Self {
        Self(Value::Sampler(sampler))
    }

    /// A queue on the device.
    #[inline]
    pub fn queue(queue: &'a DeviceQueue) -> Self {
        Self(Value::Queue(queue))
    }

    /// A reference of its own to the argument's object, unless its root already keeps that.
    pub(super) fn retained(&self) -> Option<Result<Box<dyn Any + Send + Sync>>> {
        Some(match self.0 {
            Value::Object(_, memory, _) => {
                // SAFETY: the object is alive, and of that context.
                unsafe { Owned::retain(memory.context(), memory.raw()) }
                    .map(|kept| Box::new(kept) as _)
            }
            Value::Sampler(sampler) => Ok(Box::new(sampler.clone())),
            Value::Queue(queue) => Ok(Box::new(queue.clone())),
            Value::Bytes(_)
            | Value::AlignedStruct(_)
            | Value::PackedStruct(_)
            | Value::SvmPointer(_)
            | Value::Local(_)
            | Value::Null
            | Value::OverAligned { .. }
            | Value::Slice(..)
            | Value::Base(..) => {
                return None;
            }
        })
    }

    /// `memory` is the object of `region`'s root, or one made from all of that.
    #[inline]
    pub(crate) fn object(region: &'a Region, memory: &'a Memory, access: Access) -> Self {
        Self(Value::Object(region, memory, access))
    }

    /// The same argument, with the promise that the kernel writes all of it before reading any.
    #[inline]
    pub(crate) fn overwriting(self) -> Self {
        match self.0 {
            Value::Slice(region, Access::Write) => Self(Value::Slice(region, Access::Overwrite)),
            // An image over a buffer may not cover it.
            Value::Object(region, memory, Access::Write) if region.root.raw() == memory.raw() => {
                Self(Value::Object(region, memory, Access::Overwrite))
            }
            _ => self,
        }
    }

    #[inline]
    pub(crate) fn used(&self) -> Option<Use<'a>> {
        self.region().map(|(region, access)| region.used(access))
    }

    /// The same argument, for a launch that builds on what an earlier one has written.
    pub(super) fn continued(mut self) -> Self {
        if let Value::Slice(_, access) | Value::Base(_, access) | Value::Object(_, _, access) =
            &mut self.0
            && *access == Access::Overwrite
        {
            *access = Access::Write;
        }
        self
    }

    #[inline]
    pub(crate) fn region(&self) -> Option<(&'a Region, Access)> {
        match self.0 {
            Value::Slice(region, access)
            | Value::Base(region, access)
            | Value::Object(region, _, access) => Some((region, access)),
            Value::Bytes(_)
            | Value::AlignedStruct(_)
            | Value::PackedStruct(_)
            | Value::Local(_)
            | Value::SvmPointer(_)
            | Value::Null
            | Value::OverAligned { .. }
            | Value::Sampler(_)
            | Value::Queue(_) => None,
        }
    }
}

impl fmt::Debug for Argument<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Bytes(bytes) | Value::AlignedStruct(bytes) | Value::PackedStruct(bytes) => {
                write!(f, "a value of {} bytes", bytes.len())
            }
            Value::Local(bytes) => write!(f, "{bytes} bytes of local memory"),
            Value::SvmPointer(pointer) => write!(f, "the pointer {:p}", pointer.address),
            Value::OverAligned { .. } => write!(f, "an over-aligned type"),
            Value::Null => write!(f, "a null pointer"),
            Value::Object(..) => write!(f, "an image or a pipe"),
            Value::Queue(_) => write!(f, "a queue"),
            Value::Sampler(_) => write!(f, "a sampler"),
            Value::Slice(region, _) | Value::Base(region, _) => {
                write!(f, "a buffer of {} bytes", region.bytes.len())
            }
        }
    }
}

/// An argument that reserves local memory for each work-group.
#[derive(Clone, Copy, Debug)]
pub struct Local<T> {
    len: usize,
    element: PhantomData<T>,
}

impl<T: Element> Local<T> {
    /// Room for `len` elements.
    pub const fn new(len: usize) -> Self {
        Self {
            len,
            element: PhantomData,
        }
    }

    /// The number of elements.
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether there is no element.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }
}

/// A value that can be passed to a kernel.
///
/// An [`Element`] is passed by value. `&` of a buffer or a slice is a pointer that the kernel
/// only reads, `&mut` is one that it may write, and `None` is a null pointer.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a kernel",
    note = "pass numbers of a fixed width (not `usize` or `bool`), `&buffer`, `&mut buffer` or `Local::new(len)`"
)]
pub trait Arg {
    /// This value as an argument.
    fn argument(&self) -> Argument<'_>;
}

impl<T: Element> Arg for T {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::value(self)
    }
}

impl Arg for Argument<'_> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        *self
    }
}

impl<T: Element> Arg for Local<T> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        Argument::local(self.len.saturating_mul(size_of_element::<T>()))
            .aligned::<T>(|| LARGEST_ALIGNMENT)
    }
}

impl<A: Arg> Arg for Option<A> {
    #[inline]
    fn argument(&self) -> Argument<'_> {
        self.as_ref().map_or(Argument::null(), A::argument)
    }
}

macro_rules! pointers {
    ($access:ident: $($pointer:ty),*) => {$(
        impl<T: Element> Arg for $pointer {
            #[inline]
            fn argument(&self) -> Argument<'_> {
                Argument::slice::<T>(self, Access::$access)
            }
        }
    )*};
}
pointers!(Read: &Buffer<T>, &Slice<T>, &SliceRef<'_, T>, &SliceMut<'_, T>, SliceRef<'_, T>);
pointers!(Write: &mut Buffer<T>, &mut Slice<T>, &mut SliceMut<'_, T>, SliceMut<'_, T>);

/// The arguments of a launch: a tuple of up to 24 [`Arg`]s, or an array, slice or `Vec` of
/// [`Argument`]s.
#[diagnostic::on_unimplemented(note = "write the arguments as a tuple; one alone is `(argument,)`")]
pub trait Args {
    /// Calls `launch` with the arguments in order.
    fn with_arguments<R>(&self, launch: impl FnOnce(&[Argument<'_>]) -> R) -> R;
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty),*) => {$(
        impl<$($generics)*> Args for $list {
            #[inline]
            fn with_arguments<R>(&self, launch: impl FnOnce(&[Argument<'_>]) -> R) -> R {
                launch(&self[..])
            }
        }
    )*};
}
lists! {
    [] &[Argument<'_>],
    [] Vec<Argument<'_>>,
    [] &Vec<Argument<'_>>,
    [const N: usize] [Argument<'_>; N],
    [const N: usize] &[Argument<'_>; N]
}

macro_rules! tuples {
    (@one $($name:ident)*) => {
        impl<$($name: Arg),*> Args for ($($name,)*) {
            #[inline]
            #[allow(non_snake_case)]
            fn with_arguments<Out>(&self, launch: impl FnOnce(&[Argument<'_>]) -> Out) -> Out {
                let ($($name,)*) = self;
                launch(&[$($name.argument()),*])
            }
        }
    };
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
}
tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X);
