//! `cargo xtask test`: runs the tests, on one driver or on several.

mod build;
mod coverage;
mod options;
mod plan;
mod report;
mod runner;
mod skips;
mod transcript;

use std::ffi::OsString;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::{Result, ensure};

use crate::{driver, workspace};
use build::TestProgram;
use options::Options;
use plan::{Run, Setting};
use report::Report;
use runner::Runner;

/// One run alone leaves cores idle: between programs, at their ends, and behind a compiler's lock.
const RUNS_AT_ONCE: usize = 2;

pub fn run(arguments: &[OsString]) -> Result<()> {
    let options = Options::parse(arguments)?;
    let runs = options.runs();
    let any = |is: fn(Setting) -> bool| runs.iter().any(|run| is(run.setting));
    if any(|setting| !matches!(setting, Setting::On(_) | Setting::Cross(..))) {
        driver::ensure()?;
    }
    let programs = match any(|setting| !matches!(setting, Setting::Cross(..))) {
        true => build::programs(build::cargo_test(workspace::cargo(), &options.packages()))?,
        false => Vec::new(),
    };

    let reports = carry_out(&runs, &options, &programs);
    println!("Summary");
    reports.iter().for_each(|report| print!("{report}"));
    let failed = reports.iter().filter(|report| !report.problems.is_empty());
    let failed: Vec<_> = failed.map(|report| report.name.as_str()).collect();
    ensure!(
        failed.is_empty(),
        "the tests did not pass on {}",
        failed.join(", ")
    );
    let has_tested = reports.iter().any(|report| report.transcript.passed > 0);
    ensure!(has_tested, "no test ran");
    Ok(())
}

fn carry_out(runs: &[Run], options: &Options, programs: &[TestProgram]) -> Vec<Report> {
    let reports: Vec<_> = runs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(&run) = runs.get(index) else { return };
            let runner = Runner::new(run, options, runs.len() == 1);
            reports[index].get_or_init(|| runner.finish(programs));
        }
    };
    thread::scope(|scope| (0..RUNS_AT_ONCE).for_each(|_| drop(scope.spawn(work))));
    reports
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}
