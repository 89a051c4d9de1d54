use claret::{ErrorKind, Queue, RectLayout, Storage};
use fake_driver::{Config, Fault};

use super::{block_on, storages, stored};
use crate::common::{assert_error, out_of_order, pattern, queue};

/// A layout with the indices of its elements, worked out as the specification says.
struct Placed {
    layout: RectLayout,
    indices: Vec<usize>,
}

impl Placed {
    fn new(
        [x, y, z]: [usize; 3],
        row: usize,
        slice: usize,
        [width, height, depth]: [usize; 3],
    ) -> Self {
        let rows = (z..z + depth).flat_map(|z| (y..y + height).map(move |y| z * slice + y * row));
        Self {
            layout: RectLayout::rows(row).slices(slice).at([x, y, z]),
            indices: rows
                .flat_map(|start| start + x..start + x + width)
                .collect(),
        }
    }

    fn random(random: &mut fastrand::Rng, size: [usize; 3]) -> Self {
        let origin = [(); 3].map(|()| random.usize(..3));
        let row = origin[0] + size[0] + random.usize(..3);
        Self::new(
            origin,
            row,
            row * (origin[1] + size[1] + random.usize(..2)),
            size,
        )
    }

    /// The fewest elements that hold it.
    fn end(&self) -> usize {
        self.indices.last().unwrap() + 1
    }

    fn receive(&self, target: &[u32], from: &Self, source: &[u32]) -> Vec<u32> {
        let mut target = target.to_vec();
        for (&to, &from) in self.indices.iter().zip(&from.indices) {
            target[to] = source[from];
        }
        target
    }
}

/// Reads, writes and copies one rectangle, between slices that do not start their buffers.
fn check_moves(
    queue: &Queue,
    storages: [Storage; 2],
    to: &Placed,
    from: &Placed,
    size: [usize; 3],
) {
    let (data, blank) = (pattern(from.end()), vec![2; to.end()]);
    let expected = to.receive(&blank, from, &data);
    let case = format!(
        "{storages:?}: {size:?} from {:?} to {:?}",
        from.layout, to.layout
    );
    let source = stored(queue, storages[0], &[&[4; 3][..], &data].concat());
    let source = source.slice(3..).unwrap();
    let mut read = blank.clone();
    queue
        .read_rect(&source, from.layout, &mut read, to.layout, size)
        .unwrap();
    assert!(read == expected, "read of {case}");
    for copies in [false, true] {
        let mut target = stored(queue, storages[1], &[&[6][..], &blank].concat());
        let mut part = target.slice_mut(1..).unwrap();
        match copies {
            true => queue
                .copy_rect(&mut part, to.layout, &source, from.layout, size)
                .unwrap(),
            false => queue
                .write_rect(&mut part, to.layout, &data, from.layout, size)
                .unwrap(),
        }
        let found = queue.download(&target).unwrap();
        assert!(
            found[0] == 6 && found[1..] == expected,
            "copy ({copies}) of {case}"
        );
    }
}

pub(super) fn check_random_moves(queue: &Queue, cases: usize) {
    let (mut random, storages) = (fastrand::Rng::with_seed(3), storages(queue));
    for _ in 0..cases {
        let size = [random.usize(1..6), random.usize(1..4), random.usize(1..4)];
        let [to, from] = [(); 2].map(|()| Placed::random(&mut random, size));
        let storages = [(); 2].map(|()| *random.choice(&storages).unwrap());
        check_moves(queue, storages, &to, &from, size);
    }
}

#[test]
fn rectangles_move_exactly_their_elements_in_any_storage() {
    let queue = queue();
    check_random_moves(&queue, 150);
    out_of_order(&queue).inspect(|queue| check_random_moves(queue, 30));
}

