//! Rusticl takes a rectangle for one without gaps if its number of rows equals its row pitch, in
//! bytes or in pixels. That spoils transfers, copies and maps alike.

use claret_sys as sys;

use super::Quirk;
use crate::base::{Cuts, Strided};
use crate::driver::{ContextHandle, Memory, query};
use crate::{Error, Result};

/// Cuts `rect` into parts of at most `most` bytes, none of which has such a number of rows.
pub(crate) fn cut(context: &ContextHandle, rect: &Strided, most: usize) -> Cuts {
    let mut cuts = rect.cut(most);
    if context.has(Quirk::OverlooksGaps) && rect.row_pitch > rect.row_bytes() {
        let hides_gaps = |rows: usize| [rows, rows * rect.unit].contains(&rect.row_pitch);
        let rows = &mut cuts.step[1];
        while *rows > 1 && (hides_gaps(*rows) || hides_gaps(rect.size[1] % *rows)) {
            *rows -= 1;
        }
    }
    cuts
}

/// Whether all of `image` must be mapped for the pixels of `part` to come out right.
///
/// # Errors
///
/// If a map of the `whole` would go wrong too.
pub(crate) fn must_map_whole(image: &Memory, part: Strided, whole: Strided) -> Result<bool> {
    let context = image.context();
    if !context.has(Quirk::OverlooksGaps) {
        return Ok(false);
    }
    // SAFETY: the image is alive, and the query only writes its answer.
    let pitch: usize = unsafe { query::image(context.api, image.raw(), sys::CL_IMAGE_ROW_PITCH) }?;
    let hides_gaps = |rect: Strided| rect.size[1] * rect.unit == pitch && rect.row_bytes() != pitch;
    if hides_gaps(part) && hides_gaps(whole) {
        return Err(Error::unsupported(format!(
            "Rusticl loses pixels in a map of {} padded rows that are {pitch} bytes apart; read or \
             write the image instead, or give it another row pitch",
            part.size[1]
        )));
    }
    Ok(hides_gaps(part))
}
