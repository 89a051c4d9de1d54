//! A platform's queries.

use std::time::Duration;

use crate::driver::info::{
    Entry, ExternalMemoryType, ExternalSemaphoreType, NameVersion, Query, SemaphoreType, queries,
    walk,
};
use crate::{Platform, QueryAnswer, Result, Version};

impl Platform {
    /// Asks every query that the platform's version and extensions define.
    #[inline]
    pub fn info(&self) -> Vec<Entry> {
        walk(self, &[QUERIES])
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit(self.name(), self.version(), self.extensions())?;
        // SAFETY: a `Query` only writes its answer.
        unsafe { self.query(query.name) }
    }
}

queries! {
    impl Platform, by ask, listed in QUERIES;

    fn name_text() -> String = CL_PLATFORM_NAME;
    /// The maker's name.
    pub fn vendor() -> String = CL_PLATFORM_VENDOR;
    /// The version as the driver words it, such as `OpenCL 3.0 CUDA 13.0.84`.
    pub fn version_text() -> String = CL_PLATFORM_VERSION;
    /// The version with its patch number.
    pub fn numeric_version() -> Version = CL_PLATFORM_NUMERIC_VERSION [V3_0 "cl_khr_extended_versioning"];
    /// `FULL_PROFILE` or `EMBEDDED_PROFILE`.
    pub fn profile() -> String = CL_PLATFORM_PROFILE;
    fn extension_names() -> Vec<String> = CL_PLATFORM_EXTENSIONS;
    /// The extensions that all of the platform's devices have, with their versions.
    pub fn extension_versions() -> Vec<NameVersion> = CL_PLATFORM_EXTENSIONS_WITH_VERSION [V3_0 "cl_khr_extended_versioning"];
    /// A step of [`Device::host_time`](crate::Device::host_time), or 0 if there is no such timer.
    pub fn host_timer_resolution() -> Duration = CL_PLATFORM_HOST_TIMER_RESOLUTION [V2_1],
        Duration::from_nanos;
    /// The ending of the names of this driver's own extension functions.
    pub fn icd_suffix() -> String = CL_PLATFORM_ICD_SUFFIX_KHR ["cl_khr_icd"];
    /// The kinds of memory handle that all devices can import.
    pub fn external_memory_import_types() -> Vec<ExternalMemoryType> = CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR ["cl_khr_external_memory"];
    /// The kinds of semaphore that all devices have.
    pub fn semaphore_types() -> Vec<SemaphoreType> = CL_PLATFORM_SEMAPHORE_TYPES_KHR ["cl_khr_semaphore"];
    /// The kinds of semaphore handle that all devices can import.
    pub fn semaphore_import_types() -> Vec<ExternalSemaphoreType> = CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR ["cl_khr_external_semaphore"];
    /// The kinds of semaphore handle that all devices can export.
    pub fn semaphore_export_types() -> Vec<ExternalSemaphoreType> = CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR ["cl_khr_external_semaphore"];
}
