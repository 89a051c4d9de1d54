//! Platforms: the installed drivers.

mod queries;

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use claret_sys::{self as sys, Core, Extensions, cl_platform_id, cl_platform_info};

use crate::base::{check, lock, lock_unless_forked, refuse_fork};
use crate::driver::bugs::{odd_answers, wine};
use crate::driver::compare_by_handle;
use crate::driver::query::{self, QueryAnswer};
use crate::{Device, DeviceType, Error, Result, Version};

/// Loaders and drivers set themselves up during their first listing, and not all do so safely.
static LISTING: Mutex<()> = Mutex::new(());

/// One vendor's OpenCL driver.
///
/// ```
/// for platform in claret::Platform::all()? {
///     println!("{} has {} devices", platform.name(), platform.devices()?.len());
/// }
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_platform_id")]
#[derive(Clone)]
pub struct Platform(Arc<PlatformState>);

struct PlatformState {
    api: &'static Core,
    raw: cl_platform_id,
    name: String,
    version: Version,
    extensions: Vec<String>,
    functions: OnceLock<Box<Extensions>>,
}

// SAFETY: every call on a platform is thread-safe.
unsafe impl Send for PlatformState {}
// SAFETY: as for `Send`.
unsafe impl Sync for PlatformState {}

impl Platform {
    /// Lists the platforms that work. The list is empty if no driver is installed.
    ///
    /// # Errors
    ///
    /// [`NoDriver`](crate::ErrorKind::NoDriver) if the OpenCL library cannot be opened.
    #[doc(alias = "clGetPlatformIDs")]
    pub fn all() -> Result<Vec<Self>> {
        Ok(Self::all_with_errors()?.into_iter().flatten().collect())
    }

    /// Lists every platform, with the reason for each that does not work.
    ///
    /// # Errors
    ///
    /// [`NoDriver`](crate::ErrorKind::NoDriver) if the OpenCL library cannot be opened.
    pub fn all_with_errors() -> Result<Vec<Result<Self>>> {
        refuse_fork()?;
        let api = sys::load()?;
        let _listing = lock(&LISTING);
        // SAFETY: `handles` passes room for as many handles as it says.
        let list = |room, handles, count| unsafe { api.clGetPlatformIDs(room, handles, count) };
        let none = Some(sys::CL_PLATFORM_NOT_FOUND_KHR);
        let listing = || query::handles("clGetPlatformIDs", none, list);
        #[cfg(unix)]
        let listing = || super::bugs::cut_driver_list::kept_whole(listing);
        let handles = listing()?;
        // SAFETY: the loader has just listed these.
        Ok(handles
            .into_iter()
            .map(|raw| unsafe { Self::from_raw(raw) })
            .collect())
    }

    /// Wraps a raw platform.
    ///
    /// # Errors
    ///
    /// If the platform does not give its name and version.
    ///
    /// # Safety
    ///
    /// `raw` must be a platform of the OpenCL library that claret opened.
    pub unsafe fn from_raw(raw: cl_platform_id) -> Result<Self> {
        if raw.is_null() {
            return Err(Error::invalid("cannot adopt a null cl_platform_id"));
        }
        let api = sys::load()?;
        // SAFETY: the caller vouches for the handle, and both queries give text.
        let text = |name| unsafe { query::platform::<String>(api, raw, name) };
        let name = text(sys::CL_PLATFORM_NAME)?.trim().to_owned();
        let version = text(sys::CL_PLATFORM_VERSION).map_err(|error| error.because(&name))?;
        // Taking an unreadable version for the oldest keeps us from calls that may not exist.
        let version = Version::parse(&version).unwrap_or(Version::V1_0);
        let version = wine::reachable_version(api, version);
        Ok(Self(Arc::new(PlatformState {
            api,
            raw,
            name,
            version,
            // SAFETY: as above.
            extensions: unsafe { query::platform(api, raw, sys::CL_PLATFORM_EXTENSIONS) }
                .unwrap_or_default(),
            functions: OnceLock::new(),
        })))
    }

