//! Other crates' types. `cargo xtask test` turns every feature on.

#[cfg(feature = "ndarray")]
mod arrays;
#[cfg(all(feature = "glam", feature = "half", feature = "num-complex"))]
mod numbers;
#[cfg(feature = "image")]
mod pictures;
#[cfg(feature = "ndarray")]
mod views;
