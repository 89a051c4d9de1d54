//! Large grids that are no multiple of a work-group, which a CPU runs in two launches.

#![forbid(unsafe_code)]

use claret::{ErrorKind, Result};
use claret_kernel::prelude::*;

use crate::start;

const LARGE: usize = 1 << 19;

#[kernel]
fn number(item: Item, #[each] y: &mut u32) {
    *y += item.id() as u32 + 1;
}

#[kernel(items = [width, height, depth])]
fn number_by_axes(item: Item, #[each] y: &mut u32, width: usize, height: usize, depth: usize) {
    *y += ((item.z() * height + item.y()) * width + item.x()) as u32 + 1;
}

#[kernel]
fn look_up(#[each] y: &mut u32, #[each] at: u32, x: &[u32]) {
    *y = x[at as usize];
}

#[test]
fn each_item_runs_once_and_no_other_does() -> Result<()> {
    let (queue, _) = start()?;
    let lines = [LARGE, LARGE + 1, LARGE + 1023].map(|len| [len, 1, 1]);
    let boxes = [
        [1000, 527, 1],
        [1024, 513, 1],
        [2053, 17, 16],
        [33, 127, 128],
        [5, 333, 333],
    ];
    for [width, height, depth] in lines.into_iter().chain(boxes) {
        let len = width * height * depth;
        let mut padded = queue.zeroed::<u32>(len + 2048)?;
        let mut y = padded.slice_mut(..len)?;
        match height {
            1 => number(&queue, &mut y)?,
            _ => number_by_axes(&queue, &mut y, width, height, depth)?,
        }
        drop(y);
        let expected = (1..=len as u32).chain([0; 2048]);
        let found = queue.download(&padded)?;
        let wrong = found.into_iter().zip(expected).position(|(a, b)| a != b);
        assert_eq!(wrong, None, "of {width} by {height} by {depth}");
    }
    Ok(())
}

#[test]
fn a_cpu_runs_a_long_line_with_one_build_whatever_its_length() -> Result<()> {
    let (queue, _) = start()?;
    let source = |len| number::source(&queue, &mut queue.zeroed(len)?);
    let is_same = source(LARGE)? == source(LARGE + 1)?;
    // Elsewhere the longer one is rounded up, and tests each id.
    assert_eq!(is_same, queue.device().is_cpu());
    Ok(())
}

#[test]
fn a_panic_spares_an_input_that_was_zeroed_for_its_launch() -> Result<()> {
    let (queue, _) = start()?;
    let (len, fresh) = (LARGE + 5, queue.zeroed(1)?);
    let (mut y, mut at) = (queue.filled(0, len)?, queue.filled(0, len)?);
    queue.fill(&mut at.slice_mut(3..=3)?, 9)?;
    // This launch leaves a read of the report due, which the next could join.
    let (mut first, seven) = (queue.filled(0, 1)?, queue.upload(&[7])?);
    look_up(&queue, &mut first, &at.slice(..1)?, &seven)?;
    look_up(&queue, &mut y, &at, &fresh)?;
    assert_eq!(queue.finish().unwrap_err().kind(), ErrorKind::CommandFailed);
    assert_eq!(queue.download(&fresh)?, [0]);
    Ok(())
}

#[test]
fn a_panic_near_either_end_names_its_item_and_poisons_the_output() -> Result<()> {
    let (queue, _) = start()?;
    let (x, len) = (queue.upload(&[7])?, LARGE + 5);
    for (item, has_event) in [(3, false), (3, true), (len - 1, false), (len - 1, true)] {
        let (mut y, mut at) = (queue.zeroed(len)?, queue.filled(0, len)?);
        queue.fill(&mut at.slice_mut(item..=item)?, 9)?;
        let waited = match has_event {
            true => (queue.record(|queue| look_up(queue, &mut y, &at, &x))?).wait(),
            false => look_up(&queue, &mut y, &at, &x).map(|()| queue.finish())?,
        };
        let message = waited.unwrap_err().to_string();
        assert!(message.contains(&format!("item {item},")), "{message}");
        assert_eq!(queue.download(&y).unwrap_err().kind(), ErrorKind::Poisoned);
        assert_eq!(queue.download(&x)?, [7]);
    }
    Ok(())
}
