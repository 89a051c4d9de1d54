//! Commands whose user events fail, on the real driver.

use std::env;
use std::hint::black_box;
use std::pin::Pin;
use std::sync::mpsc;
use std::task::{Context, Waker};
use std::thread::sleep;
use std::time::Duration;

use claret::{Buffer, ErrorKind, Queue, Status, Storage, UserEvent, sys};
use fake_driver::Config;
use skips::{Need, lacks, supported};

use crate::support::{alone, assert_error, queue};

fn gates(queue: &Queue) -> [UserEvent; 2] {
    [(); 2].map(|()| UserEvent::new(queue.context()).unwrap())
}

/// A process of its own keeps a driver's abort from the other tests.
pub fn isolated(test: fn(Queue)) {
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
            assert_eq!(other.download(&source).unwrap(), [2; 4]);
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

/// The queue, and one that is out of order if the device has those.
fn both_orders(queue: Queue) -> Vec<Queue> {
    let unordered = Queue::builder(queue.context()).out_of_order().build();
    let unordered = supported(Need::OutOfOrderQueues, unordered);
    [queue].into_iter().chain(unordered).collect()
}

/// `FAULT_TESTS_ROUNDS` makes it a soak test.
#[test]
fn requests_may_be_abandoned_just_as_the_command_ahead_ends() {
    isolated(|queue| {
        let rounds = env::var("FAULT_TESTS_ROUNDS").map_or(5000, |text| text.parse().unwrap());
        for _ in 0..rounds {
            let go = UserEvent::new(queue.context()).unwrap();
            let mut numbers = queue.filled(1u32, 1 << 14).unwrap();
            queue.after([go.event()]).fill(&mut numbers, 2).unwrap();
            drop(go);
            assert_error(queue.finish(), ErrorKind::CommandFailed, &[]);
        }
    });
}

#[test]
fn out_of_order_queues_go_on_after_a_failed_user_event_and_the_process_ends_well() {
    if lacks(Need::OutOfOrderQueues) {
        return;
    }
    isolated(|queue| {
        let unordered = || Queue::builder(queue.context()).out_of_order().build();
        let [kept, dropped, last] = [(); 3].map(|()| unordered().unwrap());
        let [failing, at_exit] = gates(&queue);
        let held = |queue: &Queue, by: &UserEvent| queue.after([by.event()]).filled(1u32, 4);
        let mut numbers = held(&kept, &failing).unwrap();
        held(&dropped, &failing).unwrap();
        drop((dropped, failing));
        assert_error(kept.finish(), ErrorKind::CommandFailed, &[]);
        kept.fill(&mut numbers, 2).unwrap();
        assert_eq!(kept.download(&numbers).unwrap(), [2; 4]);
        held(&last, &at_exit).unwrap();
        drop((last, at_exit));
    });
}

#[test]
fn a_failure_reaches_the_commands_behind_it_and_none_that_come_later() {
    isolated(|queue| {
        let other = Queue::new(queue.context()).unwrap();
        for queue in both_orders(queue) {
            let [slow, failing] = gates(&queue);
            let [mut direct, mut derived] = [(); 2].map(|()| queue.upload(&[1u32; 4]).unwrap());
            let held = queue.after([slow.event(), failing.event()]);
            let filled = held.record(|queue| queue.fill(&mut direct, 2)).unwrap();
            let copied = other.record(|queue| queue.copy(&mut derived, &direct));
            let behind = [filled, copied.unwrap(), queue.marker().unwrap()];
            failing.fail(Status(-5)).unwrap();

            // The failed commands are still waiting for `slow`.
            assert_error(other.duplicate(&direct), ErrorKind::Poisoned, &[]);
            let refused = other.after([&behind[0]]).marker();
            assert_error(refused, ErrorKind::CommandFailed, &["has failed"]);
            let refilled = other.record(|queue| queue.fill(&mut direct, 3)).unwrap();
            let fresh = queue.filled(4u32, 4).unwrap();
            slow.complete().unwrap();

            for event in behind {
                assert_eq!(event.wait().unwrap_err().status(), Some(Status(-5)));
            }
            refilled.wait().unwrap();
            assert_eq!(queue.download(&direct).unwrap(), [3; 4]);
            assert_eq!(queue.download(&fresh).unwrap(), [4; 4]);
            assert_error(queue.download(&derived), ErrorKind::Poisoned, &[]);
            queue.finish().and(other.finish()).unwrap();
        }
    });
}

#[test]
fn out_of_order_a_failure_passes_a_barrier_but_spares_independent_commands() {
    if lacks(Need::OutOfOrderQueues) {
        return;
    }
    isolated(|queue| {
        let queue = Queue::builder(queue.context()).out_of_order().build();
        let queue = queue.unwrap();
        let [failing, _] = gates(&queue);
        let fill = |queue: &Queue| queue.record(|queue| queue.filled(1u32, 4).map(drop));
        fill(&queue.after([failing.event()])).unwrap();
        let independent = fill(&queue).unwrap();
        queue.barrier().unwrap();
        let behind = fill(&queue).unwrap();
        drop(failing);
        independent.wait().unwrap();
        assert_error(behind.wait(), ErrorKind::CommandFailed, &[]);
    });
}

#[test]
fn memory_of_every_storage_survives_a_failure_ahead_of_fills_and_maps() {
    isolated(|queue| {
        let storages = [Storage::Device, Storage::SvmCoarse, Storage::SvmFine];
        for queue in both_orders(queue) {
            for storage in storages {
                let built = Buffer::<u32>::builder(&queue).storage(storage).zeroed(1024);
                let Some(mut numbers) = supported(Need::Memory(storage), built) else {
                    continue;
                };
                let [slow, failing] = gates(&queue);
                let held = queue.after([slow.event(), failing.event()]);
                held.fill(&mut numbers, 2).unwrap();
                queue.fill(&mut numbers, 7).unwrap();
                let map = queue.map_async(&numbers).unwrap();
                drop((failing, map));
                slow.complete().unwrap();
                assert_error(queue.finish(), ErrorKind::CommandFailed, &[]);
                assert_error(queue.download(&numbers), ErrorKind::Poisoned, &[]);
                queue.fill(&mut numbers, 3).unwrap();
                assert_eq!(*queue.map(&numbers).unwrap(), [3; 1024], "{storage}");
            }
        }
    });
}

/// Has `overtake` enqueue commands behind a failing one, and fail that, while a closure on another
/// queue is using the same memory. Nothing may change what the closure sees.
fn assert_not_overtaken(first: Queue, overtake: impl Fn(&Queue, &mut Buffer<u32>, UserEvent)) {
    let second = Queue::new(first.context()).unwrap();
    let mut numbers = first.filled(1u32, 1024).unwrap();
    let (sender, seen) = mpsc::channel();
    let look_twice = move |numbers: &[u32]| {
        sender.send(*black_box(&numbers[0])).unwrap();
        sleep(Duration::from_millis(200));
        sender.send(*black_box(&numbers[0])).unwrap();
    };
    first.run_native(&numbers, look_twice).unwrap();
    first.flush().unwrap();
    let before = seen.recv().unwrap();
    let [failing, _] = gates(&first);
    let held = second.after([failing.event()]);
    held.fill(&mut numbers, 2).unwrap();
    overtake(&second, &mut numbers, failing);
    assert_eq!([before, seen.recv().unwrap()], [1, 1]);
    first.finish().unwrap();
}

#[test]
fn a_closure_behind_a_failure_neither_runs_nor_overtakes_a_running_one() {
    if lacks(Need::NativeKernels) {
        return;
    }
    isolated(|queue| {
        assert_not_overtaken(queue, |queue, numbers, failing| {
            let (sender, ran) = mpsc::channel();
            let write = move |numbers: &mut [u32]| {
                numbers.fill(7);
                sender.send(()).unwrap();
            };
            queue.run_native(numbers, write).unwrap();
            queue.flush().unwrap();
            failing.fail(Status(-5)).unwrap();
            assert_eq!(queue.finish().unwrap_err().status(), Some(Status(-5)));
            assert!(ran.recv().is_err());
        });
    });
}

#[test]
fn a_map_behind_a_failure_is_refused_and_does_not_overtake_a_running_closure() {
    if lacks(Need::NativeKernels) {
        return;
    }
    isolated(|queue| {
        assert_not_overtaken(queue, |queue, numbers, failing| {
            let map = queue.map_overwrite_async(numbers).unwrap();
            failing.fail(Status(-5)).unwrap();
            assert_error(map.wait().map(drop), ErrorKind::CommandFailed, &[]);
        });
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
        .with_extension("cl_nv_compiler_options")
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
