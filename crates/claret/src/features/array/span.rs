//! The part of an axis that a view keeps.

use std::fmt;
use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo};

/// A range of an axis, or one index, which removes the axis. A negative number counts from the end.
///
/// It is made from a number or a range of `usize`, `isize` or `i32`, or from `..`.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    start: i128,
    end: End,
}

#[derive(Clone, Copy, Debug)]
enum End {
    Index,
    Before(i128),
    At(i128),
    Open,
}

impl Span {
    pub(super) fn is_index(self) -> bool {
        matches!(self.end, End::Index)
    }

    /// Its indices, if an axis of `len` has them all.
    pub(super) fn within(self, len: usize) -> Option<Range<usize>> {
        let len = len as i128;
        let place = |index: i128| if index < 0 { index + len } else { index };
        let start = place(self.start);
        let end = match self.end {
            End::Index => start + 1,
            End::Before(end) => place(end),
            End::At(last) => place(last) + 1,
            End::Open => len,
        };
        (0 <= start && start <= end && end <= len).then_some(start as usize..end as usize)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.start;
        match self.end {
            End::Index => write!(f, "the index {start}"),
            End::Before(end) => write!(f, "the range {start}..{end}"),
            End::At(last) => write!(f, "the range {start}..={last}"),
            End::Open => write!(f, "the range {start}.."),
        }
    }
}

macro_rules! span_from {
    ($($from:ty, |$it:pat_param| ($start:expr, $end:expr);)*) => {$(
        impl From<$from> for Span {
            fn from($it: $from) -> Self {
                Self { start: $start as i128, end: $end }
            }
        }
    )*};
    ($($number:ty),*) => {$(span_from! {
        $number, |index| (index, End::Index);
        Range<$number>, |range| (range.start, End::Before(range.end as i128));
        RangeInclusive<$number>, |range| (*range.start(), End::At(*range.end() as i128));
        RangeFrom<$number>, |range| (range.start, End::Open);
        RangeTo<$number>, |range| (0, End::Before(range.end as i128));
    })*};
}

span_from!(usize, isize, i32);
span_from!(RangeFull, |_| (0, End::Open););

/// A [`Span`] for each of the first axes: a tuple or an array of them.
pub trait Spans {
    /// The spans, from axis 0 on.
    fn into_spans(self) -> impl AsRef<[Span]>;
}

impl<S: Into<Span>, const N: usize> Spans for [S; N] {
    fn into_spans(self) -> impl AsRef<[Span]> {
        self.map(Into::into)
    }
}

macro_rules! spans_from_tuple {
    ($($span:ident $index:tt),*) => {
        impl<$($span: Into<Span>),*> Spans for ($($span,)*) {
            fn into_spans(self) -> impl AsRef<[Span]> {
                [$(self.$index.into()),*]
            }
        }
    };
}

spans_from_tuple!(A 0, B 1);
spans_from_tuple!(A 0, B 1, C 2);
spans_from_tuple!(A 0, B 1, C 2, D 3);
spans_from_tuple!(A 0, B 1, C 2, D 3, E 4);
