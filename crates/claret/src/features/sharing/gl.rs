//! OpenGL's buffers, textures and renderbuffers.

use std::ffi::c_void;

use claret_sys::{self as sys, Extensions, cl_context_properties, cl_device_id};

use super::{Imported, devices_among, fence_event, offers, require};
use crate::base::check;
use crate::driver::info::choices;
use crate::driver::query::Ask;
use crate::driver::sharing::GL;
use crate::image::{Kind, Pixel};
use crate::{
    Buffer, Context, ContextBuilder, Device, Element, Event, Image, Image2d, KernelAccess,
    MemoryKind, MemoryObject, Platform, QueryAnswer, Result, Version,
};

/// An OpenGL context, by the handles of its window system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GlContext {
    /// On X11.
    Glx {
        /// The `GLXContext`.
        context: *mut c_void,
        /// The `Display*`.
        display: *mut c_void,
    },
    /// On Wayland, on Android, or with no window.
    Egl {
        /// The `EGLContext`.
        context: *mut c_void,
        /// The `EGLDisplay`.
        display: *mut c_void,
    },
    /// On Windows.
    Wgl {
        /// The `HGLRC`.
        context: *mut c_void,
        /// The `HDC`.
        device_context: *mut c_void,
    },
    /// On macOS.
    Cgl {
        /// The `CGLShareGroupObj`.
        share_group: *mut c_void,
    },
}

/// Apple's driver has a key of its own for the share group.
const SHARE_GROUP: cl_context_properties = match cfg!(target_vendor = "apple") {
    true => 0x1000_0000,
    false => sys::CL_CGL_SHAREGROUP_KHR,
};

impl GlContext {
    /// The device of `platform` that drives this context now, if any does.
    ///
    /// # Errors
    ///
    /// If the driver does not know the context.
    ///
    /// # Safety
    ///
    /// The handles must be valid.
    #[doc(
        alias = "clGetGLContextInfoKHR",
        alias = "CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR"
    )]
    pub unsafe fn current_device(self, platform: &Platform) -> Result<Option<Device>> {
        // SAFETY: passed on from the caller.
        unsafe { self.look_up(platform, sys::CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR) }
            .map(|mut devices| devices.pop())
    }

    /// The devices of `platform` that could share with this context. Apple's driver lists none.
    ///
    /// # Errors
    ///
    /// If the driver does not know the context.
    ///
    /// # Safety
    ///
    /// The handles must be valid.
    #[doc(alias = "CL_DEVICES_FOR_GL_CONTEXT_KHR")]
    pub unsafe fn devices(self, platform: &Platform) -> Result<Vec<Device>> {
        // SAFETY: passed on from the caller.
        unsafe { self.look_up(platform, sys::CL_DEVICES_FOR_GL_CONTEXT_KHR) }
    }

    /// # Safety
    ///
    /// The handles must be valid, and `name` must ask for devices.
    unsafe fn look_up(
        self,
        platform: &Platform,
        name: sys::cl_gl_context_info,
    ) -> Result<Vec<Device>> {
        if !offers(platform, "cl_khr_gl_sharing")? {
            return Ok(Vec::new());
        }
        // SAFETY: passed on from the caller.
        let list = unsafe { self.add_to(Context::builder()) }.list(platform)?;
        let handles = Vec::<cl_device_id>::read(Ask(&|size, value, size_out| {
            let functions = platform.extension_functions();
            // SAFETY: the list ends in 0, and `QueryAnswer` vouches for the places.
            check("clGetGLContextInfoKHR", unsafe {
                functions.clGetGLContextInfoKHR(list.as_ptr(), name, size, value, size_out)
            })
        }))?;
        devices_among(platform, &handles)
    }

    /// # Safety
    ///
    /// The handles must be valid for as long as what is built.
    unsafe fn add_to(self, builder: ContextBuilder) -> ContextBuilder {
        let (context, key, value) = match self {
            Self::Glx { context, display } => (Some(context), sys::CL_GLX_DISPLAY_KHR, display),
            Self::Egl { context, display } => (Some(context), sys::CL_EGL_DISPLAY_KHR, display),
            Self::Wgl {
                context,
                device_context,
            } => (Some(context), sys::CL_WGL_HDC_KHR, device_context),
            Self::Cgl { share_group } => (None, SHARE_GROUP, share_group),
        };
        let context = context.map(|context| (sys::CL_GL_CONTEXT_KHR, context));
        // SAFETY: each key has the handle that it needs, for which the caller vouches.
        context
            .into_iter()
            .chain([(key, value)])
            .fold(builder, |builder, (key, value)| unsafe {
                builder.property(key, value as _)
            })
    }
}

