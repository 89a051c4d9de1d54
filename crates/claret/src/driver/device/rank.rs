//! A process's place among those that a launcher started on this machine.

use crate::{Error, Result};

/// MPI's own launchers come before the schedulers, because `mpirun` inside a job hands the job's
/// value to every rank. Flux comes before Slurm and Cray's PALS, under which it is often started.
const VARIABLES: [&str; 7] = [
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "MVP_COMM_WORLD_LOCAL_RANK",
    "MV2_COMM_WORLD_LOCAL_RANK",
    "FLUX_TASK_LOCAL_ID",
    "PALS_LOCAL_RANKID",
    "SLURM_LOCALID",
];

/// The local rank, which is 0 without a launcher.
pub(super) fn from_env() -> Result<usize> {
    for name in VARIABLES {
        let value = std::env::var_os(name).unwrap_or_default();
        let text = value.to_string_lossy();
        if !text.trim().is_empty() {
            return text.trim().parse().map_err(|_| {
                Error::invalid(format!(
                    "{name} is {text:?}, but a local rank is a number from 0 up"
                ))
            });
        }
    }
    Ok(0)
}
