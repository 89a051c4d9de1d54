//! One query, and the version or extension that it needs.

use claret_sys::cl_uint;

use super::{Entry, Value};
use crate::{Device, Error, ErrorKind, Result, Version};

/// A query that only writes its answer, with what a driver needs to know it.
#[derive(Clone, Copy)]
pub(crate) struct Query {
    pub(crate) name: cl_uint,
    c_name: &'static str,
    version: Option<Version>,
    extension: Option<&'static str>,
}

impl Query {
    pub(crate) fn new(name: cl_uint, c_name: &'static str) -> Self {
        Self {
            name,
            c_name,
            version: None,
            extension: None,
        }
    }

    pub(crate) fn since(mut self, version: Version) -> Self {
        self.version = Some(version);
        self
    }

    pub(crate) fn or_extension(mut self, extension: &'static str) -> Self {
        self.extension = Some(extension);
        self
    }

    /// Refuses the query unless `owner`, with that version and those extensions, knows it.
    pub(crate) fn admit(self, owner: &str, version: Version, extensions: &[String]) -> Result<()> {
        let c_name = self.c_name;
        let message = match (self.version, self.extension) {
            (None, None) => return Ok(()),
            (_, Some(needed)) if extensions.iter().any(|name| name == needed) => return Ok(()),
            (Some(needed), None) => return version.require(needed, c_name, owner),
            (Some(needed), _) if version >= needed => return Ok(()),
            (Some(needed), Some(extension)) => format!(
                "{c_name} needs OpenCL {needed} or {extension}; {owner} has OpenCL {version}"
            ),
            (None, Some(extension)) => format!("{c_name} needs {extension}, which {owner} lacks"),
        };
        Err(Error::unsupported(message))
    }

    /// Refuses the query unless all of `devices` know it.
    pub(crate) fn admit_on<'a>(self, devices: impl IntoIterator<Item = &'a Device>) -> Result<()> {
        devices
            .into_iter()
            .try_for_each(|device| self.admit(device.name(), device.version(), device.extensions()))
    }
}

/// A query's C name, and the way to ask it.
pub(crate) type Row<T> = (&'static str, fn(&T) -> Result<Value>);

/// Asks every query of `tables` that `owner` knows.
pub(crate) fn walk<T>(owner: &T, tables: &[&[Row<T>]]) -> Vec<Entry> {
    let entries = tables.iter().copied().flatten().map(|&(name, ask)| Entry {
        name,
        value: ask(owner),
    });
    entries
        .filter(
            |entry| !matches!(&entry.value, Err(error) if error.kind() == ErrorKind::Unsupported),
        )
        .collect()
}
