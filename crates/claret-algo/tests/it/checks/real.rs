//! With its workaround off, a compiler that is known to be wrong stands for one that nobody knows.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;

use claret::sys::CL_PLATFORM_NAME;
use claret::{CompilerBug, ErrorKind, Queue, Result};
use claret_algo::prelude::*;
use claret_algo::{Integer, Path, Settings, configure};
use fake_driver::Config;
use skips::skip;

use crate::support::{affine, affine_expr, compose, composition, paths, queue, running, values};

/// What became of the algorithms on one queue.
struct Tally {
    queue: Queue,
    name: String,
    right: Cell<usize>,
    refused: Cell<usize>,
    wrong: RefCell<Vec<String>>,
}

impl Tally {
    fn on(queue: Queue, name: &str) -> Self {
        Self {
            queue,
            name: name.into(),
            right: Cell::new(0),
            refused: Cell::new(0),
            wrong: RefCell::default(),
        }
    }

    fn note<T: PartialEq + Debug>(&self, what: &str, found: Result<T>, expected: T) {
        let what = format!("{what} of {}, {}", std::any::type_name::<T>(), self.name);
        match found {
            Ok(found) if found == expected => self.right.set(self.right.get() + 1),
            Ok(_) => self.wrong.borrow_mut().push(what),
            Err(error) => {
                assert_eq!(error.kind(), ErrorKind::WrongResult, "{what}: {error}");
                let driver = self.queue.device().driver_version();
                assert!(error.to_string().contains(driver), "{error}");
                self.refused.set(self.refused.get() + 1);
            }
        }
    }

    /// The algorithms that end a chain, on `len` elements from `offset`.
    fn chains<T: Integer + Ord + Into<u64>>(&self, offset: usize, len: usize) {
        let queue = &self.queue;
        let all = values::<T>(1, offset + len);
        let (buffer, host) = (queue.upload(&all).unwrap(), &all[offset..]);
        let x = buffer.slice(offset..).unwrap();
        let low = |x: &T| Into::<u64>::into(*x) as u32;
        let is_odd = |x: Expr<T>| (x.cast::<u32>() & constant(1)).eq(constant(1));

        let copy = x.iter().map(|x| x ^ constant(T::ZERO)).collect(queue);
        self.note(
            "map",
            copy.and_then(|it| queue.download(&it)),
            host.to_vec(),
        );
        let sum = x.iter().map(|x| x.cast::<u32>()).reduce(queue, op::Sum);
        self.note("sum", sum, host.iter().map(low).fold(0, u32::wrapping_add));
        self.note("max", x.iter().max(queue), host.iter().copied().max());
        let least = (0..len).min_by_key(|&at| host[at]);
        self.note("position_min", x.iter().position_min(queue), least);
        let bits = x
            .iter()
            .map(|x| (x.cast::<u32>() & constant(7)).cast::<f32>());
        let total = host.iter().map(|x| (low(x) & 7) as f32).sum();
        self.note("sum of floats", bits.reduce(queue, op::Sum), total);

        let maxima = x.iter().scan(queue, op::Max);
        let expected = running(host.iter().copied(), Ord::max);
        self.note("scan", maxima.and_then(|it| queue.download(&it)), expected);
        let functions = || x.iter().map(|x| affine_expr(x.cast()));
        let composed = running(host.iter().map(|x| affine(low(x))), compose);
        let total = functions().reduce(queue, composition());
        self.note("ordered reduction", total, composed[len - 1]);
        let shifts = functions().scan(queue, composition());
        let expected = composed.iter().map(|function| function.1).collect();
        let shifts = shifts.and_then(|it| queue.download(&it.1));
        self.note("scan of tuples", shifts, expected);

        let odd = x.iter().filter(is_odd).collect(queue);
        let expected = host.iter().copied().filter(|x| low(x) & 1 == 1).collect();
        self.note("filter", odd.and_then(|it| queue.download(&it)), expected);
        let counts = x
            .iter()
            .map(|x| x.cast::<u8>())
            .histogram(queue, 0..=255, 256);
        let mut expected = vec![0; 256];
        host.iter()
            .for_each(|x| expected[low(x) as usize % 256] += 1);
        let counts = counts.and_then(|it| queue.download(&it));
        self.note("histogram", counts, expected);
        let runs = x.iter().map(is_odd).run_lengths(queue);
        let same = host.chunk_by(|a, b| low(a) & 1 == low(b) & 1);
        let expected = same.map(|run| (low(&run[0]) & 1 == 1, run.len() as u64));
        let runs = runs.and_then(|it| queue.download(&it));
        self.note("run_lengths", runs, expected.collect());
    }

