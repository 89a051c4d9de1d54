//! A context and a queue, and the calls that most tests make.

use std::cell::RefCell;
use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use claret_sys::*;
use fake_driver::Driver;

pub fn cl() -> &'static Core {
    load().unwrap()
}

#[track_caller]
pub fn ok(status: cl_int) {
    assert_eq!(Status(status), Status(CL_SUCCESS));
}

pub fn made<T>(create: impl FnOnce(*mut cl_int) -> T) -> Result<T, cl_int> {
    let mut status = 1;
    let made = create(&mut status);
    if status == CL_SUCCESS {
        Ok(made)
    } else {
        Err(status)
    }
}

type Query<H> = unsafe fn(&Core, H, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

pub fn info<H: Copy>(query: Query<H>, object: H, name: cl_uint) -> Result<Vec<u8>, cl_int> {
    let (mut bytes, mut size) = (vec![0; 1 << 16], 0);
    match unsafe {
        query(
            cl(),
            object,
            name,
            bytes.len(),
            bytes.as_mut_ptr().cast(),
            &mut size,
        )
    } {
        CL_SUCCESS => Ok(bytes[..size].to_vec()),
        status => Err(status),
    }
}

pub fn status_of(event: cl_event) -> cl_int {
    let bytes = info(
        Core::clGetEventInfo,
        event,
        CL_EVENT_COMMAND_EXECUTION_STATUS,
    )
    .unwrap();
    cl_int::from_ne_bytes(bytes.try_into().unwrap())
}

pub fn wait(event: cl_event) -> cl_int {
    unsafe { cl().clWaitForEvents(1, &event) }
}

#[track_caller]
pub fn assert_violation(driver: &Driver, words: &str) {
    let violations = driver.take_violations();
    assert!(
        matches!(&violations[..], [one] if one.contains(words)),
        "{violations:?}"
    );
}

type Release<T> = unsafe fn(&Core, *mut T) -> cl_int;

pub struct Rig {
    pub platform: cl_platform_id,
    pub device: cl_device_id,
    pub context: cl_context,
    pub queue: cl_command_queue,
    releases: RefCell<Vec<Box<dyn FnOnce()>>>,
}

impl Rig {
    pub fn new() -> Self {
        Self::with_properties(&[])
    }

    pub fn with_properties(extra: &[isize]) -> Self {
        let (mut platform, mut device) = (null_mut(), null_mut());
        ok(unsafe { cl().clGetPlatformIDs(1, &mut platform, null_mut()) });
        ok(unsafe {
            cl().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut())
        });
        let properties = [&[CL_CONTEXT_PLATFORM, platform as isize], extra, &[0]].concat();
        let context = made(|status| unsafe {
            cl().clCreateContext(properties.as_ptr(), 1, &device, None, null_mut(), status)
        });
        let mut rig = Self {
            platform,
            device,
            context: context.unwrap(),
            queue: null_mut(),
            releases: RefCell::default(),
        };
        rig.own(rig.context, Core::clReleaseContext);
        rig.queue = rig.another_queue();
        rig
    }

    /// Releases `handle` with the rig.
    pub fn own<T: 'static>(&self, handle: *mut T, release: Release<T>) -> *mut T {
        self.releases
            .borrow_mut()
            .push(Box::new(move || ok(unsafe { release(cl(), handle) })));
        handle
    }

    pub fn another_queue(&self) -> cl_command_queue {
        let queue = made(|status| unsafe {
            cl().clCreateCommandQueue(self.context, self.device, 0, status)
        });
        self.own(queue.unwrap(), Core::clReleaseCommandQueue)
    }

    pub fn extensions(&self) -> Extensions {
        unsafe { Extensions::load(cl(), self.platform) }
    }

    pub fn unowned_buffer(&self, size: usize) -> Result<cl_mem, cl_int> {
        made(|status| unsafe { cl().clCreateBuffer(self.context, 0, size, null_mut(), status) })
    }

    /// A buffer of four bytes, each `value`.
    pub fn buffer(&self, value: u8) -> cl_mem {
        let mut bytes = [value; 4];
        let buffer = made(|status| unsafe {
            cl().clCreateBuffer(
                self.context,
                CL_MEM_COPY_HOST_PTR,
                4,
                bytes.as_mut_ptr().cast(),
                status,
            )
        });
        self.own(buffer.unwrap(), Core::clReleaseMemObject)
    }

    /// Enqueues a write of four bytes, and gives its event.
    pub fn write(
        &self,
        queue: cl_command_queue,
        buffer: cl_mem,
        bytes: &'static [u8; 4],
        after: &[cl_event],
    ) -> Result<cl_event, cl_int> {
        let (mut event, list) = (null_mut(), after.first().map_or(null(), |_| after.as_ptr()));
        match unsafe {
            cl().clEnqueueWriteBuffer(
                queue,
                buffer,
                CL_FALSE,
                0,
                4,
                bytes.as_ptr().cast(),
                after.len() as u32,
                list,
                &mut event,
            )
        } {
            CL_SUCCESS => Ok(self.own(event, Core::clReleaseEvent)),
            status => Err(status),
        }
    }

    pub fn read(&self, buffer: cl_mem) -> Result<[u8; 4], cl_int> {
        let mut bytes = [0; 4];
        match unsafe {
            cl().clEnqueueReadBuffer(
                self.queue,
                buffer,
                CL_TRUE,
                0,
                4,
                bytes.as_mut_ptr().cast(),
                0,
                null(),
                null_mut(),
            )
        } {
            CL_SUCCESS => Ok(bytes),
            status => Err(status),
        }
    }

    pub fn program(&self, source: &CStr) -> cl_program {
        let program = made(|status| unsafe {
            cl().clCreateProgramWithSource(self.context, 1, &mut source.as_ptr(), null(), status)
        });
        self.own(program.unwrap(), Core::clReleaseProgram)
    }

    /// Builds `program`, and gives its only kernel.
    pub fn kernel(&self, program: cl_program) -> Result<cl_kernel, cl_int> {
        let mut kernel = null_mut();
        match unsafe { cl().clBuildProgram(program, 0, null(), null(), None, null_mut()) } {
            CL_SUCCESS => {
                ok(unsafe { cl().clCreateKernelsInProgram(program, 1, &mut kernel, null_mut()) })
            }
            status => return Err(status),
        }
        Ok(self.own(kernel, Core::clReleaseKernel))
    }

    /// A kernel that sets each item's byte of `buffer` to the size of its group.
    pub fn group_size_kernel(&self, buffer: cl_mem) -> cl_kernel {
        let source =
            c"kernel void k(global uchar* out) { out[get_global_id(0)] = get_local_size(0); }";
        let kernel = self.kernel(self.program(source)).unwrap();
        ok(unsafe {
            cl().clSetKernelArg(kernel, 0, size_of::<cl_mem>(), (&raw const buffer).cast())
        });
        kernel
    }

    pub fn launch(&self, kernel: cl_kernel, items: usize, group: Option<usize>) -> cl_int {
        let group = group.as_ref().map_or(null(), |group| group);
        unsafe {
            cl().clEnqueueNDRangeKernel(
                self.queue,
                kernel,
                1,
                null(),
                &items,
                group,
                0,
                null(),
                null_mut(),
            )
        }
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            ok(unsafe { cl().clFinish(self.queue) });
            self.releases
                .take()
                .into_iter()
                .rev()
                .for_each(|release| release());
        }
    }
}
