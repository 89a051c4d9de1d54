//! Machines with no library, no driver or a broken one, and choices made in the environment.

use std::sync::Barrier;

use claret::{Device, ErrorKind, Platform, Queue, sys};
use fake_driver::{Config, Fault};

use crate::support::{alone, assert_error, queue};

#[test]
fn without_a_library_the_program_starts_and_the_error_names_what_was_tried() {
    alone(
        |command| command.env("CLARET_LIBRARY", "no-such-opencl"),
        || {
            let words = ["no-such-opencl", "CLARET_LIBRARY"];
            assert_error(Queue::best(), ErrorKind::NoDriver, &words);
            assert_error(Platform::all(), ErrorKind::NoDriver, &words);
        },
    );
}

#[test]
fn without_a_platform_lists_are_empty_and_the_error_says_what_to_install() {
    fake_driver::run(Config::new().no_platforms(), |driver| {
        assert_eq!(Platform::all().unwrap(), []);
        assert_eq!(driver.calls("clGetPlatformIDs"), 1);
        assert_eq!(Device::all().unwrap(), []);
        assert_error(Queue::best(), ErrorKind::NoDriver, &["install", "PoCL"]);
    });
}

#[test]
fn where_rusticl_lists_no_device_the_error_says_how_to_enable_one() {
    let config = Config::new().answer(sys::CL_PLATFORM_NAME, b"rusticl\0");
    fake_driver::run(config, |driver| {
        let listing = Fault::call("clGetDeviceIDs").always();
        driver.inject(listing.status(sys::CL_DEVICE_NOT_FOUND));
        assert_error(Queue::best(), ErrorKind::NoDevice, &["RUSTICL_ENABLE"]);
    });
}

#[test]
fn a_broken_platform_hides_no_other_and_is_explained() {
    fake_driver::run(Config::new().broken_platform(), |_| {
        let queue = queue();
        assert_eq!(queue.download(&queue.filled(7u8, 1).unwrap()).unwrap(), [7]);
        assert_error(
            Device::select().matching("absent").best(),
            ErrorKind::NoDevice,
            &[queue.device().name(), "Broken", "CL_OUT_OF_HOST_MEMORY"],
        );
    });
}

#[test]
fn threads_that_race_for_the_first_listing_all_find_the_devices() {
    fake_driver::run(Config::new().fragile_listing(), |_| {
        let start = Barrier::new(8);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    start.wait();
                    assert_ne!(Device::all().unwrap(), []);
                });
            }
        });
    });
}

#[test]
fn the_environment_chooses_the_device_unless_the_program_does() {
    alone(
        |command| command.env("CLARET_DEVICE", " 0\n"),
        || assert_eq!(Device::best().unwrap(), Device::all().unwrap()[0]),
    );
    alone(
        |command| command.env("CLARET_DEVICE", "Absent"),
        || {
            let first = Device::select().matching("0").best().unwrap();
            let words = ["CLARET_DEVICE", "\"Absent\"", first.name()];
            assert_error(Queue::best(), ErrorKind::NoDevice, &words);
        },
    );
    alone(
        |command| command.env("CLARET_DEVICE", ""),
        || drop(Device::best().unwrap()),
    );
}
