//! A queue's queries, and the switching of its settings.

use claret_sys::{cl_bool, cl_queue_properties};

use crate::base::check;
use crate::driver::info::{Query, QueueProperties, queries};
use crate::driver::query;
use crate::{Error, QueryAnswer, Queue, Result, Version};

queries! {
    impl Queue, by ask;

    /// The queue's settings.
    pub fn properties() -> QueueProperties = CL_QUEUE_PROPERTIES;
    /// The keys and values that the queue was made with.
    pub fn property_list() -> Vec<(cl_queue_properties, cl_queue_properties)>
        = CL_QUEUE_PROPERTIES_ARRAY [V3_0], query::pairs;
    /// The driver's count of references. All clones of one `Queue` share one.
    pub fn reference_count() -> u32 = CL_QUEUE_REFERENCE_COUNT;
}

impl Queue {
    /// Switches `properties` on or off, and gives the earlier settings. Only OpenCL 1.0 has this.
    ///
    /// A queue that was built in order stays so, because its commands have no events by which
    /// others could be ordered. One built [out of order](crate::QueueBuilder::out_of_order) can be
    /// switched both ways.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) after OpenCL 1.0, and
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) for a switch that is not possible.
    #[doc(alias = "clSetCommandQueueProperty")]
    pub fn switch_properties(
        &self,
        properties: QueueProperties,
        on: bool,
    ) -> Result<QueueProperties> {
        let platform = self.device().platform();
        if platform.version() > Version::V1_0 {
            let message = format!(
                "only OpenCL 1.0 can switch a queue's settings; {} has OpenCL {}, so build another queue",
                platform.name(),
                platform.version()
            );
            return Err(Error::unsupported(message));
        }
        let fixed = properties - QueueProperties::OUT_OF_ORDER - QueueProperties::PROFILING;
        if !fixed.is_empty() {
            return Err(Error::invalid(format!("{fixed} cannot be switched")));
        }
        if on && properties.contains(QueueProperties::OUT_OF_ORDER) && self.timeline().in_order {
            return Err(Error::invalid(
                "only a queue built `out_of_order` can be switched to that",
            ));
        }
        let (queue, mut earlier) = (self.timeline().raw(), 0);
        // SAFETY: the queue is alive and has this call, and stays as ordered as claret believes.
        check("clSetCommandQueueProperty", unsafe {
            (platform.api()).clSetCommandQueueProperty(
                queue,
                properties.bits(),
                cl_bool::from(on),
                &mut earlier,
            )
        })?;
        Ok(QueueProperties::from_bits_retain(earlier))
    }

    pub(super) fn ask<T: QueryAnswer>(&self, query: Query) -> Result<T> {
        query.admit_on([self.device()])?;
        // SAFETY: the queue is alive, and a `Query` only writes its answer.
        unsafe {
            query::queue(
                self.context().handle().api,
                self.timeline().raw(),
                query.name,
            )
        }
    }
}
