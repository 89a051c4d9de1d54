//! Stacks of tiles, and neighbouring elements that are moved together.

#![forbid(unsafe_code)]

use claret::{ErrorKind, Result};
use claret_kernel::prelude::*;

use crate::start;

/// Each item writes, to its part of a tile of 4 by 12, the numbers of `x` at the same positions.
#[kernel(group = 4)]
fn copy_tiles(
    group: &mut Group,
    #[tiles(4, 12, width, height)] mut y: Shared<u32>,
    x: &[u32],
    width: usize,
    height: usize,
    #[fixed] items: [(usize, usize); 2],
    #[fixed] own: [(usize, usize); 2],
) {
    let matrix = 1000 * group.z() as u32;
    group.each(y.split(items, own), |_, mut y| {
        let (mut values, run) = ([0; 8], own[0].0);
        #[unroll]
        for start in (0..y.len()).step_by(run) {
            values[..run].copy_from_slice(&x[y.position(start)..][..run]);
            y.write(start, &values.map(|value| value + matrix)[..run]);
        }
    });
}

#[test]
fn runs_are_clipped_at_the_edges_of_each_matrix() -> Result<()> {
    let (queue, _) = start()?;
    let numbers: Vec<u32> = (0..48).collect();
    let x = queue.upload(&numbers)?;
    // In the second split, a run goes on into the next row.
    for (items, own) in [
        ([(3, 4), (2, 12)], [(4, 1), (2, 24)]),
        ([(3, 8), (2, 24)], [(8, 1), (1, 0)]),
    ] {
        for [matrices, height, width] in [[2, 8, 24], [3, 5, 14], [2, 3, 1], [0, 3, 3], [2, 0, 3]] {
            let entry = |at: usize| {
                let (row, column) = (at / width % height, at % width);
                (at / width / height * 1000 + row % 4 * 12 + column % 12) as u32
            };
            let expected: Vec<_> = (0..matrices * height * width).map(entry).collect();
            let (mut y, mut on_host) = (queue.zeroed(expected.len())?, vec![0; expected.len()]);
            copy_tiles(&queue, &mut y, &x, width, height, items, own)?;
            copy_tiles::on_host(&mut on_host, &numbers, width, height, items, own)?;
            assert_eq!(queue.download(&y)?, expected, "{height} by {width}");
            assert_eq!(on_host, expected, "{height} by {width}");
        }
    }
    Ok(())
}

#[test]
fn a_stack_holds_whole_matrices() -> Result<()> {
    let split = [(1, 0); 2];
    for (len, width, height) in [(12, 4, 2), (12, 5, 1), (12, 4, 0), (12, 0, 3)] {
        let refused = copy_tiles::on_host(&mut vec![0; len], &[0], width, height, split, split);
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::InvalidInput);
    }
    Ok(())
}

#[test]
fn a_gpu_moves_vectors_only_where_they_are_aligned() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.zeroed(48)?, queue.zeroed(4 * 12 * 13)?);
    let (items, own) = ([(3, 4), (2, 12)], [(4, 1), (2, 24)]);
    for (width, vectors) in [(12, 8), (13, 4)] {
        let source = copy_tiles::source(&queue, &mut y, &x, width, 4, items, own)?;
        let expected = if queue.device().is_cpu() { 0 } else { vectors };
        assert_eq!(source.matches("uint4 *)").count(), expected, "{source}");
        assert!(!source.contains("claret_fail"), "{source}");
    }
    Ok(())
}

#[test]
fn a_write_past_the_end_of_a_part_fails() -> Result<()> {
    #[kernel]
    fn pair(#[planes(3)] mut y: Part<u32>, start: usize) {
        y.write(start, &[7, 8]);
    }

    let (queue, _) = start()?;
    let mut y = queue.zeroed(6)?;
    pair(&queue, &mut y, 1)?;
    assert_eq!(queue.download(&y)?, [0, 0, 7, 7, 8, 8]);
    pair(&queue, &mut y, 2)?;
    for error in [queue.finish(), pair::on_host(&mut [0; 6], 2)] {
        let message = error.unwrap_err().to_string();
        assert!(message.contains("2 elements from 2"), "{message}");
    }
    Ok(())
}

#[test]
fn fast_math_puts_a_product_and_its_sum_in_one_expression() -> Result<()> {
    #[kernel(fast_math)]
    fn subtract_square(#[each] y: &mut f32, x: f32) {
        let square = x * x;
        *y -= square;
    }

    let (queue, _) = start()?;
    let mut y = queue.upload(&[10.0])?;
    subtract_square(&queue, &mut y, 3.0)?;
    assert_eq!(queue.download(&y)?, [1.0]);
    let source = subtract_square::source(&queue, &mut y, 3.0)?;
    let is_fused = |line: &str| line.contains(" - ") && line.contains(" * ");
    assert!(source.lines().any(is_fused), "{source}");
    Ok(())
}
