//! Parallel algorithms for any OpenCL device, written as Rust closures and needing no `unsafe`.
//!
//! ```
//! use claret_algo::prelude::*;
//!
//! let queue = claret::Queue::best()?;
//! let scores = queue.upload(&[0.2f32, 0.9, 0.4, 0.7])?;
//! let threshold = 0.5;
//! let hits = scores.iter().filter(|s| s.gt(threshold)).collect(&queue)?;
//! assert_eq!(queue.download(&hits)?, [0.9, 0.7]);
//! # Ok::<(), claret::Error>(())
//! ```
//!
//! A [`Chain`] describes a sequence, and its closures work on [`Expr`]essions. The algorithm that
//! ends a chain turns it into a kernel, which is built on first use and then kept.
//!
//! # Device functions
//!
//! A closure cannot branch or loop on an element, but a `#[device]` function of claret-kernel can.
//! For such a function `f`, `f::on_device` takes and gives expressions.
//!
//! ```
//! use claret_algo::prelude::*;
//!
//! #[claret_kernel::device]
//! fn gcd(mut a: u32, mut b: u32) -> u32 {
//!     while b != 0 {
//!         (a, b) = (b, a % b);
//!     }
//!     a
//! }
//!
//! fn main() -> claret::Result<()> {
//!     let queue = claret::Queue::best()?;
//!     let x = queue.upload(&[12u32, 18, 30])?;
//!     let shared = x.iter().map(|x| gcd::on_device(x, 20)).collect(&queue)?;
//!     assert_eq!(queue.download(&shared)?, [4, 2, 10]);
//!     assert_eq!(x.iter().reduce(&queue, op::custom(0, gcd::on_device))?, 6);
//!     Ok(())
//! }
//! ```
//!
//! A panic in one is an error from the next wait, with its file and line, and poisons the outputs.
//!
//! # Errors
//!
//! Any algorithm can fail in these ways. Only the last two can leave an output partly written.
//!
//! | Kind | Cause |
//! |---|---|
//! | `InvalidInput` | Lengths that must be equal are not, a `sum` of integers does not fit, or a closure is too large or uses an expression from another |
//! | `Unsupported` | It uses `f64` on a device without it |
//! | `OutOfMemory` | There is no room for the result or a temporary |
//! | `OutOfBounds` | A gather or scatter index is out of range |
//! | `WrongResult` | The driver is untested, and fails the algorithm's [check](claret::checks) on every path |
//! | any other | The driver refused a build or a command |

#[macro_use]
mod cl;
#[macro_use]
mod value;

pub mod array;
mod by_key;
pub mod chain;
mod checks;
mod collect;
mod columns;
mod containers;
mod element;
mod error;
mod exact_product;
mod exact_sum;
mod expr;
mod failure;
mod flat_map;
mod guard;
mod histogram;
mod in_place;
mod map;
pub mod op;
mod pass;
mod random;
mod reduce;
mod results;
mod rounding;
mod runs;
mod scalar;
mod scan;
mod scatter;
mod scatter_add;
mod segments;
mod select;
mod sort;
mod sorted;
mod status;
mod tiles;
mod tracer;
mod tuning;

pub use by_key::ByKey;
pub use chain::{Chain, IntoChain, Iterate, range};
pub use checks::checks;
/// Lets chains hold a struct that is an [`Element`](claret::Element) of [`Storable`] fields.
///
/// For a struct `Body` it defines `BodyExpr`, which is what a closure sees. That has the same fields,
/// as expressions. It converts from a `Body`, and its default is all zeros.
///
/// ```
/// use claret_algo::prelude::*;
///
/// #[derive(Clone, Copy, Debug, PartialEq, claret::Element, claret_algo::Value)]
/// #[repr(C)]
/// struct Body {
///     place: f32,
///     speed: f32,
/// }
///
/// let queue = claret::Queue::best()?;
/// let mut bodies = queue.filled(Body { place: 1.0, speed: 4.0 }, 3)?;
/// bodies.update(&queue, |body| BodyExpr { place: body.place + 0.5 * body.speed, ..body })?;
/// assert_eq!(bodies.iter().map(|body| body.place).sum(&queue)?, 9.0);
/// # Ok::<(), claret::Error>(())
/// ```
pub use claret_macros::Value;
pub use collect::{Collect, Collected, Written};
pub use columns::Output;
pub use element::*;
pub use expr::call::{
    Call1, Call2, Call3, Call4, Call5, Call6, Call7, Call8, IntoSymbolic, Passable,
};
pub use expr::{Expr, IntoExpr, constant};
pub use flat_map::{Expand, FlatMap};
pub use histogram::Histogram;
pub use in_place::InPlace;
pub use random::{Normal, Random, Uniform};
pub use reduce::Reduce;
pub use results::{OnDevice, Once, Selected};
pub use scalar::{Bitwise, Float, Index, Integer, Primitive, Scalar};
pub use scan::Scan;
pub use segments::BySegment;
#[cfg(feature = "half")]
pub use sort::SortHalves;
pub use sort::{Sort, SortBy};
pub use sorted::Sorted;
pub use tuning::{Path, Settings, configure};
pub use value::{Symbolic, Value};

/// The traits that give buffers and chains their algorithms, and the names that most code needs.
pub mod prelude {
    #[cfg(feature = "half")]
    pub use crate::SortHalves;
    // Without their names, which other crates for arrays use too.
    pub use crate::array::{
        AlongAxes as _, ArrayExpr as _, Assign as _, Elementwise as _, Keep, Take as _,
    };
    pub use crate::{ByKey, BySegment, Chain, Collect, Histogram, InPlace, Iterate, Reduce, Scan};
    pub use crate::{Call1, Call2, Call3, Call4, Call5, Call6, Call7, Call8};
    pub use crate::{Expand, Expr, Random, Sort, SortBy, Sorted, constant, op, range};
}

/// For the code that `#[derive(Value)]` writes.
#[doc(hidden)]
pub mod __private {
    pub use claret::Buffer;

    pub use crate::expr::trace::Operand;
    pub use crate::map::zero;
    pub use crate::scalar::Type;
    pub use crate::value::Consistent;
}
