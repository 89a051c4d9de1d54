//! Jobs with known answers for the algorithms that end a chain.

use std::fmt::Debug;

use claret::checks::compare;
use claret::{Queue, Result};

use super::probe::{Input, Probe};
use super::variant::{Extra, Family, Shape};
use crate::tuning::Tuning;
use crate::{Chain, Collect, Expr, Histogram, Path, Scalar, Value, constant};

/// Bins from 0 to this have edges that are no round numbers, so floats near them take the slow way.
const END: u32 = (1 << 24) - 3;

/// One run of a job.
pub(super) struct Case<'a> {
    pub(super) queue: &'a Queue,
    pub(super) probe: &'a Probe<'a>,
    /// For the algorithms that take keys beside the chain.
    pub(super) keys: &'a Probe<'a>,
}

/// An element that is made from one of a probe's words, on the device and on the host.
pub(super) trait Item: Value + PartialEq + Debug {
    fn of(word: Expr<u32>) -> Self::Expr;
    fn on_host(word: u32) -> Self;
}

impl Item for u32 {
    fn of(word: Expr<u32>) -> Expr<u32> {
        // As a function to compose, it has an odd scale.
        word | constant(1 << 16)
    }

    fn on_host(word: u32) -> u32 {
        word | 1 << 16
    }
}

impl Item for f32 {
    fn of(word: Expr<u32>) -> Expr<f32> {
        (word >> constant(29)).cast()
    }

    fn on_host(word: u32) -> f32 {
        (word >> 29) as f32
    }
}

impl<T: Item> Item for (T, u32) {
    fn of(word: Expr<u32>) -> Self::Expr {
        (T::of(!word), u32::of(word))
    }

    fn on_host(word: u32) -> Self {
        (T::on_host(!word), u32::on_host(word))
    }
}

pub(super) fn job(queue: &Queue, shape: Shape, tuning: Tuning) -> Result<()> {
    let len = match tuning.path {
        // Each group folds more than two blocks of tiles.
        _ if shape.is_wide && shape.folds_floats => (4500 * tuning.group + 7).min(1 << 21),
        // Tiles look back through more than one window.
        Path::OnePass => (1000 * tuning.group + 7).clamp(70_001, 300_007),
        // A scan takes more than one round.
        _ if shape.streams => 140_001,
        // There are several groups, and each takes several tiles.
        _ => 70_001,
    };
    let widths = shape.inputs.into_iter().filter(|&bytes| bytes > 0);
    let inputs = (widths.enumerate()).map(|(stream, bytes)| Input::new(queue, stream, bytes, len));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    let (keys, values) = inputs.split_at(inputs.len().min(shape.has_runs().into()));
    // A lone group comes first: it trusts no other's counts, so a wrong kernel is least likely to
    // hang there. Then an odd offset moves by elements, and whole tiles move by packs.
    for range in [0..37, 3..len / 7, 0..len] {
        let key_range = if shape.has_runs() {
            range.clone()
        } else {
            0..0
        };
        let case = Case {
            queue,
            probe: &Probe::new(values, range, shape.is_random, shape.has_calls)?,
            keys: &Probe::new(keys, key_range, false, false)?,
        };
        case.run(shape, tuning)?;
    }
    Ok(())
}

