//! Other crates' types, each behind the Cargo feature of that crate's name.

#[cfg(feature = "glam")]
mod glam;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "ndarray")]
pub(crate) mod ndarray;
#[cfg(feature = "num-complex")]
mod num_complex;
#[cfg(feature = "serde")]
mod serde;
