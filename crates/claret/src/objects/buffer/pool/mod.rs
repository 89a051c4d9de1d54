//! Reuse of freed buffers. Allocating on a GPU costs several times a launch.

mod idle;
pub(crate) mod lease;

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::sync::{Arc, Mutex};

use claret_sys::cl_mem_flags;

use super::largest_allocation;
use crate::base::{lock, lock_unless_forked};
use crate::driver::{ContextHandle, Memory};
use crate::order::{History, Stamp, Timeline};
use crate::{Device, Result};

/// The default limit is this fraction of the smallest device's memory.
const DEFAULT_SHARE: u64 = 8;
/// Tiny buffers would otherwise pile up by the million.
const MOST_BLOCKS: usize = 4096;
/// How many of a class's newest blocks an allocation considers.
const CANDIDATES: usize = 32;
/// Once a class has this many bytes in two or more blocks, all busy, the host is far ahead of the
/// device. A new buffer then gets the oldest block, and its commands wait for that block's, unless
/// those could be waiting for the host.
const MOST_BUSY_BYTES: usize = 64 << 20;

/// The memory of a context's dropped buffers, kept for new ones. See [`Context::pool`].
///
/// Sizes are rounded up by at most an eighth. The pool keeps at most an eighth of the device's
/// memory unless told otherwise, and empties itself when the device is full. On a device that shares
/// the host's memory, it frees all but 64 MiB of what has been unused for some seconds. Under
/// Oclgrind it starts turned off.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let pool = queue.context().pool();
/// drop(queue.zeroed::<u8>(4096)?);
/// assert_eq!(pool.stats().idle_bytes, 4096);
/// pool.clear();
/// assert_eq!(pool.stats().idle_bytes, 0);
/// # claret::Result::Ok(())
/// ```
///
/// [`Context::pool`]: crate::Context::pool
pub struct Pool {
    state: Arc<Mutex<State>>,
    holds_host_memory: bool,
    context: Arc<ContextHandle>,
}

/// What a [`Pool`] holds and has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// The bytes kept for reuse.
    pub idle_bytes: usize,
    /// The buffers kept for reuse.
    pub idle_buffers: usize,
    /// The most bytes that are kept.
    pub limit: usize,
    /// How many buffers were made from kept memory.
    pub reused: u64,
    /// How many buffers were made by the driver.
    pub allocated: u64,
}

#[derive(Default)]
struct State {
    /// By flags and capacity, the oldest first.
    classes: HashMap<(cl_mem_flags, usize), VecDeque<Block>>,
    returns: u64,
    /// Whether a thread is watching for [`idle`] blocks.
    is_trimmed: bool,
    stats: PoolStats,
}

struct Block {
    memory: Memory,
    history: History,
    returned: u64,
}

impl Pool {
    pub(crate) fn new(context: &Arc<ContextHandle>) -> Self {
        let memory = context
            .devices
            .iter()
            .map(Device::global_mem_size)
            .min()
            .unwrap_or(0);
        // Rounded sizes would hide the accesses just past a buffer's end.
        let limit = match context.devices.iter().any(Device::checks_accesses) {
            true => 0,
            false => usize::try_from(memory / DEFAULT_SHARE).unwrap_or(usize::MAX / 8),
        };
        let state = State {
            stats: PoolStats {
                limit,
                ..PoolStats::default()
            },
            ..State::default()
        };
        Self {
            state: Arc::new(Mutex::new(state)),
            holds_host_memory: context.devices.iter().any(Device::shares_host_memory),
            context: context.clone(),
        }
    }

    /// What the pool holds and has done.
    pub fn stats(&self) -> PoolStats {
        lock(&self.state).stats
    }

    /// Keeps at most `bytes` from now on, freeing the oldest memory first. 0 turns the pool off.
    pub fn set_limit(&self, bytes: usize) {
        let mut state = lock(&self.state);
        state.stats.limit = bytes;
        let evicted = state.shrink_to(bytes);
        drop((state, evicted));
    }

    /// Frees all kept memory, and gives the number of bytes.
    pub fn clear(&self) -> usize {
        let evicted = lock(&self.state).shrink_to(0);
        evicted.iter().map(|block| block.memory.capacity).sum()
    }

