use claret::{Buffer, CommandBuffer, ErrorKind, Queue, Result, UserEvent, Version, sys};
use fake_driver::Config;
use skips::{Need, lacks, supported};

use crate::common::{assert_error, kernel, out_of_order, queue};

claret::kernels! {
    unsafe extern source("kernel void triple(global uint *x) { x[get_global_id(0)] *= 3; }") {
        safe fn triple(x: &mut [u32]) where items = x.len();
    }
}

fn record(queue: &Queue, commands: impl FnOnce(&Queue) -> Result<()>) -> Result<CommandBuffer> {
    // SAFETY: the tests' kernels are sound for any contents.
    unsafe { CommandBuffer::record(queue, commands) }
}

/// Records `x = 3 * (x + 1) + 2 * 5`, with one kernel used twice and memory of its own.
fn record_step(queue: &Queue, x: &mut Buffer<u32>) -> CommandBuffer {
    let (add, add_from) = (kernel(queue, "add"), kernel(queue, "add_from"));
    // SAFETY: each item uses one element of each buffer, and those are as long.
    let step = record(queue, |queue| unsafe {
        let (mut five, mut copy) = (queue.zeroed::<u32>(x.len())?, queue.zeroed::<u32>(x.len())?);
        add.launch(queue, x.len(), (&mut *x, 1u32))?;
        add.launch(queue, x.len(), (&mut five, 5u32))?;
        triple(queue, x)?;
        queue.copy(&mut copy, &five)?;
        add_from.launch(queue, x.len(), (&mut *x, &five))?;
        add_from.launch(queue, x.len(), (&mut *x, &copy))
    });
    step.unwrap()
}

fn check_replays(queue: &Queue) {
    let mut x = queue.upload(&[0u32, 1, 2]).unwrap();
    let step = record_step(queue, &mut x);
    assert_eq!(queue.download(&x).unwrap(), [0, 1, 2]);
    // The recording's own buffers must not have gone back to the pool.
    let bystander = queue.filled(9u32, 3).unwrap();
    let other = Queue::new(queue.context()).unwrap();
    for queue in [queue, queue, queue, &other, queue] {
        step.replay(queue).unwrap();
    }
    drop(step);
    let expected = [0, 1, 2].map(|x| (0..5).fold(x, |x, _| 3 * (x + 1) + 10));
    assert_eq!(other.download(&x).unwrap(), expected);
    assert_eq!(queue.download(&bystander).unwrap(), [9; 3]);
}

#[test]
fn nothing_runs_until_each_replay_runs_it_all() {
    check_replays(&queue());
}

#[test]
fn an_out_of_order_queue_keeps_the_recorded_order() {
    out_of_order(&queue()).inspect(check_replays);
}

#[test]
fn old_and_slow_drivers_replay_the_same() {
    for config in [
        Config::new().version(1, 0),
        Config::new().version(1, 2).delayed().dirty_memory(),
        Config::new(),
    ] {
        fake_driver::run(config, |_| check_replays(&queue()));
    }
}

#[test]
fn only_equal_launches_share_a_kernel() {
    const SOURCE: &str = "
        kernel void add(global uint *x, uint4 by, uint more) { x[get_global_id(0)] += by.w + more; }
        kernel void scale(global uint *x, uint4 by, uint more) { x[get_global_id(0)] *= by.w + more; }";
    fake_driver::run(Config::new(), |driver| {
        let queue = queue();
        let program = claret::Program::builder().text("steps.cl", SOURCE);
        let program = program.build(queue.context()).unwrap();
        let kernels = ["add", "scale"].map(|name| program.kernel(name).unwrap());
        let mut buffers = [(); 2].map(|()| queue.upload(&[1u32, 1]).unwrap());
        // Each differs from the first in one thing.
        let steps = [
            (0, 0, 2, 1, 2),
            (1, 0, 2, 1, 2),
            (0, 1, 2, 1, 2),
            (0, 0, 1, 1, 2),
            (0, 0, 2, 5, 2),
            (0, 0, 2, 1, 7),
        ];
        let live_kernels = || driver.counts(fake_driver::Kind::Kernel).alive;
        let (before, mut expected) = (live_kernels(), [[1u32; 2]; 2]);
        let recorded = record(&queue, |queue| {
            for (kernel, buffer, items, by, more) in steps.repeat(5) {
                for value in &mut expected[buffer][..items] {
                    *value = [*value + by + more, *value * (by + more)][kernel];
                }
                let by = claret::vector::Uint4::from([0, 0, 0, by]);
                // SAFETY: the arguments match, and there are no more items than elements.
                unsafe { kernels[kernel].launch(queue, items, (&mut buffers[buffer], by, more)) }?;
            }
            Ok(())
        })
        .unwrap();
        assert_eq!(live_kernels() - before, steps.len());
        recorded.replay(&queue).unwrap();
        assert_eq!(
            buffers.each_ref().map(|it| queue.download(it).unwrap()),
            expected
        );
    });
}

