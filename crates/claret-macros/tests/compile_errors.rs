//! What the macros say about mistakes. `TRYBUILD=overwrite` rewrites the expected messages.

use std::process::Command;

use skips::skip;

/// The release whose wording `ui/types.stderr` has. The other messages are the macros' own.
const RUSTC: &str = "rustc 1.95.";

#[test]
fn mistakes_are_compile_errors_that_say_what_to_write() {
    // SAFETY: this process has one test, so no other thread reads the environment.
    unsafe {
        std::env::set_var(
            "OUT_DIR",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/ui/out"),
        )
    };
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/ui/malformed.rs");
    let version = Command::new("rustc").arg("--version").output().unwrap();
    if version.stdout.starts_with(RUSTC.as_bytes()) {
        cases.compile_fail("tests/ui/types.rs");
    } else {
        skip!("ui/types.rs has the messages of {RUSTC}x");
    }
}
