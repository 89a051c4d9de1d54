//! Plays the host side of core features that the real driver may lack.

use std::sync::LazyLock;
use std::time::Instant;

use claret_sys::*;

use super::{callbacks, objects};
use crate::Global;
use crate::call::{self, Call, DONE, Reply};
use crate::config::config;
use crate::word::Word;

const SPIRV_MAGIC: u32 = 0x0723_0203;

static DEFAULT_QUEUE: Global<u64> = Global::new();
static START: LazyLock<Instant> = LazyLock::new(Instant::now);

pub fn layer(call: &mut Call) -> Reply {
    let subject = call.subject();
    match call.name {
        // A loader from before OpenCL 3.1 cannot pass this on, even to a driver that has it.
        "clGetKernelSuggestedLocalWorkSize"
            if config().optional_features || call.function.real.get().is_none() =>
        {
            call.put_all(
                "suggested_local_work_size",
                &vec![1usize; call.get("work_dim")],
            );
            DONE
        }
        _ if !config().optional_features => call.forward(),
        "clCreatePipe" => create_pipe(call),
        "clGetPipeInfo" => Err(CL_INVALID_VALUE),
        "clCreateCommandQueueWithProperties" => create_queue(call),
        "clSetDefaultDeviceCommandQueue" => {
            let queue = call.word("command_queue");
            if objects::with(queue, |queue| queue.answers.contains_key(&CL_QUEUE_SIZE))
                != Some(true)
            {
                return Err(CL_INVALID_COMMAND_QUEUE);
            }
            *DEFAULT_QUEUE.lock() = queue;
            DONE
        }
        "clGetCommandQueueInfo" if call.query() == Some(CL_QUEUE_DEVICE_DEFAULT) => {
            call.answer(&usize::from_word(*DEFAULT_QUEUE.lock()).to_ne_bytes())
        }
        "clReleaseCommandQueue"
            if subject == *DEFAULT_QUEUE.lock() && objects::references(subject) == 0 =>
        {
            *DEFAULT_QUEUE.lock() = 0;
            call.forward()
        }
        "clGetHostTimer" | "clGetDeviceAndHostTimer" => {
            let now = START.elapsed().as_nanos() as u64 + 1;
            call.put("host_timestamp", now);
            call.put("device_timestamp", now);
            DONE
        }
        "clGetKernelSubGroupInfo" => sub_group_info(call),
        "clCreateProgramWithBuiltInKernels" => played_program(subject),
        "clCreateSubDevices" => create_sub_devices(call),
        "clCreateProgramWithIL" => create_from_il(call),
        "clSetProgramSpecializationConstant" => match objects::with(subject, |program| {
            program.answers.contains_key(&CL_PROGRAM_IL)
        }) {
            Some(true) => DONE,
            _ => Err(CL_INVALID_PROGRAM),
        },
        "clSetProgramReleaseCallback" => {
            let callback = (call.word("pfn_notify"), call.word("user_data"));
            objects::with(subject, |program| program.on_release.push(callback))
                .map(|()| 0)
                .ok_or(CL_INVALID_PROGRAM)
        }
        "clReleaseProgram" if objects::references(subject) == 0 => {
            let waiting = objects::with(subject, |program| std::mem::take(&mut program.on_release));
            waiting
                .into_iter()
                .flatten()
                .rev()
                .for_each(|callback| callbacks::notify_program(subject, callback));
            call.forward()
        }
        _ => call.forward(),
    }
}

fn create_pipe(call: &mut Call) -> Reply {
    let [size, packets] =
        ["pipe_packet_size", "pipe_max_packets"].map(|name| call.get::<cl_uint>(name));
    if size == 0 || size > 1024 || packets == 0 {
        return Err(CL_INVALID_PIPE_SIZE);
    }
    call.details
        .answer(CL_MEM_TYPE, CL_MEM_OBJECT_PIPE.to_ne_bytes());
    call.details.answer(CL_PIPE_PACKET_SIZE, size.to_ne_bytes());
    call.details
        .answer(CL_PIPE_MAX_PACKETS, packets.to_ne_bytes());
    call.details.answer(CL_PIPE_PROPERTIES, []);
    call::real(
        "clCreateBuffer",
        &[
            call.subject(),
            call.word("flags"),
            size.word() * packets.word(),
        ],
    )
}