#[test]
fn the_drivers_command_buffer_is_used_where_its_revision_is_known() {
    let queue = queue();
    let version = queue.device().extension_version("cl_khr_command_buffer");
    let step = record_step(&queue, &mut queue.zeroed(3).unwrap());
    assert_eq!(step.len(), 8);
    let oldest = Version {
        patch: 5,
        ..Version::new(0, 9)
    };
    assert_eq!(
        step.as_raw().is_some(),
        version.is_some_and(|version| version >= oldest)
    );
}

#[test]
fn an_unknown_revision_is_never_called_and_a_replay_sets_no_argument() {
    for (major, minor, patch) in [(0, 9, 4), (0, 9, 9), (2, 0, 0)] {
        let version = sys::CL_MAKE_VERSION(major, minor, patch).to_ne_bytes();
        let listed = [
            &version[..],
            format!("{:\0<64}", "cl_khr_command_buffer").as_bytes(),
        ]
        .concat();
        fake_driver::run(
            Config::new().answer(sys::CL_DEVICE_EXTENSIONS_WITH_VERSION, listed),
            |driver| {
                let queue = queue();
                let mut x = queue.upload(&[1u32]).unwrap();
                let twice = record(&queue, |queue| {
                    (0..2).try_for_each(|_| triple(queue, &mut x))
                })
                .unwrap();
                assert_eq!(driver.calls("clCreateCommandBufferKHR"), 0);
                // On PoCL a kernel's first launch is flushed.
                twice.replay(&queue).unwrap();
                assert_eq!(
                    driver.calls_during(|| twice.replay(&queue).unwrap()),
                    ["clEnqueueNDRangeKernel"; 2]
                );
                assert_eq!(queue.download(&x).unwrap(), [81]);
            },
        );
    }
}

#[test]
fn a_replay_takes_events_gives_one_and_zeroes_what_it_leaves_unwritten() {
    fake_driver::run(Config::new().dirty_memory(), |_| {
        let queue = queue();
        let mut x = queue.zeroed::<[u8; 3]>(3).unwrap();
        let fill = record(&queue, |queue| {
            queue.fill(&mut *x.slice_mut(1..2)?, [1, 2, 3])
        })
        .unwrap();
        let Some(go) = supported(Need::Version(1, 1), UserEvent::new(queue.context())) else {
            return;
        };
        let replayed = queue
            .after([go.event()])
            .record(|queue| fill.replay(queue))
            .unwrap();
        assert!(!replayed.has_ended().unwrap());
        drop(fill);
        go.complete().unwrap();
        replayed.wait().unwrap();
        assert_eq!(queue.download(&x).unwrap(), [[0; 3], [1, 2, 3], [0; 3]]);
    });
}

#[test]
fn what_cannot_be_recorded_is_refused_and_does_not_run() {
    let (queue, foreign) = (queue(), queue());
    let mut x = queue.upload(&[1u32, 2]).unwrap();
    let refused = |result| {
        assert_error::<CommandBuffer, claret::Error>(
            result,
            ErrorKind::InvalidInput,
            &["only launches"],
        )
    };
    refused(record(&queue, |queue| queue.write(&mut x, &[3, 4])));
    refused(record(&queue, |queue| queue.download(&x).map(drop)));
    refused(record(&queue, Queue::barrier));
    assert_error(
        record(&foreign, |queue| queue.fill(&mut x, 0)),
        ErrorKind::WrongContext,
        &[],
    );
    let marker = queue.marker().unwrap();
    assert_error(
        record(&queue, |queue| queue.after([&marker]).fill(&mut x, 0)),
        ErrorKind::InvalidInput,
        &["events"],
    );
    let mut escaped = None;
    let empty = record(&queue, |queue| {
        escaped = Some(queue.clone());
        Ok(())
    });
    empty.unwrap().replay(&queue).unwrap();
    assert_error(
        escaped.unwrap().fill(&mut x, 0),
        ErrorKind::InvalidInput,
        &["already"],
    );
    assert_eq!(queue.download(&x).unwrap(), [1, 2]);
}

