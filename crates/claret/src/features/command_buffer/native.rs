//! The driver's own command buffers.

use std::ptr::{null, null_mut};

use claret_sys::{self as sys, cl_command_buffer_khr, cl_sync_point_khr};

use crate::base::{check, created};
use crate::driver::bugs::compiles_at_launch::FirstReplay;
use crate::driver::bugs::truncated_sizes::LARGEST_PART;
use crate::driver::info::{CommandBufferCapabilities, QueueProperties};
use crate::driver::{self, CommandKind, Enqueue, OwnedExtension};
use crate::objects::queue::capture::Step;
use crate::objects::{Command, NoEvent};
use crate::{Device, Error, Queue, Reference, Result, Version};

/// Earlier revisions have other parameters under the same names.
const OLDEST: Version = Version {
    major: 0,
    minor: 9,
    patch: 5,
};
/// The last experimental revision that is known. Before it, a buffer can be replayed while it is
/// running only if it is made for simultaneous use.
const REPLAYS_FREELY: Version = Version { patch: 8, ..OLDEST };

/// From this revision on, a device lists the settings that a command buffer's queue may have.
const LISTS_PROPERTIES: Version = Version { patch: 6, ..OLDEST };

const REPLAY: &str = "clEnqueueCommandBufferKHR";

pub(super) struct Native {
    /// Only recording and finalising are not thread-safe, and both end within `record`.
    handle: OwnedExtension<sys::_cl_command_buffer_khr>,
    first_replay: FirstReplay,
}

/// The device's revision of the extension, if its calls are those that we know.
fn known_revision(device: &Device) -> Option<Version> {
    let version = device.extension_version("cl_khr_command_buffer");
    version.filter(|version| (OLDEST..=REPLAYS_FREELY).contains(version) || version.major == 1)
}

/// Whether the driver replays on a queue with these settings. From revision 0.9.7 it may accept
/// any queue at the recording and refuse at the replay, when it is too late to do without it.
fn replays_on(queue: &Queue, revision: Version) -> Result<bool> {
    if revision < LISTS_PROPERTIES {
        return Ok(true);
    }
    let (device, properties) = (queue.device(), queue.properties()?);
    // SAFETY: the query only writes its answer.
    let allowed: QueueProperties =
        unsafe { device.query(sys::CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR) }?;
    Ok(allowed.contains(properties)
        && properties.contains(device.command_buffer_required_properties()?))
}

impl Native {
    /// # Safety
    ///
    /// The caller must own a reference to `raw`, which was made for `queue`, and gives it up.
    unsafe fn own(queue: &Queue, raw: cl_command_buffer_khr) -> Self {
        let (context, release) = (
            queue.context().handle(),
            sys::Extensions::clReleaseCommandBufferKHR,
        );
        Self {
            // SAFETY: passed on from the caller.
            handle: unsafe { OwnedExtension::take(context, raw, release) },
            first_replay: FirstReplay::new(context),
        }
    }

    /// # Safety
    ///
    /// `raw` must be null or made for `queue`, with a reference of the caller's if that is taken.
    pub(super) unsafe fn adopt(
        queue: &Queue,
        raw: cl_command_buffer_khr,
        reference: Reference,
    ) -> Result<Self> {
        let device = queue.device();
        if known_revision(device).is_none() {
            let message = format!("{device} lacks cl_khr_command_buffer {OLDEST} or later");
            return Err(Error::unsupported(message));
        }
        let functions = device.platform().extension_functions();
        // SAFETY: the caller vouches for the handle, and the reference gained is the one we own.
        unsafe {
            reference.gain(raw, "clRetainCommandBufferKHR", || {
                functions.clRetainCommandBufferKHR(raw)
            })?;
            Ok(Self::own(queue, raw))
        }
    }

