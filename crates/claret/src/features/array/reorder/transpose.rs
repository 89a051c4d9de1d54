//! The innermost loops of a copy on the host: a line, and a transposed plane.

use super::axis::Axis;

/// The bytes in a vector register, and in a cache line.
const VECTOR: usize = 16;
const LINE: usize = 64;

/// The side of a square.
const fn lanes<T>() -> usize {
    match size_of::<T>() {
        1 | 2 | 4 | 8 => VECTOR / size_of::<T>(),
        _ => 4,
    }
}

/// A plane whose target runs along `written`, and whose source along `read`.
///
/// It passes through a packed copy, so that each side is touched a whole run at a time. Runs that
/// are a power of two apart would otherwise push each other out of the cache.
pub(super) struct Plane<T> {
    written: Axis,
    read: Axis,
    /// The offsets in the target and in the source of the corner from which both axes run forwards.
    corner: [isize; 2],
    /// Only its spare room is used.
    packed: Vec<T>,
    pitch: usize,
}

impl<T: Copy> Plane<T> {
    /// Nothing if it is too thin for a square.
    pub(super) fn new(mut written: Axis, mut read: Axis) -> Option<Self> {
        if written.len.min(read.len) < lanes::<T>() {
            return None;
        }
        let mut corner = [0; 2];
        for (backwards, axis) in [(written.to < 0, &mut written), (read.from < 0, &mut read)] {
            if backwards {
                let last = axis.len as isize - 1;
                corner = [corner[0] + last * axis.to, corner[1] + last * axis.from];
                (axis.to, axis.from) = (-axis.to, -axis.from);
            }
        }
        // One more cache line spreads long rows over the cache's sets.
        let is_long = written.len * size_of::<T>() >= 4 * LINE;
        let pitch = written.len + if is_long { LINE / size_of::<T>() } else { 0 };
        let packed = Vec::with_capacity(pitch * read.len);
        Some(Self {
            written,
            read,
            corner,
            packed,
            pitch,
        })
    }

    /// # Safety
    ///
    /// Each word of the plane must be valid on both sides.
    pub(super) unsafe fn copy(&mut self, to: *mut T, from: *const T) {
        let Self {
            written,
            mut read,
            corner,
            pitch,
            ..
        } = *self;
        let (packed, lanes) = (self.packed.as_mut_ptr(), lanes::<T>());
        // The last square steps back to end at the edge.
        let starts = |len: usize| {
            (0..len.div_ceil(lanes)).map(move |square| (square * lanes).min(len - lanes))
        };
        // SAFETY: every square lies in the plane, which fits `packed`, and they cover it.
        unsafe {
            let (to, from) = (to.offset(corner[0]), from.offset(corner[1]));
            for column in starts(written.len) {
                let from = from.offset(column as isize * written.from);
                for row in starts(read.len) {
                    let (to, from) = (
                        packed.add(row * pitch + column),
                        from.offset(row as isize * read.from),
                    );
                    square(to, pitch as isize, from, [written.from, read.from]);
                }
            }
            let mut row = Axis { from: 1, ..written };
            if pitch == written.len && read.to == written.to * pitch as isize {
                (row.len, read.len) = (row.len * read.len, 1);
            }
            for index in 0..read.len {
                line(
                    to.offset(index as isize * read.to),
                    packed.add(index * pitch),
                    row,
                );
            }
        }
    }
}

/// Copies along one axis.
///
/// # Safety
///
/// Each word on the axis must be valid on both sides.
#[inline]
pub(super) unsafe fn line<T: Copy>(to: *mut T, from: *const T, axis: Axis) {
    let strided = |to_step: isize, from_step: isize| {
        for index in 0..axis.len as isize {
            // SAFETY: the element is on the axis.
            unsafe {
                to.offset(index * to_step)
                    .write(from.offset(index * from_step).read())
            };
        }
    };
    // The compiler vectorises the steps that it knows.
    match (axis.to, axis.from) {
        // SAFETY: both runs are the axis.
        (1, 1) => unsafe { to.copy_from_nonoverlapping(from, axis.len) },
        (1, -1) => strided(1, -1),
        (-1, 1) => strided(-1, 1),
        (1, 0) => strided(1, 0),
        (1, 2) => strided(1, 2),
        (to, from) => strided(to, from),
    }
}

/// Transposes a square of [`lanes`]. The source has strides for its rows and its columns.
///
/// # Safety
///
/// Both squares must be valid.
#[inline(always)]
unsafe fn square<T>(
    to: *mut T,
    to_pitch: isize,
    from: *const T,
    [from_pitch, from_step]: [isize; 2],
) {
    #[cfg(target_arch = "x86_64")]
    if from_step == 1 && lanes::<T>() * size_of::<T>() == VECTOR {
        // SAFETY: passed on from the caller.
        return unsafe { shuffle(to, to_pitch, from, from_pitch) };
    }
    for row in 0..lanes::<T>() as isize {
        for column in 0..lanes::<T>() as isize {
            // SAFETY: the word is in both squares.
            unsafe {
                to.offset(row * to_pitch + column)
                    .write(from.offset(column * from_pitch + row * from_step).read())
            };
        }
    }
}

/// Transposes a square whose rows are each a vector. The pitches count elements.
///
/// # Safety
///
/// Both squares must be valid, and `T` have 1, 2, 4 or 8 bytes.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn shuffle<T>(to: *mut T, to_pitch: isize, from: *const T, from_pitch: isize) {
    use std::arch::x86_64::*;
    let lanes = VECTOR / size_of::<T>();
    // SAFETY: the rows are the caller's, and every x86-64 has these instructions.
    unsafe {
        let mut rows = [_mm_setzero_si128(); VECTOR];
        for (index, row) in rows[..lanes].iter_mut().enumerate() {
            *row = _mm_loadu_si128(from.offset(index as isize * from_pitch).cast());
        }
        // Each perfect shuffle moves one bit of an element's row number to its column number.
        for _ in 0..lanes.ilog2() {
            let before = rows;
            for pair in 0..lanes / 2 {
                let (a, b) = (before[pair], before[pair + lanes / 2]);
                (rows[2 * pair], rows[2 * pair + 1]) = match size_of::<T>() {
                    1 => (_mm_unpacklo_epi8(a, b), _mm_unpackhi_epi8(a, b)),
                    2 => (_mm_unpacklo_epi16(a, b), _mm_unpackhi_epi16(a, b)),
                    4 => (_mm_unpacklo_epi32(a, b), _mm_unpackhi_epi32(a, b)),
                    _ => (_mm_unpacklo_epi64(a, b), _mm_unpackhi_epi64(a, b)),
                };
            }
        }
        for (index, &row) in rows[..lanes].iter().enumerate() {
            _mm_storeu_si128(to.offset(index as isize * to_pitch).cast(), row);
        }
    }
}
