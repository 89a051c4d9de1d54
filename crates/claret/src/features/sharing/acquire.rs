//! The guard within which commands can use shared memory.

use std::fmt;
use std::sync::Arc;

use super::require;
use crate::driver::sharing::Api;
use crate::objects::memory::Root;
use crate::objects::{Command, Use, WithEvent};
use crate::order::{Owner, Producers, Role};
use crate::{Access, Args, Argument, Error, Event, Queue, Rejected, Result};

/// OpenCL's turn with shared memory, from [`Queue::acquire`].
///
/// Dropping it releases the memory and waits for that, so the other API can use it straight after.
/// It does not borrow the memory: a command outside its life gets an error.
#[must_use = "the memory is released when the guard is dropped"]
pub struct Acquired {
    queue: Queue,
    /// Absent once the memory has been released, or if there was none.
    api: Option<&'static Api>,
    roots: Vec<Arc<Root>>,
}

impl Queue {
    /// Takes memory over from OpenGL, EGL, Direct3D or an external API, without waiting. Commands
    /// on any queue of the context can then use it until the guard releases it.
    ///
    /// `memory` is written like a kernel's arguments. A slice stands for its whole buffer.
    ///
    /// ```no_run
    /// use claret::{KernelAccess, sharing::gl};
    ///
    /// # let (queue, vertex_buffer) = (claret::Queue::best()?, 1);
    /// # fn gl_finish() {}
    /// // SAFETY: the context shares with OpenGL, whose buffer is initialised and outlives this one.
    /// let mut vertices = unsafe { gl::buffer(queue.context(), vertex_buffer, KernelAccess::ReadWrite) }?;
    /// gl_finish();
    /// // SAFETY: OpenGL has finished, and does nothing more until the release.
    /// let acquired = unsafe { queue.acquire((&vertices,)) }?;
    /// queue.fill(&mut vertices, 0.5f32)?;
    /// acquired.release()?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an entry is not shared memory, is already acquired or is of another context, or if the
    /// entries are shared with different APIs.
    ///
    /// # Safety
    ///
    /// The other API must have finished with the memory before this command starts, as after
    /// `glFinish`, [`after`](Self::after) a fence or behind a semaphore. It must not use the memory
    /// again until the release has ended.
    #[doc(
        alias = "clEnqueueAcquireGLObjects",
        alias = "clEnqueueAcquireEGLObjectsKHR",
        alias = "clEnqueueAcquireD3D10ObjectsKHR",
        alias = "clEnqueueAcquireD3D11ObjectsKHR",
        alias = "clEnqueueAcquireExternalMemObjectsKHR"
    )]
    pub unsafe fn acquire(&self, memory: impl Args) -> Result<Acquired> {
        let (api, roots) = memory.with_arguments(shared_roots)?;
        if let Some(api) = api {
            hand_over(self, api, &roots, true)?;
        }
        Ok(Acquired {
            queue: self.without_waits(),
            api,
            roots,
        })
    }
}

/// The distinct roots of `memory`, and the API that they are shared with.
fn shared_roots(memory: &[Argument<'_>]) -> Result<(Option<&'static Api>, Vec<Arc<Root>>)> {
    let (mut first, mut roots) = (None, Vec::new());
    for (index, argument) in memory.iter().enumerate() {
        let (root, api) = (argument.region())
            .and_then(|(region, _)| Some((&region.root, region.root.sharing?)))
            .ok_or_else(|| {
                Error::invalid(format!(
                    "entry {index} is {argument:?}, which is not shared with another API"
                ))
            })?;
        let first = *first.get_or_insert(api);
        if !std::ptr::eq(first, api) {
            return Err(Error::invalid(format!(
                "entry {index} is shared through {}, but entry 0 through {}; acquire them separately",
                api.extension, first.extension
            )));
        }
        roots.push(root.clone());
    }
    roots.sort_unstable_by_key(Arc::as_ptr);
    roots.dedup_by_key(|root| Arc::as_ptr(root));
    Ok((first, roots))
}

/// Enqueues an acquire or a release of `roots`, which are shared through `api`. It also gives where
/// their contents came from.
fn hand_over(
    queue: &Queue,
    api: &Api,
    roots: &[Arc<Root>],
    acquire: bool,
) -> Result<(Event, Producers)> {
    // Overwriting puts the command after every use, and admits memory that a failure has poisoned.
    let mut uses: Vec<_> = (roots.iter())
        .map(|root| Use {
            root,
            range: 0..root.size(),
            access: Access::Overwrite,
        })
        .collect();
    let objects: Vec<_> = roots.iter().map(|root| root.raw()).collect();
    let functions = require(std::slice::from_ref(queue.device()), api.extension)?;
    let (role, owner, (name, call)) = match acquire {
        true => (Role::Acquire, Owner::OpenCl, api.acquire),
        false => (Role::Other, Owner::OtherApi, api.release),
    };
    let mut command = Command::new(queue);
    command.claim_as(role, &mut uses)?;
    let producers = command.producers();
    // SAFETY: the closure passes its argument on, with claimed objects of this extension.
    let event = unsafe { command.enqueue(WithEvent, name, |at| call(functions, at, &objects)) };
    let event = event.map_err(|error| api.explain(error))?;
    command.set_owner(owner);
    Ok((event, producers))
}

impl Acquired {
    /// Hands the memory back once the commands that use it have ended, and waits for that.
    ///
    /// # Errors
    ///
    /// If the release fails, or a command that the contents came from did. Memory that is mapped
    /// stays acquired; [`release_async`](Self::release_async) lets the release be tried again.
    #[doc(
        alias = "clEnqueueReleaseGLObjects",
        alias = "clEnqueueReleaseEGLObjectsKHR",
        alias = "clEnqueueReleaseD3D10ObjectsKHR",
        alias = "clEnqueueReleaseD3D11ObjectsKHR",
        alias = "clEnqueueReleaseExternalMemObjectsKHR"
    )]
    pub fn release(mut self) -> Result<()> {
        self.release_and_wait()
    }

    /// Starts the release. The other API can use the memory once the event has ended, or behind a
    /// semaphore that the same queue signals later.
    ///
    /// # Errors
    ///
    /// If the memory is mapped, or the driver refuses. The error holds the guard.
    pub fn release_async(mut self) -> std::result::Result<Event, Rejected<Self>> {
        let started = match self.api {
            Some(api) => hand_over(&self.queue, api, &self.roots, false).map(|(event, _)| event),
            None => self.queue.marker(),
        };
        match started {
            Ok(event) => {
                self.api = None;
                // A failure to flush shows again when the event is waited for.
                let _ = event.flush();
                Ok(event)
            }
            Err(error) => Err(error.rejecting(self)),
        }
    }

    fn release_and_wait(&mut self) -> Result<()> {
        let Some(api) = self.api.take() else {
            return Ok(());
        };
        let (event, producers) = hand_over(&self.queue, api, &self.roots, false)?;
        event.wait().and_then(|()| producers.verify())
    }
}

impl Drop for Acquired {
    fn drop(&mut self) {
        // The next acquire reports that the memory was not released.
        let _ = self.release_and_wait();
    }
}

impl fmt::Debug for Acquired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Acquired")
            .field("objects", &self.roots.len())
            .field("through", &self.api.map(|api| api.extension))
            .finish()
    }
}
