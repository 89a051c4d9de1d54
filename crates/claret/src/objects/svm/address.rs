//! Addresses that mean the same to the host and to kernels.

use crate::objects::buffer::resolve;
use crate::{Element, Error, Result, Slice};

impl<T: Element> Slice<T> {
    /// The address of element `index`, to store where a kernel will follow it as a pointer.
    ///
    /// A kernel may follow it only into one of its arguments, or into memory that is listed with
    /// [`Queue::reaching`](crate::Queue::reaching).
    ///
    /// # Errors
    ///
    /// If `index` is out of bounds, or the buffer's [`Storage`](crate::Storage) has no address.
    pub fn address_of(&self, index: usize) -> Result<u64> {
        resolve(index..=index, self.len())?;
        let start = self.start_address().ok_or_else(|| {
            Error::invalid("only a buffer whose Storage is SVM or USM has addresses")
        })?;
        Ok(start + (index * size_of::<T>()) as u64)
    }

    /// The index of the element at `address`, if that is one of this slice's.
    pub fn index_of(&self, address: u64) -> Option<usize> {
        let offset = usize::try_from(address.checked_sub(self.start_address()?)?).ok()?;
        let index = offset / size_of::<T>();
        (offset.is_multiple_of(size_of::<T>()) && index < self.len()).then_some(index)
    }

    fn start_address(&self) -> Option<u64> {
        let region = self.region();
        let start = region.root.allocation()?.start.at(region.bytes.start);
        Some(start.address.expose_provenance() as u64)
    }
}
