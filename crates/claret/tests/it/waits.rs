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
        assert!(polls(driver, &[true; 100]));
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
