//! Small pieces of work that between them use every feature. Each turns [`old`] into [`new`].

use std::sync::{LazyLock, mpsc};

use claret::image::Rgba;
use claret::{
    Buffer, CommandBuffer, Destination, Image2d, Pinned, Queue, RectLayout, Result, Storage,
    UserEvent,
};
use claret_algo::prelude::*;
use pollster::block_on;
use skips::{Need, lacks};

use crate::support::{add, mix_in};

/// Numbers in an order that takes every pass of a sort to mend.
pub fn old(len: usize) -> Vec<u32> {
    static OLD: LazyLock<Vec<u32>> = LazyLock::new(|| {
        (1..=STAGED as u32)
            .map(|i| i.wrapping_mul(0x9E37_79B9))
            .collect()
    });
    OLD[..len].to_vec()
}

pub fn new(len: usize) -> Vec<u32> {
    static NEW: LazyLock<Vec<u32>> = LazyLock::new(|| old(STAGED).iter().map(|x| x + 1).collect());
    NEW[..len].to_vec()
}

pub struct Scene {
    pub name: &'static str,
    pub len: usize,
    pub need: Option<Need>,
    /// The function that, once it has enqueued a command, may have touched the target.
    pub writer: &'static str,
    /// Whether the work may stop with the old numbers in another order.
    pub reorders: bool,
    pub expected: fn(usize) -> Vec<u32>,
    pub work: fn(&Queue, &mut Buffer<u32>) -> Result<()>,
}

const fn scene(name: &'static str, work: fn(&Queue, &mut Buffer<u32>) -> Result<()>) -> Scene {
    Scene {
        name,
        len: 64,
        need: None,
        writer: "",
        reorders: false,
        expected: new,
        work,
    }
}

impl Scene {
    const fn needing(self, need: Need) -> Self {
        Self {
            need: Some(need),
            ..self
        }
    }

    pub fn is_skipped(&self) -> bool {
        self.need.is_some_and(lacks)
    }
}

const fn write(name: &'static str, len: usize) -> Scene {
    Scene {
        len,
        writer: "clEnqueueWriteBuffer",
        ..scene(name, |queue, x| {
            let data = new(x.len());
            queue.write(x, &data)
        })
    }
}

/// Enough for a discrete GPU to take it in pieces.
const STAGED: usize = (1 << 18) + 5;

pub const TRANSFERS: &[Scene] = &[
    write("a small write", 64),
    write("a middling write", 20_000),
    write("a large write", STAGED),
    scene("a fill", |queue, x| {
        let ones = queue.filled([1u32; 3], x.len())?;
        mix_in(queue, &mut queue.zeroed(x.len())?, x)?;
        assert_eq!(queue.download(&ones)?, [[1; 3]; 64]);
        add(queue, x, 1)
    }),
    scene("a partial write into new memory", |queue, x| {
        let mut padded = queue.zeroed(x.len() + 2)?;
        queue.write(&mut padded.slice_mut(1..=x.len())?, &new(x.len()))?;
        assert_eq!(queue.download(&padded.slice(..1)?)?, [0]);
        queue.copy(x, &padded.slice(1..=64)?)
    }),
    scene("pinned memory and futures", |queue, x| {
        let host = Pinned::zeroed(queue.context(), x.len())?;
        let mut host = block_on(queue.read_async(x, host)?)?;
        host.iter_mut().for_each(|x| *x = x.wrapping_add(1));
        block_on(queue.write_async(x, host)?).map(drop)
    }),
    scene("a dropped transfer", |queue, x| {
        drop(queue.read_async(x, vec![0; x.len()])?);
        queue.write_async(x, new(64))?.wait().map(drop)
    }),
    Scene {
        len: STAGED,
        ..scene("transfers that own both sides", |queue, x| {
            let (buffer, _) = block_on(queue.write_owned(queue.zeroed(x.len())?, new(x.len()))?)?;
            let (buffer, data) = queue.read_owned(buffer, vec![0; x.len()])?.wait()?;
            assert!(data == new(x.len()));
            queue.copy(x, &buffer)
        })
    },
    scene("a scope", |queue, x| {
        let (mut before, after) = (vec![0; x.len()], new(x.len()));
        claret::scope(|scope| {
            scope.read(queue, x, &mut before).map(drop)?;
            scope.write(queue, x, &after).map(drop)
        })?;
        assert_eq!(before, old(x.len()));
        Ok(())
    }),
    scene("rectangles", |queue, x| {
        let (rows, packed) = (RectLayout::rows(10), RectLayout::PACKED);
        let mut grid = queue.zeroed(80)?;
        queue.write_rect(&mut grid, rows, &new(64), packed, [8, 8])?;
        queue.copy_rect(x, packed, &grid, rows, [8, 8])
    }),
];

