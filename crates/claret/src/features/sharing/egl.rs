//! EGL's images and fences.

use std::ffi::c_void;

use claret_sys as sys;

use super::{Imported, fence_event};
use crate::driver::sharing::EGL;
use crate::image::{Kind, Pixel};
use crate::{Context, Event, Image, KernelAccess, Result, Version};

/// Shares an `EGLImage` of an `EGLDisplay`, in any context.
///
/// A driver need only offer [`KernelAccess::ReadOnly`], and may keep the host from the image. Then
/// transfers and maps are refused; copy it to an image of your own first.
///
/// # Errors
///
/// If it is not of kind `K`, or has a format that `P` does not stand for.
/// [`Unsupported`](crate::ErrorKind::Unsupported) without `cl_khr_egl_image`.
///
/// # Safety
///
/// The handles must be valid, and the display must outlive the result and its commands. The image
/// must be initialised whenever it is read, and be wrapped only once.
#[doc(alias = "clCreateFromEGLImageKHR")]
pub unsafe fn image<K: Kind, P: Pixel>(
    context: &Context,
    display: *mut c_void,
    image: *mut c_void,
    access: KernelAccess,
) -> Result<Image<K, P>> {
    // SAFETY: the closure passes its arguments on, and the caller vouches for the handles.
    let import = |flags| unsafe {
        Imported::new(
            context,
            &EGL,
            flags,
            "clCreateFromEGLImageKHR",
            |egl, context, flags, status| {
                let properties = std::ptr::null();
                egl.clCreateFromEGLImageKHR(context, display, image, flags, properties, status)
            },
        )
    };
    let has_host_flags = (context.devices().iter()).all(|device| device.version() >= Version::V1_2);
    match import(access.flags()) {
        Err(error) if error.has_status(sys::CL_INVALID_VALUE) && has_host_flags => {
            import(access.flags() | sys::CL_MEM_HOST_NO_ACCESS)
        }
        imported => imported,
    }?
    .into_image()
}

/// An event that ends with an `EGLSync`, for [`acquire`](crate::Queue::acquire) to come
/// [`after`](crate::Queue::after).
///
/// Flush the API that made the fence first, as with `glFlush`. OpenCL does not, and a fence that
/// is never sent to the device never ends.
///
/// # Errors
///
/// A driver may refuse a context that is not from
/// [`build_for_gl`](crate::ContextBuilder::build_for_gl).
/// [`Unsupported`](crate::ErrorKind::Unsupported) without `cl_khr_egl_event`.
///
/// # Safety
///
/// `sync` must be a fence of `display`. Only an acquire may be made to wait for the event.
#[doc(alias = "clCreateEventFromEGLSyncKHR")]
pub unsafe fn fence(context: &Context, display: *mut c_void, sync: *mut c_void) -> Result<Event> {
    // SAFETY: the closure passes its arguments on, and the caller vouches for the fence.
    unsafe {
        fence_event(
            context,
            "cl_khr_egl_event",
            "clCreateEventFromEGLSyncKHR",
            |egl, context, status| egl.clCreateEventFromEGLSyncKHR(context, sync, display, status),
        )
    }
    .map_err(|error| match error.has_status(sys::CL_INVALID_CONTEXT) {
        true => error.because("an EGL fence needs a context from ContextBuilder::build_for_gl"),
        false => error,
    })
}
