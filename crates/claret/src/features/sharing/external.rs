//! Memory and semaphores of Vulkan, CUDA or the kernel, by file descriptor.
//!
//! A descriptor is given up only on success. After a failure the error holds it.

use std::cell::Cell;
use std::os::fd::{AsRawFd, FromRawFd, IntoRawFd, OwnedFd, RawFd};
use std::ptr::null_mut;

use claret_sys as sys;

use super::{Semaphore, require, shared_buffer};
use crate::base::check;
use crate::driver::Memory;
use crate::driver::info::{ExternalMemoryType, ExternalSemaphoreType};
use crate::driver::sharing::EXTERNAL;
use crate::image::{External, ImageBuilder, Kind, Pixel};
use crate::objects::buffer::allocation_size;
use crate::{Buffer, Context, Element, Error, Image, KernelAccess, Rejected, Result, Version};

/// The result of an import, whose error gives the descriptor back.
pub type Import<T> = std::result::Result<T, Rejected<OwnedFd>>;

/// Imports the first `len` elements of some memory as a buffer.
///
/// # Errors
///
/// If `len` is 0 or the driver refuses. [`Unsupported`](crate::ErrorKind::Unsupported) unless `kind` is a
/// descriptor among the [`external_memory_import_types`](crate::Device::external_memory_import_types).
///
/// # Safety
///
/// `descriptor` must be memory of this kind and of these devices, with room for `len` elements. It
/// must be initialised whenever it is read, and be wrapped only once.
/// No kernel may read a buffer whose `access` is write-only, even through `&mut`.
#[doc(alias = "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR")]
pub unsafe fn buffer<T: Element>(
    context: &Context,
    kind: ExternalMemoryType,
    descriptor: OwnedFd,
    len: usize,
    access: KernelAccess,
) -> Import<Buffer<T>> {
    give(descriptor, |descriptor, taken| {
        let (properties, size) = (
            memory_property(context, kind, descriptor)?,
            allocation_size::<T>(context, len)?,
        );
        if size == 0 {
            return Err(Error::invalid("cannot import a buffer of no elements"));
        }
        // SAFETY: there is no host pointer, and the caller vouches for the descriptor.
        let memory = unsafe {
            Memory::buffer(
                context.handle(),
                &properties,
                access.flags(),
                size,
                null_mut(),
            )
        }?;
        taken();
        Ok(shared_buffer(context, &EXTERNAL, memory, access.flags()))
    })
}

/// Imports some memory as the image that `settings` describe, in the driver's own layout. For
/// Vulkan that is optimal tiling, unless the device [expects linear images](linear_image).
///
/// # Errors
///
/// As for [`buffer`] and [`ImageBuilder::build`].
///
/// # Safety
///
/// As for [`buffer`], and the memory must hold such an image in a layout that the driver expects.
#[doc(alias = "clCreateImageWithProperties")]
pub unsafe fn image<K: Kind, P: Pixel>(
    context: &Context,
    kind: ExternalMemoryType,
    descriptor: OwnedFd,
    settings: &ImageBuilder<K, P>,
) -> Import<Image<K, P>> {
    // SAFETY: passed on from the caller.
    unsafe { import_image(context, kind, descriptor, settings, None) }
}

/// Imports some memory as a linear image, whose rows and slices start this many bytes apart.
///
/// For Vulkan, `row_pitch` is the `rowPitch` of `vkGetImageSubresourceLayout`. `slice_pitch` is its
/// `depthPitch` for a 3D image and its `arrayPitch` for an array, and is ignored for other kinds.
///
/// # Errors
///
/// As for [`image()`], and if a pitch is too short or is not whole pixels or rows.
/// [`Unsupported`](crate::ErrorKind::Unsupported) unless `kind` is among the device's
/// [`external_memory_linear_types`](crate::Device::external_memory_linear_types).
///
/// # Safety
///
/// As for [`buffer`], and the memory must hold such an image from its first byte on.
#[doc(alias = "image_row_pitch", alias = "VK_IMAGE_TILING_LINEAR")]
pub unsafe fn linear_image<K: Kind, P: Pixel>(
    context: &Context,
    kind: ExternalMemoryType,
    descriptor: OwnedFd,
    settings: &ImageBuilder<K, P>,
    row_pitch: usize,
    slice_pitch: usize,
) -> Import<Image<K, P>> {
    let pitches = Some([row_pitch, slice_pitch]);
    // SAFETY: passed on from the caller.
    unsafe { import_image(context, kind, descriptor, settings, pitches) }
}

