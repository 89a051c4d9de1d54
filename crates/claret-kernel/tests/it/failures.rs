//! Panics on the device, proofs that there can be none, and what the first call refuses.

#![forbid(unsafe_code)]

use claret::{ErrorKind, Result};
use claret_kernel::prelude::*;

use crate::start;

fn assert_says(outcome: Result<()>, parts: &[&str]) {
    let message = outcome.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

const GATHER_LINE: u32 = line!() + 3;
#[kernel]
fn gather(#[each] y: &mut i32, #[each] at: u32, x: &[i32]) {
    let value = x[at as usize];
    assert!(value != 7, "{value} is unlucky at {:x}", at + 10);
    *y = 100 / value;
}

#[test]
fn a_panic_is_an_error_from_the_next_wait_and_poisons_the_outputs() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.upload(&[5, 7, 0])?, queue.zeroed(2)?);
    let cases = [
        (9, 0, "the len is 3 but the index is 9"),
        (1, 1, "7 is unlucky at b"),
        (2, 2, "divide 100 by zero"),
    ];
    for (at, lines_down, text) in cases {
        gather(&queue, &mut y, &queue.upload(&[0, at])?, &x)?;
        let place = format!(
            "`gather`, item 1, at {}:{}",
            file!(),
            GATHER_LINE + lines_down
        );
        assert_says(queue.finish(), &[&place, text]);
        assert_eq!(queue.download(&y).unwrap_err().kind(), ErrorKind::Poisoned);
        queue.fill(&mut y, 0)?;
    }
    let (good, bad) = (queue.upload(&[0, 0])?, queue.upload(&[3, 0])?);
    queue
        .record(|queue| gather(queue, &mut y, &good, &x))?
        .wait()?;
    assert_eq!(queue.download(&y)?, [20, 20]);
    assert_says(
        queue
            .record(|queue| gather(queue, &mut y, &bad, &x))?
            .wait(),
        &["index is 3"],
    );
    assert_says(
        gather::on_host(&mut [0], &[0], &[7]),
        &["7 is unlucky at a"],
    );
    assert_says(
        gather::on_host(&mut [0; 2], &[0], &[1]),
        &["`at` has 1 elements", "there are 2"],
    );
    Ok(())
}

#[kernel(items = [width, y.len() / width])]
fn stencil(item: Item, #[each] y: &mut f32, x: &[f32], width: usize, height: usize) {
    let at = item.y() * width + item.x();
    let is_inner_row = item.y() > 0 && item.y() + 1 < height;
    if is_inner_row && item.x() > 0 && item.x() + 1 < width {
        *y = x[at - width] + x[at + width] + x[at - 1] + x[at + 1];
    }
}

#[test]
fn checks_are_left_out_only_where_the_launch_proves_them() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.filled(1.0, 35)?, queue.zeroed(35)?);
    // The last corner is never read.
    for (len, is_safe) in [(35, true), (34, true), (33, false), (35, true)] {
        let x = x.slice(..len)?;
        assert_eq!(
            stencil::source(&queue, &mut y, &x, 7, 5)?.contains("claret_fail"),
            !is_safe
        );
        stencil(&queue, &mut y, &x, 7, 5)?;
        assert_eq!(queue.finish().is_ok(), is_safe);
        queue.fill(&mut y, 0.0)?;
    }
    Ok(())
}

#[test]
fn a_range_that_starts_at_the_item_stays_below_its_end() -> Result<()> {
    #[kernel]
    fn tails(item: Item, #[each] y: &mut u32, x: &[u32], end: usize) {
        *y = (item.id()..end).step_by(3).map(|at| x[at]).sum();
        *y += (item.id()..end).rev().fold(0, |sum, at| 2 * sum + x[at]);
    }

    let (queue, _) = start()?;
    let numbers: Vec<u32> = (1..=10).collect();
    let (x, mut y, mut expected) = (queue.upload(&numbers)?, queue.zeroed(12)?, [0; 12]);
    for end in [0, 10] {
        assert!(!tails::source(&queue, &mut y, &x, end)?.contains("claret_fail"));
        tails(&queue, &mut y, &x, end)?;
        tails::on_host(&mut expected, &numbers, end)?;
        assert_eq!(queue.download(&y)?, expected);
    }
    tails(&queue, &mut y, &x, 11)?;
    let message = queue.finish().unwrap_err().to_string();
    assert!(
        message.contains("the len is 10 but the index is 10"),
        "{message}"
    );
    Ok(())
}

