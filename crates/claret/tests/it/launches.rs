//! Every launch here passes arguments that match its kernel, with an item for each element.
#![allow(clippy::undocumented_unsafe_blocks)]

use claret::{Access, Argument, Buffer, ErrorKind, Local, Shape};
use skips::{Need, lacks};

use crate::common::{assert_error, kernel, queue};

#[test]
fn each_launch_sees_its_own_arguments() {
    let queue = queue();
    let add = kernel(&queue, "add");
    let mut buffers = [queue.zeroed::<u32>(4).unwrap(), queue.zeroed(4).unwrap()];
    for (which, value) in [(0, 1u32), (0, 1), (1, 1), (1, 10), (0, 10), (0, 100)] {
        unsafe { add.launch(&queue, 4, (&mut buffers[which], value)) }.unwrap();
    }
    assert_eq!(
        buffers.map(|buffer| queue.download(&buffer).unwrap()),
        [[112; 4], [11; 4]]
    );
}

#[test]
fn a_new_buffer_at_a_freed_handle_is_set_again() {
    let queue = queue();
    queue.context().pool().set_limit(0);
    let add = kernel(&queue, "add");
    for _ in 0..50 {
        let mut buffer = queue.zeroed::<u32>(4).unwrap();
        unsafe { add.launch(&queue, 4, (&mut buffer, 3u32)) }.unwrap();
        assert_eq!(queue.download(&buffer).unwrap(), [3; 4]);
    }
}

#[test]
fn local_memory_that_fits_only_piece_by_piece_is_refused() {
    let queue = queue();
    let half = queue.device().local_mem_size() as usize / 2;
    let source = "kernel void k(global char *x, local char *a, local char *b) {
        local char own[OWN];
        own[x[0]] = a[x[1]] = b[x[2]] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        x[0] = own[x[3]];
    }";
    let program = claret::Program::builder()
        .text("k.cl", source)
        .define("OWN", half);
    let kernel = program.build(queue.context()).unwrap().kernel("k").unwrap();
    let mut x = queue.zeroed::<i8>(4).unwrap();
    let counts_own = kernel.local_mem_size(queue.device()).unwrap() >= half as u64;
    let mut launch = |bytes| {
        let arguments = (&mut x, Local::<i8>::new(bytes), Local::<i8>::new(bytes));
        unsafe { kernel.launch(&queue, 1, arguments) }.and_then(|()| queue.finish())
    };
    assert_error(launch(half + 1), ErrorKind::OutOfMemory, &["local memory"]);
    // A GPU's driver is left to count the kernel's own.
    if !counts_own && queue.device().is_cpu() {
        skips::skip!("local memory, which PoCL 5 and 6 do not count");
    } else if queue.device().is_cpu() {
        assert_error(launch(half), ErrorKind::OutOfMemory, &["local memory"]);
    }
    launch(16).unwrap();
    assert_eq!(queue.download(&x).unwrap()[0], 1);
}

#[test]
fn windows_of_odd_lengths_and_commands_on_their_buffer_see_each_other() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let (add, step) = (kernel(&queue, "add"), queue.device().base_alignment() / 4);
    let mut expected = vec![0u32; 150 * step + 3];
    let mut table = queue.upload(&expected).unwrap();
    for window in 0..150 {
        let range = window * step..window * step + step + 3;
        let mut slice = table.slice_mut(range.clone()).unwrap();
        unsafe { add.launch(&queue, step + 3, (&mut slice, 1u32)) }.unwrap();
        assert_eq!(slice.object().unwrap().size().unwrap(), 4 * (step + 3));
        expected[range.clone()].iter_mut().for_each(|sum| *sum += 1);
        expected[range.end - 1] = 7;
        queue
            .fill(&mut slice.slice_mut(step + 2..).unwrap(), 7)
            .unwrap();
        queue.finish().unwrap();
    }
    assert_eq!(queue.download(&table).unwrap(), expected);
}

#[test]
fn items_have_their_ids_in_one_to_three_dimensions() {
    if lacks(Need::GroupsOf(64)) {
        return;
    }
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let ids = kernel(&queue, "ids");
    for (shape, expected) in [
        (Shape::items(3), vec![0, 1, 2]),
        (
            Shape::items([2, 2]).offset([1, 2]),
            vec![201, 202, 301, 302],
        ),
        (
            Shape::groups([1, 1, 2], [2, 1, 1]).unwrap(),
            vec![0, 1, 10000, 10001],
        ),
    ] {
        let mut out = queue.zeroed::<u32>(expected.len()).unwrap();
        unsafe { ids.launch(&queue, shape, (&mut out,)) }.unwrap();
        assert_eq!(queue.download(&out).unwrap(), expected);
    }
}

