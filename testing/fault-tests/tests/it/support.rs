//! What the tests share.

use std::cell::Cell;
use std::fmt::Debug;
use std::io::{Read, Seek};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use claret::{ErrorKind, ProgramBuilder, Queue};

claret::kernels! {
    unsafe extern source("
        kernel void add(global uint *x, uint value) { x[get_global_id(0)] += value; }
        kernel void mix_in(global uint *x, global const uint *y) {
            size_t i = get_global_id(0);
            x[i] = 3 * x[i] + y[i];
        }
    ") {
        pub safe fn add(x: &mut [u32], value: u32) where items = x.len();
        pub safe fn mix_in(x: &mut [u32], y: &[u32]) where items = x.len(), y.len() == x.len();
    }
}

pub const ANSWER: &str = "kernel void answer(global int *x) { *x = VALUE; }\n";

pub fn queue() -> Queue {
    Queue::best().unwrap()
}

/// Builds and runs a program that has [`ANSWER`], and says whether it came from the cache.
pub fn answer(queue: &Queue, builder: &ProgramBuilder) -> claret::Result<(i32, bool)> {
    let (program, mut x) = (builder.build(queue.context())?, queue.zeroed::<i32>(1)?);
    // SAFETY: the kernel writes one `int`.
    unsafe { program.kernel("answer")?.launch(queue, 1, (&mut x,)) }?;
    Ok((queue.download(&x)?[0], program.is_from_cache()))
}

#[track_caller]
pub fn assert_error<T: Debug>(result: claret::Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    for word in words {
        assert!(error.to_string().contains(word), "no {word:?} in: {error}");
    }
}

const ROLE: &str = "FAULT_TESTS_ROLE";

/// What a [`Process`] was started as. A test asks this first, and then plays that part alone.
pub fn role() -> Option<String> {
    env::var(ROLE).ok()
}

/// Runs `body` in a process of its own, with the environment that `prepare` sets.
#[track_caller]
pub fn alone(prepare: impl FnOnce(&mut Command) -> &mut Command, body: impl FnOnce()) {
    thread_local!(static TURNS: Cell<u32> = const { Cell::new(0) });
    let turn = TURNS.replace(TURNS.get() + 1).to_string();
    match role() {
        None => Process::start(&turn, prepare).assert_passes(),
        Some(role) if role == turn => body(),
        Some(_) => {}
    }
}

/// The current test, started again.
pub struct Process {
    child: Child,
    output: fs::File,
}

impl Process {
    pub fn start(role: &str, prepare: impl FnOnce(&mut Command) -> &mut Command) -> Self {
        let output = tempfile::tempfile().unwrap();
        let mut command = Command::new(env::current_exe().unwrap());
        command
            .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
            .env(ROLE, role)
            .stdout(output.try_clone().unwrap())
            .stderr(output.try_clone().unwrap());
        let child = prepare(&mut command).spawn().unwrap();
        Self { child, output }
    }

    /// How it ended, and what it printed. One that hangs is killed.
    pub fn end(mut self) -> (ExitStatus, String) {
        let deadline = Instant::now() + Duration::from_secs(240);
        while self.child.try_wait().unwrap().is_none() {
            if Instant::now() > deadline {
                self.child.kill().unwrap();
            }
            thread::sleep(Duration::from_millis(10));
        }
        let mut printed = Vec::new();
        self.output.rewind().unwrap();
        self.output.read_to_end(&mut printed).unwrap();
        let printed = String::from_utf8_lossy(&printed).into_owned();
        (self.child.wait().unwrap(), printed)
    }

    #[track_caller]
    pub fn assert_passes(self) {
        let (status, printed) = self.end();
        assert!(
            status.success() && printed.contains("1 passed"),
            "{status}:\n{printed}"
        );
        print!("{printed}");
    }
}

/// Lowers one of this process's limits.
#[cfg(target_os = "linux")]
pub fn cap(resource: impl TryInto<i32, Error: Debug>, most: u64) {
    let limit = libc::rlimit {
        rlim_cur: most as _,
        rlim_max: most as _,
    };
    // SAFETY: the limit outlives the call.
    let status = unsafe { libc::setrlimit(resource.try_into().unwrap() as _, &limit) };
    assert_eq!(status, 0);
}
