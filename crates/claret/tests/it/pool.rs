use claret::{Queue, UserEvent};
use skips::{Need, lacks, skip};

use crate::common::queue;

#[test]
fn reused_memory_reads_as_zeros() {
    let queue = queue();
    for _ in 0..3 {
        let mut buffer = queue.zeroed::<u8>(1000).unwrap();
        assert_eq!(queue.download(&buffer).unwrap(), [0; 1000]);
        queue.fill(&mut buffer, 0xFF).unwrap();
    }
    let stats = queue.context().pool().stats();
    assert_eq!(
        (
            stats.allocated,
            stats.reused,
            stats.idle_buffers,
            stats.idle_bytes
        ),
        (1, 2, 1, 1024)
    );
}

#[test]
fn a_limit_frees_the_oldest_memory_and_zero_turns_the_pool_off() {
    let queue = queue();
    let pool = queue.context().pool();
    for len in [4096, 1024, 2048] {
        drop(queue.zeroed::<u8>(len).unwrap());
    }
    pool.set_limit(5000);
    assert_eq!(pool.stats().idle_bytes, 1024 + 2048);
    drop(queue.zeroed::<u8>(5001).unwrap());
    assert_eq!(pool.clear(), 1024 + 2048);
    pool.set_limit(0);
    drop(queue.zeroed::<u8>(1).unwrap());
    assert_eq!(pool.stats().idle_buffers, 0);
}

#[test]
fn memory_that_a_held_command_will_write_is_not_handed_out() {
    if lacks(Need::Version(1, 1)) {
        return;
    }
    let first = queue();
    let (second, go) = (
        Queue::new(first.context()).unwrap(),
        UserEvent::new(first.context()).unwrap(),
    );
    first.after([go.event()]).filled(1u32, 64).unwrap();
    let mut fresh = first.zeroed::<u32>(64).unwrap();
    second.fill(&mut fresh, 2).unwrap();
    assert_eq!(second.download(&fresh).unwrap(), [2; 64]);
    go.complete().unwrap();
    first.finish().unwrap();
    assert_eq!(second.download(&fresh).unwrap(), [2; 64]);
}

#[test]
fn memory_that_another_queue_read_is_reused_though_nobody_waits_for_that_queue() {
    let transfer = queue();
    let compute = Queue::new(transfer.context()).unwrap();
    let mut last = compute.zeroed::<u32>(64).unwrap();
    let pool = transfer.context().pool();
    for round in 0..40 {
        let chunk = transfer.filled(round, 64).unwrap();
        transfer.finish().unwrap();
        compute.copy(&mut last, &chunk).unwrap();
        // This lets the device catch up without telling claret.
        // SAFETY: the queue is alive.
        unsafe { claret::sys::load().unwrap().clFinish(compute.as_raw()) };
    }
    assert_eq!(compute.download(&last).unwrap(), [39; 64]);
    // A marker that the pool has just added may not have ended when it next looks.
    assert!(pool.stats().allocated <= 4, "{pool:?}");
}

/// Passes eight large buffers to a queue that `hold` has stopped, and gives how many buffers were
/// allocated and how many reused. What `hold` returns lets that queue go on.
fn run_ahead<Release: FnOnce()>(hold: impl FnOnce(&Queue) -> Release) -> (u64, u64) {
    let transfer = queue();
    let compute = Queue::new(transfer.context()).unwrap();
    transfer.context().pool().set_limit(1 << 30);
    let mut firsts = compute.upload(&[0u8; 8]).unwrap();
    let release = hold(&compute);
    for round in 0..8 {
        let mut chunk = transfer.zeroed::<u8>(32 << 20).unwrap();
        transfer.fill(&mut chunk, round as u8 + 1).unwrap();
        let mut target = firsts.slice_mut(round..=round).unwrap();
        compute
            .copy(&mut target, &chunk.slice(..1).unwrap())
            .unwrap();
    }
    let stats = transfer.context().pool().stats();
    release();
    assert_eq!(compute.download(&firsts).unwrap(), [1, 2, 3, 4, 5, 6, 7, 8]);
    (stats.allocated, stats.reused)
}

#[test]
fn a_host_that_runs_ahead_of_another_queue_gets_no_more_memory() {
    if lacks(Need::Version(1, 2)) {
        return;
    }
    // claret is not told of this marker, so to it the queue is only slow.
    let hold = |queue: &Queue| {
        let gate = UserEvent::new(queue.context()).unwrap();
        let (api, waits) = (claret::sys::load().unwrap(), [gate.event().as_raw()]);
        // SAFETY: the queue and the event are alive, and the driver has this call.
        let status = unsafe {
            api.clEnqueueMarkerWithWaitList(queue.as_raw(), 1, waits.as_ptr(), std::ptr::null_mut())
        };
        assert_eq!(status, claret::sys::CL_SUCCESS);
        move || gate.complete().unwrap()
    };
    assert_eq!(run_ahead(hold), (3, 6));
}

#[test]
fn a_new_buffer_never_waits_for_a_closure_that_could_be_waiting_for_the_host() {
    if lacks(Need::NativeKernels) {
        return;
    }
    let hold = |queue: &Queue| {
        let (release, held) = std::sync::mpsc::channel::<()>();
        let wait = move |(): ()| held.recv().unwrap_or_default();
        queue.run_native((), wait).unwrap();
        move || drop(release)
    };
    assert_eq!(run_ahead(hold), (9, 0));
}

#[test]
fn an_idle_pool_gives_the_hosts_memory_back() {
    let queue = queue();
    if !queue.device().shares_host_memory() {
        return skip!("the device has memory of its own");
    }
    let pool = queue.context().pool();
    pool.set_limit(1 << 30);
    drop([(); 4].map(|()| queue.zeroed::<u8>(32 << 20).unwrap()));
    assert_eq!(pool.stats().idle_bytes, 128 << 20);
    let start = std::time::Instant::now();
    while pool.stats().idle_bytes > 64 << 20 && start.elapsed().as_secs() < 60 {
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert_eq!(pool.stats().idle_bytes, 64 << 20);
}

#[test]
fn oclgrind_sees_a_write_just_past_a_size_that_would_be_rounded() {
    const CHILD: &str = "CLARET_TEST_OVERRUN";
    if std::env::var_os(CHILD).is_some() {
        claret::kernels! {
            unsafe extern source("kernel void overrun(global int *x) { x[250] = 1; }") {
                fn overrun(x: &mut [i32]) where items = 1;
            }
        }
        let queue = claret::Queue::best().unwrap();
        assert_eq!(queue.device().platform().name(), "Oclgrind");
        // SAFETY: the simulator reports the write and leaves it out.
        unsafe { overrun(&queue, &mut queue.zeroed(250).unwrap()) }.unwrap();
        return queue.finish().unwrap();
    }
    let child = std::process::Command::new("oclgrind")
        .arg(std::env::current_exe().unwrap())
        .arg("oclgrind_sees_a_write_just_past")
        .env(CHILD, "1")
        .env_remove("CLARET_LIBRARY")
        .env_remove("CLARET_DEVICE")
        .output();
    let Ok(child) = child else {
        return skip!("Oclgrind is not installed");
    };
    let report = String::from_utf8_lossy(&child.stderr);
    assert!(report.contains("Invalid write of size 4"), "{child:?}");
}
