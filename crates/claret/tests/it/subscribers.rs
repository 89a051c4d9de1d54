//! A `tracing` subscriber is the user's code, and runs in the middle of claret's calls.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use claret::UserEvent;
use fake_driver::Config;
use skips::{Need, lacks};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

use crate::common::{pattern, queue};

enum Panicking {
    AtStart,
    AtEnd,
}

impl Subscriber for Panicking {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }
    fn new_span(&self, _: &Attributes<'_>) -> Id {
        assert!(matches!(self, Self::AtEnd), "the subscriber is broken");
        Id::from_u64(1)
    }
    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &Event<'_>) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {
        assert!(std::thread::panicking(), "the subscriber is broken");
    }
}

#[test]
fn a_subscriber_that_panics_does_not_end_a_borrow_early() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let (x, mut output) = (queue.upload(&[7u32; 4]).unwrap(), [0; 4]);
    let go = UserEvent::new(queue.context()).unwrap();
    let held = queue.after([go.event()]);
    let setter = std::thread::spawn(|| {
        std::thread::sleep(Duration::from_millis(500));
        go.complete().unwrap();
    });
    let read = || claret::scope(|scope| scope.read(&held, &x, &mut output).map(drop));
    let _ = catch_unwind(AssertUnwindSafe(|| {
        tracing::subscriber::with_default(Panicking::AtStart, read)
    }));
    assert_eq!(output, [7; 4]);
    setter.join().unwrap();
}

#[test]
fn transfers_are_still_staged_after_a_subscriber_has_panicked_in_one() {
    fake_driver::run(Config::new().discrete_gpu(), |driver| {
        let (queue, data) = (queue(), pattern(1 << 20));
        let buffer = queue.upload(&data).unwrap();
        let broken =
            || tracing::subscriber::with_default(Panicking::AtEnd, || queue.download(&buffer));
        assert!(catch_unwind(AssertUnwindSafe(broken)).is_err());
        let before = driver.calls("clEnqueueReadBuffer");
        assert!(queue.download(&buffer).unwrap() == data);
        assert!(driver.calls("clEnqueueReadBuffer") > before + 1);
    });
}
