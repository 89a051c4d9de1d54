//! Splits text into logical lines as a C preprocessor does: continuations and block comments join
//! physical lines, and nothing inside a comment or a literal has a meaning.

use std::ops::Range;

/// One logical line.
pub(crate) struct Line {
    /// Where it lies in the text, with its last newline.
    pub bytes: Range<usize>,
    /// What follows the `#` of a directive, without comments and continuations.
    pub directive: Option<String>,
}

/// A block comment that starts at this byte and never ends.
pub(crate) struct OpenComment(pub usize);

pub(crate) struct Lines<'a> {
    text: &'a [u8],
    at: usize,
    /// The current line so far, as the preprocessor sees it, from its first token.
    clean: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text: text.as_bytes(),
            at: 0,
            clean: Vec::new(),
        }
    }

    /// The next byte that is not part of a continuation.
    fn peek(&mut self) -> Option<u8> {
        loop {
            let after = match &self.text[self.at..] {
                [b'\\', after @ ..] | [b'?', b'?', b'/', after @ ..] => after,
                rest => return rest.first().copied(),
            };
            // Compilers allow blanks between the backslash and the newline.
            let blanks = after.iter().take_while(|&&byte| is_blank(byte)).count();
            if after.get(blanks) != Some(&b'\n') {
                return Some(self.text[self.at]);
            }
            self.at = self.text.len() - after.len() + blanks + 1;
        }
    }

    fn take_if(&mut self, wanted: impl Fn(u8) -> bool) -> Option<u8> {
        let byte = self.peek().filter(|&byte| wanted(byte))?;
        self.at += 1;
        Some(byte)
    }

    fn take(&mut self) -> Option<u8> {
        self.take_if(|_| true)
    }

    fn take_within_line(&mut self) -> Option<u8> {
        self.take_if(|byte| byte != b'\n')
    }

    fn eat(&mut self, wanted: u8) -> bool {
        self.take_if(|byte| byte == wanted).is_some()
    }

    fn skip_block_comment(&mut self) -> Result<(), OpenComment> {
        let start = self.at;
        loop {
            if self.take().ok_or(OpenComment(start))? == b'*' && self.eat(b'/') {
                return Ok(());
            }
        }
    }

    /// Copies a literal or a header's name. One that is left open ends with its line.
    fn copy_quoted(&mut self, open: u8, has_escapes: bool) {
        let close = if open == b'<' { b'>' } else { open };
        self.clean.push(open);
        while let Some(byte) = self.take_within_line() {
            self.clean.push(byte);
            if byte == close {
                break;
            }
            if byte == b'\\' && has_escapes {
                let escaped = self.take_within_line();
                self.clean.extend(escaped);
            }
        }
    }

    fn push_blank(&mut self) {
        if self.clean.last().is_some_and(|&last| last != b' ') {
            self.clean.push(b' ');
        }
    }

    /// The line that was read last, without comments and continuations.
    pub fn clean_text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.clean)
    }

    fn directive(&self) -> Option<&[u8]> {
        match self.clean.as_slice() {
            [b'#', rest @ ..] | [b'%', b':', rest @ ..] => Some(rest.trim_ascii()),
            _ => None,
        }
    }

    fn read_line(&mut self) -> Result<Line, OpenComment> {
        let start = self.at;
        self.clean.clear();
        while let Some(byte) = self.take() {
            match byte {
                b'\n' => break,
                b'/' if self.eat(b'/') => while self.take_within_line().is_some() {},
                b'/' if self.eat(b'*') => {
                    self.skip_block_comment()?;
                    self.push_blank();
                }
                b'"' | b'<' if self.directive() == Some(b"include") => {
                    self.copy_quoted(byte, false);
                }
                b'"' | b'\'' => self.copy_quoted(byte, true),
                _ if is_blank(byte) => self.push_blank(),
                _ => self.clean.push(byte),
            }
        }
        Ok(Line {
            bytes: start..self.at,
            directive: self.directive().map(|d| String::from_utf8_lossy(d).into()),
        })
    }
}

impl Iterator for Lines<'_> {
    type Item = Result<Line, OpenComment>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.at < self.text.len()).then(|| self.read_line())
    }
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)
}

/// Splits off the identifier that `text` starts with, which is empty if there is none.
pub(crate) fn split_identifier(text: &str) -> (&str, &str) {
    if text.starts_with(|c: char| c.is_ascii_digit()) {
        return ("", text);
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    text.split_at(end.unwrap_or(text.len()))
}

pub(crate) fn count_newlines(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'\n').count()
}
