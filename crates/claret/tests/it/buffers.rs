use claret::{Buffer, Element, ErrorKind, Pinned, Queue};
use skips::skip;

use crate::common::{assert_error, pattern, queue};

#[test]
fn data_of_every_size_class_survives_a_round_trip() {
    let queue = queue();
    for len in [0, 1, 8191, 8192, 8193, 300_001, (1 << 21) + 3, 10_000_019] {
        let data = pattern(len);
        assert!(
            queue.download(&queue.upload(&data).unwrap()).unwrap() == data,
            "{len} elements"
        );
    }
}

#[test]
fn a_large_partial_write_leaves_zeros_around_it() {
    let queue = queue();
    let data = pattern(3_000_001);
    drop(queue.filled(u32::MAX, data.len() + 10).unwrap());
    let mut buffer = queue.zeroed::<u32>(data.len() + 10).unwrap();
    queue
        .write(&mut buffer.slice_mut(3..3 + data.len()).unwrap(), &data)
        .unwrap();
    assert!(queue.download(&buffer).unwrap() == [&[0; 3], &data[..], &[0; 7]].concat());
    assert!(
        queue
            .download(&buffer.slice(4..data.len()).unwrap())
            .unwrap()
            == data[1..data.len() - 3]
    );
}

#[test]
fn small_writes_each_keep_their_own_data() {
    let queue = queue();
    let mut buffer = queue.zeroed::<u32>(500).unwrap();
    for (index, value) in pattern(500).into_iter().enumerate() {
        queue
            .write(&mut buffer.slice_mut(index..=index).unwrap(), &[value])
            .unwrap();
    }
    assert_eq!(queue.download(&buffer).unwrap(), pattern(500));
}

#[test]
fn a_fill_takes_an_element_of_any_size() {
    fn check<T: Element + PartialEq + std::fmt::Debug>(queue: &Queue, value: T, len: usize) {
        let mut buffer: Buffer<T> = queue.zeroed(len + 2).unwrap();
        queue
            .fill(&mut buffer.slice_mut(1..=len).unwrap(), value)
            .unwrap();
        let expected = [vec![T::zeroed()], vec![value; len], vec![T::zeroed()]].concat();
        assert!(
            queue.download(&buffer).unwrap() == expected,
            "{len} of {value:?}"
        );
    }
    let queue = queue();
    for len in [1, 5, 70_001] {
        check(&queue, 7u8, len);
        check(&queue, 0x0102u16, len);
        check(&queue, -1.5f64, len);
        check(&queue, [1u8, 2, 3], len);
        check(&queue, [1u8, 2, 1, 2, 1, 2], len);
        check(&queue, [1u32, 2, 3], len);
        check(
            &queue,
            std::array::from_fn::<u32, 32, _>(|index| index as u32),
            len,
        );
        check(
            &queue,
            std::array::from_fn::<u8, 200, _>(|index| index as u8),
            len,
        );
    }
}

#[test]
fn disjoint_slices_can_be_written_side_by_side() {
    let queue = queue();
    let mut buffer = queue.zeroed::<u16>(7).unwrap();
    for (index, mut chunk) in buffer.chunks_mut(3).unwrap().enumerate() {
        queue.fill(&mut chunk, index as u16 + 1).unwrap();
    }
    let (front, mut back) = buffer.split_at_mut(5).unwrap();
    queue.copy(&mut back, &front.slice(2..4).unwrap()).unwrap();
    assert_eq!(queue.download(&buffer).unwrap(), [1, 1, 1, 2, 2, 1, 2]);
}

#[test]
fn a_cast_sees_the_same_bytes_or_says_why_not() {
    let queue = queue();
    let bytes = queue.upload(&[1u8, 1, 1, 1, 2, 2, 2, 2, 3]).unwrap();
    let words = queue.download(&bytes.slice(..8).unwrap().cast::<u32>().unwrap());
    assert_eq!(words.unwrap(), [0x0101_0101, 0x0202_0202]);
    assert_error(
        bytes.cast::<u32>(),
        ErrorKind::InvalidInput,
        &["0..9", "u32"],
    );
    assert_error(
        bytes.slice(1..5).unwrap().cast::<u32>(),
        ErrorKind::InvalidInput,
        &["1..5"],
    );
}

