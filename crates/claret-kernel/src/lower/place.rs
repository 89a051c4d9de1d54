//! Places: variables, fields and elements, and reading and writing them.

use std::rc::Rc;

use claret_form::{Binary, Scalar};

use super::value::{Address, Place, Shape, Slice};
use super::{Flow, Lowering, Number, Value};
use crate::syntax::{Expr, Kind};

impl Lowering {
    /// With `is_mutable`, a temporary gets a variable of its own.
    pub(super) fn place(&mut self, expression: &Expr, is_mutable: bool) -> Flow<Place> {
        self.at(expression, |this| match &expression.kind {
            Kind::Local(local) => this.local(*local),
            Kind::Deref(reference, site) => {
                let mut place = this.place(reference, is_mutable)?;
                if let (Some(value @ Value::Ref(_)), Some(site)) = (this.held(&place), site) {
                    place = Place::of(this.coerce_to_site(value.clone(), *site)?);
                }
                this.referent(place)
            }
            Kind::Field(base, name) => this
                .place(base, is_mutable)
                .and_then(|it| this.field(it, name)),
            Kind::Index(base, index) => {
                let base = this.place(base, is_mutable)?;
                let (base, _) = this.through_references(base)?;
                let index = this.literal(index, Some(Scalar::Size))?;
                this.index(base, index)
            }
            _ => {
                let value = this.evaluate(expression)?;
                Ok(match is_mutable {
                    true => Place::Cell(this.new_cell(value), Vec::new()),
                    false => Place::of(value),
                })
            }
        })
    }

    /// What a variable or temporary holds, with its spilled arrays still in memory.
    pub(super) fn held<'a>(&'a self, place: &'a Place) -> Option<&'a Value> {
        match place {
            Place::Value(value) => Some(value),
            Place::Cell(cell, path) => {
                path.iter()
                    .try_fold(&self.cells[*cell], |value, &index| match value {
                        // The `Option` may have become `None` since the path was made.
                        Value::Compound(Shape::Option, _) if !value.is_plain() => {
                            Some(&Value::Gone)
                        }
                        Value::Compound(_, parts) => parts.get(index),
                        _ => Some(&Value::Gone),
                    })
            }
            Place::Memory(_) | Place::Slice(_) => None,
        }
    }

    /// The place that a reference in `place` refers to.
    pub(super) fn referent(&self, place: Place) -> Flow<Place> {
        Ok(match self.held(&place) {
            Some(Value::Ref(target)) => target.clone(),
            _ => place,
        })
    }

    /// Also says whether there was any reference.
    pub(super) fn through_references(&self, mut place: Place) -> Flow<(Place, bool)> {
        let mut has_any = false;
        while let Some(Value::Ref(target)) = self.held(&place) {
            (place, has_any) = (target.clone(), true);
        }
        Ok((place, has_any))
    }

    /// The place at the end of a value's references.
    pub(super) fn target(&self, value: Value) -> Flow<Place> {
        Ok(self.through_references(Place::of(value))?.0)
    }

    /// The value at the end of a value's references.
    pub(super) fn contents(&mut self, value: Value) -> Flow {
        match value {
            Value::Ref(_) => self.target(value).and_then(|place| self.read(&place)),
            _ => Ok(value),
        }
    }

    /// Removes references from the front until at most `count` are left, as Rust's coercions do.
    pub(super) fn coerce(&self, value: Value, count: usize) -> Flow {
        let mut chain = vec![&value];
        while let Some(Value::Ref(place)) = chain.last()
            && let Some(inner @ Value::Ref(_)) = self.held(place)
        {
            chain.push(inner);
        }
        Ok(chain[chain.len().saturating_sub(count.max(1))].clone())
    }

    pub(super) fn borrow(&mut self, place: Place, is_mutable: bool) -> Flow {
        Ok(Value::Ref(match self.held(&place) {
            // As values, two such references can meet after a branch.
            Some(value) if !is_mutable => Place::of(value.clone()),
            _ => place,
        }))
    }

    fn address(&self, place: &Place) -> Option<Address> {
        match (place, self.held(place)) {
            (Place::Memory(address), _) | (_, Some(Value::Spilled(address))) => {
                Some(address.clone())
            }
            _ => None,
        }
    }

    pub(super) fn shape(&self, place: &Place) -> Option<(Shape, usize)> {
        match (self.address(place), self.held(place)) {
            (Some(Address { ty, .. }), _) => Some((
                Shape::of(&ty),
                ty.elements().map_or_else(|| ty.parts().len(), |it| it.1),
            )),
            (_, Some(Value::Compound(shape, parts))) => Some((*shape, parts.len())),
            _ => None,
        }
    }

    pub(super) fn child(&mut self, place: &Place, index: usize) -> Flow<Place> {
        match self.shape(place) {
            Some((shape, len)) if shape.is_open() && index < len => self.part(place, index),
            _ => self.unsupported("taking a value apart"),
        }
    }

