//! The verdicts of checks, from one start of a program to the next.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Process, queue, role};

/// Starts a program that zeroes a buffer, and says whether it ran the check of fills. Only that
/// writes to a buffer, unless the verdict is against the driver's fill.
fn runs_the_check(folder: &Path, traits: &str) -> bool {
    let log = folder.join("calls");
    fs::write(&log, "").unwrap();
    let process = Process::start("start", |command| {
        (command.env("CLARET_LIBRARY", fake_driver::library_path()))
            .env("FAKE_DRIVER", traits)
            .env("FAKE_DRIVER_LOG", &log)
            .env("CLARET_CACHE", folder.join("cache"))
            .env("CLARET_CHECKS", "always")
    });
    process.assert_passes();
    let calls = fs::read_to_string(log).unwrap();
    calls.contains("clEnqueueWriteBuffer") && calls.contains("clEnqueueFillBuffer")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = fs::read_dir(folder.join("cache")).unwrap();
    listing.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_verdict_is_kept_until_it_is_lost_or_damaged_or_the_driver_changes() {
    if role().is_some() {
        let queue = queue();
        let zeros = queue.download(&queue.zeroed::<u8>(3).unwrap());
        return assert_eq!(zeros.unwrap(), [0; 3]);
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let is_checked_once =
        |traits| runs_the_check(folder, traits) && !runs_the_check(folder, traits);
    assert!(is_checked_once("dirty"), "at first");

    let [entry] = &entries(folder)[..] else {
        panic!("one verdict is not one file");
    };
    let mut bytes = fs::read(entry).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(entry, bytes).unwrap();
    assert!(is_checked_once("dirty"), "damaged");
    fs::remove_file(entry).unwrap();
    assert!(is_checked_once("dirty"), "lost");

    assert!(is_checked_once("dirty,dropped-fills"), "another driver");
}
