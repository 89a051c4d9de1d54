//! Runs the checks in another process, so that a driver that crashes or hangs in one of them costs
//! only that one.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use claret::checks::Suite;

use super::{Finding, Outcome};
use crate::output;

/// Tells a finding from whatever the driver prints.
const MARK: &str = "claret finding: ";
/// Far longer than the slowest compiler takes over a check's programs.
const PATIENCE: Duration = Duration::from_secs(300);

/// The other process: prints a line for each check after the first `done`.
pub(super) fn serve(suite: Suite, done: usize) -> Result<()> {
    let mut numbers = 0..;
    let suite = suite.only(|_| numbers.next() >= Some(done)).afresh();
    suite.findings().try_for_each(|finding| {
        let finding = serde_json::to_string(&Finding::from(finding))?;
        output::print(&format!("\n{MARK}{finding}\n"))
    })
}

/// A finding for each of `operations` on the device with this index.
pub(super) fn findings(
    index: usize,
    only: Option<&str>,
    operations: &[&str],
) -> Result<Vec<Finding>> {
    let (mut findings, progress) = (Vec::new(), output::progress(String::new()));
    while findings.len() < operations.len() {
        let mut worker = Command::new(env::current_exe()?)
            .args(["doctor", "--worker"])
            .args([index, findings.len()].map(|number| number.to_string()))
            .args(only.map(|text| format!("--only={text}")))
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start a process for the checks")?;
        let printed = worker.stdout.take().context("the process has no output")?;
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            let lines = BufReader::new(printed).split(b'\n').map_while(Result::ok);
            let parse =
                |line: Vec<u8>| serde_json::from_slice(line.strip_prefix(MARK.as_bytes())?).ok();
            lines
                .filter_map(parse)
                .try_for_each(|finding: Finding| sender.send(finding))
        });
        while let Some(operation) = operations.get(findings.len()) {
            progress.set_message(format!("checking {operation} on device {index}"));
            let fault = match receiver.recv_timeout(PATIENCE) {
                Ok(finding) => {
                    findings.push(finding);
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => format!("the driver hung for {PATIENCE:?}"),
                Err(RecvTimeoutError::Disconnected) => {
                    format!("the driver ended the process ({})", worker.wait()?)
                }
            };
            findings.push(Finding {
                operation: operation.to_string(),
                outcome: Outcome::Fails,
                way: None,
                faults: vec![fault],
            });
            break;
        }
        // It has nothing more to tell, and a driver can hang at exit too.
        let _ = worker.kill();
        worker.wait()?;
    }
    Ok(findings)
}
