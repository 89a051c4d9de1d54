//! How much memory is in use, by each measure that this machine has.

use std::process::Command;

use anyhow::{Context, Result};
use claret::{Device, Uuid};

use super::report;
use crate::report::Outcome;
use crate::session::Session;

/// In bytes.
#[derive(Clone, Copy)]
pub struct Usage {
    /// Grows only once the pages that the allocator has kept are used up.
    resident: i64,
    /// What `malloc` has handed out, to the driver too, whether or not it was touched.
    heap: Option<i64>,
    /// By every process.
    device: Option<i64>,
}

impl Usage {
    pub fn of(device: &Device) -> Result<Self> {
        let host = memory_stats::memory_stats().context("the system does not report memory")?;
        Ok(Self {
            resident: host.physical_mem as i64,
            heap: heap(),
            device: device.is_gpu().then(|| on_nvidia(device)).flatten(),
        })
    }

    /// Reports the growth since `before`, a row for each measure.
    pub fn report(self, before: Self, session: &Session, name: &str, size: usize) -> Result<()> {
        for ((measure, after), (_, before)) in self.measures().into_iter().zip(before.measures()) {
            let outcome = match after.zip(before) {
                Some((after, before)) => Outcome::GrowthBytes(after - before),
                None if measure == "device" && !session.target.device.is_gpu() => continue,
                None => Outcome::Absent(format!("{measure} memory cannot be read here")),
            };
            report(session, &format!("{name}_{measure}"), size, outcome)?;
        }
        Ok(())
    }

    pub fn measures(self) -> [(&'static str, Option<i64>); 3] {
        [
            ("resident", Some(self.resident)),
            ("heap", self.heap),
            ("device", self.device),
        ]
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn heap() -> Option<i64> {
    // SAFETY: it only reads the allocator's counts.
    let counts = unsafe { libc::mallinfo2() };
    Some((counts.uordblks + counts.hblkhd) as i64)
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn heap() -> Option<i64> {
    None
}

/// OpenCL has no query for this. A process's own figure cannot be found from inside a container.
fn on_nvidia(device: &Device) -> Option<i64> {
    let listing = Command::new("nvidia-smi")
        .args([
            "--query-gpu=uuid,memory.used",
            "--format=csv,noheader,nounits",
        ])
        .output()
        .ok()?;
    used_bytes(&String::from_utf8_lossy(&listing.stdout), device.uuid()?)
}

fn used_bytes(listing: &str, device: Uuid) -> Option<i64> {
    let (_, mebibytes) = (listing.lines().filter_map(|line| line.split_once(',')))
        .find(|(uuid, _)| uuid.parse().ok() == Some(device))?;
    Some(mebibytes.trim().parse::<i64>().ok()? << 20)
}

#[test]
fn a_gpu_is_found_in_the_listing_by_its_uuid() {
    let listing = "GPU-00000000-0000-0000-0000-000000000001, [N/A]\n\
                   GPU-00000000-0000-0000-0000-000000000002, 527\n";
    let used = |last: u8| used_bytes(listing, format!("{last:032}").parse().unwrap());
    assert_eq!([1, 2, 3].map(used), [None, Some(527 << 20), None]);
}
