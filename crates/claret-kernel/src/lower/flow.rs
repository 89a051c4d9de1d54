//! Where paths meet: at the end of a block, and at the head of a loop.
//!
//! The values that arrive are *generalised* into one, in which each leaf that differs is a
//! placeholder. Each placeholder then becomes a variable of the form, which every path sets.

use std::collections::BTreeMap;

use claret_form::{Edge, Label, Op, Variable};

use super::{Flow, Lowering, Number, Stop, Value};

const PLACEHOLDER: u32 = u32::MAX;
/// In a `State`, the value of the block itself.
const RESULT: usize = usize::MAX;

/// The cells that have changed, with their values.
type State = BTreeMap<usize, Value>;

pub(super) struct OpenBlock {
    label: Label,
    start: Mark,
    exits: Vec<(Edge, State)>,
}

/// The position of a block among those that are open.
#[derive(Clone, Copy)]
pub(super) struct Exit(usize);

#[derive(Clone, Copy)]
struct Mark {
    trail: usize,
    cells: usize,
}

fn is_placeholder(leaf: Number) -> bool {
    matches!(leaf, Number::Computed(_, PLACEHOLDER))
}

impl Lowering {
    pub(super) fn new_cell(&mut self, value: Value) -> usize {
        self.cells.push(value);
        self.cells.len() - 1
    }

    pub(super) fn set_cell(&mut self, cell: usize, value: Value) {
        let earlier = std::mem::replace(&mut self.cells[cell], value);
        self.trail.push((cell, earlier));
    }

    fn mark(&self) -> Mark {
        Mark {
            trail: self.trail.len(),
            cells: self.cells.len(),
        }
    }

    fn changes_since(&self, mark: Mark) -> State {
        let changed = self.trail[mark.trail..].iter().map(|change| change.0);
        (changed
            .filter(|&cell| cell < mark.cells)
            .map(|cell| (cell, self.cells[cell].clone())))
        .collect()
    }

    fn undo(&mut self, mark: Mark) {
        for (cell, earlier) in self.trail.drain(mark.trail..).rev() {
            self.cells[cell] = earlier;
        }
        self.cells[mark.cells..].fill(Value::Gone);
    }

    /// Goes to the end of a block with `value`, unless `condition` holds.
    pub(super) fn leave_unless(
        &mut self,
        condition: Number,
        Exit(exit): Exit,
        value: Value,
    ) -> Flow<()> {
        if condition != Number::truth(true) {
            let mut state = self.changes_since(self.blocks[exit].start);
            state.insert(RESULT, value);
            let edge = self
                .builder
                .break_unless(condition, self.blocks[exit].label);
            self.blocks[exit].exits.push((edge, state));
        }
        (condition != Number::truth(false))
            .then_some(())
            .ok_or(Stop::Diverged)
    }

    /// How many jumps go to the ends of blocks that are still open.
    pub(super) fn pending_jumps(&self) -> usize {
        self.blocks.iter().map(|block| block.exits.len()).sum()
    }

    pub(super) fn leave<T>(&mut self, exit: Exit, value: Value) -> Flow<T> {
        self.leave_unless(Number::truth(false), exit, value)?;
        Err(Stop::Diverged)
    }

    /// Runs `body` in a block that it can leave early.
    pub(super) fn block(&mut self, body: impl FnOnce(&mut Self, Exit) -> Flow) -> Flow {
        let label = self.builder.block();
        let block = self.fill(label, body)?;
        match &block.exits[..] {
            [] => {
                self.builder.abandon_block();
                Err(Stop::Diverged)
            }
            [(edge, state)] if self.builder.dissolve(*edge) => Ok(state[&RESULT].clone()),
            _ => self.merge(block),
        }
    }

    /// Like a block, but the code after it is reached even if all items fail in it.
    pub(super) fn phase_block(&mut self, body: impl FnOnce(&mut Self, Exit) -> Flow) -> Flow<()> {
        let label = self.builder.phase();
        let block = self.fill(label, body)?;
        self.merge(block).map(drop)
    }

    fn fill(
        &mut self,
        label: Label,
        body: impl FnOnce(&mut Self, Exit) -> Flow,
    ) -> Flow<OpenBlock> {
        let (exit, start) = (Exit(self.blocks.len()), self.mark());
        self.blocks.push(OpenBlock {
            label,
            start,
            exits: Vec::new(),
        });
        match body(self, exit).and_then(|value| self.leave(exit, value)) {
            Ok(()) | Err(Stop::Diverged) => self.blocks.pop().ok_or(Stop::Diverged),
            Err(stop) => Err(stop),
        }
    }

