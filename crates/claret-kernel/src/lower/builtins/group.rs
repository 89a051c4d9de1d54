//! A group's phases, and its local memory.

use claret_form::{Binary, BufferId, Id, Op, Scalar, Space};

use super::shared::{Part, Shared, as_numbers};
use crate::lower::flow::Exit;
use crate::lower::value::{Access, Address, Place, Shape};
use crate::lower::{Flow, Lowering, Number, Value};
use crate::split;

/// What the items of a phase may write.
#[derive(Default)]
pub(in crate::lower) struct Phase {
    /// The variables from this one on were made in the phase.
    first_cell: usize,
    per_item: Vec<(usize, Vec<usize>)>,
    buffers: Vec<BufferId>,
    /// The number of items that each of the buffers is split among.
    counts: Vec<usize>,
    /// Whether each of the group's items stands for several.
    is_looped: bool,
}

impl Phase {
    pub fn owns(&self, cell: usize, path: &[usize]) -> bool {
        cell >= self.first_cell
            || (self.per_item.iter()).any(|own| own.0 == cell && path.starts_with(&own.1))
    }

    pub fn splits(&self, buffer: BufferId) -> bool {
        self.buffers.contains(&buffer)
    }
}

impl Lowering {
    pub(super) fn group_method(&mut self, name: &str, arguments: &[Value]) -> Flow<Option<Value>> {
        let (Some(size), None) = (self.builder.function().group, &self.phase) else {
            return self.refuse(format_args!(
                "`{name}` belongs in a group's own code, outside its phases"
            ));
        };
        Ok(Some(match (name, arguments) {
            ("size", _) => Number::size(size).into(),
            ("per_item", [value]) => Value::Compound(Shape::PerItem, [value.clone()].into()),
            ("local" | "local_atomics", [value, Value::Number(len)]) => {
                let (first, len) = self.local_memory(*len, size, |_, _| Ok(value.clone()))?;
                match name {
                    "local" => Value::Shared(Shared::whole(first, len).into()),
                    _ => Value::Ref(Place::slice(
                        Address {
                            access: Access::Methods,
                            ..first
                        },
                        Number::size(len),
                    )),
                }
            }
            ("local_from", [Value::Number(len), make]) => {
                let (first, len) =
                    self.local_memory(*len, size, |this, item| this.invoke(make, vec![item]))?;
                Value::Shared(Shared::whole(first, len).into())
            }
            ("each", [parts, body]) => {
                let mut phase = Phase::default();
                self.claim(parts, &mut phase)?;
                let count = split::count_items(&phase.counts, !phase.per_item.is_empty(), size);
                let count = count.or_else(|problem| self.refuse(problem))?;
                let outcome = self.run_phase(phase, count, size, |this, id, skip| {
                    this.note_item(|this| {
                        let own = this.hand_out(parts, id, skip)?;
                        this.invoke(body, vec![item(id), own])
                    })
                });
                self.note_end_of_phase();
                outcome?
            }
            _ => return Ok(None),
        }))
    }

    fn local_memory(
        &mut self,
        len: Number,
        size: usize,
        make: impl Fn(&mut Self, Value) -> Flow,
    ) -> Flow<(Address, usize)> {
        let (len, mut first) = (self.fixed(len, "the length of local memory")?, None);
        self.run_phase(Phase::default(), len, size, |this, id, _| {
            let value = make(this, item(id))?;
            let ty = this.type_of(&value)?;
            // This runs once for each round of an unrolled phase.
            let start =
                first.get_or_insert_with(|| this.allocate(ty, len, Space::Local, Access::Own));
            let element = this.advance(Address::clone(start), id);
            this.store_to(&element, &value).map(|()| Value::unit())
        })?;
        match first {
            Some(first) => Ok((
                Address {
                    access: Access::Read,
                    ..first
                },
                len,
            )),
            None => self.refuse("local memory needs at least one element, and a value for it"),
        }
    }

