//! Which driver to play.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use claret_sys::*;

use crate::layers::sharing_apis;
use crate::violations;

/// Which driver to play. [`Config::new`] is the real one, watched; each method adds a trait.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Config {
    pub(crate) version: Option<(u32, u32)>,
    pub(crate) answers: HashMap<cl_uint, Result<Vec<u8>, cl_int>>,
    pub(crate) added_extensions: Vec<String>,
    pub(crate) hidden_extensions: Vec<String>,
    /// If there is a list, the real driver's other extensions are hidden.
    pub(crate) kept_extensions: Option<&'static [&'static str]>,
    pub(crate) base_alignment: Option<usize>,
    pub(crate) no_cpu_features: bool,
    pub(crate) events_need_their_queue: bool,
    pub(crate) cut_launches: bool,
    pub(crate) wrong_fills: bool,
    pub(crate) profiling_ticks: bool,
    pub(crate) group_size: Option<usize>,
    pub(crate) local_memory: Option<u64>,
    pub(crate) device_memory: Option<u64>,
    pub(crate) lazy_allocation: bool,
    pub(crate) dirty_memory: bool,
    pub(crate) addresses_32_bit: bool,
    pub(crate) no_images: bool,
    pub(crate) no_doubles: bool,
    pub(crate) no_compiler: bool,
    pub(crate) discrete_gpu: bool,
    pub(crate) no_platforms: bool,
    pub(crate) broken_platform: bool,
    pub(crate) fragile_listing: bool,
    pub(crate) delayed: bool,
    pub(crate) quiet_failures: bool,
    pub(crate) sharing: bool,
    pub(crate) optional_features: bool,
    pub(crate) callbacks: Option<Callbacks>,
    pub(crate) wrong_data: crate::layers::wrong_data::WrongData,
    pub(crate) seed: u64,
    pub(crate) allow_leaks: bool,
    pub(crate) timeout: Option<Duration>,
}

/// When the callbacks of events and builds run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callbacks {
    /// Inside the call that registers them, unless the event takes over 100 ms to end.
    AtOnce,
    /// 20 ms after they are due.
    Late,
    /// Each on a thread of its own, in a random order.
    Concurrent,
}

pub(crate) static CONFIG: OnceLock<Config> = OnceLock::new();

/// The configuration of this process: that of its test, or else that of `FAKE_DRIVER`.
pub(crate) fn config() -> &'static Config {
    CONFIG.get_or_init(|| {
        let traits = std::env::var("FAKE_DRIVER").unwrap_or_default();
        let config: Config = traits
            .parse()
            .map_err(violations::report)
            .unwrap_or_default();
        // We export every function, which would hide that a library such as Wine's does not.
        let is_old = |real: Core| real.clCreateCommandQueueWithProperties.is_none();
        match config.version {
            None if load_system().is_ok_and(is_old) => config.version(1, 2),
            _ => config,
        }
    })
}

impl Config {
    /// The real driver as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// A driver of this OpenCL version. Newer queries fail, newer calls are violations, and below
    /// 2.0 the extensions of later years are gone.
    pub fn version(mut self, major: u32, minor: u32) -> Self {
        self.version = Some((major, minor));
        let text = format!("OpenCL {major}.{minor} fake\0");
        let (c_major, c_minor) = (major, minor).min((1, 2));
        let number = CL_MAKE_VERSION(major, minor, 0).to_ne_bytes();
        if major < 2 {
            let later = [
                "cl_intel_subgroups",
                "cl_intel_unified_shared_memory",
                "cl_khr_command_buffer",
                "cl_khr_create_command_queue",
                "cl_khr_extended_versioning",
                "cl_khr_il_program",
                "cl_khr_image2d_from_buffer",
                "cl_khr_subgroups",
                "cl_khr_suggested_local_work_size",
            ];
            self = later.into_iter().fold(self, Self::without_extension);
        }
        self.answer(CL_PLATFORM_VERSION, &text)
            .answer(CL_DEVICE_VERSION, &text)
            .answer(
                CL_DEVICE_OPENCL_C_VERSION,
                format!("OpenCL C {c_major}.{c_minor} fake\0"),
            )
            .answer(CL_PLATFORM_NUMERIC_VERSION, number)
            .answer(CL_DEVICE_NUMERIC_VERSION, number)
    }