    fn merge(
        &mut self,
        OpenBlock {
            label,
            start,
            exits,
        }: OpenBlock,
    ) -> Flow {
        self.undo(start);
        let mut general = State::new();
        for (_, state) in &exits {
            general.extend(state.keys().map(|&cell| (cell, Value::Undefined)));
        }
        for (_, state) in &exits {
            general = self.generalise(&general, state, label.0)?;
        }
        let variables = self.variables_for(&general);
        for (edge, state) in &exits {
            for (variable, value) in self.assignments(&general, &variables, state) {
                self.builder.set_on(*edge, variable, value);
            }
        }
        self.builder.end();
        Ok(self.load(&general, &variables))
    }

    /// Runs `body` as a loop, which a counter from the first of `range` to the second may end.
    ///
    /// It first assumes that the loop changes nothing, and starts again with each change it finds.
    pub(super) fn repeat(
        &mut self,
        range: Option<(Number, Number)>,
        mut body: impl FnMut(&mut Self, Number) -> Flow,
    ) -> Flow<()> {
        let (checkpoint, mut general) = (self.builder.checkpoint(), State::new());
        let first = self.builder.function().instructions.len() as u32;
        let exits: Vec<_> = self.blocks.iter().map(|block| block.exits.len()).collect();
        loop {
            let (start, variables) = (self.mark(), self.variables_for(&general));
            let sets = self.assignments(&general, &variables, &State::new());
            self.builder.effect(Op::Set(sets));
            let counter = match range {
                Some((from, to)) => self.builder.value(Op::For(from, to), from.ty()),
                None => {
                    self.builder.effect(Op::Loop);
                    Number::size(0)
                }
            };
            self.load(&general, &variables);
            self.open_loops += 1;
            let outcome = body(self, counter);
            self.open_loops -= 1;
            let at_end = match outcome {
                Ok(_) => self.changes_since(start),
                Err(Stop::Diverged) => State::new(),
                Err(stop) => return Err(stop),
            };
            self.undo(start);
            for &cell in at_end.keys() {
                general
                    .entry(cell)
                    .or_insert_with(|| self.cells[cell].clone());
            }
            let wider = self.generalise(&general, &at_end, first)?;
            if wider == general {
                let sets = self.assignments(&general, &variables, &at_end);
                self.builder.effect(Op::Set(sets));
                self.builder.end();
                self.load(&general, &variables);
                return range.map(drop).ok_or(Stop::Diverged);
            }
            general = wider;
            self.builder.roll_back(checkpoint);
            (self.blocks.iter_mut().zip(&exits))
                .for_each(|(block, &len)| block.exits.truncate(len));
        }
    }

    fn value_in<'a>(&'a self, state: &'a State, cell: usize) -> &'a Value {
        (state.get(&cell).or(self.cells.get(cell))).unwrap_or(&Value::Undefined)
    }

    /// The results of instructions from `first` on will be out of scope, so they too need variables.
    fn generalise(&self, general: &State, state: &State, first: u32) -> Flow<State> {
        let mut join = |leaf: Number, other: Option<Number>| {
            let is_inner = matches!(leaf, Number::Computed(_, position) if position >= first);
            match is_inner || other.is_some_and(|other| other != leaf) {
                true => Number::Computed(leaf.ty(), PLACEHOLDER),
                false => leaf,
            }
        };
        let widen = |(&cell, value): (&usize, &Value)| {
            Some((cell, value.zip(self.value_in(state, cell), &mut join)?))
        };
        match general.iter().map(widen).collect() {
            Some(wider) => Ok(wider),
            None => self.refuse(
                "a reference, closure, iterator or local array here could be either of two, which \
                 a device cannot choose between at run time; choose between values or indices \
                 instead, and declare local memory outside the loop",
            ),
        }
    }

    fn variables_for(&mut self, general: &State) -> Vec<Variable> {
        let mut variables = Vec::new();
        for value in general.values() {
            value.map(&mut |leaf| {
                variables.extend(is_placeholder(leaf).then(|| self.builder.variable(leaf.ty())));
                leaf
            });
        }
        variables
    }

    fn assignments(
        &self,
        general: &State,
        variables: &[Variable],
        state: &State,
    ) -> Vec<(Variable, Number)> {
        let mut values = Vec::new();
        for (&cell, value) in general {
            value.zip(self.value_in(state, cell), &mut |leaf, given| {
                values
                    .extend(is_placeholder(leaf).then(|| given.unwrap_or(Number::zero(leaf.ty()))));
                leaf
            });
        }
        variables.iter().copied().zip(values).collect()
    }

    /// Gives the cells their general values, read from the variables, and returns the result.
    fn load(&mut self, general: &State, variables: &[Variable]) -> Value {
        let mut variables = variables.iter();
        for (&cell, value) in general {
            let value = value.map(&mut |leaf| match is_placeholder(leaf) {
                true => variables
                    .next()
                    .map_or(leaf, |&variable| self.builder.get(variable)),
                false => leaf,
            });
            match cell {
                RESULT => return value,
                _ => self.set_cell(cell, value),
            }
        }
        Value::unit()
    }
}
