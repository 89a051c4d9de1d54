//! What a call allocates.

#[path = "../../../../testing/counting_allocator.rs"]
mod counting_allocator;

use claret::Result;
use claret_kernel::prelude::*;
use counting_allocator::allocations;

/// The allocations of 100 calls, after as many that have built the kernel and filled its caches.
fn allocations_in(queue: &claret::Queue, mut call: impl FnMut(u32) -> Result<()>) -> Result<usize> {
    let mut round = || {
        let before = allocations();
        (0..100).try_for_each(&mut call)?;
        let count = allocations() - before;
        queue.finish().map(|()| count)
    };
    assert_ne!(round()?, 0);
    round()
}

claret::kernels! {
    unsafe extern source("kernel void in_c(global uint *y, global const uint *x, uint by) { *y += *x + by; }") {
        safe fn in_c(y: &mut [u32], x: &[u32], by: u32) where items = 1, y.len() == 1, x.len() == 1;
    }
}

#[kernel]
fn proved(#[each] y: &mut u32, x: &[u32], by: u32) {
    *y += x[0] + by;
}

/// A typed call allocates nothing, unless the driver needs an event for each launch.
#[test]
fn a_call_with_no_checks_allocates_no_more_than_a_typed_call() -> Result<()> {
    let (queue, _) = crate::start()?;
    let (mut y, x) = (queue.zeroed(1)?, queue.zeroed(1)?);
    let typed = allocations_in(&queue, |by| in_c(&queue, &mut y, &x, by))?;
    let in_rust = allocations_in(&queue, |by| proved(&queue, &mut y, &x, by))?;
    assert!(in_rust <= typed, "{in_rust} for {typed}");
    assert_eq!(queue.download(&y)?, [4 * 4950]);
    Ok(())
}

#[kernel]
fn checked(#[each] y: &mut u32, x: &[u32], by: u32) {
    *y += x[x[0] as usize] + by;
}

#[test]
fn a_call_that_keeps_a_check_allocates_nothing_where_a_typed_call_does_not() -> Result<()> {
    let (queue, _) = crate::start()?;
    let (mut y, x) = (queue.zeroed(1)?, queue.zeroed(1)?);
    assert!(checked::source(&queue, &mut y, &x, 0)?.contains("claret_fail"));
    let typed = allocations_in(&queue, |by| in_c(&queue, &mut y, &x, by))?;
    let in_rust = allocations_in(&queue, |by| checked(&queue, &mut y, &x, by))?;
    // A launch with an event is followed by a read, which has another, and a closure.
    assert!(in_rust <= 4 * typed, "{in_rust} for {typed}");
    assert_eq!(queue.download(&y)?, [4 * 4950]);
    Ok(())
}
