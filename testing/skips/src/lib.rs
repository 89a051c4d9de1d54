//! How a test says that it cannot run here.
//!
//! A test that needs something of the driver calls `lacks` or `supported`. They put the question to
//! the driver itself, so that a mistake in claret's own detection fails the test and cannot skip it.
//! For anything else that is missing, a test calls [`skip!`].
//!
//! In CI a skip fails the run, unless `xtask/skips.txt` lists its reason for that driver.

#[cfg(feature = "driver")]
mod driver;
#[cfg(feature = "driver")]
mod need;

#[cfg(feature = "driver")]
pub use need::{Need, has, lacks, supported};

/// Says why the test, or a part of it, is skipped. It takes what `format!` does.
///
/// The reason is compared with a list, so it should be the same on every machine: leave out paths,
/// the device's name and error messages.
#[macro_export]
macro_rules! skip {
    ($($why:tt)+) => {
        println!("skipped: {}", format_args!($($why)+))
    };
}

/// Whether the test is to be skipped, because the whole suite runs on a fake driver with this trait.
pub fn is_playing(name: &str) -> bool {
    let plays = std::env::var("FAKE_DRIVER").is_ok_and(|traits| traits.contains(name));
    if plays {
        skip!("the fake driver plays `{name}`");
    }
    plays
}
