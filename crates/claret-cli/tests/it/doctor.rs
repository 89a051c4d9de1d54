use serde_json::{Value, json};
use skips::{Need, lacks};

use crate::odd_drivers::playing;
use crate::support::{Folder, assert_has, fails, succeeds};

/// The exit status, and the findings on the first device.
fn examine(traits: &str, only: &str) -> (Option<i32>, Vec<Value>) {
    let folder = Folder::new();
    let mut command = playing(traits, &folder, "doctor --json --only");
    let output = command.arg(only).env_remove("CLARET_CHECKS").output();
    let output = output.unwrap();
    let mut report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["devices"][0]["is_tested"], false);
    let checks = report["devices"][0]["checks"].take();
    (
        output.status.code(),
        serde_json::from_value(checks).unwrap(),
    )
}

#[test]
fn every_check_passes_on_the_real_driver() {
    let folder = Folder::new();
    // The suite's own cache spares later runs the builds.
    let mut command = folder.command("doctor --json");
    command.env_remove("CLARET_CHECKS");
    command.envs(std::env::var_os("CLARET_CACHE").map(|cache| ("CLARET_CACHE", cache)));
    let report: Value = serde_json::from_str(&succeeds(&mut command)).unwrap();
    let checks = report["devices"][0]["checks"].as_array().unwrap();
    let names: Vec<_> = checks
        .iter()
        .map(|it| it["operation"].as_str().unwrap())
        .collect();
    for family in [
        "fills",
        "rectangles",
        "maps",
        "reductions",
        "scans",
        "filters",
    ] {
        assert!(names.contains(&family), "no {family} in {names:?}");
    }
    let is_apple = report["devices"][0]["platform"] == "Apple";
    for check in checks
        .iter()
        .filter(|it| !(is_apple && it["operation"] == "fills"))
    {
        assert_eq!(check["outcome"], "works", "{check}");
    }
}

#[test]
fn what_is_worked_around_is_shown_and_is_no_failure() {
    let folder = Folder::new();
    let mut command = playing("dropped-rectangles", &folder, "doctor --only rect");
    let text = succeeds(command.env_remove("CLARET_CHECKS"));
    let phrases = [
        "not been tested",
        "worked around  rectangles",
        "a copy gave",
    ];
    assert_has(&text, &phrases);
    assert_has(&text, &["done a row at a time instead"]);
}

#[test]
fn a_failure_is_reported_and_gives_status_1() {
    if lacks(Need::Images) {
        return;
    }
    let (status, checks) = examine("dropped-image-fills", "fills");
    assert_eq!(status, Some(1));
    let outcomes: Vec<_> = checks
        .iter()
        .map(|it| json!([it["operation"], it["outcome"]]))
        .collect();
    let expected = [
        json!(["fills", "works"]),
        json!(["fills of images", "fails"]),
    ];
    assert_eq!(outcomes, expected);
}

#[test]
fn a_crash_loses_only_its_own_check() {
    if lacks(Need::Images) {
        return;
    }
    let (status, checks) = examine("crashing-image-fills", "images");
    assert_eq!(status, Some(1));
    assert_eq!(checks[0]["operation"], "fills of images");
    let fault = checks[0]["faults"][0].as_str().unwrap();
    assert_has(fault, &["ended the process"]);
    assert_eq!(checks[1]["operation"], "copies between images and buffers");
}

#[test]
fn a_platform_that_does_not_work_is_named() {
    let folder = Folder::new();
    let broken = |line| playing("broken-platform", &folder, line);
    let warning = "the platform Broken does not work: clGetDeviceIDs failed";
    for line in ["info", "doctor --only rect"] {
        let output = broken(line).output().unwrap();
        assert!(output.status.success(), "{line}");
        assert_has(&String::from_utf8_lossy(&output.stderr), &[warning]);
    }
    let mut on_all = broken("doctor --all-devices --only rect");
    fails(&mut on_all, &[warning, "not every driver works"]);
}

#[test]
fn a_name_that_no_check_has_is_refused() {
    Folder::new().refuses("doctor --only flying", &["no check has \"flying\""]);
}