pub const MEMORY: &[Scene] = &[
    scene("maps", |queue, x| {
        let mut copy = queue.duplicate(x)?;
        let mut view = block_on(queue.map_mut_async(&mut copy)?)?;
        view.iter_mut().for_each(|x| *x = x.wrapping_add(1));
        view.unmap()?;
        queue.migrate((&copy,), Destination::Device)?;
        queue.copy(x, &copy)
    })
    .needing(Need::Version(1, 2)),
    scene("shared virtual memory", |queue, x| {
        let builder = Buffer::builder(queue).storage(Storage::SvmCoarse);
        let mut shared = builder.zeroed(x.len())?;
        mix_in(queue, &mut shared, x)?;
        add(queue, &mut shared, 1)?;
        queue.copy(x, &shared)
    })
    .needing(Need::Memory(Storage::SvmCoarse)),
    scene("images", |queue, x| {
        let bits: Vec<_> = new(64).as_chunks::<4>().0.to_vec();
        let first = Image2d::<Rgba<u32>>::upload(queue, [4, 4], &bits)?;
        let mut second = Image2d::new(queue.context(), [4, 4])?;
        queue.copy_image(&mut second, &first)?;
        assert_eq!(queue.map_image(&second)?.rows().next(), Some(&bits[..4]));
        queue.copy_image_to_buffer(&mut x.cast_mut()?, &second)
    })
    .needing(Need::Images),
];

pub const LAUNCHES: &[Scene] = &[
    Scene {
        writer: "clEnqueueNDRangeKernel",
        ..scene("a typed kernel", |queue, x| add(queue, x, 1))
    },
    scene("a slice as an argument", |queue, x| {
        let start = queue.device().base_alignment();
        let mut padded = queue.zeroed(start + x.len())?;
        mix_in(queue, &mut padded.slice_mut(start..)?, x)?;
        add(queue, &mut padded, 1)?;
        queue.copy(x, &padded.slice(start..)?)
    }),
    scene("a relay over three queues", |queue, x| {
        let second = Queue::new(queue.context())?;
        let third = Queue::builder(queue.context()).out_of_order().build()?;
        let mut copy = second.duplicate(x)?;
        add(&third, &mut copy, 1)?;
        third.barrier()?;
        queue.copy(x, &second.duplicate(&copy)?)
    })
    .needing(Need::OutOfOrderQueues),
    scene("a user event and a callback", |queue, x| {
        let (go, mut copy) = (UserEvent::new(queue.context())?, queue.duplicate(x)?);
        let held = queue.after([go.event()]);
        let added = held.record(|queue| add(queue, &mut copy, 1));
        go.complete()?;
        let (sender, outcome) = mpsc::channel();
        added?.on_end(move |outcome| drop(sender.send(outcome)))?;
        outcome.recv().expect("an accepted callback runs")?;
        queue.copy(x, &copy)
    }),
    scene("a command buffer", |queue, x| {
        let mut copy = queue.duplicate(x)?;
        // SAFETY: nothing else uses the copy while it is replayed.
        unsafe { CommandBuffer::record(queue, |queue| add(queue, &mut copy, 1)) }?.replay(queue)?;
        queue.copy(x, &copy)
    }),
    scene("a native kernel", |queue, x| {
        queue.run_native(x, |x: &mut [u32]| {
            x.iter_mut().for_each(|x| *x = x.wrapping_add(1));
        })
    })
    .needing(Need::NativeKernels),
];

fn sorted(len: usize) -> Vec<u32> {
    let mut keys = old(len);
    keys.sort_unstable();
    keys
}

fn running_sums(len: usize) -> Vec<u32> {
    let add = |sum: &mut u32, x| {
        *sum = sum.wrapping_add(x);
        Some(*sum)
    };
    old(len).into_iter().scan(0, add).collect()
}

/// Enough for several passes on every path.
const LONG: usize = 70_001;

pub const ALGORITHMS: &[Scene] = &[
    Scene {
        len: LONG,
        ..scene("a filter, a sum and a map", |queue, x| {
            let odd = x.iter().filter(|x| (x & 1).eq(1)).collect(queue)?;
            // They are the first n odd multiples of the first, and those add up to n squared.
            let count = LONG.div_ceil(2) as u32;
            assert_eq!(
                odd.iter().wrapping_sum(queue)?,
                old(1)[0].wrapping_mul(count * count)
            );
            x.update(queue, |x| x + 1)
        })
    },
    Scene {
        len: LONG,
        expected: running_sums,
        ..scene("a scan in place", |queue, x| {
            x.scan_in_place(queue, op::Sum)
        })
    },
    Scene {
        len: LONG,
        reorders: true,
        expected: sorted,
        ..scene("a sort", |queue, x| x.sort(queue))
    },
];
