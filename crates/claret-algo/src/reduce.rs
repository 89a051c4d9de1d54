//! Folds a chain into one value.

use claret::{Access, Argument, Queue, Result};

use crate::chain::{Borrowed, Dense, ExprOf, IntoChain, Length};
use crate::checks::Family;
use crate::collect::check_room;
use crate::columns::{Columns, Output};
use crate::expr::all_equal;
use crate::op::{self, Operation};
use crate::pass::{Modules, Pass, Spans};
use crate::tiles;
use crate::tracer::Tracer;
use crate::{Chain, Expr, OnDevice, Path, Primitive, Scalar, Value, cl, constant, exact_sum, map};

pub(crate) static REDUCE: Modules = Modules::new(
    Family::Reduce,
    &[
        cl::SUB_GROUP,
        cl::WORK_GROUP,
        cl::TILE,
        cl::WORDS,
        cl::RUNNING,
        cl::FOLD,
        cl::STATUS,
        cl!("reduce.cl"),
    ],
    &["reduce"],
    &["reduce", "reduce_totals"],
);

const NOWHERE: u64 = u64::MAX;

type Matters<'f, Total, Item> = &'f dyn Fn(Total, Item) -> Expr<bool>;

/// Folding a chain into one value. All but [`reduce_on_device`](Self::reduce_on_device) wait.
///
/// A float result has the same bits on every run on one device.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait Reduce: Chain {
    /// Folds the elements in order. An empty chain gives the operation's identity.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let x = queue.upload(&[4i32, -2, 7])?;
    /// assert_eq!(x.iter().map(|x| (x, x)).reduce(&queue, (op::Min, op::Max))?, (-2, 7));
    /// # Ok::<(), claret::Error>(())
    /// ```
    #[doc(alias = "fold", alias = "accumulate")]
    fn reduce(self, queue: &Queue, operation: impl Operation<Self::Item>) -> Result<Self::Item> {
        self.reduce_on_device(queue, operation)?.get(queue)
    }

    /// Like [`reduce`](Self::reduce), but leaves the result on the device and does not wait.
    fn reduce_on_device(
        self,
        queue: &Queue,
        operation: impl Operation<Self::Item>,
    ) -> Result<OnDevice<Self::Item>> {
        run(queue, &self, usize::MAX, &operation, |item, _| item, None)
    }

    /// Like [`reduce_on_device`](Self::reduce_on_device), but into an existing [`OnDevice`] or a
    /// slice of one element. Recorded commands need that to carry a value to their next replay.
    fn reduce_into(
        self,
        queue: &Queue,
        out: impl Output<Self::Item>,
        operation: impl Operation<Self::Item>,
    ) -> Result<()> {
        check_room(&crate::range(0..1u8), &out)?;
        write(
            queue,
            &self,
            usize::MAX,
            &out,
            &operation,
            |item, _| item,
            None,
        )
    }

    /// The sum. That of integers is exact.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let bytes = queue.filled(200u8, 1000)?;
    /// assert!(bytes.iter().sum(&queue).is_err());
    /// assert_eq!(bytes.iter().map(|x| x.cast::<u32>()).sum(&queue)?, 200_000);
    /// assert_eq!(bytes.iter().wrapping_sum(&queue)?, 64);
    /// # Ok::<(), claret::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a sum of integers does not fit in their type.
    fn sum(self, queue: &Queue) -> Result<Self::Item>
    where
        op::Sum: Operation<Self::Item>,
    {
        Self::Item::exact_sum(queue, &self).unwrap_or_else(|| self.reduce(queue, op::Sum))
    }

    /// The sum, in which integers wrap.
    fn wrapping_sum(self, queue: &Queue) -> Result<Self::Item>
    where
        Self::Item: Scalar,
    {
        self.reduce(queue, op::Sum)
    }

    /// The product. That of integers is exact.
    ///
    /// # Errors
    /// If a product of integers does not fit in their type.
    fn product(self, queue: &Queue) -> Result<Self::Item>
    where
        op::Product: Operation<Self::Item>,
    {
        Self::Item::exact_product(queue, &self).unwrap_or_else(|| self.reduce(queue, op::Product))
    }

    /// The product, in which integers wrap.
    fn wrapping_product(self, queue: &Queue) -> Result<Self::Item>
    where
        Self::Item: Scalar,
    {
        self.reduce(queue, op::Product)
    }

    /// The sum of the products with `other`'s elements. That of integers is exact.
    ///
    /// # Errors
    /// If a result for integers does not fit in their type.
    #[doc(alias = "inner_product")]
    fn dot<O: IntoChain>(self, queue: &Queue, other: O) -> Result<Self::Item>
    where
        Self: Chain<Item: Scalar, Length: Dense>,
        O::Chain: Chain<Item = Self::Item, Length = Self::Length>,
    {
        match Self::Item::KIND.is_float() {
            true => self.wrapping_dot(queue, other),
            false => exact_sum::dot(queue, &self.zip(other)),
        }
    }

    /// Like [`dot`](Self::dot), but integers wrap.
    fn wrapping_dot<O: IntoChain>(self, queue: &Queue, other: O) -> Result<Self::Item>
    where
        Self: Chain<Item: Scalar, Length: Dense>,
        O::Chain: Chain<Item = Self::Item, Length = Self::Length>,
    {
        self.zip(other).map(|(a, b)| a * b).wrapping_sum(queue)
    }

    /// The least element by [`Expr::min`], or `None` if there are no elements.
    fn min(self, queue: &Queue) -> Result<Option<Self::Item>>
    where
        Self::Item: Scalar,
    {
        extreme(queue, &self, op::Min, Self::Item::MIN_IDENTITY)
    }

    /// The greatest element by [`Expr::max`], or `None` if there are no elements.
    fn max(self, queue: &Queue) -> Result<Option<Self::Item>>
    where
        Self::Item: Scalar,
    {
        extreme(queue, &self, op::Max, Self::Item::MAX_IDENTITY)
    }

    /// The first position of the element that [`min`](Self::min) gives.
    #[doc(alias = "argmin", alias = "min_element")]
    fn position_min(self, queue: &Queue) -> Result<Option<usize>>
    where
        Self: Chain<Item: Scalar, Length: Dense>,
    {
        position_of_extreme(queue, &self, op::Min)
    }

    /// The first position of the element that [`max`](Self::max) gives.
    #[doc(alias = "argmax", alias = "max_element")]
    fn position_max(self, queue: &Queue) -> Result<Option<usize>>
    where
        Self: Chain<Item: Scalar, Length: Dense>,
    {
        position_of_extreme(queue, &self, op::Max)
    }

    /// The number of elements, which after a filter is the number that passed.
    #[doc(alias = "count_if")]
    fn count(self, queue: &Queue) -> Result<usize> {
        if Self::Length::IS_EXACT {
            return self.bound();
        }
        Ok(self.map(|_| constant(1u64)).wrapping_sum(queue)? as usize)
    }

    /// Whether `test` holds for some element.
    fn any(self, queue: &Queue, test: impl Fn(ExprOf<Self>) -> Expr<bool>) -> Result<bool> {
        Ok(first_position(queue, &self.filter(test))?.is_some())
    }

    /// Whether `test` holds for every element.
    fn all(self, queue: &Queue, test: impl Fn(ExprOf<Self>) -> Expr<bool>) -> Result<bool> {
        Ok(!self.any(queue, |item| !test(item))?)
    }

    /// The position of the first element for which `test` holds.
    #[doc(alias = "find_if")]
    fn position(
        self,
        queue: &Queue,
        test: impl Fn(ExprOf<Self>) -> Expr<bool>,
    ) -> Result<Option<usize>>
    where
        Self::Length: Dense,
    {
        first_position(queue, &self.filter(test))
    }

    /// The first element for which `test` holds.
    fn find(
        self,
        queue: &Queue,
        test: impl Fn(ExprOf<Self>) -> Expr<bool>,
    ) -> Result<Option<Self::Item>> {
        let Some(at) = first_position(queue, &Borrowed(&self).filter(test))? else {
            return Ok(None);
        };
        let found = map::once(queue, &self, |chain, tracer| {
            chain.trace(tracer, (at as u64).into()).item
        })?;
        found.get(queue).map(Some)
    }

    /// Whether `other` has the same length and `==` holds at each position.
    fn equal<O: IntoChain>(self, queue: &Queue, other: O) -> Result<bool>
    where
        Self::Length: Dense,
        O::Chain: Chain<Item = Self::Item, Length = Self::Length>,
    {
        let other = other.into_chain();
        let len = Borrowed(&self).count(queue)?;
        if len != Borrowed(&other).count(queue)? {
            return Ok(false);
        }
        self.take(len)
            .zip(other.take(len))
            .all(queue, |(a, b)| all_equal(a, b))
    }
}

