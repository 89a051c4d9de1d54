//! On NVIDIA's driver, a kernel's parameter that has been given SVM never takes a buffer again. The
//! refusal can come after the launch was enqueued, too late to try again. So a launch that has no
//! pointer for such a parameter must use another `cl_kernel`.

use super::Quirk;
use crate::driver::ContextHandle;

/// The parameters of one kernel that now take only pointers.
#[derive(Default)]
pub(crate) struct KeptPointers(Vec<usize>);

impl KeptPointers {
    /// Call before parameter `index` is given a pointer.
    pub(crate) fn note(&mut self, context: &ContextHandle, index: usize) {
        if context.has(Quirk::KeepsPointers) && !self.0.contains(&index) {
            self.0.push(index);
        }
    }

    #[inline]
    pub(crate) fn parameters(&self) -> &[usize] {
        &self.0
    }
}
