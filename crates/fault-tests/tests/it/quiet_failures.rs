//! Failures that the driver does not report where the specification says.

use std::fs;
use std::sync::mpsc;

use claret::{Buffer, ErrorKind, Program, Queue, Result, Status, Version, sys};
use claret_algo::prelude::*;
use fake_driver::Config;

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
            return println!("skipped: only PoCL 7 is known to fail a launch in this way");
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