    /// Runs `body` for `count` items, in a group of `size`.
    fn run_phase(
        &mut self,
        phase: Phase,
        count: usize,
        size: usize,
        mut body: impl FnMut(&mut Self, Number, Exit) -> Flow,
    ) -> Flow {
        self.phase = Some(Phase {
            first_cell: self.cells.len(),
            is_looped: count > size,
            ..phase
        });
        let rounds = count.div_ceil(size);
        let outcome = self.phase_block(|this, _| {
            let own = this.builder.value(Op::Id(Id::Local), Scalar::Size);
            this.count(
                Number::size(0),
                Number::size(rounds),
                rounds <= 8,
                |this, round| {
                    this.block(|this, skip| {
                        let id = this.step(own, round, Number::size(size));
                        let is_full = round
                            .as_integer()
                            .is_some_and(|round| round as usize + 1 < rounds);
                        if !(is_full || count.is_multiple_of(size)) {
                            let is_inside = this.op(Binary::Lt, id, Number::size(count));
                            this.leave_unless(is_inside, skip, Value::unit())?;
                        }
                        body(this, id, skip).map(|_| Value::unit())
                    })
                },
            )
        });
        self.phase = None;
        outcome.map(|()| Value::unit())
    }

    /// Notes what the first argument of `each` lets the items write.
    fn claim(&mut self, parts: &Value, phase: &mut Phase) -> Flow<()> {
        let place = self.target(parts.clone())?;
        let (buffer, count) = match (&place, self.held(&place).cloned()) {
            (_, Some(Value::Compound(Shape::Tuple, all))) => {
                return all.iter().try_for_each(|it| self.claim(it, phase));
            }
            (Place::Cell(cell, path), Some(Value::Compound(Shape::PerItem, _))) => {
                phase.per_item.push((*cell, [&path[..], &[0]].concat()));
                return Ok(());
            }
            (_, Some(Value::Shared(shared))) => (shared.first.buffer, shared.len()),
            (_, Some(Value::Part(part))) if part.items.is_some() => {
                self.note_split(&part);
                let items = part.items.as_deref().unwrap_or_default();
                (part.shared.first.buffer, split::count(items))
            }
            _ => return self.unsupported("`each`"),
        };
        if phase.splits(buffer) {
            return self.refuse("a phase is given the same memory twice");
        }
        phase.buffers.push(buffer);
        phase.counts.push(count);
        Ok(())
    }

    /// An item's share of what has been claimed. It leaves `skip` if its element is past an edge.
    fn hand_out(&mut self, parts: &Value, id: Number, skip: Exit) -> Flow {
        let place = self.target(parts.clone())?;
        Ok(match self.held(&place).cloned() {
            Some(Value::Compound(Shape::Tuple, all)) => Value::tuple(
                all.iter()
                    .map(|it| self.hand_out(it, id, skip))
                    .collect::<Flow<Vec<_>>>()?,
            ),
            Some(Value::Shared(shared)) => {
                let at = self.coordinates(&shared, id);
                let (exists, address) = self.locate(&self.owned(&shared)?, at, 1);
                let exists = self.expect(exists);
                self.leave_unless(exists, skip, Value::unit())?;
                Value::Ref(Place::Memory(address))
            }
            Some(Value::Part(part)) => {
                let base = self.spread(
                    part.base,
                    id,
                    &as_numbers(part.items.as_deref().unwrap_or_default()),
                );
                Value::Part(
                    Part {
                        shared: self.owned(&part.shared)?,
                        base,
                        items: None,
                        ..Part::clone(&part)
                    }
                    .into(),
                )
            }
            _ => Value::Ref(self.child(&place, 0)?),
        })
    }

    /// `PerItem::get`.
    pub(super) fn own_value(&mut self, per_item: &Place) -> Flow {
        if self.phase.as_ref().is_none_or(|phase| phase.is_looped) {
            return self.refuse(
                "a `PerItem` can be read only in a phase that has no more items than the group",
            );
        }
        self.child(per_item, 0).map(Value::Ref)
    }
}

fn item(id: Number) -> Value {
    Value::position(id, [id, Number::size(0), Number::size(0)])
}