    /// Work-groups have at most this many items. Larger launches fail.
    pub fn max_work_group_size(mut self, items: usize) -> Self {
        self.group_size = Some(items);
        self.answer(CL_DEVICE_MAX_WORK_GROUP_SIZE, items.to_ne_bytes())
            .answer(CL_DEVICE_MAX_WORK_ITEM_SIZES, items.to_ne_bytes().repeat(3))
    }

    /// The device has this much local memory; the least allowed is 1024. Kernels that need more
    /// fail to launch.
    pub fn local_mem_size(mut self, bytes: u64) -> Self {
        self.local_memory = Some(bytes);
        self.answer(CL_DEVICE_LOCAL_MEM_SIZE, bytes.to_ne_bytes())
    }

    /// The device has this much memory for buffers, and one may take it all. Past that, creating
    /// one fails with `CL_MEM_OBJECT_ALLOCATION_FAILURE`. Buffers in host memory do not count.
    pub fn device_memory(mut self, bytes: u64) -> Self {
        self.device_memory = Some(bytes);
        self.answer(CL_DEVICE_GLOBAL_MEM_SIZE, bytes.to_ne_bytes())
            .answer(CL_DEVICE_MAX_MEM_ALLOC_SIZE, bytes.to_ne_bytes())
    }

    /// A buffer takes its [device memory](Self::device_memory) at its first command, which is then
    /// the call that fails.
    pub fn lazy_allocation(self) -> Self {
        Self {
            lazy_allocation: true,
            ..self
        }
    }

    /// New buffers of up to 64 MiB are full of `0xA5`, where real drivers often give zeros by luck.
    pub fn dirty_memory(self) -> Self {
        Self {
            dirty_memory: true,
            ..self
        }
    }

    /// The device says that it has 32-bit addresses and 1 GiB of memory, and refuses launches past
    /// 2^32 items. Inside kernels `size_t` keeps its real width.
    pub fn addresses_32_bit(mut self) -> Self {
        self.addresses_32_bit = true;
        let memory = self.device_memory.unwrap_or(1 << 30);
        self.device_memory(memory)
            .answer(CL_DEVICE_ADDRESS_BITS, 32u32.to_ne_bytes())
    }

    /// The device has no images or samplers.
    pub fn no_images(mut self) -> Self {
        self.no_images = true;
        self.without_extension("cl_khr_3d_image_writes")
            .answer(CL_DEVICE_IMAGE_SUPPORT, CL_FALSE.to_ne_bytes())
    }

    /// The device has no doubles, and source that names the type does not compile.
    pub fn no_doubles(mut self) -> Self {
        self.no_doubles = true;
        self.without_extension("cl_khr_fp64")
            .answer(CL_DEVICE_DOUBLE_FP_CONFIG, 0u64.to_ne_bytes())
            .answer(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 0u32.to_ne_bytes())
            .answer(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 0u32.to_ne_bytes())
    }

    /// The device has no compiler or linker, so only binaries build.
    pub fn no_compiler(mut self) -> Self {
        self.no_compiler = true;
        self.answer(CL_DEVICE_COMPILER_AVAILABLE, CL_FALSE.to_ne_bytes())
            .answer(CL_DEVICE_LINKER_AVAILABLE, CL_FALSE.to_ne_bytes())
    }

    /// The device is a GPU that does not share the host's memory. As the host provides that all the
    /// same, it has 2 GiB unless [`Config::device_memory`] says otherwise.
    pub fn discrete_gpu(mut self) -> Self {
        self.discrete_gpu = true;
        let memory = self.device_memory.unwrap_or(2 << 30);
        self.device_memory(memory)
            .answer(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU.to_ne_bytes())
            .answer(CL_DEVICE_HOST_UNIFIED_MEMORY, CL_FALSE.to_ne_bytes())
            .answer(CL_DEVICE_LOCAL_MEM_TYPE, CL_LOCAL.to_ne_bytes())
    }

