//! What a platform or a device can do.

use super::{choices, flags};

flags! {
    /// How a device computes with one floating-point type. It is empty if the type is missing.
    #[doc(alias = "cl_device_fp_config")]
    FpConfig: cl_device_fp_config {
        DENORM = CL_FP_DENORM,
        INF_NAN = CL_FP_INF_NAN,
        ROUND_TO_NEAREST = CL_FP_ROUND_TO_NEAREST,
        ROUND_TO_ZERO = CL_FP_ROUND_TO_ZERO,
        ROUND_TO_INF = CL_FP_ROUND_TO_INF,
        FMA = CL_FP_FMA,
        SOFT_FLOAT = CL_FP_SOFT_FLOAT,
        CORRECTLY_ROUNDED_DIVIDE_SQRT = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
    }

    /// The kinds of kernel that a device runs.
    #[doc(alias = "cl_device_exec_capabilities")]
    ExecCapabilities: cl_device_exec_capabilities {
        KERNEL = CL_EXEC_KERNEL,
        NATIVE_KERNEL = CL_EXEC_NATIVE_KERNEL,
    }

    /// The settings of a queue, or those that a device allows.
    #[doc(alias = "cl_command_queue_properties")]
    QueueProperties: cl_command_queue_properties {
        OUT_OF_ORDER = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
        PROFILING = CL_QUEUE_PROFILING_ENABLE,
        ON_DEVICE = CL_QUEUE_ON_DEVICE,
        ON_DEVICE_DEFAULT = CL_QUEUE_ON_DEVICE_DEFAULT,
    }

    /// The levels of the memory hierarchy at which a device can be split.
    #[doc(alias = "cl_device_affinity_domain")]
    AffinityDomain: cl_device_affinity_domain {
        NUMA = CL_DEVICE_AFFINITY_DOMAIN_NUMA,
        L4_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE,
        L3_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE,
        L2_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE,
        L1_CACHE = CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE,
        NEXT_PARTITIONABLE = CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE,
    }

    /// The kinds of shared virtual memory that a device has.
    #[doc(alias = "cl_device_svm_capabilities")]
    SvmCapabilities: cl_device_svm_capabilities {
        COARSE_GRAIN_BUFFER = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
        FINE_GRAIN_BUFFER = CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
        FINE_GRAIN_SYSTEM = CL_DEVICE_SVM_FINE_GRAIN_SYSTEM,
        ATOMICS = CL_DEVICE_SVM_ATOMICS,
    }

    /// How a device can use one kind of Intel's unified shared memory.
    #[doc(alias = "cl_device_unified_shared_memory_capabilities_intel")]
    UsmCapabilities: cl_device_unified_shared_memory_capabilities_intel {
        ACCESS = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL,
        ATOMIC_ACCESS = CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL,
        CONCURRENT_ACCESS = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL,
        CONCURRENT_ATOMIC_ACCESS = CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL,
    }

    /// The orders and scopes that atomics or fences can have.
    #[doc(alias = "cl_device_atomic_capabilities")]
    AtomicCapabilities: cl_device_atomic_capabilities {
        ORDER_RELAXED = CL_DEVICE_ATOMIC_ORDER_RELAXED,
        ORDER_ACQ_REL = CL_DEVICE_ATOMIC_ORDER_ACQ_REL,
        ORDER_SEQ_CST = CL_DEVICE_ATOMIC_ORDER_SEQ_CST,
        SCOPE_WORK_ITEM = CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM,
        SCOPE_WORK_GROUP = CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
        SCOPE_DEVICE = CL_DEVICE_ATOMIC_SCOPE_DEVICE,
        SCOPE_ALL_DEVICES = CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES,
    }

    /// The atomic operations on one floating-point type.
    #[doc(alias = "cl_device_fp_atomic_capabilities_ext")]
    FpAtomicCapabilities: cl_device_fp_atomic_capabilities_ext {
        GLOBAL_FP_ATOMIC_LOAD_STORE = CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT,
        GLOBAL_FP_ATOMIC_ADD = CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT,
        GLOBAL_FP_ATOMIC_MIN_MAX = CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT,
        LOCAL_FP_ATOMIC_LOAD_STORE = CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT,
        LOCAL_FP_ATOMIC_ADD = CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT,
        LOCAL_FP_ATOMIC_MIN_MAX = CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT,
    }

    /// Whether kernels can enqueue kernels.
    #[doc(alias = "cl_device_device_enqueue_capabilities")]
    EnqueueCapabilities: cl_device_device_enqueue_capabilities {
        SUPPORTED = CL_DEVICE_QUEUE_SUPPORTED,
        REPLACEABLE_DEFAULT = CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT,
    }

    /// The inputs that integer dot products take.
    #[doc(alias = "cl_device_integer_dot_product_capabilities")]
    DotProductCapabilities: cl_device_integer_dot_product_capabilities {
        INPUT_4X8BIT = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT,
        INPUT_4X8BIT_PACKED = CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED,
    }

    /// What the commands in a command buffer may do.
    #[doc(alias = "cl_device_command_buffer_capabilities_khr")]
    CommandBufferCapabilities: cl_device_command_buffer_capabilities_khr {
        KERNEL_PRINTF = CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR,
        DEVICE_SIDE_ENQUEUE = CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR,
        SIMULTANEOUS_USE = CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR,
        MULTIPLE_QUEUE = CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR,
    }
}

