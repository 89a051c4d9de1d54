//! What a failed check writes to a [`FailureReport`], and how that becomes words.
//!
//! | Words | Contents |
//! |---|---|
//! | 0 | 1, set atomically by the first item to fail |
//! | 1 to 3 | The item or group, on each axis |
//! | 4 and 5 | A hash of the check, so that a source is the same in every process |
//! | 6 to 15 | Up to five figures of 64 bits |
//! | 16 | The launch's id |

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Mutex, PoisonError};

use claret::{FailureReport, Queue, QueueLocal, Result};

use crate::{Location, Message};

/// The most figures that a check's message may have, constants apart.
pub const MOST_FIGURES: usize = 5;

pub(crate) const RECORD_IN_C: &str = "\
static void claret_fail(global uint *report, uint report_id, bool of_group, ulong check,
                        ulong a, ulong b, ulong c, ulong d, ulong e) {
    if (atomic_cmpxchg((volatile global uint *)report, 0u, 1u) != 0u) return;
    report[1] = of_group ? get_group_id(0) : get_global_id(0);
    report[2] = of_group ? get_group_id(1) : get_global_id(1);
    report[3] = of_group ? get_group_id(2) : get_global_id(2);
    report[4] = check, report[5] = check >> 32;
    report[6] = a, report[7] = a >> 32, report[8] = b, report[9] = b >> 32;
    report[10] = c, report[11] = c >> 32, report[12] = d, report[13] = d >> 32;
    report[14] = e, report[15] = e >> 32, report[16] = report_id;
}
";

/// A check that has been written into a source.
#[derive(Hash)]
pub(crate) struct Check {
    pub message: Message,
    pub location: Location,
    pub function: String,
    /// What words 1 to 3 count, if they mean anything to the user.
    pub unit: Option<&'static str>,
}

static CHECKS: Mutex<BTreeMap<u64, Check>> = Mutex::new(BTreeMap::new());

impl Check {
    /// Gives the number by which a report names this check, which is never 0.
    pub(crate) fn register(self) -> u64 {
        let number = BuildHasherDefault::<DefaultHasher>::new().hash_one(&self) | 1;
        let mut checks = CHECKS.lock().unwrap_or_else(PoisonError::into_inner);
        checks.insert(number, self);
        number
    }
}

/// The report through which to launch generated code that can fail.
///
/// # Errors
///
/// If it cannot be allocated.
pub fn failure_report(queue: &Queue) -> Result<&FailureReport> {
    static REPORT: QueueLocal<FailureReport> = QueueLocal::new();
    REPORT.get_or_try_init(queue, || FailureReport::new(queue, explain_failure))
}

/// The message for a report whose first word is 1, for a library that keeps a report of its own.
pub fn explain_failure(words: &[u32; FailureReport::WORDS]) -> String {
    let mut numbers =
        (words[4..].chunks_exact(2)).map(|pair| u64::from(pair[1]) << 32 | u64::from(pair[0]));
    let checks = CHECKS.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(check) = numbers.next().and_then(|number| checks.get(&number)) else {
        return "a panic in a kernel".into();
    };
    let Location { file, line } = check.location;
    let who = match (check.unit, &words[1..4]) {
        (None, _) => String::new(),
        (Some(unit), [x, 0, 0]) => format!(", {unit} {x}"),
        (Some(unit), [x, y, 0]) => format!(", {unit} [{x}, {y}]"),
        (Some(unit), position) => format!(", {unit} {position:?}"),
    };
    let (function, message) = (&check.function, check.message.show(numbers));
    format!("a panic in `{function}`{who}, at {file}:{line}: {message}")
}
