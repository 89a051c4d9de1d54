//! The failures that one queue has seen, in bounded room.

use std::collections::VecDeque;

use claret_sys::cl_int;

/// Past this many, the oldest two are merged, so the commands between them count as failed too.
const MOST_FAILURES: usize = 4096;

/// A failure spoils whatever the queue wrote from `first` until the failure was seen.
pub(super) struct Failure {
    /// Its place among the context's failures.
    pub(super) ordinal: u64,
    pub(super) first: u64,
    /// The latest command when the failure was seen.
    pub(super) last: u64,
    pub(super) status: cl_int,
}

/// Oldest first, with a good command between any two.
#[derive(Default)]
pub(super) struct Failures(VecDeque<Failure>);

impl Failures {
    pub(super) fn add(&mut self, mut failure: Failure) {
        while let Some(earlier) = self.0.back()
            && failure.first <= earlier.last + 1
        {
            failure.first = failure.first.min(earlier.first);
            self.0.pop_back();
        }
        self.0.push_back(failure);
        if self.0.len() > MOST_FAILURES
            && let Some(oldest) = self.0.pop_front()
        {
            self.0[0].first = oldest.first;
        }
    }

    /// The status of a failure that reaches command `number`, other than the context's first `seen`
    /// failures.
    pub(super) fn since(&self, seen: u64, number: u64) -> Option<cl_int> {
        let unseen = self.0.partition_point(|failure| failure.ordinal <= seen);
        let failure = self.0.get(unseen)?;
        (failure.first <= number).then_some(failure.status)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The `n`th failure is that of command `n * step`.
    fn every(step: u64, count: u64) -> Failures {
        let mut failures = Failures::default();
        for ordinal in 1..=count {
            failures.add(Failure {
                ordinal,
                first: ordinal * step,
                last: ordinal * step,
                status: -5,
            });
        }
        failures
    }

    #[test]
    fn failures_in_a_row_take_one_entry() {
        let failures = every(1, 100_000);
        assert_eq!(failures.0.len(), 1);
        assert_eq!(failures.since(0, 1), Some(-5));
        assert_eq!(failures.since(100_000, 100_001), None);
    }

    #[test]
    fn a_full_log_forgets_no_failure_and_spares_the_earliest_and_the_recent_commands() {
        let count = 3 * MOST_FAILURES as u64;
        let failures = every(2, count);
        assert_eq!(failures.0.len(), MOST_FAILURES);
        assert_eq!(failures.since(0, 1), None);
        for seen in 0..count {
            assert_eq!(failures.since(seen, 2 * seen + 2), Some(-5));
        }
        for seen in count - MOST_FAILURES as u64 + 1..=count {
            assert_eq!(failures.since(seen, 2 * seen + 1), None);
        }
    }
}
