//! Every launch here passes arguments that match its kernel, with an item for each element.
#![allow(clippy::undocumented_unsafe_blocks)]

use claret::{ErrorKind, Queue, Status, UserEvent};
use skips::{Need, lacks};

use crate::common::{assert_error, kernel, out_of_order, queue};

fn beside(queue: &Queue) -> Queue {
    Queue::new(queue.context()).unwrap()
}

#[test]
fn a_second_queue_waits_for_a_write_that_is_held_back() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let first = queue();
    let (second, go) = (beside(&first), UserEvent::new(first.context()).unwrap());
    let (mut source, mut target) = (
        first.upload(&[1u32; 4]).unwrap(),
        second.upload(&[0; 4]).unwrap(),
    );
    first.after([go.event()]).fill(&mut source, 2).unwrap();
    let copied = second
        .record(|queue| queue.copy(&mut target, &source))
        .unwrap();
    std::thread::sleep(std::time::Duration::from_millis(20));
    assert!(!copied.has_ended().unwrap());
    go.complete().unwrap();
    assert_eq!(second.download(&target).unwrap(), [2; 4]);
}

#[test]
fn a_second_queue_does_not_overwrite_what_is_still_to_be_read() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let first = queue();
    let (second, go) = (beside(&first), UserEvent::new(first.context()).unwrap());
    let (mut source, mut target) = (first.upload(&[1u32; 4]).unwrap(), first.zeroed(4).unwrap());
    first
        .after([go.event()])
        .copy(&mut target, &source)
        .unwrap();
    second.fill(&mut source, 2).unwrap();
    second.flush().unwrap();
    std::thread::sleep(std::time::Duration::from_millis(20));
    go.complete().unwrap();
    assert_eq!(
        [&target, &source].map(|buffer| second.download(buffer).unwrap()),
        [[1; 4], [2; 4]]
    );
}

#[test]
fn earlier_work_can_be_read_while_later_work_is_held_back() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let first = queue();
    let (second, go) = (beside(&first), UserEvent::new(first.context()).unwrap());
    let (early, mut late) = (first.filled(1u32, 4).unwrap(), first.zeroed(4).unwrap());
    first.after([go.event()]).fill(&mut late, 2u32).unwrap();
    assert_eq!(second.download(&early).unwrap(), [1; 4]);
    go.complete().unwrap();
    assert_eq!(second.download(&late).unwrap(), [2; 4]);
}

#[test]
fn random_commands_on_several_queues_give_the_serial_result() {
    const LEN: usize = 256;
    let first = queue();
    let queues: Vec<_> = [beside(&first), beside(&first)]
        .into_iter()
        .chain(out_of_order(&first))
        .collect();
    let (add, add_from) = (kernel(&first, "add"), kernel(&first, "add_from"));
    let mut random = fastrand::Rng::with_seed(2);
    let mut buffers = [(); 4].map(|()| (first.zeroed::<u32>(LEN).unwrap(), vec![0u32; LEN]));
    for step in 0..2000 {
        let (queue, value) = (&queues[random.usize(..queues.len())], random.u32(..));
        random.shuffle(&mut buffers);
        let [(x, x_model), (y, y_model), ..] = &mut buffers;
        let range = random.usize(..LEN / 2)..random.usize(LEN / 2..=LEN);
        match random.u8(..7) {
            0 => {
                queue
                    .fill(&mut x.slice_mut(range.clone()).unwrap(), value)
                    .unwrap();
                x_model[range].fill(value);
            }
            1 => {
                queue
                    .write(
                        &mut x.slice_mut(range.clone()).unwrap(),
                        &y_model[range.clone()],
                    )
                    .unwrap();
                x_model[range.clone()].copy_from_slice(&y_model[range]);
            }
            2 => (*x, *x_model) = (queue.duplicate(y).unwrap(), y_model.clone()),
            3 => {
                unsafe { add.launch(queue, LEN, (x, value)) }.unwrap();
                x_model.iter_mut().for_each(|x| *x = x.wrapping_add(value));
            }
            4 => {
                unsafe { add_from.launch(queue, LEN, (x, &*y)) }.unwrap();
                x_model
                    .iter_mut()
                    .zip(y_model)
                    .for_each(|(x, y)| *x = x.wrapping_add(*y));
            }
            5 => (*x, *x_model) = (queue.zeroed(LEN).unwrap(), vec![0; LEN]),
            _ => assert_eq!(queue.download(x).unwrap(), *x_model, "step {step}"),
        }
    }
}

#[test]
fn a_failed_command_poisons_what_it_wrote_until_that_is_rewritten() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let first = queue();
    let (second, go) = (beside(&first), UserEvent::new(first.context()).unwrap());
    let [mut direct, mut derived, untouched] = [(); 3].map(|()| first.upload(&[1u32; 4]).unwrap());
    first.finish().unwrap();
    let filled = first
        .after([go.event()])
        .record(|queue| queue.fill(&mut direct, 2))
        .unwrap();
    second.copy(&mut derived, &direct).unwrap();
    go.fail(Status(-5)).unwrap();
    assert_error(filled.wait(), ErrorKind::CommandFailed, &[]);
    let _ = second.finish();
    assert_error(first.download(&direct), ErrorKind::Poisoned, &["failed"]);
    assert_error(first.download(&derived), ErrorKind::Poisoned, &[]);
    assert_error(
        first.fill(&mut direct.slice_mut(1..).unwrap(), 3),
        ErrorKind::Poisoned,
        &[],
    );
    let fresh = beside(&first);
    assert_eq!(fresh.download(&untouched).unwrap(), [1; 4]);
    fresh.fill(&mut direct, 3).unwrap();
    assert_eq!(fresh.download(&direct).unwrap(), [3; 4]);
}
