//! Finds OpenCL drivers, and installs those that are missing.

mod conda;
mod debian;
mod extra;

use std::env;
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::workspace::{self, cargo, has};
pub use conda::cross_toolchain;
pub use extra::*;

/// How claret-sys's `devices` example says that it found none.
const NO_DEVICE: i32 = 2;

/// Each of these hides the system's drivers, so installing one would not help.
const OVERRIDES: [&str; 3] = ["CLARET_LIBRARY", "OCL_ICD_VENDORS", "OCL_ICD_FILENAMES"];

/// Package managers, and the arguments of each step that installs PoCL and the loader.
const INSTALLERS: &[(&str, &[&str])] = &[
    (
        "apt-get",
        &[
            "update",
            "install --yes --no-install-recommends ocl-icd-libopencl1 pocl-opencl-icd",
        ],
    ),
    ("dnf", &["install --assumeyes ocl-icd pocl"]),
    ("pacman", &["--sync --needed --noconfirm ocl-icd pocl"]),
];

/// Makes sure that there is an OpenCL device, installing PoCL if there is none.
pub fn ensure() -> Result<()> {
    let Err(why) = probe()? else {
        return Ok(());
    };
    if let Some(variable) = OVERRIDES
        .iter()
        .find(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
    {
        bail!("no OpenCL device was found with {variable} set as it is: {why}");
    }
    let Some((manager, steps)) = INSTALLERS
        .iter()
        .find(|(manager, _)| cfg!(target_os = "linux") && has(manager))
    else {
        bail!(
            "no OpenCL driver was found ({why}). Install your GPU's driver or, to run on the CPU, \
             PoCL or Intel's CPU Runtime for OpenCL"
        );
    };
    eprintln!(
        "No OpenCL driver was found. Installing PoCL, which runs on the CPU, with {manager}."
    );
    let mut outcome = Ok(());
    for step in *steps {
        // Only the last step counts: one unreachable source fails an update, and rarely matters.
        outcome = workspace::run(as_root(manager).args(step.split(' ')));
    }
    outcome.with_context(|| {
        let commands: Vec<_> = steps
            .iter()
            .map(|step| format!("{manager} {step}"))
            .collect();
        format!(
            "cannot install PoCL; as root, run `{}`",
            commands.join(" && ")
        )
    })?;
    probe()?.or_else(|why| bail!("PoCL is installed, but there is still no device: {why}"))
}

/// Whether a program finds a device, and if not, why.
///
/// This takes a new process each time, since the loader looks for drivers only once.
fn probe() -> Result<Result<(), String>> {
    let output = cargo()
        .args([
            "run",
            "--quiet",
            "--package",
            "claret-sys",
            "--example",
            "devices",
        ])
        .output()
        .context("cannot run cargo")?;
    let complaint = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    match output.status.code() {
        Some(0) => Ok(Ok(())),
        Some(NO_DEVICE) => Ok(Err(complaint)),
        _ => bail!(
            "cannot list the OpenCL devices ({}): {complaint}",
            output.status
        ),
    }
}

fn as_root(program: &str) -> Command {
    let is_root = Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout.trim_ascii() == b"0");
    let mut command = Command::new(if is_root { program } else { "sudo" });
    command.env("DEBIAN_FRONTEND", "noninteractive");
    if !is_root {
        command.arg(program);
    }
    command
}
