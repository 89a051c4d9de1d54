//! The split of a slice at offsets from a buffer.

use claret::{CommandBuffer, ErrorKind, Result};
use claret_kernel::prelude::*;

use crate::start;

/// Replaces each segment of `y` by its running totals, from the sum of a segment of `x`.
#[kernel]
fn accumulate(
    #[segments(offsets)] y: &mut [u32],
    #[segments(rows)] x: &[u32],
    offsets: &[u32],
    rows: &[u32],
) {
    let mut total = x.iter().sum::<u32>();
    for y in y {
        total += *y;
        *y = total;
    }
}

#[test]
fn each_item_gets_the_elements_between_its_offsets() -> Result<()> {
    let (queue, mut random) = start()?;
    for count in [0, 1, 2, 63, 700] {
        let mut ends = |most| {
            let mut all: Vec<u32> = (0..=count).map(|_| random.u32(..=most)).collect();
            all.sort_unstable();
            all
        };
        let (offsets, rows) = (ends(1000), ends(300));
        let all: Vec<u32> = (0..1000).map(|at| at * at % 97).collect();
        let mut expected = all.clone();
        for item in 0..count {
            let span = |ends: &[u32]| ends[item] as usize..ends[item + 1] as usize;
            let mut total: u32 = all[span(&rows)].iter().sum();
            for at in span(&offsets) {
                total += all[at];
                expected[at] = total;
            }
        }
        let (mut y, mut on_host) = (queue.upload(&all)?, all.clone());
        accumulate(
            &queue,
            &mut y,
            &queue.upload(&all)?,
            &queue.upload(&offsets)?,
            &queue.upload(&rows)?,
        )?;
        accumulate::on_host(&mut on_host, &all, &offsets, &rows)?;
        assert!(queue.download(&y)? == expected && on_host == expected);
    }
    Ok(())
}

#[test]
fn offsets_that_overlap_or_pass_the_end_are_an_error() -> Result<()> {
    let (queue, _) = start()?;
    let (good, x) = ([0, 1, 2, 3], queue.zeroed(8)?);
    let cases = [
        ([0, 5, 2, 7], good, "the offset at 2 is less than", "5..2"),
        ([0, 1, 2, 9], good, "2..9 is not within", "2..9"),
        (good, [0, 5, 2, 7], "5..2 is not within", "5..2"),
    ];
    for (offsets, rows, on_device, on_host) in cases {
        let mut y = queue.zeroed(8)?;
        accumulate(
            &queue,
            &mut y,
            &x,
            &queue.upload(&offsets)?,
            &queue.upload(&rows)?,
        )?;
        let message = queue.finish().unwrap_err().to_string();
        assert!(
            message.contains(on_device) && message.contains(file!()),
            "{message}"
        );
        assert_eq!(queue.download(&y).unwrap_err().kind(), ErrorKind::Poisoned);
        let error = accumulate::on_host(&mut [0; 8], &[0; 8], &offsets, &rows).unwrap_err();
        assert!(error.to_string().contains(on_host), "{error}");
    }
    for offsets in [&[][..], &[0, 1]] {
        let error = accumulate::on_host(&mut [0; 8], &[0; 8], offsets, &good).unwrap_err();
        assert!(
            error.to_string().contains("one more than there are items"),
            "{error}"
        );
    }
    Ok(())
}

#[test]
fn a_command_buffer_tests_the_offsets_at_each_replay() -> Result<()> {
    let (queue, _) = start()?;
    let (mut y, mut offsets) = (queue.filled(1, 4)?, queue.upload(&[0, 1, 2, 4])?);
    let (x, rows) = (queue.zeroed(4)?, queue.zeroed(4)?);
    // SAFETY: the kernel is sound whatever its buffers hold.
    let commands = unsafe {
        CommandBuffer::record(&queue, |queue| {
            accumulate(queue, &mut y, &x, &offsets, &rows)
        })
    }?;
    queue.write(&mut offsets, &[0, 3, 1, 4])?;
    commands.replay(&queue)?;
    assert!(
        queue
            .finish()
            .unwrap_err()
            .to_string()
            .contains("the offset at 2")
    );
    queue.write(&mut offsets, &[0, 1, 1, 4])?;
    queue.fill(&mut y, 1)?;
    commands.replay(&queue)?;
    assert_eq!(queue.download(&y)?, [1, 1, 2, 3]);
    Ok(())
}
