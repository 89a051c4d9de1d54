//! The host's side of large transfers.

use super::Direction;

/// From this many bytes on, a download would only flush the cache by going through it. An upload is
/// the other way round: once the bus is the limit, it reads chunks faster from the cache.
const LARGE: usize = 32 << 20;
/// Fewer bytes than this have too few whole cache lines to write past the cache.
const SHORTEST_STREAM: usize = 1024;

/// Copies `size` bytes of a transfer of `total` between the user's memory and a chunk.
///
/// # Safety
///
/// As for [`std::ptr::copy_nonoverlapping`], from `host` to `chunk` or back as `direction` says.
pub(super) unsafe fn stage(
    direction: Direction,
    host: *mut u8,
    chunk: *mut u8,
    size: usize,
    total: usize,
) {
    let (from, to, streams) = match direction {
        Direction::ToDevice => (host, chunk, total < LARGE),
        Direction::ToHost => (chunk, host, total >= LARGE),
    };
    // SAFETY: passed on from the caller.
    unsafe {
        match streams && size >= SHORTEST_STREAM {
            true => stream(from, to, size),
            false => to.copy_from_nonoverlapping(from, size),
        }
    }
}

/// Copies without first reading the target into the cache, which saves a third of the traffic.
///
/// # Safety
///
/// As for [`std::ptr::copy_nonoverlapping`].
#[cfg(target_arch = "x86_64")]
unsafe fn stream(from: *const u8, to: *mut u8, size: usize) {
    use std::arch::x86_64::{__m128i, _mm_loadu_si128, _mm_sfence, _mm_stream_si128};
    const LINE: usize = 64;
    let head = to.align_offset(LINE).min(size);
    let tail = size - (size - head) % LINE;
    // SAFETY: the three parts make up `size`, the streamed one is aligned, every x86-64 has these
    // instructions, and the fence orders the stores before later ones.
    unsafe {
        to.copy_from_nonoverlapping(from, head);
        for line in (head..tail).step_by(LINE) {
            let (from, to) = (
                from.add(line).cast::<__m128i>(),
                to.add(line).cast::<__m128i>(),
            );
            let words = [0, 1, 2, 3].map(|lane| _mm_loadu_si128(from.add(lane)));
            for (lane, value) in words.into_iter().enumerate() {
                _mm_stream_si128(to.add(lane), value);
            }
        }
        _mm_sfence();
        to.add(tail)
            .copy_from_nonoverlapping(from.add(tail), size - tail);
    }
}

#[cfg(not(target_arch = "x86_64"))]
use std::ptr::copy_nonoverlapping as stream;

#[cfg(test)]
mod tests {
    #[test]
    fn a_streaming_copy_moves_exactly_its_bytes_at_any_alignment() {
        let from: Vec<u8> = (1..=255).cycle().take(400).collect();
        for (offset, size) in
            (0..70).flat_map(|offset| [0, 1, 63, 64, 65, 300].map(|size| (offset, size)))
        {
            let (mut to, mut expected) = (vec![0; 400], vec![0; 400]);
            expected[offset..offset + size].copy_from_slice(&from[3..3 + size]);
            // SAFETY: both ranges lie in their vectors.
            unsafe { super::stream(from.as_ptr().add(3), to.as_mut_ptr().add(offset), size) };
            assert_eq!(to, expected);
        }
    }
}
