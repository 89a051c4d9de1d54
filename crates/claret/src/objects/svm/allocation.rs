//! The owner of an SVM or USM allocation.

use std::ptr::{null, null_mut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use claret_sys::{self as sys, cl_device_info, cl_svm_mem_flags};

use crate::base::{created, unique_id};
use crate::driver::{ContextHandle, MadeAt, Pointer};
use crate::{Device, Error, ErrorKind, Result, Storage, Version};

const USM: &str = "cl_intel_unified_shared_memory";
/// Aligns an allocation for the device's largest type.
const DEFAULT_ALIGNMENT: u32 = 0;

/// Dropping it frees the memory at once, so whatever uses that must hold it.
pub(crate) struct Allocation {
    pub(crate) start: Pointer,
    pub(crate) storage: Storage,
    /// From [`unique_id`].
    pub(crate) id: u64,
    /// Whether the host and a device may read it at the same time.
    pub(crate) concurrent: bool,
    freed: AtomicBool,
    made_at: MadeAt,
    context: Arc<ContextHandle>,
}

impl Allocation {
    /// `size` is not 0, and `access` says what kernels may do.
    pub(crate) fn new(
        context: &Arc<ContextHandle>,
        storage: Storage,
        access: cl_svm_mem_flags,
        size: usize,
    ) -> Result<Arc<Self>> {
        storage.check(&context.devices)?;
        let (start, concurrent) = match svm_needs(storage) {
            Some((_, flags)) => (
                allocate_svm(context, access | flags, size)?,
                storage != Storage::SvmCoarse,
            ),
            None => {
                let concurrent = sys::CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL;
                let query = usm_query(storage, &context.devices);
                let concurrent = context
                    .devices
                    .iter()
                    .all(|device| has(device, query, concurrent).unwrap_or(false));
                (allocate_usm(context, storage, size)?, concurrent)
            }
        };
        Ok(Arc::new(Self {
            start,
            storage,
            id: unique_id(),
            concurrent,
            freed: AtomicBool::new(false),
            made_at: context.user_events.now(),
            context: context.clone(),
        }))
    }

    /// Says that a command has freed the memory.
    pub(super) fn note_freed(&self) {
        self.freed.store(true, Ordering::Relaxed);
    }
}

/// The capabilities that SVM of this kind needs, and the flags that ask for it.
fn svm_needs(storage: Storage) -> Option<(u64, cl_svm_mem_flags)> {
    let (fine, fine_flag) = (
        sys::CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
        sys::CL_MEM_SVM_FINE_GRAIN_BUFFER,
    );
    match storage {
        Storage::SvmCoarse => Some((sys::CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 0)),
        Storage::SvmFine => Some((fine, fine_flag)),
        Storage::SvmAtomics => Some((
            fine | sys::CL_DEVICE_SVM_ATOMICS,
            fine_flag | sys::CL_MEM_SVM_ATOMICS,
        )),
        _ => None,
    }
}

fn usm_query(storage: Storage, devices: &[Device]) -> cl_device_info {
    match (storage, devices) {
        (Storage::UsmHost, _) => sys::CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
        (Storage::UsmDevice, _) => sys::CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
        (_, [_]) => sys::CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
        _ => sys::CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
    }
}

fn has(device: &Device, query: cl_device_info, capabilities: u64) -> Result<bool> {
    // SAFETY: these queries only write their answers.
    Ok(unsafe { device.query::<u64>(query) }? & capabilities == capabilities)
}

impl Storage {
    /// Refuses storage that one of `devices` could not use.
    pub(crate) fn check(self, devices: &[Device]) -> Result<()> {
        let unsupported = |message| Err(Error::unsupported(message));
        if self == Self::UsmDevice && devices.len() > 1 {
            let count = devices.len();
            return unsupported(format!(
                "{self} serves one device, but the context has {count}"
            ));
        }
        for device in devices.iter().filter(|_| self.has_address()) {
            let supported = match svm_needs(self) {
                Some((capabilities, _)) => {
                    device.require(Version::V2_0, "shared virtual memory")?;
                    has(device, sys::CL_DEVICE_SVM_CAPABILITIES, capabilities)?
                }
                None if !device.has_extension(USM) => {
                    return unsupported(format!("{self} needs {USM}, which {device} lacks"));
                }
                None => has(
                    device,
                    usm_query(self, devices),
                    sys::CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL,
                )?,
            };
            if !supported {
                return unsupported(format!("{device} has no {self}"));
            }
        }
        Ok(())
    }
}

fn allocate_svm(context: &ContextHandle, flags: cl_svm_mem_flags, size: usize) -> Result<Pointer> {
    // SAFETY: the context is alive, and its devices have SVM.
    let address = unsafe {
        context
            .api
            .clSVMAlloc(context.raw(), flags, size, DEFAULT_ALIGNMENT)
    };
    match address.is_null() {
        true => Err(Error::new(
            ErrorKind::OutOfMemory,
            "clSVMAlloc found no room",
        )),
        false => Ok(Pointer { address, usm: None }),
    }
}

fn allocate_usm(context: &ContextHandle, storage: Storage, size: usize) -> Result<Pointer> {
    let (raw, usm) = (
        context.raw(),
        context.devices[0].platform().extension_functions(),
    );
    let device = match &context.devices[..] {
        [only] => only.as_raw(),
        _ => null_mut(),
    };
    // SAFETY: the context is alive, and its devices have the extension.
    let address = unsafe {
        match storage {
            Storage::UsmHost => created("clHostMemAllocINTEL", |status| {
                usm.clHostMemAllocINTEL(raw, null(), size, DEFAULT_ALIGNMENT, status)
            }),
            Storage::UsmDevice => created("clDeviceMemAllocINTEL", |status| {
                usm.clDeviceMemAllocINTEL(raw, device, null(), size, DEFAULT_ALIGNMENT, status)
            }),
            _ => created("clSharedMemAllocINTEL", |status| {
                usm.clSharedMemAllocINTEL(raw, device, null(), size, DEFAULT_ALIGNMENT, status)
            }),
        }
    }?;
    Ok(Pointer {
        address,
        usm: Some(usm),
    })
}

impl Drop for Allocation {
    fn drop(&mut self) {
        if *self.freed.get_mut() {
            return;
        }
        // This way the free stays behind the release of a buffer made over the memory.
        let (context, start) = (self.context.clone(), self.start);
        self.context.user_events.release(self.made_at, move || {
            let start = start;
            // SAFETY: no command uses the memory, and the context holds its platform's functions.
            unsafe {
                match start.usm {
                    None => context.api.clSVMFree(context.raw(), start.address),
                    Some(usm) => _ = (*usm).clMemFreeINTEL(context.raw(), start.address),
                }
            }
        });
    }
}
