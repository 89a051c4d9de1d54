//! Arrays together with the rest: slices, chains, device functions and allocation.

use claret::{ArrayView, DeviceArray};
use claret_algo::prelude::*;
use claret_kernel::device;

use crate::support::queue;

#[device]
fn share(parts: u32) -> u32 {
    600 / parts
}

#[test]
fn a_new_array_and_a_slice_inside_a_buffer_are_operands() -> claret::Result<()> {
    let queue = queue();
    let mut buffer = queue.upload(&[9i32, 9, 9, 1, 2, 3, 4, 9])?;
    let weights = queue.upload(&[0i32, 10, 100])?;
    let slice = buffer.slice(3..7)?;
    let x = ArrayView::new(&slice, claret::array::Layout::new(&[2, 2], &[-2, 1], 2)?)?;
    let weighted = (1 - x.to_owned(queue)? * weights.slice(1..)?).collect(queue)?;
    assert_eq!(queue.download(&weighted)?, [-29, -399, -9, -199]);

    buffer.slice_mut(1..3)?.assign(queue, weights.slice(1..)?)?;
    assert_eq!(queue.download(&buffer)?, [9, 10, 100, 1, 2, 3, 4, 9]);
    Ok(())
}

#[test]
fn a_panic_in_an_assignment_poisons_the_array_until_all_is_assigned() -> claret::Result<()> {
    // On a shared queue, another test's wait could get the failure.
    let queue = &claret::Queue::new(queue().context())?;
    let parts = DeviceArray::upload(queue, [3, 1], &[2u32, 0, 3])?;
    let mut x = DeviceArray::<u32>::zeros(queue, [3, 1000])?;
    x.assign(queue, parts.map(share::on_device))?;
    let error = queue.download(&x).unwrap_err();
    assert!(error.to_string().contains("zero"), "{error}");
    assert!(queue.download(&x).is_err());

    let parts = DeviceArray::upload(queue, [3, 1], &[2u32, 1, 3])?;
    x.assign(queue, parts.map(share::on_device))?;
    assert_eq!(queue.download(&x.index_axis(1, 999)?)?, [300, 600, 200]);
    Ok(())
}

#[test]
fn an_array_keeps_the_methods_of_a_slice() -> claret::Result<()> {
    let queue = queue();
    let mut x = DeviceArray::upload(queue, [2, 2], &[4u32, 1, 3, 2])?;
    assert_eq!((x.len(), x.slice(1..)?.len()), (4, 3));
    assert_eq!(x.iter().zip(&x).map(|(a, b)| a * b).sum(queue)?, 30);
    x.update(queue, |x| x + 1)?;
    x.sort(queue)?;
    assert_eq!(queue.download(&x)?, [2, 3, 4, 5]);
    Ok(())
}

#[test]
fn an_expression_allocates_only_its_result() {
    fake_driver::run(fake_driver::Config::new(), |driver| {
        let queue = &claret::Queue::best().unwrap();
        // The first round builds and checks the kernel. The second is too large for what it left.
        let allocations = [3, 1500].map(|side| {
            let x = DeviceArray::<f32>::zeros(queue, [side, side]).unwrap();
            queue.download(&x).unwrap();
            let before = driver.calls("clCreateBuffer");
            let sum = &x * x.t() + 2.0 * x.index_axis(0, 0).unwrap();
            queue.download(&sum.collect(queue).unwrap()).unwrap();
            driver.calls("clCreateBuffer") - before
        });
        assert_eq!(allocations[1], 1);
    });
}
