//! Holds commands back, and makes them fail after they were enqueued.
//!
//! A held command waits on a gate, a user event of our own. A failed one is a marker whose status
//! we change on its way out, since real drivers do not all survive real failures.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use claret_sys::*;

use super::{jitter, objects};
use crate::call::{self, Call, DONE, Handles, Reply};
use crate::config::config;
use crate::gate::Gate;
use crate::word::Word;
use crate::{Global, violations};

#[derive(Default)]
struct Queue {
    /// How many commands were enqueued, and how many of those flushed.
    enqueued: u64,
    flushed: u64,
    gates: Vec<Arc<Gate>>,
    /// Threads that are blocked on the queue. Holding a new command back could hang them.
    waiters: usize,
    /// The failure of a command that had no event to report it.
    unreported: Option<cl_int>,
}

#[derive(Clone, Copy)]
struct Command {
    queue: u64,
    number: u64,
    failure: Option<cl_int>,
}

static QUEUES: Global<HashMap<u64, Queue>> = Global::new();
static COMMANDS: Global<HashMap<u64, Command>> = Global::new();
static IS_LOST: AtomicBool = AtomicBool::new(false);

pub fn lose_device() {
    IS_LOST.store(true, Ordering::SeqCst);
}

pub fn layer(call: &mut Call) -> Reply {
    let subject = call.subject();
    match call.name {
        _ if call.has("event_wait_list") => enqueue(call),
        "clFlush" | "clReleaseCommandQueue" => {
            flush(subject);
            call.forward()
        }
        "clFinish" => {
            blocked_on(&[subject], || call.forward())?;
            with_queue(subject, |queue| queue.unreported.take()).map_or(DONE, Err)
        }
        "clMemBlockingFreeINTEL" => {
            let queues: Vec<_> = QUEUES.lock().keys().copied().collect();
            blocked_on(&queues, || call.forward())
        }
        "clWaitForEvents" => {
            let commands: Vec<_> = call
                .list("event_list")
                .into_iter()
                .filter_map(command)
                .collect();
            let queues: Vec<_> = commands.iter().map(|command| command.queue).collect();
            blocked_on(&queues, || call.forward())?;
            match commands.iter().any(|command| command.failure.is_some()) {
                true => Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                false => DONE,
            }
        }
        "clGetEventInfo" if call.query() == Some(CL_EVENT_COMMAND_EXECUTION_STATUS) => {
            match failure(subject) {
                Some(failure) if real_status(subject)? == CL_COMPLETE => {
                    call.answer(&failure.to_ne_bytes())
                }
                _ => call.forward(),
            }
        }
        "clGetDeviceInfo"
            if call.query() == Some(CL_DEVICE_AVAILABLE) && IS_LOST.load(Ordering::SeqCst) =>
        {
            call.answer(&CL_FALSE.to_ne_bytes())
        }
        "clReleaseEvent" if objects::references(subject) == 0 => {
            COMMANDS.lock().remove(&subject);
            call.forward()
        }
        // A new queue may have the address of an old one, and must not inherit its failure.
        _ if call.function.result == "cl_command_queue" => call
            .forward()
            .inspect(|&queue| with_queue(queue, |queue| queue.unreported = None)),
        _ => call.forward(),
    }
}

