//! What is known about a chain's length, which decides what can follow it and what it yields.

use claret::{Access, Result};

use self::private::Sealed;
use crate::{OnDevice, Selected, Value};

mod private {
    pub trait Sealed {}
}

/// [`Exact`], [`Counted`] or [`Filtered`].
pub trait Length: Sealed {
    /// New buffers of values: plain ones for [`Exact`], otherwise [`Selected`].
    type Collected<V: Value>;
    /// What writing into given buffers returns: nothing for [`Exact`], otherwise how many.
    type Written;

    #[doc(hidden)]
    const IS_EXACT: bool = false;
    #[doc(hidden)]
    const HAS_GAPS: bool = false;
    /// How a kernel treats a buffer as long as the chain's bound.
    #[doc(hidden)]
    const ACCESS: Access = if Self::IS_EXACT {
        Access::Overwrite
    } else {
        Access::Write
    };

    #[doc(hidden)]
    fn written(count: impl FnOnce() -> Result<OnDevice<u64>>) -> Result<Self::Written>;
    #[doc(hidden)]
    fn collected<V: Value>(buffers: V::Buffers, written: Self::Written) -> Self::Collected<V>;
}

/// A length with an element at every position, as zips and scans need: [`Exact`] or [`Counted`].
#[diagnostic::on_unimplemented(
    message = "this step depends on positions, but an earlier `filter` or `unique` has left gaps",
    note = "move it before the filter, or `collect(&queue)?` and go on from the result's `iter()`"
)]
pub trait Dense: Length {}

/// The host knows the length.
#[derive(Clone, Copy, Debug)]
pub enum Exact {}

/// The length is on the device, as that of a [`Selected`] is.
#[derive(Clone, Copy, Debug)]
pub enum Counted {}

/// A filter has left gaps. [`collect`](crate::Collect::collect) closes them.
#[derive(Clone, Copy, Debug)]
pub enum Filtered {}

impl Sealed for Exact {}
impl Dense for Exact {}
impl Dense for Counted {}

impl Length for Exact {
    type Collected<V: Value> = V::Buffers;
    type Written = ();

    const IS_EXACT: bool = true;

    fn written(_: impl FnOnce() -> Result<OnDevice<u64>>) -> Result<()> {
        Ok(())
    }

    fn collected<V: Value>(buffers: V::Buffers, (): ()) -> V::Buffers {
        buffers
    }
}

macro_rules! on_device {
    ($Name:ident, $has_gaps:literal) => {
        impl Sealed for $Name {}

        impl Length for $Name {
            type Collected<V: Value> = Selected<V>;
            type Written = OnDevice<u64>;

            const HAS_GAPS: bool = $has_gaps;

            fn written(count: impl FnOnce() -> Result<OnDevice<u64>>) -> Result<OnDevice<u64>> {
                count()
            }

            fn collected<V: Value>(buffers: V::Buffers, count: OnDevice<u64>) -> Selected<V> {
                Selected::from_parts(buffers, count.into_buffer())
            }
        }
    };
}

on_device!(Counted, false);
on_device!(Filtered, true);
