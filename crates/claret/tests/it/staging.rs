//! The routes that transfers take on a discrete GPU, which the fake driver plays.

use claret::{ErrorKind, Pinned, Queue, RectLayout};
use fake_driver::{Config, Fault};

use crate::common::{assert_error, out_of_order, pattern, queue};

fn gpu() -> Config {
    Config::new().discrete_gpu().dirty_memory()
}

#[test]
fn every_route_moves_the_right_bytes_at_any_offset() {
    fake_driver::run(gpu().delayed(), |_| {
        let first = queue();
        for queue in [first.clone()].into_iter().chain(out_of_order(&first)) {
            for len in [1, 8192, 8193, 70_001, 1 << 19, (1 << 21) + 3, 10_000_019] {
                let (data, mut buffer) = (pattern(len), queue.zeroed::<u32>(len + 5).unwrap());
                queue
                    .write(&mut buffer.slice_mut(3..len + 3).unwrap(), &data)
                    .unwrap();
                let expected = [&[0; 2], &data[..], &[0; 2]].concat();
                assert!(
                    first.download(&buffer.slice(1..).unwrap()).unwrap() == expected,
                    "{len}"
                );
            }
        }
    });
}

#[test]
fn a_long_download_fills_a_new_vec() {
    fake_driver::run(gpu().delayed(), |driver| {
        // From 64 MiB on a thread copies whole pieces. The last is short, and none is aligned.
        let (queue, data) = (queue(), pattern((16 << 20) + 12_345));
        let buffer = queue.upload(&data).unwrap();
        let bytes = buffer.cast::<u8>().unwrap();
        let expected: &[u8] = &bytemuck::cast_slice(&data)[3..];
        let download = || queue.download(&bytes.slice(3..).unwrap());
        assert!(download().unwrap() == expected);
        assert_eq!(driver.calls("clEnqueueReadBuffer"), 33);

        // The threads are at work by then, and the ring must serve again afterwards.
        driver.inject(Fault::call("clEnqueueReadBuffer").after(30));
        assert!(download().is_err());
        assert!(download().unwrap() == expected);
        assert_eq!(driver.calls("clEnqueueReadBuffer"), 33 + 31 + 33);
    });
}

#[test]
fn a_long_rectangle_is_read_into_rows_with_gaps() {
    fake_driver::run(gpu(), |driver| {
        let (queue, [width, height]) = (queue(), [4099, 4101]);
        let data = pattern(width * height);
        let (buffer, mut read) = (queue.upload(&data).unwrap(), vec![0; (width + 1) * height]);
        let [from, to] = [width, width + 1].map(RectLayout::rows);
        queue
            .read_rect(&buffer, from, &mut read, to, [width, height, 1])
            .unwrap();
        assert!(driver.calls("clEnqueueReadBufferRect") > 32);
        for (found, row) in read.chunks(width + 1).zip(data.chunks(width)) {
            assert!(found.split_last() == Some((&0, row)));
        }
    });
}

#[test]
fn only_large_transfers_of_pageable_memory_are_cut_into_pieces() {
    fake_driver::run(gpu(), |driver| {
        let queue = queue();
        let writes = |data: &[u32]| {
            let calls = driver.calls_during(|| drop(queue.upload(data).unwrap()));
            calls
                .iter()
                .filter(|&&call| call == "clEnqueueWriteBuffer")
                .count()
        };
        assert!(writes(&pattern(1 << 22)) > 1);
        assert_eq!(writes(&pattern(100)), 1);
        assert_eq!(
            writes(&Pinned::zeroed(queue.context(), 1 << 22).unwrap()),
            1
        );
    });
}

#[test]
fn threads_that_find_the_ring_busy_still_transfer() {
    fake_driver::run(gpu(), |_| {
        let context = queue().context().clone();
        std::thread::scope(|scope| {
            for len in [1 << 21, 3 << 20, 5 << 19] {
                let (queue, data) = (Queue::new(&context).unwrap(), pattern(len));
                scope.spawn(move || {
                    for _ in 0..5 {
                        assert!(queue.download(&queue.upload(&data).unwrap()).unwrap() == data);
                    }
                });
            }
        });
    });
}

#[test]
fn a_half_done_write_poisons_its_buffer() {
    fake_driver::run(gpu(), |driver| {
        let (queue, data) = (queue(), pattern(1 << 22));
        let mut buffer = queue.upload(&data).unwrap();
        driver.inject(Fault::call("clEnqueueWriteBuffer"));
        assert!(queue.write(&mut buffer, &data).is_err());
        assert_error(queue.download(&buffer), ErrorKind::Poisoned, &[]);
        queue.write(&mut buffer, &data).unwrap();
        assert!(queue.download(&buffer).unwrap() == data);
    });
}

#[test]
fn on_nvidias_driver_a_transfer_that_does_not_wait_is_staged_only_where_the_driver_would_block() {
    fake_driver::run(gpu().with_extension("cl_nv_compiler_options"), |driver| {
        let (queue, data) = (queue(), pattern(16 << 20));
        let mut buffer = queue.zeroed(data.len()).unwrap();
        let mut write = |queue: &Queue, short_by: usize| {
            let mut target = buffer.slice_mut(short_by..).unwrap();
            let part = data[short_by..].to_vec();
            let write = || drop(queue.write_async(&mut target, part).unwrap());
            let calls = driver.calls_during(write).into_iter();
            calls.filter(|&call| call == "clEnqueueWriteBuffer").count()
        };
        assert!(write(&queue, 0) > 1);
        assert_eq!(write(&queue, 1), 1);
        let go = claret::UserEvent::new(queue.context()).unwrap();
        assert_eq!(write(&queue.after([go.event()]), 0), 1);
        assert_eq!(write(&queue, 0), 1);
        go.complete().unwrap();
        queue.finish().unwrap();
        let read = queue.read_async(&buffer, vec![0; data.len()]).unwrap();
        assert!(read.event().unwrap().has_ended().unwrap());
        assert!(read.wait().unwrap() == data);
    });
}
