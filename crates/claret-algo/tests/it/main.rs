//! Compares each algorithm with a serial reference.
//!
//! A build costs far more than a run, so each test has few programs and many lengths.

mod accuracy;
mod arguments;
mod arrays;
mod bad_input;
mod by_key;
mod checks;
#[cfg(feature = "num-complex")]
mod complex;
mod containers;
mod device_functions;
mod elements;
mod exact_sums;
mod expressions;
mod failed_commands;
mod flat_map;
mod float_bins;
#[cfg(feature = "half")]
mod halves;
mod histogram;
#[cfg(target_pointer_width = "64")]
mod huge;
mod map;
mod odd_drivers;
mod random;
mod reduce;
mod replay;
mod scan;
mod scatter;
mod scatter_add;
mod segments;
mod select;
mod sort;
mod sorted;
mod support;
