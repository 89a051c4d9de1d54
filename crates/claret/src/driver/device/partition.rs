//! Sub-devices.

use std::ptr::null_mut;

use claret_sys::cl_device_partition_property;

use crate::base::check;
use crate::driver::Handle;
use crate::driver::info::{AffinityDomain, PartitionScheme, Row, Value, queries};
use crate::driver::query::MOST_HANDLES;
use crate::{Device, Error, Result, Version};

/// How [`Device::split`] shares out a device's compute units.
#[doc(alias = "cl_device_partition_property")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Partition {
    /// As many sub-devices as fit, each with this many compute units.
    Equally(u32),
    /// One sub-device for each count of compute units.
    ByCounts(Vec<u32>),
    /// One sub-device for each NUMA node or cache of this level.
    ByAffinity(AffinityDomain),
}

impl Partition {
    /// The scheme and its values, without the zeros that end them.
    fn encode(&self) -> (PartitionScheme, Vec<u64>) {
        match self {
            Self::Equally(units) => (PartitionScheme::EQUALLY, vec![(*units).into()]),
            Self::ByCounts(counts) => (
                PartitionScheme::BY_COUNTS,
                counts.iter().copied().map(u64::from).collect(),
            ),
            Self::ByAffinity(domain) => (PartitionScheme::BY_AFFINITY_DOMAIN, vec![domain.bits()]),
        }
    }

    fn decode(list: Vec<cl_device_partition_property>) -> Option<Self> {
        let (&scheme, values) = list.split_first()?;
        let mut values = values
            .iter()
            .map(|&value| value as u32)
            .take_while(|&value| value != 0);
        match PartitionScheme(scheme) {
            PartitionScheme::EQUALLY => values.next().map(Self::Equally),
            PartitionScheme::BY_COUNTS => Some(Self::ByCounts(values.collect())),
            PartitionScheme::BY_AFFINITY_DOMAIN => Some(Self::ByAffinity(
                AffinityDomain::from_bits_retain(values.next()?.into()),
            )),
            _ => None,
        }
    }

    /// Refuses what `device` cannot do, and gives the most sub-devices that can come of it.
    fn check(&self, device: &Device) -> Result<u32> {
        let unsupported = |message| Err(Error::unsupported(message));
        let (scheme, values) = self.encode();
        let schemes = device.partition_schemes()?;
        if !schemes.contains(&scheme) {
            return unsupported(format!(
                "{device} cannot be split by {scheme}; it has {schemes:?}"
            ));
        }
        let (units, most) = (device.compute_units(), device.max_sub_devices()?);
        let problem = match self {
            Self::ByAffinity(domain) if domain.bits().count_ones() != 1 => {
                format!("a split needs exactly one affinity domain, not {domain}")
            }
            Self::ByAffinity(domain) => {
                return match device.affinity_domains()? {
                    has if has.contains(*domain) => Ok(units),
                    has => unsupported(format!(
                        "{device} cannot be split by {domain}; it has {has}"
                    )),
                };
            }
            _ if values.is_empty() || values.contains(&0) => {
                "a split needs at least one sub-device, and each needs a compute unit".into()
            }
            _ if values.iter().sum::<u64>() > units.into() => format!(
                "the split needs {} compute units; {device} has {units}",
                values.iter().sum::<u64>()
            ),
            _ if values.len() > most as usize => {
                format!(
                    "the split has {} sub-devices; {device} allows {most}",
                    values.len()
                )
            }
            _ => return Ok(units),
        };
        Err(Error::invalid(problem))
    }
}

impl From<Partition> for Value {
    fn from(partition: Partition) -> Self {
        let (scheme, values) = partition.encode();
        Self::List(match partition {
            Partition::ByAffinity(domain) => vec![scheme.into(), domain.into()],
            _ => vec![scheme.into(), values.into()],
        })
    }
}

impl Device {
    /// Splits the device into sub-devices, which work like any other device.
    ///
    /// ```
    /// use claret::{Device, ErrorKind, Partition};
    ///
    /// let device = Device::best()?;
    /// match device.split(&Partition::Equally(1)) {
    ///     Ok(parts) => assert_eq!(parts[0].parent(), Some(&device)),
    ///     Err(error) => assert_eq!(error.kind(), ErrorKind::Unsupported),
    /// }
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) if the device cannot be split that way, and
    /// [`InvalidInput`](crate::ErrorKind::InvalidInput) if it has too few compute units.
    #[doc(alias = "clCreateSubDevices", alias = "clReleaseDevice")]
    pub fn split(&self, partition: &Partition) -> Result<Vec<Self>> {
        self.require(Version::V1_2, "a sub-device")?;
        let room = partition.check(self)?.min(MOST_HANDLES);
        let (scheme, values) = partition.encode();
        let values = values
            .into_iter()
            .map(|value| value as cl_device_partition_property);
        // One 0 ends the list of counts, and another ends the whole property list.
        let list: Vec<_> = [scheme.0].into_iter().chain(values).chain([0, 0]).collect();
        let api = self.platform().api();
        let (mut handles, mut count) = (vec![null_mut(); room as usize], 0);
        // SAFETY: the device is alive and has this call, and there is that much room.
        check("clCreateSubDevices", unsafe {
            api.clCreateSubDevices(
                self.as_raw(),
                list.as_ptr(),
                room,
                handles.as_mut_ptr(),
                &mut count,
            )
        })?;
        handles.truncate(count as usize);
        // SAFETY: each is a new reference, which we give up once `describe` has added its own.
        let adopt = |raw| unsafe {
            let device = Self::describe(self.platform().clone(), raw, Some(self.clone()));
            raw.release(api);
            device
        };
        // Every handle is released before the first failure is reported.
        let devices: Vec<_> = handles.into_iter().map(adopt).collect();
        devices.into_iter().collect()
    }

    /// The device that this one was split from.
    #[doc(alias = "CL_DEVICE_PARENT_DEVICE")]
    pub fn parent(&self) -> Option<&Self> {
        self.0.parent.as_ref()
    }
}

queries! {
    impl Device, by ask;

    /// The split that made this device, if it is a sub-device of one of the core schemes.
    pub fn partition() -> Option<Partition> = CL_DEVICE_PARTITION_TYPE [V1_2], Partition::decode;
}

pub(super) const QUERIES: &[Row<Device>] = &[
    ("CL_DEVICE_PLATFORM", |device| {
        Ok(device.platform().name().to_owned().into())
    }),
    ("CL_DEVICE_PARENT_DEVICE", |device| {
        device.require(Version::V1_2, "a sub-device")?;
        Ok(device.parent().cloned().into())
    }),
    ("CL_DEVICE_PARTITION_TYPE", |device| {
        device.partition().map(Into::into)
    }),
];
