//! The owner of a `cl_program`, and the calls that make and build one.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::ptr::null_mut;
use std::sync::{Arc, OnceLock};

use claret_sys::{self as sys, cl_device_id, cl_program};

use super::bugs::stack_overflow::bitcode::Needs;
use crate::base::check;
use crate::driver::bugs::{ignored_line_marks, odd_answers};
use crate::driver::info::BuildStatus;
use crate::driver::{self, ContextHandle, Owned, query};
use crate::{Device, Error, ErrorKind, Result};

pub(crate) struct ProgramHandle {
    handle: Owned<cl_program>,
    /// Present if the program was loaded from the cache.
    pub(crate) cached: Option<CachedBuild>,
    /// Each kernel's needs by its name, read on first use.
    pub(super) needs: OnceLock<HashMap<String, Needs>>,
    /// The program to ask about parameters, if that is not this one.
    pub(crate) parameter_info: Option<Arc<Self>>,
}

/// What the cache recorded of the original build. The driver was given only the binary, and so
/// cannot tell this.
pub(crate) struct CachedBuild {
    pub(crate) source: String,
    pub(crate) options: String,
    pub(crate) logs: Vec<(Device, String)>,
}

impl ProgramHandle {
    pub(crate) fn new(handle: Owned<cl_program>) -> Self {
        Self {
            handle,
            cached: None,
            needs: OnceLock::new(),
            parameter_info: None,
        }
    }

    pub(crate) fn from_source(context: &Arc<ContextHandle>, text: &str) -> Result<Self> {
        // A length of 0 would mean that the text ends in a NUL.
        let text = if text.is_empty() { "\n" } else { text };
        let (mut start, length) = (text.as_ptr().cast(), text.len());
        // SAFETY: the context is alive, and the one string has that length.
        let handle = unsafe {
            Owned::create(context, "clCreateProgramWithSource", |status| {
                context.api.clCreateProgramWithSource(
                    context.raw(),
                    1,
                    &raw mut start,
                    &length,
                    status,
                )
            })
        };
        handle.map(Self::new)
    }

    /// # Safety
    ///
    /// Each binary must be one that its device's driver made. Drivers do not check them well.
    pub(crate) unsafe fn from_binaries(
        context: &Arc<ContextHandle>,
        binaries: &[(&Device, &[u8])],
    ) -> Result<Self> {
        if let Some((device, _)) = binaries.iter().find(|(_, binary)| binary.is_empty()) {
            return Err(Error::invalid(format!("the binary for {device} is empty")));
        }
        let mut statuses = vec![sys::CL_SUCCESS; binaries.len()];
        let devices: Vec<_> = binaries.iter().map(|(device, _)| device.as_raw()).collect();
        let lengths: Vec<_> = binaries.iter().map(|(_, binary)| binary.len()).collect();
        let mut starts: Vec<_> = binaries.iter().map(|(_, binary)| binary.as_ptr()).collect();
        let (count, devices) = driver::list(&devices);
        // SAFETY: the four lists are as long, and the caller vouches for the binaries.
        let handle = unsafe {
            Owned::create(context, "clCreateProgramWithBinary", |status| {
                context.api.clCreateProgramWithBinary(
                    context.raw(),
                    count,
                    devices,
                    lengths.as_ptr(),
                    starts.as_mut_ptr(),
                    statuses.as_mut_ptr(),
                    status,
                )
            })
        };
        let refused = binaries
            .iter()
            .zip(statuses)
            .filter(|(_, status)| *status != sys::CL_SUCCESS);
        handle.map(Self::new).map_err(|error| {
            refused.fold(error, |error, ((device, _), status)| {
                error.because(format_args!(
                    "the binary for {device} has {}",
                    sys::Status(status)
                ))
            })
        })
    }

    pub(super) fn context(&self) -> &Arc<ContextHandle> {
        self.handle.context()
    }

    pub(crate) fn raw(&self) -> cl_program {
        self.handle.raw()
    }

    /// Builds for `devices`, which must be of the program's context.
    pub(crate) fn build(&mut self, devices: &[Device], options: &CStr) -> Result<()> {
        let handles: Vec<_> = devices.iter().map(Device::as_raw).collect();
        let (count, handles) = driver::list(&handles);
        // SAFETY: the objects are alive, and `&mut self` keeps other builds and kernels away.
        let status = unsafe {
            self.handle.api().clBuildProgram(
                self.raw(),
                count,
                handles,
                options.as_ptr(),
                None,
                null_mut(),
            )
        };
        check("clBuildProgram", status)
            .map_err(|error| explain(Some(self), error, devices, options))
    }

    /// Compiles for `devices`, which must be of the program's context and have OpenCL 1.2.
    pub(crate) fn compile(
        &mut self,
        devices: &[Device],
        options: &CStr,
        headers: &[(CString, Self)],
    ) -> Result<()> {
        let handles: Vec<_> = devices.iter().map(Device::as_raw).collect();
        let (names, headers): (Vec<_>, Vec<_>) = headers
            .iter()
            .map(|(name, header)| (name.as_ptr(), header.raw()))
            .unzip();
        let ((count, handles), (header_count, headers)) =
            (driver::list(&handles), driver::list(&headers));
        // SAFETY: the objects are alive, each header has a name, which the call only reads, and
        // `&mut self` keeps other builds away.
        let status = unsafe {
            self.handle.api().clCompileProgram(
                self.raw(),
                count,
                handles,
                options.as_ptr(),
                header_count,
                headers,
                driver::list(&names).1.cast_mut(),
                None,
                null_mut(),
            )
        };
        check("clCompileProgram", status)
            .map_err(|error| explain(Some(self), error, devices, options))
    }

