//! Loops that a compiler must not drop, since an index rests on their end.

#![forbid(unsafe_code)]

use claret::{CompilerBug, Result};
use claret_kernel::prelude::*;

use crate::start;

/// Only `how` 0 is sure to end.
#[kernel]
fn wait_for_index(#[each] y: &mut u32, x: &[u32], #[fixed] how: u32) {
    let (at, mut rounds) = (*y as usize, 0u8);
    if how == 0 {
        while rounds < 200 && at >= x.len() {
            rounds += 1;
        }
    } else if how == 1 {
        while rounds < 255 && at >= x.len() {
            rounds += 2;
        }
    } else {
        while at >= x.len() {
            rounds += 1;
        }
    }
    *y = x[at] + rounds as u32;
}

/// A bad index would hang the queue, so this looks at the C for the effect that keeps the loop.
#[test]
fn a_loop_that_may_never_end_has_an_effect_where_it_could_be_dropped() -> Result<()> {
    let (queue, _) = start()?;
    let device = queue.device();
    let may_drop = !device.is_cpu() || device.has_compiler_bug(CompilerBug::DropsEndlessLoops);
    let x = queue.upload(&[5, 6, 7])?;
    for how in 0..3 {
        let mut y = queue.upload(&[2, 0])?;
        let source = wait_for_index::source(&queue, &mut y, &x, how)?;
        assert_eq!(
            source.contains("mem_fence"),
            may_drop && how > 0,
            "{source}"
        );
        wait_for_index(&queue, &mut y, &x, how)?;
        assert_eq!(queue.download(&y)?, [7, 5]);
    }
    Ok(())
}
