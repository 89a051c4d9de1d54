//! Binary semaphores, which order a queue against another queue or another API without the host.

use std::fmt;

use claret_sys::{self as sys, Extensions, cl_semaphore_khr, cl_semaphore_properties_khr};

use super::require;
use crate::base::{check, created};
use crate::driver::OwnedExtension;
use crate::driver::bugs::odd_answers;
use crate::driver::info::ExternalSemaphoreType;
use crate::driver::query::Ask;
use crate::objects::{Command, WithEvent, cl_enqueue};
use crate::{Context, Event, QueryAnswer, Queue, Reference, Result};

/// Refuses a context without semaphores, and gives its platform's functions.
fn require_semaphores(context: &Context) -> Result<&Extensions> {
    odd_answers::require_semaphores(|extension| require(context.devices(), extension))
}

/// A binary semaphore: each signal lets one wait through.
///
/// ```no_run
/// use claret::{Queue, sharing::Semaphore};
///
/// let first = Queue::best()?;
/// let (second, done) = (Queue::new(first.context())?, Semaphore::new(first.context())?);
/// // SAFETY: there is one wait, for one signal that is enqueued before it.
/// unsafe {
///     first.signal_semaphore(&done)?;
///     second.wait_for_semaphore(&done)?;
/// }
/// # claret::Result::Ok(())
/// ```
#[doc(alias = "cl_semaphore_khr")]
pub struct Semaphore {
    handle: OwnedExtension<sys::_cl_semaphore_khr>,
    pub(super) exports: Option<ExternalSemaphoreType>,
    context: Context,
}

impl Semaphore {
    /// Makes an unsignalled semaphore for the queues of the context's first device.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) without `cl_khr_semaphore`.
    #[doc(alias = "clCreateSemaphoreWithPropertiesKHR")]
    pub fn new(context: &Context) -> Result<Self> {
        // SAFETY: there is no property.
        unsafe { Self::create(context, &[]) }
    }

    /// # Safety
    ///
    /// `properties` must be valid. They do not end in 0.
    pub(super) unsafe fn create(
        context: &Context,
        properties: &[cl_semaphore_properties_khr],
    ) -> Result<Self> {
        let functions = require_semaphores(context)?;
        let mut list = vec![
            sys::CL_SEMAPHORE_TYPE_KHR.into(),
            sys::CL_SEMAPHORE_TYPE_BINARY_KHR.into(),
        ];
        list.extend(properties);
        if let [first, _, ..] = context.devices() {
            // A semaphore belongs to one device, which a context of several must name.
            list.extend([
                sys::CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR.into(),
                first.as_raw() as u64,
                0,
            ]);
        }
        list.push(0);
        // SAFETY: the context is alive, the list ends in 0, and the caller vouches for the rest.
        let raw = created("clCreateSemaphoreWithPropertiesKHR", |status| unsafe {
            functions.clCreateSemaphoreWithPropertiesKHR(context.as_raw(), list.as_ptr(), status)
        })?;
        // SAFETY: the new reference is ours.
        Ok(unsafe { Self::own(context, raw) })
    }

    /// Adopts a semaphore that other code made. It cannot be exported through claret.
    ///
    /// # Errors
    ///
    /// If `raw` is null, and as for [`new`](Self::new).
    ///
    /// # Safety
    ///
    /// `raw` must be null or a binary semaphore of `context`, and the caller must own a reference
    /// for [`Reference::Take`].
    #[doc(alias = "clRetainSemaphoreKHR")]
    pub unsafe fn from_raw(
        context: &Context,
        raw: cl_semaphore_khr,
        reference: Reference,
    ) -> Result<Self> {
        let functions = require_semaphores(context)?;
        // SAFETY: the caller vouches for the handle.
        reference.gain(raw, "clRetainSemaphoreKHR", || unsafe {
            functions.clRetainSemaphoreKHR(raw)
        })?;
        // SAFETY: this is the reference that was gained.
        Ok(unsafe { Self::own(context, raw) })
    }

