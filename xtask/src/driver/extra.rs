//! The drivers that the tests can run on beside the system's, each in a folder of its own.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, PoisonError};
use std::{env, path};

use anyhow::{Context, Result, ensure};

use super::{OVERRIDES, conda, debian};
use crate::workspace::has;

pub struct Extra {
    name: &'static str,
    source: Source,
    packages: &'static [&'static str],
}

enum Source {
    CondaForge,
    /// With these architectures, of which the first is the driver's.
    Debian13(&'static str),
    /// Debian 13's Wine, whose `opencl.dll` forwards to the driver beside it.
    Wine,
}

pub const INTEL: Extra = Extra {
    name: "intel",
    source: Source::CondaForge,
    packages: &["intel-opencl-rt"],
};

pub const POCL_7: Extra = Extra {
    name: "pocl7",
    source: Source::CondaForge,
    packages: &["pocl-cpu=7", "pocl-remote=7"],
};

pub const MESA_25: Extra = Extra {
    name: "mesa25",
    source: Source::Debian13("amd64"),
    packages: &["mesa-opencl-icd"],
};

/// No version is named, because backports keep only their latest.
pub const MESA_NEW: Extra = Extra {
    name: "mesa-new",
    source: Source::Debian13("amd64"),
    packages: &["mesa-opencl-icd/trixie-backports"],
};

pub const WINE: Extra = Extra {
    name: "wine",
    source: Source::Wine,
    // libc-bin has the UTF-8 locale, without which Wine cannot name every file.
    packages: &["wine64", "libc-bin", "pocl-opencl-icd"],
};

pub const POCL_ON_I686: Extra = Extra {
    name: "i686",
    source: Source::Debian13("i386"),
    packages: &["pocl-opencl-icd"],
};

pub const POCL_ON_ARM64: Extra = Extra {
    name: "arm64",
    source: Source::Debian13("arm64,amd64"),
    packages: &["pocl-opencl-icd", "qemu-user:amd64"],
};

/// The loader, and the programs that tests start.
const IN_EVERY_ROOT: [&str; 6] = [
    "ocl-icd-libopencl1",
    "clinfo",
    "coreutils",
    "dash",
    "gcc",
    "libc6-dev",
];

impl Extra {
    /// Installs the driver if need be.
    pub fn install(&self) -> Result<Launcher> {
        ensure!(cfg!(target_os = "linux"), "it is installed only on Linux");
        let unpack = |architectures| {
            let packages = [self.packages, &IN_EVERY_ROOT].concat();
            let root = debian::install(self.name, architectures, &packages)?;
            anyhow::Ok((debian::wrapper(&root), root))
        };
        let (mut wrapper, folder) = match self.source {
            Source::CondaForge => (Vec::new(), conda::install(self.name, self.packages)?),
            Source::Debian13(architectures) => unpack(architectures)?,
            Source::Wine => unpack("amd64")?,
        };
        let mut variables = vec![
            ("OCL_ICD_VENDORS", folder.join("etc/OpenCL/vendors").into()),
            ("RUSTICL_ENABLE", "llvmpipe".into()),
        ];
        if let Source::Wine = self.source {
            wrapper.push("/usr/lib/wine/wine64".into());
            variables.extend([
                ("WINEPREFIX", folder.join("prefix").into()),
                ("WINESERVER", "/usr/lib/wine/wineserver64".into()),
                ("LC_ALL", "C.UTF-8".into()),
                ("WINEDEBUG", "-all".into()),
                // Otherwise Wine offers to download .NET and a browser, and waits in a debugger
                // after a crash.
                ("WINEDLLOVERRIDES", "mscoree,mshtml,winedbg.exe=".into()),
            ]);
        }
        Ok(Launcher { wrapper, variables })
    }
}

/// Starts programs so that they see one driver. The default leaves them the user's.
#[derive(Default)]
pub struct Launcher {
    wrapper: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
}

impl Launcher {
    /// Starts programs through `tool`.
    pub fn through(tool: &[&str]) -> Result<Self> {
        ensure!(has(tool[0]), "{} is not installed", tool[0]);
        Ok(Self {
            wrapper: tool.iter().map(Into::into).collect(),
            variables: Vec::new(),
        })
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let words: Vec<_> = (self.wrapper.iter().map(OsString::as_os_str))
            .chain([program.as_ref()])
            .collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]);
        if !self.variables.is_empty() {
            for name in OVERRIDES.into_iter().chain(["CLARET_DEVICE"]) {
                command.env_remove(name);
            }
        }
        command.envs(self.variables.iter().cloned());
        command
    }
}

/// Gives the folder `name` among the drivers, after `install` has filled it with `tool`, unless it
/// already has just these packages.
pub(super) fn install_once(
    name: &str,
    packages: &[&str],
    tool: &str,
    install: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _one_at_a_time = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);
    let drivers = drivers_folder()?;
    let (folder, record) = (drivers.join(name), drivers.join(format!("{name}.packages")));
    let (wanted, found) = (packages.join("\n"), fs::read_to_string(&record).ok());
    // A folder without a record is the user's own, and is used as it is.
    if folder.exists() && found.is_none_or(|found| found == wanted) {
        return Ok(folder);
    }
    ensure!(
        has(tool),
        "it is not in {}, and {tool} is not here to install it",
        folder.display()
    );
    eprintln!("Installing {name} in {}.", folder.display());
    fs::create_dir_all(&drivers)?;
    // The record stays empty until the end, so that an interrupted install is done again.
    File::create(&record)?;
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    install(&folder)?;
    fs::write(record, wanted)?;
    Ok(folder)
}

fn drivers_folder() -> Result<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|value| !value.is_empty())
            .map(PathBuf::from)
    };
    let cache = || variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let folder = variable("CLARET_DRIVERS").or_else(|| Some(cache()?.join("claret-drivers")));
    Ok(path::absolute(
        folder.context("there is no home folder; set CLARET_DRIVERS")?,
    )?)
}
