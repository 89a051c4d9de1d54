//! Transfers that hand the user's own memory to the driver.

use claret_sys::cl_int;

use super::{Direction, ring};
use crate::driver::Enqueue;
use crate::objects::{Command, MayBlock, Use, WithEvent};
use crate::order::Producers;
use crate::{Event, Queue, Result};

/// A transfer up to this size may block inside the driver, which is faster than an event. Other
/// threads cannot use the queue meanwhile.
pub(crate) const LARGEST_BLOCKING: usize = 1 << 20;

/// The parts of a transfer, as calls of one C function.
pub(super) struct Direct<'a, I> {
    pub(super) queue: &'a Queue,
    pub(super) used: Use<'a>,
    pub(super) call: &'static str,
    /// Each is its size and a call that passes all of its argument, `blocking` included, to the C
    /// function.
    pub(super) parts: I,
}

impl<I: Iterator<Item = (usize, F)>, F: FnMut(Enqueue) -> cl_int> Direct<'_, I> {
    /// Runs the transfer of `size` bytes at `host`, and returns once that memory is out of use.
    ///
    /// # Safety
    ///
    /// As for [`Self::start`].
    pub(super) unsafe fn run(self, host: *const u8, size: usize) -> Result<()> {
        let command = match ring::worth_staging(self.queue, host) {
            // A GPU's driver may spin until earlier commands end, to move pageable memory then.
            true => Command::begin_when_clear(self.queue, self.used.clone()),
            false => Command::begin(self.queue, &mut [self.used.clone()]),
        }?;
        // SAFETY: passed on from the caller.
        let (event, producers) = unsafe { self.enqueue(command, size <= LARGEST_BLOCKING) }?;
        Event::wait_all(&event)?;
        producers.verify()
    }

    /// Enqueues the whole transfer. After an error no part of it is running.
    ///
    /// # Safety
    ///
    /// The parts must stay within `used`, and their host memory be theirs until they have ended.
    pub(super) unsafe fn start(self) -> Result<(Event, Producers)> {
        let (queue, command) = (
            self.queue,
            Command::begin(self.queue, &mut [self.used.clone()])?,
        );
        // SAFETY: passed on from the caller.
        let (event, producers) = unsafe { self.enqueue(command, false) }?;
        Ok((event.map_or_else(|| queue.marker(), Ok)?, producers))
    }

    /// # Safety
    ///
    /// As for [`Self::start`].
    unsafe fn enqueue(
        self,
        mut command: Command<'_>,
        may_block: bool,
    ) -> Result<(Option<Event>, Producers)> {
        let producers = match Direction::of(self.used.access) {
            Direction::ToDevice => Producers::default(),
            Direction::ToHost => command.producers(),
        };
        let mut running: Option<Event> = None;
        for (size, part) in self.parts {
            command.moving(size);
            // SAFETY: passed on from the caller.
            let part = unsafe {
                match may_block {
                    true => command.enqueue(MayBlock, self.call, part),
                    false => command.enqueue(WithEvent, self.call, part).map(Some),
                }
            };
            match part {
                Ok(Some(part)) => Event::gather(&mut running, part),
                Ok(None) => {}
                Err(error) => {
                    drop(command);
                    let _ = Event::wait_all(&running);
                    return Err(error);
                }
            }
        }
        Ok((running, producers))
    }
}
