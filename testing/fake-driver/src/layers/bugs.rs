//! Plays the bugs of vendors' drivers. `vendors.rs` says which driver has which.

use claret_sys::*;

use super::objects;
use crate::call::{self, Call, DONE, Reply};
use crate::config::config;
use crate::violations;
use crate::word::Word;

pub fn layer(call: &mut Call) -> Reply {
    let config = config();
    if config.events_need_their_queue {
        watch_queues_of_events(call)?;
    }
    match call.name {
        "clEnqueueNDRangeKernel" if config.cut_launches => launch_32_bits(call),
        "clEnqueueFillBuffer" if config.wrong_fills && call.word("event") == 0 => {
            let pattern = call::read::<u8>(call.word("pattern"), call.get("pattern_size"));
            let inverted: Vec<u8> = pattern.into_iter().map(|byte| !byte).collect();
            call.forward_with(&[("pattern", inverted.as_ptr().word())])
        }
        "clGetEventProfilingInfo" if config.profiling_ticks => {
            let time = call.fetch()?.try_into().map_err(|_| CL_INVALID_VALUE)?;
            let ticks = u128::from(u64::from_ne_bytes(time)) * 3 / 125;
            call.answer(&(ticks as u64).to_ne_bytes())
        }
        _ => call.forward(),
    }
}

fn launch_32_bits(call: &mut Call) -> Reply {
    let items = call::read::<usize>(call.word("global_work_size"), call.get("work_dim"));
    let cut: Vec<usize> = items.iter().map(|&side| side as u32 as usize).collect();
    if cut == items {
        call.forward()
    } else if call.word("local_work_size") == 0 {
        call.forward_with(&[("global_work_size", cut.as_ptr().word())])
    } else {
        Err(CL_INVALID_GLOBAL_WORK_SIZE)
    }
}

fn watch_queues_of_events(call: &mut Call) -> Reply {
    let subject = call.subject();
    if call.name == "clReleaseCommandQueue" && objects::references(subject) == 0 {
        // A command that has failed does not stop the release.
        let _ = call.instead("clFinish", &[subject]);
        objects::change_each(|event| event.outlives_queue |= event.queue == Some(subject));
    }
    if call.is_command() {
        call.details.queue = Some(subject);
    }
    let reads_queue = call.is_command()
        || call.name == "clWaitForEvents"
        || call.query() == Some(CL_EVENT_CONTEXT);
    let outlives_queue = |event| objects::with(event, |event| event.outlives_queue) == Some(true);
    if reads_queue && call.handles("cl_event").into_iter().any(outlives_queue) {
        violations::report(format!(
            "{} uses an event whose queue has been released",
            call.name
        ));
    }
    DONE
}