#[test]
fn many_kinds_of_large_launch_do_not_bring_the_checks_back() -> Result<()> {
    #[kernel]
    fn add(item: Item, #[each] y: &mut u8, a: &[u8], b: &[u8]) {
        *y = a[item.id()] + b[item.id()];
    }

    let (queue, _) = start()?;
    let (x, mut y) = (queue.zeroed(1 << 16)?, queue.zeroed(1 << 16)?);
    for starts in 0..8 {
        let [first, a, b] = [0, 1, 2].map(|bit| starts >> bit & 1);
        let (a, b) = (x.slice(a..)?, x.slice(b..)?);
        let mut y = y.slice_mut(first..first + (1 << 15))?;
        assert!(!add::source(&queue, &mut y, &a, &b)?.contains("claret_fail"));
    }
    Ok(())
}

#[kernel]
fn halve(#[each] y: &mut [u32; 4], #[each] x: [u32; 4]) {
    *y = x.map(|x| x / 2);
}

/// Only a large launch gets a build that relies on whole groups, and on where its slices start.
#[test]
fn a_large_launch_does_not_reuse_a_build_that_does_not_suit_it() -> Result<()> {
    let (queue, _) = start()?;
    let all: Vec<_> = (0..33_000).map(|at| [2 * at, 4, 6, 8]).collect();
    let x = queue.upload(&all)?;
    for range in [0..32_768, 3..32_771, 0..32_769] {
        let mut y = queue.zeroed(33_000)?;
        halve(
            &queue,
            &mut y.slice_mut(..range.len())?,
            &x.slice(range.clone())?,
        )?;
        let mut expected: Vec<_> = range.map(|at| [at as u32, 2, 3, 4]).collect();
        expected.resize(33_000, [0; 4]);
        assert!(queue.download(&y)? == expected);
    }
    Ok(())
}

#[kernel]
fn guarded(#[each] y: &mut u32, x: &[u32], at: &[u64]) {
    *y = x.get(at[0] as usize).copied().unwrap_or(7) + x.iter().sum::<u32>();
}

#[test]
fn a_load_that_no_item_reaches_is_not_made() -> Result<()> {
    let (queue, _) = start()?;
    let mut y = queue.zeroed(3)?;
    for len in [0, 4] {
        guarded(
            &queue,
            &mut y,
            &queue.zeroed(len)?,
            &queue.upload(&[1 << 40])?,
        )?;
        assert_eq!(queue.download(&y)?, [7; 3]);
    }
    Ok(())
}

#[kernel(group = 16)]
fn endless(group: &mut Group, #[each] mut y: Shared<u32>, x: &[u32]) {
    let mut values = group.per_item(1u32);
    while group.sum(&values) > 0 {
        group.each(&mut values, |item, value| *value = x[item.id()]);
    }
    group.each(&mut y, |_, y| *y = 1);
}

#[test]
fn a_panic_in_a_phase_ends_the_groups_loops() -> Result<()> {
    let (queue, _) = start()?;
    let mut y = queue.zeroed(3)?;
    endless(&queue, &mut y, &queue.zeroed(16)?)?;
    assert_eq!(queue.download(&y)?, [1; 3]);
    endless(&queue, &mut y, &queue.zeroed(15)?)?;
    assert_says(queue.finish(), &["`endless`, group", "the index is 15"]);
    Ok(())
}

