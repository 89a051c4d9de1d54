//! Counts of the elements that fall in each bin.

mod even;
mod floats;

use std::ops::RangeBounds;

use claret::{Access, Argument, Buffer, Queue, Result};

use self::even::EvenBins;
use self::floats::FloatBins;
use crate::chain::{Borrowed, Dense, IntoChain};
use crate::checks::Family;
use crate::error::invalid;
use crate::pass::{Modules, Pass, SPARE_LOCAL_BYTES};
use crate::scatter_add::{self, SCATTER_ADD};
use crate::tracer::Tracer;
use crate::{Chain, Expr, Scalar, cl, constant};

static HISTOGRAM: Modules = Modules::on_every_path(
    Family::Histogram,
    &[cl::TILE, cl!("exact.cl"), cl!("count.cl")],
    &["histogram"],
);

/// Stands for every bin that does not exist.
const NO_BIN: u32 = u32::MAX;
/// Stands for the bin of a float that is too near an edge for an estimate to tell.
const UNSURE: u32 = NO_BIN - 1;
/// A group counts in 32 bits, so it takes well under 2^32 elements.
const LONGEST_SPAN: usize = 1 << 30;

/// Counting the elements that fall in each bin. Those in no bin, NaN among them, are not counted.
///
/// # Errors
/// If the bins are not as a method describes, and as [every algorithm](crate#errors) can.
pub trait Histogram: Chain<Item: Scalar> {
    /// Counts into `bins` bins of equal width that cover `range`, such as `0.0..1.0` or `0..=255`.
    ///
    /// An element's bin is `(x - start) * bins / width`, rounded down, as exact arithmetic gives
    /// it. So `0.7f32`, which is a little less than 7/10, is in bin 6 of 10 from 0 to 1.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let pixels = queue.upload(&[0u8, 10, 128, 255, 200])?;
    /// let counts = pixels.iter().histogram(&queue, 0..=255, 4)?;
    /// assert_eq!(queue.download(&counts)?, [2, 0, 1, 2]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    #[doc(alias = "bincount")]
    fn histogram(
        self,
        queue: &Queue,
        range: impl RangeBounds<Self::Item>,
        bins: usize,
    ) -> Result<Buffer<u64>> {
        let even = EvenBins::new(range, checked_count(bins)?)?;
        run(queue, &self, &even)
    }

    /// Counts into the bins from each edge up to, but not including, the next.
    ///
    /// There must be at least two edges, and none may be less than the one before it or NaN.
    fn histogram_with_edges(self, queue: &Queue, edges: &[Self::Item]) -> Result<Buffer<u64>> {
        run(queue, &self, &Edges::new(queue, edges)?)
    }

    /// Like [`histogram`](Self::histogram), but each bin has the sum of its elements' weights. They
    /// are added as by [`scatter_add`](crate::Collect::scatter_add).
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (ages, incomes) = (queue.upload(&[25u8, 61, 38])?, queue.upload(&[1.5f32, 4.0, 2.0])?);
    /// let totals = ages.iter().weighted_histogram(&queue, &incomes, 0..100, 2)?;
    /// assert_eq!(queue.download(&totals)?, [3.5, 4.0]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    fn weighted_histogram<W: Scalar>(
        self,
        queue: &Queue,
        weights: impl IntoChain<Chain: Chain<Item = W, Length = Self::Length>>,
        range: impl RangeBounds<Self::Item>,
        bins: usize,
    ) -> Result<Buffer<W>>
    where
        Self::Length: Dense,
    {
        let even = EvenBins::new(range, checked_count(bins)?)?;
        add_weights(queue, &self, weights.into_chain(), &even)
    }

    /// Like [`histogram_with_edges`](Self::histogram_with_edges), but each bin has the sum of its
    /// elements' weights.
    fn weighted_histogram_with_edges<W: Scalar>(
        self,
        queue: &Queue,
        weights: impl IntoChain<Chain: Chain<Item = W, Length = Self::Length>>,
        edges: &[Self::Item],
    ) -> Result<Buffer<W>>
    where
        Self::Length: Dense,
    {
        add_weights(
            queue,
            &self,
            weights.into_chain(),
            &Edges::new(queue, edges)?,
        )
    }
}

impl<C: Chain<Item: Scalar>> Histogram for C {}

fn checked_count(bins: usize) -> Result<u32> {
    let count = u32::try_from(bins)
        .ok()
        .filter(|bins| (1..=1 << 30).contains(bins));
    count.ok_or_else(|| invalid(format!("a histogram has from 1 to 2^30 bins, not {bins}")))
}

/// A way to put elements in bins.
trait Binning<T: Scalar> {
    fn count(&self) -> u32;

