//! The checks before a kernel's first use, on a played driver whose compiler gets some lines wrong.

use std::f32::consts::TAU;
use std::fmt::Debug;

use claret::{CommandBuffer, DeviceArray, ErrorKind, Queue, Result, sys};
use claret_math::{Fft, Matmul};
use fake_driver::{Config, run};
use num_complex::Complex32;

/// The kind of device and the number of its compute units decide which kernels run, and how their
/// loads and stores are spelt.
fn untested() -> Config {
    (Config::new().untested())
        .answer(sys::CL_DEVICE_TYPE, sys::CL_DEVICE_TYPE_CPU.to_ne_bytes())
        .answer(sys::CL_DEVICE_MAX_COMPUTE_UNITS, 2u32.to_ne_bytes())
}

/// A kernel's first buffer is its output. Stores of aligned vectors are not dropped.
fn dropping_stores(config: Config, when: &'static str) -> Config {
    config.miscompiling(when, " b0[v", " if (0) b0[v")
}

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T>, words: &str) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::WrongResult, "{error}");
    assert!(error.to_string().contains(words), "{error}");
}

fn ones(queue: &Queue, shape: &[usize]) -> DeviceArray<f32> {
    DeviceArray::upload(queue, shape, &vec![1.0; shape.iter().product()]).unwrap()
}

fn assert_multiplies(queue: &Queue, [rows, depth, columns]: [usize; 3]) {
    let product = ones(queue, &[rows, depth]).matmul(queue, ones(queue, &[depth, columns]));
    let product = queue.download(&product.unwrap()).unwrap();
    assert!(product.iter().all(|&sum| sum == depth as f32));
}

/// The spectrum of an impulse at position 1 goes once round the unit circle.
fn assert_transforms(queue: &Queue, len: usize) {
    let mut impulse = vec![0.0f32; len];
    impulse[1] = 1.0;
    let spectrum = queue.upload(&impulse).unwrap().fft(queue, [0]).unwrap();
    for (k, z) in queue.download(&spectrum).unwrap().into_iter().enumerate() {
        let expected = Complex32::cis(-TAU * k as f32 / len as f32);
        assert!((z - expected).norm() < 1e-5, "{z} at {k} of {len}");
    }
}

#[test]
fn a_product_whose_kernel_is_miscompiled_takes_another() {
    let with_tiles = "local float";
    for (config, kernel, sizes) in [
        (untested(), with_tiles, [40, 40, 41]),
        (untested().discrete_gpu(), with_tiles, [40, 40, 41]),
        (untested(), "matmul_thin", [1, 3, 1]),
        (untested(), "matmul_dots", [40, 40, 1]),
    ] {
        run(dropping_stores(config, kernel), |driver| {
            assert_multiplies(&Queue::best().unwrap(), sizes);
            assert!(driver.calls("clBuildProgram") > 1);
        });
    }
}

#[test]
fn a_product_that_no_kernel_gets_right_is_refused_and_writes_nothing() {
    // The second is so long that any kernel splits its sum.
    for (kernel, depth) in [("matmul_", 3), ("matmul_add_parts", 40_000)] {
        run(dropping_stores(untested(), kernel), |driver| {
            let queue = Queue::best().unwrap();
            let (left, right) = (ones(&queue, &[2, depth]), ones(&queue, &[depth]));
            let mut result = queue.upload(&[7.0, 8.0]).unwrap();
            let mut multiply = || left.matmul_into(&queue, &right, &mut result);
            let words = "0.0 untested fails claret's check of matrix products of f32";
            assert_refused(multiply(), words);
            let calls = driver.calls_during(|| assert_refused(multiply(), words));
            assert!(!calls.contains(&"clEnqueueNDRangeKernel"));
            assert_eq!(queue.download(&result).unwrap(), [7.0, 8.0]);
        });
    }
}

#[test]
fn each_element_type_has_a_check_of_its_own() {
    // Only the imaginary parts are lost.
    let config = untested().miscompiling("matmul_", " (b0 + v", " if (0) (b0 + v");
    run(config, |_| {
        let queue = Queue::best().unwrap();
        assert_multiplies(&queue, [1, 3, 1]);
        let z = queue.upload(&[Complex32::I; 3]).unwrap();
        assert_refused(z.matmul(&queue, &z), "products of Complex<f32>");
    });
}

