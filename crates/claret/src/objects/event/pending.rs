//! Values that a running command owns.

use std::fmt;
use std::pin::Pin;
use std::ptr::NonNull;
use std::task::{Context, Poll, ready};

use crate::base::promise::{Promise, already_taken};
use crate::order::Producers;
use crate::{Error, Event, Result};

/// A value on the heap that a driver may use through raw pointers. Moving a `Box` would claim
/// that nothing else points into it.
pub(crate) struct StableBox<T>(NonNull<T>);

// SAFETY: it owns its `T` as a `Box` does, and gives no access through `&self`.
unsafe impl<T: Send> Send for StableBox<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send> Sync for StableBox<T> {}

impl<T> StableBox<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(NonNull::from(Box::leak(Box::new(value))))
    }

    /// Call this only before a command uses the value.
    pub(crate) fn get(&mut self) -> &mut T {
        // SAFETY: we own the value.
        unsafe { self.0.as_mut() }
    }

    pub(crate) fn into_inner(self) -> T {
        let this = std::mem::ManuallyDrop::new(self);
        // SAFETY: this is the box from `new`, which `drop` will not free again.
        *unsafe { Box::from_raw(this.0.as_ptr()) }
    }
}

impl<T> Drop for StableBox<T> {
    fn drop(&mut self) {
        // SAFETY: this is the box from `new`.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// A value that a running command uses. [`wait`](Self::wait) or `.await` gives it back.
///
/// Dropping it does not block: the value is dropped once the command has ended.
#[must_use = "the value comes back from `wait` or `.await`"]
pub struct Pending<T: Send + 'static>(Work<T>);

enum Work<T: Send + 'static> {
    Command(InUse<T>),
    /// A thread of ours enqueues the commands, and has the value.
    Thread(Promise<T>),
}

struct InUse<T: Send + 'static> {
    value: Option<StableBox<T>>,
    event: Event,
    producers: Producers,
}

impl<T: Send + 'static> Pending<T> {
    /// `value` is in use until `event` ends, and is then good unless one of `producers` has failed.
    pub(crate) fn new(value: StableBox<T>, event: Event, producers: Producers) -> Self {
        // A failure to flush shows again when the event is waited for.
        let _ = event.flush();
        Self(Work::Command(InUse {
            value: Some(value),
            event,
            producers,
        }))
    }

    /// A `Pending` that keeps `value` for the command that was `started`. If that was refused, the
    /// error gives `value` back.
    pub(crate) fn or_rejected(
        value: StableBox<T>,
        started: Result<(Event, Producers)>,
    ) -> std::result::Result<Self, Rejected<T>> {
        match started {
            Ok((event, producers)) => Ok(Self::new(value, event, producers)),
            Err(error) => Err(error.rejecting(value.into_inner())),
        }
    }

    pub(crate) fn of_promise(promise: Promise<T>) -> Self {
        Self(Work::Thread(promise))
    }

    /// The event of the command. A transfer that a thread stages piece by piece has none.
    pub fn event(&self) -> Option<&Event> {
        match &self.0 {
            Work::Command(in_use) => Some(&in_use.event),
            Work::Thread(_) => None,
        }
    }

    /// Whether [`wait`](Self::wait) would return at once.
    ///
    /// # Errors
    ///
    /// If the driver cannot tell.
    pub fn has_ended(&self) -> Result<bool> {
        match &self.0 {
            Work::Command(in_use) => in_use.event.has_ended(),
            Work::Thread(promise) => Ok(promise.is_ready()),
        }
    }

    /// Blocks until the command has ended, and gives the value back.
    ///
    /// # Errors
    ///
    /// If the command failed, or one that the data came from did.
    pub fn wait(mut self) -> Result<T> {
        match &mut self.0 {
            Work::Command(in_use) => in_use.event.wait().and_then(|()| in_use.take()),
            Work::Thread(promise) => promise.wait(),
        }
    }
}

impl<T: Send + 'static> InUse<T> {
    /// Call it once the command has ended.
    fn take(&mut self) -> Result<T> {
        let value = self.value.take().ok_or_else(already_taken)?;
        self.producers.verify().map(|()| value.into_inner())
    }
}

impl<T: Send + 'static> Drop for InUse<T> {
    fn drop(&mut self) {
        if let Some(value) = self.value.take()
            && !self.event.has_ended().unwrap_or(false)
        {
            self.event.keep_alive(value);
        }
    }
}

impl<T: Send + 'static> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        match &mut self.get_mut().0 {
            Work::Command(in_use) => {
                ready!(Pin::new(&mut in_use.event).poll(context))?;
                Poll::Ready(in_use.take())
            }
            Work::Thread(promise) => Pin::new(promise).poll(context),
        }
    }
}

impl<T: Send + 'static> Unpin for Pending<T> {}

impl<T: Send + 'static> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending")
            .field("event", &self.event())
            .finish_non_exhaustive()
    }
}

/// The error of a call that took a value, with that value. `?` turns it into an [`Error`].
pub struct Rejected<T> {
    /// Why the call failed.
    pub error: Error,
    /// The value that the call was given.
    pub value: T,
}

impl Error {
    /// This error, with the `value` that the failed call gives back.
    pub(crate) fn rejecting<T>(self, value: T) -> Rejected<T> {
        Rejected { error: self, value }
    }
}

impl<T> From<Rejected<T>> for Error {
    fn from(rejected: Rejected<T>) -> Self {
        rejected.error
    }
}

impl<T> fmt::Display for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<T> fmt::Debug for Rejected<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.error, f)
    }
}

impl<T> std::error::Error for Rejected<T> {}
