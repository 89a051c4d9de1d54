//! Commands whose user events fail, on the real driver.

use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Poll, Waker};
use std::thread::sleep;
use std::time::Duration;

use claret::{Buffer, ErrorKind, Queue, Status, Storage, UserEvent, sys};
use fake_driver::Config;
use skips::{Need, lacks, supported};

use crate::support::{Process, alone, assert_error, queue, role};

fn gates(queue: &Queue) -> [UserEvent; 2] {
    [(); 2].map(|()| UserEvent::new(queue.context()).unwrap())
}

/// A process of its own keeps a driver's abort from the other tests.
fn isolated(test: fn(Queue)) {
    alone(|command| command, || test(queue()));
}

#[test]
fn a_command_may_fail_while_it_waits_for_a_second_event() {
    isolated(|queue| {
        for round in 0..20 {
            let [failing, late] = gates(&queue);
            let mut numbers = queue.upload(&[1u32; 4]).unwrap();
            queue.finish().unwrap();
            let both = [failing.event(), late.event()];
            queue.after(both).fill(&mut numbers, 2).unwrap();
            failing.fail(Status(-5)).unwrap();
            // This makes claret look at the command, and perhaps let go of its event.
            let _ = queue.fill(&mut queue.zeroed::<u8>(1).unwrap(), 1);
            match round % 2 {
                0 => late.complete().unwrap(),
                _ => drop(late),
            }
            let _ = queue.finish();
            assert_error(queue.download(&numbers), ErrorKind::Poisoned, &[]);
        }
    });
}

#[test]
fn a_failed_command_may_be_forgotten_before_its_other_events_end() {
    isolated(|queue| {
        let other = Queue::new(queue.context()).unwrap();
        for round in 0..8 {
            let [failing, late] = gates(&queue);
            let mut numbers = queue.upload(&[1u32; 4]).unwrap();
            queue.finish().unwrap();
            let marker = other.after([late.event()]).marker().unwrap();
            let second = [late.event(), &marker][round / 2 % 2];
            match round % 2 {
                0 => queue.after([failing.event(), second]).fill(&mut numbers, 2),
                _ => queue.after([failing.event(), second]).barrier(),
            }
            .unwrap();
            drop(failing);
            // These take the failed command's place in claret's records and in the driver's.
            for _ in 0..3 {
                let _ = queue
                    .record(|queue| queue.fill(&mut numbers, 3))
                    .and_then(|filled| filled.has_ended());
                sleep(Duration::from_millis(5));
            }
            late.complete().unwrap();
            let _ = (queue.finish(), other.finish());
            queue.fill(&mut numbers, 4).unwrap();
            assert_eq!(queue.download(&numbers).unwrap(), [4; 4]);
        }
    });
}

#[test]
fn a_command_may_fail_while_it_waits_for_an_earlier_command() {
    isolated(|queue| {
        let other = Queue::new(queue.context()).unwrap();
        for (earlier_queue, _) in [&queue, &other].into_iter().cycle().zip(0..20) {
            let [failing, late] = gates(&queue);
            let [mut source, mut target] = [(); 2].map(|()| queue.upload(&[1u32; 4]).unwrap());
            queue.finish().unwrap();
            (earlier_queue.after([late.event()]).fill(&mut source, 2)).unwrap();
            (queue.after([failing.event()]).copy(&mut target, &source)).unwrap();
            drop(failing);
            let _ = queue.fill(&mut queue.zeroed::<u8>(1).unwrap(), 1);
            late.complete().unwrap();
            let _ = (queue.finish(), other.finish());
            assert_error(queue.download(&target), ErrorKind::Poisoned, &[]);
            assert!(
                other
                    .download(&source)
                    .ok()
                    .is_none_or(|found| found == [2; 4])
            );
        }
    });
}

#[test]
fn a_failed_wait_list_is_a_failure_however_it_is_awaited() {
    isolated(|queue| {
        let mut numbers = queue.upload(&[1u32; 4]).unwrap();
        for way in 0..4 {
            let [failing, _] = gates(&queue);
            let held = queue.after([failing.event()]);
            let filled = held.record(|queue| queue.fill(&mut numbers, 2)).unwrap();
            let (sender, called) = mpsc::channel();
            if way == 0 {
                filled
                    .on_end(move |outcome| sender.send(outcome).unwrap())
                    .unwrap();
            }
            drop(failing);
            let outcome = match way {
                0 => called.recv().unwrap(),
                1 => filled.wait(),
                2 => pollster::block_on(filled),
                _ => queue.finish(),
            };
            assert!(outcome.is_err(), "way {way}");
            assert_error(queue.download(&numbers), ErrorKind::Poisoned, &[]);
        }
    });
}

fn is_intel(queue: &Queue) -> bool {
    queue.device().platform().name() == "Intel(R) OpenCL"
}

