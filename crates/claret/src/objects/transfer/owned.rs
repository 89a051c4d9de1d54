//! Transfers that do not wait, because they own their host memory.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use super::{Direction, Transfer, check_lengths};
use crate::objects::buffer::Region;
use crate::objects::event::StableBox;
use crate::{Element, Pending, Pinned, Queue, Rejected, Result, Slice};

mod sealed {
    pub trait Sealed {}
}

/// Host memory that a running command can own and read: a `Vec`, a boxed slice, an `Arc` of a
/// slice, a `'static` slice or a [`Pinned`].
pub trait HostData<T>: Deref<Target = [T]> + Send + 'static + sealed::Sealed {}

/// Host memory that a running command can own and write: a `Vec`, a boxed slice or a [`Pinned`].
pub trait HostDataMut<T>: HostData<T> + DerefMut {}

macro_rules! host_data {
    ($($owner:ty),*) => {$(
        impl<T: Element> sealed::Sealed for $owner {}
        impl<T: Element> HostData<T> for $owner {}
    )*};
}
host_data!(Vec<T>, Box<[T]>, Arc<[T]>, &'static [T], Pinned<T>);

impl<T: Element, H: HostData<T> + DerefMut> HostDataMut<T> for H {}

impl Queue {
    /// Starts to copy `data` into `target`, which must be as long.
    ///
    /// Later commands on `target` are ordered after it. The result gives `data` back.
    ///
    /// NVIDIA's driver blocks over 64 MiB or more that are not [`Pinned`], so there such a transfer
    /// is staged within this call, which is quicker. [`write_owned`](Self::write_owned) never blocks.
    ///
    /// # Errors
    ///
    /// If the lengths differ, or `target` is of another context. The error holds `data`.
    pub fn write_async<T: Element, H: HostData<T>>(
        &self,
        target: &mut Slice<T>,
        data: H,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        let mut data = StableBox::new(data);
        let host = data.get().as_ptr().cast_mut().cast();
        let lengths = check_lengths("write", data.get().len(), target.len());
        // SAFETY: `host` points into `data`, which is only read.
        unsafe { self.start_owned(lengths, target.region(), data, host, Direction::ToDevice) }
    }

    /// Starts to copy `source` into `data`, which must be as long.
    ///
    /// ```
    /// let queue = claret::Queue::best()?;
    /// let numbers = queue.filled(7u32, 3)?;
    /// let reading = queue.read_async(&numbers, vec![0; 3])?;
    /// assert_eq!(reading.wait()?, [7, 7, 7]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the lengths differ, or `source` is of another context. The error holds `data`.
    pub fn read_async<T: Element, H: HostDataMut<T>>(
        &self,
        source: &Slice<T>,
        data: H,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        let mut data = StableBox::new(data);
        let lengths = check_lengths("read", source.len(), data.get().len());
        let host = data.get().as_mut_ptr().cast();
        // SAFETY: `host` points into `data`, and any bits make a `T`.
        unsafe { self.start_owned(lengths, source.region(), data, host, Direction::ToHost) }
    }

    /// # Safety
    ///
    /// If `lengths` is `Ok`, `host` must be memory of the region's size that `data` owns.
    pub(super) unsafe fn start_owned<H: Send>(
        &self,
        lengths: Result<()>,
        region: &Region,
        data: StableBox<H>,
        host: *mut u8,
        direction: Direction,
    ) -> std::result::Result<Pending<H>, Rejected<H>> {
        // SAFETY: the `Pending` keeps `data` until the transfer has ended.
        let start = |()| unsafe { Transfer::new(self, region, host, direction) }.start();
        Pending::or_rejected(data, lengths.and_then(start))
    }
}
