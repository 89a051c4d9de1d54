//! Copies between layouts on the device: the host's side of `reorder.cl`.

use std::sync::OnceLock;

use super::axis::{Axis, in_words, volume};
use crate::{Access, Argument, Element, Kernel, Program, Queue, QueueLocal, Result, Shape, Slice};

const AXES: usize = 8;
/// Where the origins are in a plan.
const ORIGINS: usize = 7 * AXES;
const PER_ITEM: usize = 8;
const LARGEST_GROUP: usize = 256;
/// Enough to hide the memory's latency, and few enough that each has many tiles.
const GROUPS_PER_COMPUTE_UNIT: usize = 4;
/// What an item moves at once, by the logarithm of its size.
const WORDS: [&str; 4] = ["uchar", "ushort", "uint", "ulong"];

/// A copy that is ready to launch.
pub(crate) struct Reorder<'q> {
    queue: &'q Queue,
    kernel: &'q Kernel,
    /// The kernel's `Plan`, without its token, for slices that start their buffers.
    plan: Vec<i64>,
    word: usize,
    /// The bytes that it writes.
    size: usize,
    shape: Shape,
    local_bytes: usize,
}

impl<'q> Reorder<'q> {
    /// Nothing if the device cannot do it. The target's side of `axes` may not have repeats.
    /// An element has `size` bytes.
    pub(crate) fn new(queue: &'q Queue, axes: &[Axis], size: usize) -> Result<Option<Self>> {
        let (device, word) = (queue.device(), word_of(size));
        let mut axes = in_words(axes, size, size, 1 << word);
        if axes.len() > AXES {
            return Ok(None);
        }
        let Some((kernel, group)) = built(queue, word)? else {
            return Ok(None);
        };
        axes.sort_unstable_by_key(|axis| axis.from.abs());
        let mut target_order: Vec<_> = (0..axes.len()).collect();
        target_order.sort_unstable_by_key(|&index| axes[index].to.abs());
        // Half of the local memory leaves room for the padding and for the driver.
        let room = (device.local_mem_size() / 2) as usize >> word;
        let sides = tile(&axes, &target_order, room.clamp(1, group * PER_ITEM));

        let tiles: Vec<_> = axes
            .iter()
            .zip(&sides)
            .map(|(axis, &side)| axis.len.div_ceil(side))
            .collect();
        let (tile_len, tile_count) = (
            sides.iter().product::<usize>(),
            tiles.iter().product::<usize>(),
        );
        if tile_count > i32::MAX as usize {
            return Ok(None);
        }
        let mut plan = Vec::with_capacity(8 * AXES);
        let mut column = |value: &dyn Fn(usize) -> isize| {
            plan.extend((0..AXES).map(|index| {
                if index < axes.len() {
                    value(index) as i64
                } else {
                    0
                }
            }));
        };
        column(&|index| axes[index].len as isize);
        column(&|index| axes[index].to);
        column(&|index| axes[index].from);
        column(&|index| sides[index] as isize);
        column(&|index| tiles[index] as isize);
        column(&|index| sides[..index].iter().product::<usize>() as isize);
        column(&|index| target_order[index] as isize);
        let origin = |stride: fn(&Axis) -> isize| {
            axes.iter()
                .map(|axis| (axis.len as i64 - 1) * (-stride(axis)).max(0) as i64)
                .sum::<i64>()
        };
        plan.extend([origin(|axis| axis.to), origin(|axis| axis.from)]);
        plan.extend([axes.len(), tile_count].map(|count| count as i64));
        let cut = (0..axes.len()).filter(|&index| !axes[index].len.is_multiple_of(sides[index]));
        plan.extend(cut.map(|index| index as i64).chain([-1; 2]).take(2));

        let groups =
            tile_count.min(GROUPS_PER_COMPUTE_UNIT * device.compute_units().max(1) as usize);
        Ok(Some(Self {
            queue,
            kernel,
            plan,
            word,
            size: volume(&axes) << word,
            shape: Shape::groups(groups, group)?,
            local_bytes: (tile_len + tile_len / 32) << word,
        }))
    }

