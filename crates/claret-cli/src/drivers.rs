//! Why a driver is missing. Loaders pass over a broken one in silence.

use std::env;
use std::fs;
use std::path::PathBuf;

use claret::{Device, Platform};

/// The platforms that work, with their devices, and a line for each of the others.
#[derive(Default)]
pub struct Survey {
    pub platforms: Vec<(Platform, Vec<Device>)>,
    pub faults: Vec<String>,
}

pub fn survey() -> claret::Result<Survey> {
    let mut survey = Survey::default();
    for (index, platform) in Platform::all_with_errors()?.into_iter().enumerate() {
        let name = match &platform {
            Ok(platform) => platform.name().to_owned(),
            // The error has its name, if it tells that.
            Err(_) => format!("at index {index} of the loader's list"),
        };
        match platform.and_then(|platform| Ok((platform.devices()?, platform))) {
            Ok((devices, platform)) => survey.platforms.push((platform, devices)),
            Err(error) => {
                (survey.faults).push(format!("the platform {name} does not work: {error}"))
            }
        }
    }
    Ok(survey)
}

/// The drivers that a loader on this system is told to open.
pub struct Drivers {
    /// A folder of `.icd` files, one such file, or a driver's library.
    vendors: PathBuf,
    libraries: Vec<PathBuf>,
}

impl Drivers {
    pub fn listed() -> Option<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        // Windows lists drivers in its registry, and macOS has no loader.
        if cfg!(any(windows, target_vendor = "apple")) || variable("CLARET_LIBRARY").is_some() {
            return None;
        }
        let folder = variable("OPENCL_VENDOR_PATH").unwrap_or("/etc/OpenCL/vendors".into());
        let vendors = match variable("OCL_ICD_VENDORS").map(PathBuf::from) {
            Some(file) if !file.exists() && file.extension().is_some_and(|end| end == "icd") => {
                PathBuf::from(folder).join(file)
            }
            Some(path) => path,
            None => folder.into(),
        };
        let libraries = (variable("OCL_ICD_FILENAMES").iter())
            .flat_map(env::split_paths)
            .collect();
        Some(Self { vendors, libraries })
    }

    fn files(&self) -> Vec<PathBuf> {
        let mut files = match fs::read_dir(&self.vendors) {
            Ok(listing) => listing.flatten().map(|entry| entry.path()).collect(),
            Err(_) => vec![self.vendors.clone()],
        };
        files.retain(|file| file.extension().is_some_and(|end| end == "icd"));
        files.sort();
        files
    }

    /// A line for each driver that cannot be loaded.
    pub fn faults(&self) -> Vec<String> {
        let of_files = self.files().into_iter().filter_map(|file| {
            let fault = match fs::read_to_string(&file) {
                // Loaders keep any other space, and so fail on a line that ends in CRLF.
                Ok(text) => fault(text.trim_end_matches('\n').into())?,
                Err(error) => error.to_string(),
            };
            Some(format!("{}: {fault}", file.display()))
        });
        let of_variable = (self.libraries.iter().cloned().filter_map(fault))
            .map(|fault| format!("OCL_ICD_FILENAMES: {fault}"));
        of_files.chain(of_variable).collect()
    }

    /// What to add to the news that there is no device, when no driver is at fault.
    pub fn summary(&self) -> String {
        let names: Vec<_> = self
            .files()
            .into_iter()
            .chain(self.libraries.clone())
            .collect();
        match names.is_empty() {
            true => format!(
                "there is no driver file (*.icd) in {}",
                self.vendors.display()
            ),
            false => format!(
                "these drivers load, but offer no device: {}",
                crate::output::join(names.iter().map(|name| name.display()), ", ")
            ),
        }
    }
}

fn fault(name: PathBuf) -> Option<String> {
    // SAFETY: the system's loader runs the initialisers of these same libraries.
    let library = match unsafe { libloading::Library::new(&name) } {
        Ok(library) => library,
        Err(error) => return Some(format!("the driver {name:?} fails to load: {error}")),
    };
    // SAFETY: the symbol is never used.
    let is_driver = unsafe { library.get::<*const ()>(b"clGetExtensionFunctionAddress") }.is_ok();
    // Few drivers survive being unloaded.
    std::mem::forget(library);
    (!is_driver).then(|| format!("{name:?} is not an OpenCL driver"))
}
