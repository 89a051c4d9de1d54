//! Two maps and a sum as one chain. Fused, it costs what the sum alone costs.

use anyhow::Result;
use claret_algo::prelude::*;

use super::contest::Case;
use super::map::triple_and_one;

pub fn run(case: &Case<'_>) -> Result<()> {
    let input = case.values::<u32>();
    let squares = input.iter().map(triple_and_one).map(|y| y.wrapping_mul(y));
    let reference = || vec![squares.fold(0, u32::wrapping_add).into()];
    case.contest("chain", [&input, &[]], reference, |contest| {
        contest.claret(|queue, [x, _]| {
            x.iter()
                .map(|x| 3 * x + 1)
                .map(|y| y * y)
                .wrapping_sum(queue)
                .map(u64::from)
        });
    })
}
