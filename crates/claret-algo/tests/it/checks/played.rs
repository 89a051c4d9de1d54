//! On a played driver whose compiler gets one line of a kernel wrong.

use claret::checks::Outcome;
use claret::{CommandBuffer, ErrorKind, Queue, sys};
use claret_algo::prelude::*;
use claret_algo::{Path, Settings, configure};
use fake_driver::{Config, run};
use skips::{Need, lacks};

use crate::bad_input::assert_refused;
use crate::support::{assert_same, running, values};

const ON_PORTABLE: &str = "#define CPU 0";
const STORE: &str = "store_output(at, item);";
const WRONG_STORE: &str = "store_output(at, item + 1);";

fn untested() -> Config {
    Config::new().untested()
}

fn queue_on(path: Path) -> Queue {
    let queue = Queue::best().unwrap();
    configure(&queue, Settings::new().path(path).group_size(64)).unwrap();
    queue
}

#[test]
fn an_algorithm_that_is_miscompiled_on_one_path_takes_another() {
    let config = untested().miscompiling(ON_PORTABLE, STORE, WRONG_STORE);
    run(config, |_| {
        let (queue, host) = (queue_on(Path::Portable), values::<u32>(1, 1001));
        let x = queue.upload(&host).unwrap();
        let sums = queue.download(&x.iter().scan(&queue, op::Sum).unwrap());
        let expected = running(host.iter().copied(), u32::wrapping_add);
        assert_same(&sums.unwrap(), &expected, "scan");
        assert_eq!(x.iter().max(&queue).unwrap(), host.into_iter().max());
    });
}

#[test]
fn work_by_key_that_was_traced_for_a_gpu_can_take_the_cpus_path() {
    let (line, wrong) = ("before = combine(running_total(&prefix ARGS), before);", "");
    run(untested().miscompiling(ON_PORTABLE, line, wrong), |_| {
        let (queue, values) = (queue_on(Path::Portable), range(0u32..3000));
        let keys = values.map(|value| value / 1000);
        let sums = values.reduce_by_key(&queue, keys, op::Sum).unwrap();
        let expected = [(0, 499_500), (1, 1_499_500), (2, 2_499_500)];
        assert_eq!(queue.download(&sums).unwrap(), expected);
        let sums = values.scan_by_key(&queue, keys, op::Sum).unwrap();
        assert_eq!(queue.download(&sums).unwrap()[1999], expected[1].1);
    });
}

#[test]
fn one_that_is_miscompiled_on_every_path_is_refused_and_changes_nothing() {
    run(untested().miscompiling("", STORE, WRONG_STORE), |_| {
        let queue = Queue::best().unwrap();
        let mut x = queue.upload(&[3u32, 1, 2]).unwrap();
        for words in [
            "0.0 untested fails claret's check of maps",
            "Cpu",
            "Portable",
        ] {
            assert_refused(x.update(&queue, |x| x * 2), ErrorKind::WrongResult, words);
        }
        x.sort(&queue).unwrap();
        assert_eq!(queue.download(&x).unwrap(), [1, 2, 3]);
        let suite = claret_algo::checks(queue.device()).only(|name| name == "maps");
        assert_eq!(suite.findings().next().unwrap().outcome, Outcome::Fails);
    });
}

#[test]
fn a_variant_that_only_large_inputs_take_has_a_check_of_its_own() {
    let (store, wrong) = ("pack.one[k] = items[k] field", "pack.one[k] = 0");
    let config = untested().answer(sys::CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0u64.to_ne_bytes());
    let config = config.miscompiling("#define STREAMS 1", store, wrong);
    run(config, |_| {
        let (queue, len) = (queue_on(Path::Cpu), 1 << 21);
        let numbers = queue.download(&range(0..len).collect(&queue).unwrap());
        assert_same(&numbers.unwrap(), &Vec::from_iter(0u32..len), "2^21");
    });
}

#[test]
fn a_compiler_that_gets_only_device_functions_wrong_is_refused_only_those() {
    #[claret_kernel::device]
    fn bit_length(x: u32) -> u32 {
        for bits in 0..32 {
            if x >> bits == 0 {
                return bits;
            }
        }
        32
    }
    // It ignores jumps out of loops.
    let config = untested().miscompiling("#define HAS_CALLS 1", " goto end", " if (0) goto end");
    run(config, |_| {
        let queue = Queue::best().unwrap();
        let lengths = range(0u32..9).map(bit_length::on_device).collect(&queue);
        assert_refused(
            lengths,
            ErrorKind::WrongResult,
            "maps through device functions",
        );
        assert!(range(0u32..9).map(|x| x + 1).collect(&queue).is_ok());
    });
}

#[test]
fn the_sort_of_a_billion_keys_is_checked_without_them() {
    let config = untested().miscompiling("#define WIDE 1", "UNSORTED : 0", "0 : 0");
    run(config.device_memory(64 << 20), |_| {
        let device = claret::Device::best().unwrap();
        let suite = claret_algo::checks(&device).only(|name| name.contains("a billion"));
        assert!(!suite.passes());
    });
}

#[test]
fn the_kernels_that_sort_buckets_have_a_check_of_their_own() {
    // Only a bucket that is longer than a tile shows it.
    let config = untested().miscompiling("", "next[digit] += ends[digit]", "next[digit] += 0");
    run(config, |driver| {
        if lacks(Need::WaitingGroups) {
            return;
        }
        let queue = Queue::best().unwrap();
        // This leaves out the second try, with volatile fields.
        let settings = Settings::new().without_workarounds();
        configure(&queue, settings.path(Path::OnePass).group_size(64)).unwrap();
        let len = if queue.device().is_gpu() {
            60_000_000
        } else {
            600_000
        };
        queue.zeroed::<u32>(len).unwrap().sort(&queue).unwrap();
        // The one-pass sort has two programs. Any more are the portable sort's, which took over.
        assert!(driver.calls("clBuildProgram") > 2);
    });
}