fn create_queue(call: &mut Call) -> Reply {
    let properties = call.properties::<u64>("properties");
    let value = |wanted: cl_uint| {
        properties
            .iter()
            .find(|(key, _)| *key == wanted.word())
            .map(|(_, value)| *value)
    };
    let Some(flags) = value(CL_QUEUE_PROPERTIES).filter(|flags| flags & CL_QUEUE_ON_DEVICE != 0)
    else {
        return create_host_queue(call, &properties);
    };
    if flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
        return Err(CL_INVALID_VALUE);
    }
    call.details
        .answer(CL_QUEUE_PROPERTIES, flags.to_ne_bytes());
    call.details.answer(
        CL_QUEUE_SIZE,
        value(CL_QUEUE_SIZE)
            .map_or(16 << 10, u32::from_word)
            .to_ne_bytes(),
    );
    let queue = call::real(
        "clCreateCommandQueue",
        &[call.subject(), call.word("device")],
    )?;
    if flags & CL_QUEUE_ON_DEVICE_DEFAULT != 0 {
        *DEFAULT_QUEUE.lock() = queue;
    }
    Ok(queue)
}

/// Each compute unit is a NUMA node.
fn create_sub_devices(call: &mut Call) -> Reply {
    match call::read::<isize>(call.word("properties"), 3)[..] {
        [CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, domain, 0]
            if domain.word() == CL_DEVICE_AFFINITY_DOMAIN_NUMA =>
        {
            let equally = [CL_DEVICE_PARTITION_EQUALLY, 1, 0];
            call.forward_with(&[("properties", equally.as_ptr().word())])
        }
        _ => call.forward(),
    }
}

/// The hints are remembered, and kept from the real driver.
fn create_host_queue(call: &mut Call, properties: &[(u64, u64)]) -> Reply {
    let list = |keep: fn(u64) -> bool| -> Vec<u64> {
        let kept = properties.iter().filter(|(key, _)| keep(*key));
        kept.flat_map(|&(key, value)| [key, value])
            .chain([0])
            .collect()
    };
    let given: Vec<_> = list(|_| true)
        .into_iter()
        .flat_map(u64::to_ne_bytes)
        .collect();
    call.details.answer(CL_QUEUE_PROPERTIES_ARRAY, given);
    let real = list(|key| ![CL_QUEUE_PRIORITY_KHR, CL_QUEUE_THROTTLE_KHR].contains(&key));
    call.forward_with(&[("properties", real.as_ptr().word())])
}

/// Each item is a sub-group of its own.
fn sub_group_info(call: &Call) -> Reply {
    let input = call::read::<usize>(
        call.word("input_value"),
        call.get::<usize>("input_value_size") / size_of::<usize>(),
    );
    let mut answer = vec![match call.query() {
        Some(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE) => 1,
        Some(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE | CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT) => {
            input.iter().product()
        }
        Some(CL_KERNEL_MAX_NUM_SUB_GROUPS) => 1024,
        Some(CL_KERNEL_COMPILE_NUM_SUB_GROUPS) => 0usize,
        _ => return Err(CL_INVALID_VALUE),
    }];
    if call.query() == Some(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT) {
        answer.resize(
            (call.get::<usize>("param_value_size") / size_of::<usize>()).clamp(1, 3),
            1,
        );
    }
    call.answer(
        &answer
            .into_iter()
            .flat_map(usize::to_ne_bytes)
            .collect::<Vec<_>>(),
    )
}

fn create_from_il(call: &mut Call) -> Reply {
    let module = call::read::<u8>(call.word("il"), call.get("length"));
    if !module.starts_with(&SPIRV_MAGIC.to_ne_bytes()) {
        return Err(CL_INVALID_VALUE);
    }
    call.details.answer(CL_PROGRAM_IL, module);
    call.details.answer(CL_PROGRAM_SOURCE, b"\0");
    played_program(call.subject())
}

fn played_program(context: u64) -> Reply {
    let source = c"kernel void played(void) {}".as_ptr();
    call::real(
        "clCreateProgramWithSource",
        &[context, 1, (&raw const source).word()],
    )
}
