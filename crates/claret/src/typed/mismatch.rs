//! Compares a declaration with the driver's argument info: for what a prototype cannot check, and
//! to name the parameter behind a compiler's bare "conflicting types".

use claret_sys as sys;

use super::checks::{Checks, Subject};
use super::description::{Declared, Description, Signature};
use super::parameter::ParameterKind;
use crate::info::{self, AccessQualifier, AddressSpace, TypeQualifiers};
use crate::{Context, Error, ErrorKind, Kernel, Program, ProgramBuilder, Result};

/// A parameter as the source has it.
struct Actual {
    name: String,
    /// Such as `float*` or `image2d_t`, with typedefs left as they are.
    type_name: String,
    /// The address space or access qualifier, which is empty for a plain value.
    qualifier: &'static str,
    is_const: bool,
    is_volatile: bool,
    is_pipe: bool,
}

impl Actual {
    /// The kernel's parameters, or `None` from a driver that does not tell them.
    fn all(kernel: &Kernel) -> Result<Option<Vec<Self>>> {
        match kernel.parameters() {
            Ok(parameters) => Ok(Some(parameters.into_iter().map(Self::new).collect())),
            Err(error) if error.kind() == ErrorKind::Unsupported => Ok(None),
            Err(error) if error.has_status(sys::CL_KERNEL_ARG_INFO_NOT_AVAILABLE) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn new(parameter: info::Parameter) -> Self {
        let has = |qualifier| parameter.qualifiers.contains(qualifier);
        let is_pipe = has(TypeQualifiers::PIPE);
        let has_access = is_pipe || parameter.type_name.starts_with("image");
        let qualifier = match (parameter.access, parameter.address_space) {
            (AccessQualifier::READ_ONLY, _) if has_access => "__read_only",
            (AccessQualifier::WRITE_ONLY, _) if has_access => "__write_only",
            (AccessQualifier::READ_WRITE, _) if has_access => "__read_write",
            (_, AddressSpace::GLOBAL) => "__global",
            (_, AddressSpace::CONSTANT) => "__constant",
            (_, AddressSpace::LOCAL) => "__local",
            _ => "",
        };
        Self {
            qualifier,
            // Drivers call all constant memory `const`, whether the source does or not.
            is_const: has(TypeQualifiers::CONST) && matches!(qualifier, "__global" | "__local"),
            is_volatile: has(TypeQualifiers::VOLATILE),
            is_pipe,
            name: parameter.name,
            type_name: parameter.type_name,
        }
    }

    fn c_type(&self) -> String {
        let word = |is_there, word| if is_there { word } else { "" };
        let (constness, volatility) = (
            word(self.is_const, "const"),
            word(self.is_volatile, "volatile"),
        );
        let words = [
            self.qualifier,
            constness,
            volatility,
            word(self.is_pipe, "pipe"),
            &self.type_name,
        ];
        words
            .into_iter()
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Whether the driver would take an argument of this kind for what it is.
    fn accepts(&self, kind: ParameterKind) -> bool {
        match kind {
            ParameterKind::Value(_) => self.qualifier.is_empty() && self.type_name != "sampler_t",
            ParameterKind::Global(_) | ParameterKind::GlobalMut(_) => {
                matches!(self.qualifier, "__global" | "__constant")
            }
            ParameterKind::Atomic(_) => self.qualifier == "__global",
            ParameterKind::Local(_) => self.qualifier == "__local",
            ParameterKind::Object(_) | ParameterKind::Pipe(..) => !self.type_name.ends_with('*'),
        }
    }
}

fn refusal(kernel: &Signature, problem: String) -> Error {
    let message = format!(
        "kernel `{}` does not match its declaration: {problem}",
        kernel.name
    );
    Error::new(ErrorKind::Build, message)
}

/// The checks on a program whose prototypes have compiled, before it may be cached.
pub(super) fn check_built(description: &Description, program: &Program) -> Result<()> {
    for kernel in &description.kernels {
        let built = find(program, kernel)?;
        let Some(actual) = Actual::all(&built)? else {
            continue;
        };
        check_order(kernel, &actual)?;
        let mut pairs = kernel.parameters.iter().zip(&actual);
        if let Some((declared, actual)) =
            pairs.find(|(d, a)| d.stated.is_some() && !a.accepts(d.kind))
        {
            let (
                Declared {
                    name, rust_type, ..
                },
                c_type,
            ) = (declared, actual.c_type());
            return Err(refusal(
                kernel,
                format!(
                    "parameter `{name}` is `{rust_type}`, which cannot be passed as `{c_type}`"
                ),
            ));
        }
    }
    Ok(())
}

fn find(program: &Program, kernel: &Signature) -> Result<Kernel> {
    program.kernel(&kernel.name).map_err(|error| {
        match error.has_status(sys::CL_INVALID_KERNEL_NAME) {
            true => refusal(kernel, error.to_string()),
            false => error,
        }
    })
}

/// Names need not agree, but a name that both sides use must be in the same place.
fn check_order(kernel: &Signature, actual: &[Actual]) -> Result<()> {
    for (here, Declared { name, .. }) in kernel.parameters.iter().enumerate() {
        if let Some(there) = actual
            .iter()
            .position(|actual| actual.name == *name)
            .filter(|&there| there != here)
        {
            let (here, there) = (here + 1, there + 1);
            return Err(refusal(
                kernel,
                format!("`{name}` is parameter {here} in Rust, but {there} in the source"),
            ));
        }
    }
    Ok(())
}

/// Finds out why a build with the checks failed, given the first check that the log blames. `None`
/// means that the compiler's own words are the best there is.
pub(super) fn explain(
    description: &Description,
    failure: Option<&Subject>,
    unchecked: &ProgramBuilder,
    context: &Context,
) -> Option<Error> {
    // A cached binary may have no argument info.
    let unchecked = unchecked.clone().cache(None);
    let failure = failure?;
    let program = match unchecked.build(context) {
        Ok(program) => program,
        Err(error) => return Some(error),
    };
    match failure {
        Subject::Fact(problem) => {
            let message = format!("the source does not match its declaration: {problem}");
            Some(Error::new(ErrorKind::Build, message))
        }
        Subject::Kernel(index) => {
            let kernel = &description.kernels[*index];
            let actual = match find(&program, kernel) {
                Ok(built) => Actual::all(&built).ok()??,
                Err(error) => return Some(error),
            };
            let problem = check_count(kernel, &actual)
                .and_then(|()| check_order(kernel, &actual))
                .err();
            problem.or_else(|| blame_type(description, kernel, &actual, unchecked, context))
        }
    }
}

fn check_count(kernel: &Signature, actual: &[Actual]) -> Result<()> {
    if kernel.parameters.len() == actual.len() {
        return Ok(());
    }
    let list = |names: Vec<&str>| match names[..] {
        [] => "no parameters".to_owned(),
        [only] => format!("1 parameter (`{only}`)"),
        _ => format!("{} parameters (`{}`)", names.len(), names.join("`, `")),
    };
    let in_rust = list(kernel.parameters.iter().map(|p| p.name).collect());
    let in_source = list(actual.iter().map(|p| p.name.as_str()).collect());
    Err(refusal(
        kernel,
        format!("the source has {in_source}, but Rust passes {in_rust}"),
    ))
}

/// Has the compiler compare each parameter's two types, since only it can see through typedefs.
fn blame_type(
    description: &Description,
    kernel: &Signature,
    actual: &[Actual],
    unchecked: ProgramBuilder,
    context: &Context,
) -> Option<Error> {
    let mut probes = Checks::new(description);
    // Drivers name a pointer to an array in a form that is not C.
    for pair in kernel
        .parameters
        .iter()
        .zip(actual)
        .filter(|(_, actual)| !actual.type_name.contains("]*"))
    {
        let (declared, actual) = (pair.0.c_type(), pair.1.c_type());
        let declared = if pair.1.qualifier == "__constant" {
            declared.replace("const ", "")
        } else {
            declared
        };
        probes.add(pair, |name| {
            format!("void {name}({declared}); void {name}({actual});")
        });
    }
    let failure = unchecked
        .text("declaration", &probes.text)
        .build(context)
        .err();
    let log = failure
        .as_ref()
        .and_then(Error::build_log)
        .unwrap_or_default();
    if let Some((declared, actual)) = probes.failed(log).next() {
        let (
            Declared {
                name, rust_type, ..
            },
            expected,
            found,
        ) = (declared, declared.c_type(), actual.c_type());
        let advice = advice(declared, actual);
        let problem = format!(
            "parameter `{name}` is `{rust_type}`, so `{expected}`, but the source has `{found}`{advice}"
        );
        return Some(refusal(kernel, problem));
    }
    // What is left is what argument info does not show.
    let suspects = kernel.parameters.iter().zip(actual).filter_map(|(declared, actual)| {
        let (name, ty) = (declared.name, &actual.type_name);
        if actual.qualifier == "__constant" {
            Some(format!("if the source makes `{name}` both constant and const, declare it `as \"__constant const {ty}\"`"))
        } else {
            ty.contains("]*").then(|| format!("`{name}` is `{}` in Rust and `{ty}` in the source", declared.c_type()))
        }
    });
    let suspects: Vec<_> = suspects.collect();
    (!suspects.is_empty()).then(|| refusal(kernel, suspects.join("; ")))
}

fn advice(declared: &Declared, actual: &Actual) -> String {
    let state = format!("add `as \"{}\"`", actual.c_type());
    match (declared.kind, actual.qualifier) {
        _ if declared.stated.is_some() => String::new(),
        (ParameterKind::Global(_), "__constant") if !declared.is_constant => {
            "; mark it `#[constant]`".to_owned()
        }
        (ParameterKind::Global(_), "__global") if !actual.is_const => {
            format!("; make it `&mut`, or if the kernel only reads it, {state}")
        }
        (ParameterKind::GlobalMut(_), "__global") if actual.is_const => {
            "; the kernel only reads it, so drop the `mut`".to_owned()
        }
        // Stating the type would let callers pass an image that kernels may only write.
        (_, "__read_write") => "; declare it as an `image::ReadWrite`".to_owned(),
        _ if actual.is_volatile => format!("; {state}"),
        _ => String::new(),
    }
}
