//! Runs a sum, a scan, a filter and a sort on the best device, and checks each on the host.
//!
//! With `--repeat` it goes on until something fails, which shows what losing a device does.

use anyhow::{Result, bail, ensure};
use claret::Queue;
use claret_algo::prelude::*;

fn round(queue: &Queue, host: &[u32]) -> Result<()> {
    let mut keys = queue.upload(host)?;

    let add = |sum: &mut u32, &key| {
        *sum = sum.wrapping_add(key);
        Some(*sum)
    };
    let sums: Vec<u32> = host.iter().scan(0, add).collect();
    ensure!(
        Some(&keys.iter().wrapping_sum(queue)?) == sums.last(),
        "wrong result: sum"
    );
    let scanned = keys.iter().scan(queue, op::Sum)?;
    ensure!(queue.download(&scanned)? == sums, "wrong result: scan");

    let thirds = keys.iter().filter(|key| (key % 3).eq(0)).collect(queue)?;
    let expected = host.iter().filter(|&key| key % 3 == 0);
    ensure!(
        queue.download(&thirds)?.iter().eq(expected),
        "wrong result: filter"
    );

    keys.sort(queue)?;
    let mut sorted = host.to_vec();
    sorted.sort_unstable();
    ensure!(queue.download(&keys)? == sorted, "wrong result: sort");
    Ok(())
}

fn main() -> Result<()> {
    let repeats = match std::env::args_os().nth(1) {
        Some(word) if word != "--repeat" => {
            bail!("unexpected {word:?}; the only option is --repeat")
        }
        word => word.is_some(),
    };
    let queue = Queue::best()?;
    let host: Vec<u32> = (0..100_003u32)
        .map(|i| i.wrapping_mul(0x9E37_79B9))
        .collect();
    loop {
        round(&queue, &host)?;
        println!(
            "the sum, scan, filter and sort are right on {}",
            queue.device()
        );
        if !repeats {
            return Ok(());
        }
    }
}
