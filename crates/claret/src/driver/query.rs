//! The `clGet*Info` functions, each called from one place.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use claret_sys::{self as sys, Core, cl_int, cl_uint};

use crate::base::check;
use crate::{Error, ErrorKind, Result};

/// A query with its object and name filled in. It takes the buffer's size, the buffer, and where to
/// write the size needed.
///
/// Other crates cannot name or call it, which seals [`QueryAnswer`].
pub struct Ask<'a>(pub(crate) &'a dyn Fn(usize, *mut c_void, *mut usize) -> Result<()>);

/// A type that a query's answer can be read as: a number, a raw handle, a `bool`, a `String`, or
/// an array or `Vec` of numbers or handles.
pub trait QueryAnswer: Sized {
    #[doc(hidden)]
    fn read(ask: Ask<'_>) -> Result<Self>;
}

/// An answer of fixed size.
///
/// # Safety
///
/// Every bit pattern must be a value.
pub unsafe trait Plain: Copy {}

macro_rules! plain {
    ($($type:ty),*) => {$(
        // SAFETY: any bits make a number.
        unsafe impl Plain for $type {}
    )*};
}
plain!(u8, i32, u32, i64, u64, isize, usize);
// SAFETY: any bits make a raw pointer.
unsafe impl<T> Plain for *mut T {}
// SAFETY: an array adds no bits of its own.
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

impl<T: Plain> QueryAnswer for T {
    #[inline]
    fn read(Ask(ask): Ask<'_>) -> Result<Self> {
        let mut value = MaybeUninit::<T>::zeroed();
        ask(size_of::<T>(), value.as_mut_ptr().cast(), null_mut())?;
        // SAFETY: what the driver did not write is zero, and any bits make a `T`.
        Ok(unsafe { value.assume_init() })
    }
}

impl<T: Plain> QueryAnswer for Vec<T> {
    fn read(Ask(ask): Ask<'_>) -> Result<Self> {
        let mut size = 0;
        ask(0, null_mut(), &mut size)?;
        let stride = const {
            std::num::NonZero::new(size_of::<T>())
                .expect("an answer has a size")
                .get()
        };
        let mut items = Self::new();
        items
            .try_reserve_exact(size.div_ceil(stride))
            .map_err(|_| {
                let message = format!("the driver announced an answer of {size} bytes");
                Error::new(ErrorKind::Driver, message)
            })?;
        // SAFETY: any bits make a `T`.
        items.resize(size.div_ceil(stride), unsafe { std::mem::zeroed() });
        if size > 0 {
            ask(size, items.as_mut_ptr().cast(), null_mut())?;
        }
        items.truncate(size / stride);
        Ok(items)
    }
}

impl QueryAnswer for bool {
    fn read(ask: Ask<'_>) -> Result<Self> {
        Ok(sys::cl_bool::read(ask)? != 0)
    }
}

impl QueryAnswer for String {
    fn read(ask: Ask<'_>) -> Result<Self> {
        Ok(text(&Vec::read(ask)?))
    }
}

/// A driver's text, which has no stated encoding and ends at its first NUL.
pub(crate) fn text(bytes: &[u8]) -> String {
    let end = bytes
        .iter()
        .position(|&byte| byte == 0)
        .unwrap_or(bytes.len());
    String::from_utf8_lossy(&bytes[..end]).into_owned()
}

macro_rules! queries {
    ($($query:ident: $call:ident($($object:ident: $type:ty),+);)*) => {$(
        /// # Safety
        ///
        /// The handles must be valid, and the query must only write its answer.
        #[inline]
        pub(crate) unsafe fn $query<T: QueryAnswer>(api: &Core, $($object: $type,)+ name: cl_uint) -> Result<T> {
            T::read(Ask(&|size, value, size_out| {
                // SAFETY: the caller vouches for the handles, and `QueryAnswer` for the places.
                let status = unsafe { api.$call($($object,)+ name, size, value, size_out) };
                check(stringify!($call), status)
                    .map_err(|error| error.because(format_args!("query {name:#06X}")))
            }))
        }
    )*};
}

queries! {
    platform: clGetPlatformInfo(platform: sys::cl_platform_id);
    device: clGetDeviceInfo(device: sys::cl_device_id);
    context: clGetContextInfo(context: sys::cl_context);
    queue: clGetCommandQueueInfo(queue: sys::cl_command_queue);
    memory: clGetMemObjectInfo(memory: sys::cl_mem);
    image: clGetImageInfo(image: sys::cl_mem);
    sampler: clGetSamplerInfo(sampler: sys::cl_sampler);
    pipe: clGetPipeInfo(pipe: sys::cl_mem);
    program: clGetProgramInfo(program: sys::cl_program);
    build: clGetProgramBuildInfo(program: sys::cl_program, device: sys::cl_device_id);
    kernel: clGetKernelInfo(kernel: sys::cl_kernel);
    kernel_arg: clGetKernelArgInfo(kernel: sys::cl_kernel, index: cl_uint);
    work_group: clGetKernelWorkGroupInfo(kernel: sys::cl_kernel, device: sys::cl_device_id);
    event: clGetEventInfo(event: sys::cl_event);
    profile: clGetEventProfilingInfo(event: sys::cl_event);
}

/// More than any machine has, so that a wild count cannot exhaust memory.
pub(crate) const MOST_HANDLES: cl_uint = 1 << 16;

/// Runs a C function that lists handles, first for their count. `none` is its code for no handle.
pub(crate) fn handles<T>(
    call: &str,
    none: Option<cl_int>,
    list: impl Fn(cl_uint, *mut *mut T, *mut cl_uint) -> cl_int,
) -> Result<Vec<*mut T>> {
    let mut count = 0;
    let status = list(0, null_mut(), &mut count);
    if Some(status) == none {
        return Ok(Vec::new());
    }
    check(call, status)?;
    count = count.min(MOST_HANDLES);
    let mut handles = vec![null_mut(); count as usize];
    if count > 0 {
        check(call, list(count, handles.as_mut_ptr(), null_mut()))?;
    }
    handles.retain(|handle| !handle.is_null());
    Ok(handles)
}

/// The keys and values of a property list, which ends at a key of 0.
pub(crate) fn pairs<T: Copy + Default + PartialEq>(list: Vec<T>) -> Vec<(T, T)> {
    let pairs = list.chunks_exact(2).map(|pair| (pair[0], pair[1]));
    pairs.take_while(|(key, _)| *key != T::default()).collect()
}
