//! The life of a map, from its command to its unmap, for every kind of memory.

use std::ffi::c_void;
use std::fmt;
use std::pin::Pin;
use std::ptr::null_mut;
use std::task::{Context, Poll, ready};

use claret_sys::{self as sys, cl_int, cl_map_flags, cl_mem};

use crate::driver::{CommandKind, Enqueue};
use crate::objects::memory::Root;
use crate::objects::transfer::{Direction, LARGEST_BLOCKING, fill_bytes};
use crate::objects::{Command, MayBlock, NoEvent, Use, WithEvent, cl_enqueue};
use crate::order::{Map, Owner, Producers, Role};
use crate::{Access, Error, Event, Queue, Result, Version};

/// What whoever starts a map does next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Caller {
    /// The map may then block in the driver, which is faster than an event.
    Waits,
    GoesOn,
}

/// The call that ends a map.
#[derive(Clone, Copy)]
pub(crate) enum Unmap {
    Object(cl_mem),
    Svm,
    /// The host can always reach this memory, so the map only waited.
    Nothing,
}

/// A map that has been enqueued. Dropping it enqueues the unmap, and never blocks.
pub(crate) struct Mapping<'a> {
    queue: Queue,
    root: &'a Root,
    map: Map,
    /// Absent once the map has been ended.
    unmap: Option<Unmap>,
    pointer: *mut u8,
    /// The map command, until it is known to have succeeded.
    running: Option<Event>,
    /// The contents are undefined until the host writes them.
    invalidated: bool,
}

// SAFETY: a map belongs to no thread, and this only hands out a raw pointer to it.
unsafe impl Send for Mapping<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mapping<'_> {}

