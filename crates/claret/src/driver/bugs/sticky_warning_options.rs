//! NVIDIA's compiler keeps `-w` and `-Werror` for all later builds of the process, and no option
//! undoes either. So it is given neither, and claret does what they ask.

use std::ffi::CStr;

use claret_sys::cl_int;

use super::Quirk;
use crate::base::check;
use crate::driver::program::{ProgramHandle, explain};
use crate::{Device, Result};

/// What is to be done about a build's warnings, in place of the compiler.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Warnings {
    LeftToDriver,
    Hidden,
    Refused,
}

impl Warnings {
    /// Removes the two from `options`, if one of the devices would keep them.
    pub(crate) fn take(options: &mut Vec<String>, devices: &[Device]) -> Self {
        if !(devices.iter()).any(|device| device.quirks().contains(Quirk::KeepsWarningOptions)) {
            return Self::LeftToDriver;
        }
        let mut had = |name: &str| options.extract_if(.., |option| option == name).count() > 0;
        match (had("-w"), had("-Werror")) {
            (true, _) => Self::Hidden,
            (false, true) => Self::Refused,
            (false, false) => Self::LeftToDriver,
        }
    }

    /// What the source must start with.
    pub(crate) fn first_line(self) -> &'static str {
        match self {
            Self::Hidden => "#pragma clang diagnostic ignored \"-Weverything\"\n",
            _ => "",
        }
    }

    /// Whether no cache may supply the program, since the driver's may not keep its log.
    pub(crate) fn need_a_fresh_log(self) -> bool {
        self == Self::Refused
    }

    /// Call after a build or a compilation that the driver has accepted. `failure` is the status
    /// with which it would have refused it.
    pub(crate) fn check(
        self,
        program: &ProgramHandle,
        devices: &[Device],
        options: &CStr,
        failure: cl_int,
    ) -> Result<()> {
        if self != Self::Refused || !program.warnings(devices)?.contains("warning:") {
            return Ok(());
        }
        check("a build with -Werror", failure)
            .map_err(|error| explain(Some(program), error, devices, options))
    }
}
