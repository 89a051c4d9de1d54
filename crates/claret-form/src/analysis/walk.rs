//! Walks a function until its variables' ranges stop growing, and strikes out the facts that fail.

use super::knowledge::Knowledge;
use super::range::Range;
use super::{Facts, Launch};
use crate::{
    Binary, Buffer, BufferId, Function, Id, Op, Parameter, Scalar, Space, Value, Variable,
};

const NARROW: Range = Range::new(0, i32::MAX as i128);

struct Walk<'a> {
    function: &'a Function,
    launch: Option<Launch<'a>>,
    parameters: Vec<Range>,
    ends: Vec<usize>,
    known: Knowledge<'a>,
    /// A variable has one range for the whole function, which has 0 only if that can be read.
    variables: Vec<Option<Range>>,
    was_read: Vec<bool>,
    /// A variable has grown after it was read, so the walk must be repeated.
    is_stale: bool,
    open: Vec<Scope>,
    facts: Facts,
}

struct Scope {
    start: usize,
    mark: usize,
    /// What is known on every path to its end so far, if there is one.
    exits: Option<Vec<(usize, Range)>>,
}

pub(super) fn prove(function: &Function, relevant: &[usize], launch: Option<Launch<'_>>) -> Facts {
    let range = |(position, parameter): (usize, &Parameter)| {
        let ty = match *parameter {
            Parameter::Value(ty) => ty,
            Parameter::Buffer(_) => Scalar::Size,
        };
        let index = relevant.binary_search(&position).ok();
        let bits = index.and_then(|index| launch?.arguments.get(index));
        let value = bits.and_then(|&bits| Value::Constant(ty, bits).as_integer());
        value.map_or(Range::of(ty), Range::exactly)
    };
    let (count, variables) = (function.instructions.len(), function.variables.len());
    let mut walk = Walk {
        function,
        launch,
        parameters: function.parameters.iter().enumerate().map(range).collect(),
        ends: function.ends(),
        known: Knowledge::new(function),
        variables: vec![None; variables],
        was_read: vec![false; variables],
        is_stale: true,
        open: Vec::new(),
        facts: Facts {
            holds: vec![true; count],
            is_narrow: vec![true; count + variables],
        },
    };
    while std::mem::take(&mut walk.is_stale) {
        walk.once();
    }
    for (index, range) in walk.variables.iter().enumerate() {
        walk.facts.is_narrow[count + index] = function.variables[index] != Scalar::Size
            || range.is_none_or(|it| it.is_within(NARROW));
    }
    walk.facts
}