#[test]
fn a_transform_with_a_wrong_twiddle_or_a_dropped_store_is_refused() {
    let wrong_twiddles = untested().miscompiling("fft_pass", " b2[v", " b2[0 * v");
    for config in [wrong_twiddles, dropping_stores(untested(), "fft_pass")] {
        run(config, |_| {
            let queue = Queue::best().unwrap();
            // One pass, Bluestein's algorithm, and several passes.
            for len in [6, 37, 1 << 14] {
                let spectrum = ones(&queue, &[len]).fft(&queue, [0]);
                assert_refused(spectrum, "check of Fourier transforms of f32");
            }
        });
    }
}

#[test]
fn a_long_real_transform_is_refused_only_if_no_kernel_can_end_it() {
    let len = 1 << 14;
    for kernel in ["fft_crop", "fft_unpair"] {
        run(dropping_stores(untested(), kernel), |_| {
            let queue = Queue::best().unwrap();
            assert_transforms(&queue, len);
            let spectrum = ones(&queue, &[len]).rfft(&queue, [0]).unwrap();
            assert_eq!(queue.download(&spectrum).unwrap()[0].re, len as f32);
            // Columns cannot be read in pairs.
            if kernel == "fft_crop" {
                let spectrum = ones(&queue, &[len, 2]).rfft(&queue, [0]);
                assert_refused(spectrum, "keeping the first results");
            }
        });
    }
}

#[test]
fn a_transform_whose_radix_is_miscompiled_takes_smaller_ones() {
    // The cosine of a sixteenth of a turn, which is off by a thousandth.
    let config = untested().miscompiling("fft_pass", "0.9238795", "0.9248795");
    run(config, |driver| {
        assert_transforms(&Queue::best().unwrap(), 256);
        assert_eq!(driver.calls("clBuildProgram"), 2);
    });
}

#[test]
fn a_check_runs_once_and_in_the_program_that_the_call_then_runs() {
    for config in [untested(), untested().discrete_gpu()] {
        run(config, |driver| {
            let queue = Queue::best().unwrap();
            let work = || {
                assert_multiplies(&queue, [40, 24, 40]);
                assert_transforms(&queue, 60);
            };
            work();
            let launches = driver.calls("clEnqueueNDRangeKernel");
            assert!(launches >= 4);
            work();
            assert_eq!(driver.calls("clEnqueueNDRangeKernel"), launches + 2);
            assert_eq!(driver.calls("clBuildProgram"), 2);
        });
    }
}

#[test]
fn a_right_driver_passes_with_transposes_columns_and_real_results() {
    run(untested().discrete_gpu(), |driver| {
        let queue = Queue::best().unwrap();
        for side in [40, 41] {
            let x = ones(&queue, &[side, side]);
            x.t().matmul(&queue, x.t()).unwrap();
        }
        // A check that failed would have cost the build of another way.
        assert_eq!(driver.calls("clBuildProgram"), 2);
        ones(&queue, &[19, 3]).irfft(&queue, [0], 37).unwrap();
        assert_eq!(driver.calls("clBuildProgram"), 5);
    });
}

#[test]
fn no_check_runs_where_none_is_needed() {
    run(Config::new(), |driver| {
        let queue = Queue::best().unwrap();
        assert_multiplies(&queue, [2, 3, 2]);
        assert_transforms(&queue, 6);
        assert_eq!(driver.calls("clEnqueueNDRangeKernel"), 2);
    });
}

#[test]
fn a_check_is_no_part_of_a_recording() {
    run(untested(), |_| {
        let queue = Queue::best().unwrap();
        let (x, mut sum) = (ones(&queue, &[1, 3]), ones(&queue, &[1, 1]));
        // SAFETY: a product is sound on any contents.
        let recorded =
            unsafe { CommandBuffer::record(&queue, |it| x.matmul_into(it, x.t(), &mut sum)) };
        let recorded = recorded.unwrap();
        assert_eq!(recorded.len(), 1);
        recorded.replay(&queue).unwrap();
        assert_eq!(queue.download(&sum).unwrap(), [3.0]);
    });
}
