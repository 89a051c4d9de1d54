//! The timeline that `CLARET_TRACE` asks for, and the spans of the `tracing` feature.

mod create;
mod file;
mod span;
mod track;

pub(crate) use file::is_on;
pub(crate) use span::{Activity, Span};
pub(crate) use track::{Note, Track, Work};
