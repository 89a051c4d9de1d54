//! The OpenCL C that the algorithms share. Each layer builds only on those before it.

/// A file's name and text.
pub(crate) type File = (&'static str, &'static str);

/// Embeds a `.cl` file, named relative to the Rust file that asks.
macro_rules! cl {
    ($name:literal) => {
        ($name, include_str!($name))
    };
}

pub(crate) const BASE: File = cl!("base.cl");
pub(crate) const FAILURE: File = cl!("failure.cl");
pub(crate) const GUARD: File = cl!("guard.cl");
pub(crate) const SUB_GROUP: File = cl!("sub_group.cl");
pub(crate) const WORK_GROUP: File = cl!("work_group.cl");
pub(crate) const TILE: File = cl!("tile.cl");
pub(crate) const WORDS: File = cl!("words.cl");
pub(crate) const RUNNING: File = cl!("running.cl");
pub(crate) const FOLD: File = cl!("fold.cl");
pub(crate) const STATUS: File = cl!("status.cl");
pub(crate) const PREFIX: File = cl!("prefix.cl");
