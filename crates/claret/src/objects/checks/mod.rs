//! Known-answer checks of a driver, and those of the commands that buffers need. The public module
//! is [`crate::checks`].

mod check;
pub(crate) mod fills;
pub(crate) mod rectangles;
mod tested;
pub(crate) mod verdicts;

use std::fmt::Debug;

pub use check::Check;
pub(crate) use check::Trial;
pub use tested::{are_needed, is_tested};

use crate::{Error, ErrorKind, Result};

/// The name of the usual way to run a command, which is the driver's own call.
pub(crate) const DRIVER_CALL: usize = 0;

/// Compares what a [`Check`] got from the device with the known answer.
///
/// # Errors
///
/// [`WrongResult`](ErrorKind::WrongResult), which names `what` and the first difference.
pub fn compare<T: PartialEq + Debug>(what: &str, got: &[T], expected: &[T]) -> Result<()> {
    if got == expected {
        return Ok(());
    }
    let (len, expected_len) = (got.len(), expected.len());
    let message = match got.iter().zip(expected).position(|(a, b)| a != b) {
        Some(_) if expected_len == 1 => {
            format!("{what} gave {:?}, not {:?}", got[0], expected[0])
        }
        Some(at) => format!(
            "{what} gave {:?} at position {at}, not {:?}",
            got[at], expected[at]
        ),
        None => format!("{what} gave {len} elements, not {expected_len}"),
    };
    Err(Error::new(ErrorKind::WrongResult, message))
}

/// Bytes that are never zero and have no short period, so that one that is misplaced shows.
pub(crate) fn sample(seed: u32, len: usize) -> Vec<u8> {
    let byte = |at: u32| ((at ^ seed << 20).wrapping_mul(0x9E37_79B9) >> 24).max(1) as u8;
    (0..len as u32).map(byte).collect()
}

#[cfg(test)]
mod tests {
    use super::compare;

    #[test]
    fn a_comparison_names_the_first_difference() {
        let fault = |got: &[u8]| compare("it", got, &[1, 2]).unwrap_err().to_string();
        assert_eq!(fault(&[1, 3]), "it gave 3 at position 1, not 2");
        assert_eq!(fault(&[1]), "it gave 1 elements, not 2");
        assert!(compare("it", &[1, 2], &[1, 2]).is_ok());
    }
}
