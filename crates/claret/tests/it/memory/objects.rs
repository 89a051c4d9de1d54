use std::sync::mpsc;
use std::time::Duration;

use claret::{Destination, ErrorKind, MemoryKind, Queue, Version};
use skips::{Need, lacks};

use super::{storages, stored};
use crate::common::{assert_error, queue};

fn queue_of(version: Version) -> Option<Queue> {
    (!lacks(Need::Version(version.major, version.minor))).then(queue)
}

#[test]
fn a_sub_buffer_tells_its_offset_and_its_parent() {
    let Some(queue) = queue_of(Version::V1_1) else {
        return;
    };
    let step = queue.device().base_alignment();
    let bytes = queue.zeroed::<u8>(4 * step).unwrap();
    let whole = bytes.object().unwrap();
    assert_eq!((whole.offset().unwrap(), whole.parent()), (0, None));
    assert_eq!(whole.kind().unwrap(), MemoryKind::BUFFER);
    assert!(whole.host_pointer().unwrap().is_null() && !whole.uses_svm_pointer().unwrap());
    assert!(whole.reference_count().unwrap() >= 1);
    assert_eq!(whole.context(), queue.context());
    let slice = bytes.slice(step..3 * step).unwrap();
    let part = slice.object().unwrap();
    assert_eq!(
        (part.offset().unwrap(), part.size().unwrap()),
        (step, 2 * step)
    );
    assert_eq!(part.parent(), Some(whole));
    assert_error(
        bytes.slice(1..).unwrap().object(),
        ErrorKind::InvalidInput,
        &["byte 1", &step.to_string()],
    );
    assert_error(
        bytes.slice(..0).unwrap().object(),
        ErrorKind::InvalidInput,
        &["empty"],
    );
}

#[test]
fn the_drivers_map_count_follows_the_guards() {
    if lacks(Need::MapCounts) {
        return;
    }
    let queue = queue();
    let numbers = queue.upload(&[1u8]).unwrap();
    let view = queue.map(&numbers).unwrap();
    assert_eq!(numbers.object().unwrap().map_count().unwrap(), 1);
    drop(view);
    queue.finish().unwrap();
    assert_eq!(numbers.object().unwrap().map_count().unwrap(), 0);
}

#[test]
fn a_destructor_callback_runs_after_the_drop_and_may_use_opencl() {
    if lacks(Need::Callbacks) {
        return;
    }
    let queue = queue();
    let (numbers, other) = (queue.upload(&[1u8]).unwrap(), queue.clone());
    let (sender, receiver) = mpsc::channel();
    let callback = move || {
        sender
            .send(other.download(&other.filled(3u8, 1).unwrap()).unwrap())
            .unwrap()
    };
    numbers.object().unwrap().on_destroy(callback).unwrap();
    queue.finish().unwrap();
    assert!(receiver.try_recv().is_err());
    drop(numbers);
    assert_eq!(receiver.recv_timeout(Duration::from_secs(30)).unwrap(), [3]);
}

#[test]
fn migration_keeps_contents_or_leaves_zeros() {
    let Some(queue) = queue_of(Version::V2_1) else {
        return;
    };
    for storage in storages(&queue) {
        for to in [Destination::Device, Destination::Host] {
            let (mut x, y) = (
                stored(&queue, storage, &[1u32, 2]),
                queue.upload(&[3u8]).unwrap(),
            );
            queue.migrate((&x, &y, &y), to).unwrap();
            assert_eq!(queue.download(&x).unwrap(), [1, 2], "{storage}");
            queue.migrate_discarding(&mut x, to).unwrap();
            assert_eq!(queue.download(&x).unwrap(), [0, 0], "{storage}");
        }
    }
}

#[test]
fn only_whole_memory_is_discarded() {
    let Some(queue) = queue_of(Version::V1_2) else {
        return;
    };
    let (mut x, to) = (queue.upload(&[1u32, 2]).unwrap(), Destination::Host);
    let invalid = ErrorKind::InvalidInput;
    assert_error(queue.migrate((&x, 1u32), to), invalid, &["entry 1"]);
    assert_error(
        queue.migrate_discarding(&mut x.slice_mut(1..).unwrap(), to),
        invalid,
        &["4 bytes of 8"],
    );
    assert_eq!(queue.download(&x).unwrap(), [1, 2]);
}
