//! Many searches at once.

use claret::{Access, Argument, Buffer, Queue, Result, Slice};

use crate::checks::{self, Rows, Variant};
use crate::cl::File;
use crate::sort::{KEYS, Order, Placed, check_positions, describe_keys, flip};
use crate::tracer::{Module, Tracer};
use crate::{Index, Path, Scalar};

const SEARCH: File = cl!("search.cl");

static BOUNDS: Module = Module {
    files: &[KEYS, SEARCH, cl!("bounds.cl")],
    kernels: &["find_bounds"],
};
static PARTNERS: Module = Module {
    files: &[KEYS, SEARCH, cl!("partners.cl")],
    kernels: &["mark_partners"],
};

/// Where each needle would go among sorted `keys`: before those that equal it, or after them.
pub(super) fn bounds<K: Scalar, I: Index>(
    queue: &Queue,
    keys: &Slice<K>,
    needles: &Slice<K>,
    after_equals: bool,
) -> Result<Buffer<I>> {
    check_positions::<I>(keys.len())?;
    answer(queue, &BOUNDS, [keys, needles], needles.len(), after_equals)
}

/// A 1 for each of `keys` that has a partner among `others`, or for each that has none.
pub(super) fn mark<K: Scalar>(
    queue: &Queue,
    keys: &Slice<K>,
    others: &Slice<K>,
    partnered: bool,
) -> Result<Buffer<u8>> {
    answer(queue, &PARTNERS, [keys, others], keys.len(), partnered)
}

/// Runs a module's one kernel, which writes an `A` for each of `questions`. Both kernels have the
/// same parameters.
fn answer<K: Scalar, A: Scalar>(
    queue: &Queue,
    module: &'static Module,
    inputs: [&Slice<K>; 2],
    questions: usize,
    choice: bool,
) -> Result<Buffer<A>> {
    // SAFETY: the kernel writes every answer.
    let answers = unsafe { queue.uninit::<A>(questions) }?;
    if questions == 0 {
        return Ok(answers);
    }
    let variant = || Variant::Search(Rows::new(K::KIND, 0).key);
    let tuning = checks::passing(queue, crate::tuning::of(queue)?, variant)?;
    let reads = questions.saturating_mul(crate::tiles::UNCACHED_READS_PER_SEARCH);
    let mut tracer = Tracer::tuned(queue, module, tuning, reads);
    let run = if tracer.tuning().path == Path::Cpu {
        4096
    } else {
        8
    };
    describe_keys(&mut tracer, queue, K::KIND);
    tracer.define("RUN", run as u64);
    tracer.alias("answer_t", A::KIND);
    let program = tracer.build()?;

    let inputs = inputs.map(|input| (Placed::new(input, Access::Read), input.len() as u64));
    let (choice, flip) = (u32::from(choice), flip(K::KIND, Order::Ascending));
    let mut arguments = Vec::new();
    for (input, len) in &inputs {
        arguments.extend(input.arguments());
        arguments.push(Argument::value(len));
    }
    arguments.extend([
        Argument::base(&answers, Access::Overwrite),
        Argument::value(&choice),
        Argument::value(&flip),
    ]);
    // SAFETY: a search never leaves the range that it was given, sorted or not, and the work-items'
    // runs cover the answers.
    unsafe {
        program.launch(
            module.kernels[0],
            questions.div_ceil(run * program.group()),
            &arguments,
        )
    }?;
    Ok(answers)
}
