//! Reads an OpenCL C file and the headers that it includes into one text.
//!
//! Drivers reject UTF-16 headers and include folders with spaces in their names, and a program
//! cache cannot tell when a header that the driver reads has changed. So a [`Reader`] follows
//! each `#include` itself, and leaves `#line` marks that keep the compiler's messages pointing at
//! the original files. Macros and conditions remain the compiler's job.
//!
//! ```
//! let source = claret_source::Reader::new()
//!     .header("size.h", "#define SIZE 16\n")
//!     .read_text("main.cl", "#include \"size.h\"\nconstant int size = SIZE;\n")?;
//! assert!(source.text().contains("#define SIZE 16\n#line 2 \"main.cl\"\n"));
//! # Ok::<(), claret_source::Error>(())
//! ```
//!
//! A header that is missing, malformed or part of an endless cycle becomes an `#error` in its
//! place, which matters only if the compiler reaches it.

#![forbid(unsafe_code)]

mod computed;
mod define;
mod directive;
mod error;
mod expand;
mod file;
mod known;
mod lines;
mod options;
mod output;
mod reader;
mod tokens;

pub use define::{define, last_definitions, undefine};
pub use error::Error;
pub use options::{Options, split_options};
pub use reader::{Reader, Source};
pub use tokens::token_lines;

/// The most bytes in one file, and in the text that a file and its headers make together.
pub const MAX_BYTES: usize = 64 << 20;

/// The deepest that includes may nest.
pub const MAX_DEPTH: usize = 200;

/// The most `#include` lines that are followed for one source.
pub const MAX_INCLUDES: usize = 50_000;

/// The text of one file's `bytes` as a [`Reader`] sees it, for showing lines beside messages.
///
/// # Errors
///
/// If the bytes are not text, or are more than [`MAX_BYTES`].
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    file::File::decode(name.into(), bytes).map(|file| file.text)
}