fn enqueue(call: &mut Call) -> Reply {
    let queue = call
        .list("queues")
        .first()
        .copied()
        .unwrap_or(call.word("command_queue"));
    let mut waits = call.list("event_wait_list");
    let blocks = call
        .function
        .parameters
        .iter()
        .any(|(name, _)| name.starts_with("blocking") && call.word(name) != 0);
    let reports = blocks || call.word("event") != 0;
    if config().delayed {
        waits
            .iter()
            .for_each(|&event| check_flushed(call, queue, event));
    }
    let inherited = waits.iter().any(|&event| failure(event).is_some());
    let unreported = with_queue(queue, |queue| queue.unreported.filter(|_| reports));
    let failure = call
        .doom
        .or(inherited.then_some(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST))
        .or(unreported);

    // With a gate in its list, a marker or barrier would stop waiting for all earlier commands.
    let waits_for_all = waits.is_empty() && call.name.ends_with("WithWaitList");
    let hold = config().delayed && !blocks && !waits_for_all && queue != 0;
    let gate = if hold {
        Some(Arc::new(Gate::new(queue)?))
    } else {
        None
    };
    let number = with_queue(queue, |queue| {
        if let Some(gate) = gate.as_ref().filter(|_| queue.waiters == 0) {
            waits.push(gate.event);
            queue.gates.push(gate.clone());
        }
        queue.enqueued += 1;
        queue.enqueued
    });

    let waits = Handles::new(waits);
    let mut own_event = 0usize;
    let event = Some(call.word("event"))
        .filter(|&slot| slot != 0)
        .unwrap_or(if hold { (&raw mut own_event).word() } else { 0 });
    let skips = (failure.is_some() || IS_LOST.load(Ordering::SeqCst)) && can_skip(call);
    let reply = match failure {
        Some(status) if blocks && !config().quiet_failures => {
            // Nothing is enqueued, but the call still returns only after all that went before.
            blocked_on(&[queue], || call::real("clFinish", &[queue]))?;
            with_queue(queue, |queue| queue.unreported = None);
            return Err(status);
        }
        _ if skips && queue != 0 => call::real(
            "clEnqueueMarkerWithWaitList",
            &[queue, waits.count(), waits.address(), event],
        )
        .and_then(|reply| match blocks {
            true => blocked_on(&[queue], || call::real("clFinish", &[queue])),
            false => Ok(reply),
        }),
        _ if blocks => blocked_on(&[queue], || call.forward()),
        _ if hold => call.forward_with(&[
            ("num_events_in_wait_list", waits.count()),
            ("event_wait_list", waits.address()),
            ("event", event),
        ]),
        _ => call.forward(),
    }?;
    if let Some(gate) = gate {
        if let Some(event) = call.event() {
            call::real("clRetainEvent", &[event])?;
        }
        let _ = gate.command.set(call.event().unwrap_or(own_event.word()));
    }
    if let Some(event) = call.event() {
        COMMANDS.lock().insert(
            event,
            Command {
                queue,
                number,
                failure,
            },
        );
    }
    if failure.is_some() && !config().quiet_failures {
        with_queue(queue, |queue| {
            queue.unreported = failure.filter(|_| !reports)
        });
    }
    Ok(reply)
}

/// Skipping the others would leave the caller without a pointer, or the driver in a muddle.
fn can_skip(call: &Call) -> bool {
    ![
        "Map", "Unmap", "Free", "Acquire", "Release", "Barrier", "Marker",
    ]
    .iter()
    .any(|part| call.name.contains(part))
}

/// A replay on its command buffer's own queue names none, so it has queue 0 and is not checked.
fn check_flushed(call: &Call, queue: u64, event: u64) {
    if let Some(other) =
        command(event).filter(|other| ![0, queue].contains(&other.queue) && queue != 0)
        && with_queue(other.queue, |queue| queue.flushed < other.number)
        && real_status(event).is_ok_and(|status| status > CL_COMPLETE)
    {
        violations::report(format!(
            "{} waits on an event of another queue that was not flushed",
            call.name
        ));
        flush(other.queue);
    }
}

fn with_queue<T>(queue: u64, action: impl FnOnce(&mut Queue) -> T) -> T {
    action(QUEUES.lock().entry(queue).or_default())
}

fn command(event: u64) -> Option<Command> {
    COMMANDS.lock().get(&event).copied()
}

/// The status with which the command of `event` is to end, if it is to fail.
pub fn failure(event: u64) -> Option<cl_int> {
    command(event)?.failure
}

pub fn real_status(event: u64) -> Result<cl_int, cl_int> {
    call::query_word(
        "clGetEventInfo",
        &[event, CL_EVENT_COMMAND_EXECUTION_STATUS.word()],
    )
    .map(Word::from_word)
}

fn take_gates(queue: &mut Queue) -> Vec<Arc<Gate>> {
    queue.flushed = queue.enqueued;
    std::mem::take(&mut queue.gates)
}

fn flush(queue: u64) {
    let gates = with_queue(queue, take_gates);
    if !gates.is_empty() {
        let wait = jitter(Duration::from_millis(10));
        thread::spawn(move || {
            thread::sleep(wait);
            open(&gates);
        });
    }
}

/// Lets the queues run for as long as `wait` blocks on them.
fn blocked_on(queues: &[u64], wait: impl FnOnce() -> Reply) -> Reply {
    for &queue in queues {
        open(&with_queue(queue, |queue| {
            queue.waiters += 1;
            take_gates(queue)
        }));
    }
    let reply = wait();
    for &queue in queues {
        with_queue(queue, |queue| queue.waiters -= 1);
    }
    reply
}

/// Newest first, which is the worst order for a caller that has left out a dependency.
fn open(gates: &[Arc<Gate>]) {
    for gate in gates.iter().rev() {
        gate.open();
        if gate.out_of_order {
            thread::sleep(Duration::from_micros(500));
        }
    }
}
