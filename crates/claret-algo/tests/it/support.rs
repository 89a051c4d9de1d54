//! The queues, lengths and data that the tests share.

use std::fmt::Debug;
use std::sync::LazyLock;

use claret::{Buffer, Context, Device, Queue};
use claret_algo::op::{self, Operation};
use claret_algo::{Path, Scalar, Settings, configure};
use skips::{Need, lacks};

/// A queue that is held to one path and work-group size.
pub struct Case {
    pub queue: Queue,
    pub name: String,
    pub path: Path,
    pub group: usize,
}

static CONTEXT: LazyLock<Context> =
    LazyLock::new(|| Context::new(&Device::best().unwrap()).unwrap());

/// A queue with default settings.
pub fn queue() -> &'static Queue {
    static QUEUE: LazyLock<Queue> = LazyLock::new(|| Queue::new(&CONTEXT).unwrap());
    &QUEUE
}

/// Each path that the device can run, with work-groups as small as one item.
pub fn queues() -> &'static [Case] {
    static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
        let mut wanted = vec![(Path::Portable, 64), (Path::Cpu, 1)];
        if Path::of(queue()).unwrap() == Path::OnePass {
            wanted.extend([
                (Path::OnePass, 256),
                (Path::OnePass, 32),
                (Path::Portable, 256),
            ]);
        } else if !lacks(Need::WaitingGroups) {
            wanted.push((Path::OnePass, 4));
        }
        wanted.push((Path::Portable, 1));
        let case = |(path, group)| {
            let (queue, name) = (
                Queue::new(&CONTEXT).unwrap(),
                format!("{path:?} in groups of {group}"),
            );
            let settings = Settings::new().path(path).group_size(group);
            configure(&queue, settings).unwrap();
            Case {
                queue,
                name,
                path,
                group,
            }
        };
        wanted.into_iter().map(case).collect()
    });
    &CASES
}

/// One case for each path, for algorithms that are built from those tested on all.
pub fn paths() -> impl Iterator<Item = &'static Case> {
    let is_first = |case: &&Case| {
        queues()
            .iter()
            .find(|first| first.path == case.path)
            .unwrap()
            .name
            == case.name
    };
    queues().iter().filter(is_first)
}

/// The device's own path and the portable one, for programs that are dear to build.
pub fn main_paths() -> impl Iterator<Item = &'static Case> {
    let own = Path::of(queue()).unwrap();
    paths().filter(move |case| case.path == own || case.path == Path::Portable)
}

pub fn is_simulator() -> bool {
    queue().device().name().contains("Oclgrind")
}

/// Lengths from 0 up, on both sides of the first multiples of `tile`.
pub fn lengths(tile: usize) -> Vec<usize> {
    let edges = [tile, 2 * tile, 3 * tile].into_iter();
    let mut all: Vec<_> = edges
        .flat_map(|edge| [edge - 1, edge, edge + 1])
        .chain(0..4)
        .collect();
    all.sort_unstable();
    all.dedup();
    all
}

impl Case {
    /// Lengths around the edges of every tile that the tuning could choose, and of several spans.
    pub fn lengths(&self) -> Vec<usize> {
        if is_simulator() {
            return vec![0, 1, 4 * self.group + 1, 16 * self.group + 301];
        }
        let per_item = match self.path {
            Path::Cpu => vec![16, 256],
            Path::OnePass if self.group >= 32 => (4..=64).step_by(4).collect(),
            _ => vec![2, 4, 8, 16],
        };
        let mut all: Vec<_> = per_item
            .into_iter()
            .flat_map(|count| lengths(count * self.group))
            .collect();
        all.extend(match self.path {
            Path::Cpu => [lengths(1 << 15), vec![300_007]].concat(),
            // Past this many a group takes several tiles, and looks back through several windows.
            _ => {
                vec![(self.queue.device().compute_units() as usize * 150 + 1000) * self.group + 19]
            }
        });
        all.sort_unstable();
        all.dedup();
        all
    }

    /// Calls `check` with data of each length, on the host and in a slice of a longer buffer.
    /// Half the slices start at an odd offset.
    pub fn each_length<T: Scalar>(
        &self,
        data: impl Fn(usize) -> Vec<T>,
        mut check: impl FnMut(&[T], &claret::Slice<T>, &str),
    ) {
        let lengths = self.lengths();
        let longest = lengths[lengths.len() - 1];
        let host = data(longest + 3);
        let buffer = self.queue.upload(&host).unwrap();
        let alternating = lengths
            .iter()
            .enumerate()
            .map(|(turn, &len)| (turn % 2 * 3, len));
        for (offset, len) in alternating.chain([(0, longest - 1), (1, longest - 1)]) {
            let (range, label) = (
                offset..offset + len,
                format!("{}, {len} from {offset}", self.name),
            );
            check(&host[range.clone()], &buffer.slice(range).unwrap(), &label);
        }
    }

