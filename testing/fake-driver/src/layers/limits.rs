//! Enforces the limits of the device being played, which the real one would not.

use claret_sys::*;

use super::objects;
use crate::call::{self, Call, DONE, Reply};
use crate::config::config;
use crate::word::Word;

/// Goes before the source. It makes each use of a double type an error, and keeps line numbers.
const NO_DOUBLES: &str = "#undef cl_khr_fp64
#undef __opencl_c_fp64
#define double no_doubles_on_this_device
#define double2 double
#define double3 double
#define double4 double
#define double8 double
#define double16 double
#line 1
";

pub fn layer(call: &mut Call) -> Reply {
    let config = config();
    match call.name {
        "clEnqueueNDRangeKernel" => launch(call),
        "clGetKernelWorkGroupInfo" | "clGetKernelSubGroupInfo" => {
            match (call.query(), config.group_size) {
                (
                    Some(
                        CL_KERNEL_WORK_GROUP_SIZE
                        | CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
                        | CL_KERNEL_MAX_NUM_SUB_GROUPS,
                    ),
                    Some(most),
                ) => {
                    let real = call.fetch()?.try_into().map_or(most, usize::from_ne_bytes);
                    call.answer(&real.min(most).to_ne_bytes())
                }
                _ => call.forward(),
            }
        }
        "clGetSupportedImageFormats" if config.no_images => {
            call.put::<cl_uint>("num_image_formats", 0);
            DONE
        }
        name if config.no_images
            && (name.starts_with("clCreateImage") || name.starts_with("clCreateSampler")) =>
        {
            Err(CL_INVALID_OPERATION)
        }
        "clCreateProgramWithSource" | "clCreateProgramWithIL" => {
            call.details.needs_compiler = true;
            if config.no_doubles && call.has("strings") {
                without_doubles(call)
            } else {
                call.forward()
            }
        }
        "clBuildProgram" | "clCompileProgram" if config.no_compiler => {
            match objects::with(call.subject(), |program| program.needs_compiler) {
                Some(true) => Err(CL_COMPILER_NOT_AVAILABLE),
                _ => call.forward(),
            }
        }
        "clEnqueueNativeKernel" if config.no_cpu_features => Err(CL_INVALID_OPERATION),
        "clCreateSubDevices" if config.no_cpu_features => Err(CL_INVALID_VALUE),
        name if config.no_cpu_features
            && name.starts_with("clCreateCommandQueue")
            && is_out_of_order(call) =>
        {
            Err(CL_INVALID_QUEUE_PROPERTIES)
        }
        "clCreateSubBuffer" if is_misaligned(call) => Err(CL_MISALIGNED_SUB_BUFFER_OFFSET),
        "clLinkProgram" if config.no_compiler => Err(CL_LINKER_NOT_AVAILABLE),
        _ => call.forward(),
    }
}

fn is_out_of_order(call: &Call) -> bool {
    let bits = match call.name {
        "clCreateCommandQueue" => call.word("properties"),
        _ => (call.properties::<u64>("properties").into_iter())
            .find(|(key, _)| *key == CL_QUEUE_PROPERTIES.word())
            .map_or(0, |(_, bits)| bits),
    };
    // A queue on the device is always out of order.
    bits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0 && bits & CL_QUEUE_ON_DEVICE == 0
}

fn is_misaligned(call: &Call) -> bool {
    let region = call::read::<cl_buffer_region>(call.word("buffer_create_info"), 1);
    (region.first().zip(config().base_alignment))
        .is_some_and(|(region, alignment)| !region.origin.is_multiple_of(alignment))
}

fn launch(call: &mut Call) -> Reply {
    let config = config();
    let sizes = |parameter| call::read::<usize>(call.word(parameter), call.get("work_dim"));
    let (global, local) = (sizes("global_work_size"), sizes("local_work_size"));
    if config.addresses_32_bit && global.iter().any(|&items| u32::try_from(items).is_err()) {
        return Err(CL_INVALID_GLOBAL_WORK_SIZE);
    }
    if let Some(most) = config.local_memory {
        let device = call::query_word(
            "clGetCommandQueueInfo",
            &[call.subject(), CL_QUEUE_DEVICE.word()],
        )?;
        let question = [call.word("kernel"), device, CL_KERNEL_LOCAL_MEM_SIZE.word()];
        if call::query_word("clGetKernelWorkGroupInfo", &question)? > most {
            return Err(CL_OUT_OF_RESOURCES);
        }
    }
    match config.group_size {
        Some(_) if local.is_empty() => {
            call.forward_with(&[("local_work_size", const { &[1usize; 3] }.as_ptr().word())])
        }
        Some(most) if local.iter().product::<usize>() > most => Err(CL_INVALID_WORK_GROUP_SIZE),
        _ => call.forward(),
    }
}

fn without_doubles(call: &mut Call) -> Reply {
    let (mut strings, count) = (
        call::read::<usize>(call.word("strings"), call.get("count")),
        call.word("count"),
    );
    let mut lengths = call::read::<usize>(call.word("lengths"), strings.len());
    lengths.resize(strings.len(), 0);
    strings.insert(0, NO_DOUBLES.as_ptr() as usize);
    lengths.insert(0, NO_DOUBLES.len());
    let program = call.forward_with(&[
        ("count", count + 1),
        ("strings", strings.as_ptr().word()),
        ("lengths", lengths.as_ptr().word()),
    ])?;
    let source =
        call::query("clGetProgramInfo", &[program, CL_PROGRAM_SOURCE.word()]).unwrap_or_default();
    call.details.answer(
        CL_PROGRAM_SOURCE,
        source
            .strip_prefix(NO_DOUBLES.as_bytes())
            .unwrap_or(&source),
    );
    Ok(program)
}
