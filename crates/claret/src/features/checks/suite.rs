//! All of a device's checks at once, for a report or to choose a device.

use std::sync::OnceLock;

use crate::driver::bugs::names_of_bugs;
use crate::image::checks as images;
use crate::objects::checks::verdicts::Verdict;
use crate::objects::checks::{Check, are_needed, fills, rectangles};
use crate::{Context, Device, Result, Version};

/// The checks that apply to one device. `claret_algo::checks` gives one with the algorithms too.
///
/// It uses the verdicts that are kept, and trusts a tested driver, unless it is
/// [`afresh`](Self::afresh).
///
/// ```
/// use claret::checks::{Outcome, Suite};
///
/// for finding in Suite::new(&claret::Device::best()?).afresh().findings() {
///     assert_ne!(finding.outcome, Outcome::Fails, "{finding:?}");
/// }
/// # claret::Result::Ok(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct Suite {
    device: Device,
    checks: Vec<Check>,
    is_afresh: bool,
    is_narrowed: bool,
    /// Made only when a job has to run.
    context: OnceLock<Result<Context>>,
}

/// What a [`Suite`] found out about one operation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The name of the operation.
    pub operation: String,
    /// Whether it can be used.
    pub outcome: Outcome,
    /// The way that passed, if one did.
    pub way: Option<String>,
    /// What went wrong in each way before that.
    pub faults: Vec<String>,
}

/// Whether an operation can be used on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// It works in the usual way.
    Works,
    /// The usual way fails, and claret takes another that passes.
    WorkedAround,
    /// No way that claret would take passes, or the check could not run.
    Fails,
}

impl Suite {
    /// The checks of claret's own commands and kernels, leaving out what `device` lacks.
    pub fn new(device: &Device) -> Self {
        let has_images = device.has_images().unwrap_or(false);
        let has_fills = device.version() >= Version::V1_2;
        let commands = [
            has_fills.then(fills::check),
            (device.version() >= Version::V1_1).then(rectangles::check),
            (has_images && has_fills).then(images::check_of_fills),
            has_images.then(images::check_of_copies),
        ];
        let suite = Self {
            device: device.clone(),
            checks: commands.into_iter().flatten().collect(),
            is_afresh: false,
            is_narrowed: false,
            context: OnceLock::new(),
        };
        suite.with(crate::array::reorder::checks(device))
    }

    /// Adds a library's own checks.
    pub fn with(mut self, checks: impl IntoIterator<Item = Check>) -> Self {
        self.checks.extend(checks);
        self
    }

    /// Keeps the checks for whose operation's name `keep` holds. It is called on each in order.
    pub fn only(mut self, mut keep: impl FnMut(&str) -> bool) -> Self {
        self.checks.retain(|check| keep(check.operation()));
        self.is_narrowed = true;
        self
    }

    /// Runs every job again, on a tested driver too. The new verdicts replace those that were kept.
    pub fn afresh(mut self) -> Self {
        self.is_afresh = true;
        self
    }

    /// The names of the operations, in the order of their findings.
    pub fn operations(&self) -> impl Iterator<Item = &str> {
        self.checks.iter().map(Check::operation)
    }

    /// Examines one operation at each step.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.checks.iter().map(|check| self.examine(check))
    }

    /// Whether no operation [fails](Outcome::Fails). It is false if [`only`](Self::only) has left
    /// none, since the device then lacks what was asked for, or the name is wrong.
    pub fn passes(&self) -> bool {
        let lacks_all = self.is_narrowed && self.checks.is_empty();
        !lacks_all && (self.findings()).all(|finding| finding.outcome != Outcome::Fails)
    }

    /// Short names for the bugs that claret knows this driver to have, and always works around.
    pub fn known_bugs(&self) -> Vec<String> {
        names_of_bugs(&self.device)
    }

    fn examine(&self, check: &Check) -> Finding {
        let is_checked_in_use = are_needed(&self.device) || check.is_always_needed;
        let mut finding = Finding {
            operation: check.operation().into(),
            outcome: Outcome::Fails,
            way: None,
            faults: Vec::new(),
        };
        for (index, way) in check.ways.iter().enumerate() {
            let verdict = match is_checked_in_use || self.is_afresh {
                true => self.verdict(check, index),
                false => Ok(Verdict::Passed),
            };
            match verdict {
                Ok(Verdict::Passed) => {
                    finding.way = Some(way.name.clone());
                    finding.outcome = match index {
                        0 => Outcome::Works,
                        _ => Outcome::WorkedAround,
                    };
                    break;
                }
                Ok(Verdict::Failed(fault)) => finding.faults.push(check.fault_of(index, &fault)),
                Err(error) => {
                    let fault = format!("the check could not run: {error}");
                    finding.faults.push(fault);
                    break;
                }
            }
            if !is_checked_in_use {
                let advice =
                    "claret takes no other way on this driver, unless CLARET_CHECKS=always";
                finding.faults.push(advice.into());
                break;
            }
        }
        finding
    }

    fn verdict(&self, check: &Check, way: usize) -> Result<Verdict> {
        let device = &self.device;
        let run = || {
            let context = self.context.get_or_init(|| Context::new(device));
            check.run(&context.clone()?, device, way)
        };
        match self.is_afresh {
            true => check.entry(device, way)?.renew(device, run),
            false => check.entry(device, way)?.kept_or(device, run),
        }
    }
}
