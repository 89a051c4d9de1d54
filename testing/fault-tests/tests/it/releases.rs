//! When objects are released: not under the commands and events that need them, and not much later.

use std::thread::sleep;
use std::time::{Duration, Instant};

use claret::{Buffer, Queue, UserEvent};
use fake_driver::{Config, Driver, Kind};
use skips::{Need, skip, supported};

use crate::support::queue;

/// Leaves a command on `queue` waiting for the event.
fn hold(queue: &Queue) -> UserEvent {
    let go = UserEvent::new(queue.context()).unwrap();
    queue.after([go.event()]).filled(1u32, 16).unwrap();
    go
}

/// Makes, uses and drops a buffer, and gives the number of memory objects that are then alive.
fn use_and_drop(queue: &Queue, driver: &Driver) -> usize {
    queue.filled(1u32, 1024).unwrap();
    driver.counts(Kind::Memory).alive
}

fn unpooled_queues() -> [Queue; 3] {
    let context = queue().context().clone();
    context.pool().set_limit(0);
    [(); 3].map(|()| Queue::new(&context).unwrap())
}

#[test]
fn memory_is_freed_while_one_user_event_or_another_is_always_unset() {
    fake_driver::run(Config::new(), |driver| {
        let [stuck, even, odd] = unpooled_queues();
        let (_never_set, mut current) = (hold(&stuck), hold(&even));
        for queue in [&odd, &even].into_iter().cycle().take(100) {
            let next = hold(queue);
            use_and_drop(queue, driver);
            std::mem::replace(&mut current, next).complete().unwrap();
            // One buffer is behind the event that is never set, and two are behind the latest.
            assert_eq!(driver.counts(Kind::Memory).alive, 3);
        }
    });
}

#[test]
fn only_memory_that_a_held_command_may_use_waits_for_a_user_event() {
    fake_driver::run(Config::new(), |driver| {
        let [stuck, behind, free] = unpooled_queues();
        let go = UserEvent::new(stuck.context()).unwrap();
        let source: Buffer<u32> = stuck.after([go.event()]).filled(1, 16).unwrap();
        behind.duplicate(&source).unwrap();
        assert_eq!(use_and_drop(&free, driver), 2);
        assert_eq!(use_and_drop(&behind, driver), 3);
        drop((source, behind));
        assert_eq!(use_and_drop(&free, driver), 3);
        go.complete().unwrap();
        assert_eq!(driver.counts(Kind::Memory).alive, 0);
    });
}

#[test]
fn commands_that_pass_a_held_one_keep_neither_memory_nor_events() {
    fake_driver::run(Config::new(), |driver| {
        let [first, ..] = unpooled_queues();
        let unordered = Queue::builder(first.context()).out_of_order().build();
        let Some(queue) = supported(Need::OutOfOrderQueues, unordered) else {
            return;
        };
        let fill = || {
            queue
                .record(|queue| queue.filled(1u32, 4).map(drop))
                .unwrap()
        };
        let (_go, passing, start) = (hold(&queue), fill(), Instant::now());
        while !passing.has_ended().unwrap() {
            if start.elapsed() > Duration::from_secs(10) {
                return skip!("the driver lets no command pass one that waits");
            }
            sleep(Duration::from_millis(1));
        }
        (0..500).for_each(|_| fill().wait().unwrap());
        assert_eq!(driver.counts(Kind::Memory).alive, 1);
        assert!(driver.counts(Kind::Event).alive < 100);
    });
}

/// The driver fails the test if an event is used after its queue's release, as AMD's would crash.
#[test]
fn an_event_that_is_still_watched_keeps_its_dropped_queue() {
    // claret holds no queue of an unknown platform for the sake of exit.
    let config = Config::new()
        .answer(claret::sys::CL_PLATFORM_NAME, "Unknown\0")
        .events_need_their_queue()
        .delayed();
    fake_driver::run(config, |driver| {
        let context = queue().context().clone();
        // Pooled memory would keep the queue.
        context.pool().set_limit(0);
        for _ in 0..20 {
            let queue = Queue::new(&context).unwrap();
            let mut numbers = queue.zeroed::<u32>(1 << 18).unwrap();
            drop(queue.write_async(&mut numbers, vec![1; 1 << 18]).unwrap());
        }
        drop(context);
        driver.assert_no_leaks();
    });
}

#[test]
fn a_context_keeps_only_the_latest_shared_programs_that_are_not_in_use() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        let build = |value: u32| {
            let source = claret::Program::builder()
                .text("a.cl", "kernel void a(global int *x) { *x = VALUE; }");
            source
                .define("VALUE", value)
                .shared()
                .build(queue.context())
                .unwrap()
        };
        let programs = || driver.counts(Kind::Program);
        let _in_use = build(0).kernel("a").unwrap();
        for value in 1..=40 {
            build(value);
        }
        // The one in use, the last one, and 32 more.
        assert_eq!(programs().alive, 34);
        let created = programs().created;
        drop([build(0), build(40), build(8)]);
        assert_eq!(programs().created, created);
    });
}
