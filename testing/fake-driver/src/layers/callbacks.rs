//! Runs callbacks at the awkward times that the specification allows.

use std::ffi::{CStr, c_char, c_void};
use std::thread;
use std::time::{Duration, Instant};

use claret_sys::*;

use super::{jitter, objects, schedule, user_events};
use crate::Callbacks;
use crate::call::{self, Call, DONE, Reply};
use crate::config::config;
use crate::word::Word;

type EventCallback = Option<unsafe extern "system" fn(cl_event, cl_int, *mut c_void)>;
type ProgramCallback = Option<unsafe extern "system" fn(cl_program, *mut c_void)>;
type ErrorCallback =
    Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void)>;

pub fn layer(call: &mut Call) -> Reply {
    let (function, data) = (call.word("pfn_notify"), call.word("user_data"));
    match call.name {
        _ if function == 0 => call.forward(),
        "clSetEventCallback" => on_event(call, function, data),
        "clBuildProgram" | "clCompileProgram" | "clLinkProgram" if config().callbacks.is_some() => {
            build(call, function, data)
        }
        "clCreateContext" | "clCreateContextFromType" => {
            call.details.notify = Some((function, data));
            call.forward()
        }
        _ => call.forward(),
    }
}

fn deliver(callback: impl FnOnce() + Send + 'static) {
    let wait = match config().callbacks {
        None | Some(Callbacks::AtOnce) => return callback(),
        Some(Callbacks::Late) => Duration::from_millis(20),
        Some(Callbacks::Concurrent) => jitter(Duration::from_millis(1)),
    };
    thread::spawn(move || {
        thread::sleep(wait);
        callback();
    });
}

fn on_event(call: &mut Call, function: u64, data: u64) -> Reply {
    let (event, stage) = (
        call.subject(),
        call.get::<cl_int>("command_exec_callback_type"),
    );
    let failure = schedule::failure(event).filter(|_| stage == CL_COMPLETE);
    if config().callbacks.is_none() && failure.is_none() {
        return call.forward();
    }
    let notify = move |status| {
        if let Some(function) = EventCallback::from_word(function) {
            // SAFETY: the caller gave this function and its data for this event.
            unsafe {
                function(
                    Word::from_word(event),
                    failure.unwrap_or(status),
                    Word::from_word(data),
                )
            };
        }
    };
    if config().callbacks == Some(Callbacks::AtOnce)
        && let Some(status) = reach(event, stage)
    {
        notify(status);
        return DONE;
    }
    // The event must outlast its callback. It is let go off the real driver's thread, which may
    // hold the event's lock.
    call::real("clRetainEvent", &[event])?;
    let release = move || _ = call::real("clReleaseEvent", &[event]);
    let callback = move |status| {
        deliver(move || {
            notify(status);
            thread::spawn(release);
        });
    };
    when(event, stage, callback).inspect_err(|_| release())
}

/// Gives `event` a moment to reach `stage`, and gives the status for its callback if it does.
fn reach(event: u64, stage: cl_int) -> Option<cl_int> {
    let deadline = Instant::now() + Duration::from_millis(100);
    while Instant::now() < deadline && !user_events::holds_back(event) {
        match schedule::real_status(event).ok()? {
            failure @ ..0 => return Some(failure),
            status if status <= stage => return Some(stage),
            _ => thread::sleep(Duration::from_micros(200)),
        }
    }
    None
}

/// Has the real driver run `callback` when `event` reaches `stage`.
pub fn when<F: FnOnce(cl_int) + Send + 'static>(event: u64, stage: cl_int, callback: F) -> Reply {
    unsafe extern "system" fn run<F: FnOnce(cl_int)>(
        _: cl_event,
        status: cl_int,
        data: *mut c_void,
    ) {
        // SAFETY: `data` is the box below, and the driver calls this once.
        unsafe { Box::from_raw(data.cast::<F>())(status) }
    }
    let function: EventCallback = Some(run::<F>);
    call::real(
        "clSetEventCallback",
        &[
            event,
            stage.word(),
            function.word(),
            Box::into_raw(Box::new(callback)).word(),
        ],
    )
}

/// Builds at once, and reports as a driver that builds in the background does: the call succeeds,
/// and only the program's status tells of a failure.
fn build(call: &mut Call, function: u64, data: u64) -> Reply {
    let made = match call.forward_with(&[("pfn_notify", 0), ("user_data", 0)]) {
        Err(CL_BUILD_PROGRAM_FAILURE | CL_COMPILE_PROGRAM_FAILURE) if call.has("program") => 0,
        Err(CL_LINK_PROGRAM_FAILURE) if call.left_behind != 0 => call.left_behind,
        reply => reply?,
    };
    let program = if made == 0 { call.subject() } else { made };
    call::real("clRetainProgram", &[program])?;
    deliver(move || {
        notify_program(program, (function, data));
        let _ = call::real("clReleaseProgram", &[program]);
    });
    Ok(made)
}

pub fn notify_program(program: u64, (function, data): (u64, u64)) {
    if let Some(function) = ProgramCallback::from_word(function) {
        // SAFETY: the caller gave this function and its data for this program.
        unsafe { function(Word::from_word(program), Word::from_word(data)) };
    }
}

pub fn report_error(message: &CStr) {
    for (function, data) in objects::each(|context| context.notify)
        .into_iter()
        .flatten()
    {
        if let Some(function) = ErrorCallback::from_word(function) {
            // SAFETY: the caller gave this function and its data for a context that is still alive.
            unsafe { function(message.as_ptr(), std::ptr::null(), 0, Word::from_word(data)) };
        }
    }
}
