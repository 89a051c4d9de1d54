//! The six Direct3D extensions as one table.

use std::ffi::c_void;

use claret_sys::{
    self as sys, Extensions, cl_context, cl_context_properties, cl_device_id, cl_int, cl_mem,
    cl_mem_flags, cl_platform_id, cl_uint,
};

use super::Direct3d;
use crate::driver::sharing as api;
use crate::driver::sharing::Api;

/// A resource, and the numbers that pick a part of it.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub(super) resource: *mut c_void,
    /// A subresource, a mip level or a plane.
    pub(super) index: u32,
    pub(super) face: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resource {
    Buffer,
    IndexBuffer,
    Surface,
    Texture2d,
    CubeFace,
    Texture3d,
}

type Create = unsafe fn(&Extensions, cl_context, cl_mem_flags, Part, *mut cl_int) -> cl_mem;
type List = unsafe fn(
    &Extensions,
    cl_platform_id,
    cl_uint,
    *mut c_void,
    cl_uint,
    cl_uint,
    *mut cl_device_id,
    *mut cl_uint,
) -> cl_int;

pub(super) struct Form {
    pub(super) version: Direct3d,
    pub(super) api: &'static Api,
    pub(super) context_key: cl_context_properties,
    pub(super) list: (&'static str, List),
    pub(super) from_device: cl_uint,
    pub(super) from_adapter: Option<cl_uint>,
    /// The preferred devices, and all.
    pub(super) sets: [cl_uint; 2],
    pub(super) creators: &'static [(Resource, &'static str, Create)],
    pub(super) resource_query: sys::cl_mem_info,
    pub(super) index_query: sys::cl_image_info,
}

macro_rules! list {
    ($call:ident) => {
        (stringify!($call), Extensions::$call)
    };
}

macro_rules! creators {
    ($($resource:ident: $call:ident($($number:ident),*)),* $(,)?) => {
        &[$((Resource::$resource, stringify!($call), |functions, context, flags, part, status| {
            // SAFETY: a `Create` is `unsafe` to call, with a resource of this kind.
            unsafe { functions.$call(context, flags, part.resource.cast(), $(part.$number as _,)* status) }
        })),*]
    };
}

/// Direct3D 10 and 11 differ only in their names.
macro_rules! modern {
    ($version:ident, $api:ident, $key:ident, $list:ident($device:ident, $adapter:ident, $preferred:ident, $all:ident),
     $buffer:ident, $texture_2d:ident, $texture_3d:ident, $resource:ident, $subresource:ident) => {
        Form {
            version: Direct3d::$version,
            api: &api::$api,
            context_key: sys::$key as _,
            list: list!($list),
            from_device: sys::$device,
            from_adapter: Some(sys::$adapter),
            sets: [sys::$preferred, sys::$all],
            creators: creators!(Buffer: $buffer(), Texture2d: $texture_2d(index), Texture3d: $texture_3d(index)),
            resource_query: sys::$resource,
            index_query: sys::$subresource,
        }
    };
}

