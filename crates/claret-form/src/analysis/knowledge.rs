//! The ranges of values at one point of a function, given the conditions that hold there.

use super::range::Range;
use crate::{Binary, Function, Op, Scalar, Unary, Value, Variable};

/// How many operations back a condition is followed, to learn more of an older value.
const DEPTH: u32 = 8;

pub(super) struct Knowledge<'f> {
    function: &'f Function,
    /// For each instruction and then, as a truth, for whether each variable is sure to have been set.
    ranges: Vec<Range>,
    /// The values that conditions have narrowed, with their earlier ranges.
    trail: Vec<(usize, Range)>,
    /// Counts changes to the conditions.
    epoch: u32,
    /// Each value's range when it was last worked out, and the epoch then.
    recent: Vec<(u32, Range)>,
}

impl<'f> Knowledge<'f> {
    pub fn new(function: &'f Function) -> Self {
        let count = function.instructions.len();
        Self {
            function,
            ranges: vec![Range::FALSE; count + function.variables.len()],
            trail: Vec::new(),
            epoch: 1,
            recent: vec![(0, Range::FALSE); count],
        }
    }

    pub fn define(&mut self, position: usize, range: Range) {
        self.ranges[position] = range;
        self.recent[position] = (self.epoch, range);
    }

    pub fn range(&mut self, value: Value) -> Range {
        self.range_to(value, DEPTH)
    }

    /// In `let i = y * w + x; if y > 0 { .. }`, the range of `i` must be worked out again.
    fn range_to(&mut self, value: Value, depth: u32) -> Range {
        let Some(position) = value.position() else {
            return (value.as_integer()).map_or(Range::of(value.ty()), Range::exactly);
        };
        let (stored, (epoch, recent)) = (self.ranges[position], self.recent[position]);
        if epoch == self.epoch {
            return recent;
        }
        let Some(again) = depth
            .checked_sub(1)
            .and_then(|d| self.compute_to(position, d))
        else {
            return stored;
        };
        let range = stored.intersection(again).unwrap_or(stored);
        self.recent[position] = (self.epoch, range);
        range
    }

    /// The range of an instruction that computes on integers.
    pub fn compute(&mut self, position: usize) -> Option<Range> {
        let Op::Select(condition, a, b) = self.function.instructions[position].op else {
            return self.compute_to(position, DEPTH);
        };
        let arms = [(true, a), (false, b)].map(|(holds, value)| {
            let mark = self.mark();
            let range = self.assume(condition, holds).map(|()| self.range(value));
            self.undo(mark);
            range
        });
        arms.into_iter().flatten().reduce(Range::hull)
    }

    fn compute_to(&mut self, position: usize, depth: u32) -> Option<Range> {
        let instruction = &self.function.instructions[position];
        let mut range = |value| self.range_to(value, depth);
        Some(match instruction.op {
            Op::Unary(op, a) => range(a).unary(op, a.ty(), instruction.ty?),
            Op::Binary(op, a, b) if !a.ty().is_float() => range(a).binary(op, range(b), a.ty()),
            Op::Expect(a) => range(a),
            Op::Below(a, limit) => {
                let (a, most) = (range(a), range(limit).most - 1);
                // If no value is left, this cannot be reached.
                (a.intersection(Range::new(a.least, most))).unwrap_or(Range::exactly(a.least))
            }
            _ => return None,
        })
    }

    /// Learns that a condition holds, or does not. It gives `None` if that is impossible.
    pub fn assume(&mut self, condition: Value, holds: bool) -> Option<()> {
        self.narrow_to(condition, Range::exactly(holds.into()), 4 * DEPTH)
    }

