//! Choosing among the devices of all platforms.

use std::cmp::Reverse;
use std::fmt::{self, Write};

use claret_sys as sys;

use super::merit::Merit;
use crate::{Device, DeviceType, Error, ErrorKind, PciAddress, Platform, Result, Uuid};

const VARIABLE: &str = "CLARET_DEVICE";

/// A choice of device, made with [`Device::select`].
///
/// Whoever runs the program can narrow the choice with `CLARET_DEVICE`, which takes the same
/// text as [`matching`](Self::matching).
///
/// ```
/// use claret::Device;
///
/// let device = Device::select().filter(|device| device.max_work_group_size() >= 64).best()?;
/// assert!(device.max_work_group_size() >= 64);
/// # claret::Result::Ok(())
/// ```
#[must_use]
pub struct Selector<'a> {
    pattern: Option<String>,
    local_rank: Option<usize>,
    filters: Vec<Filter<'a>>,
}

type Filter<'a> = Box<dyn Fn(&Device) -> bool + Send + Sync + 'a>;

impl<'a> Selector<'a> {
    pub(super) fn new() -> Self {
        Self {
            pattern: None,
            local_rank: None,
            filters: Vec::new(),
        }
    }

    /// Keeps the devices that have any of the types in `kind`.
    pub fn kind(self, kind: DeviceType) -> Self {
        self.filter(move |device| device.kind().intersects(kind))
    }

    /// Keeps the devices that `keep` accepts.
    pub fn filter(mut self, keep: impl Fn(&Device) -> bool + Send + Sync + 'a) -> Self {
        self.filters.push(Box::new(keep));
        self
    }

    /// Keeps the devices that `pattern` describes, in place of `CLARET_DEVICE`.
    ///
    /// A pattern is `gpu`, `cpu` or `accelerator`; an index into [`Device::all`]; a UUID; a PCI
    /// address; or part of the name of a device or, failing that, of its platform or its maker.
    /// Letter case does not matter.
    pub fn matching(mut self, pattern: impl Into<String>) -> Self {
        self.pattern = Some(pattern.into());
        self
    }

    /// Sets this process's place among those on this machine, in place of the launcher's; see
    /// [`best`](Self::best).
    pub fn local_rank(mut self, rank: usize) -> Self {
        self.local_rank = Some(rank);
        self
    }

    /// The best device that is left.
    ///
    /// Under `mpirun` or `srun`, the processes on a machine take turns, by their local rank, among
    /// the devices of the best one's platform and class. So each has a GPU of its own while there
    /// are enough, and none gets the CPU instead.
    ///
    /// # Errors
    ///
    /// [`NoDriver`](ErrorKind::NoDriver) if there is no OpenCL library or platform, and
    /// [`NoDevice`](ErrorKind::NoDevice), with a list of the devices, if none is left.
    /// [`InvalidInput`](ErrorKind::InvalidInput) if the launcher's local rank is not a number.
    pub fn best(self) -> Result<Device> {
        let rank = self.local_rank.map_or_else(super::rank::from_env, Ok)?;
        let mut devices = self.all()?;
        if rank > 0 {
            // Another platform may list the same hardware again.
            let sort = |device: &Device| (device.platform().as_raw(), Merit::of(device).tier);
            let best = sort(&devices[0]);
            devices.retain(|device| sort(device) == best);
        }
        Ok(devices.swap_remove(rank % devices.len()))
    }

    /// All devices that are left, the best first. There is at least one.
    ///
    /// # Errors
    ///
    /// As for [`best`](Self::best), but for the rank.
    pub fn all(self) -> Result<Vec<Device>> {
        let survey = survey()?;
        let (origin, pattern) = match self.pattern {
            Some(pattern) => ("the pattern", pattern),
            None => (
                VARIABLE,
                std::env::var_os(VARIABLE)
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
            ),
        };
        let pattern = pattern.trim();
        let mut chosen = matches(&survey.devices, &pattern.to_lowercase());
        if chosen.is_empty() {
            return Err(survey.explain(&format!("no device matches {origin} {pattern:?}")));
        }
        chosen.retain(|device| {
            device.is_available().unwrap_or(false) && self.filters.iter().all(|keep| keep(device))
        });
        if chosen.is_empty() {
            let mut problem = "no available device meets the program's requirements".to_owned();
            if !pattern.is_empty() {
                let _ = write!(problem, " and matches {origin} {pattern:?}");
            }
            return Err(survey.explain(&problem));
        }
        chosen.sort_by_cached_key(|device| Reverse(Merit::of(device)));
        Ok(chosen)
    }
}