#[test]
fn a_replay_is_refused_over_mapped_or_truncated_memory_or_elsewhere() {
    let (queue, foreign) = (queue(), queue());
    let mut x = queue.upload(&[1u32, 2]).unwrap();
    let fill = record(&queue, |queue| queue.fill(&mut x, 0)).unwrap();
    assert_error(
        fill.replay(&foreign),
        ErrorKind::WrongContext,
        &["command buffer"],
    );
    let mapped = queue.map(&x).unwrap();
    assert_error(fill.replay(&queue), ErrorKind::Mapped, &[]);
    assert_eq!(*mapped, [1, 2]);
    drop(mapped);
    x.truncate(1);
    assert_error(
        fill.replay(&queue),
        ErrorKind::OutOfBounds,
        &["8 bytes", "to 4"],
    );
}

#[test]
fn the_drivers_command_buffer_keeps_its_arguments_until_its_replays_have_ended() {
    let queue = queue();
    let mut x = queue.upload(&[1u32; 64]).unwrap();
    let step = record(&queue, |queue| triple(queue, &mut x)).unwrap();
    if lacks(Need::CommandBuffers) {
        return;
    }
    let go = UserEvent::new(queue.context()).unwrap();
    step.replay(&queue.after([go.event()])).unwrap();
    drop((step, x));
    let idle = || queue.context().pool().stats().idle_buffers;
    assert_eq!(idle(), 0);
    go.complete().unwrap();
    queue.finish().unwrap();
    let mut naps = (0..1000).map(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert!(naps.any(|()| idle() == 1));
}

#[test]
fn an_adopted_command_buffer_is_ordered_by_the_memory_listed() {
    let (queue, retain) = (queue(), claret::Reference::Retain);
    let (mut x, mut y) = (
        queue.upload(&[1u32, 2]).unwrap(),
        queue.zeroed::<u32>(2).unwrap(),
    );
    let recorded = record(&queue, |queue| queue.copy(&mut y, &x)).unwrap();
    if lacks(Need::CommandBuffers) {
        return;
    }
    let raw = recorded.as_raw().unwrap();
    // SAFETY: it was finalised for this queue, and copies `x` to `y`.
    let (adopted, with_a_number) = unsafe {
        (
            CommandBuffer::from_raw(&queue, raw, retain, (&mut y, &x)).unwrap(),
            CommandBuffer::from_raw(&queue, raw, retain, (&mut y, &x, 1u32)),
        )
    };
    assert_error(with_a_number, ErrorKind::InvalidInput, &["entry 2"]);
    drop(recorded);
    let other = Queue::new(queue.context()).unwrap();
    other.fill(&mut x, 7).unwrap();
    adopted.replay(&queue).unwrap();
    assert_eq!(other.download(&y).unwrap(), [7, 7]);
    assert_error(
        adopted.replay(&other),
        ErrorKind::InvalidInput,
        &["adopted"],
    );
}

#[test]
fn claret_replays_on_a_queue_whose_settings_the_driver_would_refuse() {
    let (none, profiling) = (0u64, sys::CL_QUEUE_PROFILING_ENABLE);
    // What is required and supported, and then whether the driver gets the recording of a plain
    // queue and of a profiling one.
    for (required, allowed, expected) in [
        (none, none, [true, false]),
        (profiling, profiling, [false, true]),
    ] {
        let config = Config::new()
            .answer(
                sys::CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR,
                required.to_ne_bytes(),
            )
            .answer(
                sys::CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR,
                allowed.to_ne_bytes(),
            );
        fake_driver::run(config, |_| {
            if lacks(Need::CommandBuffers) {
                return;
            }
            let plain = queue();
            let timed = Queue::builder(plain.context()).profiling().build().unwrap();
            let is_the_drivers = [plain, timed].map(|queue| {
                let mut x = queue.upload(&[2u32]).unwrap();
                let step = record(&queue, |queue| triple(queue, &mut x)).unwrap();
                step.replay(&queue).unwrap();
                assert_eq!(queue.download(&x).unwrap(), [6]);
                step.as_raw().is_some()
            });
            assert_eq!(is_the_drivers, expected);
        });
    }
}