    /// Text with padding, stray NULs, no NUL or bytes that are not UTF-8; empty results; and values
    /// that no registry lists. The device's name starts with `Odd device`.
    pub fn strange_answers(self) -> Self {
        let (major, minor) = self.version.unwrap_or((1, 2));
        self.answer(CL_PLATFORM_NAME, b"\xff\xfe platform\0\0\0")
            .answer(CL_PLATFORM_VENDOR, b"")
            .answer(CL_DEVICE_NAME, b"  Odd device \xae  \0left over\0")
            .answer(CL_DEVICE_VENDOR, b"no terminator")
            .answer(
                CL_DEVICE_VERSION,
                format!("OpenCL {major}.{minor}-beta(build 7)\0"),
            )
            .answer(CL_DEVICE_OPENCL_C_VERSION, b"unknown\0")
            .answer(CL_DRIVER_VERSION, b"../\"1.0\"\n\0")
            .answer(CL_DEVICE_BUILT_IN_KERNELS, b";;\0")
            .answer(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, 0x7777u32.to_ne_bytes())
            .answer(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 0u32.to_ne_bytes())
            .answer(CL_DEVICE_SINGLE_FP_CONFIG, u64::MAX.to_ne_bytes())
            .answer(CL_DEVICE_PARTITION_TYPE, b"")
            .refuse(CL_DEVICE_MAX_CLOCK_FREQUENCY, CL_INVALID_VALUE)
    }

    /// Every object answers `query` with these bytes. Text needs its own NUL.
    pub fn answer(mut self, query: cl_uint, bytes: impl AsRef<[u8]>) -> Self {
        self.answers.insert(query, Ok(bytes.as_ref().to_vec()));
        self
    }

    /// Every object fails `query` with `status`.
    pub fn refuse(mut self, query: cl_uint, status: cl_int) -> Self {
        self.answers.insert(query, Err(status));
        self
    }

    /// The platform and its devices list this extension too.
    pub fn with_extension(mut self, name: &str) -> Self {
        self.added_extensions.push(name.to_owned());
        self
    }

    /// The platform and its devices do not list this extension, and its functions are not found.
    pub fn without_extension(mut self, name: &str) -> Self {
        self.hidden_extensions.push(name.to_owned());
        self
    }

    /// There is a library, and no driver behind it.
    pub fn no_platforms(self) -> Self {
        Self {
            no_platforms: true,
            ..self
        }
    }

    /// Before the real platforms comes one called `Broken`, which tells its name and version, and
    /// fails everything else with `CL_OUT_OF_HOST_MEMORY`.
    pub fn broken_platform(self) -> Self {
        Self {
            broken_platform: true,
            ..self
        }
    }

    /// Listing platforms or devices takes 20 ms, and finds none while another thread is at it.
    pub fn fragile_listing(self) -> Self {
        Self {
            fragile_listing: true,
            ..self
        }
    }

    /// No command starts until its queue is flushed or waited for, and after a flush it is held
    /// for up to 10 ms more. An out-of-order queue starts its newest commands first.
    pub fn delayed(self) -> Self {
        Self {
            delayed: true,
            ..self
        }
    }

    /// The driver calls itself PoCL 7, and as there only a command's own event tells of its
    /// failure: later commands, `clFinish` and a blocking call itself all succeed.
    pub fn quiet_failures(mut self) -> Self {
        self.quiet_failures = true;
        self.answer(CL_PLATFORM_NAME, b"Portable Computing Language\0")
            .answer(CL_DRIVER_VERSION, b"7.1\0")
    }

    /// Callbacks run at awkward times.
    pub fn callbacks(self, timing: Callbacks) -> Self {
        Self {
            callbacks: Some(timing),
            ..self
        }
    }

