use std::collections::BTreeSet;
use std::process::Command;

use claret::Device;
use skips::skip;

use crate::support::{Folder, assert_has};

#[test]
fn the_device_that_claret_picks_is_marked() {
    let (folder, best) = (Folder::new(), Device::best().unwrap());
    assert_has(
        &folder.ok("info"),
        &[&format!("{} (default)", best.name()), "work-group"],
    );
    let info = folder.json("info --device 0");
    let (shown, first) = (
        &info["platforms"][0]["devices"][0],
        &Device::all().unwrap()[0],
    );
    assert_eq!(shown["default"], true);
    assert_eq!(
        shown["info"]["CL_DEVICE_MAX_COMPUTE_UNITS"],
        first.compute_units()
    );
    assert_eq!(shown["info"]["CL_DEVICE_AVAILABLE"], true);
    assert!(shown["info"]["CL_DEVICE_EXTENSIONS"].is_array());
    folder.refuses(
        "info --device no-such-thing",
        &["no device matches", best.name()],
    );
}

/// Each query's name, with the words of its value as a set and its numbers in one base.
fn answers(text: &str) -> BTreeSet<(String, BTreeSet<String>)> {
    let answer = |line: &str| {
        let mut words = line
            .split([' ', ';', '|'])
            .filter(|word| !word.is_empty() && !word.starts_with('['));
        let name = words.next().filter(|name| name.starts_with("CL_"))?;
        let decimal = |word: &str| {
            Some(
                u64::from_str_radix(word.strip_prefix("0x")?, 16)
                    .ok()?
                    .to_string(),
            )
        };
        // PoCL sets this bit for doubles too, and clinfo shows it only for floats.
        let is_hidden = |word| {
            word == "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT" && name != "CL_DEVICE_SINGLE_FP_CONFIG"
        };
        let words = words.filter(|&word| word != "CL_NONE" && !is_hidden(word));
        Some((
            name.into(),
            words
                .map(|word| decimal(word).unwrap_or(word.into()))
                .collect(),
        ))
    };
    text.lines().filter_map(answer).collect()
}

#[test]
fn raw_agrees_with_clinfo_on_the_core_queries() {
    if std::env::var_os("CLARET_LIBRARY").is_some() {
        return skip!("clinfo does not use CLARET_LIBRARY");
    }
    let Ok(theirs) = Command::new("clinfo").arg("--raw").output() else {
        return skip!("clinfo is not installed");
    };
    let theirs = answers(&String::from_utf8_lossy(&theirs.stdout));
    let ours = answers(&Folder::new().ok("info --raw"));
    let is_core = |name: &str| {
        let extensions = [
            "_KHR",
            "_EXT",
            "_NV",
            "_AMD",
            "_INTEL",
            "_ARM",
            "_SPIR_VERSIONS",
        ];
        !name.starts_with("CL_ICDL") && !extensions.iter().any(|end| name.ends_with(end))
    };
    // PoCL works these out from the memory that is free, and the clock, at the moment.
    let varies = [
        "CL_DEVICE_GLOBAL_MEM_SIZE",
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
        "CL_DEVICE_MAX_CLOCK_FREQUENCY",
    ];
    assert!(theirs.len() > 50);
    let differing: Vec<_> = (theirs.difference(&ours))
        .filter(|(name, _)| is_core(name))
        .map(|(name, value)| (name, value, ours.iter().find(|ours| ours.0 == *name)))
        .filter(|(name, _, ours)| ours.is_none() || !varies.contains(&name.as_str()))
        .collect();
    assert!(differing.is_empty(), "{differing:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_machine_without_a_device_is_told_why() {
    use crate::support::fails;

    let folder = Folder::new();
    fails(
        folder.command("info").env("CLARET_LIBRARY", "libabsent.so"),
        &["cannot open an OpenCL library", "libabsent.so"],
    );
    let with_vendors = |name: &str| {
        let mut command = folder.command("info");
        command
            .env_remove("CLARET_LIBRARY")
            .env_remove("OCL_ICD_FILENAMES");
        command.env("OCL_ICD_VENDORS", folder.path(name));
        command
    };
    folder.write("empty/readme", "");
    fails(
        &mut with_vendors("empty"),
        &["no driver file", "pocl-opencl-icd"],
    );
    folder.write("broken/gpu.icd", "libgone.so.1\n");
    fails(
        &mut with_vendors("broken"),
        &["gpu.icd", "libgone.so.1", "fails to load"],
    );
}
