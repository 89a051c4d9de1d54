//! What an expression is while a kernel is built: a tree whose leaves are the form's scalars.

use std::rc::Rc;

use claret_form::{BufferId, Scalar};

use super::Number;
use super::builtins::{Iter, Part, Shared};
use super::closure::Closure;
use crate::data::{Names, Type};

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    /// What a `None` holds, or the end that a range lacks.
    Undefined,
    /// Not yet assigned, used up, or out of scope.
    Gone,
    Number(Number),
    Compound(Shape, Rc<[Value]>),
    Ref(Place),
    /// A variable's array that is kept in private memory, because it is indexed at run time.
    Spilled(Address),
    Iter(Rc<Iter>),
    Closure(Rc<Closure>),
    Shared(Rc<Shared>),
    Part(Rc<Part>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Tuple,
    /// Also a vector. It knows the variable that it is in.
    Array(Option<Origin>),
    Record(&'static Names),
    /// Whether it is `Some`, and the value.
    Option,
    /// The two ends, either of which may be undefined.
    Range {
        is_inclusive: bool,
    },
    /// One value, which differs between the items of a group.
    PerItem,
    /// An item's or a group's number, and then its position on each axis.
    Position,
    /// A slice of room, and a reference to the count.
    Append,
    /// The size on each axis.
    Picture(BufferId),
    /// A closure, and then the variables of its own that it may change.
    Closure,
}

/// A variable in the source: the address of its function's text, and its number.
pub(super) type Origin = (usize, usize);

/// What a reference refers to.
#[derive(Clone, PartialEq)]
pub(super) enum Place {
    /// A variable, and the path to a part of it.
    Cell(usize, Vec<usize>),
    /// A value that cannot change while it is borrowed.
    Value(Rc<Value>),
    Memory(Address),
    Slice(Rc<Slice>),
}

#[derive(Clone, PartialEq)]
pub(super) struct Slice {
    /// A whole array or, in memory, the first element.
    pub of: Place,
    /// It is 0 in memory.
    pub start: Number,
    pub len: Number,
    /// The length of the whole array. It is 0 in memory.
    pub whole: usize,
}

#[derive(Clone, PartialEq)]
pub(super) struct Address {
    pub buffer: BufferId,
    /// Counts the buffer's own elements.
    pub offset: Number,
    pub ty: Type,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// Other items may read it too.
    Read,
    /// It is this item's alone.
    Own,
    /// A copy of an array, made to be indexed. A write needs the array itself to be spilled.
    Copy(Option<Origin>),
    /// Only through the methods of `Atomic`, `Append` or `Unguarded`.
    Methods,
}

impl Value {
    pub fn unit() -> Self {
        Self::tuple([])
    }

    pub fn tuple(parts: impl Into<Rc<[Self]>>) -> Self {
        Self::Compound(Shape::Tuple, parts.into())
    }

    pub fn array(elements: impl Into<Rc<[Self]>>) -> Self {
        Self::Compound(Shape::Array(None), elements.into())
    }

    pub fn option(is_some: Number, value: Self) -> Self {
        Self::Compound(Shape::Option, [is_some.into(), value].into())
    }

    pub fn some(value: Self) -> Self {
        Self::option(Number::truth(true), value)
    }

    pub fn none() -> Self {
        Self::option(Number::truth(false), Self::Undefined)
    }

    pub fn position(id: Number, axes: [Number; 3]) -> Self {
        let [x, y, z] = axes;
        Self::Compound(Shape::Position, [id, x, y, z].map(Self::Number).into())
    }

    /// The value of type `ty` that has these scalars.
    pub fn build(ty: &Type, next: &mut dyn FnMut(Scalar) -> Number) -> Self {
        if let Type::Scalar(scalar) = ty {
            return next(*scalar).into();
        }
        let parts = ty
            .parts()
            .into_iter()
            .map(|(_, part)| Self::build(&part, next));
        Self::Compound(Shape::of(ty), parts.collect())
    }

    pub fn constant(ty: &Type, bits: &[u64]) -> Self {
        let mut bits = bits.iter();
        Self::build(ty, &mut |ty| {
            Number::Constant(ty, bits.next().copied().unwrap_or(0))
        })
    }

    /// Adds its scalars to `all`, if it is of type `ty`.
    pub fn flatten(&self, ty: &Type, all: &mut Vec<Number>) -> Option<()> {
        match (self, ty) {
            (Self::Undefined, _) => all.extend(ty.scalars().iter().map(|it| Number::zero(it.1))),
            (Self::Number(number), Type::Scalar(ty)) if number.ty() == *ty => all.push(*number),
            (Self::Compound(_, parts), _) => {
                let types = Some(ty.parts()).filter(|types| types.len() == parts.len())?;
                (parts.iter().zip(types)).try_for_each(|(part, (_, ty))| part.flatten(&ty, all))?;
            }
            _ => return None,
        }
        Some(())
    }

    /// Its type, if it is plain data and no `None` hides that.
    pub fn ty(&self) -> Option<Type> {
        let Self::Compound(shape, parts) = self else {
            let Self::Number(number) = self else {
                return None;
            };
            return Some(Type::Scalar(number.ty()));
        };
        let all = || parts.iter().map(Self::ty).collect::<Option<_>>();
        Some(match shape {
            Shape::Array(_) => Type::Array(parts.iter().find_map(Self::ty)?.into(), parts.len()),
            Shape::Tuple => Type::Tuple(all()?),
            Shape::Record(names) => Type::Record(names, all()?),
            Shape::Option => Type::Option(all()?),
            _ => return None,
        })
    }

    /// Whether it is only numbers, which give access to no memory.
    pub fn is_plain(&self) -> bool {
        match self {
            Self::Undefined | Self::Gone | Self::Number(_) | Self::Spilled(_) => true,
            Self::Compound(Shape::Picture(_), _) => false,
            Self::Compound(_, parts) => parts.iter().all(Self::is_plain),
            _ => false,
        }
    }

    /// The discriminant of an enum.
    pub fn discriminant(&self) -> Option<&Self> {
        match self {
            Self::Compound(Shape::Record(names), parts) if names.is_enum => parts.first(),
            _ => None,
        }
    }

    /// How many values it holds, at any depth, that have no parts.
    pub fn count_leaves(&self) -> usize {
        match self {
            Self::Compound(_, parts) => parts.iter().map(Self::count_leaves).sum::<usize>().max(1),
            _ => 1,
        }
    }

    /// Pairs the leaves of two values, either of which may lack some, and builds one of what
    /// `join` gives. It fails if they differ in more than their leaves.
    pub fn zip(
        &self,
        other: &Self,
        join: &mut dyn FnMut(Number, Option<Number>) -> Number,
    ) -> Option<Self> {
        Some(match (self, other) {
            (Self::Undefined, Self::Undefined) => Self::Undefined,
            (Self::Gone, _) | (_, Self::Gone) => Self::Gone,
            (Self::Undefined, _) => other.zip(self, join)?,
            (Self::Number(a), Self::Undefined) => join(*a, None).into(),
            (Self::Number(a), Self::Number(b)) if a.ty() == b.ty() => join(*a, Some(*b)).into(),
            (Self::Compound(shape, parts), Self::Undefined) => {
                let parts = parts.iter().map(|part| part.zip(other, join));
                Self::Compound(*shape, parts.collect::<Option<_>>()?)
            }
            (Self::Compound(shape, a), Self::Compound(theirs, b))
                if a.len() == b.len() && shape.is_like(*theirs) =>
            {
                let parts = a.iter().zip(b.iter()).map(|(a, b)| a.zip(b, join));
                Self::Compound(*shape, parts.collect::<Option<_>>()?)
            }
            (Self::Ref(a), Self::Undefined) => Self::Ref(a.zip(None, join)?),
            (Self::Ref(a), Self::Ref(b)) => Self::Ref(a.zip(Some(b), join)?),
            _ if *other == Self::Undefined || self == other => self.clone(),
            _ => return None,
        })
    }

    pub fn map(&self, change: &mut dyn FnMut(Number) -> Number) -> Self {
        (self.zip(&Self::Undefined, &mut |leaf, _| change(leaf))).unwrap_or(Self::Gone)
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl Shape {
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Record(names, _) => Self::Record(names),
            Type::Option(_) => Self::Option,
            Type::Array(..) | Type::Vector(..) => Self::Array(None),
            Type::Tuple(_) | Type::Scalar(_) => Self::Tuple,
        }
    }

    /// Whether code may take such a value apart with no test.
    pub fn is_open(self) -> bool {
        !matches!(self, Self::Option | Self::Append | Self::Picture(_))
    }

    pub fn is_like(self, other: Self) -> bool {
        self == other || matches!((self, other), (Self::Array(_), Self::Array(_)))
    }
}

impl Place {
    pub fn of(value: Value) -> Self {
        Self::Value(value.into())
    }

    /// A slice of memory, given its first element.
    pub fn slice(first: Address, len: Number) -> Self {
        let (of, start) = (Self::Memory(first), Number::size(0));
        Self::Slice(
            Slice {
                of,
                start,
                len,
                whole: 0,
            }
            .into(),
        )
    }

    fn zip(
        &self,
        other: Option<&Self>,
        join: &mut dyn FnMut(Number, Option<Number>) -> Number,
    ) -> Option<Self> {
        let is_paired = other.is_some();
        Some(match (self, other.unwrap_or(self)) {
            (Self::Cell(..), other) if self == other => self.clone(),
            (Self::Value(a), Self::Value(b)) => {
                Self::of(a.zip(if is_paired { b } else { &Value::Undefined }, join)?)
            }
            (Self::Memory(a), Self::Memory(b)) if (a.buffer, a.access) == (b.buffer, b.access) => {
                let offset = join(a.offset, is_paired.then_some(b.offset));
                (a.ty == b.ty).then(|| {
                    Self::Memory(Address {
                        offset,
                        ..a.clone()
                    })
                })?
            }
            (Self::Slice(a), Self::Slice(b)) if a.whole == b.whole => Self::Slice(Rc::new(Slice {
                of: a.of.zip(is_paired.then_some(&b.of), join)?,
                start: join(a.start, is_paired.then_some(b.start)),
                len: join(a.len, is_paired.then_some(b.len)),
                whole: a.whole,
            })),
            _ => return None,
        })
    }
}
