//! A queue's settings.

use std::sync::Arc;

use claret_sys::{self as sys, cl_command_queue, cl_command_queue_properties, cl_queue_properties};

use super::QueueState;
use crate::driver::info::QueueProperties;
use crate::driver::{ContextHandle, Owned};
use crate::{Context, Device, DeviceQueue, Error, Queue, Result, Version};

/// The settings of a new queue, from [`Queue::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct QueueBuilder {
    context: Context,
    device: Device,
    properties: cl_command_queue_properties,
    priority: Option<Level>,
    throttle: Option<Level>,
}

/// The strength of a hint; see [`QueueBuilder::priority`] and [`QueueBuilder::throttle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Less than usual.
    Low,
    /// The usual.
    Medium,
    /// More than usual.
    High,
}

impl Level {
    /// Both hints have the same values.
    fn raw(self) -> cl_queue_properties {
        match self {
            Self::Low => sys::CL_QUEUE_PRIORITY_LOW_KHR.into(),
            Self::Medium => sys::CL_QUEUE_PRIORITY_MED_KHR.into(),
            Self::High => sys::CL_QUEUE_PRIORITY_HIGH_KHR.into(),
        }
    }
}

impl QueueBuilder {
    pub(super) fn new(context: &Context) -> Self {
        Self {
            context: context.clone(),
            device: context.devices()[0].clone(),
            properties: 0,
            priority: None,
            throttle: None,
        }
    }

    /// Runs the commands on `device`, in place of the context's first.
    pub fn device(mut self, device: &Device) -> Self {
        self.device = device.clone();
        self
    }

    /// Lets commands overlap where they share no memory that one of them writes.
    #[doc(alias = "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE")]
    pub fn out_of_order(mut self) -> Self {
        self.properties |= sys::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        self
    }

    /// Has the device time its commands, for [`Event::duration`](crate::Event::duration).
    #[doc(alias = "CL_QUEUE_PROFILING_ENABLE")]
    pub fn profiling(mut self) -> Self {
        self.properties |= sys::CL_QUEUE_PROFILING_ENABLE;
        self
    }

    /// Hints how urgent the commands are beside other queues'. A device without
    /// `cl_khr_priority_hints` is not told.
    #[doc(alias = "CL_QUEUE_PRIORITY_KHR")]
    pub fn priority(mut self, level: Level) -> Self {
        self.priority = Some(level);
        self
    }

    /// Hints how much power the device should spend: `High` is full speed. A device without
    /// `cl_khr_throttle_hints` is not told.
    #[doc(alias = "CL_QUEUE_THROTTLE_KHR")]
    pub fn throttle(mut self, level: Level) -> Self {
        self.throttle = Some(level);
        self
    }

    /// Makes a queue on the device, for kernels to enqueue on, of `size` bytes or else the size that
    /// the device prefers. It is always out of order, and takes no hints.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if the device has no such queues, or if the size is
    /// past its limit, [`InvalidInput`](crate::ErrorKind::InvalidInput).
    pub fn build_on_device(self, size: Option<u32>) -> Result<DeviceQueue> {
        self.context.check_has(&self.device)?;
        let properties = QueueProperties::from_bits_retain(self.properties);
        DeviceQueue::new(self.context, self.device, properties, size)
    }

    /// As [`build_on_device`](Self::build_on_device), for the queue that `get_default_queue()`
    /// gives. If there is one already, this gives that. The context keeps it for good.
    ///
    /// # Errors
    ///
    /// As for `build_on_device`.
    #[doc(alias = "CL_QUEUE_ON_DEVICE_DEFAULT")]
    pub fn build_device_default(mut self, size: Option<u32>) -> Result<DeviceQueue> {
        self.properties |= sys::CL_QUEUE_ON_DEVICE_DEFAULT;
        self.build_on_device(size)
    }

    /// Makes the queue.
    ///
    /// # Errors
    ///
    /// If the device is not one of the context's, or lacks a setting.
    #[doc(
        alias = "clCreateCommandQueue",
        alias = "clCreateCommandQueueWithProperties"
    )]
    pub fn build(self) -> Result<Queue> {
        let Self {
            context,
            device,
            properties,
            priority,
            throttle,
        } = self;
        context.check_has(&device)?;
        if properties & sys::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0
            && !device
                .queue_properties()?
                .contains(QueueProperties::OUT_OF_ORDER)
        {
            return Err(Error::unsupported(format!(
                "{device} has no out-of-order queues"
            )));
        }
        let hints = [
            (
                "cl_khr_priority_hints",
                sys::CL_QUEUE_PRIORITY_KHR,
                priority,
            ),
            (
                "cl_khr_throttle_hints",
                sys::CL_QUEUE_THROTTLE_KHR,
                throttle,
            ),
        ];
        let hints: Vec<_> = (hints.into_iter())
            .filter(|(extension, ..)| device.has_extension(extension))
            .filter_map(|(_, key, level)| Some([key, level?.raw()]))
            .collect();
        let properties = match crate::order::trace::is_on()? {
            true => properties | sys::CL_QUEUE_PROFILING_ENABLE,
            false => properties,
        };
        let queue = create_handle(context.handle(), &device, properties, &hints)?;
        Queue::register(queue.raw(), || {
            Ok(QueueState::new(context, device, queue, properties))
        })
    }
}

/// `others` are keys with their values. A driver that takes no list of them is not given them.
pub(crate) fn create_handle(
    context: &Arc<ContextHandle>,
    device: &Device,
    properties: cl_command_queue_properties,
    others: &[[cl_queue_properties; 2]],
) -> Result<Owned<cl_command_queue>> {
    let (api, raw) = (context.api, context.raw());
    let list = [
        &[sys::CL_QUEUE_PROPERTIES.into(), properties],
        others.as_flattened(),
        &[0],
    ]
    .concat();
    let with_list = match device.version() >= Version::V2_0 {
        true => api.clCreateCommandQueueWithProperties,
        false if others.is_empty() || !device.has_extension("cl_khr_create_command_queue") => None,
        false => {
            device
                .platform()
                .extension_functions()
                .clCreateCommandQueueWithPropertiesKHR
        }
    };
    // SAFETY: the context and the device are alive, the list ends in 0, and the call exists.
    unsafe {
        match with_list {
            Some(create) => {
                Owned::create(context, "clCreateCommandQueueWithProperties", |status| {
                    create(raw, device.as_raw(), list.as_ptr(), status)
                })
            }
            None => Owned::create(context, "clCreateCommandQueue", |status| {
                api.clCreateCommandQueue(raw, device.as_raw(), properties, status)
            }),
        }
    }
}