#[device]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[kernel(group = 8)]
fn refused(group: &mut Group, #[chunks(8)] mut y: Shared<u32>, x: &[u32], #[fixed] case: u32) {
    let mut old = group.local(1u32, 8);
    match case {
        0 => group.each(&mut y, |_, y| *y = factorial(*y)),
        1 => {
            for _ in 0..x[0] {
                old = group.local_from(8, |item| old[(item.id() + 1) % 8]);
            }
        }
        2 => group.each(&mut y, |item, y| {
            *y = *if item.id() > 0 { &old[0] } else { &x[0] }
        }),
        3 => group.each(y.split([(4, 1)], [(2, 3)]), |_, mut part| part[0] = 1),
        4 => group.each(y.chunks(x[0] as usize), |_, mut part| part[0] = 1),
        5 => group.each((&mut old, y.chunks(2)), |_, _| {}),
        _ => {
            let huge = group.local(0u32, 1 << 28);
            group.each(&mut y, |_, y| *y = huge[0]);
        }
    }
}

#[test]
fn what_only_the_whole_program_shows_is_an_error_from_the_first_call() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.filled(2, 1)?, queue.zeroed(8)?);
    let problems = [
        "no recursion",
        "either of two",
        "either of two",
        "one element to two items",
        "known when the kernel is built",
        "different numbers of items",
        "bytes of local memory",
    ];
    for (case, problem) in (0..).zip(problems) {
        assert_says(refused(&queue, &mut y, &x, case), &[problem, file!()]);
    }
    assert_eq!(queue.download(&y)?, [0; 8]);
    Ok(())
}

#[kernel(items = 1)]
fn greet(item: Item, x: f32) {
    println!("item {} has {x:.2} in 100% \"plain\" {{text}}", item.id());
}

#[test]
fn a_kernel_is_passed_only_the_numbers_that_it_uses() -> Result<()> {
    let (queue, _) = start()?;
    let source = greet::source(&queue, 0.5)?;
    assert!(source.contains("greet_rs(ulong p0, float p3)"), "{source}");
    Ok(())
}

#[test]
fn printed_text_stays_text() -> Result<()> {
    let (queue, _) = start()?;
    let source = greet::source(&queue, 0.5)?;
    assert!(
        source.contains(r#"printf("item %lu has %.2f in 100%% \042plain\042 {text}\n""#),
        "{source}"
    );
    greet(&queue, 0.5)?;
    queue.finish()
}

#[kernel]
fn row_sums(
    #[each] y: &mut f32,
    #[segments(rows)] columns: &[u32],
    rows: &[u32],
    order: &[u32],
    x: &[f32],
) {
    *y = columns
        .iter()
        .map(|&at| x[order[at as usize] as usize])
        .sum();
}

/// On a GPU this loop runs to its end after a bad index, but loads nothing that rests on it.
#[test]
fn a_loop_that_gathers_reports_its_first_bad_index() -> Result<()> {
    let (queue, _) = start()?;
    let (rows, order, x) = (
        queue.upload(&[0, 1, 4])?,
        queue.upload(&[1, 0, u32::MAX])?,
        queue.upload(&[0.5, 2.0])?,
    );
    let (mut y, good) = (queue.zeroed(2)?, queue.upload(&[1, 0, 0, 1])?);
    let source = row_sums::source(&queue, &mut y, &good, &rows, &order, &x)?;
    assert_eq!(
        source.contains("if (check) goto failed;"),
        !queue.device().is_cpu(),
        "{source}"
    );
    row_sums(&queue, &mut y, &good, &rows, &order, &x)?;
    assert_eq!(queue.download(&y)?, [0.5, 4.5]);
    for (columns, problem) in [
        (
            [0, 1, 4_000_000_000, 2],
            "the len is 3 but the index is 4000000000",
        ),
        ([0, 2, 7, 1], "the len is 2 but the index is 4294967295"),
    ] {
        row_sums(
            &queue,
            &mut queue.zeroed(2)?,
            &queue.upload(&columns)?,
            &rows,
            &order,
            &x,
        )?;
        assert_says(queue.finish(), &["item 1", problem]);
    }
    Ok(())
}
