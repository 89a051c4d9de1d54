//! Types that are aligned more strictly than OpenCL C's own.

use claret::{Access, Argument, Buffer, Element, ErrorKind, Local, Pipe, Storage};
use skips::{Need, has};

use crate::common::{assert_error, garbles_aligned_structs, kernel, queue};

#[derive(Clone, Copy, Debug, Element)]
#[element(define)]
#[repr(C, align(128))]
struct Line {
    words: [u32; 32],
}

#[derive(Clone, Copy, Debug, Element)]
#[repr(C, align(8192))]
struct Block {
    words: [u32; 2048],
}

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Loose {
    words: [u32; 128],
}

claret::kernels! {
    unsafe extern source("
        kernel void misalignments(global uint *found, global const Line *lines, local char *before, local Line *shared, Line value) {
            volatile size_t addresses[] = {(size_t)lines, (size_t)shared};
            before[0] = 0;
            found[0] = addresses[0] % 128, found[1] = addresses[1] % 128, found[2] = value.words[31];
        }") {
        safe fn misalignments(found: &mut [u32], lines: &[Line], before: Local<i8> = 1, shared: Local<Line> = 1, value: Line)
            where items = 1, found.len() >= 3;
    }

    unsafe extern source("
        typedef struct __attribute__((aligned(512))) { uint words[128]; } Loose;
        kernel void loose(global Loose *x) {}") {
        safe fn loose(x: &mut [Loose]) where items = 1;
    }
}

#[test]
fn the_alignment_of_the_widest_vector_is_kept_everywhere() {
    let queue = queue();
    let mut found = queue.zeroed(3).unwrap();
    let storages = [Storage::Device, Storage::SvmCoarse, Storage::UsmShared];
    for storage in storages.into_iter().filter(|&it| has(Need::Memory(it))) {
        let lines = Buffer::builder(&queue).storage(storage).zeroed(2).unwrap();
        let launched = misalignments(&queue, &mut found, &lines, Line { words: [9; 32] });
        if garbles_aligned_structs(&queue) {
            return assert_error(
                launched,
                ErrorKind::Unsupported,
                &["`value`", "in a buffer"],
            );
        }
        launched.unwrap();
        assert_eq!(queue.download(&found).unwrap(), [0, 0, 9], "{storage}");
    }
}

#[test]
fn no_kind_of_argument_reaches_a_kernel_misaligned() {
    let queue = queue();
    let (is_null, mut out) = (kernel(&queue, "is_null"), queue.zeroed::<u32>(1).unwrap());
    let mut refuses = |argument: Argument<'_>| {
        // SAFETY: the kernel only compares its second argument with null.
        let launched = unsafe { is_null.launch(&queue, 1, (&mut out, argument)) };
        assert_error(
            launched,
            ErrorKind::Unsupported,
            &["argument 1", "aligned to 8192"],
        );
    };
    let storages = [Storage::Device, Storage::SvmCoarse, Storage::UsmShared];
    for storage in storages.into_iter().filter(|&it| has(Need::Memory(it))) {
        let bytes = Buffer::<u8>::builder(&queue)
            .storage(storage)
            .zeroed(2 << 13)
            .unwrap();
        let blocks = bytes.cast::<Block>().unwrap();
        refuses(Argument::slice(&blocks, Access::Read));
        refuses(Argument::slice(&blocks.slice(1..).unwrap(), Access::Read));
        refuses(Argument::base(&blocks, Access::Read));
    }
    refuses(claret::Arg::argument(&Local::<Block>::new(1)));
    refuses(Argument::value(&Block { words: [0; 2048] }));
    let pipe = Pipe::<Block>::new(queue.context(), 1);
    assert_error(pipe, ErrorKind::Unsupported, &[]);
}

#[test]
fn the_host_gets_such_elements_aligned_or_not_at_all() {
    let queue = queue();
    let blocks = queue.upload(&[Block { words: [5; 2048] }]).unwrap();
    assert_eq!(queue.download(&blocks).unwrap()[0].words, [5; 2048]);
    match queue.map(&blocks) {
        Ok(mapped) => assert_eq!(std::hint::black_box(mapped.as_ptr().addr()) % 8192, 0),
        refused => assert_error(
            refused.map(drop),
            ErrorKind::Unsupported,
            &["aligned to 8192"],
        ),
    }
}

#[test]
fn a_source_cannot_assume_more_alignment_than_rust_states() {
    let queue = queue();
    let launched = loose(&queue, &mut queue.zeroed(1).unwrap());
    assert_error(
        launched,
        ErrorKind::Build,
        &["`Loose` is aligned to more than 128"],
    );
}