#[test]
fn a_rectangle_that_the_driver_wrongly_refuses_moves_row_by_row() {
    fake_driver::run(Config::new(), |driver| {
        for call in [
            "clEnqueueReadBufferRect",
            "clEnqueueWriteBufferRect",
            "clEnqueueCopyBufferRect",
        ] {
            driver.inject(
                Fault::call(call)
                    .status(claret::sys::CL_INVALID_VALUE)
                    .always(),
            );
        }
        let queue = queue();
        check_random_moves(&queue, 30);
        out_of_order(&queue).inspect(|queue| check_random_moves(queue, 30));
        assert!(!driver.clear_faults().is_empty());
    });
}

#[test]
fn a_copy_within_a_buffer_is_refused_exactly_when_an_element_is_shared() {
    let queue = queue();
    let (mut random, mut refused) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..300 {
        let size = [random.usize(1..3), random.usize(1..4), random.usize(1..3)];
        let mut place = || {
            let row = random.usize(5..7);
            Placed::new(
                [random.usize(..4), random.usize(..3), random.usize(..2)],
                row,
                row * 5,
                size,
            )
        };
        let (to, from, data) = (place(), place(), pattern(100));
        let mut numbers = queue.upload(&data).unwrap();
        let copied = queue.copy_rect_within(&mut numbers, to.layout, from.layout, size);
        let mut expected = data.clone();
        match to.indices.iter().find(|index| from.indices.contains(index)) {
            Some(shared) => {
                assert_error(
                    copied,
                    ErrorKind::InvalidInput,
                    &["overlap", &format!("at element {shared};")],
                );
                refused += 1;
            }
            None => expected = copied.map(|()| to.receive(&data, &from, &data)).unwrap(),
        }
        assert_eq!(queue.download(&numbers).unwrap(), expected);
    }
    assert!((10..290).contains(&refused), "{refused} cases overlapped");
}

#[test]
fn large_rectangles_are_staged_on_a_discrete_gpu() {
    fake_driver::run(Config::new().discrete_gpu(), |driver| {
        let queue = queue();
        // Pieces of whole rows, of whole slices, and of parts of a row.
        for size in [[1000, 2100, 1], [70, 50, 600], [1_100_000, 2, 1]] {
            let [to, from] = [1, 2].map(|gap| {
                let row = size[0] + 2 * gap;
                Placed::new([gap, 0, 0], row, row * (size[1] + gap % 2), size)
            });
            let calls = || {
                ["clEnqueueReadBufferRect", "clEnqueueWriteBufferRect"]
                    .map(|call| driver.calls(call))
            };
            let before = calls();
            check_moves(&queue, [Storage::Device; 2], &to, &from, size);
            assert!(
                calls()[0] > before[0] + 1 && calls()[1] > before[1] + 1,
                "{size:?}"
            );
        }
    });
}

#[test]
fn a_rectangle_written_into_new_memory_has_zeros_around_it() {
    let queue = queue();
    drop(queue.filled(9u8, 6).unwrap());
    let mut grid = queue.zeroed::<u8>(6).unwrap();
    let column = RectLayout::rows(3).at([1, 0]);
    queue
        .write_rect(&mut grid, column, &[1, 2], RectLayout::PACKED, [1, 2])
        .unwrap();
    assert_eq!(queue.download(&grid).unwrap(), [0, 1, 0, 0, 2, 0]);
}

#[test]
fn rectangles_can_be_awaited_and_give_their_memory_back() {
    let queue = queue();
    let mut grid = queue.zeroed::<u16>(6).unwrap();
    let (column, packed) = (RectLayout::rows(3).at([2, 0]), RectLayout::PACKED);
    let refused = queue.write_rect_async(&mut grid, column, vec![1], packed, [1, 2]);
    assert_eq!(refused.unwrap_err().value, [1]);
    let writing = queue
        .write_rect_async(&mut grid, column, vec![1, 2], packed, [1, 2])
        .unwrap();
    let reading = queue
        .read_rect_async(&grid, column, vec![7; 3], RectLayout::rows(2), [1, 2])
        .unwrap();
    assert_eq!(block_on(reading).unwrap(), [1, 7, 2]);
    assert_eq!(writing.wait().unwrap(), [1, 2]);
}

