//! The OpenCL C that goes after a source, and compiles only if the source fits its declaration.
//!
//! The driver's compiler does the comparing, so typedefs and macros are seen through, and a cached
//! binary has passed every check that is in its key.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::actual::Actual;
use super::description::{Declared, Description, Macro, MacroValue, Signature};
use super::parameter::ParameterKind;
use crate::{CField, CStruct, CType};

/// The source may have turned off the extensions that its own types need.
const EXTENSIONS: [&str; 3] = ["cl_khr_fp16", "cl_khr_fp64", "cl_khr_3d_image_writes"];

/// C++ subtracts only pointers to the same type, and overlooks `const` and `volatile`. A mismatch
/// there is a compile error, and not a false condition, so only one type can be tried.
const MACROS: &str = "\
#undef const
#ifdef __cplusplus
#define CLARET_SAME(A, B) __is_same(void(A), void(B))
#define CLARET_HAS(place, T) (sizeof(&place - (__global T*)0) > 0)
#define CLARET_MAY_HAVE(place, T) 0
#define CLARET_IS_POINTER(place) __is_pointer(__typeof__(place))
#else
#define CLARET_SAME(A, B) __builtin_types_compatible_p(void(A), void(B))
#define CLARET_HAS(place, T) __builtin_types_compatible_p(__typeof__(place), T)
#define CLARET_MAY_HAVE CLARET_HAS
#define CLARET_IS_POINTER(place) \\
    (__builtin_classify_type(place) == 5 && CLARET_HAS(place, __typeof__(((void)0, place))))
#endif
enum claret_enum { CLARET_ENUM };
";

const MARKER: &str = "claret_check_";

/// Lines of C, each of which a failed build can be traced to.
pub(super) struct Checks {
    pub text: String,
    claims: Vec<(Subject, Fact)>,
}

/// What a check is about. Defines, kernels and parameters go by their indices.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Define(usize),
    Kernel(usize),
    Parameter(usize, usize),
    Struct(&'static CStruct),
    Field(&'static CStruct, &'static CField),
}

/// What a check says of its subject.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fact {
    /// The source has it. For a parameter, that is the definition of what it points to.
    Exists,
    /// It has the declared type, or for a define the declared value.
    Same,
    IsPlainData,
    Offset,
    Size,
    Alignment,
}

/// How a kernel's parameters are compared.
#[derive(Clone, Copy)]
pub(super) enum Comparison<'a> {
    /// All at once, by a prototype. That needs no argument info, and allows for no difference.
    Prototype,
    /// One by one, with the types that argument info names.
    Parameters(&'a [Actual]),
    /// Not in this text.
    Elsewhere,
}

