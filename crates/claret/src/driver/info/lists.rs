//! Answers that need unpacking: versions, and lists of names.

use std::fmt;

use claret_sys as sys;

use crate::driver::query::{self, Ask, Plain};
use crate::{QueryAnswer, Result, Version};

/// An extension, a language, a feature or a built-in kernel, with its version.
#[doc(alias = "cl_name_version")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NameVersion {
    /// The name.
    pub name: String,
    /// The version.
    pub version: Version,
}

impl fmt::Display for NameVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.name, self.version)
    }
}

fn unpack(version: sys::cl_version) -> Version {
    let low = |bits: u32| (1 << bits) - 1;
    let (minor, patch) = (sys::CL_VERSION_MINOR_BITS, sys::CL_VERSION_PATCH_BITS);
    Version {
        major: version >> (minor + patch),
        minor: (version >> patch) & low(minor),
        patch: version & low(patch),
    }
}

/// A `cl_version`.
impl QueryAnswer for Version {
    fn read(ask: Ask<'_>) -> Result<Self> {
        u32::read(ask).map(unpack)
    }
}

// SAFETY: it is a number and an array of bytes.
unsafe impl Plain for sys::cl_name_version {}

impl QueryAnswer for Vec<NameVersion> {
    fn read(ask: Ask<'_>) -> Result<Self> {
        let items = Vec::<sys::cl_name_version>::read(ask)?.into_iter();
        Ok(items
            .map(|item| NameVersion {
                name: query::text(bytemuck::cast_slice(&item.name)),
                version: unpack(item.version),
            })
            .collect())
    }
}

/// Names in one text, with spaces or semicolons between them.
impl QueryAnswer for Vec<String> {
    fn read(ask: Ask<'_>) -> Result<Self> {
        let text = String::read(ask)?;
        let names = text.split(|c: char| c.is_whitespace() || c == ';');
        Ok(names
            .filter(|name| !name.is_empty())
            .map(String::from)
            .collect())
    }
}

/// Which integer dot products are faster than code written by hand.
#[doc(alias = "cl_device_integer_dot_product_acceleration_properties")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DotProductAcceleration {
    /// For signed inputs, unsigned ones, and one of each.
    pub plain: [bool; 3],
    /// The same, where the result is added to a sum that saturates.
    pub saturating: [bool; 3],
}

impl QueryAnswer for DotProductAcceleration {
    fn read(ask: Ask<'_>) -> Result<Self> {
        let rows = <[[sys::cl_bool; 3]; 2]>::read(ask)?;
        let [plain, saturating] = rows.map(|row| row.map(|fast| fast != 0));
        Ok(Self { plain, saturating })
    }
}
