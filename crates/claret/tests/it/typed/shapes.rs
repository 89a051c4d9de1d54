use claret::{Buffer, Queue, Shape};
use skips::{Need, lacks};

use super::{assert_refused, queue};

claret::kernels! {
    unsafe extern source(r"
        kernel void report(global uint *out) {
            bool is_first = true;
            for (int d = 0; d < 3; d++) is_first &= get_global_id(d) == get_global_offset(d);
            for (int d = 0; is_first && d < 3; d++) {
                out[d] = get_global_size(d);
                out[3 + d] = get_local_size(d);
                out[6 + d] = get_global_offset(d);
            }
        }
        kernel __attribute__((reqd_work_group_size(2, 1, 1))) void in_pairs(global uint *out) {
            if (get_global_id(0) == 0) *out = get_global_size(0);
        }
    ") {
        #[link_name = "report"]
        safe fn exact(out: &mut [u32], #[host] n: i64) where items = n, out.len() == 9;

        #[link_name = "report"]
        safe fn rounded(out: &mut [u32], #[host] n: usize)
            where items >= [n, 3], group = [4, 2], offset = [n * 2, 1], out.len() == 9;

        #[link_name = "report"]
        safe fn grouped(out: &mut [u32], #[host] n: usize, #[host] width: usize)
            where groups = [n, 2, 3], group = [width, 1, 2], out.len() == 9;

        #[link_name = "report"]
        safe fn open(out: &mut [u32]) where items >= [37, 5], out.len() == 9;

        safe fn in_pairs(out: &mut [u32]) where items >= 5, out.len() == 9;
    }
}

/// The global size, group size and offset that a launch had.
fn observe(
    queue: &Queue,
    launch: impl FnOnce(&mut Buffer<u32>) -> claret::Result<()>,
) -> claret::Result<Vec<u32>> {
    let mut out = queue.zeroed(9)?;
    launch(&mut out)?;
    queue.download(&out)
}

#[test]
fn a_declared_shape_is_what_the_kernel_sees() -> claret::Result<()> {
    if lacks(Need::GroupsOf(64)) {
        return Ok(());
    }
    if lacks(Need::Version(1, 1)) {
        return Ok(());
    }
    let q = &queue();
    assert_eq!(observe(q, |out| exact(q, out, 7))?[..3], [7, 1, 1]);
    assert_eq!(observe(q, |out| exact(q, out, 0))?, [0; 9]);
    assert_eq!(
        observe(q, |out| rounded(q, out, 5))?,
        [8, 4, 1, 4, 2, 1, 10, 1, 0]
    );
    assert_eq!(
        observe(q, |out| grouped(q, out, 5, 3))?,
        [15, 2, 6, 3, 1, 2, 0, 0, 0]
    );
    Ok(())
}

#[test]
fn an_open_group_is_chosen_to_fit_and_can_be_set() -> claret::Result<()> {
    if lacks(Need::GroupsOf(64)) {
        return Ok(());
    }
    let q = &queue();
    let seen = observe(q, |out| open(q, out))?;
    assert_eq!(
        seen[..2],
        [
            37u32.next_multiple_of(seen[3]),
            5u32.next_multiple_of(seen[4])
        ]
    );
    assert_eq!(observe(q, |out| in_pairs(q, out))?[0], 6);
    let kernel = OpenKernel::new(q)?.with_group([10, 2]);
    assert_eq!(
        observe(q, |out| kernel.launch(q, out))?[..6],
        [40, 6, 1, 10, 2, 1]
    );
    Ok(())
}

#[test]
fn a_chosen_group_never_changes_an_exact_shape() -> claret::Result<()> {
    if lacks(Need::GroupsOf(64)) {
        return Ok(());
    }
    let q = &queue();
    let kernel = ExactKernel::new(q)?.with_group(4);
    assert_eq!(
        observe(q, |out| kernel.launch(q, out, 8))?[..4],
        [8, 1, 1, 4]
    );
    assert_refused(observe(q, |out| kernel.launch(q, out, 7)), &["7", "4"]);
    let kernel = kernel.with_group([2, 2]);
    assert_refused(
        observe(q, |out| kernel.launch(q, out, 8)),
        &["[2, 2, 1]", "1 dimension"],
    );
    Ok(())
}

#[test]
fn a_shape_that_overflows_is_an_error() {
    let q = &queue();
    assert_refused(
        observe(q, |out| exact(q, out, -1)),
        &["`exact`", "number of items", "is -1"],
    );
    assert_refused(
        observe(q, |out| rounded(q, out, usize::MAX)),
        &["`rounded`", "offset"],
    );
    assert_refused(
        observe(q, |out| grouped(q, out, usize::MAX, 2)),
        &["cannot launch `report`"],
    );
    assert_refused(
        observe(q, |out| grouped(q, out, 1, 0)),
        &["cannot launch `report`"],
    );
}

#[test]
fn another_shape_keeps_the_conditions() -> claret::Result<()> {
    if lacks(Need::GroupsOf(64)) {
        return Ok(());
    }
    let q = &queue();
    let kernel = ExactKernel::new(q)?;
    let shape = Shape::items([2, 3]).group([1, 3]);
    // SAFETY: over any shape, one item writes nine elements.
    let launch =
        |out: &mut claret::Slice<u32>| unsafe { kernel.launch_with_shape(q, shape, out, 0) };
    assert_eq!(observe(q, |out| launch(out))?[..6], [2, 3, 1, 1, 3, 1]);
    assert_refused(launch(&mut q.zeroed(8)?), &["out.len() = 8"]);
    Ok(())
}

#[test]
fn local_memory_past_the_limit_is_refused_by_its_total() -> claret::Result<()> {
    claret::kernels! {
        unsafe extern source("kernel void hungry(local uchar *a, local uchar *b) { *a = *b = 1; }") {
            safe fn hungry(#[host] bytes: u64, a: claret::Local<u8> = bytes, b: claret::Local<u8> = bytes)
                where items = 1, group = 1, bytes > 0;
        }
    }
    let queue = queue();
    let limit = queue.device().local_mem_size();
    hungry(&queue, limit / 4)?;
    assert_refused(
        hungry(&queue, limit),
        &["`hungry`", &(2 * limit).to_string()],
    );
    queue.finish()
}