/// Of two forms of a version, the first is preferred.
#[rustfmt::skip]
pub(super) static FORMS: [Form; 6] = [
    Form {
        version: Direct3d::V9,
        api: &api::D3D9_NV,
        context_key: sys::CL_CONTEXT_D3D9_DEVICE_NV,
        list: list!(clGetDeviceIDsFromD3D9NV),
        from_device: sys::CL_D3D9_DEVICE_NV,
        from_adapter: Some(sys::CL_D3D9_ADAPTER_NAME_NV),
        sets: [sys::CL_PREFERRED_DEVICES_FOR_D3D9_NV, sys::CL_ALL_DEVICES_FOR_D3D9_NV],
        creators: creators! {
            Buffer: clCreateFromD3D9VertexBufferNV(),
            IndexBuffer: clCreateFromD3D9IndexBufferNV(),
            Surface: clCreateFromD3D9SurfaceNV(),
            Texture2d: clCreateFromD3D9TextureNV(index),
            CubeFace: clCreateFromD3D9CubeTextureNV(face, index),
            Texture3d: clCreateFromD3D9VolumeTextureNV(index),
        },
        resource_query: sys::CL_MEM_D3D9_RESOURCE_NV,
        index_query: sys::CL_IMAGE_D3D9_LEVEL_NV,
    },
    Form {
        version: Direct3d::V9,
        api: &api::D3D9_KHR,
        context_key: sys::CL_CONTEXT_ADAPTER_D3D9_KHR as _,
        list: ("clGetDeviceIDsFromDX9MediaAdapterKHR", list_for_media),
        from_device: sys::CL_ADAPTER_D3D9_KHR,
        from_adapter: None,
        sets: [
            sys::CL_PREFERRED_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR,
            sys::CL_ALL_DEVICES_FOR_DX9_MEDIA_ADAPTER_KHR,
        ],
        creators: &[(Resource::Surface, "clCreateFromDX9MediaSurfaceKHR", create_media_surface)],
        resource_query: sys::CL_MEM_DX9_MEDIA_SURFACE_INFO_KHR,
        index_query: sys::CL_IMAGE_DX9_MEDIA_PLANE_KHR,
    },
    modern!(
        V10, D3D10_KHR, CL_CONTEXT_D3D10_DEVICE_KHR,
        clGetDeviceIDsFromD3D10KHR(
            CL_D3D10_DEVICE_KHR, CL_D3D10_DXGI_ADAPTER_KHR,
            CL_PREFERRED_DEVICES_FOR_D3D10_KHR, CL_ALL_DEVICES_FOR_D3D10_KHR
        ),
        clCreateFromD3D10BufferKHR, clCreateFromD3D10Texture2DKHR, clCreateFromD3D10Texture3DKHR,
        CL_MEM_D3D10_RESOURCE_KHR, CL_IMAGE_D3D10_SUBRESOURCE_KHR
    ),
    modern!(
        V10, D3D10_NV, CL_CONTEXT_D3D10_DEVICE_NV,
        clGetDeviceIDsFromD3D10NV(
            CL_D3D10_DEVICE_NV, CL_D3D10_DXGI_ADAPTER_NV,
            CL_PREFERRED_DEVICES_FOR_D3D10_NV, CL_ALL_DEVICES_FOR_D3D10_NV
        ),
        clCreateFromD3D10BufferNV, clCreateFromD3D10Texture2DNV, clCreateFromD3D10Texture3DNV,
        CL_MEM_D3D10_RESOURCE_NV, CL_IMAGE_D3D10_SUBRESOURCE_NV
    ),
    modern!(
        V11, D3D11_KHR, CL_CONTEXT_D3D11_DEVICE_KHR,
        clGetDeviceIDsFromD3D11KHR(
            CL_D3D11_DEVICE_KHR, CL_D3D11_DXGI_ADAPTER_KHR,
            CL_PREFERRED_DEVICES_FOR_D3D11_KHR, CL_ALL_DEVICES_FOR_D3D11_KHR
        ),
        clCreateFromD3D11BufferKHR, clCreateFromD3D11Texture2DKHR, clCreateFromD3D11Texture3DKHR,
        CL_MEM_D3D11_RESOURCE_KHR, CL_IMAGE_D3D11_SUBRESOURCE_KHR
    ),
    modern!(
        V11, D3D11_NV, CL_CONTEXT_D3D11_DEVICE_NV,
        clGetDeviceIDsFromD3D11NV(
            CL_D3D11_DEVICE_NV, CL_D3D11_DXGI_ADAPTER_NV,
            CL_PREFERRED_DEVICES_FOR_D3D11_NV, CL_ALL_DEVICES_FOR_D3D11_NV
        ),
        clCreateFromD3D11BufferNV, clCreateFromD3D11Texture2DNV, clCreateFromD3D11Texture3DNV,
        CL_MEM_D3D11_RESOURCE_NV, CL_IMAGE_D3D11_SUBRESOURCE_NV
    ),
];

/// # Safety
///
/// As for the C function, with one adapter.
#[allow(clippy::too_many_arguments)]
unsafe fn list_for_media(
    functions: &Extensions,
    platform: cl_platform_id,
    mut kind: cl_uint,
    mut adapter: *mut c_void,
    set: cl_uint,
    room: cl_uint,
    devices: *mut cl_device_id,
    count: *mut cl_uint,
) -> cl_int {
    let adapters = (&raw mut adapter).cast();
    // SAFETY: each array has one entry, and the caller vouches for the rest.
    unsafe {
        functions.clGetDeviceIDsFromDX9MediaAdapterKHR(
            platform, 1, &mut kind, adapters, set, room, devices, count,
        )
    }
}

/// # Safety
///
/// As for the C function, with a surface that has no shared handle.
unsafe fn create_media_surface(
    functions: &Extensions,
    context: cl_context,
    flags: cl_mem_flags,
    part: Part,
    status: *mut cl_int,
) -> cl_mem {
    let mut surface = sys::cl_dx9_surface_info_khr {
        resource: part.resource.cast(),
        ..Default::default()
    };
    let (kind, surface) = (sys::CL_ADAPTER_D3D9_KHR, (&raw mut surface).cast());
    // SAFETY: the structure is the one for this kind of adapter, and the caller vouches for the rest.
    unsafe {
        functions.clCreateFromDX9MediaSurfaceKHR(context, flags, kind, surface, part.index, status)
    }
}
