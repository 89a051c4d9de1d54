//! Programs that are not made from source: binaries, SPIR-V and built-in kernels.

use std::collections::BTreeMap;
use std::ffi::CString;

use crate::base::check;
use crate::driver::bugs::unbuilt_built_ins;
use crate::driver::{self, Owned, ProgramHandle};
use crate::{Context, Device, Element, Error, Program, ProgramBuilder, Result, Version};

const SPIRV_MAGIC: u32 = 0x0723_0203;
const SPIRV_HEADER_SIZE: usize = 20;

/// What a builder holds in place of source.
#[derive(Clone, Debug, Default)]
pub(super) struct Prebuilt {
    binaries: Vec<(Device, Vec<u8>)>,
    spirv: Option<Vec<u8>>,
    constants: BTreeMap<u32, Vec<u8>>,
}

impl ProgramBuilder {
    /// Uses `binary`, from [`Program::binaries`], for `device`, in place of source.
    ///
    /// # Safety
    ///
    /// Drivers check binaries poorly. It must be intact, and made by this version of the driver.
    #[doc(alias = "clCreateProgramWithBinary")]
    pub unsafe fn binary(mut self, device: &Device, binary: impl Into<Vec<u8>>) -> Self {
        self.prebuilt
            .binaries
            .retain(|(earlier, _)| earlier != device);
        self.prebuilt.binaries.push((device.clone(), binary.into()));
        self.device(device)
    }

    /// Uses a SPIR-V module in place of source.
    ///
    /// # Safety
    ///
    /// Drivers need not validate a module. One that has a SPIR-V header must be valid.
    ///
    /// ```compile_fail,E0133
    /// claret::Program::builder().spirv([3u8, 2, 35, 7]);
    /// ```
    #[doc(alias = "clCreateProgramWithIL")]
    pub unsafe fn spirv(mut self, module: impl Into<Vec<u8>>) -> Self {
        self.prebuilt.spirv = Some(module.into());
        self
    }

    /// Sets the SPIR-V module's specialisation constant `id`. A Boolean one takes a `u8`.
    #[doc(alias = "clSetProgramSpecializationConstant")]
    pub fn constant<T: Element>(mut self, id: u32, value: T) -> Self {
        self.prebuilt
            .constants
            .insert(id, bytemuck::bytes_of(&value).to_vec());
        self
    }

    /// Loads each [`binary`](Self::binary) on its own, and gives each outcome in their order.
    pub fn check_binaries(&self, context: &Context) -> Vec<Result<()>> {
        let load = |(device, binary): &(Device, Vec<u8>)| {
            context.check_has(device)?;
            // SAFETY: the caller of `binary` vouched for it.
            unsafe { ProgramHandle::from_binaries(context.handle(), &[(device, binary)]) }.map(drop)
        };
        self.prebuilt.binaries.iter().map(load).collect()
    }
}

impl Prebuilt {
    pub(super) fn is_empty(&self) -> bool {
        !self.has_binaries() && self.spirv.is_none() && self.constants.is_empty()
    }

    pub(super) fn has_binaries(&self) -> bool {
        !self.binaries.is_empty()
    }

    /// Makes the program, which is not built yet. `devices` must be of `context`.
    pub(super) fn load(&self, context: &Context, devices: &[Device]) -> Result<ProgramHandle> {
        match &self.spirv {
            Some(_) if self.has_binaries() => Err(Error::invalid(
                "a program is made from SPIR-V or from binaries, not both",
            )),
            Some(module) => self.load_spirv(context, devices, module),
            None if !self.constants.is_empty() => Err(Error::invalid(
                "only SPIR-V has specialisation constants; source takes a `define`",
            )),
            None => {
                let binaries = devices.iter().map(|device| {
                    let binary = self.binaries.iter().find(|(owner, _)| owner == device);
                    let missing = || Error::invalid(format!("there is no binary for {device}"));
                    Ok((device, &binary.ok_or_else(missing)?.1[..]))
                });
                let binaries = binaries.collect::<Result<Vec<_>>>()?;
                // SAFETY: the caller of `binary` vouched for each.
                unsafe { ProgramHandle::from_binaries(context.handle(), &binaries) }
            }
        }
    }

