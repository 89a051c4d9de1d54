//! Works around the real driver's crash at exit, where claret cannot tell which driver that is.
//!
//! Intel's CPU runtime crashes if an unmap ends during exit. claret has exit wait for unmaps there,
//! but not while the platform goes by another name.

use std::ffi::c_int;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use claret_sys::*;

use super::callbacks;
use crate::call::{self, Call, Reply};
use crate::config::config;
use crate::word::Word;

static UNMAPS_IN_FLIGHT: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    safe fn atexit(handler: extern "C" fn()) -> c_int;
}

pub fn layer(call: &mut Call) -> Reply {
    static HANDLER: Once = Once::new();
    match call.name {
        _ if !config().answers.contains_key(&CL_PLATFORM_NAME) => call.forward(),
        // Handlers run in reverse order, so this one comes after claret's and before the driver's.
        "clCreateContext" => (call.forward()).inspect(|_| HANDLER.call_once(|| _ = atexit(wait))),
        "clEnqueueUnmapMemObject" => unmap(call),
        _ => call.forward(),
    }
}

fn unmap(call: &mut Call) -> Reply {
    let mut own_event = 0usize;
    let reply = match call.word("event") {
        0 => call.forward_with(&[("event", (&raw mut own_event).word())]),
        _ => call.forward(),
    }?;
    UNMAPS_IN_FLIGHT.fetch_add(1, SeqCst);
    let event = call.event().unwrap_or(own_event.word());
    callbacks::when(event, CL_COMPLETE, |_| {
        UNMAPS_IN_FLIGHT.fetch_sub(1, SeqCst);
    })?;
    if own_event != 0 {
        call::real("clReleaseEvent", &[event])?;
    }
    Ok(reply)
}

/// An unmap behind an unset user event never ends, so this gives up after a while.
extern "C" fn wait() {
    let deadline = Instant::now() + Duration::from_secs(2);
    while UNMAPS_IN_FLIGHT.load(SeqCst) > 0 && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}
