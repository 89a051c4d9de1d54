//! Callbacks, queries and user events. [`Event`] itself, and waiting for one, are in
//! `order/event/`.

mod callbacks;
mod pending;
mod queries;
mod user;

use claret_sys::{self as sys, cl_command_queue, cl_event};

use crate::base::check;
use crate::driver::{EventHandle, Handle, Origin, Owned, query};
use crate::{Context, Event, Reference, Result};

pub(crate) use pending::StableBox;
pub use pending::{Pending, Rejected};
pub use queries::Times;
pub use user::UserEvent;

impl Event {
    /// Wraps another library's event, and flushes the queue that it belongs to.
    ///
    /// # Errors
    ///
    /// If the event does not tell its context, as on OpenCL 1.0 drivers that know no queue for it.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid event of the OpenCL library that claret opened, and its queue must be
    /// valid too. The wrapper keeps that queue alive.
    ///
    /// If it is a user event, or waits for one, claret cannot protect you as it does with a
    /// [`UserEvent`]. Drop nothing that a command behind it uses until it is set, and do not fail
    /// it, which crashes some drivers.
    #[doc(alias = "clRetainEvent")]
    pub unsafe fn from_raw(raw: cl_event, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the event, its queue and so its context.
        unsafe {
            reference.adopt(raw, |api| {
                let queue: cl_command_queue = query::event(api, raw, sys::CL_EVENT_COMMAND_QUEUE)?;
                let context = match queue.is_null() {
                    true => query::event(api, raw, sys::CL_EVENT_CONTEXT)?,
                    false => {
                        check("clFlush", api.clFlush(queue))?;
                        query::queue(api, queue, sys::CL_QUEUE_CONTEXT)?
                    }
                };
                let context = Context::retain(context)?;
                let context = context.handle().clone();
                let queue = (!queue.is_null()).then(|| Owned::retain(&context, queue));
                let origin = Origin::Foreign {
                    _queue: queue.transpose()?,
                    context,
                };
                raw.retain(api)?;
                Ok(Self::of_part(EventHandle::take(raw, origin, None), None))
            })
        }
    }
}
