//! Bad input that only the device can see, and the errors that report it. See `cl/failure.cl`.

use claret::{Error, ErrorKind, FailureReport, Queue, QueueLocal, Result};

use crate::error::{does_not_fit, invalid};
use crate::scalar::Type;

/// What a kernel leaves: a [`code`](Problem::code), the largest bad index, and three figures.
pub(crate) type Words = [u32; FailureReport::WORDS];

/// The first word after a device function has panicked. No code is that, since each has a size.
const PANIC: u32 = 1;

/// What a kernel can find wrong. Each names its figures.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Problem {
    /// The index, and the table's length.
    GatherIndex,
    /// The index, and the output's length.
    ScatterIndex,
    /// No figures.
    RunningSum,
    /// The segment's number.
    SegmentSum,
    /// The index.
    ScatteredSum,
    /// Two neighbouring offsets, and the position of the second.
    FallingOffsets,
    /// The first offset, the last, and the number of elements.
    OuterOffsets,
    /// No figures.
    AxisSum,
    /// No figures.
    AxisProduct,
}

impl Problem {
    const ALL: [Self; 9] = [
        Self::GatherIndex,
        Self::ScatterIndex,
        Self::RunningSum,
        Self::SegmentSum,
        Self::ScatteredSum,
        Self::FallingOffsets,
        Self::OuterOffsets,
        Self::AxisSum,
        Self::AxisProduct,
    ];

    /// The first word of a report, which is never 0. `integer` is the type of the number at fault,
    /// and `check` tells a program's checks apart.
    pub(crate) fn code(self, integer: Type, check: usize) -> u32 {
        let size = integer.size() as u8 | u8::from(integer.is_signed()) << 7;
        u32::from_le_bytes([self as u8 + 1, size, check as u8, (check >> 8) as u8])
    }
}

/// The error that a kernel noted, if it noted one.
pub(crate) fn noted(words: &Words) -> Result<()> {
    if words[0] == PANIC {
        return Err(Error::new(
            ErrorKind::CommandFailed,
            claret_form::explain_failure(words),
        ));
    }
    let [problem, size, ..] = words[0].to_le_bytes();
    let Some(problem) = Problem::ALL.iter().find(|it| **it as u8 + 1 == problem) else {
        return match words[0] {
            0 => Ok(()),
            _ => Err(invalid("a kernel failed, and left no cause")),
        };
    };
    let (bytes, is_signed) = (usize::from(size & 0x7F), size >> 7 == 1);
    let [a, b, c] = [2, 4, 6].map(|at| u64::from(words[at + 1]) << 32 | u64::from(words[at]));
    let out_of_range = |what: &str| {
        let index: i128 = match words[1] {
            u32::MAX if is_signed => a.cast_signed().into(),
            u32::MAX => a.into(),
            next => i128::from(next) - 1,
        };
        let message = format!("{what} index {index} is out of range for {b} elements");
        Error::new(ErrorKind::OutOfBounds, message)
    };
    let too_large = |sum: &str, wrapping| {
        let integer = match (is_signed, bytes) {
            (false, _) => Type::unsigned_of_size(bytes),
            (true, 1) => Type::I8,
            (true, 2) => Type::I16,
            (true, 4) => Type::I32,
            (true, _) => Type::I64,
        };
        does_not_fit(sum, integer, wrapping)
    };
    let with_op_sum = "reduce with `op::Sum`";
    Err(match problem {
        Problem::GatherIndex => out_of_range("gather"),
        Problem::ScatterIndex => out_of_range("scatter"),
        Problem::RunningSum => too_large("a running sum", with_op_sum),
        Problem::AxisSum => too_large("a sum along an axis", with_op_sum),
        Problem::AxisProduct => too_large("a product along an axis", "reduce with `op::Product`"),
        Problem::SegmentSum => too_large(&format!("the sum of segment {a}"), with_op_sum),
        Problem::ScatteredSum => too_large(
            &format!("the sum at index {a}"),
            "do that and cast the sums back",
        ),
        Problem::FallingOffsets => {
            invalid(format!("the offsets fall from {a} to {b} at position {c}"))
        }
        Problem::OuterOffsets if a != 0 => {
            invalid(format!("the offsets start at {a}, and must start at 0"))
        }
        Problem::OuterOffsets => invalid(format!(
            "the offsets end at {b}, and must end at the length, {c}"
        )),
    })
}

/// The report through which algorithms that do not wait fail the queue's next wait.
pub(crate) fn report(queue: &Queue) -> Result<&FailureReport> {
    static REPORT: QueueLocal<FailureReport> = QueueLocal::new();
    let explain = |words: &Words| noted(words).map_or_else(|it| it.to_string(), |()| String::new());
    REPORT.get_or_try_init(queue, || FailureReport::new(queue, explain))
}
