//! Forward transforms of complex `f32`s, beside VkFFT, and cuFFT or NumPy.

use std::f64::consts::TAU;
use std::fs;

use anyhow::{Result, ensure};
use claret::{Context, DeviceArray, Queue};
use claret_math::Fft;
use num_complex::{Complex32, Complex64};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::Bench;
use crate::algorithms::start_peer;
use crate::array_peer::{self, Input};
use crate::child::{Child, parse_times};
use crate::data::scramble;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::{Absent, Steps, Trial};

/// The sides of each transform. The short ones come in batches, and a size counts transforms.
const TRANSFORMS: [(&str, &[usize]); 6] = [
    ("fft_1024", &[1024]),
    ("fft_1000", &[1000]),
    ("fft_1009", &[1009]),
    ("fft_long", &[1 << 24]),
    ("fft_2d", &[4096, 4096]),
    ("fft_3d", &[256, 256, 256]),
];

pub fn benches() -> Vec<Bench> {
    let bench = |(name, sides): (&str, &'static [usize])| {
        Bench::new("fft", name, move |session, name| {
            let usual = match sides {
                [..=1024] if session.target.device.is_cpu() => 1 << 12,
                [..=1024] => 1 << 16,
                _ => 1,
            };
            (session.options.sizes_or([usual]).into_iter())
                .try_for_each(|count| race(session, name, &[&[count], sides].concat()))
        })
    };
    TRANSFORMS.map(bench).into()
}

/// The result at `place` of the transform of `x`, by the definition.
fn bin(x: &[Complex32], sides: &[usize], place: usize) -> Complex64 {
    let term = |(mut at, z): (usize, &Complex32)| {
        let (mut place, mut turns) = (place, 0.0);
        for &side in sides.iter().rev() {
            let steps = (at % side) as u64 * (place % side) as u64 % side as u64;
            turns += steps as f64 / side as f64;
            (at, place) = (at / side, place / side);
        }
        Complex64::new(z.re.into(), z.im.into()) * Complex64::cis(-TAU * turns)
    };
    x.par_iter().enumerate().map(term).sum()
}

/// The first axis of `shape` counts the transforms.
fn race(session: &Session, name: &str, shape: &[usize]) -> Result<()> {
    let (sides, axes) = (&shape[1..], Vec::from_iter(1..shape.len()));
    let (points, len) = (sides.iter().product::<usize>(), shape.iter().product());
    let part = |bits: u64| bits as i32 as f32 / i32::MAX as f32;
    let number = |index| [0, 32].map(|shift| part(scramble(index as u64) >> shift));
    let pairs: Vec<[f32; 2]> = (0..len).into_par_iter().map(number).collect();
    let values: &[Complex32] = bytemuck::cast_slice(&pairs);

    let step = (len / 3 + 1234) | 1;
    let places = (0..len).step_by(step);
    let expected: Vec<_> = (places.clone())
        .map(|at| {
            bin(
                &values[at / points * points..][..points],
                sides,
                at % points,
            )
        })
        .collect();
    let check = |found: &[[f32; 2]]| {
        ensure!(
            found.len() == expected.len(),
            "the result has the wrong length"
        );
        for (&[re, im], expected) in found.iter().zip(&expected) {
            let error = (Complex64::new(re.into(), im.into()) - expected).norm();
            let is_near = error < 1e-4 * (points as f64).sqrt();
            ensure!(is_near, "wrong result: {re}, {im} instead of {expected}");
        }
        Ok(())
    };

    let queue = &Queue::new(&Context::new(&session.target.device)?)?;
    let mut race = Race::new(session, name, shape[0], Unit::Time);
    race.enter(Who::Claret, || {
        let x = DeviceArray::upload(queue, shape, values)?;
        let check = |y: &DeviceArray<Complex32>| {
            let all = y.reshape([len])?;
            let found = queue.download(&all.step_axis(0, step as isize)?)?;
            check(bytemuck::cast_slice(&found))
        };
        Ok(Steps::returning(queue, move || x.fft(queue, &axes), check))
    });
    race.enter(Who::Vkfft, || {
        VkFft::new(session, &pairs, sides, step, check)
    });
    let inputs = [Input::new("signal", &pairs, shape)];
    array_peer::enter_as(Who::Cufft, session, &mut race, "fft", &inputs, step, check);
    race.run(Pace::CLOSE)
}

/// The process of `peers/vkfft.cpp`, with a transform that is ready to run.
struct VkFft<F> {
    child: Child,
    folder: TempDir,
    check: F,
}

impl<F> VkFft<F> {
    fn new(
        session: &Session,
        x: &[[f32; 2]],
        sides: &[usize],
        step: usize,
        check: F,
    ) -> Result<Self> {
        let folder = TempDir::new()?;
        let mut child = start_peer(session, Who::Vkfft, folder.path())
            .map_err(|error| Absent(format!("{error:#}")))?;
        let numbers: Vec<_> = [&[step], sides]
            .concat()
            .iter()
            .map(|&n| n as u64)
            .collect();
        let write = |name, bytes| fs::write(folder.path().join(name), bytes);
        write("a", bytemuck::cast_slice(x))?;
        write("b", bytemuck::cast_slice(&numbers))?;
        write(
            "out",
            &vec![0u8; size_of::<[f32; 2]>() * x.len().div_ceil(step)][..],
        )?;
        child.ask(&format!("prepare fft c8 0 {} {}", x.len(), numbers.len()))?;
        Ok(Self {
            child,
            folder,
            check,
        })
    }
}

impl<F: Fn(&[[f32; 2]]) -> Result<()>> Trial for VkFft<F> {
    fn time(&mut self, calls: usize) -> Result<Vec<f64>> {
        let times = self.child.ask(&format!("run {calls}"))?;
        parse_times(&times)
    }

    fn check(&mut self) -> Result<()> {
        self.child.ask("result")?;
        let bytes = fs::read(self.folder.path().join("out"))?;
        let found = bytes.chunks_exact(8).map(bytemuck::pod_read_unaligned);
        (self.check)(&found.collect::<Vec<_>>())
    }
}
