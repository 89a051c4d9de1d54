//! Values in memory, and the arrays that must be put there.

use claret_form::{Binary, Op, Scalar, Space};

use super::value::{Access, Address, Origin, Place, Shape};
use super::{Flow, Lowering, Number, Stop, Value};
use crate::data::Type;

/// Up to this many equal elements are stored one by one, so the compiler can keep them in registers.
const LONGEST_UNLOOPED: usize = 64;

/// The runs of a type's scalars that are moved together: their offset in bytes, type and number.
fn runs(ty: &Type) -> Vec<(usize, Scalar, usize)> {
    let (scalars, mut runs, mut at) = (ty.scalars(), Vec::new(), 0);
    while let Some(&(offset, scalar)) = scalars.get(at) {
        let is_run = |&lanes: &usize| {
            let follows =
                |lane| scalars.get(at + lane) == Some(&(offset + lane * scalar.size(), scalar));
            lanes * scalar.size() <= 16 && (1..lanes).all(follows)
        };
        let lanes = [4, 2].into_iter().find(is_run).unwrap_or(1);
        runs.push((offset, scalar, lanes));
        at += lanes;
    }
    runs
}

impl Address {
    /// The array of `len` elements that starts with this one.
    pub(super) fn array(self, len: usize) -> Self {
        let ty = Type::Array(self.ty.into(), len);
        Self { ty, ..self }
    }
}

impl Lowering {
    fn unit_of(&self, address: &Address) -> usize {
        self.builder.function().buffers[address.buffer.0 as usize]
            .element
            .size()
    }

    fn index_at(&mut self, address: &Address, bytes: usize) -> Number {
        self.op(
            Binary::Add,
            address.offset,
            Number::size(bytes / self.unit_of(address)),
        )
    }

    /// The element that is `count` after this one.
    pub(super) fn advance(&mut self, address: Address, count: Number) -> Address {
        let stride = Number::size(address.ty.size() / self.unit_of(&address));
        Address {
            offset: self.step(address.offset, count, stride),
            ..address
        }
    }

    /// A field or element, which must exist.
    pub(super) fn part_of(&mut self, address: Address, index: usize) -> Address {
        let (bytes, ty) = match address.ty.elements() {
            Some((element, _)) => (index * element.size(), element),
            None => address.ty.parts().swap_remove(index),
        };
        Address {
            offset: self.index_at(&address, bytes),
            ty,
            ..address
        }
    }

    /// The first of `len` elements in new memory.
    pub(super) fn allocate(
        &mut self,
        ty: Type,
        len: usize,
        space: fn(usize) -> Space,
        access: Access,
    ) -> Address {
        let units = (ty.size() / ty.unit().size())
            .saturating_mul(len)
            .min(u32::MAX as usize);
        let buffer = self.builder.buffer(ty.unit(), space(units));
        Address {
            buffer,
            offset: Number::size(0),
            ty,
            access,
        }
    }

    pub(super) fn load_from(&mut self, address: &Address) -> Flow {
        let buffer = address.buffer;
        match address.access {
            Access::Methods => {
                return self.refuse("this memory can be used only through its methods");
            }
            Access::Read
                if self
                    .phase
                    .as_ref()
                    .is_some_and(|phase| phase.splits(buffer)) =>
            {
                return self.refuse(
                    "items read memory here that others are writing; read it in a phase of its own",
                );
            }
            _ => self.check_array_length(address.ty.size() / self.unit_of(address))?,
        }
        let mut scalars = Vec::new();
        for (bytes, scalar, lanes) in runs(&address.ty) {
            let (index, stored) = (self.index_at(address, bytes), Type::Scalar(scalar).unit());
            let load = Op::Load {
                buffer,
                index,
                lanes: lanes as u8,
            };
            match lanes {
                1 => scalars.push(self.builder.value(load, stored)),
                _ => scalars.extend(self.builder.lanes(load, stored, lanes as u32)),
            }
        }
        let mut scalars = scalars.into_iter();
        Ok(Value::build(
            &address.ty,
            &mut |ty| match (ty, scalars.next()) {
                (Scalar::Bool, Some(byte)) => self.op(Binary::Ne, byte, Number::zero(Scalar::U8)),
                (_, scalar) => scalar.unwrap_or(Number::zero(ty)),
            },
        ))
    }

