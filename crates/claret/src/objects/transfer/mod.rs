//! Moving data between the host and a buffer, by the fastest route for its size.

mod background;
mod copy;
mod direct;
mod download;
mod fill;
mod helpers;
mod host_copy;
mod linear;
mod owned;
#[cfg(feature = "ndarray")]
mod packed;
mod pipeline;
mod place;
mod rect;
mod ring;
mod scope;
mod slots;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Mutex;

use crate::base::{lock, lock_unless_forked};
use crate::{Access, Element, Error, Queue, Result, Slice};

pub(crate) use copy::copy_between;
pub(crate) use direct::LARGEST_BLOCKING;
pub use download::Download;
pub(crate) use fill::{driver_can_fill, fill_bytes};
pub(crate) use helpers::{MOST_HELPERS, with_helpers};
pub(crate) use linear::Transfer;
pub use owned::{HostData, HostDataMut};
#[cfg(feature = "ndarray")]
pub(crate) use packed::through_ring;
pub(crate) use place::Place;
pub(crate) use rect::{RectPart, RectTransfer};
pub use scope::{Scope, ScopedRead, scope};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    ToDevice,
    ToHost,
}

impl Direction {
    fn of(access: Access) -> Self {
        match access {
            Access::Read => Self::ToHost,
            Access::Write | Access::Overwrite => Self::ToDevice,
        }
    }

    /// How one piece of a staged transfer uses the device's memory.
    fn access_of_piece(self) -> Access {
        match self {
            Self::ToDevice => Access::Write,
            Self::ToHost => Access::Read,
        }
    }
}

/// A context's pinned memory: its own, for staging, and where its users' lies.
#[derive(Default)]
pub(crate) struct Staging {
    slots: slots::Slots,
    /// One for each direction, since the bus carries both at once.
    rings: [ring::Ring; 2],
    /// The size of each `Pinned`, by its address.
    pinned: Mutex<BTreeMap<usize, usize>>,
}

impl Staging {
    pub(crate) fn note_pinned(&self, address: usize, size: usize) {
        lock(&self.pinned).insert(address, size);
    }

    pub(crate) fn forget_pinned(&self, address: usize) {
        if let Ok(mut pinned) = lock_unless_forked(&self.pinned) {
            pinned.remove(&address);
        }
    }

    pub(crate) fn is_pinned(&self, address: usize) -> bool {
        lock(&self.pinned)
            .range(..=address)
            .next_back()
            .is_some_and(|(start, size)| address - start < *size)
    }
}

impl Queue {
    /// Copies `data` into `target`, which must be as long.
    ///
    /// It returns once `data` is no longer needed. A small write is copied and queued, and a
    /// large one waits for the commands before it.
    ///
    /// # Errors
    ///
    /// If the lengths differ, `target` is of another context, or the transfer fails.
    #[doc(alias = "clEnqueueWriteBuffer")]
    pub fn write<T: Element>(&self, target: &mut Slice<T>, data: &[T]) -> Result<()> {
        check_lengths("write", data.len(), target.len())?;
        let host = data.as_ptr().cast_mut().cast();
        // SAFETY: `data` is as long as the region, and is only read, until this returns.
        unsafe { Transfer::new(self, target.region(), host, Direction::ToDevice).run() }
    }

    /// Waits for the commands that write `source`, and copies it into `data`, which must be as long.
    ///
    /// # Errors
    ///
    /// If the lengths differ, `source` is of another context, or the transfer fails.
    /// [`Poisoned`](crate::ErrorKind::Poisoned) if a command that the contents came from failed.
    #[doc(alias = "clEnqueueReadBuffer")]
    pub fn read<T: Element>(&self, source: &Slice<T>, data: &mut [T]) -> Result<()> {
        check_lengths("read", source.len(), data.len())?;
        let host = data.as_mut_ptr().cast();
        // SAFETY: `data` is as long as the region and borrowed until this returns. Any bits make a
        // `T`.
        unsafe { Transfer::new(self, source.region(), host, Direction::ToHost).run() }
    }
}

fn check_lengths(verb: &str, from: usize, to: usize) -> Result<()> {
    match from == to {
        true => Ok(()),
        false => Err(Error::invalid(format!(
            "cannot {verb} {from} elements into {to}; slice the longer side"
        ))),
    }
}

/// Cuts `range` into parts of `size`, of which the last may be shorter.
pub(crate) fn parts(range: Range<usize>, size: usize) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range
        .step_by(size)
        .map(move |start| start..start.saturating_add(size).min(end))
}
