//! Transforms against rustfft. Each length costs builds, so there are few, in many shapes.

use claret::{ArrayView, CommandBuffer, DeviceArray, Element, ErrorKind, Queue, Result, UserEvent};
use claret_kernel::kernel;
use claret_math::{Fft, FftElement, FftFloat};
use fastrand::Rng;
use ndarray::{ArrayD, Axis, Slice};
use num_complex::{Complex, Complex32, Complex64};
use rustfft::{FftDirection, FftNum, FftPlanner};
use skips::{Need, has, lacks};

/// An array on the host, in double precision.
type Exact = ArrayD<Complex64>;

fn start() -> Result<(Queue, Rng)> {
    Ok((Queue::best()?, Rng::with_seed(17)))
}

fn reals(queue: &Queue, random: &mut Rng, shape: &[usize]) -> Result<DeviceArray<f32>> {
    let values = (0..shape.iter().product()).map(|_| random.f32() - 0.5);
    DeviceArray::upload(queue, shape, &values.collect::<Vec<_>>())
}

fn complexes<T>(queue: &Queue, random: &mut Rng, shape: &[usize]) -> Result<DeviceArray<Complex<T>>>
where
    T: FftFloat,
{
    let mut part = || T::from_f64(random.f64() - 0.5);
    let values = (0..shape.iter().product()).map(|_| Complex::new(part(), part()));
    DeviceArray::upload(queue, shape, &values.collect::<Vec<_>>())
}

fn exact<X: FftElement<Real: Into<f64>>>(queue: &Queue, x: &ArrayView<'_, X>) -> Result<Exact> {
    let values = queue.download(x)?.into_iter().map(X::to_complex);
    let values = values.map(|z| Complex::new(z.re.into(), z.im.into()));
    Ok(Exact::from_shape_vec(x.shape(), values.collect()).unwrap())
}

fn by_rustfft<T: FftNum>(
    mut x: ArrayD<Complex<T>>,
    axes: &[usize],
    direction: FftDirection,
) -> ArrayD<Complex<T>> {
    for &axis in axes {
        let len = x.len_of(Axis(axis));
        let plan = FftPlanner::new().plan_fft(len, direction);
        let divisor = match direction {
            FftDirection::Forward => T::one(),
            FftDirection::Inverse => T::from_usize(len).unwrap(),
        };
        for mut lane in x.lanes_mut(Axis(axis)) {
            let mut values = lane.to_vec();
            plan.process(&mut values);
            (lane.iter_mut().zip(values)).for_each(|(to, value)| *to = value / divisor);
        }
    }
    x
}

fn forward(x: Exact, axes: &[usize]) -> Exact {
    by_rustfft(x, axes, FftDirection::Forward)
}

fn inverse(x: Exact, axes: &[usize]) -> Exact {
    by_rustfft(x, axes, FftDirection::Inverse)
}

/// The root of the mean squared error, relative to that of the values.
fn error(found: &Exact, expected: &Exact) -> f64 {
    assert_eq!(found.shape(), expected.shape());
    let power = |x: &Exact| x.iter().map(Complex::norm_sqr).sum::<f64>();
    (power(&(found - expected)) / power(expected)).sqrt()
}

#[track_caller]
fn assert_close<X: FftElement<Real = f32>>(
    queue: &Queue,
    found: &DeviceArray<X>,
    expected: &Exact,
) {
    let error = error(&exact(queue, &found.view()).unwrap(), expected);
    assert!(error < 4e-7, "an error of {error} in {found:?}");
}

/// Permutes the axes, and reverses, steps along or leaves each. Those of 24 step by 2.
fn rearranged<'a, T: Element>(x: &'a DeviceArray<T>, random: &mut Rng) -> Result<ArrayView<'a, T>> {
    let mut order: Vec<_> = (0..x.shape().len()).collect();
    let mut view = x.view();
    for &axis in &order {
        let size = if x.shape()[axis] == 24 { 2 } else { 1 };
        view = view.step_axis(axis, if random.u8(..4) == 0 { -size } else { size })?;
    }
    if random.bool() {
        random.shuffle(&mut order);
    }
    view.permuted_axes(order)
}

