//! Makes sure that a twin is that of the function which the host calls.
//!
//! rustc looks the two up under different names, so an unmarked function could win the one lookup
//! and not the other. A call by path names both functions, and they are compared. A method call
//! names neither, so the macros have rustc try the receivers that come before the twin's.

use std::marker::PhantomData;

use crate::describe::{Call, Slot, never};

/// What the macros add to a method's name to name its twin.
const SUFFIX: &str = "_needs_the_device_attribute_on_its_impl";
/// The crates whose functions `lower::builtins` implements.
const KNOWN_CRATES: [&str; 6] = [
    "core",
    "std",
    "claret",
    "claret_kernel",
    "half",
    "num_complex",
];

/// Whether a twin belongs to the function `real`. Both are named as by `type_name`.
pub(crate) fn is_twin_of([real, twin]: [&str; 2], is_builtin: bool) -> bool {
    if is_builtin {
        // In `<Type as Trait>::name`, the function is the trait's.
        let implemented = real.strip_prefix('<').and_then(|it| it.split_once(" as "));
        let owner = implemented
            .map_or(real, |(_, rest)| rest)
            .split("::")
            .next();
        return owner.is_some_and(|owner| KNOWN_CRATES.contains(&owner));
    }
    let plain = |name: &str| name.replace(SUFFIX, "").replace("::twin", "");
    plain(real) == plain(twin)
}

/// For each number of arguments, gives a function and its twin the generics of a call.
pub mod link {
    use super::*;

    macro_rules! links {
        ([$($A:ident)*] $name:ident $($Next:ident $($rest:ident)*)?) => {
            #[allow(clippy::type_complexity)]
            pub fn $name<$($A,)* R, D, S, Real, Twin>(
                _: Slot<(Call<R, D, S>, Real, Twin)>,
                _: Real,
                _: Twin,
                _: unsafe fn($($A),*) -> R,
                _: unsafe fn($($A),*) -> Call<R, D, S>,
            ) {
            }

            links!(@ [$($A)*] $($Next $($rest)*)?);
        };
        (@ [$($A:ident)*] $Next:ident $($rest:ident)*) => { links!([$($A)* $Next] $($rest)*); };
        (@ $all:tt) => {};
    }

    links! {
        [] with_0 A1 with_1 A2 with_2 A3 with_3 A4 with_4 A5 with_5 A6 with_6 A7 with_7 A8 with_8
        A9 with_9 A10 with_10 A11 with_11 A12 with_12 A13 with_13 A14 with_14 A15 with_15
        A16 with_16 A17 with_17 A18 with_18 A19 with_19 A20 with_20 A21 with_21 A22 with_22
        A23 with_23 A24 with_24 A25 with_25 A26 with_26 A27 with_27 A28 with_28 A29 with_29
        A30 with_30 A31 with_31 A32 with_32
    }
}

pub fn by_path<R, D, S, Real, Twin>(
    _: Slot<(Call<R, D, S>, Real, Twin)>,
    _: Call<R, D, S>,
    _link: (),
) -> R {
    never()
}

/// Stands for a free function that has no twin.
pub struct Unmarked;

#[diagnostic::on_unimplemented(
    message = "this function cannot run in a kernel; put `#[device]` on its definition",
    label = "not marked `#[device]`",
    note = "for a function of another crate, write a `#[device]` function that does the same"
)]
pub trait Marked {}

/// No type has this, but trying it makes rustc give the message of [`Marked`].
pub trait MissingTwin {
    fn twin() {}
}

impl<T: Marked> MissingTwin for T {}

/// rustc's error shows this name.
pub struct RustPrefersAnUnmarkedMethodSoMarkOrRenameIt;

/// A method call on a `Given`, whose twin takes it as a `Taken`.
pub struct Lookup<Given: ?Sized, Taken>(PhantomData<Taken>, PhantomData<Given>);

pub fn receiver<D, G: ?Sized, S>(_: Slot<(D, Lookup<G, S>)>, given: &G) -> &G {
    given
}

pub fn checked_method<R, D, G: ?Sized, S>(_: Slot<(D, Lookup<G, S>)>, _: Call<R, D, S>) -> R {
    never()
}

pub fn lookup<D, G: ?Sized, S>(_: Slot<(D, Lookup<G, S>)>) -> Lookup<G, S> {
    never()
}

/// For the lookups that the table below lacks, most of which end at their first receiver.
pub trait NoEarlierReceivers: Sized {
    fn earlier<P>(self) -> (P, P, P, P, P, P) {
        never()
    }
}

impl<G: ?Sized, S> NoEarlierReceivers for Lookup<G, S> {}

// Rust tries a type, then `&` and `&mut` of it, and then the same for what it dereferences to. An
// array becomes a slice last of all. `P` pads the lists, and `X` is any sized type.
macro_rules! earlier_receivers {
    ($(<$($T:ident),*; $($N:ident)?> $Given:ty => $Taken:ty: $list:ty;)*) => {$(
        impl<'a, $($T,)* $(const $N: usize)?> Lookup<$Given, $Taken> {
            #[allow(clippy::type_complexity)]
            pub fn earlier<P>(self) -> $list {
                never()
            }
        }
    )*};
}

earlier_receivers! {
    <X;> X => &'a X: (X, P, P, P, P, P);
    <X;> X => &'a mut X: (X, &'a X, P, P, P, P);
    <X;> &'a X => X: (&'a X, &'a &'a X, &'a mut &'a X, P, P, P);
    <X;> &'a mut X => X: (&'a mut X, &'a &'a mut X, &'a mut &'a mut X, P, P, P);
    <X;> &'a mut X => &'a X: (&'a mut X, &'a &'a mut X, &'a mut &'a mut X, X, P, P);
    <X;> &'a &'a X => X: (&'a &'a X, &'a &'a &'a X, &'a mut &'a &'a X, &'a X, &'a mut &'a X, P);
    <X;> &'a &'a mut X => &'a X:
        (&'a &'a mut X, &'a &'a &'a mut X, &'a mut &'a &'a mut X, &'a mut X, &'a mut &'a mut X, X);
    <T;> [T] => &'a mut [T]: (&'a [T], P, P, P, P, P);
    <T;> &'a mut [T] => &'a [T]: (&'a mut [T], &'a &'a mut [T], &'a mut &'a mut [T], P, P, P);
    <T; N> [T; N] => &'a [T]: ([T; N], &'a [T; N], &'a mut [T; N], P, P, P);
    <T; N> [T; N] => &'a mut [T]: ([T; N], &'a [T; N], &'a mut [T; N], &'a [T], P, P);
    <T; N> &'a [T; N] => &'a [T]:
        (&'a [T; N], &'a &'a [T; N], &'a mut &'a [T; N], [T; N], &'a mut [T; N], P);
    <T; N> &'a mut [T; N] => &'a [T]:
        (&'a mut [T; N], &'a &'a mut [T; N], &'a mut &'a mut [T; N], [T; N], &'a [T; N], P);
    <T; N> &'a mut [T; N] => &'a mut [T]:
        (&'a mut [T; N], &'a &'a mut [T; N], &'a mut &'a mut [T; N], [T; N], &'a [T; N], &'a [T]);
}
