//! Copies between layouts on the host, in blocks that stay in the cache.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::axis::{Axes, Axis, in_words, volume};
use super::transpose::{Plane, line};
use crate::objects::transfer::with_helpers;

/// The most bytes that are reordered at once, which stay in the cache.
const BLOCK: usize = 64 << 10;
/// Shorter runs than this many bytes waste too much of a cache line to be copied one after another.
const SHORTEST_RUN: usize = 256;
/// The bytes that a thread takes at a time, which are worth waking it for.
const SHARE: usize = 512 << 10;

/// Copies elements on up to `threads` threads. Nothing need be aligned.
///
/// # Safety
///
/// As for [`Block::copy`].
pub(crate) unsafe fn copy<T>(to: *mut T, from: *const T, mut axes: Axes, threads: usize) {
    let size = size_of::<T>();
    // Neighbours on both sides, such as a pixel's channels, move as one word where they can.
    let joined = axes.iter().position(|axis| (axis.to, axis.from) == (1, 1));
    let run = size * joined.map_or(1, |index| axes.remove(index).len);
    let is_whole = |word: usize| {
        let divides = |stride: isize| (stride.unsigned_abs() * size).is_multiple_of(word);
        run.is_multiple_of(word)
            && axes
                .iter()
                .all(|axis| divides(axis.to) && divides(axis.from))
    };
    macro_rules! in_words_of {
        ($($word:literal),*) => {$(
            if is_whole($word) {
                let axes = in_words(&axes, size, run, $word);
                let block = Block::<[u8; $word]> { to: to.cast(), from: from.cast(), axes };
                // SAFETY: these are the caller's bytes.
                return unsafe { block.copy_on(threads) };
            }
        )*};
    }
    in_words_of!(16, 12, 8, 6, 4, 3, 2, 1);
}

/// A box of words to copy.
#[derive(Clone)]
struct Block<T> {
    to: *mut T,
    from: *const T,
    axes: Axes,
}

// SAFETY: threads that share a block each write their own part of it.
unsafe impl<T: Send + Sync> Sync for Block<T> {}

impl<T: Copy + Send + Sync> Block<T> {
    /// Copies it on up to `threads` threads.
    ///
    /// # Safety
    ///
    /// As for [`Self::copy`].
    unsafe fn copy_on(self, threads: usize) {
        let shares = volume(&self.axes) * size_of::<T>() / SHARE;
        if shares.min(threads) < 2 {
            // SAFETY: passed on from the caller.
            return unsafe { self.copy() };
        }
        let (halvings, next) = (shares.ilog2(), AtomicUsize::new(0));
        let work = || {
            while let share = next.fetch_add(1, Ordering::Relaxed)
                && share >> halvings == 0
            {
                let mut part = self.clone();
                for bit in (0..halvings).rev() {
                    let second = part.split_off();
                    if share >> bit & 1 == 1 {
                        part = second;
                    }
                }
                // SAFETY: it is a part of the caller's box, which no other thread has.
                unsafe { part.copy() };
            }
        };
        with_helpers(shares.min(threads) - 1, &work, work);
    }

    /// # Safety
    ///
    /// Each element must be readable from `from` and writable from `to`, where it has a place of
    /// its own that nothing else is using.
    unsafe fn copy(mut self) {
        let len = volume(&self.axes);
        if len == 0 {
            return;
        }
        self.axes.retain(|axis| axis.len > 1);
        // SAFETY: all of these stay within the caller's box.
        unsafe {
            let (Some(written), Some(read)) =
                (self.fastest(|axis| axis.to), self.fastest(|axis| axis.from))
            else {
                return self.to.write(self.from.read());
            };
            let run = self.axes[written];
            if written == read && run.len * size_of::<T>() >= SHORTEST_RUN {
                self.axes.remove(written);
                return self.each(&mut |to, from| line(to, from, run));
            }
            if len * size_of::<T>() > BLOCK {
                let second = self.split_off();
                self.copy();
                return second.copy();
            }
            if written != read
                && let Some(mut plane) = Plane::new(run, self.axes[read])
            {
                (self.axes[written].len, self.axes[read].len) = (1, 1);
                return self.each(&mut |to, from| plane.copy(to, from));
            }
            // The block is in the cache, so only the loops' overhead is left to save.
            self.axes
                .sort_unstable_by_key(|axis| (axis.len.min(32), std::cmp::Reverse(axis.to.abs())));
            let run = self.axes.pop().unwrap_or(Axis::UNIT);
            self.each(&mut |to, from| line(to, from, run));
        }
    }

    /// The axis with the least `stride`. One that repeats an element comes last.
    fn fastest(&self, stride: impl Fn(&Axis) -> isize) -> Option<usize> {
        (0..self.axes.len())
            .min_by_key(|&index| stride(&self.axes[index]).unsigned_abs().wrapping_sub(1))
    }

    /// Keeps one half and returns the other, so that runs stay long on both sides.
    fn split_off(&mut self) -> Self {
        let reach = |axis: &&mut Axis| {
            let stride = axis.to.unsigned_abs().min(axis.from.unsigned_abs().max(1));
            axis.len.saturating_sub(1).saturating_mul(stride)
        };
        let mut second = self.clone();
        let pairs = self.axes.iter_mut().zip(&mut second.axes);
        if let Some((axis, rest)) = pairs.max_by_key(|(axis, _)| reach(axis)) {
            // Whole vectors, where the axis has several.
            axis.len = if axis.len >= 32 {
                axis.len / 32 * 16
            } else {
                axis.len / 2
            };
            rest.len -= axis.len;
            second.to = self.to.wrapping_offset(axis.len as isize * axis.to);
            second.from = self.from.wrapping_offset(axis.len as isize * axis.from);
        }
        second
    }

    /// Visits the corner of each point of the axes.
    fn each(&self, visit: &mut impl FnMut(*mut T, *const T)) {
        fn walk<T>(
            to: *mut T,
            from: *const T,
            axes: &[Axis],
            visit: &mut impl FnMut(*mut T, *const T),
        ) {
            let Some((axis, inner)) = axes.split_first() else {
                return visit(to, from);
            };
            for index in 0..axis.len as isize {
                let (to, from) = (
                    to.wrapping_offset(index * axis.to),
                    from.wrapping_offset(index * axis.from),
                );
                match inner {
                    [] => visit(to, from),
                    _ => walk(to, from, inner, visit),
                }
            }
        }
        walk(self.to, self.from, &self.axes, visit);
    }
}
