//! The types whose values can go from the host to a kernel.

use std::rc::Rc;

use claret::vector::{Lanes, Vector};
use claret_form::Scalar;

/// A type whose values can be a kernel's arguments and constants, or be kept in local memory.
///
/// Numbers, `bool`, vectors, tuples, arrays and `Option`s have it, as do the structs and enums that
/// are marked [`#[device]`](crate::device) and are `Copy`. A buffer's elements must also be
/// [`Element`](claret::Element)s.
///
/// # Safety
///
/// Only claret and its macros implement this.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a value in a kernel",
    note = "mark a struct or enum `#[device]` and derive `Copy`, or give a type parameter the bound `Data`"
)]
pub unsafe trait Data: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    fn ty() -> Type;

    /// Gives the bits of each scalar, in the order of the type.
    #[doc(hidden)]
    fn each_scalar(&self, visit: &mut dyn FnMut(u64));
}

/// What the definition of a struct or enum says.
#[derive(Debug, PartialEq)]
pub struct Names {
    pub name: &'static str,
    /// Its module and line, which tell types of one name apart.
    pub definition: (&'static str, u32),
    pub fields: &'static [&'static str],
    /// If so, its one field is the discriminant.
    pub is_enum: bool,
    pub derives_clone: bool,
    pub derives_eq: bool,
}

/// # Safety
///
/// The names must be those of the type's own definition.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be made in a kernel",
    note = "put `#[device]` on its definition, above any `#[derive]`"
)]
pub unsafe trait Record {
    const NAMES: &'static Names;
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    Array(Rc<Type>, usize),
    /// Like an array, but 3 lanes take the room of 4.
    Vector(Scalar, usize),
    Tuple(Rc<[Type]>),
    Record(&'static Names, Rc<[Type]>),
    /// A `bool`, and then the value.
    Option(Rc<[Type]>),
}

impl Type {
    pub fn record<const N: usize>(names: &'static Names, fields: [Self; N]) -> Self {
        Self::Record(names, fields.into())
    }

    fn alignment(&self) -> usize {
        match self {
            Self::Scalar(scalar) | Self::Vector(scalar, _) => scalar.size(),
            Self::Array(element, _) => element.alignment(),
            Self::Tuple(all) | Self::Record(_, all) | Self::Option(all) => {
                all.iter().map(Self::alignment).max().unwrap_or(1)
            }
        }
    }

    /// Its size in memory, where its parts are in order and each is aligned.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Scalar(scalar) => scalar.size(),
            Self::Vector(scalar, lanes) => scalar.size() * lanes.next_power_of_two(),
            Self::Array(element, len) => element.size().saturating_mul(*len),
            _ => (self.parts().last())
                .map_or(0, |(offset, last)| offset + last.size())
                .next_multiple_of(self.alignment()),
        }
    }

    /// Whether there is room between or after fields, which no buffer's element has on the host.
    pub(crate) fn has_padding(&self) -> bool {
        match self {
            Self::Scalar(_) | Self::Vector(..) => false,
            Self::Array(element, _) => element.has_padding(),
            Self::Tuple(all) | Self::Record(_, all) | Self::Option(all) => {
                all.iter().any(Self::has_padding)
                    || all.iter().map(Self::size).sum::<usize>() != self.size()
            }
        }
    }

    /// Whether it has a vector of 3, whose fourth lane no store writes.
    pub(crate) fn has_spare_lanes(&self) -> bool {
        match self {
            Self::Scalar(_) => false,
            Self::Vector(_, lanes) => !lanes.is_power_of_two(),
            Self::Array(element, _) => element.has_spare_lanes(),
            Self::Tuple(all) | Self::Record(_, all) | Self::Option(all) => {
                all.iter().any(Self::has_spare_lanes)
            }
        }
    }

    /// The element and the length of an array or vector.
    pub(crate) fn elements(&self) -> Option<(Self, usize)> {
        match self {
            Self::Array(element, len) => Some((Self::clone(element), *len)),
            Self::Vector(scalar, lanes) => Some((Self::Scalar(*scalar), *lanes)),
            _ => None,
        }
    }

    /// Its fields or elements, each after its offset in bytes.
    pub(crate) fn parts(&self) -> Vec<(usize, Self)> {
        let parts = match (self, self.elements()) {
            (Self::Tuple(all) | Self::Record(_, all) | Self::Option(all), _) => all.to_vec(),
            (_, Some((element, len))) => vec![element; len],
            _ => Vec::new(),
        };
        let place = |end: &mut usize, part: Self| {
            let offset = end.next_multiple_of(part.alignment());
            *end = offset + part.size();
            Some((offset, part))
        };
        parts.into_iter().scan(0, place).collect()
    }

    /// Its scalars, each after its offset in bytes.
    pub(crate) fn scalars(&self) -> Vec<(usize, Scalar)> {
        if let Self::Scalar(scalar) = self {
            return vec![(0, *scalar)];
        }
        let inside = |(start, part): (usize, Self)| {
            (part.scalars().into_iter()).map(move |(offset, scalar)| (start + offset, scalar))
        };
        self.parts().into_iter().flat_map(inside).collect()
    }

    /// The scalar that memory for this type is declared as, which is its smallest.
    pub(crate) fn unit(&self) -> Scalar {
        match self {
            Self::Scalar(Scalar::Bool) => Scalar::U8,
            Self::Scalar(scalar) | Self::Vector(scalar, _) => *scalar,
            Self::Array(element, _) => element.unit(),
            Self::Tuple(all) | Self::Record(_, all) | Self::Option(all) => {
                (all.iter().map(Self::unit).min_by_key(|unit| unit.size())).unwrap_or(Scalar::U8)
            }
        }
    }
}