choices! {
    /// The kind of cache in front of global memory.
    #[doc(alias = "cl_device_mem_cache_type")]
    MemCacheType: cl_device_mem_cache_type {
        NONE = CL_NONE,
        READ_ONLY = CL_READ_ONLY_CACHE,
        READ_WRITE = CL_READ_WRITE_CACHE,
    }

    /// Whether local memory is dedicated, or a part of global memory.
    #[doc(alias = "cl_device_local_mem_type")]
    LocalMemType: cl_device_local_mem_type {
        NONE = CL_NONE,
        LOCAL = CL_LOCAL,
        GLOBAL = CL_GLOBAL,
    }

    /// A way to split a device.
    #[doc(alias = "cl_device_partition_property")]
    PartitionScheme: cl_device_partition_property + cl_device_partition_property {
        EQUALLY = CL_DEVICE_PARTITION_EQUALLY,
        BY_COUNTS = CL_DEVICE_PARTITION_BY_COUNTS,
        BY_AFFINITY_DOMAIN = CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
    }

    /// A kind of handle to another API's memory.
    #[doc(alias = "cl_external_memory_handle_type_khr")]
    ExternalMemoryType: cl_external_memory_handle_type_khr {
        DMA_BUF = CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR,
        OPAQUE_FD = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
        OPAQUE_WIN32 = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR,
        OPAQUE_WIN32_KMT = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR,
        OPAQUE_WIN32_NAME = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR,
        ANDROID_HARDWARE_BUFFER = CL_EXTERNAL_MEMORY_HANDLE_ANDROID_HARDWARE_BUFFER_KHR,
    }

    /// A kind of semaphore.
    #[doc(alias = "cl_semaphore_type_khr")]
    SemaphoreType: cl_semaphore_type_khr {
        BINARY = CL_SEMAPHORE_TYPE_BINARY_KHR,
    }

    /// A kind of handle to another API's semaphore.
    #[doc(alias = "cl_external_semaphore_handle_type_khr")]
    ExternalSemaphoreType: cl_external_semaphore_handle_type_khr {
        D3D12_FENCE = CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR,
        OPAQUE_FD = CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
        SYNC_FD = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR,
        OPAQUE_WIN32 = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR,
        OPAQUE_WIN32_KMT = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR,
        OPAQUE_WIN32_NAME = CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR,
    }
}
