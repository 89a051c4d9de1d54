//! The rule that offsets must keep, which is checked on the device.

use claret::{Buffer, Queue, Result, Slice};

use crate::chain::{Iterate, previous_or_first};
use crate::error::invalid;
use crate::failure::Problem;
use crate::map::{self, MAP};
use crate::pass::Pass;
use crate::runs::Runs;
use crate::tracer::Tracer;
use crate::{Expr, Index, Primitive, constant};

/// The number of segments that so many offsets give.
pub(super) fn segments(offsets: usize) -> Result<usize> {
    let none = || invalid("there are no offsets; k segments need k + 1, from 0 to the length");
    offsets.checked_sub(1).ok_or_else(none)
}

/// Fails if the offset at a position is less than the one before it.
pub(super) fn check_order(
    tracer: &mut Tracer<'_>,
    at: Expr<u64>,
    [before, offset]: [Expr<u64>; 2],
) {
    let figures = [before, offset, at];
    tracer.fail_when(
        offset.lt(before),
        Problem::FallingOffsets,
        u64::KIND,
        figures,
    );
}

/// Fails where `wanted` holds, unless the first offset is 0 and the last is `len`.
pub(super) fn check_outer(
    tracer: &mut Tracer<'_>,
    wanted: Expr<bool>,
    [first, last]: [Expr<u64>; 2],
    len: usize,
) {
    let wrong = wanted & (first.ne(constant(0)) | last.ne(len as u64));
    let figures = [first, last, (len as u64).into()];
    tracer.fail_when(wrong, Problem::OuterOffsets, u64::KIND, figures);
}

/// Refuses offsets that do not rise from 0 to `len`. It waits for the device.
pub(crate) fn check<I: Index>(queue: &Queue, offsets: &Slice<I>, len: usize) -> Result<()> {
    check_and_mark(queue, offsets, len, None)
}

/// A bit for each element, which is set where a segment starts.
pub(super) struct Heads(Buffer<u32>);

impl Heads {
    /// Bad offsets fail the queue's next wait.
    pub(super) fn mark<I: Index>(queue: &Queue, offsets: &Slice<I>, len: usize) -> Result<Self> {
        // With a word to spare, even an empty scan depends on the check.
        let bits = queue.zeroed(len / 32 + 1)?;
        check_and_mark(queue, offsets, len, Some(&bits))?;
        Ok(Self(bits))
    }
}

impl Runs for Heads {
    type Key = Expr<bool>;

    fn key<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Expr<bool> {
        let word: Expr<u32> = tracer.read(&self.0, at >> constant(5));
        (word >> at.cast::<u32>() & constant(1)).ne(constant(0))
    }

    fn starts(_: Expr<bool>, is_marked: Expr<bool>) -> Expr<bool> {
        is_marked
    }
}

fn check_and_mark<I: Index>(
    queue: &Queue,
    offsets: &Slice<I>,
    len: usize,
    bits: Option<&Slice<u32>>,
) -> Result<()> {
    let (last, positions) = (segments(offsets.len())? as u64, offsets.iter());
    let mut pass = Pass::over(queue, &MAP, &positions)?;
    pass.is_minor = true;
    pass.tracer.defer_failures(bits.is_some());
    map::for_each(pass, |tracer, at| {
        let [first, before, offset] = [constant(0), previous_or_first(at), at]
            .map(|at| tracer.read::<Expr<I>>(offsets, at).cast::<u64>());
        check_order(tracer, at, [before, offset]);
        check_outer(tracer, at.eq(last), [first, offset], len);
        if let Some(bits) = bits {
            tracer.claim(before.lt(offset) & offset.lt(len as u64), bits, offset);
        }
    })
}
