//! Runs the Rust snippets of the README and of `docs/` as tests.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
