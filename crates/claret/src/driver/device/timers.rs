//! The clocks that profiling times come from.

use std::time::Duration;

use crate::base::check;
use crate::{Device, Error, Result, Version};

impl Device {
    /// The host's clock, as this device's driver reads it.
    ///
    /// # Errors
    ///
    /// [`Unsupported`](crate::ErrorKind::Unsupported) before OpenCL 2.1, or if the platform has no timer.
    #[doc(alias = "clGetHostTimer")]
    pub fn host_time(&self) -> Result<Duration> {
        self.require_timers()?;
        let (api, mut host) = (self.platform().api(), 0);
        // SAFETY: the device is alive and has this call.
        check("clGetHostTimer", unsafe {
            api.clGetHostTimer(self.as_raw(), &mut host)
        })?;
        Ok(Duration::from_nanos(host))
    }

    /// The device's clock and the host's, read together, to place profiling times on the host's.
    ///
    /// # Errors
    ///
    /// As for [`host_time`](Self::host_time).
    #[doc(alias = "clGetDeviceAndHostTimer")]
    pub fn device_and_host_time(&self) -> Result<(Duration, Duration)> {
        self.require_timers()?;
        let (api, mut device, mut host) = (self.platform().api(), 0, 0);
        // SAFETY: the device is alive and has this call.
        let status = unsafe { api.clGetDeviceAndHostTimer(self.as_raw(), &mut device, &mut host) };
        check("clGetDeviceAndHostTimer", status)?;
        Ok((Duration::from_nanos(device), Duration::from_nanos(host)))
    }

    fn require_timers(&self) -> Result<()> {
        self.require(Version::V2_1, "a host timer")?;
        match self.platform().host_timer_resolution()? {
            Duration::ZERO => Err(Error::unsupported(format!("{self} has no host timer"))),
            _ => Ok(()),
        }
    }
}
