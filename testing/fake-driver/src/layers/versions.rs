//! Plays a driver of a given version: nothing newer works, and the old calls do.

use std::ops::RangeInclusive;

use claret_sys::*;

use super::objects;
use crate::call::{self, Call, DONE, Reply};
use crate::config::config;
use crate::word::Word;
use crate::{traits, violations};

type Version = (u32, u32);

/// The version that added each run of queries.
const QUERIES: &[(Version, RangeInclusive<cl_uint>)] = &[
    (
        (1, 1),
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF..=CL_DEVICE_OPENCL_C_VERSION,
    ),
    ((1, 1), CL_CONTEXT_NUM_DEVICES..=CL_CONTEXT_NUM_DEVICES),
    ((1, 1), CL_MEM_ASSOCIATED_MEMOBJECT..=CL_MEM_OFFSET),
    (
        (1, 1),
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE..=CL_KERNEL_PRIVATE_MEM_SIZE,
    ),
    ((1, 1), CL_EVENT_CONTEXT..=CL_EVENT_CONTEXT),
    (
        (1, 2),
        CL_DEVICE_LINKER_AVAILABLE..=CL_DEVICE_PRINTF_BUFFER_SIZE,
    ),
    ((1, 2), CL_IMAGE_ARRAY_SIZE..=CL_IMAGE_NUM_SAMPLES),
    ((1, 2), CL_PROGRAM_NUM_KERNELS..=CL_PROGRAM_KERNEL_NAMES),
    ((1, 2), CL_PROGRAM_BINARY_TYPE..=CL_PROGRAM_BINARY_TYPE),
    ((1, 2), CL_KERNEL_ATTRIBUTES..=CL_KERNEL_ATTRIBUTES),
    (
        (1, 2),
        CL_KERNEL_GLOBAL_WORK_SIZE..=CL_KERNEL_GLOBAL_WORK_SIZE,
    ),
    (
        (2, 0),
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT..=CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT,
    ),
    ((2, 0), CL_QUEUE_SIZE..=CL_QUEUE_SIZE),
    ((2, 0), CL_MEM_USES_SVM_POINTER..=CL_MEM_USES_SVM_POINTER),
    (
        (2, 0),
        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE..=CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE,
    ),
    (
        (2, 0),
        CL_PROFILING_COMMAND_COMPLETE..=CL_PROFILING_COMMAND_COMPLETE,
    ),
    (
        (2, 1),
        CL_PLATFORM_HOST_TIMER_RESOLUTION..=CL_PLATFORM_HOST_TIMER_RESOLUTION,
    ),
    (
        (2, 1),
        CL_DEVICE_IL_VERSION..=CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS,
    ),
    ((2, 1), CL_QUEUE_DEVICE_DEFAULT..=CL_QUEUE_DEVICE_DEFAULT),
    ((2, 1), CL_PROGRAM_IL..=CL_PROGRAM_IL),
    (
        (3, 0),
        CL_PLATFORM_NUMERIC_VERSION..=CL_PLATFORM_EXTENSIONS_WITH_VERSION,
    ),
    (
        (3, 0),
        CL_DEVICE_NUMERIC_VERSION..=CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT,
    ),
    (
        (3, 0),
        CL_DEVICE_OPENCL_C_FEATURES..=CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED,
    ),
    (
        (3, 0),
        CL_QUEUE_PROPERTIES_ARRAY..=CL_QUEUE_PROPERTIES_ARRAY,
    ),
    ((3, 0), CL_MEM_PROPERTIES..=CL_MEM_PROPERTIES),
    ((3, 0), CL_SAMPLER_PROPERTIES..=CL_SAMPLER_PROPERTIES),
];

