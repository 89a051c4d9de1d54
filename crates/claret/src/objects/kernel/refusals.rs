//! Why a launch is refused, by claret or by the driver, in words.

use claret_sys as sys;

use super::argument::Value;
use crate::driver::bugs::misread_arguments;
use crate::objects::memory::Root;
use crate::{Access, Argument, Device, Error, ErrorKind, Kernel, Queue, Result, Shape};

impl Kernel {
    #[cold]
    pub(super) fn blame(&self, error: Error, index: usize, argument: &Argument<'_>) -> Error {
        match self
            .0
            .declared_names
            .get()
            .and_then(|names| names.get(index))
        {
            Some(name) => error.because(format_args!("argument `{name}` ({argument:?})")),
            None => error.because(format_args!("argument {index} ({argument:?})")),
        }
    }

    /// Adds the figures behind a refusal, which are too slow to check before every launch.
    #[cold]
    pub(super) fn explain(&self, error: Error, device: &Device, shape: &Shape) -> Error {
        let cause = match error.status().map(|status| status.0) {
            Some(
                sys::CL_INVALID_WORK_GROUP_SIZE
                | sys::CL_INVALID_WORK_ITEM_SIZE
                | sys::CL_OUT_OF_RESOURCES,
            ) => {
                let local = || check_local_size(self.local_mem_size(device).ok()?, device).err();
                self.explain_group(device, shape)
                    .or_else(|| local().map(|cause| cause.to_string()))
            }
            Some(sys::CL_INVALID_PROGRAM_EXECUTABLE) => {
                Some(format!("its program was not built for {device}"))
            }
            _ => None,
        };
        let error = cause.into_iter().fold(error, Error::because);
        error.because(format_args!("cannot launch `{}`", self.name()))
    }

    fn explain_group(&self, device: &Device, shape: &Shape) -> Option<String> {
        let group = shape.group.map(|group| group.padded());
        if let Some(required) = self.required_work_group_size(device).ok()?
            && group != Some(required)
        {
            return Some(format!(
                "its source requires work-groups of {required:?} items"
            ));
        }
        let (group, items) = (shape.group?, shape.items);
        let (size, limit) = (
            group
                .iter()
                .fold(1usize, |size, &side| size.saturating_mul(side)),
            self.max_work_group_size(device).ok()?,
        );
        if size > limit {
            return Some(format!(
                "a work-group of {size} items; this kernel allows {limit} here"
            ));
        }
        let sides = device.max_work_item_sizes().ok()?;
        if group.iter().zip(&sides).any(|(side, limit)| side > limit) {
            return Some(format!(
                "a work-group of {group:?} items; the device allows {sides:?} on its axes"
            ));
        }
        let uneven = items
            .iter()
            .zip(group.iter())
            .any(|(items, group)| !items.is_multiple_of(*group));
        uneven.then(|| {
            format!(
                "{items:?} items are not whole work-groups of {group:?}; round them up with \
                 `items >= ..` or Shape::rounded_up"
            )
        })
    }
}

#[cold]
pub(super) fn wrong_count(takes: usize, given: usize) -> Error {
    Error::invalid(format!("it takes {takes} arguments, but was given {given}"))
}

#[inline]
fn check_memory(queue: &Queue, root: &Root, access: Access) -> Result<()> {
    root.check_is_of(queue.context())?;
    root.allowed.check_kernel(access)
}

pub(super) fn check_argument(queue: &Queue, argument: &Argument<'_>) -> Result<()> {
    let context = queue.context();
    match argument.0 {
        Value::Local(size) => check_local_size(size as u64, queue.device()),
        Value::AlignedStruct(_) => misread_arguments::check_aligned_struct(context.handle()),
        Value::PackedStruct(_) => misread_arguments::check_packed_struct(context.handle()),
        Value::OverAligned { needed, given } => Err(Error::unsupported(format!(
            "its type is aligned to {needed} bytes, but the device aligns such an argument \
                 only to {given}; use padding in place of `align({needed})`"
        ))),
        Value::Sampler(sampler) => context.check_owns(sampler.context().handle(), "the sampler"),
        Value::Queue(given) => {
            context.check_owns(given.handle.context(), "the device's queue")?;
            match given.device() == queue.device() {
                true => Ok(()),
                false => Err(Error::invalid(format!("it is on {}", given.device()))),
            }
        }
        _ => argument.region().map_or(Ok(()), |(region, access)| {
            check_memory(queue, &region.root, access)
        }),
    }
}

/// Some drivers crash, rather than refuse, when a launch asks for too much local memory.
#[inline]
pub(super) fn check_local_size(size: u64, device: &Device) -> Result<()> {
    let limit = device.local_mem_size();
    match size <= limit {
        true => Ok(()),
        false => Err(Error::new(
            ErrorKind::OutOfMemory,
            format!("{size} bytes of local memory are needed; the device has {limit}"),
        )),
    }
}