    /// # Safety
    ///
    /// Each slice must be just the elements that the axes span on its side.
    pub(crate) unsafe fn run<T: Element>(&self, to: &mut Slice<T>, from: &Slice<T>) -> Result<()> {
        let token = crate::random_token().cast_signed();
        let mut plan = [&self.plan[..], &[token]].concat();
        for (origin, offset) in plan[ORIGINS..].iter_mut().zip([to.offset(), from.offset()]) {
            *origin += ((offset * size_of::<T>()) >> self.word) as i64;
        }
        let plan = self.queue.upload(&plan)?;
        let has_gaps = to.len() * size_of::<T>() > self.size;
        let arguments = (
            Argument::base(
                to,
                if has_gaps {
                    Access::Write
                } else {
                    Access::Overwrite
                },
            ),
            Argument::base(from, Access::Read),
            &plan,
            token,
            Argument::local(self.local_bytes),
        );
        // SAFETY: the tiles cover the axes, which stay in both slices and give no element of the
        // target twice. The kernel
        // does nothing with any other plan.
        unsafe { self.kernel.launch(self.queue, self.shape, arguments) }
    }
}

/// The logarithm of the size of the words in which elements of `size` bytes move.
pub(super) fn word_of(size: usize) -> usize {
    size.trailing_zeros().min(3) as usize
}

/// The kernel with its work-group's size, unless the device has no compiler.
fn built(queue: &Queue, word: usize) -> Result<Option<(&Kernel, usize)>> {
    static KERNELS: QueueLocal<[OnceLock<(Kernel, usize)>; WORDS.len()]> = QueueLocal::new();
    let slot = &KERNELS.get_or_try_init(queue, || Ok(Default::default()))?[word];
    let device = queue.device();
    if slot.get().is_none() && device.has_compiler()? {
        let program = Program::builder()
            .text("reorder.cl", include_str!("reorder.cl"))
            .define("T", WORDS[word])
            .define("AXES", AXES)
            .define("PER_ITEM", PER_ITEM);
        let kernel = program.shared().build(queue.context())?.kernel("reorder")?;
        let longest = device.max_work_item_sizes()?.first().copied().unwrap_or(1);
        let group = kernel
            .max_work_group_size(device)?
            .min(longest)
            .clamp(1, LARGEST_GROUP);
        slot.get_or_init(|| (kernel, group));
    }
    Ok(slot.get().map(|(kernel, group)| (kernel, *group)))
}

/// The sides of a tile of at most `room` elements, with long runs in both orders. `axes` are in the
/// source's order.
///
/// Each order stops at its first axis that is not whole, so at most two are neither whole nor 1.
fn tile(axes: &[Axis], target_order: &[usize], room: usize) -> Vec<usize> {
    let (mut sides, source_order) = (vec![1; axes.len()], Vec::from_iter(0..axes.len()));
    let square = 1 << (room.ilog2() / 2);
    for (order, wanted) in [
        (&*source_order, square),
        (target_order, room),
        (&source_order, room),
    ] {
        let mut run = 1;
        for &index in order {
            let others = sides.iter().product::<usize>() / sides[index];
            sides[index] = sides[index].max((wanted / run).min(room / others).min(axes[index].len));
            run *= sides[index];
            if sides[index] < axes[index].len {
                break;
            }
        }
    }
    sides
}

#[cfg(all(test, feature = "ndarray"))]
mod tests {
    use fake_driver::{Config, Fault};
    use ndarray::{Array2, ShapeBuilder};

    use super::*;

    #[test]
    fn a_plan_that_never_arrived_is_not_followed() {
        fake_driver::run(Config::new().discrete_gpu(), |driver| {
            let queue = Queue::best().unwrap();
            let columns = Array2::from_shape_fn((200, 300).f(), |(y, x)| (300 * y + x) as u32);
            // A first launch has an event, and the fake driver would fail it in the upload's place.
            queue.upload_array(&columns).unwrap();
            for turn in 0.. {
                // The plan's memory is to come from the pool, with wild numbers in it.
                queue.context().pool().clear();
                drop(queue.filled(1i64 << 30, 8 * AXES).unwrap());
                queue.finish().unwrap();
                driver.inject(Fault::any_command().after(turn));
                let outcome = queue.upload_array(&columns);
                let outcome = outcome.and_then(|grid| queue.download_array(&grid));
                let outcome = queue.finish().and(outcome);
                if driver.clear_faults().is_empty() {
                    return assert_eq!(outcome.unwrap(), columns);
                }
                // A blocking write that fails is tried again.
                let is_wrong = outcome.is_ok_and(|grid| grid != columns);
                assert!(!is_wrong, "command {turn} was lost");
            }
        });
    }
}
