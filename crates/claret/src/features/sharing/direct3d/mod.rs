//! Direct3D 9, 10 and 11, through Khronos's extensions or NVIDIA's, whichever the driver has.
//!
//! Objects are COM interface pointers of the version that the context was
//! [built for](ContextBuilder::build_for_direct3d).

mod forms;

use std::ffi::c_void;

use claret_sys as sys;

use self::forms::{FORMS, Form, Part, Resource};
use super::{Imported, devices_among, offers, require};
use crate::driver::query;
use crate::image::Pixel;
use crate::{
    Buffer, Context, ContextBuilder, Device, Element, Error, Image2d, Image3d, KernelAccess,
    MemoryObject, Platform, Result,
};

/// A version of Direct3D.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Direct3d {
    /// Direct3D 9. Khronos's extension shares only its surfaces.
    V9,
    /// Direct3D 10.
    V10,
    /// Direct3D 11.
    V11,
}

/// What OpenCL devices are looked up for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// An `IDirect3DDevice9`, `ID3D10Device` or `ID3D11Device`.
    Device(*mut c_void),
    /// An `IDXGIAdapter`, or for Direct3D 9 an adapter's name as a C string.
    Adapter(*mut c_void),
}

/// Which devices a look-up gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DeviceSet {
    /// Those that share fastest.
    Preferred,
    /// All that can share.
    All,
}

impl Direct3d {
    /// The devices of `platform` that can share with `source`.
    ///
    /// # Errors
    ///
    /// If the driver does not know `source`, or cannot look up an adapter.
    ///
    /// # Safety
    ///
    /// `source` must be a valid object of this version.
    #[doc(
        alias = "clGetDeviceIDsFromD3D9NV",
        alias = "clGetDeviceIDsFromD3D10KHR",
        alias = "clGetDeviceIDsFromD3D11KHR"
    )]
    pub unsafe fn devices(
        self,
        platform: &Platform,
        source: Source,
        set: DeviceSet,
    ) -> Result<Vec<Device>> {
        for form in self.forms() {
            if !offers(platform, form.api.extension)? {
                continue;
            }
            let (kind, object) = match (source, form.from_adapter) {
                (Source::Device(device), _) => (form.from_device, device),
                (Source::Adapter(adapter), Some(kind)) => (kind, adapter),
                (Source::Adapter(_), None) => return Err(form.lacks("look-up by adapter")),
            };
            let ((call, list), set) = (form.list, form.sets[set as usize]);
            // SAFETY: `handles` passes room for as many as it says, and the caller vouches for
            // `object`.
            let handles = query::handles(
                call,
                Some(sys::CL_DEVICE_NOT_FOUND),
                |room, devices, count| unsafe {
                    list(
                        platform.extension_functions(),
                        platform.as_raw(),
                        kind,
                        object,
                        set,
                        room,
                        devices,
                        count,
                    )
                },
            );
            return devices_among(platform, &handles.map_err(|error| form.api.explain(error))?);
        }
        Ok(Vec::new())
    }

    fn forms(self) -> impl Iterator<Item = &'static Form> {
        FORMS.iter().filter(move |form| form.version == self)
    }
}

impl ContextBuilder {
    /// Makes a context for `devices` that shares with the Direct3D device `direct3d`.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build). [`Unsupported`](crate::ErrorKind::Unsupported) if a device cannot
    /// share with this version.
    ///
    /// # Safety
    ///
    /// `direct3d` must be a device of `version` that outlives the context and all made from it.
    pub unsafe fn build_for_direct3d(
        self,
        version: Direct3d,
        direct3d: *mut c_void,
        devices: &[Device],
    ) -> Result<Context> {
        let Some(form) = version.forms().find(|form| {
            devices
                .iter()
                .all(|device| device.has_extension(form.api.extension))
        }) else {
            let needed: Vec<_> = version.forms().map(|form| form.api.extension).collect();
            let names: Vec<_> = devices.iter().map(Device::name).collect();
            let message = format!("this needs {} on each of {names:?}", needed.join(" or "));
            return Err(Error::unsupported(message));
        };
        // SAFETY: the key takes such a device, for which the caller vouches.
        let builder = unsafe { self.property(form.context_key, direct3d as _) };
        builder
            .build(devices)
            .map_err(|error| form.api.explain(error))
    }
}

impl Form {
    /// The form that `context` was built with.
    fn of(context: &Context) -> Result<&'static Self> {
        let properties = context.properties()?;
        let form = FORMS.iter().find(|form| {
            properties.iter().any(|(key, _)| *key == form.context_key)
                && require(context.devices(), form.api.extension).is_ok()
        });
        form.ok_or_else(|| {
            Error::invalid(
                "the context does not share with Direct3D; see ContextBuilder::build_for_direct3d",
            )
        })
    }

    fn lacks(&self, what: &str) -> Error {
        Error::unsupported(format!("{} has no {what}", self.api.extension))
    }
}

