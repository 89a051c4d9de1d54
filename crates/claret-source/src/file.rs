//! One decoded file, and where its directives are.

use std::ops::Range;

use crate::directive::{Directive, Test};
use crate::lines::{Lines, OpenComment, count_newlines};
use crate::{Error, MAX_BYTES};

pub(crate) struct File {
    /// The name that messages give it.
    pub name: String,
    /// Its text, with `\n` after every line.
    pub text: String,
    pub outline: Result<Outline, Flaw>,
}

/// A mistake that would spill into the including file if the text were pasted there.
pub(crate) struct Flaw {
    pub line: usize,
    pub message: &'static str,
}

#[derive(Default)]
pub(crate) struct Outline {
    pub entries: Vec<Entry>,
    pub has_pragma_once: bool,
}

/// A directive, and its place in the file.
pub(crate) struct Entry {
    pub directive: Directive,
    pub bytes: Range<usize>,
    /// Its first line and the line after its last, counted from 1.
    pub lines: Range<usize>,
    /// For the start of a branch, the index of the entry that ends it.
    pub branch_end: usize,
}

impl File {
    pub fn decode(name: String, bytes: &[u8]) -> Result<Self, Error> {
        if bytes.len() > MAX_BYTES {
            return Err(Error::TooLarge { name });
        }
        let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
        // Tools that write a C string to a file leave its terminator there.
        let text = match text.split_once('\0') {
            Some((code, end))
                if code.len() > 1 && end.trim_matches(['\0', '\r', '\n']).is_empty() =>
            {
                code
            }
            _ => &text,
        };
        if text.contains('\0') {
            return Err(Error::NotText { name });
        }
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        // A continuation on the last line must not swallow whatever comes after this file.
        if text.trim_end().ends_with('\\') || text.trim_end().ends_with("??/") {
            text.push('\n');
        }
        let outline = Outline::scan(&text);
        Ok(Self {
            name,
            text,
            outline,
        })
    }
}

impl Outline {
    fn scan(text: &str) -> Result<Self, Flaw> {
        let mut outline = Self::default();
        let mut open_branches: Vec<usize> = Vec::new();
        let mut number = 1;
        for line in Lines::new(text) {
            let line = line.map_err(|OpenComment(at)| Flaw {
                line: 1 + count_newlines(&text.as_bytes()[..at]),
                message: "this comment is never closed",
            })?;
            let lines = number..number + count_newlines(&text.as_bytes()[line.bytes.clone()]);
            number = lines.end;
            let Some(directive) = line.directive.as_deref().and_then(Directive::parse) else {
                continue;
            };
            let index = outline.entries.len();
            if let Directive::Else(_) | Directive::Endif = directive {
                let start = open_branches.pop().ok_or(Flaw {
                    line: lines.start,
                    message: "this #else, #elif or #endif has no #if",
                })?;
                outline.entries[start].branch_end = index;
            }
            if let Directive::If(_) | Directive::Else(_) = directive {
                open_branches.push(index);
            }
            outline.has_pragma_once |= matches!(directive, Directive::PragmaOnce);
            outline.entries.push(Entry {
                directive,
                bytes: line.bytes,
                lines,
                branch_end: index,
            });
        }
        match open_branches.pop() {
            None => Ok(outline),
            Some(start) => Err(Flaw {
                line: outline.entries[start].lines.start,
                message: "this conditional has no #endif",
            }),
        }
    }

    /// Whether the entry at `index` opens an include guard: `#ifndef X`, then `#define X`, with
    /// the `#endif` as the file's last directive.
    pub fn is_guard(&self, index: usize) -> bool {
        let [open, next, ..] = &self.entries[index..] else {
            return false;
        };
        match (&open.directive, &next.directive) {
            (Directive::If(Test::NotDefined(tested)), Directive::Define { name, text }) => {
                let is_flag = matches!(text.trim(), "" | "1");
                tested == name && is_flag && open.branch_end + 1 == self.entries.len()
            }
            _ => false,
        }
    }
}
