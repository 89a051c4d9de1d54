use claret::{
    ErrorKind, MemoryKind, Pipe, PipeReader, PipeWriter, Queue, Reference, UserEvent, sys,
};
use fake_driver::Config;
use skips::{Need, supported};

use crate::common::{assert_error, queue};

claret::kernels! {
    #[option("-cl-std=CL2.0")]
    unsafe extern source("
        kernel void send(write_only pipe uint out, uint count) {
            for (uint n = 1; n <= count; n++) write_pipe(out, &n);
        }
        kernel void receive(read_only pipe uint in, global uint *found, uint count) {
            for (uint i = 0, n; i < count && read_pipe(in, &n) == 0; i++) found[i] = n;
        }") {
        safe fn send(out: PipeWriter<'_, u32>, count: u32) where items = 1;
        safe fn receive(input: PipeReader<'_, u32>, found: &mut [u32], count: u32 = found.len()) where items = 1;
    }
}

#[test]
fn packets_pass_in_order_from_one_queue_to_another() {
    let queue = queue();
    let Some(mut pipe) = supported(Need::Pipes, Pipe::new(queue.context(), 8)) else {
        return;
    };
    let other = Queue::new(queue.context()).unwrap();
    let mut found = queue.zeroed(5).unwrap();
    send(&queue, pipe.writer(), 3).unwrap();
    receive(&other, pipe.reader(), &mut found).unwrap();
    assert_eq!(queue.download(&found).unwrap(), [1, 2, 3, 0, 0]);
}

#[test]
fn a_poisoned_pipe_works_again_once_it_is_reset() {
    let queue = queue();
    let Some(mut pipe) = supported(Need::Pipes, Pipe::new(queue.context(), 8)) else {
        return;
    };
    send(&queue, pipe.writer(), 3).unwrap();
    let failing = UserEvent::new(queue.context()).unwrap();
    send(&queue.after([failing.event()]), pipe.writer(), 1).unwrap();
    drop(failing);
    queue.finish().unwrap_err();
    assert_error(
        send(&queue, pipe.writer(), 2),
        ErrorKind::Poisoned,
        &["reset"],
    );

    pipe.reset().unwrap();
    assert_eq!(pipe.max_packets().unwrap(), 8);
    let mut found = queue.zeroed(4).unwrap();
    send(&queue, pipe.writer(), 2).unwrap();
    receive(&queue, pipe.reader(), &mut found).unwrap();
    assert_eq!(queue.download(&found).unwrap(), [1, 2, 0, 0]);
}

#[test]
fn a_pipe_whose_bytes_would_wrap_in_32_bits_is_refused() {
    let queue = queue();
    if supported(Need::Pipes, Pipe::<u32>::new(queue.context(), 1)).is_none() {
        return;
    }
    // The second fits until Intel's runtime adds its header.
    for packets in [1 << 30, (1 << 30) - 24] {
        let error = Pipe::<u32>::new(queue.context(), packets).unwrap_err();
        match 4 * packets as u64 <= queue.device().max_alloc_size() {
            true => assert!(
                error.to_string().contains("1 to 1073479680 packets"),
                "{error}"
            ),
            false => assert_eq!(error.kind(), ErrorKind::OutOfMemory),
        }
    }
}

#[test]
fn a_pipe_tells_its_sizes_and_refuses_those_past_the_limits() {
    fake_driver::run(Config::new().optional_features(), |_| {
        let queue = queue();
        let pipe = Pipe::<[u16; 3]>::new(queue.context(), 20).unwrap();
        assert_eq!(
            (pipe.packet_size().unwrap(), pipe.max_packets().unwrap()),
            (6, 20)
        );
        assert_eq!(pipe.properties().unwrap(), []);
        assert_eq!(pipe.object().kind().unwrap(), MemoryKind::PIPE);
        assert_error(
            Pipe::<[u8; 1025]>::new(queue.context(), 1),
            ErrorKind::Unsupported,
            &["1025", "1024"],
        );
        assert_error(
            Pipe::<u8>::new(queue.context(), 0),
            ErrorKind::InvalidInput,
            &["not 0"],
        );
    });
}

#[test]
fn a_raw_pipe_is_adopted_only_with_its_own_packets() {
    // SAFETY: each handle is alive, and no command uses it.
    fake_driver::run(Config::new().optional_features(), |_| unsafe {
        let queue = queue();
        let (pipe, buffer) = (
            Pipe::<u32>::new(queue.context(), 20).unwrap(),
            queue.zeroed::<u32>(1).unwrap(),
        );
        let raw = pipe.object().as_raw();
        sys::load().unwrap().clRetainMemObject(raw);
        drop(pipe);
        for (raw, words) in [
            (raw, "have 4 bytes, but u64 has 8"),
            (buffer.object().unwrap().as_raw(), "not a pipe"),
        ] {
            let adopted = Pipe::<u64>::from_raw(raw, Reference::Take);
            assert_error(adopted, ErrorKind::InvalidInput, &[words]);
        }
        let pipe = Pipe::<f32>::from_raw(raw, Reference::Take).unwrap();
        assert_eq!(pipe.max_packets().unwrap(), 20);
        assert_eq!(pipe.object().reference_count().unwrap(), 1);
    });
}

#[test]
fn a_device_without_pipes_is_not_asked_for_one() {
    fake_driver::run(
        Config::new()
            .version(3, 0)
            .answer(sys::CL_DEVICE_PIPE_MAX_PACKET_SIZE, [0; 4]),
        |driver| {
            assert_error(
                Pipe::<u8>::new(queue().context(), 1),
                ErrorKind::Unsupported,
                &["no pipes"],
            );
            assert_eq!(driver.calls("clCreatePipe"), 0);
        },
    );
}
