//! Where a rectangle lies in linear memory, with every sum checked.

use std::ops::Range;

use crate::device::Quirks;
use crate::{Error, ErrorKind, Extent, Queue, Result};

/// Where a rectangle of two or three dimensions lies in a buffer or a host slice.
///
/// Everything counts elements. A pitch that is not given is the least that fits the rectangle.
///
/// ```
/// use claret::RectLayout;
///
/// // From column 2 of row 1, in a matrix that is 640 elements wide.
/// let window = RectLayout::rows(640).at([2, 1]);
/// // From the start of layer 3, in a volume of 64 by 32 elements a layer.
/// let layers = RectLayout::rows(64).slices(64 * 32).at([0, 0, 3]);
/// # assert_ne!(window, layers);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RectLayout {
    origin: [usize; 3],
    row_pitch: Option<usize>,
    slice_pitch: Option<usize>,
}

impl RectLayout {
    /// From the first element on, with no gaps.
    pub const PACKED: Self = Self {
        origin: [0; 3],
        row_pitch: None,
        slice_pitch: None,
    };

    /// Each row starts `pitch` elements after the one before.
    #[doc(alias = "row_pitch")]
    pub const fn rows(pitch: usize) -> Self {
        Self {
            row_pitch: Some(pitch),
            ..Self::PACKED
        }
    }

    /// Each slice of rows starts `pitch` elements after the one before.
    #[doc(alias = "slice_pitch")]
    #[must_use]
    pub const fn slices(mut self, pitch: usize) -> Self {
        self.slice_pitch = Some(pitch);
        self
    }

    /// The rectangle starts at this column, row and slice.
    #[doc(alias = "origin")]
    #[must_use]
    pub fn at(mut self, origin: impl Into<Extent>) -> Self {
        let origin = origin.into();
        self.origin = [0, 1, 2].map(|axis| origin.get(axis).copied().unwrap_or(0));
        self
    }

    /// Places a rectangle of `size` in `side`, which has `len` elements of `unit` bytes each.
    pub(crate) fn place(
        &self,
        size: [usize; 3],
        unit: usize,
        len: usize,
        side: &str,
    ) -> Result<Strided> {
        if size.contains(&0) {
            return Ok(Strided::packed([0; 3], unit));
        }
        // Saturating in 128 bits, a sum that overflows is still too large.
        let [width, height, depth] = size.map(|side| side as u128);
        let [x, y, z] = self.origin.map(|start| start as u128);
        let row = self.row_pitch.map_or(width, |pitch| pitch as u128);
        let slice = self.slice_pitch.map_or(row * height, |pitch| pitch as u128);
        let offset = |x: u128, y: u128, z: u128| {
            x.saturating_add(y.saturating_mul(row))
                .saturating_add(z.saturating_mul(slice))
        };
        let invalid = |problem| Err(Error::invalid(format!("in {side}, {problem}")));
        if row < width {
            return invalid(format!(
                "the row pitch of {row} is less than the rectangle's width of {width}"
            ));
        }
        if slice < row * height || !slice.is_multiple_of(row) {
            return invalid(format!(
                "the slice pitch of {slice} must be {height} or more whole rows of {row}"
            ));
        }
        if self.row_pitch.is_some() && x + width > row {
            return invalid(format!(
                "columns {x}..{} run past the row pitch of {row}",
                x + width
            ));
        }
        if self.slice_pitch.is_some() && y + height > slice / row {
            return invalid(format!(
                "rows {y}..{} run past the {} rows of a slice",
                y + height,
                slice / row
            ));
        }
        let end = offset(x + width, y + height - 1, z + depth - 1);
        if end > len as u128 {
            let message = format!(
                "a rectangle of {size:?} at {:?}, with a row pitch of {row} and a slice pitch of \
                 {slice}, needs {end} elements, but {side} has {len}",
                self.origin
            );
            return Err(Error::new(ErrorKind::OutOfBounds, message));
        }
        // A pitch that is never stepped over can be any size, so it is replaced by one that fits.
        let row = if height * depth == 1 { width } else { row };
        let slice = if depth == 1 { row * height } else { slice };
        Ok(Strided {
            start: offset(x, y, z) as usize * unit,
            size,
            unit,
            row_pitch: row as usize * unit,
            slice_pitch: slice as usize * unit,
        })
    }
}

/// A rectangle that lies within its memory. `size` counts elements, and the rest bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strided {
    pub(crate) start: usize,
    pub(crate) size: [usize; 3],
    pub(crate) unit: usize,
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

impl Strided {
    /// A rectangle with no gaps, whose bytes must fit a `usize`.
    pub(crate) fn packed(size: [usize; 3], unit: usize) -> Self {
        Self {
            start: 0,
            size,
            unit,
            row_pitch: size[0] * unit,
            slice_pitch: size[0] * size[1] * unit,
        }
    }

    pub(crate) fn row_bytes(&self) -> usize {
        self.size[0] * self.unit
    }

    /// The bytes in the rectangle, without its gaps.
    pub(crate) fn bytes(&self) -> usize {
        self.row_bytes() * self.size[1] * self.size[2]
    }

