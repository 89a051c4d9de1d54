//! The plans of many lengths for several kinds of device, run on the host, where they need no builds.

use claret::{Queue, Result};
use num_complex::Complex64;
use rustfft::FftPlanner;

use super::butterfly::LARGEST_RADIX;
use super::kernel::{Extras, Lengths, Scales, fft_pass};
use super::plan::{passes, small_factors};
use super::tables::Table;
use super::tuning::{CPU, GPU, Tuning};

/// For the least device that OpenCL allows, which has 1024 bytes of local memory.
const TINY: Tuning = Tuning {
    local_bytes: 960,
    items: 1,
    ..GPU
};

#[test]
fn plans_keep_to_the_limits() {
    let long = [1 << 24, 3usize.pow(15), 31usize.pow(4), 10_000_000];
    for (len, primes) in (1..9000)
        .chain(long)
        .filter_map(|len| Some((len, small_factors(len)?)))
    {
        let usual = [(GPU, 1, 8), (GPU, 9, 16), (CPU, 1, 8), (TINY, 3, 16)];
        for (tuning, inner, size) in usual
            .into_iter()
            .chain([(GPU.simplest(), 1, 8), (CPU.simplest(), 1, 8)])
        {
            let passes = passes(&primes, inner, size, tuning);
            assert_eq!(passes.iter().map(|pass| pass.len()).product::<usize>(), len);
            for pass in passes {
                assert!(pass.local_len() * size <= tuning.local_bytes, "{pass:?}");
                assert!((1..=tuning.items).contains(&pass.items), "{pass:?}");
                assert!(
                    pass.radices.iter().all(|&it| it <= LARGEST_RADIX),
                    "{pass:?}"
                );
            }
        }
    }
}

#[test]
fn plans_of_many_lengths_agree_with_rustfft() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(7);
    let longer: Vec<_> = (0..150).map(|_| random.usize(65..4000)).collect();
    for len in (1..=64).chain(longer).chain([2048, 2187, 2401]) {
        let Some(primes) = small_factors(len) else {
            continue;
        };
        let (outer, inner) = (random.usize(1..3), [1, 1, 2, 5][random.usize(..4)]);
        let lengths = Lengths::complex(outer, len, inner);
        let mut number = || Complex64::new(random.f64() - 0.5, random.f64() - 0.5);
        let input: Vec<_> = (0..outer * len * inner).map(|_| number()).collect();
        let mut x = input.clone();
        let tuning = [GPU, CPU, TINY, CPU.simplest()][random.usize(..4)];
        for pass in passes(&primes, inner, 16, tuning) {
            let (mut y, twiddles) = (vec![Complex64::ZERO; x.len()], pass.twiddles());
            let (tile, extras) = (pass.tile(lengths), Extras::default());
            fft_pass::on_host(
                &mut y,
                &x,
                &twiddles,
                &[],
                &[],
                tile,
                lengths,
                Scales::ONES,
                pass,
                extras,
            )?;
            x = y;
        }
        let plan = FftPlanner::new().plan_fft_forward(len);
        for line in 0..outer * inner {
            let at = |k: usize| (line / inner * len + k) * inner + line % inner;
            let mut expected: Vec<_> = (0..len).map(|k| input[at(k)]).collect();
            plan.process(&mut expected);
            let is_close = |k: usize| (x[at(k)] - expected[k]).norm() < 2e-15 * (len as f64).sqrt();
            assert!(
                (0..len).all(is_close),
                "{outer} by {len} by {inner}, {tuning:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn tables_are_kept_until_newer_ones_need_their_room() -> Result<()> {
    let queue = Queue::best()?;
    // Nothing uses these, so they take no memory.
    let is_new = |number: usize, bytes: usize| {
        let mut is_new = false;
        let table = Table::Chirp(number).get_or_make(&queue, || {
            is_new = true;
            queue.zeroed::<u8>(bytes)
        });
        table.map(|_| is_new)
    };
    let half = super::tables::room(&queue) as usize / 2;
    let requests = [0, 1, 0, 2, 0, 1].map(|number| is_new(number, half));
    let requests = requests.into_iter().collect::<Result<Vec<_>>>()?;
    assert_eq!(requests, [true, true, false, true, false, true]);
    assert!(is_new(3, 2 * half + 2)? && is_new(3, 2 * half + 2)? && !is_new(1, half)?);
    Ok(())
}
