//! A command can fail after it was enqueued, and those behind it still run, on memory that it
//! never wrote. None of them may then hang or leave its buffers.

use std::time::Duration;

use claret::{Buffer, CommandBuffer, Queue, Result};
use claret_algo::prelude::*;
use claret_algo::{Path, Settings, configure};
use fake_driver::{Config, Fault, run};
use skips::{Need, lacks};

use crate::support::values;

/// Enough for several work-groups on every path.
const LONG: usize = 140_001;

/// Fails each command of `work` in turn, on each path. Its result must then be an error.
fn fail_each(len: usize, work: impl Fn(&Queue, Buffer<u32>) -> Result<Vec<u32>>) {
    let config = Config::new().dirty_memory();
    run(config.timeout(Duration::from_secs(240)), |driver| {
        let (context, host) = (Queue::best().unwrap().context().clone(), values(1, len));
        // A block from the pool would hold what the run before had left, which is right.
        context.pool().set_limit(0);
        let has_warps = Path::of(&Queue::new(&context).unwrap()).unwrap() == Path::OnePass;
        let one_pass = (Path::OnePass, if has_warps { 256 } else { 4 });
        for (path, group) in [one_pass, (Path::Portable, 64), (Path::Cpu, 1)] {
            let settings = Settings::new().path(path).group_size(group);
            // A new queue has a new status array.
            let attempt = || {
                let queue = Queue::new(&context)?;
                configure(&queue, settings)?;
                let outcome = work(&queue, queue.upload(&host)?);
                queue.finish().and(outcome)
            };
            if path == Path::OnePass && lacks(Need::WaitingGroups) {
                continue;
            }
            attempt().unwrap();
            for (turn, (call, outcome)) in
                (1..).zip(driver.fail_in_turn(Fault::any_command(), attempt))
            {
                // That one frees the queue's failure report, after the result has been read.
                let is_afterwards = call.contains("Unmap");
                assert!(
                    outcome.is_err() || is_afterwards,
                    "{path:?} lost command {turn}, {call}"
                );
            }
        }
    });
}

#[test]
fn a_sort_ends_in_an_error() {
    // Without warps, the longer is sorted in buckets.
    for len in [1500, 1 << 19] {
        fail_each(len, |queue, mut keys| {
            keys.sort(queue)?;
            queue.download(&keys)
        });
    }
}

#[test]
fn a_sort_with_no_room_for_buckets_ends_in_an_error() {
    fail_each(LONG, |queue, mut keys| {
        keys.update(queue, |key| key.lt(1 << 30).select(key, key >> 8))?;
        keys.sort(queue)?;
        queue.download(&keys)
    });
}

#[test]
fn a_sort_by_comparison_ends_in_an_error() {
    fail_each(20_001, |queue, mut keys| {
        keys.sort_by(queue, |a, b| a.gt(b))?;
        queue.download(&keys)
    });
}

#[test]
fn a_filter_and_a_sum_of_it_end_in_an_error() {
    fail_each(LONG, |queue, x| {
        let odd = x.iter().filter(|x| (x & 1).eq(1)).collect(queue)?;
        Ok(vec![odd.iter().wrapping_sum(queue)?])
    });
}

#[test]
fn a_sum_ends_in_an_error() {
    fail_each(LONG, |queue, x| {
        Ok(vec![x.iter().map(|x| x >> 20).sum(queue)?])
    });
}

#[test]
fn a_reduction_by_key_ends_in_an_error() {
    fail_each(LONG, |queue, x| {
        let keys = x.iter().map(|x| x >> 31);
        let sums = queue.download(&x.iter().reduce_by_key(queue, keys, op::Sum)?)?;
        Ok(sums.into_iter().map(|(_, sum)| sum).collect())
    });
}

#[test]
fn a_recorded_scan_is_right_again_after_a_replay_that_failed() {
    run(Config::new().dirty_memory(), |driver| {
        let queue = Queue::best().unwrap();
        configure(&queue, Settings::new().path(Path::Portable).group_size(64)).unwrap();
        let ones = queue.filled(1u32, LONG).unwrap();
        let mut sums = queue.zeroed::<u32>(LONG).unwrap();
        // SAFETY: a scan is sound for any contents, and the buffers are the test's own.
        let scan = unsafe {
            CommandBuffer::record(&queue, |queue| {
                queue.fill(&mut sums, 0)?;
                ones.iter().scan_into(queue, &mut sums, op::Sum)
            })
        };
        let scan = scan.unwrap();
        let replay = || {
            let outcome = scan.replay(&queue).and_then(|()| queue.download(&sums));
            queue.finish().and(outcome)
        };
        replay().unwrap();
        driver.inject(Fault::any_command().after(1));
        assert!(replay().is_err());
        assert!(replay().unwrap().into_iter().eq(1..=LONG as u32));
    });
}

#[test]
fn work_on_segments_ends_in_an_error() {
    fail_each(20_001, |queue, mut x| {
        let offsets = queue.upload(&[0u32, 7, 7, 12_000, 20_001])?;
        x.sort_by_segment(queue, &offsets)?;
        queue.download(&x.iter().reduce_by_segment(queue, &offsets, op::Sum)?)
    });
}

#[test]
fn a_union_and_a_histogram_of_it_end_in_an_error() {
    fail_each(20_001, |queue, x| {
        let both = x.union(queue, &queue.zeroed(9_000)?)?;
        let counts = both.iter().histogram_with_edges(queue, &[0, 9, 1 << 31])?;
        Ok(queue.download(&counts)?.iter().map(|&n| n as u32).collect())
    });
}

#[test]
fn a_scattered_sum_ends_in_an_error() {
    fail_each(2_001, |queue, x| {
        // The output is long enough for a hash table.
        let mut sums = queue.zeroed::<u32>(1 << 20)?;
        (x.iter().map(|x| (x >> 12, x >> 20))).scatter_add(queue, &mut sums)?;
        queue.download(&sums)
    });
}

#[test]
fn bad_input_is_not_blamed_on_a_later_call_if_the_last_launch_is_refused() {
    run(Config::new(), |driver| {
        let queue = Queue::best().unwrap();
        configure(&queue, Settings::new().path(Path::Portable).group_size(64)).unwrap();
        let ones = queue.filled(1u32, LONG).unwrap();
        let by_segment = |is_bad: bool, out: &mut Buffer<u32>| {
            let offsets = queue.upload(&[u32::from(is_bad), LONG as u32])?;
            ones.iter()
                .reduce_by_segment_into(&queue, &offsets, out, op::Sum)
        };
        let by_index = |is_bad: bool, out: &mut Buffer<u32>| {
            let terms = ones.iter().map(|one| (one * u32::from(is_bad), one));
            terms.scatter_add(&queue, out)
        };
        type Sum<'a> = &'a dyn Fn(bool, &mut Buffer<u32>) -> Result<()>;
        let sums: [(Sum<'_>, _); 2] = [(&by_segment, "start at 1"), (&by_index, "index 1")];
        for (sum, cause) in sums {
            let [mut first, mut bad, mut good] = [(); 3].map(|()| queue.upload(&[0]).unwrap());
            // This also runs the checks, whose launches must not be the ones refused.
            sum(false, &mut first).unwrap();
            driver.inject(Fault::call("clEnqueueNDRangeKernel").after(1).always());
            assert!(sum(true, &mut bad).is_err());
            driver.clear_faults();
            assert!(queue.finish().unwrap_err().to_string().contains(cause));
            sum(false, &mut good).unwrap();
            assert_eq!(queue.download(&good).unwrap(), [LONG as u32]);
        }
    });
}
