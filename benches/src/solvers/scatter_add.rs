//! Sums of `f32`s by a random label.

use anyhow::Result;
use claret_algo::prelude::*;
use rayon::prelude::*;

use super::trial;
use crate::array_peer::{self, Input};
use crate::data::{generate, scramble};
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::ensure_same;

pub fn run(session: &Session, name: &str) -> Result<()> {
    let queue = &session.libraries.claret()?.queue;
    for len in session.options.sizes_or([1 << 24]) {
        // Small whole numbers have exact sums.
        let term = |at| (scramble(at as u64) >> 62) as f32;
        let terms: Vec<_> = (0..len).into_par_iter().map(term).collect();
        for bins in [16, 1000, 1_000_000] {
            let labels = generate::<u32>(len, |at| scramble(at) % bins as u64);
            let mut expected = vec![0.0; bins];
            for (&label, term) in labels.iter().zip(&terms) {
                expected[label as usize] += term;
            }
            let check = |found: &[f32]| ensure_same(found, &expected);

            let name = format!("{name}_{bins}");
            let mut race = Race::new(session, &name, len, Unit::Time);
            race.enter(Who::Claret, || {
                let (labels, terms) = (queue.upload(&labels)?, queue.upload(&terms)?);
                let work = move || {
                    let mut sums = queue.zeroed(bins)?;
                    labels.iter().zip(&terms).scatter_add(queue, &mut sums)?;
                    Ok(sums)
                };
                trial(queue, work, check)
            });
            let inputs = [
                Input::new(&name, &labels, &[len]),
                Input::new("terms", &terms, &[len]),
                Input::new(&format!("sums{bins}"), &expected, &[bins]),
            ];
            array_peer::enter(session, &mut race, "scatter_add", &inputs, 1, check);
            race.run(Pace::USUAL)?;
        }
    }
    Ok(())
}
