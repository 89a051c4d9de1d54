//! Moves an ndarray or a picture. The plain row is a slice of the same bytes, to compare with.

use anyhow::{Context, Result};
use claret::bytemuck::{cast_slice, cast_slice_mut};
use claret::image::Rgba;
use claret::{Buffer, DeviceArray, Image2d, Queue};
use image::ImageBuffer;
use ndarray::{Array3, ArrayViewMut3, Ix3, s};

use super::image::{Picture, require_images, trial};
use crate::data::{Values, values};
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::{Steps, ensure_same};

/// The usual sizes in bytes, as powers of two.
const SHIFTS: [u32; 4] = [8, 16, 22, 26];

/// An array on the host: its shape in memory for a given side, and the view of it that moves.
type Layout = (&'static str, fn(usize) -> [usize; 3], ViewOf);
type ViewOf = fn(ArrayViewMut3<'_, u32>) -> ArrayViewMut3<'_, u32>;

const LAYOUTS: [Layout; 8] = [
    ("rows", |n| [1, n, n], |all| all),
    ("columns", |n| [1, n, n], |all| all.reversed_axes()),
    ("tall", |n| [1, 4, n * n / 4], |all| all.reversed_axes()),
    ("wide", |n| [1, n * n / 4, 4], |all| all.reversed_axes()),
    ("permuted", |n| [n / 4, 4, n], |all| all.reversed_axes()),
    (
        "reversed",
        |n| [1, n, n],
        |all| all.slice_move(s![.., .., ..;-1]),
    ),
    (
        "gaps",
        |n| [1, n, 2 * n],
        |all| all.slice_move(s![.., .., ..;2]),
    ),
    (
        "gaps_columns",
        |n| [1, n, n + 3],
        |all| all.slice_move(s![.., .., 3..]).reversed_axes(),
    ),
];

pub fn arrays<const UPLOADS: bool>(session: &Session, name: &str) -> Result<()> {
    for side in sides(session).map(|side| side.next_multiple_of(4)) {
        let values = values(Values::Random, side * side);
        let mut race = Race::new(session, name, 4 * values.len(), Unit::Rate);
        race.enter(Who::Claret, || {
            let queue = &session.libraries.claret()?.queue;
            trial((queue, queue.zeroed(values.len())?), &values, UPLOADS)
        });
        for (variant, shape, view_of) in LAYOUTS {
            race.enter_variant(Who::Claret, variant, || {
                let queue = &session.libraries.claret()?.queue;
                array_trial(queue, Array3::zeros(shape(side)), view_of, &values, UPLOADS)
            });
        }
        race.run(Pace::USUAL)?;
    }
    Ok(())
}

type Sides = (Array3<u32>, DeviceArray<u32, Ix3>);

/// Moves `values`, which are in row-major order, from or to a view of `host`.
fn array_trial<'a>(
    queue: &'a Queue,
    mut host: Array3<u32>,
    view_of: ViewOf,
    values: &'a [u32],
    uploads: bool,
) -> Result<Steps<'a, Sides>> {
    let mut view = view_of(host.view_mut());
    let mut on_device = queue.zeroed_array(view.dim())?;
    match uploads {
        true => view
            .iter_mut()
            .zip(values)
            .for_each(|(to, from)| *to = *from),
        false => queue.write(&mut on_device, values)?,
    }
    Ok(Steps::new(
        (host, on_device),
        move |(host, on_device)| {
            let mut view = view_of(host.view_mut());
            match uploads {
                true => queue
                    .write_array(on_device, &view)
                    .and_then(|()| queue.finish())?,
                false => queue.read_array(on_device, &mut view)?,
            }
            Ok(())
        },
        move |(host, on_device)| {
            let moved = match uploads {
                true => queue.download(on_device)?,
                false => view_of(host.view_mut()).iter().copied().collect(),
            };
            ensure_same(&moved, values)
        },
    ))
}

pub fn pictures<const UPLOADS: bool>(session: &Session, name: &str) -> Result<()> {
    for side in sides(session) {
        let values = values(Values::Random, side * side);
        let image = || -> Result<_> {
            require_images(session)?;
            let queue = &session.libraries.claret()?.queue;
            Ok((queue, Image2d::<Rgba<u8>>::new(queue.context(), [side; 2])?))
        };
        let mut race = Race::new(session, name, 4 * values.len(), Unit::Rate);
        race.enter(Who::Claret, || trial(image()?, &values, UPLOADS));
        race.enter_variant(Who::Claret, "typed", || {
            let (queue, image) = image()?;
            trial(Typed { queue, image }, &values, UPLOADS)
        });
        race.run(Pace::USUAL)?;
    }
    Ok(())
}

fn sides(session: &Session) -> impl Iterator<Item = usize> {
    super::transfer_lengths(session, &SHIFTS)
        .into_iter()
        .map(usize::isqrt)
}

impl Picture for (&Queue, Buffer<u32>) {
    fn write(&mut self, values: &[u32]) -> Result<()> {
        self.0.write(&mut self.1, values)?;
        Ok(self.0.finish()?)
    }

    fn read(&self, values: &mut [u32]) -> Result<()> {
        Ok(self.0.read(&self.1, values)?)
    }
}

struct Typed<'a> {
    queue: &'a Queue,
    image: Image2d<Rgba<u8>>,
}

impl Picture for Typed<'_> {
    fn write(&mut self, pixels: &[u32]) -> Result<()> {
        let side = self.image.width() as u32;
        let picture =
            ImageBuffer::<image::Rgba<u8>, &[u8]>::from_raw(side, side, cast_slice(pixels));
        Ok(self
            .queue
            .write_picture(&mut self.image, &picture.context("too few pixels")?)?)
    }

    fn read(&self, pixels: &mut [u32]) -> Result<()> {
        let (side, samples) = (self.image.width() as u32, cast_slice_mut(pixels));
        let picture = ImageBuffer::<image::Rgba<u8>, &mut [u8]>::from_raw(side, side, samples);
        Ok(self
            .queue
            .read_picture(&self.image, &mut picture.context("too few pixels")?)?)
    }
}
