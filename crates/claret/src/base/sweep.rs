//! When to go through a growing list, and drop the entries that are no longer needed.

/// Says that a sweep is due once the list has doubled since the last, and has `LEAST` entries.
/// Sweeping then takes constant time for each entry, on average.
#[derive(Default)]
pub(crate) struct Sweeps<const LEAST: usize> {
    left_by_last: usize,
}

impl<const LEAST: usize> Sweeps<LEAST> {
    pub(crate) const NEW: Self = Self { left_by_last: 0 };

    #[inline]
    pub(crate) fn is_due(&self, len: usize) -> bool {
        len >= LEAST.max(2 * self.left_by_last)
    }

    /// Call after a sweep that has left `len` entries.
    pub(crate) fn note_done(&mut self, len: usize) {
        self.left_by_last = len;
    }

    /// Adds `entry` to `list`, from which it first drops those that fail `keep` if that is due.
    pub(crate) fn push<T>(&mut self, list: &mut Vec<T>, entry: T, keep: impl FnMut(&T) -> bool) {
        if self.is_due(list.len()) {
            list.retain(keep);
            self.note_done(list.len());
        }
        list.push(entry);
    }
}
