//! Small transfers, through slots of pinned memory. A write then needs no event and no wait.

use std::sync::Mutex;

use super::{Direction, Transfer};
use crate::base::lock;
use crate::objects::buffer::PinnedBlock;
use crate::objects::{Command, NoEvent, WithEvent};
use crate::order::Stamp;
use crate::{Context, Result};

const SLOT_SIZE: usize = 32 << 10;
const SLOT_COUNT: usize = 32;

#[derive(Default)]
pub(super) struct Slots(Mutex<Option<SlotBlock>>);

struct SlotBlock {
    block: PinnedBlock,
    free: Vec<Slot>,
}

struct Slot {
    offset: usize,
    last_use: Option<Stamp>,
}

impl Slots {
    /// A slot that no command uses, and its address.
    fn take(&self, context: &Context) -> Option<(Slot, *mut u8)> {
        let mut slots = lock(&self.0);
        if slots.is_none() {
            let free = (0..SLOT_COUNT)
                .map(|index| Slot {
                    offset: index * SLOT_SIZE,
                    last_use: None,
                })
                .collect();
            *slots = Some(SlotBlock {
                block: PinnedBlock::new(context, SLOT_COUNT * SLOT_SIZE).ok()?,
                free,
            });
        }
        let SlotBlock { block, free } = slots.as_mut()?;
        let find = |ended: fn(&Stamp) -> bool| {
            free.iter()
                .rposition(|slot| slot.last_use.as_ref().is_none_or(ended))
        };
        let index = find(Stamp::is_known_ended).or_else(|| find(Stamp::has_ended))?;
        let slot = free.swap_remove(index);
        let address = block.start().wrapping_add(slot.offset);
        Some((slot, address))
    }

    fn give_back(&self, slot: Slot) {
        if let Some(slots) = &mut *lock(&self.0) {
            slots.free.push(slot);
        }
    }
}

impl Drop for SlotBlock {
    fn drop(&mut self) {
        self.block
            .users
            .extend(self.free.drain(..).filter_map(|slot| slot.last_use));
    }
}

impl Transfer<'_> {
    /// Runs the transfer, unless it is too large, would gain nothing, or had better wait its turn.
    pub(super) fn through_slot(&self, slots: &Slots) -> Option<Result<()>> {
        let gains =
            self.direction == Direction::ToDevice || !self.queue.device().shares_host_memory();
        if self.region.bytes.len() > SLOT_SIZE || !gains {
            return None;
        }
        let Some((mut slot, address)) = slots.take(self.queue.context()) else {
            // Waiting frees the slots, but could last for ever if the queue waits for this thread.
            let may_stall =
                !self.queue.waits().is_empty() || self.queue.context().handle().may_wait_for_host();
            return (may_stall && self.direction == Direction::ToDevice)
                .then(|| self.write_a_copy());
        };
        // SAFETY: the slot is large enough, and ours until its last use has ended.
        let result = unsafe { self.through(address, &mut slot.last_use) };
        slots.give_back(slot);
        Some(result)
    }

    fn write_a_copy(&self) -> Result<()> {
        // SAFETY: the host memory has the region's size, and its copy is kept until the end.
        unsafe {
            let mut copy = std::slice::from_raw_parts(self.host, self.region.bytes.len()).to_vec();
            let write = Transfer::new(self.queue, self.region, copy.as_mut_ptr(), self.direction);
            write.start().map(|(event, _)| event.keep_alive(copy))
        }
    }

    /// # Safety
    ///
    /// `slot` must hold the region's size until the command left in `last_use` has ended.
    unsafe fn through(&self, slot: *mut u8, last_use: &mut Option<Stamp>) -> Result<()> {
        let size = self.region.bytes.len();
        let mut command = Command::begin(self.queue, &mut [self.used()])?;
        command.moving(size);
        // SAFETY: the region is claimed, and the slot and the host memory both have its size.
        unsafe {
            let (direction, place) = (self.direction, self.region.root.place());
            let bytes = self.region.bytes.clone();
            if self.direction == Direction::ToDevice {
                slot.copy_from_nonoverlapping(self.host, size);
                direction.enqueue(NoEvent, &mut command, place, bytes, slot)?;
                *last_use = Some(command.stamp());
                return Ok(());
            }
            let producers = command.producers();
            let event = direction.enqueue(WithEvent, &mut command, place, bytes, slot)?;
            *last_use = Some(command.stamp());
            drop(command);
            event.wait()?;
            producers.verify()?;
            self.host.copy_from_nonoverlapping(slot, size);
        }
        Ok(())
    }
}
