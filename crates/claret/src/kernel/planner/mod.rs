//! Launches on PoCL, which compiles a kernel for each size of work-group, and on a CPU chooses
//! groups that it has not compiled for or has no room for.

mod groups;
mod stack;
mod variants;

use claret_sys as sys;

use self::groups::{Groups, Limits};
use self::stack::Stack;
use self::variants::Variants;
use crate::device::Quirks;
use crate::raw::query;
use crate::{Context, Device, Error, Kernel, Result, Shape, Version};

pub(super) fn is_needed(context: &Context) -> bool {
    context.handle().has(Quirks::COMPILES_AT_LAUNCH)
}

/// A kernel's planner for each device that it has been used on.
#[derive(Default)]
pub(super) struct Planners(Vec<(Device, Planner)>);

impl Planners {
    /// `kernel` must be the one whose lock guards this.
    pub(super) fn on(&mut self, kernel: &Kernel, device: &Device) -> Result<&mut Planner> {
        let place = match self.0.iter().position(|(known, _)| known == device) {
            Some(place) => place,
            None => {
                self.0.push((device.clone(), Planner::new(kernel, device)?));
                self.0.len() - 1
            }
        };
        Ok(&mut self.0[place].1)
    }
}

pub(super) struct Planner {
    stack: Stack,
    /// Absent where the group is left to the driver.
    groups: Option<Groups>,
    pub(super) variants: Variants,
}

impl Planner {
    #[cold]
    fn new(kernel: &Kernel, device: &Device) -> Result<Self> {
        let mut planner = Self {
            stack: Stack::UNUSED,
            groups: None,
            variants: Variants::default(),
        };
        if !Quirks::of(device).contains(Quirks::RUNS_GROUPS_ON_A_STACK) {
            return Ok(planner);
        }
        let (api, raw) = (kernel.0.handle.api(), kernel.0.handle.raw());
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
        let needs = kernel.program().needs(&name)?;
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
    pub(super) fn most_fitting(&self) -> usize {
        self.stack.most_items()
    }

    /// The one or two launches that run `shape`, which is not empty.
    pub(super) fn plan(&mut self, shape: &Shape) -> Result<(Shape, Option<Shape>)> {
        let (body, rest) = match &mut self.groups {
            Some(groups) if shape.group.is_none() => groups.choose(shape),
            _ => (*shape, None),
        };
        self.check(&body).map(|()| (body, rest))
    }

    /// Like [`Self::plan`], for a launch that is to be repeated as it is.
    pub(super) fn plan_for_replays(&self, shape: &Shape) -> Result<Shape> {
        let shape = match &self.groups {
            Some(groups) if shape.group.is_none() => groups.best(shape),
            _ => *shape,
        };
        self.check(&shape).map(|()| shape)
    }

    /// Refuses a launch that would crash the driver, or that it would cut short.
    pub(super) fn check(&self, shape: &Shape) -> Result<()> {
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
