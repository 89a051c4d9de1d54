//! The types and traits that the code from [`kernels!`](crate::kernels) uses.
//!
//! Most programs name nothing here: they call the declared functions.

#[doc(hidden)]
mod actual;
mod builder;
mod checks;
mod define;
#[doc(hidden)]
mod description;
#[doc(hidden)]
mod instance;
pub(crate) mod macros;
#[doc(hidden)]
mod mismatch;
#[doc(hidden)]
mod number;
#[doc(hidden)]
mod padding;
mod parameter;
#[doc(hidden)]
mod program;
mod review;
#[doc(hidden)]
mod site;

pub use builder::KernelBuilder;
pub use define::{Define, DefineValue};
pub use parameter::{ParameterKind, TypedArg};

/// For the macros and the command only.
#[doc(hidden)]
pub mod __private {
    pub use bytemuck::{Pod, Zeroable};

    pub use super::actual::{Actual, is_image_type};
    pub use super::builder::builder;
    pub use super::define::define;
    pub use super::description::{Declaration, Declared, Description};
    pub use super::instance::{Built, Cache, Extent, Instance};
    pub use super::mismatch::Fault;
    pub use super::number::{Cast, Computed, Number, Operand, attempt, index, integer, not};
    pub use super::padding::padding_advice;
    pub use super::parameter::out;
    pub use super::program::find_faults;
    pub use super::site::{Site, computed, require};
}
