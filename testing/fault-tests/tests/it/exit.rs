//! A program may end whatever is under way.

use std::cell::RefCell;
use std::mem::forget;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread::sleep;
use std::time::{Duration, UNIX_EPOCH};

use claret::{Buffer, CommandBuffer, Kernel, Program, ProgramCache, Queue, Shape, UserEvent};
use skips::{Need, lacks, skip};

use crate::support::{ANSWER, Process, add, alone, queue, role};

/// Runs `body` in a few processes, which then exit after pauses of different lengths.
#[track_caller]
fn assert_exits_cleanly(body: fn(Queue)) {
    const STATUS: i32 = 42;
    const EXITING: &str = "exiting at second ";
    let now = || UNIX_EPOCH.elapsed().unwrap().as_secs();
    if let Some(pause) = role() {
        body(queue());
        sleep(Duration::from_millis(pause.parse().unwrap()));
        println!("\n{EXITING}{}", now());
        std::process::exit(STATUS);
    }
    for pause in ["0", "5", "20", "150"] {
        let (status, printed) = Process::start(pause, |command| command).end();
        assert_eq!(status.code(), Some(STATUS), "{status}:\n{printed}");
        // claret gives up waiting after 30 seconds, which would hide a wait that never ends.
        let began = printed.lines().find_map(|line| line.strip_prefix(EXITING));
        let seconds = now() - began.unwrap().parse::<u64>().unwrap();
        assert!(seconds < 29, "exit took {seconds} seconds:\n{printed}");
    }
}

/// Source that no driver has in its cache.
fn unseen() -> claret::ProgramBuilder {
    let builder = Program::builder().text("a.cl", ANSWER).cache(None);
    builder.define("VALUE", fastrand::u16(..))
}

#[test]
fn with_commands_and_callbacks_in_flight() {
    assert_exits_cleanly(|queue| {
        let mut numbers = queue.zeroed(1 << 20).unwrap();
        for _ in 0..200 {
            let added = queue.record(|queue| add(queue, &mut numbers, 1)).unwrap();
            let (queue, garbage) = (queue.clone(), queue.zeroed::<u8>(1).unwrap());
            added
                .on_end(move |_| drop(queue.fill(&mut { garbage }, 1)))
                .unwrap();
        }
        drop(queue.read_owned(numbers, vec![0; 1 << 20]).unwrap());
    });
}

#[test]
fn with_a_busy_out_of_order_queue_alive() {
    if lacks(Need::OutOfOrderQueues) {
        return;
    }
    assert_exits_cleanly(|queue| {
        let queue = Queue::builder(queue.context())
            .out_of_order()
            .build()
            .unwrap();
        let mut numbers = queue.zeroed(1 << 22).unwrap();
        (0..200).for_each(|_| add(&queue, &mut numbers, 1).unwrap());
        queue.flush().unwrap();
        forget((queue, numbers));
    });
}

fn launch_unseen(queue: &Queue) -> (Kernel, Buffer<i32>) {
    let program = unseen().build(queue.context()).unwrap();
    let (kernel, mut x) = (program.kernel("answer").unwrap(), queue.zeroed(1).unwrap());
    // SAFETY: the kernel writes one `int`.
    unsafe { kernel.launch(queue, 1, (&mut x,)) }.unwrap();
    (kernel, x)
}

#[test]
fn with_a_kernels_first_launch_in_flight() {
    assert_exits_cleanly(|queue| drop(launch_unseen(&queue)));
}

#[test]
fn with_the_first_launch_of_another_shape_in_flight() {
    assert_exits_cleanly(|queue| {
        let (kernel, mut x) = launch_unseen(&queue);
        queue.finish().unwrap();
        // SAFETY: the kernel writes one `int`.
        unsafe { kernel.launch(&queue, Shape::items(1).offset(1), (&mut x,)) }.unwrap();
        forget(queue);
    });
}

#[test]
fn with_a_first_replay_in_flight() {
    assert_exits_cleanly(|queue| {
        let kernel = unseen().build(queue.context()).unwrap().kernel("answer");
        let mut x = queue.zeroed::<i32>(1).unwrap();
        // SAFETY: the kernel writes one `int`, whatever the memory holds.
        let commands =
            unsafe { CommandBuffer::record(&queue, |queue| kernel?.launch(queue, 1, (&mut x,))) };
        commands.unwrap().replay(&queue).unwrap();
    });
}

/// The main thread, which is the test harness's, never calls claret.
#[test]
fn when_main_returns_during_the_first_launch_of_a_thread_that_lives_on() {
    if role().is_none() {
        return (0..3).for_each(|_| Process::start("launcher", |command| command).assert_passes());
    }
    let (launched, has_launched) = mpsc::channel();
    std::thread::spawn(move || {
        let _alive = launch_unseen(&queue());
        launched.send(()).unwrap();
        loop {
            std::thread::park();
        }
    });
    has_launched.recv().unwrap();
}