#[test]
fn an_out_of_order_queue_goes_on_after_a_failed_user_event_or_says_why_not() {
    let queue = queue();
    if role().is_none() {
        let (status, printed) = Process::start("child", |command| command).end();
        // Intel's runtime trips over such a queue in its own exit handler.
        let has_ended_well = status.success() || is_intel(&queue);
        return assert!(
            has_ended_well && printed.contains("1 passed"),
            "{status}:\n{printed}"
        );
    }
    if lacks(Need::OutOfOrderQueues) {
        return;
    }
    let unordered = || {
        Queue::builder(queue.context())
            .out_of_order()
            .build()
            .unwrap()
    };
    let (kept, dropped) = (unordered(), unordered());
    let [failing, _] = gates(&queue);
    let held = |queue: &Queue| queue.after([failing.event()]).filled(1u32, 4).unwrap();
    let (mut numbers, _other) = (held(&kept), held(&dropped));
    drop((dropped, failing));
    sleep(Duration::from_millis(20));
    assert_error(kept.finish(), ErrorKind::CommandFailed, &[]);
    match kept.fill(&mut numbers, 2) {
        refused if is_intel(&queue) => {
            assert_error(refused, ErrorKind::CommandFailed, &["make a new queue"])
        }
        filled => filled.unwrap(),
    }
    drop(kept);
    queue.fill(&mut numbers, 3).unwrap();
    assert_eq!(queue.download(&numbers).unwrap(), [3; 4]);
}

/// Each is a queue for a slow command, and one for a later command: the same, another, and one
/// that is out of order.
fn pairs(queue: &Queue) -> Vec<[Queue; 2]> {
    let other = Queue::new(queue.context()).unwrap();
    let unordered = Queue::builder(queue.context()).out_of_order().build();
    let mut pairs = vec![[queue.clone(), queue.clone()], [queue.clone(), other]];
    let unordered = supported(Need::OutOfOrderQueues, unordered).filter(|queue| !is_intel(queue));
    pairs.extend(unordered.map(|queue| [queue.clone(), queue]));
    pairs
}

/// Leaves a fill with ones waiting for the event, behind which a second fill has already failed.
fn fail_behind_a_slow_fill([early, late]: &[Queue; 2], numbers: &mut Buffer<u32>) -> UserEvent {
    let [slow, failing] = gates(early);
    early.after([slow.event()]).fill(numbers, 1).unwrap();
    late.after([failing.event()]).fill(numbers, 2).unwrap();
    late.flush().unwrap();
    drop(failing);
    sleep(Duration::from_millis(20));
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
fn assert_threes_or_poisoned(queue: &Queue, numbers: &Buffer<u32>) {
    match queue.download(numbers) {
        Ok(found) => assert_eq!(found, [3; 4]),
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
            assert_threes_or_poisoned(late, &numbers);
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
            assert_threes_or_poisoned(late, &numbers);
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

#[test]
fn shared_memory_is_not_freed_under_the_command_that_a_failed_one_was_behind() {
    fake_driver::run(Config::new(), |driver| {
        let early = queue();
        let late = Queue::new(early.context()).unwrap();
        let (go, may_go) = mpsc::channel::<()>();
        let builder = Buffer::<u32>::builder(&early).storage(Storage::SvmCoarse);
        if lacks(Need::Memory(Storage::SvmCoarse)) || lacks(Need::NativeKernels) {
            return;
        }
        let mut numbers = builder.zeroed(4).unwrap();
        early
            .run_native(&mut numbers, move |_| _ = may_go.recv())
            .unwrap();
        let [failing, _] = gates(&early);
        late.after([failing.event()]).fill(&mut numbers, 2).unwrap();
        drop((failing, numbers));
        sleep(Duration::from_millis(100));
        let frees = driver.calls("clSVMFree");
        drop(go);
        let _ = (early.finish(), late.finish());
        assert_eq!(frees, 0);
    });
}

#[test]
fn a_stalled_event_of_a_dropped_queue_holds_back_no_callback_of_a_new_queue() {
    // claret polls this vendor's events, a queue's in their order.
    let polled = Config::new()
        .answer(sys::CL_DEVICE_VENDOR_ID, 0x10DEu32.to_ne_bytes())
        .answer(sys::CL_PLATFORM_NAME, "Polled\0");
    fake_driver::run(polled, |_| {
        let context = queue().context().clone();
        let late = UserEvent::new(&context).unwrap();
        // The allocator soon gives a new queue the address of a dropped one.
        for _ in 0..20 {
            let dropped = Queue::new(&context).unwrap();
            let mut stalled = dropped.after([late.event()]).marker().unwrap();
            let polled = Pin::new(&mut stalled).poll(&mut Context::from_waker(Waker::noop()));
            assert!(polled.is_pending());
            drop((stalled, dropped));

            let (new, (sender, called)) = (Queue::new(&context).unwrap(), mpsc::channel());
            new.marker().unwrap();
            let marker = new.marker().unwrap();
            marker.on_end(move |end| _ = sender.send(end)).unwrap();
            called
                .recv_timeout(Duration::from_secs(10))
                .unwrap()
                .unwrap();
        }
        late.complete().unwrap();
    });
}
