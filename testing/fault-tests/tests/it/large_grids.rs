//! A CPU runs a large grid of a kernel in Rust as two launches.

use claret::ErrorKind;
use claret_kernel::prelude::*;
use fake_driver::{Config, Fault};
use skips::skip;

use crate::support::queue;

const LEN: usize = (1 << 19) + 1;

#[kernel]
fn increment(#[each] y: &mut u32) {
    *y += 1;
}

#[kernel]
fn look_up(#[each] y: &mut u32, x: &[u32]) {
    *y = x[*y as usize];
}

#[test]
fn an_output_is_poisoned_if_the_second_launch_is_refused() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        if !queue.device().is_cpu() {
            return skip!("this is about CPUs");
        }
        let x = queue.upload(&[7]).unwrap();
        for has_check in [false, true] {
            let mut y = queue.filled(1, LEN).unwrap();
            driver.inject(Fault::call("clEnqueueNDRangeKernel").after(1).always());
            let launched = match has_check {
                true => look_up(&queue, &mut y, &x),
                false => increment(&queue, &mut y),
            };
            driver.clear_faults();
            assert!(launched.is_err());
            // Every item of `look_up` is out of range, and the first part has run.
            assert_eq!(queue.finish().is_err(), has_check);
            assert_eq!(queue.download(&y).unwrap_err().kind(), ErrorKind::Poisoned);
        }
        let mut y = queue.filled(0, LEN).unwrap();
        look_up(&queue, &mut y, &x).unwrap();
        assert!(queue.download(&y).unwrap() == vec![7; LEN]);
    });
}

#[test]
fn the_second_launch_does_not_hide_a_failure_of_the_first() {
    #[kernel]
    fn ones(#[each] y: &mut u32) {
        *y = 1;
    }

    fake_driver::run(Config::new().dirty_memory(), |driver| {
        let queue = queue();
        // Another thread may see the failure at any time, such as between the launches.
        let tries = || {
            (0..300).filter(|_| {
                let mut y = queue.zeroed(LEN).unwrap();
                driver.inject(Fault::command("clEnqueueNDRangeKernel"));
                let launched = queue.record(|queue| ones(queue, &mut y));
                launched.is_ok() && queue.download(&y).is_ok()
            })
        };
        std::thread::scope(|scope| {
            let missed = scope.spawn(|| tries().count());
            while !missed.is_finished() {
                let _ = queue.finish();
            }
            assert_eq!(missed.join().unwrap(), 0);
        });
    });
}

#[test]
fn a_driver_without_offsets_runs_every_item() {
    fake_driver::run(Config::new().version(1, 0), |_| {
        let queue = queue();
        let mut y = queue.upload(&vec![1; LEN]).unwrap();
        increment(&queue, &mut y).unwrap();
        assert!(queue.download(&y).unwrap() == vec![2; LEN]);
    });
}
