use std::path::PathBuf;
use std::{fmt, io};

use crate::{MAX_BYTES, MAX_DEPTH, MAX_INCLUDES};

/// Why a source could not be read, or a define or an option was refused.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read.
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file holds a NUL before its end, so it is binary or UTF-16 without a byte-order mark.
    NotText {
        /// The file's name.
        name: String,
    },
    /// A file, or the whole text, is past [`MAX_BYTES`].
    TooLarge {
        /// The name of the file that was being read.
        name: String,
    },
    /// Includes nest deeper than [`MAX_DEPTH`].
    TooDeep {
        /// The name of the innermost file.
        name: String,
    },
    /// There are more than [`MAX_INCLUDES`] includes to follow.
    TooManyIncludes {
        /// The name of the file that was being read.
        name: String,
    },
    /// A name and value would not stay one `#define`.
    BadDefine {
        /// The macro's name.
        name: String,
        /// What is wrong with it.
        reason: &'static str,
    },
    /// A string of options cannot be split.
    BadOptions {
        /// The string.
        text: String,
        /// What is wrong with it.
        reason: &'static str,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io { path, cause } => write!(f, "cannot read {}: {cause}", path.display()),
            Self::NotText { name } => write!(
                f,
                "{name} holds NUL bytes, so it is a binary file or UTF-16 without a byte-order \
                 mark; save it as UTF-8"
            ),
            Self::TooLarge { name } => write!(
                f,
                "{name} takes the source past the limit of {} MiB, headers included",
                MAX_BYTES >> 20
            ),
            Self::TooDeep { name } => {
                write!(f, "includes nest more than {MAX_DEPTH} deep at {name}")
            }
            Self::TooManyIncludes { name } => write!(
                f,
                "more than {MAX_INCLUDES} includes to follow at {name}; give the headers that are \
                 included many times a guard or `#pragma once`"
            ),
            Self::BadDefine { name, reason } => write!(f, "cannot define {name:?}: {reason}"),
            Self::BadOptions { text, reason } => {
                write!(f, "cannot read the options `{text}`: {reason}")
            }
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Io { cause, .. } => Some(cause),
            _ => None,
        }
    }
}
