//! A command that the driver fails can end before those that it was waiting for. A user event of
//! claret's never does that, so these tests fail one that they have made themselves.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::thread::sleep;
use std::time::Duration;

use claret::{Buffer, ErrorKind, Event, Queue, Reference, Storage, UserEvent, sys};
use skips::{Need, supported};

use crate::support::assert_error;
use crate::user_events::isolated;

/// Each is a queue for a slow command, and one for a later command: the same, another, and one
/// that is out of order, except on Intel's runtime, which cannot use that after such a failure.
fn pairs(queue: &Queue) -> Vec<[Queue; 2]> {
    let other = Queue::new(queue.context()).unwrap();
    let unordered = Queue::builder(queue.context()).out_of_order().build();
    let mut pairs = vec![[queue.clone(), queue.clone()], [queue.clone(), other]];
    let unordered = supported(Need::OutOfOrderQueues, unordered)
        .filter(|queue| queue.device().platform().name() != "Intel(R) OpenCL");
    pairs.extend(unordered.map(|queue| [queue.clone(), queue]));
    pairs
}

/// Leaves a fill with ones waiting for the event, behind which a second fill has already failed.
fn fail_behind_a_slow_fill([early, late]: &[Queue; 2], numbers: &mut Buffer<u32>) -> UserEvent {
    let slow = UserEvent::new(early.context()).unwrap();
    early.after([slow.event()]).fill(numbers, 1).unwrap();
    let api = sys::load().unwrap();
    // SAFETY: the context is alive, and the new reference is handed over.
    let failing = unsafe {
        let raw = api.clCreateUserEvent(early.context().as_raw(), std::ptr::null_mut());
        Event::from_raw(raw, Reference::Take).unwrap()
    };
    let held = late.after([&failing]);
    let filled = held.record(|queue| queue.fill(numbers, 2)).unwrap();
    late.flush().unwrap();
    // SAFETY: it is a live user event.
    let status = unsafe { api.clSetUserEventStatus(failing.as_raw(), sys::CL_OUT_OF_RESOURCES) };
    assert_eq!(status, sys::CL_SUCCESS);
    sleep(Duration::from_millis(20));
    // This shows claret the failure, on a driver that has ended the command by now.
    let _ = filled.state();
    // PoCL 3.1 crashes if this is released before `slow` is set.
    std::mem::forget(filled);
    slow
}

/// Gives the commands so far every chance to overtake the slow one, then lets that run.
fn release(slow: UserEvent, [early, late]: &[Queue; 2]) {
    late.flush().unwrap();
    sleep(Duration::from_millis(50));
    slow.complete().unwrap();
    let _ = (early.finish(), late.finish());
}

/// Some drivers fail all that is behind a failed command, which is an error and no wrong result.
#[track_caller]
fn assert_threes_or_failure(queue: &Queue, numbers: &Buffer<u32>) {
    match queue.download(numbers) {
        Ok(found) => assert_eq!(found, [3; 4]),
        // Rusticl fails the read too, and that can be the first that claret sees of it.
        Err(error) if error.kind() == ErrorKind::CommandFailed => {}
        refused => assert_error(refused, ErrorKind::Poisoned, &[]),
    }
}

#[test]
fn a_rewrite_does_not_overtake_the_command_that_a_failed_one_was_behind() {
    isolated(|queue| {
        for pair @ [_, late] in &pairs(&queue) {
            let mut numbers = late.zeroed(4).unwrap();
            let slow = fail_behind_a_slow_fill(pair, &mut numbers);
            late.fill(&mut numbers, 3).unwrap();
            release(slow, pair);
            assert_threes_or_failure(late, &numbers);
        }
    });
}

#[test]
fn the_pool_keeps_memory_that_a_command_ahead_of_a_failed_one_has_yet_to_write() {
    isolated(|queue| {
        for pair @ [_, late] in &pairs(&queue) {
            let mut dropped = late.zeroed(4).unwrap();
            let slow = fail_behind_a_slow_fill(pair, &mut dropped);
            drop(dropped);
            let numbers = late.filled(3, 4).unwrap();
            release(slow, pair);
            assert_threes_or_failure(late, &numbers);
        }
    });
}

#[test]
fn a_map_does_not_overtake_the_command_that_a_failed_one_was_behind() {
    isolated(|queue| {
        let storages = [Storage::Device, Storage::SvmFine].into_iter();
        for storage in storages.filter(|storage| storage.is_supported(queue.context())) {
            for pair @ [early, late] in &pairs(&queue) {
                let mut numbers = Buffer::builder(late).storage(storage).zeroed(4).unwrap();
                let slow = fail_behind_a_slow_fill(pair, &mut numbers);
                let mut map = late.map_overwrite_async(&mut numbers).unwrap();
                for _ in 0..5 {
                    sleep(Duration::from_millis(10));
                    let mut context = Context::from_waker(Waker::noop());
                    let polled = Pin::new(&mut map).poll(&mut context);
                    assert!(!matches!(polled, Poll::Ready(Ok(_))), "{storage}");
                }
                slow.complete().unwrap();
                drop(map);
                let _ = (early.finish(), late.finish());
            }
        }
    });
}
