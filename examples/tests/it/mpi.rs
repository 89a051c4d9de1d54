use std::path::Path;
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

use claret::Device;
use skips::skip;

use crate::{command, output_of, uses_the_loader};

/// Whether MPI's tools are here, and the libclang that the `mpi` crate reads its header with.
fn has_tools() -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let has = |tool| env::split_paths(&path).any(|folder| folder.join(tool).is_file());
    let is_libclang = |line: &str| line.contains("libclang") && !line.contains("libclang-cpp");
    let libraries = Command::new("/sbin/ldconfig").arg("-p").output();
    let libraries = libraries.map(|output| output.stdout).unwrap_or_default();
    has("mpicc") && has("mpirun") && String::from_utf8_lossy(&libraries).lines().any(is_libclang)
}

/// Each entry of a program cache, with the time when it was written.
fn entries(cache: &Path) -> Vec<(String, SystemTime)> {
    let describe = |entry: fs::DirEntry| {
        let written = entry.metadata().unwrap().modified().unwrap();
        (entry.file_name().into_string().unwrap(), written)
    };
    let mut all: Vec<_> = fs::read_dir(cache)
        .unwrap()
        .map(|entry| describe(entry.unwrap()))
        .collect();
    all.sort();
    all
}

#[test]
fn ranks_sort_on_their_own_devices_and_share_the_program_cache() {
    if !has_tools() {
        return skip!("it needs `apt install mpich libmpich-dev libclang-dev`");
    }
    if !uses_the_loader() {
        return;
    }
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let mut build = Command::new(env!("CARGO"));
    build.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("mpi"));
    output_of(build.args(["build", "--quiet", "--target-dir"]).arg(target));

    let cache = tempfile::tempdir().unwrap();
    let is_pocl = Device::best()
        .unwrap()
        .platform()
        .name()
        .contains("Portable Computing");
    let sort = || {
        let mut mpirun = command("mpirun");
        mpirun.args(["-n", "3"]).arg(target.join("debug/mpi-sort"));
        mpirun
            .env("CLARET_CACHE", cache.path())
            .env("POCL_DEVICES", "pthread pthread");
        // MPICH keeps to loopback and shared memory, and Open MPI runs as root and with few cores.
        mpirun.envs([
            ("HYDRA_IFACE", "lo"),
            ("UCX_TLS", "self,sm"),
            ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
            ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
            ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
        ]);
        // A driver from conda-forge needs its own C++ library, and MPI would load the system's.
        if let Some(vendors) = std::env::var_os("OCL_ICD_VENDORS")
            && let Ok(library) = Path::new(&vendors)
                .join("../../../lib/libstdc++.so.6")
                .canonicalize()
        {
            mpirun.env("LD_PRELOAD", library);
        }
        let printed = output_of(&mut mpirun);
        assert_eq!(printed.matches("keys are right").count(), 3);
        for rank in (0..3).filter(|_| is_pocl) {
            assert!(printed.contains(&format!("rank {rank} on device {}:", rank % 2)));
        }
    };

    // All three race to fill the empty cache, and then find nothing to build.
    sort();
    let cold = entries(cache.path());
    assert!(
        !cold.is_empty() && cold.iter().all(|(name, _)| name.ends_with(".claret")),
        "{cold:?}"
    );
    sort();
    assert_eq!(entries(cache.path()), cold);
}
