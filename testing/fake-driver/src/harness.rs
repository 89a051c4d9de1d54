//! Runs a test again in a process of its own, on the fake driver.

use std::cell::Cell;
use std::path::PathBuf;
use std::process::{self, Command};
use std::time::Duration;
use std::{env, thread};

use crate::config::CONFIG;
use crate::exports::EntryPoints;
use crate::layers::record;
use crate::{Config, Driver, functions, violations};

/// In the child, which of its test's calls of `run` it is to carry out.
const TURN: &str = "FAKE_DRIVER_TURN";

/// Not zero, which the child would also give if it never reached the body.
const PASSED: i32 = 77;

/// Runs `body` on the fake driver, and panics if it panics, hangs, leaks or breaks a rule.
///
/// A process loads OpenCL only once, so this starts the current test again in a child process.
/// Call it on the test's own thread, and use OpenCL only inside `body`. A test may call it several
/// times, as in a loop over configurations: each call has a fresh process.
#[track_caller]
pub fn run(config: Config, body: impl FnOnce(&Driver)) {
    thread_local!(static TURNS: Cell<u32> = const { Cell::new(0) });
    let turn = TURNS.replace(TURNS.get() + 1).to_string();
    match env::var(TURN) {
        // The suite's first run has tested this, and the traits being played would not reach it.
        Err(_) if env::var_os("FAKE_DRIVER").is_some() => {
            println!("skipped: the test plays a driver of its own");
        }
        Err(_) => run_child(&turn, &config),
        Ok(wanted) if wanted == turn => be_child(config, body),
        Ok(_) => {}
    }
}

#[track_caller]
fn run_child(turn: &str, config: &Config) {
    let thread = thread::current();
    let test = thread
        .name()
        .expect("`run` must be called on a test's own thread");
    let executable = env::current_exe().expect("the test binary has a path");
    let (checks, cache) = match config.wrong_data.is_untested {
        true => ("", Some(("CLARET_CACHE", "off"))),
        false => ("off", None),
    };
    let output = Command::new(&executable)
        .args([
            test,
            "--exact",
            "--include-ignored",
            "--nocapture",
            "--quiet",
        ])
        .env(TURN, turn)
        .env("CLARET_CHECKS", checks)
        .envs(cache)
        .env("CLARET_LIBRARY", library_path())
        .output()
        .expect("the test binary can be started");
    print!("{}", String::from_utf8_lossy(&output.stdout));
    let (status, complaints) = (output.status, String::from_utf8_lossy(&output.stderr));
    assert!(
        status.code() == Some(PASSED),
        "run {turn} (from 0) on the fake driver failed ({status}):\n{complaints}"
    );
    eprint!("{complaints}");
}

/// The fake driver, for `CLARET_LIBRARY`. Cargo leaves it beside the test binaries, in `deps`.
pub fn library_path() -> PathBuf {
    let executable = env::current_exe().expect("the test binary has a path");
    let path = executable.with_file_name(libloading::library_filename("fake_driver"));
    assert!(
        path.exists(),
        "{} is missing: copy it along with the test binary",
        path.display()
    );
    path
}

fn be_child(config: Config, body: impl FnOnce(&Driver)) -> ! {
    let timeout = config.timeout.unwrap_or(Duration::from_secs(300));
    let allow_leaks = config.allow_leaks;
    CONFIG
        .set(config)
        .expect("`run` is not called inside `run`");
    violations::collect();
    attach();
    thread::spawn(move || {
        thread::sleep(timeout);
        eprintln!(
            "hung for {timeout:?}; the last calls were {:?}",
            record::latest(12)
        );
        process::abort();
    });

    let driver = Driver(());
    body(&driver);
    if !allow_leaks {
        driver.assert_no_leaks();
    }
    let violations = driver.take_violations();
    assert!(
        violations.is_empty(),
        "rules of OpenCL were broken: {violations:#?}"
    );
    process::exit(PASSED)
}

fn attach() {
    let path = env::var_os("CLARET_LIBRARY").expect("the parent has selected the library");
    // SAFETY: the library is this crate, whose `fake_driver_attach` has this signature, and our
    // entry points last as long as the process.
    let attached = unsafe {
        let library = Box::leak(Box::new(
            libloading::Library::new(path).expect("the fake driver opens"),
        ));
        let attach =
            library.get::<unsafe extern "C" fn(EntryPoints) -> bool>(b"fake_driver_attach");
        attach.expect("the library is the fake driver")(functions::entry_point)
    };
    assert!(
        attached,
        "the test used OpenCL before `fake_driver::run`; move that into the body"
    );
}
