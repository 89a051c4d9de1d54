//! LLVM's bitstream: nested blocks of records, each a code and a list of numbers.
//!
//! Every read gives `None` if the bytes are damaged or end early.

use std::collections::HashMap;

/// The block that defines abbreviations for other blocks.
const BLOCK_INFO: u64 = 0;

/// LLVM nests blocks three deep.
const MOST_DEPTH: usize = 16;

/// How one operand of an abbreviated record is written.
#[derive(Clone, Copy)]
enum Encoding {
    Literal(u64),
    Fixed(u64),
    Variable(u64),
    Array,
    Blob,
}

type Abbreviation = Vec<Encoding>;

/// What a block holds.
pub(super) enum Entry {
    /// The start of a block with this id. Call [`Stream::enter`] or [`Stream::skip`] next.
    Block(u64),
    /// A record with this code, whose operands are now in the stream.
    Record(u64),
    End,
}

pub(super) struct Stream<'a> {
    bytes: &'a [u8],
    /// In bits.
    position: usize,
    /// The id, the width of entries' ids and the abbreviations of each open block.
    open: Vec<(u64, u64, Vec<Abbreviation>)>,
    /// The abbreviations that all blocks with an id start with.
    shared: HashMap<u64, Vec<Abbreviation>>,
    pub(super) operands: Vec<u64>,
    pub(super) blob: &'a [u8],
}

impl<'a> Stream<'a> {
    /// `bytes` starts after the magic number.
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            position: 0,
            open: vec![(u64::MAX, 2, Vec::new())],
            shared: HashMap::new(),
            operands: Vec::new(),
            blob: &[],
        }
    }

    pub(super) fn next(&mut self) -> Option<Entry> {
        loop {
            let (block, width, _) = *self.open.last()?;
            match self.fixed(width)? {
                0 => {
                    self.align();
                    self.open.pop();
                    if block != BLOCK_INFO {
                        return Some(Entry::End);
                    }
                }
                1 => match self.variable(8)? {
                    BLOCK_INFO => self.enter(BLOCK_INFO)?,
                    id => return Some(Entry::Block(id)),
                },
                2 => {
                    let abbreviation = self.abbreviation()?;
                    match block {
                        // The latest record named the block that this is for.
                        BLOCK_INFO => self.shared.entry(*self.operands.first()?).or_default(),
                        _ => &mut self.open.last_mut()?.2,
                    }
                    .push(abbreviation);
                }
                id => {
                    let code = self.record(id)?;
                    if block != BLOCK_INFO {
                        return Some(Entry::Record(code));
                    }
                }
            }
        }
    }

    pub(super) fn enter(&mut self, id: u64) -> Option<()> {
        let (width, _) = self.block_header()?;
        let abbreviations = self.shared.get(&id).cloned().unwrap_or_default();
        self.open.push((id, width, abbreviations));
        (width >= 2 && self.open.len() <= MOST_DEPTH).then_some(())
    }

    pub(super) fn skip(&mut self) -> Option<()> {
        let (_, words) = self.block_header()?;
        self.take(words * 4).map(drop)
    }

    /// The width of the block's ids, and its length in words of 32 bits.
    fn block_header(&mut self) -> Option<(u64, u64)> {
        let width = self.variable(4)?;
        self.align();
        Some((width, self.fixed(32)?))
    }

    fn abbreviation(&mut self) -> Option<Abbreviation> {
        (0..self.variable(5)?).map(|_| self.encoding()).collect()
    }

    fn encoding(&mut self) -> Option<Encoding> {
        if self.fixed(1)? == 1 {
            return self.variable(8).map(Encoding::Literal);
        }
        match self.fixed(3)? {
            1 => self.variable(5).map(Encoding::Fixed),
            2 => self.variable(5).map(Encoding::Variable),
            3 => Some(Encoding::Array),
            // A character of six bits. No text in that form is needed.
            4 => Some(Encoding::Fixed(6)),
            5 => Some(Encoding::Blob),
            _ => None,
        }
    }

    /// Reads a record whose entry has `id`, and gives its code.
    fn record(&mut self, id: u64) -> Option<u64> {
        const UNABBREVIATED: [Encoding; 3] = [
            Encoding::Variable(6),
            Encoding::Array,
            Encoding::Variable(6),
        ];
        let index = usize::try_from(id).ok()?.checked_sub(4);
        let encoding = |stream: &Self, place: usize| match index {
            Some(index) => stream.open.last()?.2.get(index)?.get(place).copied(),
            None => UNABBREVIATED.get(place).copied(),
        };
        self.operands.clear();
        let code = self.number(encoding(self, 0)?)?;
        for place in 1.. {
            let (count, element) = match encoding(self, place) {
                None => break,
                Some(Encoding::Blob) => {
                    let size = self.variable(6)?;
                    self.align();
                    self.blob = self.take(size)?;
                    self.align();
                    break;
                }
                Some(Encoding::Array) => (self.variable(6)?, encoding(self, place + 1)?),
                Some(scalar) => {
                    let operand = self.number(scalar)?;
                    self.operands.push(operand);
                    continue;
                }
            };
            // Elements may take no bits, so the end of the bytes would not stop a wrong count.
            if count / 8 > self.bytes.len() as u64 {
                return None;
            }
            for _ in 0..count {
                let operand = self.number(element)?;
                self.operands.push(operand);
            }
            break;
        }
        Some(code)
    }

    fn number(&mut self, encoding: Encoding) -> Option<u64> {
        match encoding {
            Encoding::Literal(value) => Some(value),
            Encoding::Fixed(width) | Encoding::Variable(width @ 0) => self.fixed(width),
            Encoding::Variable(width) => self.variable(width),
            Encoding::Array | Encoding::Blob => None,
        }
    }

    fn fixed(&mut self, width: u64) -> Option<u64> {
        if width > 32 {
            return None;
        }
        let end = self.position.checked_add(width as usize)?;
        let mut word = 0;
        for &byte in (self.bytes.get(self.position / 8..end.div_ceil(8))?.iter()).rev() {
            word = word << 8 | u64::from(byte);
        }
        let value = word >> (self.position % 8) & ((1 << width) - 1);
        self.position = end;
        Some(value)
    }

    /// Reads pieces of `width` bits, whose top bit says that another follows.
    fn variable(&mut self, width: u64) -> Option<u64> {
        let (mut value, mut shift) = (0, 0);
        loop {
            let (piece, more) = (self.fixed(width)?, 1 << (width - 1));
            value |= (piece & (more - 1)).checked_shl(shift)?;
            if piece & more == 0 {
                return Some(value);
            }
            shift += width as u32 - 1;
        }
    }

    fn align(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    fn take(&mut self, size: u64) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.position / 8..)?;
        let taken = rest.get(..usize::try_from(size).ok()?)?;
        self.position += 8 * taken.len();
        Some(taken)
    }
}
