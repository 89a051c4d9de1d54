//! Closures, which are inlined where they are called.
//!
//! The variables that a `move` closure may change are parts of its value, so a copy of the closure
//! has its own.

use std::rc::Rc;

use super::calls::Frame;
use super::value::{Place, Shape};
use super::{Flow, Lowering, Value};
use crate::syntax;

pub(super) struct Closure {
    syntax: Rc<syntax::Closure>,
    frame: Frame,
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Lowering {
    pub(super) fn close_over(&mut self, syntax: &Rc<syntax::Closure>) -> Flow {
        let (moved, state) = (
            self.read_locals(&syntax.moved)?,
            self.read_locals(&syntax.state)?,
        );
        let mut frame = self.frame_with(self.frame.clone(), &syntax.moved, &moved)?;
        frame.loops.clear();
        let syntax = syntax.clone();
        let closure = Value::Closure(Closure { syntax, frame }.into());
        Ok(Value::Compound(
            Shape::Closure,
            [vec![closure], state].concat().into(),
        ))
    }

    fn read_locals(&mut self, locals: &[usize]) -> Flow<Vec<Value>> {
        (locals.iter().map(|&local| self.read(&self.local(local)?))).collect()
    }

    /// Runs `work` with the variables of another frame.
    fn within<T>(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> T) -> (T, Frame) {
        let outer = std::mem::replace(&mut self.frame, frame);
        (work(self), std::mem::replace(&mut self.frame, outer))
    }

    fn frame_with(&mut self, frame: Frame, locals: &[usize], values: &[Value]) -> Flow<Frame> {
        let (outcome, frame) = self.within(frame, |this| {
            (locals.iter().zip(values))
                .try_for_each(|(&local, value)| this.bind(local, value.clone()))
        });
        outcome.map(|()| frame)
    }

    /// A reference to a closure in a variable, in which it keeps its changes from call to call.
    pub(super) fn keep(&mut self, closure: &Value) -> Value {
        Value::Ref(Place::Cell(self.new_cell(closure.clone()), Vec::new()))
    }

    pub(super) fn invoke(&mut self, closure: &Value, arguments: Vec<Value>) -> Flow {
        let place = self.target(closure.clone())?;
        let parts = match self.read(&place)? {
            Value::Compound(Shape::Closure, parts) => parts,
            _ => Rc::default(),
        };
        let [Value::Closure(closure), state @ ..] = &parts[..] else {
            return self.refuse("only a closure can be called through a variable");
        };
        let Closure { syntax, frame } = &**closure;
        let frame = self.frame_with(frame.clone(), &syntax.state, state)?;
        let result = self.enter(frame.clone(), &syntax.parameters, arguments, &syntax.body)?;
        if let Place::Cell(..) = place {
            let changed = self
                .within(frame, |this| this.read_locals(&syntax.state))
                .0?;
            for (index, (old, new)) in state.iter().zip(changed).enumerate() {
                if *old != new {
                    let part = self.child(&place, 1 + index)?;
                    self.write(&part, new)?;
                }
            }
        }
        Ok(result)
    }
}
