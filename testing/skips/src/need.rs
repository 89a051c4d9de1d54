//! What a test may need of the driver, and the queries that tell whether it is there.

use std::fmt;

use claret::sys::*;
use claret::{Error, ErrorKind, Storage};

use crate::driver::Driver;
use crate::skip;

/// Something that not every driver has.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "`Display` describes each")]
pub enum Need {
    Version(u32, u32),
    Extension(&'static str),
    GroupsOf(usize),
    /// Work-groups that keep running while they wait for each other, as one-pass kernels do.
    WaitingGroups,
    Compiler,
    Linker,
    Callbacks,
    SpirV,
    Doubles,
    Images,
    ReadWriteImages,
    Snorm16Images,
    Images2dOverBuffers,
    Memory(Storage),
    /// Answers to `CL_MEM_MAP_COUNT` other than 0. The specification leaves it to debugging.
    MapCounts,
    SemaphoreExport,
    Pipes,
    OutOfOrderQueues,
    DeviceQueues,
    NativeKernels,
    CommandBuffers,
    SubGroups,
    SuggestedGroups,
    EqualSplits,
    SplitsByCounts,
    HostTimer,
}

/// Whether the driver says that the best device has `need`. This reports no skip.
pub fn has(need: Need) -> bool {
    need.is_met_by(&Driver::of_best_device())
}

/// Whether the test is to be skipped for want of `need`, which this then reports.
pub fn lacks(need: Need) -> bool {
    let is_lacking = !has(need);
    if is_lacking {
        skip!("no {need}");
    }
    is_lacking
}

/// The value, or a skip if claret refuses it as unsupported and the driver does lack `need`.
///
/// # Panics
///
/// On any other error.
#[track_caller]
pub fn supported<T, E: Into<Error>>(need: Need, result: Result<T, E>) -> Option<T> {
    match result.map_err(Into::into) {
        Ok(value) => Some(value),
        Err(error) if error.kind() != ErrorKind::Unsupported => panic!("{error:?}"),
        Err(_) if lacks(need) => None,
        Err(error) => panic!("the driver has {need}, but claret says: {error}"),
    }
}

impl Need {
    fn is_met_by(self, driver: &Driver) -> bool {
        let is_set = |name| driver.number(name) != 0;
        let has_bits = |name, bits: cl_bitfield| driver.number(name) & bits == bits;
        let from = |major, minor| driver.version() >= (major, minor);
        let has_svm = |bits| from(2, 0) && has_bits(CL_DEVICE_SVM_CAPABILITIES, bits);
        let has_usm = |name| driver.has_extension("cl_intel_unified_shared_memory") && is_set(name);
        match self {
            Self::Version(major, minor) => from(major, minor),
            Self::Extension(name) => driver.has_extension(name),
            Self::GroupsOf(items) => driver.number(CL_DEVICE_MAX_WORK_GROUP_SIZE) >= items as u64,
            Self::WaitingGroups if driver.has_extension("cl_nv_device_attribute_query") => {
                driver.number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 7
            }
            Self::WaitingGroups => {
                has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU)
                    && !has_bits(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU)
                    && driver.number(CL_DEVICE_ADDRESS_BITS) == 64
            }
            Self::Compiler => is_set(CL_DEVICE_COMPILER_AVAILABLE),
            Self::Linker => from(1, 2) && !driver.refuses_to_compile(),
            Self::Callbacks => from(1, 1) && !driver.refuses_callbacks(),
            Self::SpirV => {
                (from(2, 1) || driver.has_extension("cl_khr_il_program"))
                    && driver.text(CL_DEVICE_IL_VERSION).contains("SPIR-V")
            }
            Self::Doubles => driver.has_extension("cl_khr_fp64"),
            Self::Images => is_set(CL_DEVICE_IMAGE_SUPPORT),
            Self::ReadWriteImages => from(2, 0) && is_set(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS),
            Self::Snorm16Images => driver.has_2d_format(CL_RGBA, CL_SNORM_INT16),
            Self::Images2dOverBuffers => {
                (from(2, 0) || driver.has_extension("cl_khr_image2d_from_buffer"))
                    && is_set(CL_DEVICE_IMAGE_PITCH_ALIGNMENT)
            }
            Self::Memory(Storage::SvmCoarse) => has_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER),
            Self::Memory(Storage::SvmFine) => has_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER),
            Self::Memory(Storage::SvmAtomics) => {
                has_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS)
            }
            Self::Memory(Storage::UsmHost) => has_usm(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL),
            Self::Memory(Storage::UsmDevice) => has_usm(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL),
            Self::Memory(Storage::UsmShared) => {
                has_usm(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL)
            }
            Self::Memory(_) => true,
            Self::MapCounts => driver.counts_maps(),
            Self::SemaphoreExport => {
                driver.has_extension("cl_khr_external_semaphore_opaque_fd")
                    && !driver
                        .text(CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)
                        .trim()
                        .is_empty()
            }
            // Pipes are part of every OpenCL 2, and optional from 3.0.
            Self::Pipes => from(2, 0) && (!from(3, 0) || is_set(CL_DEVICE_PIPE_SUPPORT)),
            Self::DeviceQueues => from(2, 0) && is_set(CL_DEVICE_MAX_ON_DEVICE_QUEUES),
            Self::OutOfOrderQueues => has_bits(
                CL_DEVICE_QUEUE_PROPERTIES,
                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
            ),
            Self::NativeKernels => {
                has_bits(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_NATIVE_KERNEL)
            }
            // The calls of earlier revisions take other parameters.
            Self::CommandBuffers => {
                from(3, 0) && driver.extension_version("cl_khr_command_buffer") >= Some((0, 9, 5))
            }
            Self::SubGroups => from(2, 1) && is_set(CL_DEVICE_MAX_NUM_SUB_GROUPS),
            Self::SuggestedGroups => {
                from(3, 1) || driver.has_extension("cl_khr_suggested_local_work_size")
            }
            Self::EqualSplits => {
                from(1, 2)
                    && driver.number(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1
                    && driver.can_split(CL_DEVICE_PARTITION_EQUALLY)
            }
            Self::SplitsByCounts => from(1, 2) && driver.can_split(CL_DEVICE_PARTITION_BY_COUNTS),
            Self::HostTimer => {
                from(2, 1) && driver.platform_number(CL_PLATFORM_HOST_TIMER_RESOLUTION) != 0
            }
        }
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Version(major, minor) => return write!(f, "OpenCL {major}.{minor}"),
            Self::Memory(storage) => return storage.fmt(f),
            Self::Extension(name) => name,
            Self::GroupsOf(_) => "work-groups that are large enough",
            Self::WaitingGroups => "work-groups that may wait for each other",
            Self::Compiler => "compiler",
            Self::Linker => "linker",
            Self::Callbacks => "callbacks",
            Self::SpirV => "SPIR-V",
            Self::Doubles => "doubles",
            Self::Images => "images",
            Self::ReadWriteImages => "read-write images",
            Self::Snorm16Images => "images of signed normalised 16-bit channels",
            Self::Images2dOverBuffers => "2D images over buffers",
            Self::MapCounts => "count of maps",
            Self::SemaphoreExport => "export of semaphores",
            Self::Pipes => "pipes",
            Self::OutOfOrderQueues => "out-of-order queues",
            Self::DeviceQueues => "queues on the device",
            Self::NativeKernels => "native kernels",
            Self::CommandBuffers => "command buffers",
            Self::SubGroups => "sub-groups",
            Self::SuggestedGroups => "suggested work-group sizes",
            Self::EqualSplits => "equal splits into sub-devices",
            Self::SplitsByCounts => "splits into sub-devices by counts",
            Self::HostTimer => "host timer",
        })
    }
}
