//! The command line of `cargo xtask test`.

use std::ffi::OsString;

use anyhow::{Context, Result, bail, ensure};

use super::plan::{self, RUNS, Run, SYSTEM, Setting};

#[derive(Default)]
pub struct Options {
    /// Whether a missing driver, an unlisted skip and a slow exit are failures.
    pub is_strict: bool,
    pub filter: Option<String>,
    packages: Vec<String>,
    drivers: Vec<String>,
    groups: Vec<String>,
    plays: Vec<String>,
}

impl Options {
    pub fn parse(arguments: &[OsString]) -> Result<Self> {
        let mut options = Self::default();
        let mut words = arguments
            .iter()
            .map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = words.next() {
            let mut value = || {
                words
                    .next()
                    .with_context(|| format!("{word} needs a value"))
            };
            match word.as_str() {
                "--strict" => options.is_strict = true,
                "--package" | "-p" => options.packages.push(value()?),
                "--driver" => options.drivers.push(value()?),
                "--play" => options.plays.push(value()?),
                group if RUNS.iter().any(|run| run.group == group) => options.groups.push(word),
                _ if word.starts_with('-') || options.filter.is_some() => {
                    bail!("unexpected `{word}`; `cargo xtask help` lists the options")
                }
                _ => options.filter = Some(word),
            }
        }
        let known: Vec<_> = RUNS.iter().map(|run| run.name).collect();
        for name in &options.drivers {
            let is_known = known.contains(&name.as_str());
            ensure!(
                is_known,
                "`{name}` is none of the drivers: {}",
                known.join(", ")
            );
        }
        let covers = options.groups.iter().any(|group| group == "--coverage");
        ensure!(
            !covers || options.filter.is_none(),
            "--coverage needs every test, so it takes no filter"
        );
        Ok(options)
    }

    /// The runs that were asked for, less those that have no test of the packages asked for.
    pub fn runs(&self) -> Vec<Run<'_>> {
        let is_chosen =
            |run: &Run| self.names(run) || self.groups.iter().any(|group| group == run.group);
        let played = self.plays.iter().map(|traits| plan::played(traits));
        let mut runs: Vec<_> = RUNS
            .iter()
            .copied()
            .filter(is_chosen)
            .chain(played)
            .collect();
        if runs.is_empty() {
            runs.push(SYSTEM);
        }
        runs.retain(|run| {
            matches!(run.setting, Setting::System)
                || run.parts().any(|part| self.includes(part.package))
        });
        runs
    }

    fn names(&self, run: &Run) -> bool {
        self.drivers.iter().any(|name| name == run.name)
    }

    /// Whether it is a failure if `run` cannot start.
    pub fn requires(&self, run: Run) -> bool {
        self.is_strict || self.names(&run) || matches!(run.setting, Setting::Checked(_))
    }

    /// The packages to test. With none, all are.
    pub fn packages(&self) -> Vec<&str> {
        self.packages.iter().map(String::as_str).collect()
    }

    pub fn includes(&self, package: &str) -> bool {
        self.packages.is_empty() || self.packages().contains(&package)
    }
}
