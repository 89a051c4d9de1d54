use std::sync::atomic::Ordering;

use claret::{
    Argument, Buffer, CommandBuffer, ErrorKind, Kernel, Program, Queue, Storage, UserEvent,
};
use fake_driver::Config;
use skips::{Need, lacks};

use super::{ADDRESSED, storages, stored, supported};
use crate::common::{assert_error, kernel, out_of_order, pattern, queue};

fn build(queue: &Queue, source: &str, name: &str) -> Kernel {
    let builder = Program::builder().text("svm.cl", source);
    builder
        .build(queue.context())
        .unwrap()
        .kernel(name)
        .unwrap()
}

#[test]
fn a_slice_at_any_offset_is_an_argument() {
    let queue = queue();
    let add = kernel(&queue, "add");
    for storage in supported(&queue, ADDRESSED) {
        let mut numbers = stored(&queue, storage, &[0u32; 5]);
        for start in [1, 3, 3] {
            let part = numbers.slice_mut(start..start + 2).unwrap();
            // SAFETY: each item touches its own element.
            unsafe { add.launch(&queue, 2, (part, start as u32)) }.unwrap();
        }
        assert_eq!(
            queue.download(&numbers).unwrap(),
            [0, 1, 1, 6, 6],
            "{storage}"
        );
    }
}

#[test]
fn fills_take_elements_of_any_size() {
    let queue = queue();
    for storage in supported(&queue, ADDRESSED) {
        let mut bytes = stored(&queue, storage, &[0u8; 90_000]);
        queue
            .fill(
                &mut bytes.cast_mut().unwrap().slice_mut(1..).unwrap(),
                [1u8, 2, 3],
            )
            .unwrap();
        queue
            .fill(
                &mut bytes.cast_mut().unwrap().slice_mut(1..3).unwrap(),
                [7u8, 8],
            )
            .unwrap();
        let expected = [vec![0, 0, 7, 8, 7, 8], [1, 2, 3].repeat(29_998)].concat();
        assert!(queue.download(&bytes).unwrap() == expected, "{storage}");
    }
}

#[test]
fn copies_work_between_any_two_storages() {
    let first = queue();
    for queue in [out_of_order(&first), Some(first)].iter().flatten() {
        let storages = storages(queue);
        for (&to, &from) in storages
            .iter()
            .flat_map(|to| storages.iter().map(move |from| (to, from)))
        {
            let (mut target, source) = (
                stored(queue, to, &[0u16; 4]),
                stored(queue, from, &[1u16, 2, 3]),
            );
            queue
                .copy(
                    &mut target.slice_mut(2..).unwrap(),
                    &source.slice(1..).unwrap(),
                )
                .unwrap();
            assert_eq!(
                queue.download(&target).unwrap(),
                [0, 0, 2, 3],
                "{from} to {to}"
            );
        }
    }
}

#[test]
fn large_transfers_and_copies_keep_every_element() {
    fake_driver::run(Config::new().discrete_gpu(), |_| {
        let (queue, data) = (queue(), pattern(5 << 20));
        for storage in supported(&queue, [Storage::SvmCoarse, Storage::UsmDevice]) {
            let numbers = stored(&queue, storage, &data);
            assert!(queue.download(&numbers).unwrap() == data, "{storage}");
            assert!(
                queue.download(&queue.duplicate(&numbers).unwrap()).unwrap() == data,
                "{storage}"
            );
        }
    });
}