#[test]
fn local_memory_is_shared_within_a_group() {
    if lacks(Need::GroupsOf(64)) {
        return;
    }
    let queue = queue();
    let mut x = queue.upload(&[1u32, 2, 3, 4]).unwrap();
    let reverse = kernel(&queue, "reverse_groups");
    unsafe {
        reverse.launch(
            &queue,
            Shape::items(4).group(2),
            (&mut x, Local::<u32>::new(2)),
        )
    }
    .unwrap();
    assert_eq!(queue.download(&x).unwrap(), [2, 1, 4, 3]);
    let too_much = unsafe { reverse.launch(&queue, 4, (&mut x, Local::<u32>::new(usize::MAX))) };
    assert_error(
        too_much,
        ErrorKind::OutOfMemory,
        &["local memory", &queue.device().local_mem_size().to_string()],
    );
}

#[test]
fn aligned_slices_are_pointers_and_any_slice_has_a_base() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let step = queue.device().base_alignment() / 4;
    let mut x = queue.filled(1u32, 2 * step).unwrap();
    let (front, back) = x.split_at_mut(step).unwrap();
    unsafe { kernel(&queue, "add_from").launch(&queue, step, (back, &front)) }.unwrap();
    let odd = x.slice_mut(1..2).unwrap();
    let arguments = (
        Argument::base(&odd, Access::Overwrite),
        odd.offset() as u64,
        9u32,
    );
    unsafe { kernel(&queue, "set_at").launch(&queue, 1, arguments) }.unwrap();
    let misaligned = unsafe { kernel(&queue, "add").launch(&queue, 1, (odd, 1u32)) };
    assert_error(
        misaligned,
        ErrorKind::InvalidInput,
        &["argument 0", "byte 4", &(4 * step).to_string()],
    );
    let mut expected = [vec![1; step], vec![2; step]].concat();
    expected[1] = 9;
    assert_eq!(queue.download(&x).unwrap(), expected);
}

#[test]
fn none_and_an_empty_buffer_are_null() {
    let queue = queue();
    let is_null = kernel(&queue, "is_null");
    let (mut out, empty, full) = (
        queue.zeroed::<u32>(1).unwrap(),
        queue.zeroed(0).unwrap(),
        queue.zeroed(1).unwrap(),
    );
    for (x, expected) in [
        (None::<&Buffer<u32>>, 1),
        (Some(&full), 0),
        (Some(&empty), 1),
    ] {
        unsafe { is_null.launch(&queue, 1, (&mut out, x)) }.unwrap();
        assert_eq!(queue.download(&out).unwrap(), [expected]);
    }
}

#[test]
fn an_empty_launch_does_nothing_and_still_has_an_event() {
    let queue = queue();
    let mut x = queue.upload(&[5u32]).unwrap();
    let add = kernel(&queue, "add");
    queue
        .record(|queue| unsafe { add.launch(queue, [3, 0], (&mut x, 1u32)) })
        .unwrap()
        .wait()
        .unwrap();
    assert_eq!(queue.download(&x).unwrap(), [5]);
}

#[test]
fn a_bad_launch_names_the_kernel_and_the_figures() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let add = kernel(&queue, "add");
    let limit = add.max_work_group_size(queue.device()).unwrap();
    // NVIDIA's driver takes groups past the kernel's limit, up to the device's.
    let too_many = 2 * queue.device().max_work_group_size();
    let mut x = queue.zeroed::<u32>(too_many).unwrap();
    let mut foreign = crate::common::queue().zeroed::<u32>(1).unwrap();
    unsafe {
        assert_error(
            add.launch(&queue, 1, (&mut x,)),
            ErrorKind::InvalidInput,
            &["`add`", "takes 2", "given 1"],
        );
        assert_error(
            add.launch(&queue, 1, (&mut x, 1u64)),
            ErrorKind::Driver,
            &["argument 1", "8 bytes"],
        );
        assert_error(
            add.launch(&queue, 1, (&mut foreign, 1u32)),
            ErrorKind::WrongContext,
            &["argument 0"],
        );
        let mut launch = |shape: Shape| add.launch(&queue, shape, (&mut x, 1u32));
        assert_error(
            launch(Shape::items([2, 2]).group(2)),
            ErrorKind::InvalidInput,
            &["dimensions"],
        );
        assert_error(
            launch(Shape::items(2).group(0)),
            ErrorKind::InvalidInput,
            &["no items"],
        );
        assert_error(
            launch(Shape::items(2).offset(usize::MAX)),
            ErrorKind::InvalidInput,
            &["ids"],
        );
        let figures = [format!("{} items", too_many), format!("allows {limit}")];
        assert_error(
            launch(Shape::groups(1, too_many).unwrap()),
            ErrorKind::Driver,
            &[&figures[0], &figures[1]],
        );
    }
    assert_error(
        Shape::rounded_up(usize::MAX, 2),
        ErrorKind::InvalidInput,
        &["too many"],
    );
    assert_eq!(queue.download(&x).unwrap(), vec![0; too_many]);
}

