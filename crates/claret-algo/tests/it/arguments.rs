//! Chains that use more values and buffers than a kernel has arguments.

use claret::{CommandBuffer, Queue};
use claret_algo::prelude::*;
use fake_driver::{Config, run};

use crate::bad_input::assert_invalid;
use crate::support::queue;

/// A device whose kernels take this many bytes of arguments.
fn taking_bytes(bytes: usize) -> Config {
    Config::new().answer(
        claret::sys::CL_DEVICE_MAX_PARAMETER_SIZE,
        bytes.to_ne_bytes(),
    )
}

/// Hashes 1, 2 and 3 with these salts, on the device and on the host.
fn assert_hashes(queue: &Queue, salts: &[u32]) {
    let hash = |x| {
        salts
            .iter()
            .fold(x, |x: Expr<u32>, &salt| x.rotate_left(constant(5)) ^ salt)
    };
    let found = range(1u32..4).map(hash).collect(queue).unwrap();
    let expected = [1u32, 2, 3].map(|x| salts.iter().fold(x, |x, salt| x.rotate_left(5) ^ salt));
    assert_eq!(queue.download(&found).unwrap(), expected);
}

#[test]
fn equal_values_are_passed_once_and_others_cost_one_more_build() {
    run(Config::new(), |driver| {
        let queue = Queue::best().unwrap();
        assert_hashes(&queue, &[[7, 9]; 40].concat());
        let builds = driver.calls("clBuildProgram");
        let before = driver.calls("clSetKernelArg");
        assert_hashes(&queue, &[[20, 21]; 40].concat());
        assert!(driver.calls("clSetKernelArg") - before < 8);
        assert_eq!(driver.calls("clBuildProgram"), builds);

        // Each of these has another pattern of equal values.
        for period in 3..12 {
            assert_hashes(&queue, &Vec::from_iter((0..80).map(|at| at % period)));
        }
        assert_eq!(driver.calls("clBuildProgram"), builds + 1);

        // A few values never shape a build.
        assert_hashes(&queue, &[5, 5, 5]);
        assert_hashes(&queue, &[5, 6, 7]);
        assert_eq!(driver.calls("clBuildProgram"), builds + 2);
    });
}

#[test]
fn more_values_than_the_device_takes_go_through_a_buffer_also_in_a_recording() {
    run(taking_bytes(1024), |_| {
        let (queue, count) = (&Queue::best().unwrap(), 130);
        let mut x = queue.upload(&[1u32, 2]).unwrap();
        let add_all =
            |first| move |x| (first..first + count).fold(x, |x: Expr<u32>, term| x + term);
        x.update(queue, add_all(0)).unwrap();
        // SAFETY: a map is sound for any contents, and the buffer is the test's own.
        let recording =
            unsafe { CommandBuffer::record(queue, |queue| x.update(queue, add_all(10))) };
        let recording = recording.unwrap();
        x.update(queue, add_all(100)).unwrap();
        recording.replay(queue).unwrap();
        let total = 3 * (0..count).sum::<u32>() + 110 * count;
        assert_eq!(queue.download(&x).unwrap(), [1 + total, 2 + total]);
    });
}

#[test]
fn a_buffer_that_is_used_many_times_is_passed_once() {
    let queue = queue();
    let tables = [[1u32, 2, 3, 0], [2, 0, 3, 1]].map(|it| queue.upload(&it).unwrap());
    macro_rules! follow {
        ($chain:expr; $($table:expr),*) => { $chain$(.gather_or($table, 0))* };
    }
    let walk = |a: &claret::Slice<u32>, b: &claret::Slice<u32>| {
        let steps = follow!(range(0u32..4); a, b, a, a, b, a, a, a, b, b, a, b, a);
        queue.download(&steps.collect(queue).unwrap()).unwrap()
    };
    // The program that passes `a` and `b` as one must not serve the second call.
    assert_eq!(walk(&tables[0], &tables[0]), [1, 2, 3, 0]);
    let (a, b) = (|at: u32| (at + 1) % 4, |at: u32| [2, 0, 3, 1][at as usize]);
    let expected = [0, 1, 2, 3].map(|at| a(b(a(b(b(a(a(a(b(a(a(b(a(at))))))))))))));
    assert_eq!(walk(&tables[0], &tables[1]), expected);
}

#[test]
fn more_buffers_than_the_device_takes_are_refused() {
    run(taking_bytes(256), |_| {
        let queue = Queue::best().unwrap();
        let [a, b, c, d] = [(); 4].map(|()| queue.zeroed::<u32>(1).unwrap());
        let rows = a.iter().zip(&b).zip(&c).zip(&d);
        assert_invalid(rows.collect(&queue), "the chain uses 8 buffers");
        // Uses of one buffer count once.
        let sum = a
            .iter()
            .zip(&a)
            .zip(&a)
            .zip(&a)
            .map(|(((a, b), c), d)| a + b + c + d + 1);
        assert_eq!(queue.download(&sum.collect(&queue).unwrap()).unwrap(), [1]);
    });
}
