//! The checks of input that only the device can see. [`crate::failure`] words their errors.

use claret::{Queue, Result};

use super::Tracer;
use crate::error::same_length;
use crate::expr::trace::{self, Line, Operand, Text};
use crate::failure::Problem;
use crate::scalar::Type;
use crate::{Expr, Integer, OnDevice, Scalar, Symbolic, constant};

/// The length of a chain that starts from a selection: its count, but no more than its bound.
#[derive(Clone, Copy)]
pub(crate) struct DeviceLength<'a> {
    pub(crate) count: &'a OnDevice<u64>,
    pub(crate) bound: usize,
}

impl DeviceLength<'_> {
    fn get(self, queue: &Queue) -> Result<usize> {
        Ok(self.count.get(queue)?.min(self.bound as u64) as usize)
    }
}

/// Whether two lengths are known to be equal without asking the device.
impl PartialEq for DeviceLength<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.count, other.count) && self.bound == other.bound
    }
}

impl<'a> Tracer<'a> {
    /// Chooses whether bad input fails the queue's next wait, or [`Program::check`] waits to
    /// report it. The default is to wait, unless the queue is recording.
    ///
    /// [`Program::check`]: super::Program::check
    pub(crate) fn defer_failures(&mut self, defers: bool) {
        self.defers_failures = defers;
    }

    /// The code of a new check. The program then has the parameter `failures`.
    fn new_check(&mut self, problem: Problem, integer: Type) -> Expr<u32> {
        self.checks += 1;
        constant(problem.code(integer, self.checks))
    }

    /// Fails the algorithm where `wrong` holds. `integer` is the type of the number at fault.
    pub(crate) fn fail_when(
        &mut self,
        wrong: Expr<bool>,
        problem: Problem,
        integer: Type,
        figures: [Expr<u64>; 3],
    ) {
        let code = self.new_check(problem, integer);
        let [a, b, c] = figures;
        note(
            "$2 && claim_report($0, $1, $3) && note_figures($0, $4, $5, $6)",
            (wrong, code, a, b, c),
        );
    }

    /// Whether `wanted` holds and `index` is below `len`. An index that is wanted and out of range
    /// fails the algorithm.
    pub(crate) fn check_index<I: Integer>(
        &mut self,
        problem: Problem,
        wanted: Expr<bool>,
        index: Expr<I>,
        len: usize,
    ) -> Expr<bool> {
        // As an expression, the length is one argument however often it is used.
        let (index, len) = (index.cast::<u64>(), Expr::from(len as u64).cast::<u64>());
        let in_range = index.lt(len);
        let code = self.new_check(problem, I::KIND);
        note(
            "$2 && note_index($0, $1, $3, $4, $5)",
            (wanted & !in_range, code, index, len),
        );
        wanted & in_range
    }

    /// Fails the algorithm where `wanted` holds and the sum of two integers wraps. Floats need no
    /// check.
    pub(crate) fn check_sum<T: Scalar>(&mut self, wanted: Expr<bool>, sum: Expr<T>, term: Expr<T>) {
        if T::KIND.is_float() {
            return;
        }
        let wraps = (sum + term).lt(sum).ne(term.lt(constant(T::ZERO)));
        self.fail_when(
            wanted & wraps,
            Problem::RunningSum,
            T::KIND,
            [constant(0); 3],
        );
    }

    /// Has the host compare two lengths before anything is launched.
    pub(crate) fn require_equal(&mut self, lengths: [DeviceLength<'a>; 2]) {
        if lengths[0] != lengths[1] && !self.equal_lengths.contains(&lengths) {
            self.equal_lengths.push(lengths);
        }
    }

    /// It waits only if there are any to compare.
    pub(super) fn compare_lengths(&self) -> Result<()> {
        self.equal_lengths.iter().try_for_each(|[first, second]| {
            let (first, second) = (first.get(self.queue)?, second.get(self.queue)?);
            same_length("selection", first, "one paired with it", second)
        })
    }
}

/// Calls into `cl/failure.cl`. `$0` is the report, `$1` the launch's id, and the operands follow.
fn note(expression: &'static str, operands: impl Symbolic) {
    operands.each_field(&mut Operand::pass);
    trace::add(|_| Line::Note(Text(expression)));
}
