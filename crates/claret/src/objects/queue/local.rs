//! Values kept for each queue, as thread-locals are for each thread.

use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Error, Queue, Result};

/// The slots in the first segment. Each further segment is twice as large, and none ever moves.
const FIRST_SEGMENT: usize = 16;
const SEGMENTS: usize = 20;

type Slot = OnceLock<Box<dyn Any + Send + Sync>>;

#[derive(Default)]
pub(super) struct Locals([OnceLock<Box<[Slot]>>; SEGMENTS]);

impl Locals {
    #[inline]
    fn slot(&self, number: usize) -> Option<&Slot> {
        let place = number + FIRST_SEGMENT;
        let segment = (place / FIRST_SEGMENT).ilog2() as usize;
        let length = FIRST_SEGMENT << segment;
        let slots = self
            .0
            .get(segment)?
            .get_or_init(|| (0..length).map(|_| Slot::new()).collect());
        slots.get(place - length)
    }
}

/// A `static` that has one value for each queue, for libraries that keep kernels or scratch memory.
///
/// Reading takes no lock. The value is dropped with its queue, so it must not hold that queue.
///
/// ```
/// use claret::{Buffer, Queue, QueueLocal};
///
/// static WEIGHTS: QueueLocal<Buffer<f32>> = QueueLocal::new();
///
/// let queue = Queue::best()?;
/// let weights = WEIGHTS.get_or_try_init(&queue, || queue.upload(&[0.25, 0.5, 0.25]))?;
/// assert_eq!(weights.len(), 3);
/// # claret::Result::Ok(())
/// ```
pub struct QueueLocal<T> {
    number: OnceLock<usize>,
    value: PhantomData<fn() -> T>,
}

impl<T: Send + Sync + 'static> QueueLocal<T> {
    /// A local that no queue has a value for yet.
    pub const fn new() -> Self {
        Self {
            number: OnceLock::new(),
            value: PhantomData,
        }
    }

    /// The value for `queue`, made by `init` if there is none.
    ///
    /// Threads that race may each run `init`, and all get the one value that is kept.
    ///
    /// # Errors
    ///
    /// The error of `init`. The next call tries again.
    #[inline]
    pub fn get_or_try_init<'q>(
        &'static self,
        queue: &'q Queue,
        init: impl FnOnce() -> Result<T>,
    ) -> Result<&'q T> {
        static NEXT_NUMBER: AtomicUsize = AtomicUsize::new(0);
        let number = *self
            .number
            .get_or_init(|| NEXT_NUMBER.fetch_add(1, Ordering::Relaxed));
        let exhausted = || Error::invalid("a program can have about 16 million queue-local values");
        let slot = queue.state.locals.slot(number).ok_or_else(exhausted)?;
        if slot.get().is_none() {
            let _ = slot.set(Box::new(init()?));
        }
        slot.get()
            .and_then(|value| value.downcast_ref())
            .ok_or_else(exhausted)
    }
}

impl<T: Send + Sync + 'static> Default for QueueLocal<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for QueueLocal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueueLocal").finish_non_exhaustive()
    }
}
