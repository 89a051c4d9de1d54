use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use claret::info::{CommandState, CommandType};
use claret::{ErrorKind, Event, Queue, Status, UserEvent};
use fake_driver::{Callbacks, Config};
use skips::{Need, lacks, supported};

use super::receive;
use crate::common::{assert_error, queue};

#[test]
fn an_event_tells_its_command_state_queue_and_context() {
    let queue = queue();
    let Some(go) = supported(Need::Version(1, 1), UserEvent::new(queue.context())) else {
        return;
    };
    let user = go.event().clone();
    assert_eq!(user.command_type().unwrap(), CommandType::USER);
    assert_eq!(
        (user.state().unwrap(), user.queue().unwrap()),
        (CommandState::SUBMITTED, None)
    );
    let (source, mut target) = (queue.upload(&[1u8]).unwrap(), queue.zeroed(1).unwrap());
    let copied = queue
        .after([&user])
        .record(|queue| queue.copy(&mut target, &source))
        .unwrap();
    assert_eq!(
        copied.command_type().unwrap().to_string(),
        "CL_COMMAND_COPY_BUFFER"
    );
    assert!([CommandState::QUEUED, CommandState::SUBMITTED].contains(&copied.state().unwrap()));
    assert_eq!(copied.queue().unwrap().as_ref(), Some(&queue));
    assert_eq!(&copied.context().unwrap(), queue.context());
    assert!(copied.reference_count().unwrap() >= 1);
    go.complete().unwrap();
    copied.wait().unwrap();
    assert_eq!(copied.state().unwrap(), CommandState::COMPLETE);

    let failing = UserEvent::new(queue.context()).unwrap();
    let failed = failing.event().clone();
    failing.fail(Status(-5)).unwrap();
    assert_eq!(failed.state().unwrap_err().status(), Some(Status(-5)));
}

#[test]
fn the_stages_of_several_commands_are_timed_in_order() {
    let plain = queue();
    let queue = Queue::builder(plain.context()).profiling().build().unwrap();
    let mut numbers = queue.zeroed::<u32>(1 << 18).unwrap();
    let mut fill_twice =
        |queue: &Queue| (1..3).try_for_each(|value| queue.fill(&mut numbers, value));
    let event = queue.record(&mut fill_twice).unwrap();
    let times = event.times().unwrap();
    assert!(
        [
            times.queued,
            times.submitted,
            times.started,
            times.ended,
            times.completed
        ]
        .is_sorted(),
        "{times:?}"
    );
    assert!(times.started < times.ended);
    assert_eq!(event.duration().unwrap(), times.ended - times.started);
    if plain.device().version() > claret::Version::V1_0 {
        assert_error(
            plain.record(fill_twice).unwrap().times(),
            ErrorKind::Driver,
            &["`profiling`"],
        );
    }
}

/// Each closure runs once and not too early, may call claret, and is then freed.
fn check_callbacks(succeeds: bool) {
    if lacks(Need::Callbacks) {
        return;
    }
    let queue = queue();
    let go = UserEvent::new(queue.context()).unwrap();
    let mut numbers = queue.zeroed::<u32>(4).unwrap();
    let held = queue.after([go.event()]);
    let event = held
        .record(|queue| (1..3).try_for_each(|value| queue.fill(&mut numbers, value)))
        .unwrap();
    let (sender, receiver) = channel();
    for state in [CommandState::RUNNING, CommandState::COMPLETE] {
        let (sender, same) = (sender.clone(), event.clone());
        let job = move |outcome: claret::Result<()>| {
            sender
                .send((state, outcome.is_ok(), same.wait().is_ok()))
                .unwrap()
        };
        event.on_state(state, job).unwrap();
    }
    drop(sender);
    assert_eq!(
        receiver.recv_timeout(Duration::from_millis(30)),
        Err(RecvTimeoutError::Timeout)
    );
    match succeeds {
        true => go.complete().unwrap(),
        false => drop(go),
    }
    for _ in 0..2 {
        let (state, outcome, waited) = receive(&receiver);
        assert_eq!(waited, succeeds);
        // A driver may take a doomed command through its states.
        assert!(outcome == succeeds || (outcome && state == CommandState::RUNNING));
    }
    assert_eq!(
        receiver.recv_timeout(Duration::from_secs(60)),
        Err(RecvTimeoutError::Disconnected)
    );
}

