//! `cargo xtask test`: runs the tests, on one driver or on several.

mod checkers;
mod played;
mod suite;
mod transcript;

use std::ffi::OsString;

use anyhow::{Context, Result, bail, ensure};

use crate::driver::{self, INTEL, POCL_7};
use suite::{Suite, cargo_test};

const USAGE: &str = "usage: cargo xtask test [--all-drivers] [--play TRAITS]... [--odd-drivers] \
    [--coverage] [--oclgrind] [--valgrind] [FILTER]";

#[derive(Default)]
struct Options {
    all_drivers: bool,
    coverage: bool,
    odd_drivers: bool,
    oclgrind: bool,
    valgrind: bool,
    plays: Vec<String>,
    filter: Option<String>,
}

impl Options {
    fn parse(arguments: &[OsString]) -> Result<Self> {
        let mut options = Self::default();
        let mut words = arguments
            .iter()
            .map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = words.next() {
            match word.as_str() {
                "--all-drivers" => options.all_drivers = true,
                "--coverage" => options.coverage = true,
                "--odd-drivers" => options.odd_drivers = true,
                "--oclgrind" => options.oclgrind = true,
                "--valgrind" => options.valgrind = true,
                "--play" => options.plays.push(
                    words
                        .next()
                        .context("--play needs traits, such as 1.2,delayed")?,
                ),
                _ if word.starts_with('-') || options.filter.is_some() => {
                    bail!("unexpected `{word}`\n{USAGE}")
                }
                _ => options.filter = Some(word),
            }
        }
        ensure!(
            !options.coverage || options.filter.is_none(),
            "--coverage needs every test, so it takes no filter"
        );
        options.coverage |= options.all_drivers && options.filter.is_none();
        Ok(options)
    }

    fn wants_the_system_driver(&self) -> bool {
        let others = self.coverage || self.odd_drivers || self.oclgrind || self.valgrind;
        self.all_drivers || (self.plays.is_empty() && !others)
    }
}

pub fn run(arguments: &[OsString]) -> Result<()> {
    let options = Options::parse(arguments)?;
    driver::ensure()?;
    let mut suite = Suite::new(options.filter.clone());

    if options.wants_the_system_driver() {
        let command = cargo_test("system", &["--workspace"])?;
        suite.run("the system's driver", command)?;
    }
    for extra in [INTEL, POCL_7].iter().filter(|_| options.all_drivers) {
        match extra.install() {
            Ok(vendors) => {
                // Compiling the doctests again would take longer than all that they can show.
                let mut command = cargo_test(extra.folder, &["--workspace", "--tests"])?;
                driver::select(&mut command, &vendors);
                suite.run(extra.title, command)?;
            }
            Err(why) => suite.note(format!("{}: not available: {why:#}", extra.title)),
        }
    }
    for traits in &options.plays {
        played::product(&mut suite, traits)?;
    }
    if options.odd_drivers {
        played::odd_drivers(&mut suite)?;
    }
    if options.coverage {
        played::coverage(&mut suite)?;
    }
    if options.oclgrind {
        checkers::oclgrind(&mut suite)?;
    }
    if options.valgrind {
        checkers::valgrind(&mut suite)?;
    }
    suite.finish()
}
