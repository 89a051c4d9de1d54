//! Vendors' drivers that only the fake driver can play here.

use std::time::{Duration, Instant};

use claret::{ErrorKind, Queue, sys};
use fake_driver::Config;

use crate::common::{assert_error, queue};

#[test]
#[cfg(target_pointer_width = "64")]
fn a_launch_that_a_gpu_driver_would_cut_to_32_bits_is_refused() {
    use claret::{Program, Shape};

    // Rusticl, PoCL and clvk give this vendor id on one of NVIDIA's cards.
    let (vendor, nvidia) = (sys::CL_DEVICE_VENDOR_ID, 0x10DEu32.to_ne_bytes());
    for config in [
        Config::new().amd(),
        Config::new().amd().answer(vendor, nvidia),
    ] {
        fake_driver::run(config, |driver| {
            let queue = queue();
            let source = "kernel void last(global ulong *id) { *id = get_global_id(0); }";
            let program = Program::builder().text("last.cl", source);
            let last = program
                .build(queue.context())
                .unwrap()
                .kernel("last")
                .unwrap();
            let mut id = queue.upload(&[0u64]).unwrap();
            let most = u32::MAX as usize;
            // SAFETY: the one launch that runs has one item.
            let mut launch = |shape: Shape| unsafe { last.launch(&queue, shape, (&mut id,)) };
            for shape in [
                Shape::items(most + 2),
                Shape::items([1, most + 1]),
                Shape::items(1).offset(most),
            ] {
                assert_error(launch(shape), ErrorKind::InvalidInput, &["32 bits"]);
            }
            assert_eq!(driver.calls("clEnqueueNDRangeKernel"), 0);
            launch(Shape::items(1).offset(7)).unwrap();
            assert_eq!(queue.download(&id).unwrap(), [7]);
        });
    }
}

#[test]
fn the_ticks_of_apple_silicon_become_nanoseconds() {
    const PAUSE: Duration = Duration::from_millis(50);
    fake_driver::run(Config::new().apple(), |_| {
        let queue = Queue::builder(queue().context())
            .profiling()
            .build()
            .unwrap();
        let mut x = queue.upload(&[0u32]).unwrap();
        let mut write_time = || {
            let write = queue.record(|queue| queue.write(&mut x, &[1]));
            write.unwrap().times().unwrap().ended
        };
        let (start, first) = (Instant::now(), write_time());
        std::thread::sleep(PAUSE);
        let between = write_time() - first;
        // The margins allow for the two clocks' rates. Ticks would be out by a factor of 42.
        assert!(
            PAUSE / 2 < between && between < start.elapsed() * 2,
            "{between:?}"
        );
    });
}

#[test]
fn clvk_is_never_given_two_maps_at_one_address() {
    let clvk = Config::new().answer(sys::CL_PLATFORM_NAME, "clvk\0");
    fake_driver::run(clvk, |_| {
        let queue = queue();
        let x = queue.upload(&[1u32, 2, 3]).unwrap();
        let (first, rest) = (queue.map(&x).unwrap(), x.slice(1..).unwrap());
        assert_error(queue.map(&x), ErrorKind::Mapped, &["from byte 0"]);
        assert_eq!(*queue.map(&rest).unwrap(), [2, 3]);
        drop(first);
        assert_eq!(*queue.map(&x).unwrap(), [1, 2, 3]);
    });
}
