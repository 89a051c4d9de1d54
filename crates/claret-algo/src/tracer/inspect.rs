//! What the checks ask of a tracer, to learn which variant of a kernel it makes.

use super::{Module, Tracer};
use crate::expr::trace::Line;
use crate::scalar::Type;
use crate::tuning::Tuning;

impl<'a> Tracer<'a> {
    pub(crate) fn queue(&self) -> &'a claret::Queue {
        self.queue
    }

    pub(crate) fn has_callback(&self, name: &str) -> bool {
        self.trace.lines.iter().any(|line| is_callback(line, name))
    }

    /// The value that `name` has been defined as.
    pub(crate) fn defined(&self, name: &str) -> Option<u64> {
        self.trace.lines.iter().find_map(|line| match line {
            Line::Define(defined, value) if defined.0 == name => Some(*value),
            _ => None,
        })
    }

    /// The types of the buffers that are read at an element's own position.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = Type> {
        let lines = &self.trace.lines;
        lines.iter().filter_map(|line| match line {
            Line::Input(buffer) => lines[*buffer as usize].kind(),
            _ => None,
        })
    }

    /// Whether what is written at an element's own position is more than one number.
    pub(crate) fn stores_several(&self) -> bool {
        let lines = &self.trace.lines;
        let mut outputs = lines.iter().filter_map(|line| match line {
            Line::Output(buffer) => Some(&lines[*buffer as usize]),
            _ => None,
        });
        matches!(outputs.next(), Some(Line::Buffer(first)) if !first.is_number())
            || outputs.next().is_some()
    }

    /// How many fields the callback `name` returns.
    pub(crate) fn result_fields(&self, name: &str) -> usize {
        let lines = self
            .trace
            .lines
            .iter()
            .skip_while(|line| !is_callback(line, name));
        let body = lines.take_while(|line| !matches!(line, Line::End));
        body.filter(|line| matches!(line, Line::Result(_))).count()
    }

    /// Whether a callback calls a device function.
    pub(crate) fn has_calls(&self) -> bool {
        (self.trace.lines.iter()).any(|line| matches!(line, Line::Call(..)))
    }

    /// Notes that a callback draws random numbers.
    pub(crate) fn mark_random(&mut self) {
        self.is_random = true;
    }

    pub(crate) fn is_random(&self) -> bool {
        self.is_random
    }

    /// Moves to another path, with the callbacks as they are.
    pub(crate) fn retune(&mut self, module: &'static Module, tuning: Tuning) {
        (self.module, self.tuning) = (module, tuning);
    }
}

fn is_callback(line: &Line, name: &str) -> bool {
    matches!(line, Line::Callback(callback) if callback.0 == name)
}
