//! A driver's threads do not survive `fork`, so the child gets errors in place of a hang.

use std::panic::{AssertUnwindSafe, catch_unwind};

use claret::{Device, ErrorKind, Program, Queue, UserEvent};
use claret_algo::prelude::*;

use crate::support::{ANSWER, add, alone, assert_error, queue};

/// Runs `body` with `value` in a forked child, which then exits as a program does.
#[track_caller]
fn in_fork<T>(value: T, body: impl FnOnce(T)) -> T {
    // SAFETY: the test has this process to itself, and the child never returns from here.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(60);
            let failed = catch_unwind(AssertUnwindSafe(|| body(value))).is_err();
            libc::_exit(failed.into());
        }
        let mut status = 0;
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        assert_eq!(status, 0, "the child failed, crashed or hung");
    }
    value
}

#[test]
fn a_forked_child_gets_errors_and_its_parent_carries_on() {
    let test = || {
        let queue = queue();
        let mut numbers = queue.upload(&[1u32; 4]).unwrap();
        add(&queue, &mut numbers, 1).unwrap();
        let go = UserEvent::new(queue.context()).unwrap();
        let held = queue.after([go.event()]);
        let read = held.read_async(&numbers, vec![0; 4]).unwrap();
        let event = queue.marker().unwrap();
        event.on_end(drop).unwrap();
        drop(held);
        let source = Program::builder().text("a.cl", ANSWER).define("VALUE", 1);
        let build = source.clone().cache(None).build_async(queue.context());

        let all = (queue, numbers, go, read, event);
        let (queue, numbers, go, read, _) = in_fork(all, |all| {
            let (queue, mut numbers, go, read, event) = all;
            let outcomes = [
                queue.download(&numbers).map(drop),
                queue.write(&mut numbers, &[0; 4]),
                add(&queue, &mut numbers, 1),
                numbers.iter().sum(&queue).map(drop),
                queue.map(&numbers).map(drop),
                queue.upload(&[1u32]).map(drop),
                queue.finish(),
                event.wait(),
                event.on_end(drop),
                pollster::block_on(event),
                read.wait().map(drop),
                go.complete(),
                pollster::block_on(source.build_async(queue.context())).map(drop),
                Device::best().map(drop),
                Queue::new(queue.context()).map(drop),
            ];
            for outcome in outcomes {
                assert_error(outcome, ErrorKind::NoDriver, &["fork"]);
            }
        });
        go.complete().unwrap();
        assert_eq!(read.wait().unwrap(), [2; 4]);
        assert_eq!(queue.download(&numbers).unwrap(), [2; 4]);
        pollster::block_on(build).unwrap();
    };
    alone(|command| command, test);
}

#[test]
fn a_child_forked_before_the_first_use_has_opencl() {
    let test = || {
        in_fork((), |()| {
            let queue = queue();
            assert_eq!(queue.download(&queue.filled(7u8, 1).unwrap()).unwrap(), [7]);
        });
    };
    alone(|command| command, test);
}

#[test]
fn a_forked_child_leaves_its_parents_trace_alone() {
    let test = || {
        let path = std::env::var_os("CLARET_TRACE").unwrap();
        let event = queue().marker().unwrap();
        event.wait().unwrap();
        let before = std::fs::read(&path).unwrap();
        // More lines than the file's buffer holds.
        in_fork(event, |event| (0..2000).for_each(|_| _ = event.wait()));
        assert_eq!(std::fs::read(&path).unwrap().len(), before.len());
    };
    let trace = tempfile::NamedTempFile::new().unwrap();
    alone(|command| command.env("CLARET_TRACE", trace.path()), test);
}

#[test]
fn a_forked_child_runs_kernels_on_the_host() {
    #[claret_kernel::kernel]
    fn increment(#[each] y: &mut u32) {
        *y += 1;
    }

    // There is enough work to start the threads.
    let run = |()| {
        let mut y = vec![0; 1 << 20];
        increment::on_host(&mut y).unwrap();
        assert!(y.iter().all(|&y| y == 1));
    };
    let test = || {
        run(());
        in_fork((), run);
    };
    alone(|command| command, test);
}
