//! Contexts, and the state that their queues share.

mod builder;
mod queries;
mod reports;

use std::fmt;
use std::sync::{Arc, Mutex};

use claret_sys::{self as sys, Core, cl_command_queue, cl_context, cl_device_id};

use crate::base::{Registry, lock};
use crate::driver::{ContextHandle, Handle, Owned, compare_by_handle, query};
use crate::objects::checks::{self, Trial};
use crate::objects::program::SharedPrograms;
use crate::objects::transfer::Staging;
use crate::order::Timeline;
use crate::{Device, Error, ErrorKind, Pool, Reference, Result};

pub use builder::ContextBuilder;

static CONTEXTS: Registry<ContextState> = Registry::new();
/// An event keeps only the handle alive. If the context is wrapped again, the new `Context` must find
/// that same handle, which has the record of user events.
static HANDLES: Registry<ContextHandle> = Registry::new();

/// The scope within which devices share memory, programs and events.
///
/// Clones are the same context. It is freed with the last object made from it.
///
/// ```
/// use claret::{Context, Device, Queue};
///
/// let context = Context::new(&Device::best()?)?;
/// let (first, second) = (Queue::new(&context)?, Queue::new(&context)?);
/// let numbers = first.upload(&[1u32, 2, 3])?;
/// assert_eq!(second.download(&numbers)?, [1, 2, 3]);
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_context")]
#[derive(Clone)]
pub struct Context(Arc<ContextState>);

/// Nothing here holds a `Context`, only its handle, so there is no cycle of references.
struct ContextState {
    pool: Pool,
    staging: Staging,
    programs: Arc<SharedPrograms>,
    needs_checks: bool,
    trial: Option<Trial>,
    service_queue: Mutex<Option<Arc<Timeline>>>,
    /// Every queue on a device that has been its default, which any kernel may be using.
    default_queues: Mutex<Vec<Arc<Owned<cl_command_queue>>>>,
    handle: Arc<ContextHandle>,
}

impl ContextState {
    fn new(handle: Arc<ContextHandle>) -> Self {
        Self {
            pool: Pool::new(&handle),
            staging: Staging::default(),
            programs: Arc::default(),
            needs_checks: handle.devices.iter().any(checks::are_needed),
            trial: None,
            service_queue: Mutex::default(),
            default_queues: Mutex::default(),
            handle,
        }
    }
}

impl Context {
    /// Makes a context for one device.
    ///
    /// # Errors
    ///
    /// If the driver refuses, for example because the device is in exclusive use.
    pub fn new(device: &Device) -> Result<Self> {
        Self::with_devices(std::slice::from_ref(device))
    }

    /// Makes a context for several devices of one platform.
    ///
    /// # Errors
    ///
    /// If there is no device, they belong to different platforms, or the driver refuses.
    pub fn with_devices(devices: &[Device]) -> Result<Self> {
        Self::builder().build(devices)
    }

    /// Starts a context with other settings.
    pub fn builder() -> ContextBuilder {
        ContextBuilder::default()
    }

    /// Wraps a raw context. While a wrapper of it lives, this gives that same context, with its
    /// pool and its built programs.
    ///
    /// # Errors
    ///
    /// If the context or its devices do not answer the basic queries.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid context of the OpenCL library that claret opened.
    #[doc(alias = "clRetainContext")]
    pub unsafe fn from_raw(raw: cl_context, reference: Reference) -> Result<Self> {
        // SAFETY: the caller vouches for the context, whose devices are then valid too.
        unsafe {
            reference.adopt(raw, |api| {
                let wrap = || {
                    let devices = devices_of(api, raw)?;
                    raw.retain(api)?;
                    Ok(ContextHandle::take(api, raw, devices))
                };
                Self::register(raw, wrap)
            })
        }
    }

    /// # Safety
    ///
    /// As for [`Self::from_raw`].
    pub(crate) unsafe fn retain(raw: cl_context) -> Result<Self> {
        // SAFETY: passed on from the caller.
        unsafe { Self::from_raw(raw, Reference::Retain) }
    }

