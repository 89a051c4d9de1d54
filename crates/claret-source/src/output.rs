//! The text under construction, and the `#line` marks that tie it to the files.

use std::fmt::Write;

#[derive(Default)]
pub(crate) struct Output {
    pub text: String,
    /// How many marks have been written. A branch in which this grows leaves the numbering wrong
    /// if the compiler skips it.
    pub marks: usize,
}

/// What the compiler should call the lines of one file.
pub(crate) struct Numbering {
    quoted_name: String,
    /// A line of the file and the number that it goes by, which differ after the author's `#line`.
    origin: (usize, usize),
}

impl Numbering {
    pub fn new(name: &str) -> Self {
        Self {
            quoted_name: quote(name),
            origin: (1, 1),
        }
    }

    pub fn renumber(&mut self, line: usize, number: usize, quoted_name: Option<&String>) {
        self.origin = (line, number);
        if let Some(name) = quoted_name {
            self.quoted_name.clone_from(name);
        }
    }
}

impl Output {
    /// Says that what follows is `line` of a file.
    pub fn mark(&mut self, numbering: &Numbering, line: usize) {
        let number = numbering.origin.1 + (line - numbering.origin.0);
        self.directive("line", format_args!("{number} {}", numbering.quoted_name));
        self.marks += 1;
    }

    pub fn error(&mut self, message: &str) {
        self.directive("error", quote(message));
    }

    pub fn directive(&mut self, keyword: &str, rest: impl std::fmt::Display) {
        // Writing to a `String` cannot fail.
        let _ = writeln!(self.text, "#{keyword} {rest}");
    }
}

/// Makes a C string literal.
fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '\\' => literal.push_str("\\\\"),
            // In a `#line`, Intel's compiler ends the name at `\"` and reads the rest as code.
            '"' => literal.push_str("\\042"),
            // Two question marks would start a trigraph.
            '?' if literal.ends_with('?') => literal.push_str("\\?"),
            _ if character.is_control() => literal.push(char::REPLACEMENT_CHARACTER),
            _ => literal.push(character),
        }
    }
    literal + "\""
}
