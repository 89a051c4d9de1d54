//! A device's queries from common extensions.

use crate::driver::info::{
    CommandBufferCapabilities, ExternalMemoryType, ExternalSemaphoreType, FpAtomicCapabilities,
    QueueProperties, SemaphoreType, UsmCapabilities, queries,
};
use crate::{Device, PciAddress, Version};

fn pci_address([domain, bus, device, function]: [u32; 4]) -> PciAddress {
    PciAddress {
        domain,
        bus,
        device,
        function,
    }
}

queries! {
    impl Device, by ask, listed in QUERIES;

    fn pci_bus_info() -> PciAddress
        = CL_DEVICE_PCI_BUS_INFO_KHR ["cl_khr_pci_bus_info"], pci_address;
    /// The versions of SPIR, the forerunner of SPIR-V, that the device takes.
    pub fn spir_versions() -> Vec<String> = CL_DEVICE_SPIR_VERSIONS ["cl_khr_spir"];
    /// The version of C++ for OpenCL that the compiler has.
    pub fn cpp_for_opencl_version() -> Version
        = CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT ["cl_ext_cxx_for_opencl"];
    /// The atomic operations on `half`.
    pub fn half_atomic_capabilities() -> FpAtomicCapabilities
        = CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT ["cl_ext_float_atomics"];
    /// The atomic operations on `float`.
    pub fn single_atomic_capabilities() -> FpAtomicCapabilities
        = CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT ["cl_ext_float_atomics"];
    /// The atomic operations on `double`.
    pub fn double_atomic_capabilities() -> FpAtomicCapabilities
        = CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT ["cl_ext_float_atomics"];
    /// What the commands in a command buffer may do.
    pub fn command_buffer_capabilities() -> CommandBufferCapabilities
        = CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR ["cl_khr_command_buffer"];
    /// The settings that a command buffer's queue must have.
    pub fn command_buffer_required_properties() -> QueueProperties
        = CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR ["cl_khr_command_buffer"];
    /// The kinds of memory handle that the device can import.
    pub fn external_memory_import_types() -> Vec<ExternalMemoryType>
        = CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR ["cl_khr_external_memory"];
    /// Those of them whose images the device takes to be linear, and not tiled.
    pub fn external_memory_linear_types() -> Vec<ExternalMemoryType>
        = CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
        ["cl_khr_external_memory"];
    /// The kinds of semaphore that the device has.
    pub fn semaphore_types() -> Vec<SemaphoreType>
        = CL_DEVICE_SEMAPHORE_TYPES_KHR ["cl_khr_semaphore"];
    /// The kinds of semaphore handle that the device can import.
    pub fn semaphore_import_types() -> Vec<ExternalSemaphoreType>
        = CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR ["cl_khr_external_semaphore"];
    /// The kinds of semaphore handle that the device can export.
    pub fn semaphore_export_types() -> Vec<ExternalSemaphoreType>
        = CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR ["cl_khr_external_semaphore"];

    /// The first number of the CUDA compute capability.
    pub fn nvidia_compute_capability_major() -> u32
        = CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV ["cl_nv_device_attribute_query"];
    /// The second number of the CUDA compute capability.
    pub fn nvidia_compute_capability_minor() -> u32
        = CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV ["cl_nv_device_attribute_query"];
    /// The 32-bit registers that a work-group can use.
    pub fn nvidia_registers_per_block() -> u32
        = CL_DEVICE_REGISTERS_PER_BLOCK_NV ["cl_nv_device_attribute_query"];
    /// The items in a warp.
    pub fn nvidia_warp_size() -> u32 = CL_DEVICE_WARP_SIZE_NV ["cl_nv_device_attribute_query"];
    /// Whether a transfer and a kernel can run together.
    pub fn nvidia_overlaps_transfers() -> bool
        = CL_DEVICE_GPU_OVERLAP_NV ["cl_nv_device_attribute_query"];
    /// Whether a watchdog stops long kernels.
    pub fn nvidia_has_kernel_timeout() -> bool
        = CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV ["cl_nv_device_attribute_query"];
    /// Whether the GPU uses the host's memory.
    pub fn nvidia_is_integrated() -> bool
        = CL_DEVICE_INTEGRATED_MEMORY_NV ["cl_nv_device_attribute_query"];

    /// The name that the card is sold under.
    pub fn amd_board_name() -> String = CL_DEVICE_BOARD_NAME_AMD ["cl_amd_device_attribute_query"];
    /// The PCI identifier of the model.
    pub fn amd_pcie_id() -> u32 = CL_DEVICE_PCIE_ID_AMD ["cl_amd_device_attribute_query"];
    /// The first number of the architecture.
    pub fn amd_gfx_ip_major() -> u32 = CL_DEVICE_GFXIP_MAJOR_AMD ["cl_amd_device_attribute_query"];
    /// The second number of the architecture.
    pub fn amd_gfx_ip_minor() -> u32 = CL_DEVICE_GFXIP_MINOR_AMD ["cl_amd_device_attribute_query"];
    /// The KiB of free global memory: in all, then in the largest block.
    pub fn amd_free_memory() -> Vec<usize>
        = CL_DEVICE_GLOBAL_FREE_MEMORY_AMD ["cl_amd_device_attribute_query"];
    /// The SIMD units in a compute unit.
    pub fn amd_simds_per_compute_unit() -> u32
        = CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD ["cl_amd_device_attribute_query"];
    /// The lanes in a SIMD unit.
    pub fn amd_simd_width() -> u32 = CL_DEVICE_SIMD_WIDTH_AMD ["cl_amd_device_attribute_query"];
    /// The operations in a SIMD instruction.
    pub fn amd_simd_instruction_width() -> u32
        = CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD ["cl_amd_device_attribute_query"];
    /// The items in a wavefront.
    pub fn amd_wavefront_width() -> u32
        = CL_DEVICE_WAVEFRONT_WIDTH_AMD ["cl_amd_device_attribute_query"];
    /// The channels to global memory.
    pub fn amd_global_mem_channels() -> u32
        = CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD ["cl_amd_device_attribute_query"];
    /// The banks in each channel.
    pub fn amd_global_mem_channel_banks() -> u32
        = CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD ["cl_amd_device_attribute_query"];
    /// The bytes across each bank.
    pub fn amd_global_mem_bank_width() -> u32
        = CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD ["cl_amd_device_attribute_query"];
    /// The bytes of local memory in a compute unit.
    pub fn amd_local_mem_per_compute_unit() -> u32
        = CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD ["cl_amd_device_attribute_query"];
    /// The banks of local memory.
    pub fn amd_local_mem_banks() -> u32
        = CL_DEVICE_LOCAL_MEM_BANKS_AMD ["cl_amd_device_attribute_query"];
    /// The queues that the hardware can serve together.
    pub fn amd_async_queues() -> u32
        = CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD ["cl_amd_device_attribute_query"];
    /// The work-group size that suits the device.
    pub fn amd_preferred_work_group_size() -> usize
        = CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD ["cl_amd_device_attribute_query"];
    /// The largest work-group that a kernel can require.
    pub fn amd_max_work_group_size() -> usize
        = CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD ["cl_amd_device_attribute_query"];

    /// The PCI identifier of the model.
    pub fn intel_device_id() -> u32 = CL_DEVICE_ID_INTEL ["cl_intel_device_attribute_query"];
    /// The architecture, as a number that grows with each generation.
    pub fn intel_ip_version() -> u32
        = CL_DEVICE_IP_VERSION_INTEL ["cl_intel_device_attribute_query"];
    /// The slices in the device.
    pub fn intel_slices() -> u32 = CL_DEVICE_NUM_SLICES_INTEL ["cl_intel_device_attribute_query"];
    /// The most sub-slices in a slice.
    pub fn intel_sub_slices_per_slice() -> u32
        = CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL ["cl_intel_device_attribute_query"];
    /// The most execution units in a sub-slice.
    pub fn intel_units_per_sub_slice() -> u32
        = CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL ["cl_intel_device_attribute_query"];
    /// The most threads on an execution unit.
    pub fn intel_threads_per_unit() -> u32
        = CL_DEVICE_NUM_THREADS_PER_EU_INTEL ["cl_intel_device_attribute_query"];
    /// The sub-group sizes that a kernel can require.
    pub fn intel_sub_group_sizes() -> Vec<usize>
        = CL_DEVICE_SUB_GROUP_SIZES_INTEL ["cl_intel_required_subgroup_size"];
    /// How the device can use unified memory on the host.
    pub fn usm_host_capabilities() -> UsmCapabilities
        = CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL ["cl_intel_unified_shared_memory"];
    /// How the device can use unified memory of its own.
    pub fn usm_device_capabilities() -> UsmCapabilities
        = CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL ["cl_intel_unified_shared_memory"];
    /// How the device can use unified memory that it shares with the host.
    pub fn usm_shared_capabilities() -> UsmCapabilities
        = CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL ["cl_intel_unified_shared_memory"];
    /// How the device can use unified memory that it shares with other devices.
    pub fn usm_cross_device_capabilities() -> UsmCapabilities
        = CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL ["cl_intel_unified_shared_memory"];
    /// How the device can use the host's ordinary memory.
    pub fn usm_system_capabilities() -> UsmCapabilities
        = CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL ["cl_intel_unified_shared_memory"];
}
