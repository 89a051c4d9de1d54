//! Kernels' parameters, as the driver's compiler sees them.

use std::fmt::{self, Write as _};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use claret::info::{AccessQualifier, AddressSpace, TypeQualifiers};
use claret::{Kernel, Program, ProgramBuilder, ProgramCache, Queue};
use serde::{Deserialize, Serialize};

use crate::types::{Element, Numeric};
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
    /// A C expression for the element's type.
    #[serde(skip)]
    element_type: String,
    pub reads: bool,
    pub writes: bool,
}

impl Parameter {
    fn new(given: claret::info::Parameter) -> Self {
        let has = |qualifier| given.qualifiers.contains(qualifier);
        // Drivers differ on whether the type's name repeats its qualifiers.
        let words = given
            .type_name
            .trim_end_matches(['*', ' '])
            .split_whitespace();
        let repeated = [
            "const",
            "volatile",
            "pipe",
            "read_only",
            "write_only",
            "read_write",
        ];
        let base = output::join(
            words.filter(|word| !repeated.contains(&word.trim_start_matches("__"))),
            " ",
        );
        let access = match given.access {
            AccessQualifier::WRITE_ONLY => "write_only",
            AccessQualifier::READ_WRITE => "read_write",
            _ => "read_only",
        };
        let volatile = if has(TypeQualifiers::VOLATILE) {
            "volatile "
        } else {
            ""
        };
        let constant = if has(TypeQualifiers::CONST) {
            "const "
        } else {
            ""
        };
        let is_image = given.address_space == AddressSpace::GLOBAL
            && given.access != AccessQualifier::NONE
            && !given.type_name.contains('*');
        let (kind, c_type) = match given.address_space {
            _ if has(TypeQualifiers::PIPE) => (Kind::Pipe, format!("{access} pipe {base}")),
            _ if is_image => (Kind::Image, format!("{access} {base}")),
            _ if base == "sampler_t" => (Kind::Sampler, base.clone()),
            _ if base == "queue_t" => (Kind::Queue, base.clone()),
            AddressSpace::GLOBAL => (Kind::Global, format!("global {constant}{volatile}{base}*")),
            AddressSpace::CONSTANT => (Kind::Constant, format!("constant {volatile}{base}*")),
            AddressSpace::LOCAL => (Kind::Local, format!("local {constant}{volatile}{base}*")),
            _ => (Kind::Value, base.clone()),
        };
        let (reads, writes) = match kind {
            Kind::Image | Kind::Pipe => (access != "write_only", access != "read_only"),
            _ => (true, kind == Kind::Global && constant.is_empty()),
        };
        let is_pointer = matches!(kind, Kind::Global | Kind::Constant | Kind::Local);
        let (c_type, element_type) = match is_pointer && !given.type_name.contains('*') {
            // The `*` is inside a typedef.
            true => (base.clone(), format!("__typeof__(*({base})0)")),
            false => (c_type, base.clone()),
        };
        let element = Numeric::named(&base).map_or(Element::Unknown, Element::Numeric);
        Self {
            name: given.name,
            kind,
            base,
            c_type,
            element,
            element_type,
            reads,
            writes,
        }
    }

    fn is_unresolved(&self) -> bool {
        let is_object = matches!(self.kind, Kind::Image | Kind::Sampler | Kind::Queue);
        self.element == Element::Unknown && !is_object && self.base != "void"
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.c_type.strip_suffix('*') {
            Some(target) => write!(f, "{target} *{}", self.name),
            None => write!(f, "{} {}", self.c_type, self.name),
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

/// Builds `file`, and describes its kernels in the order of their names.
///
/// Not every driver describes a cached program, so the description has a cache entry of its own.
pub fn build(
    queue: &Queue,
    builder: &ProgramBuilder,
    file: &Path,
) -> Result<(Program, Vec<Signature>)> {
    let spinner = output::progress(format!("building {}", file.display()));
    let (cache, builder) = (ProgramCache::from_env(), builder.clone().parameter_info());
    let mut program = match builder.clone().cache(cache.clone()).build(queue.context()) {
        Ok(program) => program,
        Err(error) => {
            drop(spinner);
            diagnostics::of_failure(&error)
                .iter()
                .for_each(diagnostics::Diagnostic::show);
            bail!(
                "{} does not build on {}",
                file.display(),
                queue.device().name()
            );
        }
    };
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
    let mut signatures =
        (program.kernels()?.iter().map(Signature::of)).collect::<claret::Result<Vec<_>>>()?;
    signatures.sort_by(|a, b| a.name.cmp(&b.name));
    resolve(queue, &builder, &mut signatures);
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

/// Drivers give the names of typedefs and structs. Only the compiler knows what they stand for.
fn resolve(queue: &Queue, builder: &ProgramBuilder, signatures: &mut [Signature]) {
    let parameters = signatures
        .iter_mut()
        .flat_map(|signature| &mut signature.parameters);
    let mut unresolved: Vec<_> = parameters
        .filter(|parameter| parameter.is_unresolved())
        .collect();
    let mut names: Vec<_> = unresolved
        .iter()
        .map(|parameter| parameter.element_type.clone())
        .collect();
    names.sort();
    names.dedup();
    if names.is_empty() {
        return;
    }
    // An incomplete type fails the whole probe, and should not take the others with it.
    let elements = probe(queue, builder, &names).unwrap_or_else(|_| {
        let alone = names.chunks(1).map(|name| probe(queue, builder, name));
        alone
            .map(|found| found.map_or(Element::Unknown, |found| found[0]))
            .collect()
    });
    for parameter in &mut unresolved {
        if let Ok(index) = names.binary_search(&parameter.element_type) {
            parameter.element = elements[index];
        }
    }
}

fn probe(
    queue: &Queue,
    builder: &ProgramBuilder,
    names: &[String],
) -> claret::Result<Vec<Element>> {
    let device = queue.device();
    let candidates: Vec<_> = Numeric::all()
        .filter(|numeric| match numeric.scalar.c_name() {
            "half" => numeric.lanes == 1 || device.has_extension("cl_khr_fp16"),
            "double" => device.has_f64(),
            _ => true,
        })
        .collect();
    let mut source = String::from("kernel void claret_probe(global uint *claret_found) {\n");
    for name in names {
        let _ = write!(
            source,
            "*claret_found++ = sizeof({name});\n*claret_found++ = "
        );
        for (index, candidate) in candidates.iter().enumerate() {
            let _ = write!(
                source,
                "__builtin_types_compatible_p({name}, {candidate}) ? {index} : "
            );
        }
        source += "~0u;\n";
    }
    let program = builder
        .clone()
        .text("probe.cl", source + "}")
        .option("-w")
        .build(queue.context())?;
    let mut found = queue.zeroed::<u32>(2 * names.len())?;
    // SAFETY: the one item writes two numbers for each name.
    unsafe {
        program
            .kernel("claret_probe")?
            .launch(queue, 1, (&mut found,))
    }?;
    let element = |pair: &[u32]| match (pair[0], candidates.get(pair[1] as usize)) {
        (_, Some(&numeric)) => Element::Numeric(numeric),
        (0, None) => Element::Unknown,
        (size, None) => Element::Opaque(size as usize),
    };
    Ok(queue.download(&found)?.chunks(2).map(element).collect())
}