#[test]
fn a_device_that_is_too_old_for_the_algorithms_does_not_pass_their_checks() {
    run(Config::new().version(1, 1), |_| {
        let suite = || claret_algo::checks(&claret::Device::best().unwrap());
        assert!(!suite().only(|name| name.starts_with("sorts")).passes());
        assert!(!suite().passes());
        let finding = suite().findings().last().unwrap();
        assert!(finding.faults[0].contains("need OpenCL 1.2"), "{finding:?}");
    });
}

#[test]
fn a_sort_is_checked_in_the_program_that_it_then_runs() {
    run(untested(), |driver| {
        let (queue, mut host) = (Queue::best().unwrap(), values::<i16>(2, 500));
        let (mut keys, mut rows) = (
            queue.upload(&host).unwrap(),
            queue.zeroed::<[u8; 3]>(500).unwrap(),
        );
        keys.sort_pairs(&queue, &mut rows).unwrap();
        host.sort();
        assert_same(&queue.download(&keys).unwrap(), &host, "keys");
        assert!(driver.calls("clEnqueueNDRangeKernel") > 2);
        assert_eq!(driver.calls("clBuildProgram"), 1);
    });
}

#[test]
fn a_check_costs_one_build_and_is_no_part_of_a_recording() {
    run(untested(), |driver| {
        let queue = Queue::best().unwrap();
        let mut x = queue.upload(&[1u32, 2]).unwrap();
        // SAFETY: a map is sound on any contents.
        let recorded = unsafe { CommandBuffer::record(&queue, |it| x.update(it, |x| x * 2)) };
        let recorded = recorded.unwrap();
        assert_eq!((recorded.len(), driver.calls("clBuildProgram")), (1, 2));
        recorded.replay(&queue).unwrap();
        x.update(&queue, |x| x + 1).unwrap();
        assert_eq!(queue.download(&x).unwrap(), [3, 5]);
        assert_eq!(driver.calls("clBuildProgram"), 3);
    });
}

#[test]
fn a_sum_by_segment_that_is_miscompiled_takes_another_path() {
    let (line, wrong) = ("right = combine(last, right);", "right = last;");
    run(untested().miscompiling(ON_PORTABLE, line, wrong), |_| {
        let queue = queue_on(Path::Portable);
        let offsets = queue.upload(&[0u32, 7, 999]).unwrap();
        let sums = range(0u32..999).reduce_by_segment(&queue, &offsets, op::Sum);
        assert_eq!(queue.download(&sums.unwrap()).unwrap(), [21, 498_480]);
    });
}

#[test]
fn a_padded_sum_of_short_segments_that_is_miscompiled_takes_another_path() {
    let (line, wrong) = ("places < len - 16", "places < len - 15");
    run(untested().miscompiling("", line, wrong), |_| {
        let queue = queue_on(Path::Cpu);
        let offsets = queue.upload(&[0u32, 20, 45, 60, 999]).unwrap();
        let ones = queue.filled(1.0f32, 999).unwrap();
        let sums = ones.iter().sum_by_segment(&queue, &offsets).unwrap();
        assert_eq!(queue.download(&sums).unwrap(), [20.0, 25.0, 15.0, 939.0]);
    });
}

#[test]
fn a_scan_whose_vector_sums_are_miscompiled_takes_another_path() {
    run(untested().miscompiling("", "own.lo)", "own.hi)"), |_| {
        let queue = queue_on(Path::Cpu);
        let sums = range(0u32..999).scan(&queue, op::Sum).unwrap();
        let expected: Vec<_> = (0..999).map(|last| last * (last + 1) / 2).collect();
        assert_eq!(queue.download(&sums).unwrap(), expected);
    });
}

#[test]
fn sums_by_index_that_are_miscompiled_take_another_path() {
    let (line, wrong) = ("carried += atomic_add(place", "atomic_add(place");
    run(untested().miscompiling(ON_PORTABLE, line, wrong), |_| {
        let queue = queue_on(Path::Portable);
        let terms = range(0i32..999).map(|n| n - 400);
        let mut sum = queue.zeroed(1).unwrap();
        let pairs = terms.map(|term| (constant(0u8), term));
        pairs.scatter_add(&queue, &mut sum).unwrap();
        assert_eq!(queue.download(&sum).unwrap(), [98_901]);

        let floats = terms.map(Expr::cast::<f32>);
        let sums = floats.weighted_histogram(&queue, floats, -400.3..1999.7, 3);
        assert_eq!(
            queue.download(&sums.unwrap()).unwrap(),
            [-400.0, 99_301.0, 0.0]
        );
    });
}

#[test]
fn a_merge_does_not_compile_the_kernel_that_sorts() {
    let broken = untested().miscompiling("", "KERNEL sort_tiles(", "KERNEL sort_tiles(?");
    run(broken, |_| {
        for queue in [Path::Cpu, Path::Portable].map(queue_on) {
            let mut x = queue.upload(&[1u32, 3]).unwrap();
            let merged = x.merge(&queue, &x).unwrap();
            assert_eq!(queue.download(&merged).unwrap(), [1, 1, 3, 3]);
            assert!(x.sort_by(&queue, |a, b| a.gt(b)).is_err());
        }
    });
}