    /// The bin of `x`, or a number that is no bin.
    fn bin<'a>(&'a self, tracer: &mut Tracer<'a>, x: Expr<T>) -> Expr<u32>;

    /// The bins, if [`bin`](Self::bin) can give [`UNSURE`].
    fn unsure_floats(&self) -> Option<&FloatBins<T>> {
        None
    }
}

struct Edges<T: Scalar>(Buffer<T>);

impl<T: Scalar> Edges<T> {
    fn new(queue: &Queue, edges: &[T]) -> Result<Self> {
        checked_count(edges.len().saturating_sub(1))?;
        let in_order = |pair: &[T]| pair[0] <= pair[1];
        if let Some(at) = edges.windows(2).position(|pair| !in_order(pair)) {
            let (edge, next) = (edges[at], edges[at + 1]);
            return Err(invalid(format!(
                "the edges must be sorted, but {edge:?} at position {at} is followed by {next:?}"
            )));
        }
        Ok(Self(queue.upload(edges)?))
    }
}

impl<T: Scalar> Binning<T> for Edges<T> {
    fn count(&self) -> u32 {
        self.0.len() as u32 - 1
    }

    /// One less than the number of edges that `x` has reached.
    fn bin<'a>(&'a self, tracer: &mut Tracer<'a>, x: Expr<T>) -> Expr<u32> {
        let edges = &self.0;
        let (len, mut reached) = (Expr::from(edges.len() as u32), constant(0u32));
        for power in (0..=edges.len().ilog2()).rev() {
            // Past the last edge the search may overshoot, but there it finds no bin anyway.
            let further = (reached + constant(1 << power)).min(len);
            let edge: Expr<T> = tracer.read(edges, (further - constant(1)).cast());
            reached |= edge.le(x).cast::<u32>() << constant(power);
        }
        reached - constant(1)
    }
}

/// Gives the kernel what it needs to find the bin of an element that is [`UNSURE`].
fn describe_unsure<'a, T: Scalar>(
    tracer: &mut Tracer<'a>,
    chain: &'a impl Chain<Item = T>,
    binning: &impl Binning<T>,
) {
    tracer.define("UNSURE", UNSURE.into());
    if let Some(floats) = binning.unsure_floats() {
        floats.describe(tracer, |tracer, at| chain.trace(tracer, at).item);
    }
}

fn add_weights<C: Chain<Item = T, Length: Dense>, T: Scalar, W: Scalar>(
    queue: &Queue,
    chain: &C,
    weights: impl Chain<Item = W, Length = C::Length>,
    binning: &impl Binning<T>,
) -> Result<Buffer<W>> {
    let pairs = Borrowed(chain).zip(weights);
    let mut pass = Pass::over(queue, &SCATTER_ADD, &pairs)?;
    describe_unsure(&mut pass.tracer, chain, binning);
    let term = |tracer: &mut _, at| {
        let (x, weight) = pairs.trace(tracer, at).item;
        (binning.bin(tracer, x).cast(), weight)
    };
    let mut sums = queue.zeroed(binning.count() as usize)?;
    scatter_add::add_terms(pass, term, &mut sums)?;
    Ok(sums)
}

fn run<C: Chain<Item = T>, T: Scalar>(
    queue: &Queue,
    chain: &C,
    binning: &impl Binning<T>,
) -> Result<Buffer<u64>> {
    let bins = binning.count();
    let mut pass = Pass::over(queue, &HISTOGRAM, chain)?;
    let item = |tracer: &mut _, at| {
        let traced = chain.trace(tracer, at);
        traced
            .kept()
            .select(binning.bin(tracer, traced.item), constant(NO_BIN))
    };
    pass.load(item, || constant(NO_BIN));
    describe_unsure(&mut pass.tracer, chain, binning);
    let (tuning, least_groups) = (pass.tracer.tuning(), pass.bound.div_ceil(LONGEST_SPAN));
    let tallies = (bins as usize) <= tuning.local_bytes.saturating_sub(SPARE_LOCAL_BYTES) / 4;
    pass.tracer.define("TALLY", tallies.into());
    pass.tracer.define("CARRIES", pass.is_wide().into());
    let launcher = pass.build(tuning.tiles.reduce_rows, None)?;
    let spans = launcher.spans_up_to(launcher.spans().groups.max(least_groups));
    let counts = queue.zeroed(bins as usize)?;
    let own = [
        Argument::base(&counts, Access::Write),
        Argument::value(&bins),
        Argument::local(if tallies { 4 * bins as usize } else { 4 }),
        Argument::value(&spans.span),
    ];
    // SAFETY: the kernel loads within the extent, and passes over any bin that is not below `bins`.
    unsafe { launcher.program.launch("histogram", spans.groups, &own) }?;
    launcher.program.check()?;
    Ok(counts)
}
