//! Failures that the driver does not report where the specification says.

use std::fs;
use std::sync::mpsc;

use claret::{Buffer, ErrorKind, Program, Queue, Result, Status, UserEvent, Version, sys};
use claret_algo::prelude::*;
use fake_driver::{Config, Fault};
use skips::skip;

use crate::support::{ANSWER, add, alone, assert_error, queue};

#[test]
fn no_wait_or_read_succeeds_once_the_device_is_lost() {
    type Way = fn(&Queue, &mut Buffer<u32>) -> Result<()>;
    let ways: [Way; 8] = [
        |queue, x| queue.download(x).map(drop),
        |queue, x| queue.map(x).map(drop),
        |queue, x| x.iter().sum(queue).map(drop),
        |queue, x| {
            queue
                .read_owned(queue.duplicate(x)?, vec![0; 2])?
                .wait()
                .map(drop)
        },
        |queue, x| add(queue, x, 1).and_then(|()| queue.finish()),
        |queue, x| queue.record(|queue| add(queue, x, 1))?.wait(),
        |queue, x| pollster::block_on(queue.record(|queue| add(queue, x, 1))?),
        |queue, x| {
            let (sender, called) = mpsc::channel();
            let added = queue.record(|queue| add(queue, x, 1))?;
            added.on_end(move |outcome| sender.send(outcome).unwrap())?;
            called.recv().unwrap()
        },
    ];
    for way in ways {
        fake_driver::run(Config::new().quiet_failures(), |driver| {
            let queue = queue();
            let mut x = queue.upload(&[1, 2]).unwrap();
            way(&queue, &mut x).and_then(|()| queue.finish()).unwrap();
            driver.lose_device();
            let error = way(&queue, &mut x).unwrap_err();
            assert_eq!(error.status(), Some(Status(sys::CL_DEVICE_NOT_AVAILABLE)));
        });
    }
}

#[test]
fn a_launch_that_pocl_cannot_compile_poisons_what_it_was_to_write() {
    let folder = tempfile::tempdir().unwrap();
    let body = || {
        let queue = queue();
        let device = queue.device();
        if device.platform().name() != "Portable Computing Language"
            || Version::parse(device.driver_version()).is_none_or(|version| version.major < 7)
        {
            return skip!("only PoCL 7 is known to fail a launch in this way");
        }
        let builder = Program::builder().text("a.cl", ANSWER).define("VALUE", 5);
        let program = builder.cache(None).build(queue.context()).unwrap();
        let (kernel, mut x) = (
            program.kernel("answer").unwrap(),
            queue.filled(1, 1).unwrap(),
        );
        // PoCL compiles a kernel at its first launch, into this folder.
        let cache = std::env::var("POCL_CACHE_DIR").unwrap();
        fs::remove_dir_all(&cache).unwrap();
        fs::write(&cache, "").unwrap();
        // SAFETY: the kernel writes one `int`.
        unsafe { kernel.launch(&queue, 1, (&mut x,)) }.unwrap();
        // A command that is enqueued after the failure knows nothing of it.
        // SAFETY: the queue is alive.
        unsafe { sys::load().unwrap().clFinish(queue.as_raw()) };
        assert_error::<Vec<i32>>(queue.download(&x), ErrorKind::Poisoned, &[]);
    };
    let cache = folder.path().join("pocl");
    alone(|command| command.env("POCL_CACHE_DIR", cache), body);
}

/// A command claims its memory in the order of addresses, so each buffer gets each part.
#[test]
fn a_failure_that_its_target_brings_to_light_still_reaches_a_copy_from_its_source() {
    fake_driver::run(Config::new(), |driver| {
        let context = queue().context().clone();
        let mut pair = [(); 2].map(|()| Queue::new(&context).unwrap().zeroed::<u32>(4).unwrap());
        for _ in 0..2 {
            pair.swap(0, 1);
            let [source, target] = &mut pair;
            let [first, second] = [(); 2].map(|()| Queue::new(&context).unwrap());
            let gate = UserEvent::new(&context).unwrap();
            driver.inject(Fault::command("clEnqueueFillBuffer"));
            let _lost = first.after([gate.event()]).filled(1u32, 4).unwrap();
            let tainted = first.filled(2u32, 4).unwrap();
            first.fill(target, 3).unwrap();
            second.copy(source, &tainted).unwrap();
            gate.complete().unwrap();
            // Only the second queue is asked, so the failure stays unseen.
            second.finish().unwrap();
            let copied = second.copy(target, source);
            let read = copied.and_then(|()| second.download(target));
            assert_error(read, ErrorKind::Poisoned, &[]);
            first.finish().unwrap_err();
        }
    });
}
