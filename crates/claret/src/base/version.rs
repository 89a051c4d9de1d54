//! Version numbers, and the refusal of a feature that needs a later one.

use std::fmt;

use crate::{Error, Result};

/// A version of OpenCL, of its language, or of an extension. Versions compare as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The first number.
    pub major: u32,
    /// The second number.
    pub minor: u32,
    /// The third number, which is 0 where the driver gives only two.
    pub patch: u32,
}

impl Version {
    /// OpenCL 1.0.
    pub const V1_0: Self = Self::new(1, 0);
    /// OpenCL 1.1.
    pub const V1_1: Self = Self::new(1, 1);
    /// OpenCL 1.2.
    pub const V1_2: Self = Self::new(1, 2);
    /// OpenCL 2.0.
    pub const V2_0: Self = Self::new(2, 0);
    /// OpenCL 2.1.
    pub const V2_1: Self = Self::new(2, 1);
    /// OpenCL 2.2.
    pub const V2_2: Self = Self::new(2, 2);
    /// OpenCL 3.0.
    pub const V3_0: Self = Self::new(3, 0);
    /// OpenCL 3.1.
    pub const V3_1: Self = Self::new(3, 1);

    /// The version `major.minor.0`.
    pub const fn new(major: u32, minor: u32) -> Self {
        Self {
            major,
            minor,
            patch: 0,
        }
    }

    /// Finds the first `major.minor` in a driver's text, such as `OpenCL 3.0 CUDA`.
    pub fn parse(text: &str) -> Option<Self> {
        text.split(|c: char| !c.is_ascii_digit() && c != '.')
            .find_map(|word| {
                let mut numbers = word.split('.').map(|number| number.parse().ok());
                Some(Self::new(numbers.next()??, numbers.next()??))
            })
    }

    /// Refuses `feature` unless this version, which is `owner`'s, is at least `needed`.
    pub(crate) fn require(self, needed: Self, feature: &str, owner: &str) -> Result<()> {
        if self >= needed {
            return Ok(());
        }
        let message = format!("{feature} needs OpenCL {needed}; {owner} has OpenCL {self}");
        Err(Error::unsupported(message))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)?;
        match self.patch {
            0 => Ok(()),
            patch => write!(f, ".{patch}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Version;

    #[test]
    fn the_first_dotted_number_is_the_version() {
        for (text, expected) in [
            ("OpenCL 3.0 CUDA 13.0.84", Some(Version::V3_0)),
            ("OpenCL C 1.2 ", Some(Version::V1_2)),
            ("OpenCL 2.1AMD-APP (3614.0)", Some(Version::V2_1)),
            ("OpenCL 1.10", Some(Version::new(1, 10))),
            ("OpenCL 3", None),
            ("OpenCL 99999999999.0", None),
            ("", None),
        ] {
            assert_eq!(Version::parse(text), expected, "{text}");
        }
    }
}
