//! Sums by segment, beside a plain sum of as many bytes as the elements, offsets and results take.

use anyhow::Result;
use claret_algo::prelude::*;
use rayon::prelude::*;

use super::trial;
use crate::data::scramble;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::ensure_same;

/// A suffix for the bench's name, and the length of the segment with a given number.
type Lengths = (&'static str, fn(u64) -> u64);

const LENGTHS: [Lengths; 7] = [
    ("", |_| 16),
    ("_256", |_| 256),
    ("_5000", |_| 5000),
    ("_huge", |_| 1 << 22),
    ("_random", |k| 1 + scramble(k) % 31),
    // A segment is twice as long half as often.
    ("_skewed", |k| 16 << scramble(k).trailing_zeros().min(18)),
    ("_mixed", |k| if k % (1 << 18) == 0 { 1 << 22 } else { 16 }),
];

pub fn run(session: &Session, name: &str) -> Result<()> {
    let queue = &session.libraries.claret()?.queue;
    for len in session.options.sizes_or([1 << 26]) {
        // Small whole numbers have exact sums.
        let value = |at| (scramble(at as u64) >> 62) as f32;
        let host: Vec<_> = (0..len).into_par_iter().map(value).collect();
        let values = queue.upload(&host)?;
        for (suffix, length) in LENGTHS {
            let mut offsets = vec![0];
            while let Some(&start) = offsets.last().filter(|&&start| (start as usize) < len) {
                let end = u64::from(start) + length(offsets.len() as u64);
                offsets.push(u32::try_from(end.min(len as u64))?);
            }
            let sum = |ends: &[u32]| host[ends[0] as usize..ends[1] as usize].iter().sum();
            let expected: Vec<f32> = offsets.par_windows(2).map(sum).collect();
            let offsets = queue.upload(&offsets)?;
            let traffic = queue.filled(1.0f32, len + offsets.len() + expected.len())?;

            let name = format!("{name}{suffix}");
            let mut race = Race::new(session, &name, len, Unit::Time);
            race.enter(Who::Claret, || {
                let work = || values.iter().sum_by_segment(queue, &offsets);
                trial(queue, work, |found| ensure_same(found, &expected))
            });
            race.enter(Who::Limit, || {
                // A plain sum comes to the host, as the report on the offsets does.
                let work = || {
                    let sum = traffic.iter().reduce_on_device(queue, op::Sum)?;
                    sum.get(queue).map(|_| sum.into_buffer())
                };
                trial(queue, work, |found| {
                    let share = f64::from(found[0]) / traffic.len() as f64;
                    anyhow::ensure!((share - 1.0).abs() < 1e-5, "wrong result");
                    Ok(())
                })
            });
            race.run(Pace::USUAL)?;
        }
    }
    Ok(())
}
