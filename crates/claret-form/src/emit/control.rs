//! Blocks, loops and phases in C.
//!
//! After an item has failed in a phase, its group sets `stopped`. That skips the bodies of later
//! phases and ends the group's loops, but jumps over no barrier, which some compilers get wrong.

use std::ops::Range;

use super::writer::Writer;
use crate::{Binary, Instruction, Label, Op, Scalar, Value, Variable};

/// Past this, a jump is a `goto`, since compilers limit the nesting of braces.
const DEEPEST: usize = 24;

type Sets<'a> = &'a [(Variable, Value)];

impl<'a> Writer<'a> {
    /// Writes the instructions in `range`, after which the blocks in `ending` end.
    pub fn scope(&mut self, range: Range<usize>, ending: &[usize]) {
        let mut position = range.start;
        while position < range.end {
            let last = position.max(self.ends[position]);
            let (inside, rest) = (position + 1..last, last + 1..range.end);
            if self.barriers.before.contains(&position) {
                self.barrier();
            }
            match &self.function.instructions[position].op {
                _ if !self.live.instructions[position] => {}
                Op::Block if self.if_else(position, rest.clone(), ending) => return,
                Op::Block => {
                    let outer = if self.is_empty(rest) { ending } else { &[] };
                    self.scope(inside, &[outer, &[position]].concat());
                    self.label(position);
                }
                Op::Loop | Op::For(..) => self.repeat(position, inside),
                Op::Phase => self.phase(position, inside),
                Op::Break { .. } if self.jump(position, rest, ending) => return,
                Op::Break { .. } => {}
                _ => self.statement(position),
            }
            position = last + 1;
        }
    }

    fn is_empty(&self, range: Range<usize>) -> bool {
        !self.live.instructions[range].contains(&true)
    }

    fn label(&mut self, block: usize) {
        if self.targets.contains(&block) {
            self.line(format!("end{block}:;"));
        }
    }

    fn nested(&mut self, head: &str, body: impl FnOnce(&mut Self)) {
        self.line(head);
        self.depth += 1;
        body(self);
        self.depth -= 1;
    }

    fn as_jump(&self, position: usize) -> Option<(usize, Value, Sets<'a>)> {
        match &self.function.instructions[position].op {
            Op::Break {
                label: Label(label),
                unless,
                sets,
            } => Some((*label as usize, *unless, sets)),
            _ => None,
        }
    }

    fn assign(&mut self, sets: Sets<'_>) {
        self.assignments(sets).iter().for_each(|set| self.line(set));
    }

    /// Says whether it has also dealt with the `rest` of its scope.
    fn jump(&mut self, position: usize, rest: Range<usize>, ending: &[usize]) -> bool {
        let Some((label, unless, sets)) = self.as_jump(position) else {
            return false;
        };
        let (is_sure, condition) = (unless == Value::truth(false), self.operand(unless));
        if !ending.contains(&label) || self.depth > DEEPEST {
            self.targets.insert(label);
            let steps = [self.assignments(sets), vec![format!("goto end{label};")]];
            match (is_sure, steps.concat().join(" ")) {
                (true, steps) => self.line(steps),
                (false, steps) => self.line(format!("if (!{condition}) {{ {steps} }}")),
            }
            return is_sure;
        }
        if is_sure {
            self.assign(sets);
            return true;
        }
        self.nested(&format!("if ({condition}) {{"), |it| it.scope(rest, ending));
        if !self.assignments(sets).is_empty() {
            self.nested("} else {", |it| it.assign(sets));
        }
        self.line("}");
        true
    }

    /// A block that one test leaves for the `rest` of its scope, and that otherwise jumps over
    /// that, is an `if` with an `else`. It says whether the block is one.
    fn if_else(&mut self, block: usize, rest: Range<usize>, ending: &[usize]) -> bool {
        let end = self.ends[block];
        let leaves = |at: &usize| self.as_jump(*at).is_some_and(|jump| jump.0 == block);
        let tests: Vec<_> = (block + 1..end).filter(leaves).collect();
        let (&[test], Some((target, unless, _))) = (&tests[..], self.as_jump(end - 1)) else {
            return false;
        };
        let is_at_top = (block + 1..test).all(|at| self.ends[at] < test);
        let skips_rest = ending.contains(&target) && unless == Value::truth(false);
        let suits = is_at_top && skips_rest && self.depth <= DEEPEST;
        let Some((_, condition, sets)) = self.as_jump(test).filter(|_| suits) else {
            return false;
        };
        self.scope(block + 1..test, &[]);
        let head = format!("if ({}) {{", self.operand(condition));
        self.nested(&head, |it| it.scope(test + 1..end, ending));
        self.nested("} else {", |it| {
            it.assign(sets);
            it.scope(rest, ending);
        });
        self.line("}");
        true
    }

