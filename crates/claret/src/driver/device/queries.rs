//! A device's core queries.
//!
//! A row that is not public gives the driver's own form of a fact that `Device` keeps.

use std::ffi::{CStr, c_char};
use std::time::Duration;

use super::{partition, vendors};
use crate::driver::info::{
    AffinityDomain, AtomicCapabilities, DotProductAcceleration, DotProductCapabilities,
    EnqueueCapabilities, Entry, ExecCapabilities, FpConfig, LocalMemType, MemCacheType,
    NameVersion, PartitionScheme, Query, QueueProperties, SvmCapabilities, queries, walk,
};
use crate::driver::query::{self, Ask};
use crate::{Device, DeviceType, QueryAnswer, Result, Uuid, Version};

impl Device {
    /// Asks every query that the device's version and extensions define, as far as claret knows them.
    #[inline]
    pub fn info(&self) -> Vec<Entry> {
        walk(self, &[CORE, partition::QUERIES, vendors::QUERIES])
    }

    /// The latest OpenCL C that the compiler has all of. OpenCL 3 devices may take later versions
    /// too: see [`opencl_c_versions`](Self::opencl_c_versions).
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_DEVICE_OPENCL_C_VERSION")]
    pub fn opencl_c_version(&self) -> Result<Version> {
        if self.version() < Version::V1_1 {
            return Ok(Version::V1_0);
        }
        Ok(Version::parse(&self.opencl_c_version_text()?).unwrap_or(Version::V1_0))
    }

    /// The version of the extension `name`, if the device has it and tells its version.
    pub fn extension_version(&self, name: &str) -> Option<Version> {
        let mut extensions = self.extension_versions().ok()?.into_iter();
        Some(extensions.find(|extension| extension.name == name)?.version)
    }

    pub(super) fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit_on([self])?;
        // SAFETY: a `Query` only writes its answer.
        unsafe { self.query(query.name) }
    }
}

/// The answer to a query that gives pointers to the driver's own strings.
struct DriverStrings(Vec<String>);

impl DriverStrings {
    fn into_names(self) -> Vec<String> {
        self.0
    }
}

impl QueryAnswer for DriverStrings {
    fn read(ask: Ask<'_>) -> Result<Self> {
        let starts = Vec::<*mut c_char>::read(ask)?.into_iter();
        // SAFETY: only the SPIR-V queries are read this way, and their strings end in a NUL.
        let name = |start| query::text(unsafe { CStr::from_ptr(start) }.to_bytes());
        let starts = starts.filter(|start| !start.is_null());
        Ok(Self(starts.map(|start| name(start.cast_const())).collect()))
    }
}

/// A device that cannot be split lists one 0.
fn without_zero(mut schemes: Vec<PartitionScheme>) -> Vec<PartitionScheme> {
    schemes.retain(|scheme| scheme.0 != 0);
    schemes
}

