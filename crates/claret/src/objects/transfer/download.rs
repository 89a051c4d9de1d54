//! Bringing a result to the host, in new memory.

use std::ops::Deref;

use super::{Direction, Transfer};
use crate::base::reserve;
use crate::{Element, Queue, Result, Slice};

/// What [`Queue::download`] takes: a [`Slice`], whatever dereferences to one, or another crate's
/// sequence on the device.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a buffer on the device",
    note = "an image has `download_image`, and a chain must first be `collect`ed"
)]
pub trait Download {
    /// An element on the host.
    type Item;

    /// What [`Queue::download`] does.
    ///
    /// # Errors
    ///
    /// As for [`Queue::download`].
    fn download_with(&self, queue: &Queue) -> Result<Vec<Self::Item>>;
}

impl Queue {
    /// Like [`read`](Self::read), into a new `Vec`.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read), and if the host is out of memory.
    pub fn download<S: Download + ?Sized>(&self, source: &S) -> Result<Vec<S::Item>> {
        source.download_with(self)
    }
}

impl<T: Element> Download for Slice<T> {
    type Item = T;

    fn download_with(&self, queue: &Queue) -> Result<Vec<T>> {
        let mut data = reserve::<T>(self.len())?;
        let host = data.as_mut_ptr().cast();
        // SAFETY: the vector has room for the region, and a transfer that succeeds fills it.
        unsafe {
            Transfer::new(queue, self.region(), host, Direction::ToHost).run()?;
            data.set_len(self.len());
        }
        Ok(data)
    }
}

#[diagnostic::do_not_recommend]
impl<P: Deref<Target: Download>> Download for P {
    type Item = <P::Target as Download>::Item;

    fn download_with(&self, queue: &Queue) -> Result<Vec<Self::Item>> {
        (**self).download_with(queue)
    }
}
