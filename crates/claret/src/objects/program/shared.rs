//! Programs that a context builds only once.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::{Arc, Mutex};

use claret_sys::cl_int;

use crate::base::lock;
use crate::driver::ProgramHandle;
use crate::driver::bugs::sticky_warning_options::Warnings;
use crate::{Device, Result};

/// All that a build depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct BuildInputs {
    pub(super) text: String,
    pub(super) options: CString,
    pub(super) devices: Vec<Device>,
    pub(super) warnings: Warnings,
}

impl BuildInputs {
    /// See [`Warnings::check`].
    pub(super) fn check_warnings(&self, program: &ProgramHandle, failure: cl_int) -> Result<()> {
        (self.warnings).check(program, &self.devices, &self.options, failure)
    }
}

/// How many programs a context keeps that nothing else holds. One can take several MiB.
const MOST_IDLE: usize = 32;

/// Each has its own lock, so that threads wait only for the build that they need.
type Built = Arc<Mutex<Option<Arc<ProgramHandle>>>>;

#[derive(Default)]
pub(crate) struct SharedPrograms(Mutex<Entries>);

#[derive(Default)]
struct Entries {
    programs: HashMap<BuildInputs, Entry>,
    /// Counts the look-ups.
    clock: u64,
}

#[derive(Default)]
struct Entry {
    built: Built,
    last_used: u64,
}

impl SharedPrograms {
    pub(super) fn get_or_build(
        &self,
        inputs: &BuildInputs,
        build: impl FnOnce() -> Result<Arc<ProgramHandle>>,
    ) -> Result<Arc<ProgramHandle>> {
        let entry = lock(&self.0).look_up(inputs);
        let mut built = lock(&entry);
        if let Some(program) = &*built {
            return Ok(program.clone());
        }
        let program = build().inspect_err(|_| drop(lock(&self.0).programs.remove(inputs)))?;
        // These are released after the lock, since a driver can take long over it.
        let _evicted = lock(&self.0).evict();
        Ok(built.insert(program).clone())
    }
}

impl Entries {
    fn look_up(&mut self, inputs: &BuildInputs) -> Built {
        self.clock += 1;
        let entry = self.programs.entry(inputs.clone()).or_default();
        entry.last_used = self.clock;
        entry.built.clone()
    }

    /// Takes out the idle programs, apart from those that were asked for last.
    fn evict(&mut self) -> Vec<Entry> {
        let mut idle: Vec<_> = self
            .programs
            .iter()
            .filter(|(_, entry)| entry.is_idle())
            .collect();
        idle.sort_unstable_by_key(|(_, entry)| std::cmp::Reverse(entry.last_used));
        let oldest: Vec<_> = idle
            .iter()
            .skip(MOST_IDLE)
            .map(|&(inputs, _)| inputs.clone())
            .collect();
        oldest
            .iter()
            .filter_map(|inputs| self.programs.remove(inputs))
            .collect()
    }
}

impl Entry {
    /// Whether no thread is building it, and no program or kernel holds it.
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.built) == 1
            && lock(&self.built)
                .as_ref()
                .is_none_or(|program| Arc::strong_count(program) == 1)
    }
}