    pub(crate) fn build_status(&self, device: &Device) -> Result<BuildStatus> {
        let name = sys::CL_PROGRAM_BUILD_STATUS;
        // SAFETY: both objects are alive, and the query only writes its answer.
        unsafe { query::build(self.handle.api(), self.raw(), device.as_raw(), name) }
    }

    pub(crate) fn build_log(&self, device: &Device) -> Result<String> {
        let mut cached = self.cached.iter().flat_map(|cached| &cached.logs);
        if let Some((_, log)) = cached.find(|(built, _)| built == device) {
            return Ok(log.clone());
        }
        let (api, raw) = (self.handle.api(), self.raw());
        // SAFETY: both objects are alive, and these queries only write their answers.
        unsafe {
            let log: String = query::build(api, raw, device.as_raw(), sys::CL_PROGRAM_BUILD_LOG)?;
            if !log.contains(ignored_line_marks::WHOLE_TEXT) {
                return Ok(log);
            }
            let source: String = query::program(api, raw, sys::CL_PROGRAM_SOURCE)?;
            Ok(ignored_line_marks::locate(&log, &source))
        }
    }

    /// The distinct logs of `devices` that have a warning.
    pub(crate) fn warnings(&self, devices: &[Device]) -> Result<String> {
        let mut logs = Vec::new();
        for device in devices {
            let log = self.build_log(device)?;
            let lines: Vec<_> = log
                .lines()
                .filter(|line| !odd_answers::is_false_warning(line))
                .collect();
            let log = lines.join("\n");
            if log.to_ascii_lowercase().contains("warning") && !logs.contains(&log) {
                logs.push(log);
            }
        }
        Ok(logs.join("\n").trim().to_owned())
    }

    /// The binary for each of the program's devices, empty where it was not built.
    pub(crate) fn binaries(&self) -> Result<Vec<(cl_device_id, Vec<u8>)>> {
        let (api, raw) = (self.handle.api(), self.raw());
        // SAFETY: the program is alive, and these queries only write their answers.
        let (devices, sizes): (Vec<cl_device_id>, Vec<usize>) = unsafe {
            (
                query::program(api, raw, sys::CL_PROGRAM_DEVICES)?,
                query::program(api, raw, sys::CL_PROGRAM_BINARY_SIZES)?,
            )
        };
        let mut binaries = Vec::new();
        for size in sizes {
            let mut binary = crate::base::host_memory::reserve::<u8>(size)?;
            binary.resize(size, 0);
            binaries.push(binary);
        }
        let mut places: Vec<_> = binaries
            .iter_mut()
            .map(|binary| {
                if binary.is_empty() {
                    null_mut()
                } else {
                    binary.as_mut_ptr()
                }
            })
            .collect();
        // SAFETY: each place has the size that the driver asked for, and no build runs in between.
        let status = unsafe {
            api.clGetProgramInfo(
                raw,
                sys::CL_PROGRAM_BINARIES,
                size_of_val(&places[..]),
                places.as_mut_ptr().cast(),
                null_mut(),
            )
        };
        check("clGetProgramInfo", status)?;
        Ok(devices.into_iter().zip(binaries).collect())
    }
}

/// Adds the compiler's or the linker's log to an error, if the failed call has left a `program`
/// that holds one.
pub(crate) fn explain(
    program: Option<&ProgramHandle>,
    error: Error,
    devices: &[Device],
    options: &CStr,
) -> Error {
    let (Some(status), Some(first)) = (error.status(), devices.first()) else {
        return error;
    };
    let problem = match status.0 {
        sys::CL_BUILD_PROGRAM_FAILURE => "the program does not build".to_owned(),
        sys::CL_COMPILE_PROGRAM_FAILURE => "the program does not compile".to_owned(),
        sys::CL_LINK_PROGRAM_FAILURE => "the program does not link".to_owned(),
        sys::CL_INVALID_BUILD_OPTIONS
        | sys::CL_INVALID_COMPILER_OPTIONS
        | sys::CL_INVALID_LINKER_OPTIONS => {
            format!("the build options {options:?} are refused")
        }
        sys::CL_COMPILER_NOT_AVAILABLE | sys::CL_LINKER_NOT_AVAILABLE => {
            let lacks = |device: &&Device| matches!(device.has_compiler(), Ok(false));
            let device = devices.iter().find(lacks).unwrap_or(first);
            return error.of_kind(ErrorKind::Unsupported).because(format_args!(
                "{device} takes only finished binaries, given or cached"
            ));
        }
        sys::CL_INVALID_BINARY => return error.because(format_args!("the binary for {first}")),
        _ => return error,
    };
    let failed = |device: &&Device| {
        program.and_then(|program| program.build_status(device).ok()) == Some(BuildStatus::ERROR)
    };
    let device = devices.iter().find(failed).unwrap_or(first);
    let log = program
        .map_or(Err(error), |program| program.build_log(device))
        .unwrap_or_else(|error| format!("(no log: {error})"));
    let message = format!("{problem} on {device}:\n{}", log.trim());
    Error::new(ErrorKind::Build, message)
        .with_build_log(log)
        .with_status(status)
}
