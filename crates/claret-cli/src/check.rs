//! `claret check`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use claret::{CompilerBug, Context, Device, Kernel, ProgramBuilder};
use serde::Serialize;

use crate::diagnostics::{self, Diagnostic, Severity};
use crate::options::{BuildOptions, DeviceChoice};
use crate::output::{self, BOLD, Format, GOOD, bytes};
use crate::signature::Signature;

/// Build files, and show their errors, warnings and kernels
#[derive(clap::Args)]
#[command(after_help = "Examples:
  claret check blur.cl -I include -D RADIUS=3
  claret check kernels/*.cl --all-devices --deny-warnings

The exit status is 0 only if every build succeeds.")]
pub struct Check {
    /// OpenCL C files, each a program of its own
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Build on every device
    #[arg(short, long, conflicts_with = "device")]
    all_devices: bool,
    /// Fail on a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    file: String,
    device: String,
    passed: bool,
    diagnostics: Vec<Diagnostic>,
    kernels: Vec<KernelReport>,
}

#[derive(Serialize)]
struct KernelReport {
    name: String,
    /// Drivers tell it from OpenCL 1.2.
    signature: Option<String>,
    max_work_group_size: usize,
    required_work_group_size: Option<[usize; 3]>,
    local_bytes: u64,
    private_bytes: Option<u64>,
}

impl Check {
    pub fn execute(self) -> Result<()> {
        let devices = match self.all_devices {
            true => Device::select().matching("").all()?,
            false => vec![self.device.selector().best()?],
        };
        let mut reports: Vec<Report> = Vec::new();
        for device in &devices {
            let context = Context::new(device)?;
            for file in &self.files {
                let report = self.check(file, &context, device)?;
                if !self.format.json {
                    let is_new = |diagnostic: &&Diagnostic| {
                        !reports
                            .iter()
                            .any(|earlier| earlier.diagnostics.contains(diagnostic))
                    };
                    report
                        .diagnostics
                        .iter()
                        .filter(is_new)
                        .for_each(Diagnostic::show);
                }
                reports.push(report);
            }
        }
        self.format.print(&reports, |reports| {
            reports.iter().map(Report::describe).collect()
        })?;
        let failed = reports.iter().filter(|report| !report.passed).count();
        ensure!(failed == 0, "{failed} of {} builds failed", reports.len());
        Ok(())
    }

    fn check(&self, file: &Path, context: &Context, device: &Device) -> Result<Report> {
        let _spinner =
            output::progress(format!("building {} on {}", file.display(), device.name()));
        // A text that a driver has not seen before, since its own cache may forget the warnings.
        let mut builder = self
            .build
            .builder(file)
            .define("CLARET_CHECK", fastrand::u64(..));
        builder = match device.version() >= claret::Version::V1_2 {
            true => builder.parameter_info(),
            false => builder.cache(None),
        };
        let (diagnostics, mut kernels, built) = match builder.build(context) {
            Ok(program) => {
                let kernels = program.kernels()?;
                let kernels = kernels
                    .iter()
                    .map(|kernel| KernelReport::new(kernel, device));
                let diagnostics = match device.has_compiler_bug(CompilerBug::HidesWarnings) {
                    true => hidden_warnings(builder, context),
                    false => diagnostics::parse(&program.build_log(device)?),
                };
                (diagnostics, kernels.collect::<Result<_>>()?, true)
            }
            Err(error) => (diagnostics::of_failure(&error), Vec::new(), false),
        };
        kernels.sort_by(|a, b| a.name.cmp(&b.name));
        let warned = diagnostics
            .iter()
            .any(|diagnostic| diagnostic.severity == Severity::Warning);
        Ok(Report {
            file: file.display().to_string(),
            device: device.name().into(),
            passed: built && !(warned && self.deny_warnings),
            diagnostics,
            kernels,
        })
    }
}

/// The warnings about a source that builds, from a driver that keeps only the log of a failure.
fn hidden_warnings(builder: ProgramBuilder, context: &Context) -> Vec<Diagnostic> {
    let refusal = builder.option("-Werror").build(context).err();
    let mut diagnostics = refusal.as_ref().map_or(Vec::new(), diagnostics::of_failure);
    for diagnostic in &mut diagnostics {
        if diagnostic.severity == Severity::Error {
            diagnostic.severity = Severity::Warning;
        }
    }
    diagnostics
}

impl KernelReport {
    fn new(kernel: &Kernel, device: &Device) -> Result<Self> {
        Ok(Self {
            name: kernel.name().into(),
            signature: Signature::of(kernel)
                .ok()
                .map(|signature| signature.to_string()),
            max_work_group_size: kernel.max_work_group_size(device)?,
            required_work_group_size: kernel.required_work_group_size(device)?,
            local_bytes: kernel.local_mem_size(device)?,
            private_bytes: kernel.private_mem_size(device).ok(),
        })
    }
}

impl Report {
    fn describe(&self) -> String {
        let verdict = match self.passed {
            true => format!("{GOOD}ok{GOOD:#}"),
            false => "failed".into(),
        };
        let mut text = format!(
            "{BOLD}{}{BOLD:#} on {}: {verdict}\n",
            self.file, self.device
        );
        for kernel in &self.kernels {
            let group = match kernel.required_work_group_size {
                Some(sides) => format!("exactly {}", output::join(sides, " x ")),
                None => format!("up to {}", kernel.max_work_group_size),
            };
            let _ = writeln!(
                text,
                "  {}\n    work-group: {group} items, local memory: {}, private memory: {}",
                kernel.signature.as_ref().unwrap_or(&kernel.name),
                bytes(kernel.local_bytes),
                kernel.private_bytes.map_or("unknown".into(), bytes),
            );
        }
        text
    }
}
