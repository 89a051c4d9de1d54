//! Builds a tracer's program once for each queue, and launches its kernels.

use std::sync::{Arc, Mutex, PoisonError};

use claret::{
    Access, Argument, Buffer, CompilerBug, Error, ErrorKind, FailureReport, Kernel, Queue,
    QueueLocal, Result, Shape,
};
use claret_form::{MOST_PRIVATE_BYTES, Target};
use smallvec::SmallVec;

use super::arguments::Parameters;
use super::cache::Cache;
use super::{Module, Tracer, source};
use crate::checks::constructs;
use crate::error::invalid;
use crate::expr::trace::{self, Line, Text};
use crate::scalar::Type;
use crate::{Path, cl, failure, tiles};

/// Compilers take minutes over much more than this.
const MAX_LINES: usize = 1 << 16;

struct Built {
    kernels: Vec<Kernel>,
    group: usize,
    parameters: Parameters,
    /// Whether a device function can panic.
    can_fail: bool,
    /// The most elements with which a launch is brief.
    most_brief: usize,
}

static BUILT: QueueLocal<Mutex<Cache<Built>>> = QueueLocal::new();

/// A tracer's kernels, with the arguments that its callbacks need.
pub(crate) struct Program<'a> {
    tracer: Tracer<'a>,
    built: Arc<Built>,
    failures: Failures<'a>,
    /// The captured values, if they are too many to be arguments.
    table: Option<Buffer<u64>>,
}

/// Where the kernels note bad input.
enum Failures<'a> {
    /// They check for none.
    Impossible,
    /// In words that [`Program::check`] waits for.
    Awaited(Buffer<u32>),
    /// In the queue's report, which fails its next wait.
    Deferred(&'a FailureReport),
}

impl<'a> Program<'a> {
    pub(super) fn new(mut tracer: Tracer<'a>) -> Result<Self> {
        if let Some(error) = tracer.trace.error.take() {
            return Err(*error);
        }
        tracer.define("LANES", tracer.tuning.lanes as u64);
        tracer.define("VOLATILE_FIELDS", tracer.tuning.volatile_fields.into());
        let module = std::ptr::from_ref(tracer.module).addr();
        let key = (
            module,
            tracer.tuning.group,
            std::mem::take(&mut tracer.trace.lines),
        );
        let cache = BUILT.get_or_try_init(tracer.queue, || Ok(Mutex::new(Cache::new())))?;
        // The lock is not held over a build, which would stall every other call on the queue.
        let lock = || cache.lock().unwrap_or_else(PoisonError::into_inner);
        let found = lock().get(&key);
        let built = match found {
            Some(built) if built.parameters.suit(&tracer) => {
                trace::recycle(key.2);
                built
            }
            earlier => {
                check_limits(&tracer, &key.2)?;
                let earlier = earlier.as_ref().map(|built| &built.parameters);
                let parameters = Parameters::choose(&tracer, earlier)?;
                let built = Arc::new(build(&tracer, &key.2, parameters)?);
                let _evicted = lock().insert(key, Arc::clone(&built));
                built
            }
        };
        tracer.compare_lengths()?;
        let failures = match tracer.checks {
            0 if !built.can_fail => Failures::Impossible,
            0 => Failures::Deferred(failure::report(tracer.queue)?),
            _ if tracer.defers_failures => Failures::Deferred(failure::report(tracer.queue)?),
            _ => Failures::Awaited(tracer.queue.zeroed(FailureReport::WORDS)?),
        };
        // This upload is no command, so it waits for none, and a recording can keep it.
        let table = built.parameters.has_table.then(|| {
            let values: Vec<_> = built.parameters.values(&tracer).copied().collect();
            Buffer::builder(tracer.queue).upload(&values)
        });
        Ok(Self {
            table: table.transpose()?,
            tracer,
            built,
            failures,
        })
    }

