//! An event's queries.

use std::time::Duration;

use claret_sys::{self as sys, cl_command_queue};

use crate::driver::info::{CommandState, CommandType, Query, queries};
use crate::driver::query;
use crate::{Context, Event, QueryAnswer, Queue, Reference, Result, Version};

/// When commands passed each stage, by the device's clock. See [`Event::times`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Times {
    /// When the first was enqueued.
    pub queued: Duration,
    /// When the first was sent to the device.
    pub submitted: Duration,
    /// When the first began to run.
    pub started: Duration,
    /// When the last stopped running.
    pub ended: Duration,
    /// When the kernels that they enqueued on the device had ended too.
    pub completed: Duration,
}

queries! {
    impl Event, by ask;

    /// The kind of the last command.
    pub fn command_type() -> CommandType = CL_EVENT_COMMAND_TYPE;
    /// The driver's count of references to the last command's event.
    pub fn reference_count() -> u32 = CL_EVENT_REFERENCE_COUNT;
    fn raw_queue() -> cl_command_queue = CL_EVENT_COMMAND_QUEUE;
}

impl Event {
    /// How far the slowest of the commands has come. It does not block, or send them to the device.
    ///
    /// # Errors
    ///
    /// [`CommandFailed`](crate::ErrorKind::CommandFailed), with the status, if one has failed.
    #[doc(alias = "clGetEventInfo", alias = "CL_EVENT_COMMAND_EXECUTION_STATUS")]
    pub fn state(&self) -> Result<CommandState> {
        let mut slowest = sys::CL_COMPLETE;
        for part in &self.parts {
            match part.handle.ended()? {
                Some(status) => part.note_end(status)?,
                // If it has ended since the line above, the next call reports that.
                None => slowest = slowest.max(part.handle.status()?.max(sys::CL_RUNNING)),
            }
        }
        Ok(CommandState(slowest))
    }

    /// The event's context.
    ///
    /// # Errors
    ///
    /// As for [`Context::from_raw`].
    #[doc(alias = "CL_EVENT_CONTEXT")]
    pub fn context(&self) -> Result<Context> {
        // SAFETY: the event holds a reference to its context.
        unsafe { Context::from_raw(self.last().handle.context().raw(), Reference::Retain) }
    }

    /// The queue of the last command. A user event has none.
    ///
    /// # Errors
    ///
    /// As for [`Queue::from_raw`].
    #[doc(alias = "CL_EVENT_COMMAND_QUEUE")]
    pub fn queue(&self) -> Result<Option<Queue>> {
        let raw = match &self.last().stamp {
            Some(stamp) => stamp.timeline.raw(),
            None => self.raw_queue()?,
        };
        // SAFETY: the event keeps its queue alive.
        let adopt = || unsafe { Queue::from_raw(raw, Reference::Retain) };
        (!raw.is_null()).then(adopt).transpose()
    }

    /// Waits for the commands, and gives the device's time from the first start to the last end.
    ///
    /// # Errors
    ///
    /// If a command failed, or the queue was not built with
    /// [`profiling`](crate::QueueBuilder::profiling).
    pub fn duration(&self) -> Result<Duration> {
        self.wait()?;
        let started = self.time(sys::CL_PROFILING_COMMAND_START, u64::min)?;
        Ok(self
            .time(sys::CL_PROFILING_COMMAND_END, u64::max)?
            .saturating_sub(started))
    }

    /// Waits for the commands, and gives the time of each stage.
    ///
    /// # Errors
    ///
    /// As for [`duration`](Self::duration).
    #[doc(alias = "clGetEventProfilingInfo")]
    pub fn times(&self) -> Result<Times> {
        self.wait()?;
        let ended = self.time(sys::CL_PROFILING_COMMAND_END, u64::max)?;
        let devices = &self.last().handle.context().devices;
        // Without queues on the device, the two are the same, and not all drivers answer.
        let has_children = devices.iter().all(|device| {
            device.version() >= Version::V2_0
                && device.max_device_queues().is_ok_and(|most| most > 0)
        });
        Ok(Times {
            queued: self.time(sys::CL_PROFILING_COMMAND_QUEUED, u64::min)?,
            submitted: self.time(sys::CL_PROFILING_COMMAND_SUBMIT, u64::min)?,
            started: self.time(sys::CL_PROFILING_COMMAND_START, u64::min)?,
            ended,
            completed: match has_children {
                true => self
                    .time(sys::CL_PROFILING_COMMAND_COMPLETE, u64::max)?
                    .max(ended),
                false => ended,
            },
        })
    }

    /// The time that `choose` picks among those of the parts.
    fn time(&self, name: sys::cl_profiling_info, choose: fn(u64, u64) -> u64) -> Result<Duration> {
        let chosen = self
            .parts
            .iter()
            .map(|part| part.handle.time(name))
            .reduce(|a, b| Ok(choose(a?, b?)));
        chosen
            .unwrap_or(Ok(0))
            .map(Duration::from_nanos)
            .map_err(
                |error| match error.has_status(sys::CL_PROFILING_INFO_NOT_AVAILABLE) {
                    true => error.because("only a queue built with `profiling` times its commands"),
                    false => error,
                },
            )
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        let handle = &self.last().handle;
        // SAFETY: the event is alive, and a `Query` only writes its answer.
        unsafe { query::event(handle.context().api, handle.raw(), query.name) }
    }
}
