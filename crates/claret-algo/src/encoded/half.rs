//! 16-bit floats. Chains compute with them as `f32`, so no device needs `cl_khr_fp16`.

use std::marker::PhantomData;

use claret::{Buffer, Element, Queue, Result, Slice};
use half::{bf16, f16};

use super::Encoded;
use crate::expr::trace::Operand;
use crate::scalar::Type;
use crate::value::private::Sealed;
use crate::{Chain, Collect, Expr, Index, Iterate, Sort, Symbolic, Value, constant as c};

/// `f16` or `bf16`.
pub trait Half: Encoded<Decoded = f32> + Value<Expr = HalfExpr<Self>> {}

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
        H::decode(self)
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
        H::encode(self)
    }
}

impl<H> Sealed for HalfExpr<H> {}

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

encoded!(f16, u16, HalfExpr<f16>, |x: f16| HalfExpr::from_bits(
    x.to_bits().into()
));
encoded!(bf16, u16, HalfExpr<bf16>, |x: bf16| HalfExpr::from_bits(
    x.to_bits().into()
));

impl Half for f16 {}
impl Half for bf16 {}

/// The difference of the exponents' biases in `f32` and `f16`, at an `f32`'s exponent.
const REBIAS: u32 = (127 - 15) << 23;
/// The gap between subnormal values of `f16`, and between those of `f32` from 0.5 to 1.
const LEAST: f32 = 1.0 / (1 << 24) as f32;

/// Drops the lowest `count` bits, rounding to the nearest and halves to the even.
fn round_off(bits: Expr<u32>, count: u32) -> Expr<u32> {
    let is_odd = (bits >> c(count)) & c(1);
    (bits + c((1 << (count - 1)) - 1) + is_odd) >> c(count)
}

// No step has a subnormal `f32` that matters, since a device may flush those to zero.
impl Encoded for f16 {
    type Decoded = f32;

    fn decode(stored: HalfExpr<Self>) -> Expr<f32> {
        let bits = stored.bits.cast::<u32>();
        let (sign, size) = (bits & c(0x8000), bits & c(0x7fff));
        let subnormal = (size.cast::<f32>() * c(LEAST)).to_bits();
        let normal = (size << c(13)) + size.lt(c(0x7c00)).select(c(REBIAS), c(2 * REBIAS));
        Expr::from_bits(sign << c(16) | size.lt(c(0x400)).select(subnormal, normal))
    }

    fn encode(value: Expr<f32>) -> HalfExpr<Self> {
        let bits = value.to_bits();
        let (sign, size) = ((bits >> c(16)) & c(0x8000), bits & c(0x7fff_ffff));
        let subnormal = (Expr::<f32>::from_bits(size) + c(0.5)).to_bits() - c(0.5f32.to_bits());
        let normal = round_off(size - c(REBIAS), 13).min(c(0x7c00));
        let number = size.lt(c(REBIAS + (1 << 23))).select(subnormal, normal);
        let nan = (size >> c(13)) & c(0x3ff) | c(0x7e00);
        HalfExpr::from_bits((sign | value.is_nan().select(nan, number)).cast())
    }
}

impl Encoded for bf16 {
    type Decoded = f32;

    fn decode(stored: HalfExpr<Self>) -> Expr<f32> {
        Expr::from_bits(stored.bits.cast::<u32>() << c(16))
    }

    fn encode(value: Expr<f32>) -> HalfExpr<Self> {
        let bits = value.to_bits();
        let nan = bits >> c(16) | c(0x40);
        HalfExpr::from_bits(value.is_nan().select(nan, round_off(bits, 16)).cast())
    }
}

/// The methods of [`Sort`] of the same names for 16-bit floats, in the order of their `total_cmp`.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait SortHalves {
    /// Sorts, least first.
    fn sort(&mut self, queue: &Queue) -> Result<()>;

    /// Sorts, greatest first.
    fn sort_descending(&mut self, queue: &Queue) -> Result<()>;

    /// Sorts, and moves each of `values` with its key.
    fn sort_pairs<V: Element>(&mut self, queue: &Queue, values: &mut Slice<V>) -> Result<()>;

    /// Like [`sort_pairs`](Self::sort_pairs), greatest first.
    fn sort_pairs_descending<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
    ) -> Result<()>;

    /// The positions of the keys in sorted order.
    fn argsort<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>>;

    /// Like [`argsort`](Self::argsort), greatest first.
    fn argsort_descending<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>>;
}

impl<H: Half> SortHalves for Slice<H> {
    fn sort(&mut self, queue: &Queue) -> Result<()> {
        by_rank(queue, self, |ranks| Sort::sort(ranks, queue))
    }

    fn sort_descending(&mut self, queue: &Queue) -> Result<()> {
        by_rank(queue, self, |ranks| Sort::sort_descending(ranks, queue))
    }

    fn sort_pairs<V: Element>(&mut self, queue: &Queue, values: &mut Slice<V>) -> Result<()> {
        by_rank(queue, self, |ranks| Sort::sort_pairs(ranks, queue, values))
    }

    fn sort_pairs_descending<V: Element>(
        &mut self,
        queue: &Queue,
        values: &mut Slice<V>,
    ) -> Result<()> {
        by_rank(queue, self, |ranks| {
            Sort::sort_pairs_descending(ranks, queue, values)
        })
    }

    fn argsort<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>> {
        ranks(queue, self)?.argsort(queue)
    }

    fn argsort_descending<I: Index>(&self, queue: &Queue) -> Result<Buffer<I>> {
        ranks(queue, self)?.argsort_descending(queue)
    }
}

/// Turns a float's bits into an integer of the same order, and back.
fn mirror_negatives(bits: Expr<i16>) -> Expr<i16> {
    bits ^ ((bits >> c(15)) & c(i16::MAX))
}

fn ranks<H: Half>(queue: &Queue, keys: &Slice<H>) -> Result<Buffer<i16>> {
    keys.cast::<i16>()?
        .iter()
        .map(mirror_negatives)
        .collect(queue)
}

/// Sorts a copy, so that a refusal leaves the keys as they were.
fn by_rank<H: Half>(
    queue: &Queue,
    keys: &mut Slice<H>,
    sort: impl FnOnce(&mut Slice<i16>) -> Result<()>,
) -> Result<()> {
    let mut ranks = ranks(queue, keys)?;
    // A sort that fails part of the way has moved the values, so the keys must follow even then.
    let sorted = sort(&mut ranks);
    let restored = ranks.iter().map(mirror_negatives);
    sorted.and(restored.collect_into(queue, &mut keys.cast_mut::<i16>()?))
}