impl ContextBuilder {
    /// Makes a context for `devices` that shares with `gl`.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build). [`Unsupported`](crate::ErrorKind::Unsupported) if a device
    /// cannot share with OpenGL.
    ///
    /// # Safety
    ///
    /// The handles must be valid, and outlive the context and all that is made from it.
    #[doc(alias = "CL_GL_CONTEXT_KHR")]
    pub unsafe fn build_for_gl(self, gl: GlContext, devices: &[Device]) -> Result<Context> {
        require(devices, GL.extension)?;
        // SAFETY: passed on from the caller.
        unsafe { gl.add_to(self) }.build(devices)
    }
}

/// Shares the buffer object called `name`. Bytes after its last whole element are left out.
///
/// # Errors
///
/// If `context` does not share with OpenGL, or there is no such object with storage.
///
/// # Safety
///
/// The object must be initialised whenever it is read, and be wrapped only once. It must not be
/// deleted or given new storage until the result is dropped and its commands have ended.
/// No kernel may read a buffer whose `access` is write-only, even through `&mut`.
#[doc(alias = "clCreateFromGLBuffer")]
pub unsafe fn buffer<T: Element>(
    context: &Context,
    name: u32,
    access: KernelAccess,
) -> Result<Buffer<T>> {
    // SAFETY: the closure passes its arguments on, and the caller vouches for the object.
    unsafe {
        Imported::new(
            context,
            &GL,
            access.flags(),
            "clCreateFromGLBuffer",
            |gl, context, flags, status| gl.clCreateFromGLBuffer(context, flags, name, status),
        )
    }?
    .into_buffer()
}

/// Shares one mip level of a texture. `target` is `GL_TEXTURE_2D`, a face of a cube map, and so on.
///
/// # Errors
///
/// As for [`buffer`], and if the texture is not of kind `K` or has a format that `P` does not stand
/// for. [`Unsupported`](crate::ErrorKind::Unsupported) for kinds but 2D and 3D before OpenCL 1.2.
///
/// # Safety
///
/// As for [`buffer`].
#[doc(
    alias = "clCreateFromGLTexture",
    alias = "clCreateFromGLTexture2D",
    alias = "clCreateFromGLTexture3D"
)]
pub unsafe fn texture<K: Kind, P: Pixel>(
    context: &Context,
    target: u32,
    name: u32,
    level: i32,
    access: KernelAccess,
) -> Result<Image<K, P>> {
    type Create = unsafe fn(
        &Extensions,
        sys::cl_context,
        sys::cl_mem_flags,
        u32,
        i32,
        u32,
        *mut i32,
    ) -> sys::cl_mem;
    let (call, create): (_, Create) = match (
        context
            .handle()
            .require(Version::V1_2, "this kind of texture"),
        K::TYPE,
    ) {
        (Ok(()), _) => ("clCreateFromGLTexture", Extensions::clCreateFromGLTexture),
        (_, MemoryKind::IMAGE_2D) => (
            "clCreateFromGLTexture2D",
            Extensions::clCreateFromGLTexture2D,
        ),
        (_, MemoryKind::IMAGE_3D) => (
            "clCreateFromGLTexture3D",
            Extensions::clCreateFromGLTexture3D,
        ),
        (Err(error), _) => return Err(error),
    };
    // SAFETY: the closure passes its arguments on, and the caller vouches for the object.
    unsafe {
        Imported::new(
            context,
            &GL,
            access.flags(),
            call,
            |gl, context, flags, status| create(gl, context, flags, target, level, name, status),
        )
    }?
    .into_image()
}

