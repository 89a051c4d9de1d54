//! Delayed commands, and callbacks at awkward times.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::{self, ThreadId};

use claret_sys::*;
use fake_driver::{Callbacks, Config, run};

use crate::rig::*;

type Notice = (cl_int, ThreadId);

unsafe extern "system" fn notify(_: cl_event, status: cl_int, data: *mut c_void) {
    let sender = unsafe { Box::from_raw(data.cast::<Sender<Notice>>()) };
    sender.send((status, thread::current().id())).unwrap();
}

fn notices() -> (*mut c_void, Receiver<Notice>) {
    let (sender, receiver) = channel();
    (Box::into_raw(Box::new(sender)).cast(), receiver)
}

/// The status that the completion callback of `event` gets, and the thread that it runs on.
pub fn callback(event: cl_event) -> Receiver<Notice> {
    let (data, receiver) = notices();
    ok(unsafe { cl().clSetEventCallback(event, CL_COMPLETE, Some(notify), data) });
    receiver
}

#[test]
fn a_delayed_command_starts_only_after_a_flush() {
    run(Config::new().delayed(), |_| {
        let rig = Rig::new();
        let (buffer, other) = (rig.buffer(0), rig.another_queue());
        let written = rig.write(other, buffer, b"late", &[]).unwrap();
        thread::sleep(std::time::Duration::from_millis(50));
        assert_eq!(rig.read(buffer), Ok([0; 4]), "the missing dependency shows");
        ok(unsafe { cl().clFlush(other) });
        assert_eq!(callback(written).recv().unwrap().0, CL_COMPLETE);
        assert_eq!(rig.read(buffer), Ok(*b"late"));
    });
}

#[test]
fn waiting_on_a_queue_that_was_not_flushed_is_a_violation() {
    run(Config::new().delayed(), |driver| {
        let rig = Rig::new();
        let buffer = rig.buffer(0);
        let first = rig
            .write(rig.another_queue(), buffer, b"1111", &[])
            .unwrap();
        ok(wait(
            rig.write(rig.queue, buffer, b"2222", &[first]).unwrap(),
        ));
        assert_violation(driver, "not flushed");
        assert_eq!(rig.read(buffer), Ok(*b"2222"));
    });
}

#[test]
fn threads_that_share_a_delayed_queue_do_not_hang() {
    run(Config::new().delayed(), |driver| {
        let rig = Rig::new();
        let (queue, [from, to]) = (
            rig.queue as usize,
            [1, 2].map(|value| rig.buffer(value) as usize),
        );
        let work = move || {
            for _ in 0..200 {
                ok(unsafe {
                    cl().clEnqueueCopyBuffer(
                        queue as _,
                        from as _,
                        to as _,
                        0,
                        0,
                        4,
                        0,
                        null(),
                        null_mut(),
                    )
                });
                ok(unsafe { cl().clFinish(queue as _) });
            }
        };
        [(); 4]
            .map(|()| thread::spawn(work))
            .into_iter()
            .for_each(|thread| thread.join().unwrap());
        assert_eq!(driver.calls("clFinish"), 800);
    });
}

#[test]
fn callbacks_run_inside_the_call_only_when_they_run_at_once() {
    unsafe extern "system" fn built(_: cl_program, data: *mut c_void) {
        unsafe { notify(null_mut(), CL_COMPLETE, data) }
    }
    for timing in [Callbacks::AtOnce, Callbacks::Late, Callbacks::Concurrent] {
        run(Config::new().callbacks(timing), |_| {
            let rig = Rig::new();
            let event = rig.write(rig.queue, rig.buffer(0), b"data", &[]).unwrap();
            ok(wait(event));
            let (data, build) = notices();
            ok(unsafe {
                cl().clBuildProgram(rig.program(c"not C"), 0, null(), null(), Some(built), data)
            });
            for notices in [callback(event), build] {
                let (_, thread) = notices.recv().unwrap();
                assert_eq!(
                    thread == thread::current().id(),
                    timing == Callbacks::AtOnce
                );
            }
        });
    }
}

#[test]
fn a_reported_error_reaches_the_contexts_callback() {
    unsafe extern "system" fn hear(
        text: *const std::ffi::c_char,
        _: *const c_void,
        _: usize,
        heard: *mut c_void,
    ) {
        unsafe { *heard.cast() = std::ffi::CStr::from_ptr(text) == c"on fire" };
    }
    run(Config::new(), |driver| {
        let (rig, mut heard) = (Rig::new(), false);
        let context = unsafe {
            cl().clCreateContext(
                null(),
                1,
                &rig.device,
                Some(hear),
                (&raw mut heard).cast(),
                null_mut(),
            )
        };
        driver.report_error(c"on fire");
        ok(unsafe { cl().clReleaseContext(context) });
        assert!(heard);
    });
}
