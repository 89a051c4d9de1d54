use std::pin::pin;
use std::task::{Context, Waker};

use claret::{Buffer, ErrorKind, Queue, Storage, UserEvent};
use fake_driver::Config;
use skips::{Need, lacks};

use super::{block_on, mappable, stored};
use crate::common::{assert_error, kernel, out_of_order, pattern, queue};

#[test]
fn a_map_shows_exactly_its_range_after_the_kernel_before_it() {
    let queue = queue();
    let (add, data) = (kernel(&queue, "add"), pattern(5000));
    for storage in mappable(&queue) {
        let mut numbers = stored(&queue, storage, &data);
        // SAFETY: each item touches its own element.
        unsafe { add.launch(&queue, data.len(), (&mut numbers, 1u32)) }.unwrap();
        let expected: Vec<_> = data[3..4001].iter().map(|n| n.wrapping_add(1)).collect();
        let part = numbers.slice(3..4001).unwrap();
        assert_eq!(*queue.map(&part).unwrap(), *expected, "{storage}");
    }
}

#[test]
fn what_the_host_wrote_reaches_commands_of_other_queues() {
    let queue = queue();
    let others = [
        Some(Queue::new(queue.context()).unwrap()),
        out_of_order(&queue),
    ];
    for other in others.iter().flatten() {
        for storage in mappable(&queue) {
            let mut numbers = stored(&queue, storage, &[1u32, 2, 3, 4]);
            other
                .map_mut(&mut numbers.slice_mut(1..3).unwrap())
                .unwrap()
                .reverse();
            assert_eq!(queue.download(&numbers).unwrap(), [1, 3, 2, 4], "{storage}");
        }
    }
}

#[test]
fn a_map_of_reused_memory_shows_zeros() {
    let queue = queue();
    drop(queue.filled(7u32, 1024).unwrap());
    let fresh = queue.zeroed::<u32>(1024).unwrap();
    assert_eq!(queue.context().pool().stats().reused, 1);
    assert_eq!(*queue.map(&fresh).unwrap(), [0; 1024]);
}

#[test]
fn overwriting_zeroes_what_was_not_written_and_keeps_the_rest_of_the_buffer() {
    let queue = queue();
    for storage in mappable(&queue) {
        let mut numbers = stored(&queue, storage, &[9u8; 8]);
        let mut part = numbers.slice_mut(1..7).unwrap();
        let mut writer = queue.map_overwrite(&mut part).unwrap();
        writer.write(&[1, 2]).unwrap();
        assert_error(writer.write(&[0; 5]), ErrorKind::OutOfBounds, &["5", "4"]);
        assert_eq!(writer.write_iter([3]), 1);
        assert_eq!(*writer, [1, 2, 3]);
        writer.unmap().unwrap();
        assert_eq!(
            queue.download(&numbers).unwrap(),
            [9, 1, 2, 3, 0, 0, 0, 9],
            "{storage}"
        );
    }
}

#[test]
fn disjoint_parts_can_be_mapped_for_writing_together() {
    let queue = queue();
    for storage in mappable(&queue) {
        let mut numbers = stored(&queue, storage, &[1u32, 2, 3, 4]);
        let (mut front, mut back) = numbers.split_at_mut(2).unwrap();
        let mut first = queue.map_mut(&mut front).unwrap();
        assert_error(queue.fill(&mut back, 0), ErrorKind::Mapped, &["0..8"]);
        first.swap_with_slice(&mut queue.map_mut(&mut back).unwrap());
        drop(first);
        assert_eq!(queue.download(&numbers).unwrap(), [3, 4, 1, 2], "{storage}");
    }
}

#[test]
fn a_buffer_mapped_for_reading_can_be_read_but_not_written() {
    let queue = queue();
    let mut numbers = queue.upload(&[1u32, 2, 3, 4]).unwrap();
    let (front, mut back) = numbers.split_at_mut(2).unwrap();
    let (one, two) = (queue.map(&front).unwrap(), queue.map(&front).unwrap());
    assert_eq!(queue.download(&back).unwrap(), [3, 4]);
    drop(one);
    assert_error(queue.fill(&mut back, 0), ErrorKind::Mapped, &["reading"]);
    assert_eq!(*two, [1, 2]);
    drop(two);
    queue.fill(&mut back, 0).unwrap();
}

