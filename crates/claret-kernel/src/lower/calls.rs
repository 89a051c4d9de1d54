//! Calls of functions, all of which are inlined.

use std::cell::OnceCell;
use std::rc::Rc;

use claret_form::{Foreign, Op, Scalar};

use super::flow::Exit;
use super::value::{Origin, Place, Shape};
use super::{Flow, Lowering, Number, Value};
use crate::data::{Type, scalar_named};
use crate::describe::{Callee, Function, Site};
use crate::lookup::is_twin_of;
use crate::syntax::{Body, Expr, Pattern};

const DEEPEST: usize = 64;

/// The address of a callee's description, and the names that a call by path adds.
pub(super) type Key = (usize, Option<[&'static str; 2]>);

pub(super) enum Target {
    Function(Rc<Parsed>),
    Builtin(Option<Type>),
    Foreign(&'static str, &'static str, Type),
}

pub(super) struct Parsed {
    function: Function,
    body: Body,
    sites: Vec<OnceCell<Rc<Site>>>,
}

/// One call of a function or closure.
#[derive(Clone, Default)]
pub(super) struct Frame {
    function: Option<Rc<Parsed>>,
    /// The cell of each variable that has been declared.
    cells: Vec<Option<usize>>,
    /// Where `break` and `continue` go, for each loop or labelled block.
    pub loops: Vec<(Exit, Exit)>,
    end: Option<Exit>,
    /// Whether this is in an `unsafe` block or function.
    pub is_unsafe: bool,
}

impl Frame {
    pub fn set(&mut self, local: usize, cell: usize) {
        if let Some(slot) = self.cells.get_mut(local) {
            *slot = Some(cell);
        }
    }

    pub fn origin(&self, local: usize) -> Origin {
        let text = self
            .function
            .as_ref()
            .map(|it| it.function.syntax.as_ptr().addr());
        (text.unwrap_or(0), local)
    }
}

impl Target {
    /// The type of a parameter that is a number, for a literal that is passed there.
    pub fn scalar_of(&self, parameter: usize) -> Option<Scalar> {
        let Self::Function(parsed) = self else {
            return None;
        };
        scalar_named(parsed.function.parameters.get(parameter)?)
    }
}

/// How many `&`s a type's name starts with.
fn references_in(name: &str) -> usize {
    name.strip_prefix('&')
        .map_or(0, |rest| 1 + references_in(rest.trim_start_matches("mut ")))
}

impl Lowering {
    pub(super) fn local(&self, local: usize) -> Flow<Place> {
        match self.frame.cells.get(local) {
            Some(Some(cell)) => Ok(Place::Cell(*cell, Vec::new())),
            _ => self.refuse("this variable has not been declared"),
        }
    }

    pub(super) fn site(&self, index: usize) -> Flow<Rc<Site>> {
        let find = |it: &Rc<Parsed>| {
            Some(
                it.sites
                    .get(index)?
                    .get_or_init(|| it.function.sites[index]().into())
                    .clone(),
            )
        };
        (self.frame.function.as_ref().and_then(find)).map_or_else(|| self.mismatched_macros(), Ok)
    }

    /// Gives a reference no more levels than the type that a site names.
    pub(super) fn coerce_to_site(&self, reference: Value, site: usize) -> Flow {
        match *self.site(site)? {
            Site::Reference(ty) => self.coerce(reference, references_in(ty)),
            _ => self.mismatched_macros(),
        }
    }

    fn mismatched_macros<T>(&self) -> Flow<T> {
        self.refuse("claret-kernel and its macros are of different versions")
    }

    pub(super) fn callee(&mut self, site: usize) -> Flow<Rc<Target>> {
        let Site::Call(describe, names) = *self.site(site)? else {
            return self.mismatched_macros();
        };
        let key = (describe as usize, names);
        if let Some(known) = self.callees.get(&key) {
            return Ok(known.clone());
        }
        let target = Rc::new(self.parse(describe())?);
        let is_builtin = matches!(*target, Target::Builtin(_));
        if let Some([real, _]) = names.filter(|&names| !is_twin_of(names, is_builtin)) {
            return self.refuse(format_args!(
                "Rust prefers `{real}` to the device function of that name; put `#[device]` on it, or rename it"
            ));
        }
        self.callees.insert(key, target.clone());
        Ok(target)
    }

    /// rustc has checked this for the host's call, but a twin may lead to another function.
    pub(super) fn require_unsafe(&self, name: &str) -> Flow<()> {
        match self.frame.is_unsafe {
            true => Ok(()),
            false => self.refuse(format_args!(
                "`{name}` leads to an unsafe function, outside `unsafe`"
            )),
        }
    }

    pub(super) fn parse(&self, callee: Callee) -> Flow<Target> {
        Ok(match callee {
            Callee::Builtin(output) => Target::Builtin(output),
            Callee::Foreign {
                expression,
                source,
                output,
            } => Target::Foreign(expression, source, output),
            Callee::Function(function) => {
                let body =
                    Body::read(function.syntax).map_or_else(|| self.mismatched_macros(), Ok)?;
                let sites = vec![OnceCell::new(); function.sites.len()];
                Target::Function(
                    Parsed {
                        function,
                        body,
                        sites,
                    }
                    .into(),
                )
            }
        })
    }

    /// Has errors name a function, before any of its code is lowered.
    pub(super) fn locate_at(&mut self, target: &Target) {
        if let Target::Function(parsed) = target {
            self.builder.location.file = parsed.function.file;
            self.builder.location.line = parsed.body.block.line;
        }
    }

    pub(super) fn method(
        &mut self,
        name: &str,
        receiver: &Expr,
        arguments: &[Expr],
        site: usize,
    ) -> Flow {
        let (target, place) = (self.callee(site)?, self.place(receiver, true)?);
        let (place, is_borrowed) = self.through_references(place)?;
        let (references, is_mutable) = match &*target {
            Target::Function(parsed) => {
                let ty = parsed
                    .function
                    .parameters
                    .first()
                    .copied()
                    .unwrap_or_default();
                (references_in(ty), ty.starts_with("&mut "))
            }
            _ if name == "into_iter" => (usize::from(is_borrowed), true),
            _ => (usize::from(self.builtin_borrows(name, &place)), true),
        };
        let mut receiver = match references {
            0 => self.read(&place)?,
            _ => self.borrow(place.clone(), is_mutable)?,
        };
        for _ in 1..references {
            receiver = Value::Ref(Place::of(receiver));
        }
        // These would leave the rest of the iterator in its variable.
        let advances = match name {
            "any" | "all" | "position" | "find" => true,
            "clone" | "contains" => false,
            _ => is_borrowed,
        };
        if advances
            && matches!(*target, Target::Builtin(_))
            && matches!(place, Place::Cell(..))
            && matches!(
                receiver,
                Value::Iter(_) | Value::Compound(Shape::Range { .. }, _)
            )
        {
            self.write(&place, Value::Gone)?;
        }
        let arguments = [vec![receiver], self.evaluate_all(arguments)?].concat();
        self.call(&target, name, arguments)
    }

    pub(super) fn call(&mut self, target: &Target, name: &str, arguments: Vec<Value>) -> Flow {
        let parsed = match target {
            Target::Builtin(output) => return self.builtin(name, &arguments, output.as_ref()),
            Target::Foreign(expression, source, output) => {
                self.require_unsafe(name)?;
                return self.foreign(expression, source, output, arguments);
            }
            Target::Function(parsed) => parsed,
        };
        let Parsed { function, body, .. } = &**parsed;
        if body.is_unsafe {
            self.require_unsafe(name)?;
        }
        if self.depth >= DEEPEST {
            let name = function.name;
            return self.refuse(format_args!("calls are nested {DEEPEST} deep at `{name}`, and a device has no recursion; write a loop"));
        }
        let coerce = |(value, ty): (Value, &&str)| match references_in(ty) {
            0 => Ok(value),
            count => self.coerce(value, count),
        };
        let arguments = arguments
            .into_iter()
            .zip(&function.parameters)
            .map(coerce)
            .collect::<Flow<_>>()?;
        let frame = Frame {
            function: Some(parsed.clone()),
            cells: vec![None; function.locals],
            is_unsafe: body.is_unsafe,
            ..Frame::default()
        };
        self.enter(frame, &body.parameters, arguments, &body.block)
    }

    pub(super) fn enter(
        &mut self,
        frame: Frame,
        parameters: &[Pattern],
        arguments: Vec<Value>,
        body: &Expr,
    ) -> Flow {
        let (caller, location) = (
            std::mem::replace(&mut self.frame, frame),
            self.builder.location,
        );
        self.builder.location.file = self
            .frame
            .function
            .as_ref()
            .map_or("", |it| it.function.file);
        self.depth += 1;
        let outcome = self.at(body, |this| {
            this.block(|this, end| {
                this.frame.end = Some(end);
                for (pattern, argument) in parameters.iter().zip(arguments) {
                    this.take_apart(pattern, Place::of(argument), None)?;
                }
                this.evaluate(body)
            })
        });
        self.depth -= 1;
        (self.frame, self.builder.location) = (caller, location);
        outcome
    }

    pub(super) fn return_unless(&mut self, condition: Number, value: Value) -> Flow<()> {
        match self.frame.end {
            Some(end) => self.leave_unless(condition, end, value),
            None => self.mismatched_macros(),
        }
    }

    fn foreign(
        &mut self,
        expression: &'static str,
        source: &'static str,
        output: &Type,
        arguments: Vec<Value>,
    ) -> Flow {
        let mut operands = Vec::new();
        for argument in arguments {
            let place = self.target(argument.clone())?;
            let first = self
                .as_slice(&place)
                .map_or(place, |slice| slice.of.clone());
            operands.push(match (argument, first) {
                (Value::Number(number), _) => (number, None),
                (Value::Ref(_), Place::Memory(address)) => (address.offset, Some(address.buffer)),
                _ => return self.refuse("OpenCL C can be given only numbers, and references into buffers or local memory"),
            });
        }
        let call = Op::Foreign(
            Foreign {
                expression,
                source,
                operands,
            }
            .into(),
        );
        match output {
            Type::Scalar(scalar) => Ok(self.builder.value(call, *scalar).into()),
            _ if output.size() > 0 => self.refuse("OpenCL C can return only a number, or nothing"),
            _ => {
                self.builder.effect(call);
                Ok(Value::unit())
            }
        }
    }
}
