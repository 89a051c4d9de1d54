//! Times claret beside the bare C calls and its peers, on one device and in one run.

mod algorithms;
mod array_peer;
mod arrays;
mod chart;
mod child;
mod data;
mod endurance;
mod fft;
mod host;
mod in_rust;
mod library;
mod matmul;
mod options;
mod race;
mod report;
mod session;
mod solvers;
mod target;
mod trial;

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use crate::options::Options;
use crate::session::Session;

/// Runs a bench's races under the name that it is given.
type Run = Box<dyn Fn(&Session, &str) -> Result<()>>;

/// Something to measure.
struct Bench {
    group: &'static str,
    name: String,
    run: Run,
}

impl Bench {
    fn new(
        group: &'static str,
        name: impl Into<String>,
        run: impl Fn(&Session, &str) -> Result<()> + 'static,
    ) -> Self {
        let (name, run) = (name.into(), Box::new(run));
        Self { group, name, run }
    }

    fn path(&self) -> String {
        format!("{}/{}", self.group, self.name)
    }
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<()> {
    if let Some(who) = options.serve_build {
        return host::build::serve(who, options.build_next);
    }
    if let Some(name) = &options.cold_call {
        return algorithms::serve_cold_call(name);
    }
    if let Some(path) = &options.chart {
        return chart::print(path);
    }
    if options.build_peers {
        return algorithms::build_peers();
    }
    let mut benches = host::benches();
    benches.extend(algorithms::benches());
    benches.extend(arrays::benches());
    benches.extend(matmul::benches());
    benches.extend(solvers::benches());
    benches.extend(fft::benches());
    benches.extend(in_rust::benches());
    benches.extend(endurance::benches());
    benches.retain(|bench| options.selects(&bench.path()));
    ensure!(
        !benches.is_empty(),
        "no bench matches the filter; `--list` and `--list 'untuned|endurance'` name them"
    );
    if options.list {
        for bench in &benches {
            println!("{}", bench.path());
        }
        return Ok(());
    }
    let session = Session::new(options)?;
    for bench in &benches {
        (bench.run)(&session, &bench.name).with_context(|| bench.path())?;
    }
    session.report.into_inner().finish()
}
