//! The raw handles here come straight from live wrappers, and the C calls stay within them.
#![allow(clippy::undocumented_unsafe_blocks)]

use std::ptr::{null, null_mut};

use claret::{Buffer, Context, ErrorKind, Event, Kernel, Queue, Reference, sys};

use crate::common::{assert_error, kernel, out_of_order, queue};

#[test]
fn work_on_a_lent_handle_is_ordered_against_other_queues() {
    let (api, first) = (sys::load().unwrap(), queue());
    for lender in [Queue::new(first.context()).unwrap()]
        .into_iter()
        .chain(out_of_order(&first))
    {
        let (source, mut target) = (
            first.filled(7u32, 1 << 20).unwrap(),
            first.zeroed::<u32>(1 << 20).unwrap(),
        );
        let copy = |from, to| unsafe {
            api.clEnqueueCopyBuffer(
                lender.as_raw(),
                from,
                to,
                0,
                0,
                4 << 20,
                0,
                null(),
                null_mut(),
            )
        };
        let status = lender.lend(&source, |from| {
            lender.lend_mut(&mut target, |to| copy(from, to))
        });
        assert_eq!(status.unwrap().unwrap(), sys::CL_SUCCESS);
        assert!(
            first
                .download(&target)
                .unwrap()
                .iter()
                .all(|&value| value == 7)
        );
    }
}

#[test]
fn lent_memory_is_zero_to_its_end_and_stays_out_of_the_pool() {
    let queue = queue();
    drop(queue.filled(0xFFu8, 1024).unwrap());
    let buffer = queue.zeroed::<u8>(1000).unwrap();
    // A loan that is refused leaves the zeroing to the next.
    assert!(crate::common::queue().lend(&buffer, drop).is_err());
    let raw = queue
        .lend(&buffer, |raw| unsafe {
            (raw, sys::load().unwrap().clRetainMemObject(raw))
        })
        .unwrap()
        .0;
    queue.finish().unwrap();
    drop(buffer);
    assert_eq!(queue.context().pool().stats().idle_buffers, 0);
    assert_error(
        unsafe { Buffer::<[u8; 3]>::from_raw(raw, Reference::Take) },
        ErrorKind::InvalidInput,
        &["1024"],
    );
    let adopted = unsafe { Buffer::<u8>::from_raw(raw, Reference::Take) }.unwrap();
    assert_eq!(queue.download(&adopted).unwrap(), [0; 1024]);
}

#[test]
fn adopting_twice_shares_one_state() {
    let queue = queue();
    drop(queue.zeroed::<u8>(64).unwrap());
    let adopted = unsafe { Queue::from_raw(queue.as_raw(), Reference::Retain) }.unwrap();
    assert_eq!(
        (&adopted, adopted.context().pool().stats().idle_bytes),
        (&queue, 64)
    );
    assert_error(
        unsafe { Context::from_raw(null_mut(), Reference::Retain) },
        ErrorKind::InvalidInput,
        &["null"],
    );
}

#[test]
fn a_raw_queue_alone_is_enough_to_work_with() {
    let raw = {
        let queue = queue();
        assert_eq!(
            unsafe { sys::load().unwrap().clRetainCommandQueue(queue.as_raw()) },
            sys::CL_SUCCESS
        );
        assert_eq!(
            unsafe {
                sys::load()
                    .unwrap()
                    .clRetainContext(queue.context().as_raw())
            },
            sys::CL_SUCCESS
        );
        queue.as_raw()
    };
    let queue = unsafe { Queue::from_raw(raw, Reference::Take) }.unwrap();
    unsafe { Context::from_raw(queue.context().as_raw(), Reference::Take) }.unwrap();
    let (original, marker) = (kernel(&queue, "add"), queue.marker().unwrap());
    let add = unsafe { Kernel::from_raw(original.as_raw(), Reference::Retain) }.unwrap();
    let foreign = unsafe { Event::from_raw(marker.as_raw(), Reference::Retain) }.unwrap();
    let mut x = queue.zeroed::<u32>(4).unwrap();
    for (kernel, value) in [(&original, 1u32), (&add, 10), (&original, 1)] {
        unsafe { kernel.launch(&queue.after([&foreign]), 4, (&mut x, value)) }.unwrap();
    }
    assert_eq!(queue.download(&x).unwrap(), [12; 4]);
}

#[test]
fn a_slice_of_an_adopted_sub_buffer_is_a_kernels_argument() {
    if skips::lacks(skips::Need::Version(1, 1)) {
        return;
    }
    let (api, queue) = (sys::load().unwrap(), queue());
    let (add, step) = (
        kernel(&queue, "add"),
        queue.device().base_alignment().div_ceil(4),
    );
    for is_parent_held in [true, false] {
        let mut whole = queue.upload(&vec![1u32; 4 * step]).unwrap();
        let retained = |raw| unsafe { (api.clRetainMemObject(raw), raw).1 };
        let raw = queue.lend_mut(&mut whole.slice_mut(step..).unwrap(), retained);
        let parent = is_parent_held.then(|| queue.lend_mut(&mut whole, retained).unwrap());
        queue.finish().unwrap();
        drop(whole);
        let mut adopted =
            unsafe { Buffer::<u32>::from_raw(raw.unwrap(), Reference::Take) }.unwrap();
        if let Some(parent) = parent {
            assert_eq!(unsafe { api.clReleaseMemObject(parent) }, sys::CL_SUCCESS);
        }

        let mut middle = adopted.slice_mut(step..2 * step).unwrap();
        let launched = unsafe { add.launch(&queue, step, (&mut middle, 5u32)) };
        drop(middle);
        let values = if is_parent_held || launched.is_ok() {
            launched.unwrap();
            [1, 6, 1]
        } else {
            assert_error(launched, ErrorKind::InvalidInput, &["parent was released"]);
            [1, 1, 1]
        };
        let expected = values.map(|value| vec![value; step]).concat();
        assert_eq!(queue.download(&adopted).unwrap(), expected);
    }
}
