//! OpenCL kernels in safe, stable Rust. Each also runs on the host, with no driver.
//!
//! ```
//! #![forbid(unsafe_code)]
//! use claret_kernel::prelude::*;
//!
//! #[kernel]
//! fn saxpy(#[each] y: &mut f32, #[each] x: f32, a: f32) {
//!     *y += a * x;
//! }
//!
//! fn main() -> claret::Result<()> {
//!     let queue = claret::Queue::best()?;
//!     let (x, mut y) = (queue.upload(&[1.0, 2.0])?, queue.filled(10.0, 2)?);
//!     saxpy(&queue, &mut y, &x, 2.0)?;
//!     assert_eq!(queue.download(&y)?, [12.0, 14.0]);
//!
//!     let mut y = [10.0; 2];
//!     saxpy::on_host(&mut y, &[1.0, 2.0], 2.0)?;
//!     assert_eq!(y, [12.0, 14.0]);
//!     Ok(())
//! }
//! ```
//!
//! The manual's page `docs/rust-kernels.md` has the parameters, the subset of Rust and the errors.

extern crate self as claret_kernel;

// The items without documentation are for the macros, and are exported only in `__private`.
#[allow(missing_docs)]
mod atomic;
#[allow(missing_docs)]
mod data;
#[allow(missing_docs)]
mod describe;
mod group;
mod helper;
#[allow(missing_docs)]
mod host;
#[allow(missing_docs)]
mod launch;
#[allow(missing_docs)]
mod lookup;
mod lower;
mod numbers;
#[allow(missing_docs)]
mod picture;
mod random;
#[cfg(doctest)]
#[doc = include_str!("refused.md")]
mod refused {}
#[allow(missing_docs)]
mod segments;
mod shared;
mod split;
mod syntax;
mod texel;
#[allow(missing_docs)]
mod twins;

pub use atomic::{Append, Atomic, AtomicValue, List, Unguarded};
pub use claret_form::Helper;
pub use claret_kernel_macros::{device, kernel};
pub use data::Data;
pub use group::{Group, Item, Parts, PerItem};
pub use numbers::{ArrayAt, Number, Real};
pub use picture::{Picture, PictureKind, Sampler};
pub use random::Random;
pub use shared::{Part, Shared, Split};
pub use texel::Texel;

/// What most kernels use.
pub mod prelude {
    pub use crate::{
        Append, ArrayAt, Atomic, Data, Group, Item, List, Number, Part, PerItem, Picture, Real,
        Shared, device, kernel,
    };
}

/// For the macros' code, and not stable. What is trusted here is `unsafe`.
#[doc(hidden)]
pub mod __private {
    pub use claret::{Queue, Result, Slice};
    pub use claret_form::Callee as Translated;

    pub use crate::data::{Names, Record, Type};
    pub use crate::describe::*;
    pub use crate::helper::helper;
    pub use crate::launch::{Cache, Cut, Extent, Grid, Input, Launch, instance};
    pub use crate::lookup::*;
    pub use crate::picture::ImageOf;
    pub use crate::segments::Order;

    pub mod host {
        pub use crate::host::*;
    }

    pub mod standard_macros {
        pub use std::{
            assert, assert_eq, assert_ne, debug_assert, debug_assert_eq, debug_assert_ne, matches,
            panic, print, println, todo, unimplemented, unreachable,
        };
    }

    pub mod twins {
        pub use crate::lookup::{MissingTwin as _, NoEarlierReceivers as _};
        pub use crate::twins::*;
    }
}