    pub(super) fn store_to(&mut self, address: &Address, value: &Value) -> Flow<()> {
        match address.access {
            Access::Own => {}
            Access::Copy(Some(origin)) if !self.spilled.contains(&origin) => return Err(Stop::Spill(origin)),
            Access::Copy(_) => return self.refuse("to write to this array at a computed index, give it a `let` of its own, with a value that is not `None`"),
            Access::Read | Access::Methods => return self.refuse("this memory is not this item's to write"),
        }
        if let (Value::Compound(Shape::Array(_), all), Some((ty, len))) =
            (value, address.ty.elements())
            && len > LONGEST_UNLOOPED
            && all.iter().all(|element| *element == all[0])
        {
            let first = Address {
                ty,
                ..address.clone()
            };
            return self.repeat(Some((Number::size(0), Number::size(len))), |this, index| {
                let element = this.advance(first.clone(), index);
                this.store_to(&element, &all[0]).map(|()| Value::unit())
            });
        }
        let mut scalars = self.scalars_of(value, &address.ty)?.into_iter();
        for (bytes, _, lanes) in runs(&address.ty) {
            let (buffer, index) = (address.buffer, self.index_at(address, bytes));
            let stored = |scalar: Number| self.convert(scalar, Type::Scalar(scalar.ty()).unit());
            let values = scalars.by_ref().take(lanes).map(stored).collect();
            self.builder.effect(Op::Store {
                buffer,
                index,
                values,
            });
        }
        Ok(())
    }

    pub(super) fn scalars_of(&self, value: &Value, ty: &Type) -> Flow<Vec<Number>> {
        let mut scalars = Vec::new();
        match value.flatten(ty, &mut scalars) {
            Some(()) => Ok(scalars),
            None => self.refuse(
                "only numbers, and tuples, arrays and structs of them, can be kept in memory",
            ),
        }
    }

    pub(super) fn type_of(&self, value: &Value) -> Flow<Type> {
        value.ty().map_or_else(
            || self.refuse("this goes into memory, so it must be numbers, or tuples, arrays or structs of them, and not all `None`"),
            Ok,
        )
    }

    /// Makes a value that of the variable `origin`, with its arrays in memory if they must be.
    pub(super) fn settle(&mut self, value: Value, origin: Origin) -> Flow {
        match &value {
            Value::Compound(Shape::Array(_), _)
                if self.spilled.contains(&origin) && value.ty().is_some() =>
            {
                let address = self.allocate(self.type_of(&value)?, 1, Space::Private, Access::Own);
                self.store_to(&address, &value)
                    .map(|()| Value::Spilled(address))
            }
            Value::Compound(
                shape @ (Shape::Array(_) | Shape::Tuple | Shape::Record(_) | Shape::PerItem),
                parts,
            ) => {
                let parts = parts.iter().map(|part| self.settle(part.clone(), origin));
                let shape = if let Shape::Array(_) = shape {
                    Shape::Array(Some(origin))
                } else {
                    *shape
                };
                Ok(Value::Compound(shape, parts.collect::<Flow<_>>()?))
            }
            _ => Ok(value),
        }
    }

    /// A copy of a variable's value that does not share its memory.
    pub(super) fn unspill(&mut self, value: Value) -> Flow {
        match value {
            Value::Spilled(address) => self.load_from(&address),
            Value::Compound(shape, parts) => {
                let parts = parts.iter().map(|part| self.unspill(part.clone()));
                Ok(Value::Compound(shape, parts.collect::<Flow<_>>()?))
            }
            _ => Ok(value),
        }
    }

    /// The first element of an array that is a value, in memory that can be indexed at run time.
    pub(super) fn copy_to_memory(&mut self, array: &Place) -> Flow<Address> {
        let value = self.read(array)?;
        let Value::Compound(Shape::Array(origin), _) = value else {
            return self.unsupported("indexing");
        };
        let ty = self.type_of(&value)?;
        let (scalars, access) = (self.scalars_of(&value, &ty)?, Access::Copy(origin));
        let whole = match origin.filter(|origin| !self.spilled.contains(origin)) {
            _ if scalars.iter().all(|it| matches!(it, Number::Constant(..))) => {
                self.table(ty, &scalars)
            }
            Some(origin) => return Err(Stop::Spill(origin)),
            None => {
                let address = self.allocate(ty, 1, Space::Private, Access::Own);
                self.store_to(&address, &value).map(|()| address)?
            }
        };
        Ok(Address {
            access,
            ..self.part_of(whole, 0)
        })
    }

    fn table(&mut self, ty: Type, scalars: &[Number]) -> Address {
        let unit = ty.unit();
        let mut words = vec![0; ty.size() / unit.size()];
        for ((bytes, scalar), number) in ty.scalars().into_iter().zip(scalars) {
            let (Number::Constant(_, bits), count) = (*number, scalar.size() / unit.size()) else {
                continue;
            };
            for part in 0..count {
                let place = if cfg!(target_endian = "big") {
                    count - 1 - part
                } else {
                    part
                };
                words[bytes / unit.size() + place] =
                    bits >> (part as u32 * unit.bits()) & u64::MAX >> (64 - unit.bits());
            }
        }
        let new =
            |(_, words): &(_, Vec<u64>)| self.builder.buffer(unit, Space::Table(words[..].into()));
        let buffer = *self.tables.entry((unit, words)).or_insert_with_key(new);
        Address {
            buffer,
            offset: Number::size(0),
            ty,
            access: Access::Read,
        }
    }
}