    /// # Safety
    ///
    /// The caller must own a reference to `raw`, a semaphore of `context`, and gives it up.
    unsafe fn own(context: &Context, raw: cl_semaphore_khr) -> Self {
        let release = Extensions::clReleaseSemaphoreKHR;
        Self {
            // SAFETY: passed on from the caller.
            handle: unsafe { OwnedExtension::take(context.handle(), raw, release) },
            exports: None,
            context: context.clone(),
        }
    }

    /// The raw handle, valid while `self` lives.
    pub fn as_raw(&self) -> cl_semaphore_khr {
        self.handle.raw()
    }

    /// The context that the semaphore belongs to.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Whether it holds a signal. Use it only to look for faults: it synchronises nothing.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clGetSemaphoreInfoKHR", alias = "CL_SEMAPHORE_PAYLOAD_KHR")]
    pub fn is_signalled(&self) -> Result<bool> {
        let payload = u64::read(Ask(&|size, value, size_out| {
            let (functions, name) = (self.functions(), sys::CL_SEMAPHORE_PAYLOAD_KHR);
            // SAFETY: the semaphore is alive, and `QueryAnswer` vouches for the places.
            check("clGetSemaphoreInfoKHR", unsafe {
                functions.clGetSemaphoreInfoKHR(self.as_raw(), name, size, value, size_out)
            })
        }));
        payload.map(|payload| payload != 0)
    }

    pub(super) fn functions(&self) -> &Extensions {
        self.handle.functions()
    }
}

impl Queue {
    /// Signals `semaphore` once all of this queue's commands so far have ended, without waiting.
    ///
    /// # Errors
    ///
    /// If the semaphore is of another context, or the driver refuses.
    ///
    /// # Safety
    ///
    /// A wait must have taken the semaphore's last signal by the time that this one is given.
    #[doc(alias = "clEnqueueSignalSemaphoresKHR")]
    pub unsafe fn signal_semaphore(&self, semaphore: &Semaphore) -> Result<Event> {
        let earlier = (!self.timeline().in_order)
            .then(|| self.marker())
            .transpose()?;
        // SAFETY: passed on from the caller.
        let event = unsafe { self.after(&earlier).enqueue_semaphore(semaphore, true) }?;
        // The other API, which waits for the signal, cannot flush this queue.
        event.flush().map(|()| event)
    }

    /// Holds back this queue's later commands until `semaphore` is signalled, and takes that
    /// signal. The host does not wait.
    ///
    /// # Errors
    ///
    /// If the semaphore is of another context, or the driver refuses.
    ///
    /// # Safety
    ///
    /// A signal that no other wait will take must already have been given or enqueued.
    #[doc(alias = "clEnqueueWaitSemaphoresKHR")]
    pub unsafe fn wait_for_semaphore(&self, semaphore: &Semaphore) -> Result<Event> {
        self.context().handle().note_outside_wait();
        self.timeline().fence()?;
        // SAFETY: passed on from the caller.
        let event = unsafe { self.enqueue_semaphore(semaphore, false) }?;
        if !self.timeline().in_order {
            Command::new(&self.after([&event])).barrier()?;
        }
        Ok(event)
    }

    /// # Safety
    ///
    /// Signals and waits must take turns.
    unsafe fn enqueue_semaphore(&self, semaphore: &Semaphore, signal: bool) -> Result<Event> {
        self.context()
            .check_owns(semaphore.context.handle(), "the semaphore")?;
        let (functions, raw, no_payload) =
            (semaphore.functions(), &semaphore.as_raw(), std::ptr::null());
        let mut command = Command::begin(self, &mut [])?;
        // SAFETY: each closure passes its argument on, with one live semaphore that takes no payload.
        unsafe {
            match signal {
                true => command.enqueue(WithEvent, "clEnqueueSignalSemaphoresKHR", |at| {
                    cl_enqueue!(
                        at,
                        functions.clEnqueueSignalSemaphoresKHR(1, raw, no_payload)
                    )
                }),
                false => command.enqueue(WithEvent, "clEnqueueWaitSemaphoresKHR", |at| {
                    cl_enqueue!(at, functions.clEnqueueWaitSemaphoresKHR(1, raw, no_payload))
                }),
            }
        }
    }
}

impl fmt::Debug for Semaphore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Semaphore")
            .field("signalled", &self.is_signalled().ok())
            .field("exports", &self.exports)
            .finish()
    }
}
