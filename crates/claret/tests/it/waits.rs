//! Waits for brief launches, which NVIDIA's driver ends sooner without an event.

use claret::{Buffer, ErrorKind, Kernel, Queue, Shape};
use fake_driver::{Config, Driver, Fault};

use crate::common::{kernel, nvidia, queue};

/// Adds 1 to each element in each launch.
fn launch(add: &Kernel, queue: &Queue, x: &mut Buffer<u32>, are_brief: &[bool]) {
    for &is_brief in are_brief {
        let shape = Shape::items(x.len());
        let shape = if is_brief { shape.brief() } else { shape };
        // SAFETY: the arguments match, and there is an item for each element.
        unsafe { add.launch(queue, shape, (&mut *x, 1u32)) }.unwrap();
    }
}

/// Whether `finish` polls after those launches.
fn polls(driver: &Driver, are_brief: &[bool]) -> bool {
    let queue = queue();
    let (add, mut x) = (kernel(&queue, "add"), queue.upload(&[0u32; 4]).unwrap());
    queue.finish().unwrap();
    launch(&add, &queue, &mut x, are_brief);
    let calls = driver.calls_during(|| queue.finish().unwrap());
    assert_eq!(queue.download(&x).unwrap(), [are_brief.len() as u32; 4]);
    calls.contains(&"clGetEventInfo")
}

#[test]
fn a_wait_is_left_to_nvidias_driver_only_behind_a_few_launches_that_are_all_brief() {
    fake_driver::run(nvidia().discrete_gpu(), |driver| {
        assert!(!polls(driver, &[true, true]));
        assert!(polls(driver, &[false, true]));
        assert!(polls(driver, &[true, false]));
        assert!(!polls(driver, &[true; 64]));
        assert!(polls(driver, &[true; 65]));
    });
}

#[test]
fn a_wait_polls_behind_brief_launches_on_other_gpus() {
    let config = (Config::new().discrete_gpu()).without_extension("cl_nv_compiler_options");
    fake_driver::run(config, |driver| {
        assert!(polls(driver, &[true]));
    });
}

#[test]
fn a_brief_launch_that_fails_spoils_its_results() {
    for finishes in [false, true] {
        fake_driver::run(nvidia().discrete_gpu(), |driver| {
            let queue = queue();
            let (add, mut x) = (kernel(&queue, "add"), queue.upload(&[0u32; 4]).unwrap());
            queue.finish().unwrap();
            driver.inject(Fault::command("clEnqueueNDRangeKernel"));
            launch(&add, &queue, &mut x, &[true]);
            match finishes {
                true => assert!(queue.finish().is_err()),
                false => assert!(queue.download(&x).is_err()),
            }
            assert_eq!(queue.download(&x).unwrap_err().kind(), ErrorKind::Poisoned);
        });
    }
}

#[test]
fn a_finish_on_another_thread_does_not_hide_the_failure_of_a_brief_launch() {
    fake_driver::run(nvidia().discrete_gpu(), |driver| {
        let queue = queue();
        let (add, mut x) = (kernel(&queue, "add"), queue.zeroed(4).unwrap());
        let is_missed = move |queue: &Queue| {
            queue.fill(&mut x, 0).unwrap();
            driver.inject(Fault::command("clEnqueueNDRangeKernel"));
            launch(&add, queue, &mut x, &[true]);
            queue.download(&x).is_ok()
        };
        std::thread::scope(|scope| {
            let tries = std::iter::repeat_n(&queue, 600).map(is_missed);
            let missed = scope.spawn(|| tries.filter(|&is_missed| is_missed).count());
            while !missed.is_finished() {
                let _ = queue.finish();
            }
            assert_eq!(missed.join().unwrap(), 0);
        });
    });
}
