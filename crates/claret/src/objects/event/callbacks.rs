//! Closures that run when an event reaches a state.

use std::sync::{Arc, Mutex};

use crate::base::{JOBS, lock};
use crate::driver::info::CommandState;
use crate::{Error, Event, Result};

impl Event {
    /// Sends the commands to the device, and calls `job` with their outcome once all have ended.
    ///
    /// `job` runs once, on a thread of claret's, and may call anything.
    ///
    /// ```
    /// # let queue = claret::Queue::best()?;
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// queue.marker()?.on_end(move |outcome| sender.send(outcome).unwrap())?;
    /// receiver.recv().unwrap()?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// It may run after the caller has returned, so it cannot borrow:
    ///
    /// ```compile_fail,E0373
    /// # let queue = claret::Queue::best()?;
    /// let mut ended = false;
    /// queue.marker()?.on_end(|_| ended = true)?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the queue cannot be flushed, or no thread can be started.
    #[doc(alias = "clSetEventCallback")]
    pub fn on_end(&self, job: impl FnOnce(Result<()>) + Send + 'static) -> Result<()> {
        self.flush()?;
        let shares =
            std::iter::repeat_n(Arc::new(Mutex::new((self.clone(), job))), self.parts.len());
        self.parts.iter().zip(shares).try_for_each(|(part, share)| {
            part.handle.on_end(&JOBS, move |_| {
                if let Some(Ok((event, job))) = Arc::into_inner(share).map(Mutex::into_inner) {
                    job(event.wait());
                }
            })
        })
    }

    /// As [`on_end`](Self::on_end), but as soon as the first command has reached `state`.
    ///
    /// If the commands fail before that, `job` is given the failure.
    ///
    /// # Errors
    ///
    /// Also if `state` is not one of the four, or the driver cannot report it.
    pub fn on_state(
        &self,
        state: CommandState,
        job: impl FnOnce(Result<()>) + Send + 'static,
    ) -> Result<()> {
        match state {
            CommandState::COMPLETE => return self.on_end(job),
            CommandState::QUEUED => return JOBS.start().map(|workers| workers.run(|| job(Ok(())))),
            CommandState::SUBMITTED | CommandState::RUNNING => {}
            other => {
                return Err(Error::invalid(format!(
                    "{other} is not a state of a command"
                )));
            }
        }
        let job = Arc::new(Mutex::new(Some(job)));
        let run = move |outcome| {
            let job = lock(&job).take();
            job.into_iter()
                .zip([outcome])
                .for_each(|(job, outcome)| job(outcome));
        };
        let (workers, at_end) = (JOBS.start()?, run.clone());
        let user_wait = self.parts[0].handle.user_wait().cloned();
        let signal = move |status| {
            let status = user_wait.and_then(|wait| wait.failure()).unwrap_or(status);
            workers.run(move || match status {
                ..0 => run(Err(Error::command_failed(status))),
                _ => run(Ok(())),
            });
        };
        self.parts[0].handle.signal_at(state.0, Box::new(signal))?;
        // Only the callback for the end is certain to be made.
        self.on_end(at_end)
    }
}
