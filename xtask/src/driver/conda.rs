//! Installs drivers and compilers from conda-forge.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::extra::install_once;

/// Makes an environment that has `packages`, and gives its folder.
pub fn install(name: &str, packages: &[&str]) -> Result<PathBuf> {
    install_once(name, packages, "micromamba", |folder| {
        let mut create = Command::new("micromamba");
        create.args(["create", "--quiet", "--yes", "--channel", "conda-forge"]);
        create.arg("--prefix").arg(folder).args(packages);
        crate::workspace::run(&mut create)
    })
}

/// The folder of a Rust that has its standard library's source, and so builds for any target.
pub fn cross_toolchain() -> Result<PathBuf> {
    install("cross-rust", &["rust=1.90", "rust-src=1.90"])
}
