//! Awaiting commands, on tokio and on the least executor, and scopes.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Wake, Waker};
use std::time::Duration;

use claret::{ErrorKind, Queue, Status, UserEvent};
use fake_driver::{Callbacks, Config, Fault};
use skips::{Need, lacks};

use crate::common::{assert_error, pattern, queue};
use crate::events::block_on;

fn one_thread() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .unwrap()
}

async fn round_trip(queue: Queue, len: usize) {
    let (mut buffer, data) = queue
        .write_owned(queue.zeroed(len).unwrap(), pattern(len))
        .unwrap()
        .await
        .unwrap();
    queue
        .record(|queue| queue.fill(&mut buffer.slice_mut(..1)?, 7))
        .unwrap()
        .await
        .unwrap();
    let (_, back) = queue
        .read_owned(buffer, vec![0; len])
        .unwrap()
        .await
        .unwrap();
    assert!(back[0] == 7 && back[1..] == data[1..]);
}

/// A transfer that is held back until the executor's only thread has run something else.
fn transfers_leave_the_executor_free(queue: &Queue) {
    one_thread().block_on(async {
        let go = UserEvent::new(queue.context()).unwrap();
        let held = round_trip(queue.after([go.event()]), 1 << 21);
        tokio::join!(biased; held, async { go.complete().unwrap() });
    });
}

#[test]
fn many_tasks_of_a_threaded_executor_share_a_queue() {
    let queue = queue();
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let tasks: Vec<_> = (0..22)
            .map(|shift| tokio::spawn(round_trip(queue.clone(), 1 << shift)))
            .collect();
        for task in tasks {
            task.await.unwrap();
        }
    });
}

#[test]
fn no_transfer_blocks_the_executor() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    transfers_leave_the_executor_free(&queue());
}

#[test]
fn no_staged_transfer_blocks_the_executor() {
    fake_driver::run(Config::new().discrete_gpu().delayed(), |_| {
        let queue = queue();
        let staged = queue
            .write_owned(queue.zeroed(1 << 21).unwrap(), pattern(1 << 21))
            .unwrap();
        assert!(staged.event().is_none());
        staged.wait().unwrap();
        transfers_leave_the_executor_free(&queue);
    });
}

#[test]
fn futures_resolve_on_a_driver_without_callbacks() {
    fake_driver::run(Config::new().version(1, 0).delayed(), |_| {
        block_on(round_trip(queue(), 100))
    });
}

#[test]
fn futures_resolve_when_callbacks_are_refused() {
    fake_driver::run(
        Config::new().delayed().callbacks(Callbacks::Late),
        |driver| {
            block_on(round_trip(queue(), 100));
            driver.inject(Fault::call("clSetEventCallback").always());
            block_on(round_trip(queue(), 100));
        },
    );
}

#[test]
fn losing_a_select_leaks_nothing() {
    fake_driver::run(Config::new().discrete_gpu(), |_| {
        let queue = queue();
        let go = UserEvent::new(queue.context()).unwrap();
        let held = queue.after([go.event()]);
        one_thread().block_on(async {
            tokio::select! {
                () = round_trip(held.clone(), 10) => unreachable!("it is held back"),
                () = round_trip(held.clone(), 1 << 21) => unreachable!("it is held back"),
                () = tokio::time::sleep(Duration::from_millis(10)) => {}
            }
        });
        go.complete().unwrap();
    });
}

#[test]
fn a_failed_command_resolves_to_its_error() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let (go, source) = (
        UserEvent::new(queue.context()).unwrap(),
        queue.upload(&[1u32]).unwrap(),
    );
    queue.finish().unwrap();
    let reading = queue
        .after([go.event()])
        .read_async(&source, vec![0])
        .unwrap();
    let (read, ()) = one_thread()
        .block_on(async { tokio::join!(biased; reading, async { go.fail(Status(-5)).unwrap() }) });
    assert_error(read, ErrorKind::CommandFailed, &[]);
}

#[test]
fn a_refused_owned_transfer_gives_both_sides_back() {
    let queue = queue();
    let (buffer, data) = queue
        .write_owned(queue.upload(&[1u8]).unwrap(), vec![2, 3])
        .unwrap_err()
        .value;
    assert_eq!(
        (queue.download(&buffer).unwrap(), data),
        (vec![1], vec![2, 3])
    );
}

#[test]
fn only_the_latest_waker_is_woken() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    struct Flag(AtomicBool);
    impl Wake for Flag {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::SeqCst);
        }
    }
    let go = UserEvent::new(queue().context()).unwrap();
    let mut event = go.event().clone();
    let flags = [(); 2].map(|()| Arc::new(Flag(AtomicBool::new(false))));
    for flag in &flags {
        assert!(
            Pin::new(&mut event)
                .poll(&mut Context::from_waker(&Waker::from(flag.clone())))
                .is_pending()
        );
    }
    go.complete().unwrap();
    let woken = (0..5000).any(|_| {
        std::thread::sleep(Duration::from_millis(2));
        flags[1].0.load(Ordering::SeqCst)
    });
    assert!(woken && !flags[0].0.load(Ordering::SeqCst));
}

#[test]
#[cfg(target_os = "linux")]
fn a_hundred_thousand_futures_take_no_thread_each() {
    if lacks(Need::Version(1, 1)) || skips::is_playing("callbacks") {
        return;
    }
    let queue = queue();
    let (go, mut x) = (
        UserEvent::new(queue.context()).unwrap(),
        queue.zeroed::<u32>(1).unwrap(),
    );
    queue.after([go.event()]).barrier().unwrap();
    let commands: Vec<_> = (0..1000)
        .map(|value| queue.record(|queue| queue.fill(&mut x, value)).unwrap())
        .collect();
    let mut futures: Vec<_> = commands.iter().cycle().take(100_000).cloned().collect();
    for future in &mut futures {
        assert!(
            Pin::new(future)
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        );
    }
    assert!(std::fs::read_dir("/proc/self/task").unwrap().count() < 1000);
    go.complete().unwrap();
    futures.into_iter().try_for_each(block_on).unwrap();
}

#[test]
fn a_scope_gives_a_read_back_early_and_waits_for_the_rest() {
    let queue = queue();
    let (input, mut halves) = (pattern(1 << 20), [vec![0; 1 << 19], vec![0; 1 << 19]]);
    let mut buffer = queue.zeroed(input.len()).unwrap();
    let [front, back] = &mut halves;
    let first = claret::scope(|scope| {
        for _ in 0..20 {
            scope.write(&queue, &mut buffer, &input)?;
        }
        let front = scope.read(&queue, &buffer.slice(..1 << 19)?, front)?;
        scope.read(&queue, &buffer.slice(1 << 19..)?, back)?;
        Ok(front.wait()?[1])
    });
    assert!(first.unwrap() == input[1] && halves.concat() == input);
}

#[test]
fn a_scope_that_panics_still_waits() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let (go, source, mut data) = (
        UserEvent::new(queue.context()).unwrap(),
        queue.filled(7u32, 4).unwrap(),
        [0; 4],
    );
    let unwound = catch_unwind(AssertUnwindSafe(|| {
        claret::scope::<()>(|scope| {
            scope.read(&queue.after([go.event()]), &source, &mut data)?;
            std::thread::spawn(|| {
                std::thread::sleep(Duration::from_millis(50));
                go.complete()
            });
            std::panic::resume_unwind(Box::new(()))
        })
    }));
    assert!(unwound.is_err() && data == [7; 4]);
}
