//! Another thread's result, to wait for or to await.

use std::pin::Pin;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use crate::base::process::exit::awaited_at_exit;
use crate::base::{JOBS, lock, lock_unless_forked};
use crate::{Error, ErrorKind, Result};

struct Exchange<T> {
    state: Mutex<State<T>>,
    delivered: Condvar,
}

struct State<T> {
    result: Option<Result<T>>,
    waker: Option<Waker>,
}

/// The result of work on another thread. Dropping it lets the work finish and discards the result.
pub(crate) struct Promise<T>(Arc<Exchange<T>>);

/// Hands over its result when it is dropped, so that a job that panics still ends its promise.
pub(crate) struct Delivery<T> {
    result: Option<Result<T>>,
    exchange: Arc<Exchange<T>>,
}

pub(crate) fn promise<T>() -> (Delivery<T>, Promise<T>) {
    let state = Mutex::new(State {
        result: None,
        waker: None,
    });
    let exchange = Arc::new(Exchange {
        state,
        delivered: Condvar::new(),
    });
    (
        Delivery {
            result: None,
            exchange: exchange.clone(),
        },
        Promise(exchange),
    )
}

/// Starts `job`, a build, on a worker thread.
pub(crate) fn offload<T: Send + 'static>(
    job: impl FnOnce() -> Result<T> + Send + 'static,
) -> Promise<T> {
    let (job, (delivery, promise)) = (awaited_at_exit(job), promise());
    match JOBS.start() {
        Ok(jobs) => jobs.run(move || delivery.deliver(job())),
        Err(error) => delivery.deliver(Err(error)),
    }
    promise
}

impl<T> Delivery<T> {
    pub(crate) fn deliver(mut self, result: Result<T>) {
        self.result = Some(result);
    }
}

impl<T> Drop for Delivery<T> {
    fn drop(&mut self) {
        let lost = || {
            Err(Error::new(
                ErrorKind::Io,
                "the thread that was doing the work gave up",
            ))
        };
        let mut state = lock(&self.exchange.state);
        state.result = Some(self.result.take().unwrap_or_else(lost));
        let waker = state.waker.take();
        drop(state);
        waker.into_iter().for_each(Waker::wake);
        self.exchange.delivered.notify_one();
    }
}

impl<T> Promise<T> {
    pub(crate) fn is_ready(&self) -> bool {
        lock_unless_forked(&self.0.state).map_or(true, |state| state.result.is_some())
    }

    pub(crate) fn wait(&mut self) -> Result<T> {
        let mut state = lock_unless_forked(&self.0.state)?;
        loop {
            if let Some(result) = state.take() {
                return result;
            }
            state = self
                .0
                .delivered
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl<T> Drop for Promise<T> {
    /// Drops the waker now. It can keep its whole task alive, and the work may take long.
    fn drop(&mut self) {
        let _waker = lock_unless_forked(&self.0.state).map(|mut state| state.waker.take());
    }
}

impl<T> State<T> {
    /// Takes the result and puts an error in its place, so that asking again does not wait for
    /// ever.
    fn take(&mut self) -> Option<Result<T>> {
        Some(std::mem::replace(
            self.result.as_mut()?,
            Err(already_taken()),
        ))
    }
}

pub(crate) fn already_taken() -> Error {
    Error::invalid("this future has already given its value")
}

impl<T> Future for Promise<T> {
    type Output = Result<T>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<T>> {
        // Cloning and dropping a waker runs the executor's code, so neither is under the lock.
        let mut waker = Some(context.waker().clone());
        let mut state = lock_unless_forked(&self.0.state)?;
        std::mem::swap(&mut state.waker, &mut waker);
        state.take().map_or(Poll::Pending, Poll::Ready)
    }
}
