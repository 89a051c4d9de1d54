//! Devices that are small, old or failing, and what the algorithms ask of a driver.

use claret::{ErrorKind, Queue};
use claret_algo::prelude::*;
use claret_algo::{Path, Settings, configure};
use fake_driver::{Config, Fault, run};
use skips::{Need, supported};

use crate::bad_input::assert_refused;
use crate::support::{assert_same, running, values};

fn on(config: Config, test: impl FnOnce(&Queue, &fake_driver::Driver)) {
    run(config, |driver| test(&Queue::best().unwrap(), driver));
}

/// Also when the real driver is NVIDIA's.
fn unknown_gpu() -> Config {
    Config::new()
        .discrete_gpu()
        .without_extension("cl_nv_compiler_options")
}

#[test]
fn f64_on_a_device_without_it_is_named_and_changes_nothing() {
    on(Config::new().no_doubles(), |queue, _| {
        let mut x = queue.upload(&[1.0f32, 2.0]).unwrap();
        let widened = x.update(queue, |x| (x.cast::<f64>() / 3.0).cast());
        assert_refused(widened, ErrorKind::Unsupported, "no f64");
        assert_eq!(x.iter().sum(queue).unwrap(), 3.0);
    });
}

#[test]
fn a_gpu_with_the_least_local_memory_selects_wide_elements() {
    let config = unknown_gpu().version(1, 2).dirty_memory();
    on(
        config.local_mem_size(1024).max_work_group_size(48),
        |queue, _| {
            assert_eq!(Path::of(queue).unwrap(), Path::Portable);
            let host = values::<u64>(1, 3000);
            let x = queue.upload(&host).unwrap();
            let kept = x
                .iter()
                .enumerate()
                .filter(|(_, x)| x.lt(1 << 63))
                .collect(queue)
                .unwrap();
            let expected: Vec<_> = (0..).zip(host).filter(|&(_, x)| x < 1 << 63).collect();
            assert_same(&queue.download(&kept).unwrap(), &expected, "1 KiB");
        },
    );
}

#[test]
fn one_pass_kernels_are_refused_on_an_unknown_gpu() {
    on(unknown_gpu(), |queue, _| {
        let forced = configure(queue, Settings::new().path(Path::OnePass));
        assert_refused(forced, ErrorKind::Unsupported, "could hang");
    });
}

#[test]
fn a_driver_before_1_2_is_refused_by_name() {
    on(Config::new().version(1, 1), |queue, _| {
        assert_refused(
            range(0u32..4).sum(queue),
            ErrorKind::Unsupported,
            "need OpenCL 1.2",
        );
    });
}

#[test]
fn running_out_of_memory_leaves_the_input_whole() {
    let host = values::<u32>(2, 1 << 18);
    on(
        Config::new().device_memory(3 << 19).lazy_allocation(),
        |queue, _| {
            let x = queue.upload(&host).unwrap();
            assert_refused(
                x.iter().scan(queue, op::Sum),
                ErrorKind::OutOfMemory,
                "memory",
            );
            assert_same(&queue.download(&x).unwrap(), &host, "after the failure");
        },
    );
}

#[test]
fn a_pipeline_with_new_captured_values_neither_builds_nor_allocates_nor_waits() {
    on(Config::new(), |queue, driver| {
        let x = queue.upload(&values::<u32>(3, 1000)).unwrap();
        let pipeline = |limit: u32| {
            let kept = x.iter().filter(|x| x.lt(limit)).collect(queue).unwrap();
            drop(kept.iter().reduce_on_device(queue, op::Sum).unwrap());
        };
        pipeline(5);
        let mut calls = driver.calls_during(|| pipeline(1 << 31));
        calls.retain(|&call| call != "clSetKernelArg");
        assert_eq!(calls, ["clEnqueueNDRangeKernel"; 2]);
    });
}

#[test]
fn a_failed_one_pass_kernel_does_not_spoil_the_next() {
    on(Config::new(), |queue, driver| {
        let one_pass = Settings::new().path(Path::OnePass).group_size(4);
        if supported(Need::WaitingGroups, configure(queue, one_pass)).is_none() {
            return;
        }
        let host = values::<u32>(4, 1000);
        let scan = || queue.download(&*queue.upload(&host)?.iter().scan(queue, op::Sum)?);
        let expected = running(host.iter().copied(), u32::wrapping_add);
        for fault in [Fault::call, Fault::command] {
            assert_same(&scan().unwrap(), &expected, "before");
            driver.inject(fault("clEnqueueNDRangeKernel"));
            assert!(scan().is_err());
            let _ = queue.finish();
            assert_same(&scan().unwrap(), &expected, "after");
        }
    });
}

#[test]
fn a_scan_that_fails_between_its_kernels_shows_no_old_memory() {
    on(Config::new(), |queue, driver| {
        const LEN: usize = 1 << 17;
        let scan = || {
            // The pool hands this memory out again.
            drop(queue.filled(7u32, LEN).unwrap());
            let mut sums = queue.zeroed::<u32>(LEN).unwrap();
            let _ = range(0..LEN as u32).scan_into(queue, &mut sums, op::Sum);
            queue.download(&sums)
        };
        for (_, sums) in driver.fail_in_turn(Fault::call("clEnqueueNDRangeKernel"), scan) {
            assert_same(&sums.unwrap(), &[0; LEN], "after the failure");
        }
    });
}
