//! Command queues.

mod builder;
pub(crate) mod capture;
mod events;
mod local;
mod on_device;
mod ordering;
mod queries;

use std::fmt;
use std::sync::{Arc, Mutex};

use claret_sys::{self as sys, cl_command_queue, cl_command_queue_properties};

use crate::base::{Registry, lock};
use crate::driver::{Owned, compare_by_handle, query};
use crate::objects::queue::capture::Capture;
use crate::order::Timeline;
use crate::order::trace::{Activity, Span};
use crate::{Context, Device, Event, Reference, Result};

pub(crate) use builder::create_handle;
pub use builder::{Level, QueueBuilder};
pub use local::QueueLocal;
pub use on_device::DeviceQueue;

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
///
/// # Methods by task
///
/// To run a kernel, call a function of [`kernels!`](crate::kernels) or
/// [`Kernel::launch`](crate::Kernel::launch).
///
/// | Task | Methods |
/// |---|---|
/// | Make a queue | [`best`](Self::best), [`new`](Self::new), [`builder`](Self::builder), [`from_raw`](Self::from_raw) |
/// | Make a buffer | [`zeroed`](Self::zeroed), [`filled`](Self::filled), [`upload`](Self::upload), [`duplicate`](Self::duplicate), [`uninit`](Self::uninit) |
/// | Move data, and wait | [`write`](Self::write), [`read`](Self::read), [`download`](Self::download), [`write_rect`](Self::write_rect), [`read_rect`](Self::read_rect) |
/// | Move data without waiting | [`write_async`](Self::write_async), [`read_async`](Self::read_async), [`write_owned`](Self::write_owned), [`read_owned`](Self::read_owned), [`write_rect_async`](Self::write_rect_async), [`read_rect_async`](Self::read_rect_async) |
/// | Fill and copy on the device | [`fill`](Self::fill), [`copy`](Self::copy), [`copy_rect`](Self::copy_rect), [`copy_rect_within`](Self::copy_rect_within) |
/// | Use memory in place | [`map`](Self::map), [`map_mut`](Self::map_mut), [`map_overwrite`](Self::map_overwrite), [`map_async`](Self::map_async), [`map_mut_async`](Self::map_mut_async), [`map_overwrite_async`](Self::map_overwrite_async), [`atomics`](Self::atomics) |
/// | Wait and order | [`finish`](Self::finish), [`flush`](Self::flush), [`after`](Self::after), [`record`](Self::record), [`marker`](Self::marker), [`barrier`](Self::barrier) |
/// | Move images | [`write_image`](Self::write_image), [`read_image`](Self::read_image), [`download_image`](Self::download_image), [`write_image_rect`](Self::write_image_rect), [`read_image_rect`](Self::read_image_rect), [`write_image_async`](Self::write_image_async), [`read_image_async`](Self::read_image_async), [`write_image_rect_async`](Self::write_image_rect_async), [`read_image_rect_async`](Self::read_image_rect_async) |
/// | Fill, copy and map images | [`fill_image`](Self::fill_image), [`copy_image`](Self::copy_image), [`copy_image_within`](Self::copy_image_within), [`copy_image_to_buffer`](Self::copy_image_to_buffer), [`copy_buffer_to_image`](Self::copy_buffer_to_image), [`map_image`](Self::map_image), [`map_image_mut`](Self::map_image_mut), [`map_image_async`](Self::map_image_async), [`map_image_mut_async`](Self::map_image_mut_async) |
/// | Place and free memory | [`migrate`](Self::migrate), [`migrate_discarding`](Self::migrate_discarding), [`migrate_image_discarding`](Self::migrate_image_discarding), [`free`](Self::free) |
/// | Run closures, and kernels that follow pointers | [`run_native`](Self::run_native), [`reaching`](Self::reaching) |
/// | Work with other libraries and APIs | [`as_raw`](Self::as_raw), [`lend`](Self::lend), [`lend_mut`](Self::lend_mut), [`lend_image`](Self::lend_image), [`lend_image_mut`](Self::lend_image_mut), [`acquire`](Self::acquire), [`signal_semaphore`](Self::signal_semaphore), [`wait_for_semaphore`](Self::wait_for_semaphore) |
/// | Ask and set | [`context`](Self::context), [`device`](Self::device), [`label`](Self::label), [`set_label`](Self::set_label), [`properties`](Self::properties), [`property_list`](Self::property_list), [`switch_properties`](Self::switch_properties), [`reference_count`](Self::reference_count), [`default_device_queue`](Self::default_device_queue), [`is_capturing`](Self::is_capturing) |
///
/// The features `ndarray` and `image` add the methods that end in `_array` and `_picture`.
#[doc(alias = "cl_command_queue", alias = "CommandQueue")]
#[derive(Clone)]
pub struct Queue {
    state: Arc<QueueState>,
    waits: Option<Arc<[Event]>>,
    recorder: Option<Arc<events::Recorder>>,
    capture: Option<Arc<Capture>>,
    reach: Option<Arc<crate::objects::svm::Reach>>,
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
                    let context = Context::retain(query::queue(api, raw, sys::CL_QUEUE_CONTEXT)?)?;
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
        let queue = Self::of(QUEUES.get_or_insert(raw, make)?);
        crate::objects::checks::fills::prepare(&queue);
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
        self.timeline().queue.flush()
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
        Self::of(self.state.clone())
    }

    fn of(state: Arc<QueueState>) -> Self {
        Self {
            state,
            waits: None,
            recorder: None,
            capture: None,
            reach: None,
        }
    }

    /// The memory of [`reaching`](Self::reaching).
    #[inline]
    pub(crate) fn reach(&self) -> &crate::objects::svm::Reach {
        self.reach.as_deref().unwrap_or_default()
    }

    pub(crate) fn with_reach(&self, reach: Arc<crate::objects::svm::Reach>) -> Self {
        Self {
            reach: Some(reach),
            ..self.clone()
        }
    }

    #[inline]
    pub(crate) fn timeline(&self) -> &Arc<Timeline> {
        &self.state.timeline
    }
}

compare_by_handle!(Queue, |queue: &Queue| queue.timeline().raw());

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Queue")
            .field("label", &self.label())
            .field("device", &self.device().name())
            .field("in_order", &self.timeline().in_order)
            .finish()
    }
}
