//! Drives the `claret` command against a real driver.

mod arrays;
mod bind;
mod check;
mod info;
mod no_compiler;
mod others;
mod pictures;
mod run;
mod support;
mod trace;
