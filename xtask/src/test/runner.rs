//! Carries out one run: installs its driver, and starts its test programs.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::io::{self, BufReader, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};

use super::build::{self, TestProgram};
use super::coverage;
use super::options::Options;
use super::plan::{Part, Run, Setting};
use super::report::Report;
use crate::driver::{INTEL, Launcher};
use crate::workspace;

pub struct Runner<'a> {
    run: Run<'a>,
    options: &'a Options,
    /// A folder for the run's caches, so that the user's are left alone.
    folder: PathBuf,
    /// Beside other runs, a program's output is held back until it ends.
    is_alone: bool,
    report: Report,
}

impl<'a> Runner<'a> {
    pub fn new(run: Run<'a>, options: &'a Options, is_alone: bool) -> Self {
        Self {
            run,
            options,
            folder: workspace::target().join("test-cache").join(run.name),
            is_alone,
            report: Report {
                name: run.name.to_owned(),
                ..Report::default()
            },
        }
    }

    /// Runs the tests. `programs` are those built for this machine.
    pub fn finish(mut self, programs: &[TestProgram]) -> Report {
        let start = Instant::now();
        match self.prepare() {
            Ok((launcher, cross_build)) => {
                let outcome = match cross_build {
                    Some(build) => {
                        build::programs(build).and_then(|own| self.test(&launcher, &own))
                    }
                    None => self.test(&launcher, programs),
                };
                (self.report.problems).extend(outcome.err().map(|why| format!("{why:#}")));
            }
            Err(why) if self.options.requires(self.run) => {
                (self.report.problems).push(format!("not available: {why:#}"));
            }
            Err(why) => self.report.unavailable = Some(format!("{why:#}")),
        }
        self.report.time = start.elapsed();
        self.report.judge(self.options.is_strict);
        self.report
    }

    fn parts(&self) -> impl Iterator<Item = &'static Part> + use<'a> {
        let options = self.options;
        (self.run.parts()).filter(move |part| options.includes(part.package))
    }

    /// Installs what the run needs. A run for another system also gets the command that builds it.
    fn prepare(&mut self) -> Result<(Launcher, Option<Command>)> {
        let launcher = match self.run.setting {
            Setting::System => Launcher::default(),
            Setting::On(driver) => driver.install()?,
            Setting::Cross(target, driver) => {
                let packages: Vec<_> = self.parts().map(|part| part.package).collect();
                let build = target.cargo_test(&packages)?;
                return Ok((driver.install()?, Some(build)));
            }
            Setting::Checked(tool) => Launcher::through(tool)?,
            // Intel's runtime builds fastest, and has the most optional features.
            Setting::Played(_) | Setting::Recorded => match INTEL.install() {
                Err(why) if !self.options.is_strict => {
                    let note = format!("on the system's driver, for want of Intel's: {why:#}");
                    self.report.notes.push(note);
                    Launcher::default()
                }
                launcher => launcher?,
            },
        };
        Ok((launcher, None))
    }

    fn test(&mut self, launcher: &Launcher, programs: &[TestProgram]) -> Result<()> {
        // claret's cache starts empty, so that every program is really built. A driver's own stays.
        let cache = self.folder.join("claret");
        if cache.exists() {
            fs::remove_dir_all(&cache)
                .with_context(|| format!("cannot empty {}", cache.display()))?;
        }
        fs::create_dir_all(self.folder.join("driver"))?;
        fs::write(self.calls(), "")?;

        if let Setting::System = self.run.setting {
            let mut cargo = build::cargo_test(workspace::cargo(), &self.options.packages());
            cargo
                .args(["--no-fail-fast", "--"])
                .args(&self.options.filter);
            return self.start("cargo test", cargo);
        }
        for part in self.parts() {
            self.test_part(part, launcher, programs)?;
        }
        match self.run.setting {
            Setting::Recorded if self.options.filter.is_none() => coverage::check(&self.calls()),
            _ => Ok(()),
        }
    }

    fn test_part(&mut self, part: &Part, launcher: &Launcher, all: &[TestProgram]) -> Result<()> {
        let filters = match &self.options.filter {
            Some(filter) => &[filter.as_str()],
            None => part.filters,
        };
        let earlier = self.report.transcript.started.len();
        let is_wanted = |program: &&TestProgram| {
            program.package == part.package && part.program.is_none_or(|name| name == program.name)
        };
        for program in all.iter().filter(is_wanted) {
            let mut command = launcher.command(&program.path);
            command.current_dir(&program.folder).args(filters);
            command.args(part.except.iter().map(|name| format!("--skip={name}")));
            command.env("CARGO_MANIFEST_DIR", &program.folder);
            // Cargo builds it beside the tests, as their dependency.
            let fake_driver =
                workspace::target().join(format!("debug/deps/{DLL_PREFIX}fake_driver{DLL_SUFFIX}"));
            match self.run.setting {
                Setting::Played(traits) => command
                    .env("CLARET_LIBRARY", fake_driver)
                    .env("FAKE_DRIVER", traits),
                Setting::Recorded => command
                    .env("CLARET_LIBRARY", fake_driver)
                    .env("FAKE_DRIVER_LOG", self.calls())
                    .env_remove("FAKE_DRIVER"),
                // This skips the tests that start a process on the fake driver, which the tool
                // would not see.
                Setting::Checked(_) => command.env("FAKE_DRIVER", "plain").arg("--test-threads=1"),
                // Those tests tell nothing about the system, and each would start Wine again.
                Setting::Cross(..) => command.env("FAKE_DRIVER", "plain"),
                _ => &mut command,
            };
            self.start(&format!("{} ({})", part.package, program.name), command)?;
        }
        // A test that is renamed must not drop out of a run unnoticed.
        let started = &self.report.transcript.started[earlier..];
        for filter in part.filters.iter().chain([&""]) {
            if self.options.filter.is_none() && !started.iter().any(|name| name.contains(filter)) {
                let problem = format!("no test of {} ran that matches `{filter}`", part.package);
                self.report.problems.push(problem);
            }
        }
        Ok(())
    }

    fn calls(&self) -> PathBuf {
        self.folder.join("calls.txt")
    }

    /// Runs `command`, whose last arguments are for the test harness, to its end.
    fn start(&mut self, title: &str, mut command: Command) -> Result<()> {
        let (name, start) = (self.run.name, Instant::now());
        println!("Testing {title} on {name}");
        let (output, writer) = io::pipe()?;
        command
            .arg("--show-output")
            .env("CLARET_CACHE", self.folder.join("claret"))
            // On an untested driver, a fallback would hide a failure.
            .env("CLARET_CHECKS", "off")
            .env("POCL_CACHE_DIR", self.folder.join("driver"))
            .env("MESA_SHADER_CACHE_DIR", self.folder.join("driver"))
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let mut child = (command.spawn()).with_context(|| format!("cannot start {title}"))?;
        // The output ends only when our own ends of the pipe are closed too.
        drop(command);
        let (mut held, mut stdout) = (Vec::new(), io::stdout());
        let echo: &mut dyn Write = if self.is_alone {
            &mut stdout
        } else {
            &mut held
        };
        let read = self.report.transcript.read(BufReader::new(output), echo);
        let status = child.wait()?;
        let (held, seconds) = (String::from_utf8_lossy(&held), start.elapsed().as_secs());
        println!("{held}Ended {title} on {name} after {seconds} s\n");
        if !status.success() {
            self.report
                .problems
                .push(format!("{title} ended with {status}"));
        }
        Ok(read?)
    }
}
