//! Finds out what the names of types stand for. Drivers give those names, and only the compiler
//! knows the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use claret::{Device, ProgramBuilder, Queue};

use super::outline::Outline;
use super::probe::{self, Outcome, Question};
use super::{Kind, Parameter, Signature};
use crate::types::{Field, Inner, Numeric, Struct, Type};

/// The most dimensions of an array that are told apart.
const DIMENSIONS: usize = 4;

/// `CLARET_ELEMENT` is the type of an array's element, or any other type itself. Clang puts both
/// arrays and pointers in class 5, and a comma makes a pointer of an array.
const MACROS: &str = "\
#undef const
#define CLARET_IS __builtin_types_compatible_p
#define CLARET_IF_POINTER(T) __builtin_choose_expr(__builtin_classify_type(*(T*)0) == 5, *(T*)0, 0)
#define CLARET_IS_ARRAY(T) \\
    !CLARET_IS(__typeof__(CLARET_IF_POINTER(T)), __typeof__(((void)0, CLARET_IF_POINTER(T))))
#define CLARET_ELEMENT(T) __typeof__(__builtin_choose_expr(CLARET_IS_ARRAY(T), *(T*)0, (T*)0)[0])
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
enum claret_enum { CLARET_ENUM };
enum claret_signed_enum { CLARET_SIGNED_ENUM = -1 };
";

/// What the compiler is asked about.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    /// The size and the alignment of a struct.
    Struct(String),
    /// A struct's name and its field's.
    Field(String, String),
    /// The type of a C expression.
    Place(String),
    /// Which image, sampler or queue a typedef is, with the access qualifier that it has.
    Object(String, &'static str),
}

/// Each topic, with the structs or the objects that its type may be.
type Topics<'a> = BTreeMap<Topic, BTreeSet<&'a str>>;

/// Fills in the types of the parameters. With `with_structs`, it also finds the structs in them.
pub fn resolve(
    queue: &Queue,
    builder: &ProgramBuilder,
    source: &str,
    signatures: &mut [Signature],
    with_structs: bool,
) -> claret::Result<BTreeMap<String, Struct>> {
    let all = signatures
        .iter_mut()
        .flat_map(|signature| &mut signature.parameters);
    let unresolved: Vec<_> = all.filter(|parameter| parameter.is_unresolved()).collect();
    if unresolved.is_empty() {
        return Ok(BTreeMap::new());
    }
    let (mut outline, mut topics) = (Outline::of(source), Topics::new());
    outline.guess_made_by_macros(unresolved.iter().map(|parameter| parameter.base.as_str()));
    let asked: Vec<_> = (unresolved.iter())
        .map(|parameter| add_parameter(&mut topics, &outline, parameter, with_structs))
        .collect();
    let numerics = numerics(queue.device());
    let answers = answer(queue, builder, &mut topics, &numerics)?;
    let answered: BTreeMap<_, _> = (topics.iter().zip(&answers))
        .map(|((topic, names), answer)| (topic, (names, &answer[..])))
        .collect();

    for (parameter, topic) in unresolved.into_iter().zip(asked) {
        match (&topic, answered.get(&topic)) {
            (Topic::Object(..), Some((names, answer))) => {
                let name = names.iter().zip(*answer).find(|(_, is_it)| **is_it == 1);
                name.into_iter()
                    .for_each(|(name, _)| parameter.set_object(name));
            }
            (_, Some((names, answer))) => parameter.set_type(read_type(answer, names, &numerics)),
            (_, None) => {}
        }
    }
    let mut structs = BTreeMap::new();
    for (topic, (names, answer)) in answered {
        match (topic, answer) {
            (Topic::Struct(name), &[size, align]) => {
                structs.insert(
                    name.clone(),
                    Struct {
                        size,
                        align,
                        fields: Vec::new(),
                    },
                );
            }
            (Topic::Field(owner, name), &[ref ty @ .., offset, align]) => {
                let field = Field {
                    name: name.clone(),
                    ty: read_type(ty, names, &numerics),
                    offset,
                    align,
                };
                if let Some(Struct { fields, .. }) = structs.get_mut(owner) {
                    fields.push(field);
                }
            }
            _ => {}
        }
    }
    Ok(structs)
}

fn add_parameter<'a>(
    topics: &mut Topics<'a>,
    outline: &'a Outline,
    parameter: &Parameter,
    with_structs: bool,
) -> Topic {
    let words = parameter.base.split([' ', '[', '*']);
    let meanings = outline.meanings(words.filter_map(|word| outline.word(word)));
    let is_object = |name: &&str| match parameter.kind {
        Kind::Image => super::is_image_type(name),
        Kind::Value => matches!(*name, "sampler_t" | "queue_t"),
        _ => false,
    };
    let objects: BTreeSet<_> = meanings.iter().copied().filter(is_object).collect();
    if !objects.is_empty() {
        let topic = Topic::Object(parameter.base.clone(), parameter.qualifier());
        topics.insert(topic.clone(), objects);
        return topic;
    }
    let structs_among = |mut names: BTreeSet<&'a str>| {
        names.retain(|&name| with_structs && outline.structs.contains_key(name));
        names
    };
    let (topic, structs) = (
        Topic::Place(parameter.place.clone()),
        structs_among(meanings),
    );
    let mut pending = Vec::from_iter(structs.iter().copied());
    topics.insert(topic.clone(), structs);
    while let Some(name) = pending.pop() {
        if topics
            .insert(Topic::Struct(name.into()), BTreeSet::new())
            .is_none()
        {
            for field in &outline.structs[name] {
                let structs =
                    structs_among(outline.meanings(field.words.iter().map(String::as_str)));
                pending.extend(&structs);
                (topics
                    .entry(Topic::Field(name.into(), field.name.clone()))
                    .or_default())
                .extend(structs);
            }
        }
    }
    topic
}

