//! Devices, and the facts about them that claret itself relies on.

mod identity;
mod merit;
mod partition;
mod queries;
mod rank;
mod select;
mod timers;
mod vendors;

use std::fmt;
use std::sync::Arc;

use claret_sys::{self as sys, cl_device_id, cl_device_info};

use crate::driver::bugs::{Driver, Quirks, implicit_barriers};
use crate::driver::info::flags;
use crate::driver::query::{self, QueryAnswer};
use crate::driver::{Handle, compare_by_handle};
use crate::{Error, Platform, Reference, Result, Version};

pub use identity::{PciAddress, Uuid};
pub use partition::Partition;
pub use select::Selector;

flags! {
    /// The kinds of device. A device may claim several.
    #[doc(alias = "cl_device_type")]
    DeviceType: cl_device_type {
        /// The platform's default device.
        DEFAULT = CL_DEVICE_TYPE_DEFAULT,
        /// The host's processor.
        CPU = CL_DEVICE_TYPE_CPU,
        /// A graphics processor.
        GPU = CL_DEVICE_TYPE_GPU,
        /// A dedicated accelerator.
        ACCELERATOR = CL_DEVICE_TYPE_ACCELERATOR,
        /// A device that runs only built-in kernels.
        CUSTOM = CL_DEVICE_TYPE_CUSTOM,
        /// Every kind.
        ALL = CL_DEVICE_TYPE_ALL,
    }
}

/// No real device is split this many times over.
const MOST_ANCESTORS: u32 = 64;

/// A processor that runs kernels.
///
/// ```
/// let device = claret::Device::best()?;
/// println!("{} with {} compute units", device.name(), device.compute_units());
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_device_id")]
#[derive(Clone)]
pub struct Device(Arc<DeviceState>);

struct DeviceState {
    raw: cl_device_id,
    /// Present for a sub-device. Only those have a reference count, and older drivers lack the
    /// functions for that.
    parent: Option<Device>,
    platform: Platform,
    name: String,
    vendor: String,
    vendor_id: u32,
    driver_version: String,
    version: Version,
    kind: DeviceType,
    extensions: Vec<String>,
    shares_host_memory: bool,
    has_f64: bool,
    compute_units: u32,
    address_bits: u32,
    max_work_group_size: usize,
    local_mem_size: u64,
    global_mem_size: u64,
    max_alloc_size: u64,
    base_alignment: usize,
    quirks: Quirks,
}

// SAFETY: every call on a device is thread-safe.
unsafe impl Send for DeviceState {}
// SAFETY: as for `Send`.
unsafe impl Sync for DeviceState {}

impl Device {
    /// The best device of any platform: a discrete GPU, then an integrated one, then a CPU.
    ///
    /// A device that has no compiler, or is older than OpenCL 1.2, comes after all others. Among
    /// GPUs of one class, those under their maker's own driver come first.
    ///
    /// `CLARET_DEVICE` narrows the choice; see [`Selector`].
    ///
    /// # Errors
    ///
    /// As for [`Selector::best`].
    pub fn best() -> Result<Self> {
        Self::select().best()
    }

    /// Starts a choice among the devices of all platforms.
    pub fn select<'a>() -> Selector<'a> {
        Selector::new()
    }

    /// Lists the devices of every platform that works, in the drivers' order.
    ///
    /// # Errors
    ///
    /// [`NoDriver`](crate::ErrorKind::NoDriver) if the OpenCL library cannot be opened.
    pub fn all() -> Result<Vec<Self>> {
        Ok(select::survey()?.devices)
    }

    /// Wraps a raw device or sub-device.
    ///
    /// # Errors
    ///
    /// If the device does not answer the basic queries.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid device of the OpenCL library that claret opened.
    #[doc(alias = "clRetainDevice")]
    pub unsafe fn from_raw(raw: cl_device_id, reference: Reference) -> Result<Self> {
        // SAFETY: passed on from the caller.
        unsafe { Self::adopt(raw, reference, MOST_ANCESTORS) }
    }

