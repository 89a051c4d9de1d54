//! One counted reference to an OpenCL object.

use std::sync::Arc;

use claret_sys::{self as sys, Core, Extensions, cl_int};

use super::{ContextHandle, MadeAt};
use crate::base::{check, created};
use crate::{Error, Result};

/// What adopting a raw handle does to its reference count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    /// claret takes over the caller's reference. If adopting fails, the caller still has it.
    Take,
    /// claret adds a reference of its own, and the caller keeps theirs.
    Retain,
}

impl Reference {
    /// Runs `adopt`, which retains `raw` if it keeps it, and then releases the caller's reference
    /// if that is taken.
    ///
    /// # Safety
    ///
    /// `raw` must be null or valid, and the caller must own a reference for [`Self::Take`].
    pub(crate) unsafe fn adopt<H: Handle, T>(
        self,
        raw: H,
        adopt: impl FnOnce(&'static Core) -> Result<T>,
    ) -> Result<T> {
        if raw.is_null() {
            return Err(Error::invalid(format!("cannot adopt a null {}", H::NAME)));
        }
        let api = sys::load()?;
        let adopted = adopt(api)?;
        if self == Self::Take {
            // SAFETY: the caller gave up this reference, and `adopted` holds another.
            unsafe { raw.release(api) };
        }
        Ok(adopted)
    }

    /// Retains an extension's object for its wrapper, unless the caller's reference is taken.
    /// `retain` is the C function `call`.
    pub(crate) fn gain<T>(
        self,
        raw: *mut T,
        call: &str,
        retain: impl FnOnce() -> cl_int,
    ) -> Result<()> {
        match self {
            _ if raw.is_null() => Err(Error::invalid("cannot adopt a null handle")),
            Self::Take => Ok(()),
            Self::Retain => check(call, retain()),
        }
    }
}

/// A handle to a counted object.
pub(crate) trait Handle: Copy + 'static {
    const NAME: &'static str;

    fn is_null(&self) -> bool;

    /// # Safety
    ///
    /// The handle must be valid.
    unsafe fn retain(self, api: &Core) -> Result<()>;

    /// # Safety
    ///
    /// The caller must own a reference, and gives it up.
    unsafe fn release(self, api: &Core) -> cl_int;
}

macro_rules! handles {
    ($($handle:ident: $retain:ident, $release:ident;)*) => {$(
        impl Handle for sys::$handle {
            const NAME: &'static str = stringify!($handle);

            fn is_null(&self) -> bool {
                self.addr() == 0
            }

            unsafe fn retain(self, api: &Core) -> Result<()> {
                // SAFETY: the caller vouches for the handle.
                check(stringify!($retain), unsafe { api.$retain(self) })
            }

            unsafe fn release(self, api: &Core) -> cl_int {
                // SAFETY: the caller owns the reference.
                unsafe { api.$release(self) }
            }
        }
    )*};
}

handles! {
    cl_device_id: clRetainDevice, clReleaseDevice;
    cl_context: clRetainContext, clReleaseContext;
    cl_command_queue: clRetainCommandQueue, clReleaseCommandQueue;
    cl_mem: clRetainMemObject, clReleaseMemObject;
    cl_sampler: clRetainSampler, clReleaseSampler;
    cl_program: clRetainProgram, clReleaseProgram;
    cl_kernel: clRetainKernel, clReleaseKernel;
    cl_event: clRetainEvent, clReleaseEvent;
}

/// A reference to an object of a context. It keeps that context alive.
pub(crate) struct Owned<H: Handle> {
    raw: Shareable<H>,
    made_at: MadeAt,
    context: Arc<ContextHandle>,
}

#[derive(Clone, Copy)]
struct Shareable<H>(H);

// SAFETY: OpenCL objects belong to no thread. The few calls that are not thread-safe are
// made under that kernel's lock, or on an extension's object while it is not shared.
unsafe impl<H> Send for Shareable<H> {}
// SAFETY: as for `Send`.
unsafe impl<H> Sync for Shareable<H> {}

