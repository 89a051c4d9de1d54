//! From sources and settings to a built program.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;

use claret_source::{Options, Reader, Source};

use super::prebuilt::Prebuilt;
use super::shared::BuildInputs;
use super::{ProgramCache, options_text};
use crate::base::refuse_fork;
use crate::driver::ProgramHandle;
use crate::driver::bugs::broken_parameter_info::{self, PARAMETER_INFO};
use crate::driver::bugs::implicit_barriers;
use crate::driver::bugs::sticky_warning_options::Warnings;
use crate::driver::program::CachedBuild;
use crate::order::trace::{Activity, Span};
use crate::{Context, Device, Error, Program, Result, Version};

/// The sources and settings of a [`Program`], from [`Program::builder`].
///
/// claret reads every `#include` itself and gives the driver one text, so files may be in any
/// folder, and in UTF-8 or UTF-16 with any line endings.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ProgramBuilder {
    inputs: Vec<Input>,
    reader: Reader,
    defines: Vec<(String, String)>,
    options: Vec<String>,
    devices: Vec<Device>,
    cache: CacheChoice,
    shared: bool,
    pub(super) headers: Vec<(String, String)>,
    pub(super) prebuilt: Prebuilt,
}

#[derive(Clone, Debug)]
enum Input {
    File(PathBuf),
    Bytes { name: String, bytes: Vec<u8> },
}

impl Input {
    fn name(&self) -> Cow<'_, str> {
        match self {
            Self::File(path) => path.to_string_lossy(),
            Self::Bytes { name, .. } => name.into(),
        }
    }
}

#[derive(Clone, Debug, Default)]
enum CacheChoice {
    #[default]
    Default,
    Given(Option<ProgramCache>),
}

impl ProgramBuilder {
    /// Adds a source file. Several sources are compiled as one text, in order.
    pub fn file(mut self, path: impl Into<PathBuf>) -> Self {
        self.inputs.push(Input::File(path.into()));
        self
    }

    /// Adds source given as a string or as a file's bytes. The compiler's messages call it `name`.
    pub fn text(mut self, name: impl Into<String>, text: impl AsRef<[u8]>) -> Self {
        self.inputs.push(Input::Bytes {
            name: name.into(),
            bytes: text.as_ref().to_vec(),
        });
        self
    }