/// # Safety
///
/// As for [`linear_image`] with `pitches`, and as for [`image`] without.
unsafe fn import_image<K: Kind, P: Pixel>(
    context: &Context,
    kind: ExternalMemoryType,
    descriptor: OwnedFd,
    settings: &ImageBuilder<K, P>,
    pitches: Option<[usize; 2]>,
) -> Import<Image<K, P>> {
    give(descriptor, |descriptor, taken| {
        let [key, value] = memory_property(context, kind, descriptor)?;
        if pitches.is_some() {
            // Any other driver may take the pitches and still read the memory as tiles.
            let offered = crate::Device::external_memory_linear_types;
            let verb = "import a linear image from";
            check_kind(context, verb, kind, MEMORY_DESCRIPTORS, offered)?;
        }
        let memory = External {
            properties: &[key, value, 0],
            pitches,
            taken,
        };
        // SAFETY: the caller vouches for the descriptor.
        unsafe { settings.import(context, memory, |root| root.shared_through(&EXTERNAL)) }
    })
}

const MEMORY_DESCRIPTORS: [ExternalMemoryType; 2] =
    [ExternalMemoryType::OPAQUE_FD, ExternalMemoryType::DMA_BUF];

fn memory_property(
    context: &Context,
    kind: ExternalMemoryType,
    descriptor: RawFd,
) -> Result<[sys::cl_mem_properties; 2]> {
    require(context.devices(), EXTERNAL.extension)?;
    context.handle().require(Version::V3_0, "external memory")?;
    check_kind(
        context,
        "import",
        kind,
        MEMORY_DESCRIPTORS,
        crate::Device::external_memory_import_types,
    )?;
    Ok([kind.0.into(), descriptor as _])
}

/// Refuses `kind` unless it is one of `descriptors` that each device lists as `offered`.
fn check_kind<T: PartialEq + std::fmt::Debug>(
    context: &Context,
    verb: &str,
    kind: T,
    descriptors: [T; 2],
    offered: fn(&crate::Device) -> Result<Vec<T>>,
) -> Result<()> {
    for device in context.devices() {
        let mut offered = offered(device)?;
        offered.retain(|kind| descriptors.contains(kind));
        if !offered.contains(&kind) {
            let message =
                format!("{device} cannot {verb} {kind:?} as a descriptor; it has {offered:?}");
            return Err(Error::unsupported(message));
        }
    }
    Ok(())
}

/// Runs `import` with a duplicate of `descriptor`, so that the original can be given back after any
/// failure. `import` calls its second argument once the driver owns the duplicate.
fn give<T>(descriptor: OwnedFd, import: impl FnOnce(RawFd, &dyn Fn()) -> Result<T>) -> Import<T> {
    let imported = descriptor
        .try_clone()
        .map_err(Error::from)
        .and_then(|duplicate| {
            let (raw, duplicate) = (duplicate.as_raw_fd(), Cell::new(Some(duplicate)));
            import(raw, &|| _ = duplicate.take().map(IntoRawFd::into_raw_fd))
        });
    imported.map_err(|error| Rejected {
        error,
        value: descriptor,
    })
}

const SEMAPHORE_DESCRIPTORS: [ExternalSemaphoreType; 2] = [
    ExternalSemaphoreType::OPAQUE_FD,
    ExternalSemaphoreType::SYNC_FD,
];

