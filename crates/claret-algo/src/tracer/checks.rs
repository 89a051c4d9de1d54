//! Bad input that only the device can see, and the errors that report it.

use claret::{Buffer, Error, ErrorKind, Queue, Result};

use super::Tracer;
use crate::error::{does_not_fit, same_length};
use crate::expr::trace::{self, Line, Operand};
use crate::scalar::Type;
use crate::{Expr, Integer, OnDevice, Scalar, constant};

/// What a kernel can find wrong. It notes that in three words, which start as zeros.
pub(super) enum Fault {
    /// The first word is one more than the largest index out of range. If that does not fit, the
    /// word is `u32::MAX`, and the other two hold the first such index that was seen.
    Index {
        what: &'static str,
        len: usize,
        is_signed: bool,
    },
    /// The first word is 1 if a sum did not fit in this type.
    Overflow(Type),
}

impl Fault {
    pub(super) const WORDS: usize = 3;

    /// Waits for the kernel, and gives the error that it noted in `words`.
    pub(super) fn report(&self, queue: &Queue, words: &Buffer<u32>) -> Result<()> {
        let mut noted = [0; Self::WORDS];
        queue.read(words, &mut noted)?;
        let bits = match noted {
            [0, ..] => return Ok(()),
            [u32::MAX, low, high] => u64::from(high) << 32 | u64::from(low),
            [next, ..] => u64::from(next - 1),
        };
        Err(match *self {
            Self::Index {
                what,
                len,
                is_signed,
            } => {
                let index: i128 = if is_signed {
                    bits.cast_signed().into()
                } else {
                    bits.into()
                };
                let message = format!("{what} index {index} is out of range for {len} elements");
                Error::new(ErrorKind::OutOfBounds, message)
            }
            Self::Overflow(kind) => does_not_fit("a running sum", kind, "reduce with `op::Sum`"),
        })
    }
}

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
    fn fault(&mut self, fault: Fault) -> Operand {
        self.faults.push(fault);
        trace::with_current(Type::U32, |_| Line::Fault)
    }

    /// Whether `wanted` holds and `index` is below `len`. An index that is wanted and out of range
    /// makes [`Program::check`](super::Program::check) fail.
    pub(crate) fn check_index<I: Integer>(
        &mut self,
        what: &'static str,
        wanted: Expr<bool>,
        index: Expr<I>,
        len: usize,
    ) -> Expr<bool> {
        let is_signed = I::KIND.is_signed();
        let (fault, index) = (
            self.fault(Fault::Index {
                what,
                len,
                is_signed,
            }),
            index.cast::<u64>(),
        );
        let in_range = index.lt(len as u64);
        // Not every device has atomics of 64 bits.
        let next = (index.min(constant(u64::from(u32::MAX) - 1)) + constant(1)).cast::<u32>();
        Operand::step(
            "$0 && atomic_max($1, $2) != UINT_MAX && $2 == UINT_MAX \
             && ($1[1] = (uint)$3, $1[2] = (uint)($3 >> 32), 1)",
            Type::Bool,
            &[
                (wanted & !in_range).operand(),
                fault,
                next.operand(),
                index.operand(),
            ],
        );
        wanted & in_range
    }

    /// Makes [`Program::check`](super::Program::check) fail where `wanted` holds and the sum of
    /// two integers wraps. Floats need no check.
    pub(crate) fn check_sum<T: Scalar>(&mut self, wanted: Expr<bool>, sum: Expr<T>, term: Expr<T>) {
        if T::KIND.is_float() {
            return;
        }
        let wraps = (sum + term).lt(sum).ne(term.lt(constant(T::ZERO)));
        let operands = [
            (wanted & wraps).operand(),
            self.fault(Fault::Overflow(T::KIND)),
        ];
        Operand::step("$0 && atomic_or($1, 1u)", Type::Bool, &operands);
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
