//! Runs each example. They check their own results, and fail if one is wrong.
#![cfg(target_os = "linux")]

mod devices;
mod libraries;
mod mpi;
mod remote;

use std::env;
use std::ffi::OsStr;
use std::process::Command;

use skips::skip;

/// A command that is ended if it hangs.
fn command(program: impl AsRef<OsStr>) -> Command {
    command_within(600, program)
}

fn command_within(seconds: u32, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("timeout");
    command.arg(seconds.to_string()).arg(program);
    command
}

/// Runs `command`, which must succeed, and gives what it printed.
#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    print!("{printed}");
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{}: {complaint}", output.status);
    printed
}

/// Whether claret uses the system's loader, as other libraries and the loader's variables need.
fn uses_the_loader() -> bool {
    let is_replaced = env::var_os("CLARET_LIBRARY").is_some_and(|path| !path.is_empty());
    if is_replaced {
        skip!("CLARET_LIBRARY replaces the system's loader");
    }
    !is_replaced
}
