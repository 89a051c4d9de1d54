//! Events as futures, on any executor.

use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use claret_sys::cl_int;

use super::Part;
use crate::base::promise::{Promise, promise};
use crate::base::refuse_fork;
use crate::driver::Waiting;
use crate::{Error, ErrorKind, Event, Result};

/// How long a future polls a GPU before it sleeps. Being woken costs about as long.
const POLL_TIME: Duration = Duration::from_micros(50);
/// Behind more commands than this, polling is unlikely to see the end.
const SHORT_BACKLOG: usize = 4;

/// How far one future has come through its event's parts.
#[derive(Default)]
pub(super) struct Progress {
    ended: usize,
    failure: Option<Error>,
    /// Set once the next part is being watched.
    watched: Option<Promise<cl_int>>,
}

fn lost() -> Error {
    Error::new(
        ErrorKind::Driver,
        "the driver cannot tell whether a command has ended",
    )
}

impl Progress {
    fn poll_part(&mut self, part: &Part, context: &mut Context<'_>) -> Poll<Result<cl_int>> {
        if let Some(watched) = &mut self.watched {
            return match Pin::new(watched).poll(context) {
                Poll::Pending => {
                    (part.handle.ended()?).map_or(Poll::Pending, |it| Poll::Ready(Ok(it)))
                }
                ready => ready,
            };
        }
        part.flush()?;
        let near = part
            .stamp
            .as_ref()
            .is_some_and(|stamp| stamp.timeline.backlog() <= SHORT_BACKLOG);
        let limit = if near && part.waiting() == Waiting::PollThenSleep {
            POLL_TIME
        } else {
            Duration::ZERO
        };
        if let Some(status) = part.handle.poll_for(limit)? {
            return Poll::Ready(Ok(status));
        }
        let (delivery, mut watched) = promise();
        // This leaves the waker with the promise, before the watcher can deliver.
        let pending = Pin::new(&mut watched).poll(context);
        (part.handle).wake_on_end(move |status| delivery.deliver(status.ok_or_else(lost)))?;
        self.watched = Some(watched);
        pending
    }
}

impl Future for Event {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        refuse_fork()?;
        let Self { parts, progress } = self.get_mut();
        while let Some(part) = parts.get(progress.ended) {
            let status = ready!(progress.poll_part(part, context))?;
            progress.failure = progress.failure.take().or(part.note_end(status).err());
            progress.watched = None;
            progress.ended += 1;
        }
        Poll::Ready(progress.failure.clone().map_or(Ok(()), Err))
    }
}
