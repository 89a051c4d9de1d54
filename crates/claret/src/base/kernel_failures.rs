//! The messages of kernels' failures. Ordering carries a failure as a status, so each message gets a
//! status of its own, far from any that a driver gives.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;

use claret_sys::cl_int;

use crate::base::lock;

const STATUSES: Range<cl_int> = -0x7000_0000..-0x6000_0000;
const MOST_KEPT: usize = 1024;

static RECENT: Mutex<VecDeque<(cl_int, String)>> = Mutex::new(VecDeque::new());

pub(crate) fn status_for(message: String) -> cl_int {
    let mut recent = lock(&RECENT);
    let status = match recent.back() {
        // Later launches find the same report, so a message that repeats keeps its status.
        Some((status, latest)) if *latest == message => return *status,
        Some((status, _)) if STATUSES.contains(&(status + 1)) => status + 1,
        _ => STATUSES.start,
    };
    if recent.len() == MOST_KEPT {
        recent.pop_front();
    }
    recent.push_back((status, message));
    status
}

pub(crate) fn is_reported_by_kernel(status: cl_int) -> bool {
    STATUSES.contains(&status)
}

/// What a kernel reported, if `status` stands for that.
pub(crate) fn message_of(status: cl_int) -> Option<String> {
    is_reported_by_kernel(status).then(|| {
        let recent = lock(&RECENT);
        let kept = recent.iter().find(|(kept, _)| *kept == status);
        kept.map_or("an error in a kernel".into(), |(_, text)| text.clone())
    })
}