#[test]
fn random_shapes_strides_and_axes() -> Result<()> {
    let (queue, mut random) = start()?;
    for _ in 0..40 {
        let mut shape = vec![12];
        shape.extend((0..random.usize(..4)).map(|_| [1, 2, 3, 7, 12, 12, 24][random.usize(..7)]));
        random.shuffle(&mut shape);
        let array = complexes::<f32>(&queue, &mut random, &shape)?;
        let x = rearranged(&array, &mut random)?;
        let twelves: Vec<_> = (0..shape.len()).filter(|&at| x.shape()[at] == 12).collect();
        // An axis may come twice.
        let axes: Vec<_> = (0..random.usize(1..4))
            .map(|_| twelves[random.usize(..twelves.len())])
            .collect();
        let input = exact(&queue, &x)?;
        assert_close(
            &queue,
            &x.fft(&queue, &axes)?,
            &forward(input.clone(), &axes),
        );
        assert_close(&queue, &x.ifft(&queue, &axes)?, &inverse(input, &axes));
    }
    Ok(())
}

#[test]
fn a_view_may_start_inside_its_buffer_or_repeat_it() -> Result<()> {
    let (queue, mut random) = start()?;
    let array = complexes::<f32>(&queue, &mut random, &[5, 12])?;
    let row = array.index_axis(0, 3)?;
    for x in [array.slice_axis(0, 1..4)?, row.broadcast([3, 12])?] {
        assert_close(
            &queue,
            &x.fft(&queue, [1])?,
            &forward(exact(&queue, &x)?, &[1]),
        );
    }
    Ok(())
}

/// Three stages, several passes, and Bluestein's algorithm with one pass and with several.
#[test]
fn long_and_prime_lengths_are_about_as_accurate_as_in_rustfft() -> Result<()> {
    let (queue, mut random) = start()?;
    for len in [1000, 17 * 9 * 64, 101, 127, 4099] {
        let x = complexes::<f32>(&queue, &mut random, &[3, len])?;
        let input = exact(&queue, &x.view())?;
        let single = input.mapv(|z| Complex32::new(z.re as f32, z.im as f32));
        let theirs = by_rustfft(single, &[1], FftDirection::Forward);
        let theirs = theirs.mapv(|z| Complex64::new(z.re.into(), z.im.into()));
        let expected = forward(input.clone(), &[1]);
        let ours = error(&exact(&queue, &x.fft(&queue, [1])?.view())?, &expected);
        let theirs = error(&theirs, &expected);
        assert!(ours < 1.5 * theirs, "{ours} against {theirs}, for {len}");
        assert_close(&queue, &x.ifft(&queue, [1])?, &inverse(input, &[1]));
    }
    Ok(())
}

#[test]
fn doubles_keep_their_precision_down_long_columns() -> Result<()> {
    if lacks(Need::Doubles) {
        return Ok(());
    }
    let (queue, mut random) = start()?;
    let x = complexes::<f64>(&queue, &mut random, &[2, 8400, 5])?;
    let expected = forward(exact(&queue, &x.view())?, &[1]);
    let error = error(&exact(&queue, &x.fft(&queue, [1])?.view())?, &expected);
    assert!(error < 1e-15, "{error}");
    Ok(())
}

#[test]
fn real_transforms_keep_half_and_come_back() -> Result<()> {
    let (queue, mut random) = start()?;
    let cases: [(&[usize], &[usize]); 5] = [
        (&[3, 1], &[1]),
        (&[2, 37, 3], &[1]),
        (&[2, 12, 12], &[1, 2]),
        (&[3, 15, 5], &[1]),
        (&[2, 4099], &[1]),
    ];
    for (shape, axes) in cases {
        let (x, last) = (reals(&queue, &mut random, shape)?, axes[axes.len() - 1]);
        let input = exact(&queue, &x.view())?;
        let mut half = forward(input.clone(), axes);
        half.slice_axis_inplace(Axis(last), Slice::from(..=shape[last] / 2));
        let spectrum = x.rfft(&queue, axes)?;
        assert_close(&queue, &spectrum, &half);
        assert_close(&queue, &spectrum.irfft(&queue, axes, shape[last])?, &input);
    }
    Ok(())
}

