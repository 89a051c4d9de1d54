//! Launches that each rely on the ones before. See `cl/guard.cl`.

use claret::{Access, Argument, Buffer, Result, random_token};

use crate::tracer::Program;

pub(crate) struct LaunchGuard<'p> {
    program: &'p Program<'p>,
    slots: Buffer<u64>,
    launch_id: u64,
}

impl<'p> LaunchGuard<'p> {
    /// A guard for up to 2^16 launches.
    pub(crate) fn new(program: &'p Program<'p>) -> Result<Self> {
        let queue = program.queue();
        let slots = if queue.is_capturing() {
            // Every replay has the same ids, so each clears what the last one left.
            queue.zeroed(2)?
        } else {
            // SAFETY: kernels only compare a slot with what the launch before would have written.
            unsafe { queue.uninit(2) }?
        };
        Ok(Self {
            program,
            slots,
            launch_id: random_token() << 16,
        })
    }

    /// Launches a kernel whose parameters start with `GUARD`.
    ///
    /// # Safety
    /// As for [`Program::launch`], given that the earlier launches with this guard have run.
    pub(crate) unsafe fn launch(
        &mut self,
        kernel: &str,
        groups: usize,
        own: &[Argument<'_>],
    ) -> Result<()> {
        // SAFETY: the caller answers for it.
        unsafe { self.launch_from(self.program, kernel, groups, own) }
    }

    /// The same for a kernel of another program on the same queue.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_from(
        &mut self,
        program: &Program<'_>,
        kernel: &str,
        groups: usize,
        own: &[Argument<'_>],
    ) -> Result<()> {
        let launch_id = self.launch_id;
        self.launch_id += 1;
        let guard = [
            Argument::base(&self.slots, Access::Write),
            Argument::value(&launch_id),
        ];
        // SAFETY: the kernel does nothing unless those have run, and the caller answers for the
        // rest.
        unsafe { program.launch(kernel, groups, &[&guard, own].concat()) }
    }
}
