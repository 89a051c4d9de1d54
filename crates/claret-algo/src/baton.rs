//! Launches that each rely on the ones before. See `cl/baton.cl`.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use claret::{Access, Argument, Buffer, Result};

use crate::recipe::Program;

static FIRST_LEG: LazyLock<AtomicU64> = LazyLock::new(|| AtomicU64::new(random_start()));

/// Old memory may hold small numbers of either sign, or the legs of another process.
fn random_start() -> u64 {
    // Forked processes share their hashers' keys.
    let random = RandomState::new().hash_one(std::process::id());
    ((1 << 46) | (random >> 18)) << 16
}

pub(crate) struct Baton<'p> {
    program: &'p Program<'p>,
    slots: Buffer<u64>,
    leg: u64,
}

impl<'p> Baton<'p> {
    /// A baton for up to 2^16 launches.
    pub(crate) fn new(program: &'p Program<'p>) -> Result<Self> {
        let queue = program.queue();
        let slots = if queue.is_capturing() {
            // Every replay has the same legs, so each clears what the last one left.
            queue.zeroed(2)?
        } else {
            // SAFETY: kernels only compare a slot with what the leg before would have written.
            unsafe { queue.uninit(2) }?
        };
        Ok(Self {
            program,
            slots,
            leg: FIRST_LEG.fetch_add(1 << 16, Ordering::Relaxed),
        })
    }

    /// Launches a kernel whose parameters start with `BATON`.
    ///
    /// # Safety
    /// As for [`Program::launch`], given that the earlier launches with this baton have run.
    pub(crate) unsafe fn launch(
        &mut self,
        kernel: &str,
        groups: usize,
        own: &[Argument<'_>],
    ) -> Result<()> {
        let leg = self.leg;
        self.leg += 1;
        let baton = [
            Argument::base(&self.slots, Access::Write),
            Argument::value(&leg),
        ];
        // SAFETY: the kernel does nothing unless those have run, and the caller answers for the rest.
        unsafe { self.program.launch(kernel, groups, &[&baton, own].concat()) }
    }
}

#[test]
fn each_start_is_another_whole_baton_far_from_zero() {
    let starts = [random_start(), random_start()];
    assert_ne!(starts[0], starts[1]);
    for start in starts {
        assert_eq!((start as u16, start >> 62), (0, 1));
    }
}
