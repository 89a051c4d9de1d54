//! Counting allocations needs a process of its own.

#[path = "../../../testing/counting_allocator.rs"]
mod counting_allocator;

use claret::{Program, Queue, Version};
use counting_allocator::allocations;
use skips::skip;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = allocations();
    work();
    allocations() - before
}

/// A queue, unless each launch on it needs an event, which is an allocation.
fn queue_without_events() -> Option<Queue> {
    let queue = Queue::best().unwrap();
    let device = queue.device();
    if device.platform().name() == "Portable Computing Language"
        && Version::parse(device.driver_version()).is_none_or(|version| version.major >= 4)
    {
        skip!("this PoCL tells of a failed launch only through its event");
        return None;
    }
    Some(queue)
}

#[test]
fn launches_after_the_first_do_not_allocate() {
    let Some(queue) = queue_without_events() else {
        return;
    };
    let source = "kernel void shift(global int *x, global const int *y, int by) { *x = *y + by; }";
    let shift = Program::builder()
        .text("shift.cl", source)
        .build(queue.context())
        .unwrap()
        .kernel("shift")
        .unwrap();
    let [mut x, mut y] = [(); 2].map(|()| queue.zeroed::<i32>(1).unwrap());
    let mut launch = |by: i32| {
        std::mem::swap(&mut x, &mut y);
        // SAFETY: the one item touches one element of each.
        unsafe { shift.launch(&queue, 1, (&mut x, &y, by)) }.unwrap();
    };
    assert_ne!(allocations_in(|| launch(0)), 0);
    assert_eq!(allocations_in(|| (1..=100).for_each(&mut launch)), 0);
    assert_eq!(queue.download(&x).unwrap(), [5050]);
}

#[test]
fn typed_calls_after_the_first_do_not_allocate() {
    claret::kernels! {
        unsafe extern source("kernel void bump(global T *x, uint n, T by) { if (get_global_id(0) < n) *x += by; }") {
            safe fn bump<T>(x: &mut [T], n: u32 = x.len(), by: T) where items >= n, n == 1;
        }
    }
    let Some(queue) = queue_without_events() else {
        return;
    };
    let mut x = queue.zeroed::<i32>(1).unwrap();
    let mut launch = |by: i32| bump(&queue, &mut x, by).unwrap();
    assert_ne!(allocations_in(|| launch(0)), 0);
    assert_eq!(allocations_in(|| (1..=100).for_each(&mut launch)), 0);
    assert_eq!(queue.download(&x).unwrap(), [5050]);
}
