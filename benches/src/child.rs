//! A process that answers each line with one line: `ok ANSWER` or `error MESSAGE`.

use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::process::{self, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};

pub struct Child {
    process: process::Child,
    answers: BufReader<ChildStdout>,
    /// Its standard error, which is shown only if it stops.
    errors: std::fs::File,
}

impl Child {
    pub fn start(command: &mut Command) -> Result<Self> {
        let errors = tempfile::tempfile()?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(errors.try_clone()?);
        let name = command.get_program().display().to_string();
        let mut process = command
            .spawn()
            .with_context(|| format!("cannot run {name}"))?;
        let answers = BufReader::new(process.stdout.take().context("it has no output")?);
        Ok(Self {
            process,
            answers,
            errors,
        })
    }

    /// Sends a request without waiting. A process that has stopped shows in `receive`.
    pub fn send(&mut self, request: &str) {
        if let Some(requests) = &mut self.process.stdin {
            _ = requests.write_all(format!("{request}\n").as_bytes());
        }
    }

    /// Waits for the next answer.
    pub fn receive(&mut self) -> Result<String> {
        // Other lines are a driver's chatter.
        for line in self.answers.by_ref().lines() {
            match line?.split_once(' ') {
                Some(("ok", answer)) => return Ok(answer.trim().to_owned()),
                Some(("error", message)) => bail!("{message}"),
                _ => {}
            }
        }
        let status = self.process.wait()?;
        self.errors.rewind()?;
        let last_words = BufReader::new(&self.errors)
            .lines()
            .map_while(Result::ok)
            .last();
        bail!("it stopped ({status}) {}", last_words.unwrap_or_default())
    }

    pub fn ask(&mut self, request: &str) -> Result<String> {
        self.send(request);
        self.receive()
    }

    pub fn has_stopped(&mut self) -> bool {
        !matches!(self.process.try_wait(), Ok(None))
    }
}

/// The seconds of each call, from a peer's answer to `run`.
pub fn parse_times(answer: &str) -> Result<Vec<f64>> {
    answer
        .split(' ')
        .map(|seconds| Ok(seconds.parse()?))
        .collect()
}

impl Drop for Child {
    fn drop(&mut self) {
        // This closes its input, which tells it to end.
        _ = self.process.wait();
    }
}
