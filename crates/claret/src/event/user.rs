//! Events that the host sets.

use std::sync::atomic::Ordering;

use claret_sys::{self as sys, cl_int};

use crate::error::{check, created};
use crate::raw::{EventHandle, Origin};
use crate::{Context, Error, Event, Result, Status, Version};

/// An event that the host sets, to hold commands back until then. See [`Queue::after`].
///
/// Dropping it unset fails the commands that wait for it. While any do, OpenCL forbids releasing
/// objects, so whatever is dropped in this context is freed only once the event is set.
///
/// [`Queue::after`]: crate::Queue::after
#[derive(Debug)]
#[must_use = "dropping a user event fails it"]
pub struct UserEvent {
    event: Event,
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
        // SAFETY: the context is alive and has this call, and we take the new reference.
        let event = unsafe {
            let raw = created("clCreateUserEvent", |status| {
                handle.api.clCreateUserEvent(handle.raw(), status)
            })?;
            EventHandle::take(handle, raw, Origin::User(Default::default()))
        };
        Ok(Self {
            event: Event::of_part(event, None),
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
        let context = self.context.handle();
        (context.has_failed_user_event).fetch_or(status < 0, Ordering::SeqCst);
        // SAFETY: the event is a live user event.
        check("clSetUserEventStatus", unsafe {
            context
                .api
                .clSetUserEventStatus(self.event.as_raw(), status)
        })?;
        self.is_set = true;
        if status < 0 {
            // Each queue looks for the commands that this failed, before it takes another.
            context.failures.fetch_add(1, Ordering::AcqRel);
        }
        self.event.last().handle.note_set();
        Ok(())
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        if !self.is_set && self.set(sys::CL_INVALID_EVENT).is_err() {
            // Commands may wait for ever, so nothing of the context may ever be released.
            std::mem::forget(self.context.clone());
        }
    }
}
