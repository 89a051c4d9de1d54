//! Checks that no object is released while a command that uses it is behind an unset user event.
//!
//! The specification does not say how far its rule on releases reaches. This is claret's reading.

use std::collections::{HashMap, HashSet};

use claret_sys::*;

use super::objects;
use crate::call::{self, Call, Reply};
use crate::kind::{Kind, released_by};
use crate::{Global, violations};

/// For each unset user event, the queues, events, memory and kernels of the commands behind it.
static UNSET: Global<HashMap<u64, HashSet<u64>>> = Global::new();

pub fn layer(call: &mut Call) -> Reply {
    if call.name.starts_with("clRelease") {
        check_release(call);
    }
    // Setting wakes the commands, and other threads may act on that before the call returns.
    let was_held = (call.name == "clSetUserEventStatus")
        .then(|| UNSET.lock().remove(&call.subject()))
        .flatten();
    let reply = call.forward();
    match (reply, was_held) {
        (Err(_), Some(held)) => _ = UNSET.lock().insert(call.subject(), held),
        (Ok(event), _) if call.name == "clCreateUserEvent" => {
            UNSET.lock().insert(event, HashSet::new());
        }
        (Ok(_), _) if call.is_command() => note_command(call),
        _ => {}
    }
    reply
}

/// Whether the command of `event` is behind an unset user event.
pub fn holds_back(event: u64) -> bool {
    UNSET.lock().values().any(|held| held.contains(&event))
}

fn note_command(call: &Call) {
    if UNSET.lock().is_empty() {
        return;
    }
    let (queues, waits) = (call.handles("cl_command_queue"), call.handles("cl_event"));
    let used = [
        objects::memory_used_by(call),
        call.handles("cl_kernel"),
        call.event().into_iter().collect(),
    ];
    let in_order = queues.iter().filter(|&&queue| is_in_order(queue));
    let ahead: Vec<_> = in_order.chain(&waits).collect();
    for (event, held) in UNSET.lock().iter_mut() {
        if waits.contains(event) || ahead.iter().any(|ahead| held.contains(ahead)) {
            held.extend(queues.iter().chain(used.iter().flatten()));
        }
    }
}

fn is_in_order(queue: u64) -> bool {
    call::query_word(
        "clGetCommandQueueInfo",
        &[queue, CL_QUEUE_PROPERTIES.into()],
    )
    .is_ok_and(|properties| properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0)
}

fn check_release(call: &Call) {
    for (kind, handle) in released_by(call) {
        if objects::references(handle) > 0 {
            continue;
        }
        let mut unset = UNSET.lock();
        if unset.remove(&handle).is_some_and(|held| !held.is_empty()) {
            violations::report(
                "a user event is released unset, so its commands wait for ever".to_owned(),
            );
        }
        // The address may soon be another object's.
        let holders = unset.values_mut().filter_map(|held| held.take(&handle));
        if holders.count() > 0 && kind != Kind::Event {
            violations::report(format!(
                "{} while a command that uses the object waits on an unset user event",
                call.name
            ));
        }
    }
}
