//! Views of arrays, against ndarray's.

use claret::array::Layout;
use claret::{ArrayView, ArrayViewMut, DeviceArray, ErrorKind};
use fake_driver::Config;
use fastrand::Rng;
use ndarray::{ArrayD, ArrayViewMutD, Axis, Slice};

use crate::common::{assert_error, pattern, queue};

/// Makes the same random change to both views.
fn rearrange<'a, 'b>(
    rng: &mut Rng,
    ours: ArrayViewMut<'a, u32>,
    mut theirs: ArrayViewMutD<'b, u32>,
) -> (ArrayViewMut<'a, u32>, ArrayViewMutD<'b, u32>) {
    if theirs.ndim() == 0 {
        return (ours.insert_axis(0).unwrap(), theirs.insert_axis(Axis(0)));
    }
    let axis = rng.usize(..theirs.ndim());
    let len = theirs.shape()[axis];
    let ours = match rng.usize(..6) {
        0 => {
            let start = rng.usize(..=len / 2);
            let end = rng.usize(len / 2..=len);
            theirs.slice_axis_inplace(Axis(axis), (start..end).into());
            ours.slice_axis(axis, start..end)
        }
        1 if len > 0 => {
            theirs = theirs.index_axis_move(Axis(axis), len - 1);
            ours.slice_axis(axis, -1)
        }
        2 | 3 => {
            let step = *rng.choice(&[-3, -1, -1, 2]).unwrap();
            theirs.slice_axis_inplace(Axis(axis), Slice::new(0, None, step));
            ours.step_axis(axis, step)
        }
        _ => {
            let mut order: Vec<_> = (0..theirs.ndim()).collect();
            rng.shuffle(&mut order);
            theirs = theirs.permuted_axes(&order[..]);
            ours.permuted_axes(order)
        }
    };
    (ours.unwrap(), theirs)
}

fn check_random_views() {
    let (queue, mut rng) = (queue(), Rng::with_seed(17));
    for _ in 0..150 {
        let shape: Vec<_> = (0..rng.usize(..5)).map(|_| rng.usize(1..14)).collect();
        let values = pattern(shape.iter().product());
        let mut whole = DeviceArray::upload(&queue, &shape, &values).unwrap();
        let mut expected = ArrayD::from_shape_vec(shape, values).unwrap();
        let (mut ours, mut theirs) = (whole.view_mut(), expected.view_mut());
        for _ in 0..rng.usize(..5) {
            (ours, theirs) = rearrange(&mut rng, ours, theirs);
        }
        assert_eq!(ours.shape(), theirs.shape());
        let rows: Vec<_> = theirs.iter().copied().collect();
        assert_eq!(queue.download(&ours).unwrap(), rows, "{ours:?}");

        let wider = [&[3], theirs.shape()].concat();
        let repeated = ours.view().broadcast(&wider).unwrap();
        assert_eq!(queue.download(&repeated).unwrap(), rows.repeat(3));

        let mut other = theirs.shape().to_vec();
        rng.shuffle(&mut other);
        let is_a_view = theirs.to_shape(&other[..]).unwrap().is_view();
        match ours.view().reshape(&other) {
            Ok(reshaped) => assert_eq!(queue.download(&reshaped).unwrap(), rows),
            Err(error) => assert!(!is_a_view, "{error}"),
        }

        theirs.mapv_inplace(|value| !value);
        let inverted: Vec<_> = theirs.iter().copied().collect();
        ours.write(&queue, &inverted).unwrap();
        assert!(queue.download(&whole).unwrap().iter().eq(&expected));
    }
}

#[test]
fn random_views_are_read_and_written_as_ndarrays_are() {
    check_random_views();
}

#[test]
fn random_views_are_read_and_written_on_a_gpu() {
    fake_driver::run(Config::new().discrete_gpu(), |_| check_random_views());
}

#[test]
fn random_views_are_read_and_written_without_a_compiler() {
    fake_driver::run(Config::new().discrete_gpu().no_compiler(), |_| {
        check_random_views()
    });
}

#[test]
fn a_transpose_does_not_zero_the_memory_that_it_fills() {
    fake_driver::run(Config::new().dirty_memory(), |driver| {
        let queue = claret::Queue::best().unwrap();
        let x = DeviceArray::upload(&queue, [2, 3], &[1u32, 2, 3, 4, 5, 6]).unwrap();
        let before = driver.calls("clEnqueueFillBuffer");
        let transpose = x.t().to_owned(&queue).unwrap();
        assert_eq!(queue.download(&transpose).unwrap(), [1, 4, 2, 5, 3, 6]);
        assert_eq!(driver.calls("clEnqueueFillBuffer"), before);
    });
}

#[test]
fn a_view_that_does_not_fit_is_refused_with_the_shape() {
    let mut grid = DeviceArray::<u8>::zeros(&queue(), [3, 4]).unwrap();
    let (invalid, outside) = (ErrorKind::InvalidInput, ErrorKind::OutOfBounds);
    assert_error(grid.reversed_axis(2), invalid, &["[3, 4]", "axis 2"]);
    assert_error(grid.slice_axes((.., 2..5)), outside, &["[3, 4]", "2..5"]);
    assert_error(grid.slice_axis(0, -4), outside, &["[3, 4]", "-4"]);
    assert_error(grid.step_axis(0, 0), invalid, &["step 0"]);
    assert_error(grid.permuted_axes([1, 1]), invalid, &["[3, 4]", "[1, 1]"]);
    assert_error(grid.broadcast([4, 4]), invalid, &["[3, 4]", "[4, 4]"]);
    assert_error(grid.reshape([5]), invalid, &["[3, 4]", "[5]"]);
    assert_error(grid.t().reshape([12]), invalid, &["[4, 3]", "copy"]);
    assert_error(Layout::new(&[3], &[-1], 1), invalid, &["[3]", "[-1]"]);

    let windows = |len| Layout::new(&[len, 3], &[1, 1], 0).unwrap();
    assert_eq!(ArrayView::new(&grid, windows(10)).unwrap().len(), 30);
    assert_error(
        ArrayView::new(&grid, windows(11)),
        outside,
        &["[11, 3]", "12"],
    );
    assert_error(
        ArrayViewMut::new(&mut grid, windows(10)),
        invalid,
        &["[10, 3]", "overlap"],
    );
}