/// The half lengths take one pass, several, and Bluestein's algorithm. From an odd place in its
/// buffer, a signal cannot be read in pairs.
#[test]
fn long_real_transforms_are_about_as_accurate_as_in_rustfft() -> Result<()> {
    let (queue, mut random) = start()?;
    for (len, start) in [(9000, 0), (9000, 1), (44_100, 2), (2 * 4099, 0)] {
        let all = reals(&queue, &mut random, &[start + 3 * len])?;
        let x = all.slice_axis(0, start..)?.reshape([3, len])?;
        let first_half = |mut spectrum: Exact| {
            spectrum.slice_axis_inplace(Axis(1), Slice::from(..=len / 2));
            spectrum
        };
        let input = exact(&queue, &x)?;
        let single = input.mapv(|z| Complex32::new(z.re as f32, 0.0));
        let theirs = by_rustfft(single, &[1], FftDirection::Forward);
        let theirs = first_half(theirs.mapv(|z| Complex64::new(z.re.into(), z.im.into())));
        let expected = first_half(forward(input, &[1]));
        let ours = error(&exact(&queue, &x.rfft(&queue, [1])?.view())?, &expected);
        let theirs = error(&theirs, &expected);
        assert!(ours < 1.5 * theirs, "{ours} against {theirs}, for {len}");
    }
    Ok(())
}

#[test]
fn a_long_real_transform_does_not_overflow_on_the_way_to_a_result_that_fits() -> Result<()> {
    let (queue, _) = start()?;
    let mut impulse = vec![0.0; 9000];
    impulse[0] = f32::MAX;
    let spectrum = queue.download(&queue.upload(&impulse)?.rfft(&queue, [0])?)?;
    assert!(spectrum == [Complex32::from(f32::MAX); 4501]);
    Ok(())
}

#[test]
fn irfft_cuts_or_pads_its_input_and_ignores_what_cannot_be_imaginary() -> Result<()> {
    let (queue, mut random) = start()?;
    for stored in [1, 4, 7, 20] {
        let mut half = queue.download(&complexes::<f32>(&queue, &mut random, &[stored])?)?;
        (half.iter_mut().step_by(6)).for_each(|z| z.im = f32::NAN);
        let whole = Exact::from_shape_fn(vec![12], |at| {
            let z = half.get(at[0].min(12 - at[0])).copied().unwrap_or_default();
            let im = match at[0] {
                0 | 6 => 0.0,
                1..6 => z.im,
                _ => -z.im,
            };
            Complex64::new(z.re.into(), im.into())
        });
        let found = queue.upload(&half)?.irfft(&queue, [0], 12)?;
        assert_close(&queue, &found, &inverse(whole, &[0]));
    }
    Ok(())
}

#[test]
fn empty_arrays_and_no_axes_are_as_in_numpy() -> Result<()> {
    let (queue, mut random) = start()?;
    let empty = DeviceArray::<f32>::zeros(&queue, [0, 10])?;
    assert_eq!(empty.fft(&queue, [1])?.shape(), [0, 10]);
    assert_eq!(empty.rfft(&queue, [1])?.shape(), [0, 6]);
    assert_eq!(empty.irfft(&queue, [1], 19)?.shape(), [0, 19]);
    assert_eq!(queue.download(&empty.irfft(&queue, [0], 2)?)?, [0.0; 20]);
    let x = reals(&queue, &mut random, &[2, 3])?;
    let copy = x.t().fft(&queue, [])?;
    assert_eq!(exact(&queue, &copy.view())?, exact(&queue, &x.t())?);
    Ok(())
}

