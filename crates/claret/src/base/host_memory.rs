//! Large allocations on the host.

use crate::{Error, ErrorKind, Result};

/// An empty vector with room for `len` elements that are about to be written.
pub(crate) fn reserve<T>(len: usize) -> Result<Vec<T>> {
    let mut data = Vec::new();
    data.try_reserve_exact(len).map_err(|_| {
        Error::new(
            ErrorKind::OutOfMemory,
            format!("the host cannot hold {len} more elements"),
        )
    })?;
    prefer_huge_pages(data.spare_capacity_mut());
    Ok(data)
}

/// Asks for huge pages under fresh memory. Faulting in small ones takes longer than a transfer.
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let size = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if size > 0 {
            // SAFETY: the range lies in `memory`, and this advice changes no contents.
            unsafe { libc::madvise(start.add(skipped).cast(), size, libc::MADV_HUGEPAGE) };
        }
    }
    let _ = memory;
}
