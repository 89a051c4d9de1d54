use claret::{
    Buffer, ErrorKind, HostAccess, KernelAccess, MemoryFlags, PageAligned, RectLayout, Storage, sys,
};
use fake_driver::{Config, Fault};
use skips::{Need, lacks};

use super::{storages, stored};
use crate::common::{assert_error, kernel, pattern, queue};

claret::kernels! {
    unsafe extern source("kernel void twice(global uint *y, global const uint *x) {
        y[get_global_id(0)] = 2 * x[get_global_id(0)];
    }") {
        safe fn twice(#[out] y: &mut [u32], x: &[u32]) where items = y.len(), x.len() >= y.len();
    }
}

#[test]
fn every_storage_is_a_typed_kernels_parameter() {
    let queue = queue();
    for storage in storages(&queue) {
        let x = stored(&queue, storage, &[1u32, 2, 3]);
        let mut y = Buffer::builder(&queue).storage(storage).zeroed(3).unwrap();
        twice(&queue, &mut y, &x).unwrap();
        assert_eq!(queue.download(&y).unwrap(), [2, 4, 6], "{storage}");
    }
}

#[test]
fn every_storage_starts_as_zeros_and_may_be_empty() {
    fake_driver::run(Config::new().dirty_memory(), |_| {
        let queue = queue();
        for storage in storages(&queue) {
            drop(stored(&queue, storage, &[u8::MAX; 333]));
            for len in [333, 0] {
                let fresh = Buffer::<u8>::builder(&queue)
                    .storage(storage)
                    .zeroed(len)
                    .unwrap();
                assert_eq!(queue.download(&fresh).unwrap(), vec![0; len], "{storage}");
            }
        }
    });
}

#[test]
fn safe_code_cannot_break_a_kernel_access_flag() {
    let queue = queue();
    for storage in storages(&queue) {
        let builder = Buffer::builder(&queue).storage(storage);
        let mut input = builder
            .clone()
            .kernel_access(KernelAccess::ReadOnly)
            .upload(&[1u32, 2])
            .unwrap();
        // SAFETY: `twice` does not read its first argument.
        let mut output = unsafe { builder.clone().assume_never_read() }
            .zeroed(2)
            .unwrap();
        let builder = builder.kernel_access(KernelAccess::WriteOnly);
        let unpromised = builder.zeroed(2).unwrap();
        // A kernel that reads through `&mut` is undefined only if the driver has the flag.
        for (buffer, told) in [(&output, true), (&unpromised, false)] {
            if let Ok(object) = buffer.object() {
                assert_eq!(
                    object.flags().unwrap().contains(MemoryFlags::WRITE_ONLY),
                    told
                );
            }
        }
        let mut plain = queue.zeroed(2).unwrap();
        assert_error(
            twice(&queue, &mut input, &plain),
            ErrorKind::InvalidInput,
            &["argument `y`", "read-only"],
        );
        for write_only in [&output, &unpromised] {
            assert_error(
                twice(&queue, &mut plain, write_only),
                ErrorKind::InvalidInput,
                &["argument `x`", "write-only"],
            );
        }
        queue.fill(&mut input.slice_mut(1..).unwrap(), 4).unwrap();
        twice(&queue, &mut output, &input).unwrap();
        assert_eq!(queue.download(&output).unwrap(), [2, 8], "{storage}");
    }
}

#[test]
fn a_host_access_flag_refuses_the_transfers_and_maps_that_it_names() {
    let queue = queue();
    if lacks(Need::Version(1, 2)) {
        return;
    }
    let cases = [
        (HostAccess::ReadWrite, true, true),
        (HostAccess::ReadOnly, true, false),
        (HostAccess::WriteOnly, false, true),
        (HostAccess::None, false, false),
    ];
    for (access, reads, writes) in cases {
        let mut triples = Buffer::builder(&queue)
            .host_access(access)
            .upload(&[[1u8, 2, 3]; 4])
            .unwrap();
        let (rows, packed, data) = (RectLayout::rows(2), RectLayout::PACKED, [[0; 3]; 4]);
        let outcomes = [
            (reads, queue.download(&triples).map(drop)),
            (
                reads,
                queue
                    .read_async(&triples, data.to_vec())
                    .map(drop)
                    .map_err(Into::into),
            ),
            (
                reads,
                queue.read_rect(&triples, rows, &mut data.clone(), packed, [1, 2]),
            ),
            (reads, queue.map(&triples).map(drop)),
            (writes, queue.write(&mut triples, &data)),
            (
                writes,
                queue.write_rect(&mut triples, rows, &data, packed, [1, 2]),
            ),
            (writes, queue.map_overwrite(&mut triples).map(drop)),
            (reads && writes, queue.map_mut(&mut triples).map(drop)),
        ];
        for (allowed, outcome) in outcomes {
            match allowed {
                true => outcome.unwrap(),
                false => assert_error(outcome, ErrorKind::InvalidInput, &["host access"]),
            }
        }
        queue.fill(&mut triples, [4, 5, 6]).unwrap();
        let copy = queue.duplicate(&triples).unwrap();
        assert_eq!(queue.download(&copy).unwrap(), [[4, 5, 6]; 4], "{access:?}");
    }
}

