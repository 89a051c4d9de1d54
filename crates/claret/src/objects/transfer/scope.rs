//! Transfers of borrowed memory that overlap other work, within a scope that waits for them.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Mutex;

use super::{Direction, Transfer, check_lengths};
use crate::base::{Sweeps, lock};
use crate::objects::buffer::Region;
use crate::order::Producers;
use crate::{Element, Event, Queue, Result, Slice};

/// Runs `work`, which may start transfers of borrowed slices without waiting for them, and then
/// waits for them all, also if `work` fails or panics.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let (input, mut output) = ([1u32, 2, 3], [0; 3]);
/// let mut buffer = queue.zeroed(3)?;
/// claret::scope(|scope| {
///     scope.write(&queue, &mut buffer, &input)?;
///     queue.fill(&mut buffer.slice_mut(..1)?, 9)?;
///     scope.read(&queue, &buffer, &mut output)?;
///     Ok(())
/// })?;
/// assert_eq!(output, [9, 2, 3]);
/// # claret::Result::Ok(())
/// ```
///
/// The slices stay borrowed until the scope ends:
///
/// ```compile_fail,E0597
/// # let queue = claret::Queue::best()?;
/// # let mut buffer = queue.zeroed::<u32>(3)?;
/// claret::scope(|scope| {
///     let gone = vec![1, 2, 3];
///     scope.write(&queue, &mut buffer, &gone).map(drop)
/// })?;
/// # claret::Result::Ok(())
/// ```
///
/// # Errors
///
/// The error of `work`, or else of the first transfer that failed.
pub fn scope<'env, R>(
    work: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<R>,
) -> Result<R> {
    struct WaitWhenUnwinding<'a>(&'a Mutex<Transfers>);
    impl Drop for WaitWhenUnwinding<'_> {
        fn drop(&mut self) {
            let _ = wait_for_all(self.0);
        }
    }
    let scope = Scope {
        started: Mutex::default(),
        scope: PhantomData,
        env: PhantomData,
    };
    let _guard = WaitWhenUnwinding(&scope.started);
    let (result, transfers) = (work(&scope), wait_for_all(&scope.started));
    result.and_then(|value| transfers.map(|()| value))
}

type Transfers = (Vec<Started>, Sweeps<4>);

fn wait_for_all(started: &Mutex<Transfers>) -> Result<()> {
    let (started, _) = std::mem::take(&mut *lock(started));
    Event::wait_all(started.iter().map(|started| &started.event))?;
    started
        .iter()
        .try_for_each(|started| started.producers.verify())
}

/// Starts transfers of memory that is borrowed until the end of a [`scope`].
pub struct Scope<'scope, 'env: 'scope> {
    started: Mutex<Transfers>,
    /// Invariant, so that neither lifetime can be shortened.
    scope: PhantomData<&'scope mut &'scope ()>,
    env: PhantomData<&'env mut &'env ()>,
}

#[derive(Clone)]
struct Started {
    event: Event,
    producers: Producers,
}

impl Started {
    fn wait(&self) -> Result<()> {
        self.event.wait().and_then(|()| self.producers.verify())
    }
}

impl<'scope> Scope<'scope, '_> {
    /// Starts to copy `data` into `target`, which must be as long.
    ///
    /// # Errors
    ///
    /// As for [`Queue::write_async`].
    pub fn write<T: Element>(
        &'scope self,
        queue: &Queue,
        target: &mut Slice<T>,
        data: &'scope [T],
    ) -> Result<Event> {
        check_lengths("write", data.len(), target.len())?;
        let host = data.as_ptr().cast_mut().cast();
        // SAFETY: `data` is as long as the region, is only read, and outlives the scope.
        Ok(unsafe { self.start(queue, target.region(), host, Direction::ToDevice) }?.event)
    }

    /// Starts to copy `source` into `data`, which must be as long.
    ///
    /// # Errors
    ///
    /// As for [`Queue::read_async`].
    pub fn read<T: Element>(
        &'scope self,
        queue: &Queue,
        source: &Slice<T>,
        data: &'scope mut [T],
    ) -> Result<ScopedRead<'scope, T>> {
        check_lengths("read", source.len(), data.len())?;
        let data = std::ptr::from_mut(data);
        // SAFETY: `data` is as long as the region and outlives the scope. Any bits make a `T`.
        let started =
            unsafe { self.start(queue, source.region(), data.cast(), Direction::ToHost) }?;
        Ok(ScopedRead {
            started,
            data,
            borrow: PhantomData,
        })
    }

    /// # Safety
    ///
    /// `host` must have the region's size, and be the transfer's until the scope ends.
    unsafe fn start(
        &self,
        queue: &Queue,
        region: &Region,
        host: *mut u8,
        direction: Direction,
    ) -> Result<Started> {
        // SAFETY: the scope waits for every transfer in its list.
        let (event, producers) =
            unsafe { Transfer::new(queue, region, host, direction) }.start()?;
        let started = Started { event, producers };
        // A long scope needs to remember only what is running or has failed.
        let matters = |it: &Started| !it.event.has_ended().unwrap_or(false) || it.wait().is_err();
        let (all, sweeps) = &mut *lock(&self.started);
        sweeps.push(all, started.clone(), matters);
        started.event.flush().map(|()| started)
    }
}

/// A running [`Scope::read`]. The scope waits for it if nobody else does.
pub struct ScopedRead<'scope, T> {
    started: Started,
    data: *mut [T],
    borrow: PhantomData<&'scope mut [T]>,
}

// SAFETY: it stands for the exclusive borrow of the data.
unsafe impl<T: Send> Send for ScopedRead<'_, T> {}
// SAFETY: `&self` gives no access to the data.
unsafe impl<T: Send> Sync for ScopedRead<'_, T> {}

impl<'scope, T> ScopedRead<'scope, T> {
    /// The event of the transfer.
    pub fn event(&self) -> &Event {
        &self.started.event
    }

    /// Blocks until the data has arrived, and gives it back before the scope ends.
    ///
    /// # Errors
    ///
    /// If the transfer failed, or a command that the data came from did.
    pub fn wait(self) -> Result<&'scope mut [T]> {
        // SAFETY: the transfer has ended, and this was its exclusive borrow.
        self.started.wait().map(|()| unsafe { &mut *self.data })
    }
}

impl fmt::Debug for Scope<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for ScopedRead<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScopedRead")
            .field("event", self.event())
            .finish_non_exhaustive()
    }
}
