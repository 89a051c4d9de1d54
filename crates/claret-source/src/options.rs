//! A string of options as programs pass it to `clBuildProgram`.

use std::path::PathBuf;

use crate::Error;

/// One of the options in such a string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BuildOption {
    /// `-I FOLDER`.
    IncludeDir(PathBuf),
    /// `-D NAME=VALUE`, or `-D NAME` with the value 1.
    Define(String, String),
    /// `-U NAME`.
    Undefine(String),
    /// Any other word as it was written, which is for the compiler.
    Other(String),
}

/// Splits a string of options.
///
/// Drivers disagree about quotes, so here they work as in a shell: double quotes hold a word
/// together and are dropped, and `\"` is a quote. Any other backslash stays, as Windows' paths need.
///
/// ```
/// use claret_source::{BuildOption, split_options};
///
/// let options = split_options(r#"-w -DT="unsigned int""#)?;
/// assert_eq!(options[1], BuildOption::Define("T".into(), "unsigned int".into()));
/// # Ok::<(), claret_source::Error>(())
/// ```
///
/// # Errors
///
/// If a quote is not closed, or `-I`, `-D` or `-U` has nothing after it.
pub fn split_options(text: &str) -> Result<Vec<BuildOption>, Error> {
    let refuse = |reason| Error::BadOptions {
        text: text.to_owned(),
        reason,
    };
    let words = words(text).ok_or_else(|| refuse("a quote is not closed"))?;
    let mut words = words.into_iter();
    let mut options = Vec::new();
    while let Some((written, word)) = words.next() {
        let Some((flag @ ("-I" | "-D" | "-U"), attached)) = word.split_at_checked(2) else {
            options.push(BuildOption::Other(written.to_owned()));
            continue;
        };
        let operand = match attached {
            "" => words.next().map(|(_, word)| word),
            _ => Some(attached.to_owned()),
        };
        let operand = operand.ok_or_else(|| refuse("it ends where a folder or a name is due"))?;
        options.push(match flag {
            "-I" => BuildOption::IncludeDir(operand.into()),
            "-U" => BuildOption::Undefine(operand),
            _ => {
                let (name, value) = operand.split_once('=').unwrap_or((&operand, "1"));
                BuildOption::Define(name.to_owned(), value.to_owned())
            }
        });
    }
    Ok(options)
}

/// Each word as it is written, and without its quotes.
fn words(text: &str) -> Option<Vec<(&str, String)>> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (mut word, mut is_quoted, mut end) = (String::new(), false, rest.len());
        let mut characters = rest.char_indices().peekable();
        while let Some((at, character)) = characters.next() {
            match character {
                '\\' if characters.next_if(|next| next.1 == '"').is_some() => word.push('"'),
                '"' => is_quoted = !is_quoted,
                _ if character.is_whitespace() && !is_quoted => {
                    end = at;
                    break;
                }
                _ => word.push(character),
            }
        }
        if is_quoted {
            return None;
        }
        words.push((&rest[..end], word));
        rest = rest[end..].trim_start();
    }
    Some(words)
}
