//! A group's items in rows, for a CPU.
//!
//! A CPU's compiler makes vector code along a group's first axis. It cannot see that `id % 32`
//! counts up and `id / 32` stands still, so it moves a tile's elements one by one. Where a kernel
//! divides its ids like that, its groups are launched as rows of that width, and the remainder and
//! the quotient come from the two axes.

use super::writer::Writer;
use crate::{Binary, Id, Op, Value};

/// A narrower row would not fill a vector. All are powers of two, so sums may wrap.
const WIDTHS: [usize; 4] = [16, 32, 64, 128];
/// How many sums back a value is followed.
const DEPTH: u32 = 8;

impl Writer<'_> {
    /// The number of rows that suits this kernel's groups.
    pub fn choose_rows(&self) -> usize {
        let live = || {
            let all = self.function.instructions.iter();
            (all.zip(&self.live.instructions))
                .filter_map(|(it, &is_live)| is_live.then_some(&it.op))
        };
        // A user's C may ask for its own id.
        let has_foreign = live().any(|op| matches!(op, Op::Foreign(_)));
        let Some(size) = self.function.group.filter(|_| !has_foreign) else {
            return 1;
        };
        let divides_by = |width: usize, op: &Op| {
            matches!(*op, Op::Binary(Binary::Div | Binary::Rem, value, divisor)
                if divisor == Value::size(width) && self.row_start(value, width, DEPTH).is_some())
        };
        let suits = |&width: &usize| {
            size.is_multiple_of(width)
                && size / width <= self.source.target.most_rows
                && live().any(|op| divides_by(width, op))
        };
        (WIDTHS.into_iter().find(suits)).map_or(1, |width| size / width)
    }

    /// The items in a row, if there are several rows.
    fn row_width(&self) -> Option<usize> {
        let (size, rows) = (self.function.group?, self.entry.rows);
        (rows > 1).then_some(size / rows)
    }

    pub fn local_id(&self) -> String {
        match self.row_width() {
            Some(width) => format!("get_local_id(0) + {width} * get_local_id(1)"),
            None => "get_local_id(0)".into(),
        }
    }

    /// A quotient or remainder in terms of the two axes, if it can be put so.
    pub fn divide_by_rows(&self, op: Binary, value: Value, divisor: Value) -> Option<String> {
        let width = self.row_width()?;
        let divisor = multiple_of(width, divisor).filter(|&it| it > 0)?;
        let start = self.row_start(value, width, DEPTH)?;
        match op {
            Binary::Div => Some(format!("({start}) / {divisor}ul")),
            Binary::Rem if divisor == width as i128 => Some("get_local_id(0)".into()),
            Binary::Rem => Some(format!("get_local_id(0) + ({start}) % {divisor}ul")),
            _ => None,
        }
    }

    /// If `value` is the item's column plus a multiple of `width`, that multiple in C.
    fn row_start(&self, value: Value, width: usize, depth: u32) -> Option<String> {
        let op_of = |value: Value| Some(&self.function.instructions[value.position()?].op);
        let is_multiple = |value: Value| match op_of(value) {
            Some(&Op::Binary(Binary::Mul, a, b)) => {
                multiple_of(width, a).or(multiple_of(width, b)).is_some()
            }
            _ => multiple_of(width, value).is_some(),
        };
        let depth = depth.checked_sub(1)?;
        match *op_of(value)? {
            Op::Id(Id::Local) => Some(format!("(ulong){width} * get_local_id(1)")),
            Op::Binary(Binary::Rem, value, divisor) if divisor == Value::size(width) => {
                self.row_start(value, width, depth).map(|_| "0ul".into())
            }
            Op::Binary(Binary::Add, a, b) => {
                let (rest, multiple) = [(a, b), (b, a)].into_iter().find(|it| is_multiple(it.1))?;
                let start = self.row_start(rest, width, depth)?;
                Some(format!("{start} + {}", self.operand(multiple)))
            }
            _ => None,
        }
    }
}

/// The constant that `value` is, if `width` divides it.
fn multiple_of(width: usize, value: Value) -> Option<i128> {
    value.as_integer().filter(|it| it % width as i128 == 0)
}