    /// Seeds the random delays.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The driver shares with OpenGL, EGL and Direct3D (Khronos's and NVIDIA's forms), and has
    /// external memory and semaphores by file descriptor. [`ForeignMemory`](crate::ForeignMemory)
    /// and [`ForeignSemaphore`](crate::ForeignSemaphore) play the other side.
    pub fn sharing(mut self) -> Self {
        self.sharing = true;
        let memory = CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR.to_ne_bytes();
        let semaphores = [
            CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR,
            CL_SEMAPHORE_HANDLE_SYNC_FD_KHR,
        ]
        .map(u32::to_ne_bytes)
        .concat();
        let binary = CL_SEMAPHORE_TYPE_BINARY_KHR.to_ne_bytes();
        sharing_apis::EXTENSIONS
            .iter()
            .copied()
            .fold(self, Self::with_extension)
            .answer(CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, memory)
            .answer(CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR, memory)
            .answer(
                CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR,
                [],
            )
            .answer(CL_PLATFORM_SEMAPHORE_TYPES_KHR, binary)
            .answer(CL_DEVICE_SEMAPHORE_TYPES_KHR, binary)
            .answer(CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, &semaphores)
            .answer(CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, &semaphores)
            .answer(CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR, &semaphores)
            .answer(CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, &semaphores)
    }

    /// An OpenCL 3.1 driver with pipes, device-side queues, timers, sub-group queries, SPIR-V and
    /// program release callbacks, whatever the real one has.
    ///
    /// Only their host side is played: no kernel can use such a pipe or queue, a sub-group is one
    /// item, and any SPIR-V module has a single kernel, `played()`, which does nothing. So has
    /// the one built-in program. Queues take priority and throttle hints, and each compute unit is
    /// a NUMA node.
    pub fn optional_features(mut self) -> Self {
        self.optional_features = true;
        let queue = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
        let enqueue = CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT;
        let schemes = [
            CL_DEVICE_PARTITION_EQUALLY,
            CL_DEVICE_PARTITION_BY_COUNTS,
            CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN,
        ];
        let limits = [
            (CL_DEVICE_PIPE_SUPPORT, CL_TRUE),
            (CL_DEVICE_MAX_PIPE_ARGS, 16),
            (CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 1),
            (CL_DEVICE_PIPE_MAX_PACKET_SIZE, 1024),
            (CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 16 << 10),
            (CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 256 << 10),
            (CL_DEVICE_MAX_ON_DEVICE_QUEUES, 4),
            (CL_DEVICE_MAX_ON_DEVICE_EVENTS, 1024),
            (CL_DEVICE_MAX_NUM_SUB_GROUPS, 1024),
        ];
        limits
            .into_iter()
            .fold(self.version(3, 1), |config, (query, limit)| {
                config.answer(query, limit.to_ne_bytes())
            })
            .answer(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, queue.to_ne_bytes())
            .answer(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, enqueue.to_ne_bytes())
            .answer(CL_PLATFORM_HOST_TIMER_RESOLUTION, 1u64.to_ne_bytes())
            .answer(
                CL_DEVICE_PARTITION_PROPERTIES,
                schemes.map(isize::to_ne_bytes).concat(),
            )
            .answer(
                CL_DEVICE_PARTITION_AFFINITY_DOMAIN,
                CL_DEVICE_AFFINITY_DOMAIN_NUMA.to_ne_bytes(),
            )
            .with_extension("cl_khr_priority_hints")
            .with_extension("cl_khr_throttle_hints")
            .answer(CL_DEVICE_BUILT_IN_KERNELS, b"played\0")
            .answer(CL_DEVICE_IL_VERSION, b"SPIR-V_1.0\0")
            .answer(
                CL_DEVICE_ILS_WITH_VERSION,
                crate::layers::answers::name_version("SPIR-V"),
            )
    }

    /// Objects may outlive the test's body, as when it forgets one on purpose.
    pub fn allow_leaks(self) -> Self {
        Self {
            allow_leaks: true,
            ..self
        }
    }

    /// The test counts as hung after this long, in place of five minutes.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }
}
