//! Compares a declaration with a source that has been built.
//!
//! A prototype is the quick way to accept a kernel, but it refuses harmless differences, such as
//! `constant const` or an enum for an integer, and it does not say which parameter is at fault. So
//! where it will not do, the compiler is asked about each parameter that argument info names.

use claret_sys as sys;

use super::actual::Actual;
use super::checks::{Checks, Comparison, Fact, Subject, place_of};
use super::description::{Declared, Description, Signature};
use super::mismatch::{self, Fault};
use super::parameter::ParameterKind;
use crate::{CType, Error, Program, ProgramBuilder, Result};

pub(super) struct Review<'a> {
    description: &'a Description,
    /// The builder of the source without any checks.
    unchecked: &'a ProgramBuilder,
    program: &'a Program,
    /// Each kernel's parameters, if the driver tells them and there are as many as declared.
    actual: Vec<Option<Vec<Actual>>>,
    pub faults: Vec<Fault>,
}

/// Whether people often give this kernel's parameters other types than its prototype would have.
pub(super) fn has_several_spellings(kernel: &Signature) -> bool {
    kernel.parameters.iter().any(|parameter| {
        let element = parameter.kind.element();
        parameter.is_constant || element.is_some_and(|ty| *ty.flatten().0 == CType::Scalar("char"))
    })
}

impl<'a> Review<'a> {
    /// Compares what needs no compiler: the kernels' names, and their parameters' number, order and
    /// kinds.
    pub fn new(
        description: &'a Description,
        unchecked: &'a ProgramBuilder,
        program: &'a Program,
    ) -> Result<Self> {
        let (mut all, mut faults) = (Vec::new(), Vec::new());
        for (index, kernel) in description.kernels.iter().enumerate() {
            let (actual, problems) = match program.kernel(&kernel.name) {
                Ok(built) => match Actual::all(&built)? {
                    Some(actual) => {
                        let problems = mismatch::of_lists(kernel, &actual);
                        (
                            Some(actual).filter(|all| all.len() == kernel.parameters.len()),
                            problems,
                        )
                    }
                    None => (None, Vec::new()),
                },
                Err(error) if error.has_status(sys::CL_INVALID_KERNEL_NAME) => {
                    (None, vec![error.to_string()])
                }
                Err(error) => return Err(error),
            };
            all.push(actual);
            faults.extend(
                problems
                    .into_iter()
                    .map(|problem| Fault::of_kernel(index, problem)),
            );
        }
        Ok(Self {
            description,
            unchecked,
            program,
            actual: all,
            faults,
        })
    }

    /// Whether argument info names the very types that are declared, and all are built in.
    pub fn is_evidently_right(&self, kernel: usize) -> bool {
        let is_same = |(declared, actual): (&Declared, &Actual)| {
            let is_built_in = match declared.kind {
                ParameterKind::Object(_) => true,
                kind => matches!(kind.element(), Some(CType::Scalar(_) | CType::Vector(..))),
            };
            is_built_in && declared.stated.is_none() && declared.c_type() == actual.c_type()
        };
        let declared = &self.description.kernels[kernel].parameters;
        (self.actual[kernel].as_ref())
            .is_some_and(|actual| declared.iter().zip(actual).all(is_same))
    }

    /// Whether the source passes with every prototype, which does not rest on argument info.
    pub fn fits_prototypes(&self) -> Result<bool> {
        let comparisons = vec![Comparison::Prototype; self.actual.len()];
        Ok(self
            .compile(&Checks::of(self.description, &comparisons, &[]))?
            .is_none())
    }

