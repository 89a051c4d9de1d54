//! Descriptions of devices and platforms, and the names that find a device again, with serde.

use serde::de::{Deserialize, Deserializer, Error as _};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::driver::info::{Entry, NameVersion, Value};
use crate::{Device, Error, PciAddress, Platform, Uuid, Version};

/// A map from the C name of each query in [`Device::info`] to its answer.
impl Serialize for Device {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        describe(&self.info(), serializer)
    }
}

/// A map from the C name of each query in [`Platform::info`] to its answer.
impl Serialize for Platform {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        describe(&self.info(), serializer)
    }
}

/// A map of one entry, as it stands in the description of a device or a platform.
impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        describe(std::slice::from_ref(self), serializer)
    }
}

fn describe<S: Serializer>(entries: &[Entry], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|e| (e.name, Outcome(&e.value))))
}

/// An answer, or a refusal as `{ "error": text }`.
struct Outcome<'a>(&'a Result<Value, Error>);

impl Serialize for Outcome<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Ok(value) => value.serialize(serializer),
            Err(error) => serializer.collect_map([("error", error.to_string())]),
        }
    }
}

/// A choice is its C name, or its number if it has none, and flags are a list of C names.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::None => serializer.serialize_none(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Choice { number, name: None } => number.serialize(serializer),
            Self::Text(_) | Self::Version(_) | Self::Choice { .. } => serializer.collect_str(self),
            Self::NameVersion(item) => item.serialize(serializer),
            Self::Flags { names, .. } => names.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
        }
    }
}

impl Serialize for NameVersion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("NameVersion", 2)?;
        fields.serialize_field("name", &self.name)?;
        fields.serialize_field("version", &self.version)?;
        fields.end()
    }
}

macro_rules! as_text {
    ($($type:ty),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

macro_rules! from_text {
    ($($type:ty),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(PciAddress, Uuid, Version);
from_text!(PciAddress, Uuid);