#[test]
fn with_a_build_in_flight() {
    assert_exits_cleanly(|queue| drop(unseen().build_async(queue.context())));
}

#[test]
fn a_build_in_flight_ends_before_the_process_does() {
    if role().is_some() {
        drop(
            unseen()
                .cache(ProgramCache::from_env())
                .build_async(queue().context()),
        );
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    Process::start("builder", |command| {
        command.env("CLARET_CACHE", folder.path())
    })
    .assert_passes();
    assert_eq!(ProgramCache::at(folder.path()).usage().unwrap().0, 1);
}

/// Intel's runtime crashes only now and then if they meet, so this checks that they cannot.
#[test]
fn an_unmap_on_intels_runtime_ends_before_the_process_does() {
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    extern "C" fn check() {
        assert!(HAS_RUN.load(Ordering::SeqCst), "exit went on too soon");
    }
    let queue = queue();
    if queue.device().platform().name() != "Intel(R) OpenCL" {
        return skip!("it needs Intel's CPU runtime");
    }
    let Some(memory) = role() else {
        return (["map", "pinned"].into_iter())
            .for_each(|memory| Process::start(memory, |command| command).assert_passes());
    };
    // SAFETY: the handler only reads a static. It runs after claret's, which are added later.
    unsafe { libc::atexit(check) };
    let mut numbers = queue.zeroed::<u32>(4).unwrap();
    let slow = queue.run_native((&mut numbers,), |_| {
        sleep(Duration::from_millis(500));
        HAS_RUN.store(true, Ordering::SeqCst);
    });
    slow.unwrap();
    match &*memory {
        "map" => drop(queue.map_async(&numbers).unwrap()),
        // A small write goes through a pinned block, which is unmapped behind it.
        _ => queue.write(&mut numbers, &[1; 4]).unwrap(),
    }
}

#[test]
fn with_commands_that_wait_for_ever() {
    assert_exits_cleanly(|queue| {
        let never = UserEvent::new(queue.context()).unwrap();
        let held = queue.after([never.event()]);
        let mut numbers = held.filled(1u32, 4).unwrap();
        drop(held.write_async(&mut numbers, vec![2; 4]).unwrap());
        launch_unseen(&held);
        held.marker().unwrap().on_end(drop).unwrap();
        forget(never);
    });
}

/// Uses OpenCL when it is dropped.
struct LastWords(Queue, Buffer<u32>);

impl Drop for LastWords {
    fn drop(&mut self) {
        let Self(queue, numbers) = self;
        add(queue, numbers, 1).unwrap();
        let read = queue.read_async(numbers, vec![0; 2]).unwrap();
        assert_eq!(read.wait().unwrap(), [3, 4]);
        add(queue, numbers, 1).unwrap();
    }
}

#[test]
fn with_work_in_the_destructors_of_thread_locals() {
    thread_local!(static KEPT: RefCell<Option<LastWords>> = const { RefCell::new(None) });
    fn keep(queue: Queue) {
        // Touched first, so that it is dropped after any thread-local of claret's.
        KEPT.take();
        let mut numbers = queue.upload(&[1, 2]).unwrap();
        add(&queue, &mut numbers, 1).unwrap();
        KEPT.set(Some(LastWords(queue, numbers)));
    }
    assert_exits_cleanly(|queue| {
        let other = queue.clone();
        std::thread::spawn(|| keep(other)).join().unwrap();
        keep(queue);
    });
}

#[test]
fn a_plugin_may_be_unloaded_while_clarets_threads_run() {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    extern "C" fn done() {
        IS_DONE.store(true, Ordering::Relaxed);
    }
    let name = libloading::library_filename("test_plugin");
    let path = std::env::current_exe().unwrap().with_file_name(name);
    if !path.exists() {
        return skip!("the test plugin was not copied along");
    }
    // SAFETY: the library is ours, and the function has this type.
    let load_and_call = || unsafe {
        let plugin = libloading::Library::new(path).unwrap();
        let call = plugin.get::<extern "C" fn(extern "C" fn()) -> bool>(b"call_back_later");
        assert!(call.unwrap()(done));
        plugin
    };
    alone(
        |command| command,
        || {
            // The thread-locals of the thread that loaded it would keep it loaded.
            drop(std::thread::spawn(load_and_call).join().unwrap());
            while !IS_DONE.load(Ordering::Relaxed) {
                sleep(Duration::from_millis(10));
            }
        },
    );
}
