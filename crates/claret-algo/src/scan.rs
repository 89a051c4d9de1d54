//! Running folds.

use claret::{Access, Argument, Queue, Result};

use crate::chain::{Dense, Length};
use crate::checks::Family;
use crate::collect::{Collected, Written, check_room, into_new, written};
use crate::columns::{Columns, Output};
use crate::guard::LaunchGuard;
use crate::op::Operation;
use crate::pass::{Launcher, Modules, Pass};
use crate::tracer::Tracer;
use crate::value::Layout;
use crate::{Chain, Expr, Path, Symbolic, Value, cl};

pub(crate) static SCAN: Modules = Modules::new(
    Family::Scan,
    &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::TILE,
        cl::WORDS,
        cl::RUNNING,
        cl::FOLD,
        cl::GUARD,
        cl::STATUS,
        cl::PREFIX,
        cl!("scan.cl"),
    ],
    &["scan"],
    &["total_spans", "scan"],
);

/// Running folds, such as prefix sums. The operation need not commute.
///
/// Float results have the same bits on every run on one device.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait Scan: Chain<Length: Dense> {
    /// For each element, the fold of all up to it and itself.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let sizes = queue.upload(&[3u32, 1, 4])?;
    /// assert_eq!(queue.download(&sizes.iter().scan(&queue, op::Sum)?)?, [3, 4, 8]);
    /// assert_eq!(queue.download(&sizes.iter().exclusive_scan(&queue, 0, op::Sum)?)?, [0, 3, 4]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    #[doc(alias = "inclusive_scan", alias = "prefix_sum", alias = "cumsum")]
    fn scan(self, queue: &Queue, operation: impl Operation<Self::Item>) -> Result<Collected<Self>> {
        into_new(queue, &self, |out| {
            write(queue, &self, out, Self::Length::ACCESS, None, operation)
        })
    }

    /// [`scan`](Self::scan) into `out`, as for [`collect_into`](crate::Collect::collect_into).
    fn scan_into(
        self,
        queue: &Queue,
        out: impl Output<Self::Item>,
        operation: impl Operation<Self::Item>,
    ) -> Result<Written<Self>> {
        write(queue, &self, &out, Self::Length::ACCESS, None, operation)
    }

    /// For each element, the fold of `first` and all the elements before it.
    fn exclusive_scan(
        self,
        queue: &Queue,
        first: Self::Item,
        operation: impl Operation<Self::Item>,
    ) -> Result<Collected<Self>> {
        into_new(queue, &self, |out| {
            write(
                queue,
                &self,
                out,
                Self::Length::ACCESS,
                Some(first),
                operation,
            )
        })
    }

    /// [`exclusive_scan`](Self::exclusive_scan) into `out`.
    fn exclusive_scan_into(
        self,
        queue: &Queue,
        out: impl Output<Self::Item>,
        first: Self::Item,
        operation: impl Operation<Self::Item>,
    ) -> Result<Written<Self>> {
        write(
            queue,
            &self,
            &out,
            Self::Length::ACCESS,
            Some(first),
            operation,
        )
    }
}

impl<C: Chain<Length: Dense>> Scan for C {}

/// An inclusive scan, or with `first` an exclusive one.
pub(crate) fn write<C: Chain>(
    queue: &Queue,
    chain: &C,
    out: &(impl Columns + ?Sized),
    access: Access,
    first: Option<C::Item>,
    operation: impl Operation<C::Item>,
) -> Result<Written<C>> {
    check_room(chain, out)?;
    let mut pass = Pass::over(queue, &SCAN, chain)?;
    pass.is_scan = true;
    pass.fold(&operation, |tracer, at| chain.trace(tracer, at).item);
    let is_word = pass.is_exact() && Layout::of::<C::Item>().bytes == 4;
    let sums_words = is_word && operation.is_plain_sum() && pass.tracer.tuning().path == Path::Cpu;
    pass.tracer.define("SUMS_WORDS", sums_words.into());
    // The first of several kernels would mark the output as written, and the next could fail.
    let is_one_kernel = pass.takes_one_pass()?;
    let access = if is_one_kernel { access } else { Access::Write };
    pass.tracer.output(out, access);
    run::<C::Item, C::Item, _>(pass, |_, step| match first {
        Some(first) => operation.combine(first.capture(), step.before),
        None => step.through,
    })?;
    written(queue, chain)
}

/// A scan as it passes one element.
pub(crate) struct Step<I, S> {
    pub(crate) at: Expr<u64>,
    /// The fold of the earlier elements.
    pub(crate) before: S,
    pub(crate) item: I,
    /// The fold of those and this one.
    pub(crate) through: S,
    /// Where an earlier kernel has counted heads, the number that the next work-group starts from.
    pub(crate) head_limit: Option<Expr<u64>>,
}

/// Scans a pass that loads `I` and folds `V`. What `emit` returns goes to the outputs, which must
/// reach the bound.
pub(crate) fn run<'a, I: Value, V: Value, S: Symbolic>(
    mut pass: Pass<'a>,
    emit: impl FnOnce(&mut Tracer<'a>, Step<I::Expr, V::Expr>) -> S,
) -> Result<()> {
    let is_one_pass = pass.takes_one_pass()?;
    pass.tracer.callback("emit", |tracer| {
        let (at, before, item, through) = (
            tracer.input(),
            tracer.input(),
            tracer.input(),
            tracer.input(),
        );
        let head_limit = Some(tracer.input()).filter(|_| !is_one_pass);
        emit(
            tracer,
            Step {
                at,
                before,
                item,
                through,
                head_limit,
            },
        )
    });
    let rows = pass.settle_path()?.tiles.scan_rows;
    let in_rounds = pass.streams() && pass.is_exact();
    pass.tracer.define("IN_ROUNDS", in_rounds.into());
    let (bound, element_bytes) = (pass.bound, pass.tracer.widest_column());
    let launcher = pass.build(rows, None)?;
    if in_rounds {
        return launch_in_rounds(&launcher, bound, element_bytes);
    }
    // SAFETY: the kernel touches only positions below the extent.
    unsafe { launcher.launch_with_prefixes("scan", &[]) }
}

/// Scans on a CPU so that each element comes from memory once, without any group waiting.
fn launch_in_rounds(launcher: &Launcher<'_>, bound: usize, element_bytes: usize) -> Result<()> {
    let (program, groups) = (&launcher.program, launcher.tuning.units);
    let round = launcher.tuning.cache_bytes as usize / 4 / element_bytes;
    let span = (round / groups).max(1 << 16).next_power_of_two();
    let (rounds, span) = (bound.div_ceil(span * groups), span as u64);
    // SAFETY: `total_spans` writes the first round's totals, and each round writes the next one's
    // and reads only those before. The kernels touch only positions below the extent.
    unsafe {
        let totals = launcher.totals((rounds + 1) * groups)?;
        let (totals, span) = (
            Argument::base(&totals, Access::Write),
            Argument::value(&span),
        );
        LaunchGuard::new(program)?.launch("total_spans", groups, &[totals, span])?;
        for first in (0..rounds).map(|round| (round * groups) as u32) {
            program.launch("scan", groups, &[totals, span, Argument::value(&first)])?;
        }
    }
    program.check()
}
