//! A user event of our own, which holds a command back.

use std::sync::OnceLock;

use claret_sys::*;

use crate::call;
use crate::word::Word;

pub struct Gate {
    pub event: u64,
    /// Whether the queue that it was made for runs commands out of order.
    pub out_of_order: bool,
    /// The event of the command held. If that fails early, PoCL 3.1 frees it while the gate still
    /// points to it, so the gate keeps a reference.
    pub command: OnceLock<u64>,
}

impl Gate {
    pub fn new(queue: u64) -> Result<Self, cl_int> {
        let ask =
            |query: cl_uint| call::query_word("clGetCommandQueueInfo", &[queue, query.word()]);
        let out_of_order = ask(CL_QUEUE_PROPERTIES)? & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0;
        Ok(Self {
            event: call::real("clCreateUserEvent", &[ask(CL_QUEUE_CONTEXT)?])?,
            out_of_order,
            command: OnceLock::new(),
        })
    }

    pub fn open(&self) {
        let _ = call::real("clSetUserEventStatus", &[self.event, CL_COMPLETE.word()]);
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        for event in self.command.take().into_iter().chain([self.event]) {
            let _ = call::real("clReleaseEvent", &[event]);
        }
    }
}
