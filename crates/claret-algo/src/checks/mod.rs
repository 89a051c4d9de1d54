//! Has each kernel pass a known-answer check before its first use, with [`claret::checks`].
//!
//! An algorithm says which [`Variant`] of its kernels it is about to build, and gets a tuning on
//! which that variant passes. A check builds one program, so a first call builds two at most.

mod chains;
pub(crate) mod constructs;
mod folds;
mod function;
mod input;
mod probe;
mod variant;

use std::sync::{Mutex, PoisonError};

use claret::checks::{Check, Suite};
use claret::{Device, Queue, QueueLocal, Result};
use rustc_hash::FxHashMap;

pub(crate) use self::input::{noise, sample_of};
pub(crate) use self::variant::{Family, Merging, Rows, SortLength, Variant};
use crate::tuning::{self, Tuning};
use crate::{Path, Settings};

/// What a tuning needs of the checks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Need {
    /// The driver is tested, or this tuning is the one that passed.
    Nothing,
    /// The driver is untested.
    Check,
    /// The kernels are not those that were tested on any driver.
    CheckEverywhere,
}

/// The check that a queue is running.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    variant: Variant,
    way: Way,
    is_fallback: bool,
}

/// One way to run a variant.
#[derive(Clone, Copy)]
struct Way {
    path: Path,
    may_stream: bool,
    volatile_fields: bool,
}

/// The checks of claret and of the algorithms on `device`, on its default [`Path`].
///
/// They run by themselves as they are needed. This is for a program that would rather choose
/// another device at its start than get an error later. It takes a few dozen builds the first time
/// on an untested driver, and [`only`](Suite::only) narrows it. On a device that can run no
/// algorithm, as before OpenCL 1.2, their checks are one that fails.
///
/// ```
/// let can_sort = |device: &claret::Device| {
///     let suite = claret_algo::checks(device);
///     suite.only(|operation| operation.starts_with("sorts")).passes()
/// };
/// let device = claret::Device::select().filter(can_sort).best()?;
/// # Ok::<(), claret::Error>(())
/// ```
pub fn checks(device: &Device) -> Suite {
    let suite = Suite::new(device);
    match Tuning::new(device, Settings::new()) {
        Ok(tuning) => {
            let variants = Variant::representatives(tuning.path);
            suite.with(variants.map(|variant| check(variant, tuning)))
        }
        Err(error) => {
            let fail = move |_: &Queue, _| Err(error.clone());
            let check = Check::new("algorithms", "", ["on any path"], fail);
            suite.with([check.on_every_driver()])
        }
    }
}

/// `wanted` if `variant` passes on it, or else the tuning of another path that passes.
#[inline]
pub(crate) fn passing(
    queue: &Queue,
    wanted: Tuning,
    variant: impl FnOnce() -> Variant,
) -> Result<Tuning> {
    match (wanted.need, wanted.trial) {
        (Need::Nothing, None) => Ok(wanted),
        _ => choose(queue, wanted, variant()),
    }
}

/// Refuses a driver that gets device functions wrong, for a kernel whose own check calls none.
pub(crate) fn of_device_functions(queue: &Queue) -> Result<()> {
    passing(queue, tuning::of(queue)?, Variant::of_device_functions).map(drop)
}

fn choose(queue: &Queue, wanted: Tuning, variant: Variant) -> Result<Tuning> {
    if let Some(trial) = wanted.trial
        && trial.variant.is_of_family(variant)
    {
        debug_assert!(
            trial.is_fallback || trial.variant.to_string() == variant.to_string(),
            "the check of {} ran {variant}",
            trial.variant
        );
        return trial.way.tuning(queue.device(), wanted);
    }
    if wanted.need == Need::Nothing {
        return Ok(wanted);
    }
    type Key = (Variant, Path, usize, Need);
    static CHOSEN: QueueLocal<Mutex<FxHashMap<Key, Tuning>>> = QueueLocal::new();
    let chosen = CHOSEN.get_or_try_init(queue, || Ok(Mutex::default()))?;
    // The lock is not held over a check, which would stall every other call on the queue.
    let lock = || chosen.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (variant, wanted.path, wanted.group, wanted.need);
    if let Some(tuning) = lock().get(&key) {
        return Ok(*tuning);
    }
    let way = ways(variant, wanted)[check(variant, wanted).choose(queue)?];
    let tuning = way.tuning(queue.device(), wanted)?;
    lock().insert(key, tuning);
    Ok(tuning)
}