    /// # Safety
    ///
    /// As for [`Self::from_raw`].
    unsafe fn adopt(raw: cl_device_id, reference: Reference, most_ancestors: u32) -> Result<Self> {
        if raw.is_null() {
            return Err(Error::invalid("cannot adopt a null cl_device_id"));
        }
        let api = sys::load()?;
        // SAFETY: the caller vouches for the device, whose platform is then valid too.
        unsafe {
            let platform = Platform::from_raw(query::device(api, raw, sys::CL_DEVICE_PLATFORM)?)?;
            let parent = (platform.version() >= Version::V1_2)
                .then(|| query::device::<cl_device_id>(api, raw, sys::CL_DEVICE_PARENT_DEVICE))
                // An older device does not know the query. Any other failure may hide a parent.
                .filter(
                    |asked| !matches!(asked, Err(error) if error.has_status(sys::CL_INVALID_VALUE)),
                )
                .transpose()?;
            match parent.filter(|parent| !parent.is_null() && *parent != raw) {
                Some(parent) => reference.adopt(raw, |_| {
                    let left = most_ancestors.checked_sub(1).ok_or_else(|| {
                        let message = format!(
                            "the driver reports a cycle of parent devices, or more than {MOST_ANCESTORS}"
                        );
                        Error::new(crate::ErrorKind::Driver, message)
                    })?;
                    let parent = Self::adopt(parent, Reference::Retain, left)?;
                    Self::describe(platform, raw, Some(parent))
                }),
                None => Self::describe(platform, raw, None),
            }
        }
    }

