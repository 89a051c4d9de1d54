//! The project's chores. `cargo xtask help` lists them.

mod bench;
mod demo;
mod driver;
mod generate;
mod layers;
mod packages;
mod test;
mod workspace;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "\
usage: cargo xtask COMMAND

  demo [IN OUT.png]                blur a PNG or JPEG, or a drawn picture, on the best device
  bench [FILTER] [--json]          time claret beside its peers; `bench --help` has more options
  test [FILTER]                    run the tests, installing PoCL if there is no driver
       --package NAME              build and run only that package's
       --all-drivers               also on Intel's runtime, PoCL 7 and Mesa, kept in CLARET_DRIVERS
       --other-systems             built for Windows, 32-bit x86 and 64-bit Arm
       --odd-drivers               on the fake driver playing old, small and strange ones
       --play TRAITS               on the fake driver playing one, such as 1.2,delayed
       --coverage                  on the fake driver, failing if a core function goes uncalled
       --oclgrind, --valgrind      under those tools
       --driver NAME               on just one of the above, named as in the summary
       --strict                    fail on a missing driver, an unlisted skip or a slow exit
  layers                           check that no layer of the core uses one above it
  packages                         package the crates, and use them and git's HEAD from outside
  generate PATH/cl.xml [--check]   write claret-sys from the Khronos registry, or check it";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let Some((command, arguments)) = arguments.split_first() else {
        bail!("no command given\n\n{USAGE}");
    };
    match &*command.to_string_lossy() {
        "bench" => bench::run(arguments),
        "demo" => demo::run(arguments),
        "generate" => generate::run(arguments),
        "layers" => layers::run(arguments),
        "packages" => packages::run(arguments),
        "test" => test::run(arguments),
        "help" | "--help" | "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        other => bail!("there is no command `{other}`\n\n{USAGE}"),
    }
}