#[test]
fn a_kernel_follows_a_list_that_the_host_linked() {
    let queue = queue();
    // An address is a `u64` on the host, also for a device whose pointers have 32 bits.
    let source = "typedef struct node { global struct node *next; global uint *value __attribute__((aligned(8))); } node;
        kernel void walk(global const node *at) {
            uint step = 1;
            // Mesa 26.1's llvmpipe reads through a null pointer if the test comes before the body.
            do *at->value = step++; while ((at = at->next));
        }";
    let walk = build(&queue, source, "walk");
    for storage in supported(&queue, ADDRESSED) {
        let mut values = Buffer::<u32>::builder(&queue)
            .storage(storage)
            .zeroed(4)
            .unwrap();
        let mut nodes = Buffer::<[u64; 2]>::builder(&queue)
            .storage(storage)
            .zeroed(3)
            .unwrap();
        let (node, value) = (
            |index| nodes.address_of(index).unwrap(),
            |index| values.address_of(index).unwrap(),
        );
        let links = [[node(2), value(3)], [0, value(1)], [node(1), value(0)]];
        assert_eq!(
            links.map(|[next, _]| nodes.index_of(next)),
            [Some(2), None, Some(1)]
        );
        assert_eq!(
            [node(0) + 8, node(2) + 16].map(|address| nodes.index_of(address)),
            [None; 2]
        );
        queue.write(&mut nodes, &links).unwrap();
        let other = Queue::new(queue.context()).unwrap();
        // SAFETY: the list lies in `nodes`, and its values in `values`.
        other
            .reaching((&mut values,), |queue| unsafe {
                walk.launch(queue, 1, (&nodes,))
            })
            .unwrap();
        assert_eq!(queue.download(&values).unwrap(), [2, 3, 0, 1], "{storage}");
    }
}

#[test]
fn only_memory_with_addresses_can_be_pointed_into() {
    let queue = queue();
    let plain = queue.zeroed::<u32>(2).unwrap();
    assert_error(plain.address_of(0), ErrorKind::InvalidInput, &["Storage"]);
    for storage in supported(&queue, [Storage::SvmCoarse]) {
        let mut shared = stored(&queue, storage, &[0u32; 2]);
        assert_error(
            shared.address_of(2),
            ErrorKind::OutOfBounds,
            &["2 elements"],
        );
        assert_error(
            queue.reaching((&shared, &plain), |_| Ok(())),
            ErrorKind::InvalidInput,
            &["entry 1"],
        );
        let (front, back) = shared.split_at_mut(1).unwrap();
        let (_view, mut out) = (queue.map(&front).unwrap(), queue.zeroed::<u32>(1).unwrap());
        // SAFETY: the one item touches the one element.
        let launch =
            |queue: &Queue| unsafe { kernel(queue, "add").launch(queue, 1, (&mut out, 1u32)) };
        assert_error(
            queue.reaching((&back,), launch),
            ErrorKind::Mapped,
            &["0..4"],
        );
    }
}

#[test]
fn a_pointer_that_claret_does_not_track_is_an_argument() {
    let queue = queue();
    for storage in supported(&queue, [Storage::SvmCoarse]) {
        let mut numbers = stored(&queue, storage, &[1u32, 2]);
        let second = Argument::svm_pointer(numbers.address_of(1).unwrap() as usize as *const u32);
        // SAFETY: the one item touches the second element, which is listed.
        let launch =
            |queue: &Queue| unsafe { kernel(queue, "add").launch(queue, 1, (second, 5u32)) };
        queue.reaching((&mut numbers,), launch).unwrap();
        assert_eq!(queue.download(&numbers).unwrap(), [1, 7]);
    }
}

#[test]
fn memory_is_freed_only_after_the_commands_of_every_queue() {
    fake_driver::run(Config::new().delayed(), |driver| {
        let queue = queue();
        let other = Queue::new(queue.context()).unwrap();
        let frees = || driver.calls("clSVMFree") + driver.calls("clMemFreeINTEL");
        let (go, mut copies) = (UserEvent::new(queue.context()).unwrap(), Vec::new());
        let sources: Vec<_> = (supported(&queue, ADDRESSED).into_iter())
            .map(|storage| stored(&queue, storage, &pattern(100_000)))
            .collect();
        let count = sources.len();
        for source in sources {
            copies.push(other.after([go.event()]).duplicate(&source).unwrap());
        }
        assert_eq!(frees(), 0);
        go.complete().unwrap();
        for copy in &copies {
            assert!(queue.download(copy).unwrap() == pattern(100_000));
        }
        drop((copies, other, queue));
        driver.assert_no_leaks();
        assert_eq!(frees(), count);
    });
}