pub fn layer(call: &mut Call) -> Reply {
    if let Some(version) = config().version {
        check(call, version)?;
    }
    let (queue, is_1_0) = (call.subject(), config().version == Some((1, 0)));
    // Newer real drivers may abort on the old calls, and the layers below want a wait list.
    match call.name {
        "clEnqueueMarker" if call.word("event") == 0 => Err(CL_INVALID_VALUE),
        "clEnqueueMarker" => call.instead(
            "clEnqueueMarkerWithWaitList",
            &[queue, 0, 0, call.word("event")],
        ),
        "clEnqueueBarrier" => call.instead("clEnqueueBarrierWithWaitList", &[queue]),
        "clEnqueueWaitForEvents" if call.list("event_list").is_empty() => Err(CL_INVALID_VALUE),
        "clEnqueueWaitForEvents" => call.instead(
            "clEnqueueBarrierWithWaitList",
            &[queue, call.word("num_events"), call.word("event_list")],
        ),
        "clCreateCommandQueue" if is_1_0 => {
            // Profiling may be switched on later, so the real queue has it from the start.
            let properties = call.word("properties");
            call.details
                .answer(CL_QUEUE_PROPERTIES, properties.to_ne_bytes());
            call.forward_with(&[("properties", properties | CL_QUEUE_PROFILING_ENABLE)])
        }
        "clSetCommandQueueProperty" if is_1_0 => set_queue_property(call),
        "clSetCommandQueueProperty" => Err(CL_INVALID_OPERATION),
        _ => call.forward(),
    }
}

fn check(call: &Call, version: Version) -> Reply {
    let needs = |needed: Version, what: &str, status| {
        if needed <= version {
            return DONE;
        }
        violations::report(format!(
            "{what} needs OpenCL {}.{}; the driver has {}.{}",
            needed.0, needed.1, version.0, version.1
        ));
        Err(status)
    };
    needs(
        call.function.version().unwrap_or_default(),
        call.name,
        CL_INVALID_OPERATION,
    )?;
    // Asking is harmless, so a newer query only fails.
    if call.query().is_some_and(|query| {
        QUERIES
            .iter()
            .any(|(since, run)| *since > version && run.contains(&query))
    }) {
        return Err(CL_INVALID_VALUE);
    }
    let host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    if call.function.result == "cl_mem" && call.word("flags") & host_access != 0 {
        needs((1, 2), "a host access flag", CL_INVALID_VALUE)?;
    }
    if call.word("map_flags") & CL_MAP_WRITE_INVALIDATE_REGION != 0 {
        needs((1, 2), "CL_MAP_WRITE_INVALIDATE_REGION", CL_INVALID_VALUE)?;
    }
    if call.name == "clEnqueueNDRangeKernel" {
        if call.word("global_work_offset") != 0 {
            needs((1, 1), "a global offset", CL_INVALID_GLOBAL_OFFSET)?;
        }
        if call::read::<usize>(call.word("global_work_size"), call.get("work_dim")).contains(&0) {
            needs((2, 1), "a launch of no items", CL_INVALID_GLOBAL_WORK_SIZE)?;
        }
    }
    for option in call.text("options").split_whitespace() {
        let language = option.strip_prefix("-cl-std=CL").and_then(traits::version);
        let needed = language.or((option == "-cl-kernel-arg-info").then_some((1, 2)));
        needs(needed.unwrap_or_default(), option, CL_INVALID_BUILD_OPTIONS)?;
    }
    DONE
}

/// The real queue stays as it was made. In order is one of the orders that out of order allows.
fn set_queue_property(call: &Call) -> Reply {
    let change = |details: &mut objects::Details| {
        let old = u64::from_ne_bytes(
            details.answers.get(&CL_QUEUE_PROPERTIES)?[..]
                .try_into()
                .ok()?,
        );
        let bits = call.word("properties");
        let new = if call.word("enable") == CL_FALSE.word() {
            old & !bits
        } else {
            old | bits
        };
        details.answer(CL_QUEUE_PROPERTIES, new.to_ne_bytes());
        Some(old)
    };
    let old = objects::with(call.subject(), change)
        .flatten()
        .ok_or(CL_INVALID_COMMAND_QUEUE)?;
    call.put("old_properties", old);
    DONE
}
