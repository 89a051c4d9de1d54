//! Adds terms up by their index, with the same bits on every run. See `scatter_add.cl`.

use claret::{Access, Argument, Queue, Result, Slice, random_token};

use crate::checks::Family;
use crate::failure::Problem;
use crate::pass::{Modules, Pass, SPARE_LOCAL_BYTES};
use crate::tiles;
use crate::tracer::Tracer;
use crate::{Chain, Expr, Integer, Scalar, cl, constant, map};

pub(crate) static SCATTER_ADD: Modules = Modules::on_every_path(
    Family::ScatterAdd,
    &[cl::TILE, cl!("histogram/exact.cl"), cl!("scatter_add.cl")],
    &["add_terms", "store_sums"],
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
    let tally_bytes = tracer
        .tuning()
        .local_bytes
        .saturating_sub(SPARE_LOCAL_BYTES);
    let tallies = len <= tally_bytes / slot_bytes;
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
    let launcher = pass.build(4, None)?;
    let (program, tuning) = (&launcher.program, launcher.tuning);

    let is_hashed = !tallies && terms < len / tiles::SPARSE_SCATTER_ADD && len < u32::MAX as usize;
    let keys = if is_hashed {
        (2 * terms + 2).next_power_of_two()
    } else {
        0
    };
    let (mask, slots) = (
        keys.saturating_sub(1) as u32,
        if is_hashed { keys } else { len },
    );
    // Above the largest term there is a bit for the sign, and room for the sum of all.
    let room = (usize::BITS - terms.leading_zeros()).max(31);
    let lift = 32 * sum_words as i32 - 1 - room as i32 - (fraction_bits as i32 + 1);
    let (tallied_bytes, fitting) = if tallies {
        let bytes = (len * slot_bytes).max(4);
        (bytes, tally_bytes.min(tiles::SLOT_COPIES_BYTES) / bytes)
    } else {
        (cached * entry_bytes, 1)
    };
    let copies = 1u32
        << fitting
            .clamp(1, tiles::MOST_SLOT_COPIES.min(program.group()))
            .ilog2();

    let sums = program.queue().zeroed::<u32>(slots * slot_bytes / 4)?;
    let keys = program.queue().zeroed::<u32>(keys)?;
    let (len, offset, seed) = (len as u64, out.offset() as u64, random_token());
    let shared = |access| {
        let (sums, keys) = (Argument::base(&sums, access), Argument::base(&keys, access));
        [
            sums,
            keys,
            Argument::value(&mask),
            Argument::value(&len),
            Argument::value(&lift),
        ]
    };
    let most_groups = 2 * tuning.units * tuning.tiles.groups_per_unit;
    let spans = launcher.spans_up_to(most_groups);
    // Floats first take a launch that finds the largest exponents.
    for adds in u32::from(!T::KIND.is_float())..2 {
        let own = [
            Argument::value(&seed),
            Argument::local(tallied_bytes * copies as usize),
            Argument::value(&copies),
            Argument::value(&adds),
            Argument::value(&spans.span),
        ];
        let own = [&shared(Access::Write)[..], &own].concat();
        // SAFETY: it loads within the extent, passes over any index that is not below `len`, and
        // has a slot for each of the others, in the table and in the tally.
        unsafe { program.launch_early("add_terms", spans.groups, &own) }?;
    }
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
    // SAFETY: it reads within the table, and writes only at indices below `len`, each from its slot.
    unsafe {
        program.launch(
            "store_sums",
            groups,
            &[&shared(Access::Read)[..], &own].concat(),
        )
    }
}
