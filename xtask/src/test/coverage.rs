//! Checks that the tests call every core function of OpenCL.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

const CORE: &str = include_str!("../../../crates/claret-sys/src/generated/core_functions.rs");

/// Fails unless every core function is in the fake driver's `log`.
pub fn check(log: &Path) -> Result<()> {
    let calls = fs::read_to_string(log)?;
    let called: HashSet<_> = calls.lines().collect();
    let core = CORE
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("fn ")?.split_once('(')?.0));
    let (used, unused): (Vec<_>, Vec<_>) = core.partition(|name| called.contains(name));
    ensure!(unused.is_empty(), "never called: {}", unused.join(", "));
    ensure!(
        !used.is_empty(),
        "the list of core functions cannot be read"
    );
    Ok(())
}