#[test]
fn a_truncated_buffer_keeps_its_front() {
    let queue = queue();
    let mut buffer = queue.upload(&[1u32, 2, 3]).unwrap();
    buffer.truncate(9);
    buffer.truncate(2);
    assert_eq!(
        queue.download(&queue.duplicate(&buffer).unwrap()).unwrap(),
        [1, 2]
    );
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn a_range_out_of_bounds_is_refused_with_its_figures() {
    let buffer = queue().zeroed::<u8>(10).unwrap();
    assert_error(
        buffer.slice(4..11),
        ErrorKind::OutOfBounds,
        &["4..11", "10"],
    );
    assert_error(buffer.slice(5..4), ErrorKind::OutOfBounds, &["5..4"]);
    assert_error(buffer.slice(..=usize::MAX), ErrorKind::OutOfBounds, &["10"]);
    assert!(buffer.slice(10..).unwrap().is_empty());
}

#[test]
fn unequal_lengths_are_refused_and_change_nothing() {
    let queue = queue();
    let mut buffer = queue.upload(&[1u8, 2, 3]).unwrap();
    assert_error(
        queue.write(&mut buffer, &[9; 4]),
        ErrorKind::InvalidInput,
        &["4", "3"],
    );
    assert_error(
        queue.read(&buffer, &mut [0; 2]),
        ErrorKind::InvalidInput,
        &["3", "2"],
    );
    assert_error(
        queue.copy(&mut buffer, &queue.zeroed(5).unwrap()),
        ErrorKind::InvalidInput,
        &["5", "3"],
    );
    assert_eq!(
        queue
            .write_async(&mut buffer, vec![8, 9])
            .unwrap_err()
            .value,
        [8, 9]
    );
    assert_eq!(queue.download(&buffer).unwrap(), [1, 2, 3]);
}

#[test]
fn a_buffer_of_another_context_is_refused() {
    let (ours, theirs) = (queue(), queue());
    let mut buffer = theirs.upload(&[1u8]).unwrap();
    assert_error(
        ours.download(&buffer),
        ErrorKind::WrongContext,
        &["another context"],
    );
    assert_error(ours.fill(&mut buffer, 2), ErrorKind::WrongContext, &[]);
    assert_eq!(theirs.download(&buffer).unwrap(), [1]);
}

#[test]
fn an_allocation_past_the_limit_names_the_limit() {
    let queue = queue();
    let limit = queue.device().max_alloc_size();
    let limit_text = limit.to_string();
    assert_error(
        queue.zeroed::<u8>(limit as usize + 1),
        ErrorKind::OutOfMemory,
        &[&limit_text],
    );
    assert_error(
        queue.zeroed::<u64>(usize::MAX),
        ErrorKind::OutOfMemory,
        &[&limit_text],
    );
}

#[test]
fn empty_buffers_work() {
    let queue = queue();
    let mut empty = queue.filled(1.0f32, 0).unwrap();
    queue.copy(&mut empty, &queue.upload(&[]).unwrap()).unwrap();
    assert_eq!(
        queue
            .read_async(&empty, Vec::new())
            .unwrap()
            .wait()
            .unwrap(),
        []
    );
    assert_eq!(queue.download(&empty).unwrap(), []);
    assert!(Pinned::<u8>::zeroed(queue.context(), 0).unwrap().is_empty());
}

#[test]
fn owned_transfers_give_their_memory_back() {
    let queue = queue();
    let mut pinned = Pinned::<u32>::zeroed(queue.context(), 1 << 20).unwrap();
    pinned.copy_from_slice(&pattern(1 << 20));
    let mut buffer = queue.zeroed(pinned.len()).unwrap();
    let writing = queue.write_async(&mut buffer, pinned).unwrap();
    let reading = queue.read_async(&buffer, vec![0; buffer.len()]).unwrap();
    assert!(reading.wait().unwrap() == *writing.wait().unwrap());
}

#[test]
fn fills_copies_and_transfers_past_four_gibibytes_are_whole() {
    let queue = queue();
    let len = (1 << 32) + 1024;
    if !queue.device().is_gpu() || queue.device().max_alloc_size() < 2 * len {
        return skip!("no GPU with buffers that are large enough");
    }
    let len = len as usize;
    let all_are = |data: &[u8], value| {
        data.chunks(4096)
            .all(|page| page == &[value; 4096][..page.len()])
    };
    let mut host = queue
        .download(&queue.duplicate(&queue.filled(7u8, len).unwrap()).unwrap())
        .unwrap();
    assert!(all_are(&host, 7));
    let mut buffer = queue.zeroed::<u8>(len).unwrap();
    host = queue.read_async(&buffer, host).unwrap().wait().unwrap();
    assert!(all_are(&host, 0));
    let marks = |host: &mut [u8], salt| {
        host.chunks_mut(1 << 20)
            .enumerate()
            .for_each(|(index, part)| part.fill((index % 251) as u8 ^ salt))
    };
    let has_marks = |host: &[u8], salt| {
        host.chunks(1 << 20)
            .enumerate()
            .all(|(index, part)| all_are(part, (index % 251) as u8 ^ salt))
    };
    marks(&mut host, 1);
    queue.write(&mut buffer, &host).unwrap();
    host.fill(0);
    host = queue
        .read_async(&queue.duplicate(&buffer).unwrap(), host)
        .unwrap()
        .wait()
        .unwrap();
    assert!(has_marks(&host, 1));
    marks(&mut host, 2);
    host = queue
        .write_async(&mut buffer, host)
        .unwrap()
        .wait()
        .unwrap();
    host.fill(0);
    queue.read(&buffer, &mut host).unwrap();
    assert!(has_marks(&host, 2));
}