impl Case<'_> {
    fn run(&self, shape: Shape, tuning: Tuning) -> Result<()> {
        let bins = match shape.has_many_bins {
            true => tuning.local_bytes as u32 / 4 + 1,
            false => 61,
        };
        match (
            shape.family,
            shape.extra,
            shape.folds_floats,
            shape.has_tuples,
        ) {
            (Family::Scatter, ..) | (_, Extra::Claims, ..) => self.scatter(),
            (Family::Map, .., false) => self.map::<u32>(),
            (Family::Map, ..) => self.map::<(u32, u32)>(),
            (Family::Select, .., false) => self.select::<u32>(),
            (Family::Select, ..) => self.select::<(u32, u32)>(),
            (Family::ScatterAdd, _, true, _) => self.scatter_add::<f32>(shape, tuning),
            (Family::ScatterAdd, ..) => self.scatter_add::<i32>(shape, tuning),
            (Family::Histogram, Extra::ExactEdges, ..) => self.float_histogram(bins),
            (Family::Histogram, ..) => self.histogram(bins),
            (_, Extra::SmallIntegers, ..) => self.small_sum(),
            (_, Extra::Search, false, _) => self.search::<u32>(),
            (_, Extra::Search, true, _) => self.search::<f32>(),
            (.., false, false) => self.fold::<u32>(shape),
            (.., true, false) => self.fold::<f32>(shape),
            (.., false, true) => self.fold::<(u32, u32)>(shape),
            (.., true, true) => self.fold::<(f32, u32)>(shape),
        }
    }

    pub(super) fn items<V: Item>(&self) -> Vec<V> {
        self.probe.words.iter().copied().map(V::on_host).collect()
    }

    pub(super) fn compare_stored<V: Item>(
        &self,
        what: &str,
        stored: &V::Buffers,
        expected: &[V],
    ) -> Result<()> {
        let found = V::download(self.queue, stored, expected.len())?;
        compare(what, &found, expected)
    }

    fn map<V: Item>(&self) -> Result<()> {
        let stored = self.probe.map(V::of).collect(self.queue)?;
        self.compare_stored("a map", &stored, &self.items::<V>())
    }

    fn select<V: Item>(&self) -> Result<()> {
        const LIMIT: u32 = 0xB000_0000;
        let kept = self.probe.filter(|word| word.lt(LIMIT)).map(V::of);
        let words = self.probe.words.iter().copied();
        let expected: Vec<_> = (words.filter(|&word| word < LIMIT).map(V::on_host)).collect();
        let found = self.queue.download(&kept.collect(self.queue)?)?;
        compare("a filter", &found, &expected)
    }

    fn scatter(&self) -> Result<()> {
        let words = &self.probe.words;
        let last = words.len() as u64 - 1;
        let mirrored = (self.probe.enumerate()).map(|(at, word)| (Expr::from(last) - at, word));
        let mut out = self.queue.zeroed(words.len())?;
        mirrored.scatter(self.queue, &mut out)?;
        let expected: Vec<_> = words.iter().copied().rev().collect();
        compare("a scatter", &self.queue.download(&out)?, &expected)
    }

    fn scatter_add<T: Scalar>(&self, shape: Shape, tuning: Tuning) -> Result<()> {
        // Many bins are hashed for the shortest case, and not for the longest.
        let bins = match shape.has_many_bins {
            true => tuning.local_bytes as u32 / 16 + 1,
            // These fit in the least local memory that a device may have.
            false => 37,
        };
        let (queue, has_edges) = (self.queue, shape.extra == Extra::ExactEdges);
        let mut sums = vec![0; bins as usize];
        for word in &self.probe.words {
            let bin = match has_edges {
                true => (u64::from(word % END) * u64::from(bins) / u64::from(END)) as u32,
                false => word % bins,
            };
            sums[bin as usize] += i128::from(word.cast_signed() >> 24);
        }
        let term = |word: Expr<u32>| (word.cast::<i32>() >> constant(24)).cast::<T>();
        let found = if has_edges {
            let values = self.probe.map(|word| (word % constant(END)).cast::<f32>());
            values.weighted_histogram(
                queue,
                self.probe.map(term),
                0.0..END as f32,
                bins as usize,
            )?
        } else {
            let mut found = queue.zeroed(bins as usize)?;
            let pairs = self.probe.map(|word| (word % bins, term(word)));
            pairs.scatter_add(queue, &mut found)?;
            found
        };
        let expected: Vec<_> = sums.into_iter().filter_map(T::from_integer).collect();
        compare("a scattered sum", &queue.download(&found)?, &expected)
    }

    fn histogram(&self, bins: u32) -> Result<()> {
        // A few elements are in no bin.
        let values = self.probe.map(|word| word % (bins + 3));
        let mut expected = vec![0; bins as usize + 3];
        for word in &self.probe.words {
            expected[(word % (bins + 3)) as usize] += 1;
        }
        let counts = values.histogram(self.queue, 0..bins, bins as usize)?;
        let found = self.queue.download(&counts)?;
        compare("a histogram", &found, &expected[..bins as usize])
    }

    fn float_histogram(&self, bins: u32) -> Result<()> {
        let values = self.probe.map(|word| (word % constant(END)).cast::<f32>());
        let mut expected = vec![0; bins as usize];
        for word in &self.probe.words {
            expected[(u64::from(word % END) * u64::from(bins) / u64::from(END)) as usize] += 1;
        }
        let counts = values.histogram(self.queue, 0.0..END as f32, bins as usize)?;
        compare("a histogram", &self.queue.download(&counts)?, &expected)
    }
}
