//! Memory that a group shares, and an item's part of it.

use std::rc::Rc;

use claret_form::Binary::*;

use crate::lower::value::{Access, Address, Place};
use crate::lower::{Flow, Lowering, Number, Value};
use crate::split::{self, Digit};

#[derive(Clone, PartialEq)]
pub(in crate::lower) struct Shared {
    pub first: Address,
    /// Its rows and columns. A position counts along these rows.
    pub size: [usize; 2],
    /// How many of them exist, at the edge of a buffer.
    pub clipped: [Number; 2],
    /// The elements from one row to the next.
    pub pitch: Number,
    pub is_writable: bool,
}

#[derive(Clone, PartialEq)]
pub(in crate::lower) struct Part {
    pub shared: Shared,
    /// The position of its first element.
    pub base: Number,
    /// The extent and the stride of each digit of an index, lowest first.
    pub digits: Vec<(Number, Number)>,
    /// Whether no sum of digits passes the end of a row, so that rows and columns add apart.
    pub never_carries: bool,
    /// The digits of an item's number, until `each` has given this to an item.
    pub items: Option<Vec<Digit>>,
}

impl Shared {
    pub fn whole(first: Address, len: usize) -> Self {
        let (clipped, pitch) = ([1, len].map(Number::size), Number::size(len));
        Self {
            first,
            size: [1, len],
            clipped,
            pitch,
            is_writable: true,
        }
    }

    pub fn len(&self) -> usize {
        self.size[0] * self.size[1]
    }
}

impl Part {
    /// Every `stride`th element from `base` on, all `count` of which the launch has shown to exist.
    pub fn planes(first: Address, base: Number, count: Number, stride: Number) -> Self {
        Self {
            shared: Shared::whole(first, 1),
            base,
            digits: vec![(count, stride)],
            never_carries: true,
            items: None,
        }
    }

    /// How many indices from this one on are known to have neighbouring positions in a row.
    fn neighbours_from(&self, index: Number) -> usize {
        let known = |&(extent, stride): &(Number, Number)| {
            let extent = extent.as_integer().filter(|_| stride == Number::size(1))?;
            Some((extent - index.as_integer()?.checked_rem(extent)?) as usize)
        };
        let lowest = self.digits.first().filter(|_| self.never_carries);
        lowest.and_then(known).unwrap_or(1)
    }
}

pub(super) fn as_numbers(digits: &[Digit]) -> Vec<(Number, Number)> {
    digits
        .iter()
        .map(|&(extent, stride)| (Number::size(extent), Number::size(stride)))
        .collect()
}

impl Lowering {
    /// The row and the column of a position.
    pub(super) fn coordinates(&mut self, shared: &Shared, position: Number) -> [Number; 2] {
        match shared.size {
            [1, _] => [Number::size(0), position],
            [_, columns] => [Div, Rem].map(|op| self.op(op, position, Number::size(columns))),
        }
    }

    /// The same for an index into a part, which is below its length.
    fn coordinates_in(&mut self, part: &Part, index: Number) -> [Number; 2] {
        if !part.never_carries {
            let position = self.spread(part.base, index, &part.digits);
            return self.coordinates(&part.shared, position);
        }
        // The base is divided once for all indices, and the offset of a known index is folded.
        let offset = self.spread(Number::size(0), index, &part.digits);
        let [base, offset] = [part.base, offset].map(|it| self.coordinates(&part.shared, it));
        [0, 1].map(|axis| self.op(Add, base[axis], offset[axis]))
    }

    /// Whether `count` neighbours in a row exist, and where. They are within the nominal size.
    pub(super) fn locate(
        &mut self,
        shared: &Shared,
        [row, column]: [Number; 2],
        count: usize,
    ) -> (Number, Address) {
        let last = [row, self.op(Add, column, Number::size(count - 1))];
        let mut exists = Number::truth(true);
        for ((at, clipped), size) in last.into_iter().zip(shared.clipped).zip(shared.size) {
            if clipped != Number::size(size) {
                let is_inside = self.op(Lt, at, clipped);
                exists = self.op(And, exists, is_inside);
            }
        }
        let distance = self.step(column, row, shared.pitch);
        (exists, self.advance(shared.first.clone(), distance))
    }

    /// `base` plus the digits of `index`, each times its stride. `index` is below their count.
    pub(super) fn spread(
        &mut self,
        mut base: Number,
        mut index: Number,
        digits: &[(Number, Number)],
    ) -> Number {
        for (place, &(extent, stride)) in digits.iter().enumerate() {
            let digit = if place + 1 == digits.len() {
                index
            } else {
                self.op(Rem, index, extent)
            };
            (base, index) = (self.step(base, digit, stride), self.op(Div, index, extent));
        }
        base
    }

    fn len_of(&mut self, part: &Part) -> Number {
        (part.digits.iter()).fold(Number::size(1), |len, digit| self.op(Mul, len, digit.0))
    }

    fn as_part(shared: &Shared) -> Part {
        Part {
            shared: shared.clone(),
            base: Number::size(0),
            digits: as_numbers(&[(shared.len(), 1)]),
            never_carries: false,
            items: None,
        }
    }

    fn position_in(&mut self, part: &Part, index: Number) -> Flow<Number> {
        let len = self.len_of(part);
        self.check_index(index, len)?;
        Ok(self.spread(part.base, index, &part.digits))
    }

