//! Algorithms inside a command buffer.

use claret::CommandBuffer;
use claret_algo::prelude::*;
use claret_algo::{OnDevice, op};

use crate::bad_input::assert_fails_later;
use crate::support::{paths, queue, values};

#[test]
fn a_recorded_scan_is_right_for_new_data_at_each_replay() {
    const LEN: usize = 70_001;
    for case in paths() {
        let queue = &case.queue;
        let (mut input, mut sums) = (
            queue.zeroed::<u32>(LEN).unwrap(),
            queue.zeroed::<u32>(LEN).unwrap(),
        );
        // SAFETY: a scan is sound for any contents, and the buffers are the test's own.
        let scan = unsafe {
            CommandBuffer::record(queue, |queue| {
                input.iter().scan_into(queue, &mut sums, op::Sum)
            })
        };
        let scan = scan.unwrap();
        for seed in 0..3 {
            let mut expected = values::<u32>(seed, LEN);
            queue.write(&mut input, &expected).unwrap();
            scan.replay(queue).unwrap();
            (1..LEN).for_each(|at| expected[at] = expected[at].wrapping_add(expected[at - 1]));
            assert!(
                queue.download(&sums).unwrap() == expected,
                "{}, replay {seed}",
                case.name
            );
        }
    }
}

#[test]
fn a_value_on_the_device_is_carried_from_one_replay_to_the_next() {
    const LEN: u32 = 70_001;
    let queue = queue();
    let mut x = queue.filled(1u32, LEN as usize).unwrap();
    let [mut sum, mut all_sums] = [3u32, 0].map(|it| OnDevice::new(queue, it).unwrap());
    // SAFETY: maps and reductions are sound for any contents, and the buffers are the test's own.
    let step = unsafe {
        CommandBuffer::record(queue, |queue| {
            x.update_with(queue, range(0..LEN).with(&sum), |x, (_, sum)| x + sum)?;
            x.iter().reduce_into(queue, &mut sum, op::Sum)?;
            all_sums.update_with(queue, &sum, |all, sum| all + sum)
        })
    };
    let (step, mut expected) = (step.unwrap(), [1u32, 3, 0]);
    for _ in 0..3 {
        step.replay(queue).unwrap();
        expected[0] = expected[0].wrapping_add(expected[1]);
        expected[1] = expected[0].wrapping_mul(LEN);
        expected[2] = expected[2].wrapping_add(expected[1]);
    }
    let got = [&sum, &all_sums].map(|value| value.get(queue).unwrap());
    assert_eq!(got, expected[1..]);
}

#[test]
fn a_step_that_replaces_its_input_with_a_new_result_is_refused() {
    let queue = queue();
    let record = |step: &mut dyn FnMut(&claret::Queue) -> claret::Result<()>| {
        // SAFETY: copies, maps and reductions are sound for any contents, and the buffers are the
        // test's own.
        unsafe { CommandBuffer::record(queue, step) }
    };
    let mut x = queue.upload(&[1u32, 2]).unwrap();
    let mut sum = x.iter().reduce_on_device(queue, op::Sum).unwrap();
    let of_a_value = record(&mut |queue| {
        x.update_with(queue, range(0..2u32).with(&sum), |x, (_, sum)| x + sum)?;
        sum = x.iter().reduce_on_device(queue, op::Sum)?;
        Ok(())
    });
    let of_a_buffer = record(&mut |queue| queue.duplicate(&x).map(|copy| x = copy));
    for (refused, bytes) in [(of_a_value, 4), (of_a_buffer, 8)] {
        let message = refused.unwrap_err().to_string();
        let expected = format!("replaced an input of {bytes} bytes");
        assert!(message.contains(&expected), "{message}");
    }

    // A temporary may be dropped and a new result kept, as long as the input stays.
    let (x, mut result) = (queue.upload(&[1u32, 2]).unwrap(), None);
    let step = record(&mut |queue| {
        let copy = queue.duplicate(&x)?;
        result = Some(queue.duplicate(&copy)?);
        Ok(())
    });
    step.unwrap().replay(queue).unwrap();
    assert_eq!(queue.download(&result.unwrap()).unwrap(), [1, 2]);
}

#[test]
fn a_recorded_sparse_product_fails_just_the_replays_that_have_a_bad_index() {
    let queue = &claret::Queue::new(queue().context()).unwrap();
    let (offsets, x) = (
        queue.upload(&[0u32, 2, 3]).unwrap(),
        queue.upload(&[10u32, 20]).unwrap(),
    );
    let (mut columns, mut y) = (
        queue.zeroed::<u32>(3).unwrap(),
        queue.zeroed::<u32>(2).unwrap(),
    );
    // SAFETY: the product is sound for any contents, and the buffers are the test's own.
    let product = unsafe {
        CommandBuffer::record(queue, |queue| {
            (columns.iter().gather(&x)).reduce_by_segment_into(queue, &offsets, &mut y, op::Sum)
        })
    };
    let product = product.unwrap();
    let mut replay = |indices: [u32; 3]| {
        queue.write(&mut columns, &indices)?;
        queue.fill(&mut y, 0)?;
        product.replay(queue)?;
        queue.download(&y)
    };
    assert_eq!(replay([0, 1, 1]).unwrap(), [30, 20]);
    assert_fails_later(
        queue,
        replay([0, 2, 1]),
        "gather index 2 is out of range for 2",
    );
    assert_eq!(replay([1, 1, 0]).unwrap(), [40, 10]);
}