impl<H: Handle> Owned<H> {
    /// # Safety
    ///
    /// The caller must own a reference to `raw`, an object of `context`, and gives it up.
    pub(crate) unsafe fn take(context: &Arc<ContextHandle>, raw: H) -> Self {
        Self {
            raw: Shareable(raw),
            made_at: context.user_events.now(),
            context: context.clone(),
        }
    }

    /// # Safety
    ///
    /// `raw` must be a valid object of `context`.
    pub(crate) unsafe fn retain(context: &Arc<ContextHandle>, raw: H) -> Result<Self> {
        // SAFETY: the handle is valid, and the new reference is the one that we take.
        unsafe { raw.retain(context.api).map(|()| Self::take(context, raw)) }
    }

    #[inline]
    pub(crate) fn raw(&self) -> H {
        self.raw.0
    }

    #[inline]
    pub(crate) fn context(&self) -> &Arc<ContextHandle> {
        &self.context
    }

    #[inline]
    pub(crate) fn api(&self) -> &'static Core {
        self.context.api
    }
}

impl<T> Owned<*mut T>
where
    *mut T: Handle,
{
    /// Owns the result of the C function `call`.
    ///
    /// # Safety
    ///
    /// When `create` reports success, it must return a new reference to an object of `context`.
    pub(crate) unsafe fn create(
        context: &Arc<ContextHandle>,
        call: &str,
        create: impl FnOnce(*mut cl_int) -> *mut T,
    ) -> Result<Self> {
        // SAFETY: `created` returns only on success.
        created(call, create).map(|raw| unsafe { Self::take(context, raw) })
    }
}

impl<H: Handle> Drop for Owned<H> {
    fn drop(&mut self) {
        let (raw, api) = (self.raw, self.api());
        self.context.user_events.release(self.made_at, move || {
            let whole = raw;
            // SAFETY: this is the reference that we own. A failure leaves nothing to do.
            unsafe { whole.0.release(api) };
        });
    }
}

/// A reference to an object of an extension, such as a semaphore. It keeps its context alive.
pub(crate) struct OwnedExtension<T: 'static> {
    raw: Shareable<*mut T>,
    release: unsafe fn(&Extensions, *mut T) -> cl_int,
    made_at: MadeAt,
    context: Arc<ContextHandle>,
}

impl<T> OwnedExtension<T> {
    /// # Safety
    ///
    /// The caller must own a reference to `raw`, an object of `context`, and gives it up. `release`
    /// must be the C function that releases it.
    pub(crate) unsafe fn take(
        context: &Arc<ContextHandle>,
        raw: *mut T,
        release: unsafe fn(&Extensions, *mut T) -> cl_int,
    ) -> Self {
        Self {
            raw: Shareable(raw),
            release,
            made_at: context.user_events.now(),
            context: context.clone(),
        }
    }

    pub(crate) fn raw(&self) -> *mut T {
        self.raw.0
    }

    pub(crate) fn functions(&self) -> &Extensions {
        self.context.devices[0].platform().extension_functions()
    }
}

impl<T> Drop for OwnedExtension<T> {
    fn drop(&mut self) {
        let (raw, release) = (self.raw, self.release);
        let platform = self.context.devices[0].platform().clone();
        self.context.user_events.release(self.made_at, move || {
            // SAFETY: this is the reference that we own. A failure leaves nothing to do.
            unsafe { release(platform.extension_functions(), { raw }.0) };
        });
    }
}

/// Makes two wrappers equal, with the same hash, if they have the same raw handle.
macro_rules! compare_by_handle {
    ($type:ty, $raw:expr) => {
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                $raw(self) == $raw(other)
            }
        }

        impl Eq for $type {}

        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                $raw(self).hash(state);
            }
        }
    };
}
pub(crate) use compare_by_handle;