    /// Adds a folder to look for headers in, after the including file's own.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.reader = self.reader.include_dir(folder.into());
        self
    }

    /// Adds a header that `#include "name"` finds without a file.
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        let (name, text) = (name.into(), text.into());
        self.reader = self.reader.header(name.clone(), text.clone());
        self.headers.retain(|(earlier, _)| *earlier != name);
        self.headers.push((name, text));
        self
    }

    /// Defines the macro `name` as `value`, which may hold spaces and quotes.
    pub fn define(mut self, name: impl Into<String>, value: impl fmt::Display) -> Self {
        let name = name.into();
        self.defines.retain(|(earlier, _)| *earlier != name);
        self.defines.push((name, value.to_string()));
        self
    }

    /// Says that an earlier source defines a macro, which an `#include MACRO` may then use.
    pub(crate) fn assume_defined(mut self, name: &str, value: &str) -> Self {
        self.reader = self.reader.assume_defined(name, value);
        self
    }

    /// Adds an option, such as `-cl-std=CL3.0`, or a whole string of them.
    ///
    /// `-I` and `-D` act as [`include_dir`](Self::include_dir) and [`define`](Self::define) do, and
    /// give way to those. Double quotes hold a word together, and `\"` is a quote. Any other option
    /// goes to the compiler as it is.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Keeps what [`Kernel::parameters`](crate::Kernel::parameters) tells. Binaries may lack that,
    /// so the cache is not used. It needs OpenCL 1.2.
    pub fn parameter_info(self) -> Self {
        self.option(PARAMETER_INFO).cache(None)
    }

    /// Builds for `device`, and any others given this way, in place of all of the context's.
    pub fn device(mut self, device: &Device) -> Self {
        if !self.devices.contains(device) {
            self.devices.push(device.clone());
        }
        self
    }

    /// Uses `cache`, or with `None` always compiles, in place of [`ProgramCache::from_env`].
    pub fn cache(mut self, cache: Option<ProgramCache>) -> Self {
        self.cache = CacheChoice::Given(cache);
        self
    }

    /// Has the context keep the program, and give it to later builds of the same thing.
    ///
    /// Of the shared programs that are no longer in use, it keeps the 32 that were asked for last.
    pub fn shared(mut self) -> Self {
        self.shared = true;
        self
    }

    /// Reads the sources, and loads the program from the cache or compiles it.
    ///
    /// A source is trusted code: a CPU driver can run its constructors in this process, with no
    /// launch.
    ///
    /// # Errors
    ///
    /// [`Build`](crate::ErrorKind::Build), with the compiler's words, if the source does not
    /// compile. [`Io`](crate::ErrorKind::Io) if a file cannot be read. Trouble with the cache is
    /// never an error.
    #[doc(alias = "clCreateProgramWithSource", alias = "clBuildProgram")]
    pub fn build(&self, context: &Context) -> Result<Program> {
        self.build_checked(context, Err, |_| Ok(()))
    }

    /// Builds, and keeps a newly compiled program out of every cache unless it passes `check`.
    /// If the compiler refuses the text, `replace` may give a program that stands for it.
    pub(crate) fn build_checked(
        &self,
        context: &Context,
        replace: impl Fn(Error) -> Result<Program>,
        check: impl Fn(&Program) -> Result<()>,
    ) -> Result<Program> {
        let (inputs, cacheable) = self.build_inputs(context)?;
        // `kernels!` puts its own texts around the user's.
        let mut names = self.inputs.iter().rev().map(Input::name);
        let name = names
            .find(|name| name != "declaration")
            .unwrap_or("binary".into());
        if !self.prebuilt.is_empty() {
            let _span = Span::new(Activity::Build, &name, None);
            let mut program = self.prebuilt.load(context, &inputs.devices)?;
            program.build(&inputs.devices, &inputs.options)?;
            return Ok(Program::of(context, program));
        }
        let cache = match &self.cache {
            _ if !cacheable => None,
            CacheChoice::Default => ProgramCache::from_env(),
            CacheChoice::Given(cache) => cache.clone(),
        };
        let build = || {
            let mut span = Span::new(Activity::Build, &name, None);
            let program = build(context, &inputs, cache.as_ref(), &replace, &check)?;
            if program.cached.is_some() {
                span.note_cache_hit();
            }
            #[cfg(feature = "tracing")]
            if tracing::enabled!(target: "claret", tracing::Level::WARN)
                && let Ok(warnings) = program.warnings(&inputs.devices)
                && !warnings.is_empty()
            {
                tracing::warn!(target: "claret", program = &*name, "{warnings}");
            }
            Ok(program)
        };
        let handle = match self.shared && cacheable {
            true => context.programs().get_or_build(&inputs, build)?,
            false => build()?,
        };
        Ok(Program {
            handle,
            context: context.clone(),
        })
    }

    /// What to build, and whether the result depends on nothing else, so that it may be cached.
    pub(super) fn build_inputs(&self, context: &Context) -> Result<(BuildInputs, bool)> {
        refuse_fork()?;
        if !self.prebuilt.is_empty() && !self.inputs.is_empty() {
            return Err(Error::invalid(
                "a program from source cannot also have binaries, SPIR-V or its constants",
            ));
        }
        if self.inputs.is_empty() && self.prebuilt.is_empty() {
            return Err(Error::invalid(
                "a program needs a source; add one with `file` or `text`",
            ));
        }
        self.devices
            .iter()
            .try_for_each(|device| context.check_has(device))?;
        let devices = if self.devices.is_empty() {
            context.devices()
        } else {
            &self.devices
        }
        .to_vec();
        let Options {
            include_dirs,
            mut defines,
            others: mut words,
        } = claret_source::split_options(&self.options.join(" "))?;
        let mut reader = include_dirs
            .iter()
            .fold(self.reader.clone(), Reader::include_dir);
        if words.iter().any(|word| word == PARAMETER_INFO) {
            let can_tell = |device: &Device| device.require(Version::V1_2, "parameter info");
            devices.iter().try_for_each(can_tell)?;
        }
        defines.extend(
            self.defines
                .iter()
                .map(|(name, value)| (name.clone(), Some(value.clone()))),
        );
        let warnings = Warnings::take(&mut words, &devices);
        let mut text = String::from(warnings.first_line());
        for (name, value) in claret_source::last_definitions(defines) {
            match value {
                Some(value) => {
                    text += &claret_source::define(&name, &value)?;
                    reader = reader.assume_defined(name, value);
                }
                None => text += &claret_source::undefine(&name)?,
            }
        }
        let mut options = words.join(" ");
        let reads_files = words.iter().any(|word| reads_files(word));
        let mut cacheable = !reads_files && !warnings.need_a_fresh_log();
        for input in &self.inputs {
            let source = match input {
                Input::File(path) => reader.read_file(path),
                Input::Bytes { name, bytes } => reader.read_bytes(name, bytes),
            }?;
            text += source.text();
            if reads_files || !source.is_self_contained() {
                cacheable = false;
                options.extend(include_options(&source));
            }
        }
        text += implicit_barriers::cache_separator(&devices);
        if !cacheable {
            // Drivers have caches too, which do not all notice a changed header.
            let _ = writeln!(
                text,
                "typedef int claret_build_{:x};",
                RandomState::new().hash_one(std::process::id())
            );
        }
        let options = options_text(&options).map_err(|error| error.because("a build option"))?;
        Ok((
            BuildInputs {
                text,
                options,
                devices,
                warnings,
            },
            cacheable,
        ))
    }
}

