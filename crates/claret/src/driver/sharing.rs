//! The calls with which each sharing extension acquires and releases memory.

use claret_sys::{self as sys, Extensions, cl_int, cl_mem};

use crate::Error;
use crate::driver::Enqueue;

type HandOver = unsafe fn(&Extensions, Enqueue, &[cl_mem]) -> cl_int;

pub(crate) struct Api {
    pub(crate) extension: &'static str,
    pub(crate) acquire: (&'static str, HandOver),
    pub(crate) release: (&'static str, HandOver),
    /// The names of this extension's statuses. NVIDIA reuses other extensions' numbers, so the
    /// registry would give the wrong names.
    statuses: &'static [(cl_int, &'static str)],
}

impl Api {
    /// Gives the status of `error` the name that it has in this extension.
    pub(crate) fn explain(&self, error: Error) -> Error {
        let name = self
            .statuses
            .iter()
            .find(|(status, _)| error.has_status(*status));
        name.into_iter()
            .fold(error, |error, (_, name)| error.because(name))
    }
}

macro_rules! apis {
    ($($api:ident: $extension:expr, $acquire:ident, $release:ident, [$($status:ident),*];)*) => {$(
        pub(crate) static $api: Api = Api {
            extension: $extension,
            acquire: apis!(@call $acquire),
            release: apis!(@call $release),
            statuses: &[$((sys::$status, stringify!($status))),*],
        };
    )*};
    (@call $call:ident) => {
        (stringify!($call), |functions, at, objects| {
            let (count, objects) = crate::driver::list(objects);
            // SAFETY: a `HandOver` is `unsafe` to call, with this extension's live objects.
            unsafe { super::cl_enqueue!(at, functions.$call(count, objects)) }
        })
    };
}

const GL_EXTENSION: &str = match cfg!(target_vendor = "apple") {
    true => "cl_APPLE_gl_sharing",
    false => "cl_khr_gl_sharing",
};

apis! {
    GL: GL_EXTENSION, clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects, [];
    EGL: "cl_khr_egl_image", clEnqueueAcquireEGLObjectsKHR, clEnqueueReleaseEGLObjectsKHR, [];
    D3D9_KHR: "cl_khr_dx9_media_sharing",
        clEnqueueAcquireDX9MediaSurfacesKHR, clEnqueueReleaseDX9MediaSurfacesKHR, [];
    D3D10_KHR: "cl_khr_d3d10_sharing", clEnqueueAcquireD3D10ObjectsKHR, clEnqueueReleaseD3D10ObjectsKHR, [];
    D3D11_KHR: "cl_khr_d3d11_sharing", clEnqueueAcquireD3D11ObjectsKHR, clEnqueueReleaseD3D11ObjectsKHR, [];
    D3D9_NV: "cl_nv_d3d9_sharing", clEnqueueAcquireD3D9ObjectsNV, clEnqueueReleaseD3D9ObjectsNV, [
        CL_INVALID_D3D9_DEVICE_NV, CL_INVALID_D3D9_RESOURCE_NV,
        CL_D3D9_RESOURCE_ALREADY_ACQUIRED_NV, CL_D3D9_RESOURCE_NOT_ACQUIRED_NV
    ];
    D3D10_NV: "cl_nv_d3d10_sharing", clEnqueueAcquireD3D10ObjectsNV, clEnqueueReleaseD3D10ObjectsNV, [
        CL_INVALID_D3D10_DEVICE_NV, CL_INVALID_D3D10_RESOURCE_NV,
        CL_D3D10_RESOURCE_ALREADY_ACQUIRED_NV, CL_D3D10_RESOURCE_NOT_ACQUIRED_NV
    ];
    D3D11_NV: "cl_nv_d3d11_sharing", clEnqueueAcquireD3D11ObjectsNV, clEnqueueReleaseD3D11ObjectsNV, [
        CL_INVALID_D3D11_DEVICE_NV, CL_INVALID_D3D11_RESOURCE_NV,
        CL_D3D11_RESOURCE_ALREADY_ACQUIRED_NV, CL_D3D11_RESOURCE_NOT_ACQUIRED_NV
    ];
}

#[cfg(unix)]
apis! {
    EXTERNAL: "cl_khr_external_memory",
        clEnqueueAcquireExternalMemObjectsKHR, clEnqueueReleaseExternalMemObjectsKHR, [];
}
