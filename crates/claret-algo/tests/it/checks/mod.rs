//! The checks that run before an algorithm's first use on an untested driver.

mod played;
mod real;