#[test]
fn a_rectangle_that_does_not_fit_is_refused_with_its_figures() {
    let queue = queue();
    let grid = queue.upload(&pattern(24)).unwrap();
    let (rows, packed) = (RectLayout::rows(6), RectLayout::PACKED);
    let read = |layout, len, size: [usize; 3]| {
        queue.read_rect(&grid, layout, &mut vec![0; len], packed, size)
    };
    let (invalid, outside) = (ErrorKind::InvalidInput, ErrorKind::OutOfBounds);
    assert_error(
        read(rows, 5, [3, 2, 1]),
        outside,
        &["host slice has 5", "needs 6"],
    );
    assert_error(
        read(rows.at([0, 3]), 6, [3, 2, 1]),
        outside,
        &["buffer has 24", "needs 27"],
    );
    assert_error(
        read(rows, 7, [7, 1, 1]),
        invalid,
        &["pitch of 6", "width of 7"],
    );
    assert_error(read(rows.at([4, 0]), 3, [3, 1, 1]), invalid, &["4..7", "6"]);
    assert_error(
        read(rows.slices(13), 2, [1, 1, 2]),
        invalid,
        &["13", "whole rows"],
    );
    assert_error(
        read(rows.slices(12).at([0, 1]), 2, [1, 2, 1]),
        invalid,
        &["1..3"],
    );
    assert_error(
        read(RectLayout::rows(usize::MAX), 3, [1, 3, 1]),
        outside,
        &["buffer has 24"],
    );
    assert_error(
        read(packed.at([usize::MAX; 3]), 1, [usize::MAX; 3]),
        outside,
        &[],
    );
    read(RectLayout::rows(usize::MAX), 1, [1, 1, 1]).unwrap();
    assert_eq!(queue.download(&grid).unwrap(), pattern(24));
}

#[test]
fn a_rectangle_with_no_elements_moves_nothing() {
    let queue = queue();
    let (mut grid, none) = (
        queue.upload(&[1u8]).unwrap(),
        queue.zeroed::<u8>(0).unwrap(),
    );
    let packed = RectLayout::PACKED;
    queue
        .write_rect(&mut grid, packed, &[], packed, [4, 0])
        .unwrap();
    queue
        .read_rect(&none, packed, &mut [], packed, [0, 4])
        .unwrap();
    queue
        .copy_rect(&mut grid, packed, &none, packed, [2, 2, 0])
        .unwrap();
    queue
        .copy_rect_within(&mut grid, packed, packed, 0)
        .unwrap();
    assert_eq!(queue.download(&grid).unwrap(), [1]);
}

/// Rusticl loses the gaps between rows whose number equals their pitch.
#[test]
fn a_full_height_strip_of_a_square_moves_alone() {
    let (queue, square) = (queue(), Vec::from_iter(1..=64u8));
    let (layout, size) = (RectLayout::rows(8).at([2, 0]), [3, 8]);
    let in_strip = |&value: &u8| value * u8::from((2..5).contains(&((value - 1) % 8)));
    let expected: Vec<_> = square.iter().map(in_strip).collect();

    let source = queue.upload(&square).unwrap();
    let [mut written, mut copied] = [(); 2].map(|()| queue.zeroed::<u8>(64).unwrap());
    let mut read = [0; 64];
    (queue.write_rect(&mut written, layout, &square, layout, size)).unwrap();
    (queue.copy_rect(&mut copied, layout, &source, layout, size)).unwrap();
    (queue.read_rect(&source, layout, &mut read, layout, size)).unwrap();
    assert_eq!(queue.download(&written).unwrap(), expected);
    assert_eq!(queue.download(&copied).unwrap(), expected);
    assert_eq!(read, *expected);
}
