//! Vendors' drivers that the tests cannot run on, played from their sources and users' reports.
//!
//! Only the host side is played. The real driver still compiles and runs the kernels.

use claret_sys::*;

use crate::Config;

const AMD_EXTENSIONS: &[&str] = &[
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_fp16",
    "cl_khr_fp64",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_icd",
    "cl_khr_image2d_from_buffer",
    "cl_khr_int64_base_atomics",
    "cl_khr_int64_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

const APPLE_EXTENSIONS: &[&str] = &[
    "cl_khr_3d_image_writes",
    "cl_khr_byte_addressable_store",
    "cl_khr_depth_images",
    "cl_khr_global_int32_base_atomics",
    "cl_khr_global_int32_extended_atomics",
    "cl_khr_local_int32_base_atomics",
    "cl_khr_local_int32_extended_atomics",
];

impl Config {
    /// AMD's ROCm on a discrete Radeon, as ROCm/clr of 2024 has it: its names and limits,
    /// [launches cut short](Self::cut_launches), and
    /// [events that need their queue](Self::events_need_their_queue).
    pub fn amd(mut self) -> Self {
        const MAKER: &[u8] = b"Advanced Micro Devices, Inc.\0";
        self.kept_extensions = Some(AMD_EXTENSIONS);
        let svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
        self.version(2, 1)
            .discrete_gpu()
            .no_cpu_features()
            .max_work_group_size(256)
            .local_mem_size(64 << 10)
            .base_alignment(256)
            .cut_launches()
            .events_need_their_queue()
            .answer(CL_PLATFORM_NAME, b"AMD Accelerated Parallel Processing\0")
            .answer(CL_PLATFORM_VENDOR, MAKER)
            .answer(CL_PLATFORM_VERSION, b"OpenCL 2.1 AMD-APP (3625.0)\0")
            .answer(CL_DEVICE_NAME, b"gfx1100\0")
            .answer(CL_DEVICE_VENDOR, MAKER)
            .answer(CL_DEVICE_VENDOR_ID, 0x1002u32.to_ne_bytes())
            .answer(CL_DEVICE_VERSION, b"OpenCL 2.0 \0")
            .answer(CL_DEVICE_OPENCL_C_VERSION, b"OpenCL C 2.0 \0")
            .answer(CL_DRIVER_VERSION, b"3625.0 (HSA1.1,LC)\0")
            // An axis may be longer than a whole work-group.
            .answer(
                CL_DEVICE_MAX_WORK_ITEM_SIZES,
                1024usize.to_ne_bytes().repeat(3),
            )
            .answer(CL_DEVICE_MAX_PARAMETER_SIZE, 1024usize.to_ne_bytes())
            .answer(CL_DEVICE_SVM_CAPABILITIES, svm.to_ne_bytes())
    }

    /// Apple's driver on an M1, as its users report it: its names and limits,
    /// [wrong fills](Self::wrong_fills), and [profiling in ticks](Self::profiling_ticks).
    pub fn apple(mut self) -> Self {
        self.kept_extensions = Some(APPLE_EXTENSIONS);
        self.version(1, 2)
            .discrete_gpu()
            .no_cpu_features()
            .no_doubles()
            .max_work_group_size(256)
            .local_mem_size(32 << 10)
            .base_alignment(4096)
            .wrong_fills()
            .profiling_ticks()
            .answer(CL_PLATFORM_NAME, b"Apple\0")
            .answer(CL_PLATFORM_VENDOR, b"Apple\0")
            .answer(CL_PLATFORM_VERSION, b"OpenCL 1.2 (Apr 18 2025 21:46:03)\0")
            .answer(CL_DEVICE_NAME, b"Apple M1\0")
            .answer(CL_DEVICE_VENDOR, b"Apple\0")
            .answer(CL_DEVICE_VENDOR_ID, 0x0102_7F00u32.to_ne_bytes())
            .answer(CL_DEVICE_VERSION, b"OpenCL 1.2 \0")
            .answer(CL_DEVICE_OPENCL_C_VERSION, b"OpenCL C 1.2 \0")
            .answer(CL_DRIVER_VERSION, b"1.2 1.0\0")
            .answer(CL_DEVICE_HOST_UNIFIED_MEMORY, CL_TRUE.to_ne_bytes())
            .answer(CL_DEVICE_MAX_MEM_ALLOC_SIZE, (1u64 << 30).to_ne_bytes())
            .answer(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0u64.to_ne_bytes())
            .answer(
                CL_DEVICE_PROFILING_TIMER_RESOLUTION,
                1000usize.to_ne_bytes(),
            )
    }

    /// The device has no native kernels, sub-devices or out-of-order queues, as many GPUs have none.
    pub fn no_cpu_features(mut self) -> Self {
        self.no_cpu_features = true;
        self.answer(
            CL_DEVICE_EXECUTION_CAPABILITIES,
            CL_EXEC_KERNEL.to_ne_bytes(),
        )
        .answer(
            CL_DEVICE_QUEUE_PROPERTIES,
            CL_QUEUE_PROFILING_ENABLE.to_ne_bytes(),
        )
        .answer(CL_DEVICE_PARTITION_MAX_SUB_DEVICES, 0u32.to_ne_bytes())
        .answer(CL_DEVICE_PARTITION_PROPERTIES, 0isize.to_ne_bytes())
        .answer(CL_DEVICE_PARTITION_AFFINITY_DOMAIN, 0u64.to_ne_bytes())
    }

    /// A sub-buffer must start at a multiple of `bytes`, and of the real driver's alignment.
    pub fn base_alignment(mut self, bytes: u32) -> Self {
        self.base_alignment = Some(bytes as usize);
        self.answer(CL_DEVICE_MEM_BASE_ADDR_ALIGN, (bytes * 8).to_ne_bytes())
    }

    /// A launch without a group size keeps only the low 32 bits of each axis, and succeeds. With a
    /// group size, an axis that needs more bits is refused.
    pub fn cut_launches(self) -> Self {
        Self {
            cut_launches: true,
            ..self
        }
    }

    /// A queue's last release waits for its commands, and frees it although its events live on. It
    /// is then a violation to wait for one of those, to put it in a wait list or to ask for its
    /// context: AMD's runtime reads the freed queue in each case, even if the event is complete.
    pub fn events_need_their_queue(self) -> Self {
        Self {
            events_need_their_queue: true,
            ..self
        }
    }

    /// `clEnqueueFillBuffer` reports success and writes wrong values, unless it is asked for an
    /// event. Here each bit of the pattern is inverted; Apple's driver is less predictable.
    pub fn wrong_fills(self) -> Self {
        Self {
            wrong_fills: true,
            ..self
        }
    }

    /// Events' profiling times count ticks of 125/3 ns, the clock of Apple silicon.
    pub fn profiling_ticks(self) -> Self {
        Self {
            profiling_ticks: true,
            ..self
        }
    }
}
