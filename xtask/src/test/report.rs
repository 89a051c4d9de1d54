//! What came of a run.

use std::fmt;
use std::time::Duration;

use super::skips;
use super::transcript::Transcript;

/// claret holds an exit back for at most 30 seconds, so one that takes as long has given up.
const SLOW_EXIT: Duration = Duration::from_secs(29);

#[derive(Default)]
pub struct Report {
    pub name: String,
    pub transcript: Transcript,
    pub time: Duration,
    /// Why the run could not start, where that is no failure.
    pub unavailable: Option<String>,
    /// Each of these fails the run.
    pub problems: Vec<String>,
    pub notes: Vec<String>,
}

impl Report {
    /// Adds the problems that no test program's exit status shows.
    pub fn judge(&mut self, is_strict: bool) {
        let (transcript, name) = (&self.transcript, &self.name);
        let failed = transcript.failed.iter();
        self.problems
            .extend(failed.map(|test| format!("failed: {test}")));
        if transcript.kernel_faults > 0 {
            let count = transcript.kernel_faults;
            (self.problems).push(format!("Oclgrind reported {count} faults in kernels"));
        }
        if !is_strict {
            return;
        }
        if transcript.slowest_exit >= SLOW_EXIT {
            let seconds = transcript.slowest_exit.as_secs();
            (self.problems).push(format!("a test program took {seconds} seconds to exit"));
        }
        let reasons = transcript.skips.keys().map(String::as_str);
        let unlisted: Vec<_> = reasons
            .filter(|reason| !skips::is_listed(name, reason))
            .collect();
        if !unlisted.is_empty() {
            self.problems.push(format!(
                "some skips are not expected. If they are right, add this to xtask/skips.txt:\n[{name}]\n{}",
                unlisted.join("\n")
            ));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, passed, seconds) = (&self.name, self.transcript.passed, self.time.as_secs());
        if let Some(why) = &self.unavailable {
            return writeln!(f, "{name}: not available: {why}");
        }
        let verdict = if self.problems.is_empty() {
            "ok"
        } else {
            "FAILED"
        };
        let (minutes, seconds) = (seconds / 60, seconds % 60);
        writeln!(
            f,
            "{name}: {verdict}; {passed} passed in {minutes}:{seconds:02}"
        )?;
        for (reason, tests) in &self.transcript.skips {
            match &tests[..] {
                [test] => writeln!(f, "    skipped in {test}: {reason}")?,
                _ => writeln!(f, "    skipped in {} tests: {reason}", tests.len())?,
            }
        }
        (self.notes.iter().chain(&self.problems)).try_for_each(|line| writeln!(f, "    {line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems(is_strict: bool, prepare: fn(&mut Transcript)) -> Vec<String> {
        let mut report = Report {
            name: "intel".into(),
            ..Report::default()
        };
        prepare(&mut report.transcript);
        report.judge(is_strict);
        report.problems
    }

    #[test]
    fn an_unlisted_skip_fails_a_strict_run_and_gives_the_lines_to_add() {
        let skip = |run: &mut Transcript| _ = run.skips.insert("no luck".into(), vec!["a".into()]);
        assert!(problems(true, skip)[0].ends_with("skips.txt:\n[intel]\nno luck"));
        assert!(problems(false, skip).is_empty());
    }

    #[test]
    fn a_slow_exit_fails_a_strict_run() {
        let linger = |run: &mut Transcript| run.slowest_exit = Duration::from_secs(30);
        assert_eq!(
            problems(true, linger),
            ["a test program took 30 seconds to exit"]
        );
        assert!(problems(false, linger).is_empty());
    }
}
