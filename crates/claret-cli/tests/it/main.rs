//! Drives the `claret` command against a real driver.

mod arrays;
mod bind;
mod check;
mod doctor;
mod info;
mod odd_drivers;
mod others;
mod pictures;
mod run;
mod support;
mod trace;
