//! Plays a driver that nobody has tested, which reports success and writes wrong data.

use claret_sys::*;

use crate::Config;
use crate::call::{self, Call, Reply};
use crate::config::config;
use crate::word::Word;

/// What goes wrong, and whether the caller is to look for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct WrongData {
    pub(crate) is_untested: bool,
    dropped: Vec<&'static str>,
    crashing: Vec<&'static str>,
    miscompiled: Vec<Miscompile>,
}

#[derive(Clone, Debug)]
struct Miscompile {
    when: &'static str,
    text: &'static str,
    taken_for: &'static str,
}

impl Config {
    /// The driver has the version `0.0 untested`, on which claret has not been tested, so claret checks it.
    ///
    /// [`run`](crate::run) turns claret's cache off for it, so that no verdict is left from another
    /// test. It gives every other test `CLARET_CHECKS=off`, so that calls are the same on any
    /// real driver.
    pub fn untested(mut self) -> Self {
        self.wrong_data.is_untested = true;
        self.answer(CL_DRIVER_VERSION, b"0.0 untested\0")
    }

    /// Each command of this function, such as `clEnqueueCopyBufferRect`, succeeds and does nothing.
    pub fn dropping(mut self, function: &'static str) -> Self {
        self.wrong_data.dropped.push(function);
        self
    }

    /// Each call of this function aborts the process.
    pub fn crashing(mut self, function: &'static str) -> Self {
        self.wrong_data.crashing.push(function);
        self
    }

    /// In each source that contains `when`, the compiler takes `text` for `taken_for`.
    pub fn miscompiling(
        mut self,
        when: &'static str,
        text: &'static str,
        taken_for: &'static str,
    ) -> Self {
        self.wrong_data.miscompiled.push(Miscompile {
            when,
            text,
            taken_for,
        });
        self
    }
}

pub fn layer(call: &mut Call) -> Reply {
    let faults = &config().wrong_data;
    if faults.crashing.contains(&call.name) {
        std::process::abort();
    }
    if faults.dropped.contains(&call.name) {
        let [count, list, event] =
            ["num_events_in_wait_list", "event_wait_list", "event"].map(|name| call.word(name));
        let marker = [call.subject(), count, list, event];
        return call.instead("clEnqueueMarkerWithWaitList", &marker);
    }
    if call.name != "clCreateProgramWithSource" || faults.miscompiled.is_empty() {
        return call.forward();
    }
    let mut source = source_of(call);
    for fault in &faults.miscompiled {
        if source.contains(fault.when) {
            source = source.replace(fault.text, fault.taken_for);
        }
    }
    let (strings, lengths) = ([source.as_ptr()], [source.len()]);
    call.forward_with(&[
        ("count", 1),
        ("strings", strings.as_ptr().word()),
        ("lengths", lengths.as_ptr().word()),
    ])
}

fn source_of(call: &Call) -> String {
    let lengths = call::read::<usize>(call.word("lengths"), call.get("count"));
    let mut source = Vec::new();
    for (index, start) in call.list("strings").into_iter().enumerate() {
        match lengths.get(index) {
            Some(&length @ 1..) => source.extend(call::read::<u8>(start, length)),
            _ => {
                let bytes = (start..).map(|at| call::read::<u8>(at, 1)[0]);
                source.extend(bytes.take_while(|&byte| byte != 0));
            }
        }
    }
    String::from_utf8_lossy(&source).into_owned()
}
