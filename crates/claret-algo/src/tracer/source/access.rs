//! Loads, stores and atomics of whole elements, in the typed form.

use claret::Result;
use claret_form::{Atomic, Binary, BufferId, Op, Value};

use super::lower::{Lowering, mismatch};
use crate::element::Part;
use crate::scalar::Type;

/// The widest access that a GPU has.
const MOST_BYTES: usize = 16;

impl Lowering<'_> {
    /// The fields of the element at a position.
    pub(super) fn load(
        &mut self,
        buffer: u32,
        at: Value,
        when: Option<Value>,
    ) -> Result<Vec<Value>> {
        let (buffer, vectors) = self.vectors(buffer, at)?;
        Ok(self.only_if(when, |builder| {
            let mut fields = Vec::new();
            for (index, parts) in vectors {
                let (kind, lanes) = (parts[0].kind, parts.len() as u8);
                let op = Op::Load {
                    buffer,
                    index,
                    lanes,
                };
                let values = match lanes {
                    1 => vec![builder.value(op, kind)],
                    _ => builder.lanes(op, kind, lanes.into()),
                };
                let used = values.into_iter().zip(parts).filter(|it| !it.1.is_spare);
                fields.extend(used.map(|it| it.0));
            }
            fields
        }))
    }

    /// Stores the next operands as the element at a position. It writes every byte.
    pub(super) fn store(&mut self, buffer: u32, at: Value, when: Option<Value>) -> Result<()> {
        let ((buffer, vectors), mut stores) = (self.vectors(buffer, at)?, Vec::new());
        for (index, parts) in vectors {
            let value = |part: &Part| match part.is_spare {
                true => Ok(Value::zero(part.kind)),
                false => (self.operands.pop_front().ok_or_else(mismatch))
                    .map(|field| self.convert(field, part.kind)),
            };
            let values = parts.iter().map(value).collect::<Result<_>>()?;
            stores.push(Op::Store {
                buffer,
                index,
                values,
            });
        }
        self.only_if(when, |builder| {
            stores.into_iter().for_each(|store| builder.effect(store));
            Vec::new()
        });
        Ok(())
    }

    /// Changes a number by the operands, and gives what it was.
    pub(super) fn atomic(&mut self, op: Atomic, buffer: u32, at: Value, when: Value) -> Vec<Value> {
        let (slice, element) = self.program.slice(buffer);
        let (buffer, index) = (
            self.pointer(slice, element.unit, true),
            self.convert(at, Type::Size),
        );
        let operands = self.operands.drain(..).collect();
        let op = Op::Atomic {
            op,
            buffer,
            index,
            operands,
        };
        self.only_if(Some(when), |builder| vec![builder.value(op, element.unit)])
    }

    /// An element's numbers in runs that can each move as one vector, with the index of each run.
    #[allow(clippy::type_complexity)]
    fn vectors(&mut self, buffer: u32, at: Value) -> Result<(BufferId, Vec<(Value, Vec<Part>)>)> {
        let (slice, element) = self.program.slice(buffer);
        let (unit, parts) = (element.unit.size(), element.parts()?);
        let (buffer, at) = (
            self.pointer(slice, element.unit, true),
            self.convert(at, Type::Size),
        );
        let start = (self.builder).binary(Binary::Mul, at, Value::size(element.size() / unit));
        let (mut vectors, mut rest) = (Vec::new(), &parts[..]);
        while let [first, ..] = rest {
            let suits = |&lanes: &usize| {
                let bytes = lanes * first.kind.size();
                let are_alike = |run: &[Part]| run.iter().all(|part| part.kind == first.kind);
                bytes <= MOST_BYTES
                    && (first.offset | element.size()).is_multiple_of(bytes)
                    && rest.get(..lanes).is_some_and(are_alike)
            };
            let run;
            (run, rest) = rest.split_at([4, 2].into_iter().find(suits).unwrap_or(1));
            let index = (self.builder).binary(Binary::Add, start, Value::size(first.offset / unit));
            vectors.push((index, run.to_vec()));
        }
        Ok((buffer, vectors))
    }
}
