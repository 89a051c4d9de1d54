//! Where a group kernel needs barriers: between two uses of shared memory, unless both only read.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use crate::{BufferId, Function, Op, Space};

/// The shared buffers that were used since the last barrier, each also with `true` if written.
type Uses = BTreeSet<(BufferId, bool)>;

#[derive(Default)]
pub(super) struct Barriers {
    /// The instructions that a barrier goes before.
    pub before: BTreeSet<usize>,
    /// The phases that can fail. Each ends with a barrier, after which the group learns of that.
    pub failing: BTreeSet<usize>,
    /// Whether any barrier must order global memory.
    pub orders_global: bool,
}

struct Placer<'a> {
    function: &'a Function,
    is_live: &'a [bool],
    ends: &'a [usize],
    /// The uses on the jumps to each block's end.
    jumps: BTreeMap<usize, Uses>,
    barriers: Barriers,
}

impl Barriers {
    pub fn place(function: &Function, is_live: &[bool], ends: &[usize]) -> Self {
        let mut placer = Placer {
            function,
            is_live,
            ends,
            jumps: BTreeMap::new(),
            barriers: Self::default(),
        };
        if function.group.is_some() {
            placer.walk(0..is_live.len(), &mut Uses::new());
            // Any barrier may be the one between two uses of a global buffer.
            placer.barriers.orders_global = placer.reuses_global();
        }
        placer.barriers
    }

    /// Whether any of these instructions has a barrier before or after it.
    pub fn are_within(&self, positions: RangeInclusive<usize>) -> bool {
        let sets = [&self.before, &self.failing];
        (sets.iter()).any(|set| set.range(positions.clone()).next().is_some())
    }
}

impl Placer<'_> {
    fn uses(&self, range: Range<usize>) -> Uses {
        let mut uses = Uses::new();
        for position in range.filter(|&position| self.is_live[position]) {
            (self.function.instructions[position].op).each_access(|id, writes| {
                if let Space::Local(_)
                | Space::Global {
                    is_writable: true, ..
                } = self.function.buffer(id).space
                {
                    uses.extend([(id, false), (id, writes)]);
                }
            });
        }
        uses
    }

    fn walk(&mut self, range: Range<usize>, pending: &mut Uses) {
        let mut position = range.start;
        while position < range.end {
            let op = &self.function.instructions[position].op;
            let last = position.max(self.ends[position]);
            match op {
                Op::Block => {
                    self.walk(position + 1..last, pending);
                    pending.extend(self.jumps.remove(&position).unwrap_or_default());
                }
                Op::Loop | Op::For(..) => loop {
                    let mut at_end = pending.clone();
                    self.walk(position + 1..last, &mut at_end);
                    if at_end.is_subset(pending) {
                        break;
                    }
                    pending.extend(at_end);
                },
                Op::Break { label, .. } => {
                    let jumps = self.jumps.entry(label.0 as usize).or_default();
                    jumps.extend(pending.iter());
                }
                _ => self.step(position..last + 1, pending),
            }
            position = last + 1;
        }
    }

    /// One phase, or one instruction of the group's own code.
    fn step(&mut self, range: Range<usize>, pending: &mut Uses) {
        let (start, uses) = (range.start, self.uses(range.clone()));
        if (uses.iter()).any(|&(id, writes)| pending.contains(&(id, !writes))) {
            self.barriers.before.insert(start);
        }
        if self.barriers.before.contains(&start) {
            pending.clear();
        }
        pending.extend(uses);
        let instructions = &self.function.instructions;
        let checks = |at: usize| self.is_live[at] && matches!(instructions[at].op, Op::Check(..));
        if instructions[start].op == Op::Phase && range.into_iter().any(checks) {
            self.barriers.failing.insert(start);
            pending.clear();
        }
    }

    /// Whether a writable global buffer is used in a loop, or in two places.
    fn reuses_global(&self) -> bool {
        let (mut seen, mut position, mut loop_end) = (BTreeSet::new(), 0, 0);
        while let Some(instruction) = self.function.instructions.get(position) {
            let last = match instruction.op {
                Op::Phase => self.ends[position],
                _ => position,
            };
            if matches!(instruction.op, Op::Loop | Op::For(..)) {
                loop_end = loop_end.max(self.ends[position]);
            }
            for (id, writes) in self.uses(position..last + 1) {
                let is_global = matches!(self.function.buffer(id).space, Space::Global { .. });
                if is_global && !writes && (!seen.insert(id) || position < loop_end) {
                    return true;
                }
            }
            position = last + 1;
        }
        false
    }
}