#[test]
fn a_free_can_be_a_command() {
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        for storage in supported(&queue, [Storage::SvmCoarse]) {
            let source = stored(&queue, storage, &pattern(100_000));
            let copy = Queue::new(queue.context())
                .unwrap()
                .duplicate(&source)
                .unwrap();
            queue
                .record(|queue| queue.free(source))
                .unwrap()
                .wait()
                .unwrap();
            assert_eq!(
                (driver.calls("clEnqueueSVMFree"), driver.calls("clSVMFree")),
                (1, 0)
            );
            assert!(queue.download(&copy).unwrap() == pattern(100_000));
            queue.free(copy).unwrap();
        }
    });
}

#[test]
fn the_host_and_a_running_kernel_share_atomics() {
    let queue = queue();
    for storage in supported(&queue, [Storage::SvmAtomics]) {
        let source = "kernel void count(volatile global uint *n) { for (int i = 0; i < 1000; i++) atomic_inc(n); }";
        let count = build(&queue, source, "count");
        let mut counter = stored(&queue, storage, &[9u32, 1]);
        let mut second = counter.slice_mut(1..).unwrap();
        let atomics = queue.atomics(&mut second).unwrap();
        let other = Queue::new(queue.context()).unwrap();
        // SAFETY: the kernel uses the one element atomically, with the host's own instructions.
        unsafe { count.launch(&other, 500, (&atomics,)) }.unwrap();
        other.flush().unwrap();
        for _ in 0..100_000 {
            atomics[0].fetch_add(1, Ordering::Relaxed);
        }
        drop(atomics);
        assert_eq!(*queue.map(&counter).unwrap(), [9, 600_001]);
    }
    let mut plain = queue.zeroed::<u32>(1).unwrap();
    assert_error(
        queue.atomics(&mut plain),
        ErrorKind::InvalidInput,
        &["SvmAtomics"],
    );
}

