//! The wrapping sum of all values, brought to the host.

use anyhow::Result;
use claret_algo::prelude::*;
use rayon::prelude::*;

use super::contest::Case;
use crate::data::Number;

pub fn run<T: Number>(case: &Case<'_>) -> Result<()> {
    let input = case.values::<T>();
    let reference = || vec![serial(&input).widen()];
    case.contest::<T, u64>("sum", [&input, &[]], reference, |contest| {
        contest.claret(|queue, [x, _]| x.iter().wrapping_sum(queue).map(T::widen));
        contest.rayon(|input, out| {
            out[0] = input.par_iter().copied().reduce(T::zeroed, T::plus).widen();
        });
    })
}

pub fn serial<T: Number>(values: &[T]) -> T {
    values.iter().copied().fold(T::zeroed(), T::plus)
}