#[test]
fn the_driver_is_given_the_flags_and_the_exact_size() {
    let queue = queue();
    let builder = Buffer::builder(&queue)
        .storage(Storage::HostReachable)
        .kernel_access(KernelAccess::ReadOnly);
    let numbers = builder.upload(&pattern(1001)).unwrap();
    let object = numbers.object().unwrap();
    let expected =
        MemoryFlags::READ_ONLY | MemoryFlags::ALLOC_HOST_PTR | MemoryFlags::COPY_HOST_PTR;
    assert_eq!(
        (object.flags().unwrap(), object.size().unwrap()),
        (expected, 4004)
    );
}

#[test]
fn host_memory_is_used_in_place() {
    let queue = queue();
    if lacks(Need::Callbacks) {
        return;
    }
    let mut host = PageAligned::zeroed(3).unwrap();
    host.copy_from_slice(&[1u32, 2, 3]);
    let start = host.as_ptr();
    let mut numbers = Buffer::builder(&queue).backed_by(host).unwrap();
    // SAFETY: each item touches its own element.
    unsafe { kernel(&queue, "add").launch(&queue, 3, (&mut numbers, 10u32)) }.unwrap();
    assert_eq!(
        numbers.object().unwrap().host_pointer().unwrap().addr(),
        start.addr()
    );
    let view = queue.map(&numbers).unwrap();
    assert_eq!((view.as_ptr(), &*view), (start, &[11, 12, 13][..]));
}

#[test]
fn host_memory_comes_back_when_its_buffer_cannot_be_made() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        let mut host = PageAligned::<u8>::zeroed(2).unwrap();
        host[1] = 5;
        for call in ["clCreateBuffer", "clSetMemObjectDestructorCallback"] {
            driver.inject(Fault::call(call));
            let rejected = Buffer::builder(&queue).backed_by(host).unwrap_err();
            assert!(rejected.error.to_string().contains(call));
            host = rejected.value;
        }
        let twice_placed = Buffer::builder(&queue)
            .storage(Storage::HostReachable)
            .backed_by(host);
        assert_eq!(*twice_placed.unwrap_err().value, [0, 5]);
    });
}

#[test]
fn properties_reach_the_driver() {
    fake_driver::run(Config::new().version(3, 0), |driver| {
        let queue = queue();
        // SAFETY: no registry lists this property, so a driver can only refuse or ignore it.
        match unsafe { Buffer::<u8>::builder(&queue).property(0x7777, 1) }.zeroed(4) {
            Ok(made) => assert_eq!(made.object().unwrap().properties().unwrap(), [0x7777, 1, 0]),
            Err(error) => assert_eq!(error.status(), Some(sys::Status(sys::CL_INVALID_PROPERTY))),
        }
        assert_eq!(driver.calls("clCreateBufferWithProperties"), 1);
        let plain = queue.zeroed::<u8>(4).unwrap();
        assert_eq!(plain.object().unwrap().properties().unwrap(), []);
    });
}

#[test]
fn sizes_past_the_limit_are_refused_with_it() {
    let queue = queue();
    for storage in storages(&queue) {
        let huge = Buffer::<u64>::builder(&queue)
            .storage(storage)
            .zeroed(usize::MAX);
        assert_error(
            huge,
            ErrorKind::OutOfMemory,
            &[&queue.device().max_alloc_size().to_string()],
        );
    }
    assert_error(
        PageAligned::<u64>::zeroed(usize::MAX),
        ErrorKind::OutOfMemory,
        &["u64"],
    );
}