/// # Safety
///
/// `part` must be of a valid resource of this kind, and of the context's Direct3D device.
unsafe fn import(
    context: &Context,
    resource: Resource,
    part: Part,
    access: KernelAccess,
) -> Result<Imported<'_>> {
    let form = Form::of(context)?;
    let creator = form.creators.iter().find(|(kind, ..)| *kind == resource);
    let (_, call, create) = creator.ok_or_else(|| form.lacks(&format!("{resource:?}")))?;
    // SAFETY: the closure passes its arguments on, and the caller vouches for the resource.
    unsafe {
        Imported::new(
            context,
            form.api,
            access.flags(),
            call,
            |functions, context, flags, status| create(functions, context, flags, part, status),
        )
    }
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident<$generic:ident: $bound:ident>($($number:ident: $field:ident),*) -> $made:ident, $resource:ident, $finish:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// # Errors
        ///
        /// If `context` does not share with a Direct3D that has such resources, the driver refuses
        /// this one, or an image's format is not the one asked for.
        ///
        /// # Safety
        ///
        /// `resource` must be such an object of the context's Direct3D device, and outlive the
        /// result and its commands. It must be initialised whenever it is read, and be wrapped once.
        /// No kernel may read a buffer whose `access` is write-only, even through `&mut`.
        pub unsafe fn $name<$generic: $bound>(
            context: &Context,
            resource: *mut c_void,
            $($number: u32,)*
            access: KernelAccess,
        ) -> Result<$made<$generic>> {
            #[allow(clippy::needless_update)]
            let part = Part { $($field: $number,)* ..Part { resource, index: 0, face: 0 } };
            // SAFETY: passed on from the caller.
            unsafe { import(context, Resource::$resource, part, access) }?.$finish()
        }
    )*};
}

constructors! {
    /// Shares an `ID3D10Buffer`, an `ID3D11Buffer` or an `IDirect3DVertexBuffer9`.
    #[doc(alias = "clCreateFromD3D11BufferKHR", alias = "clCreateFromD3D9VertexBufferNV")]
    buffer<T: Element>() -> Buffer, Buffer, into_buffer;
    /// Shares an `IDirect3DIndexBuffer9`.
    #[doc(alias = "clCreateFromD3D9IndexBufferNV")]
    index_buffer<T: Element>() -> Buffer, IndexBuffer, into_buffer;
    /// Shares an `IDirect3DSurface9`, or the first plane of one.
    #[doc(alias = "clCreateFromD3D9SurfaceNV", alias = "clCreateFromDX9MediaSurfaceKHR")]
    surface<P: Pixel>() -> Image2d, Surface, into_image;
    /// Shares a subresource of a 2D texture. In Direct3D 9 that is a mip level.
    #[doc(alias = "clCreateFromD3D11Texture2DKHR", alias = "clCreateFromD3D9TextureNV")]
    texture_2d<P: Pixel>(subresource: index) -> Image2d, Texture2d, into_image;
    /// Shares a mip level of one face of an `IDirect3DCubeTexture9`.
    #[doc(alias = "clCreateFromD3D9CubeTextureNV")]
    cube_face<P: Pixel>(face: face, level: index) -> Image2d, CubeFace, into_image;
    /// Shares a subresource of a 3D texture. In Direct3D 9 that is a mip level of a volume texture.
    #[doc(alias = "clCreateFromD3D11Texture3DKHR", alias = "clCreateFromD3D9VolumeTextureNV")]
    texture_3d<P: Pixel>(subresource: index) -> Image3d, Texture3d, into_image;
}

impl MemoryObject<'_> {
    /// The Direct3D resource behind this object. No reference is added to it.
    ///
    /// # Errors
    ///
    /// If there is none.
    #[doc(alias = "CL_MEM_D3D11_RESOURCE_KHR")]
    pub fn direct3d_resource(&self) -> Result<*mut c_void> {
        let (form, api) = (Form::of(self.context())?, self.context().handle().api);
        // SAFETY: the object is alive, and the query only writes its answer.
        let answer =
            unsafe { query::memory::<Vec<*mut c_void>>(api, self.as_raw(), form.resource_query) };
        // For a media surface, the resource is the first field of a structure.
        let resource = answer
            .map_err(|error| form.api.explain(error))?
            .first()
            .copied();
        resource.ok_or_else(|| Error::invalid("no Direct3D resource is behind this object"))
    }

    /// The subresource that an image was made from. In Direct3D 9 that is a mip level or a plane.
    ///
    /// # Errors
    ///
    /// If no Direct3D texture is behind this object.
    #[doc(
        alias = "CL_IMAGE_D3D11_SUBRESOURCE_KHR",
        alias = "CL_IMAGE_D3D9_LEVEL_NV"
    )]
    pub fn direct3d_subresource(&self) -> Result<u32> {
        self.ask_image(|form| form.index_query)
    }

    /// The face of a Direct3D 9 cube texture that an image was made from.
    ///
    /// # Errors
    ///
    /// If no such texture is behind this object.
    #[doc(alias = "CL_IMAGE_D3D9_FACE_NV")]
    pub fn direct3d_face(&self) -> Result<u32> {
        self.ask_image(|_| sys::CL_IMAGE_D3D9_FACE_NV)
    }

    fn ask_image(&self, name: fn(&Form) -> sys::cl_image_info) -> Result<u32> {
        let (form, api) = (Form::of(self.context())?, self.context().handle().api);
        // SAFETY: the object is alive, and these queries only write their answers.
        unsafe { query::image(api, self.as_raw(), name(form)) }
            .map_err(|error| form.api.explain(error))
    }
}
