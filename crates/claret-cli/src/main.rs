//! The `claret` command: inspect OpenCL devices, and check, run and profile kernels.

mod bench;
mod bind;
mod cache;
mod check;
mod diagnostics;
mod doctor;
mod drivers;
mod info;
mod options;
mod output;
mod run;
mod signature;
mod trace;
mod types;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Inspect OpenCL devices, and check, run and profile kernels
#[derive(Parser)]
#[command(
    name = "claret",
    version,
    after_help = "Examples:
  claret info
  claret doctor
  claret check kernels/*.cl
  claret run saxpy.cl saxpy y=y.npy x=x.npy a=2 n=1000 --global 1000 --save y=out.npy
  CLARET_TRACE=out.json ./my-program && claret trace out.json"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Info(info::Info),
    Doctor(doctor::Doctor),
    Check(check::Check),
    Bind(bind::Bind),
    Run(run::Run),
    Bench(bench::Bench),
    Cache(cache::Cache),
    Trace(trace::Trace),
    /// Print a shell's completion script
    #[command(after_help = "Examples:
  source <(claret completions bash)
  claret completions fish > ~/.config/fish/completions/claret.fish")]
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "claret", &mut script);
    output::print(&String::from_utf8(script)?)
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Info(command) => command.execute(),
        Command::Doctor(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Bind(command) => command.execute(),
        Command::Run(command) => command.execute(),
        Command::Bench(command) => command.execute(),
        Command::Cache(command) => command.execute(),
        Command::Trace(command) => command.execute(),
        Command::Completions { shell } => completions(shell),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // claret's errors already have the words of their sources.
            let mut message = error.to_string();
            for cause in error.chain().skip(1).map(ToString::to_string) {
                if !message.contains(&cause) {
                    message = format!("{message}: {cause}");
                }
            }
            output::error(format_args!("{message}"));
            ExitCode::FAILURE
        }
    }
}
