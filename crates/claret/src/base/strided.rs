//! The arithmetic of rectangles in linear memory.

use std::ops::Range;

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
        self.rows_from(0)
    }

    /// [`Self::rows`] without the `first` ones, which takes no time to skip them.
    pub(crate) fn rows_from(self, first: usize) -> impl Iterator<Item = Range<usize>> {
        let height = self.size[1];
        (first / height.max(1)..self.size[2]).flat_map(move |z| {
            (first.saturating_sub(z * height)..height)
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
}

/// A rectangle cut into whole slices, whole rows of a slice, or parts of a row.
#[derive(Clone, Copy)]
pub(crate) struct Cuts {
    size: [usize; 3],
    /// The size of a whole part.
    pub(crate) step: [usize; 3],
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
