//! Arrays with axes, and views of them.
//!
//! A [`DeviceArray`] owns its elements, in row-major order. An [`ArrayView`] or an [`ArrayViewMut`]
//! borrows them with any strides, so slicing, stepping, reversing, permuting and broadcasting copy
//! nothing. claret-algo computes with both.
//!
//! ```
//! use claret::DeviceArray;
//!
//! let queue = claret::Queue::best()?;
//! let mut grid = DeviceArray::upload(&queue, [2, 3], &[1, 2, 3, 4, 5, 6])?;
//! assert_eq!(queue.download(&grid.t())?, [1, 4, 2, 5, 3, 6]);
//! grid.view_mut().slice_axes((.., 1))?.write(&queue, &[20, 50])?;
//! assert_eq!(queue.download(&grid.reversed_axis(1)?)?, [3, 20, 1, 6, 50, 4]);
//! # claret::Result::Ok(())
//! ```

mod as_view;
mod copy;
mod layout;
pub mod lazy;
mod owned;
pub(crate) mod reorder;
mod span;
mod view;

#[cfg(feature = "ndarray")]
pub use crate::features::integrations::ndarray::Rank;
pub use as_view::{AsView, AsViewMut};
pub use layout::Layout;
pub use lazy::Lazy;
pub use owned::{AnyRank, DeviceArray};
pub use span::{Span, Spans};
pub use view::{ArrayView, ArrayViewMut};
