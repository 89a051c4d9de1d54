//! A copy between two layouts of one shape, as a list of axes.

use smallvec::SmallVec;

/// An axis of a copy. The strides count elements.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axis {
    pub(crate) len: usize,
    pub(crate) to: isize,
    pub(crate) from: isize,
}

pub(crate) type Axes = SmallVec<[Axis; 6]>;

impl Axis {
    pub(crate) const UNIT: Self = Self {
        len: 1,
        to: 1,
        from: 1,
    };

    /// The same axis of the copy back.
    #[cfg(feature = "ndarray")]
    pub(crate) fn swapped(self) -> Self {
        Self {
            to: self.from,
            from: self.to,
            ..self
        }
    }
}

/// The fewest axes, slowest first, that copy an array with these `strides` to row-major order.
pub(crate) fn to_rows(shape: &[usize], strides: &[isize]) -> Axes {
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

/// The fewest axes, the target's slowest first, that copy between two sets of strides.
pub(crate) fn between(shape: &[usize], to: &[isize], from: &[isize]) -> Axes {
    let each = shape.iter().zip(to).zip(from);
    let mut axes: Axes = each
        .map(|((&len, &to), &from)| Axis { len, to, from })
        .collect();
    axes.retain(|axis| axis.len != 1);
    axes.sort_unstable_by_key(|axis| std::cmp::Reverse(axis.to.unsigned_abs()));
    axes.dedup_by(|inner, outer| {
        let after = |stride: isize| stride.checked_mul(inner.len as isize);
        let joins = (after(inner.to), after(inner.from)) == (Some(outer.to), Some(outer.from));
        if joins {
            *outer = Axis {
                len: outer.len * inner.len,
                ..*inner
            };
        }
        joins
    });
    axes
}

/// The same copy in words of `word` bytes. Strides count elements of `size` bytes, and each point of
/// `axes` is a run of `run` bytes. A word must divide them all.
pub(crate) fn in_words(axes: &[Axis], size: usize, run: usize, word: usize) -> Axes {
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

pub(crate) fn volume(axes: &[Axis]) -> usize {
    axes.iter().map(|axis| axis.len).product()
}

/// Cuts a range of row-major order into boxes. `axes` are from [`to_rows`], and `origin` is the
/// offset of their first element in the array.
///
/// `visit` is given, in order, each box's offset in the array and its axes.
#[cfg(feature = "ndarray")]
pub(crate) fn each_box(
    axes: &[Axis],
    origin: isize,
    range: std::ops::Range<usize>,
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
