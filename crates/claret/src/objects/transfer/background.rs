//! Transfers that own both of their sides, so that a thread of ours can stage them.
//!
//! Their pieces are enqueued over time, on a private queue. Owning the buffer is what keeps a
//! later kernel from overtaking them.

use std::sync::Mutex;

use super::{Direction, Transfer, check_lengths, ring};
use crate::base::promise::promise;
use crate::base::{Workers, lock};
use crate::objects::Command;
use crate::objects::event::StableBox;
use crate::order::OrderedQueue;
use crate::{Buffer, Element, HostData, HostDataMut, Pending, Queue, QueueLocal, Rejected, Result};

/// Two threads for each direction: one is using the ring, and the other is waiting for it.
static STAGERS: Workers = Workers::new("claret-transfer", 4);
/// The private queues beside each queue, while no transfer uses them.
static SPARE_QUEUES: QueueLocal<Mutex<Vec<Queue>>> = QueueLocal::new();

/// A running transfer that gives both sides back, or the refusal that does.
type Started<T, H> = std::result::Result<Pending<(Buffer<T>, H)>, Rejected<(Buffer<T>, H)>>;

impl Queue {
    /// Like [`write_async`](Self::write_async), but takes the buffer too, and gives both back.
    ///
    /// A thread of claret's can then stage ordinary memory, so the call never blocks, and the
    /// transfer is as fast as [`write`](Self::write) whatever is ahead of it.
    ///
    /// ```
    /// # let queue = claret::Queue::best()?;
    /// let writing = queue.write_owned(queue.zeroed(3)?, vec![1u32, 2, 3])?;
    /// let (buffer, data) = writing.wait()?;
    /// assert_eq!(queue.download(&buffer)?, data);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the lengths differ, or `target` is of another context. The error holds both.
    pub fn write_owned<T: Element, H: HostData<T>>(
        &self,
        target: Buffer<T>,
        data: H,
    ) -> Started<T, H> {
        let mut sides = StableBox::new((target, data));
        let (target, data) = sides.get();
        let (lengths, host) = (
            check_lengths("write", data.len(), target.len()),
            data.as_ptr().cast_mut(),
        );
        // SAFETY: `host` points into the data, which is only read.
        unsafe { self.start_with_both(lengths, sides, host.cast(), Direction::ToDevice) }
    }

    /// Like [`read_async`](Self::read_async), but takes the buffer too, and gives both back.
    ///
    /// That lets a large transfer to ordinary memory be as fast as [`read`](Self::read).
    ///
    /// # Errors
    ///
    /// If the lengths differ, or `source` is of another context. The error holds both.
    pub fn read_owned<T: Element, H: HostDataMut<T>>(
        &self,
        source: Buffer<T>,
        data: H,
    ) -> Started<T, H> {
        let mut sides = StableBox::new((source, data));
        let (source, data) = sides.get();
        let (lengths, host) = (
            check_lengths("read", source.len(), data.len()),
            data.as_mut_ptr(),
        );
        // SAFETY: `host` points into the data, and any bits make a `T`.
        unsafe { self.start_with_both(lengths, sides, host.cast(), Direction::ToHost) }
    }

    /// # Safety
    ///
    /// If `lengths` is `Ok`, `host` must be memory of the buffer's size that `sides` owns.
    unsafe fn start_with_both<T: Element, H: Send>(
        &self,
        lengths: Result<()>,
        mut sides: StableBox<(Buffer<T>, H)>,
        host: *mut u8,
        direction: Direction,
    ) -> Started<T, H> {
        let region = sides.get().0.region().clone();
        let size = region.bytes.len();
        // A recording needs the events of the whole transfer now.
        if lengths.is_err()
            || self.is_recording()
            || size < ring::SMALLEST_UPLOAD
            || !ring::worth_staging(self, host)
        {
            // SAFETY: passed on from the caller.
            return unsafe { self.start_owned(lengths, &region, sides, host, direction) };
        }
        let ready = region.root.check_is_of(self.context()).and_then(|()| {
            region.root.allowed.check_host(direction)?;
            let ready = Command::new(self).marker()?;
            ready.flush().and_then(|()| Ok((ready, STAGERS.start()?)))
        });
        let (ready, stagers) = match ready {
            Ok(ready) => ready,
            Err(error) => return Err(error.rejecting(sides.into_inner())),
        };
        let ((delivery, promise), queue, host) =
            (promise(), self.clone(), host.expose_provenance());
        // No thread waits for the earlier commands.
        let watched = ready.clone().wake_on_end(move || {
            stagers.run(move || {
                let host = std::ptr::with_exposed_provenance_mut(host);
                let run = |private: &Queue| {
                    // SAFETY: `sides` is ours until the transfer, which blocks, has ended.
                    unsafe { Transfer::new(private, &region, host, direction) }.run()
                };
                let moved = ready.wait().and_then(|()| queue.with_private_queue(run));
                drop(region);
                delivery.deliver(moved.map(|()| sides.into_inner()));
            });
        });
        // If it cannot be watched, the dropped delivery reports that.
        drop(watched);
        Ok(Pending::of_promise(promise))
    }

    fn with_private_queue(&self, run: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let spares = SPARE_QUEUES.get_or_try_init(self, || Ok(Mutex::default()))?;
        let spare = lock(spares).pop();
        let private = spare.map_or_else(
            || Self::builder(self.context()).device(self.device()).build(),
            Ok,
        )?;
        private.set_label("staging");
        run(&private)?;
        lock(spares).push(private);
        Ok(())
    }
}