    /// From the first byte to the last.
    pub(crate) fn span(&self) -> Range<usize> {
        match self.size {
            [_, 0, _] | [_, _, 0] => self.start..self.start,
            [width, height, depth] => self.start..self.offset([width, height - 1, depth - 1]),
        }
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.span().len() != self.bytes()
    }

    fn offset(&self, [x, y, z]: [usize; 3]) -> usize {
        self.start + x * self.unit + y * self.row_pitch + z * self.slice_pitch
    }

    /// The start as OpenCL takes it: bytes, rows and slices.
    pub(crate) fn origin(&self) -> [usize; 3] {
        let z = if self.size[2] > 1 {
            self.start / self.slice_pitch
        } else {
            0
        };
        let rest = self.start - z * self.slice_pitch;
        [rest % self.row_pitch, rest / self.row_pitch, z]
    }

    /// The size as OpenCL takes it: bytes, rows and slices.
    pub(crate) fn region(&self) -> [usize; 3] {
        [self.row_bytes(), self.size[1], self.size[2]]
    }

    /// The first byte that also lies in `other`.
    pub(crate) fn first_shared_byte(&self, other: &Self) -> Option<usize> {
        if self.span().end <= other.start || other.span().end <= self.start {
            return None;
        }
        let (mut ours, mut theirs) = (self.rows().peekable(), other.rows().peekable());
        while let (Some(a), Some(b)) = (ours.peek(), theirs.peek()) {
            match (a.end <= b.start, b.end <= a.start) {
                (true, _) => ours.next(),
                (_, true) => theirs.next(),
                _ => return Some(a.start.max(b.start)),
            };
        }
        None
    }

    /// The part of `size` that starts at `origin` within this rectangle.
    pub(crate) fn part(&self, origin: [usize; 3], size: [usize; 3]) -> Self {
        Self {
            start: self.offset(origin),
            size,
            ..*self
        }
    }

    /// The bytes of each row, in rising order.
    pub(crate) fn rows(self) -> impl Iterator<Item = Range<usize>> {
        (0..self.size[2]).flat_map(move |z| {
            (0..self.size[1])
                .map(move |y| self.offset([0, y, z])..self.offset([self.size[0], y, z]))
        })
    }

    /// Cuts the rectangle into parts of at most `most` bytes, or of one element.
    pub(crate) fn cut(&self, most: usize) -> Cuts {
        let mut room = most / self.unit;
        let step = self.size.map(|side| {
            let step = room.min(side).max(1);
            room /= side.max(1);
            step
        });
        Cuts {
            size: self.size,
            step,
        }
    }

    /// The same, into parts that the drivers of `queue` move correctly.
    pub(crate) fn cut_for(&self, queue: &Queue, most: usize) -> Cuts {
        let mut cuts = self.cut(most);
        if queue.context().handle().has(Quirks::OVERLOOKS_GAPS) && self.row_pitch > self.row_bytes()
        {
            let hides_gaps = |rows: usize| [rows, rows * self.unit].contains(&self.row_pitch);
            let rows = &mut cuts.step[1];
            while *rows > 1 && (hides_gaps(*rows) || hides_gaps(self.size[1] % *rows)) {
                *rows -= 1;
            }
        }
        cuts
    }
}

/// A rectangle cut into whole slices, whole rows of a slice, or parts of a row.
#[derive(Clone, Copy)]
pub(crate) struct Cuts {
    size: [usize; 3],
    step: [usize; 3],
}

impl Cuts {
    fn along(&self, axis: usize) -> usize {
        self.size[axis].div_ceil(self.step[axis])
    }

    pub(crate) fn count(&self) -> usize {
        self.along(0) * self.along(1) * self.along(2)
    }

    /// The origin and the size of a part.
    pub(crate) fn get(&self, mut index: usize) -> ([usize; 3], [usize; 3]) {
        let origin = [0, 1, 2].map(|axis| {
            let place = index % self.along(axis);
            index /= self.along(axis);
            place * self.step[axis]
        });
        let size = [0, 1, 2].map(|axis| self.step[axis].min(self.size[axis] - origin[axis]));
        (origin, size)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = ([usize; 3], [usize; 3])> {
        (0..self.count()).map(move |index| self.get(index))
    }
}

#[cfg(test)]
mod tests {
    use super::RectLayout;

    #[test]
    fn the_parts_of_a_cut_cover_each_byte_once_and_fit_their_limit() {
        let layout = RectLayout::rows(9).slices(45).at([1, 1, 1]);
        let whole = layout.place([7, 3, 4], 6, 1000, "the test").unwrap();
        let expected: Vec<_> = whole.rows().flatten().collect();
        assert_eq!(expected[0], (1 + 9 + 45) * 6);
        for most in 6..600 {
            let parts = whole
                .cut(most)
                .iter()
                .map(|(origin, size)| whole.part(origin, size));
            let bytes = parts
                .inspect(|part| assert!(part.bytes() <= most))
                .flat_map(|part| part.rows().flatten());
            assert_eq!(bytes.collect::<Vec<_>>(), expected, "at most {most}");
        }
    }
}
