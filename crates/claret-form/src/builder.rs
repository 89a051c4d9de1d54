//! Writing a function, an instruction at a time.

use rustc_hash::FxHashMap;

use crate::{
    Binary, Buffer, BufferId, Callee, Function, Id, Instruction, Label, Location, Message, Op,
    Parameter, Scalar, Space, Unary, Value, Variable, fold,
};

/// Makes a [`Function`], and folds constants as it goes.
///
/// No method fails: a mistake in types or scopes is found when the function is verified.
#[derive(Debug, Default)]
pub struct Builder {
    function: Function,
    /// The line that the next instructions come from.
    pub location: Location,
    /// The positions of the open scopes.
    open: Vec<u32>,
    /// The pure instructions in scope, if they are shared.
    known: Option<Known>,
}

#[derive(Debug, Default)]
struct Known {
    values: FxHashMap<Op, Value>,
    positions: Vec<u32>,
}

/// A jump to the end of a block, which can be given variables to set until the block is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge(u32);

/// A point that a [`Builder`] can go back to.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint(u32, usize);

impl Builder {
    /// An empty function. Each operation then costs one push onto a vector.
    pub fn new(name: impl Into<String>) -> Self {
        let mut builder = Self::default();
        builder.function.name = name.into();
        builder
    }

    /// Has equal pure operations share one value, so that what is proved of one holds for all.
    #[must_use]
    pub fn sharing_values(mut self) -> Self {
        self.known = Some(Known::default());
        self
    }

    /// Makes it a group kernel, for work-groups of `size` items.
    pub fn set_group(&mut self, size: usize) {
        self.function.group = Some(size);
    }

    /// What has been built so far.
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// The function, which returns `results`.
    pub fn finish(mut self, results: Vec<Value>) -> Function {
        self.function.results = results;
        self.function
    }

    fn next(&self) -> u32 {
        self.function.instructions.len() as u32
    }

    /// Adds an instruction that has no result.
    pub fn effect(&mut self, op: Op) {
        self.push(op, None);
    }

    fn push(&mut self, op: Op, ty: Option<Scalar>) -> u32 {
        let (position, location) = (self.next(), self.location);
        if op.opens_scope() {
            self.open.push(position);
        }
        (self.function.instructions).push(Instruction { op, ty, location });
        position
    }

    /// Adds an instruction whose result has the type `ty`.
    pub fn value(&mut self, op: Op, ty: Scalar) -> Value {
        let position = self.next();
        let new = Value::Computed(ty, position);
        if let Some(known) = self.known.as_mut().filter(|_| op.is_pure()) {
            match *known.values.entry(op.clone()).or_insert(new) {
                old if old == new => known.positions.push(position),
                old if old.ty() == ty => return old,
                _ => {}
            }
        }
        self.push(op, Some(ty));
        new
    }

    /// Adds an instruction with `count` lanes of the type `ty`.
    pub fn lanes(&mut self, op: Op, ty: Scalar, count: u32) -> Vec<Value> {
        let whole = self.push(op, Some(ty));
        let lane = |lane| self.value(Op::Lane(whole, lane), ty);
        (0..count).map(lane).collect()
    }

    /// Adds a scalar parameter.
    pub fn parameter(&mut self, ty: Scalar) -> Value {
        let position = self.function.parameters.len() as u32;
        self.function.parameters.push(Parameter::Value(ty));
        self.value(Op::Parameter(position), ty)
    }

    /// Adds a buffer. Global memory and images are also the next parameter.
    pub fn buffer(&mut self, element: Scalar, space: Space) -> BufferId {
        let id = BufferId(self.function.buffers.len() as u32);
        if matches!(space, Space::Global { .. } | Space::Image { .. }) {
            self.function.parameters.push(Parameter::Buffer(id));
        }
        self.function.buffers.push(Buffer { element, space });
        id
    }

    /// Adds a variable, which starts at zero.
    pub fn variable(&mut self, ty: Scalar) -> Variable {
        self.function.variables.push(ty);
        Variable(self.function.variables.len() as u32 - 1)
    }

    /// What a variable of this builder holds now.
    pub fn get(&mut self, variable: Variable) -> Value {
        let ty = self.function.variables.get(variable.0 as usize);
        self.value(Op::Get(variable), ty.copied().unwrap_or(Scalar::Bool))
    }

    /// An operation on one value.
    pub fn unary(&mut self, op: Unary, operand: Value) -> Value {
        let ty = op.result(operand.ty()).unwrap_or(operand.ty());
        fold::unary(op, operand).unwrap_or_else(|| self.value(Op::Unary(op, operand), ty))
    }