    pub(crate) fn queue(&self) -> &'a Queue {
        self.tracer.queue
    }

    /// The work-group size that the kernels were built for.
    pub(crate) fn group(&self) -> usize {
        self.built.group
    }

    /// Launches `groups` work-groups of a kernel, with its own arguments and then the callbacks'.
    ///
    /// # Safety
    /// With these arguments the kernel must stay within its buffers and their access modes.
    pub(crate) unsafe fn launch(
        &self,
        name: &str,
        groups: usize,
        own: &[Argument<'_>],
    ) -> Result<()> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.launch_series([(name, groups, own)]) }
    }

    /// Like [`launch`](Self::launch) for each in turn, where the last can write all of the results.
    /// They share one read for a deferred failure.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub(crate) unsafe fn launch_series<'s>(
        &'s self,
        launches: impl IntoIterator<Item = (&'s str, usize, &'s [Argument<'s>])>,
    ) -> Result<()> {
        let mut ready = SmallVec::<[_; 3]>::new();
        for (name, groups, own) in launches {
            let mut shape = Shape::groups(groups, self.built.group)?;
            if self.tracer.len <= self.built.most_brief {
                shape = shape.brief();
            }
            ready.push((self.kernel(name)?, shape, self.arguments(own)));
        }
        let mut ready = (ready.iter()).map(|(kernel, shape, all)| (*kernel, *shape, &all[..]));
        // SAFETY: the callbacks' arguments are in the order of `PARAMS`, which was written from the
        // same trace. The caller answers for the rest.
        unsafe {
            match self.failures {
                Failures::Deferred(report) => report.launch_series(self.queue(), ready),
                _ => ready
                    .try_for_each(|(kernel, shape, all)| kernel.launch(self.queue(), shape, all)),
            }
        }
    }

    fn kernel(&self, name: &str) -> Result<&Kernel> {
        let mut kernels = self.tracer.module.kernels.iter().zip(&self.built.kernels);
        let found = kernels.find_map(|(listed, kernel)| (*listed == name).then_some(kernel));
        found.ok_or_else(|| invalid(format!("the module lists no kernel `{name}`")))
    }

    /// A kernel's own arguments, and then the callbacks'.
    fn arguments<'s>(&'s self, own: &[Argument<'s>]) -> Vec<Argument<'s>> {
        let (tracer, parameters) = (&self.tracer, &self.built.parameters);
        let mut arguments = Vec::with_capacity(own.len() + parameters.count() + 2);
        arguments.extend_from_slice(own);
        match &self.table {
            Some(table) => arguments.push(Argument::base(table, Access::Read)),
            None => arguments.extend(parameters.values(tracer).map(Argument::value)),
        }
        arguments.extend(parameters.slices(tracer));
        if let Failures::Awaited(words) = &self.failures {
            arguments.extend([Argument::base(words, Access::Write), Argument::value(&0u32)]);
        }
        arguments
    }

    /// Reports the bad input that the kernels met. It waits only if the callbacks check for any,
    /// and failures are not deferred.
    pub(crate) fn check(&self) -> Result<()> {
        let Failures::Awaited(buffer) = &self.failures else {
            return Ok(());
        };
        let mut words = failure::Words::default();
        self.queue().read(buffer, &mut words)?;
        failure::noted(&words)
    }
}

fn check_limits(tracer: &Tracer<'_>, lines: &[Line]) -> Result<()> {
    let device = tracer.queue.device();
    if !device.has_f64() && lines.iter().any(|line| line.kind() == Some(Type::F64)) {
        let message = format!(
            "{} has no f64 arithmetic (cl_khr_fp64); use f32",
            device.name()
        );
        return Err(Error::new(ErrorKind::Unsupported, message));
    }
    if lines.len() > MAX_LINES {
        return Err(invalid(format!(
            "the closures trace to {} steps, and the limit is {MAX_LINES}; \
             a loop in a `#[device]` function is not unrolled",
            lines.len()
        )));
    }
    Ok(())
}

/// Builds for the largest work-group, up to the one asked for, that every kernel can run.
fn build(tracer: &Tracer<'_>, lines: &[Line], parameters: Parameters) -> Result<Built> {
    let device = tracer.queue.device();
    let mut target = Target::of(device)?;
    target.is_tuned_for_gpu = tracer.tuning.path != Path::Cpu;
    let generated = source::generate(lines, &parameters, tracer.checks > 0, target)?;
    let Module { files, kernels } = tracer.module;
    let mut group = group_with_room(tracer, generated.private_bytes)?;
    let has_calls = lines.iter().any(|line| matches!(line, Line::Call(..)));
    loop {
        // The generated functions avoid compilers' bugs by themselves. These are for the files.
        let ignores_guards = device.has_compiler_bug(CompilerBug::IgnoresGuardsOfLoads);
        let settings = [
            ("GROUP", group as u64),
            ("HAS_CALLS", has_calls.into()),
            ("IGNORES_GUARDS_OF_LOADS", ignores_guards.into()),
        ];
        let settings = settings.map(|(name, value)| Line::Define(Text(name), value));
        let builder = claret::Program::builder()
            .text(
                "defines.cl",
                source::defines(&settings) + &source::defines(lines),
            )
            .text(cl::BASE.0, cl::BASE.1)
            .text(cl::FAILURE.0, cl::FAILURE.1);
        let mut builder =
            (generated.functions.add_to(builder)).text("callbacks.cl", &generated.declarations);
        for (name, text) in *files {
            builder = builder.text(*name, text);
        }
        if tracer.tuning.checks_constructs {
            builder = builder.text(constructs::FILE.0, constructs::FILE.1);
        }
        if device.has_compiler_bug(CompilerBug::CannotRunOptimisedCode) {
            builder = builder.define("INLINE", "static");
        }
        for line in lines {
            if let Line::BuildOption(option) = line {
                builder = builder.option(option.0);
            }
        }
        let program = builder.shared().build(tracer.queue.context())?;
        if tracer.tuning.checks_constructs {
            constructs::run(tracer.queue, &program)?;
        }
        let kernels = kernels.iter().map(|name| program.kernel(name));
        let kernels = kernels.collect::<Result<Vec<_>>>()?;
        let mut allowed = group;
        for kernel in &kernels {
            allowed = allowed.min(kernel.max_work_group_size(device)?);
        }
        if allowed == group || group <= tracer.tuning.lanes {
            return Ok(Built {
                kernels,
                group,
                parameters,
                can_fail: generated.can_fail,
                // A device function may loop for any time.
                most_brief: if has_calls { 0 } else { most_brief(tracer) },
            });
        }
        group = (1 << allowed.max(1).ilog2()).max(tracer.tuning.lanes);
    }
}

fn most_brief(tracer: &Tracer<'_>) -> usize {
    let steps = tracer.cost(tiles::HEAVY_COST) / tiles::HEAVY_COST;
    let weight = 1 + steps + tracer.widest_column() / 8;
    tracer.tuning.units.saturating_mul(tiles::BRIEF_PER_UNIT) / weight
}

/// The work-group size asked for, or less if each work-item needs this many bytes of arrays.
fn group_with_room(tracer: &Tracer<'_>, private_bytes: usize) -> Result<usize> {
    let Some(most) = (MOST_PRIVATE_BYTES / private_bytes.max(1)).checked_ilog2() else {
        let message = format!(
            "the device functions need {private_bytes} bytes of private arrays, \
             and the limit is {MOST_PRIVATE_BYTES}"
        );
        return Err(Error::new(ErrorKind::OutOfMemory, message));
    };
    Ok(match tracer.queue.device().is_cpu() {
        true => tracer.tuning.group.min(1 << most),
        false => tracer.tuning.group,
    })
}
