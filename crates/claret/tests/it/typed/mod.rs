//! Kernels declared with `kernels!`.

mod calls;
mod drivers;
mod elements;
mod existing;
mod expressions;
mod images;
mod mismatches;
mod shapes;
mod values;

use std::fmt::Debug;

use crate::common::queue;

/// Checks that `result` is an error whose message has each of `parts`.
#[track_caller]
fn assert_refused<T: Debug>(result: claret::Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "no {part:?} in: {message}");
    }
}