impl fmt::Debug for Selector<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selector")
            .field("pattern", &self.pattern)
            .field("local_rank", &self.local_rank)
            .field("filters", &self.filters.len())
            .finish()
    }
}

fn matches(devices: &[Device], pattern: &str) -> Vec<Device> {
    let those = |keep: &dyn Fn(&Device) -> bool| -> Vec<Device> {
        devices
            .iter()
            .filter(|device| keep(device))
            .cloned()
            .collect()
    };
    let kind = match pattern {
        "gpu" => Some(DeviceType::GPU),
        "cpu" => Some(DeviceType::CPU),
        "accelerator" => Some(DeviceType::ACCELERATOR),
        _ => None,
    };
    if let Some(kind) = kind {
        return those(&|device| device.kind().contains(kind));
    }
    // A longer number is part of a name, such as 4090.
    if let (Ok(index), ..=2) = (pattern.parse::<usize>(), pattern.len()) {
        return devices.get(index).cloned().into_iter().collect();
    }
    if let Ok(uuid) = pattern.parse::<Uuid>() {
        return those(&|device| device.uuid() == Some(uuid));
    }
    if let Ok(address) = pattern.parse::<PciAddress>() {
        return those(&|device| device.pci_address() == Some(address));
    }
    let names: [fn(&Device) -> String; 4] = [
        |device| device.name().into(),
        |device| device.platform().name().into(),
        |device| device.vendor().into(),
        // PoCL gives its short name only here.
        // SAFETY: the query only writes its answer.
        |device| unsafe { device.platform().query(sys::CL_PLATFORM_VERSION) }.unwrap_or_default(),
    ];
    (names.iter())
        .map(|name| those(&|device| name(device).to_lowercase().contains(pattern)))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

/// Every device that works, and what is wrong with the platforms that do not.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) devices: Vec<Device>,
    faults: Vec<Error>,
    platforms: usize,
    has_empty_rusticl: bool,
}

pub(super) fn survey() -> Result<Survey> {
    let mut survey = Survey::default();
    for platform in Platform::all_with_errors()? {
        survey.platforms += 1;
        match platform.and_then(|platform| {
            let devices = (platform.devices()).map_err(|error| error.because(platform.name()))?;
            survey.has_empty_rusticl |= devices.is_empty() && platform.name() == "rusticl";
            Ok(devices)
        }) {
            Ok(devices) => survey.devices.extend(devices),
            Err(fault) => survey.faults.push(fault),
        }
    }
    Ok(survey)
}

impl Survey {
    fn explain(&self, problem: &str) -> Error {
        if self.platforms == 0 {
            let message = "no OpenCL platform is installed: install your GPU maker's driver, or \
                PoCL to run on the CPU (`apt install pocl-opencl-icd` on Debian and Ubuntu)";
            return Error::new(ErrorKind::NoDriver, message)
                .with_status(sys::Status(sys::CL_PLATFORM_NOT_FOUND_KHR));
        }
        let mut message = match self.devices.len() {
            0 => "no OpenCL platform has a device".to_owned(),
            _ => format!("{problem}; the devices are:"),
        };
        for (index, device) in self.devices.iter().enumerate() {
            let kind = match (device.is_gpu(), device.is_cpu()) {
                (true, _) => "gpu",
                (_, true) => "cpu",
                _ => "accelerator",
            };
            let _ = write!(message, "\n  {index}: {device}, {kind}");
            message.extend(device.uuid().map(|uuid| format!(", {uuid}")));
            message.extend(device.pci_address().map(|address| format!(", {address}")));
        }
        for fault in &self.faults {
            let _ = write!(message, "\n  a platform does not work: {fault}");
        }
        if self.has_empty_rusticl {
            message += "\n  Mesa's Rusticl lists no device: set RUSTICL_ENABLE to the Mesa driver \
                to use, such as radeonsi, iris or llvmpipe";
        }
        Error::new(ErrorKind::NoDevice, message)
    }
}
