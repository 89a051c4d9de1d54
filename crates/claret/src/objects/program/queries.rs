//! A program's queries, and the callback for its destruction.

use claret_sys::cl_device_id;

use crate::driver::info::{BinaryType, BuildStatus, Query, queries};
use crate::driver::{callback, query};
use crate::{Device, Program, QueryAnswer, Result, Version};

queries! {
    impl Program, by ask;

    /// The driver's count of references. All clones of one `Program` share one.
    pub fn reference_count() -> u32 = CL_PROGRAM_REFERENCE_COUNT;
    /// The SPIR-V module that the program was made from, if it was.
    pub fn spirv() -> Option<Vec<u8>> = CL_PROGRAM_IL [V2_1],
        |module: Vec<u8>| (!module.is_empty()).then_some(module);
    /// The bytes in the binary for each of [`devices`](Self::devices), or 0 where there is none.
    pub fn binary_sizes() -> Vec<usize> = CL_PROGRAM_BINARY_SIZES;
    /// Whether the program has global variables with constructors.
    pub fn has_global_constructors() -> bool = CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT [V2_2];
    /// Whether the program has global variables with destructors.
    pub fn has_global_destructors() -> bool = CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT [V2_2];
    fn driver_source() -> String = CL_PROGRAM_SOURCE;
    fn raw_devices() -> Vec<cl_device_id> = CL_PROGRAM_DEVICES;
}

queries! {
    impl Program, by ask_on;

    /// How the build for `device` went.
    pub fn build_status(device: &Device) -> BuildStatus = CL_PROGRAM_BUILD_STATUS;
    fn driver_options(device: &Device) -> String = CL_PROGRAM_BUILD_OPTIONS;
    /// What the binary for `device` is.
    pub fn binary_type(device: &Device) -> BinaryType = CL_PROGRAM_BINARY_TYPE [V1_2];
    /// The bytes in the program's global variables on `device`.
    pub fn global_variables_size(device: &Device) -> usize
        = CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE [V2_0];
}

impl Program {
    /// The text that was compiled, with its headers in place. It is empty if there was none.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clGetProgramInfo", alias = "CL_PROGRAM_SOURCE")]
    pub fn source(&self) -> Result<String> {
        match &self.handle.cached {
            Some(cached) => Ok(cached.source.clone()),
            None => self.driver_source(),
        }
    }

    /// The options of the build for `device`.
    ///
    /// # Errors
    ///
    /// If the device is of another context, or the driver refuses.
    #[doc(alias = "CL_PROGRAM_BUILD_OPTIONS")]
    pub fn build_options(&self, device: &Device) -> Result<String> {
        let answer = self.driver_options(device)?;
        Ok((self.handle.cached.as_ref()).map_or(answer, |cached| cached.options.clone()))
    }

    /// The devices that the program can be built for.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_PROGRAM_DEVICES", alias = "CL_PROGRAM_NUM_DEVICES")]
    pub fn devices(&self) -> Result<Vec<Device>> {
        // SAFETY: the program has just named these devices.
        let device = |raw| unsafe { self.context.device_of(raw) };
        self.raw_devices()?.into_iter().map(device).collect()
    }

    /// The binary for each of [`devices`](Self::devices), which is empty where it was not built.
    /// [`ProgramBuilder::binary`](crate::ProgramBuilder::binary) takes one back.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_PROGRAM_BINARIES")]
    pub fn binaries(&self) -> Result<Vec<(Device, Vec<u8>)>> {
        // SAFETY: the program has just named these devices.
        let named = |(raw, binary)| Ok((unsafe { self.context.device_of(raw) }?, binary));
        self.handle.binaries()?.into_iter().map(named).collect()
    }

    /// The names of the program's kernels.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "CL_PROGRAM_KERNEL_NAMES", alias = "CL_PROGRAM_NUM_KERNELS")]
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        // The query for this needs OpenCL 1.2, and may give other names than the source has.
        Ok(self
            .kernels()?
            .iter()
            .map(|kernel| kernel.name().into())
            .collect())
    }

    /// Runs `job` on a thread of claret's once the driver has destroyed the program.
    ///
    /// # Errors
    ///
    /// Before OpenCL 2.2, and on later drivers whose programs cannot have global destructors.
    #[doc(alias = "clSetProgramReleaseCallback")]
    pub fn on_destroy(&self, job: impl FnOnce() + Send + 'static) -> Result<()> {
        let context = self.context.handle();
        context.require(Version::V2_2, "a program's release callback")?;
        // SAFETY: the program is alive and has this call, which calls back once unless it fails.
        let registered = unsafe {
            callback::once("clSetProgramReleaseCallback", job, |notify, data| {
                context
                    .api
                    .clSetProgramReleaseCallback(self.as_raw(), notify, data)
            })
        };
        registered.map_err(
            |error| match error.has_status(claret_sys::CL_INVALID_OPERATION) {
                true => error
                    .of_kind(crate::ErrorKind::Unsupported)
                    .because("the driver has no release callbacks"),
                false => error,
            },
        )
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit_on(self.context.devices())?;
        // SAFETY: the program is alive, and a `Query` only writes its answer.
        unsafe { query::program(self.context.handle().api, self.as_raw(), query.name) }
    }

    fn ask_on<T: QueryAnswer>(&self, device: &Device, query: Query) -> Result<T> {
        self.context.check_has(device)?;
        query.admit_on([device])?;
        // SAFETY: both objects are alive, and a `Query` only writes its answer.
        unsafe {
            query::build(
                self.context.handle().api,
                self.as_raw(),
                device.as_raw(),
                query.name,
            )
        }
    }
}
