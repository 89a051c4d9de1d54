//! Ways round the copies and maps of images that Mesa's Rusticl gets wrong.
//!
//! Between two sides of equal row pitch, it takes the rows to have no gaps when their *number*
//! would fill the pitch. It also misplaces a copy that does not start at a buffer's first byte, and
//! one between a 1D array and another kind of image.

use claret_sys as sys;

use super::surface::Patch;
use crate::buffer::Region;
use crate::device::Quirks;
use crate::raw::query;
use crate::{Error, ErrorKind, MemoryKind, Queue, Result};

impl Queue {
    pub(super) fn misplaces_image_copies(&self) -> bool {
        self.context().handle().has(Quirks::MISPLACES_IMAGE_COPIES)
    }

    /// Whether a copy between two images has to go through a buffer.
    pub(super) fn miscopies(&self, to: Patch<'_>, from: Patch<'_>) -> bool {
        let is_1d_array =
            |patch: Patch<'_>| patch.surface.shape.kind.image_type == MemoryKind::IMAGE_1D_ARRAY;
        self.misplaces_image_copies()
            && (is_1d_array(to) != is_1d_array(from)
                || to.surface.is_over_buffer()
                || from.surface.is_over_buffer())
    }

    /// Whether a copy between an image and `region` has to go through a buffer of its own.
    pub(super) fn misplaces(&self, region: &Region) -> bool {
        if !self.misplaces_image_copies() {
            return false;
        }
        // An adopted buffer may be a sub-buffer. OpenCL 1.0 has none, and refuses the query.
        // SAFETY: the region keeps its buffer alive.
        let offset: Result<usize> = unsafe {
            query::memory(
                self.context().handle().api,
                region.root.raw(),
                sys::CL_MEM_OFFSET,
            )
        };
        region.bytes.start > 0 || offset.is_ok_and(|offset| offset > 0)
    }

    /// The box to map so that the pixels of `patch` come out right: itself, or the whole image.
    pub(super) fn box_to_map<'a>(&self, patch: Patch<'a>) -> Result<Patch<'a>> {
        if !self.misplaces_image_copies() {
            return Ok(patch);
        }
        let (api, surface) = (self.context().handle().api, patch.surface);
        // SAFETY: the patch keeps its image alive.
        let pitch: usize = unsafe { query::image(api, surface.raw(), sys::CL_IMAGE_ROW_PITCH) }?;
        let is_right = |patch: &Patch<'_>| {
            let [width, height, _] = patch.size.map(|side| side * surface.shape.pixel_size);
            height != pitch || width == pitch
        };
        let found = [patch, surface.whole()].into_iter().find(is_right);
        found.ok_or_else(|| {
            let message = format!(
                "Rusticl loses pixels in a map of {} padded rows that are {pitch} bytes apart; \
                 read or write the image instead, or give it another row pitch",
                patch.size[1]
            );
            Error::new(ErrorKind::Unsupported, message)
        })
    }
}