    /// Has the compiler compare every type, and adds what it refuses to the faults.
    pub fn compare_types(&mut self) -> Result<()> {
        let is_at_fault = |index| self.faults.iter().any(|fault| fault.kernel == Some(index));
        let comparisons: Vec<_> = (self.actual.iter().enumerate())
            .map(|(index, actual)| match actual {
                Some(actual) => Comparison::Parameters(actual),
                None if is_at_fault(index) => Comparison::Elsewhere,
                None => Comparison::Prototype,
            })
            .collect();
        // A pointer to an undefined struct has no size to compare, and C cannot ask whether it is
        // one without an error. Nothing is accepted until a text has compiled.
        let mut incomplete = Vec::new();
        let (mut failed, error) = loop {
            let checks = Checks::of(self.description, &comparisons, &incomplete);
            let Some(error) = self.compile(&checks)? else {
                return Ok(());
            };
            let failed = checks.failed(error.build_log().unwrap_or_default());
            let known = incomplete.len();
            incomplete.extend(failed.iter().filter_map(|claim| match claim {
                (subject @ Subject::Parameter(..), Fact::Exists) => Some(*subject),
                _ => None,
            }));
            if failed.is_empty() {
                return Err(error);
            } else if incomplete.len() == known {
                break (failed, error);
            }
        };
        // What follows from a subject's first fault, or from a missing struct, would only be noise.
        let all = failed.clone();
        failed.dedup_by_key(|claim| claim.0);
        failed.retain(|claim| match claim.0 {
            Subject::Field(layout, _) => !all.contains(&(Subject::Struct(layout), Fact::Exists)),
            _ => true,
        });
        let types = self.ask_for_field_types(&failed)?;
        for (index, claim) in failed.into_iter().enumerate() {
            let found = type_in(&types, index);
            (self.faults).push(mismatch::describe(
                self.description,
                &self.actual,
                claim,
                found,
                &error,
            ));
        }
        Ok(())
    }

    /// A log in which the compiler names the type of each field that has the wrong one.
    fn ask_for_field_types(&self, failed: &[(Subject, Fact)]) -> Result<String> {
        let mut checks = Checks::new(self.description, &[]);
        let without_questions = checks.text.len();
        for (index, claim) in failed.iter().enumerate() {
            if let (Subject::Field(layout, field), Fact::Same) = *claim {
                let sum = format!(
                    "&{} + (struct {TYPE_MARKER}{index}_*)0",
                    place_of(layout, field)
                );
                checks.add(*claim, |name| {
                    format!("typedef char {name}[sizeof({sum})];")
                });
            }
        }
        let error = match checks.text.len() > without_questions {
            true => self.compile(&checks)?,
            false => None,
        };
        Ok(error
            .as_ref()
            .and_then(Error::build_log)
            .unwrap_or_default()
            .to_owned())
    }

    /// The compiler's refusal of the source with `checks`, if there is one.
    fn compile(&self, checks: &Checks) -> Result<Option<Error>> {
        let builder = self.unchecked.clone().text("declaration", &checks.text);
        let (builder, context) = (builder.option("-w").cache(None), self.program.context());
        // Compiling alone is quicker, where the driver can do that.
        let outcome = match builder.compile(context) {
            Err(error) if error.build_log().is_none() => builder.build(context).map(drop),
            outcome => outcome.map(drop),
        };
        match outcome {
            Err(error) if error.build_log().is_none() => Err(error),
            outcome => Ok(outcome.err()),
        }
    }
}

const TYPE_MARKER: &str = "claret_type_of_";

/// Reads `int[2]` from a message such as `invalid operands ('__global int (*)[2]' and 'struct
/// MARKER *')`.
fn type_in(log: &str, index: usize) -> Option<String> {
    let marker = format!("{TYPE_MARKER}{index}_");
    let message = log
        .lines()
        .find(|line| line.contains(&marker) && line.contains("('"))?;
    let pointer = message.split_once("('")?.1.split('\'').next()?;
    let pointee = match pointer.split_once(" (*)") {
        Some((element, lengths)) => format!("{element}{lengths}"),
        None => pointer.strip_suffix('*')?.to_owned(),
    };
    // NVIDIA's compiler puts the address space after the type.
    let (before, after) = pointee.rsplit_once("__global")?;
    Some(format!("{}{after}", before.trim_end()).trim().to_owned())
}
