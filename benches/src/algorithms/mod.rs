//! The parallel algorithms, beside Boost.Compute, PyOpenCL, CUB and rayon.

mod chain;
mod contest;
mod copy;
mod filter;
mod map;
mod on_claret;
mod peer;
mod programs;
mod scan;
mod sort;
mod sort_pairs;
mod sum;
mod untuned;

use anyhow::Result;

use self::contest::{Case, Input};
pub use self::peer::Peers;
pub use self::programs::{build_peers, start_peer};
pub use self::untuned::serve_cold_call;
use crate::Bench;
use crate::data::Number;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;

/// Races one algorithm on one input.
type Algorithm = fn(&Case<'_>) -> Result<()>;

fn main_six<T: Number>() -> [(&'static str, Algorithm); 6] {
    [
        ("map", map::run::<T>),
        ("sum", sum::run::<T>),
        ("scan", scan::run::<T>),
        ("filter", filter::run::<T>),
        ("sort", sort::run::<T>),
        ("sort_pairs", sort_pairs::run::<T>),
    ]
}

pub fn benches() -> Vec<Bench> {
    let bench = |(name, algorithm): (&str, Algorithm)| {
        Bench::new("algorithms", name, move |session, name| {
            usual_lengths(session).into_iter().try_for_each(|len| {
                let mut case = Case::new(session, name, len, Input::RANDOM);
                case.with_portable = true;
                algorithm(&case)
            })
        })
    };
    let mut benches = vec![
        Bench::new("algorithms", "round_trip", round_trip),
        bench(("copy", copy::run)),
    ];
    benches.extend(main_six::<u32>().map(bench));
    benches.push(bench(("chain", chain::run)));
    benches.extend(untuned::benches());
    benches
}

fn usual_lengths(session: &Session) -> Vec<usize> {
    // The peers take minutes to sort more on a CPU.
    let most = if session.target.device.is_cpu() {
        1 << 24
    } else {
        session.target.device.max_alloc_size() / 4
    };
    let lengths = [12, 16, 20, 24, 28].into_iter().map(|shift| 1 << shift);
    session
        .options
        .sizes_or(lengths.filter(|&len| len as u64 <= most))
}

/// One bare launch and event wait.
fn round_trip(session: &Session, name: &str) -> Result<()> {
    let mut race = Race::new(session, name, 1, Unit::Time);
    race.enter(Who::Bare, || {
        crate::host::bare_round_trip(session.libraries.bare()?)
    });
    race.run(Pace::USUAL)
}
