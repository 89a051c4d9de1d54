//! How callbacks reach device memory.

use claret::{Access, Slice};

use super::Tracer;
use crate::columns::{Column, Columns};
use crate::expr::trace::{self, Line, Operand};
use crate::scalar::Type;
use crate::{Expr, Symbolic, constant};

impl<'a> Tracer<'a> {
    /// Makes the callback a tile's `load(raw, at)`, and returns the position.
    pub(crate) fn position(&mut self) -> Expr<u64> {
        trace::with_current(Type::Bool, |_| Line::RawParameter);
        let at: Expr<u64> = self.input();
        self.at_own_position = Some(at.operand());
        at
    }

    /// Has the tile store packs to `columns`. This is called outside any callback.
    pub(crate) fn output(&mut self, columns: &'a (impl Columns + ?Sized), access: Access) {
        self.narrowest_output = usize::MAX;
        columns.each_column(access, &mut |column| {
            self.widest_column = self.widest_column.max(column.kind.size());
            self.narrowest_output = self.narrowest_output.min(column.kind.size());
        });
        self.unpacked_output(columns, access);
    }

    /// The same for a kernel that stores single elements, whose size does not decide the pack's.
    pub(crate) fn unpacked_output(&mut self, columns: &'a (impl Columns + ?Sized), access: Access) {
        columns.each_column(access, &mut |column| {
            self.trace.arguments.push(column.offset as u64);
            let buffer = self.trace.push(Line::Buffer(column.kind));
            self.trace.push(Line::Output(buffer, column.is_paired));
            self.buffers.push(column.base);
        });
    }

    pub(crate) fn widest_column(&self) -> usize {
        self.widest_column
    }

    pub(crate) fn narrowest_output(&self) -> usize {
        self.narrowest_output
    }

    fn pointer(&mut self, column: Column<'a>) -> Operand {
        self.buffers.push(column.base);
        trace::with_current(column.kind, |trace| {
            trace.arguments.push(column.offset as u64);
            Line::Buffer(column.kind)
        })
    }

    /// The value that `read` makes of each column's pointer and pairing, field by field.
    fn read_fields<S: Symbolic>(
        &mut self,
        columns: &'a (impl Columns + ?Sized),
        mut read: impl FnMut(Operand, Type, bool) -> Operand,
    ) -> S {
        let mut field = 0;
        S::from_fields(&mut |kind| {
            let (mut seen, mut value) = (0, Operand::literal(kind, 0));
            columns.each_column(Access::Read, &mut |column| {
                if seen == field {
                    let is_paired = column.is_paired;
                    value = read(self.pointer(column), kind, is_paired);
                }
                seen += 1;
            });
            field += 1;
            value
        })
    }

    /// The element of `columns` at a position that the caller keeps in range.
    pub(crate) fn read<S: Symbolic>(
        &mut self,
        columns: &'a (impl Columns + ?Sized),
        at: Expr<u64>,
    ) -> S {
        let is_own = self.at_own_position == Some(at.operand());
        let mut widest = self.widest_column;
        let value = self.read_fields(columns, |pointer, kind, is_paired| {
            if is_paired || !is_own {
                return Operand::step("$0[$1]", kind, &[pointer, place(at, is_paired)]);
            }
            widest = widest.max(kind.size());
            trace::with_current(kind, |trace| Line::Input(trace.number_of(pointer)))
        });
        self.widest_column = widest;
        value
    }

    /// The element at `at` where `when` holds, which the caller sees to only in range; else zero.
    pub(crate) fn read_when<S: Symbolic>(
        &mut self,
        when: Expr<bool>,
        columns: &'a (impl Columns + ?Sized),
        at: Expr<u64>,
    ) -> S {
        self.read_fields(columns, |pointer, kind, is_paired| {
            let operands = [when.operand(), pointer, place(at, is_paired)];
            Operand::step("$0 ? $1[$2] : 0", kind, &operands)
        })
    }

    /// Stores `value` where `when` holds, unless `at` is out of range.
    pub(crate) fn write_when(
        &mut self,
        when: Expr<bool>,
        columns: &'a (impl Columns + ?Sized),
        at: Expr<u64>,
        value: impl Symbolic,
    ) {
        let mut fields = Vec::new();
        value.each_field(&mut |field| fields.push(field));
        let mut fields = fields.into_iter();
        columns.each_column(Access::Write, &mut |column| {
            let Some(field) = fields.next() else { return };
            let allowed = when & at.lt(column.len as u64);
            let place = place(at, column.is_paired);
            let operands = [allowed.operand(), self.pointer(column), place, field];
            Operand::step("$0 && ($1[$2] = $3, 1)", Type::Bool, &operands);
        });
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
        let pointer = self.pointer(Column::new(bits, Access::Write));
        let operands = [when.operand(), pointer, word.operand(), bit.operand()];
        Expr::step("$0 && !(atomic_or($1 + $2, $3) & $3)", &operands)
    }

    /// Clears the word in which [`claim`](Self::claim) would set a bit.
    pub(crate) fn clear_claims(&mut self, when: Expr<bool>, bits: &'a Slice<u32>, at: Expr<u64>) {
        let pointer = self.pointer(Column::new(bits, Access::Write));
        let operands = [when.operand(), pointer, (at >> constant(5)).operand()];
        Operand::step("$0 && atomic_xchg($1 + $2, 0u)", Type::Bool, &operands);
    }
}

/// Where a column keeps the element at a position.
fn place(at: Expr<u64>, is_paired: bool) -> Operand {
    if is_paired { at + at } else { at }.operand()
}
