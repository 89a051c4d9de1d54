//! The tables that a queue keeps from one transform to the next.

use std::any::Any;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use claret::{Buffer, Element, Queue, QueueLocal, Result};

use super::plan::Pass;

const MOST_TABLES: usize = 256;

/// The most bytes that are kept.
pub fn room(queue: &Queue) -> u64 {
    (queue.device().global_mem_size() / 16).min(256 << 20)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Twiddles(Pass),
    /// The two of Bluestein's algorithm, for a signal of this length.
    Chirp(usize),
    Filter(usize),
    /// For a real signal of this length, which is transformed in pairs.
    Turns(usize),
}

struct Entry {
    table: Table,
    bytes: u64,
    buffer: Arc<dyn Any + Send + Sync>,
}

fn kept(queue: &Queue) -> Result<MutexGuard<'_, Vec<Entry>>> {
    static KEPT: QueueLocal<Mutex<Vec<Entry>>> = QueueLocal::new();
    let kept = KEPT.get_or_try_init(queue, || Ok(Mutex::default()))?;
    Ok(kept.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn forget_all(queue: &Queue) -> Result<()> {
    kept(queue).map(|mut entries| entries.clear())
}

/// This is no command, so it waits for none, no failure poisons it, and a recording can keep it.
pub fn upload<E: Element>(queue: &Queue, table: &[E]) -> Result<Buffer<E>> {
    Buffer::builder(queue).upload(table)
}

impl Table {
    /// The queue's copy, or else what `make` gives. Those used longest ago make room for it.
    pub fn get_or_make<E: Element>(
        self,
        queue: &Queue,
        make: impl FnOnce() -> Result<Buffer<E>>,
    ) -> Result<Arc<Buffer<E>>> {
        if let Some(found) = self.find(&mut kept(queue)?) {
            return Ok(found);
        }
        // Making one table may need another, so the lock is not held meanwhile.
        let buffer = Arc::new(make()?);
        let (room, bytes) = (room(queue), (buffer.len() * size_of::<E>()) as u64);
        let mut entries = kept(queue)?;
        // A recording's kernels have yet to compute it, and another thread may have been quicker.
        if bytes <= room && !queue.is_capturing() && self.find::<E>(&mut entries).is_none() {
            let mut taken: u64 = entries.iter().map(|entry| entry.bytes).sum();
            while entries.len() >= MOST_TABLES || taken + bytes > room {
                taken -= entries.remove(0).bytes;
            }
            entries.push(Entry {
                table: self,
                bytes,
                buffer: buffer.clone(),
            });
        }
        Ok(buffer)
    }

    /// Also moves it to the end, where the latest used are.
    fn find<E: Element>(self, entries: &mut [Entry]) -> Option<Arc<Buffer<E>>> {
        let is_it = |entry: &Entry| entry.table == self && entry.buffer.is::<Buffer<E>>();
        let at = entries.iter().rposition(is_it)?;
        entries[at..].rotate_left(1);
        entries.last()?.buffer.clone().downcast().ok()
    }
}
