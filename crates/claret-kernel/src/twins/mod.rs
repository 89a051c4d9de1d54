//! The twins of the methods that `lower::builtins` implements. They give rustc the signatures, and
//! a method that is not here is a compile error in a kernel.

#![allow(
    unused_variables,
    clippy::missing_safety_doc,
    clippy::wrong_self_convention
)]

mod collections;
mod numbers;
mod own;

pub use collections::*;
pub use numbers::*;
pub use own::*;
