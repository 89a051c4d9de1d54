//! Memory that runs out or is forgotten, and the processor time that waits take.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use claret::{ErrorKind, Queue, UserEvent, sys};
use fake_driver::{Config, Fault};
use skips::{Need, supported};

use crate::support::{add, alone, assert_error, queue};

#[test]
fn the_largest_legal_buffer_works_although_the_pool_holds_memory() {
    // No size class is this large and no larger.
    const MEMORY: usize = (1 << 20) + 4;
    let small = Config::new().device_memory(MEMORY as u64);
    for config in [small.clone(), small.lazy_allocation()] {
        fake_driver::run(config, |_| {
            let queue = queue();
            let pool = queue.context().pool();
            pool.set_limit(usize::MAX);
            drop(queue.filled(1u8, 1000).unwrap());
            queue.finish().unwrap();
            assert_ne!(pool.stats().idle_bytes, 0);
            let all = queue.filled(7u8, MEMORY).unwrap();
            assert!(queue.download(&all).unwrap() == vec![7; MEMORY]);
            let limit = MEMORY.to_string();
            assert_error(
                queue.zeroed::<u8>(MEMORY + 1),
                ErrorKind::OutOfMemory,
                &[&limit],
            );
        });
    }
}

#[test]
fn lengths_whose_bytes_overflow_are_refused() {
    let queue = queue();
    for len in [usize::MAX, usize::MAX / 4 + 2, usize::MAX / 8] {
        assert_error(queue.zeroed::<u32>(len), ErrorKind::OutOfMemory, &[]);
        assert!(claret::Pinned::<u32>::zeroed(queue.context(), len).is_err());
        assert!(claret::PageAligned::<u32>::zeroed(len).is_err());
    }
}

#[test]
fn a_forgotten_transfer_keeps_its_memory() {
    let queue = queue();
    let (mut numbers, go) = (
        queue.zeroed(4).unwrap(),
        UserEvent::new(queue.context()).unwrap(),
    );
    let data: Arc<[u32]> = [1, 2, 3, 4].into();
    let alive = Arc::downgrade(&data);
    std::mem::forget(
        queue
            .after([go.event()])
            .write_async(&mut numbers, data)
            .unwrap(),
    );
    assert_eq!(alive.strong_count(), 1);
    go.complete().unwrap();
    assert_eq!(queue.download(&numbers).unwrap(), [1, 2, 3, 4]);
}

#[test]
fn borrowed_memory_is_not_given_back_early_when_waiting_fails() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        let (numbers, go) = (
            queue.filled(7u8, 4).unwrap(),
            UserEvent::new(queue.context()).unwrap(),
        );
        let (held, mut found) = (queue.after([go.event()]), [0; 4]);
        thread::scope(|threads| {
            let _ = claret::scope(|scope| {
                scope.read(&held, &numbers, &mut found).map(drop)?;
                for function in ["clWaitForEvents", "clGetEventInfo"] {
                    driver.inject(
                        Fault::call(function)
                            .status(sys::CL_OUT_OF_HOST_MEMORY)
                            .times(3),
                    );
                }
                threads.spawn(|| {
                    thread::sleep(Duration::from_millis(100));
                    go.complete().unwrap();
                });
                Ok(())
            });
            assert_eq!(found, [7; 4]);
        });
    });
}

#[test]
fn a_long_wait_for_a_gpu_neither_spins_nor_lets_the_driver_spin() {
    fake_driver::run(Config::new().discrete_gpu(), |driver| {
        let queue = queue();
        let go = UserEvent::new(queue.context()).unwrap();
        let _numbers = queue.after([go.event()]).filled(1u8, 4).unwrap();
        let polls = || driver.calls("clGetEventInfo");
        let before = polls();
        thread::scope(|scope| {
            scope.spawn(|| queue.finish().unwrap());
            while polls() < before + 10 {
                thread::sleep(Duration::from_millis(1));
            }
            thread::sleep(Duration::from_millis(200));
            let (start, before) = (Instant::now(), polls());
            thread::sleep(Duration::from_millis(200));
            let (polled, waited) = (polls() - before, start.elapsed());
            let in_driver = driver.calls("clFinish") + driver.calls("clWaitForEvents");
            go.complete().unwrap();
            assert!(polled as u128 <= waited.as_millis(), "{polled} polls");
            assert_eq!(in_driver, 0);
        });
    });
}

#[test]
fn an_out_of_order_queue_may_be_dropped_with_work_in_flight() {
    let test = || {
        let first = queue();
        first.context().pool().set_limit(0);
        for round in 0..200 {
            let queue = Queue::builder(first.context()).out_of_order().build();
            let Some(queue) = supported(Need::OutOfOrderQueues, queue) else {
                return;
            };
            let mut numbers = queue.zeroed(1 << 16).unwrap();
            add(&queue, &mut numbers, 1).unwrap();
            if round % 2 == 0 {
                drop(queue.map_mut(&mut numbers).unwrap());
            }
            drop((numbers, queue));
            // A blocking wait could run this on the waiting thread, and miss a stuck driver.
            let filled = first.record(|queue| queue.filled(1u8, 1).map(drop));
            pollster::block_on(filled.unwrap()).unwrap();
        }
    };
    alone(|command| command, test);
}
