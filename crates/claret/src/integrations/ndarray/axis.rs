//! A copy between two layouts of one shape, as a list of axes.

use std::ops::Range;

use smallvec::SmallVec;

/// An axis of a copy. The strides count elements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub(super) len: usize,
    pub(super) to: isize,
    pub(super) from: isize,
}

pub(super) type Axes = SmallVec<[Axis; 6]>;

impl Axis {
    pub(super) const UNIT: Self = Self {
        len: 1,
        to: 1,
        from: 1,
    };

    /// The same axis of the copy back.
    pub(super) fn swapped(self) -> Self {
        Self {
            to: self.from,
            from: self.to,
            ..self
        }
    }
}

/// The fewest axes, slowest first, that copy an array with these `strides` to row-major order.
pub(super) fn to_rows(shape: &[usize], strides: &[isize]) -> Axes {
    let (mut axes, mut to) = (Axes::new(), 1);
    for (&len, &from) in shape.iter().zip(strides).rev() {
        match axes.last_mut() {
            _ if len == 1 => {}
            Some(inner) if inner.from.checked_mul(inner.len as isize) == Some(from) => {
                inner.len *= len
            }
            _ => axes.push(Axis { len, to, from }),
        }
        to *= len as isize;
    }
    axes.reverse();
    axes
}

/// The same copy in words of `word` bytes. Strides count elements of `size` bytes, and each point of
/// `axes` is a run of `run` bytes. A word must divide them all.
pub(super) fn in_words(axes: &[Axis], size: usize, run: usize, word: usize) -> Axes {
    let scaled = |stride: isize| stride * size as isize / word as isize;
    let outer = axes.iter().map(|axis| Axis {
        len: axis.len,
        to: scaled(axis.to),
        from: scaled(axis.from),
    });
    let inner = Axis {
        len: run / word,
        ..Axis::UNIT
    };
    outer.chain((inner.len > 1).then_some(inner)).collect()
}

pub(super) fn volume(axes: &[Axis]) -> usize {
    axes.iter().map(|axis| axis.len).product()
}

/// Cuts a range of row-major order into boxes. `axes` are from [`to_rows`], and `origin` is the
/// offset of their first element in the array.
///
/// `visit` is given, in order, each box's offset in the array and its axes.
pub(super) fn each_box(
    axes: &[Axis],
    origin: isize,
    range: Range<usize>,
    visit: &mut impl FnMut(isize, Axes),
) {
    let Some((outer, inner)) = axes.split_first() else {
        return visit(origin, Axes::new());
    };
    let (step, mut at) = (outer.to as usize, range.start);
    while at < range.end {
        let (index, within, left) = (at / step, at % step, range.end - at);
        let origin = origin + index as isize * outer.from;
        if within == 0 && left >= step {
            let mut whole = Axes::from_slice(axes);
            whole[0].len = left / step;
            at += whole[0].len * step;
            visit(origin, whole);
        } else {
            let len = left.min(step - within);
            each_box(inner, origin, within..within + len, visit);
            at += len;
        }
    }
}
