//! How the macros' code describes a function: the slots that learn types from rustc, and the sites
//! that are made of them.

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
    Call(fn() -> Callee),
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
pub trait Describe {
    fn callee() -> Callee;
}

impl<F: Fn() -> Callee + Copy> Describe for F {
    fn callee() -> Callee {
        const { assert!(size_of::<F>() == 0) };
        // SAFETY: it is a twin's closure, which has no size and holds only slots.
        unsafe { std::mem::zeroed::<F>()() }
    }
}

pub struct Builtin;

impl Describe for Builtin {
    fn callee() -> Callee {
        Callee::Builtin(None)
    }
}

pub struct Typed<R>(PhantomData<R>);

impl<R: Data> Describe for Typed<R> {
    fn callee() -> Callee {
        Callee::Builtin(Some(R::ty()))
    }
}

/// What a twin returns, where its function returns an `R`.
pub struct Call<R, D>(PhantomData<(R, D)>);

impl<R, D: Describe> Call<R, D> {
    pub fn new(_: D) -> Self {
        Self(PhantomData)
    }
}

pub fn callee_of<R, D: Describe>(_: impl FnOnce() -> Call<R, D>) -> Callee {
    D::callee()
}

/// A device function whose arguments and result are plain values.
pub trait Described<Arguments, Output> {
    fn callee() -> Callee;
}

/// The device's `Op` with an `R` on the right.
#[diagnostic::on_unimplemented(
    message = "this operator on `{Self}` cannot run in a kernel",
    note = "put `#[device]` on the operator's `impl`, or give a type parameter the bound `Number`"
)]
pub trait Operator<Op, R = Self> {
    fn callee() -> Callee;
}

/// A type whose operators claret implements.
pub trait Operand {}

impl<T: Operand> Operand for &T {}

#[diagnostic::do_not_recommend]
impl<Op, L: Operand, R: Operand> Operator<Op, R> for L {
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

pub fn slot_of<T>(_: &T) -> Slot<T> {
    slot()
}

pub fn type_name<T>(_: Slot<T>) -> &'static str {
    std::any::type_name::<T>()
}

pub fn number<T: Data>(_: Slot<T>) -> fn() -> Site {
    || Site::Number(T::ty())
}

pub fn record<T: Record>(_: Slot<T>) -> fn() -> Site {
    || Site::Record(T::NAMES)
}

pub fn reference<T>(_: Slot<T>) -> fn() -> Site {
    || Site::Reference(std::any::type_name::<T>())
}

pub fn callee<D: Describe>(_: Slot<D>) -> fn() -> Site {
    || Site::Call(D::callee)
}

pub fn operator<Op, L: Operator<Op, R>, R>(_: Slot<(L, R)>) -> fn() -> Site {
    || Site::Call(L::callee)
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

pub fn call<R, D>(_: Slot<D>, _: Call<R, D>) -> R {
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