claret::kernels! {
    #[option("-cl-std=CL3.0")]
    unsafe extern source("
    // PoCL 3.1 lacks the wider scope. Its device is the host's processor.
    #ifndef __opencl_c_atomic_scope_all_devices
    #define memory_scope_all_svm_devices memory_scope_device
    #endif
    kernel void tally(global atomic_uint *bins, uint n) {
        atomic_fetch_add_explicit(bins + get_global_id(0) % n, 1u, memory_order_relaxed, memory_scope_all_svm_devices);
    }") {
        safe fn tally(bins: &claret::Atomics<'_, u32>, n: u32 = bins.len()) where items = 3000, n > 0;
    }

    #[option("-cl-std=CL3.0")]
    unsafe extern source("kernel void plain(global uint *bins) {}") {
        safe fn plain(bins: &claret::Atomics<'_, u32>) where items = 1;
    }
}

#[test]
fn a_declared_kernel_takes_atomics_only_as_atomics() {
    let queue = queue();
    for storage in supported(&queue, [Storage::SvmAtomics]) {
        let mut bins = stored(&queue, storage, &[0u32; 3]);
        let atomics = queue.atomics(&mut bins).unwrap();
        tally(&queue, &atomics).unwrap();
        atomics[1].fetch_add(5, Ordering::Relaxed);
        assert_error(
            plain(&queue, &atomics),
            ErrorKind::Build,
            &["`bins`", "atomic_uint"],
        );
        drop(atomics);
        assert_eq!(queue.download(&bins).unwrap(), [1000, 1005, 1000]);
    }
}

#[test]
fn a_recorded_kernel_cannot_reach_atomics_that_have_been_dropped() {
    let queue = queue();
    for storage in supported(&queue, [Storage::SvmAtomics]) {
        let mut bins = stored(&queue, storage, &[0u32; 3]);
        let atomics = queue.atomics(&mut bins).unwrap();
        // SAFETY: it is a `safe fn` kernel on a buffer of our own.
        let recorded = unsafe { CommandBuffer::record(&queue, |queue| tally(queue, &atomics)) };
        let recorded = recorded.unwrap();
        recorded.replay(&queue).unwrap();
        drop(atomics);
        let plain = queue.map_mut(&mut bins).unwrap();
        assert_error(
            recorded.replay(&queue),
            ErrorKind::InvalidInput,
            &["Atomics"],
        );
        assert_eq!(*plain, [1000; 3]);
    }
}

#[test]
fn svm_can_be_lent_as_a_buffer_and_usm_says_that_it_cannot() {
    let queue = queue();
    for storage in supported(&queue, [Storage::SvmCoarse]) {
        let numbers = stored(&queue, storage, &[1u8]);
        assert_eq!(
            numbers.object().unwrap().host_pointer().unwrap().addr() as u64,
            numbers.address_of(0).unwrap()
        );
        assert!(queue.lend(&numbers, |raw| !raw.is_null()).unwrap());
    }
    for storage in supported(&queue, [Storage::UsmHost]) {
        let numbers = stored(&queue, storage, &[1u8]);
        assert_error(
            queue.lend(&numbers, drop),
            ErrorKind::Unsupported,
            &["cl_mem"],
        );
    }
}

#[test]
fn a_launch_that_failed_on_atomics_poisons_their_buffer() {
    let queue = queue();
    if lacks(Need::Memory(Storage::SvmAtomics)) {
        return;
    }
    let mut counter = stored(&queue, Storage::SvmAtomics, &[1u32]);
    let (add, go) = (
        kernel(&queue, "add"),
        UserEvent::new(queue.context()).unwrap(),
    );
    let atomics = queue.atomics(&mut counter).unwrap();
    // SAFETY: the one item touches the one element, and the host leaves the memory alone.
    unsafe { add.launch(&queue.after([go.event()]), 1, (&atomics, 1u32)) }.unwrap();
    drop(go);
    drop(atomics);
    assert_error(queue.download(&counter), ErrorKind::Poisoned, &[]);
}

#[test]
fn one_kernel_takes_pointers_and_buffers_in_turn() {
    let queue = queue();
    let (add, mut plain) = (kernel(&queue, "add"), queue.upload(&[0u32]).unwrap());
    let add_one = |x: &mut Buffer<u32>| {
        // SAFETY: the one item touches the one element.
        unsafe { add.launch(&queue, 1, (&mut *x, 1u32)) }.unwrap();
        queue.download(x).unwrap()[0]
    };
    let mut total = 0;
    for storage in supported(&queue, ADDRESSED) {
        for frees_first in [false, true] {
            let mut shared = stored(&queue, storage, &[10u32]);
            assert_eq!(add_one(&mut shared), 11, "{storage}");
            let kept = (!frees_first).then_some(shared);
            total += 1;
            assert_eq!(add_one(&mut plain), total, "{storage}");
            if let Some(shared) = kept {
                assert_eq!(queue.download(&shared).unwrap(), [11], "{storage}");
            }
            total += 1;
            assert_eq!(add_one(&mut plain), total, "{storage}");
        }
    }
}

#[test]
fn on_nvidia_a_parameter_that_has_held_a_pointer_is_never_given_a_buffer() {
    let nvidia = Config::new().with_extension("cl_nv_compiler_options");
    fake_driver::run(nvidia, |driver| {
        let queue = queue();
        let Some(storage) = supported(&queue, [Storage::SvmCoarse]).pop() else {
            return;
        };
        let (add, mut plain) = (kernel(&queue, "add"), queue.upload(&[0u32]).unwrap());
        let mut shared = stored(&queue, storage, &[0u32]);
        // SAFETY: the one item touches the one element.
        let add_one = |x: &mut Buffer<u32>| unsafe { add.launch(&queue, 1, (x, 1u32)) }.unwrap();
        let counts = || {
            [
                "clCreateKernel",
                "clSetKernelArg",
                "clSetKernelArgSVMPointer",
            ]
            .map(|call| driver.calls(call))
        };
        let [kernels, values, pointers] = counts();
        for _ in 0..3 {
            add_one(&mut shared);
            add_one(&mut plain);
        }
        // Each of two kernels has its arguments set once.
        assert_eq!(counts(), [kernels + 1, values + 3, pointers + 1]);
        assert_eq!(queue.download(&shared).unwrap(), [3]);
        assert_eq!(queue.download(&plain).unwrap(), [3]);
    });
}
