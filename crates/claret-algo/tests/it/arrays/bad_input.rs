use std::fmt::Debug;

use claret::{DeviceArray, ErrorKind};
use claret_algo::array::{concatenate, stack};
use claret_algo::prelude::*;

use crate::support::queue;

#[track_caller]
fn assert_refused<T: Debug>(result: claret::Result<T>, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidInput, "{error}");
    assert!(
        words.iter().all(|word| error.to_string().contains(word)),
        "{error}"
    );
}

#[test]
fn shapes_and_axes_that_do_not_fit_are_refused_with_the_shapes_and_nothing_is_written() {
    let queue = queue();
    let mut x = DeviceArray::upload(queue, [2, 3], &[7; 6]).unwrap();
    let y = DeviceArray::<i32>::zeros(queue, [3, 2]).unwrap();
    let both = ["[2, 3]", "[3, 2]"];
    assert_refused((&x + &y).collect(queue), &both);
    assert_refused((&x + &y).sum_axis(queue, 0), &both);
    assert_refused(concatenate(queue, 0, [&x, &y]), &both);
    assert_refused(stack(queue, 0, [&x, &y]), &both);
    assert_refused(x.assign(queue, &y), &both);
    assert_refused(x.add_assign(queue, &y), &both);
    let mut row = x.view_mut().index_axis(0, 0).unwrap();
    assert_refused(row.add_assign(queue, y.t()), &["[2, 3]", "[3]"]);
    assert_refused(x.sort_axis(queue, 2), &["[2, 3]", "axis 2"]);
    assert_eq!(queue.download(&x).unwrap(), [7; 6]);

    assert_refused(x.max_axis(queue, [0, 2]), &["[2, 3]", "axis 2"]);
    assert_refused(x.max_axis(queue, [1, 1]), &["[2, 3]", "twice"]);
    assert_refused(x.scan_axis(queue, 5, op::Sum), &["[2, 3]", "axis 5"]);
    assert_refused(concatenate(queue, 2, [&x, &x]), &["[2, 3]", "axis 2"]);
    assert_refused(concatenate(queue, 0, [&x; 0]), &["no arrays"]);
    let empty = x.slice_axis(1, ..0).unwrap();
    assert_refused(empty.min_axis(queue, 1), &["[2, 0]", "empty"]);
    assert_refused(empty.position_max_axis(queue, 1), &["[2, 0]", "empty"]);

    let one = x.slice_axes((0, 0)).unwrap();
    let (column, row) = (
        one.broadcast([usize::MAX / 4, 1]).unwrap(),
        one.broadcast([8]).unwrap(),
    );
    assert_refused((column + row).sum_axis(queue, ..), &["multiply"]);
}

#[test]
fn a_sum_or_product_of_integers_is_exact_or_refused() {
    let queue = queue();
    let rows = |values: [i8; 6]| DeviceArray::upload(queue, [2, 3], &values).unwrap();
    let sums = rows([127, 127, -127, -128, -128, 127]).sum_axis(queue, 1);
    assert_refused(sums, &["sum", "i8"]);
    let sums = rows([127, 127, -127, -128, -127, 127]).sum_axis(queue, 1);
    assert_eq!(queue.download(&sums.unwrap()).unwrap(), [127, -128]);
    let products = rows([100, 100, 0, -8, 4, -4]).product_axis(queue, 1);
    assert_refused(products, &["product", "i8"]);
    let products = rows([100, 100, 0, -8, 4, 4]).product_axis(queue, 1);
    assert_eq!(queue.download(&products.unwrap()).unwrap(), [0, -128]);
}

#[test]
fn a_range_past_its_axis_is_refused_with_the_whole_shape() {
    let x = DeviceArray::<u32>::zeros(queue(), [2, 3]).unwrap();
    let error = x.slice_axes((5, 1)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfBounds);
    assert!(error.to_string().contains("[2, 3]"), "{error}");
}

#[test]
fn an_index_outside_the_axis_is_an_error() {
    let queue = queue();
    let x = DeviceArray::<u32>::zeros(queue, [3, 2]).unwrap();
    for bad in [3, -1] {
        let indices = queue.upload(&[0i32, bad]).unwrap();
        let error = x.take(0, &indices).unwrap().collect(queue).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfBounds);
        assert!(
            error.to_string().contains(&format!("index {bad} ")),
            "{error}"
        );
    }
}
