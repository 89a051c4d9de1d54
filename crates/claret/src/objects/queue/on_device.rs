//! Queues that kernels enqueue kernels on.

use std::fmt;
use std::sync::Arc;

use claret_sys::{self as sys, cl_command_queue};

use super::builder::create_handle;
use crate::base::{check, lock};
use crate::driver::info::{EnqueueCapabilities, Query, QueueProperties, queries};
use crate::driver::{Owned, compare_by_handle, query};
use crate::{
    Arg, Argument, Context, Device, Error, QueryAnswer, Queue, Reference, Result, Version,
};

/// A queue that kernels send kernels to: a `queue_t` argument, or what `get_default_queue()` gives.
///
/// The host cannot send commands to it:
///
/// ```compile_fail,E0599
/// # let context = claret::Queue::best()?.context().clone();
/// let queue = claret::Queue::builder(&context).build_on_device(None)?;
/// queue.upload(&[1u32])?;
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "CL_QUEUE_ON_DEVICE", alias = "queue_t")]
#[derive(Clone)]
pub struct DeviceQueue {
    pub(crate) handle: Arc<Owned<cl_command_queue>>,
    device: Device,
    context: Context,
}

queries! {
    impl DeviceQueue, by ask;

    /// The queue's size in bytes.
    pub fn size() -> u32 = CL_QUEUE_SIZE;
    /// The queue's settings.
    pub fn properties() -> QueueProperties = CL_QUEUE_PROPERTIES;
    /// The driver's count of references. All clones of one `DeviceQueue` share one.
    pub fn reference_count() -> u32 = CL_QUEUE_REFERENCE_COUNT;
}

queries! {
    impl Queue, by ask;

    fn raw_default_queue() -> cl_command_queue = CL_QUEUE_DEVICE_DEFAULT [V2_1];
}

impl DeviceQueue {
    pub(super) fn new(
        context: Context,
        device: Device,
        properties: QueueProperties,
        size: Option<u32>,
    ) -> Result<Self> {
        device.require(Version::V2_0, "a queue on the device")?;
        if device.max_device_queues()? == 0 {
            let message = format!("{device} has no queues on the device");
            return Err(Error::unsupported(message));
        }
        let most = device.device_queue_max_size()?;
        if let Some(size) = size.filter(|size| !(1..=most).contains(size)) {
            let message = format!("a queue of {size} bytes; {device} allows 1 to {most}");
            return Err(Error::invalid(message));
        }
        let properties = properties | QueueProperties::ON_DEVICE | QueueProperties::OUT_OF_ORDER;
        let size = size.map(|size| [sys::CL_QUEUE_SIZE.into(), size.into()]);
        let handle = create_handle(
            context.handle(),
            &device,
            properties.bits(),
            size.as_slice(),
        )?;
        let queue = Self {
            handle: Arc::new(handle),
            device,
            context,
        };
        if properties.contains(QueueProperties::ON_DEVICE_DEFAULT) {
            queue.keep();
        }
        Ok(queue)
    }

    /// Wraps a raw queue on a device, with its context and device.
    ///
    /// # Errors
    ///
    /// If the queue does not answer the basic queries.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid queue on a device, of the OpenCL library that claret opened.
    pub unsafe fn from_raw(raw: cl_command_queue, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the queue, whose context and device are then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                let context = Context::retain(query::queue(api, raw, sys::CL_QUEUE_CONTEXT)?)?;
                Ok(Self {
                    device: context.device_of(query::queue(api, raw, sys::CL_QUEUE_DEVICE)?)?,
                    handle: Arc::new(Owned::retain(context.handle(), raw)?),
                    context,
                })
            })
        }
    }

    /// The raw handle, valid while `self` lives.
    pub fn as_raw(&self) -> cl_command_queue {
        self.handle.raw()
    }

    /// The queue's context.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The device that the queue is on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Makes this the queue that `get_default_queue()` gives in later launches. The context then
    /// keeps it for good, since any kernel may be using it.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if the device cannot replace its default queue.
    #[doc(alias = "clSetDefaultDeviceCommandQueue")]
    pub fn make_default(&self) -> Result<()> {
        let device = &self.device;
        device.require(Version::V2_1, "replacing the default queue")?;
        if device.version() >= Version::V3_0
            && !device
                .enqueue_capabilities()?
                .contains(EnqueueCapabilities::REPLACEABLE_DEFAULT)
        {
            let message = format!("{device} cannot replace its default queue");
            return Err(Error::unsupported(message));
        }
        // SAFETY: the objects are alive and belong together, and the device has this call.
        check("clSetDefaultDeviceCommandQueue", unsafe {
            (self.handle.api()).clSetDefaultDeviceCommandQueue(
                self.context.as_raw(),
                device.as_raw(),
                self.as_raw(),
            )
        })?;
        self.keep();
        Ok(())
    }

    fn keep(&self) {
        let mut kept = lock(self.context.default_queues());
        if !kept.iter().any(|kept| kept.raw() == self.as_raw()) {
            kept.push(self.handle.clone());
        }
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        // SAFETY: the queue is alive, and a `Query` only writes its answer.
        unsafe { query::queue(self.handle.api(), self.as_raw(), query.name) }
    }
}

impl Queue {
    /// The queue that `get_default_queue()` gives to this queue's kernels, if there is one.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) before OpenCL 2.1.
    #[doc(alias = "CL_QUEUE_DEVICE_DEFAULT")]
    pub fn default_device_queue(&self) -> Result<Option<DeviceQueue>> {
        let raw = self.raw_default_queue()?;
        // SAFETY: the driver has just named the queue, and the context keeps claret's default ones.
        let adopt = || unsafe { DeviceQueue::from_raw(raw, Reference::Retain) };
        (!raw.is_null()).then(adopt).transpose()
    }
}

impl Arg for &DeviceQueue {
    fn argument(&self) -> Argument<'_> {
        Argument::queue(self)
    }
}

compare_by_handle!(DeviceQueue, DeviceQueue::as_raw);

impl fmt::Debug for DeviceQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeviceQueue")
            .field("device", &self.device.name())
            .field("size", &self.size())
            .finish()
    }
}
