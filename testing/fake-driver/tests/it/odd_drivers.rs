//! Old drivers, small ones, broken ones, and one that has everything.

use std::ptr::{null, null_mut};

use claret_sys::*;
use fake_driver::{Config, run};
use skips::skip;

use crate::rig::*;

fn device_text(rig: &Rig, query: cl_device_info) -> String {
    String::from_utf8_lossy(&info(Core::clGetDeviceInfo, rig.device, query).unwrap()).into_owned()
}

#[test]
fn a_1_0_driver_has_the_old_calls_and_nothing_newer() {
    run(Config::new().version(1, 0), |driver| {
        let rig = Rig::new();
        assert!(device_text(&rig, CL_DEVICE_VERSION).starts_with("OpenCL 1.0 "));
        assert_eq!(
            info(
                Core::clGetDeviceInfo,
                rig.device,
                CL_DEVICE_OPENCL_C_VERSION
            ),
            Err(CL_INVALID_VALUE)
        );
        assert_eq!(
            made(|status| unsafe { cl().clCreateUserEvent(rig.context, status) }),
            Err(CL_INVALID_OPERATION)
        );
        assert_violation(driver, "clCreateUserEvent needs OpenCL 1.1");

        let (mut marker, mut before) = (null_mut(), 9);
        ok(unsafe {
            cl().clSetCommandQueueProperty(
                rig.queue,
                CL_QUEUE_PROFILING_ENABLE,
                CL_TRUE,
                &mut before,
            )
        });
        let now = info(Core::clGetCommandQueueInfo, rig.queue, CL_QUEUE_PROPERTIES).unwrap();
        assert_eq!(
            (before, &now[..]),
            (0, &CL_QUEUE_PROFILING_ENABLE.to_ne_bytes()[..])
        );
        ok(unsafe { cl().clEnqueueMarker(rig.queue, &mut marker) });
        ok(unsafe { cl().clEnqueueWaitForEvents(rig.queue, 1, &marker) });
        ok(unsafe { cl().clEnqueueBarrier(rig.queue) });
        ok(wait(rig.own(marker, Core::clReleaseEvent)));
    });
}

#[test]
fn a_small_device_enforces_its_limits() {
    run(
        Config::new()
            .max_work_group_size(1)
            .local_mem_size(1024)
            .addresses_32_bit(),
        |_| {
            let rig = Rig::new();
            let buffer = rig.buffer(0);
            let kernel = rig.group_size_kernel(buffer);
            assert_eq!(rig.launch(kernel, 4, Some(2)), CL_INVALID_WORK_GROUP_SIZE);
            assert_eq!(
                rig.launch(kernel, usize::MAX, None),
                CL_INVALID_GLOBAL_WORK_SIZE
            );
            ok(rig.launch(kernel, 4, None));
            assert_eq!(rig.read(buffer), Ok([1; 4]));

            let greedy = rig
                .kernel(rig.program(c"kernel void k(local int* a) { a[0] = 1; }"))
                .unwrap();
            ok(unsafe { cl().clSetKernelArg(greedy, 0, 2048, null()) });
            let mut counted = 0u64;
            ok(unsafe {
                let (name, place) = (CL_KERNEL_LOCAL_MEM_SIZE, (&raw mut counted).cast());
                cl().clGetKernelWorkGroupInfo(greedy, rig.device, name, 8, place, null_mut())
            });
            if counted == 0 {
                return skip!("local memory, which the real driver does not count");
            }
            assert_eq!(rig.launch(greedy, 1, None), CL_OUT_OF_RESOURCES);
        },
    );
}

#[test]
fn a_device_can_lack_doubles_images_or_a_compiler() {
    run(Config::new().no_doubles().no_images(), |_| {
        let rig = Rig::new();
        assert!(!device_text(&rig, CL_DEVICE_EXTENSIONS).contains("cl_khr_fp64"));
        assert!(!device_text(&rig, CL_DEVICE_EXTENSIONS_WITH_VERSION).contains("cl_khr_fp64"));
        assert!(
            rig.kernel(rig.program(c"kernel void k(global float* x) {}"))
                .is_ok()
        );
        assert_eq!(
            rig.kernel(rig.program(c"kernel void k(global double* x) {}")),
            Err(CL_BUILD_PROGRAM_FAILURE)
        );
        let sampler = made(|status| unsafe {
            cl().clCreateSampler(
                rig.context,
                CL_FALSE,
                CL_ADDRESS_NONE,
                CL_FILTER_NEAREST,
                status,
            )
        });
        assert_eq!(sampler, Err(CL_INVALID_OPERATION));
    });
    run(Config::new().no_compiler(), |_| {
        let rig = Rig::new();
        assert_eq!(
            rig.kernel(rig.program(c"kernel void k() {}")),
            Err(CL_COMPILER_NOT_AVAILABLE)
        );
    });
}

