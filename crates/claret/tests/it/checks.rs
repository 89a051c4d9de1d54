//! The checks of a driver's commands, on drivers that report success and write wrong data.

use std::sync::atomic::{AtomicUsize, Ordering};

use claret::checks::{Check, Outcome, Suite, compare};
use claret::image::Rgba;
use claret::{CommandBuffer, Device, ErrorKind, Image2d, Queue, RectLayout, UserEvent, sys};
use fake_driver::{Config, Fault, run};
use skips::{Need, lacks};

use crate::common::{assert_error, queue};

fn untested() -> Config {
    Config::new().untested().dirty_memory()
}

fn outcome_of(operation: &str) -> Outcome {
    let suite = Suite::new(&Device::best().unwrap()).only(|name| name == operation);
    suite.findings().next().unwrap().outcome
}

/// Writes, copies and reads a column of a grid that is two wide.
fn assert_rectangles_work(queue: &Queue) {
    let (left, packed) = (RectLayout::rows(2), RectLayout::PACKED);
    let right = left.at([1, 0]);
    let mut grid = queue.upload(&[9u8; 6]).unwrap();
    (queue.write_rect(&mut grid, left, &[1, 2, 3], packed, [1, 3])).unwrap();
    (queue.copy_rect_within(&mut grid, right, left, [1, 3])).unwrap();
    let mut column = [0; 3];
    (queue.read_rect(&grid, right, &mut column, packed, [1, 3])).unwrap();
    assert_eq!(column, [1, 2, 3]);
}

#[test]
fn wrong_fills_are_done_another_way_in_new_memory_and_recordings_too() {
    run(untested().dropping("clEnqueueFillBuffer"), |driver| {
        let queue = queue();
        let calls = driver.calls_during(|| {
            let mut numbers = queue.zeroed::<u32>(100_000).unwrap();
            assert_eq!(queue.download(&numbers).unwrap(), [0; 100_000]);
            // SAFETY: a fill is sound at any time.
            let recorded = unsafe { CommandBuffer::record(&queue, |it| it.fill(&mut numbers, 7)) };
            recorded.unwrap().replay(&queue).unwrap();
            assert_eq!(queue.download(&numbers).unwrap(), [7; 100_000]);
        });
        assert!(!calls.iter().any(|call| call.contains("Fill")), "{calls:?}");
        assert_eq!(outcome_of("fills"), Outcome::WorkedAround);
    });
}

#[test]
fn apples_fills_are_never_trusted() {
    run(Config::new().apple(), |driver| {
        let queue = queue();
        let sevens = queue.filled(7u8, 5).unwrap();
        assert_eq!(queue.download(&sevens).unwrap(), [7; 5]);
        assert_eq!(driver.calls("clEnqueueFillBuffer"), 0);
    });
}

#[test]
fn a_fill_that_is_wrong_in_every_way_is_an_error_that_names_the_driver() {
    let config = untested().dropping("clEnqueueFillBuffer");
    run(config.dropping("clEnqueueCopyBuffer"), |_| {
        let queue = queue();
        let words = ["fills", "0.0 untested", queue.device().platform().name()];
        let zeros = queue.zeroed::<u8>(4).and_then(|it| queue.download(&it));
        assert_error(zeros, ErrorKind::WrongResult, &words);
        assert!(!Suite::new(queue.device()).passes());
    });
}

#[test]
fn wrong_rectangles_go_a_row_at_a_time() {
    for call in [
        "clEnqueueWriteBufferRect",
        "clEnqueueReadBufferRect",
        "clEnqueueCopyBufferRect",
    ] {
        run(untested().dropping(call), |_| {
            assert_rectangles_work(&queue());
            assert_eq!(outcome_of("rectangles"), Outcome::WorkedAround);
        });
    }
}

#[test]
fn wrong_copies_of_images_go_through_the_host() {
    for call in ["clEnqueueCopyImageToBuffer", "clEnqueueCopyBufferToImage"] {
        run(untested().dropping(call), |_| {
            if lacks(Need::Images) {
                return;
            }
            let (queue, pixels) = (queue(), [[1, 2, 3, 4], [5, 6, 7, 8]]);
            let mut image = Image2d::<Rgba<u8>>::new(queue.context(), [2, 1]).unwrap();
            let (source, mut target) = (queue.upload(&pixels).unwrap(), queue.zeroed(2).unwrap());
            queue.copy_buffer_to_image(&mut image, &source).unwrap();
            queue.copy_image_to_buffer(&mut target, &image).unwrap();
            assert_eq!(queue.download(&target).unwrap(), pixels);
        });
    }
}

