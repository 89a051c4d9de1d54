//! The radix sort: a stable pass for each byte of the key, lowest first.

mod chunks;
mod one_pass;
#[cfg(test)]
mod tests;

use claret::{Argument, Queue, Result, Slice};

use super::table::{Order, Table, flip};
use crate::Path;
use crate::cl::File;
use crate::scalar::Type;
use crate::tracer::{Module, Program, Tracer};
use crate::tuning::Tuning;

const PLAN: File = cl!("plan.cl");
const SHARED_DIGITS: File = cl!("digits.cl");
const DIGITS: usize = 256;

/// From this many rows on, a position and the two bits of its state do not fit in 32 bits.
/// It leaves room for a last tile that is filled up.
const WIDE_FROM: usize = (1 << 30) - (1 << 15);

/// Whether positions have 64 bits.
pub(super) fn is_wide(tuning: &Tuning, data: &Table<'_>) -> bool {
    data.len >= WIDE_FROM || tuning.forces_wide
}

/// Whether a lone work-item does the whole sort, as it does with a short table on a CPU.
pub(super) fn is_sorted_alone(tuning: &Tuning, data: &Table<'_>) -> bool {
    tuning.path == Path::Cpu && data.len <= chunks::MOST_ALONE
}

/// One call of the sort.
pub(super) struct Sort<'a> {
    queue: &'a Queue,
    tuning: Tuning,
    data: Table<'a>,
    flip: u64,
    len: u64,
    /// Whether positions have 64 bits.
    wide: bool,
    /// Set by tests, to see that a tile which was ranked wrongly is caught.
    misranks: bool,
}

impl<'a> Sort<'a> {
    pub(super) fn new(queue: &'a Queue, tuning: Tuning, data: Table<'a>, order: Order) -> Self {
        let (flip, wide) = (flip(data.key, order), is_wide(&tuning, &data));
        Self {
            queue,
            tuning,
            data,
            flip,
            len: data.len as u64,
            wide,
            misranks: false,
        }
    }

    pub(super) fn run(&self) -> Result<()> {
        match one_pass::Shape::of(self) {
            Some(shape) if self.tuning.path == Path::OnePass => one_pass::run(self, shape),
            _ => chunks::run(self),
        }
    }

    fn index_bytes(&self) -> usize {
        if self.wide { 8 } else { 4 }
    }

    fn passes(&self) -> std::ops::Range<u32> {
        0..self.data.key.size() as u32
    }

    fn tracer(&self, module: &'static Module, group: usize) -> Tracer<'a> {
        let mut tracer = Tracer::tuned(self.queue, module, self.tuning);
        tracer.group(group);
        self.data.describe(&mut tracer, self.queue);
        tracer.define("WIDE", self.wide.into());
        // What registers hold. Compilers do badly with arrays of less than 32 bits.
        let held = |bytes: usize| Type::unsigned_of_size(bytes.max(4));
        tracer.alias("code_t", held(self.data.key.size()));
        tracer.alias("held_word_t", held(self.data.word_bytes()));
        tracer
    }

    /// Splits the rows into about `wanted` chunks, and returns their length, a multiple of `unit`,
    /// and their number.
    fn chunks(&self, wanted: usize, unit: usize) -> (u64, usize) {
        // A chunk counts its digits in 32 bits.
        let chunk = self
            .data
            .len
            .div_ceil(wanted)
            .min(1 << 30)
            .next_multiple_of(unit);
        (chunk as u64, self.data.len.div_ceil(chunk))
    }

    /// Copies the rows back if the passes have left them in `spare`.
    ///
    /// # Safety
    /// `findings` must start with the word that those passes followed.
    unsafe fn settle(
        &self,
        program: &Program<'_>,
        spare: &Table<'_>,
        findings: &Slice<u32>,
    ) -> Result<()> {
        let (chunk, chunks) = self.chunks(8 * self.tuning.units, 4096);
        let rest = [
            Argument::value(&self.len),
            Argument::value(&chunk),
            Argument::base(findings, claret::Access::Read),
        ];
        let arguments = [&self.data.arguments()[..], &spare.arguments(), &rest].concat();
        // SAFETY: the chunks cover the rows of both tables, and the last pass wrote all of `spare`.
        unsafe { program.launch("settle", chunks, &arguments) }
    }
}