#[test]
fn device_memory_runs_out_at_creation_or_at_first_use() {
    run(Config::new().device_memory(100), |driver| {
        let rig = Rig::new();
        let first = rig.unowned_buffer(60).unwrap();
        assert_eq!(
            rig.unowned_buffer(60),
            Err(CL_MEM_OBJECT_ALLOCATION_FAILURE)
        );
        assert_eq!(driver.device_memory_used(), 60);
        ok(unsafe { cl().clReleaseMemObject(first) });
        rig.own(rig.unowned_buffer(100).unwrap(), Core::clReleaseMemObject);
    });
    run(
        Config::new()
            .device_memory(100)
            .lazy_allocation()
            .dirty_memory(),
        |_| {
            let rig = Rig::new();
            let buffers = [60, 60]
                .map(|size| rig.own(rig.unowned_buffer(size).unwrap(), Core::clReleaseMemObject));
            assert_eq!(
                buffers.map(|buffer| rig.read(buffer)),
                [Ok([0xA5; 4]), Err(CL_MEM_OBJECT_ALLOCATION_FAILURE)]
            );
        },
    );
}

#[test]
fn a_played_gpu_is_listed_as_one_and_may_answer_strangely() {
    run(Config::new().discrete_gpu().strange_answers(), |_| {
        let rig = Rig::new();
        let list = |kind| unsafe { cl().clGetDeviceIDs(rig.platform, kind, 0, null_mut(), &mut 0) };
        assert_eq!(
            [CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU].map(list),
            [CL_SUCCESS, CL_DEVICE_NOT_FOUND]
        );
        assert_eq!(device_text(&rig, CL_DEVICE_VENDOR), "no terminator");
    });
}

#[test]
fn platforms_can_be_missing_or_broken() {
    run(Config::new().no_platforms(), |_| {
        assert_eq!(
            unsafe { cl().clGetPlatformIDs(0, null_mut(), &mut 0) },
            CL_PLATFORM_NOT_FOUND_KHR
        );
    });
    run(Config::new().broken_platform(), |_| {
        let mut platforms = [null_mut(); 2];
        ok(unsafe { cl().clGetPlatformIDs(2, platforms.as_mut_ptr(), null_mut()) });
        let list = |platform| unsafe {
            cl().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, null_mut(), &mut 0)
        };
        assert_eq!(platforms.map(list), [CL_OUT_OF_HOST_MEMORY, CL_SUCCESS]);
    });
}

#[test]
fn optional_features_work_on_any_real_driver() {
    unsafe extern "system" fn released(_: cl_program, flag: *mut std::ffi::c_void) {
        unsafe { *flag.cast() = true };
    }
    run(Config::new().optional_features(), |_| unsafe {
        let (rig, mut was_released) = (Rig::new(), false);
        let pipe = rig.own(
            cl().clCreatePipe(rig.context, 0, 8, 5, null(), null_mut()),
            Core::clReleaseMemObject,
        );
        assert_eq!(
            info(Core::clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS).unwrap(),
            5u32.to_ne_bytes()
        );

        let properties = [
            CL_QUEUE_PROPERTIES.into(),
            CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
            0,
        ];
        let queue = cl().clCreateCommandQueueWithProperties(
            rig.context,
            rig.device,
            properties.as_ptr(),
            null_mut(),
        );
        ok(cl().clSetDefaultDeviceCommandQueue(
            rig.context,
            rig.device,
            rig.own(queue, Core::clReleaseCommandQueue),
        ));
        assert_eq!(
            info(
                Core::clGetCommandQueueInfo,
                rig.queue,
                CL_QUEUE_DEVICE_DEFAULT
            )
            .unwrap(),
            queue.addr().to_ne_bytes()
        );

        let module = [0x0723_0203u32, 0x1_0000];
        let program = rig.own(
            cl().clCreateProgramWithIL(rig.context, module.as_ptr().cast(), 8, null_mut()),
            Core::clReleaseProgram,
        );
        ok(cl().clSetProgramSpecializationConstant(program, 0, 4, module.as_ptr().cast()));
        ok(cl().clSetProgramReleaseCallback(
            program,
            Some(released),
            (&raw mut was_released).cast(),
        ));
        let kernel = rig.kernel(program).unwrap();
        let (mut group, mut sub_groups, mut time) = (0, 0usize, 0);
        ok(cl().clGetKernelSuggestedLocalWorkSize(rig.queue, kernel, 1, null(), &7, &mut group));
        let (size, query) = (size_of::<usize>(), CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE);
        ok(cl().clGetKernelSubGroupInfo(
            kernel,
            rig.device,
            query,
            size,
            [6usize].as_ptr().cast(),
            size,
            (&raw mut sub_groups).cast(),
            null_mut(),
        ));
        ok(cl().clGetHostTimer(rig.device, &mut time));
        drop(rig);
        assert_eq!(
            (group, sub_groups, time > 0, was_released),
            (1, 6, true, true)
        );
    });
}
