//! `claret bind`.

mod kernel;
mod names;
mod structs;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use claret::typed::__private::{Description, Fault, find_faults};
use claret_source::{Options, Reader};

use crate::options::{BuildOptions, DeviceChoice};
use crate::output;
use crate::signature::{self, Signature};
use crate::types::Struct;
use names::Items;
use structs::Structs;

/// Print the `kernels!` declaration of a file, and its structs
#[derive(clap::Args)]
#[command(after_help = "Examples, from the folder of Cargo.toml:
  claret bind src/blur.cl -D RADIUS=3 > src/blur.rs
  claret bind src/blur.cl --options \"-I include -D RADIUS=3 -cl-mad-enable\"

No kernel is marked `safe`: that is its author's promise.")]
pub struct Bind {
    /// An OpenCL C file
    file: PathBuf,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    device: DeviceChoice,
}

/// What stands before a block's kernels.
struct Head {
    attributes: String,
    /// The source as `kernels!` will embed it.
    source: &'static str,
    defines: Vec<(&'static str, String)>,
    options: &'static str,
}

/// A declaration that is yet to be checked.
struct Draft {
    structs: String,
    kernels: String,
    description: Description,
    /// The index among the file's kernels of each that is declared.
    declared: Vec<usize>,
}

impl Bind {
    pub fn execute(self) -> Result<()> {
        let (queue, file) = (self.device.queue()?, &self.file);
        let builder = self.build.builder(file).parameter_info();
        let program = signature::compile(&queue, &builder, file)?;
        let (signatures, mut layouts) = signature::describe(&queue, &builder, &program, true)?;
        ensure!(!signatures.is_empty(), "{} has no kernel", file.display());

        let head = self.head()?;
        let spinner = output::progress("checking the declaration".into());
        let refusal = |signature| {
            kernel::check(signature)
                .err()
                .map(|error| error.to_string())
        };
        let mut refusals: Vec<_> = signatures.iter().map(refusal).collect();
        // Each round gives up a struct's fields or a kernel, until the compiler accepts the rest.
        let draft = loop {
            let draft = Draft::new(&head, &signatures, &refusals, &layouts);
            let faults = find_faults(&draft.description, &program, queue.device())
                .with_context(|| format!("`kernels!` cannot build {}", file.display()))?;
            if faults.is_empty() {
                break draft;
            }
            for Fault {
                kernel,
                in_struct,
                problem,
            } in faults
            {
                match (in_struct, kernel) {
                    (Some(name), _) => drop(layouts.remove(name)),
                    (None, Some(index)) => {
                        // What follows a `;` is advice for whoever wrote the declaration.
                        let cause = problem.split("; ").next().map(str::to_owned);
                        refusals[draft.declared[index]] = cause;
                    }
                    (None, None) => bail!("`kernels!` cannot build {}: {problem}", file.display()),
                }
            }
        };
        drop(spinner);
        for (signature, refusal) in signatures.iter().zip(&refusals) {
            if let Some(reason) = refusal {
                output::warn(format_args!(
                    "`{}` is not declared: {reason}",
                    signature.name
                ));
            }
        }
        output::print(&format!(
            "{}claret::kernels! {{\n{}    unsafe extern {:?} {{\n{}    }}\n}}\n",
            draft.structs,
            head.attributes,
            file.to_string_lossy(),
            draft.kernels
        ))
    }

    fn head(&self) -> Result<Head> {
        let Options {
            include_dirs,
            mut defines,
            others: mut words,
        } = claret_source::split_options(&self.build.options.join(" "))?;
        let folders = self.build.include_dirs.iter().chain(&include_dirs);
        defines.extend(
            (self.build.defines()).map(|(name, value)| (name.to_owned(), Some(value.to_owned()))),
        );

        let (mut attributes, mut reader, mut kept) =
            (String::new(), Reader::new().embedding(), Vec::new());
        // Compilers pass over a folder that is not there, and `kernels!` does not.
        for folder in folders.filter(|folder| folder.is_dir()) {
            writeln!(
                attributes,
                "    #[include_dir({:?})]",
                folder.to_string_lossy()
            )?;
            reader = reader.include_dir(folder);
        }
        for (name, value) in claret_source::last_definitions(defines) {
            let Some(value) = value else {
                words.push(format!("-U{name}"));
                continue;
            };
            match name
                .split(['(', ',', ')'])
                .all(|word| word.is_empty() || names::is_identifier(word))
            {
                true => writeln!(attributes, "    #[define({name} = {value:?})]")?,
                false => writeln!(attributes, "    #[define({name:?} = {value:?})]")?,
            }
            reader = reader.assume_defined(&name, &value);
            kept.push((&*name.leak(), value));
        }
        let options = words.join(" ").leak();
        if !options.is_empty() {
            writeln!(attributes, "    #[option({options:?})]")?;
        }
        let source = reader.read_file(&self.file)?.text().to_owned().leak();
        Ok(Head {
            attributes,
            source,
            defines: kept,
            options,
        })
    }
}

impl Draft {
    fn new(
        head: &Head,
        signatures: &[Signature],
        refusals: &[Option<String>],
        layouts: &BTreeMap<String, Struct>,
    ) -> Self {
        let mut description = Description::new(Some(head.source));
        description.option(head.options);
        for (name, value) in &head.defines {
            description.define_text(name, value);
        }
        let mut items = Items::default();
        let names: Vec<_> = signatures
            .iter()
            .map(|signature| items.kernel(&signature.name))
            .collect();
        let mut structs = Structs::new(layouts, &mut items);
        let (mut paragraphs, mut declared) = (Vec::new(), Vec::new());
        for (index, signature) in signatures.iter().enumerate() {
            let lines = match &refusals[index] {
                Some(reason) => {
                    let comment = format!("`{signature}` is not declared:\n{reason}");
                    comment.lines().map(|line| format!("// {line}")).collect()
                }
                None => {
                    declared.push(index);
                    kernel::declare(signature, &names[index], &mut structs, &mut description)
                }
            };
            paragraphs.push(String::from_iter(
                lines.iter().map(|line| format!("        {line}\n")),
            ));
        }
        Self {
            structs: structs.definitions,
            kernels: paragraphs.join("\n"),
            description,
            declared,
        }
    }
}