    /// Whether this is a group's own code, which may run after an item has failed.
    pub fn may_be_stopped(&self) -> bool {
        self.phase.is_none() && !self.barriers.failing.is_empty()
    }

    /// Whether a loop goes under a test that always holds, but that a compiler takes to differ among
    /// items. See [`BreaksUniformLoops`](claret::CompilerBug::BreaksUniformLoops).
    fn hides_loop(&self, position: usize) -> bool {
        let has_barriers =
            self.writes_barriers() && self.barriers.are_within(position + 1..=self.ends[position]);
        self.source.target.breaks_uniform_loops && !self.is_in_hidden_loop && !has_barriers
    }

    /// Whether a loop must not become vector code. See
    /// [`RegroupsFloats`](claret::CompilerBug::RegroupsFloats).
    fn keeps_order(&self, inside: Range<usize>) -> bool {
        let target = &self.source.target;
        // A running sum can also pass through memory or a call, so any of these counts.
        let may_add_floats = |it: &Instruction| match it.op {
            Op::Binary(Binary::Add | Binary::Sub | Binary::Mul, ..) | Op::Math(..) => {
                it.ty.is_some_and(Scalar::is_float)
            }
            Op::Call(..) | Op::Foreign(_) => true,
            _ => false,
        };
        target.regroups_floats
            && !target.has_fast_math
            && self.function.instructions[inside]
                .iter()
                .any(may_add_floats)
    }

    /// One item has nobody to wait for, and PoCL 7 may run its code before a barrier twice.
    fn writes_barriers(&self) -> bool {
        self.function.group != Some(1)
    }

    fn repeat(&mut self, position: usize, inside: Range<usize>) {
        self.locate(position);
        let head = match self.function.instructions[position].op {
            Op::For(start, end) => {
                let counter = Value::Computed(start.ty(), position as u32);
                let (ty, start, end) =
                    (self.c_type(counter), self.compact(start), self.compact(end));
                let guard = if self.may_be_stopped() {
                    " && !stopped"
                } else {
                    ""
                };
                format!("for ({ty} {counter} = {start}; {counter} < {end}{guard}; {counter}++) {{")
            }
            _ if self.may_be_stopped() => {
                format!("{} if (stopped) break;", self.loop_head(position))
            }
            _ => self.loop_head(position).into(),
        };
        let head = match self.keeps_order(inside.clone()) {
            true => format!("_Pragma(\"clang loop vectorize(disable)\") {head}"),
            false => head,
        };
        let is_hidden = self.hides_loop(position);
        let head = match is_hidden {
            true => format!("if (get_local_id(0) < get_local_size(0)) {head}"),
            false => head,
        };
        self.is_in_hidden_loop |= is_hidden;
        self.deferred = (self.can_defer_checks(position, inside.clone())).then(Vec::new);
        self.nested(&head, |it| it.scope(inside, &[]));
        self.line("}");
        self.is_in_hidden_loop &= !is_hidden;
        if self.deferred.take().is_some() {
            let label = self.failure_label();
            self.line(format!("if (check) goto {label};"));
        }
    }

    fn phase(&mut self, position: usize, inside: Range<usize>) {
        self.locate(position);
        let head = if self.may_be_stopped() {
            "if (!stopped) {"
        } else {
            "{"
        };
        let can_fail = self.barriers.failing.contains(&position);
        self.phase = Some(position);
        self.nested(head, |it| {
            it.scope(inside, &[position]);
            it.label(position);
            if can_fail {
                it.nested("if (check) {", |it| {
                    it.record_failure();
                    it.line("atomic_or(&failures[turn], 1u);");
                });
                it.line("}");
            }
        });
        self.line("}");
        self.phase = None;
        if can_fail {
            self.barrier();
            // Taking turns keeps a failure in the next phase from being seen by only some items.
            self.line("stopped |= failures[turn], turn ^= 1;");
        }
    }

    fn barrier(&mut self) {
        if !self.writes_barriers() {
            return;
        }
        self.line(match self.barriers.orders_global {
            true => "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
            false => "barrier(CLK_LOCAL_MEM_FENCE);",
        });
    }

    pub fn declare_group_failure(&mut self) {
        if self.may_be_stopped() {
            self.entry.local_bytes += 8;
            self.line("local uint failures[2];");
            self.line("uint stopped = 0, turn = 0;");
            let id = self.local_id();
            self.line(format!("if ({id} == 0) failures[0] = 0, failures[1] = 0;"));
            self.barrier();
        }
    }
}