impl Walk<'_> {
    fn once(&mut self) {
        self.was_read.fill(false);
        self.known.undo(0);
        let (mut position, mut is_reached) = (0, true);
        while let Some(instruction) = self.function.instructions.get(position) {
            is_reached = match instruction.op {
                Op::End => self.close(is_reached),
                _ => self.step(position).is_some(),
            };
            position = match self.open.last() {
                _ if is_reached => position + 1,
                Some(scope) => self.ends[scope.start],
                None => return,
            };
        }
    }

    /// Gives `None` if the next instruction cannot be reached from this one.
    fn step(&mut self, position: usize) -> Option<()> {
        let instruction = &self.function.instructions[position];
        if instruction.op.opens_scope() {
            self.open.push(Scope {
                start: position,
                mark: self.known.mark(),
                exits: None,
            });
        }
        let mut holds = true;
        let range = match &instruction.op {
            Op::Parameter(at) => {
                let range = self.parameters[*at as usize];
                let starts_there = |buffer: &Buffer| matches!(buffer.space, Space::Global { start, .. } if start == Some(*at));
                // One addition for each item of a group kernel is not worth a build.
                let is_skipped = range == Range::exactly(0) && self.function.group.is_none();
                holds = is_skipped || !self.function.buffers.iter().any(starts_there);
                Some(range)
            }
            Op::Id(id) => self.range_of_id(*id),
            Op::Get(variable) => {
                if !self.known.is_set(*variable) {
                    self.widen(*variable, Range::exactly(0));
                }
                self.was_read[variable.0 as usize] = true;
                self.variables[variable.0 as usize]
            }
            Op::Set(sets) => {
                self.set(sets);
                return Some(());
            }
            Op::Break {
                label,
                unless,
                sets,
            } => {
                let mark = self.known.mark();
                if self.known.assume(*unless, false).is_some() {
                    self.set(sets);
                    self.exit(label.0 as usize);
                }
                self.known.undo(mark);
                return self.known.assume(*unless, true);
            }
            Op::Check(condition, _) => {
                self.facts.holds[position] &= self.known.range(*condition) == Range::TRUE;
                return self.known.assume(*condition, true);
            }
            Op::For(start, end) => {
                let (first, limit) = (self.known.range(*start), self.known.range(*end));
                self.facts.is_narrow[position] &=
                    start.ty() != Scalar::Size || first.hull(limit).is_within(NARROW);
                let range = Range::new(first.least, limit.most - 1);
                Some((first.least < limit.most).then_some(range)?)
            }
            Op::Load {
                buffer,
                index,
                lanes,
            } => {
                holds = self.is_aligned(*buffer, *index, instruction.ty?, (*lanes).into());
                None
            }
            Op::Store {
                buffer,
                index,
                values,
            } => {
                holds = self.is_aligned(*buffer, *index, values[0].ty(), values.len());
                None
            }
            Op::Expect(condition) => {
                holds = self.known.range(*condition) == Range::TRUE;
                self.known.compute(position)
            }
            Op::Binary(Binary::Div | Binary::Rem, _, divisor) if divisor.ty().is_integer() => {
                let divisor = self.known.range(*divisor);
                holds = !divisor.contains(0) && !divisor.contains(-1);
                self.known.compute(position)
            }
            _ => self.known.compute(position),
        };
        self.facts.holds[position] &= holds;
        if let Some(ty) = instruction.ty {
            let range = range.unwrap_or(Range::of(ty));
            self.facts.is_narrow[position] &= ty != Scalar::Size || range.is_within(NARROW);
            self.known.define(position, range);
        }
        Some(())
    }

    fn range_of_id(&self, id: Id) -> Option<Range> {
        let on = |sizes: [usize; 3], axis: u8| sizes[usize::from(axis)] as i128;
        let count = match (id, self.launch) {
            (Id::Local, None) => self.function.group? as i128,
            (Id::Local, Some(launch)) => on(launch.group, 0),
            (Id::Group(axis), launch) => on(launch?.groups, axis),
            (Id::Global(axis), launch) => on(launch?.groups, axis) * on(launch?.group, axis),
        };
        Some(Range::new(0, (count - 1).max(0)))
    }

    fn is_aligned(&mut self, id: BufferId, index: Value, ty: Scalar, lanes: usize) -> bool {
        let (buffer, mut zeros) = (self.function.buffer(id), self.known.range(index).low_zeros);
        if let Space::Global {
            start: Some(start), ..
        } = buffer.space
        {
            let start = self.parameters.get(start as usize);
            zeros = zeros.min(start.map_or(0, |start| start.low_zeros));
        }
        lanes == 1 || zeros + buffer.element.size().ilog2() >= (ty.size() * lanes).ilog2()
    }

    fn set(&mut self, sets: &[(Variable, Value)]) {
        for &(variable, value) in sets.iter().filter(|set| !set.1.ty().is_float()) {
            let range = self.known.range(value);
            self.widen(variable, range);
            self.known.note_set(variable);
        }
    }

    /// Notes that a variable may have the values in `range`.
    fn widen(&mut self, Variable(index): Variable, range: Range) {
        let index = index as usize;
        let old = self.variables[index].unwrap_or(range);
        let mut new = old.hull(range);
        if new != old && self.was_read[index] {
            // Growing in few, large steps makes the walks few.
            let (least, most) = self.function.variables[index].limits();
            if new.least < old.least {
                new.least = if new.least >= 0 { 0 } else { least };
            }
            if new.most > old.most {
                let steps = [1, 1 << 12, 1 << 30].into_iter();
                let step = steps.filter(|&step| step >= new.most).min();
                new.most = step.map_or(most, |step| step.min(most));
            }
            self.is_stale = true;
        }
        self.variables[index] = Some(new);
    }

    /// Notes a path from here to the end of the scope that opens at `start`.
    fn exit(&mut self, start: usize) {
        let Some(scope) = self.open.iter_mut().rfind(|scope| scope.start == start) else {
            return;
        };
        let mut here = self.known.since(scope.mark);
        if let Some(others) = &scope.exits {
            here.retain_mut(|(position, range)| {
                let other = others.binary_search_by_key(position, |other| other.0);
                other.map(|at| *range = range.hull(others[at].1)).is_ok()
            });
        }
        scope.exits = Some(here);
    }

    /// Says whether the code after the scope can be reached.
    fn close(&mut self, is_reached: bool) -> bool {
        if let Some(scope) = self.open.last().filter(|_| is_reached) {
            self.exit(scope.start);
        }
        let Some(Scope { start, mark, exits }) = self.open.pop() else {
            return is_reached;
        };
        self.known.undo(mark);
        // A failure ends a phase and a group's loops early, so nothing is learnt from those.
        if self.function.instructions[start].op != Op::Block {
            return true;
        }
        let inside = start..self.function.instructions.len();
        let older = exits
            .iter()
            .flatten()
            .filter(|entry| !inside.contains(&entry.0));
        older.for_each(|&(position, range)| self.known.restrict(position, range));
        exits.is_some()
    }
}
