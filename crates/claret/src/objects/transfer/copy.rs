//! Copies within device memory.

use std::ops::Range;

use super::{Direction, Place, check_lengths, parts};
use crate::driver::bugs::truncated_sizes::LARGEST_PART;
use crate::objects::memory::Root;
use crate::objects::{Command, NoEvent, WithEvent, cl_enqueue};
use crate::{Access, Element, Event, Queue, Result, Slice};

/// The most bytes that a copy by way of the host holds there.
const BOUNCE_SIZE: usize = 16 << 20;

impl Queue {
    /// Copies `source` into `target`, which must be as long, without waiting.
    ///
    /// # Errors
    ///
    /// If the lengths differ, or either is of another context.
    #[doc(alias = "clEnqueueCopyBuffer", alias = "clEnqueueSVMMemcpy")]
    pub fn copy<T: Element>(&self, target: &mut Slice<T>, source: &Slice<T>) -> Result<()> {
        check_lengths("copy", source.len(), target.len())?;
        let (to, from) = (target.region(), source.region());
        if let Some(capture) = self.capture() {
            return capture.copy(self, to, from);
        }
        let mut uses = [to.used(Access::Overwrite), from.used(Access::Read)];
        let mut command = Command::begin(self, &mut uses)?;
        let (start, bytes) = (to.bytes.start, from.bytes.clone());
        // SAFETY: both regions are claimed and as long, and the borrows keep them apart.
        unsafe { copy_between(&mut command, &to.root, start, &from.root, bytes) }
    }
}

/// Copies between roots of any storage.
///
/// # Safety
///
/// Both ranges must lie in roots that `command` has claimed, and must not overlap.
pub(crate) unsafe fn copy_between(
    command: &mut Command<'_>,
    target: &Root,
    start: usize,
    source: &Root,
    bytes: Range<usize>,
) -> Result<()> {
    let (mut to, mut from) = (target.place(), source.place());
    if !to.is_like(from) && target.memory().is_some() && source.memory().is_some() {
        (to, from) = (Place::Buffer(target.raw()), Place::Buffer(source.raw()));
    } else if !to.is_like(from) {
        source.allowed.check_host(Direction::ToHost)?;
        target.allowed.check_host(Direction::ToDevice)?;
    }
    // SAFETY: passed on from the caller.
    unsafe { copy_bytes(command, to, start, from, bytes) }
}

/// # Safety
///
/// Both ranges must lie in memory that `command` has claimed, and must not overlap.
pub(super) unsafe fn copy_bytes(
    command: &mut Command<'_>,
    target: Place,
    start: usize,
    source: Place,
    bytes: Range<usize>,
) -> Result<()> {
    parts(bytes.clone(), LARGEST_PART).try_for_each(|part| {
        let to = start + (part.start - bytes.start);
        command.moving(part.len());
        // SAFETY: each closure passes its argument on, and the caller vouches for the ranges.
        unsafe {
            match (target, source) {
                (Place::Buffer(target), Place::Buffer(source)) => {
                    command.enqueue(NoEvent, "clEnqueueCopyBuffer", |at| {
                        cl_enqueue!(
                            at,
                            clEnqueueCopyBuffer(source, target, part.start, to, part.len())
                        )
                    })
                }
                (Place::Pointer(into), Place::Pointer(from)) if target.is_like(source) => command
                    .enqueue(NoEvent, into.copy_call(), |at| {
                        into.copy(
                            at,
                            into.at(to).address,
                            from.at(part.start).address,
                            part.len(),
                        )
                    }),
                _ => copy_through_host(command, target, to, source, part),
            }
        }
    })
}

/// No call copies between USM and other device memory.
///
/// # Safety
///
/// As for [`copy_bytes`].
unsafe fn copy_through_host(
    command: &mut Command<'_>,
    target: Place,
    start: usize,
    source: Place,
    bytes: Range<usize>,
) -> Result<()> {
    let mut bounce = vec![0u8; bytes.len().min(BOUNCE_SIZE)];
    let (host, mut started) = (bounce.as_mut_ptr(), None::<Event>);
    let mut steps = parts(bytes.clone(), BOUNCE_SIZE).flat_map(|from| {
        let to = start + (from.start - bytes.start);
        [
            (Direction::ToHost, source, from.clone()),
            (Direction::ToDevice, target, to..to + from.len()),
        ]
    });
    let copied = steps.try_for_each(|(direction, place, bytes)| {
        // SAFETY: the parts of a command that writes run in turn, and `bounce` outlives them all.
        let event = unsafe { direction.enqueue(WithEvent, command, place, bytes, host) }?;
        Event::gather(&mut started, event);
        Ok(())
    });
    if let Some(started) = started {
        started.keep_alive(bounce);
    }
    copied
}
