//! Plays binary semaphores, with user events.

use std::collections::HashMap;
use std::sync::Arc;
use std::thread;

use claret_sys::*;

use super::sharing::property;
use super::{callbacks, objects};
use crate::Global;
use crate::call::{self, Call, DONE, Handles, Reply};
use crate::config::config;
use crate::foreign::{ForeignSemaphore, descriptors};
use crate::gate::Gate;
use crate::word::Word;

/// Both a property and a query.
const EXPORT_TYPES: cl_uint = CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR as cl_uint;

/// The payload behind each handle.
static PAYLOADS: Global<HashMap<u64, ForeignSemaphore>> = Global::new();

pub fn layer(call: &mut Call) -> Reply {
    match call.name {
        _ if !config().sharing => call.forward(),
        "clCreateSemaphoreWithPropertiesKHR" => create(call),
        "clRetainSemaphoreKHR" | "clReleaseSemaphoreKHR" => payload(call.subject()).and(DONE),
        "clGetSemaphoreInfoKHR" => match call.query() {
            Some(CL_SEMAPHORE_PAYLOAD_KHR) => {
                call.answer(&u64::from(payload(call.subject())?.is_signalled()).to_ne_bytes())
            }
            Some(CL_SEMAPHORE_REFERENCE_COUNT_KHR) => {
                call.answer(&(objects::references(call.subject()) as cl_uint).to_ne_bytes())
            }
            _ => Err(CL_INVALID_VALUE),
        },
        "clGetSemaphoreHandleForTypeKHR" => export(call),
        "clReImportSemaphoreSyncFdKHR" => {
            let imported = import(call.word("fd")).ok_or(CL_INVALID_VALUE)?;
            PAYLOADS.lock().insert(call.subject(), imported);
            DONE
        }
        "clEnqueueWaitSemaphoresKHR" => wait(call),
        "clEnqueueSignalSemaphoresKHR" => signal(call),
        _ => call.forward(),
    }
}

fn payload(semaphore: u64) -> Result<ForeignSemaphore, cl_int> {
    PAYLOADS
        .lock()
        .get(&semaphore)
        .copied()
        .ok_or(CL_INVALID_SEMAPHORE_KHR)
}

fn import(descriptor: u64) -> Option<ForeignSemaphore> {
    ForeignSemaphore::import(descriptor).inspect(|_| drop(descriptors::adopt(descriptor)))
}

fn create(call: &mut Call) -> Reply {
    let value = |key: cl_uint| property(call, "sema_props", key.into());
    if value(CL_SEMAPHORE_TYPE_KHR) != Some(CL_SEMAPHORE_TYPE_BINARY_KHR.into()) {
        return Err(CL_INVALID_VALUE);
    }
    let exports = value(EXPORT_TYPES)
        .filter(|&kind| kind != 0)
        .map(u32::from_word);
    let payload =
        match value(CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR).or(value(CL_SEMAPHORE_HANDLE_SYNC_FD_KHR)) {
            Some(descriptor) => import(descriptor).ok_or(CL_INVALID_PROPERTY)?,
            None => ForeignSemaphore::new(),
        };
    let context = call.get::<usize>("context");
    call.details
        .answer(CL_SEMAPHORE_CONTEXT_KHR, context.to_ne_bytes());
    call.details.answer(
        CL_SEMAPHORE_TYPE_KHR,
        CL_SEMAPHORE_TYPE_BINARY_KHR.to_ne_bytes(),
    );
    call.details.answer(
        CL_SEMAPHORE_EXPORTABLE_KHR,
        cl_bool::from(exports.is_some()).to_ne_bytes(),
    );
    call.details.answer(
        EXPORT_TYPES,
        exports
            .into_iter()
            .flat_map(u32::to_ne_bytes)
            .collect::<Vec<_>>(),
    );
    // An address that nothing else will ever have.
    let handle = Box::into_raw(Box::new(0u8)).word();
    PAYLOADS.lock().insert(handle, payload);
    Ok(handle)
}

fn export(call: &Call) -> Reply {
    let asked = call.get::<u32>("handle_type").to_ne_bytes();
    let allowed = |semaphore: &mut objects::Details| {
        semaphore
            .answers
            .get(&EXPORT_TYPES)
            .is_some_and(|kind| *kind == asked)
    };
    if objects::with(call.subject(), allowed) != Some(true) {
        return Err(CL_INVALID_VALUE);
    }
    if call.word("handle_ptr") != 0 {
        if call.get::<usize>("handle_size") < size_of::<i32>() {
            return Err(CL_INVALID_VALUE);
        }
        call.put(
            "handle_ptr",
            descriptors::give_away(payload(call.subject())?.file()).ok_or(CL_INVALID_OPERATION)?,
        );
    }
    call.put("handle_size_ret", size_of::<i32>());
    DONE
}

fn wait(call: &mut Call) -> Reply {
    let mut gates = Vec::new();
    for semaphore in call.list("sema_objects") {
        let gate = Arc::new(Gate::new(call.subject())?);
        payload(semaphore)?.wait(gate.clone());
        gates.push(gate);
    }
    let waits = Handles::new(
        gates
            .iter()
            .map(|gate| gate.event)
            .chain(call.list("event_wait_list")),
    );
    call.details.answer(
        CL_EVENT_COMMAND_TYPE,
        CL_COMMAND_SEMAPHORE_WAIT_KHR.to_ne_bytes(),
    );
    call::real(
        "clEnqueueMarkerWithWaitList",
        &[
            call.subject(),
            waits.count(),
            waits.address(),
            call.word("event"),
        ],
    )
}

fn signal(call: &mut Call) -> Reply {
    let payloads: Vec<_> = call
        .list("sema_objects")
        .into_iter()
        .map(payload)
        .collect::<Result<_, _>>()?;
    let waits = Handles::new(call.list("event_wait_list"));
    let mut reached = 0usize;
    call::real(
        "clEnqueueMarkerWithWaitList",
        &[
            call.subject(),
            waits.count(),
            waits.address(),
            (&raw mut reached).word(),
        ],
    )?;
    // The command ends only when the signals are given, which a callback may not do itself.
    let (given, reached) = (Gate::new(call.subject())?, reached.word());
    let waits = Handles::new([given.event]);
    call.details.answer(
        CL_EVENT_COMMAND_TYPE,
        CL_COMMAND_SEMAPHORE_SIGNAL_KHR.to_ne_bytes(),
    );
    call::real(
        "clEnqueueMarkerWithWaitList",
        &[call.subject(), 1, waits.address(), call.word("event")],
    )?;
    callbacks::when(reached, CL_COMPLETE, move |_| {
        thread::spawn(move || {
            payloads.into_iter().for_each(ForeignSemaphore::signal);
            given.open();
            let _ = call::real("clReleaseEvent", &[reached]);
        });
    })
}
