//! A context's settings.

use std::ffi::c_void;
use std::fmt;
use std::ptr::without_provenance_mut;

use claret_sys::{self as sys, cl_context, cl_context_properties, cl_int};

use super::devices_of;
use super::reports::{Listener, Notify};
use crate::base::created;
use crate::driver::{self, ContextHandle, Handle};
use crate::{Context, Device, DeviceType, Error, ErrorKind, Platform, Result, Version};

/// The settings of a new context, from [`Context::builder`].
///
/// ```
/// use claret::{Context, Device};
///
/// let context = Context::builder()
///     .on_error(|report, _| eprintln!("the driver says: {report}"))
///     .build(&[Device::best()?])?;
/// # claret::Result::Ok(())
/// ```
#[derive(Default)]
#[must_use]
pub struct ContextBuilder {
    properties: Vec<[cl_context_properties; 2]>,
    listener: Option<Listener>,
}

impl ContextBuilder {
    /// Has the program, and not the driver, synchronise with OpenGL or Direct3D. It needs
    /// OpenCL 1.2.
    #[doc(alias = "CL_CONTEXT_INTEROP_USER_SYNC")]
    pub fn interop_user_sync(self) -> Self {
        // SAFETY: the value is a plain flag.
        unsafe { self.property(sys::CL_CONTEXT_INTEROP_USER_SYNC, sys::CL_TRUE as _) }
    }

    /// Sets any property, such as a vendor's own. claret sets the platform itself.
    ///
    /// # Safety
    ///
    /// `value` must be what `key` needs, and what it points to must outlive the context.
    #[doc(alias = "cl_context_properties")]
    pub unsafe fn property(
        mut self,
        key: cl_context_properties,
        value: cl_context_properties,
    ) -> Self {
        self.properties.retain(|[earlier, _]| *earlier != key);
        self.properties.push([key, value]);
        self
    }

    /// Calls `listener` with each error that the driver reports: its text, and any private data.
    ///
    /// It runs on a thread of claret's and may call anything. It is dropped with the context, so
    /// it must not hold the context or anything made from it.
    #[doc(alias = "pfn_notify")]
    pub fn on_error(mut self, listener: impl Fn(&str, &[u8]) + Send + Sync + 'static) -> Self {
        self.listener = Some(Listener::new(listener));
        self
    }

    /// Makes the context for `devices`, which must be of one platform.
    ///
    /// # Errors
    ///
    /// If there is no device, they belong to different platforms, or the driver refuses.
    #[doc(alias = "clCreateContext", alias = "clReleaseContext")]
    pub fn build(self, devices: &[Device]) -> Result<Context> {
        let first = devices
            .first()
            .ok_or_else(|| Error::invalid("a context needs a device"))?;
        let mut distinct: Vec<Device> = Vec::new();
        for device in devices {
            if device.platform() != first.platform() {
                return Err(Error::invalid(format!(
                    "a context cannot join {first} and {device}, which are of different platforms"
                )));
            }
            if !distinct.contains(device) {
                distinct.push(device.clone());
            }
        }
        let handles: Vec<_> = distinct.iter().map(Device::as_raw).collect();
        let ((count, handles), api) = (driver::list(&handles), first.platform().api());
        // SAFETY: the devices are alive, and the closure passes its arguments on.
        unsafe {
            self.create(
                first.platform(),
                Some(distinct),
                "clCreateContext",
                |list, notify, key, status| {
                    api.clCreateContext(list, count, handles, notify, key, status)
                },
            )
        }
    }

    /// Makes the context for those devices of `platform` that have any of the types in `kind`.
    ///
    /// # Errors
    ///
    /// [`NoDevice`](ErrorKind::NoDevice) if there is none, or the driver's refusal.
    #[doc(alias = "clCreateContextFromType")]
    pub fn build_for_kind(self, platform: &Platform, kind: DeviceType) -> Result<Context> {
        // Listing also lets the driver set itself up, which not all do safely within this call.
        if kind.is_empty() || platform.devices_of_kind(kind)?.is_empty() {
            let message = format!("{} has no device of the type {kind}", platform.name());
            return Err(Error::new(ErrorKind::NoDevice, message));
        }
        let api = platform.api();
        // SAFETY: the closure passes its arguments on.
        unsafe {
            self.create(
                platform,
                None,
                "clCreateContextFromType",
                |list, notify, key, status| {
                    api.clCreateContextFromType(list, kind.bits(), notify, key, status)
                },
            )
        }
    }

    /// The property list for a context on `platform`, which ends in 0.
    pub(crate) fn list(&self, platform: &Platform) -> Result<Vec<cl_context_properties>> {
        let mut list = vec![
            sys::CL_CONTEXT_PLATFORM,
            platform.as_raw() as cl_context_properties,
        ];
        for &[key, value] in &self.properties {
            if key == sys::CL_CONTEXT_INTEROP_USER_SYNC {
                (platform.version()).require(
                    Version::V1_2,
                    "`interop_user_sync`",
                    platform.name(),
                )?;
            }
            if key != sys::CL_CONTEXT_PLATFORM {
                list.extend([key, value]);
            }
        }
        list.push(0);
        Ok(list)
    }

    /// # Safety
    ///
    /// `create` must pass its arguments to the C function `call`, for `devices` if they are given.
    unsafe fn create(
        self,
        platform: &Platform,
        devices: Option<Vec<Device>>,
        call: &str,
        create: impl FnOnce(
            *const cl_context_properties,
            Notify,
            *mut c_void,
            *mut cl_int,
        ) -> cl_context,
    ) -> Result<Context> {
        let (api, list) = (platform.api(), self.list(platform)?);
        let listening = self.listener.map(Listener::listen).transpose()?;
        let (notify, key) = listening
            .as_ref()
            .map_or((None, 0), |listening| listening.callback());
        let raw = created(call, |status| {
            create(list.as_ptr(), notify, without_provenance_mut(key), status)
        })?;
        // SAFETY: this is the new context's reference, which is either released or taken.
        let mut handle = unsafe {
            let devices = devices.map_or_else(|| devices_of(api, raw), Ok);
            ContextHandle::take(api, raw, devices.inspect_err(|_| _ = raw.release(api))?)
        };
        handle.companion = Some(Box::new(listening));
        Context::register(raw, || Ok(handle))
    }
}

impl fmt::Debug for ContextBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContextBuilder")
            .field("properties", &self.properties)
            .finish_non_exhaustive()
    }
}
