//! Memory and synchronisation shared with OpenGL, EGL, Direct3D, Vulkan and CUDA.
//!
//! Each module here makes ordinary [`Buffer`]s and [`Image`]s from another API's objects. Commands
//! can use them only while the guard from [`Queue::acquire`](crate::Queue::acquire) lives.

mod acquire;
pub mod direct3d;
pub mod egl;
#[cfg(unix)]
pub mod external;
pub mod gl;
mod semaphore;

pub use acquire::Acquired;

use claret_sys::{Extensions, cl_context, cl_event, cl_int, cl_mem, cl_mem_flags};

use crate::base::{created, size_of_element};
use crate::driver::sharing::Api;
use crate::driver::{Handle, Memory, Owned, query};
use crate::image::{Kind, Pixel};
use crate::objects::memory::Root;
use crate::order::Contents;
use crate::{Buffer, Context, Device, Element, Error, Event, Image, Platform, Reference, Result};

pub use semaphore::Semaphore;

/// Refuses `devices` unless each has `extension`, and gives their platform's functions.
fn require<'a>(devices: &'a [Device], extension: &str) -> Result<&'a Extensions> {
    if let Some(device) = devices
        .iter()
        .find(|device| !device.has_extension(extension))
    {
        let message = format!("this needs {extension}, which {device} lacks");
        return Err(Error::unsupported(message));
    }
    let first = devices
        .first()
        .ok_or_else(|| Error::invalid("a context needs a device"))?;
    Ok(first.platform().extension_functions())
}

/// Whether any device of `platform` has `extension`.
fn offers(platform: &Platform, extension: &str) -> Result<bool> {
    Ok(platform
        .devices()?
        .iter()
        .any(|device| device.has_extension(extension)))
}

/// The devices of `platform` that the driver named by these handles, in their order.
fn devices_among(platform: &Platform, handles: &[claret_sys::cl_device_id]) -> Result<Vec<Device>> {
    let all = platform.devices()?;
    let find = |raw| all.iter().find(|device| device.as_raw() == raw).cloned();
    Ok(handles.iter().copied().filter_map(find).collect())
}

/// A memory object that was just made from another API's.
struct Imported<'a> {
    context: &'a Context,
    api: &'static Api,
    handle: Owned<cl_mem>,
    flags: cl_mem_flags,
}

impl<'a> Imported<'a> {
    /// # Safety
    ///
    /// `create` must pass its arguments to `call`, a function of `api` that makes a memory object.
    unsafe fn new(
        context: &'a Context,
        api: &'static Api,
        flags: cl_mem_flags,
        call: &str,
        create: impl FnOnce(&Extensions, cl_context, cl_mem_flags, *mut cl_int) -> cl_mem,
    ) -> Result<Self> {
        let functions = require(context.devices(), api.extension)?;
        // SAFETY: passed on from the caller.
        let handle = unsafe {
            Owned::create(context.handle(), call, |status| {
                create(functions, context.as_raw(), flags, status)
            })
        };
        Ok(Self {
            context,
            api,
            handle: handle.map_err(|error| api.explain(error))?,
            flags,
        })
    }

    /// Bytes after the last whole element are left out.
    fn into_buffer<T: Element>(self) -> Result<Buffer<T>> {
        // SAFETY: the object is alive, and the query only writes its answer.
        let size = unsafe {
            query::memory(
                self.handle.api(),
                self.handle.raw(),
                claret_sys::CL_MEM_SIZE,
            )
        }?;
        Ok(shared_buffer(
            self.context,
            self.api,
            Memory::new(self.handle, size),
            self.flags,
        ))
    }

    fn into_image<K: Kind, P: Pixel>(self) -> Result<Image<K, P>> {
        Image::of_existing(self.context, self.handle, self.flags, |root| {
            root.shared_through(self.api)
        })
    }
}

fn shared_buffer<T: Element>(
    context: &Context,
    api: &'static Api,
    memory: Memory,
    flags: cl_mem_flags,
) -> Buffer<T> {
    let size = memory.capacity - memory.capacity % size_of_element::<T>();
    let root = Root::new(context, Some(memory), size, Contents::Valid);
    Buffer::of_root(root.with_flags(flags).shared_through(api))
}

/// The event that `create` makes from another API's fence.
///
/// # Safety
///
/// `create` must pass its arguments to `call`, a function of `extension` that makes an event.
unsafe fn fence_event(
    context: &Context,
    extension: &str,
    call: &str,
    create: impl FnOnce(&Extensions, cl_context, *mut cl_int) -> cl_event,
) -> Result<Event> {
    let functions = require(context.devices(), extension)?;
    let raw = created(call, |status| create(functions, context.as_raw(), status))?;
    // SAFETY: this is the new event's reference, which is either taken or released.
    unsafe {
        Event::from_raw(raw, Reference::Take).inspect_err(|_| _ = raw.release(context.handle().api))
    }
}
