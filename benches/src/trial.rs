//! One contender's way of doing a bench's work.

use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;
use claret::Queue;
use rayon::prelude::*;

/// Work that is ready to be timed.
pub trait Trial {
    /// Does the work `calls` times, and gives the seconds that each took.
    fn time(&mut self, calls: usize) -> Result<Vec<f64>>;

    /// Fails unless the work gives the right result.
    fn check(&mut self) -> Result<()>;
}

impl Trial for Box<dyn Trial + '_> {
    fn time(&mut self, calls: usize) -> Result<Vec<f64>> {
        self.as_mut().time(calls)
    }

    fn check(&mut self) -> Result<()> {
        self.as_mut().check()
    }
}

type Step<'a, S> = Box<dyn FnMut(&mut S) -> Result<()> + 'a>;

/// A trial in this process: closures over a state.
pub struct Steps<'a, S> {
    state: S,
    reset: Step<'a, S>,
    run: Step<'a, S>,
    check: Step<'a, S>,
}

impl<'a, S> Steps<'a, S> {
    /// `run` is timed, and must drain its queue.
    pub fn new(
        state: S,
        run: impl FnMut(&mut S) -> Result<()> + 'a,
        check: impl FnMut(&mut S) -> Result<()> + 'a,
    ) -> Self {
        Self {
            state,
            reset: Box::new(|_| Ok(())),
            run: Box::new(run),
            check: Box::new(check),
        }
    }

    /// Adds an untimed step before each run.
    pub fn with_reset(mut self, reset: impl FnMut(&mut S) -> Result<()> + 'a) -> Self {
        self.reset = Box::new(reset);
        self
    }
}

impl<'a, R: 'a> Steps<'a, Option<R>> {
    /// Times `work` until `queue` is drained. Each result is dropped, untimed, before the next run,
    /// and the last goes to `check`.
    pub fn returning(
        queue: &'a Queue,
        work: impl Fn() -> claret::Result<R> + 'a,
        check: impl Fn(&R) -> Result<()> + 'a,
    ) -> Self {
        let run = move |result: &mut Option<R>| {
            *result = Some(work()?);
            Ok(queue.finish()?)
        };
        let check = move |result: &mut Option<R>| check(result.as_ref().context("it never ran")?);
        Self::new(None, run, check).with_reset(|result| {
            *result = None;
            Ok(())
        })
    }
}

impl<S> Trial for Steps<'_, S> {
    fn time(&mut self, calls: usize) -> Result<Vec<f64>> {
        let time_one = |_| {
            (self.reset)(&mut self.state)?;
            let start = Instant::now();
            (self.run)(&mut self.state)?;
            Ok(start.elapsed().as_secs_f64())
        };
        (0..calls).map(time_one).collect()
    }

    fn check(&mut self) -> Result<()> {
        (self.check)(&mut self.state)
    }
}

/// The error of a contender that cannot take part, with the reason.
#[derive(Clone, Debug)]
pub struct Absent(pub String);

impl fmt::Display for Absent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Absent {}

/// Fails, naming the first difference, unless `found` equals `expected`.
pub fn ensure_same<T>(found: &[T], expected: &[T]) -> Result<()>
where
    T: Pod + PartialEq + fmt::Debug + Sync,
{
    const CHUNK: usize = 1 << 18;
    let (len, expected_len) = (found.len(), expected.len());
    ensure!(
        len == expected_len,
        "wrong result: {len} values instead of {expected_len}"
    );
    let chunks = found.par_chunks(CHUNK).zip(expected.par_chunks(CHUNK));
    let start = chunks.position_first(|(found, expected)| found != expected);
    let start = start.map_or(len, |chunk| chunk * CHUNK);
    if let Some(at) = (start..len).find(|&at| found[at] != expected[at]) {
        bail!(
            "wrong result: {:?} instead of {:?} at {at}",
            found[at],
            expected[at]
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_in_the_last_value_or_the_length_is_found() {
        let expected = vec![7u32; 600_000];
        let mut found = expected.clone();
        ensure_same(&found, &expected).unwrap();
        assert!(ensure_same(&found[1..], &expected).is_err());
        found[599_999] = 8;
        let message = ensure_same(&found, &expected).unwrap_err().to_string();
        assert_eq!(message, "wrong result: 8 instead of 7 at 599999");
    }
}
