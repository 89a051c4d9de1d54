//! How callbacks reach device memory.

use claret::{Access, Slice};
use claret_form::{Atomic, Binary};

use super::{SliceUse, Tracer};
use crate::columns::{Column, Columns};
use crate::expr::trace::{self, Line, Operand, Trace};
use crate::{Expr, Scalar, Symbolic, constant};

impl<'a> Tracer<'a> {
    /// Makes the callback a tile's `load(raw, at)`, and returns the position.
    pub(crate) fn position(&mut self) -> Expr<u64> {
        trace::add(|_| Line::RawParameter);
        let at: Expr<u64> = self.input();
        self.at_own_position = Some(at.operand());
        at
    }

    /// Has the tile store packs to `columns`. This is called outside any callback.
    pub(crate) fn output(&mut self, columns: &'a (impl Columns + ?Sized), access: Access) {
        self.narrowest_output = usize::MAX;
        columns.each_column(access, &mut |column| {
            self.widest_column = self.widest_column.max(width(&column));
            self.narrowest_output = self.narrowest_output.min(column.element.unit.size());
        });
        self.unpacked_output(columns, access);
    }

    /// The same for a kernel that stores single elements, whose size does not decide the pack's.
    pub(crate) fn unpacked_output(&mut self, columns: &'a (impl Columns + ?Sized), access: Access) {
        columns.each_column(access, &mut |column| {
            let buffer = add_slice(&mut self.slices, &mut self.trace, column);
            self.trace.push(Line::Output(buffer));
        });
    }

    pub(crate) fn widest_column(&self) -> usize {
        self.widest_column
    }

    pub(crate) fn narrowest_output(&self) -> usize {
        self.narrowest_output
    }

    /// The element of `columns` at a position that the caller keeps in range.
    pub(crate) fn read<S: Symbolic>(
        &mut self,
        columns: &'a (impl Columns + ?Sized),
        at: Expr<u64>,
    ) -> S {
        let is_own = self.at_own_position == Some(at.operand());
        columns.each_column(Access::Read, &mut |column| {
            let is_input = is_own && column.element.is_number();
            if is_own {
                self.widest_column = self.widest_column.max(width(&column));
            }
            self.access(column, |trace, buffer| match is_input {
                true => Line::Input(buffer),
                false => Line::Load {
                    buffer,
                    at: trace.number_of(at.operand()),
                    when: None,
                },
            });
        });
        S::from_fields(&mut Operand::field)
    }

    /// The element at `at` where `when` holds, which the caller sees to only in range; else zero.
    pub(crate) fn read_when<S: Symbolic>(
        &mut self,
        when: Expr<bool>,
        columns: &'a (impl Columns + ?Sized),
        at: Expr<u64>,
    ) -> S {
        columns.each_column(Access::Read, &mut |column| {
            self.access(column, |trace, buffer| Line::Load {
                buffer,
                at: trace.number_of(at.operand()),
                when: Some(trace.number_of(when.operand())),
            });
        });
        S::from_fields(&mut Operand::field)
    }

    /// Stores `value` where `when` holds, unless `at` is out of range.
    pub(crate) fn write_when(
        &mut self,
        when: Expr<bool>,
        columns: &'a (impl Columns + ?Sized),
        at: Expr<u64>,
        value: impl Symbolic,
    ) {
        value.each_field(&mut Operand::pass);
        columns.each_column(Access::Write, &mut |column| {
            let allowed = when & at.lt(column.len as u64);
            self.access(column, |trace, buffer| Line::Store {
                buffer,
                at: trace.number_of(at.operand()),
                when: trace.number_of(allowed.operand()),
            });
        });
    }

    /// Changes a number of 32 or 64 bits atomically where `when` holds, which the caller sees to
    /// only in range. It gives what the number was, or elsewhere zero.
    pub(crate) fn atomic<T: Scalar>(
        &mut self,
        when: Expr<bool>,
        op: Atomic,
        slice: &'a Slice<T>,
        at: Expr<u64>,
        operands: impl Symbolic,
    ) -> Expr<T> {
        operands.each_field(&mut Operand::pass);
        self.access(Column::new(slice, Access::Write), |trace, buffer| {
            Line::Atomic {
                op,
                buffer,
                at: trace.number_of(at.operand()),
                when: trace.number_of(when.operand()),
            }
        });
        Expr::from_fields(&mut Operand::field)
    }

    /// Sets bit `at` of `bits` where `when` holds, which the caller sees to only in range. Of all
    /// the work-items that set one bit, this is true for just one.
    pub(crate) fn claim(
        &mut self,
        when: Expr<bool>,
        bits: &'a Slice<u32>,
        at: Expr<u64>,
    ) -> Expr<bool> {
        let (word, bit) = (at >> constant(5), constant(1u32) << at.cast::<u32>());
        let before = self.atomic(when, Atomic::Combine(Binary::Or), bits, word, bit);
        when & (before & bit).eq(constant(0))
    }

    /// Clears the word in which [`claim`](Self::claim) would set a bit.
    pub(crate) fn clear_claims(&mut self, when: Expr<bool>, bits: &'a Slice<u32>, at: Expr<u64>) {
        self.atomic(when, Atomic::Swap, bits, at >> constant(5), constant(0u32));
    }

    /// Adds the line that `line` makes from the number of the column's `Buffer` line.
    fn access(&mut self, column: Column<'a>, line: impl FnOnce(&mut Trace, u32) -> Line) {
        trace::add(|trace| {
            let buffer = add_slice(&mut self.slices, trace, column);
            line(trace, buffer)
        });
    }
}

fn add_slice<'a>(slices: &mut Vec<SliceUse<'a>>, trace: &mut Trace, column: Column<'a>) -> u32 {
    slices.push(SliceUse {
        base: column.base,
        offset: column.offset as u64,
        identity: (column.address, column.offset, column.access, column.element),
    });
    trace.push(Line::Buffer(column.element))
}

/// The size of an element, as far as it decides how many make a pack. A pack has at least two.
fn width(column: &Column<'_>) -> usize {
    column.element.size().next_power_of_two().min(8)
}