    /// Another queue like this one, for a test that fails it.
    pub fn own_queue(&self) -> Queue {
        let queue = Queue::new(&CONTEXT).unwrap();
        configure(
            &queue,
            Settings::new().path(self.path).group_size(self.group),
        )
        .unwrap();
        queue
    }

    pub fn download<T: Scalar>(&self, buffer: claret::Result<Buffer<T>>) -> Vec<T> {
        self.queue.download(&buffer.unwrap()).unwrap()
    }
}

/// Values with random bits.
pub fn values<T: Scalar>(seed: u64, len: usize) -> Vec<T> {
    let mut all = vec![T::ZERO; len];
    fastrand::Rng::with_seed(seed).fill(bytemuck::cast_slice_mut(&mut all));
    all
}

/// Keys in runs that are mostly short and now and then span many tiles.
pub fn runs(seed: u64, len: usize) -> Vec<u16> {
    let (mut rng, mut keys) = (fastrand::Rng::with_seed(seed), Vec::new());
    while keys.len() < len {
        let longest = if rng.u32(..200) == 0 { len / 8 + 1 } else { 4 };
        keys.extend(std::iter::repeat_n(rng.u16(..3), rng.usize(1..=longest)));
    }
    keys.truncate(len);
    keys
}

/// Like `assert_eq!`, but names the first difference instead of printing everything.
#[track_caller]
pub fn assert_same<T: PartialEq + Debug>(got: &[T], expected: &[T], label: &str) {
    assert_eq!(got.len(), expected.len(), "lengths differ: {label}");
    if let Some(at) = got.iter().zip(expected).position(|(a, b)| a != b) {
        panic!(
            "{label}: {:?} at {at}, expected {:?}",
            got[at], expected[at]
        );
    }
}

/// The function `x * scale + shift`. Composing these does not commute, and with an odd scale
/// nothing is ever forgotten, so any element out of order shows.
pub type Affine = (u32, u32);

pub fn affine(bits: u32) -> Affine {
    (bits | 1, bits >> 7)
}

pub fn affine_expr(
    bits: claret_algo::Expr<u32>,
) -> (claret_algo::Expr<u32>, claret_algo::Expr<u32>) {
    (bits | 1, bits >> 7)
}

pub fn compose(first: Affine, then: Affine) -> Affine {
    (
        first.0.wrapping_mul(then.0),
        first.1.wrapping_mul(then.0).wrapping_add(then.1),
    )
}

pub fn composition() -> impl Operation<Affine> {
    op::custom((1u32, 0u32), |first, then| {
        (first.0 * then.0, first.1 * then.0 + then.1)
    })
}

/// The inclusive scan of `items`.
pub fn running<T: Copy>(items: impl IntoIterator<Item = T>, combine: impl Fn(T, T) -> T) -> Vec<T> {
    let mut all = Vec::new();
    for item in items {
        all.push(all.last().map_or(item, |&before| combine(before, item)));
    }
    all
}

/// The exclusive scan of `items`, from `first`.
pub fn running_from<T: Copy>(
    first: T,
    items: impl IntoIterator<Item = T>,
    combine: impl Fn(T, T) -> T,
) -> Vec<T> {
    let mut all = running(std::iter::once(first).chain(items), combine);
    all.pop();
    all
}

pub fn download_pairs<A: Scalar, B: Scalar>(
    queue: &Queue,
    (a, b): &(Buffer<A>, Buffer<B>),
) -> Vec<(A, B)> {
    queue
        .download(a)
        .unwrap()
        .into_iter()
        .zip(queue.download(b).unwrap())
        .collect()
}

/// Stands for a float function whose last bit differs between kernels: of two launches that are one
/// work-group apart, as a count and the kernel after it are, it holds in just one.
pub fn fickle(parity: u32) -> claret_algo::Expr<bool> {
    // SAFETY: it only computes. That its value has another source is what is under test.
    unsafe {
        claret_algo::Expr::from_c(
            "get_num_groups(0) % 2 == $0",
            claret_algo::Expr::from(parity),
        )
    }
}

/// [`fickle`] as the result of a float function, which the algorithms know to compute only once.
pub fn fickle_float(parity: u32) -> claret_algo::Expr<f32> {
    // SAFETY: it only computes.
    unsafe { claret_algo::Expr::from_c("convert_float($0)", fickle(parity)) }
}

/// A queue like the case's, whose next buffers of `len` words come from the pool full of [`STALE`].
pub fn with_stale_pool(case: &Case, len: usize) -> Queue {
    let queue = Queue::new(&Context::new(case.queue.device()).unwrap()).unwrap();
    let settings = Settings::new().path(case.path).group_size(case.group);
    configure(&queue, settings).unwrap();
    drop([(); 2].map(|()| queue.filled(STALE, len).unwrap()));
    queue
}

pub const STALE: u32 = u32::MAX;
