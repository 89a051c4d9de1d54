//! Which instructions and variables have any effect, so that the C has no others.

use crate::{BufferId, Function, Op, Value};

pub(super) struct Liveness {
    pub instructions: Vec<bool>,
    pub variables: Vec<bool>,
}

impl Liveness {
    /// `holds` says whether the check or expectation at a position is proved.
    pub fn of(function: &Function, holds: impl Fn(usize) -> bool) -> Self {
        let mut live = Self {
            instructions: vec![false; function.instructions.len()],
            variables: vec![false; function.variables.len()],
        };
        function.results.iter().for_each(|&value| live.keep(value));
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (position, instruction) in function.instructions.iter().enumerate().rev() {
                let op = &instruction.op;
                live.instructions[position] |= match op {
                    Op::Check(..) => !holds(position),
                    Op::Foreign(_) => instruction.ty.is_none() || !op.is_pure(),
                    Op::Nothing | Op::Get(_) | Op::Load { .. } | Op::ReadImage(..) => false,
                    _ => !op.is_pure(),
                };
                match op {
                    _ if !live.instructions[position] => continue,
                    Op::Expect(_) if holds(position) => {}
                    Op::Get(variable) => {
                        let variable = &mut live.variables[variable.0 as usize];
                        has_grown |= !std::mem::replace(variable, true);
                    }
                    _ => op.each_operand(|value| live.keep(value)),
                }
                for &(variable, value) in op.sets() {
                    if live.variables[variable.0 as usize] {
                        live.keep(value);
                    }
                }
            }
        }
        live
    }

    fn keep(&mut self, value: Value) {
        if let Some(position) = value.position() {
            self.instructions[position] = true;
        }
    }
}

impl Function {
    /// The buffers whose contents may have an effect. A load whose result goes unused has none, and
    /// is left out of the C.
    pub fn buffers_read(&self) -> Vec<BufferId> {
        let (live, mut read) = (Liveness::of(self, |_| false), Vec::new());
        for (instruction, is_live) in self.instructions.iter().zip(live.instructions) {
            if is_live && !matches!(instruction.op, Op::Store { .. } | Op::WriteImage(..)) {
                instruction.op.each_access(|buffer, _| read.push(buffer));
            }
        }
        read
    }
}