    /// Learns that a value is within `bounds`, and what follows for its operands.
    fn narrow_to(&mut self, value: Value, bounds: Range, depth: u32) -> Option<()> {
        let before = self.range(value);
        let range = before.intersection(bounds)?;
        let Some(position) = value.position().filter(|_| range != before) else {
            return Some(());
        };
        self.restrict(position, range);
        let Some(depth) = depth.checked_sub(1) else {
            return Some(());
        };
        match self.function.instructions[position].op {
            Op::Expect(a) => self.narrow_to(a, range, depth),
            Op::Unary(Unary::Not, a) if a.ty() == Scalar::Bool => {
                self.narrow_to(a, range.unary(Unary::Not, a.ty(), a.ty()), depth)
            }
            Op::Unary(Unary::Convert(to), a)
                if a.ty().is_integer() && self.range(a).is_within(Range::of(to)) =>
            {
                self.narrow_to(a, range, depth)
            }
            Op::Binary(op, a, b) if !a.ty().is_float() => {
                let (left, right) = (self.range(a), self.range(b));
                match operands_given(op, a.ty(), range, left, right) {
                    Some([left, right]) => (self.narrow_to(a, left, depth))
                        .and_then(|()| self.narrow_to(b, right, depth)),
                    None => Some(()),
                }
            }
            _ => Some(()),
        }
    }

    pub fn restrict(&mut self, position: usize, range: Range) {
        let earlier = std::mem::replace(&mut self.ranges[position], range);
        self.trail.push((position, earlier));
        self.epoch += 1;
    }

    pub fn is_set(&self, Variable(index): Variable) -> bool {
        self.ranges[self.recent.len() + index as usize] == Range::TRUE
    }

    pub fn note_set(&mut self, variable: Variable) {
        if !self.is_set(variable) {
            self.restrict(self.recent.len() + variable.0 as usize, Range::TRUE);
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// The values that have been narrowed since `mark`, in order, with their ranges.
    pub fn since(&self, mark: usize) -> Vec<(usize, Range)> {
        let narrowed = self.trail[mark..].iter();
        let mut all: Vec<_> = narrowed.map(|&(at, _)| (at, self.ranges[at])).collect();
        all.sort_unstable_by_key(|entry| entry.0);
        all.dedup();
        all
    }

    pub fn undo(&mut self, mark: usize) {
        for (position, earlier) in self.trail.drain(mark..).rev() {
            self.ranges[position] = earlier;
            self.epoch += 1;
        }
    }
}

/// Bounds on two operands, now within `a` and `b`, that follow from the result.
fn operands_given(op: Binary, ty: Scalar, result: Range, a: Range, b: Range) -> Option<[Range; 2]> {
    use Binary::*;
    let (least, most) = ty.limits();
    let ordered = |low: Range, high: Range, gap| {
        [
            Range::new(least, high.most - gap),
            Range::new(low.least + gap, most),
        ]
    };
    let without = |range: Range, other: Range| {
        let is_end = |end: i128| i128::from(other.least == end && other.most == end);
        Range::new(
            range.least + is_end(range.least),
            range.most - is_end(range.most),
        )
    };
    let swapped = |[b, a]: [Range; 2]| [a, b];
    let never_wraps = || Some(a.unwrapped(op, b, ty)?.is_within(Range::of(ty)));
    Some(match (op, result.least > 0) {
        (And, true) | (Or, false) if ty == Scalar::Bool => [result; 2],
        (Lt, true) => ordered(a, b, 1),
        (Le, true) => ordered(a, b, 0),
        (Lt, false) => swapped(ordered(b, a, 0)),
        (Le, false) => swapped(ordered(b, a, 1)),
        (Eq, true) | (Ne, false) => [b, a],
        (Eq, false) | (Ne, true) => [without(a, b), without(b, a)],
        (Add, _) if never_wraps()? => {
            [result.unwrapped(Sub, b, ty)?, result.unwrapped(Sub, a, ty)?]
        }
        (Sub, _) if never_wraps()? => {
            [result.unwrapped(Add, b, ty)?, a.unwrapped(Sub, result, ty)?]
        }
        _ => return None,
    })
}