impl<'a> Mapping<'a> {
    /// Enqueues a map of `used`. `map` is given the flags and the place for its status.
    ///
    /// With [`Access::Overwrite`] the contents are undefined, and whoever gets the pointer must
    /// write all of them. If nobody gets it, they become zeros. Memory that is not a buffer can
    /// only be overwritten whole.
    ///
    /// # Safety
    ///
    /// `map` must pass its arguments to the C function `call`, `blocking` included, for memory
    /// within `used`. `unmap` must match it, and any handle in it must live for `'a`.
    pub(crate) unsafe fn start(
        queue: &Queue,
        used: Use<'a>,
        caller: Caller,
        unmap: Unmap,
        call: &str,
        mut map: impl FnMut(Enqueue, cl_map_flags, &mut cl_int) -> *mut c_void,
    ) -> Result<PendingMap<'a, Self>> {
        let (root, access) = (used.root, used.access);
        if access != Access::Overwrite {
            root.allowed.check_host(Direction::ToHost)?;
        }
        if access != Access::Read {
            root.allowed.check_host(Direction::ToDevice)?;
        }
        let flags = match access {
            Access::Read => sys::CL_MAP_READ,
            Access::Write => sys::CL_MAP_READ | sys::CL_MAP_WRITE,
            Access::Overwrite if queue.device().version() < Version::V1_2 => sys::CL_MAP_WRITE,
            Access::Overwrite => sys::CL_MAP_WRITE_INVALIDATE_REGION,
        };
        let (mut command, entry, producers) = Self::claim(queue, used)?;
        let mut pointer = null_mut();
        let enqueue = |at| {
            let mut status = sys::CL_SUCCESS;
            pointer = map(at, flags, &mut status);
            status
        };
        // On a discrete GPU a map is a transfer, and a long one would hold the queue's lock.
        let is_brief = entry.bytes.len() <= LARGEST_BLOCKING || queue.device().is_cpu();
        // SAFETY: passed on from the caller.
        let running = unsafe {
            match caller == Caller::Waits && is_brief {
                true => command.enqueue(MayBlock, call, enqueue),
                false => command.enqueue(WithEvent, call, enqueue).map(Some),
            }
        }?;
        command.note_mapped(&entry);
        drop(command);
        let mapping = Self::new(queue, root, entry, access, Some(unmap), pointer, running);
        match pointer.is_null() {
            true => Err(Error::returned_nothing(call)),
            false => Ok(mapping.pending(producers)),
        }
    }

    /// Maps memory that the host can always reach, at `pointer`, by waiting for its commands.
    ///
    /// # Safety
    ///
    /// `pointer` must be the start of `used`.
    pub(crate) unsafe fn in_place(
        queue: &Queue,
        used: Use<'a>,
        pointer: *mut c_void,
    ) -> Result<PendingMap<'a, Self>> {
        let (root, access) = (used.root, used.access);
        let (mut command, map, producers) = Self::claim(queue, used)?;
        let running = (!command.is_known_ready())
            .then(|| command.marker())
            .transpose()?;
        command.note_mapped(&map);
        let unmap = Some(Unmap::Nothing);
        Ok(Self::new(queue, root, map, access, unmap, pointer, running).pending(producers))
    }

    fn new(
        queue: &Queue,
        root: &'a Root,
        map: Map,
        access: Access,
        unmap: Option<Unmap>,
        pointer: *mut c_void,
        running: Option<Event>,
    ) -> Self {
        Self {
            queue: queue.without_waits(),
            root,
            map,
            unmap,
            pointer: pointer.cast(),
            running,
            invalidated: access == Access::Overwrite,
        }
    }

    /// Claims `used` for a map, and gives the commands whose results the host will see.
    fn claim<'q>(queue: &'q Queue, mut used: Use<'q>) -> Result<(Command<'q>, Map, Producers)> {
        let access = used.access;
        // Some SVM and USM cannot be shared even to read: drivers do not count its maps, or do not
        // let the host and a device use it at once.
        if access == Access::Read && used.root.allocation().is_some_and(|it| !it.concurrent) {
            used.access = Access::Write;
        }
        let (map, mut command) = (Map::of(&used), Command::new(queue));
        command.claim_as(Role::Map, &mut [used])?;
        let producers = match access {
            Access::Overwrite => Producers::default(),
            Access::Read | Access::Write => command.producers(),
        };
        Ok((command, map, producers))
    }

    /// A map of no bytes, which OpenCL lacks. Its pointer is null.
    pub(crate) fn empty(queue: &Queue, used: Use<'a>) -> Result<PendingMap<'a, Self>> {
        used.root.check_is_of(queue.context())?;
        let map = Map {
            bytes: 0..0,
            writes: false,
        };
        let mapping = Self::new(queue, used.root, map, Access::Read, None, null_mut(), None);
        Ok(mapping.pending(Producers::default()))
    }

    fn pending(self, producers: Producers) -> PendingMap<'a, Self> {
        PendingMap {
            mapping: Some(self),
            producers,
            finish: Some(Box::new(Ok)),
        }
    }

    /// The bytes of the root that the map covers.
    pub(crate) fn size(&self) -> usize {
        self.map.bytes.len()
    }

    /// Where the host can reach the memory, until the map is ended.
    pub(crate) fn pointer(&self) -> *mut u8 {
        self.pointer
    }

    /// Says that the host has written all of a map that was made to overwrite.
    pub(crate) fn note_written(&mut self) {
        self.invalidated = false;
    }

    /// Enqueues the unmap. If that fails, the memory stays locked.
    pub(crate) fn end(&mut self) -> Result<()> {
        let Some(unmap) = self.unmap.take() else {
            return Ok(());
        };
        let ended = self.enqueue_unmap(unmap);
        // A map that failed has left nothing to undo.
        let has_failed =
            |event: &Event| event.has_ended().unwrap_or(false) && event.wait().is_err();
        if ended.is_err()
            && (self.pointer.is_null() || self.running.as_ref().is_some_and(has_failed))
        {
            self.root.usage.forget_map(&self.map);
        }
        if self.invalidated && self.map.bytes.len() < self.root.size() {
            return ended
                .and_then(|()| self.zero_part())
                .inspect_err(|error| self.root.usage.poison(error));
        }
        ended
    }

    /// Ends the map after the commands that use `alias`, which is another root of the same memory.
    /// Later commands on `alias` are refused. If that fails, the memory stays locked.
    pub(crate) fn end_after(&mut self, alias: Use<'_>) {
        alias.root.usage.set_owner(Owner::Nobody);
        let mut command = Command::new(&self.queue);
        let joined = command
            .claim_as(Role::Unmap, &mut [self.used(Access::Write), alias])
            .and_then(|()| command.marker().map(drop));
        drop(command);
        if joined.and_then(|()| self.end()).is_err() {
            self.unmap = None;
        }
    }

    fn enqueue_unmap(&self, unmap: Unmap) -> Result<()> {
        let mut command = Command::new(&self.queue);
        command.put_behind(self.running.as_ref());
        let access = if self.map.writes {
            Access::Write
        } else {
            Access::Read
        };
        command.claim_as(Role::Unmap, &mut [self.used(access)])?;
        command.moving(self.map.bytes.len());
        let pointer = self.pointer.cast();
        // SAFETY: each closure passes its argument on, and ends the map that `start` made.
        unsafe {
            match unmap {
                Unmap::Object(memory) => {
                    command.set_kind(CommandKind::Unmap);
                    command.enqueue(NoEvent, "clEnqueueUnmapMemObject", |at| {
                        cl_enqueue!(at, clEnqueueUnmapMemObject(memory, pointer))
                    })
                }
                Unmap::Svm => command.enqueue(NoEvent, "clEnqueueSVMUnmap", |at| {
                    cl_enqueue!(at, clEnqueueSVMUnmap(pointer))
                }),
                Unmap::Nothing => Ok(()),
            }
        }?;
        command.note_unmapped(&self.map);
        if self.invalidated && self.map.bytes.len() == self.root.size() {
            command.discard_contents();
        }
        Ok(())
    }

    fn zero_part(&self) -> Result<()> {
        let mut command = Command::begin(&self.queue, &mut [self.used(Access::Overwrite)])?;
        let (place, bytes) = (self.root.place(), self.map.bytes.clone());
        // SAFETY: the range is claimed, and only a buffer can be overwritten in part.
        unsafe { fill_bytes(&mut command, place, bytes, &[0]) }
    }

    fn used(&self, access: Access) -> Use<'a> {
        Use {
            root: self.root,
            range: self.map.bytes.clone(),
            access,
        }
    }
}

