//! Copies of images through the host, for when the driver's own are wrong or refused.

use super::surface::Patch;
use super::transfer::{call_name, enqueue_part};
use crate::base::{Strided, reserve};
use crate::driver::bugs::wrong_image_copies;
use crate::objects::buffer::Region;
use crate::objects::transfer::{Direction, RectPart};
use crate::objects::{Command, Use, WithEvent};
use crate::{Access, Error, Event, Queue, Result};

/// The source or the target of a copy.
#[derive(Clone, Copy)]
pub(super) enum Side<'a> {
    Image(&'a Patch<'a>),
    Buffer(&'a Region),
}

/// Copies `packed` pixels through the host if `error` is a driver's known refusal of a valid copy,
/// and otherwise returns the error.
///
/// # Safety
///
/// Both sides must have the size of `packed`.
pub(super) unsafe fn relay_if_refused(
    error: Error,
    queue: &Queue,
    [to, from]: [Side<'_>; 2],
    packed: Strided,
) -> Result<()> {
    let is_cause = |side| matches!(side, Side::Image(patch) if wrong_image_copies::needs_the_host(&error, patch.as_copied()));
    if !(is_cause(to) || is_cause(from)) {
        return Err(error);
    }
    // SAFETY: passed on from the caller.
    unsafe { relay(queue, [to, from], packed) }
}

/// Copies `packed` pixels with a read and a write.
///
/// It waits for the source, because a driver may read a write's data as soon as it is enqueued.
///
/// # Safety
///
/// Both sides must have the size of `packed`.
pub(super) unsafe fn relay(
    queue: &Queue,
    [to, from]: [Side<'_>; 2],
    packed: Strided,
) -> Result<()> {
    let mut pixels = reserve::<u8>(packed.bytes())?;
    let host = pixels.as_mut_ptr();
    let mut command = Command::begin(queue, &mut [from.used(Access::Read)])?;
    let producers = command.producers();
    // SAFETY: the source is claimed, and the wait comes before `pixels` can be dropped.
    let read = unsafe { from.enqueue(&mut command, Direction::ToHost, host, packed) }?;
    drop(command);
    read.wait().and_then(|()| producers.verify())?;
    let mut command = Command::begin(queue, &mut [to.used(Access::Overwrite)])?;
    // SAFETY: the target is claimed, and `pixels` is kept until the write has ended.
    let written = unsafe { to.enqueue(&mut command, Direction::ToDevice, host, packed) };
    written.map(|written| written.keep_alive(pixels))
}

impl<'a> Side<'a> {
    fn used(self, access: Access) -> Use<'a> {
        match self {
            Self::Image(patch) => patch.used(access),
            Self::Buffer(region) => region.used(access),
        }
    }

    /// # Safety
    ///
    /// `command` must have claimed the side, and `host` hold `packed` until the event has ended.
    unsafe fn enqueue(
        self,
        command: &mut Command<'_>,
        direction: Direction,
        host: *mut u8,
        packed: Strided,
    ) -> Result<Event> {
        match self {
            Self::Image(patch) => {
                let (surface, writes) = (patch.surface, direction == Direction::ToDevice);
                let (origin, part) = (patch.at([0; 3]), RectPart::new([0; 3], host, packed));
                // SAFETY: passed on from the caller.
                unsafe {
                    command.enqueue(WithEvent, call_name(writes), |at| {
                        enqueue_part(at, surface.raw(), &surface.geometry, writes, origin, part)
                    })
                }
            }
            // SAFETY: passed on from the caller.
            Self::Buffer(Region { root, bytes }) => unsafe {
                direction.enqueue(WithEvent, command, root.place(), bytes.clone(), host)
            },
        }
    }
}