#[test]
fn callbacks_run_once_on_success_and_on_failure() {
    check_callbacks(true);
    check_callbacks(false);
}

#[test]
fn callbacks_run_once_whenever_the_driver_calls_back() {
    for timing in [Callbacks::AtOnce, Callbacks::Late, Callbacks::Concurrent] {
        fake_driver::run(Config::new().callbacks(timing).delayed(), |_| {
            check_callbacks(true)
        });
    }
}

#[test]
fn a_state_that_has_passed_calls_back_at_once() {
    let event = queue().marker().unwrap();
    event.wait().unwrap();
    for state in [
        CommandState::QUEUED,
        CommandState::SUBMITTED,
        CommandState::RUNNING,
        CommandState::COMPLETE,
    ] {
        let (sender, receiver) = channel();
        if supported(
            Need::Callbacks,
            event.on_state(state, move |outcome| sender.send(outcome).unwrap()),
        )
        .is_some()
        {
            receive(&receiver).unwrap();
        }
    }
    assert_error(
        event.on_state(CommandState(9), |_| {}),
        ErrorKind::InvalidInput,
        &["0x9"],
    );
}

#[test]
fn opencl_1_0_calls_back_at_the_end_without_driver_callbacks() {
    fake_driver::run(Config::new().version(1, 0).delayed(), |_| {
        let (queue, (sender, receiver)) = (queue(), channel());
        queue
            .marker()
            .unwrap()
            .on_end(move |outcome| sender.send(outcome).unwrap())
            .unwrap();
        receive(&receiver).unwrap();
    });
}

#[test]
fn many_events_are_waited_for_with_one_call_and_any_failure_is_reported() {
    fake_driver::run(Config::new().delayed(), |driver| {
        let (queue, foreign) = (queue(), queue());
        let queues = [(); 3].map(|()| Queue::new(queue.context()).unwrap());
        let events = queues.each_ref().map(|queue| queue.marker().unwrap());
        let mut calls = driver.calls_during(|| Event::wait_all(&events).unwrap());
        // PoCL is also asked whether the device is still there.
        calls.retain(|&call| call != "clGetDeviceInfo");
        if queue.device().is_cpu() {
            assert_eq!(calls, ["clWaitForEvents"]);
        }
        assert!(
            events
                .iter()
                .all(|event| event.state().unwrap() == CommandState::COMPLETE)
        );
        Event::wait_all([]).unwrap();
        let failed = UserEvent::new(queue.context()).unwrap().event().clone();
        for last in [queue.marker().unwrap(), foreign.marker().unwrap()] {
            assert_error(
                Event::wait_all([&failed, &last]),
                ErrorKind::CommandFailed,
                &[],
            );
            assert_eq!(last.state().unwrap(), CommandState::COMPLETE);
        }
    });
}

#[test]
fn a_context_that_only_an_event_kept_still_holds_releases_back() {
    let revivals: [fn(&Event) -> Queue; 2] = [
        |event| Queue::new(&event.context().unwrap()).unwrap(),
        |event| Queue::new(event.queue().unwrap().unwrap().context()).unwrap(),
    ];
    for revive in revivals {
        fake_driver::run(Config::new(), |driver| {
            let survivor = Queue::best().unwrap().marker().unwrap();
            survivor.wait().unwrap();
            let queue = revive(&survivor);
            let go = UserEvent::new(queue.context()).unwrap();
            let held = queue.after([go.event()]).marker().unwrap();
            drop(survivor);
            assert_eq!(driver.take_violations(), [""; 0]);
            go.complete().unwrap();
            held.wait().unwrap();
        });
    }
}
