//! Compiling and linking as separate steps.

use std::path::{Component, Path};
use std::ptr::null_mut;

use claret_sys::{self as sys, cl_program};

use super::options_text;
use crate::base::check;
use crate::driver::info::{BinaryType, BuildStatus};
use crate::driver::{self, Owned, ProgramHandle};
use crate::{Context, Device, Error, ErrorKind, Program, ProgramBuilder, Result, Version};

/// Code that is compiled but not linked, or a library of such code. See [`Program::linker`].
///
/// It has no kernels to launch:
///
/// ```compile_fail,E0599
/// # let queue = claret::Queue::best()?;
/// let object = claret::Program::builder().text("a.cl", "kernel void a() {}").compile(queue.context())?;
/// object.kernel("a")?;
/// # claret::Result::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct CompiledProgram {
    program: Program,
    devices: Vec<Device>,
}

macro_rules! as_for_a_program {
    ($($method:ident($($argument:ident: $type:ty)?) -> $result:ty;)*) => {$(
        #[doc = concat!("As [`Program::", stringify!($method), "`], errors included.")]
        pub fn $method(&self, $($argument: $type)?) -> $result {
            self.program.$method($($argument)?)
        }
    )*};
}

impl CompiledProgram {
    as_for_a_program! {
        as_raw() -> cl_program;
        context() -> &Context;
        source() -> Result<String>;
        binaries() -> Result<Vec<(Device, Vec<u8>)>>;
        binary_type(device: &Device) -> Result<BinaryType>;
        build_status(device: &Device) -> Result<BuildStatus>;
        build_options(device: &Device) -> Result<String>;
        build_log(device: &Device) -> Result<String>;
    }

    /// The devices that it was compiled for.
    pub fn devices(&self) -> &[Device] {
        &self.devices
    }
}

impl ProgramBuilder {
    /// Compiles without linking, or loads the [binaries](Self::binary) of such code. The cache is
    /// not used.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build), and [`Unsupported`](ErrorKind::Unsupported) before OpenCL 1.2
    /// and under Wine.
    #[doc(alias = "clCompileProgram")]
    pub fn compile(&self, context: &Context) -> Result<CompiledProgram> {
        let (inputs, self_contained) = self.build_inputs(context)?;
        let handle = context.handle();
        handle.require(Version::V1_2, "compiling without linking")?;
        crate::driver::bugs::wine::refuse("compiling without linking")?;
        let mut program = match self.prebuilt.is_empty() {
            true => ProgramHandle::from_source(handle, &inputs.text)?,
            false => self.prebuilt.load(context, &inputs.devices)?,
        };
        if !self.prebuilt.has_binaries() {
            // Headers are in the text already, unless a macro names them. Drivers write these to
            // files, so a name that could lead out of their folder is left out.
            let stays_inside = |name: &str| {
                Path::new(name)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
            };
            let headers = (self.headers.iter())
                .filter(|(name, _)| !self_contained && stays_inside(name))
                .map(|(name, text)| {
                    Ok((
                        options_text(name)?,
                        ProgramHandle::from_source(handle, text)?,
                    ))
                })
                .collect::<Result<Vec<_>>>()?;
            program.compile(&inputs.devices, &inputs.options, &headers)?;
            inputs.check_warnings(&program, sys::CL_COMPILE_PROGRAM_FAILURE)?;
        }
        Ok(CompiledProgram {
            program: Program::of(context, program),
            devices: inputs.devices,
        })
    }
}

/// The parts and settings of a link, from [`Program::linker`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Linker {
    parts: Vec<CompiledProgram>,
    options: Vec<String>,
}

impl Program {
    /// Starts a program, or a library, from compiled parts.
    ///
    /// ```
    /// use claret::Program;
    ///
    /// # let context = claret::Queue::best()?.context().clone();
    /// let compile = |text| Program::builder().text("part.cl", text).compile(&context);
    /// let program = Program::linker()
    ///     .part(&compile("int seven(void) { return 7; }")?)
    ///     .part(&compile("int seven(void); kernel void set(global int *x) { *x = seven(); }")?)
    ///     .link()?;
    /// assert_eq!(program.kernel_names()?, ["set"]);
    /// # claret::Result::Ok(())
    /// ```
    pub fn linker() -> Linker {
        Linker::default()
    }
}

impl Linker {
    /// Adds compiled code or a library. All parts must be of one context, and for the same devices.
    pub fn part(mut self, part: &CompiledProgram) -> Self {
        self.parts.push(part.clone());
        self
    }

    /// Passes an option, such as `-cl-fast-relaxed-math`, to the linker as it is.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Links the parts into a program.
    ///
    /// # Errors
    ///
    /// [`Build`](ErrorKind::Build), with the linker's words, if they do not link.
    #[doc(alias = "clLinkProgram")]
    pub fn link(&self) -> Result<Program> {
        self.run().map(|linked| linked.program)
    }

    /// Links the parts into a library, which is a part for later links.
    ///
    /// # Errors
    ///
    /// As for [`link`](Self::link).
    pub fn link_library(&self) -> Result<CompiledProgram> {
        self.clone().option("-create-library").run()
    }

    fn run(&self) -> Result<CompiledProgram> {
        let first = self
            .parts
            .first()
            .ok_or_else(|| Error::invalid("a link needs a part"))?;
        let (context, devices) = (first.context(), first.devices());
        for (index, part) in self.parts.iter().enumerate() {
            if part.context() != context {
                let message = format!("part {index} of the link is of another context than part 0");
                return Err(Error::new(ErrorKind::WrongContext, message));
            }
            if let Some(device) = devices.iter().find(|device| !part.devices.contains(device)) {
                let message = format!("part {index} of the link is not compiled for {device}");
                return Err(Error::invalid(message));
            }
        }
        let options = options_text(&self.options.join(" "))?;
        let handles: Vec<_> = devices.iter().map(Device::as_raw).collect();
        let parts: Vec<_> = self.parts.iter().map(CompiledProgram::as_raw).collect();
        let ((device_count, handles), (part_count, parts)) =
            (driver::list(&handles), driver::list(&parts));
        let (handle, mut status) = (context.handle(), sys::CL_SUCCESS);
        // SAFETY: the objects are alive and of one context, whose compiling proves that it has this
        // call. A program that it gives is ours even if the link failed.
        let program = unsafe {
            let raw = handle.api.clLinkProgram(
                handle.raw(),
                device_count,
                handles,
                options.as_ptr(),
                part_count,
                parts,
                None,
                null_mut(),
                &mut status,
            );
            (!raw.is_null()).then(|| ProgramHandle::new(Owned::take(handle, raw)))
        };
        match (check("clLinkProgram", status), program) {
            (Ok(()), Some(program)) => Ok(CompiledProgram {
                program: Program::of(context, program),
                devices: devices.to_vec(),
            }),
            (Ok(()), None) => Err(Error::new(
                ErrorKind::Driver,
                "clLinkProgram gave no program",
            )),
            (Err(error), program) => Err(crate::driver::program::explain(
                program.as_ref(),
                error,
                devices,
                &options,
            )),
        }
    }
}
