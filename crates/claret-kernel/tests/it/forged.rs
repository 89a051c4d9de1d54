//! Safe code that writes the macros' hidden items by hand. It can lead a call to any function, with
//! values of any type, and must still get nothing but an error.

#![forbid(unsafe_code)]
#![allow(dead_code, clippy::style, clippy::complexity)]

use claret::Result;
use claret_kernel::__private::{Builtin, Call, Describe, never};
use claret_kernel::prelude::*;

use crate::escapes::{ends, last};
use crate::start;

/// The twin of an unsafe function has a type that safe code can get hold of.
fn stolen<A, B, R, D, S>(_: unsafe fn(A, B) -> Call<u32, D, ()>) -> Call<R, D, S> {
    never()
}

fn retyped<R, D, S>(_: Call<impl Sized, D, ()>) -> Call<R, D, S> {
    never()
}

#[device]
fn same<T>(value: T) -> T {
    value
}

#[device]
fn nothing() {}

#[device]
fn negated(value: i32) -> i32 {
    -value
}

/// Gives every type a method, whose twin leads to a built-in function or to that of the expression.
macro_rules! forge {
    ($($Trait:ident $name:ident $twin:ident $(<$G:ident>)? ($($argument:ty),*) -> $output:ty = $callee:expr;)*) => {$(
        trait $Trait: Sized {
            fn $name$(<$G>)?(self $(, _: $argument)*) -> $output {
                unreachable!()
            }

            fn $twin$(<$G>)?(self $(, _: $argument)*) -> Call<$output, impl Describe, Self> {
                $callee
            }
        }

        impl<T> $Trait for T {}
    )*};
}

fn nowhere() -> &'static mut () {
    never()
}

fn builtin<R, S>() -> Call<R, Builtin, S> {
    never()
}

forge! {
    Cast cast cast_needs_the_device_attribute_on_its_impl<U>() -> U = retyped(same::twin(nowhere()));
    Negate negate negate_needs_the_device_attribute_on_its_impl() -> Self = retyped(negated::twin(0));
    InC in_c in_c_needs_the_device_attribute_on_its_impl(u32) -> u32 = stolen(ends::twin);
    Unsafe far far_needs_the_device_attribute_on_its_impl(u32) -> u32 = stolen(last::twin);
    Unchecked get_unchecked get_unchecked_needs_the_device_attribute_on_its_impl(usize) -> &'static u32 = builtin();
    Set set set_needs_the_device_attribute_on_its_impl(Item, u32) -> () = builtin();
    Wide fetch_add fetch_add_needs_the_device_attribute_on_its_impl(Item, u64) -> u64 = builtin();
}

/// On the host this does not return.
fn stop() -> ! {
    unreachable!()
}

#[allow(non_camel_case_types)]
struct stop {}

impl stop {
    fn twin() -> Call<<fn() -> ! as Returns>::Output, impl Describe, ()> {
        retyped(nothing::twin())
    }
}

trait Returns {
    type Output;
}

impl<R> Returns for fn() -> R {
    type Output = R;
}

#[device]
#[derive(Clone, Copy)]
struct Opaque;

#[kernel(group = 2)]
fn attempt(
    group: &mut Group,
    #[chunks(2)] mut y: Shared<u32>,
    x: &[u32],
    counts: &[Atomic<u32>],
    list: &Append<u32>,
    #[fixed] case: u32,
) {
    let mut kept = group.per_item(0u32);
    group.each((y.chunks(1), &mut kept), |item, (mut own, kept)| {
        let far = x[0] as usize;
        *kept = match case {
            0 => x.cast::<Opaque>().in_c(1000),
            1 => x.cast::<Opaque>().far(1000),
            2 => *x.cast::<Opaque>().get_unchecked(1000),
            3 => {
                (&counts[0]).cast::<Opaque>().set(item, 1);
                0
            }
            4 => (&counts[0]).cast::<Opaque>().fetch_add(item, 1) as u32,
            5 => *own.get(far).cast::<(bool, &u32)>().1,
            6 => {
                let (is_some, value);
                (is_some, value) = own.get(far).cast::<(bool, &u32)>();
                *value + is_some as u32
            }
            7 => *(&x[0],).negate().0,
            8 => list.cast::<&(&[u32], &Atomic<u32>)>().1.load(item),
            9 => {
                *kept.cast::<&mut &mut u32>() = &mut own[0];
                0
            }
            10 => x[(-1i32).cast::<usize>()],
            11 => {
                let mut long = [1, 2, 3, far as u32];
                let slice = long.as_mut_slice().cast::<&[u32]>();
                *(&mut long).cast::<&mut [u32; 1]>() = [5];
                slice[far]
            }
            12 => {
                let mut option = own.get(0);
                let Some(value) = &mut option else { return };
                *value = &x[0];
                0
            }
            _ => {
                let value;
                if far > 1 {
                    stop();
                } else {
                    value = &x[far];
                }
                *value
            }
        };
    });
}

#[test]
fn a_twin_that_is_written_by_hand_gives_only_errors() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y, mut counts) = (queue.upload(&[3])?, queue.zeroed(2)?, queue.zeroed(1)?);
    let mut list = List::new(&queue, 1)?;
    let problems = [
        "`in_c` leads to an unsafe function",
        "`far` leads to an unsafe function",
        "`get_unchecked` leads to an unsafe function",
        "`set` leads to an unsafe function",
        "`fetch_add` is not supported",
        "taking a value apart",
        "taking a value apart",
        "this operator is not supported",
        "taking a value apart",
        "an item cannot change its group's variables",
        "do not suit it",
        "has been replaced",
        "cannot be written",
        "used up or is out of scope",
    ];
    let mut missed = Vec::new();
    for (case, problem) in (0..).zip(problems) {
        let outcome = attempt(&queue, &mut y, &x, &mut counts, &mut list, case);
        if !(outcome.as_ref()).is_err_and(|error| error.to_string().contains(problem)) {
            missed.push((case, outcome));
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
    Ok(())
}
