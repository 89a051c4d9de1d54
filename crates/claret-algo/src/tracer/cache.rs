//! The programs that a queue has ready.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHasher};

use crate::expr::trace::Line;

/// A program can take several MiB of the driver's memory.
const MOST_PROGRAMS: usize = 256;
/// Of programs that differ only in their constants. A loop over values then displaces no others.
const MOST_OF_A_SHAPE: usize = 32;

/// A module's address, the work-group size asked for, and the trace.
pub(super) type Key = (usize, usize, Vec<Line>);

/// When it is full, it forgets the program that has gone unused for longest.
pub(super) struct Cache<P> {
    entries: FxHashMap<Key, Entry<P>>,
    /// Counts the look-ups and insertions.
    clock: u64,
}

struct Entry<P> {
    program: Arc<P>,
    shape: u64,
    last_used: u64,
}

impl<P> Cache<P> {
    pub(super) fn new() -> Self {
        Self {
            entries: FxHashMap::default(),
            clock: 0,
        }
    }

    pub(super) fn get(&mut self, key: &Key) -> Option<Arc<P>> {
        let entry = self.entries.get_mut(key)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Some(Arc::clone(&entry.program))
    }

    /// Returns the program that had to make room.
    pub(super) fn insert(&mut self, key: Key, program: Arc<P>) -> Option<Arc<P>> {
        self.clock += 1;
        let (shape, last_used) = (shape_of(&key), self.clock);
        self.entries.insert(
            key,
            Entry {
                program,
                shape,
                last_used,
            },
        );
        let alike = || {
            self.entries
                .iter()
                .filter(|(_, entry)| entry.shape == shape)
        };
        let (oldest, _) = if alike().count() > MOST_OF_A_SHAPE {
            alike().min_by_key(|(_, entry)| entry.last_used)?
        } else if self.entries.len() > MOST_PROGRAMS {
            self.entries
                .iter()
                .min_by_key(|(_, entry)| entry.last_used)?
        } else {
            return None;
        };
        self.entries
            .remove(&oldest.clone())
            .map(|entry| entry.program)
    }
}

/// A hash of all but the constants.
fn shape_of((module, group, lines): &Key) -> u64 {
    let mut hasher = FxHasher::default();
    (module, group).hash(&mut hasher);
    for line in lines
        .iter()
        .filter(|line| !matches!(line, Line::Literal(..)))
    {
        line.hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scalar::Type;

    fn key(module: usize, constant: u64) -> Key {
        (module, 1, vec![Line::Literal(Type::U64, constant)])
    }

    #[test]
    fn a_loop_over_constants_displaces_only_its_own_programs() {
        let mut cache = Cache::new();
        cache.insert(key(0, 0), Arc::new(()));
        for constant in 0..1000 {
            cache.insert(key(1, constant), Arc::new(()));
        }
        assert_eq!(cache.entries.len(), 1 + MOST_OF_A_SHAPE);
        assert!(cache.get(&key(0, 0)).is_some() && cache.get(&key(1, 999)).is_some());
    }

    #[test]
    fn a_full_cache_keeps_the_program_that_is_in_use() {
        let mut cache = Cache::new();
        for module in 0..1000 {
            cache.insert(key(module, 0), Arc::new(()));
            assert!(cache.get(&key(0, 0)).is_some());
        }
        assert_eq!(cache.entries.len(), MOST_PROGRAMS);
    }
}
