//! The types that queries answer with, and the macros that declare them.

mod capabilities;
mod lists;
mod macros;
mod query;
mod states;
mod value;

pub use capabilities::*;
pub use lists::{DotProductAcceleration, NameVersion};
pub(crate) use macros::{choices, flags, queries};
pub(crate) use query::{Query, Row, walk};
pub use states::*;
pub use value::{Entry, Value};
