//! The sharing extensions that are played, and what sets each apart.

use claret_sys::*;

pub const EXTENSIONS: &[&str] = &[
    "cl_khr_d3d10_sharing",
    "cl_khr_d3d11_sharing",
    "cl_khr_dx9_media_sharing",
    "cl_khr_egl_event",
    "cl_khr_egl_image",
    "cl_khr_external_memory",
    "cl_khr_external_memory_opaque_fd",
    "cl_khr_external_semaphore",
    "cl_khr_external_semaphore_opaque_fd",
    "cl_khr_external_semaphore_sync_fd",
    "cl_khr_gl_event",
    "cl_khr_gl_sharing",
    "cl_khr_semaphore",
    "cl_nv_d3d10_sharing",
    "cl_nv_d3d11_sharing",
    "cl_nv_d3d9_sharing",
];

/// How one extension shares memory.
pub struct Api {
    pub extension: &'static str,
    /// The context needs one of these properties, if there are any.
    pub context_keys: &'static [cl_context_properties],
    /// The statuses for an unknown object, for a second acquire, and for a missing one.
    pub errors: [cl_int; 3],
    /// The command types of acquire and release.
    pub commands: [cl_command_type; 2],
    /// Queries, and the parameter of the creating call that answers each.
    pub queries: &'static [(cl_uint, &'static str)],
}

pub const APIS: &[Api] = &[
    Api {
        extension: "cl_khr_gl_sharing",
        context_keys: &[CL_GL_CONTEXT_KHR, CL_CGL_SHAREGROUP_KHR],
        errors: [
            CL_INVALID_GL_OBJECT,
            CL_INVALID_OPERATION,
            CL_INVALID_OPERATION,
        ],
        commands: [CL_COMMAND_ACQUIRE_GL_OBJECTS, CL_COMMAND_RELEASE_GL_OBJECTS],
        queries: &[
            (CL_GL_TEXTURE_TARGET, "target"),
            (CL_GL_MIPMAP_LEVEL, "miplevel"),
        ],
    },
    Api {
        extension: "cl_khr_egl_image",
        context_keys: &[],
        errors: [
            CL_INVALID_EGL_OBJECT_KHR,
            CL_INVALID_OPERATION,
            CL_EGL_RESOURCE_NOT_ACQUIRED_KHR,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR,
            CL_COMMAND_RELEASE_EGL_OBJECTS_KHR,
        ],
        queries: &[],
    },
    Api {
        extension: "cl_khr_external_memory",
        context_keys: &[],
        errors: [
            CL_INVALID_PROPERTY,
            CL_INVALID_OPERATION,
            CL_INVALID_OPERATION,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR,
            CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR,
        ],
        queries: &[],
    },
    Api {
        extension: "cl_khr_dx9_media_sharing",
        context_keys: &[
            CL_CONTEXT_ADAPTER_D3D9_KHR,
            CL_CONTEXT_ADAPTER_D3D9EX_KHR,
            CL_CONTEXT_ADAPTER_DXVA_KHR,
        ],
        errors: [
            CL_INVALID_DX9_MEDIA_SURFACE_KHR,
            CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR,
            CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_DX9_MEDIA_SURFACES_KHR,
            CL_COMMAND_RELEASE_DX9_MEDIA_SURFACES_KHR,
        ],
        queries: &[
            (CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR, "adapter_type"),
            (CL_IMAGE_DX9_MEDIA_PLANE_KHR, "plane"),
        ],
    },
    Api {
        extension: "cl_khr_d3d10_sharing",
        context_keys: &[CL_CONTEXT_D3D10_DEVICE_KHR],
        errors: [
            CL_INVALID_D3D10_RESOURCE_KHR,
            CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR,
            CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_D3D10_OBJECTS_KHR,
            CL_COMMAND_RELEASE_D3D10_OBJECTS_KHR,
        ],
        queries: &[
            (CL_MEM_D3D10_RESOURCE_KHR, "resource"),
            (CL_IMAGE_D3D10_SUBRESOURCE_KHR, "subresource"),
        ],
    },
    Api {
        extension: "cl_khr_d3d11_sharing",
        context_keys: &[CL_CONTEXT_D3D11_DEVICE_KHR],
        errors: [
            CL_INVALID_D3D11_RESOURCE_KHR,
            CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR,
            CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR,
            CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR,
        ],
        queries: &[
            (CL_MEM_D3D11_RESOURCE_KHR, "resource"),
            (CL_IMAGE_D3D11_SUBRESOURCE_KHR, "subresource"),
        ],
    },
    Api {
        extension: "cl_nv_d3d9_sharing",
        context_keys: &[CL_CONTEXT_D3D9_DEVICE_NV],
        errors: [
            CL_INVALID_D3D9_RESOURCE_NV,
            CL_D3D9_RESOURCE_ALREADY_ACQUIRED_NV,
            CL_D3D9_RESOURCE_NOT_ACQUIRED_NV,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_D3D9_OBJECTS_NV,
            CL_COMMAND_RELEASE_D3D9_OBJECTS_NV,
        ],
        queries: &[
            (CL_MEM_D3D9_RESOURCE_NV, "resource"),
            (CL_IMAGE_D3D9_FACE_NV, "facetype"),
            (CL_IMAGE_D3D9_LEVEL_NV, "miplevel"),
        ],
    },
    Api {
        extension: "cl_nv_d3d10_sharing",
        context_keys: &[CL_CONTEXT_D3D10_DEVICE_NV],
        errors: [
            CL_INVALID_D3D10_RESOURCE_NV,
            CL_D3D10_RESOURCE_ALREADY_ACQUIRED_NV,
            CL_D3D10_RESOURCE_NOT_ACQUIRED_NV,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_D3D10_OBJECTS_NV,
            CL_COMMAND_RELEASE_D3D10_OBJECTS_NV,
        ],
        queries: &[
            (CL_MEM_D3D10_RESOURCE_NV, "resource"),
            (CL_IMAGE_D3D10_SUBRESOURCE_NV, "subresource"),
        ],
    },
    Api {
        extension: "cl_nv_d3d11_sharing",
        context_keys: &[CL_CONTEXT_D3D11_DEVICE_NV],
        errors: [
            CL_INVALID_D3D11_RESOURCE_NV,
            CL_D3D11_RESOURCE_ALREADY_ACQUIRED_NV,
            CL_D3D11_RESOURCE_NOT_ACQUIRED_NV,
        ],
        commands: [
            CL_COMMAND_ACQUIRE_D3D11_OBJECTS_NV,
            CL_COMMAND_RELEASE_D3D11_OBJECTS_NV,
        ],
        queries: &[
            (CL_MEM_D3D11_RESOURCE_NV, "resource"),
            (CL_IMAGE_D3D11_SUBRESOURCE_NV, "subresource"),
        ],
    },
];
