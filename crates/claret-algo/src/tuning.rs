//! Which kernels a queue gets, and in what shape.

use std::sync::{Mutex, MutexGuard, PoisonError};

use claret::info::FpConfig;
use claret::{CompilerBug, Device, Error, ErrorKind, Queue, QueueLocal, Result, Version};

use crate::checks::{Need, Trial};
use crate::error::invalid;
use crate::tiles::{self, Tiles};

/// A family of kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Path {
    /// Work-groups hand their results on while the kernel runs, so data is read once. The default
    /// on NVIDIA's driver from compute capability 7.0. It can be forced on a CPU, for tests.
    OnePass,
    /// Plain OpenCL C 1.2 in which no work-group waits for another. The default on other GPUs.
    Portable,
    /// Each work-item takes one long run of elements, without barriers. The default on CPUs.
    Cpu,
}

impl Path {
    /// The path that algorithms take on `queue`, unless one fails its [check](claret::checks) there.
    ///
    /// # Errors
    /// If the driver does not answer a query about the device.
    pub fn of(queue: &Queue) -> Result<Self> {
        Ok(of(queue)?.path)
    }
}

/// Choices that override the tuning, for tests and benchmarks. See [`configure`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Settings {
    path: Option<Path>,
    group_size: Option<usize>,
    no_workarounds: bool,
}

impl Settings {
    /// The defaults, which override nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes this path.
    pub fn path(mut self, path: Path) -> Self {
        self.path = Some(path);
        self
    }

    /// Uses work-groups of this many items, a power of two, or the most below it that the device
    /// allows. [`Path::Cpu`] always has one.
    pub fn group_size(mut self, items: usize) -> Self {
        self.group_size = Some(items);
        self
    }

    /// Builds the kernels without the workaround for [`CompilerBug::DropsStructStores`], to see
    /// whether a driver still needs it. No driver is tested that way, so each is
    /// [checked](claret::checks).
    pub fn without_workarounds(mut self) -> Self {
        self.no_workarounds = true;
        self
    }
}

/// Sets how later algorithms run on `queue`.
///
/// ```
/// use claret_algo::{Path, Settings};
///
/// let queue = claret::Queue::best()?;
/// claret_algo::configure(&queue, Settings::new().path(Path::Portable).group_size(64))?;
/// assert_eq!(Path::of(&queue)?, Path::Portable);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
/// If the group size is not a power of two, or [`Path::OnePass`] could hang on the device.
pub fn configure(queue: &Queue, settings: Settings) -> Result<()> {
    set(queue, Tuning::new(queue.device(), settings)?)
}

pub(crate) fn set(queue: &Queue, tuning: Tuning) -> Result<()> {
    *current(queue)? = tuning;
    Ok(())
}

#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    pub(crate) path: Path,
    /// The items wanted in a work-group: a power of two.
    pub(crate) group: usize,
    /// The items in a sub-group. 32 means that inline PTX works.
    pub(crate) lanes: usize,
    pub(crate) units: usize,
    pub(crate) local_bytes: usize,
    pub(crate) cache_bytes: u64,
    pub(crate) parameter_bytes: usize,
    /// Whether `f32` division and square roots can be made to round as Rust's do.
    pub(crate) divides_exactly: bool,
    /// Whether to work round [`CompilerBug::DropsStructStores`].
    pub(crate) volatile_fields: bool,
    /// Whether a kernel that fails its check gets another try with that workaround.
    pub(crate) may_try_volatile_fields: bool,
    pub(crate) tiles: &'static Tiles,
    pub(crate) need: Need,
    /// Set on the queue of a check.
    pub(crate) trial: Option<Trial>,
    /// Whether to take the kernels for very long inputs at any length, so that a check reaches them.
    pub(crate) forces_wide: bool,
    /// Whether each program is to have `constructs.cl` too, and pass it.
    pub(crate) checks_constructs: bool,
}

pub(crate) fn of(queue: &Queue) -> Result<Tuning> {
    Ok(*current(queue)?)
}

fn current(queue: &Queue) -> Result<MutexGuard<'_, Tuning>> {
    static TUNING: QueueLocal<Mutex<Tuning>> = QueueLocal::new();
    let default = || Tuning::new(queue.device(), Settings::new()).map(Mutex::new);
    let tuning = TUNING.get_or_try_init(queue, default)?;
    Ok(tuning.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Tuning {
    pub(crate) fn new(device: &Device, settings: Settings) -> Result<Self> {
        if device.version() < Version::V1_2 {
            let message = format!(
                "the algorithms need OpenCL 1.2, and {} has {}",
                device.name(),
                device.version()
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let generation = nvidia_generation(device)?;
        // From 7.0 a running warp always makes progress, and has the shuffles that we use.
        let has_warps = generation.is_some_and(|major| major >= 7);
        // A simulator may claim every type.
        let is_cpu = device.is_cpu() && !device.is_gpu();
        // A CPU's groups run on threads, which the system keeps running.
        let may_wait = has_warps || (is_cpu && device.address_bits() == 64);
        let path = match settings.path {
            Some(Path::OnePass) if !may_wait => {
                let message = format!(
                    "one-pass kernels wait for other work-groups, which could hang on {}",
                    device.name()
                );
                return Err(Error::new(ErrorKind::Unsupported, message));
            }
            Some(path) => path,
            None if has_warps => Path::OnePass,
            None if is_cpu => Path::Cpu,
            None => Path::Portable,
        };
        let tiles = tiles::look_up(device, generation, path);
        let wanted = settings.group_size.unwrap_or(tiles.group);
        if !wanted.is_power_of_two() {
            return Err(invalid(format!(
                "the group size {wanted} is not a power of two"
            )));
        }
        let most = if path == Path::Cpu {
            1
        } else {
            device.max_work_group_size().max(1)
        };
        let group = wanted.min(1 << most.ilog2());
        Ok(Self {
            path,
            group,
            lanes: if has_warps && path == Path::OnePass && group >= 32 {
                32
            } else {
                1
            },
            units: (device.compute_units() as usize).max(1),
            local_bytes: device.local_mem_size() as usize,
            // Some drivers report only one core's own cache.
            cache_bytes: device.global_mem_cache_size()?.max(16 << 20),
            parameter_bytes: device.max_parameter_size()?,
            divides_exactly: device
                .single_fp_config()?
                .contains(FpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT),
            volatile_fields: !settings.no_workarounds
                && device.has_compiler_bug(CompilerBug::DropsStructStores),
            may_try_volatile_fields: !settings.no_workarounds
                && !device.has_compiler_bug(CompilerBug::CrashesOnVolatileFields),
            tiles,
            need: match settings.no_workarounds {
                true => Need::CheckEverywhere,
                false if claret::checks::are_needed(device) => Need::Check,
                false => Need::Nothing,
            },
            trial: None,
            forces_wide: false,
            checks_constructs: false,
        })
    }
}

/// The major compute capability, if the device runs under NVIDIA's own driver.
fn nvidia_generation(device: &Device) -> Result<Option<u32>> {
    // Other drivers for these cards answer the attribute query too, but not the options.
    if !device.has_extension("cl_nv_device_attribute_query")
        || !device.has_extension("cl_nv_compiler_options")
    {
        return Ok(None);
    }
    device.nvidia_compute_capability_major().map(Some)
}
