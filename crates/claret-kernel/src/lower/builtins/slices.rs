//! The methods of slices and arrays.

use std::rc::Rc;

use claret_form::Binary::*;

use super::iterators::{Iter, Source};
use crate::data::Type;
use crate::lower::value::{Place, Shape, Slice};
use crate::lower::{Flow, Lowering, Number, Value};

impl Lowering {
    pub(super) fn slice_method(
        &mut self,
        name: &str,
        slice: &Rc<Slice>,
        arguments: &[Value],
        output: Option<&Type>,
    ) -> Flow<Option<Value>> {
        let (len, zero, one) = (slice.len, Number::size(0), Number::size(1));
        let whole = Place::Slice(slice.clone());
        Ok(Some(match (name.trim_end_matches("_mut"), arguments) {
            ("len", _) => len.into(),
            ("is_empty", _) => self.op(Eq, len, zero).into(),
            ("as_slice" | "as_mut_slice", _) => Value::Ref(whole),
            ("iter", _) => Value::Iter(self.iterate(Value::Ref(whole))?),
            ("get", [Value::Compound(Shape::Range { is_inclusive }, ends)]) => {
                let [start, end, is_valid] = self.span(ends, *is_inclusive, len)?;
                self.some_if(is_valid, |this| {
                    Ok(Value::Ref(this.between(slice, start, end)))
                })?
            }
            ("get", [Value::Number(index)]) => self.get(slice, *index)?,
            ("first", _) => self.get(slice, zero)?,
            ("last", _) => {
                let index = self.op(Sub, len, one);
                self.get(slice, index)?
            }
            ("get_unchecked", [Value::Number(index)]) => {
                self.require_unsafe(name)?;
                Value::Ref(self.element(slice, *index)?)
            }
            ("split_at", [Value::Number(middle)]) => {
                let (is_within, rest) = (self.op(Le, *middle, len), self.op(Sub, len, *middle));
                self.check(
                    is_within,
                    "a slice of length {} cannot be split at {}",
                    &[len, *middle],
                )?;
                let halves = [(zero, *middle), (*middle, rest)];
                Value::tuple(
                    halves.map(|(start, len)| Value::Ref(self.subslice(slice, start, len))),
                )
            }
            ("chunks" | "chunks_exact" | "windows", [Value::Number(size)]) => {
                self.pieces(name, slice, *size)?
            }
            ("swap", [a, b]) => {
                let (a, b) = (
                    self.index(whole.clone(), a.clone())?,
                    self.index(whole, b.clone())?,
                );
                self.swap(&a, &b)?
            }
            ("fill", [value]) => self.count(zero, len, false, |this, index| {
                let element = this.element(slice, index)?;
                this.write(&element, value.clone()).map(|()| Value::unit())
            })?,
            ("copy_from_slice", [source]) => {
                let Some(source) = self.as_slice(&self.target(source.clone())?) else {
                    return Ok(None);
                };
                let agree = self.op(Eq, len, source.len);
                self.check(
                    agree,
                    "a slice of length {} cannot be copied to one of {}",
                    &[source.len, len],
                )?;
                self.copy(&source, slice)?
            }
            ("map", [function]) => {
                let elements = self.read(&whole).and_then(|array| self.parts_of(&array))?;
                let function = &self.keep(function);
                let mapped = elements
                    .iter()
                    .map(|element| self.invoke(function, vec![element.clone()]));
                Value::array(mapped.collect::<Flow<Vec<_>>>()?)
            }
            ("array_at", [Value::Number(start)]) => {
                let Some((_, count)) = output.and_then(Type::elements) else {
                    return Ok(None);
                };
                let (count, end) = (
                    Number::size(count),
                    self.op(SaturatingAdd, *start, Number::size(count)),
                );
                let is_within = self.op(Le, end, len);
                self.check(
                    is_within,
                    "{} elements from {} are not within a slice of length {}",
                    &[count, *start, len],
                )?;
                let part = self.subslice(slice, *start, count);
                self.read(&part)?
            }
            _ => return Ok(None),
        }))
    }

    /// The slices have one length. If it is known and short, neighbours in memory move together.
    fn copy(&mut self, from: &Slice, to: &Slice) -> Flow {
        let zero = Number::size(0);
        let Some(len @ ..=64) = to.len.as_integer().or(from.len.as_integer()) else {
            return self.count(zero, to.len, false, |this, index| {
                let (from, to) = (this.element(from, index)?, this.element(to, index)?);
                let value = this.read(&from)?;
                this.write(&to, value).map(|()| Value::unit())
            });
        };
        let whole = self.subslice(from, zero, Number::size(len as usize));
        let values = self.read(&whole)?;
        if let Place::Memory(first) = &to.of {
            self.store_to(&first.clone().array(len as usize), &values)?;
            return Ok(Value::unit());
        }
        for (index, value) in self.parts_of(&values)?.iter().enumerate() {
            let element = self.element(to, Number::size(index))?;
            self.write(&element, value.clone())?;
        }
        Ok(Value::unit())
    }

    fn get(&mut self, slice: &Slice, index: Number) -> Flow {
        let is_within = self.op(Lt, index, slice.len);
        self.some_if(is_within, |this| this.element(slice, index).map(Value::Ref))
    }

    fn pieces(&mut self, name: &str, slice: &Rc<Slice>, size: Number) -> Flow {
        let is_some = self.op(Ne, size, Number::size(0));
        self.check(is_some, "a slice cannot be cut into pieces of 0", &[])?;
        let is_clipped = matches!(name, "chunks" | "chunks_mut");
        let (len, step) = match name {
            "windows" => {
                let overlap = self.op(Sub, size, Number::size(1));
                (self.op(SaturatingSub, slice.len, overlap), Number::size(1))
            }
            _ if is_clipped => (self.div_ceil(slice.len, size), size),
            _ => (self.op(Div, slice.len, size), size),
        };
        let source = Source::Pieces {
            slice: slice.clone(),
            size,
            step,
            is_clipped,
        };
        Ok(Value::Iter(Rc::new(Iter { len, source })))
    }
}
