//! Names for a device that stay the same from run to run.

use std::fmt;
use std::str::FromStr;

use claret_sys as sys;

use crate::{Device, Error, QueryAnswer, Result};

/// A device's universally unique identifier. It prints and parses in the usual hyphenated form.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Uuid(pub [u8; 16]);

/// A device's place on the PCI bus. It prints and parses as `0000:3b:00.0`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PciAddress {
    /// The domain, which is 0 on most machines.
    pub domain: u32,
    /// The bus.
    pub bus: u32,
    /// The device on that bus.
    pub device: u32,
    /// The function of that device.
    pub function: u32,
}

impl Device {
    /// The device's UUID, if its driver has one.
    #[doc(alias = "CL_DEVICE_UUID_KHR")]
    pub fn uuid(&self) -> Option<Uuid> {
        self.uuid_bytes().ok()
    }

    /// The device's PCI address, if its driver reports one in the Khronos, NVIDIA or AMD way.
    #[doc(alias = "CL_DEVICE_PCI_BUS_INFO_KHR")]
    pub fn pci_address(&self) -> Option<PciAddress> {
        let khronos =
            || self.extension_query("cl_khr_pci_bus_info", sys::CL_DEVICE_PCI_BUS_INFO_KHR);
        let nvidia = || {
            // The registry does not list NVIDIA's bus, slot and domain queries.
            let [bus, slot, domain] = [0x4008, 0x4009, 0x400A]
                .map(|name| self.extension_query::<u32>("cl_nv_device_attribute_query", name));
            Some([domain.unwrap_or(0), bus?, slot? >> 3, slot? & 7])
        };
        let amd = || {
            // A 32-bit kind, which is 1 for PCI, then padding, the bus, the device and the function.
            let topology: [u8; 24] =
                self.extension_query("cl_amd_device_attribute_query", 0x4037)?;
            let [.., bus, device, function] = topology.map(u32::from);
            topology
                .starts_with(&1u32.to_ne_bytes())
                .then_some([0, bus, device, function])
        };
        let [domain, bus, device, function] = khronos().or_else(nvidia).or_else(amd)?;
        Some(PciAddress {
            domain,
            bus,
            device,
            function,
        })
    }

    fn extension_query<T: QueryAnswer>(&self, extension: &str, name: u32) -> Option<T> {
        if !self.has_extension(extension) {
            return None;
        }
        // SAFETY: the queries in this file only write their answers.
        unsafe { self.query(name) }.ok()
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .enumerate()
            .try_for_each(|(index, byte)| match index {
                4 | 6 | 8 | 10 => write!(f, "-{byte:02x}"),
                _ => write!(f, "{byte:02x}"),
            })
    }
}

impl fmt::Debug for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Uuid {
    type Err = Error;

    /// Takes any letter case, with or without hyphens, and `nvidia-smi`'s `GPU-` prefix.
    fn from_str(text: &str) -> Result<Self> {
        let digits = text
            .to_ascii_lowercase()
            .trim_start_matches("gpu-")
            .replace('-', "");
        match u128::from_str_radix(&digits, 16) {
            Ok(number) if digits.len() == 32 => Ok(Self(number.to_be_bytes())),
            _ => Err(Error::invalid(format!(
                "{text:?} is not a UUID of 32 hexadecimal digits"
            ))),
        }
    }
}

impl fmt::Display for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            domain,
            bus,
            device,
            function,
        } = self;
        write!(f, "{domain:04x}:{bus:02x}:{device:02x}.{function:x}")
    }
}

impl fmt::Debug for PciAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for PciAddress {
    type Err = Error;

    /// The domain and the function may be left out, and are then 0.
    fn from_str(text: &str) -> Result<Self> {
        let (place, function) = text.split_once('.').unwrap_or((text, "0"));
        let numbers: Option<Vec<u32>> = place
            .split(':')
            .chain([function])
            .map(|part| u32::from_str_radix(part, 16).ok())
            .collect();
        match numbers.as_deref() {
            Some(&[domain, bus, device, function]) => Ok(Self {
                domain,
                bus,
                device,
                function,
            }),
            Some(&[bus, device, function]) => Ok(Self {
                domain: 0,
                bus,
                device,
                function,
            }),
            _ => Err(Error::invalid(format!(
                "{text:?} is not a PCI address such as 0000:3b:00.0"
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uuid_parses_as_tools_print_it() {
        let plain = "00112233-4455-6677-8899-aabbccddeeff";
        for text in [
            plain,
            "GPU-00112233-4455-6677-8899-AABBCCDDEEFF",
            "00112233445566778899aabbccddeeff",
        ] {
            assert_eq!(text.parse::<Uuid>().unwrap().to_string(), plain);
        }
        assert!("0011".parse::<Uuid>().is_err());
    }

    #[test]
    fn a_pci_address_parses_as_tools_print_it() {
        for text in ["0000:3b:00.0", "00000000:3B:00.0", "3b:00.0", "3b:00"] {
            assert_eq!(
                text.parse::<PciAddress>().unwrap().to_string(),
                "0000:3b:00.0"
            );
        }
        assert!("3b".parse::<PciAddress>().is_err());
    }
}