    /// The context `raw`, with whatever is left of an earlier wrapper of it.
    fn register(raw: cl_context, wrap: impl FnOnce() -> Result<ContextHandle>) -> Result<Self> {
        let make = || HANDLES.get_or_insert(raw, wrap).map(ContextState::new);
        CONTEXTS.get_or_insert(raw, make).map(Self)
    }

    /// The raw handle, valid while `self` lives.
    pub fn as_raw(&self) -> cl_context {
        self.0.handle.raw()
    }

    /// The context's devices. There is at least one.
    #[doc(alias = "CL_CONTEXT_DEVICES", alias = "CL_CONTEXT_NUM_DEVICES")]
    pub fn devices(&self) -> &[Device] {
        &self.0.handle.devices
    }

    /// The pool that this context's buffers come from and go back to.
    pub fn pool(&self) -> &Pool {
        &self.0.pool
    }

    #[inline]
    pub(crate) fn handle(&self) -> &Arc<ContextHandle> {
        &self.0.handle
    }

    pub(crate) fn staging(&self) -> &Staging {
        &self.0.staging
    }

    pub(crate) fn programs(&self) -> &SharedPrograms {
        &self.0.programs
    }

    #[inline]
    pub(crate) fn needs_checks(&self) -> bool {
        self.0.needs_checks
    }

    /// The check that this context was made for, if any.
    #[inline]
    pub(crate) fn trial(&self) -> Option<Trial> {
        self.0.trial
    }

    /// The same `cl_context` and built programs, with a pool and staging that a check can use
    /// without waiting for the program's own work or leaving memory behind.
    pub(crate) fn for_trial(&self, trial: Trial) -> Self {
        Self(Arc::new(ContextState {
            programs: self.0.programs.clone(),
            trial: Some(trial),
            ..ContextState::new(self.0.handle.clone())
        }))
    }

    /// A queue for claret's own commands, which users' commands never hold up.
    pub(crate) fn service_queue(&self) -> Result<Arc<Timeline>> {
        let mut service = lock(&self.0.service_queue);
        if let Some(timeline) = &*service {
            return Ok(timeline.clone());
        }
        let device = &self.devices()[0];
        let queue = crate::objects::queue::create_handle(self.handle(), device, 0, &[])?;
        Ok(service.insert(Timeline::new(queue, device, true)).clone())
    }

    pub(crate) fn default_queues(&self) -> &Mutex<Vec<Arc<Owned<cl_command_queue>>>> {
        &self.0.default_queues
    }

    /// The device `raw`, which is usually one of this context's.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid device.
    pub(crate) unsafe fn device_of(&self, raw: cl_device_id) -> Result<Device> {
        match self.devices().iter().find(|known| known.as_raw() == raw) {
            Some(known) => Ok(known.clone()),
            // SAFETY: passed on from the caller.
            None => unsafe { Device::from_raw(raw, Reference::Retain) },
        }
    }

    /// Refuses `what`, an object of `owner`, unless that is this context.
    #[inline]
    pub(crate) fn check_owns(&self, owner: &ContextHandle, what: &str) -> Result<()> {
        self.handle().check_owns(owner, what)
    }

    /// Refuses a device that is not one of this context's.
    pub(crate) fn check_has(&self, device: &Device) -> Result<()> {
        match self.devices().contains(device) {
            true => Ok(()),
            false => Err(Error::new(
                ErrorKind::WrongContext,
                format!("{device} is not a device of this context"),
            )),
        }
    }
}

/// # Safety
///
/// `raw` must be a valid context.
unsafe fn devices_of(api: &Core, raw: cl_context) -> Result<Vec<Device>> {
    // SAFETY: the caller vouches for the context, whose devices are then valid too.
    let devices = unsafe {
        query::context::<Vec<cl_device_id>>(api, raw, sys::CL_CONTEXT_DEVICES)?
            .into_iter()
            .map(|device| Device::from_raw(device, Reference::Retain))
            .collect::<Result<Vec<_>>>()?
    };
    match devices.is_empty() {
        true => Err(Error::new(ErrorKind::NoDevice, "the context has no device")),
        false => Ok(devices),
    }
}

compare_by_handle!(Context, Context::as_raw);

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let devices: Vec<_> = self.devices().iter().map(Device::name).collect();
        f.debug_struct("Context")
            .field("devices", &devices)
            .finish()
    }
}
