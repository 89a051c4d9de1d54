//! clvk forgets a second map that starts at the address of an open one, and aborts at its unmap.

use super::Quirk;
use crate::driver::ContextHandle;
use crate::{Error, ErrorKind, Result};

/// Call for a map from byte `start`, where another is open.
pub(crate) fn check_second_map(context: &ContextHandle, start: usize) -> Result<()> {
    if !context.has(Quirk::OneMapAtAnAddress) {
        return Ok(());
    }
    let message = format!(
        "the memory is already mapped from byte {start}, and this driver cannot have two maps that \
         start at one place; share that guard, or drop it first"
    );
    Err(Error::new(ErrorKind::Mapped, message))
}
