//! Seeded nests of loops and branches against the host. Most of their conditions are the same for
//! all items, which is where a CPU's compiler rearranges the most.

#![forbid(unsafe_code)]

use std::process::Command;

use claret::{CompilerBug, Queue, Result, Slice};
use claret_kernel::prelude::*;
use skips::skip;

/// PoCL 3.1 or 7.1 gets each of these wrong in some test here, if claret does not work around it.
const SEEDS: [u32; 3] = [3, 27, 39];
const BOUNDS: [Bounds; 4] = [[0, 0, 0], [1, 2, 0], [3, 1, 2], [2, 3, 3]];

type Bounds = [usize; 3];

#[device]
fn mix(seed: u32, step: u32) -> u32 {
    let product = (seed ^ step << 20 ^ 0x9e37).wrapping_mul(0x85eb_ca6b);
    (product ^ product >> 15).wrapping_mul(0xc2b2_ae35) >> 8
}

/// Declares a function of two statements around `$inner`, which pass `$argument`s on to `$work`. It
/// gives `false` to leave a loop.
macro_rules! level {
    ($name:ident around $inner:ident, $work:ident($($argument:ident: $ty:ty),*)) => {
        #[device]
        fn $name(seed: u32, state: &mut u32, bounds: Bounds, $($argument: $ty),*) -> bool {
            #[unroll]
            for step in 0..2 {
                let choice = mix(seed, step);
                let bound = bounds[choice as usize / 8 % 3];
                let holds = match choice / 32 % 4 {
                    0 => *state & 4 == 0,
                    least => bound >= least as usize,
                };
                match choice % 8 {
                    0 if !$work(choice, state, bounds, $($argument),*) => return false,
                    1..=4 => {
                        for _ in 0..bound {
                            if !$inner(choice, state, bounds, $($argument),*) {
                                break;
                            }
                        }
                    }
                    5 | 6 if holds && !$inner(choice, state, bounds, $($argument),*) => return false,
                    7 if holds => return false,
                    _ => {}
                }
            }
            $work(seed, state, bounds, $($argument),*)
        }
    };
}

macro_rules! nest {
    ($outer:ident, $middle:ident, $inner:ident, $work:ident $parameters:tt) => {
        level!($inner around $work, $work $parameters);
        level!($middle around $inner, $work $parameters);
        level!($outer around $middle, $work $parameters);
    };
}

/// It leaves a trace in memory, so that running it twice shows.
#[device]
fn add(_: u32, state: &mut u32, _: Bounds, item: Item, sum: &Atomic<u32>) -> bool {
    *state = state.wrapping_mul(5).wrapping_add(1);
    sum.fetch_add(item, *state);
    true
}

nest!(nest_of_additions, additions_2, additions_1, add(item: Item, sum: &Atomic<u32>));

/// Some are phases that need barriers, and the rest are the group's own arithmetic.
#[device]
fn exchange(
    seed: u32,
    state: &mut u32,
    _: Bounds,
    group: &mut Group,
    tile: &mut Shared<u32>,
    sums: &[Atomic<u32>],
) -> bool {
    *state = state.wrapping_mul(5).wrapping_add(1);
    if seed & 128 == 0 {
        let (value, size) = (*state, tile.len());
        group.each(&mut *tile, |item, own| *own = value ^ item.id() as u32);
        let mut unused = group.per_item(0);
        group.each(&mut unused, |item, _| {
            sums[item.id()].fetch_add(item, tile[size - 1 - item.id()]);
        });
    }
    true
}

nest!(nest_of_phases, phases_2, phases_1, exchange(group: &mut Group, tile: &mut Shared<u32>, sums: &[Atomic<u32>]));

#[kernel(items = sums.len())]
fn in_items(item: Item, sums: &[Atomic<u32>], bounds: Bounds, #[fixed] seed: u32) {
    nest_of_additions(
        seed,
        &mut (item.id() as u32),
        bounds,
        item,
        &sums[item.id()],
    );
}

#[kernel(group = size, groups = sums.len() / size)]
fn in_a_phase(
    group: &mut Group,
    sums: &[Atomic<u32>],
    bounds: Bounds,
    #[fixed] seed: u32,
    #[fixed] size: usize,
) {
    let first = group.id() * size;
    let starts = group.local_from(size, |item| item.id() as u32);
    let mut states = group.per_item(0);
    group.each(&mut states, |item, state| {
        *state = starts[size - 1 - item.id()];
        nest_of_additions(seed, state, bounds, item, &sums[first + item.id()]);
    });
}

#[kernel(group = size, groups = sums.len() / size)]
fn around_phases(
    group: &mut Group,
    sums: &[Atomic<u32>],
    bounds: Bounds,
    #[fixed] seed: u32,
    #[fixed] size: usize,
) {
    let (first, mut state) = (group.id() * size, group.id() as u32);
    let (mut tile, sums) = (group.local(0, size), &sums[first..first + size]);
    nest_of_phases(seed, &mut state, bounds, group, &mut tile, sums);
    exchange(0, &mut state, bounds, group, &mut tile, sums);
}

/// The seeds for which the device and the host differ.
fn wrong_seeds(
    len: usize,
    on_device: impl Fn(&Queue, &mut Slice<u32>, Bounds, u32) -> Result<()>,
    on_host: impl Fn(&mut [u32], Bounds, u32) -> Result<()>,
) -> Result<Vec<u32>> {
    let (queue, mut wrong) = (Queue::best()?, Vec::new());
    for seed in SEEDS {
        let (mut sums, mut expected) = (queue.zeroed(len)?, vec![0; len]);
        for bounds in BOUNDS {
            on_device(&queue, &mut sums, bounds, seed)?;
            on_host(&mut expected, bounds, seed)?;
        }
        wrong.extend((queue.download(&sums)? != expected).then_some(seed));
    }
    Ok(wrong)
}

#[test]
fn nests_in_an_item_kernel_agree_with_the_host() -> Result<()> {
    // With so many items, and whole work-groups, no test of an item's id is left.
    assert_eq!(wrong_seeds(1 << 15, in_items, in_items::on_host)?, []);
    Ok(())
}

#[test]
fn nests_in_a_phase_agree_with_the_host() -> Result<()> {
    for size in [1, 16] {
        let wrong = wrong_seeds(
            64,
            |queue, sums, bounds, seed| in_a_phase(queue, sums, bounds, seed, size),
            |sums, bounds, seed| in_a_phase::on_host(sums, bounds, seed, size),
        )?;
        assert_eq!(wrong, [], "in groups of {size}");
    }
    Ok(())
}

#[test]
fn nests_around_phases_agree_with_the_host() -> Result<()> {
    for size in [16, 1] {
        let wrong = wrong_seeds(
            64,
            |queue, sums, bounds, seed| around_phases(queue, sums, bounds, seed, size),
            |sums, bounds, seed| around_phases::on_host(sums, bounds, seed, size),
        )?;
        assert_eq!(wrong, [], "in groups of {size}");
    }
    Ok(())
}

/// claret cannot set that variable everywhere, as on PoCL-Remote's server.
#[test]
fn nests_are_right_where_pocl_adds_barriers_to_every_kernel() -> Result<()> {
    let queue = Queue::best()?;
    if !(queue.device()).has_compiler_bug(CompilerBug::BreaksUniformLoops) {
        skip!("this is about PoCL on a CPU");
        return Ok(());
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["nests_in_an_item_kernel", "nests_around_phases"])
        .env("POCL_FORCE_PARALLEL_OUTER_LOOP", "1")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("test result: ok. 2 passed"), "{text}");
    Ok(())
}