#[test]
fn threads_that_share_a_kernel_do_not_mix_their_arguments() {
    let queue = queue();
    let add = kernel(&queue, "add");
    std::thread::scope(|scope| {
        for value in 1..=4u32 {
            let (queue, add) = (&queue, &add);
            scope.spawn(move || {
                let mut x = queue.zeroed::<u32>(4).unwrap();
                for _ in 0..300 {
                    unsafe { add.launch(queue, 4, (&mut x, value)) }.unwrap();
                }
                assert_eq!(queue.download(&x).unwrap(), [300 * value; 4]);
            });
        }
    });
}

/// NVIDIA's driver crashes unless overlapping sub-buffers are released the newest first.
#[test]
fn any_number_of_overlapping_slices_can_be_arguments() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let queue = queue();
    let (add, step) = (kernel(&queue, "add"), queue.device().base_alignment() / 4);
    for windows in [3, 200] {
        let mut x = queue.zeroed::<u32>((windows + 1) * step).unwrap();
        for start in (0..windows).map(|window| window * step) {
            let window = x.slice_mut(start..start + 2 * step).unwrap();
            unsafe { add.launch(&queue, 2 * step, (window, 1u32)) }.unwrap();
        }
        let expected = [vec![1; step], vec![2; (windows - 1) * step], vec![1; step]].concat();
        assert_eq!(queue.download(&x).unwrap(), expected);
    }
}

/// The kernel `add`, after its first launch of `items`, which on PoCL flushes the queue.
fn warm_add(queue: &claret::Queue, items: usize) -> claret::Kernel {
    let (add, mut x) = (kernel(queue, "add"), queue.zeroed::<u32>(items).unwrap());
    unsafe { add.launch(queue, items, (&mut x, 1u32)) }.unwrap();
    queue.finish().unwrap();
    drop(x);
    queue.context().pool().clear();
    add
}

#[test]
fn sub_buffers_outlive_their_commands() {
    fake_driver::run(fake_driver::Config::new().delayed(), |driver| {
        let queue = queue();
        let step = queue.device().base_alignment() / 4;
        let add = warm_add(&queue, 2 * step);
        let mut x = queue.zeroed::<u32>(101 * step).unwrap();
        let releases = driver.calls("clReleaseMemObject");
        for start in (0..100).map(|window| window * step) {
            let window = x.slice_mut(start..start + 2 * step).unwrap();
            unsafe { add.launch(&queue, 2 * step, (window, 1u32)) }.unwrap();
        }
        assert_eq!(driver.calls("clReleaseMemObject"), releases);
        drop(x);
        assert_eq!(queue.context().pool().stats().idle_buffers, 0);
    });
}

#[test]
fn a_buffer_that_is_never_idle_keeps_a_bounded_number_of_sub_buffers() {
    fake_driver::run(fake_driver::Config::new().delayed(), |driver| {
        let queue = queue();
        let step = queue.device().base_alignment() / 4;
        let add = warm_add(&queue, step);
        let releases = driver.calls("clReleaseMemObject");
        let mut x = queue.zeroed::<u32>(2500 * step).unwrap();
        let mut add_to_rows = |rows: usize| {
            for start in (0..rows).map(|row| row * step) {
                let row = x.slice_mut(start..start + step).unwrap();
                unsafe { add.launch(&queue, step, (row, 1u32)) }.unwrap();
            }
        };
        add_to_rows(1);
        // On PoCL 7 the first comes after one that covers the whole buffer.
        let first = driver.calls("clCreateSubBuffer");
        (0..2).for_each(|_| add_to_rows(100));
        assert_eq!(driver.calls("clCreateSubBuffer"), first + 99);
        add_to_rows(2500);
        let alive =
            driver.calls("clCreateSubBuffer") + releases - driver.calls("clReleaseMemObject");
        assert!(alive <= 1024, "{alive} sub-buffers are alive");
        let expected = [vec![4; step], vec![3; 99 * step], vec![1; 2400 * step]].concat();
        assert!(queue.download(&x).unwrap() == expected);
    });
}
