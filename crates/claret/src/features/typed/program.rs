//! From a description to a checked kernel.

use std::cell::Cell;
use std::path::PathBuf;

use super::checks::{Checks, Comparison};
use super::description::{Description, Macro, MacroValue, Signature};
use super::instance::Built;
use super::mismatch::{Fault, refusal};
use super::review::{Review, has_several_spellings};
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

/// Everything that would keep a declaration from building, given its source as built with
/// parameter info.
pub fn find_faults(
    description: &Description,
    program: &Program,
    device: &Device,
) -> Result<Vec<Fault>> {
    let unchecked = Settings::default().unchecked(description, "", device)?;
    let mut review = Review::new(description, &unchecked, program)?;
    review.compare_types()?;
    Ok(review.faults)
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
        let program = self.build_program(&description, &unchecked, context, device)?;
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

    /// Builds the source with its checks. A program is cached only once it has passed them all.
    fn build_program(
        &self,
        description: &Description,
        unchecked: &ProgramBuilder,
        context: &Context,
        device: &Device,
    ) -> Result<Program> {
        let kernels = &description.kernels;
        let is_deferred =
            |kernel: &Signature| device.version() >= Version::V1_2 && has_several_spellings(kernel);
        let comparisons: Vec<_> = (kernels.iter())
            .map(|kernel| match is_deferred(kernel) {
                true => Comparison::Elsewhere,
                false => Comparison::Prototype,
            })
            .collect();
        let checks = Checks::of(description, &comparisons, &[]);
        let mut builder = unchecked.clone().text("declaration", &checks.text);
        // A program that generates sources must not pile them up in the context.
        if self.origin.is_none() {
            builder = builder.shared();
        }
        let checks_failed = Cell::new(false);
        let without_checks = |error: Error| {
            if checks
                .failed(error.build_log().unwrap_or_default())
                .is_empty()
            {
                return Err(error);
            }
            checks_failed.set(true);
            // A cached binary may have no argument info.
            unchecked.clone().cache(None).build(context)
        };
        builder.build_checked(context, without_checks, |program| {
            let mut review = Review::new(description, unchecked, program)?;
            let lists_agree = review.faults.is_empty();
            let is_in_doubt =
                |(index, kernel)| is_deferred(kernel) && !review.is_evidently_right(index);
            if checks_failed.get() || kernels.iter().enumerate().any(is_in_doubt) {
                review.compare_types()?;
            }
            // A driver's faulty argument info must not fail a kernel that its prototype would pass.
            let may_fit = lists_agree && !checks_failed.get();
            match review.faults.is_empty() || may_fit && review.fits_prototypes()? {
                true => Ok(()),
                false => Err(refusal(description, &review.faults)),
            }
        })
    }

    /// A builder for the source and all that it needs, without the checks.
    fn unchecked(
        &self,
        description: &Description,
        rust_name: &str,
        device: &Device,
    ) -> Result<ProgramBuilder> {
        let mut builder = Program::builder()
            .device(device)
            .text("declaration", description.prelude());
        for Macro { name, value } in &description.defines {
            if let MacroValue::Text(text) | MacroValue::Integer(text) = value {
                builder = builder.assume_defined(name, text);
            }
        }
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
