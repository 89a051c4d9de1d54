//! A context's queries, and the callback for its destruction.

use claret_sys::cl_context_properties;

use crate::driver::info::{Query, queries};
use crate::driver::{callback, query};
use crate::{Context, QueryAnswer, Result, Version};

impl Context {
    /// Runs `job` on a thread of claret's once the driver has destroyed the context.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) before OpenCL 3.0.
    #[doc(alias = "clSetContextDestructorCallback")]
    pub fn on_destroy(&self, job: impl FnOnce() + Send + 'static) -> Result<()> {
        let platform = self.devices()[0].platform();
        (platform.version()).require(
            Version::V3_0,
            "a context's destructor callback",
            platform.name(),
        )?;
        // SAFETY: the context is alive and has this call, which calls back once unless it fails.
        unsafe {
            callback::once("clSetContextDestructorCallback", job, |notify, data| {
                platform
                    .api()
                    .clSetContextDestructorCallback(self.as_raw(), notify, data)
            })
        }
    }

    fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit_on(self.devices())?;
        // SAFETY: the context is alive, and a `Query` only writes its answer.
        unsafe { query::context(self.handle().api, self.as_raw(), query.name) }
    }
}

queries! {
    impl Context, by ask;

    /// The driver's count of references. All clones of one `Context` share one.
    pub fn reference_count() -> u32 = CL_CONTEXT_REFERENCE_COUNT;
    /// The keys and values that the context was made with.
    pub fn properties() -> Vec<(cl_context_properties, cl_context_properties)>
        = CL_CONTEXT_PROPERTIES, query::pairs;
}
