//! What `unsafe` offers.

use claret::Result;
use claret_kernel::Unguarded;
use claret_kernel::prelude::*;

#[device(
    c = "total($0, $1)",
    source = "uint total(global const uint *x, uint n) { return n ? x[0] + x[n - 1] : 0; }"
)]
pub unsafe fn ends(x: &[u32], len: u32) -> u32 {
    x[0] + x[len as usize - 1]
}

#[device]
pub unsafe fn last(x: &[u32], len: u32) -> u32 {
    // SAFETY: the caller vouches for the length.
    unsafe { *x.get_unchecked(len as usize - 1) }
}

/// # Safety
///
/// `order` must be a permutation of the positions in `y`, and `x` not be empty.
#[kernel]
unsafe fn scatter(item: Item, #[each] order: u32, y: &[Unguarded<u32>], x: &[u32]) {
    // SAFETY: the caller vouches for the positions and for `x`.
    unsafe {
        y.get_unchecked(order as usize).set(
            item,
            item.id() as u32 + ends(x, x.len() as u32) + last(x, 1),
        )
    }
}

#[test]
fn unchecked_writes_and_calls_into_c() -> Result<()> {
    let (queue, _) = crate::start()?;
    let (order, x, mut y) = (
        queue.upload(&[2, 0, 1])?,
        queue.upload(&[5, 10, 0, 20])?,
        queue.zeroed(3)?,
    );
    assert!(!scatter::source(&queue, &order, &mut y, &x)?.contains("claret_fail"));
    // SAFETY: it is a permutation, and the slice has three elements.
    unsafe { scatter(&queue, &order, &mut y, &x.slice(1..)?) }?;
    assert_eq!(queue.download(&y)?, [41, 42, 40]);
    Ok(())
}