    pub(in crate::lower) fn index_shared(&mut self, base: &Place, index: Value) -> Flow<Place> {
        let part = match self.held(base) {
            Some(Value::Shared(shared)) => Self::as_part(shared),
            Some(Value::Part(part)) if part.items.is_none() => Part::clone(part),
            _ => return self.unsupported("indexing"),
        };
        let index = self.number(&index)?;
        let position = self.position_in(&part, index)?;
        let at = self.coordinates_in(&part, index);
        let (exists, address) = self.locate(&part.shared, at, 1);
        self.check(
            exists,
            "position {} of a chunk or tile is past the edge of its buffer",
            &[position],
        )?;
        Ok(Place::Memory(address))
    }

    pub(super) fn part_method(
        &mut self,
        name: &str,
        part: &Part,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let len = self.len_of(part);
        Ok(Some(match (name, arguments) {
            _ if part.items.is_some() => return Ok(None),
            ("len", _) => len.into(),
            ("position", &[Value::Number(index)]) => self.position_in(part, index)?.into(),
            ("get" | "get_mut", &[Value::Number(index)]) => {
                let at = self.coordinates_in(part, index);
                let ((exists, address), is_within) =
                    (self.locate(&part.shared, at, 1), self.op(Lt, index, len));
                let exists = self.op(And, is_within, exists);
                Value::option(self.expect(exists), Value::Ref(Place::Memory(address)))
            }
            ("write", [Value::Number(start), values]) => {
                let values = self.contents(values.clone())?;
                let values = self.parts_of(&values)?;
                self.write_part(part, *start, &values)?
            }
            _ => return Ok(None),
        }))
    }

    fn write_part(&mut self, part: &Part, start: Number, values: &[Value]) -> Flow {
        let (count, len) = (Number::size(values.len()), self.len_of(part));
        let end = self.op(SaturatingAdd, start, count);
        let is_within = self.op(Le, end, len);
        self.check(
            is_within,
            "{} elements from {} are not within a part of length {}",
            &[count, start, len],
        )?;
        self.note_write(part, start, values.len());
        let mut done = 0;
        while done < values.len() {
            let index = self.op(Add, start, Number::size(done));
            let run = part.neighbours_from(index).min(values.len() - done);
            let at = self.coordinates_in(part, index);
            self.write_run(&part.shared, at, &values[done..][..run])?;
            done += run;
        }
        Ok(Value::unit())
    }

    /// Stores neighbours in a row: together if all exist, or else each that does.
    fn write_run(&mut self, shared: &Shared, at: [Number; 2], values: &[Value]) -> Flow {
        self.block(|this, done| {
            this.attempt(done, |this, clipped| {
                let (exist, first) = this.locate(shared, at, values.len());
                this.leave_unless(exist, clipped, Value::unit())?;
                this.store_to(&first.array(values.len()), &Value::array(values))?;
                Ok(Value::unit())
            })?;
            for index in 0..values.len() - 1 {
                let column = this.op(Add, at[1], Number::size(index));
                this.write_run(shared, [at[0], column], &values[index..=index])?;
            }
            Ok(Value::unit())
        })
    }

    pub(super) fn shared_method(
        &mut self,
        name: &str,
        shared: &Rc<Shared>,
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let [rows, columns] = shared.clipped;
        let digits = match (name, arguments) {
            ("rows", _) => return Ok(Some(rows.into())),
            ("columns", _) => return Ok(Some(columns.into())),
            ("len", _) => return Ok(Some(self.op(Mul, rows, columns).into())),
            ("get", _) => return self.part_method(name, &Self::as_part(shared), arguments),
            ("row", &[Value::Number(row)]) => {
                self.check_index(row, rows)?;
                let distance = self.op(Mul, row, shared.pitch);
                return Ok(Some(Value::Ref(Place::slice(
                    self.advance(shared.first.clone(), distance),
                    columns,
                ))));
            }
            ("chunks", &[Value::Number(len)]) => {
                split::chunks(self.fixed(len, "a split")?, shared.len())
            }
            ("interleaved", &[Value::Number(len)]) => {
                split::interleaved(self.fixed(len, "a split")?, shared.len())
            }
            ("split", [items, own]) => Ok([self.digits(items)?, self.digits(own)?]),
            _ => return Ok(None),
        };
        let checked =
            digits.and_then(|digits| split::check(&digits, shared.len()).map(|()| digits));
        let [items, own] = checked.or_else(|problem| self.refuse(problem))?;
        let width = shared.size[1];
        let reach = |&(extent, stride): &Digit| (extent - 1) * (stride % width);
        // In a tile of one column, a stride of 1 goes to the next row.
        let never_carries = width > 1 && items.iter().chain(&own).map(reach).sum::<usize>() < width;
        let (shared, items) = (Shared::clone(shared), Some(items));
        Ok(Some(Value::Part(
            Part {
                shared,
                base: Number::size(0),
                digits: as_numbers(&own),
                never_carries,
                items,
            }
            .into(),
        )))
    }

    fn digits(&mut self, list: &Value) -> Flow<Vec<Digit>> {
        let digit = |this: &mut Self, pair: &Value| {
            let pair = this.parts_of(pair).and_then(|pair| this.numbers(&pair))?;
            Ok((
                this.fixed(pair[0], "a split")?,
                this.fixed(pair[1], "a split")?,
            ))
        };
        self.parts_of(list)?
            .iter()
            .map(|pair| digit(self, pair))
            .collect()
    }

    /// The same memory, for the one item that a checked split gives it to.
    pub(super) fn owned(&self, shared: &Shared) -> Flow<Shared> {
        match shared.is_writable {
            true => Ok(Shared {
                first: Address {
                    access: Access::Own,
                    ..shared.first.clone()
                },
                ..shared.clone()
            }),
            false => self.refuse("this memory is only for reading"),
        }
    }
}