impl Checks {
    /// The checks of a description. Sizes are not compared for the parameters in `incomplete`.
    pub fn of(
        description: &Description,
        comparisons: &[Comparison<'_>],
        incomplete: &[Subject],
    ) -> Self {
        let mut checks = Self::new(description, comparisons);
        for (index, define) in description.defines.iter().enumerate() {
            checks.add_define(Subject::Define(index), define);
        }
        for ty in description.type_parts(|parameter| parameter.stated.is_none()) {
            if let CType::Struct(layout) = ty {
                checks.add_struct(layout);
            }
        }
        for (index, (kernel, comparison)) in description.kernels.iter().zip(comparisons).enumerate()
        {
            match comparison {
                Comparison::Prototype => {
                    checks.add((Subject::Kernel(index), Fact::Same), |_| prototype(kernel))
                }
                // The declaration is part of the cache's key all the same.
                _ => _ = writeln!(checks.text, "#if 0\n{}\n#endif", prototype(kernel)),
            }
            for (position, parameter) in kernel.parameters.iter().enumerate() {
                let subject = Subject::Parameter(index, position);
                if let Comparison::Parameters(actual) = comparison {
                    checks.assert(
                        (subject, Fact::Same),
                        &agreement(parameter, &actual[position]),
                    );
                }
                checks.add_stated_value(subject, parameter);
                if !incomplete.contains(&subject) {
                    checks.add_stated_size(subject, parameter);
                }
            }
        }
        checks
    }

    /// Starts by clearing any macro that would make one type pass for another.
    pub fn new(description: &Description, comparisons: &[Comparison<'_>]) -> Self {
        let mut names = BTreeSet::new();
        for ty in description.type_parts(|_| true) {
            if let CType::Scalar(_) | CType::Vector(..) = ty {
                names.insert(ty.to_string());
            }
        }
        for comparison in comparisons {
            if let Comparison::Parameters(actual) = comparison {
                let words = actual
                    .iter()
                    .flat_map(|one| one.base.split(|c: char| !c.is_alphanumeric() && c != '_'));
                let is_name = |word: &&str| {
                    word.starts_with(|c: char| !c.is_ascii_digit()) && !word.starts_with("__")
                };
                names.extend(words.filter(is_name).map(str::to_owned));
            }
        }
        let mut text = MACROS.to_owned();
        for name in names {
            let _ = writeln!(text, "#undef {name}");
        }
        for name in EXTENSIONS {
            text += &crate::base::c_type::enable_extension(name);
        }
        Self {
            text,
            claims: Vec::new(),
        }
    }

    /// Adds one line, made from a name that is unique to it.
    pub fn add(&mut self, claim: (Subject, Fact), line: impl FnOnce(&str) -> String) {
        // Some compilers name the file of an error, and others only quote its line.
        let marker = format!("{MARKER}{}_", self.claims.len());
        let _ = writeln!(
            self.text,
            "#line 1 \"{marker}\"\n/* {marker} */ {}",
            line(&marker)
        );
        self.claims.push(claim);
    }

    /// The claims of the lines that a build's log complains of, in order.
    pub fn failed(&self, log: &str) -> Vec<(Subject, Fact)> {
        let number = |after: &str| after.split_once('_')?.0.parse().ok();
        let numbers: BTreeSet<usize> = log.split(MARKER).skip(1).filter_map(number).collect();
        let claims = numbers
            .into_iter()
            .filter_map(|number| self.claims.get(number));
        claims.copied().collect()
    }

    fn assert(&mut self, claim: (Subject, Fact), condition: &str) {
        self.add(claim, |name| {
            format!("typedef char {name}[({condition}) ? 1 : -1];")
        });
    }

    /// The declaration's conditions and shape rest on the value, so the source must not change it.
    fn add_define(&mut self, subject: Subject, Macro { name, value }: &Macro) {
        if let MacroValue::Integer(value) = value {
            let _ = writeln!(self.text, "#ifdef {name}");
            self.assert((subject, Fact::Same), &format!("({name}) == {value}"));
            self.text += "#endif\n";
        }
    }

    fn add_struct(&mut self, layout: &'static CStruct) {
        let CStruct { name, size, .. } = layout;
        let whole = Subject::Struct(layout);
        self.assert((whole, Fact::Exists), &format!("sizeof({name}) > 0"));
        for field in layout.fields.iter().filter(|field| !field.is_padding) {
            let (subject, place) = (Subject::Field(layout, field), place_of(layout, field));
            self.assert((subject, Fact::Exists), &format!("sizeof({place}) > 0"));
            let is_same = match field.ty {
                CType::Opaque { size, .. } => format!("sizeof({place}) == {size}"),
                ty => has_type(&place, ty),
            };
            self.assert((subject, Fact::Same), &is_same);
            let offset = format!(
                "__builtin_offsetof({name}, {}) == {}",
                field.name, field.offset
            );
            self.assert((subject, Fact::Offset), &offset);
        }
        self.assert((whole, Fact::Size), &format!("sizeof({name}) == {size}"));
        // Launches check the alignment of the Rust type, where it is past what all devices give.
        let most = layout.align.max(crate::objects::kernel::LARGEST_ALIGNMENT);
        self.assert(
            (whole, Fact::Alignment),
            &format!("__alignof__({name}) <= {most}"),
        );
    }

    /// The driver takes the bytes of a `sampler_t` or a `queue_t` for a handle, and argument info
    /// does not see through a typedef. Nothing may point to a sampler.
    fn add_stated_value(&mut self, subject: Subject, parameter: &Declared) {
        if let (Some(stated), ParameterKind::Value(_)) = (parameter.stated, parameter.kind) {
            let claim = (subject, Fact::IsPlainData);
            self.assert(claim, &format!("sizeof({stated}*) > 0"));
            // Clang declares `queue_t` only in these two cases. Elsewhere it is anybody's name.
            self.text += "#if defined(__clang__) && (defined(__OPENCL_CPP_VERSION__) || \
                          defined(__OPENCL_C_VERSION__) && __OPENCL_C_VERSION__ >= 200 && defined(__BLOCKS__))\n";
            self.assert(claim, &format!("!CLARET_SAME({stated}, queue_t)"));
            self.text += "#endif\n";
        }
    }

    fn add_stated_size(&mut self, subject: Subject, parameter: &Declared) {
        let (Some(stated), Some(element)) = (parameter.stated, parameter.kind.element()) else {
            return;
        };
        let size = element.size();
        let condition = match parameter.kind {
            ParameterKind::Pipe(..) => return,
            ParameterKind::Value(_) => format!("sizeof({stated}) == {size}"),
            _ if stated.split([' ', '*']).any(|word| word == "void") => return,
            // C code often takes an array of arrays as one flat array.
            _ => {
                let (pointee, scalar) =
                    (format!("sizeof(*({stated})0)"), element.flatten().0.size());
                self.assert((subject, Fact::Exists), &format!("{pointee} + 1"));
                format!("({pointee} == {size}) | ({pointee} == {scalar})")
            }
        };
        self.assert((subject, Fact::Size), &condition);
    }
}

/// A C expression that has the type of a field.
pub(super) fn place_of(layout: &CStruct, field: &CField) -> String {
    format!("((__global {}*)0)->{}", layout.name, field.name)
}

/// The condition that the expression `place` has the layout of `ty`, and that its numbers mean the
/// same. A vector can be indexed as an array is, so it passes for one of its size.
fn has_type(place: &str, ty: CType) -> String {
    match ty {
        CType::Array(element, len) => {
            let first = format!("{place}[0]");
            let has_len = format!("sizeof({place}) == {len} * sizeof({first})");
            format!(
                "!CLARET_IS_POINTER({place}) & ({has_len}) & {}",
                has_type(&first, *element)
            )
        }
        CType::Scalar("char") => {
            format!("(CLARET_HAS({place}, char) | CLARET_MAY_HAVE({place}, signed char))")
        }
        // An enum passes for `uint`, and unlike `uint` itself it does not pass for another enum.
        CType::Scalar("int") => format!(
            "(CLARET_HAS({place}, int) | \
             (CLARET_MAY_HAVE({place}, unsigned) & !CLARET_MAY_HAVE({place}, enum claret_enum)))"
        ),
        _ => format!("CLARET_HAS({place}, {ty})"),
    }
}

/// The condition that a parameter of the source suits its declaration.
fn agreement(declared: &Declared, actual: &Actual) -> String {
    let (qualifier, is_const, ty) = match declared.kind {
        _ if declared.stated.is_some() => return is_spelt_as(declared, actual),
        ParameterKind::Value(ty) => ("", false, ty),
        ParameterKind::Global(ty) if declared.is_constant => ("__constant", false, ty),
        ParameterKind::Global(ty) => ("__global", true, ty),
        ParameterKind::GlobalMut(ty) => ("__global", false, ty),
        ParameterKind::Local(ty) => ("__local", actual.is_const, ty),
        _ => return is_spelt_as(declared, actual),
    };
    match (actual.qualifier, actual.is_const) == (qualifier, is_const) {
        true => has_type(&actual.place(), ty),
        false => "0".to_owned(),
    }
}

fn is_spelt_as(declared: &Declared, actual: &Actual) -> String {
    let is_same = |spelling| format!("CLARET_SAME({}, {spelling})", declared.c_type());
    let alternatives: Vec<_> = actual.spellings().into_iter().map(is_same).collect();
    alternatives.join(" | ")
}

/// The Rust side goes in comments, so that a cached binary is only used with the declaration that
/// was checked when it was built.
fn prototype(kernel: &Signature) -> String {
    let parameters = kernel.parameters.iter().map(|p| {
        let implied = Declared { stated: None, ..*p }.c_type();
        format!("{} /* {}: {implied} */", p.c_type(), p.name)
    });
    let list = parameters.collect::<Vec<_>>().join(", ");
    format!(
        "__kernel void {}({});",
        kernel.name,
        if list.is_empty() { "void" } else { &list }
    )
}
