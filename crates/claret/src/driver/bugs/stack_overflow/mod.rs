//! PoCL keeps a work-group's private memory on one thread's stack, and chooses groups that overflow
//! it. It also [compiles again](super::compiles_at_launch) for each size of group that it chooses.
//! So on PoCL a [`Planner`] chooses the group, and refuses one that does not fit.

pub(in crate::driver) mod bitcode;
mod groups;
mod stack;

use claret_sys::{self as sys, cl_kernel};

use self::groups::{Groups, Limits};
use self::stack::Stack;
use super::compiles_at_launch::Variants;
use crate::driver::bugs::Quirk;
use crate::driver::{ContextHandle, Owned, ProgramHandle, query};
use crate::{Device, Error, Result, Shape, Version};

/// A kernel's planner for each device that it has been used on.
#[derive(Default)]
pub(crate) struct Planners(Vec<(Device, Planner)>);

impl Planners {
    /// Whether launches in `context` must go through a planner.
    pub(crate) fn are_needed(context: &ContextHandle) -> bool {
        context.has(Quirk::CompilesAtLaunch)
    }

    /// `kernel`, which is of `program`, must be the one whose lock guards this.
    pub(crate) fn on(
        &mut self,
        kernel: &Owned<cl_kernel>,
        program: &ProgramHandle,
        device: &Device,
    ) -> Result<&mut Planner> {
        let place = match self.0.iter().position(|(known, _)| known == device) {
            Some(place) => place,
            None => {
                self.0
                    .push((device.clone(), Planner::new(kernel, program, device)?));
                self.0.len() - 1
            }
        };
        Ok(&mut self.0[place].1)
    }
}

pub(crate) struct Planner {
    stack: Stack,
    /// Absent where the group is left to the driver.
    groups: Option<Groups>,
    pub(crate) variants: Variants,
}

impl Planner {
    #[cold]
    fn new(kernel: &Owned<cl_kernel>, program: &ProgramHandle, device: &Device) -> Result<Self> {
        let mut planner = Self {
            stack: Stack::UNUSED,
            groups: None,
            variants: Variants::default(),
        };
        if !device.quirks().contains(Quirk::RunsGroupsOnAStack) {
            return Ok(planner);
        }
        let (api, raw) = (kernel.api(), kernel.raw());
        // SAFETY: the objects are alive, the kernel is locked, and these only write their answers.
        let (name, most_items, required, sides): (String, usize, [usize; 3], Vec<usize>) = unsafe {
            let on = device.as_raw();
            let most_items = match query::work_group(api, raw, on, sys::CL_KERNEL_WORK_GROUP_SIZE) {
                // It was not built for this device, as the launch will report.
                Err(error) if error.has_status(sys::CL_INVALID_KERNEL) => return Ok(planner),
                most_items => most_items?,
            };
            (
                query::kernel(api, raw, sys::CL_KERNEL_FUNCTION_NAME)?,
                most_items,
                query::work_group(api, raw, on, sys::CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?,
                device.query(sys::CL_DEVICE_MAX_WORK_ITEM_SIZES)?,
            )
        };
        let needs = needs(program, &name)?;
        planner.stack = Stack::new(device, needs.private_bytes);
        planner.groups = (required == [0; 3]).then(|| {
            Groups::new(Limits {
                // The other half is for what the estimate misses.
                items: most_items.min(planner.stack.most_items() / 2),
                sides: [0, 1, 2].map(|axis| sides.get(axis).copied().unwrap_or(1)),
                cores: device.compute_units().max(1) as usize,
                // The second part starts at an offset.
                may_split: needs.sees_only_global_id() && device.version() >= Version::V1_1,
            })
        });
        Ok(planner)
    }

    /// The most items whose private memory fits, which may be none.
    pub(crate) fn most_fitting(&self) -> usize {
        self.stack.most_items()
    }

    /// The one or two launches that run `shape`, which is not empty.
    pub(crate) fn plan(&mut self, shape: &Shape) -> Result<(Shape, Option<Shape>)> {
        let (body, rest) = match &mut self.groups {
            Some(groups) if shape.group.is_none() => groups.choose(shape),
            _ => (*shape, None),
        };
        self.check(&body).map(|()| (body, rest))
    }

    /// Like [`Self::plan`], for a launch that is to be repeated as it is.
    pub(crate) fn plan_for_replays(&self, shape: &Shape) -> Result<Shape> {
        let shape = match &self.groups {
            Some(groups) if shape.group.is_none() => groups.best(shape),
            _ => *shape,
        };
        self.check(&shape).map(|()| shape)
    }

    /// Refuses a launch that would crash the driver, or that it would cut short.
    pub(crate) fn check(&self, shape: &Shape) -> Result<()> {
        let group = shape.group.map_or([1; 3], |group| group.padded());
        let size = group.into_iter().fold(1, usize::saturating_mul);
        let (groups, most) = (shape.items.iter().product::<usize>() / size, u32::MAX);
        if self.groups.is_some() && groups as u64 > most.into() {
            return Err(Error::invalid(format!(
                "{:?} items make {groups} work-groups of {size}; PoCL runs at most {most}",
                shape.items
            )));
        }
        self.stack.check(size)
    }
}

/// What the program's binary tells of the kernel `name`, as the driver spells that.
fn needs(program: &ProgramHandle, name: &str) -> Result<bitcode::Needs> {
    if program.needs.get().is_none() {
        let binaries = program.binaries()?;
        program
            .needs
            .get_or_init(|| bitcode::needs(binaries.iter().map(|(_, binary)| &binary[..])));
    }
    Ok((program.needs.get())
        .and_then(|all| all.get(name).copied())
        .unwrap_or_default())
}
