//! Jobs with known answers for reductions and scans.

use claret::Result;
use claret::checks::compare;

use super::chains::{Case, Item};
use super::noise;
use super::variant::{Extra, Family, Shape};
use crate::op::Operation;
use crate::{ByKey, BySegment, Chain, Expr, Iterate, Path, Reduce, Scalar, Scan, constant};

/// A value that a check folds, with the operation on the host and on the device.
///
/// Unless the order is to be kept, the operation is a sum. If it is, a word stands for the function
/// `x * scale + shift` on 16 bits, and the operation composes those. With odd scales, any element
/// that is lost or out of order shows.
pub(super) trait Folded: Item {
    fn identity(in_order: bool) -> Self::Expr;
    fn combine(in_order: bool, earlier: Self::Expr, later: Self::Expr) -> Self::Expr;
    fn combine_on_host(in_order: bool, earlier: Self, later: Self) -> Self;
}

impl Folded for u32 {
    fn identity(in_order: bool) -> Expr<u32> {
        constant(u32::from(in_order) << 16)
    }

    fn combine(in_order: bool, first: Expr<u32>, then: Expr<u32>) -> Expr<u32> {
        if !in_order {
            return first + then;
        }
        let (half, scale) = (constant(16), then >> constant(16));
        ((first >> half) * scale) << half | ((first * scale + then) & constant(0xFFFF))
    }

    fn combine_on_host(in_order: bool, first: u32, then: u32) -> u32 {
        let scale = then >> 16;
        match in_order {
            true => {
                ((first >> 16) * scale) << 16
                    | (first.wrapping_mul(scale).wrapping_add(then) & 0xFFFF)
            }
            false => first.wrapping_add(then),
        }
    }
}

/// These are whole numbers whose sums are exact, however they are grouped.
impl Folded for f32 {
    fn identity(_: bool) -> Expr<f32> {
        constant(0.0)
    }

    fn combine(_: bool, earlier: Expr<f32>, later: Expr<f32>) -> Expr<f32> {
        earlier + later
    }

    fn combine_on_host(_: bool, earlier: f32, later: f32) -> f32 {
        earlier + later
    }
}

impl<T: Folded> Folded for (T, u32)
where
    Self: Item<Expr = (T::Expr, Expr<u32>)>,
{
    fn identity(in_order: bool) -> Self::Expr {
        (T::identity(false), u32::identity(in_order))
    }

    fn combine(in_order: bool, earlier: Self::Expr, later: Self::Expr) -> Self::Expr {
        (
            T::combine(false, earlier.0, later.0),
            u32::combine(in_order, earlier.1, later.1),
        )
    }

    fn combine_on_host(in_order: bool, earlier: Self, later: Self) -> Self {
        (
            T::combine_on_host(false, earlier.0, later.0),
            u32::combine_on_host(in_order, earlier.1, later.1),
        )
    }
}

#[derive(Clone, Copy)]
struct Fold {
    in_order: bool,
    is_plain_sum: bool,
}

impl<V: Folded> Operation<V> for Fold {
    fn identity(&self) -> V::Expr {
        V::identity(self.in_order)
    }

    fn combine(&self, earlier: V::Expr, later: V::Expr) -> V::Expr {
        V::combine(self.in_order, earlier, later)
    }

    fn commutes(&self) -> bool {
        !self.in_order
    }

    fn is_plain_sum(&self) -> bool {
        self.is_plain_sum
    }
}

