//! From a description to a checked kernel.

use std::path::PathBuf;

use super::checks::Checks;
use super::description::Description;
use super::instance::Built;
use super::mismatch;
use crate::{Context, Device, Error, ErrorKind, Program, ProgramBuilder, Result, Version};

/// What a builder changes about a declaration, other than its defines.
#[derive(Clone, Default)]
pub(super) struct Settings {
    pub origin: Option<Origin>,
    pub include_dirs: Vec<PathBuf>,
    pub name: Option<String>,
    pub options: Vec<String>,
}

#[derive(Clone)]
pub(super) enum Origin {
    Text { name: String, text: String },
    File(PathBuf),
}

impl Settings {
    /// Builds the kernel that Rust calls `rust_name`.
    pub fn build(
        &self,
        mut description: Description,
        rust_name: &str,
        context: &Context,
        device: &Device,
    ) -> Result<Built> {
        if let Some(name) = &self.name {
            let is_identifier = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_identifier {
                return Err(Error::invalid(format!(
                    "the kernel name {name:?} is not a C identifier"
                )));
            }
            description
                .kernels
                .retain(|kernel| kernel.rust_name == rust_name);
            description
                .kernels
                .iter_mut()
                .for_each(|kernel| kernel.name.clone_from(name));
        }
        let unchecked = self.unchecked(&description, rust_name, device)?;
        let checks = Checks::of(&description);
        let mut builder = unchecked.clone().text("declaration", &checks.text);
        // A program that generates sources must not pile them up in the context.
        if self.origin.is_none() {
            builder = builder.shared();
        }
        let program = builder.build_checked(context, |program| {
            mismatch::check_built(&description, program)
        });
        let program = program.map_err(|error| match error.build_log() {
            Some(log) => {
                let failure = checks.failed(log).next();
                let cause = mismatch::explain(&description, failure, &unchecked, context);
                cause.unwrap_or(error)
            }
            None => error,
        })?;
        let own = description
            .kernels
            .iter()
            .find(|kernel| kernel.rust_name == rust_name);
        let kernel = program.kernel(own.map_or(rust_name, |kernel| &kernel.name))?;
        if let Some(own) = own {
            kernel.name_parameters(own.parameters.iter().map(|parameter| parameter.name));
        }
        Built::new(kernel, device)
    }

    /// A builder for the source and all that it needs, without the checks.
    fn unchecked(
        &self,
        description: &Description,
        rust_name: &str,
        device: &Device,
    ) -> Result<ProgramBuilder> {
        let builder = Program::builder()
            .device(device)
            .text("declaration", description.prelude());
        let builder = match (&self.origin, description.source) {
            (Some(Origin::Text { name, text }), _) => builder.text(name, text),
            (Some(Origin::File(path)), _) => builder.file(path),
            (None, Some(text)) => builder.text("source", text),
            (None, None) => {
                let message = format!(
                    "kernel `{rust_name}` has no source; give its builder a `text` or a `file`"
                );
                return Err(Error::new(ErrorKind::InvalidInput, message));
            }
        };
        let has_argument_info = device.version() >= Version::V1_2;
        let options = (description.options.iter().copied())
            .chain(self.options.iter().map(String::as_str))
            .chain(has_argument_info.then_some("-cl-kernel-arg-info"));
        let builder = options.fold(builder, ProgramBuilder::option);
        Ok(self
            .include_dirs
            .iter()
            .fold(builder, ProgramBuilder::include_dir))
    }
}
