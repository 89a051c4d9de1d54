//! Adds terms up by their index, with the same bits on every run. See `sums.cl`.

use claret::{Access, Argument, Queue, Result, Slice, random_token};

use crate::checks::Family;
use crate::cl::File;
use crate::failure::Problem;
use crate::pass::{Launcher, Modules, Pass, SPARE_LOCAL_BYTES};
use crate::tiles;
use crate::tracer::Tracer;
use crate::{Chain, Expr, Integer, Path, Scalar, cl, constant, map};

const EXACT: File = cl!("../histogram/exact.cl");
const SUMS: File = cl!("sums.cl");
const ON_CPUS: File = cl!("cpu.cl");
const STORE: File = cl!("store.cl");

/// What a pass starts with. On a CPU it moves to one of the next two.
pub(crate) static SCATTER_ADD: Modules = Modules::on_every_path(
    Family::ScatterAdd,
    &[cl::TILE, EXACT, SUMS, cl!("gpu.cl"), STORE],
    &["add_terms", "store_sums"],
);
static IN_TALLIES: Modules = Modules::on_every_path(
    Family::ScatterAdd,
    &[cl::TILE, EXACT, SUMS, ON_CPUS, STORE],
    &["add_terms", "store_sums"],
);
static BY_PARTS: Modules = Modules::on_every_path(
    Family::ScatterAdd,
    &[cl::TILE, EXACT, SUMS, ON_CPUS],
    &["add_parts"],
);

pub(crate) fn run<I: Integer, T: Scalar>(
    queue: &Queue,
    chain: &impl Chain<Item = (I, T)>,
    out: &mut Slice<T>,
) -> Result<()> {
    let len = out.len();
    let term = |tracer: &mut _, at| {
        let traced = chain.trace(tracer, at);
        let (index, term) = traced.item;
        let is_valid =
            Tracer::check_index(tracer, Problem::ScatterIndex, traced.kept(), index, len);
        (
            is_valid.select(index.cast::<u64>(), constant(u64::MAX)),
            term,
        )
    };
    add_terms(Pass::over(queue, &SCATTER_ADD, chain)?, term, out)
}

/// Adds the term at each position of a pass to `out`, unless its index is out of range. Bad input
/// fails the queue's next wait.
pub(crate) fn add_terms<'a, T: Scalar>(
    mut pass: Pass<'a>,
    term: impl FnOnce(&mut Tracer<'a>, Expr<u64>) -> (Expr<u64>, Expr<T>),
    out: &mut Slice<T>,
) -> Result<()> {
    let (terms, len, bits) = (pass.bound, out.len(), 8 * T::KIND.size());
    let with_bits = |tracer: &mut _, at| {
        let (index, term) = term(tracer, at);
        (index, term.to_bits())
    };
    pass.load(with_bits, map::zero);
    let fraction_bits = match bits {
        _ if !T::KIND.is_float() => 0,
        32 => f32::MANTISSA_DIGITS - 1,
        _ => f64::MANTISSA_DIGITS - 1,
    };
    let sum_words = if bits == 64 { 4 } else { 3 };
    let slot_bytes = 4 * (1 + sum_words);
    let tracer = &mut pass.tracer;
    let tuning = tracer.tuning();
    let tally_bytes = tuning.local_bytes.saturating_sub(SPARE_LOCAL_BYTES);
    // A CPU's local memory holds far more slots than a few terms pay for.
    let is_worth_a_tally = tuning.path != Path::Cpu
        || len <= tiles::SHORT_CPU_TALLY.max(terms / tiles::TERMS_PER_TALLIED_SLOT / 2);
    let tallies = len <= tally_bytes / slot_bytes && is_worth_a_tally;
    // An entry of the cache is a slot and its key.
    let entry_bytes = slot_bytes + 4;
    let cached = (tally_bytes / entry_bytes).clamp(1, tiles::CACHED_SLOTS);
    tracer.defer_failures(true);
    tracer.define("CACHED_SLOTS", cached as u64);
    tracer.alias("term_t", T::KIND);
    tracer.define("TERM_BITS", bits as u64);
    tracer.define("TERM_FRACTION_BITS", fraction_bits.into());
    tracer.define("SLOT_WORDS", 1 + sum_words as u64);
    tracer.define("TALLY", tallies.into());
    if !T::KIND.is_float() {
        tracer.callback("check_fit", |tracer| {
            let (fits, index): (Expr<bool>, _) = (tracer.input(), tracer.input());
            tracer.fail_when(!fits, Problem::ScatteredSum, T::KIND, [index; 3]);
            fits
        });
    }
    let is_cpu = pass.settle_path()?.path == Path::Cpu;
    if is_cpu {
        pass.modules = if tallies { &IN_TALLIES } else { &BY_PARTS };
    }
    // Above the largest term there is a bit for the sign, and room for the sum of all.
    let room = (usize::BITS - terms.leading_zeros()).max(31);
    let adder = Adder {
        launcher: pass.build(4, None)?,
        terms,
        slot_bytes,
        lift: 32 * sum_words as i32 - 1 - room as i32 - (fraction_bits as i32 + 1),
        is_hashed: !tallies && terms < len / tiles::SPARSE_SCATTER_ADD && len < u32::MAX as usize,
    };
    if tallies {
        let bytes = (len * slot_bytes).max(4);
        adder.by_terms(
            out,
            bytes,
            tally_bytes.min(tiles::SLOT_COPIES_BYTES) / bytes,
        )
    } else if is_cpu {
        adder.by_parts(out)
    } else {
        adder.by_terms(out, cached * entry_bytes, 1)
    }
}