impl Case<'_> {
    pub(super) fn fold<V: Folded>(&self, shape: Shape) -> Result<()> {
        let (queue, in_order) = (self.queue, shape.keeps_order);
        let chain = self.probe.map(V::of);
        let fold = Fold {
            in_order,
            is_plain_sum: shape.extra == Extra::SumsWords,
        };
        if shape.family == Family::Segments {
            return self.fold_segments::<V>(fold);
        }
        // Keys that are mostly the same, so that runs are of many lengths.
        let keys = self.keys.map(|word| word.lt(1 << 27));
        let key_at = |at: usize| self.keys.words[at] < 1 << 27;
        let starts_run = |at: usize| at == 0 || (shape.has_runs() && key_at(at) != key_at(at - 1));
        let mut scanned = self.items::<V>();
        for at in (0..scanned.len()).filter(|&at| !starts_run(at)) {
            scanned[at] = V::combine_on_host(in_order, scanned[at - 1], scanned[at]);
        }
        match (shape.family, shape.extra) {
            (Family::Reduce, _) => {
                let total = &scanned[scanned.len() - 1..];
                compare("a reduction", &[chain.reduce(queue, fold)?], total)
            }
            (_, Extra::ScanOfRuns) => {
                let found = chain.scan_by_key(queue, keys, fold)?;
                self.compare_stored("a scan by key", &found, &scanned)
            }
            (_, Extra::FoldOfRuns) => {
                let ends_run = |&at: &usize| at + 1 == scanned.len() || starts_run(at + 1);
                let ends = (0..scanned.len()).filter(ends_run);
                let expected: Vec<_> = ends.map(|at| (key_at(at), scanned[at])).collect();
                let found = queue.download(&chain.reduce_by_key(queue, keys, fold)?)?;
                compare("a reduction by key", &found, &expected)
            }
            _ => self.compare_stored("a scan", &chain.scan(queue, fold)?, &scanned),
        }
    }

    /// A CPU has a loop of its own for sums of a chain that is lighter than the probe.
    fn add_plain_segments(&self, offsets: &[u64]) -> Result<()> {
        let (queue, terms) = (self.queue, self.items::<f32>());
        let sum = |ends: &[u64]| terms[ends[0] as usize..ends[1] as usize].iter().sum();
        let expected: Vec<f32> = offsets.windows(2).map(sum).collect();
        let (terms, offsets) = (queue.upload(&terms)?, queue.upload(offsets)?);
        let found = terms.iter().sum_by_segment(queue, &offsets)?;
        compare("a sum by segment", &queue.download(&found)?, &expected)
    }

    fn fold_segments<V: Folded>(&self, fold: Fold) -> Result<()> {
        let (queue, items) = (self.queue, self.items::<V>());
        // Most are short, and some reach across several spans.
        let (mut offsets, mut expected) = (vec![0], Vec::new());
        while let Some(&start) = offsets.last().filter(|&&start| start < items.len() as u64) {
            let bits = noise(offsets.len());
            let longest = if offsets.len() % 300 == 0 {
                40_000
            } else {
                1 << (bits >> 61)
            };
            let end = (start + 1 + bits % longest).min(items.len() as u64);
            let segment = items[start as usize..end as usize].iter().copied();
            expected.extend(segment.reduce(|a, b| V::combine_on_host(fold.in_order, a, b)));
            offsets.push(end);
        }
        if !fold.in_order && Path::of(queue)? == Path::Cpu {
            self.add_plain_segments(&offsets)?;
        }
        let offsets = queue.upload(&offsets)?;
        let found = (self.probe.map(V::of)).reduce_by_segment(queue, &offsets, fold)?;
        self.compare_stored("a reduction by segment", &found, &expected)
    }

    pub(super) fn search<T: Scalar>(&self) -> Result<()> {
        let words = &self.probe.words;
        let values = self.probe.map(|word| (word >> constant(8)).cast::<T>());
        let least = (0..words.len()).min_by_key(|&at| words[at] >> 8);
        compare("a search", &[values.position_min(self.queue)?], &[least])
    }

    pub(super) fn small_sum(&self) -> Result<()> {
        // The terms are -1, 0 and 1, so that their sum fits the type.
        let term = |word: &u32| (word >> 31) as i16 - (word >> 30 & 1) as i16;
        let terms = self.probe.map(|word| {
            let bit = |place| (word >> constant(place) & constant(1)).cast::<i16>();
            bit(31) - bit(30)
        });
        let expected: i16 = self.probe.words.iter().map(term).sum();
        compare("a sum", &[terms.sum(self.queue)?], &[expected])
    }
}
