use std::ffi::CString;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use claret::{Context, Device, DeviceType, ErrorKind, Queue, sys};
use fake_driver::{Config, Fault};
use skips::{Need, skip, supported};

use super::receive;
use crate::common::assert_error;

#[test]
fn a_context_from_a_type_has_the_devices_of_that_type() {
    let device = Device::best().unwrap();
    let kind = if device.is_gpu() {
        DeviceType::GPU
    } else {
        DeviceType::CPU
    };
    let platform = device.platform();
    let context = Context::builder().build_for_kind(platform, kind).unwrap();
    assert_eq!(context.devices(), platform.devices_of_kind(kind).unwrap());
    assert_eq!(
        context.properties().unwrap(),
        [(sys::CL_CONTEXT_PLATFORM, platform.as_raw() as isize)]
    );
    assert_eq!(context.reference_count().unwrap(), 1);
    let queue = Queue::new(&context).unwrap();
    assert_eq!(queue.download(&queue.upload(&[4u8]).unwrap()).unwrap(), [4]);
    let none = Context::builder().build_for_kind(platform, DeviceType::CUSTOM);
    assert_error(none, ErrorKind::NoDevice, &["CL_DEVICE_TYPE_CUSTOM"]);
}

#[test]
fn user_sync_is_a_property_from_opencl_1_2() {
    let build = || {
        Context::builder()
            .interop_user_sync()
            .build(&[Device::best().unwrap()])
    };
    fake_driver::run(Config::new().version(1, 1), |_| {
        assert_error(build(), ErrorKind::Unsupported, &["1.2"])
    });
    fake_driver::run(Config::new().version(1, 2), |_| match build() {
        Ok(context) => assert!(
            context
                .properties()
                .unwrap()
                .contains(&(sys::CL_CONTEXT_INTEROP_USER_SYNC, 1))
        ),
        Err(error) => {
            let refusals = [sys::CL_INVALID_PROPERTY, sys::CL_INVALID_VALUE];
            assert!(refusals.contains(&error.status().unwrap().0), "{error}");
            skip!("the real driver does not take the property");
        }
    });
}

#[test]
fn reports_come_in_order_off_the_drivers_thread_even_after_a_panic() {
    for major in [1, 3] {
        fake_driver::run(Config::new().version(major, 0), |driver| {
            let (sender, receiver) = channel();
            let listener = move |report: &str, _: &[u8]| {
                assert_ne!(report, "panic");
                sender
                    .send((report.to_owned(), std::thread::current().id()))
                    .unwrap();
            };
            let context = Context::builder()
                .on_error(listener)
                .build(&[Device::best().unwrap()])
                .unwrap();
            driver.report_error(c"panic");
            (0..50)
                .for_each(|number| driver.report_error(&CString::new(number.to_string()).unwrap()));
            drop(context);
            for number in 0..50 {
                let (report, thread) = receive(&receiver);
                assert_eq!(report, number.to_string());
                assert_ne!(thread, std::thread::current().id());
            }
            // The listener is freed with its context.
            assert_eq!(
                receiver.recv_timeout(Duration::from_secs(60)),
                Err(RecvTimeoutError::Disconnected)
            );
        });
    }
}

#[test]
fn the_listener_of_a_refused_context_is_freed() {
    fake_driver::run(Config::new(), |driver| {
        let (sender, receiver) = channel();
        driver.inject(Fault::call("clCreateContext"));
        let builder = Context::builder().on_error(move |_, _| sender.send(()).unwrap());
        builder.build(&[Device::best().unwrap()]).unwrap_err();
        assert_eq!(
            receiver.recv_timeout(Duration::from_secs(60)),
            Err(RecvTimeoutError::Disconnected)
        );
    });
}

#[test]
fn a_destructor_runs_only_once_the_last_object_has_gone() {
    let queue = crate::common::queue();
    let (sender, receiver) = channel();
    if supported(
        Need::Version(3, 0),
        queue.context().on_destroy(move || sender.send(()).unwrap()),
    )
    .is_none()
    {
        return;
    }
    let buffer = queue.zeroed::<u8>(1).unwrap();
    drop(queue);
    assert_eq!(
        receiver.recv_timeout(Duration::from_millis(20)),
        Err(RecvTimeoutError::Timeout)
    );
    drop(buffer);
    receive(&receiver);
}

#[test]
fn an_old_driver_has_no_destructors() {
    fake_driver::run(Config::new().version(2, 1), |_| {
        let context = Context::new(&Device::best().unwrap()).unwrap();
        assert_error(context.on_destroy(|| {}), ErrorKind::Unsupported, &["3.0"]);
        let program = super::source(super::SET).build(&context).unwrap();
        assert_error(program.on_destroy(|| {}), ErrorKind::Unsupported, &["2.2"]);
    });
}
