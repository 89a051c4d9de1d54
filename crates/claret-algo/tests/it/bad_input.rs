use std::cell::Cell;
use std::fmt::Debug;

use claret::{ErrorKind, Queue};
use claret_algo::prelude::*;
use claret_algo::{Settings, configure};

use crate::support::queue;

#[track_caller]
pub fn assert_refused<T: Debug>(result: claret::Result<T>, kind: ErrorKind, cause: &str) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

/// For bad input that the device finds: `result` is that of the work and a download of it.
#[track_caller]
pub fn assert_fails_later<T: Debug>(queue: &Queue, result: claret::Result<T>, cause: &str) {
    let error = queue.finish().and(result).unwrap_err();
    let kinds = [ErrorKind::CommandFailed, ErrorKind::Poisoned];
    assert!(kinds.contains(&error.kind()), "{error}");
    assert!(error.to_string().contains(cause), "{error}");
}

#[track_caller]
pub fn assert_invalid<T: Debug>(result: claret::Result<T>, cause: &str) {
    assert_refused(result, ErrorKind::InvalidInput, cause);
}

#[test]
fn mismatched_lengths_are_named_and_change_nothing() {
    let (mut two, three) = (
        queue().upload(&[1u32, 2]).unwrap(),
        queue().upload(&[1u32, 2, 3]).unwrap(),
    );
    assert_invalid(
        three.iter().dot(queue(), &two),
        "3 elements in the chain, 2 in the one zipped",
    );
    assert_invalid(
        two.update_with(queue(), &three, |a, b| a + b),
        "2 elements in the chain, 3",
    );
    assert_invalid(
        three.iter().collect_into(queue(), &mut two),
        "3 elements in the chain, 2 in the output",
    );
    assert_invalid(
        three.iter().scan_into(queue(), &mut two, op::Sum),
        "2 in the output",
    );
    assert_invalid(
        three.iter().unique().collect_into(queue(), &mut two),
        "holds 2 elements, and there could be 3",
    );
    assert_invalid(
        three.iter().reduce_by_key(queue(), &two, op::Sum),
        "3 elements in the values, 2 in the keys",
    );
    assert_eq!(queue().download(&two).unwrap(), [1, 2]);
}

#[test]
fn a_gather_index_out_of_range_is_named_unless_it_is_filtered_out_or_has_a_default() {
    let (table, indices) = (
        queue().upload(&[10u32, 20, 30]).unwrap(),
        queue().upload(&[1i64, 2, -1]).unwrap(),
    );
    let table = table.slice(..2).unwrap();
    let sum_of = |low, high| {
        indices
            .iter()
            .filter(move |i| i.ge(low) & i.le(high))
            .gather(&table)
            .sum(queue())
    };
    assert_eq!(sum_of(0, 1).unwrap(), 20);
    assert_refused(
        sum_of(0, 2),
        ErrorKind::OutOfBounds,
        "gather index 2 is out of range for 2 elements",
    );
    assert_refused(
        sum_of(-1, 1),
        ErrorKind::OutOfBounds,
        "gather index -1 is out of range",
    );
    assert_eq!(
        indices.iter().gather_or(&table, 1).sum(queue()).unwrap(),
        22
    );
}

#[test]
fn an_index_past_32_bits_is_named() {
    let table = queue().upload(&[1.0f32]).unwrap();
    for index in [
        u64::from(u32::MAX) - 1,
        u32::MAX.into(),
        5_000_000_000,
        u64::MAX,
    ] {
        let indices = queue().upload(&[0, 7, index, 9]).unwrap();
        let sum = indices.iter().gather(&table).sum(queue());
        assert_refused(sum, ErrorKind::OutOfBounds, &format!("index {index} is"));
    }
}

#[test]
fn selections_are_paired_by_their_lengths_whatever_their_capacities() {
    let below = |host: &[u32], limit| {
        let x = queue().upload(host).unwrap();
        x.iter().filter(|x| x.lt(limit)).collect(queue()).unwrap()
    };
    let (four, two) = (below(&[1, 2, 3, 4], 9), below(&[1, 2, 3, 4], 3));
    let other_two = below(&[9, 3, 9, 4, 9], 9);
    let cause = "4 elements in the selection, 2 in the one paired";
    assert_invalid(four.iter().dot(queue(), &two), cause);
    assert_invalid(four.iter().reduce_by_key(queue(), &two, op::Sum), cause);
    assert_invalid(four.iter().zip(four.iter().take(2)).count(queue()), cause);
    let mut out = queue().zeroed::<u32>(4).unwrap();
    let sums = four.iter().zip(&two).map(|(a, b)| a + b);
    assert_invalid(sums.collect_into(queue(), &mut out), cause);
    assert_eq!(queue().download(&out).unwrap(), [0; 4]);

    assert_eq!(two.iter().dot(queue(), &other_two).unwrap(), 11);
    assert_eq!(
        four.iter()
            .take(2)
            .dot(queue(), other_two.iter().rev())
            .unwrap(),
        10
    );
    let sums = other_two.iter().sum_by_key(queue(), &two).unwrap();
    assert_eq!(queue().download(&sums).unwrap(), [(1, 3), (2, 4)]);
}