    /// Reads the facts, and retains the device if it has a `parent`.
    ///
    /// # Safety
    ///
    /// `raw` must be a valid device of `platform`.
    pub(crate) unsafe fn describe(
        platform: Platform,
        raw: cl_device_id,
        parent: Option<Self>,
    ) -> Result<Self> {
        let api = platform.api();
        // SAFETY: the caller vouches for the device, and these queries only write their answers.
        unsafe {
            let text =
                |name| query::device::<String>(api, raw, name).map(|text| text.trim().to_owned());
            let kind = DeviceType::from_bits_retain(query::device(api, raw, sys::CL_DEVICE_TYPE)?);
            let version = Version::parse(&text(sys::CL_DEVICE_VERSION)?).unwrap_or(Version::V1_0);
            let extensions: Vec<_> = text(sys::CL_DEVICE_EXTENSIONS)?
                .split_whitespace()
                .map(String::from)
                .collect();
            let alignment_bits: u32 = query::device(api, raw, sys::CL_DEVICE_MEM_BASE_ADDR_ALIGN)?;
            let mut state = DeviceState {
                raw,
                parent: None,
                name: text(sys::CL_DEVICE_NAME)?,
                vendor: text(sys::CL_DEVICE_VENDOR)?,
                vendor_id: query::device(api, raw, sys::CL_DEVICE_VENDOR_ID)?,
                driver_version: text(sys::CL_DRIVER_VERSION)?,
                version: version.min(platform.version()),
                kind,
                // The query came with 1.1 and is deprecated since 2.0.
                shares_host_memory: query::device(api, raw, sys::CL_DEVICE_HOST_UNIFIED_MEMORY)
                    .unwrap_or(kind.contains(DeviceType::CPU)),
                has_f64: extensions.iter().any(|name| name == "cl_khr_fp64"),
                extensions,
                compute_units: query::device(api, raw, sys::CL_DEVICE_MAX_COMPUTE_UNITS)?,
                address_bits: query::device(api, raw, sys::CL_DEVICE_ADDRESS_BITS)?,
                max_work_group_size: query::device(api, raw, sys::CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
                local_mem_size: query::device(api, raw, sys::CL_DEVICE_LOCAL_MEM_SIZE)?,
                global_mem_size: query::device(api, raw, sys::CL_DEVICE_GLOBAL_MEM_SIZE)?,
                max_alloc_size: query::device(api, raw, sys::CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
                base_alignment: (alignment_bits as usize / 8).max(1),
                platform,
                quirks: Quirks::default(),
            };
            state.quirks = Quirks::of(&Driver {
                platform: state.platform.name(),
                device: &state.name,
                vendor: &state.vendor,
                version: Version::parse(&state.driver_version),
                kind,
                extensions: &state.extensions,
            });
            if parent.is_some() {
                raw.retain(api)?;
                state.parent = parent;
            }
            let device = Self(Arc::new(state));
            implicit_barriers::turn_off(&device);
            Ok(device)
        }
    }

    /// The raw handle, valid while `self` lives.
    pub fn as_raw(&self) -> cl_device_id {
        self.0.raw
    }

    /// The driver that the device belongs to.
    #[doc(alias = "CL_DEVICE_PLATFORM")]
    pub fn platform(&self) -> &Platform {
        &self.0.platform
    }

    /// The device's name.
    #[doc(alias = "CL_DEVICE_NAME")]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The maker's name.
    #[doc(alias = "CL_DEVICE_VENDOR")]
    pub fn vendor(&self) -> &str {
        &self.0.vendor
    }

    /// The maker's PCI or Khronos identifier, such as `0x10DE` for NVIDIA.
    #[doc(alias = "CL_DEVICE_VENDOR_ID")]
    pub fn vendor_id(&self) -> u32 {
        self.0.vendor_id
    }

    /// The driver's own version, in its maker's format.
    #[doc(alias = "CL_DRIVER_VERSION")]
    pub fn driver_version(&self) -> &str {
        &self.0.driver_version
    }

    /// The version of OpenCL that both the device and its platform support.
    #[doc(alias = "CL_DEVICE_VERSION")]
    pub fn version(&self) -> Version {
        self.0.version
    }

    /// The kinds that the device claims.
    #[doc(alias = "CL_DEVICE_TYPE")]
    pub fn kind(&self) -> DeviceType {
        self.0.kind
    }

    /// Whether the device is a GPU. A simulator that claims every kind counts as a CPU.
    pub fn is_gpu(&self) -> bool {
        self.kind().contains(DeviceType::GPU) && !self.is_cpu()
    }

    /// Whether kernels run on a CPU.
    pub fn is_cpu(&self) -> bool {
        self.kind().contains(DeviceType::CPU)
    }

    /// Whether this is a simulator that reports a kernel's accesses out of bounds.
    pub(crate) fn checks_accesses(&self) -> bool {
        self.platform().name() == "Oclgrind"
    }

    /// Whether the device uses the host's memory, as CPUs and integrated GPUs do.
    #[doc(alias = "CL_DEVICE_HOST_UNIFIED_MEMORY")]
    pub fn shares_host_memory(&self) -> bool {
        self.0.shares_host_memory
    }

    /// The names of the device's extensions.
    #[doc(alias = "CL_DEVICE_EXTENSIONS")]
    pub fn extensions(&self) -> &[String] {
        &self.0.extensions
    }

    /// Whether the device has the extension with exactly this name.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions().iter().any(|extension| extension == name)
    }

    /// Whether kernels can use `double`.
    pub fn has_f64(&self) -> bool {
        self.0.has_f64
    }

    /// How many work-groups can run side by side, at the least.
    #[doc(alias = "CL_DEVICE_MAX_COMPUTE_UNITS")]
    pub fn compute_units(&self) -> u32 {
        self.0.compute_units
    }

    /// The width of an address on the device: 32 or 64.
    #[doc(alias = "CL_DEVICE_ADDRESS_BITS")]
    pub fn address_bits(&self) -> u32 {
        self.0.address_bits
    }

    /// The most items in a work-group. A kernel's own limit may be lower.
    #[doc(alias = "CL_DEVICE_MAX_WORK_GROUP_SIZE")]
    pub fn max_work_group_size(&self) -> usize {
        self.0.max_work_group_size
    }

    /// The bytes of local memory that a work-group can use.
    #[doc(alias = "CL_DEVICE_LOCAL_MEM_SIZE")]
    pub fn local_mem_size(&self) -> u64 {
        self.0.local_mem_size
    }

    /// The bytes of global memory.
    #[doc(alias = "CL_DEVICE_GLOBAL_MEM_SIZE")]
    pub fn global_mem_size(&self) -> u64 {
        self.0.global_mem_size
    }

    /// The bytes in the largest buffer.
    #[doc(alias = "CL_DEVICE_MAX_MEM_ALLOC_SIZE")]
    pub fn max_alloc_size(&self) -> u64 {
        self.0.max_alloc_size
    }

    /// The alignment, in bytes, of every buffer and of a slice passed to a kernel as a pointer.
    #[doc(alias = "CL_DEVICE_MEM_BASE_ADDR_ALIGN")]
    pub fn base_alignment(&self) -> usize {
        self.0.base_alignment
    }

    /// Asks any query, such as a vendor's own.
    ///
    /// # Errors
    ///
    /// If the driver does not know the query, or its answer is larger than `T`.
    ///
    /// # Safety
    ///
    /// The query must not read from the place that it answers into.
    #[doc(alias = "clGetDeviceInfo")]
    pub unsafe fn query<T: QueryAnswer>(&self, name: cl_device_info) -> Result<T> {
        // SAFETY: the device is alive, and the caller vouches for the query.
        unsafe { query::device(self.platform().api(), self.as_raw(), name) }
    }

    pub(super) fn quirks(&self) -> Quirks {
        self.0.quirks
    }

    /// Refuses `feature` on a device older than `needed`.
    pub(crate) fn require(&self, needed: Version, feature: &str) -> Result<()> {
        self.version().require(needed, feature, self.name())
    }
}

impl Drop for DeviceState {
    fn drop(&mut self) {
        if self.parent.is_some() {
            // SAFETY: `describe` retained the device.
            unsafe { self.raw.release(self.platform.api()) };
        }
    }
}

compare_by_handle!(Device, Device::as_raw);

/// The device's name and its platform's.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.name(), self.platform().name())
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Device")
            .field("name", &self.name())
            .field("kind", &self.kind())
            .field("version", &format_args!("{}", self.version()))
            .field("platform", &self.platform().name())
            .finish()
    }
}
