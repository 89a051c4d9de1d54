//! Copies of images that a driver misplaces or refuses.
//!
//! Rusticl misplaces a copy that does not start at a buffer's first byte, and one between a 1D array
//! and another kind of image. NVIDIA's driver refuses to copy any layer of a 1D array but the first.

use claret_sys as sys;

use super::Quirk;
use super::truncated_sizes::LARGEST_PART;
use crate::Error;
use crate::driver::{ContextHandle, Memory, query};

/// What matters here of an image that is copied.
#[derive(Clone, Copy)]
pub(crate) struct CopiedImage {
    pub(crate) is_1d_array: bool,
    pub(crate) is_over_buffer: bool,
}

/// Whether a copy between two images has to go through a buffer.
pub(crate) fn needs_a_buffer(context: &ContextHandle, to: CopiedImage, from: CopiedImage) -> bool {
    context.has(Quirk::MisplacesImageCopies)
        && (to.is_1d_array != from.is_1d_array || to.is_over_buffer || from.is_over_buffer)
}

/// Whether a copy between an image and `buffer`, from byte `start`, has to go through a new buffer.
pub(crate) fn needs_another_buffer(buffer: &Memory, start: usize) -> bool {
    let context = buffer.context();
    // An adopted buffer may be a sub-buffer. OpenCL 1.0 has none, and refuses the query.
    // SAFETY: the buffer is alive, and the query only writes its answer.
    let offset = || unsafe { query::memory(context.api, buffer.raw(), sys::CL_MEM_OFFSET) };
    context.has(Quirk::MisplacesImageCopies)
        && (start > 0 || offset().is_ok_and(|offset: usize| offset > 0))
}

/// The most bytes in one part of a copy. A second part would not start at the buffer's first byte.
pub(crate) fn largest_part(context: &ContextHandle) -> usize {
    match context.has(Quirk::MisplacesImageCopies) {
        true => usize::MAX,
        false => LARGEST_PART,
    }
}

/// Whether a copy of `image` that gave `error` has to go through the host.
pub(crate) fn needs_the_host(error: &Error, image: CopiedImage) -> bool {
    image.is_1d_array && error.has_status(sys::CL_INVALID_VALUE)
}