impl<C: Chain> Reduce for C {}

/// Folds what `summand` makes of each element and its position, among the first `limit` positions.
///
/// A search also says, in `matters`, whether a later element could change a total.
fn run<C: Chain, V: Value>(
    queue: &Queue,
    chain: &C,
    limit: usize,
    operation: &impl Operation<V>,
    summand: impl FnOnce(ExprOf<C>, Expr<u64>) -> V::Expr,
    matters: Option<Matters<'_, V::Expr, ExprOf<C>>>,
) -> Result<OnDevice<V>> {
    // SAFETY: the kernels write it.
    let result = unsafe { OnDevice::uninit(queue) }?;
    write(queue, chain, limit, &result, operation, summand, matters)?;
    Ok(result)
}

/// [`run`]s into the first element of `out`.
fn write<C: Chain, V: Value>(
    queue: &Queue,
    chain: &C,
    limit: usize,
    out: &impl Columns,
    operation: &impl Operation<V>,
    summand: impl FnOnce(ExprOf<C>, Expr<u64>) -> V::Expr,
    matters: Option<Matters<'_, V::Expr, ExprOf<C>>>,
) -> Result<()> {
    let bound = chain.bound()?.min(limit);
    let mut pass = Pass::new(queue, &REDUCE, bound, |tracer| match C::Length::IS_EXACT {
        true => (bound as u64).into(),
        false => chain.extent(tracer).min(bound as u64),
    })?;
    pass.tracer.unpacked_output(out, Access::Overwrite);
    pass.fold(operation, |tracer: &mut Tracer<'_>, at| {
        let traced = chain.trace(tracer, at);
        let value = summand(traced.item, at);
        traced
            .kept
            .map_or(value, |kept| kept.select_tuple(value, operation.identity()))
    });
    if let Some(matters) = matters.filter(|_| pass.tracer.tuning().path == Path::Cpu) {
        pass.tracer.callback("matters", |tracer| {
            let (total, at) = (tracer.input(), tracer.input());
            let traced = chain.trace(tracer, at);
            traced.kept() & matters(total, traced.item)
        });
    }
    launch(pass)
}

