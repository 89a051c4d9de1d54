//! Launches that each rely on the ones before. See `cl/baton.cl`.

use claret::{Access, Argument, Buffer, Result, random_token};

use crate::recipe::Program;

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
            leg: random_token() << 16,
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
