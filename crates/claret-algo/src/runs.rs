//! Scans that start afresh at the head of each run: the engine of keys and segments.

use claret::{Queue, Result};

use crate::chain::{ExprOf, Length, previous_or_first};
use crate::collect::{Collected, into_new, written};
use crate::expr::only_if;
use crate::op::Operation;
use crate::pass::Pass;
use crate::scan::{self, SCAN, Step};
use crate::tracer::Tracer;
use crate::value::Layout;
use crate::{Chain, Expr, Path, Primitive, Symbolic, Value, constant};

/// Keys that say where runs start.
pub(crate) trait Runs {
    type Key: Symbolic;

    fn key<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Self::Key;
    fn starts(previous: Self::Key, key: Self::Key) -> Expr<bool>;
}

/// Has `pass` load what `item` makes of each position, its key and whether a run starts there.
pub(crate) fn load<'a, R: Runs, S: Symbolic>(
    pass: &mut Pass<'a>,
    runs: &'a R,
    item: impl Fn(&mut Tracer<'a>, Expr<u64>, R::Key, Expr<bool>) -> S,
    blank: impl FnOnce() -> S,
) {
    let with_head = |tracer: &mut Tracer<'a>, at: Expr<u64>| {
        let (previous, key) = (
            runs.key(tracer, previous_or_first(at)),
            runs.key(tracer, at),
        );
        item(
            tracer,
            at,
            key,
            at.eq(constant(0)) | R::starts(previous, key),
        )
    };
    pass.load(with_head, blank);
    pass.has_runs = true;
    if pass.tracer.tuning().path == Path::Cpu {
        pass.tracer.callback("starts_run", |tracer| {
            let at: Expr<u64> = tracer.input();
            R::starts(runs.key(tracer, at - constant(1)), runs.key(tracer, at))
        });
        pass.tracer.callback("load_as", |tracer| {
            let (at, is_head) = (tracer.input(), tracer.input());
            let key = runs.key(tracer, at);
            item(tracer, at, key, is_head)
        });
    }
}

/// A scan as it passes an element, which comes after a flag that says if it heads a run.
type FlaggedStep<C> = Step<(Expr<bool>, ExprOf<C>), ExprOf<C>>;

/// Runs `pass`, which is over `values`, as a scan that starts afresh at each run.
fn scan_flagged<'a, C: Chain, O: Operation<C::Item>, S: Symbolic>(
    mut pass: Pass<'a>,
    values: &'a C,
    runs: &'a impl Runs,
    restarting: &Restarting<O>,
    emit: impl FnOnce(&mut Tracer<'a>, FlaggedStep<C>) -> S,
) -> Result<()> {
    let blank = || (constant(false), restarting.0.identity());
    load(
        &mut pass,
        runs,
        |tracer, at, _, is_head| (is_head, values.trace(tracer, at).item),
        blank,
    );
    // A CPU's compiler packs a flag and an `f32` into one integer register, and then takes four
    // times as long over each addition.
    if pass.tracer.tuning().path == Path::Cpu && Layout::of::<C::Item>().has_float {
        scan_with::<u64, C, O, S>(pass, restarting, emit)
    } else {
        scan_with::<bool, C, O, S>(pass, restarting, emit)
    }
}

fn scan_with<'a, H: Heads, C: Chain, O: Operation<C::Item>, S: Symbolic>(
    mut pass: Pass<'a>,
    restarting: &Restarting<O>,
    emit: impl FnOnce(&mut Tracer<'a>, FlaggedStep<C>) -> S,
) -> Result<()> {
    pass.operation::<(bool, C::Item), (H, C::Item)>(restarting, |(is_head, value)| {
        (H::of(is_head), value)
    });
    scan::run::<(bool, C::Item), (H, C::Item), _>(pass, |tracer, step| {
        let step = Step {
            at: step.at,
            before: step.before.1,
            item: step.item,
            through: step.through.1,
            head_limit: step.head_limit,
        };
        emit(tracer, step)
    })
}

/// Scans each run of `values`. With `first` the scan is exclusive.
pub(crate) fn scan_each<C: Chain>(
    queue: &Queue,
    values: &C,
    runs: &impl Runs,
    first: Option<C::Item>,
    operation: impl Operation<C::Item>,
) -> Result<Collected<C>> {
    let restarting = Restarting(operation);
    into_new(queue, values, |out| {
        let mut pass = Pass::over(queue, &SCAN, values)?;
        pass.tracer.output(out, C::Length::ACCESS);
        pass.is_scan = true;
        scan_flagged(pass, values, runs, &restarting, |_, step| {
            let Some(first) = first.map(Value::capture) else {
                return step.through;
            };
            let continued = only_if(!step.item.0, || restarting.0.combine(first, step.before));
            step.item.0.select_tuple(first, continued)
        })?;
        written(queue, values)
    })
}

/// Restarts an operation at each element that heads a run. The first field says so, and folds to
/// the number of heads or, if it is a `bool`, to whether there was one.
pub(crate) struct Restarting<O>(pub(crate) O);

/// What [`Restarting`] keeps of the heads.
pub(crate) trait Heads: Primitive {
    const NONE: Self;
    fn of(is_head: Expr<bool>) -> Expr<Self>;
    fn join(a: Expr<Self>, b: Expr<Self>) -> Expr<Self>;
}

impl Heads for bool {
    const NONE: Self = false;

    fn of(is_head: Expr<bool>) -> Expr<Self> {
        is_head
    }

    fn join(a: Expr<Self>, b: Expr<Self>) -> Expr<Self> {
        a | b
    }
}

impl Heads for u64 {
    const NONE: Self = 0;

    fn of(is_head: Expr<bool>) -> Expr<Self> {
        is_head.cast()
    }

    fn join(a: Expr<Self>, b: Expr<Self>) -> Expr<Self> {
        a + b
    }
}

impl<H: Heads, V: Value, O: Operation<V>> Operation<(H, V)> for Restarting<O> {
    fn identity(&self) -> (Expr<H>, V::Expr) {
        (constant(H::NONE), self.0.identity())
    }

    fn combine(
        &self,
        earlier: (Expr<H>, V::Expr),
        later: (Expr<H>, V::Expr),
    ) -> (Expr<H>, V::Expr) {
        let continues = later.0.eq(constant(H::NONE));
        let continued = only_if(continues, || self.0.combine(earlier.1, later.1));
        let value = continues.select_tuple(continued, later.1);
        (H::join(earlier.0, later.0), value)
    }
}
