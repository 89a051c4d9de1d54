//! Maps: a range of a buffer as an ordinary slice.

use super::mapped::View;
use super::{Mapped, MappedMut, MappedWriter, Region};
use crate::driver::Enqueue;
use crate::objects::cl_enqueue;
use crate::objects::memory::{Caller, Mapping, Unmap};
use crate::{Access, Element, Error, PendingMap, Queue, Result, Slice, Storage};

impl Queue {
    /// Waits for the commands that write `source`, and lets the host read it in place.
    ///
    /// Until the guard is dropped, no command can write any part of the buffer.
    ///
    /// ```
    /// let queue = claret::Queue::best()?;
    /// let numbers = queue.filled(2u32, 1000)?;
    /// assert_eq!(queue.map(&numbers)?.iter().sum::<u32>(), 2000);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// ```compile_fail,E0502
    /// # let queue = claret::Queue::best()?;
    /// let mut numbers = queue.filled(2u32, 1000)?;
    /// let view = queue.map(&numbers)?;
    /// queue.fill(&mut numbers, 3)?;
    /// assert_eq!(view[0], 2);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `source` is of another context, or the host may not read it.
    /// [`Poisoned`](crate::ErrorKind::Poisoned) if a command that the contents came from failed.
    #[doc(
        alias = "clEnqueueMapBuffer",
        alias = "clEnqueueSVMMap",
        alias = "CL_MAP_READ"
    )]
    pub fn map<'a, T: Element>(&self, source: &'a Slice<T>) -> Result<Mapped<'a, T>> {
        self.start_map(source, Access::Read, Caller::Waits, Mapped)?
            .wait()
    }

    /// Waits for the commands that use `target`, and lets the host read and write it in place.
    ///
    /// Until the guard is dropped, no command can use any part of the buffer.
    ///
    /// ```
    /// let queue = claret::Queue::best()?;
    /// let mut numbers = queue.upload(&[3u32, 1, 2])?;
    /// queue.map_mut(&mut numbers)?.sort();
    /// assert_eq!(queue.download(&numbers)?, [1, 2, 3]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// ```compile_fail,E0502
    /// # let queue = claret::Queue::best()?;
    /// let mut numbers = queue.upload(&[3u32, 1, 2])?;
    /// let view = queue.map_mut(&mut numbers)?;
    /// queue.download(&numbers)?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`map`](Self::map), and if the host may not write it.
    #[doc(alias = "CL_MAP_WRITE")]
    pub fn map_mut<'a, T: Element>(&self, target: &'a mut Slice<T>) -> Result<MappedMut<'a, T>> {
        self.start_map(target, Access::Write, Caller::Waits, MappedMut)?
            .wait()
    }

    /// Lets the host write `target` from its start, without fetching what it holds.
    ///
    /// ```
    /// let queue = claret::Queue::best()?;
    /// let mut numbers = queue.filled(9u32, 5)?;
    /// queue.map_overwrite(&mut numbers)?.write_iter((1..=3).map(|n| n * n));
    /// assert_eq!(queue.download(&numbers)?, [1, 4, 9, 0, 0]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `target` is of another context, or the host may not write it.
    #[doc(alias = "CL_MAP_WRITE_INVALIDATE_REGION")]
    pub fn map_overwrite<'a, T: Element>(
        &self,
        target: &'a mut Slice<T>,
    ) -> Result<MappedWriter<'a, T>> {
        self.start_map(target, Access::Overwrite, Caller::Waits, MappedWriter::new)?
            .wait()
    }

    /// Starts a [`map`](Self::map), to wait for or `.await` later.
    ///
    /// # Errors
    ///
    /// As for [`map`](Self::map).
    pub fn map_async<'a, T: Element>(
        &self,
        source: &'a Slice<T>,
    ) -> Result<PendingMap<'a, Mapped<'a, T>>> {
        self.start_map(source, Access::Read, Caller::GoesOn, Mapped)
    }

    /// Starts a [`map_mut`](Self::map_mut), to wait for or `.await` later.
    ///
    /// # Errors
    ///
    /// As for [`map_mut`](Self::map_mut).
    pub fn map_mut_async<'a, T: Element>(
        &self,
        target: &'a mut Slice<T>,
    ) -> Result<PendingMap<'a, MappedMut<'a, T>>> {
        self.start_map(target, Access::Write, Caller::GoesOn, MappedMut)
    }

    /// Starts a [`map_overwrite`](Self::map_overwrite), to wait for or `.await` later. Dropping
    /// it leaves `target` zeroed.
    ///
    /// # Errors
    ///
    /// As for [`map_overwrite`](Self::map_overwrite).
    pub fn map_overwrite_async<'a, T: Element>(
        &self,
        target: &'a mut Slice<T>,
    ) -> Result<PendingMap<'a, MappedWriter<'a, T>>> {
        self.start_map(target, Access::Overwrite, Caller::GoesOn, MappedWriter::new)
    }

    fn start_map<'a, T: Element, G>(
        &self,
        slice: &'a Slice<T>,
        access: Access,
        caller: Caller,
        guard: impl FnOnce(View<'a, T>) -> G + Send + 'a,
    ) -> Result<PendingMap<'a, G>> {
        let pending = self.map_region(slice.region(), access, caller)?;
        Ok(pending.guarded(|mapping| View::new(mapping).map(guard)))
    }

    pub(crate) fn map_region<'a>(
        &self,
        region: &'a Region,
        access: Access,
        caller: Caller,
    ) -> Result<PendingMap<'a, Mapping<'a>>> {
        let (used, memory, bytes) = (region.used(access), region.root.raw(), &region.bytes);
        let (size, unmap) = (bytes.len(), Unmap::Object(memory));
        if size == 0 {
            return Mapping::empty(self, used);
        }
        if let Some(allocation) = region.root.allocation() {
            let address = allocation.start.at(bytes.start).address;
            return match allocation.storage {
                Storage::UsmDevice => Err(Error::unsupported(format!(
                    "{} cannot be mapped; read or write it",
                    allocation.storage
                ))),
                // SAFETY: the closure passes its arguments on, for the region.
                Storage::SvmCoarse => unsafe {
                    let map = |at: Enqueue, flags, status: &mut _| {
                        *status =
                            cl_enqueue!(at, clEnqueueSVMMap(at.blocking, flags, address, size));
                        address
                    };
                    Mapping::start(self, used, caller, Unmap::Svm, "clEnqueueSVMMap", map)
                },
                // SAFETY: the host can always reach the other kinds, at their address.
                _ => unsafe { Mapping::in_place(self, used, address) },
            };
        }
        // SAFETY: the closure passes its arguments on, for the region, which holds its buffer.
        unsafe {
            let map = |at: Enqueue, flags, status: &mut _| {
                at.api.clEnqueueMapBuffer(
                    at.queue,
                    memory,
                    at.blocking,
                    flags,
                    bytes.start,
                    size,
                    at.wait_count,
                    at.wait_list,
                    at.event,
                    status,
                )
            };
            Mapping::start(self, used, caller, unmap, "clEnqueueMapBuffer", map)
        }
    }
}
