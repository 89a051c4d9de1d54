//! The lowest layer: errors, element types, threads and the process. It knows no OpenCL object.

pub(crate) mod c_type;
pub(crate) mod element;
pub(crate) mod error;
pub(crate) mod foreign;
pub(crate) mod host_memory;
pub(crate) mod kernel_failures;
pub(crate) mod process;
pub(crate) mod promise;
mod registry;
mod strided;
mod sweep;
mod sync;
pub(crate) mod token;
pub mod vector;
pub(crate) mod version;
mod wakeup;
pub(crate) mod workers;

pub(crate) use element::size_of_element;
pub(crate) use error::{check, created};
pub(crate) use host_memory::reserve;
pub(crate) use process::fork::{is_forked, lock_unless_forked, refuse_fork};
pub(crate) use registry::{Registry, StaticMap, static_map};
pub(crate) use strided::{Cuts, Strided};
pub(crate) use sweep::Sweeps;
pub(crate) use sync::lock;
pub(crate) use token::unique_id;
pub(crate) use wakeup::Wakeup;
pub(crate) use workers::{JOBS, Started, Workers, retry_or_leak, run_contained};
