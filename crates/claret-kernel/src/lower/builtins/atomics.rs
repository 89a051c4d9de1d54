//! Memory that any item may change: `Atomic`, `Append` and `Unguarded`.

use claret_form::{Atomic, Binary, Op, Scalar};

use crate::data::Type;
use crate::lower::operators::operation;
use crate::lower::value::{Access, Address, Place};
use crate::lower::{Flow, Lowering, Number, Value};

impl Lowering {
    fn change(&mut self, op: Atomic, address: &Address, operands: &[Number]) -> Number {
        let (buffer, index, ty, operands) = (
            address.buffer,
            address.offset,
            operands[0].ty(),
            operands.into(),
        );
        self.builder.value(
            Op::Atomic {
                op,
                buffer,
                index,
                operands,
            },
            ty,
        )
    }

    /// The first argument is the `Item`.
    pub(super) fn atomic(
        &mut self,
        name: &str,
        address: &Address,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let (own, zero) = (
            Address {
                access: Access::Own,
                ..address.clone()
            },
            Number::zero(address.ty.unit()),
        );
        let is_own_type = |value: &Value| value.ty().as_ref() == Some(&address.ty);
        if matches!(name, "get" | "set") {
            self.require_unsafe(name)?;
        } else if !(matches!(address.ty, Type::Scalar(_))
            && arguments.iter().skip(1).all(is_own_type))
        {
            return Ok(None);
        }
        Ok(Some(
            match (
                name,
                arguments,
                name.strip_prefix("fetch_").and_then(operation),
            ) {
                ("get", ..) => self.load_from(&own)?,
                ("set", [_, value], _) => self.store_to(&own, value).map(|()| Value::unit())?,
                (_, &[_, Value::Number(value)], Some(op)) => {
                    self.change(Atomic::Combine(op), address, &[value]).into()
                }
                ("swap", &[_, Value::Number(value)], _) => {
                    self.change(Atomic::Swap, address, &[value]).into()
                }
                ("load", ..) => self
                    .change(Atomic::CompareExchange, address, &[zero, zero])
                    .into(),
                ("compare_exchange", &[_, Value::Number(current), Value::Number(new)], _) => self
                    .change(Atomic::CompareExchange, address, &[current, new])
                    .into(),
                _ => return Ok(None),
            },
        ))
    }

    /// `push` or `try_push`.
    pub(super) fn append(&mut self, name: &str, parts: &[Value], arguments: &[Value]) -> Flow {
        let (
            [
                Value::Ref(Place::Slice(room)),
                Value::Ref(Place::Memory(count)),
            ],
            [_, value],
        ) = (parts, arguments)
        else {
            return self.unsupported(format_args!("`{name}`"));
        };
        let claimed = self.change(
            Atomic::Combine(Binary::Add),
            count,
            &[Number::integer(Scalar::U32, 1)],
        );
        let slot = self.convert(claimed, Scalar::Size);
        let fits = self.op(Binary::Lt, slot, room.len);
        self.block(|this, done| {
            this.attempt(done, |this, full| {
                this.leave_unless(fits, full, Value::unit())?;
                let Place::Memory(address) = this.element(room, slot)? else {
                    return this.unsupported("`push`");
                };
                this.store_to(
                    &Address {
                        access: Access::Own,
                        ..address
                    },
                    value,
                )
                .map(|()| Value::unit())
            })?;
            // The count must not go on rising, or it would wrap and give a slot out twice.
            let capacity = this.convert(room.len, Scalar::U32);
            this.change(Atomic::Combine(Binary::Min), count, &[capacity]);
            if name == "push" {
                this.check(
                    Number::truth(false),
                    "a list with room for {} is full",
                    &[room.len],
                )?;
            }
            Ok(Value::unit())
        })?;
        Ok(if name == "push" {
            Value::unit()
        } else {
            fits.into()
        })
    }
}
