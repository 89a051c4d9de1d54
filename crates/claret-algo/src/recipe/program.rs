//! Builds a recipe's program once for each queue, and launches its kernels.

use std::sync::{Arc, Mutex, PoisonError};

use claret::{
    Access, Argument, Buffer, CompilerBug, Error, ErrorKind, Kernel, Queue, QueueLocal, Result,
    Shape,
};

use super::cache::Cache;
use super::{Fault, Module, Recipe, source};
use crate::checks::constructs;
use crate::cl;
use crate::error::invalid;
use crate::expr::tape::{Line, Text};
use crate::scalar::Type;

/// Compilers take minutes over much more than this.
const MAX_LINES: usize = 1 << 16;
/// What the kernels' own parameters may take of the device's limit.
const OWN_PARAMETER_BYTES: usize = 192;

struct Built {
    kernels: Vec<Kernel>,
    group: usize,
}

static BUILT: QueueLocal<Mutex<Cache<Built>>> = QueueLocal::new();

/// A recipe's kernels, with the arguments that its hooks need.
pub(crate) struct Program<'a> {
    recipe: Recipe<'a>,
    built: Arc<Built>,
    faults: Vec<Buffer<u32>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(mut recipe: Recipe<'a>) -> Result<Self> {
        if recipe.tape.has_stray {
            return Err(invalid(
                "a closure used an expression that was computed outside it; \
                 capture plain values, and compute inside the closure",
            ));
        }
        recipe.define("LANES", recipe.tuning.lanes as u64);
        recipe.define("VOLATILE_FIELDS", recipe.tuning.volatile_fields.into());
        let module = std::ptr::from_ref(recipe.module).addr();
        let key = (
            module,
            recipe.tuning.group,
            std::mem::take(&mut recipe.tape.lines),
        );
        let cache = BUILT.get_or_try_init(recipe.queue, || Ok(Mutex::new(Cache::new())))?;
        // The lock is not held over a build, which would stall every other call on the queue.
        let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
        let found = lock().get(&key);
        let built = match found {
            Some(built) => built,
            None => {
                check_limits(&recipe, &key.2)?;
                let built = Arc::new(build(&recipe, &key.2)?);
                let _evicted = lock().insert(key, Arc::clone(&built));
                built
            }
        };
        recipe.compare_lengths()?;
        let faults = recipe
            .faults
            .iter()
            .map(|_| recipe.queue.zeroed(Fault::WORDS));
        let faults = faults.collect::<Result<_>>()?;
        Ok(Self {
            recipe,
            built,
            faults,
        })
    }

    pub(crate) fn queue(&self) -> &'a Queue {
        self.recipe.queue
    }

    /// The work-group size that the kernels were built for.
    pub(crate) fn group(&self) -> usize {
        self.built.group
    }

    /// Launches `groups` work-groups of a kernel, with its own arguments and then the hooks'.
    ///
    /// # Safety
    /// With these arguments the kernel must stay within its buffers and their access modes.
    pub(crate) unsafe fn launch(
        &self,
        name: &str,
        groups: usize,
        own: &[Argument<'_>],
    ) -> Result<()> {
        let recipe = &self.recipe;
        let mut kernels = recipe.module.kernels.iter().zip(&self.built.kernels);
        let Some((_, kernel)) = kernels.find(|(listed, _)| **listed == name) else {
            return Err(invalid(format!("the module lists no kernel `{name}`")));
        };
        let mut arguments = Vec::with_capacity(own.len() + self.recipe.parameter_count());
        arguments.extend_from_slice(own);
        arguments.extend(recipe.tape.arguments.iter().map(Argument::value));
        arguments.extend_from_slice(&recipe.buffers);
        arguments.extend(
            self.faults
                .iter()
                .map(|fault| Argument::base(fault, Access::Write)),
        );
        let shape = Shape::groups(groups, self.built.group)?;
        // SAFETY: the hooks' arguments are in the order of `PARAMS`, which was written from the
        // same tape. The caller answers for the rest.
        unsafe { kernel.launch(recipe.queue, shape, &arguments[..]) }
    }

    /// Reports the bad input that the kernels met. It waits only if the hooks check for any.
    pub(crate) fn check(&self) -> Result<()> {
        let mut faults = self.recipe.faults.iter().zip(&self.faults);
        faults.try_for_each(|(fault, words)| fault.report(self.queue(), words))
    }
}

