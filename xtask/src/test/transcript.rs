//! Reads what test programs print when they are given `--show-output`.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Transcript {
    /// The names of the tests that were started.
    pub started: Vec<String>,
    pub passed: usize,
    pub failed: Vec<String>,
    /// Each reason that passing tests gave after "skipped: ", and those tests.
    pub skips: BTreeMap<String, Vec<String>>,
    /// Oclgrind prints these and carries on, so they fail no test.
    pub kernel_faults: usize,
    /// The longest silence after a program's result, which is the time that it took to exit.
    pub slowest_exit: Duration,
}

/// The harness heads both what passing tests printed and the list of their names "successes:".
#[derive(Clone, Copy, PartialEq)]
enum Section {
    Progress,
    Printed,
    Names,
    Failures,
}

impl Transcript {
    /// Copies `input` to `echo`, leaving out what passing tests printed.
    pub fn read(&mut self, input: impl BufRead, mut echo: impl Write) -> io::Result<()> {
        let (mut section, mut test, mut ended) = (Section::Progress, String::new(), None);
        for line in input.split(b'\n') {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            let line = line.trim_end();
            if !line.is_empty() {
                self.note_exit(ended.take());
            }
            self.kernel_faults += usize::from(line.starts_with("\tKernel: "));
            let words: Vec<_> = line.split(' ').collect();
            match (section, &words[..]) {
                (Section::Printed, ["successes:"]) => section = Section::Names,
                (Section::Printed, ["----", name, "stdout", "----"]) => test = (*name).to_owned(),
                // A result here is that of a process which the test started.
                (Section::Printed, _) => self.note_skip(line, &test),
                (_, ["successes:"]) => section = Section::Printed,
                (_, ["failures:"]) => section = Section::Failures,
                (_, ["test", "result:", _, passed, ..]) => {
                    self.passed += passed.parse().unwrap_or(0);
                    (section, ended) = (Section::Progress, Some(Instant::now()));
                }
                (Section::Progress, ["test", name, .., "FAILED"]) => {
                    self.started.push((*name).to_owned());
                    self.failed.push((*name).to_owned());
                }
                (Section::Progress, ["test", name, ..]) => self.started.push((*name).to_owned()),
                _ => {}
            }
            if !matches!(section, Section::Printed | Section::Names) {
                writeln!(echo, "{line}")?;
            }
        }
        self.note_exit(ended);
        Ok(())
    }

    fn note_skip(&mut self, line: &str, test: &str) {
        if let Some((_, reason)) = line.split_once("skipped: ") {
            let tests = self.skips.entry(reason.to_owned()).or_default();
            if tests.last().is_none_or(|last| last != test) {
                tests.push(test.to_owned());
            }
        }
    }

    fn note_exit(&mut self, began: Option<Instant>) {
        let took = began.map_or(Duration::ZERO, |began| began.elapsed());
        self.slowest_exit = self.slowest_exit.max(took);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skips_are_collected_past_a_childs_result_and_failures_stay_visible() {
        let progress = "\tKernel: k\ntest a ... ok\ntest b ... FAILED\n";
        let passes = "successes:\n---- a stdout ----\ntest result: ok. 1 passed\n\
                      skipped: no pipes\r\nskipped: no pipes\nsuccesses:\n    a\n";
        let failures = "failures:\nboom\ntest result: FAILED. 1 passed; 1 failed\n";
        let (mut transcript, mut echo) = (Transcript::default(), Vec::new());
        let output = [progress, passes, failures].concat();
        transcript.read(output.as_bytes(), &mut echo).unwrap();
        assert_eq!((transcript.passed, transcript.kernel_faults), (1, 1));
        assert_eq!(transcript.started, ["a", "b"]);
        assert_eq!(transcript.failed, ["b"]);
        let skips = [("no pipes".to_owned(), vec!["a".to_owned()])];
        assert_eq!(transcript.skips, skips.into());
        assert_eq!(echo, [progress, failures].concat().as_bytes());
    }

    #[test]
    fn the_silence_after_a_result_is_the_time_of_the_exit() {
        struct SlowEnd;
        impl io::Read for SlowEnd {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                std::thread::sleep(Duration::from_millis(20));
                Ok(0)
            }
        }
        let output = io::Read::chain(&b"test result: ok. 1 passed\n\n"[..], SlowEnd);
        let mut transcript = Transcript::default();
        (transcript.read(io::BufReader::new(output), io::sink())).unwrap();
        assert!(transcript.slowest_exit >= Duration::from_millis(20));
    }
}
