//! Which of several equal bins a float is in.
//!
//! Scaling a float rounds it, so that gives only an estimate. Where the edges are round numbers,
//! one exact comparison settles it. Otherwise the few elements that are too near an edge to tell go
//! to the integer arithmetic in `exact.cl`.

use super::UNSURE;
use crate::scalar::Type;
use crate::tracer::Tracer;
use crate::{Expr, Scalar, constant};

/// `T` is `f32` or `f64`.
pub(super) struct FloatBins<T> {
    start: T,
    end: T,
    bins: u32,
    /// Bins for each unit of `T`, unless estimates with that could overflow or underflow.
    scale: Option<f64>,
    round_edges: Option<RoundEdges>,
}

/// Edge `k` is `(first + k * step) / denominator`, and `T` holds each numerator exactly.
struct RoundEdges {
    first: f64,
    step: f64,
    denominator: f64,
}

/// The bits of precision, counting the one that is not stored.
const fn digits(kind: Type) -> i32 {
    match kind {
        Type::F32 => f32::MANTISSA_DIGITS as i32,
        _ => f64::MANTISSA_DIGITS as i32,
    }
}

/// Whether `size` is far enough from the ends of the type's range to compute with.
fn is_moderate(kind: Type, size: f64) -> bool {
    let most = 2f64.powi(if kind == Type::F32 { 90 } else { 900 });
    (most.recip()..most).contains(&size)
}

/// The nearest `T`, as an argument of the kernel.
fn argument<T: Scalar>(value: f64) -> Expr<T> {
    match T::KIND {
        Type::F32 => Expr::from(value as f32).cast(),
        _ => Expr::from(value).cast(),
    }
}

/// Rounds down a float from 0 to 2^31. `cast` would also check the range.
fn whole_part<T: Scalar>(value: Expr<T>) -> Expr<u32> {
    // SAFETY: in OpenCL C, a conversion that is out of range gives some value, and does no more.
    unsafe { Expr::from_c("convert_int($0)", value) }
}

impl<T: Scalar> FloatBins<T> {
    /// `start` and `end` must be finite, and in that order.
    pub(super) fn new(start: T, end: T, bins: u32) -> Self {
        let (low, high) = (start.as_f64(), end.as_f64());
        let scale =
            Some(f64::from(bins) / (high - low)).filter(|&scale| is_moderate(T::KIND, scale));
        let round_edges = scale.and_then(|_| RoundEdges::new(T::KIND, low, high, bins));
        Self {
            start,
            end,
            bins,
            scale,
            round_edges,
        }
    }

    pub(super) fn can_be_unsure(&self) -> bool {
        self.round_edges.is_none()
    }

    /// The bin of an element from `start` to `end`, or [`UNSURE`].
    pub(super) fn bin(&self, x: Expr<T>) -> Expr<u32> {
        let (Some(scale), Some(edges)) = (self.scale, &self.round_edges) else {
            let (least, most) = self.bounds(x);
            return least.eq(most).select(least, constant(UNSURE));
        };
        let nearest =
            whole_part((x - self.start) * argument::<T>(scale) + constant(0.5f32).cast::<T>());
        let edge = argument::<T>(edges.first)
            + nearest.cast::<i32>().cast::<T>() * argument::<T>(edges.step);
        // Both halves of `x` have exact products. The difference is exact too, unless it is too
        // large for the lower half to change its sign.
        let lower_bits = constant((digits(T::KIND) / 2) as u32);
        let upper = Expr::<T>::from_bits(x.to_bits() >> lower_bits << lower_bits);
        let denominator = argument::<T>(edges.denominator);
        let beyond = (upper * denominator - edge) + (x - upper) * denominator;
        (nearest - beyond.lt(constant(T::ZERO)).cast::<u32>()).min(self.bins - 1)
    }

    /// The first and the last bin that an element from `start` to `end` could be in.
    fn bounds(&self, x: Expr<T>) -> (Expr<u32>, Expr<u32>) {
        let last = Expr::from(self.bins - 1);
        let Some(scale) = self.scale else {
            return (constant(0), last);
        };
        // An estimate has been rounded at most six times, on the host and the device together.
        let (error, distance) = (8.0 * 2f64.powi(-digits(T::KIND)), x - self.start);
        let bin = |scale: f64| whole_part(distance * argument::<T>(scale)).min(last);
        (bin(scale * (1.0 - error)), bin(scale * (1.0 + error)))
    }

    /// Gives `exact.cl` what it needs. `element` traces the one at a position.
    pub(super) fn describe<'a>(
        &self,
        tracer: &mut Tracer<'a>,
        element: impl FnOnce(&mut Tracer<'a>, Expr<u64>) -> Expr<T>,
    ) {
        tracer.define("FLOAT_BITS", 8 * T::KIND.size() as u64);
        tracer.define("FRACTION_BITS", digits(T::KIND) as u64 - 1);
        tracer.callback("unsure_element", |tracer| {
            let at = tracer.input();
            let x = element(tracer, at).max(self.start).min(self.end);
            let (least, most) = self.bounds(x);
            let [x, start, end] =
                [x, self.start.into(), self.end.into()].map(|float| float.to_bits().cast::<u64>());
            (x, start, end, least, most)
        });
    }
}

impl RoundEdges {
    fn new(kind: Type, start: f64, end: f64, bins: u32) -> Option<Self> {
        let limit = 1i128 << digits(kind);
        // Both ends are whole multiples of this power of two.
        let unit = lowest_bit(start).min(lowest_bit(end));
        let whole =
            |end: f64| Some((end / unit) as i128).filter(|whole| (-limit..limit).contains(whole));
        let (first, last) = (whole(start)?, whole(end)?);
        let shared = greatest_common_divisor(last - first, bins.into());
        let denominator = i128::from(bins) / shared;
        let is_exact = first.abs().max(last.abs()).max(last - first) * denominator <= limit
            && denominator <= 1 << (digits(kind) / 2);
        // With more bins an estimate could be nearer to another edge.
        let is_precise = i128::from(bins) <= limit / 32;
        // The least difference between an element and an edge must not underflow.
        let is_in_range = is_moderate(kind, unit) && is_moderate(kind, unit / limit as f64);
        (is_exact && is_precise && is_in_range).then(|| Self {
            first: (first * denominator) as f64 * unit,
            step: ((last - first) / shared) as f64 * unit,
            denominator: denominator as f64,
        })
    }
}

/// The largest power of two of which `value` is a whole multiple. For 0 that is infinity.
fn lowest_bit(value: f64) -> f64 {
    let (size, fraction) = (value.abs(), value.to_bits() << 12);
    match fraction {
        0 if size == 0.0 => f64::INFINITY,
        0 => size,
        _ => size - f64::from_bits(size.to_bits() & (size.to_bits() - 1)),
    }
}

fn greatest_common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 {
        a
    } else {
        greatest_common_divisor(b, a % b)
    }
}
