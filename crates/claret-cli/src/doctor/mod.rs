//! `claret doctor`.

mod worker;

use std::fmt::Write;

use anyhow::{Result, bail};
use claret::Device;
use claret::checks::{self, Suite};
use serde::{Deserialize, Serialize};

use crate::drivers::{self, Drivers};
use crate::options::DeviceChoice;
use crate::output::{self, BAD, BOLD, DOUBTFUL, Format, GOOD};

/// Check that a device gives right answers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  claret doctor
  claret doctor --device gpu --only sorts
  claret doctor --all-devices --json > report.json")]
pub struct Doctor {
    /// Check every device, and count a driver that does not work as a failure
    #[arg(long, conflicts_with = "device")]
    all_devices: bool,
    /// Run only the checks whose name has this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Run one device's checks in this process, leaving out so many
    #[arg(long, hide = true, num_args = 2, value_names = ["INDEX", "DONE"])]
    worker: Option<Vec<usize>>,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    claret: &'static str,
    system: String,
    /// Drivers that do not load, and platforms that do not work.
    driver_faults: Vec<String>,
    devices: Vec<DeviceReport>,
}

#[derive(Serialize)]
struct DeviceReport {
    index: usize,
    name: String,
    platform: String,
    driver_version: String,
    is_tested: bool,
    known_bugs: Vec<String>,
    checks: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
struct Finding {
    operation: String,
    outcome: Outcome,
    way: Option<String>,
    faults: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Works,
    WorkedAround,
    Fails,
}

impl From<checks::Finding> for Finding {
    fn from(finding: checks::Finding) -> Self {
        Self {
            operation: finding.operation,
            outcome: match finding.outcome {
                checks::Outcome::Works => Outcome::Works,
                checks::Outcome::WorkedAround => Outcome::WorkedAround,
                checks::Outcome::Fails => Outcome::Fails,
            },
            way: finding.way,
            faults: finding.faults,
        }
    }
}

impl Doctor {
    pub fn execute(self) -> Result<()> {
        if let Some(&[index, done]) = self.worker.as_deref() {
            let Some(device) = Device::all()?.into_iter().nth(index) else {
                bail!("there is no device {index}");
            };
            return worker::serve(self.suite(&device), done);
        }
        let mut driver_faults = Drivers::listed().map_or(Vec::new(), |it| it.faults());
        driver_faults.extend(drivers::survey().map_or(Vec::new(), |it| it.faults));
        driver_faults.iter().for_each(output::warn);
        let all = Device::all()?;
        // With no device at all, the selector says what to install.
        let chosen = match self.all_devices && !all.is_empty() {
            true => all.clone(),
            false => vec![self.device.selector().best()?],
        };
        let devices = (all.iter().enumerate()).filter(|(_, device)| chosen.contains(device));
        let devices = devices.map(|(index, device)| self.examine(index, device));
        let report = Report {
            claret: env!("CARGO_PKG_VERSION"),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            driver_faults,
            devices: devices.collect::<Result<_>>()?,
        };
        let findings = || report.devices.iter().flat_map(|device| &device.checks);
        if let (Some(text), 0) = (&self.only, findings().count()) {
            bail!("no check has {text:?} in its name");
        }
        self.format.print(&report, describe)?;
        match findings().filter(|it| it.outcome == Outcome::Fails).count() {
            0 if self.all_devices && !report.driver_faults.is_empty() => {
                bail!("not every driver works")
            }
            0 => Ok(()),
            failed => bail!("{failed} of {} checks failed", findings().count()),
        }
    }

    fn suite(&self, device: &Device) -> Suite {
        let wanted = self.only.as_deref().unwrap_or_default();
        claret_algo::checks(device).only(|operation| operation.contains(wanted))
    }

    fn examine(&self, index: usize, device: &Device) -> Result<DeviceReport> {
        let suite = self.suite(device);
        let operations: Vec<_> = suite.operations().collect();
        Ok(DeviceReport {
            index,
            name: device.name().into(),
            platform: device.platform().name().into(),
            driver_version: device.driver_version().into(),
            is_tested: checks::is_tested(device),
            known_bugs: suite.known_bugs(),
            checks: worker::findings(index, self.only.as_deref(), &operations)?,
        })
    }
}

fn describe(report: &Report) -> String {
    let mut text = String::new();
    for device in &report.devices {
        let (index, name) = (device.index, &device.name);
        let (platform, version) = (&device.platform, &device.driver_version);
        let tested = if device.is_tested { "been" } else { "not been" };
        let _ = writeln!(text, "{index}: {BOLD}{name}{BOLD:#} ({platform} {version})");
        let _ = writeln!(text, "  claret has {tested} tested on this driver");
        if !device.known_bugs.is_empty() {
            let bugs = device.known_bugs.join(", ");
            let _ = writeln!(text, "  known bugs, always worked around: {bugs}");
        }
        for finding in &device.checks {
            let (style, word) = match finding.outcome {
                Outcome::Works => (GOOD, "works"),
                Outcome::WorkedAround => (DOUBTFUL, "worked around"),
                Outcome::Fails => (BAD, "fails"),
            };
            let _ = writeln!(text, "  {style}{word:13}{style:#}  {}", finding.operation);
            for line in finding.faults.iter().flat_map(|fault| fault.lines()) {
                let _ = writeln!(text, "{:19}{line}", "");
            }
            if let (Outcome::WorkedAround, Some(way)) = (finding.outcome, &finding.way) {
                let _ = writeln!(text, "{:19}done {way} instead", "");
            }
        }
    }
    text
}
