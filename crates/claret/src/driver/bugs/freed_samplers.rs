//! PoCL frees a sampler at its release, although launches have yet to read it.

use super::Quirk;
use crate::driver::ContextHandle;

/// Whether a sampler must be kept until the launches that were given it have ended.
pub(crate) fn must_outlive_launches(context: &ContextHandle) -> bool {
    context.has(Quirk::FreesSamplersEarly)
}
