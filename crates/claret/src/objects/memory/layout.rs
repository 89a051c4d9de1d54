//! Where a rectangle lies in linear memory, with every sum checked.

use crate::base::Strided;
use crate::{Error, ErrorKind, Extent, Result};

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
