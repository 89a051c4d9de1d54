//! Platforms, devices, contexts, queues, programs, kernels and events, beyond their everyday use.

mod command_buffers;
mod contexts;
mod events;
mod faults;
mod kernels;
mod native;
mod programs;
mod queries;
mod queues;
mod sub_devices;

use std::sync::mpsc::Receiver;
use std::time::Duration;

use claret::{Context, Kernel, Program, ProgramBuilder};

#[track_caller]
fn receive<T>(receiver: &Receiver<T>) -> T {
    receiver.recv_timeout(Duration::from_secs(120)).unwrap()
}

fn source(text: &str) -> ProgramBuilder {
    Program::builder().text("test.cl", text)
}

/// The kernel that sets its one argument's first element.
fn set_kernel(context: &Context) -> Kernel {
    source(SET).build(context).unwrap().kernel("set").unwrap()
}

const SET: &str = "kernel void set(global uint *x) { *x = 7; }";

/// What the kernel `set` of `program` writes.
fn value_set_by(program: &Program) -> u32 {
    let queue = claret::Queue::new(program.context()).unwrap();
    let mut x = queue.zeroed::<u32>(1).unwrap();
    // SAFETY: the kernel writes one `uint`.
    unsafe {
        program
            .kernel("set")
            .unwrap()
            .launch_task(&queue, (&mut x,))
    }
    .unwrap();
    queue.download(&x).unwrap()[0]
}
