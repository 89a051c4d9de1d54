//! Calls that fail, and commands that fail later.

use std::ptr::{null, null_mut};

use claret_sys::*;
use fake_driver::{Config, Fault, run};

use crate::rig::*;

#[test]
fn a_fault_hits_only_the_chosen_calls() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let buffer = rig.buffer(7);
        driver.inject(
            Fault::call("clEnqueueReadBuffer")
                .after(1)
                .times(2)
                .status(-99),
        );
        assert_eq!(
            [(); 4].map(|()| rig.read(buffer)),
            [Ok([7; 4]), Err(-99), Err(-99), Ok([7; 4])]
        );
    });
}

#[test]
fn every_call_but_a_release_is_failed_in_turn() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let outcomes = driver.fail_in_turn(Fault::any_call(), || {
            let buffer = rig.unowned_buffer(4)?;
            let read = rig.read(buffer);
            ok(unsafe { cl().clReleaseMemObject(buffer) });
            read
        });
        let failed = Err(CL_OUT_OF_RESOURCES);
        assert_eq!(
            outcomes,
            [("clCreateBuffer", failed), ("clEnqueueReadBuffer", failed)]
        );
    });
}

#[test]
fn a_failed_command_does_nothing_and_fails_those_that_wait_for_it() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let buffer = rig.buffer(7);
        driver.inject(Fault::command("clEnqueueWriteBuffer"));
        let first = rig.write(rig.queue, buffer, b"lost", &[]).unwrap();
        let second = rig.write(rig.queue, buffer, b"gone", &[first]).unwrap();
        assert_eq!(wait(second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        assert_eq!(status_of(first), CL_OUT_OF_RESOURCES);
        assert_eq!(
            crate::timing::callback(first).recv().unwrap().0,
            CL_OUT_OF_RESOURCES
        );
        assert_eq!(rig.read(buffer), Ok([7; 4]));
    });
}

#[test]
fn the_next_wait_reports_a_failed_command_that_has_no_event() {
    run(Config::new(), |driver| {
        let rig = Rig::new();
        let [from, to] = [1, 2].map(|value| rig.buffer(value));
        let copy = || {
            driver.inject(Fault::any_command());
            ok(unsafe {
                cl().clEnqueueCopyBuffer(rig.queue, from, to, 0, 0, 4, 0, null(), null_mut())
            });
        };
        copy();
        assert_eq!(unsafe { cl().clFinish(rig.queue) }, CL_OUT_OF_RESOURCES);
        copy();
        assert_eq!(
            [rig.read(to), rig.read(to)],
            [Err(CL_OUT_OF_RESOURCES), Ok([2; 4])]
        );
    });
}
