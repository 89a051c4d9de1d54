//! What the tests share.

use std::fmt::Debug;

use claret::{Error, ErrorKind, Kernel, Program, Queue, sys};
use fake_driver::Config;
use skips::{Need, supported};

const KERNELS: &str = "
kernel void add(global uint *x, uint value) { x[get_global_id(0)] += value; }
kernel void add_from(global uint *x, global const uint *y) { x[get_global_id(0)] += y[get_global_id(0)]; }
kernel void set_at(global uint *x, ulong offset, uint value) { x[offset + get_global_id(0)] = value; }
kernel void is_null(global uint *out, global const uint *x) { out[0] = x == 0; }
kernel void ids(global uint *x) {
    size_t i = get_global_id(0) - get_global_offset(0), j = get_global_id(1) - get_global_offset(1);
    size_t k = get_global_id(2) - get_global_offset(2);
    x[(k * get_global_size(1) + j) * get_global_size(0) + i] =
        get_global_id(0) + 100 * get_global_id(1) + 10000 * get_global_id(2);
}
kernel void reverse_groups(global uint *x, local uint *shared) {
    size_t i = get_local_id(0);
    shared[i] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = shared[get_local_size(0) - 1 - i];
}
";

/// A queue in a context of its own.
pub fn queue() -> Queue {
    Queue::best().unwrap()
}

/// A driver that claret takes for NVIDIA's.
pub fn nvidia() -> Config {
    Config::new()
        .answer(sys::CL_PLATFORM_NAME, b"NVIDIA CUDA\0")
        .with_extension("cl_nv_compiler_options")
}

/// One of the tests' common kernels. They are one program, so that it is compiled once.
pub fn kernel(queue: &Queue, name: &str) -> Kernel {
    let builder = Program::builder().text("common.cl", KERNELS).shared();
    builder
        .build(queue.context())
        .unwrap()
        .kernel(name)
        .unwrap()
}

/// Asserts that `result` is an error of `kind` whose message has all of `words`.
#[track_caller]
pub fn assert_error<T: Debug, E: Into<Error> + Debug>(
    result: Result<T, E>,
    kind: ErrorKind,
    words: &[&str],
) {
    let error: Error = result.unwrap_err().into();
    assert_eq!(error.kind(), kind, "{error}");
    for word in words {
        assert!(
            error.to_string().contains(word),
            "{word:?} is not in: {error}"
        );
    }
}

/// Numbers in which a misplaced block shows.
pub fn pattern(len: usize) -> Vec<u32> {
    (0..len as u32)
        .map(|index| index.wrapping_mul(0x9E37_79B9) | 1)
        .collect()
}

/// An out-of-order queue beside `queue`, if the device has them.
pub fn out_of_order(queue: &Queue) -> Option<Queue> {
    supported(
        Need::OutOfOrderQueues,
        Queue::builder(queue.context()).out_of_order().build(),
    )
}

/// Whether claret must refuse a struct by value that is aligned to more than 4 bytes.
pub fn garbles_aligned_structs(queue: &Queue) -> bool {
    cfg!(target_arch = "x86") && queue.device().platform().name() == "Portable Computing Language"
}
