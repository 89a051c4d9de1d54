//! The rules that the caller has broken.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Global;

static VIOLATIONS: Global<Vec<String>> = Global::new();
static COLLECTING: AtomicBool = AtomicBool::new(false);

/// From now on a test will ask for the violations, so they need not end the process.
pub fn collect() {
    COLLECTING.store(true, Ordering::Relaxed);
}

pub fn report(violation: String) {
    let backtrace = std::backtrace::Backtrace::capture();
    // The test harness captures `eprintln!`, and would lose it on an abort.
    let thread = std::thread::current();
    let text = format!(
        "fake driver, on thread {}: {violation}\n{backtrace}\n",
        thread.name().unwrap_or("of no name")
    );
    let _ = std::io::Write::write_all(&mut std::io::stderr(), text.as_bytes());
    if !COLLECTING.load(Ordering::Relaxed) {
        std::process::abort();
    }
    VIOLATIONS.lock().push(violation);
}

pub fn take() -> Vec<String> {
    std::mem::take(&mut VIOLATIONS.lock())
}