    /// Memory of at least `size` bytes for use on `timeline`, with the commands still using it.
    pub(crate) fn take(
        &self,
        timeline: &Arc<Timeline>,
        flags: cl_mem_flags,
        size: usize,
    ) -> Result<(Memory, History)> {
        // A reused block's commands come ahead of the new buffer's. If they wait for the host, that
        // could deadlock.
        let can_run = !self.context.may_wait_for_host();
        let has_failures = || self.context.failure_count() > 0;
        let is_ahead = |stamp: &Stamp| can_run && timeline.in_order && stamp.is_on(timeline);
        let is_ready = |Block { history, .. }: &Block| {
            (history.conflicts(true)).all(|stamp| is_ahead(stamp) || stamp.has_ended())
                && (!has_failures() || history.displaced().iter().all(Stamp::has_ended))
        };
        let mut state = lock_unless_forked(&self.state)?;
        let rounded = size_class(size).min(largest_allocation(&self.context.devices));
        let capacity = if rounded <= state.stats.limit {
            rounded
        } else {
            size
        };
        let (mut block, mut unseen) = (None, Vec::new());
        if let Some(class) = state.classes.get_mut(&(flags, capacity)) {
            let age = class.iter().rev().take(CANDIDATES).position(is_ready);
            if age != Some(0) && can_run {
                let passed = class.iter().rev().take(age.unwrap_or(CANDIDATES));
                let users = passed.flat_map(|block| block.history.conflicts(true));
                for user in users.filter(|user| !is_ahead(user) && !user.is_known_ended()) {
                    if !unseen
                        .iter()
                        .any(|later: &Stamp| later.is_on(&user.timeline))
                    {
                        unseen.push(user.clone());
                    }
                }
            }
            let must_wait = || {
                let will_end = can_run && !has_failures() && !self.context.has_host_links();
                will_end && class.len() >= (MOST_BUSY_BYTES / capacity).max(2)
            };
            block = match age {
                Some(age) => class.remove(class.len() - 1 - age),
                None if class.front().is_some_and(is_ready) || must_wait() => class.pop_front(),
                None => None,
            };
        }
        if block.is_some() {
            state.stats.idle_bytes -= capacity;
            state.stats.idle_buffers -= 1;
            state.stats.reused += 1;
        } else {
            state.stats.allocated += 1;
        }
        drop(state);
        for user in unseen {
            // This asks for an event for each command, whose end might otherwise never be seen. If
            // the driver refuses, the only harm is that the block is not reused.
            let _ = user.event();
        }
        if let Some(block) = block {
            return Ok((block.memory, block.history));
        }
        let allocate = || Memory::allocate(&self.context, flags, capacity);
        let memory = self
            .retry_when_full(allocate)
            .map_err(|error| error.because(format_args!("cannot allocate {size} bytes")))?;
        Ok((memory, History::default()))
    }

    pub(crate) fn give_back(&self, flags: cl_mem_flags, memory: Memory, history: History) {
        let Ok(mut state) = lock_unless_forked(&self.state) else {
            return;
        };
        let (capacity, limit) = (memory.capacity, state.stats.limit);
        if capacity > limit {
            return;
        }
        state.returns += 1;
        state.stats.idle_bytes += capacity;
        state.stats.idle_buffers += 1;
        let block = Block {
            memory,
            history,
            returned: state.returns,
        };
        state
            .classes
            .entry((flags, capacity))
            .or_default()
            .push_back(block);
        let evicted = state.shrink_to(limit);
        if self.holds_host_memory && state.stats.idle_bytes > idle::ALWAYS_KEPT && !state.is_trimmed
        {
            state.is_trimmed = idle::start_trimming(&self.state, state.returns);
        }
        drop((state, evicted));
    }

    /// Runs `call`, and once more with an empty pool if it may have run out of memory.
    #[inline]
    pub(crate) fn retry_when_full<T>(&self, mut call: impl FnMut() -> Result<T>) -> Result<T> {
        match call() {
            Err(error) if error.may_be_out_of_memory() && self.clear() > 0 => call(),
            result => result,
        }
    }
}

impl State {
    /// Removes the oldest blocks, for the caller to free after unlocking.
    fn shrink_to(&mut self, bytes: usize) -> Vec<Block> {
        let is_over =
            |stats: &PoolStats| stats.idle_bytes > bytes || stats.idle_buffers > MOST_BLOCKS;
        match is_over(&self.stats) {
            true => self.evict_while(|stats, _| is_over(stats)),
            false => Vec::new(),
        }
    }

    /// Removes the oldest block for as long as it passes `test`.
    fn evict_while(&mut self, test: impl Fn(&PoolStats, &Block) -> bool) -> Vec<Block> {
        let mut evicted = Vec::new();
        loop {
            self.classes.retain(|_, class| !class.is_empty());
            let oldest = (self.classes.values_mut())
                .min_by_key(|class| class[0].returned)
                .filter(|class| test(&self.stats, &class[0]));
            let Some(block) = oldest.and_then(VecDeque::pop_front) else {
                break;
            };
            self.stats.idle_bytes -= block.memory.capacity;
            self.stats.idle_buffers -= 1;
            evicted.push(block);
        }
        evicted
    }
}

/// Rounds `size`, which is not 0, up to one of eight steps between powers of two.
fn size_class(size: usize) -> usize {
    size.next_multiple_of(1 << size.ilog2().saturating_sub(3))
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pool").field(&self.stats()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::size_class;

    #[test]
    fn a_class_wastes_at_most_an_eighth() {
        for size in (1..5000).chain([(1 << 20) + 1, (1 << 30) - 1, isize::MAX as usize]) {
            let class = size_class(size);
            assert!(
                class >= size && class - size <= size / 8,
                "{size} -> {class}"
            );
        }
    }
}