    /// An operation on two values.
    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        let ty = op.result(left.ty(), right.ty()).unwrap_or(left.ty());
        (fold::binary(op, left, right))
            .or_else(|| self.fold_local_id(op, left, right))
            .unwrap_or_else(|| self.value(Op::Binary(op, left, right), ty))
    }

    /// An item's number is below its group's size. A CPU's compiler that does not know so cannot
    /// see that neighbouring items use neighbouring elements.
    fn fold_local_id(&self, op: Binary, left: Value, right: Value) -> Option<Value> {
        let instruction = self.function.instructions.get(left.position()?)?;
        let is_below = right.as_integer()? >= self.function.group? as i128;
        match op {
            _ if instruction.op != Op::Id(Id::Local) || !is_below => None,
            Binary::Rem => Some(left),
            Binary::Div => Some(Value::size(0)),
            _ => None,
        }
    }

    /// One of two values.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        match condition.as_integer() {
            Some(0) => if_false,
            None if if_true != if_false => {
                self.value(Op::Select(condition, if_true, if_false), if_true.ty())
            }
            _ => if_true,
        }
    }

    /// Calls a helper that takes only scalars, and gives its results.
    pub fn call(&mut self, callee: &Callee, arguments: Vec<Value>) -> Vec<Value> {
        let call = self.push(Op::Call(callee.clone(), arguments), None);
        let results = (0..).zip(&callee.0.results);
        (results.map(|(lane, result)| self.value(Op::Lane(call, lane), result.ty()))).collect()
    }

    /// Fails with `message` unless `condition` holds.
    pub fn check(&mut self, condition: Value, message: impl FnOnce() -> Message) {
        if condition != Value::truth(true) {
            self.effect(Op::Check(condition, Box::new(message())));
        }
    }

    /// Opens an [`Op::Block`].
    pub fn block(&mut self) -> Label {
        Label(self.push(Op::Block, None))
    }

    /// Opens an [`Op::Phase`].
    pub fn phase(&mut self) -> Label {
        Label(self.push(Op::Phase, None))
    }

    /// Goes to the end of `label`, unless `condition` holds.
    pub fn break_unless(&mut self, condition: Value, label: Label) -> Edge {
        let (unless, sets) = (condition, Vec::new());
        let op = Op::Break {
            label,
            unless,
            sets,
        };
        Edge(self.push(op, None))
    }

    /// Has a jump also set `variable`.
    pub fn set_on(&mut self, edge: Edge, variable: Variable, value: Value) {
        let instruction = self.function.instructions.get_mut(edge.0 as usize);
        if let Some(Op::Break { sets, .. }) = instruction.map(|instruction| &mut instruction.op) {
            sets.push((variable, value));
        }
    }

    /// Closes the innermost scope.
    pub fn end(&mut self) {
        let start = self.open.pop().unwrap_or(0);
        self.forget_from(start);
        self.push(Op::End, None);
    }

    /// Removes the innermost block, and keeps its values in scope, if `edge` is an unconditional
    /// jump that ends it. No other jump may go to that block. It says whether it did.
    pub fn dissolve(&mut self, edge: Edge) -> bool {
        let instructions = &mut self.function.instructions;
        let Some([Instruction { op, .. }]) = instructions.get(edge.0 as usize..) else {
            return false;
        };
        let ends_block = |start: &mut u32| {
            matches!(op, Op::Break { label, unless, .. }
                if label.0 == *start && *unless == Value::truth(false))
                && instructions[*start as usize].op == Op::Block
        };
        let Some(start) = self.open.pop_if(ends_block) else {
            return false;
        };
        instructions.pop();
        instructions[start as usize].op = Op::Nothing;
        if start as usize + 1 == instructions.len() {
            instructions.pop();
        }
        true
    }

    /// Removes the innermost block, whose end nothing reaches.
    pub fn abandon_block(&mut self) {
        if let Some(start) = self.open.pop() {
            self.function.instructions[start as usize].op = Op::Nothing;
        }
    }

    /// Where the builder is now.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.next(), self.function.variables.len())
    }

    /// Takes back the instructions and variables since `checkpoint`. Buffers are never reused.
    pub fn roll_back(&mut self, Checkpoint(position, variables): Checkpoint) {
        self.forget_from(position);
        self.open.retain(|&start| start < position);
        self.function.instructions.truncate(position as usize);
        self.function.variables.truncate(variables);
    }

    fn forget_from(&mut self, start: u32) {
        if let Some(Known { values, positions }) = &mut self.known {
            while let Some(position) = positions.pop_if(|position| *position >= start) {
                values.remove(&self.function.instructions[position as usize].op);
            }
        }
    }
}
