//! The functions and methods that claret implements itself. Their signatures are in `twins`.

mod atomics;
mod coverage;
mod floats;
mod group;
mod integers;
mod iterators;
mod options;
mod pictures;
mod shared;
mod slices;

use claret_form::{Binary, Scalar, Unary};

pub(super) use self::coverage::Coverage;
pub(super) use self::group::Phase;
pub(super) use self::iterators::Iter;
pub(super) use self::shared::{Part, Shared};
use super::value::{Access, Place, Shape};
use super::{Flow, Lowering, Number, Value};
use crate::data::{COMPLEX, HALF, Type};

impl Lowering {
    /// Whether a built-in method is given its receiver by reference.
    pub(super) fn builtin_borrows(&self, name: &str, receiver: &Place) -> bool {
        match (receiver, self.held(receiver)) {
            (Place::Memory(address), _) if address.access == Access::Methods => true,
            _ if matches!(name, "map" | "clone" | "into" | "to_array") => false,
            (_, Some(Value::Compound(Shape::PerItem, _))) => true,
            _ => self.as_slice(receiver).is_some(),
        }
    }

    pub(super) fn builtin(
        &mut self,
        name: &str,
        arguments: &[Value],
        output: Option<&Type>,
    ) -> Flow {
        if let Some(value) = self.any_type(name, arguments, output)? {
            return Ok(value);
        }
        let [receiver, arguments @ ..] = arguments else {
            return self.unsupported(format_args!("`{name}`"));
        };
        let place = self.target(receiver.clone())?;
        let found = match (&place, self.held(&place).cloned(), self.as_slice(&place)) {
            (Place::Memory(address), ..) if address.access == Access::Methods => {
                self.atomic(name, address, arguments)?
            }
            (_, Some(Value::Compound(Shape::PerItem, _)), _) => Some(self.own_value(&place)?),
            (.., Some(slice)) => self.slice_method(name, &slice, arguments, output)?,
            _ => {
                let receiver = self.read(&place)?;
                self.value_method(name, receiver, arguments, output)?
            }
        };
        found.map_or_else(|| self.unsupported(format_args!("`{name}`")), Ok)
    }

    fn value_method(
        &mut self,
        name: &str,
        receiver: Value,
        arguments: &[Value],
        output: Option<&Type>,
    ) -> Flow<Option<Value>> {
        match &receiver {
            Value::Number(it) if it.ty() == Scalar::Bool => self.bool_method(name, *it, arguments),
            Value::Number(it) => {
                let others = self.numbers(arguments)?;
                match it.ty().is_float() {
                    true => self.float_method(name, *it, &others),
                    // The least of two references is a reference.
                    false if matches!(arguments, [Value::Ref(_), ..]) => {
                        let found = self.integer_method(name, *it, &others)?;
                        Ok(found.map(|number| Value::Ref(Place::of(number))))
                    }
                    false => self.integer_method(name, *it, &others),
                }
            }
            Value::Compound(Shape::Record(names), _) if *names == COMPLEX => {
                self.complex_method(name, &receiver, arguments)
            }
            Value::Compound(Shape::Record(names), bits) if *names == HALF => Ok(Some(match name {
                "to_bits" => bits[0].clone(),
                _ => self.widen_half(&receiver)?.into(),
            })),
            Value::Compound(Shape::Record(_), _) => Ok(None),
            Value::Compound(Shape::Option, _) => self.option_method(name, receiver, arguments),
            Value::Compound(Shape::Position, parts) => {
                match ["id", "x", "y", "z"].iter().position(|axis| *axis == name) {
                    Some(index) => Ok(Some(parts[index].clone())),
                    None => self.group_method(name, arguments),
                }
            }
            Value::Compound(Shape::Append, parts) => self.append(name, parts, arguments).map(Some),
            Value::Compound(Shape::Picture(image), sizes) => {
                let sizes = self.numbers(sizes)?;
                self.picture_method(name, *image, &sizes, arguments)
            }
            Value::Compound(Shape::Range { is_inclusive }, ends) if name == "contains" => {
                let mut holds = Number::truth(true);
                for (end, relation) in ends
                    .iter()
                    .zip([">=", if *is_inclusive { "<=" } else { "<" }])
                {
                    if *end != Value::Undefined {
                        let side = self.compare(relation, arguments[0].clone(), end.clone())?;
                        holds = self.op(Binary::And, holds, side);
                    }
                }
                Ok(Some(holds.into()))
            }
            Value::Shared(shared) => self.shared_method(name, shared, arguments),
            Value::Part(part) => self.part_method(name, part, arguments),
            _ => {
                let source = self.iterate(receiver)?;
                self.iterator_method(name, source, arguments, output)
            }
        }
    }

