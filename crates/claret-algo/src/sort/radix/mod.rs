//! The radix sort: a stable pass for each byte of the key, lowest first.

pub(super) mod chunks;
pub(super) mod local;
pub(super) mod one_pass;

use claret::{Argument, Queue, Result, Slice};

use super::table::{Order, Table, flip};
use crate::cl::File;
use crate::scalar::Type;
use crate::tracer::{Module, Program, Tracer};
use crate::tuning::Tuning;

pub(super) const PLAN: File = cl!("plan.cl");
pub(super) const SERIAL_PASS: File = cl!("serial_pass.cl");
const SETTLE: File = cl!("settle.cl");
const COUNTERS: File = cl!("counters.cl");
const SHARED_DIGITS: File = cl!("digits.cl");
const DIGITS: usize = 256;

fn index_bytes(wide: bool) -> usize {
    if wide { 8 } else { 4 }
}

/// Writes what `plan.cl` and the passes expect.
pub(super) fn describe_passes(tracer: &mut Tracer<'_>, data: &Table<'_>, wide: bool) {
    tracer.define("WIDE", wide.into());
    let most_ranked = crate::tiles::RANKED_PER_KEY_BYTE * data.key.size().min(4);
    tracer.define("MOST_RANKED", most_ranked as u64);
    // What registers hold. Compilers do badly with arrays of less than 32 bits.
    let held = |bytes: usize| Type::unsigned_of_size(bytes.max(4));
    tracer.alias("code_t", held(data.key.size()));
    tracer.alias("held_word_t", held(data.word_bytes()));
}

/// What tests and checks ask for, to reach code that a short table on a sound device would not.
#[derive(Clone, Copy, Default)]
pub(super) struct Testing {
    /// Tiles are ranked out of order, which must be caught.
    pub(super) misranks: bool,
    /// The low bytes are sorted in buckets however long those are.
    pub(super) always_in_buckets: bool,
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
    testing: Testing,
}

impl<'a> Sort<'a> {
    pub(super) fn new(
        queue: &'a Queue,
        tuning: Tuning,
        data: Table<'a>,
        order: Order,
        wide: bool,
        testing: Testing,
    ) -> Self {
        let flip = flip(data.key, order);
        Self {
            queue,
            tuning,
            data,
            flip,
            len: data.len as u64,
            wide,
            testing,
        }
    }

    fn index_bytes(&self) -> usize {
        index_bytes(self.wide)
    }

    fn passes(&self) -> std::ops::Range<u32> {
        0..self.data.key.size() as u32
    }

    fn tracer(&self, module: &'static Module, group: usize) -> Tracer<'a> {
        let mut tracer = Tracer::tuned(self.queue, module, self.tuning, self.data.len);
        tracer.group(group);
        self.data.describe(&mut tracer, self.queue);
        describe_passes(&mut tracer, &self.data, self.wide);
        tracer
    }

    /// For kernels that use `counters.cl`, with a limit on their registers where there are warps.
    fn tracer_with_counters(
        &self,
        module: &'static Module,
        group: usize,
        rows: usize,
        registers: &'static str,
    ) -> Tracer<'a> {
        let mut tracer = self.tracer(module, group);
        tracer.define("ROWS", rows as u64);
        tracer.define(
            "MOST_LANES_AT_A_COUNTER",
            crate::tiles::MOST_LANES_AT_A_COUNTER,
        );
        tracer.define("MISRANK", self.testing.misranks.into());
        if !registers.is_empty() {
            tracer.option(registers);
        }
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
