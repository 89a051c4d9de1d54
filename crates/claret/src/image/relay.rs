//! Copies of images through the host: for a driver whose own are wrong, and for NVIDIA's, which
//! refuses to copy any layer of a 1D array but the first.

use claret_sys as sys;

use super::surface::Patch;
use super::transfer::enqueue_part;
use crate::buffer::Region;
use crate::memory::Strided;
use crate::order::{Command, Use};
use crate::transfer::{Direction, RectPart, reserve};
use crate::{Access, Error, Event, MemoryKind, Queue, Result};

/// The source or the target of a copy.
#[derive(Clone, Copy)]
pub(super) enum Side<'a> {
    Image(&'a Patch<'a>),
    Buffer(&'a Region),
}

/// Does the copy of `packed` pixels again if that is why the driver gave `error`.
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
    let is_1d_array = |side| matches!(side, Side::Image(patch) if patch.surface.shape.kind.image_type == MemoryKind::IMAGE_1D_ARRAY);
    if !(error.has_status(sys::CL_INVALID_VALUE) && (is_1d_array(to) || is_1d_array(from))) {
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
    let lineage = command.lineage();
    // SAFETY: the source is claimed, and the wait comes before `pixels` can be dropped.
    let read = unsafe { from.enqueue(&mut command, Direction::ToHost, host, packed) }?;
    drop(command);
    read.wait().and_then(|()| lineage.verify())?;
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
        let writes = direction == Direction::ToDevice;
        let Strided {
            size,
            row_pitch,
            slice_pitch,
            ..
        } = packed;
        let part = RectPart {
            origin: [0; 3],
            size,
            host,
            row_pitch,
            slice_pitch,
        };
        // SAFETY: passed on from the caller.
        unsafe {
            match self {
                Self::Image(patch) => {
                    let (call, surface) = (
                        if writes {
                            "clEnqueueWriteImage"
                        } else {
                            "clEnqueueReadImage"
                        },
                        patch.surface,
                    );
                    command.enqueue_with_event(call, |at| {
                        enqueue_part(
                            at,
                            surface.raw(),
                            &surface.shape,
                            writes,
                            patch.at([0; 3]),
                            part,
                        )
                    })
                }
                Self::Buffer(Region { root, bytes }) => {
                    let call = direction.call(root.place(), bytes.clone(), host);
                    command.enqueue_with_event(direction.call_name(root.place()), call)
                }
            }
        }
    }
}