    fn numbers(&mut self, values: &[Value]) -> Flow<Vec<Number>> {
        values.iter().map(|value| self.number(value)).collect()
    }

    /// The constructors, conversions and free functions, which have no receiver to go by.
    fn any_type(
        &mut self,
        name: &str,
        arguments: &[Value],
        output: Option<&Type>,
    ) -> Flow<Option<Value>> {
        Ok(Some(match (name, arguments, output) {
            ("clone", [value], _) => {
                let value = self.contents(value.clone())?;
                self.check_clone(&value).map(|()| value)?
            }
            ("into_iter", [source], _) => Value::Iter(self.iterate(source.clone())?),
            ("default", [], Some(ty)) => Value::constant(ty, &[]),
            ("new", _, Some(ty @ (Type::Vector(..) | Type::Record(..)))) => {
                Value::Compound(Shape::of(ty), arguments.into())
            }
            ("splat", [lane], Some(ty)) => Value::array(vec![lane.clone(); ty.parts().len()]),
            ("from_array" | "to_array", [lanes], _) => lanes.clone(),
            ("from" | "into" | "from_f64", [value], Some(ty)) => match (value, ty) {
                (Value::Number(number), Type::Scalar(ty)) => self.convert(*number, *ty).into(),
                (Value::Compound(Shape::Array(_), _), Type::Array(..) | Type::Vector(..)) => {
                    value.clone()
                }
                _ => self.unsupported("this conversion")?,
            },
            ("from_f32", [Value::Number(float)], _) => self.half_of(*float),
            ("from_bits", [Value::Number(bits)], Some(ty)) => Value::build(ty, &mut |ty| {
                self.builder.unary(Unary::Reinterpret(ty), *bits)
            }),
            ("from_le_bytes" | "from_be_bytes", [bytes], Some(Type::Scalar(ty))) => {
                let bytes = self
                    .parts_of(bytes)
                    .and_then(|bytes| self.numbers(&bytes))?;
                self.join_bytes(bytes, *ty, name == "from_be_bytes").into()
            }
            ("from_polar" | "cis", [.., Value::Number(angle)], _) => {
                let [sin, cos] = ["sin", "cos"].map(|name| self.math(name, &[*angle]));
                let unit = super::operators::complex(cos, sin);
                match arguments {
                    [radius, _] => self.arithmetic(Binary::Mul, radius.clone(), unit)?,
                    _ => unit,
                }
            }
            ("from_fn", [make], Some(ty)) => {
                let len = ty.elements().map_or(0, |elements| elements.1);
                self.check_array_length(len.max(ty.size() / ty.unit().size()))?;
                let make = self.keep(make);
                let element = |index| self.invoke(&make, vec![Number::size(index).into()]);
                Value::array((0..len).map(element).collect::<Flow<Vec<_>>>()?)
            }
            ("swap", [Value::Ref(a), Value::Ref(b)], _) => self.swap(a, b)?,
            ("replace", [Value::Ref(place), new], _) => {
                let old = self.read(place)?;
                self.write(place, new.clone()).map(|()| old)?
            }
            _ => return Ok(None),
        }))
    }

    /// The device copies, so it cannot run a `Clone` that the user wrote.
    fn check_clone(&self, value: &Value) -> Flow<()> {
        match value {
            Value::Compound(Shape::Record(names), _) if !names.derives_clone => {
                self.refuse(format_args!(
                    "`clone` on `{}` needs `#[derive(Clone)]`, below `#[device]`",
                    names.name
                ))
            }
            Value::Compound(_, parts) => parts.iter().try_for_each(|it| self.check_clone(it)),
            _ => Ok(()),
        }
    }

    fn swap(&mut self, a: &Place, b: &Place) -> Flow {
        let (first, second) = (self.read(a)?, self.read(b)?);
        self.write(a, second)?;
        self.write(b, first).map(|()| Value::unit())
    }
}
