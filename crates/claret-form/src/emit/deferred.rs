//! Checks that a loop does not stop for.
//!
//! A jump out of a loop keeps a GPU's compiler from starting one round's loads before the last
//! round's have arrived, which costs a sparse product 12%. So where a loop only loads and does
//! arithmetic on floats, a check that fails is noted, the loads that rest on it give zeros, and the
//! item fails after the loop.

use std::ops::Range;

use super::writer::Writer;
use crate::{Binary, Op, Value};

impl Writer<'_> {
    /// Whether the loop at `position` has checks, and nothing can go wrong if it runs on past them.
    pub fn can_defer_checks(&self, position: usize, inside: Range<usize>) -> bool {
        let instructions = &self.function.instructions;
        let live: Vec<_> = inside.filter(|&at| self.live.instructions[at]).collect();
        let is_check = |at: &usize| matches!(instructions[*at].op, Op::Check(..));
        let Some(first) = live.iter().position(is_check) else {
            return false;
        };
        // A loop that fails on its data takes no longer than it would have on good data.
        let loads_first =
            (live[..first].iter()).any(|&at| matches!(instructions[at].op, Op::Load { .. }));
        let is_narrow = |at: usize| {
            (instructions[at].ty).is_some_and(|ty| self.is_narrow(Value::Computed(ty, at as u32)))
        };
        let is_bounded = matches!(instructions[position].op, Op::For(start, _) if start.ty().size() <= 4 || is_narrow(position));
        // What the analysis has proved of integers may rest on a check, and it knows nothing of floats.
        let is_harmless = |&at: &usize| match &instructions[at].op {
            Op::Set(sets) => sets.iter().all(|set| set.1.ty().is_float()),
            Op::Check(..) | Op::Block | Op::End | Op::Get(_) | Op::Load { .. } => true,
            Op::Foreign(_) => false,
            op if at < live[first] => op.is_pure(),
            Op::Binary(Binary::Div | Binary::Rem, left, _) => left.ty().is_float(),
            op => op.is_pure() && !is_narrow(at),
        };
        let suits = self.source.target.is_tuned_for_gpu && !self.may_be_stopped();
        suits && loads_first && is_bounded && live.iter().all(is_harmless)
    }

    /// What must hold for a load to be made at this point, if anything must.
    pub fn load_guard(&self) -> Option<String> {
        match &self.deferred {
            // Once a loop has been ended early, the index may be out of date.
            _ if self.may_be_stopped() => Some("!stopped".into()),
            Some(conditions) if !conditions.is_empty() => Some(conditions.join(" && ")),
            _ => None,
        }
    }
}
