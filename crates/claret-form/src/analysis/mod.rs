//! Range analysis, which proves checks for all arguments, or for those of one launch.
//!
//! With a launch's lengths and sizes known, bounds on each integer are enough to prove most
//! indices. No proof rests on what a buffer holds.

mod knowledge;
mod range;
mod walk;

use claret::Result;
use rustc_hash::FxHashSet;

use crate::verify::verify;
use crate::{Function, Instruction, Op, Parameter, Scalar, Space, Value};

/// What has been proved of a function. The C that relies on it is sound only where it holds.
///
/// Code that cannot be reached has every fact.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Facts {
    /// For each instruction: a check or expectation is true, a divisor is neither 0 nor -1, lanes
    /// are aligned, or the parameter that is a buffer's start is 0.
    holds: Vec<bool>,
    /// For each instruction, and then each variable: a `Size` fits in an `int`.
    is_narrow: Vec<bool>,
}

impl Facts {
    /// Whether C that relies on `other` is sound wherever these hold.
    pub fn implies(&self, other: &Self) -> bool {
        let all = |ours: &[bool], theirs: &[bool]| {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| a >= b)
        };
        all(&self.holds, &other.holds) && all(&self.is_narrow, &other.is_narrow)
    }

    /// Forgets the facts that only make code faster, which a small launch is not worth a build for.
    pub fn forget_expectations(&mut self, function: &Function) {
        for (holds, instruction) in self.holds.iter_mut().zip(&function.instructions) {
            *holds &= match instruction.op {
                Op::Expect(_) | Op::Parameter(_) => false,
                // Each item of a group kernel may do much work, however few they are.
                Op::Load { .. } | Op::Store { .. } => function.group.is_some(),
                _ => true,
            };
        }
    }

    /// Has the accesses of one line to a global buffer all be aligned, or none. Otherwise each
    /// number of unrolled accesses that a launch cannot reach would cost a build.
    fn align_lines_together(&mut self, function: &Function) {
        let line_of = |instruction: &Instruction| match instruction.op {
            Op::Load { buffer, .. } | Op::Store { buffer, .. } => {
                let is_global = matches!(function.buffer(buffer).space, Space::Global { .. });
                is_global.then_some((buffer, instruction.location))
            }
            _ => None,
        };
        let lines: Vec<_> = function.instructions.iter().map(line_of).collect();
        let failed = lines.iter().zip(&self.holds).filter(|(_, holds)| !**holds);
        let unaligned: FxHashSet<_> = failed.filter_map(|(line, _)| *line).collect();
        for (holds, line) in self.holds.iter_mut().zip(lines) {
            *holds &= line.is_none_or(|line| !unaligned.contains(&line));
        }
    }

    pub(crate) fn holds(&self, position: usize) -> bool {
        self.holds[position]
    }

    pub(crate) fn is_narrow(&self, position: usize) -> bool {
        self.is_narrow[position]
    }

    pub(crate) fn is_variable_narrow(&self, variable: usize) -> bool {
        self.is_narrow[self.holds.len() + variable]
    }
}

/// The figures of one launch.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    /// The bits of each of [`Prover::relevant_parameters`].
    pub arguments: &'a [u64],
    /// The number of work-groups on each axis.
    pub groups: [usize; 3],
    /// The size of each.
    pub group: [usize; 3],
}

/// A verified function, ready to be analysed.
#[derive(Debug)]
pub struct Prover {
    function: Function,
    relevant: Vec<usize>,
}

impl Prover {
    /// Verifies a function.
    ///
    /// # Errors
    ///
    /// If its types or scopes are wrong, or its items could disagree on reaching a barrier.
    pub fn new(function: Function) -> Result<Self> {
        verify(&function)?;
        let relevant = relevant_parameters(&function);
        Ok(Self { function, relevant })
    }

    /// The function.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// The positions of the parameters that proofs use. The others may have any value.
    pub fn relevant_parameters(&self) -> &[usize] {
        &self.relevant
    }

    /// What holds for a launch or, without one, always.
    pub fn prove(&self, launch: Option<Launch<'_>>) -> Facts {
        let mut facts = walk::prove(&self.function, &self.relevant, launch);
        facts.align_lines_together(&self.function);
        facts
    }
}

/// The integer parameters that reach an index or a check, or are compared with what does.
fn relevant_parameters(function: &Function) -> Vec<usize> {
    let count = function.instructions.len();
    let mut matters = vec![false; count + function.variables.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (position, instruction) in function.instructions.iter().enumerate().rev() {
            let does = |value: Value| value.position().is_some_and(|at| matters[at]);
            let mut reached = Vec::new();
            let mut reach = |value: Value| {
                reached.extend(value.position().filter(|_| !value.ty().is_float()));
            };
            let op = &instruction.op;
            let sets = op.sets().iter();
            (sets.filter(|set| matters[count + set.0.0 as usize])).for_each(|set| reach(set.1));
            let is_needed = matters[position] || instruction.ty == Some(Scalar::Size);
            match *op {
                Op::Check(condition, _) | Op::Expect(condition) => reach(condition),
                Op::Load { index, .. } | Op::Store { index, .. } => reach(index),
                Op::Binary(kind, a, b) if kind.is_comparison() && (does(a) || does(b)) => {
                    op.each_operand(reach);
                }
                Op::Get(variable) if is_needed => reached.push(count + variable.0 as usize),
                _ if is_needed => op.each_operand(reach),
                _ => {}
            }
            for at in reached {
                has_grown |= !std::mem::replace(&mut matters[at], true);
            }
        }
    }
    let is_size = |at: &usize| function.parameters[*at] == Parameter::Value(Scalar::Size);
    let mut relevant: Vec<_> = (0..function.parameters.len()).filter(is_size).collect();
    for (instruction, matters) in function.instructions.iter().zip(matters) {
        if let (Op::Parameter(at), true) = (&instruction.op, matters) {
            relevant.push(*at as usize);
        }
    }
    relevant.sort_unstable();
    relevant.dedup();
    relevant
}
