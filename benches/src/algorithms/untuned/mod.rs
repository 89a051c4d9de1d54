//! What was not tuned for: the other algorithms, and the main six on unusual inputs.

mod cold_call;
mod first_call;
mod random;
mod reductions;
mod segments;
mod selection;
mod sorted;
mod sorting;

pub use self::cold_call::serve as serve_cold_call;
use super::contest::{Case, Input};
use super::{Algorithm, main_six, sort, sort_pairs};
use crate::Bench;
use crate::data::Values;
use crate::session::Session;

/// A prime number of elements.
const ODD_LEN: usize = 10_000_019;

pub fn benches() -> Vec<Bench> {
    let others = [
        reductions::ALL,
        selection::ALL,
        segments::ALL,
        sorting::ALL,
        sorted::ALL,
    ]
    .concat();
    let others = others
        .into_iter()
        .map(|(name, algorithm)| bench(name.into(), algorithm, Input::RANDOM, one_length));
    let mut benches: Vec<_> = others.collect();

    let mut vary = |algorithms: &[(&str, Algorithm)], suffix, input, lengths| {
        let varied = |&(name, algorithm): &(&str, Algorithm)| {
            bench(format!("{name}_{suffix}"), algorithm, input, lengths)
        };
        benches.extend(algorithms.iter().map(varied));
    };
    // A byte cannot hold the index that is a pair's value.
    vary(
        &main_six::<u8>()[..5],
        "u8",
        Input::RANDOM,
        one_length as Lengths,
    );
    vary(&main_six::<u64>(), "u64", Input::RANDOM, one_length);
    vary(&main_six::<u32>(), "odd", Input::RANDOM, |_| {
        vec![1, 1000, ODD_LEN]
    });
    vary(
        &main_six::<u32>(),
        "offset",
        Input {
            offset: 3,
            ..Input::RANDOM
        },
        one_length,
    );
    let sorts: [(&str, Algorithm); 2] = [
        ("sort", sort::run::<u32>),
        ("sort_pairs", sort_pairs::run::<u32>),
    ];
    for (suffix, values) in [
        ("sorted", Values::Ascending),
        ("equal", Values::Equal),
        ("few", Values::Few),
    ] {
        vary(
            &sorts,
            suffix,
            Input {
                values,
                ..Input::RANDOM
            },
            one_length,
        );
    }
    benches.push(bench(
        "random".into(),
        random::run,
        Input::RANDOM,
        one_length,
    ));
    benches.push(Bench::new("untuned", "first_call", first_call::run));
    benches.push(Bench::new("untuned", "cold_call", cold_call::run));
    benches
}

type Lengths = fn(&Session) -> Vec<usize>;

fn one_length(session: &Session) -> Vec<usize> {
    vec![if session.target.device.is_cpu() {
        1 << 22
    } else {
        1 << 24
    }]
}

fn bench(name: String, algorithm: Algorithm, input: Input, lengths: Lengths) -> Bench {
    Bench::new("untuned", name, move |session, name| {
        let mut lengths = session.options.sizes_or(lengths(session)).into_iter();
        lengths.try_for_each(|len| algorithm(&Case::new(session, name, len, input)))
    })
}
