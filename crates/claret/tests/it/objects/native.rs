use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use claret::{ErrorKind, Queue, UserEvent, sys};
use fake_driver::Config;
use skips::{Need, supported};

use super::receive;
use crate::common::{assert_error, queue};

fn native_queue() -> Option<Queue> {
    let queue = queue();
    supported(Need::NativeKernels, queue.run_native((), |()| {})).map(|()| queue)
}

#[test]
fn a_closure_sees_exactly_its_slices_in_order_with_other_queues() {
    let Some(queue) = native_queue() else { return };
    let other = Queue::new(queue.context()).unwrap();
    let mut numbers = other.upload(&[1u32, 2, 3, 4, 5]).unwrap();
    let (weights, mut fresh) = (
        other.filled(10u8, 3).unwrap(),
        other.zeroed::<u64>(2).unwrap(),
    );
    let empty = queue.zeroed::<u32>(0).unwrap();
    let (front, mut back) = numbers.split_at_mut(3).unwrap();
    let args = (&empty, &mut back, &front, &weights, &mut fresh);
    let body = queue.run_native(args, |(empty, back, front, weights, fresh)| {
        assert_eq!(
            (empty, front, weights, &*fresh),
            (&[][..], &[1, 2, 3][..], &[10; 3][..], &[0; 2][..])
        );
        back.swap(0, 1);
        fresh[1] = 9;
    });
    body.unwrap();
    assert_eq!(other.download(&numbers).unwrap(), [1, 2, 3, 5, 4]);
    assert_eq!(other.download(&fresh).unwrap(), [0, 9]);
}

#[test]
fn a_panic_fails_the_command_and_poisons_what_it_writes() {
    let Some(queue) = native_queue() else { return };
    let mut numbers = queue.upload(&[1u32, 2]).unwrap();
    let half_done = |numbers: &mut [u32]| {
        numbers[0] = 0;
        std::thread::sleep(Duration::from_millis(20));
        panic!("on purpose");
    };
    let event = queue
        .record(|queue| queue.run_native(&mut numbers, half_done))
        .unwrap();
    assert_error(queue.download(&numbers), ErrorKind::Poisoned, &[]);
    assert_error(event.wait(), ErrorKind::CommandFailed, &[]);
    queue.fill(&mut numbers, 3).unwrap();
    assert_eq!(queue.download(&numbers).unwrap(), [3, 3]);
}

#[test]
fn a_closure_runs_only_after_its_events_and_is_freed_if_they_fail() {
    let Some(queue) = native_queue() else { return };
    for succeeds in [true, false] {
        let Some(go) = supported(Need::Version(1, 1), UserEvent::new(queue.context())) else {
            return;
        };
        let (sender, receiver) = channel();
        queue
            .after([go.event()])
            .run_native((), move |()| sender.send(()).unwrap())
            .unwrap();
        assert_eq!(
            receiver.recv_timeout(Duration::from_millis(20)),
            Err(RecvTimeoutError::Timeout)
        );
        if succeeds {
            go.complete().unwrap();
            receive(&receiver);
        } else {
            drop(go);
        }
        assert_eq!(
            receiver.recv_timeout(Duration::from_secs(60)),
            Err(RecvTimeoutError::Disconnected)
        );
    }
}

#[test]
fn mapped_memory_is_not_lent_to_a_closure() {
    let Some(queue) = native_queue() else { return };
    let mut numbers = queue.upload(&[1u32]).unwrap();
    std::mem::forget(queue.map_mut(&mut numbers).unwrap());
    assert_error(queue.run_native(&numbers, |_| {}), ErrorKind::Mapped, &[]);
}

#[test]
fn a_device_without_native_kernels_says_so() {
    let config = Config::new().answer(
        sys::CL_DEVICE_EXECUTION_CAPABILITIES,
        sys::CL_EXEC_KERNEL.to_ne_bytes(),
    );
    fake_driver::run(config, |_| {
        assert_error(
            queue().run_native((), |()| {}),
            ErrorKind::Unsupported,
            &["native"],
        )
    });
}
