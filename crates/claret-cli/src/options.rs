//! Options that several commands share.

use std::path::{Path, PathBuf};

use claret::{Context, Device, Program, ProgramBuilder, Queue, Selector};

#[derive(clap::Args)]
pub struct DeviceChoice {
    /// gpu, cpu, an index from `claret info`, part of a name, a UUID or a PCI address
    /// [default: CLARET_DEVICE, or the best device]
    #[arg(short, long)]
    pub device: Option<String>,
}

impl DeviceChoice {
    pub fn selector(&self) -> Selector<'static> {
        match &self.device {
            Some(pattern) => Device::select().matching(pattern),
            None => Device::select(),
        }
    }

    /// A queue that times its commands.
    pub fn queue(&self) -> claret::Result<Queue> {
        let context = Context::new(&self.selector().best()?)?;
        Queue::builder(&context).profiling().build()
    }
}

#[derive(clap::Args)]
pub struct BuildOptions {
    /// Look for headers in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include_dirs: Vec<PathBuf>,
    /// Define a macro, as 1 if it has no value
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Give the compiler an option, or a string of them such as "-I include -cl-std=CL3.0"
    #[arg(
        long = "option",
        visible_alias = "options",
        value_name = "OPTIONS",
        allow_hyphen_values = true
    )]
    pub options: Vec<String>,
}

impl BuildOptions {
    pub fn defines(&self) -> impl Iterator<Item = (&str, &str)> {
        (self.defines.iter()).map(|define| define.split_once('=').unwrap_or((define, "1")))
    }

    pub fn builder(&self, file: &Path) -> ProgramBuilder {
        let builder = Program::builder().file(file);
        let builder = (self.include_dirs.iter()).fold(builder, ProgramBuilder::include_dir);
        let builder = self.options.iter().fold(builder, ProgramBuilder::option);
        (self.defines()).fold(builder, |builder, (name, value)| {
            builder.define(name, value)
        })
    }
}
