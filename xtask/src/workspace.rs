//! Where the workspace is, and how chores run programs in it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The folder that holds the workspace's manifest.
pub fn root() -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask).to_owned()
}

/// Cargo's target folder, wherever it is configured to be: this program is two levels below it.
pub fn target() -> PathBuf {
    let beside_us = env::current_exe()
        .ok()
        .and_then(|path| Some(path.ancestors().nth(2)?.to_owned()));
    beside_us.unwrap_or_else(|| root().join("target"))
}

/// The Cargo that started us, set to run in the workspace.
pub fn cargo() -> Command {
    cargo_at(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// The Cargo at `path`, set to run in the workspace.
pub fn cargo_at(path: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(path);
    command.current_dir(root());
    // `cargo run` describes xtask in these. Some build scripts watch them, and would run again.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            command.env_remove(name);
        }
    }
    command
}

/// Runs `command` to its end, and fails unless it succeeds.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_owned();
    let name = Path::new(&program)
        .file_name()
        .unwrap_or(&program)
        .display();
    let status = command
        .status()
        .with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}

/// Whether `program` is on the search path.
pub fn has(program: &str) -> bool {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    env::var_os("PATH")
        .is_some_and(|path| env::split_paths(&path).any(|folder| folder.join(&file).is_file()))
}