impl Semaphore {
    /// Imports another API's binary semaphore, or a sync file.
    ///
    /// # Errors
    ///
    /// If the driver refuses. [`Unsupported`](crate::ErrorKind::Unsupported) unless `kind` is a descriptor
    /// among the [`semaphore_import_types`](crate::Device::semaphore_import_types).
    ///
    /// # Safety
    ///
    /// `descriptor` must be a semaphore of this kind that the context's devices can use.
    pub unsafe fn import(
        context: &Context,
        kind: ExternalSemaphoreType,
        descriptor: OwnedFd,
    ) -> Import<Self> {
        give(descriptor, |descriptor, taken| {
            check_kind(
                context,
                "import",
                kind,
                SEMAPHORE_DESCRIPTORS,
                crate::Device::semaphore_import_types,
            )?;
            // SAFETY: the caller vouches for the descriptor.
            unsafe { Self::create(context, &[kind.0.into(), descriptor as _]) }.inspect(|_| taken())
        })
    }

    /// Replaces the sync file that the semaphore was imported from.
    ///
    /// # Errors
    ///
    /// If it was not imported from one, or the driver refuses.
    ///
    /// # Safety
    ///
    /// `descriptor` must be a sync file, and no command on the semaphore may still be running.
    #[doc(alias = "clReImportSemaphoreSyncFdKHR")]
    pub unsafe fn reimport(&mut self, descriptor: OwnedFd) -> Import<()> {
        give(descriptor, |descriptor, taken| {
            let functions = require(
                self.context().devices(),
                "cl_khr_external_semaphore_sync_fd",
            )?;
            // SAFETY: the semaphore is alive, and the caller vouches for the descriptor.
            let status = unsafe {
                functions.clReImportSemaphoreSyncFdKHR(self.as_raw(), null_mut(), descriptor)
            };
            check("clReImportSemaphoreSyncFdKHR", status).inspect(|()| taken())
        })
    }

    /// Makes an unsignalled semaphore that can be [exported](Self::export) as `kind`.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) unless `kind` is a descriptor among the
    /// [`semaphore_export_types`](crate::Device::semaphore_export_types).
    pub fn exportable(context: &Context, kind: ExternalSemaphoreType) -> Result<Self> {
        check_kind(
            context,
            "export",
            kind,
            SEMAPHORE_DESCRIPTORS,
            crate::Device::semaphore_export_types,
        )?;
        let properties = [
            sys::CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
            kind.0.into(),
            sys::CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR,
        ];
        // SAFETY: the list of kinds is ended.
        let mut semaphore = unsafe { Self::create(context, &properties) }?;
        semaphore.exports = Some(kind);
        Ok(semaphore)
    }

    /// A new descriptor for another API to import. It is `None` for a sync file that has already
    /// been signalled.
    ///
    /// # Errors
    ///
    /// Unless the semaphore was made by [`exportable`](Self::exportable), or if the driver refuses.
    ///
    /// # Safety
    ///
    /// Exporting a sync file counts as a [wait](crate::Queue::wait_for_semaphore), with its rules.
    #[doc(alias = "clGetSemaphoreHandleForTypeKHR")]
    pub unsafe fn export(&self) -> Result<Option<OwnedFd>> {
        let kind = self
            .exports
            .ok_or_else(|| Error::invalid("the semaphore was not made exportable"))?;
        let (device, mut raw) = (&self.context().devices()[0], -1 as RawFd);
        let (functions, place) = (
            device.platform().extension_functions(),
            (&raw mut raw).cast(),
        );
        // SAFETY: the semaphore is alive, and a handle of this kind is one descriptor.
        check("clGetSemaphoreHandleForTypeKHR", unsafe {
            functions.clGetSemaphoreHandleForTypeKHR(
                self.as_raw(),
                device.as_raw(),
                kind.0,
                size_of::<RawFd>(),
                place,
                null_mut(),
            )
        })?;
        // SAFETY: each export makes a new descriptor, which is the caller's.
        Ok((raw >= 0).then(|| unsafe { OwnedFd::from_raw_fd(raw) }))
    }
}