queries! {
    impl Device, by ask, listed in CORE;

    fn name_text() -> String = CL_DEVICE_NAME;
    fn vendor_text() -> String = CL_DEVICE_VENDOR;
    fn vendor_number() -> u32 = CL_DEVICE_VENDOR_ID;
    /// The version as the driver words it, such as `OpenCL 3.0 CUDA`.
    pub fn version_text() -> String = CL_DEVICE_VERSION;
    /// The device's version with its patch number.
    pub fn numeric_version() -> Version
        = CL_DEVICE_NUMERIC_VERSION [V3_0 "cl_khr_extended_versioning"];
    fn driver_text() -> String = CL_DRIVER_VERSION;
    fn kind_flags() -> DeviceType = CL_DEVICE_TYPE;
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    pub fn profile() -> String = CL_DEVICE_PROFILE;
    /// The latest conformance suite that the device has passed.
    pub fn conformance_version() -> String = CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED [V3_0];
    /// Whether the device can take commands now.
    pub fn is_available() -> bool = CL_DEVICE_AVAILABLE;
    /// The driver's count of references, which is 1 for a whole device.
    pub fn reference_count() -> u32 = CL_DEVICE_REFERENCE_COUNT [V1_2];
    pub(super) fn uuid_bytes() -> Uuid = CL_DEVICE_UUID [V3_1 "cl_khr_device_uuid"], Uuid;
    /// The identifier of the driver's build.
    pub fn driver_uuid() -> Uuid = CL_DRIVER_UUID [V3_1 "cl_khr_device_uuid"], Uuid;
    /// Whether [`luid`](Self::luid) and [`node_mask`](Self::node_mask) mean anything.
    pub fn has_luid() -> bool = CL_DEVICE_LUID_VALID [V3_1 "cl_khr_device_uuid"];
    /// Windows's identifier of the adapter.
    pub fn luid() -> [u8; 8] = CL_DEVICE_LUID [V3_1 "cl_khr_device_uuid"];
    /// The device's node in a linked Direct3D 12 adapter.
    pub fn node_mask() -> u32 = CL_DEVICE_NODE_MASK [V3_1 "cl_khr_device_uuid"];
    fn extension_names() -> Vec<String> = CL_DEVICE_EXTENSIONS;
    /// The device's extensions with their versions.
    pub fn extension_versions() -> Vec<NameVersion>
        = CL_DEVICE_EXTENSIONS_WITH_VERSION [V3_0 "cl_khr_extended_versioning"];

    /// Whether programs can be built from source.
    pub fn has_compiler() -> bool = CL_DEVICE_COMPILER_AVAILABLE;
    /// Whether compiled programs can be linked.
    pub fn has_linker() -> bool = CL_DEVICE_LINKER_AVAILABLE [V1_2];
    fn opencl_c_version_text() -> String = CL_DEVICE_OPENCL_C_VERSION [V1_1];
    /// Every version of OpenCL C that `-cl-std` can choose.
    pub fn opencl_c_versions() -> Vec<NameVersion> = CL_DEVICE_OPENCL_C_ALL_VERSIONS [V3_0];
    /// The optional features of OpenCL C 3.0 that the compiler has.
    pub fn opencl_c_features() -> Vec<NameVersion> = CL_DEVICE_OPENCL_C_FEATURES [V3_0];
    /// The intermediate languages that programs can be in, such as `SPIR-V_1.2`.
    pub fn intermediate_languages() -> Vec<String>
        = CL_DEVICE_IL_VERSION [V2_1 "cl_khr_il_program"];
    /// The intermediate languages with their versions.
    pub fn intermediate_language_versions() -> Vec<NameVersion>
        = CL_DEVICE_ILS_WITH_VERSION [V3_0 "cl_khr_extended_versioning"];
    /// The extended instruction sets that a SPIR-V module may import.
    pub fn spirv_instruction_sets() -> Vec<String>
        = CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS [V3_1 "cl_khr_spirv_queries"], DriverStrings::into_names;
    /// The extensions that a SPIR-V module may use.
    pub fn spirv_extensions() -> Vec<String>
        = CL_DEVICE_SPIRV_EXTENSIONS [V3_1 "cl_khr_spirv_queries"], DriverStrings::into_names;
    /// The capabilities that a SPIR-V module may declare.
    pub fn spirv_capabilities() -> Vec<u32>
        = CL_DEVICE_SPIRV_CAPABILITIES [V3_1 "cl_khr_spirv_queries"];
    /// The names of the kernels that come with the device.
    pub fn built_in_kernels() -> Vec<String> = CL_DEVICE_BUILT_IN_KERNELS [V1_2];
    /// The built-in kernels with their versions.
    pub fn built_in_kernel_versions() -> Vec<NameVersion>
        = CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION [V3_0 "cl_khr_extended_versioning"];
    /// The kinds of kernel that the device runs.
    pub fn execution_capabilities() -> ExecCapabilities = CL_DEVICE_EXECUTION_CAPABILITIES;
    /// The most bytes in all of a kernel's arguments.
    pub fn max_parameter_size() -> usize = CL_DEVICE_MAX_PARAMETER_SIZE;
    /// The most bytes that one launch can print.
    pub fn printf_buffer_size() -> usize = CL_DEVICE_PRINTF_BUFFER_SIZE [V1_2];

    fn unit_count() -> u32 = CL_DEVICE_MAX_COMPUTE_UNITS;
    /// The highest clock rate, in MHz.
    pub fn max_clock_frequency() -> u32 = CL_DEVICE_MAX_CLOCK_FREQUENCY;
    /// The most axes in a launch.
    pub fn max_work_item_dimensions() -> u32 = CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS;
    /// The most items along each axis of a work-group.
    pub fn max_work_item_sizes() -> Vec<usize> = CL_DEVICE_MAX_WORK_ITEM_SIZES;
    fn group_limit() -> usize = CL_DEVICE_MAX_WORK_GROUP_SIZE;
    /// The number that a work-group's size should be a multiple of.
    pub fn preferred_work_group_multiple() -> usize
        = CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE [V3_0];
    /// Whether the last work-group on an axis may be smaller than the others.
    pub fn has_non_uniform_work_groups() -> bool = CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT [V3_0];
    /// Whether kernels can call `work_group_reduce_add` and its kin.
    pub fn has_work_group_collectives() -> bool
        = CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT [V3_0];
    /// The most sub-groups in a work-group, or 0 if the device has none.
    pub fn max_sub_groups() -> u32 = CL_DEVICE_MAX_NUM_SUB_GROUPS [V2_1];
    /// Whether the sub-groups of a work-group each make progress on their own.
    pub fn has_independent_sub_groups() -> bool
        = CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS [V2_1];
    /// The most parts that the device can be split into.
    pub fn max_sub_devices() -> u32 = CL_DEVICE_PARTITION_MAX_SUB_DEVICES [V1_2];
    /// The ways in which the device can be split.
    pub fn partition_schemes() -> Vec<PartitionScheme>
        = CL_DEVICE_PARTITION_PROPERTIES [V1_2], without_zero;
    /// The levels at which the device can be split.
    pub fn affinity_domains() -> AffinityDomain = CL_DEVICE_PARTITION_AFFINITY_DOMAIN [V1_2];

    /// The lanes of `char` that kernels do best to use.
    pub fn preferred_vector_width_char() -> u32 = CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR;
    /// The lanes of `short` that kernels do best to use.
    pub fn preferred_vector_width_short() -> u32 = CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT;
    /// The lanes of `int` that kernels do best to use.
    pub fn preferred_vector_width_int() -> u32 = CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT;
    /// The lanes of `long` that kernels do best to use.
    pub fn preferred_vector_width_long() -> u32 = CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG;
    /// The lanes of `half` that kernels do best to use.
    pub fn preferred_vector_width_half() -> u32 = CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF [V1_1];
    /// The lanes of `float` that kernels do best to use.
    pub fn preferred_vector_width_float() -> u32 = CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT;
    /// The lanes of `double` that kernels do best to use.
    pub fn preferred_vector_width_double() -> u32 = CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE;
    /// The lanes of `char` in one instruction.
    pub fn native_vector_width_char() -> u32 = CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR [V1_1];
    /// The lanes of `short` in one instruction.
    pub fn native_vector_width_short() -> u32 = CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT [V1_1];
    /// The lanes of `int` in one instruction.
    pub fn native_vector_width_int() -> u32 = CL_DEVICE_NATIVE_VECTOR_WIDTH_INT [V1_1];
    /// The lanes of `long` in one instruction.
    pub fn native_vector_width_long() -> u32 = CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG [V1_1];
    /// The lanes of `half` in one instruction.
    pub fn native_vector_width_half() -> u32 = CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF [V1_1];
    /// The lanes of `float` in one instruction.
    pub fn native_vector_width_float() -> u32 = CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT [V1_1];
    /// The lanes of `double` in one instruction.
    pub fn native_vector_width_double() -> u32 = CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE [V1_1];
    /// How the device computes with `half`.
    pub fn half_fp_config() -> FpConfig = CL_DEVICE_HALF_FP_CONFIG ["cl_khr_fp16"];
    /// How the device computes with `float`.
    pub fn single_fp_config() -> FpConfig = CL_DEVICE_SINGLE_FP_CONFIG;
    /// How the device computes with `double`.
    pub fn double_fp_config() -> FpConfig = CL_DEVICE_DOUBLE_FP_CONFIG [V1_2 "cl_khr_fp64"];
    /// The inputs that integer dot products take.
    pub fn dot_product_capabilities() -> DotProductCapabilities
        = CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES [V3_1 "cl_khr_integer_dot_product"];
    /// Which dot products of 8-bit vectors are fast.
    pub fn dot_product_acceleration() -> DotProductAcceleration
        = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT [V3_1 "cl_khr_integer_dot_product"];
    /// Which dot products of four packed bytes are fast.
    pub fn packed_dot_product_acceleration() -> DotProductAcceleration
        = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED [V3_1 "cl_khr_integer_dot_product"];

    fn address_width() -> u32 = CL_DEVICE_ADDRESS_BITS;
    /// Whether numbers are stored lowest byte first.
    pub fn is_little_endian() -> bool = CL_DEVICE_ENDIAN_LITTLE;
    fn global_bytes() -> u64 = CL_DEVICE_GLOBAL_MEM_SIZE;
    fn allocation_limit() -> u64 = CL_DEVICE_MAX_MEM_ALLOC_SIZE;
    /// Whether memory errors are corrected.
    pub fn has_error_correction() -> bool = CL_DEVICE_ERROR_CORRECTION_SUPPORT;
    fn unified_memory() -> bool = CL_DEVICE_HOST_UNIFIED_MEMORY [V1_1];
    /// The kinds of shared virtual memory that the device has.
    pub fn svm_capabilities() -> SvmCapabilities = CL_DEVICE_SVM_CAPABILITIES [V2_0];
    fn alignment_bits() -> u32 = CL_DEVICE_MEM_BASE_ADDR_ALIGN;
    /// The alignment, in bytes, that suits every type.
    pub fn min_data_type_alignment() -> u32 = CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE;
    /// The kind of cache in front of global memory.
    pub fn global_mem_cache_type() -> MemCacheType = CL_DEVICE_GLOBAL_MEM_CACHE_TYPE;
    /// The bytes in that cache.
    pub fn global_mem_cache_size() -> u64 = CL_DEVICE_GLOBAL_MEM_CACHE_SIZE;
    /// The bytes in a line of that cache.
    pub fn global_mem_cache_line_size() -> u32 = CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE;
    /// Whether local memory is dedicated.
    pub fn local_mem_type() -> LocalMemType = CL_DEVICE_LOCAL_MEM_TYPE;
    fn local_bytes() -> u64 = CL_DEVICE_LOCAL_MEM_SIZE;
    /// The most `constant` parameters of a kernel.
    pub fn max_constant_args() -> u32 = CL_DEVICE_MAX_CONSTANT_ARGS;
    /// The most bytes behind a `constant` parameter.
    pub fn max_constant_buffer_size() -> u64 = CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE;
    /// The most bytes in a program's global variable.
    pub fn max_global_variable_size() -> usize = CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE [V2_0];
    /// The bytes that a program's global variables should stay within.
    pub fn preferred_global_variables_size() -> usize
        = CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE [V2_0];
    /// Whether a pointer can leave its address space open.
    pub fn has_generic_address_space() -> bool = CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT [V3_0];
    /// The orders and scopes of atomic operations.
    pub fn atomic_capabilities() -> AtomicCapabilities
        = CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES [V3_0];
    /// The orders and scopes of fences.
    pub fn fence_capabilities() -> AtomicCapabilities = CL_DEVICE_ATOMIC_FENCE_CAPABILITIES [V3_0];
    /// The best alignment, in bytes, of atomics shared with the host; 0 is their size.
    pub fn preferred_platform_atomic_alignment() -> u32
        = CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT [V2_0];
    /// The best alignment, in bytes, of atomics in global memory; 0 is their size.
    pub fn preferred_global_atomic_alignment() -> u32
        = CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT [V2_0];
    /// The best alignment, in bytes, of atomics in local memory; 0 is their size.
    pub fn preferred_local_atomic_alignment() -> u32
        = CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT [V2_0];

    /// Whether the device has images and samplers.
    pub fn has_images() -> bool = CL_DEVICE_IMAGE_SUPPORT;
    /// The most samplers in a kernel.
    pub fn max_samplers() -> u32 = CL_DEVICE_MAX_SAMPLERS;
    /// The most `read_only` images of a kernel.
    pub fn max_read_image_args() -> u32 = CL_DEVICE_MAX_READ_IMAGE_ARGS;
    /// The most `write_only` images of a kernel.
    pub fn max_write_image_args() -> u32 = CL_DEVICE_MAX_WRITE_IMAGE_ARGS;
    /// The most images that a kernel can write, or 0 if none can be `read_write`.
    pub fn max_read_write_image_args() -> u32 = CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS [V2_0];
    /// The most pixels across a 1D or 2D image.
    pub fn image2d_max_width() -> usize = CL_DEVICE_IMAGE2D_MAX_WIDTH;
    /// The most rows in a 2D image.
    pub fn image2d_max_height() -> usize = CL_DEVICE_IMAGE2D_MAX_HEIGHT;
    /// The most pixels across a 3D image.
    pub fn image3d_max_width() -> usize = CL_DEVICE_IMAGE3D_MAX_WIDTH;
    /// The most rows in a 3D image.
    pub fn image3d_max_height() -> usize = CL_DEVICE_IMAGE3D_MAX_HEIGHT;
    /// The most slices in a 3D image.
    pub fn image3d_max_depth() -> usize = CL_DEVICE_IMAGE3D_MAX_DEPTH;
    /// The most pixels in a 1D image over a buffer.
    pub fn image_max_buffer_size() -> usize = CL_DEVICE_IMAGE_MAX_BUFFER_SIZE [V1_2];
    /// The most layers in an array of images.
    pub fn image_max_array_size() -> usize = CL_DEVICE_IMAGE_MAX_ARRAY_SIZE [V1_2];
    /// The alignment, in pixels, of the rows of a 2D image over a buffer.
    pub fn image_pitch_alignment() -> u32
        = CL_DEVICE_IMAGE_PITCH_ALIGNMENT [V2_0 "cl_khr_image2d_from_buffer"];
    /// The alignment, in pixels, of the start of a 2D image over a buffer.
    pub fn image_base_alignment() -> u32
        = CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT [V2_0 "cl_khr_image2d_from_buffer"];
    /// Whether the device has pipes. Every OpenCL 2 device does.
    pub fn has_pipes() -> bool = CL_DEVICE_PIPE_SUPPORT [V3_0];
    /// The most pipes of a kernel, or 0 if the device has none.
    pub fn max_pipe_args() -> u32 = CL_DEVICE_MAX_PIPE_ARGS [V2_0];
    /// The most reservations that a work-item can hold on a pipe.
    pub fn pipe_max_active_reservations() -> u32 = CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS [V2_0];
    /// The most bytes in a pipe's packet.
    pub fn pipe_max_packet_size() -> u32 = CL_DEVICE_PIPE_MAX_PACKET_SIZE [V2_0];

    /// The settings that a [`Queue`](crate::Queue) can have.
    pub fn queue_properties() -> QueueProperties = CL_DEVICE_QUEUE_ON_HOST_PROPERTIES;
    /// A step of the device's timer.
    pub fn profiling_timer_resolution() -> Duration = CL_DEVICE_PROFILING_TIMER_RESOLUTION,
        |nanos: usize| Duration::from_nanos(nanos as u64);
    /// Whether it is best that the program synchronises with OpenGL or Direct3D.
    pub fn prefers_user_sync() -> bool = CL_DEVICE_PREFERRED_INTEROP_USER_SYNC [V1_2];
    /// Whether kernels can enqueue kernels.
    pub fn enqueue_capabilities() -> EnqueueCapabilities
        = CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES [V3_0];
    /// The settings that a queue on the device can have.
    pub fn device_queue_properties() -> QueueProperties
        = CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES [V2_0];
    /// The bytes that a queue on the device should stay within.
    pub fn device_queue_preferred_size() -> u32 = CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE [V2_0];
    /// The most bytes in a queue on the device.
    pub fn device_queue_max_size() -> u32 = CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE [V2_0];
    /// The most queues on the device in one context, or 0 if it has none.
    pub fn max_device_queues() -> u32 = CL_DEVICE_MAX_ON_DEVICE_QUEUES [V2_0];
    /// The most events in use by a queue on the device.
    pub fn max_device_events() -> u32 = CL_DEVICE_MAX_ON_DEVICE_EVENTS [V2_0];
}