/// Shares the renderbuffer called `name`.
///
/// # Errors
///
/// As for [`texture`].
///
/// # Safety
///
/// As for [`buffer`].
#[doc(alias = "clCreateFromGLRenderbuffer")]
pub unsafe fn renderbuffer<P: Pixel>(
    context: &Context,
    name: u32,
    access: KernelAccess,
) -> Result<Image2d<P>> {
    // SAFETY: the closure passes its arguments on, and the caller vouches for the object.
    unsafe {
        Imported::new(
            context,
            &GL,
            access.flags(),
            "clCreateFromGLRenderbuffer",
            |gl, context, flags, status| {
                gl.clCreateFromGLRenderbuffer(context, flags, name, status)
            },
        )
    }?
    .into_image()
}

/// An event that ends with a `GLsync`, so that [`acquire`](crate::Queue::acquire) can come
/// [`after`](crate::Queue::after) it without a `glFinish`.
///
/// # Errors
///
/// [`Unsupported`](crate::ErrorKind::Unsupported) without `cl_khr_gl_event`.
///
/// # Safety
///
/// `sync` must be a fence of the shared context. Only an acquire may be made to wait for the event.
#[doc(alias = "clCreateEventFromGLsyncKHR")]
pub unsafe fn fence(context: &Context, sync: *mut c_void) -> Result<Event> {
    // SAFETY: the closure passes its arguments on, and the caller vouches for the fence.
    unsafe {
        fence_event(
            context,
            "cl_khr_gl_event",
            "clCreateEventFromGLsyncKHR",
            |gl, context, status| gl.clCreateEventFromGLsyncKHR(context, sync.cast(), status),
        )
    }
}

choices! {
    /// The kind of an OpenGL object.
    #[doc(alias = "cl_gl_object_type")]
    ObjectKind: cl_gl_object_type {
        BUFFER = CL_GL_OBJECT_BUFFER,
        RENDERBUFFER = CL_GL_OBJECT_RENDERBUFFER,
        TEXTURE_1D = CL_GL_OBJECT_TEXTURE1D,
        TEXTURE_1D_ARRAY = CL_GL_OBJECT_TEXTURE1D_ARRAY,
        TEXTURE_2D = CL_GL_OBJECT_TEXTURE2D,
        TEXTURE_2D_ARRAY = CL_GL_OBJECT_TEXTURE2D_ARRAY,
        TEXTURE_3D = CL_GL_OBJECT_TEXTURE3D,
        TEXTURE_BUFFER = CL_GL_OBJECT_TEXTURE_BUFFER,
    }
}

impl MemoryObject<'_> {
    /// The kind and the name of the OpenGL object behind this one.
    ///
    /// # Errors
    ///
    /// If there is none.
    #[doc(alias = "clGetGLObjectInfo")]
    pub fn gl_object(&self) -> Result<(ObjectKind, u32)> {
        let (gl, mut kind, mut name) = (require(self.context().devices(), GL.extension)?, 0, 0);
        // SAFETY: the object is alive, and the call writes one number to each place.
        check("clGetGLObjectInfo", unsafe {
            gl.clGetGLObjectInfo(self.as_raw(), &mut kind, &mut name)
        })?;
        Ok((ObjectKind(kind), name))
    }

    /// The target that a texture was shared with.
    ///
    /// # Errors
    ///
    /// If no OpenGL texture is behind this object.
    #[doc(alias = "clGetGLTextureInfo", alias = "CL_GL_TEXTURE_TARGET")]
    pub fn gl_texture_target(&self) -> Result<u32> {
        self.ask_texture(sys::CL_GL_TEXTURE_TARGET)
    }

    /// The mip level that a texture was shared with.
    ///
    /// # Errors
    ///
    /// If no OpenGL texture is behind this object.
    #[doc(alias = "CL_GL_MIPMAP_LEVEL")]
    pub fn gl_mip_level(&self) -> Result<i32> {
        self.ask_texture(sys::CL_GL_MIPMAP_LEVEL)
    }

    fn ask_texture<T: QueryAnswer>(&self, name: sys::cl_gl_texture_info) -> Result<T> {
        let gl = require(self.context().devices(), GL.extension)?;
        T::read(Ask(&|size, value, size_out| {
            // SAFETY: the object is alive, and `QueryAnswer` vouches for the places.
            check("clGetGLTextureInfo", unsafe {
                gl.clGetGLTextureInfo(self.as_raw(), name, size, value, size_out)
            })
        }))
    }
}