    /// The algorithms that take slices.
    fn slices<T: Integer + Ord>(&self, len: usize) {
        let (queue, host) = (&self.queue, values::<T>(2, len));
        let changed = |change: &dyn Fn(&mut claret::Slice<T>) -> Result<()>| {
            let mut buffer = queue.upload(&host)?;
            change(&mut buffer).and_then(|()| queue.download(&buffer))
        };
        let mut sorted = host.clone();
        sorted.sort();
        self.note("sort", changed(&|x| x.sort(queue)), sorted.clone());
        let by = changed(&|x| x.sort_by(queue, |a, b| a.lt(b)));
        self.note("sort_by", by, sorted.clone());
        let ends = queue.upload(&[0, 0, len as u32]).unwrap();
        let by_segment = changed(&|x| x.sort_by_segment(queue, &ends));
        self.note("sort_by_segment", by_segment, sorted.clone());
        let reversed = host.iter().rev().copied().collect();
        self.note("reverse", changed(&|x| x.reverse(queue)), reversed);

        let (keys, needles) = (queue.upload(&sorted).unwrap(), queue.upload(&host).unwrap());
        let twice = sorted.iter().flat_map(|&key| [key, key]).collect();
        let merged = keys.merge(queue, &keys).and_then(|it| queue.download(&it));
        self.note("merge", merged, twice);
        let below = |needle| sorted.partition_point(|key| key < needle) as u32;
        let bounds = keys.lower_bounds::<u32>(queue, &needles);
        let bounds = bounds.and_then(|it| queue.download(&it));
        self.note("lower_bounds", bounds, host.iter().map(below).collect());
    }

    /// A CPU's kernels store an output that is too large for its cache in another way.
    fn large(&self) {
        let cache = self.queue.device().global_mem_cache_size().unwrap();
        let (queue, host) = (
            &self.queue,
            values::<u32>(3, cache.max(16 << 20) as usize / 8),
        );
        let x = queue.upload(&host).unwrap();
        let copy = x.iter().collect(queue).and_then(|it| queue.download(&it));
        self.note("large map", copy, host.clone());
        let sums = x.iter().scan(queue, op::Sum);
        let sums = sums.and_then(|it| queue.download(&it));
        self.note("large scan", sums, running(host, u32::wrapping_add));
    }

    fn random(&self) {
        let numbers = Random::new(0).uniform::<u32>(4).collect(&self.queue);
        let published = vec![0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8];
        let numbers = numbers.and_then(|it| self.queue.download(&it));
        self.note("random", numbers, published);
    }
}

#[test]
fn no_wrong_value_comes_from_a_compiler_that_drops_stores() {
    if !(queue().device()).has_compiler_bug(CompilerBug::DropsStructStores) {
        return skip!("the compiler is not known to drop stores");
    }
    let (mut right, mut refused, mut wrong) = (0, 0, Vec::new());
    for case in paths() {
        let queue = Queue::new(case.queue.context()).unwrap();
        let settings = Settings::new().path(case.path).group_size(case.group);
        configure(&queue, settings.without_workarounds()).unwrap();
        let tally = Tally::on(queue, &case.name);
        tally.chains::<u32>(0, 100_003);
        tally.chains::<u32>(1, 1003);
        tally.slices::<u32>(100);
        tally.slices::<u32>(100_003);
        tally.random();
        tally.chains::<u8>(0, 5003);
        tally.slices::<u64>(5003);
        if case.path == Path::Cpu {
            tally.large();
        }
        (right, refused) = (right + tally.right.get(), refused + tally.refused.get());
        wrong.extend(tally.wrong.take());
    }
    println!("{right} were right, and {refused} refused");
    assert!(wrong.is_empty(), "wrong values: {wrong:#?}");
    assert!(refused > 0, "no check caught the bug");
    assert!(
        right > 0,
        "even the sorts, whose own programs are right, were refused"
    );
}

#[test]
fn the_same_bug_under_another_name_is_found_and_worked_around() {
    let config = Config::new().untested();
    fake_driver::run(config.answer(CL_PLATFORM_NAME, b"Unheard of\0"), |_| {
        let queue = Queue::best().unwrap();
        if !queue.device().name().starts_with("llvmpipe") {
            return skip!("the compiler is not known to drop stores");
        }
        configure(&queue, Settings::new().path(Path::Portable)).unwrap();
        let tally = Tally::on(queue, "renamed");
        tally.chains::<u32>(0, 20_003);
        assert_eq!((tally.refused.get(), tally.wrong.take()), (0, Vec::new()));
    });
}