    /// Whether an `Option` is `Some`, and the place of a value that may be used only if it is.
    pub(super) fn option_parts(&mut self, place: &Place) -> Flow<(Number, Place)> {
        let Some((Shape::Option, 2)) = self.shape(place) else {
            return self.unsupported("this pattern");
        };
        let place = match self.held(place) {
            Some(option) if !option.is_plain() => Place::of(option.clone()),
            _ => place.clone(),
        };
        let tag = Value::Ref(self.part(&place, 0)?);
        Ok((self.number(&tag)?, self.part(&place, 1)?))
    }

    fn part(&mut self, place: &Place, index: usize) -> Flow<Place> {
        Ok(match (self.address(place), place, self.held(place)) {
            (Some(address), ..) => Place::Memory(self.part_of(address, index)),
            (_, Place::Cell(cell, path), _) => Place::Cell(*cell, [&path[..], &[index]].concat()),
            (.., Some(Value::Compound(_, parts))) => Place::of(parts[index].clone()),
            _ => place.clone(),
        })
    }

    pub(super) fn field(&mut self, base: Place, name: &str) -> Flow<Place> {
        let (base, _) = self.through_references(base)?;
        let names: &[&str] = match self.shape(&base) {
            Some((Shape::Record(names), _)) => names.fields,
            Some((Shape::Array(_), _)) => &["x", "y", "z", "w"],
            Some((Shape::Range { .. }, _)) => &["start", "end"],
            _ => &[],
        };
        match (names.iter().position(|field| *field == name)).or(name.parse().ok()) {
            Some(index) => self.child(&base, index),
            None => self.unsupported(format_args!("the field `{name}`")),
        }
    }

    /// The length of a tuple, array or slice.
    pub(super) fn count_parts(&self, place: &Place) -> Flow<Number> {
        match (place, self.shape(place)) {
            (Place::Slice(slice), _) => Ok(slice.len),
            (_, Some((_, len))) => Ok(Number::size(len)),
            _ => self.unsupported("a pattern"),
        }
    }

    /// `index` must be below [`Self::count_parts`].
    pub(super) fn nth_part(&mut self, place: &Place, index: Number) -> Flow<Place> {
        match place {
            Place::Slice(slice) => self.element(slice, index),
            _ => self
                .fixed(index, "a position")
                .and_then(|index| self.child(place, index)),
        }
    }

    pub(super) fn as_slice(&self, place: &Place) -> Option<Rc<Slice>> {
        if let Place::Slice(slice) = place {
            return Some(slice.clone());
        }
        let (Shape::Array(_), len) = self.shape(place)? else {
            return None;
        };
        let of = match self.address(place) {
            Some(array) => Place::Memory(Address {
                ty: array.ty.elements()?.0,
                ..array
            }),
            None => place.clone(),
        };
        Some(Rc::new(Slice {
            of,
            start: Number::size(0),
            len: Number::size(len),
            whole: if self.address(place).is_some() {
                0
            } else {
                len
            },
        }))
    }

    /// `index` must be below the slice's length.
    pub(super) fn element(&mut self, slice: &Slice, index: Number) -> Flow<Place> {
        let index = self.op(Binary::Add, slice.start, index);
        let first = match (&slice.of, index.as_integer()) {
            (Place::Memory(first), _) => first.clone(),
            (array, Some(index)) => return self.child(array, index as usize),
            (array, None) if self.shape(array).is_some_and(|it| it.1 == slice.whole) => {
                self.copy_to_memory(array)?
            }
            _ => self.refuse("the array of this slice has been replaced")?,
        };
        Ok(Place::Memory(self.advance(first, index)))
    }

    /// The `len` elements from `start`, which must be within the slice.
    pub(super) fn subslice(&mut self, slice: &Slice, start: Number, len: Number) -> Place {
        match &slice.of {
            Place::Memory(first) => Place::slice(self.advance(first.clone(), start), len),
            of => {
                let (of, start) = (of.clone(), self.op(Binary::Add, slice.start, start));
                Place::Slice(
                    Slice {
                        of,
                        start,
                        len,
                        ..*slice
                    }
                    .into(),
                )
            }
        }
    }

    /// The start and the end that a range means within `len`, and whether they are valid.
    pub(super) fn span(
        &mut self,
        ends: &[Value],
        is_inclusive: bool,
        len: Number,
    ) -> Flow<[Number; 3]> {
        let mut end_or = |end: &Value, default| match end {
            Value::Undefined => Ok(default),
            _ => self.number(end),
        };
        let (start, last) = (end_or(&ends[0], Number::size(0))?, end_or(&ends[1], len)?);
        let is_within = self.op(
            if is_inclusive { Binary::Lt } else { Binary::Le },
            last,
            len,
        );
        let end = self.op(Binary::Add, last, Number::size(is_inclusive.into()));
        // In `i..i + n`, the analysis cannot see that the end follows the start, but it can see
        // that the sum does not wrap.
        let is_ordered = match self.summand(end, start) {
            Some(count) => {
                let room = self.op(Binary::Sub, Number::integer(Scalar::Size, -1), count);
                self.op(Binary::Le, start, room)
            }
            None => self.op(Binary::Le, start, end),
        };
        Ok([start, end, self.op(Binary::And, is_ordered, is_within)])
    }

