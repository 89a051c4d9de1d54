//! Text with figures, for a failure or for printing.

use crate::Value;

/// Text with figures.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message(pub Vec<Piece>);

/// A part of a [`Message`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// Shown as it is.
    Text(String),
    /// A scalar.
    Figure(Value, Format),
}

/// How a figure is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// As by `{}`.
    Plain,
    /// An integer, as by `{:x}`.
    Hexadecimal,
    /// A float with this many decimals.
    Decimals(u8),
}

impl Message {
    /// `template` with one of `figures` in place of each `{}`.
    pub fn new(template: &str, figures: &[Value]) -> Self {
        let mut pieces = Vec::new();
        for (index, text) in template.split("{}").enumerate() {
            pieces.push(Piece::Text(text.into()));
            pieces.extend((figures.get(index)).map(|&value| Piece::Figure(value, Format::Plain)));
        }
        Self(pieces)
    }

    /// The figures that are not constants.
    pub fn figures(&self) -> impl Iterator<Item = Value> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Figure(value @ Value::Computed(..), _) => Some(*value),
            _ => None,
        })
    }

    /// The text, given the bits of each of [`Self::figures`].
    pub(crate) fn show(&self, mut bits: impl Iterator<Item = u64>) -> String {
        let show = |piece: &Piece| match *piece {
            Piece::Text(ref text) => text.clone(),
            Piece::Figure(Value::Computed(ty, _), format) => {
                format.show(Value::Constant(ty, bits.next().unwrap_or(0)))
            }
            Piece::Figure(constant, format) => format.show(constant),
        };
        self.0.iter().map(show).collect()
    }
}

impl Format {
    pub(crate) fn show(self, constant: Value) -> String {
        match (self, constant) {
            (Self::Hexadecimal, Value::Constant(_, bits)) => format!("{bits:x}"),
            (Self::Decimals(count), _) => format!("{constant:.*}", usize::from(count)),
            _ => constant.to_string(),
        }
    }
}
