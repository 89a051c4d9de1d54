//! Loops that may never end.
//!
//! After `while i >= len {}`, an index `i` needs no check. A compiler that drops a loop with no
//! effects would let that index through. So such a loop counts its rounds, and has an effect when
//! the count wraps, after 2^64 of them.

use super::writer::Writer;
use crate::{Binary, Op, Value, Variable};

impl Writer<'_> {
    /// The C that opens the `Loop` at `position`.
    pub fn loop_head(&self, position: usize) -> &'static str {
        // C lets a compiler assume that a loop ends, unless its condition is a constant.
        match self.source.target.keeps_endless_loops || self.is_counted(position) {
            true => "for (;;) {",
            false => {
                "for (ulong rounds = 1;; rounds++) { if (!rounds) mem_fence(CLK_GLOBAL_MEM_FENCE);"
            }
        }
    }

    /// Whether each round adds 1 to a variable, and leaves unless that was less than something.
    fn is_counted(&self, position: usize) -> bool {
        let (instructions, end) = (&self.function.instructions, self.ends[position]);
        let op_of = |value: Value| Some(&instructions[value.position()?].op);
        // A jump to an inner block's end could pass over a later test.
        let tests = (position + 1..end).map_while(|at| match instructions[at].op {
            Op::Break { label, .. } if label.0 as usize > position => None,
            Op::Break { unless, .. } => Some(Some(unless)),
            Op::Loop | Op::For(..) => None,
            _ => Some(None),
        });
        let tests: Vec<_> = tests.flatten().collect();
        let counts = |&(variable, value): &(Variable, Value)| {
            let Some(&Op::Binary(Binary::Add, old, step)) = op_of(value) else {
                return false;
            };
            let sets_it = |at: usize| instructions[at].op.sets().iter().any(|it| it.0 == variable);
            step.as_integer() == Some(1)
                && op_of(old) == Some(&Op::Get(variable))
                && old.position() > Some(position)
                && !(position..end - 1).any(sets_it)
                && tests.iter().any(|&test| self.bounds(test, old))
        };
        matches!(&instructions[end - 1].op, Op::Set(sets) if sets.iter().any(counts))
    }

    /// Whether `counter` is less than something wherever `test` holds.
    fn bounds(&self, test: Value, counter: Value) -> bool {
        let mut parts = vec![test];
        // A condition with more parts than this is not worth the search.
        for _ in 0..32 {
            let position = parts.pop().and_then(Value::position);
            match position.map(|at| &self.function.instructions[at].op) {
                Some(&Op::Binary(Binary::Lt, left, _)) if left == counter => return true,
                Some(&Op::Binary(Binary::And, a, b)) => parts.extend([a, b]),
                _ => {}
            }
        }
        false
    }
}
