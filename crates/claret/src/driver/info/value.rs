//! The answer to any query, for programs that print them all.

use std::fmt;
use std::time::Duration;

use super::{DotProductAcceleration, NameVersion};
use crate::{Device, PciAddress, Result, Uuid, Version};

/// One query and its answer, from [`Device::info`] or [`Platform::info`](crate::Platform::info).
#[derive(Clone, Debug)]
pub struct Entry {
    /// The query's C name, such as `CL_DEVICE_NAME`.
    pub name: &'static str,
    /// The answer, or the driver's refusal.
    pub value: Result<Value>,
}

/// The answer to any query. It prints on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing, such as the parent of a device that has none.
    None,
    /// Yes or no.
    Bool(bool),
    /// A count, a size, or a time in nanoseconds.
    Number(u64),
    /// Text, or an identifier in its usual form.
    Text(String),
    /// A version number.
    Version(Version),
    /// A name with its version.
    NameVersion(NameVersion),
    /// One of a set of named values.
    Choice {
        /// The driver's value.
        number: i64,
        /// Its C name, if it is a known one.
        name: Option<&'static str>,
    },
    /// A set of flags.
    Flags {
        /// The driver's value.
        bits: u64,
        /// The C name of each bit that is set, lowest first, or its hexadecimal value.
        names: Vec<String>,
    },
    /// Several values.
    List(Vec<Value>),
}

impl Value {
    pub(crate) fn flags(bits: u64, known: &[(u64, &str)]) -> Self {
        let set = (0..u64::BITS)
            .map(|place| 1 << place)
            .filter(|bit| bits & bit != 0);
        let name = |bit| match known.iter().find(|(value, _)| *value == bit) {
            Some((_, name)) => (*name).to_owned(),
            None => format!("{bit:#x}"),
        };
        Self::Flags {
            bits,
            names: set.map(name).collect(),
        }
    }
}

macro_rules! conversions {
    ($($type:ty => $convert:expr,)*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $convert(value)
            }
        }
    )*};
}

conversions! {
    bool => Self::Bool,
    u32 => |number: u32| Self::Number(number.into()),
    u64 => Self::Number,
    usize => |number| Self::Number(number as u64),
    Duration => |time: Duration| Self::Number(time.as_nanos() as u64),
    String => Self::Text,
    Version => Self::Version,
    NameVersion => Self::NameVersion,
    Uuid => |uuid: Uuid| Self::Text(uuid.to_string()),
    PciAddress => |address: PciAddress| Self::Text(address.to_string()),
    Device => |device: Device| Self::Text(device.name().into()),
    DotProductAcceleration => |fast: DotProductAcceleration| [fast.plain, fast.saturating].concat().into(),
    [u8; 8] => |luid| Self::Text(format!("{:016x}", u64::from_be_bytes(luid))),
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(item: Option<T>) -> Self {
        item.map_or(Self::None, Into::into)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::None => "none".into(),
            Self::Bool(value) => value.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
            Self::Version(version) => version.to_string(),
            Self::NameVersion(item) => item.to_string(),
            Self::Choice { number, name } => match name {
                Some(name) => (*name).into(),
                None if *number < 0 => number.to_string(),
                None => format!("{number:#x}"),
            },
            Self::Flags { bits: 0, .. } => "none".into(),
            Self::Flags { names, .. } => names.join(" | "),
            Self::List(items) => items
                .iter()
                .map(Self::to_string)
                .collect::<Vec<_>>()
                .join(" "),
        })
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Ok(value) => write!(f, "{}: {value}", self.name),
            Err(error) => write!(f, "{}: <{error}>", self.name),
        }
    }
}
