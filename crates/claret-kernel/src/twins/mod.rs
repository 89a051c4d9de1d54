//! The twins of the methods that `lower::builtins` implements. They give rustc the signatures, and
//! a method that is not here is a compile error in a kernel. Each must exist on the same types as
//! its method, and take `self` in the same way, or a method of the user's could come between them.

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