/// Asks until the compiler takes every question, and leaves in `topics` those that it answered.
fn answer(
    queue: &Queue,
    builder: &ProgramBuilder,
    topics: &mut Topics<'_>,
    numerics: &[Numeric],
) -> claret::Result<Vec<Vec<usize>>> {
    let mut head = format!("{MACROS}#define CLARET_NUMERIC(T) CLARET_IS(T, signed char) ? 0 :");
    for (index, numeric) in numerics.iter().enumerate() {
        let _ = write!(head, " CLARET_IS(T, {numeric}) ? {index} :");
    }
    head += "\n";
    // A source may have made one of these names stand for another.
    head.extend(numerics.iter().map(|numeric| format!("#undef {numeric}\n")));
    while !topics.is_empty() {
        let questions: Vec<_> = (topics.iter())
            .map(|(topic, names)| question(topic, names, numerics.len()))
            .collect();
        let refused = match probe::ask(queue, builder, &head, &questions)? {
            Outcome::Answers(answers) => return Ok(answers),
            Outcome::Refused(indices) => indices,
        };
        let refused = (topics.keys().enumerate()).filter(|(index, _)| refused.contains(index));
        let refused: BTreeSet<_> = refused.map(|(_, topic)| topic.clone()).collect();
        // A struct that is not there fails every question that names it.
        let is_missing = |name: &str| refused.contains(&Topic::Struct(name.into()));
        let lacks_struct = matches!(refused.first(), Some(Topic::Struct(_)));
        topics.retain(|topic, names| {
            names.retain(|name| !is_missing(name));
            match topic {
                Topic::Struct(name) | Topic::Field(name, _) if is_missing(name) => false,
                _ => lacks_struct || !refused.contains(topic),
            }
        });
    }
    Ok(Vec::new())
}

fn question(topic: &Topic, names: &BTreeSet<&str>, numerics: usize) -> Question {
    let (place, more) = match topic {
        Topic::Struct(name) => {
            let expressions = vec![format!("sizeof({name})"), format!("__alignof__({name})")];
            return Question {
                preparation: String::new(),
                expressions,
            };
        }
        Topic::Object(name, access) => {
            let is_it = |object| format!("CLARET_IS(void({name}), void({access} {object}))");
            return Question {
                preparation: String::new(),
                expressions: names.iter().map(is_it).collect(),
            };
        }
        Topic::Place(place) => (place.clone(), Vec::new()),
        Topic::Field(owner, name) => {
            let place = format!("((__global {owner}*)0)->{name}");
            let more = vec![
                format!("__builtin_offsetof({owner}, {name})"),
                format!("__alignof__({place})"),
            ];
            (place, more)
        }
    };
    let (mut preparation, mut expressions) =
        (format!("typedef __typeof__({place}) @0;"), Vec::new());
    for (outer, inner) in (0..DIMENSIONS).zip(1..) {
        let _ = write!(preparation, " typedef CLARET_ELEMENT(@{outer}) @{inner};");
        expressions.push(format!(
            "CLARET_IS_ARRAY(@{outer}) ? sizeof(@{outer}) / sizeof(@{inner}) : 0"
        ));
    }
    let inner = format!("@{DIMENSIONS}");
    let structs = names.iter().zip(numerics..);
    let structs: String = structs
        .map(|(name, index)| format!("CLARET_IS({inner}, {name}) ? {index} : "))
        .collect();
    expressions.extend([
        format!("sizeof({inner})"),
        format!(
            "CLARET_NUMERIC({inner}) {structs} {}",
            numerics + names.len()
        ),
        // An enum passes for `int` or `uint`, and unlike those it passes for no other enum.
        format!(
            "CLARET_IS({inner}, unsigned) && !CLARET_IS({inner}, enum claret_enum) || \
             CLARET_IS({inner}, int) && !CLARET_IS({inner}, enum claret_signed_enum)"
        ),
    ]);
    expressions.extend(more);
    Question {
        preparation,
        expressions,
    }
}

fn read_type(answer: &[usize], structs: &BTreeSet<&str>, numerics: &[Numeric]) -> Type {
    let &[ref lengths @ .., size @ (1..), index, is_enum] = answer else {
        return Type::default();
    };
    let inner = match index
        .checked_sub(numerics.len())
        .map(|index| structs.iter().nth(index))
    {
        None => Inner::Numeric(numerics[index]),
        Some(Some(name)) => Inner::Struct((*name).to_owned(), size),
        Some(None) => Inner::Bytes(size),
    };
    let lengths = lengths.iter().copied().take_while(|&len| len > 0).collect();
    Type {
        inner,
        lengths,
        is_enum: is_enum == 1,
    }
}

/// The built-in numbers that the device has. The first is `char`.
fn numerics(device: &Device) -> Vec<Numeric> {
    let is_there = |numeric: &Numeric| match numeric.scalar.c_name() {
        "half" => numeric.lanes == 1 || device.has_extension("cl_khr_fp16"),
        "double" => device.has_f64(),
        _ => true,
    };
    Numeric::all().filter(is_there).collect()
}
