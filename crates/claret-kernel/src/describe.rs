//! How the macros' code describes a function: the slots that learn types from rustc, and the sites
//! that are made of them.
//!
//! Safe code can call all of this, so none of it is trusted but through an `unsafe trait`, which
//! only the macros implement. So the text of a function is always the macros'. But anyone can write
//! a twin by hand that leads to another function, or to a built-in one, so `lower` believes nothing
//! about the types of arguments and results, and itself checks that unsafe calls are in unsafe code.

use std::marker::PhantomData;

use crate::data::{Data, Names, Record, Type};

/// What a call leads to.
pub enum Callee {
    Function(Function),
    /// Claret implements it, by its name. Some need the type of their result.
    Builtin(Option<Type>),
    Foreign {
        expression: &'static str,
        source: &'static str,
        output: Type,
    },
}

pub struct Function {
    pub(crate) name: &'static str,
    pub(crate) file: &'static str,
    pub(crate) syntax: &'static str,
    pub(crate) locals: usize,
    /// The name of each parameter's type.
    pub(crate) parameters: Vec<&'static str>,
    pub(crate) sites: Vec<fn() -> Site>,
}

pub enum Site {
    Number(Type),
    Constant(Type, Vec<u64>),
    Record(&'static Names),
    /// With a call by path come the names of the function that the host calls, and of the twin.
    Call(fn() -> Callee, Option<[&'static str; 2]>),
    /// The name of a type that is dereferenced.
    Reference(&'static str),
}

pub fn function(
    name: &'static str,
    file: &'static str,
    syntax: &'static str,
    locals: usize,
    parameters: &[&'static str],
    sites: &[fn() -> Site],
) -> Callee {
    let (parameters, sites) = (parameters.into(), sites.into());
    Callee::Function(Function {
        name,
        file,
        syntax,
        locals,
        parameters,
        sites,
    })
}

pub fn foreign<R: Data>(expression: &'static str, source: &'static str) -> Callee {
    Callee::Foreign {
        expression,
        source,
        output: R::ty(),
    }
}

/// A type that stands for a callee.
///
/// # Safety
///
/// A function's text must be the macros' own.
pub unsafe trait Describe {
    fn callee() -> Callee;
}

/// Shows that the macros wrote a twin.
///
/// # Safety
///
/// The type must be used only once, in the macros' call of [`Call::new`].
pub unsafe trait Witness {}

pub struct Twin<W, F>(PhantomData<(W, F)>);

// SAFETY: the witness says that the macros wrote the closure.
unsafe impl<W: Witness, F: Fn() -> Callee + Copy> Describe for Twin<W, F> {
    fn callee() -> Callee {
        const { assert!(size_of::<F>() == 0) };
        // SAFETY: it is a twin's closure, which has no size and holds only slots.
        unsafe { std::mem::zeroed::<F>()() }
    }
}

/// `A` holds the types of the arguments, from which `lookup::link` learns the generics.
pub struct Builtin<A = ()>(PhantomData<A>);

// SAFETY: it has no text.
unsafe impl<A> Describe for Builtin<A> {
    fn callee() -> Callee {
        Callee::Builtin(None)
    }
}

pub struct Typed<R, A = ()>(PhantomData<(R, A)>);

// SAFETY: it has no text.
unsafe impl<R: Data, A> Describe for Typed<R, A> {
    fn callee() -> Callee {
        Callee::Builtin(Some(R::ty()))
    }
}

/// What a twin returns, where its function returns an `R` and has a `self` of type `S`.
pub struct Call<R, D, S: ?Sized>(PhantomData<(R, D)>, PhantomData<S>);

impl<R, W: Witness, F: Fn() -> Callee + Copy, S: ?Sized> Call<R, Twin<W, F>, S> {
    pub fn new(_: W, _: F) -> Self {
        Self(PhantomData, PhantomData)
    }
}

pub fn callee_of<R, D: Describe>(_: impl FnOnce() -> Call<R, D, ()>) -> Callee {
    D::callee()
}

/// A device function whose arguments and result are plain values.
///
/// # Safety
///
/// As for [`Describe`].
pub unsafe trait Described<Arguments, Output> {
    fn callee() -> Callee;
}

/// The device's `Op` with an `R` on the right.
///
/// # Safety
///
/// As for [`Describe`].
#[diagnostic::on_unimplemented(
    message = "this operator on `{Self}` cannot run in a kernel",
    note = "put `#[device]` on the operator's `impl`, or give a type parameter the bound `Number`"
)]
pub unsafe trait Operator<Op, R = Self> {
    fn callee() -> Callee;
}

/// A type whose operators claret implements.
pub trait Operand {}

impl<T: Operand> Operand for &T {}

#[diagnostic::do_not_recommend]
// SAFETY: it has no text.
unsafe impl<Op, L: Operand, R: Operand> Operator<Op, R> for L {
    fn callee() -> Callee {
        Callee::Builtin(None)
    }
}

pub mod operators {
    macro_rules! markers {
        ($($name:ident)*) => {$(pub enum $name {})*};
    }

    markers!(Add Sub Mul Div Rem BitAnd BitOr BitXor Shl Shr Neg Not);
    markers!(AddAssign SubAssign MulAssign DivAssign RemAssign);
    markers!(BitAndAssign BitOrAssign BitXorAssign ShlAssign ShrAssign);
}

/// rustc's error shows this name.
pub fn no_inherent_method_may_hide_this<F>(_: F, method: F) -> F {
    method
}

pub struct Slot<T>(PhantomData<fn(T) -> T>);

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Slot<T> {}

pub fn slot<T>() -> Slot<T> {
    Slot(PhantomData)
}

macro_rules! unpack {
    ($($T:ident)*) => {
        /// The slots that one slot for a tuple stands for.
        #[allow(clippy::type_complexity)]
        pub fn unpack<$($T),*>(_: Slot<($($T,)*)>) -> ($(Slot<$T>,)*) {
            ($(slot::<$T>(),)*)
        }
    };
}

unpack!(A B C D E F G H I J K L M N O P);

pub fn slot_of<T>(_: &T) -> Slot<T> {
    slot()
}

pub fn type_name<T>(_: Slot<T>) -> &'static str {
    std::any::type_name::<T>()
}

pub fn number<T: Data>(_: Slot<T>) -> fn() -> Site {
    named::<T>
}

pub fn named<T: Data>() -> Site {
    Site::Number(T::ty())
}

pub fn record<T: Record>(_: Slot<T>) -> fn() -> Site {
    || Site::Record(T::NAMES)
}

pub fn reference<T>(_: Slot<T>) -> fn() -> Site {
    || Site::Reference(std::any::type_name::<T>())
}

pub fn callee<D: Describe, X>(_: Slot<(D, X)>) -> fn() -> Site {
    || Site::Call(D::callee, None)
}

pub fn callee_by_path<R, D: Describe, S, Real, Twin>(
    _: Slot<(Call<R, D, S>, Real, Twin)>,
) -> fn() -> Site {
    use std::any::type_name;
    || Site::Call(D::callee, Some([type_name::<Real>(), type_name::<Twin>()]))
}

pub fn operator<Op, L: Operator<Op, R>, R>(_: Slot<(L, R)>) -> fn() -> Site {
    || Site::Call(L::callee, None)
}

pub fn constant<T: Data>(value: &T) -> Site {
    let mut bits = Vec::new();
    value.each_scalar(&mut |scalar| bits.push(scalar));
    Site::Constant(T::ty(), bits)
}

// The rest are only compiled.

pub fn never<T>() -> T {
    unreachable!("a twin is never called")
}

pub fn value_of<T>(_: Slot<T>) -> T {
    never()
}

pub fn method<R, D, S>(_: Slot<(D, ())>, _: Call<R, D, S>) -> R {
    never()
}

pub fn tie<T>(_: Slot<T>, value: T) -> T {
    value
}

pub fn peek<T>(_: Slot<T>, _: &T) -> T {
    never()
}

pub fn only<T>(_: Slot<(T, T)>, value: T) -> T {
    value
}

pub fn left<L, R>(_: Slot<(L, R)>, value: L) -> L {
    value
}

pub fn right<L, R>(_: Slot<(L, R)>, value: R) -> R {
    value
}

pub fn assignee<L, R>(_: Slot<(L, R)>, place: &mut L) -> &mut L {
    place
}