#[test]
fn a_forgotten_guard_makes_later_use_an_error_and_keeps_the_memory_from_the_pool() {
    fake_driver::run(Config::new().allow_leaks(), |_| {
        let queue = queue();
        let add = kernel(&queue, "add");
        let mut buffers = vec![queue.upload(&[1u32; 4]).unwrap()];
        buffers.extend(
            mappable(&queue)
                .into_iter()
                .map(|storage| stored(&queue, storage, &[1; 4])),
        );
        for mut numbers in buffers {
            std::mem::forget(queue.map_mut(&mut numbers).unwrap());
            assert_error(
                queue.download(&numbers),
                ErrorKind::Mapped,
                &["0..16", "forgotten"],
            );
            assert_error(queue.map(&numbers), ErrorKind::Mapped, &[]);
            // SAFETY: each item touches its own element.
            assert_error(
                unsafe { add.launch(&queue, 4, (&mut numbers, 1u32)) },
                ErrorKind::Mapped,
                &[],
            );
        }
        assert_eq!(queue.context().pool().stats().idle_buffers, 0);
    });
}

#[test]
fn an_awaited_map_is_pending_until_the_commands_before_it_have_run() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    for storage in mappable(&queue) {
        let mut numbers = stored(&queue, storage, &[0u32; 4]);
        let go = UserEvent::new(queue.context()).unwrap();
        queue.after([go.event()]).fill(&mut numbers, 7).unwrap();
        let mut mapping = pin!(queue.map_async(&numbers).unwrap());
        assert!(
            mapping
                .as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        );
        go.complete().unwrap();
        assert_eq!(*block_on(mapping).unwrap(), [7; 4], "{storage}");
    }
}

#[test]
fn dropping_a_pending_map_neither_blocks_nor_locks_the_buffer() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let first = queue();
    for queue in [out_of_order(&first), Some(first)].iter().flatten() {
        for storage in mappable(queue) {
            let [mut kept, mut whole, mut part] =
                [(); 3].map(|()| stored(queue, storage, &[5u32; 4]));
            let go = UserEvent::new(queue.context()).unwrap();
            let held = queue.after([go.event()]);
            drop(held.map_async(&kept).unwrap());
            drop(held.map_mut_async(&mut kept).unwrap());
            drop(held.map_overwrite_async(&mut whole).unwrap());
            drop(
                held.map_overwrite_async(&mut part.slice_mut(1..3).unwrap())
                    .unwrap(),
            );
            go.complete().unwrap();
            let found = [kept, whole, part].map(|numbers| queue.download(&numbers).unwrap());
            assert_eq!(found, [[5; 4], [0; 4], [5, 0, 0, 5]], "{storage}");
        }
    }
}

#[test]
fn empty_buffers_and_slices_map_to_empty_slices() {
    let queue = queue();
    let mut none = queue.zeroed::<u64>(0).unwrap();
    assert!(queue.map(&none).unwrap().is_empty());
    assert_eq!(queue.map_overwrite(&mut none).unwrap().write_iter([1]), 0);
    let mut some = queue.upload(&[1u64]).unwrap();
    assert!(
        queue
            .map_mut(&mut some.slice_mut(1..).unwrap())
            .unwrap()
            .is_empty()
    );
    assert_eq!(queue.download(&some).unwrap(), [1]);
}

#[test]
fn memory_of_another_context_or_out_of_the_hosts_reach_is_not_mapped() {
    let (queue, other) = (queue(), queue());
    let numbers = other.upload(&[1u8]).unwrap();
    assert_error(queue.map(&numbers), ErrorKind::WrongContext, &[]);
    for storage in super::supported(&queue, [Storage::UsmDevice]) {
        let numbers = Buffer::<u8>::builder(&queue)
            .storage(storage)
            .zeroed(1)
            .unwrap();
        assert_error(
            queue.map(&numbers),
            ErrorKind::Unsupported,
            &["cannot be mapped"],
        );
    }
}

#[test]
fn guards_can_be_held_across_an_await_on_any_thread() {
    let queue = queue();
    let mut numbers = queue.zeroed::<u32>(2).unwrap();
    let task = async {
        let mut view = queue.map_mut_async(&mut numbers)?.await?;
        queue.marker()?.await?;
        view[1] = 8;
        view.unmap()
    };
    std::thread::scope(|scope| scope.spawn(|| block_on(task)).join().unwrap()).unwrap();
    assert_eq!(queue.download(&numbers).unwrap(), [0, 8]);
}
