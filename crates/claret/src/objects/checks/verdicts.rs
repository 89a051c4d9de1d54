//! What the checks have found, kept in this process and in the program cache.

use std::sync::{Arc, Mutex};

use crate::base::{StaticMap, lock, lock_unless_forked, static_map};
use crate::driver::bugs::names_of_bugs;
use crate::{Device, ErrorKind, ProgramCache, Result};

const PASSED: &str = "passed";
const FAILED: &str = "failed: ";

#[derive(Clone)]
pub(crate) enum Verdict {
    Passed,
    Failed(String),
}

/// The verdict on one way of one operation, on one device.
pub(crate) struct Entry {
    id: u128,
    verdict: Mutex<Option<Verdict>>,
    /// Held while the check runs, so that other threads wait for it and do not repeat it.
    running: Mutex<()>,
}

/// By a device's handle and a way's id.
static ENTRIES: Mutex<StaticMap<(usize, u128), Arc<Entry>>> = Mutex::new(static_map());

impl Entry {
    pub(crate) fn of(mut device: &Device, id: u128) -> Result<Arc<Self>> {
        // A sub-device's handle can be used again for another, and a root device's cannot.
        while let Some(parent) = device.parent() {
            device = parent;
        }
        let new = || {
            Arc::new(Self {
                id,
                verdict: Mutex::default(),
                running: Mutex::default(),
            })
        };
        let key = (device.as_raw().addr(), id);
        Ok(lock_unless_forked(&ENTRIES)?
            .entry(key)
            .or_insert_with(new)
            .clone())
    }

    /// The verdict, if this process has one. It never waits for a check.
    pub(crate) fn known(&self) -> Option<Verdict> {
        lock(&self.verdict).clone()
    }

    /// The verdict of this process, or else that of the cache, or else that of `run`.
    pub(crate) fn kept_or(
        &self,
        device: &Device,
        run: impl FnOnce() -> Result<()>,
    ) -> Result<Verdict> {
        if let Some(verdict) = self.known() {
            return Ok(verdict);
        }
        let _running = lock(&self.running);
        match self.known().or_else(|| self.load(device)) {
            Some(verdict) => Ok(self.remember(verdict)),
            None => self.judge(device, run()),
        }
    }

    /// The verdict of `run`, which replaces any other.
    pub(crate) fn renew(
        &self,
        device: &Device,
        run: impl FnOnce() -> Result<()>,
    ) -> Result<Verdict> {
        let _running = lock(&self.running);
        self.judge(device, run())
    }

    /// Only an answer, right or wrong, is stored. A refusal holds for this process, since its
    /// cause may be a full disk. Any other error, such as a full device, is no verdict at all.
    fn judge(&self, device: &Device, outcome: Result<()>) -> Result<Verdict> {
        let verdict = match outcome {
            Ok(()) => {
                self.store(device, PASSED);
                Verdict::Passed
            }
            Err(error) if error.may_be_out_of_memory() => return Err(error),
            Err(error) => {
                match error.kind() {
                    ErrorKind::WrongResult => self.store(device, &format!("{FAILED}{error}")),
                    ErrorKind::Build | ErrorKind::Driver => {}
                    _ => return Err(error),
                }
                Verdict::Failed(error.to_string())
            }
        };
        Ok(self.remember(verdict))
    }

    fn remember(&self, verdict: Verdict) -> Verdict {
        lock(&self.verdict).insert(verdict).clone()
    }

    fn load(&self, device: &Device) -> Option<Verdict> {
        let stored = ProgramCache::from_env()?.load_verdict(&self.subject(device), device)?;
        match str::from_utf8(&stored).ok()? {
            PASSED => Some(Verdict::Passed),
            text => Some(Verdict::Failed(text.strip_prefix(FAILED)?.into())),
        }
    }

    fn store(&self, device: &Device, text: &str) {
        if let Some(cache) = ProgramCache::from_env() {
            cache.store_verdict(&self.subject(device), device, text.as_bytes());
        }
    }

    /// What a verdict depends on, beside the names and versions that are in every key of the cache.
    fn subject(&self, device: &Device) -> String {
        format!(
            "claret {}, way {:x}, bugs {:?}, type {:x}, {} items, {} local bytes",
            env!("CARGO_PKG_VERSION"),
            self.id,
            names_of_bugs(device),
            device.kind().bits(),
            device.max_work_group_size(),
            device.local_mem_size(),
        )
    }
}
