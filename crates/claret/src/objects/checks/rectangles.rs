//! The check of reads, writes and copies of a buffer's rectangles.

use std::sync::LazyLock;

use super::{Check, DRIVER_CALL, compare, sample};
use crate::{Queue, RectLayout, Result};

static RECTANGLES: LazyLock<Check> = LazyLock::new(check);

pub(crate) fn check() -> Check {
    let ways = ["with the driver's calls for them", "a row at a time"];
    Check::new("rectangles", "1", ways, |queue, _| job(queue))
}

/// Whether to use the driver's calls. It may wait for the check.
pub(crate) fn trusts_driver(queue: &Queue) -> Result<bool> {
    Ok(RECTANGLES.choose(queue)? == DRIVER_CALL)
}

const LEN: usize = 2048;

/// Where a box lies among `LEN` bytes.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) origin: [usize; 3],
    pub(crate) row_pitch: usize,
    pub(crate) slice_pitch: usize,
}

impl Place {
    const fn new(origin: [usize; 3], row_pitch: usize, rows: usize) -> Self {
        Self {
            origin,
            row_pitch,
            slice_pitch: row_pitch * rows,
        }
    }

    fn layout(self) -> RectLayout {
        let pitches = RectLayout::rows(self.row_pitch).slices(self.slice_pitch);
        pitches.at(self.origin)
    }

    /// The position of each element of a box of `size`, row after row.
    pub(crate) fn positions(self, size: [usize; 3]) -> impl Iterator<Item = usize> {
        let ([left, top, front], [width, height, depth]) = (self.origin, size);
        (0..width * height * depth).map(move |n| {
            let (x, y, z) = (n % width, n / width % height, n / width / height);
            left + x + (top + y) * self.row_pitch + (front + z) * self.slice_pitch
        })
    }
}

fn job(queue: &Queue) -> Result<()> {
    let (wide, narrow) = (Place::new([3, 1, 1], 32, 8), Place::new([1, 2, 0], 13, 7));
    let beside = Place::new([17, 2, 1], 32, 8);
    // Rusticl takes a rectangle with as many rows as both pitches for one without gaps.
    let square = [[0, 0, 0], [1, 0, 0], [4, 0, 0]].map(|origin| Place::new(origin, 8, 8));
    let cases = [
        ([1, 4, 1], [wide, narrow, beside]),
        ([7, 5, 1], [wide, narrow, beside]),
        ([8, 3, 3], [wide, narrow, beside]),
        ([3, 8, 1], square),
    ];
    for (size, [wide, narrow, beside]) in cases {
        let (source, old) = (sample(1, LEN), sample(2, LEN));
        let copied = |mut target: Vec<u8>, to: Place, from: Place| {
            for (to, from) in to.positions(size).zip(from.positions(size)) {
                target[to] = source[from];
            }
            target
        };
        let mut on_device = queue.upload(&source)?;

        let mut written = queue.upload(&old)?;
        queue.write_rect(&mut written, wide.layout(), &source, narrow.layout(), size)?;
        let expected = copied(old.clone(), wide, narrow);
        compare("a write", &queue.download(&written)?, &expected)?;

        let mut read = old.clone();
        queue.read_rect(&on_device, wide.layout(), &mut read, narrow.layout(), size)?;
        let expected = copied(old.clone(), narrow, wide);
        compare("a read", &read, &expected)?;

        let mut copy = queue.upload(&old)?;
        queue.copy_rect(&mut copy, narrow.layout(), &on_device, wide.layout(), size)?;
        compare("a copy", &queue.download(&copy)?, &expected)?;

        queue.copy_rect_within(&mut on_device, beside.layout(), wide.layout(), size)?;
        let expected = copied(source.clone(), beside, wide);
        compare("a copy in place", &queue.download(&on_device)?, &expected)?;
    }
    Ok(())
}
