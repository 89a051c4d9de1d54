//! The kinds of object, and which of them a call makes, takes or releases.

use claret_sys::*;

use crate::call::Call;

/// A kind of object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Kind {
    SubDevice,
    Context,
    Queue,
    /// Buffers, images and pipes.
    Memory,
    Sampler,
    Program,
    Kernel,
    Event,
    Semaphore,
    CommandBuffer,
    /// SVM and USM allocations.
    Allocation,
}

/// Each kind of handle, its C type, and the status for one that is not valid.
pub const HANDLES: [(Kind, &str, cl_int); 10] = [
    (Kind::SubDevice, "cl_device_id", CL_INVALID_DEVICE),
    (Kind::Context, "cl_context", CL_INVALID_CONTEXT),
    (Kind::Queue, "cl_command_queue", CL_INVALID_COMMAND_QUEUE),
    (Kind::Memory, "cl_mem", CL_INVALID_MEM_OBJECT),
    (Kind::Sampler, "cl_sampler", CL_INVALID_SAMPLER),
    (Kind::Program, "cl_program", CL_INVALID_PROGRAM),
    (Kind::Kernel, "cl_kernel", CL_INVALID_KERNEL),
    (Kind::Event, "cl_event", CL_INVALID_EVENT),
    (
        Kind::Semaphore,
        "cl_semaphore_khr",
        CL_INVALID_SEMAPHORE_KHR,
    ),
    (
        Kind::CommandBuffer,
        "cl_command_buffer_khr",
        CL_INVALID_COMMAND_BUFFER_KHR,
    ),
];

/// The kind of object that `call` returns.
pub fn kind_made(call: &Call) -> Option<Kind> {
    if call.name == "clSVMAlloc" || call.name.ends_with("MemAllocINTEL") {
        return Some(Kind::Allocation);
    }
    HANDLES
        .iter()
        .find(|(_, name, _)| *name == call.function.result)
        .map(|row| row.0)
}

/// The objects that `call` gives up a reference to.
pub fn released_by(call: &Call) -> Vec<(Kind, u64)> {
    let freed = match call.name {
        "clSVMFree" => vec![call.word("svm_pointer")],
        "clMemFreeINTEL" | "clMemBlockingFreeINTEL" => vec![call.word("ptr")],
        name if name.starts_with("clRelease") => return subject(call).into_iter().collect(),
        _ => Vec::new(),
    };
    freed
        .into_iter()
        .map(|pointer| (Kind::Allocation, pointer))
        .collect()
}

/// The object that `call` acts on.
pub fn subject(call: &Call) -> Option<(Kind, u64)> {
    let (_, declared) = call.function.parameters.first()?;
    let (kind, ..) = HANDLES.iter().find(|(_, name, _)| name == declared)?;
    Some((*kind, call.subject()))
}