#[test]
fn wrong_fills_of_images_are_refused_and_new_images_are_still_zero() {
    run(untested().dropping("clEnqueueFillImage"), |driver| {
        if lacks(Need::Images) {
            return;
        }
        let queue = queue();
        let mut image = Image2d::<Rgba<u8>>::new(queue.context(), [2, 1]).unwrap();
        let read = || assert_eq!(queue.download_image(&image).unwrap(), [[0; 4]; 2]);
        assert!(driver.calls_during(read).contains(&"clEnqueueWriteImage"));
        let filled = queue.fill_image(&mut image, [1; 4]);
        assert_error(filled, ErrorKind::WrongResult, &["fills of images"]);
    });
}

#[test]
fn a_sound_driver_is_checked_once_and_keeps_its_own_calls() {
    run(untested(), |driver| {
        assert_rectangles_work(&queue());
        let mut calls = driver.calls_during(|| {
            let queue = queue();
            assert_rectangles_work(&queue);
            queue.filled(1u8, 4).unwrap();
        });
        calls.retain(|call| call.ends_with("Rect") || call.contains("Fill"));
        assert_eq!(calls.len(), 4, "{calls:?}");
    });
}

#[test]
fn a_tested_driver_is_not_checked() {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return skips::skip!("no driver is tested on this system");
    }
    let config = (untested().answer(sys::CL_PLATFORM_NAME, b"NVIDIA CUDA\0"))
        .answer(sys::CL_DRIVER_VERSION, b"580.178\0");
    run(config, |driver| {
        let calls = driver.calls_during(|| assert!(Suite::new(queue().device()).passes()));
        assert!(!calls.iter().any(|call| call.starts_with("clEnqueue")));
    });
}

#[test]
fn a_check_does_not_wait_for_a_queue_that_waits_for_the_host() {
    run(untested(), |_| {
        let queue = queue();
        let (gate, rows) = (
            UserEvent::new(queue.context()).unwrap(),
            RectLayout::rows(2),
        );
        let mut grid = queue.upload(&[1u8, 2, 3, 4]).unwrap();
        queue.after([gate.event()]).barrier().unwrap();
        (queue.copy_rect_within(&mut grid, rows.at([1, 0]), rows, [1, 2])).unwrap();
        gate.complete().unwrap();
        assert_eq!(queue.download(&grid).unwrap(), [1, 1, 3, 3]);
    });
}

#[test]
fn whichever_call_or_command_of_a_check_fails_a_sound_driver_is_not_condemned() {
    run(untested(), |driver| {
        let (queue, mut number) = (queue(), 0);
        for fault in [Fault::any_call(), Fault::any_command()] {
            let fault = fault.status(sys::CL_OUT_OF_RESOURCES);
            let outcomes = driver.fail_in_turn(fault, || {
                number += 1;
                let check = Check::new(format!("job {number}"), "", ["usual", "other"], |on, _| {
                    compare("a fill", &on.download(&*on.filled(1u8, 2)?)?, &[1, 1])
                });
                let first = check.choose(&queue);
                (first, check)
            });
            assert!(outcomes.iter().any(|(_, (first, _))| first.is_err()));
            for (function, (first, check)) in outcomes {
                assert_ne!(first.ok(), Some(1), "{function}");
                assert_eq!(check.choose(&queue).unwrap(), 0, "{function}");
            }
        }
    });
}

#[test]
fn threads_that_need_one_check_share_one_run() {
    run(untested(), |_| {
        static RUNS: AtomicUsize = AtomicUsize::new(0);
        let check = Check::new("sleeping", "", ["badly", "well"], |_, way| {
            RUNS.fetch_add(1, Ordering::Relaxed);
            std::thread::sleep(std::time::Duration::from_millis(20));
            compare("the way", &[way], &[1])
        });
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(check.choose(&queue()).unwrap(), 1));
            }
        });
        assert_eq!(RUNS.load(Ordering::Relaxed), 2);
    });
}

#[cfg(feature = "ndarray")]
#[test]
fn an_array_is_reordered_on_the_host_if_the_kernel_is_miscompiled() {
    let config = untested().discrete_gpu();
    let (read, misread) = ("source[reads[k]]", "source[0]");
    run(config.miscompiling("void reorder", read, misread), |_| {
        let queue = queue();
        let grid = ndarray::Array2::from_shape_fn((200, 300), |(y, x)| (300 * y + x) as u32);
        let transposed = queue.upload_array(&grid.t()).unwrap();
        assert_eq!(queue.download_array(&transposed).unwrap(), grid.t());
        let outcome = outcome_of("reordering arrays of 4-byte words");
        assert_eq!(outcome, Outcome::WorkedAround);
    });
}