pub(crate) fn launch(pass: Pass<'_>) -> Result<()> {
    let rows = pass.tracer.tuning().tiles.reduce_rows;
    let launcher = pass.build(rows, None)?;
    let (program, Spans { groups, span }) = (&launcher.program, launcher.spans());
    if launcher.tuning.path == Path::OnePass {
        // SAFETY: several groups get a status array with an entry for each. Loads stay within the
        // extent.
        let reduce = |[status, epoch, token]: [Argument<'_>; 3]| unsafe {
            program.launch(
                "reduce",
                groups,
                &[status, epoch, token, Argument::value(&span)],
            )
        };
        match groups {
            1 => reduce([
                Argument::null(),
                Argument::value(&0u32),
                Argument::value(&0u64),
            ]),
            _ => launcher.with_status(groups, reduce),
        }?;
        return program.check();
    }
    let count = if groups > 1 { groups as u32 } else { 0 };
    // SAFETY: a lone group stores the result itself. Otherwise each group writes its total, and
    // the second kernel reads those. Loads stay within the extent.
    unsafe {
        let totals = launcher.totals(count as usize)?;
        let own = [
            Argument::base(&totals, Access::Overwrite),
            Argument::value(&span),
        ];
        program.launch("reduce", groups, &own)?;
        if count > 0 {
            let own = [
                Argument::base(&totals, Access::Read),
                Argument::value(&count),
            ];
            program.launch("reduce_totals", 1, &own)?;
        }
    }
    program.check()
}

fn extreme<C: Chain<Item = T>, T: Scalar>(
    queue: &Queue,
    chain: &C,
    operation: impl Operation<T>,
    identity: T,
) -> Result<Option<T>> {
    let found = Borrowed(chain).reduce(queue, operation)?;
    // Only the identity, which for floats is any NaN, can have come from no element.
    let may_be_none = found == identity || found.partial_cmp(&found).is_none();
    let is_none = may_be_none && Borrowed(chain).count(queue)? == 0;
    Ok((!is_none).then_some(found))
}

/// Folds values with their positions, and keeps the earliest of those that tie.
struct Earliest<O>(O);

impl<T: Scalar, O: Operation<T>> Operation<(T, u64)> for Earliest<O> {
    fn identity(&self) -> (Expr<T>, Expr<u64>) {
        (self.0.identity(), constant(NOWHERE))
    }

    fn combine(&self, a: (Expr<T>, Expr<u64>), b: (Expr<T>, Expr<u64>)) -> (Expr<T>, Expr<u64>) {
        let best = self.0.combine(a.0, b.0);
        let place = |(value, at): (Expr<T>, Expr<u64>)| {
            let ties = value.to_bits().eq(best.to_bits()) | best.ne(best);
            ties.select(at, constant(NOWHERE))
        };
        (best, place(a).min(place(b)))
    }

    fn commutes(&self) -> bool {
        true
    }
}

fn position_of_extreme<C: Chain<Item = T>, T: Scalar>(
    queue: &Queue,
    chain: &C,
    operation: impl Operation<T>,
) -> Result<Option<usize>> {
    let earliest = Earliest(operation);
    let beats = |(best, at): (Expr<T>, Expr<u64>), item| {
        earliest.0.combine(best, item).to_bits().ne(best.to_bits()) | at.eq(constant(NOWHERE))
    };
    let found = run(
        queue,
        chain,
        usize::MAX,
        &earliest,
        |item, at| (item, at),
        Some(&beats),
    )?;
    Ok(found_at(u64::first(queue, &found.buffer().1)?))
}

/// The first position whose element passes the chain's filters.
fn first_position<C: Chain>(queue: &Queue, chain: &C) -> Result<Option<usize>> {
    let is_open = |found: Expr<u64>, _| found.eq(constant(NOWHERE));
    let search = |limit| {
        run::<C, u64>(queue, chain, limit, &op::Min, |_, at| at, Some(&is_open))?
            .get(queue)
            .map(found_at)
    };
    let bound = chain.bound()?;
    if bound >= tiles::LONG_SEARCH
        && let Some(at) = search(bound / 64)?
    {
        return Ok(Some(at));
    }
    search(bound)
}

fn found_at(position: u64) -> Option<usize> {
    (position != NOWHERE).then_some(position as usize)
}