#[test]
fn bad_axes_and_lengths_are_errors_that_show_the_shape() -> Result<()> {
    let (queue, _) = start()?;
    let x = DeviceArray::<f32>::zeros(&queue, [0, 10])?;
    let no_points = "the transform along axis 0 of the shape [0, 10] has no points";
    let errors = [
        (
            x.fft(&queue, [1, 2]).err(),
            "the shape [0, 10] has no axis 2",
        ),
        (
            x.irfft(&queue, [5], 4).err(),
            "the shape [0, 10] has no axis 5",
        ),
        (x.ifft(&queue, [0]).err(), no_points),
        (x.rfft(&queue, [0, 1]).err(), no_points),
        (x.irfft(&queue, [0], 0).err(), no_points),
        (x.rfft(&queue, []).err(), "needs at least one axis"),
    ];
    for (error, message) in errors {
        let error = error.expect(message);
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(message), "{error}");
    }
    let doubles = DeviceArray::<f64>::zeros(&queue, [0, 10])?.fft(&queue, [1]);
    let refusal = (!has(Need::Doubles)).then_some(ErrorKind::Unsupported);
    assert_eq!(doubles.err().map(|error| error.kind()), refusal);
    Ok(())
}

#[test]
fn a_transform_too_large_for_the_device_is_refused_before_its_tables_are_made() -> Result<()> {
    let (queue, _) = start()?;
    let one = queue.upload(&[Complex32::ONE])?;
    let limit = queue.device().max_alloc_size().min(isize::MAX as u64) as usize;
    // The last result would fit, but not the longer transforms that a factor of 37 takes.
    for len in [usize::MAX / 4, limit / 4 + 1, limit / 4 / 37 * 37] {
        let error = one.irfft(&queue, [0], len).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        let message = error.to_string();
        assert!(
            message.contains(&format!("{len} points")) && message.contains(&limit.to_string()),
            "{message}"
        );
    }
    Ok(())
}

#[kernel]
fn insist(#[each] x: &mut u32) {
    assert!(*x > 0);
}

#[test]
fn tables_that_were_made_behind_a_failure_are_made_again() -> Result<()> {
    let (queue, mut random) = start()?;
    let queue = Queue::new(queue.context())?;
    let x = complexes::<f32>(&queue, &mut random, &[101])?;
    let expected = forward(exact(&queue, &x.view())?, &[0]);
    // The failure cannot be seen until the tables have been made.
    let gate = UserEvent::new(queue.context())?;
    insist(&queue.after([gate.event()]), &mut queue.zeroed(1)?)?;
    x.fft(&queue, [0])?;
    gate.complete()?;
    assert!(queue.finish().is_err());
    assert_close(&queue, &x.fft(&queue, [0])?, &expected);
    Ok(())
}

#[test]
fn a_first_transform_does_not_wait_for_earlier_commands() -> Result<()> {
    let (queue, mut random) = start()?;
    // Its tables are too long for a write that is only queued.
    let x = complexes::<f32>(&queue, &mut random, &[3, 4099])?;
    let expected = forward(exact(&queue, &x.view())?, &[1]);
    let gate = UserEvent::new(queue.context())?;
    let y = x.fft(&queue.after([gate.event()]), [1])?;
    gate.complete()?;
    assert_close(&queue, &y, &expected);
    Ok(())
}

#[test]
fn a_transform_can_be_recorded_before_and_after_its_first_run() -> Result<()> {
    let (queue, mut random) = start()?;
    let mut x = complexes::<f32>(&queue, &mut random, &[101])?;
    for _ in 0..2 {
        let input = exact(&queue, &x.view())?;
        let in_place = |queue: &Queue| x.fft(queue, [0]).and_then(|y| queue.copy(&mut x, &y));
        // SAFETY: the kernels are safe, and nothing else uses `x` during a replay.
        let step = unsafe { CommandBuffer::record(&queue, in_place) }?;
        // This must not take a table that only a replay computes.
        assert_close(&queue, &x.fft(&queue, [0])?, &forward(input.clone(), &[0]));
        step.replay(&queue)?;
        step.replay(&queue)?;
        assert_close(&queue, &x, &forward(input, &[0, 0]));
    }
    Ok(())
}
