//! What makes `run` pass and fail.

use std::time::Duration;

use fake_driver::{Config, run};

use crate::rig::*;

#[test]
#[should_panic = "the Queue from clCreateCommandQueue"]
fn a_leak_fails_the_test() {
    run(Config::new(), |_| std::mem::forget(Rig::new()));
}

#[test]
fn a_leak_can_be_allowed() {
    run(Config::new().allow_leaks(), |driver| {
        std::mem::forget(Rig::new());
        assert_eq!(driver.counts(fake_driver::Kind::Context).alive, 1);
    });
}

#[test]
#[should_panic = "rules of OpenCL were broken"]
fn a_violation_fails_the_test() {
    run(Config::new().version(1, 1), |_| {
        unsafe { cl().clRetainDevice(Rig::new().device) };
    });
}

#[test]
#[should_panic = "hung for 50ms"]
fn a_hang_fails_the_test() {
    run(Config::new().timeout(Duration::from_millis(50)), |_| {
        std::thread::sleep(Duration::from_secs(60))
    });
}

#[test]
#[should_panic = "run 1 (from 0) on the fake driver failed"]
fn each_run_of_a_test_has_its_own_process() {
    for turn in 0..2 {
        run(Config::new(), |_| assert_eq!(turn, 0));
    }
}

#[test]
fn an_unknown_trait_is_refused_by_name() {
    assert!("1.2, delayed,gpu".parse::<Config>().is_ok());
    assert!("1.2,slow".parse::<Config>().unwrap_err().contains("`slow`"));
}
