//! The owner of a `cl_context`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use claret_sys::{Core, cl_context};

use super::Handle;
use super::user_events::UserEvents;
use crate::base::process::exit::unless_exiting;
use crate::driver::bugs::{Quirk, Quirks};
use crate::{Device, Error, ErrorKind, Result, Version};

pub(crate) struct ContextHandle {
    pub(crate) api: &'static Core,
    raw: cl_context,
    /// Held because a sub-device must outlive its contexts. There is at least one.
    pub(crate) devices: Vec<Device>,
    /// How many failed commands have been seen, so that memory can tell when to look for them.
    pub(crate) failures: AtomicU64,
    quirks: Quirks,

    pub(crate) user_events: UserEvents,
    /// Whether a command has ever waited for another library's event or for a semaphore.
    pub(super) waits_on_outsiders: AtomicBool,
    /// Each [`HostLink`] holds a clone.
    host_links: Arc<()>,
    /// The listener for the driver's error reports, which is dropped after the context's release.
    pub(crate) companion: Option<Box<dyn Send + Sync>>,
}

/// While one of these lives, a running command may be waiting for the host. It is held by a native
/// kernel's closure, and by atomics that the host shares with kernels.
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
        Self {
            api,
            raw,
            quirks: devices.iter().map(Device::quirks).collect(),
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

    /// Whether some device's driver has this bug.
    #[inline]
    pub(super) fn has(&self, quirk: Quirk) -> bool {
        self.quirks.contains(quirk)
    }

    /// Refuses `what`, an object of `owner`, unless that is this context.
    #[inline]
    pub(crate) fn check_owns(&self, owner: &ContextHandle, what: &str) -> Result<()> {
        #[cold]
        fn refuse(context: &ContextHandle, owner: &ContextHandle, what: &str) -> Error {
            let message = format!(
                "{what} belongs to another context (on {}) than the queue (on {}); make both from \
                 one Context, and note that each call of Queue::best makes a new one",
                owner.devices[0].name(),
                context.devices[0].name()
            );
            Error::new(ErrorKind::WrongContext, message)
        }
        match owner.raw() == self.raw {
            true => Ok(()),
            false => Err(refuse(self, owner, what)),
        }
    }

    /// The byte alignment of a sub-buffer that every device can use.
    pub(crate) fn base_alignment(&self) -> usize {
        self.devices
            .iter()
            .map(Device::base_alignment)
            .max()
            .unwrap_or(1)
    }

    /// Refuses images and samplers unless some device has them.
    pub(crate) fn require_images(&self) -> Result<()> {
        for device in &self.devices {
            if device.has_images()? {
                return Ok(());
            }
        }
        let message = format!("{} has no images or samplers", self.devices[0]);
        Err(Error::unsupported(message))
    }

    #[inline]
    pub(crate) fn failure_count(&self) -> u64 {
        self.failures.load(Ordering::Acquire)
    }

    /// Refuses `feature` unless every device has the version `needed`.
    pub(crate) fn require(&self, needed: Version, feature: &str) -> crate::Result<()> {
        self.devices
            .iter()
            .try_for_each(|device| device.require(needed, feature))
    }

    /// Call before a command waits on a foreign event or a semaphore.
    pub(crate) fn note_outside_wait(&self) {
        self.waits_on_outsiders.store(true, Ordering::Relaxed);
    }

    /// Whether queued work might be waiting for something that the host has yet to do.
    pub(crate) fn may_wait_for_host(&self) -> bool {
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
