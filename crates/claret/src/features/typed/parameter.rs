//! The types that a declared kernel can take.

use super::number::Computed;
use crate::{Arg, Argument, CType, DeviceQueue, Element, Local, Sampler, Slice};

/// An [`Arg`] whose OpenCL C type is known, so that [`kernels!`](crate::kernels) can check it.
///
/// # Safety
///
/// Every value's [`argument`](Arg::argument) must suit a parameter of [`KIND`](Self::KIND), and
/// must claim write access, which the value has the right to, if the kernel may write through it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a kernel's parameter",
    note = "write a number of a fixed width, a vector, a struct with `#[derive(Element)]`, `&[T]`, \
            `&mut [T]`, an `Option` of those two, `Local<T>`, `&Image2d`, `&mut Image2d` or `&Sampler`"
)]
pub unsafe trait TypedArg: Arg {
    /// What the kernel sees.
    const KIND: ParameterKind;
}

/// The type of a kernel's parameter in OpenCL C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterKind {
    /// A scalar, a vector or a struct.
    Value(CType),
    /// `global const T*`, or `constant T*` if the parameter is marked `#[constant]`.
    Global(CType),
    /// `global T*`.
    GlobalMut(CType),
    /// `global atomic_T*`, such as `atomic_uint`, which the host uses at the same time.
    Atomic(CType),
    /// `local T*`.
    Local(CType),
    /// A built-in type with its access qualifier, such as `__read_only image2d_t` or `sampler_t`.
    Object(&'static str),
    /// A pipe: `__read_only` or `__write_only`, and its packet.
    Pipe(&'static str, CType),
}

impl ParameterKind {
    /// The type of the value, or of the elements behind it.
    pub(super) fn element(self) -> Option<CType> {
        match self {
            Self::Value(ty)
            | Self::Global(ty)
            | Self::GlobalMut(ty)
            | Self::Atomic(ty)
            | Self::Local(ty)
            | Self::Pipe(_, ty) => Some(ty),
            Self::Object(_) => None,
        }
    }
}

// SAFETY: its argument is its bytes, which `Element` says are the C type's.
unsafe impl<T: Element> TypedArg for T {
    const KIND: ParameterKind = {
        // C would take it for a pointer.
        assert!(
            !matches!(T::TYPE, CType::Array(..)),
            "a kernel cannot take an array by value"
        );
        ParameterKind::Value(T::TYPE)
    };
}

// SAFETY: its argument is local memory.
unsafe impl<T: Element> TypedArg for Local<T> {
    const KIND: ParameterKind = ParameterKind::Local(T::TYPE);
}

macro_rules! pointers {
    ($kind:ident: $($pointer:ty),*) => {$(
        // SAFETY: its argument is a buffer or null, and claims write access if it is `&mut`.
        unsafe impl<T: Element> TypedArg for $pointer {
            const KIND: ParameterKind = ParameterKind::$kind(T::TYPE);
        }
    )*};
}
pointers!(Global: &Slice<T>, Option<&Slice<T>>);
pointers!(GlobalMut: &mut Slice<T>, Option<&mut Slice<T>>);

impl<T: Element> Computed<i128> for Local<T> {
    #[inline]
    fn narrow(len: i128) -> Option<Self> {
        usize::narrow(len).map(Self::new)
    }
}

/// The argument of an `#[out]` parameter.
#[inline]
pub fn out(parameter: &impl TypedArg) -> Argument<'_> {
    parameter.argument().overwriting()
}

// SAFETY: its argument is a sampler.
unsafe impl TypedArg for &Sampler {
    const KIND: ParameterKind = ParameterKind::Object("sampler_t");
}

// SAFETY: the argument is the handle of a queue on a device.
unsafe impl TypedArg for &DeviceQueue {
    const KIND: ParameterKind = ParameterKind::Object("queue_t");
}
