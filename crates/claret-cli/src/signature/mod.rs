//! Kernels' parameters, as the driver's compiler sees them.

mod outline;
mod probe;
mod resolve;

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use claret::typed::__private::{Actual, is_image_type};
use claret::{CompilerBug, Kernel, Program, ProgramBuilder, ProgramCache, Queue};
use serde::{Deserialize, Serialize};

use crate::types::{Element, Inner, Numeric, Struct, Type};
use crate::{diagnostics, output};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Value,
    Global,
    Constant,
    Local,
    Image,
    Sampler,
    Pipe,
    Queue,
}

#[derive(Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    /// The type without qualifiers or `*`, such as `float` or `image2d_t`.
    pub base: String,
    /// The whole type, such as `global const float*`.
    pub c_type: String,
    pub element: Element,
    /// The type of the value or of what it points to, of which `element` is a summary.
    pub ty: Type,
    /// A C expression that has that type.
    #[serde(skip)]
    place: String,
    pub reads: bool,
    pub writes: bool,
    /// Whether it is a value that the device [misreads](CompilerBug::MisreadsPackedArguments).
    pub is_misread: bool,
}

impl Parameter {
    fn new(mut given: claret::info::Parameter) -> Self {
        // PoCL renames whatever is called like a built-in, and does so again when it reads the name.
        let words = given
            .type_name
            .split(' ')
            .map(|word| word.strip_prefix("_cl_").unwrap_or(word));
        given.type_name = output::join(words, " ");
        let actual = Actual::new(given);
        let kind = match (actual.qualifier, actual.base.as_str()) {
            _ if actual.is_pipe => Kind::Pipe,
            (_, "sampler_t") => Kind::Sampler,
            (_, "queue_t") => Kind::Queue,
            ("__global", _) => Kind::Global,
            ("__constant", _) => Kind::Constant,
            ("__local", _) => Kind::Local,
            ("", _) => Kind::Value,
            _ => Kind::Image,
        };
        let (reads, writes) = match actual.qualifier {
            "__write_only" => (false, true),
            "__read_write" => (true, true),
            _ => (true, kind == Kind::Global && !actual.is_const),
        };
        let qualifiers = [
            "global",
            "constant",
            "local",
            "read_only",
            "write_only",
            "read_write",
        ];
        let shorten = |text: String, word: &&str| text.replace(&format!("__{word}"), word);
        let mut parameter = Self {
            kind,
            c_type: qualifiers.iter().fold(actual.c_type(), shorten),
            place: actual.place(),
            name: actual.name,
            base: actual.base,
            element: Element::Unknown,
            ty: Type::default(),
            reads,
            writes,
            is_misread: false,
        };
        if let Some(numeric) = Numeric::named(&parameter.base) {
            parameter.set_type(Type {
                inner: Inner::Numeric(numeric),
                ..Type::default()
            });
        }
        parameter
    }

    fn set_type(&mut self, ty: Type) {
        (self.element, self.ty) = (ty.element(), ty);
    }

    /// Notes that the type is a typedef of the built-in `name`.
    fn set_object(&mut self, name: &str) {
        name.clone_into(&mut self.base);
        self.kind = match name {
            "sampler_t" => Kind::Sampler,
            "queue_t" => Kind::Queue,
            _ => Kind::Image,
        };
    }

