//! The bugs of AMD's and Apple's drivers.

use std::ptr::{null, null_mut};

use claret_sys::*;
use fake_driver::{Config, run};

use crate::rig::*;

#[test]
#[cfg(target_pointer_width = "64")]
fn amd_cuts_a_launch_to_32_bits_unless_it_has_a_group_size() {
    run(Config::new().amd(), |_| {
        let rig = Rig::new();
        let buffer = rig.buffer(0);
        let (kernel, items) = (rig.group_size_kernel(buffer), (1 << 32) + 3);
        let with_group = rig.launch(kernel, items, Some(1));
        assert_eq!(with_group, CL_INVALID_GLOBAL_WORK_SIZE);
        ok(rig.launch(kernel, items, None));
        assert_eq!(rig.read(buffer), Ok([1, 1, 1, 0]));
    });
}

#[test]
fn on_amd_only_the_status_of_an_event_outlives_its_queue() {
    run(Config::new().amd(), |driver| {
        let rig = Rig::new();
        let buffer = rig.buffer(0);
        let queue = unsafe { cl().clCreateCommandQueue(rig.context, rig.device, 0, null_mut()) };
        let event = rig.write(queue, buffer, &[1; 4], &[]).unwrap();
        ok(unsafe { cl().clRetainCommandQueue(queue) });
        ok(unsafe { cl().clReleaseCommandQueue(queue) });
        ok(wait(event));
        ok(unsafe { cl().clReleaseCommandQueue(queue) });
        assert_eq!(status_of(event), CL_COMPLETE);
        assert!(driver.take_violations().is_empty());

        ok(wait(event));
        assert_violation(driver, "clWaitForEvents uses an event whose queue");
        rig.write(rig.queue, buffer, &[2; 4], &[event]).unwrap();
        assert_violation(driver, "clEnqueueWriteBuffer uses an event whose queue");
    });
}

#[test]
fn apple_fills_wrongly_unless_asked_for_an_event() {
    run(Config::new().apple(), |_| {
        let rig = Rig::new();
        let (buffer, mut event) = (rig.buffer(0), null_mut());
        let fill = |event| {
            let pattern = const { &[7u8] }.as_ptr().cast();
            ok(unsafe {
                cl().clEnqueueFillBuffer(rig.queue, buffer, pattern, 1, 0, 4, 0, null(), event)
            });
            rig.read(buffer)
        };
        assert_eq!(fill(null_mut()), Ok([!7; 4]));
        assert_eq!(fill(&raw mut event), Ok([7; 4]));
        rig.own(event, Core::clReleaseEvent);
    });
}