impl Recipe<'_> {
    fn parameter_count(&self) -> usize {
        self.tape.arguments.len() + self.buffers.len() + self.faults.len()
    }
}

fn check_limits(recipe: &Recipe<'_>, lines: &[Line]) -> Result<()> {
    let device = recipe.queue.device();
    if !device.has_f64() && lines.iter().any(|line| line.kind() == Some(Type::F64)) {
        let message = format!(
            "{} has no f64 arithmetic (cl_khr_fp64); use f32",
            device.name()
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if lines.len() > MAX_LINES {
        return Err(invalid(format!(
            "the closures trace to {} steps, and the limit is {MAX_LINES}",
            lines.len()
        )));
    }
    let room = recipe
        .tuning
        .parameter_bytes
        .saturating_sub(OWN_PARAMETER_BYTES)
        / 8;
    if recipe.parameter_count() > room {
        return Err(invalid(format!(
            "the closures and buffers need {} kernel arguments, and {} has room for {room}; \
             a value wrapped in `constant` needs none",
            recipe.parameter_count(),
            device.name(),
        )));
    }
    Ok(())
}

/// Builds for the largest work-group, up to the one asked for, that every kernel can run.
fn build(recipe: &Recipe<'_>, lines: &[Line]) -> Result<Built> {
    let (device, declarations) = (recipe.queue.device(), source::declarations(lines));
    let has = |bug| u8::from(device.has_compiler_bug(bug));
    let Module { files, kernels } = recipe.module;
    let mut group = recipe.tuning.group;
    loop {
        let size = [Line::Define(Text("GROUP"), group as u64)];
        let defines = source::defines(&size) + &source::defines(lines);
        let mut builder = claret::Program::builder()
            .define(
                "FMA_KEEPS_NEGATIVE_ZERO",
                has(CompilerBug::FmaKeepsNegativeZero),
            )
            .define(
                "IGNORES_GUARDS_OF_LOADS",
                has(CompilerBug::IgnoresGuardsOfLoads),
            )
            .text("defines.cl", &defines)
            .text(cl::BASE.0, cl::BASE.1)
            .text("closures.cl", &declarations)
            // Written code has constants and unused values that no user could act on.
            .option("-w");
        for (name, text) in *files {
            builder = builder.text(*name, text);
        }
        if recipe.tuning.checks_constructs {
            builder = builder.text(constructs::FILE.0, constructs::FILE.1);
        }
        if recipe.tuning.is_simulator {
            builder = builder.define("INLINE", "static").option("-cl-opt-disable");
        }
        for line in lines {
            if let Line::BuildOption(option) = line {
                builder = builder.option(option.0);
            }
        }
        if recipe.tuning.divides_exactly {
            builder = builder.option("-cl-fp32-correctly-rounded-divide-sqrt");
        }
        let program = builder
            .device(device)
            .shared()
            .build(recipe.queue.context())?;
        if recipe.tuning.checks_constructs {
            constructs::run(recipe.queue, &program)?;
        }
        let kernels = kernels.iter().map(|name| program.kernel(name));
        let kernels = kernels.collect::<Result<Vec<_>>>()?;
        let mut allowed = group;
        for kernel in &kernels {
            allowed = allowed.min(kernel.max_work_group_size(device)?);
        }
        if allowed == group || group <= recipe.tuning.lanes {
            return Ok(Built { kernels, group });
        }
        group = (1 << allowed.max(1).ilog2()).max(recipe.tuning.lanes);
    }
}
