//! Runs in which every test is on the fake driver.

use std::collections::HashSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use super::suite::{Suite, cargo_test};
use crate::driver::{self, INTEL};
use crate::workspace;

/// Between them, these have every trait under which kernels can be built and run.
const ODD_DRIVERS: [&str; 4] = [
    "1.0,no-images,no-doubles",
    "1.1,gpu,dirty,callbacks-at-once",
    "1.2,32-bit,strange,broken-platform,callbacks-late",
    "one-item,least-local,delayed,callbacks-concurrent",
];

/// The algorithms and most of the command need OpenCL 1.2. A GPU, which takes several minutes to
/// play for all of their tests, is left to those that play their own.
const ODD_DRIVERS_FROM_1_2: [&str; 2] = [
    "1.2,32-bit,strange,broken-platform,no-images,no-doubles,dirty,callbacks-late",
    "one-item,least-local,delayed,callbacks-concurrent",
];

const CORE: [&str; 2] = ["--package", "claret"];
const ABOVE_THE_CORE: [&str; 4] = ["--package", "claret-algo", "--package", "claret-cli"];

/// Runs the tests of the core, the algorithms and the command on a driver with `traits`.
pub fn product(suite: &mut Suite, traits: &str) -> Result<()> {
    play(suite, traits, &[&CORE[..], &ABOVE_THE_CORE].concat())
}

/// Runs each part of the product on the odd drivers that are new enough for it.
pub fn odd_drivers(suite: &mut Suite) -> Result<()> {
    (ODD_DRIVERS.iter()).try_for_each(|traits| play(suite, traits, &CORE))?;
    (ODD_DRIVERS_FROM_1_2.iter()).try_for_each(|traits| play(suite, traits, &ABOVE_THE_CORE))
}

fn play(suite: &mut Suite, traits: &str, packages: &[&str]) -> Result<()> {
    let mut command = on_fake_driver(packages)?;
    command.env("FAKE_DRIVER", traits);
    suite.run(&format!("the fake driver playing {traits}"), command)
}

/// Runs claret's tests through the fake driver, and fails if a core function is never called.
pub fn coverage(suite: &mut Suite) -> Result<()> {
    let log = workspace::target().join("test-cache/calls.txt");
    let mut command = on_fake_driver(&CORE)?;
    fs::write(&log, "")?;
    command
        .env_remove("FAKE_DRIVER")
        .env("FAKE_DRIVER_LOG", &log);
    suite.run("the fake driver, recording calls", command)?;

    let calls = fs::read_to_string(&log)?;
    let called: HashSet<_> = calls.lines().collect();
    let core = include_str!("../../../crates/claret-sys/src/generated/core_functions.rs");
    let core = core
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("fn ")?.split_once('(')?.0));
    let (used, unused): (Vec<_>, Vec<_>) = core.partition(|name| called.contains(name));
    let all = used.len() + unused.len();
    ensure!(all > 0, "the list of core functions cannot be read");
    suite.note(format!("core functions called: {} of {all}", used.len()));
    for name in unused {
        suite.fail(format!("    never called: {name}"));
    }
    Ok(())
}

fn on_fake_driver(packages: &[&str]) -> Result<Command> {
    let mut command = cargo_test("played", &[packages, &["--test", "it"]].concat())?;
    // Intel's runtime builds fastest, and has the most optional features.
    match INTEL.install() {
        Ok(vendors) => driver::select(&mut command, &vendors),
        Err(why) => eprintln!(
            "Using the system's driver, as {} is not available: {why:#}",
            INTEL.title
        ),
    }
    // Cargo builds it there, as a dependency of the tests.
    let library = format!("debug/deps/{DLL_PREFIX}fake_driver{DLL_SUFFIX}");
    command.env("CLARET_LIBRARY", workspace::target().join(library));
    Ok(command)
}
