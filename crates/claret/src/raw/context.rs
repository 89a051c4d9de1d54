//! The owner of a `cl_context`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use claret_sys::{Core, cl_context};

use super::Handle;
use super::user_events::UserEvents;
use crate::device::Quirks;
use crate::exit::unless_exiting;
use crate::{Device, Version};

pub(crate) struct ContextHandle {
    pub(crate) api: &'static Core,
    raw: cl_context,
    /// Held because a sub-device must outlive its contexts. There is at least one.
    pub(crate) devices: Vec<Device>,
    /// How many failed commands have been seen, so that memory can tell when to look for them.
    pub(crate) failures: AtomicU64,
    quirks: Quirks,
    pub(super) has_cheap_callbacks: bool,
    pub(crate) user_events: UserEvents,
    pub(super) waits_on_outsiders: AtomicBool,
    /// Each [`HostLink`] holds a clone.
    host_links: Arc<()>,
    /// Dropped after the context has been released.
    pub(crate) companion: Option<Box<dyn Send + Sync>>,
}

/// Held by something through which a command that has started can wait for the host: a native
/// kernel's closure, or atomics that the two share.
pub(crate) struct HostLink {
    _count: Arc<()>,
}

// SAFETY: every call on a context is thread-safe.
unsafe impl Send for ContextHandle {}
// SAFETY: as for `Send`.
unsafe impl Sync for ContextHandle {}

impl ContextHandle {
    /// # Safety
    ///
    /// The caller must own a reference to `raw`, whose devices are `devices`, and gives it up.
    pub(crate) unsafe fn take(api: &'static Core, raw: cl_context, devices: Vec<Device>) -> Self {
        let quirks: Quirks = devices.iter().map(Quirks::of).collect();
        Self {
            api,
            raw,
            quirks,
            has_cheap_callbacks: !quirks.contains(Quirks::SPINS_FOR_CALLBACKS)
                && !super::wine::is_in_use()
                && (devices.iter()).all(|device| device.version() >= Version::V1_1),
            devices,
            failures: AtomicU64::new(0),
            user_events: UserEvents::default(),
            waits_on_outsiders: AtomicBool::new(false),
            host_links: Arc::default(),
            companion: None,
        }
    }

    #[inline]
    pub(crate) fn raw(&self) -> cl_context {
        self.raw
    }

    /// Whether some device's driver has one of `quirks`.
    #[inline]
    pub(crate) fn has(&self, quirks: Quirks) -> bool {
        self.quirks.intersects(quirks)
    }

    /// Refuses `feature` unless every device has the version `needed`.
    pub(crate) fn require(&self, needed: Version, feature: &str) -> crate::Result<()> {
        self.devices
            .iter()
            .try_for_each(|device| device.require(needed, feature))
    }

    /// Whether a command that the driver calls complete may never have run. PoCL-Remote completes
    /// those in flight when its server dies, after it has marked the device unavailable.
    pub(super) fn has_lost_a_device(&self) -> bool {
        self.has(Quirks::HIDES_FAILURES)
            && (self.devices.iter()).any(|device| matches!(device.is_available(), Ok(false)))
    }

    /// Call before a command waits on a foreign event or a semaphore.
    pub(crate) fn note_outside_wait(&self) {
        self.waits_on_outsiders.store(true, Ordering::Relaxed);
    }

    /// Whether queued work might be waiting for something that the host has yet to do.
    pub(crate) fn may_be_stalled(&self) -> bool {
        self.waits_on_outsiders.load(Ordering::Relaxed) || self.user_events.holds_commands()
    }

    pub(crate) fn link_to_host(&self) -> HostLink {
        HostLink {
            _count: self.host_links.clone(),
        }
    }

    /// Whether a command might wait for the host after it has started.
    pub(crate) fn has_host_links(&self) -> bool {
        Arc::strong_count(&self.host_links) > 1
    }
}

impl Drop for ContextHandle {
    fn drop(&mut self) {
        unless_exiting(|| {
            // SAFETY: we own this reference. An unset user event would still hold `self`.
            unsafe { self.raw.release(self.api) };
        });
    }
}
