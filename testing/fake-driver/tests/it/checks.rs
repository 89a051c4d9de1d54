//! Counting, and the rules that the caller must keep.

use std::ptr::null_mut;

use claret_sys::*;
use fake_driver::{Config, Counts, Kind, run};
use skips::skip;

use crate::rig::*;

#[test]
fn calls_reach_the_real_driver_and_are_counted() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let buffer = rig.buffer(0);
        let kernel = rig.group_size_kernel(buffer);
        let calls = driver.calls_during(|| {
            ok(rig.launch(kernel, 4, Some(2)));
            assert_eq!(rig.read(buffer), Ok([2; 4]));
        });
        assert_eq!(calls, ["clEnqueueNDRangeKernel", "clEnqueueReadBuffer"]);
        assert_eq!(driver.calls("clCreateBuffer"), 1);

        ok(unsafe { cl().clRetainKernel(kernel) });
        assert_eq!(driver.references(kernel), 2);
        ok(unsafe { cl().clReleaseKernel(kernel) });
        assert_eq!(
            driver.counts(Kind::Kernel),
            Counts {
                created: 1,
                retained: 1,
                released: 1,
                alive: 1
            }
        );
    });
}

#[test]
fn a_released_object_cannot_be_used_released_or_launched_with() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let buffer = rig.unowned_buffer(4).unwrap();
        let kernel = rig.group_size_kernel(buffer);
        ok(unsafe { cl().clReleaseMemObject(buffer) });

        assert_eq!(rig.read(buffer), Err(CL_INVALID_MEM_OBJECT));
        assert_violation(driver, "after its last release");
        assert_ne!(unsafe { cl().clReleaseMemObject(buffer) }, CL_SUCCESS);
        assert_violation(driver, "once too often");
        assert_eq!(rig.launch(kernel, 4, None), CL_INVALID_KERNEL_ARGS);
        assert_violation(driver, "argument 0 has been released");
    });
}

#[test]
fn a_handle_that_a_query_gives_can_be_retained_again() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let mut source = c"kernel void k() {}".as_ptr();
        let program = unsafe {
            cl().clCreateProgramWithSource(
                rig.context,
                1,
                &mut source,
                std::ptr::null(),
                null_mut(),
            )
        };
        let kernel = rig.kernel(program).unwrap();
        ok(unsafe { cl().clReleaseProgram(program) });
        info(Core::clGetKernelInfo, kernel, CL_KERNEL_PROGRAM).unwrap();
        if unsafe { cl().clRetainProgram(program) } != CL_SUCCESS {
            return skip!("the real driver refuses a handle after its last release");
        }
        assert_eq!(driver.references(program), 1);
        ok(unsafe { cl().clReleaseProgram(program) });
    });
}

#[test]
fn nothing_that_a_command_behind_an_unset_user_event_uses_is_released() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let [early, held, unused, late] = [(); 4].map(|()| rig.unowned_buffer(4).unwrap());
        let release = |buffer| ok(unsafe { cl().clReleaseMemObject(buffer) });
        let gate = rig.own(
            unsafe { cl().clCreateUserEvent(rig.context, null_mut()) },
            Core::clReleaseEvent,
        );
        release(early);
        rig.write(rig.queue, late, b"data", &[gate]).unwrap();
        rig.write(rig.queue, held, b"data", &[]).unwrap();
        release(unused);
        assert!(driver.take_violations().is_empty());
        release(held);
        ok(unsafe { cl().clSetUserEventStatus(gate, CL_COMPLETE) });
        release(late);
        assert_violation(driver, "unset user event");
    });
}
