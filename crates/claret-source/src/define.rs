use std::collections::HashSet;

use crate::Error;
use crate::lines::{Lines, split_identifier};

/// Makes the line `#define name value`, with its newline.
///
/// The name may have parameters, as in `SQUARE(x)`. The value may hold spaces and quotes.
///
/// ```
/// assert_eq!(claret_source::define("T", "unsigned int")?, "#define T unsigned int\n");
/// # Ok::<(), claret_source::Error>(())
/// ```
///
/// # Errors
///
/// If the name is not an identifier, or the value would spill into the lines after it.
pub fn define(name: &str, value: &str) -> Result<String, Error> {
    let refuse = |reason| {
        let name = name.to_owned();
        Err(Error::BadDefine { name, reason })
    };
    if !is_macro_name(name) {
        return refuse("the name must be a C identifier, with or without a list of parameters");
    }
    if value.contains(['\n', '\r', '\0']) {
        return refuse("the value holds a line break or a NUL");
    }
    let line = format!("#define {name} {value}\n");
    match Lines::new(&format!("{line}\n")).next() {
        Some(Ok(first)) if first.bytes.end == line.len() => Ok(line),
        Some(Ok(_)) => {
            refuse("the value ends in a backslash, which would join it to the next line")
        }
        _ => refuse("the value opens a comment and does not close it"),
    }
}

/// Makes the line `#undef name`, with its newline.
///
/// # Errors
///
/// If the name is not an identifier.
pub fn undefine(name: &str) -> Result<String, Error> {
    define(name, "").map(|_| format!("#undef {}\n", split_identifier(name).0))
}

/// Keeps only the last entry for each macro, as compilers do with a repeated `-D`.
///
/// ```
/// let defines = vec![("F(x)", 1), ("G", 2), ("F(y)", 3)];
/// assert_eq!(claret_source::last_definitions(defines), [("G", 2), ("F(y)", 3)]);
/// ```
pub fn last_definitions<N: AsRef<str>, V>(mut defines: Vec<(N, V)>) -> Vec<(N, V)> {
    let mut seen = HashSet::new();
    defines.reverse();
    defines.retain(|(name, _)| seen.insert(name.as_ref().split('(').next().map(str::to_owned)));
    defines.reverse();
    defines
}

fn is_macro_name(name: &str) -> bool {
    let (identifier, rest) = split_identifier(name);
    let is_parameter =
        |text: &str| matches!(split_identifier(text.trim_matches(' ')).1, "" | "...");
    let parameters = rest.strip_prefix('(').and_then(|r| r.strip_suffix(')'));
    !identifier.is_empty()
        && (rest.is_empty() || parameters.is_some_and(|list| list.split(',').all(is_parameter)))
}
