//! The directives that bear on which headers are read and on line numbers.

use crate::lines::split_identifier;

pub(crate) enum Directive {
    Include(Header),
    /// `#include MACRO`, with what follows the keyword. That is empty for an include that only the
    /// compiler can resolve, such as `#include_next`.
    ComputedInclude(String),
    /// `#if`, `#ifdef` or `#ifndef`.
    If(Test),
    /// `#elif` or `#else`.
    Else(Test),
    Endif,
    Define {
        name: String,
        /// Any parameters, and the replacement.
        text: String,
    },
    Undef(String),
    PragmaOnce,
    /// The author's own `#line`, with the file's name still in its quotes.
    Line(usize, Option<String>),
}

/// The condition of a branch.
pub(crate) enum Test {
    Never,
    NotDefined(String),
    /// The whole directive, which asks `__has_include` about files that the compiler cannot see.
    HasInclude(String),
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Header {
    pub name: String,
    /// Whether it was written in quotes, and so may lie beside the file that names it.
    pub is_quoted: bool,
}

impl Header {
    /// Splits off the `"name"` or `<name>` that `text` starts with.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let is_quoted = text.starts_with('"');
        let close = if is_quoted { '"' } else { '>' };
        let (name, rest) = text.strip_prefix(['"', '<'])?.split_once(close)?;
        let name = name.to_owned();
        Some((Self { name, is_quoted }, rest))
    }
}

impl Directive {
    /// Reads what follows a `#`. Directives of no interest give `None`.
    pub fn parse(text: &str) -> Option<Self> {
        let (keyword, rest) = split_identifier(text);
        let rest = rest.trim_start();
        let (name, value) = split_identifier(rest);
        Some(match keyword {
            "include" => match Header::split(rest) {
                Some((header, _)) => Self::Include(header),
                None => Self::ComputedInclude(rest.to_owned()),
            },
            "include_next" | "import" | "embed" => Self::ComputedInclude(String::new()),
            "if" => Self::If(Test::parse(text, rest)),
            "ifdef" => Self::If(Test::Unknown),
            "ifndef" => Self::If(Test::NotDefined(name.to_owned())),
            "elif" => Self::Else(Test::parse(text, rest)),
            "else" | "elifdef" | "elifndef" => Self::Else(Test::Unknown),
            "endif" => Self::Endif,
            "define" => Self::Define {
                name: name.to_owned(),
                text: value.to_owned(),
            },
            "undef" => Self::Undef(name.to_owned()),
            "pragma" if rest == "once" => Self::PragmaOnce,
            "line" | "" => Self::parse_line(rest)?,
            _ => return None,
        })
    }

    fn parse_line(text: &str) -> Option<Self> {
        let (number, rest) = text.split_once(' ').unwrap_or((text, ""));
        let name = rest.rfind('"').map(|close| rest[..=close].to_owned());
        Some(Self::Line(number.parse::<u32>().ok()? as usize, name))
    }
}

impl Test {
    fn parse(directive: &str, condition: &str) -> Self {
        if condition == "0" {
            Self::Never
        } else if condition.contains("__has_include") {
            Self::HasInclude(directive.to_owned())
        } else {
            negated_name(condition).map_or(Self::Unknown, |name| Self::NotDefined(name.to_owned()))
        }
    }
}

/// The `X` of `!defined(X)` or `!defined X`, if that is the whole condition.
fn negated_name(condition: &str) -> Option<&str> {
    let (operator, operand) = split_identifier(condition.strip_prefix('!')?.trim_start());
    let operand = operand.trim_start();
    let inner = operand.strip_prefix('(').and_then(|o| o.strip_suffix(')'));
    let (name, rest) = split_identifier(inner.unwrap_or(operand).trim());
    (operator == "defined" && rest.is_empty()).then_some(name)
}
