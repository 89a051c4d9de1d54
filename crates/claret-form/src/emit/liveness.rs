//! Which instructions and variables have any effect, so that the C has no others.

use crate::{Facts, Function, Op, Value};

pub(super) struct Liveness {
    pub instructions: Vec<bool>,
    pub variables: Vec<bool>,
}

impl Liveness {
    pub fn of(function: &Function, facts: &Facts) -> Self {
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
                    Op::Check(..) => !facts.holds(position),
                    Op::Foreign(_) => instruction.ty.is_none() || !op.is_pure(),
                    Op::Nothing | Op::Get(_) | Op::Load { .. } | Op::ReadImage(..) => false,
                    _ => !op.is_pure(),
                };
                match op {
                    _ if !live.instructions[position] => continue,
                    Op::Expect(_) if facts.holds(position) => {}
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
