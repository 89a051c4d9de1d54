//! The host's side of `constructs.cl`, which is added to the program of each chain's check.

use claret::checks::compare;
use claret::{Program, Queue, Result};

use crate::cl::File;

pub(crate) const FILE: File = cl!("constructs.cl");

/// This comes before the check's other kernels, which could hang if they were miscompiled.
pub(crate) fn run(queue: &Queue, program: &Program) -> Result<()> {
    let (input, mut out) = (
        queue.upload(&[0x100u32, 0x200, 0x400, 0x800])?,
        queue.zeroed::<u32>(12)?,
    );
    // SAFETY: the kernel reads 4 words and writes 12.
    unsafe {
        program
            .kernel("constructs")?
            .launch(queue, 1, (&mut out, &input))
    }?;
    let expected = [
        [0x100, 0x200, 0x400, 0x800],
        [0x100, 0x201, 0x402, 0x803],
        [0x100 ^ 1, 0x300 ^ 5, 0x700 ^ 18, 0xF00 ^ 58],
    ];
    let found = queue.download(&out)?;
    compare("passing structs by value", &found, expected.as_flattened())
}
