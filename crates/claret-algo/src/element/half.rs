//! 16-bit floats. Chains compute with them as `f32`, so no device needs `cl_khr_fp16`.

use std::marker::PhantomData;

use claret::Buffer;
use claret_form::Unary;
use half::{bf16, f16};

use crate::expr::trace::Operand;
use crate::scalar::Type;
use crate::value::Consistent;
use crate::{Expr, Storable, Symbolic, Value, constant as c};

/// `f16` or `bf16`.
pub trait Half: Storable<Loaded = f32, Expr = HalfExpr<Self>> {}

/// A 16-bit float inside a closure, ready to be stored. See [`Expr::to_half`].
#[derive(Clone, Copy, Debug)]
pub struct HalfExpr<H> {
    bits: Expr<u16>,
    of: PhantomData<H>,
}

impl<H: Half> HalfExpr<H> {
    fn from_bits(bits: Expr<u16>) -> Self {
        Self {
            bits,
            of: PhantomData,
        }
    }

    /// The same value, to compute with.
    pub fn to_f32(self) -> Expr<f32> {
        H::load(self)
    }
}

impl Expr<f32> {
    /// Rounds to the nearest `f16` or `bf16`, and halves to the even one.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    /// use half::f16;
    ///
    /// let queue = claret::Queue::best()?;
    /// let x = queue.upload(&[f16::ONE, f16::MAX])?;
    /// let doubled = x.iter().map(|x| (2.0 * x).to_half::<f16>()).collect(&queue)?;
    /// assert_eq!(queue.download(&doubled)?, [f16::from_f32(2.0), f16::INFINITY]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    pub fn to_half<H: Half>(self) -> HalfExpr<H> {
        H::store(self)
    }
}

// SAFETY: it is one field.
unsafe impl<H> Consistent for HalfExpr<H> {}

impl<H: Half> Symbolic for HalfExpr<H> {
    type Value = H;

    fn from_fields(next: &mut impl FnMut(Type) -> Operand) -> Self {
        Self::from_bits(Expr::from_fields(next))
    }

    fn each_field(self, visit: &mut impl FnMut(Operand)) {
        self.bits.each_field(visit);
    }

    fn zip_fields(self, other: Self, merge: &mut impl FnMut(Operand, Operand) -> Operand) -> Self {
        Self::from_bits(self.bits.zip_fields(other.bits, merge))
    }
}

macro_rules! halves {
    ($($half:ty),*) => {$(
        // SAFETY: it is one field.
        unsafe impl Consistent for $half {}

        impl Value for $half {
            type Expr = HalfExpr<Self>;
            type Buffers = Buffer<Self>;

            fn capture(self) -> HalfExpr<Self> {
                HalfExpr::from_bits(self.to_bits().into())
            }
        }

        impl Half for $half {}
    )*};
}

halves!(f16, bf16);

impl Storable for f16 {
    type Loaded = f32;

    fn load(stored: HalfExpr<Self>) -> Expr<f32> {
        stored.bits.unary(Unary::FromHalf)
    }

    fn store(value: Expr<f32>) -> HalfExpr<Self> {
        HalfExpr::from_bits(value.unary(Unary::ToHalf))
    }
}

impl Storable for bf16 {
    type Loaded = f32;

    fn load(stored: HalfExpr<Self>) -> Expr<f32> {
        Expr::from_bits(stored.bits.cast::<u32>() << c(16))
    }

    fn store(value: Expr<f32>) -> HalfExpr<Self> {
        let (bits, upper) = (value.to_bits(), value.to_bits() >> c(16));
        // A tie goes up only from an odd number.
        let rounded = (bits + c(0x7fff) + (upper & c(1))) >> c(16);
        HalfExpr::from_bits(value.is_nan().select(upper | c(0x40), rounded).cast())
    }
}