    /// What was added to `start` to give `end`, if that is how it was computed.
    fn summand(&self, end: Number, start: Number) -> Option<Number> {
        let Number::Computed(_, position) = end else {
            return None;
        };
        match self
            .builder
            .function()
            .instructions
            .get(position as usize)?
            .op
        {
            claret_form::Op::Binary(Binary::Add, first, count) if first == start => Some(count),
            _ => None,
        }
    }

    pub(super) fn between(&mut self, slice: &Slice, start: Number, end: Number) -> Place {
        let len = (self.summand(end, start))
            .unwrap_or_else(|| self.op(Binary::SaturatingSub, end, start));
        self.subslice(slice, start, len)
    }

    pub(super) fn index(&mut self, base: Place, index: Value) -> Flow<Place> {
        let Some(slice) = self.as_slice(&base) else {
            return self.index_shared(&base, index);
        };
        if let Value::Compound(Shape::Range { is_inclusive }, ends) = &index {
            let [start, end, is_valid] = self.span(ends, *is_inclusive, slice.len)?;
            self.check(
                is_valid,
                "the range {}..{} is not within a slice of length {}",
                &[start, end, slice.len],
            )?;
            return Ok(self.between(&slice, start, end));
        }
        let index = self.number(&index)?;
        self.check_index(index, slice.len)?;
        self.element(&slice, index)
    }

    pub(super) fn check_index(&mut self, index: Number, len: Number) -> Flow<()> {
        let is_within = self.op(Binary::Lt, index, len);
        self.check(
            is_within,
            "index out of bounds: the len is {} but the index is {}",
            &[len, index],
        )
    }

    pub(super) fn read(&mut self, place: &Place) -> Flow {
        match (place, self.held(place)) {
            (_, Some(Value::Gone | Value::Undefined)) => self.refuse("this value has been used up or is out of scope; a kernel cannot go on with a partly consumed iterator"),
            (_, Some(value)) => self.unspill(value.clone()),
            (Place::Memory(address), _) => self.load_from(address),
            (Place::Slice(slice), _) => {
                let len = self.fixed(slice.len, "the length of a slice that is used as a value")?;
                self.check_array_length(len)?;
                if let Place::Memory(first) = &slice.of {
                    return self.load_from(&first.clone().array(len));
                }
                let mut read = |index| self.element(slice, Number::size(index)).and_then(|it| self.read(&it));
                Ok(Value::array((0..len).map(&mut read).collect::<Flow<Vec<_>>>()?))
            }
            _ => self.unsupported("reading"),
        }
    }

    pub(super) fn write(&mut self, place: &Place, value: Value) -> Flow<()> {
        match (place, self.held(place)) {
            // Rust had coerced a `&mut &mut T` to a `&mut T`.
            (_, Some(Value::Ref(target))) if !matches!(value, Value::Ref(_)) => {
                self.write(&target.clone(), value)
            }
            (Place::Memory(address), _) => self.store_to(address, &value),
            (Place::Cell(cell, path), _) => {
                // Only numbers may outlive the phase, in a `PerItem`.
                let path_if_plain = if value.is_plain() { &path[..] } else { &[] };
                let may_write =
                    (self.phase.as_ref()).is_none_or(|phase| phase.owns(*cell, path_if_plain));
                if !may_write {
                    return self.refuse(
                        "an item cannot change its group's variables; pass a `PerItem` to `each`",
                    );
                }
                let value = self.replace(self.cells[*cell].clone(), path, value)?;
                self.set_cell(*cell, value);
                Ok(())
            }
            (_, Some(spilled @ Value::Spilled(_))) => {
                self.replace(spilled.clone(), &[], value).map(drop)
            }
            _ => self.refuse("this place cannot be written"),
        }
    }

    /// `old` with `new` at the end of `path`. Its arrays stay where they are.
    fn replace(&mut self, old: Value, path: &[usize], new: Value) -> Flow {
        match (old, path, new) {
            (Value::Compound(shape, parts), [index, rest @ ..], new) if *index < parts.len() => {
                let mut parts = parts.to_vec();
                parts[*index] = self.replace(parts[*index].clone(), rest, new)?;
                Ok(Value::Compound(shape, parts.into()))
            }
            (Value::Spilled(address), [], new) => self
                .store_to(&address, &new)
                .map(|()| Value::Spilled(address)),
            (Value::Compound(shape, old), [], Value::Compound(theirs, new))
                if old.len() == new.len() && shape.is_like(theirs) =>
            {
                let parts = old
                    .iter()
                    .zip(new.iter())
                    .map(|(old, new)| self.replace(old.clone(), &[], new.clone()));
                Ok(Value::Compound(shape, parts.collect::<Flow<_>>()?))
            }
            (_, [], new) => Ok(new),
            _ => self.refuse("this place cannot be written"),
        }
    }
}