    fn load_spirv(
        &self,
        context: &Context,
        devices: &[Device],
        module: &[u8],
    ) -> Result<ProgramHandle> {
        let (words, version) = spirv_words(module)?;
        let (handle, first) = (context.handle(), &context.devices()[0]);
        for device in devices {
            let languages = device
                .intermediate_languages()
                .map_err(|error| error.because("SPIR-V"))?;
            if !languages.contains(&format!("SPIR-V_{version}")) {
                let message =
                    format!("the module is SPIR-V {version}; {device} takes {languages:?}");
                return Err(Error::unsupported(message));
            }
        }
        let (raw, start, length) = (handle.raw(), words.as_ptr().cast(), module.len());
        let platform = first.platform();
        // SAFETY: a device has the call that is chosen, and the caller of `spirv` vouched for the
        // module.
        let program = unsafe {
            Owned::create(handle, "clCreateProgramWithIL", |status| {
                match platform.version() >= Version::V2_1 {
                    true => handle.api.clCreateProgramWithIL(raw, start, length, status),
                    false => platform
                        .extension_functions()
                        .clCreateProgramWithILKHR(raw, start, length, status),
                }
            })
        }?;
        for (&id, value) in &self.constants {
            handle.require(Version::V2_2, "a specialisation constant")?;
            let (size, value) = (value.len(), value.as_ptr().cast());
            // SAFETY: the program is alive and has this call, and the value has that size.
            let status = unsafe {
                handle
                    .api
                    .clSetProgramSpecializationConstant(program.raw(), id, size, value)
            };
            check("clSetProgramSpecializationConstant", status).map_err(|error| {
                error.because(format_args!(
                    "the module needs a constant {id} of {size} bytes"
                ))
            })?;
        }
        Ok(ProgramHandle::new(program))
    }
}

/// The module's words in the host's byte order, and its version.
fn spirv_words(module: &[u8]) -> Result<(Vec<u32>, Version)> {
    let mut words: Vec<u32> = module
        .chunks_exact(4)
        .map(bytemuck::pod_read_unaligned)
        .collect();
    if words.first() == Some(&SPIRV_MAGIC.swap_bytes()) {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    if words.first() != Some(&SPIRV_MAGIC) {
        return Err(Error::invalid(
            "this is not a SPIR-V module: it does not start with 0x07230203 (assemble text with spirv-as)",
        ));
    }
    if module.len() < SPIRV_HEADER_SIZE || !module.len().is_multiple_of(4) {
        let message = format!("the SPIR-V module is cut short, at {} bytes", module.len());
        return Err(Error::invalid(message));
    }
    let [_, major, minor, _] = words[1].to_be_bytes();
    Ok((words, Version::new(major.into(), minor.into())))
}

impl Program {
    /// A program of kernels that come with `devices`; see [`Device::built_in_kernels`].
    ///
    /// # Errors
    ///
    /// If there is no device or no name, or a device lacks a kernel. The message lists its own.
    #[doc(alias = "clCreateProgramWithBuiltInKernels")]
    pub fn built_in(context: &Context, devices: &[Device], names: &[&str]) -> Result<Self> {
        if devices.is_empty() || names.is_empty() {
            return Err(Error::invalid(
                "a built-in program needs a device and a kernel's name",
            ));
        }
        for device in devices {
            context.check_has(device)?;
            let known = device.built_in_kernels()?;
            if let Some(name) = names
                .iter()
                .find(|name| !known.iter().any(|known| known == *name))
            {
                let message = format!("{device} has no built-in kernel `{name}`; it has {known:?}");
                return Err(Error::unsupported(message));
            }
        }
        let names =
            CString::new(names.join(";")).map_err(|_| Error::invalid("a name holds a NUL"))?;
        let handles: Vec<_> = devices.iter().map(Device::as_raw).collect();
        let ((count, list), handle) = (driver::list(&handles), context.handle());
        // SAFETY: the devices are the context's and have this call, and the names end in a NUL.
        let program = unsafe {
            Owned::create(handle, "clCreateProgramWithBuiltInKernels", |status| {
                (handle.api).clCreateProgramWithBuiltInKernels(
                    handle.raw(),
                    count,
                    list,
                    names.as_ptr(),
                    status,
                )
            })
        };
        let mut program = ProgramHandle::new(program?);
        unbuilt_built_ins::build(&mut program, devices)?;
        Ok(Self::of(context, program))
    }
}
