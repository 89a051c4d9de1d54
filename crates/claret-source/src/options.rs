//! A string of options as programs pass it to `clBuildProgram`.

use std::path::PathBuf;

use crate::Error;

/// What such a string holds, each kind in its order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Each `-I FOLDER`.
    pub include_dirs: Vec<PathBuf>,
    /// Each `-D NAME=VALUE`, where the value is 1 if it is left out, and each `-U NAME`, which has none.
    pub defines: Vec<(String, Option<String>)>,
    /// The other words as they were written, which are for the compiler.
    pub others: Vec<String>,
}

/// Splits a string of options.
///
/// Drivers disagree about quotes, so here they work as in a shell: double quotes hold a word
/// together and are dropped, and `\"` is a quote. Any other backslash stays, as Windows' paths need.
///
/// ```
/// let options = claret_source::split_options(r#"-w -DT="unsigned int""#)?;
/// assert_eq!(options.defines, [("T".into(), Some("unsigned int".into()))]);
/// # Ok::<(), claret_source::Error>(())
/// ```
///
/// # Errors
///
/// If a quote is not closed, or `-I`, `-D` or `-U` has nothing after it.
pub fn split_options(text: &str) -> Result<Options, Error> {
    let refuse = |reason| Error::BadOptions {
        text: text.to_owned(),
        reason,
    };
    let words = words(text).ok_or_else(|| refuse("a quote is not closed"))?;
    let mut words = words.into_iter();
    let mut options = Options::default();
    while let Some((written, word)) = words.next() {
        let Some((flag @ ("-I" | "-D" | "-U"), attached)) = word.split_at_checked(2) else {
            options.others.push(written.to_owned());
            continue;
        };
        let operand = match attached {
            "" => words.next().map(|(_, word)| word),
            _ => Some(attached.to_owned()),
        };
        let operand = operand.ok_or_else(|| refuse("it ends where a folder or a name is due"))?;
        match flag {
            "-I" => options.include_dirs.push(operand.into()),
            "-U" => options.defines.push((operand, None)),
            _ => {
                let (name, value) = operand.split_once('=').unwrap_or((&operand, "1"));
                options.defines.push((name.into(), Some(value.into())));
            }
        }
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
