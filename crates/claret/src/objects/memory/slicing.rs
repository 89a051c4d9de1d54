//! The sub-buffers by which a slice becomes a `cl_mem`.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::lock;
use crate::driver::bugs::fragile_sub_buffers::{self, SubBuffer};
use crate::driver::nap_after;
use crate::objects::memory::Root;
use crate::order::Stamp;
use crate::{Error, Result};

impl Root {
    /// A sub-buffer over exactly `range`, so that disjoint slices never alias.
    pub(crate) fn sub_buffer(&self, range: Range<usize>) -> Result<Arc<SubBuffer>> {
        let alignment = self.context.handle().base_alignment();
        let Some(memory) = self
            .memory()
            .filter(|_| range.start.is_multiple_of(alignment))
        else {
            return Err(Error::invalid(format!(
                "the slice starts at byte {}, but this device needs a multiple of {alignment}; \
                 pass the whole buffer and an offset, or a copy from Queue::duplicate",
                range.start
            )));
        };
        let known = lock(&self.sub_buffers);
        if let Some(found) = known.find(&range) {
            return Ok(found);
        }
        let is_crowded = known.is_crowded();
        drop(known);
        if is_crowded && !self.context.handle().may_wait_for_host() {
            self.wait_for_users()?;
        }
        self.usage.with_history(|history| {
            let is_idle = || history.users().all(Stamp::has_ended);
            lock(&self.sub_buffers).get(memory, range, is_idle)
        })
    }

    /// A sub-buffer that starts as `range` does, for a kernel, which cannot see where it ends.
    pub(crate) fn sub_buffer_for_kernel(&self, range: Range<usize>) -> Result<Arc<SubBuffer>> {
        self.sub_buffer(match self.memory() {
            Some(memory) => fragile_sub_buffers::range_for_kernel(memory, range),
            None => range,
        })
    }

    /// Waits for the commands so far. Whoever next uses the contents learns of a failure.
    ///
    /// It gives up after a while, as a native kernel among them may need a lock of the caller's.
    fn wait_for_users(&self) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(5);
        let start = Instant::now();
        let users: Vec<_> = (self.usage).with_history(|history| history.users().cloned().collect());
        for user in users {
            let Some(event) = user.event()? else { continue };
            while event.ended()?.is_none() && start.elapsed() < PATIENCE {
                std::thread::sleep(nap_after(start.elapsed()));
            }
        }
        Ok(())
    }
}