pub(crate) fn scalar_named(name: &str) -> Option<Scalar> {
    Some(match name {
        "bool" => Scalar::Bool,
        "i8" => Scalar::I8,
        "u8" => Scalar::U8,
        "i16" => Scalar::I16,
        "u16" => Scalar::U16,
        "i32" => Scalar::I32,
        "u32" => Scalar::U32,
        "i64" | "isize" => Scalar::I64,
        "u64" => Scalar::U64,
        "usize" => Scalar::Size,
        "f32" => Scalar::F32,
        "f64" => Scalar::F64,
        _ => return None,
    })
}

macro_rules! scalars {
    ($($ty:ty: $scalar:ident $(as $wide:ty)? $(, $bits:ident)?;)*) => {$(
        // SAFETY: the scalar has this type's values.
        unsafe impl Data for $ty {
            fn ty() -> Type {
                Type::Scalar(Scalar::$scalar)
            }

            #[inline]
            fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
                visit((*self)$(.$bits())? $(as $wide)? as u64);
            }
        }
    )*};
}

scalars! {
    bool: Bool;
    u8: U8;
    u16: U16;
    u32: U32;
    u64: U64;
    usize: Size;
    i8: I8 as u8;
    i16: I16 as u16;
    i32: I32 as u32;
    i64: I64;
    isize: I64;
    f32: F32, to_bits;
    f64: F64, to_bits;
}

// SAFETY: it is its elements, in order.
unsafe impl<T: Data, const N: usize> Data for [T; N] {
    fn ty() -> Type {
        Type::Array(T::ty().into(), N)
    }

    fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
        self.iter().for_each(|element| element.each_scalar(visit));
    }
}

// SAFETY: it is its lanes, in order.
unsafe impl<T: Data + Lanes<N>, const N: usize> Data for Vector<T, N> {
    fn ty() -> Type {
        match T::ty() {
            Type::Scalar(scalar) => Type::Vector(scalar, N),
            lane => Type::Array(lane.into(), N),
        }
    }

    fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
        self.as_array().each_scalar(visit);
    }
}

// SAFETY: `None` gives as many scalars as `Some` does.
unsafe impl<T: Data> Data for Option<T> {
    fn ty() -> Type {
        Type::Option([bool::ty(), T::ty()].into())
    }

    fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
        visit(self.is_some().into());
        match self {
            Some(value) => value.each_scalar(visit),
            None => T::ty().scalars().iter().for_each(|_| visit(0)),
        }
    }
}

macro_rules! tuples {
    ($(($($T:ident $index:tt),*))*) => {$(
        // SAFETY: it is its fields, in order.
        unsafe impl<$($T: Data),*> Data for ($($T,)*) {
            fn ty() -> Type {
                Type::Tuple([$($T::ty()),*].into())
            }

            fn each_scalar(&self, _visit: &mut dyn FnMut(u64)) {
                $(self.$index.each_scalar(_visit);)*
            }
        }
    )*};
}

tuples! {
    () (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

/// The names hold a space, which no user's type does.
pub(crate) const COMPLEX: &Names = &Names {
    name: "complex number",
    definition: ("", 0),
    fields: &["re", "im"],
    is_enum: false,
    derives_clone: true,
    derives_eq: true,
};

pub(crate) const HALF: &Names = &Names {
    name: "half float",
    definition: ("", 0),
    fields: &["bits"],
    is_enum: false,
    derives_clone: true,
    derives_eq: false,
};

#[cfg(feature = "num-complex")]
// SAFETY: it has these two fields.
unsafe impl<T> Record for num_complex::Complex<T> {
    const NAMES: &'static Names = COMPLEX;
}

#[cfg(feature = "num-complex")]
// SAFETY: it is `repr(C)` with these two fields.
unsafe impl<T: Data> Data for num_complex::Complex<T> {
    fn ty() -> Type {
        Type::record(COMPLEX, [T::ty(), T::ty()])
    }

    fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
        [self.re, self.im].each_scalar(visit);
    }
}

#[cfg(feature = "half")]
// SAFETY: it is its 16 bits.
unsafe impl Data for half::f16 {
    fn ty() -> Type {
        Type::record(HALF, [u16::ty()])
    }

    fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
        self.to_bits().each_scalar(visit);
    }
}
