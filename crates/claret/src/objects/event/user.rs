//! Events that the host sets.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use claret_sys::{self as sys, cl_int};

use crate::base::error::DROPPED_UNSET;
use crate::base::{check, created, refuse_fork};
use crate::driver::{EventHandle, Origin, UserWait};
use crate::{Context, Error, Event, Result, Status, Version};

/// An event that the host sets, to hold commands back until then. See [`Queue::after`].
///
/// Dropping it unset [fails](Self::fail) the commands that wait for it. Whatever those may be using
/// is freed only once the event is set.
///
/// [`Queue::after`]: crate::Queue::after
#[derive(Debug)]
#[must_use = "dropping a user event fails it"]
pub struct UserEvent {
    event: Event,
    wait: Arc<UserWait>,
    is_set: bool,
    context: Context,
}

impl UserEvent {
    /// Makes an unset event.
    ///
    /// # Errors
    ///
    /// On OpenCL 1.0.
    #[doc(alias = "clCreateUserEvent")]
    pub fn new(context: &Context) -> Result<Self> {
        let handle = context.handle();
        handle.require(Version::V1_1, "a user event")?;
        // SAFETY: the context is alive and has this call.
        let raw = created("clCreateUserEvent", |status| unsafe {
            handle.api.clCreateUserEvent(handle.raw(), status)
        })?;
        let wait = handle.user_events.add_event();
        // SAFETY: the new reference is ours.
        let event =
            unsafe { EventHandle::take(raw, Origin::User(handle.clone()), Some(wait.clone())) };
        Ok(Self {
            event: Event::of_part(event, None),
            wait,
            is_set: false,
            context: context.clone(),
        })
    }

    /// The event to wait for.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Lets the waiting commands run.
    ///
    /// # Errors
    ///
    /// If the driver refuses. The event is then failed.
    #[doc(alias = "clSetUserEventStatus")]
    pub fn complete(mut self) -> Result<()> {
        self.set(sys::CL_COMPLETE)
    }

    /// Fails the waiting commands with `status`, which must be negative.
    ///
    /// Their events report the failure, what they write is poisoned, and closures among them are
    /// not called. But the device still runs the others, in their usual order, because drivers
    /// crash when they are asked to cancel a command.
    ///
    /// # Errors
    ///
    /// If `status` is not negative or the driver refuses. The event is failed all the same.
    pub fn fail(mut self, status: Status) -> Result<()> {
        match status.0 {
            ..0 => self.set(status.0),
            other => Err(Error::invalid(format!(
                "a failure's status must be negative, not {other}"
            ))),
        }
    }

    fn set(&mut self, status: cl_int) -> Result<()> {
        refuse_fork()?;
        let context = self.context.handle();
        if status < 0 {
            context.user_events.fail(&self.wait, status);
            // Each queue looks for the commands that this failed, before it takes another.
            context.failures.fetch_add(1, Ordering::AcqRel);
        }
        // SAFETY: the event is a live user event.
        check("clSetUserEventStatus", unsafe {
            (context.api).clSetUserEventStatus(self.event.as_raw(), sys::CL_COMPLETE)
        })?;
        self.is_set = true;
        context.user_events.note_set(&self.wait);
        Ok(())
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        if !self.is_set && self.set(DROPPED_UNSET).is_err() {
            // Commands may wait for ever, so nothing of the context may ever be released.
            std::mem::forget(self.context.clone());
        }
    }
}
