//! Copies between layouts on the device: the host's side of `reorder.cl`.

use std::sync::OnceLock;

use super::axis::{Axis, in_words, volume};
use crate::{
    Access, Argument, Device, Element, Kernel, Program, Queue, QueueLocal, Result, Shape, Slice,
};

const AXES: usize = 8;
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
    /// Where the first element lies in the target and in the source, in words.
    origins: [i64; 2],
    axes: i32,
    tile_count: u32,
    /// The fields of the kernel's `Plan`.
    wide_columns: [[i64; AXES]; 3],
    columns: [[u32; AXES]; 5],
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
        let column = |value: &dyn Fn(usize) -> isize| -> [i64; AXES] {
            std::array::from_fn(|index| {
                if index < axes.len() {
                    value(index) as i64
                } else {
                    0
                }
            })
        };
        let wide_columns = [
            column(&|index| axes[index].len as isize),
            column(&|index| axes[index].to),
            column(&|index| axes[index].from),
        ];
        let is_cut = |index: &usize| !axes[*index].len.is_multiple_of(sides[*index]);
        let columns = [
            column(&|index| sides[index] as isize),
            column(&|index| tiles[index] as isize),
            column(&|index| sides[..index].iter().product::<usize>() as isize),
            column(&|index| target_order[index] as isize),
            column(&|index| {
                isize::from(is_cut(&index)) << (16 * (0..index).filter(is_cut).count().min(1))
            }),
        ];
        let origin = |stride: fn(&Axis) -> isize| {
            axes.iter()
                .map(|axis| (axis.len as i64 - 1) * (-stride(axis)).max(0) as i64)
                .sum::<i64>()
        };

        let at_once = GROUPS_PER_COMPUTE_UNIT * device.compute_units().max(1) as usize;
        let fewest = tile_count.div_ceil(most_tiles(device).min(group));
        let groups = tile_count.min(fewest.next_multiple_of(at_once));
        Ok(Some(Self {
            queue,
            kernel,
            origins: [origin(|axis| axis.to), origin(|axis| axis.from)],
            axes: axes.len() as i32,
            tile_count: tile_count as u32,
            wide_columns,
            columns: columns.map(|column| column.map(|value| value as u32)),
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
        let words = |slice: &Slice<T>| ((slice.offset() * size_of::<T>()) >> self.word) as i64;
        let origins = [self.origins[0] + words(to), self.origins[1] + words(from)];
        let has_gaps = to.len() * size_of::<T>() > self.size;
        let mut arguments = vec![
            Argument::base(
                to,
                if has_gaps {
                    Access::Write
                } else {
                    Access::Overwrite
                },
            ),
            Argument::base(from, Access::Read),
            Argument::local(self.local_bytes),
        ];
        arguments.extend(origins.iter().map(Argument::value));
        arguments.extend([
            Argument::value(&self.axes),
            Argument::value(&self.tile_count),
        ]);
        arguments.extend(self.wide_columns.iter().map(Argument::value));
        arguments.extend(self.columns.iter().map(Argument::value));
        // SAFETY: the tiles cover the axes, which stay in both slices and give no element of the
        // target twice.
        unsafe { self.kernel.launch(self.queue, self.shape, &arguments[..]) }
    }
}

/// The logarithm of the size of the words in which elements of `size` bytes move.
pub(super) fn word_of(size: usize) -> usize {
    size.trailing_zeros().min(3) as usize
}

/// The most tiles that a work-group takes. It keeps their corners in local memory.
fn most_tiles(device: &Device) -> usize {
    (device.local_mem_size() / 512).clamp(1, 64) as usize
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
            .define("PER_ITEM", PER_ITEM)
            .define("MOST_TILES", most_tiles(device));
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
            // The kernel's offsets within a tile have 32 bits.
            let Axis { len, to, from } = axes[index];
            let stride = to.unsigned_abs().max(from.unsigned_abs()).max(1);
            let longest = len.min(i32::MAX as usize / axes.len() / stride + 1);
            sides[index] = sides[index].max((wanted / run).min(room / others).min(longest));
            run *= sides[index];
            if sides[index] < axes[index].len {
                break;
            }
        }
    }
    sides
}
