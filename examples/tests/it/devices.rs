use std::path::Path;
use std::{env, fs};

use claret::{Device, Partition};
use skips::{Need, lacks, skip};

use crate::{command, output_of, uses_the_loader};

const SPLIT: &str = env!("CARGO_BIN_EXE_split");

/// The lines of the devices that took part.
fn workers(printed: &str) -> Vec<&str> {
    assert!(printed.contains("results are right"));
    printed
        .lines()
        .filter(|line| line.contains(" items at "))
        .collect()
}

#[test]
fn a_job_is_split_across_sub_devices() {
    if lacks(Need::EqualSplits) {
        return;
    }
    let parts = Device::best()
        .unwrap()
        .split(&Partition::Equally(1))
        .unwrap()
        .len();
    let printed = output_of(command(SPLIT).arg("--sub-devices"));
    assert_eq!(workers(&printed).len(), parts);
}

/// Joins the driver that `cargo xtask test --all-drivers` selects to the system's.
#[test]
fn a_job_is_split_across_two_platforms() {
    if !uses_the_loader() {
        return;
    }
    let system = Path::new("/etc/OpenCL/vendors/pocl.icd");
    let selected = env::var_os("OCL_ICD_VENDORS").unwrap_or_default();
    let entries = fs::read_dir(selected).into_iter().flatten();
    let is_intel = |path: &Path| fs::read_to_string(path).is_ok_and(|text| text.contains("intel"));
    let intel = entries
        .map(|entry| entry.unwrap().path())
        .find(|path| is_intel(path));
    let Some(intel) = intel.filter(|_| system.exists()) else {
        return skip!("it needs the system's PoCL, and Intel's runtime in OCL_ICD_VENDORS");
    };
    let both = tempfile::tempdir().unwrap();
    fs::copy(system, both.path().join("pocl.icd")).unwrap();
    fs::copy(intel, both.path().join("intel.icd")).unwrap();

    let mut split = command(SPLIT);
    let printed = output_of(
        split
            .env("OCL_ICD_VENDORS", both.path())
            .env_remove("CLARET_DEVICE"),
    );
    let on_pocl = workers(&printed)
        .into_iter()
        .map(|line| line.contains("Portable Computing"));
    let mut on_pocl: Vec<_> = on_pocl.collect();
    on_pocl.sort_unstable();
    assert_eq!(on_pocl, [false, true]);
}

#[test]
fn each_launchers_rank_comes_before_slurms_and_is_refused_by_name_if_it_is_not_a_number() {
    for variable in [
        "OMPI_COMM_WORLD_LOCAL_RANK",
        "MPI_LOCALRANKID",
        "MVP_COMM_WORLD_LOCAL_RANK",
        "MV2_COMM_WORLD_LOCAL_RANK",
        "FLUX_TASK_LOCAL_ID",
        "PALS_LOCAL_RANKID",
        "SLURM_LOCALID",
    ] {
        let mut program = command(env!("CARGO_BIN_EXE_algorithms"));
        program.env("SLURM_LOCALID", "0").env(variable, "-1");
        let output = program.output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        let expected = format!("{variable} is \"-1\"");
        assert!(complaint.contains(&expected), "{variable}: {complaint}");
        assert!(!output.status.success());
    }
}
