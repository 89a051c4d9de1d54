//! CLBlast, loaded at run time, on buffers that claret lends it.

use std::ffi::c_int;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use claret::sys::{cl_command_queue, cl_event, cl_mem};
use claret::{Queue, Slice};
use libloading::Library;

use crate::trial::Absent;

const ROW_MAJOR: c_int = 101;
const NOT_TRANSPOSED: c_int = 111;

/// It keeps built programs until the process ends, so it stays loaded.
// SAFETY: loading CLBlast runs nothing but its own initialisers.
static LIBRARY: LazyLock<Result<Library, libloading::Error>> =
    LazyLock::new(|| unsafe { Library::new("libclblast.so.1") });

/// `CLBlastSgemm` or `CLBlastDgemm`. Each matrix is a buffer, an offset and a row pitch.
#[rustfmt::skip]
type Function<T> = unsafe extern "C" fn(
    c_int, c_int, c_int, usize, usize, usize,
    T, cl_mem, usize, usize, cl_mem, usize, usize,
    T, cl_mem, usize, usize,
    *mut cl_command_queue, *mut cl_event,
) -> c_int;

/// Multiplies the first factor, which is `m` by `k`, by the second, into `c`.
pub fn multiply<T: super::Float>(
    queue: &Queue,
    c: &mut Slice<T>,
    [a, b]: [&Slice<T>; 2],
    [m, n, k]: [usize; 3],
) -> Result<()> {
    let library = LIBRARY.as_ref().map_err(|why| Absent(why.to_string()))?;
    let name = if size_of::<T>() == 4 {
        b"CLBlastSgemm"
    } else {
        b"CLBlastDgemm"
    };
    // SAFETY: this is its type in clblast_c.h, and `T` is `f32` or `f64`.
    let function = unsafe { library.get::<Function<T>>(name) }?;
    ensure!(
        [a.len(), b.len(), c.len()] == [m * k, k * n, m * n],
        "the matrices have other sizes"
    );
    // SAFETY: the handles are lent for this queue, and hold matrices of these sizes.
    #[rustfmt::skip]
    let call = |a, b, c| unsafe {
        function(
            ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, m, n, k,
            T::ONE, a, 0, k, b, 0, n,
            T::ZERO, c, 0, n,
            &mut queue.as_raw(), std::ptr::null_mut(),
        )
    };
    let status = queue.lend(a, |a| {
        queue.lend(b, |b| queue.lend_mut(c, |c| call(a, b, c)))
    })???;
    ensure!(status == 0, "CLBlast failed with status {status}");
    Ok(())
}
