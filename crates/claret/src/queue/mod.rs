//! Command queues.

mod builder;
mod events;
mod local;
mod on_device;
mod queries;

use std::fmt;
use std::sync::{Arc, Mutex};

pub(crate) use builder::create_handle;
pub use builder::{Level, QueueBuilder};
use claret_sys::{self as sys, cl_command_queue, cl_command_queue_properties};
pub use local::QueueLocal;
pub use on_device::DeviceQueue;

use crate::command_buffer::Capture;
use crate::order::Timeline;
use crate::raw::{Owned, query};
use crate::registry::Registry;
use crate::sync::lock;
use crate::trace::{Activity, Span};
use crate::{Context, Device, Event, Reference, Result};

static QUEUES: Registry<QueueState> = Registry::new();

/// Where commands are sent to a device.
///
/// Commands that use the same memory run in the order in which they were called, on any queues
/// of one context. Clones are the same queue.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let mut numbers = queue.upload(&[1u32, 2, 3, 4])?;
/// queue.fill(&mut numbers.slice_mut(2..)?, 9)?;
/// assert_eq!(queue.download(&numbers)?, [1, 2, 9, 9]);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_command_queue", alias = "CommandQueue")]
#[derive(Clone)]
pub struct Queue {
    state: Arc<QueueState>,
    waits: Option<Arc<[Event]>>,
    recorder: Option<Arc<events::Recorder>>,
    capture: Option<Arc<Capture>>,
    reach: Option<Arc<crate::svm::Reach>>,
}

struct QueueState {
    locals: local::Locals,
    label: Mutex<Option<String>>,
    timeline: Arc<Timeline>,
    device: Device,
    context: Context,
}

impl QueueState {
    fn new(
        context: Context,
        device: Device,
        queue: Owned<cl_command_queue>,
        properties: cl_command_queue_properties,
    ) -> Self {
        let in_order = properties & sys::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
        Self {
            locals: local::Locals::default(),
            label: Mutex::default(),
            timeline: Timeline::new(queue, &device, in_order),
            device,
            context,
        }
    }
}

impl Drop for QueueState {
    fn drop(&mut self) {
        let _ = self.timeline.retire();
    }
}

impl Queue {
    /// A queue on [`Device::best`], in a new context.
    ///
    /// # Errors
    ///
    /// If there is no driver or no fitting device; the message says what to install or lists the
    /// devices.
    pub fn best() -> Result<Self> {
        Self::new(&Context::new(&Device::best()?)?)
    }

    /// An in-order queue on the first device of `context`.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    pub fn new(context: &Context) -> Result<Self> {
        Self::builder(context).build()
    }

    /// Starts a queue with other settings.
    pub fn builder(context: &Context) -> QueueBuilder {
        QueueBuilder::new(context)
    }

    /// Wraps a raw queue, with its context and device. While a wrapper of it lives, this gives
    /// that same queue.
    ///
    /// # Errors
    ///
    /// If the queue does not answer the basic queries.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid host queue of the OpenCL library that claret opened, and must not be
    /// switched to out-of-order while it is wrapped.
    #[doc(alias = "clRetainCommandQueue")]
    pub unsafe fn from_raw(raw: cl_command_queue, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the queue, whose context and device are then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                Self::register(raw, || {
                    let context = Context::from_raw(
                        query::queue(api, raw, sys::CL_QUEUE_CONTEXT)?,
                        Reference::Retain,
                    )?;
                    let device =
                        context.device_of(query::queue(api, raw, sys::CL_QUEUE_DEVICE)?)?;
                    let properties = query::queue(api, raw, sys::CL_QUEUE_PROPERTIES)?;
                    let queue = Owned::retain(context.handle(), raw)?;
                    let state = QueueState::new(context, device, queue, properties);
                    state.timeline.expose();
                    Ok(state)
                })
            })
        }
    }

    fn register(raw: cl_command_queue, make: impl FnOnce() -> Result<QueueState>) -> Result<Self> {
        let queue = Self {
            state: QUEUES.get_or_insert(raw, make)?,
            waits: None,
            recorder: None,
            capture: None,
            reach: None,
        };
        crate::checks::fills::prepare(&queue);
        Ok(queue)
    }

    /// The raw handle, valid while `self` lives. [`lend`](Self::lend) gives memory to use on it.
    pub fn as_raw(&self) -> cl_command_queue {
        self.timeline().expose();
        self.timeline().raw()
    }

    /// The queue's context.
    #[doc(alias = "CL_QUEUE_CONTEXT")]
    #[inline]
    pub fn context(&self) -> &Context {
        &self.state.context
    }

    /// The device that runs the commands.
    #[doc(alias = "CL_QUEUE_DEVICE")]
    #[inline]
    pub fn device(&self) -> &Device {
        &self.state.device
    }

    /// Names the queue in traces and in its `Debug` form.
    pub fn set_label(&self, label: &str) {
        *lock(&self.state.label) = Some(label.into());
        if let Some(track) = &self.timeline().track {
            track.rename(label);
        }
    }

    /// The name from [`set_label`](Self::set_label).
    pub fn label(&self) -> Option<String> {
        lock(&self.state.label).clone()
    }

    /// Sends all commands so far to the device, without waiting for them.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clFlush")]
    pub fn flush(&self) -> Result<()> {
        self.timeline().flush_all()
    }

    /// Waits until all commands so far have ended. A long wait sleeps.
    ///
    /// # Errors
    ///
    /// [`CommandFailed`](crate::ErrorKind::CommandFailed) if a command failed and no wait has
    /// reported that yet.
    #[doc(alias = "clFinish")]
    pub fn finish(&self) -> Result<()> {
        let span = Span::new(Activity::Wait, "finish", None);
        let finished = self.timeline().finish();
        drop(span);
        self.timeline().update_trace();
        finished
    }

    /// Whether commands are being recorded for a [`CommandBuffer`](crate::CommandBuffer), and not
    /// run. A library whose launches depend on state that it keeps on the host should ask.
    #[inline]
    pub fn is_capturing(&self) -> bool {
        self.capture.is_some()
    }

    #[inline]
    pub(crate) fn capture(&self) -> Option<&Capture> {
        self.capture.as_deref()
    }

    pub(crate) fn capturing(&self, capture: Arc<Capture>) -> Self {
        Self {
            capture: Some(capture),
            ..self.plain()
        }
    }

    /// The same queue, with nothing added to its commands.
    pub(crate) fn plain(&self) -> Self {
        Self {
            state: self.state.clone(),
            waits: None,
            recorder: None,
            capture: None,
            reach: None,
        }
    }

    /// The memory of [`reaching`](Self::reaching).
    #[inline]
    pub(crate) fn reach(&self) -> &crate::svm::Reach {
        self.reach.as_deref().unwrap_or_default()
    }

    pub(crate) fn with_reach(&self, reach: Arc<crate::svm::Reach>) -> Self {
        Self {
            reach: Some(reach),
            ..self.clone()
        }
    }

    /// Whether commands wait for nothing but what their memory asks for.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.waits.is_none() && self.capture.is_none() && self.reach().is_empty()
    }

    #[inline]
    pub(crate) fn timeline(&self) -> &Arc<Timeline> {
        &self.state.timeline
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        self.timeline().raw() == other.timeline().raw()
    }
}

impl Eq for Queue {}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue")
            .field("label", &self.label())
            .field("device", &self.device().name())
            .field("in_order", &self.timeline().in_order)
            .finish()
    }
}
