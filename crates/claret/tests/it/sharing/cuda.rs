//! Real external memory, exported by CUDA's driver.

use std::ffi::c_void;
use std::os::fd::{FromRawFd, OwnedFd};

use claret::info::ExternalMemoryType;
use claret::sharing::external;
use skips::skip;

use super::BOTH;
use crate::common::{pattern, queue};

/// Calls a function of CUDA's driver, and expects success.
macro_rules! cuda {
    ($library:ident.$name:ident($($argument:expr => $type:ty),*)) => {{
        let function = libc::dlsym($library, concat!(stringify!($name), "\0").as_ptr().cast());
        assert!(!function.is_null(), stringify!($name));
        let function = std::mem::transmute::<*mut c_void, unsafe extern "C" fn($($type),*) -> i32>(function);
        assert_eq!(function($($argument),*), 0, stringify!($name));
    }};
}

/// `CUmemAllocationProp`: pinned memory on device 0 that can be exported as a descriptor.
#[repr(C, align(8))]
struct Exportable([u32; 8]);

#[test]
fn memory_from_cuda_is_shared_both_ways_on_the_real_driver() {
    const SIZE: usize = 2 << 20;
    let queue = queue();
    // SAFETY: the name is a C string.
    let driver = unsafe { libc::dlopen(c"libcuda.so.1".as_ptr(), libc::RTLD_NOW) };
    if driver.is_null()
        || !queue
            .device()
            .has_extension("cl_khr_external_memory_opaque_fd")
    {
        return skip!("no memory from CUDA");
    }
    let mut data = pattern(SIZE / 4);
    let (mut context, mut handle, mut address, mut descriptor) = (0usize, 0u64, 0u64, -1i32);
    let (exportable, read_and_write) = (Exportable([1, 1, 1, 0, 0, 0, 0, 0]), [1u32, 0, 3]);
    // SAFETY: these are the signatures of CUDA's driver, and each side waits for the other.
    unsafe {
        cuda!(driver.cuInit(0 => u32));
        cuda!(driver.cuDevicePrimaryCtxRetain(&mut context => *mut usize, 0 => i32));
        cuda!(driver.cuCtxSetCurrent(context => usize));
        cuda!(driver.cuMemCreate(&mut handle => *mut u64, SIZE => usize, &exportable => *const Exportable, 0 => u64));
        cuda!(driver.cuMemAddressReserve(&mut address => *mut u64, SIZE => usize, 0 => usize, 0 => u64, 0 => u64));
        cuda!(driver.cuMemMap(address => u64, SIZE => usize, 0 => usize, handle => u64, 0 => u64));
        cuda!(driver.cuMemSetAccess(address => u64, SIZE => usize, &read_and_write => *const [u32; 3], 1 => usize));
        cuda!(driver.cuMemcpyHtoD_v2(address => u64, data.as_ptr() => *const u32, SIZE => usize));
        cuda!(driver.cuCtxSynchronize());
        cuda!(driver.cuMemExportToShareableHandle(&mut descriptor => *mut i32, handle => u64, 1 => u32, 0 => u64));

        let (kind, descriptor) = (
            ExternalMemoryType::OPAQUE_FD,
            OwnedFd::from_raw_fd(descriptor),
        );
        let mut shared =
            external::buffer::<u32>(queue.context(), kind, descriptor, data.len(), BOTH).unwrap();
        let acquired = queue.acquire((&shared,)).unwrap();
        assert!(queue.download(&shared).unwrap() == data);
        queue.fill(&mut shared, 7).unwrap();
        acquired.release().unwrap();

        cuda!(driver.cuCtxSetCurrent(context => usize));
        cuda!(driver.cuMemcpyDtoH_v2(data.as_mut_ptr() => *mut u32, address => u64, SIZE => usize));
    }
    assert!(data.iter().all(|&value| value == 7));
}