impl Drop for Mapping<'_> {
    fn drop(&mut self) {
        // The next use of the memory reports that it is still mapped.
        let _ = self.end();
    }
}

type Finish<'a, G> = Box<dyn FnOnce(Mapping<'a>) -> Result<G> + Send + 'a>;

/// A map that has been started. [`wait`](Self::wait) or `.await` gives its guard.
///
/// Dropping it does not block: the memory is unmapped as soon as it has been mapped.
#[must_use = "the guard comes from `wait` or `.await`"]
pub struct PendingMap<'a, G> {
    mapping: Option<Mapping<'a>>,
    producers: Producers,
    finish: Option<Finish<'a, G>>,
}

impl<'a> PendingMap<'a, Mapping<'a>> {
    /// Has `guard` wrap the map once the host may touch it.
    pub(crate) fn guarded<G>(
        self,
        guard: impl FnOnce(Mapping<'a>) -> Result<G> + Send + 'a,
    ) -> PendingMap<'a, G> {
        PendingMap {
            mapping: self.mapping,
            producers: self.producers,
            finish: Some(Box::new(guard)),
        }
    }
}

impl<G> PendingMap<'_, G> {
    /// Blocks until the memory is mapped, and gives the guard.
    ///
    /// # Errors
    ///
    /// If the map failed, or a command that the contents came from did.
    pub fn wait(mut self) -> Result<G> {
        let ended = self.running().map_or(Ok(()), |event| event.wait());
        self.take(ended)
    }

    fn running(&mut self) -> Option<&mut Event> {
        self.mapping.as_mut()?.running.as_mut()
    }

    fn take(&mut self, ended: Result<()>) -> Result<G> {
        let (Some(mut mapping), Some(finish)) = (self.mapping.take(), self.finish.take()) else {
            return Err(Error::invalid("this future has already given its guard"));
        };
        ended?;
        mapping.running = None;
        self.producers.verify()?;
        finish(mapping)
    }
}

impl<G> Future for PendingMap<'_, G> {
    type Output = Result<G>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<G>> {
        let this = self.get_mut();
        let ended = match this.running() {
            Some(event) => ready!(Pin::new(event).poll(context)),
            None => Ok(()),
        };
        Poll::Ready(this.take(ended))
    }
}

impl<G> Unpin for PendingMap<'_, G> {}

impl<G> fmt::Debug for PendingMap<'_, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.mapping.as_ref().map(|mapping| &mapping.map.bytes);
        f.debug_struct("PendingMap")
            .field("bytes", &bytes)
            .finish_non_exhaustive()
    }
}
