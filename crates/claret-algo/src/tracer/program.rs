//! Builds a tracer's program once for each queue, and launches its kernels.

use std::sync::{Arc, Mutex, PoisonError};

use claret::{
    Access, Argument, Buffer, CompilerBug, Error, ErrorKind, FailureReport, Kernel, Queue,
    QueueLocal, Result, Shape,
};

use super::cache::Cache;
use super::{Module, Tracer, source};
use crate::checks::constructs;
use crate::error::invalid;
use crate::expr::trace::{Line, Text};
use crate::scalar::Type;
use crate::{cl, failure};

/// Compilers take minutes over much more than this.
const MAX_LINES: usize = 1 << 16;
/// What the kernels' own parameters may take of the device's limit.
const OWN_PARAMETER_BYTES: usize = 192;

struct Built {
    kernels: Vec<Kernel>,
    group: usize,
}

static BUILT: QueueLocal<Mutex<Cache<Built>>> = QueueLocal::new();

/// A tracer's kernels, with the arguments that its callbacks need.
pub(crate) struct Program<'a> {
    tracer: Tracer<'a>,
    built: Arc<Built>,
    failures: Failures<'a>,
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
        if tracer.trace.has_stray {
            return Err(invalid(
                "a closure used an expression that was computed outside it; \
                 capture plain values, and compute inside the closure",
            ));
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
            Some(built) => built,
            None => {
                check_limits(&tracer, &key.2)?;
                let built = Arc::new(build(&tracer, &key.2)?);
                let _evicted = lock().insert(key, Arc::clone(&built));
                built
            }
        };
        tracer.compare_lengths()?;
        let failures = match tracer.checks {
            0 => Failures::Impossible,
            _ if tracer.defers_failures => Failures::Deferred(failure::report(tracer.queue)?),
            _ => Failures::Awaited(tracer.queue.zeroed(FailureReport::WORDS)?),
        };
        Ok(Self {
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
        unsafe { self.launch_as(true, name, groups, own) }
    }

    /// Like [`launch`](Self::launch), for a kernel whose results reach the caller only through a
    /// later one. A deferred failure is left for that one to report, which spares a read.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    #[expect(dead_code)]
    pub(crate) unsafe fn launch_early(
        &self,
        name: &str,
        groups: usize,
        own: &[Argument<'_>],
    ) -> Result<()> {
        // SAFETY: the caller makes the same promise.
        unsafe { self.launch_as(false, name, groups, own) }
    }

    unsafe fn launch_as(
        &self,
        reads_report: bool,
        name: &str,
        groups: usize,
        own: &[Argument<'_>],
    ) -> Result<()> {
        let tracer = &self.tracer;
        let mut kernels = tracer.module.kernels.iter().zip(&self.built.kernels);
        let Some((_, kernel)) = kernels.find(|(listed, _)| **listed == name) else {
            return Err(invalid(format!("the module lists no kernel `{name}`")));
        };
        let mut arguments = Vec::with_capacity(own.len() + self.tracer.parameter_count());
        arguments.extend_from_slice(own);
        arguments.extend(tracer.trace.arguments.iter().map(Argument::value));
        arguments.extend_from_slice(&tracer.buffers);
        if let Failures::Awaited(words) = &self.failures {
            arguments.push(Argument::base(words, Access::Write));
        }
        let shape = Shape::groups(groups, self.built.group)?;
        // SAFETY: the callbacks' arguments are in the order of `PARAMS`, which was written from the
        // same trace. The caller answers for the rest.
        unsafe {
            match self.failures {
                Failures::Deferred(report) if reads_report => {
                    report.launch(kernel, tracer.queue, shape, &arguments)
                }
                Failures::Deferred(report) => {
                    report.launch_unread(kernel, tracer.queue, shape, &arguments)
                }
                _ => kernel.launch(tracer.queue, shape, &arguments[..]),
            }
        }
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

impl Tracer<'_> {
    fn parameter_count(&self) -> usize {
        self.trace.arguments.len() + self.buffers.len() + usize::from(self.checks > 0)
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
            "the closures trace to {} steps, and the limit is {MAX_LINES}",
            lines.len()
        )));
    }
    let room = tracer
        .tuning
        .parameter_bytes
        .saturating_sub(OWN_PARAMETER_BYTES)
        / 8;
    if tracer.parameter_count() > room {
        return Err(invalid(format!(
            "the closures and buffers need {} kernel arguments, and {} has room for {room}; \
             a value wrapped in `constant` needs none",
            tracer.parameter_count(),
            device.name(),
        )));
    }
    Ok(())
}

/// Builds for the largest work-group, up to the one asked for, that every kernel can run.
fn build(tracer: &Tracer<'_>, lines: &[Line]) -> Result<Built> {
    let (device, declarations) = (tracer.queue.device(), source::declarations(lines));
    let has = |bug| u8::from(device.has_compiler_bug(bug));
    let Module { files, kernels } = tracer.module;
    let mut group = tracer.tuning.group;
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
            .text(cl::FAILURE.0, cl::FAILURE.1)
            .text("closures.cl", &declarations)
            // Written code has constants and unused values that no user could act on.
            .option("-w");
        for (name, text) in *files {
            builder = builder.text(*name, text);
        }
        if tracer.tuning.checks_constructs {
            builder = builder.text(constructs::FILE.0, constructs::FILE.1);
        }
        if tracer.tuning.is_simulator {
            builder = builder.define("INLINE", "static").option("-cl-opt-disable");
        }
        for line in lines {
            if let Line::BuildOption(option) = line {
                builder = builder.option(option.0);
            }
        }
        if tracer.tuning.divides_exactly {
            builder = builder.option("-cl-fp32-correctly-rounded-divide-sqrt");
        }
        let program = builder
            .device(device)
            .shared()
            .build(tracer.queue.context())?;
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
            return Ok(Built { kernels, group });
        }
        group = (1 << allowed.max(1).ilog2()).max(tracer.tuning.lanes);
    }
}
