//! Apple silicon counts profiling times in ticks of 125/3 ns. Rusticl gives times of 0 on a queue
//! without profiling, where the query should fail.

use claret_sys as sys;

use super::Quirk;
use crate::Result;
use crate::base::check;
use crate::driver::ContextHandle;

pub(in crate::driver) fn in_nanoseconds(context: &ContextHandle, time: u64) -> Result<u64> {
    if time == 0 && context.has(Quirk::TimesWithoutProfiling) {
        check(
            "clGetEventProfilingInfo",
            sys::CL_PROFILING_INFO_NOT_AVAILABLE,
        )?;
    }
    Ok(match context.has(Quirk::ProfilesInTicks) {
        true => u64::try_from(u128::from(time) * 125 / 3).unwrap_or(u64::MAX),
        false => time,
    })
}
