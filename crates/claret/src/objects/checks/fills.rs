//! The check of fills, which also zero new memory.

use std::sync::LazyLock;

use super::{Check, DRIVER_CALL, compare, sample};
use crate::driver::bugs::wrong_fills;
use crate::{Error, ErrorKind, Queue, Result, Version};

static FILLS: LazyLock<Check> = LazyLock::new(check);

pub(crate) fn check() -> Check {
    let ways = ["with clEnqueueFillBuffer", "with a write and copies"];
    Check::new("fills", "1", ways, |queue, way| {
        if way == DRIVER_CALL && wrong_fills::spoils_buffers(queue.context().handle()) {
            let fault = "this driver is known to write wrong values now and then";
            return Err(Error::new(ErrorKind::WrongResult, fault));
        }
        job(queue)
    })
}

/// Gets a verdict, if there is none. Memory is zeroed under its lock, where nothing may wait, so
/// this is called when a queue is made.
pub(crate) fn prepare(queue: &Queue) {
    if queue.context().needs_checks() && queue.device().version() >= Version::V1_2 {
        // A failure is reported by the first fill, and with no verdict fills go the other way.
        let _ = FILLS.choose(queue);
    }
}

/// Whether to use the driver's call. It does not wait.
pub(crate) fn trusts_driver(queue: &Queue) -> Result<bool> {
    Ok(!wrong_fills::spoils_buffers(queue.context().handle())
        && FILLS.choose_without_waiting(queue)? == Some(DRIVER_CALL))
}

fn job(queue: &Queue) -> Result<()> {
    // Drivers have other code for each size of pattern, for odd ends, and for long ranges.
    let short = [1, 2, 4, 8, 16, 32, 64, 128].map(|size| (sample(size as u32, size), 7 * size));
    let long = [(vec![0], 4099), (sample(3, 4), 136 << 10)];
    let mut expected = sample(0, 144 << 10);
    let mut buffer = queue.upload(&expected)?;
    let mut end = 0usize;
    for (pattern, len) in short.into_iter().chain(long) {
        let start = (end + 1).next_multiple_of(pattern.len());
        end = start + len;
        // No event is asked for, as in real use. Apple's fills go wrong only then.
        queue.fill_region(buffer.slice_mut(start..end)?.region(), &pattern)?;
        expected[start..end].copy_from_slice(&pattern.repeat(len / pattern.len()));
    }
    compare("a fill", &queue.download(&buffer)?, &expected)
}
