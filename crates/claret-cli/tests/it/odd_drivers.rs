use std::process::Command;

use crate::support::{Folder, assert_has, fails, succeeds};

const RUN: &str = "run kernels.cl saxpy y=ones:3 x=range:3 a=2 n=3 -g 3 --save y=y.npy";

pub fn playing(traits: &str, folder: &Folder, line: &str) -> Command {
    let mut command = folder.command(line);
    command
        .env("CLARET_LIBRARY", fake_driver::library_path())
        .env("FAKE_DRIVER", traits);
    command
}

#[test]
fn without_a_compiler_info_works_and_commands_that_build_name_the_cause() {
    let folder = Folder::new();
    let without = |line| playing("no-compiler", &folder, line);
    let info = succeeds(&mut without("info"));
    let lacks = info.lines().find(|line| line.contains("lacks"));
    assert_has(lacks.unwrap(), &["a compiler"]);
    succeeds(&mut without("info --json"));
    for line in [
        "check kernels.cl",
        "bind kernels.cl",
        RUN,
        "bench --mebibytes 1",
    ] {
        fails(&mut without(line), &["has no compiler"]);
    }
}

#[test]
fn a_kernel_that_has_run_with_a_compiler_runs_without_one() {
    let folder = Folder::new();
    for traits in ["plain", "no-compiler"] {
        succeeds(&mut playing(traits, &folder, RUN));
        assert_eq!(folder.array::<f32>("y.npy").1, [1., 3., 5.]);
        std::fs::remove_file(folder.path("y.npy")).unwrap();
    }
}

#[test]
fn before_1_2_only_bind_and_run_are_refused() {
    let folder = Folder::new();
    for traits in ["1.0,no-images,no-doubles", "1.1,gpu"] {
        let old = |line| playing(traits, &folder, line);
        assert_has(&succeeds(&mut old("info")), &[&traits[..3]]);
        assert_has(&succeeds(&mut old("check kernels.cl")), &["ok", "saxpy"]);
        assert_has(
            &succeeds(&mut old("bench --mebibytes 1")),
            &["device memory"],
        );
        for line in ["bind kernels.cl", RUN] {
            fails(&mut old(line), &["needs OpenCL 1.2", &traits[..3]]);
        }
    }
}
