//! Defines that callers may set.

use std::fmt;

use super::description::Declaration;

/// A define that the declaration of the kernel `K` lets callers set, through
/// [`KernelBuilder::define`](super::KernelBuilder::define).
///
/// `define RADIUS: u32 = 2;` in the block of a kernel `blur` makes `BlurKernel::RADIUS`.
pub struct Define<K: Declaration, T> {
    pub(super) set: fn(&mut K::Defines, T),
}

/// Makes the handle of a define.
///
/// # Safety
///
/// `set` must change only a define that the declaration opens to callers.
pub const unsafe fn define<K: Declaration, T>(set: fn(&mut K::Defines, T)) -> Define<K, T> {
    Define { set }
}

impl<K: Declaration, T> Clone for Define<K, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: Declaration, T> Copy for Define<K, T> {}

impl<K: Declaration, T> fmt::Debug for Define<K, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Define").finish_non_exhaustive()
    }
}

/// The type of a define or of a kernel's const parameter: an integer, a float or `bool`.
///
/// It is sealed, so that no caller's text can become part of a kernel.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a define; use an integer, a float or `bool`"
)]
pub trait DefineValue: sealed::Literal + Copy {}

pub(super) mod sealed {
    pub trait Literal {
        /// Whether C can compare it in a constant expression.
        const IS_INTEGER: bool = true;

        /// The value as one C token, or in parentheses.
        fn literal(self) -> String;
    }
}

fn integer_literal(value: i128) -> String {
    match value {
        // Without a suffix, so that it mixes with `int` as `-D NAME=16` does.
        0..=0x7fff_ffff_ffff_ffff => value.to_string(),
        0x8000_0000_0000_0000.. => format!("{value}UL"),
        // C has no negative literals, and the negation of a type's least value does not fit the
        // type.
        _ => format!("(-{} - 1)", -value - 1),
    }
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl DefineValue for $ty {}

        impl sealed::Literal for $ty {
            fn literal(self) -> String {
                integer_literal(self as i128)
            }
        }
    )*};
}

integers!(bool i8 u8 i16 u16 i32 u32 i64 u64 isize usize);

macro_rules! floats {
    ($($ty:ty, $c:literal, $suffix:literal;)*) => {$(
        impl DefineValue for $ty {}

        impl sealed::Literal for $ty {
            const IS_INTEGER: bool = false;

            fn literal(self) -> String {
                let sign = if self.is_sign_negative() { "-" } else { "" };
                match self.abs() {
                    size if size.is_nan() => format!("(({})NAN)", $c),
                    size if size.is_infinite() => format!("({sign}({})INFINITY)", $c),
                    size => format!("({sign}{size:e}{})", $suffix),
                }
            }
        }
    )*};
}

floats! {
    f32, "float", "f";
    f64, "double", "";
}