    /// The access qualifier of an image or a pipe.
    pub fn qualifier(&self) -> &'static str {
        match (self.kind, self.reads, self.writes) {
            (Kind::Image | Kind::Pipe, true, true) => "__read_write",
            (Kind::Image | Kind::Pipe, true, false) => "__read_only",
            (Kind::Image | Kind::Pipe, false, _) => "__write_only",
            _ => "",
        }
    }

    fn is_unresolved(&self) -> bool {
        match self.kind {
            Kind::Sampler | Kind::Queue => false,
            Kind::Image => !is_image_type(&self.base),
            _ => self.element == Element::Unknown && self.base != "void",
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, c_type, .. } = self;
        match (c_type.strip_suffix('*'), c_type.split_once("(*)")) {
            (Some(target), _) => write!(f, "{target} *{name}"),
            (None, Some((element, lengths))) => write!(f, "{element} (*{name}){lengths}"),
            (None, None) => write!(f, "{c_type} {name}"),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

impl Signature {
    pub fn of(kernel: &Kernel) -> claret::Result<Self> {
        let parameters = kernel
            .parameters()?
            .into_iter()
            .map(Parameter::new)
            .collect();
        Ok(Self {
            name: kernel.name().into(),
            parameters,
        })
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({})", self.name, output::join(&self.parameters, ", "))
    }
}

/// Builds `file`, and shows the compiler's errors if it has any.
pub fn compile(queue: &Queue, builder: &ProgramBuilder, file: &Path) -> Result<Program> {
    let spinner = output::progress(format!("building {}", file.display()));
    builder.build(queue.context()).or_else(|error| {
        drop(spinner);
        diagnostics::of_failure(&error)
            .iter()
            .for_each(diagnostics::Diagnostic::show);
        bail!(
            "{} does not build on {}",
            file.display(),
            queue.device().name()
        )
    })
}

/// The kernels of a program that `builder` has just compiled, in the order of their names. With
/// `with_structs`, also the structs that they take.
pub fn describe(
    queue: &Queue,
    builder: &ProgramBuilder,
    program: &Program,
    with_structs: bool,
) -> Result<(Vec<Signature>, BTreeMap<String, Struct>)> {
    let _spinner = output::progress("reading the parameters' types".into());
    let mut signatures =
        (program.kernels()?.iter().map(Signature::of)).collect::<claret::Result<Vec<_>>>()?;
    signatures.sort_by(|a, b| a.name.cmp(&b.name));
    let structs = resolve::resolve(
        queue,
        builder,
        &program.source()?,
        &mut signatures,
        with_structs,
    )
    .context("cannot ask the compiler about the parameters' types")?;
    Ok((signatures, structs))
}

/// Builds `file`, and describes its kernels.
///
/// Not every driver describes a cached program, so the description has a cache entry of its own.
pub fn build(
    queue: &Queue,
    builder: &ProgramBuilder,
    file: &Path,
) -> Result<(Program, Vec<Signature>)> {
    let (cache, builder) = (ProgramCache::from_env(), builder.clone().parameter_info());
    let mut program = compile(queue, &builder.clone().cache(cache.clone()), file)?;
    let entry = cache
        .map(|cache| entry_path(&cache, &program, queue))
        .transpose()?;
    // A cache that served the program is known to be this user's own.
    if program.is_from_cache() {
        let stored = entry.as_ref().and_then(|entry| std::fs::read(entry).ok());
        if let Some(signatures) = stored.and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok((program, signatures));
        }
        program = builder.build(queue.context())?;
    }
    let may_misread = (queue.device()).has_compiler_bug(CompilerBug::MisreadsPackedArguments);
    let (mut signatures, structs) = describe(queue, &builder, &program, may_misread)?;
    for parameter in signatures.iter_mut().flat_map(|one| &mut one.parameters) {
        parameter.is_misread =
            parameter.kind == Kind::Value && !parameter.ty.is_aligned_at(0, &structs);
    }
    if let Some(entry) = entry {
        // A cache that cannot be written only costs a build.
        let _ = store(&entry, &signatures);
    }
    Ok((program, signatures))
}

fn entry_path(cache: &ProgramCache, program: &Program, queue: &Queue) -> Result<PathBuf> {
    let device = queue.device();
    let key = serde_json::to_vec(&[
        env!("CARGO_PKG_VERSION"),
        device.name(),
        device.driver_version(),
        &program.build_options(device)?,
        &program.source()?,
    ])?;
    let hash = xxhash_rust::xxh3::xxh3_128(&key);
    Ok(cache.folder().join(format!("{hash:032x}.kernels.claret")))
}

fn store(entry: &Path, signatures: &[Signature]) -> Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(entry.with_file_name(""))?;
    draft.write_all(&serde_json::to_vec(signatures)?)?;
    draft.persist(entry)?;
    Ok(())
}