    /// The raw handle.
    pub fn as_raw(&self) -> cl_platform_id {
        self.0.raw
    }

    /// The platform's name.
    #[doc(alias = "CL_PLATFORM_NAME")]
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The version of OpenCL whose functions the platform has.
    #[doc(alias = "CL_PLATFORM_VERSION")]
    pub fn version(&self) -> Version {
        self.0.version
    }

    /// The names of the extensions that all of the platform's devices have.
    #[doc(alias = "CL_PLATFORM_EXTENSIONS")]
    pub fn extensions(&self) -> &[String] {
        &self.0.extensions
    }

    /// Whether the platform has the extension with exactly this name.
    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions().iter().any(|extension| extension == name)
    }

    /// Lets the driver free its compiler, which it loads again for the next build. Before
    /// OpenCL 1.2, this is a hint to every platform.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clUnloadPlatformCompiler", alias = "clUnloadCompiler")]
    pub fn unload_compiler(&self) -> Result<()> {
        let api = self.api();
        // SAFETY: the platform is valid, and has the call that is chosen.
        unsafe {
            match self.version() >= Version::V1_2 {
                true => check(
                    "clUnloadPlatformCompiler",
                    api.clUnloadPlatformCompiler(self.as_raw()),
                ),
                false => check("clUnloadCompiler", api.clUnloadCompiler()),
            }
        }
    }

    /// Lists all of the platform's devices.
    ///
    /// # Errors
    ///
    /// If the driver cannot list them.
    pub fn devices(&self) -> Result<Vec<Device>> {
        self.devices_of_kind(DeviceType::ALL)
    }

    /// Lists the devices that have any of the types in `kind`.
    ///
    /// # Errors
    ///
    /// If the driver cannot list them, or none of them answers its queries.
    #[doc(alias = "clGetDeviceIDs")]
    pub fn devices_of_kind(&self, kind: DeviceType) -> Result<Vec<Device>> {
        let _listing = lock_unless_forked(&LISTING)?;
        // SAFETY: the platform is valid, and `handles` passes room for as many handles as it says.
        let list = |room, handles, count| unsafe {
            self.api()
                .clGetDeviceIDs(self.as_raw(), kind.bits(), room, handles, count)
        };
        let (mut devices, mut failure) = (Vec::new(), None);
        let listed = query::handles("clGetDeviceIDs", Some(sys::CL_DEVICE_NOT_FOUND), list);
        let handles = odd_answers::devices_of_kind(kind, listed)?;
        for raw in handles {
            // SAFETY: this platform has just listed the device, so it is a root device.
            match unsafe { Device::describe(self.clone(), raw, None) } {
                Ok(device) => devices.push(device),
                Err(error) => failure = Some(error),
            }
        }
        match failure {
            Some(error) if devices.is_empty() => Err(error),
            _ => Ok(devices),
        }
    }

    /// The platform's extension functions. Check the device for an extension before calling one.
    #[doc(
        alias = "clGetExtensionFunctionAddressForPlatform",
        alias = "clGetExtensionFunctionAddress"
    )]
    pub fn extension_functions(&self) -> &Extensions {
        self.0.functions.get_or_init(|| {
            // SAFETY: the platform is valid, and has the look-up function that is chosen.
            Box::new(unsafe {
                match self.version() >= Version::V1_2 {
                    true => Extensions::load(self.api(), self.as_raw()),
                    false => Extensions::load_unscoped(self.api()),
                }
            })
        })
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
    #[doc(alias = "clGetPlatformInfo")]
    pub unsafe fn query<T: QueryAnswer>(&self, name: cl_platform_info) -> Result<T> {
        // SAFETY: the platform is valid, and the caller vouches for the query.
        unsafe { query::platform(self.api(), self.as_raw(), name) }
    }

    pub(crate) fn api(&self) -> &'static Core {
        self.0.api
    }
}

compare_by_handle!(Platform, Platform::as_raw);

impl fmt::Debug for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Platform({:?}, OpenCL {})", self.name(), self.version())
    }
}
