//! `cargo xtask demo`: runs the package `demo`.

use std::env;
use std::ffi::OsString;

use anyhow::Result;

use crate::{driver, workspace};

pub fn run(arguments: &[OsString]) -> Result<()> {
    driver::ensure()?;
    // Given paths are relative to where the user is. A drawn picture goes with the build's output.
    let folder = if arguments.is_empty() {
        workspace::target()
    } else {
        env::current_dir()?
    };
    workspace::run(
        workspace::cargo()
            .current_dir(folder)
            .args(["run", "--release", "--package", "demo"])
            .arg("--manifest-path")
            .arg(workspace::root().join("Cargo.toml"))
            .arg("--")
            .args(arguments),
    )
}
