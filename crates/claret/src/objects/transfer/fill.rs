//! Fills, with an element of any size and on any version.

use std::ops::Range;

use claret_sys as sys;

use super::copy::copy_bytes;
use super::{Direction, Place, parts};
use crate::driver::bugs::truncated_sizes::LARGEST_PART;
use crate::driver::{Memory, query};
use crate::objects::buffer::Region;
use crate::objects::{Command, NoEvent, WithEvent, checks, cl_enqueue};
use crate::{Access, Element, Queue, Result, Slice, Version};

/// The largest pattern that `clEnqueueFillBuffer` takes.
const LARGEST_PATTERN: usize = 128;
/// How many bytes a fill without that call writes from the host, before it doubles them.
const SEED_SIZE: usize = 64 << 10;

impl Queue {
    /// Sets every element of `target` to `value`, without waiting.
    ///
    /// # Errors
    ///
    /// If `target` is of another context.
    #[doc(alias = "clEnqueueFillBuffer", alias = "clEnqueueSVMMemFill")]
    pub fn fill<T: Element>(&self, target: &mut Slice<T>, value: T) -> Result<()> {
        self.fill_region(target.region(), bytemuck::bytes_of(&value))
    }

    /// `region` must be the caller's to write, and a whole number of patterns.
    pub(crate) fn fill_region(&self, region: &Region, pattern: &[u8]) -> Result<()> {
        checks::fills::prepare(self);
        if let Some(capture) = self.capture() {
            return capture.fill(self, region, pattern);
        }
        let mut command = Command::begin(self, &mut [region.used(Access::Overwrite)])?;
        let (place, bytes) = (region.root.place(), region.bytes.clone());
        // SAFETY: the region is claimed, and a whole number of elements.
        unsafe { fill_bytes(&mut command, place, bytes, pattern) }
    }
}

/// Whether the driver has a call for fills, and it can be trusted.
pub(crate) fn driver_can_fill(queue: &Queue) -> Result<bool> {
    Ok(queue.device().version() >= Version::V1_2 && checks::fills::trusts_driver(queue)?)
}

/// # Safety
///
/// `bytes` must lie in a buffer that `command` has claimed, and be a whole number of patterns.
pub(crate) unsafe fn fill_bytes(
    command: &mut Command<'_>,
    place: Place,
    bytes: Range<usize>,
    pattern: &[u8],
) -> Result<()> {
    if bytes.is_empty() {
        return Ok(());
    }
    // Of the sizes that the driver takes and that fit, a word is the fastest.
    let fits = |size: &usize| {
        let repeats = size.is_multiple_of(pattern.len())
            || pattern.len().is_multiple_of(*size)
                && pattern[*size..] == pattern[..pattern.len() - size];
        repeats && bytes.start.is_multiple_of(*size) && bytes.end.is_multiple_of(*size)
    };
    let size = [4, 2, 1, 8, 16, 32, 64, LARGEST_PATTERN]
        .into_iter()
        .find(fits);
    let has_call = driver_can_fill(command.queue())?;
    let Some(size) = size.filter(|_| has_call) else {
        // SAFETY: passed on from the caller.
        return unsafe { fill_by_doubling(command, place, bytes, pattern) };
    };
    #[repr(align(128))]
    struct Pattern([u8; LARGEST_PATTERN]);
    let mut repeated = Pattern([0; LARGEST_PATTERN]);
    repeated.0[..size]
        .iter_mut()
        .zip(pattern.iter().cycle())
        .for_each(|(to, from)| *to = *from);
    parts(bytes, LARGEST_PART).try_for_each(|part| {
        command.moving(part.len());
        let (pattern, len) = (&repeated.0[..size], part.len());
        // SAFETY: each closure passes its argument on, to a call that exists and copies the pattern.
        // The part is claimed, and its offset in an aligned allocation fits the pattern.
        unsafe {
            match place {
                Place::Buffer(memory) => command.enqueue(NoEvent, "clEnqueueFillBuffer", |at| {
                    let pattern = pattern.as_ptr().cast();
                    cl_enqueue!(
                        at,
                        clEnqueueFillBuffer(memory, pattern, size, part.start, len)
                    )
                }),
                Place::Pointer(start) => command.enqueue(NoEvent, start.fill_call(), |at| {
                    start.at(part.start).fill(at, pattern, len)
                }),
            }
        }
    })
}

/// # Safety
///
/// As for [`fill_bytes`].
unsafe fn fill_by_doubling(
    command: &mut Command<'_>,
    place: Place,
    bytes: Range<usize>,
    pattern: &[u8],
) -> Result<()> {
    let seed = pattern.repeat(bytes.len().min(SEED_SIZE).div_ceil(pattern.len()));
    let mut done = seed.len();
    // SAFETY: the seed is no longer than the range. Each copy takes from the part that is done
    // into the part after it.
    unsafe {
        write_seed(command, place, bytes.start, seed)?;
        while done < bytes.len() {
            let size = done.min(bytes.len() - done);
            let from = bytes.start..bytes.start + size;
            copy_bytes(command, place, bytes.start + done, place, from)?;
            done += size;
        }
    }
    Ok(())
}

/// # Safety
///
/// `command` must have claimed room for `seed` from `start` on.
unsafe fn write_seed(
    command: &mut Command<'_>,
    place: Place,
    start: usize,
    seed: Vec<u8>,
) -> Result<()> {
    const HOST_CANNOT_WRITE: sys::cl_mem_flags =
        sys::CL_MEM_HOST_READ_ONLY | sys::CL_MEM_HOST_NO_ACCESS;
    let (context, host, size) = (
        command.queue().context().handle(),
        seed.as_ptr().cast_mut(),
        seed.len(),
    );
    // SAFETY: the room is claimed. The seed is copied at once, or kept until its write has ended.
    unsafe {
        if let Place::Buffer(memory) = place
            && query::memory::<u64>(context.api, memory, sys::CL_MEM_FLAGS)? & HOST_CANNOT_WRITE
                != 0
        {
            let copied =
                Memory::buffer(context, &[], sys::CL_MEM_COPY_HOST_PTR, size, host.cast())?;
            return copy_bytes(command, place, start, Place::Buffer(copied.raw()), 0..size);
        }
        let bytes = start..start + size;
        (Direction::ToDevice.enqueue(WithEvent, command, place, bytes, host)?).keep_alive(seed);
    }
    Ok(())
}