fn reads_files(option: &str) -> bool {
    ["-i", "--include", "@"]
        .iter()
        .any(|start| option.starts_with(start))
}

/// The `-I` options for includes that claret leaves to the driver. Drivers split options at spaces
/// and disagree on quoting, so a folder that could become a second option is left out.
fn include_options(source: &Source) -> impl Iterator<Item = String> {
    let folders = source
        .search_dirs()
        .iter()
        .filter_map(|folder| std::path::absolute(folder).ok());
    let folders = folders.filter_map(|folder| folder.into_os_string().into_string().ok());
    let plain =
        |folder: &String| !folder.contains(|c: char| c.is_whitespace() || matches!(c, '"' | '\''));
    folders.filter(plain).map(|folder| format!(" -I {folder}"))
}

fn build(
    context: &Context,
    inputs: &BuildInputs,
    cache: Option<&ProgramCache>,
    replace: &dyn Fn(Error) -> Result<Program>,
    check: &dyn Fn(&Program) -> Result<()>,
) -> Result<Arc<ProgramHandle>> {
    if let Some(program) = cache.and_then(|cache| load(context, inputs, cache)) {
        return Ok(Arc::new(program));
    }
    let mut program = ProgramHandle::from_source(context.handle(), &inputs.text)?;
    let (text, options, devices) = (&inputs.text, &inputs.options, &inputs.devices);
    let built = match program.build(devices, options) {
        Ok(()) => Ok(program),
        Err(error) => {
            broken_parameter_info::rebuild(context.handle(), text, options, devices, error)
        }
    };
    let accept = |program| {
        inputs.check_warnings(&program, claret_sys::CL_BUILD_PROGRAM_FAILURE)?;
        Ok(Arc::new(program))
    };
    let program = (built.and_then(accept)).or_else(|error| replace(error).map(|it| it.handle))?;
    check(&Program {
        handle: program.clone(),
        context: context.clone(),
    })?;
    if let Some(cache) = cache.filter(|cache| cache.is_writable()) {
        for (raw, binary) in program.binaries().unwrap_or_default() {
            if let Some(device) = inputs.devices.iter().find(|device| device.as_raw() == raw)
                && !binary.is_empty()
                && let Ok(log) = program.build_log(device)
            {
                cache.store(inputs, device, &super::entry::join(&log, &binary));
            }
        }
    }
    Ok(program)
}

fn load(context: &Context, inputs: &BuildInputs, cache: &ProgramCache) -> Option<ProgramHandle> {
    let entries = inputs
        .devices
        .iter()
        .map(|device| cache.load(inputs, device))
        .collect::<Option<Vec<_>>>()?;
    let (mut logs, mut binaries) = (Vec::new(), Vec::new());
    for (device, entry) in inputs.devices.iter().zip(&entries) {
        let (log, binary) = super::entry::split(entry)?;
        logs.push((device.clone(), log.to_owned()));
        binaries.push((device, binary));
    }
    // SAFETY: the cache gives only intact binaries that this user stored from the same driver.
    let mut program = unsafe { ProgramHandle::from_binaries(context.handle(), &binaries) }.ok()?;
    program.build(&inputs.devices, &inputs.options).ok()?;
    program.cached = Some(CachedBuild {
        source: inputs.text.clone(),
        options: inputs.options.to_string_lossy().into(),
        logs,
    });
    Some(program)
}