#[test]
fn a_scatter_index_out_of_range_is_named_and_touches_nothing_outside() {
    let (indices, values) = (
        queue().upload(&[1u32, 2]).unwrap(),
        queue().upload(&[5u64, 6]).unwrap(),
    );
    let mut out = queue().zeroed::<u64>(4).unwrap();
    let result = indices
        .iter()
        .zip(&values)
        .scatter(queue(), &mut out.slice_mut(1..3).unwrap());
    assert_refused(
        result,
        ErrorKind::OutOfBounds,
        "scatter index 2 is out of range for 2 elements",
    );
    assert_eq!(queue().download(&out).unwrap(), [0, 0, 5, 0]);
}

#[test]
fn bad_offsets_are_named() {
    // A failure reaches whatever else is on its queue.
    let queue = &Queue::new(queue().context()).unwrap();
    let sums = |offsets: &[u32]| {
        queue.download(&range(0u32..5).reduce_by_segment(
            queue,
            &queue.upload(offsets)?,
            op::Sum,
        )?)
    };
    let scans = |offsets: &[u32]| {
        queue.download(&range(0u32..5).scan_by_segment(queue, &queue.upload(offsets)?, op::Sum)?)
    };
    let sorts = |offsets: &[u32]| {
        queue
            .zeroed::<u32>(5)?
            .sort_by_segment(queue, &queue.upload(offsets)?)
    };
    assert_invalid(sums(&[]), "there are no offsets");
    for (offsets, cause) in [
        (&[1, 5][..], "start at 1"),
        (&[0, 4, 3, 5], "fall from 4 to 3 at position 2"),
        (&[0, 6], "end at 6, and must end at the length, 5"),
        (&[0], "end at 0"),
    ] {
        assert_fails_later(queue, sums(offsets), cause);
        assert_fails_later(queue, scans(offsets), cause);
        assert_invalid(sorts(offsets), cause);
    }
    assert_eq!(sums(&[0, 2, 5]).unwrap(), [1, 9]);
}

#[test]
fn bad_bins_are_named() {
    let x = queue().upload(&[1.0f32]).unwrap();
    assert_invalid(
        x.iter().histogram_with_edges(queue(), &[0.0, 2.0, 1.0]),
        "2.0 at position 1 is followed by 1.0",
    );
    assert_invalid(
        x.iter().histogram_with_edges(queue(), &[0.0, f32::NAN]),
        "followed by NaN",
    );
    assert_invalid(
        x.iter().histogram_with_edges(queue(), &[0.0]),
        "bins, not 0",
    );
    assert_invalid(x.iter().histogram(queue(), 0.0..1.0, 0), "bins, not 0");
    assert_invalid(x.iter().histogram(queue(), 1.0..=1.0, 2), "has no width");
    assert_invalid(
        x.iter().histogram(queue(), 0.0..f32::INFINITY, 2),
        "too wide",
    );
    assert_invalid(x.iter().histogram(queue(), 0.0.., 2), "needs both ends");
}

#[test]
fn an_expression_from_another_closure_is_refused() {
    let smuggled = Cell::new(constant(1u32) + 1);
    let add = |x: Expr<u32>| x + smuggled.replace(x);
    for _ in 0..2 {
        assert_invalid(range(0u32..4).map(add).sum(queue()), "computed outside it");
    }
}

#[test]
fn a_closure_that_panics_does_not_spoil_the_next_call() {
    let x = queue().upload(&[1u32, 2]).unwrap();
    let sum = || {
        x.iter()
            .map(|_| -> Expr<u32> { panic!("on purpose") })
            .sum(queue())
    };
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(sum)).is_err());
    assert_eq!(x.iter().sum(queue()).unwrap(), 3);
}

#[test]
fn expressions_past_the_limits_are_refused_without_a_build() {
    let long = range(0u32..4).map(|x| (0..70_000).fold(x, |x, _| x * x));
    assert_invalid(long.sum(queue()), "the limit is 65536");
    assert_invalid(range(0..u64::MAX).sum(queue()), "longer than the limit");
}

#[test]
fn a_group_size_must_be_a_power_of_two() {
    let queue = Queue::new(queue().context()).unwrap();
    assert_invalid(
        configure(&queue, Settings::new().group_size(48)),
        "48 is not a power of two",
    );
}

#[test]
fn the_hidden_methods_cannot_reach_past_a_buffer_or_change_a_type() {
    use claret_algo::Symbolic;
    use claret_algo::chain::{Counted, Length};

    let uneven = (queue().zeroed(1).unwrap(), queue().zeroed(9).unwrap());
    let nine = range(0u64..9).map(|_| constant(1u64));
    let nine = nine.reduce_on_device(queue(), op::Sum).unwrap();
    let selected = Counted::collected::<(u32, u32)>(uneven, nine);
    assert_eq!(selected.len(queue()).unwrap(), 1);

    let disguise = |wide: Expr<u64>| {
        let mut fields = Vec::new();
        wide.each_field(&mut |field| fields.push(field));
        Expr::<u8>::from_fields(&mut |_| fields[0])
    };
    let disguised = range(0u64..4).map(disguise).sum(queue());
    assert_invalid(disguised, "computed outside it");
}
