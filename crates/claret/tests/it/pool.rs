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