/// A built program, and the slots that it adds in.
struct Adder<'a> {
    launcher: Launcher<'a>,
    terms: usize,
    slot_bytes: usize,
    lift: i32,
    is_hashed: bool,
}

impl Adder<'_> {
    /// Each work-group takes some of the terms. It has up to `most_copies` of a tally or a cache
    /// of `local_bytes`.
    fn by_terms<T: Scalar>(
        &self,
        out: &mut Slice<T>,
        local_bytes: usize,
        most_copies: usize,
    ) -> Result<()> {
        let (program, tuning) = (&self.launcher.program, self.launcher.tuning);
        let (hashed, slots) = match self.is_hashed {
            true => [(2 * self.terms + 2).next_power_of_two(); 2].into(),
            false => (0, out.len()),
        };
        let copies = 1u32
            << most_copies
                .clamp(1, tiles::MOST_SLOT_COPIES.min(program.group()))
                .ilog2();

        let sums = program.queue().zeroed::<u32>(slots * self.slot_bytes / 4)?;
        let keys = program.queue().zeroed::<u32>(hashed)?;
        let (hashed, seed) = (hashed as u32, random_token());
        let (len, offset) = (out.len() as u64, out.offset() as u64);
        let shared = |access| {
            [
                Argument::base(&sums, access),
                Argument::base(&keys, access),
                Argument::value(&hashed),
                Argument::value(&len),
                Argument::value(&self.lift),
            ]
        };
        let most_groups = 2 * tuning.units * tuning.tiles.groups_per_unit;
        let spans = self.launcher.spans_up_to(match tuning.path {
            Path::Cpu => {
                (self.terms / tiles::TERMS_PER_TALLIED_SLOT / slots.max(1)).clamp(1, most_groups)
            }
            _ => most_groups,
        });
        let [find_exponents, add] = [&0u32, &1].map(|adds| {
            let own = [
                Argument::value(&seed),
                Argument::local(local_bytes * copies as usize),
                Argument::value(&copies),
                Argument::value(adds),
                Argument::value(&spans.span),
            ];
            [&shared(Access::Write)[..], &own].concat()
        });
        let least_span = tuning.tiles.least_span.max(program.group());
        let span = slots
            .div_ceil(most_groups)
            .next_multiple_of(least_span)
            .max(1);
        let (groups, span) = (slots.div_ceil(span).max(1), span as u64);
        let own = [
            Argument::base(out, Access::Write),
            Argument::value(&offset),
            Argument::value(&span),
        ];
        let store = [&shared(Access::Read)[..], &own].concat();
        let launches = [
            ("add_terms", spans.groups, &find_exponents[..]),
            ("add_terms", spans.groups, &add),
            ("store_sums", groups, &store),
        ];
        // Only floats have exponents.
        let launches = launches.into_iter().skip(usize::from(!T::KIND.is_float()));
        // SAFETY: `add_terms` loads within the extent, passes over any index that is not below `len`,
        // and has a slot for each of the others, in the table and in the tally. `store_sums` reads
        // within the table, and writes only at indices below `len`, each from its slot.
        unsafe { program.launch_series(launches) }
    }

    /// Each of a CPU's work-items takes a part of the output.
    fn by_parts<T: Scalar>(&self, out: &mut Slice<T>) -> Result<()> {
        let (program, tuning) = (&self.launcher.program, self.launcher.tuning);
        let most = tuning.units.min(tiles::MOST_SCATTER_PARTS);
        let parts = self.launcher.spans_up_to(most).groups;
        let (hashed, slots) = match self.is_hashed {
            true => [2 * self.terms + parts; 2].into(),
            false => (0, out.len()),
        };
        let (hashes, seed) = (u32::from(self.is_hashed), random_token());
        let [len, offset, span] =
            [out.len(), out.offset(), out.len().div_ceil(parts)].map(|it| it as u64);
        // SAFETY: each work-item clears its share of the tables before it reads that. The shares
        // are its part of the output, or follow from counts that add up to no more than `terms`.
        // It loads within the extent, and writes only in its part.
        unsafe {
            let sums = program.queue().uninit::<u32>(slots * self.slot_bytes / 4)?;
            let keys = program.queue().uninit::<u32>(hashed)?;
            let own = [
                Argument::base(&sums, Access::Overwrite),
                Argument::base(&keys, Access::Overwrite),
                Argument::value(&hashes),
                Argument::value(&len),
                Argument::value(&self.lift),
                Argument::value(&seed),
                Argument::base(out, Access::Write),
                Argument::value(&offset),
                Argument::value(&span),
            ];
            program.launch("add_parts", parts, &own)
        }
    }
}
