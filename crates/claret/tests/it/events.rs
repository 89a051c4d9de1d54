use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake};
use std::time::Duration;

use claret::{ErrorKind, Event, Queue, Status, UserEvent};
use skips::{Need, is_playing, lacks};

use crate::common::{assert_error, out_of_order, queue};

/// The least that an executor can be.
pub fn block_on<F: Future>(future: F) -> F::Output {
    struct Unpark(std::thread::Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    let (mut future, waker) = (
        pin!(future),
        Arc::new(Unpark(std::thread::current())).into(),
    );
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(output) => return output,
            Poll::Pending => std::thread::park(),
        }
    }
}

#[test]
fn a_sleeping_wait_and_a_future_both_see_a_late_end() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    for wait in [|event: Event| event.wait(), block_on] {
        let (go, mut x) = (
            UserEvent::new(queue.context()).unwrap(),
            queue.zeroed::<u32>(4).unwrap(),
        );
        let filled = queue
            .after([go.event()])
            .record(|queue| queue.fill(&mut x, 1))
            .unwrap();
        let setter = std::thread::spawn(|| {
            std::thread::sleep(Duration::from_millis(30));
            go.complete().unwrap();
        });
        wait(filled.clone()).unwrap();
        assert!(filled.has_ended().unwrap());
        setter.join().unwrap();
    }
}

#[test]
fn a_dropped_user_event_fails_and_is_refused_in_a_wait_list() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let event = UserEvent::new(queue.context()).unwrap().event().clone();
    assert_error(event.wait(), ErrorKind::CommandFailed, &[]);
    let mut x = queue.upload(&[1u8]).unwrap();
    assert_error(
        queue.after([&event]).fill(&mut x, 2),
        ErrorKind::CommandFailed,
        &["has failed"],
    );
    assert_eq!(queue.download(&x).unwrap(), [1]);
    assert_error(
        UserEvent::new(queue.context()).unwrap().fail(Status(1)),
        ErrorKind::InvalidInput,
        &["negative"],
    );
}

#[test]
fn a_recording_is_timed_from_its_first_command_to_its_last() {
    if is_playing("1.0") {
        return;
    }
    let plain = queue();
    assert_error(
        plain.marker().unwrap().duration(),
        ErrorKind::Driver,
        &["profiling"],
    );
    let queue = Queue::builder(plain.context()).profiling().build().unwrap();
    let mut x = queue.zeroed::<u32>(1 << 20).unwrap();
    let mut inner = Vec::new();
    let outer = queue.record(|queue| {
        (0..3).try_for_each(|value| {
            queue
                .record(|queue| queue.fill(&mut x, value))
                .map(|event| inner.push(event))
        })
    });
    let parts: Duration = inner.iter().map(|event| event.duration().unwrap()).sum();
    assert!(Duration::ZERO < parts && parts <= outer.unwrap().duration().unwrap());
}

#[test]
fn a_barrier_holds_back_unrelated_commands_of_an_out_of_order_queue() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let Some(queue) = out_of_order(&queue()) else {
        return;
    };
    let (go, mut x) = (
        UserEvent::new(queue.context()).unwrap(),
        queue.zeroed::<u32>(4).unwrap(),
    );
    queue.after([go.event()]).barrier().unwrap();
    let filled = queue.record(|queue| queue.fill(&mut x, 1)).unwrap();
    queue.flush().unwrap();
    std::thread::sleep(Duration::from_millis(20));
    assert!(!filled.has_ended().unwrap());
    go.complete().unwrap();
    filled.wait().unwrap();
}

#[test]
fn a_dropped_pending_keeps_its_memory_until_the_command_ends() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let (go, mut x) = (
        UserEvent::new(queue.context()).unwrap(),
        queue.zeroed::<u32>(4).unwrap(),
    );
    let data: Arc<[u32]> = Arc::from([7; 4]);
    drop(
        queue
            .after([go.event()])
            .write_async(&mut x, data.clone())
            .unwrap(),
    );
    assert_eq!(Arc::strong_count(&data), 2);
    go.complete().unwrap();
    assert_eq!(
        block_on(queue.read_async(&x, vec![0; 4]).unwrap()).unwrap(),
        [7; 4]
    );
    let freed = (0..5000).any(|_| {
        std::thread::sleep(Duration::from_millis(2));
        Arc::strong_count(&data) == 1
    });
    assert!(freed);
}

#[test]
fn no_number_of_small_writes_waits_for_a_user_event() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let mut x = queue.zeroed::<u32>(200).unwrap();
    // Each count leaves another number of staging slots for the writes that are held back.
    for earlier in [0, 31, 32, 33] {
        for _ in 0..earlier {
            queue.write(&mut x, &[0; 200]).unwrap();
        }
        let go = UserEvent::new(queue.context()).unwrap();
        let held = queue.after([go.event()]);
        for index in 0..200 {
            let mut element = x.slice_mut(index..=index).unwrap();
            let queue = if index == 0 { &held } else { &queue };
            queue.write(&mut element, &[index as u32]).unwrap();
        }
        go.complete().unwrap();
        assert_eq!(queue.download(&x).unwrap(), Vec::from_iter(0..200));
    }
}

#[test]
fn a_second_dropped_event_fails_what_was_enqueued_after_the_first_and_says_so() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let [first, second] = [(); 2].map(|()| UserEvent::new(queue.context()).unwrap());
    let both = [first.event(), second.event()];
    let _held = queue.after(both).marker().unwrap();
    drop(first);
    let behind = queue.marker().unwrap();
    drop(second);
    let words = ["a UserEvent was dropped unset"];
    assert_error(behind.wait(), ErrorKind::CommandFailed, &words);
}
