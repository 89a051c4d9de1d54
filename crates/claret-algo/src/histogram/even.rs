//! Bins of equal width. An element's bin is the one that exact arithmetic gives.

use std::ops::{Bound, RangeBounds};

use claret::Result;

use super::floats::FloatBins;
use super::{Binning, NO_BIN};
use crate::error::invalid;
use crate::tracer::Tracer;
use crate::{Expr, Scalar, constant};

pub(super) struct EvenBins<T> {
    start: T,
    end: T,
    includes_end: bool,
    bins: u32,
    floats: Option<FloatBins<T>>,
}

impl<T: Scalar> EvenBins<T> {
    pub(super) fn new(range: impl RangeBounds<T>, bins: u32) -> Result<Self> {
        let (start, end, includes_end) = match (range.start_bound(), range.end_bound()) {
            (Bound::Included(&start), Bound::Included(&end)) => (start, end, true),
            (Bound::Included(&start), Bound::Excluded(&end)) => (start, end, false),
            _ => {
                return Err(invalid(
                    "a histogram's range needs both ends, as in a..b or a..=b",
                ));
            }
        };
        let has_width = start < end || (start == end && includes_end && !T::KIND.is_float());
        if !has_width {
            return Err(invalid(format!(
                "the histogram's range from {start:?} to {end:?} has no width"
            )));
        }
        if start.as_f64().is_infinite() || end.as_f64().is_infinite() {
            return Err(invalid(format!(
                "the range from {start:?} to {end:?} is too wide to divide into {bins} bins; give their edges"
            )));
        }
        Ok(Self {
            start,
            end,
            includes_end,
            bins,
            floats: T::KIND.is_float().then(|| FloatBins::new(start, end, bins)),
        })
    }

    /// `distance * bins / width` without dividing. The ratio is rounded up, at twice the type's
    /// bits after the point, which is too little to carry any product past a whole number.
    fn integer_bin(&self, distance: Expr<u64>) -> Expr<u32> {
        let mask = u64::MAX >> (64 - 8 * T::KIND.size());
        let span = self.end.raw_bits().wrapping_sub(self.start.raw_bits()) & mask;
        let (width, bins) = (
            u128::from(span) + u128::from(self.includes_end),
            u128::from(self.bins),
        );
        let whole = distance.cast::<u32>() * (bins / width) as u32;
        let rest = (bins % width) << 64;
        let fraction = if T::KIND.size() < 8 {
            // Products of 32-bit numbers are the widest that vector units have.
            let ratio = rest.div_ceil(width) as u64;
            let times = |half: u64| distance * Expr::from(half as u32).cast::<u64>();
            (times(ratio >> 32) + (times(ratio) >> constant(32))) >> constant(32)
        } else {
            let (high, low) = (
                (rest / width) as u64,
                ((rest % width) << 64).div_ceil(width) as u64,
            );
            let middle = distance * high;
            let carry = (middle + distance.mul_high(low)).lt(middle);
            distance.mul_high(high) + carry.cast::<u64>()
        };
        whole + fraction.cast::<u32>()
    }
}

impl<T: Scalar> Binning<T> for EvenBins<T> {
    fn count(&self) -> u32 {
        self.bins
    }

    fn bin<'a>(&'a self, _: &mut Tracer<'a>, x: Expr<T>) -> Expr<u32> {
        let is_before_end = if self.includes_end {
            x.le(self.end)
        } else {
            x.lt(self.end)
        };
        let inside = x.ge(self.start) & is_before_end;
        let bin = match &self.floats {
            Some(floats) => floats.bin(inside.select(x, self.start)),
            None => self.integer_bin((x - self.start).to_bits().cast()),
        };
        inside.select(bin, constant(NO_BIN))
    }

    fn unsure_floats(&self) -> Option<&FloatBins<T>> {
        self.floats.as_ref().filter(|floats| floats.can_be_unsure())
    }
}