    /// Gives `None` if the driver cannot record these steps. A step that it could not run either
    /// is then refused at the replay, where the reason is explained.
    pub(super) fn record(queue: &Queue, steps: &[Step]) -> Option<Self> {
        let device = queue.device();
        let version = known_revision(device)?;
        let simultaneous = (device.command_buffer_capabilities().ok()?)
            .contains(CommandBufferCapabilities::SIMULTANEOUS_USE);
        let has_fill = steps.iter().any(|step| matches!(step, Step::Fill { .. }));
        if steps.is_empty()
            || (has_fill && !crate::objects::transfer::driver_can_fill(queue).ok()?)
            || (version < REPLAYS_FREELY && !simultaneous)
            || !replays_on(queue, version).ok()?
        {
            return None;
        }
        let flags = if simultaneous {
            sys::CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR
        } else {
            0
        };
        let properties = [sys::CL_COMMAND_BUFFER_FLAGS_KHR, flags, 0];
        let functions = device.platform().extension_functions();
        // SAFETY: the queue is alive, its device has these calls in the form that we know, and the
        // command buffer is released before the steps' objects.
        unsafe {
            let raw = created("clCreateCommandBufferKHR", |status| {
                functions.clCreateCommandBufferKHR(
                    1,
                    &queue.timeline().raw(),
                    properties.as_ptr(),
                    status,
                )
            });
            let native = Self::own(queue, raw.ok()?);
            let mut last = None;
            for step in steps {
                // An in-order queue orders the commands by itself.
                let after = last.filter(|_| !queue.timeline().in_order);
                last = Some(native.add(step, after.as_slice())?);
            }
            let finalised = functions.clFinalizeCommandBufferKHR(native.raw());
            check("clFinalizeCommandBufferKHR", finalised)
                .ok()
                .map(|()| native)
        }
    }

    /// # Safety
    ///
    /// The buffer must still be recording, and the step's objects must outlive it.
    unsafe fn add(&self, step: &Step, after: &[cl_sync_point_khr]) -> Option<cl_sync_point_khr> {
        let (functions, buffer) = (self.handle.functions(), self.raw());
        let ((count, after), mut point) = (driver::list(after), 0);
        // SAFETY: the caller vouches for the objects, and each array has an entry for each axis.
        let status = unsafe {
            match step {
                Step::Launch(launch) => {
                    let (axes, offset, items, group) = launch.shape.raw();
                    functions.clCommandNDRangeKernelKHR(
                        buffer,
                        null_mut(),
                        null(),
                        launch.raw(),
                        axes,
                        offset,
                        items,
                        group,
                        count,
                        after,
                        &mut point,
                        null_mut(),
                    )
                }
                Step::Fill { target, .. } | Step::Copy { target, .. }
                    if target.bytes.len() > LARGEST_PART =>
                {
                    return None;
                }
                Step::Fill { target, pattern } => {
                    let (start, size) = (target.bytes.start, pattern.len());
                    if !(size.is_power_of_two() && size <= 128 && start.is_multiple_of(size)) {
                        return None;
                    }
                    functions.clCommandFillBufferKHR(
                        buffer,
                        null_mut(),
                        null(),
                        target.root.memory()?.raw(),
                        pattern.as_ptr().cast(),
                        size,
                        start,
                        target.bytes.len(),
                        count,
                        after,
                        &mut point,
                        null_mut(),
                    )
                }
                Step::Copy { target, source } => functions.clCommandCopyBufferKHR(
                    buffer,
                    null_mut(),
                    null(),
                    source.root.memory()?.raw(),
                    target.root.memory()?.raw(),
                    source.bytes.start,
                    target.bytes.start,
                    target.bytes.len(),
                    count,
                    after,
                    &mut point,
                    null_mut(),
                ),
            }
        };
        (status == sys::CL_SUCCESS).then_some(point)
    }

    pub(super) fn raw(&self) -> cl_command_buffer_khr {
        self.handle.raw()
    }

    /// # Safety
    ///
    /// `command` must be of the recording's queue and have claimed all of the steps' memory.
    pub(super) unsafe fn enqueue(&self, command: &mut Command<'_>) -> Result<()> {
        let functions = self.handle.functions();
        if self.first_replay.is_new() {
            command.set_kind(CommandKind::FirstLaunch);
        }
        // SAFETY: the closure passes its argument on, as the buffer's own queue is the default.
        unsafe {
            let replay = |at: Enqueue| {
                functions.clEnqueueCommandBufferKHR(
                    0,
                    null_mut(),
                    self.raw(),
                    at.wait_count,
                    at.wait_list,
                    at.event,
                )
            };
            command.enqueue(NoEvent, REPLAY, replay)
        }?;
        self.first_replay
            .note_enqueued(command.queue().context().handle());
        Ok(())
    }
}
