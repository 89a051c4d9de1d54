//! Finds the outputs that a kernel overwrites whole, which need not be zeroed before it runs.
//!
//! The groups' chunks or tiles cover an output. So it is enough that a phase which always runs has
//! a split that covers the tile, and that each item always `write`s every index of its part. In an
//! item kernel, it is enough that each item replaces all of its `#[each]` element.

use std::ops::Range;

use claret_form::{BufferId, Parameter};

use super::Part;
use crate::lower::value::Address;
use crate::lower::{Flow, Lowering, Number, Value};
use crate::split;

#[derive(Default)]
pub(in crate::lower) struct Coverage {
    /// The buffers that an earlier phase, or the items' elements, have covered.
    covered: Vec<BufferId>,
    /// Those that this phase may yet cover, each with the length of an item's part.
    hopeful: Vec<(BufferId, usize)>,
    /// The indices that the current item is sure to write.
    written: Vec<(BufferId, Range<usize>)>,
    /// The [`conditions`](Lowering::conditions) at the start of that item's code.
    conditions: usize,
}

impl Lowering {
    /// Counts the loops around this point and the jumps that may pass over it.
    fn conditions(&self) -> usize {
        self.open_loops + self.pending_jumps()
    }

    /// Notes a split that the next phase is given.
    pub(super) fn note_split(&mut self, part: &Part) {
        let extent = |digit: &(Number, Number)| digit.0.as_integer().unwrap_or(0) as usize;
        let own: usize = part.digits.iter().map(extent).product();
        // No position is in a split twice, so one with as many as the tile has them all.
        let count = own * split::count(part.items.as_deref().unwrap_or_default());
        let is_whole = count == part.shared.len() && !part.shared.first.ty.has_spare_lanes();
        if is_whole && self.conditions() == 0 {
            self.coverage.hopeful.push((part.shared.first.buffer, own));
        }
    }

    pub(super) fn note_write(&mut self, part: &Part, start: Number, count: usize) {
        let is_sure = self.conditions() == self.coverage.conditions;
        if let Some(start) = start.as_integer().filter(|_| is_sure) {
            let indices = start as usize..(start as usize).saturating_add(count);
            (self.coverage.written).push((part.shared.first.buffer, indices));
        }
    }

    /// Runs an item's code, once for each round of a phase.
    pub(super) fn note_item(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        self.coverage.conditions = self.conditions();
        self.coverage.written.clear();
        let outcome = body(self);
        let written = &self.coverage.written;
        self.coverage.hopeful.retain(|&(buffer, len)| {
            let has = |index| (written.iter()).any(|it| it.0 == buffer && it.1.contains(&index));
            (0..len).all(has)
        });
        outcome
    }

    pub(super) fn note_end_of_phase(&mut self) {
        let covered = self.coverage.hopeful.drain(..).map(|it| it.0);
        self.coverage.covered.extend(covered);
    }

    /// Notes that each item's element at `address` ends as `new`. What equals `old` is not stored.
    pub(in crate::lower) fn note_element(
        &mut self,
        address: &Address,
        old: &Value,
        new: &Value,
    ) -> Flow<()> {
        let [old, new] = [
            self.scalars_of(old, &address.ty)?,
            self.scalars_of(new, &address.ty)?,
        ];
        if !address.ty.has_spare_lanes() && old.iter().zip(&new).all(|(old, new)| old != new) {
            self.coverage.covered.push(address.buffer);
        }
        Ok(())
    }

    /// The positions of the parameters that are overwritten unless a check fails, and never read.
    pub(in crate::lower) fn overwritten(&self) -> Vec<usize> {
        let function = self.builder.function();
        let read = function.buffers_read();
        let position = |id: &BufferId| {
            (function.parameters.iter()).position(|it| *it == Parameter::Buffer(*id))
        };
        let unread = self.coverage.covered.iter().filter(|id| !read.contains(id));
        unread.filter_map(position).collect()
    }
}