/// The way that was asked for, and then the others that any device can run, fastest first.
fn ways(variant: Variant, wanted: Tuning) -> Vec<Way> {
    let first = Way {
        path: wanted.path,
        may_stream: true,
        volatile_fields: wanted.volatile_fields,
    };
    let plain = Way {
        may_stream: false,
        ..first
    };
    let mut ways = vec![first];
    ways.extend(variant.streams().then_some(plain));
    // Other drivers are built on Mesa's compiler, and may have its bug under another name.
    if !first.volatile_fields && wanted.may_try_volatile_fields {
        ways.push(Way {
            volatile_fields: true,
            ..plain
        });
    }
    let others = [Path::Portable, Path::Cpu].into_iter();
    ways.extend((others.filter(|&path| path != first.path)).map(|path| Way { path, ..plain }));
    ways
}

fn check(variant: Variant, wanted: Tuning) -> Check {
    let ways = ways(variant, wanted);
    let name = |way: &Way| {
        let manner = if way.volatile_fields != wanted.volatile_fields {
            " with volatile fields"
        } else if variant.streams() && !way.may_stream {
            " as for a small input"
        } else {
            ""
        };
        format!("on the {:?} path{manner}", way.path)
    };
    let names: Vec<_> = ways.iter().map(name).collect();
    let (group, has_workarounds) = (wanted.group, wanted.need != Need::CheckEverywhere);
    let revision = format!(
        "{} {group} {has_workarounds} {:?}",
        env!("SOURCES_HASH"),
        variant.types()
    );
    let job = move |queue: &Queue, index: usize| {
        let trial = Trial {
            variant,
            way: ways[index],
            is_fallback: index > 0,
        };
        // With these, a small input is shared out and stored as a large one is.
        let tuning = Tuning {
            trial: Some(trial),
            units: if variant.is_wide() { 1 } else { 2 },
            cache_bytes: if variant.streams() { 0 } else { u64::MAX },
            forces_wide: variant.is_wide(),
            checks_constructs: matches!(variant, Variant::Chain(_)),
            ..wanted
        };
        tuning::set(queue, tuning)?;
        match variant {
            Variant::Chain(shape) => chains::job(queue, shape, tuning),
            Variant::Reverse(element) => input::reverse(queue, element),
            Variant::Array(kernels) => crate::array::known_answers::job(queue, kernels),
            Variant::Search(key) => crate::sorted::known_answers::search(queue, key),
            Variant::Sort(rows, length) => {
                crate::sort::known_answers::sort(queue, rows, length, trial.is_fallback)
            }
            Variant::Merge(rows, merging) => {
                crate::sort::known_answers::merge(queue, rows, merging)
            }
        }
    };
    let check = Check::new(variant.to_string(), &revision, names, job);
    match wanted.need {
        Need::CheckEverywhere => check.on_every_driver(),
        _ => check,
    }
}

impl Way {
    fn tuning(self, device: &Device, wanted: Tuning) -> Result<Tuning> {
        let shaped = match self.path == wanted.path {
            true => wanted,
            false => Tuning::new(device, Settings::new().path(self.path))?,
        };
        Ok(Tuning {
            path: shaped.path,
            group: shaped.group,
            lanes: shaped.lanes,
            tiles: shaped.tiles,
            cache_bytes: match self.may_stream {
                true => wanted.cache_bytes,
                false => u64::MAX,
            },
            volatile_fields: self.volatile_fields,
            need: Need::Nothing,
            trial: None,
            ..wanted
        })
    }
}
