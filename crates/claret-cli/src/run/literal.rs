//! The Python literal that is the header of a `.npy` file.

use anyhow::{Context, Result, bail, ensure};

/// Python's own limit on nested brackets.
const MAX_DEPTH: usize = 200;

pub struct Literal<'a> {
    pub value: Value<'a>,
    /// As it was written.
    pub source: &'a str,
}

pub enum Value<'a> {
    Text(String),
    /// A number, or a word such as `True`.
    Atom,
    Tuple(Vec<Literal<'a>>),
    List(Vec<Literal<'a>>),
    /// Keys and values in turn.
    Dictionary(Vec<Literal<'a>>),
}

impl<'a> Literal<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut parser = Parser(text);
        let literal = parser.literal(0)?;
        ensure!(
            parser.skip_blanks().is_empty(),
            "its header goes on after its end"
        );
        Ok(literal)
    }

    /// The items of a tuple or a list.
    pub fn items(&self) -> Option<&[Self]> {
        match &self.value {
            Value::Tuple(items) | Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// The last value under `key` in a dictionary.
    pub fn get(&self, key: &str) -> Result<&Self> {
        let Value::Dictionary(items) = &self.value else {
            bail!("its header is not a dictionary");
        };
        let is_it = |pair: &&[Self]| matches!(&pair[0].value, Value::Text(text) if text == key);
        let pair = items.chunks_exact(2).rfind(is_it);
        pair.map(|pair| &pair[1])
            .with_context(|| format!("its header has no '{key}'"))
    }

    pub fn count(&self) -> Result<u64> {
        // Python 2 wrote `24L`.
        let digits = self
            .source
            .trim_start_matches('+')
            .trim_end_matches('L')
            .replace('_', "")
            .to_lowercase();
        let count = match digits.split_at_checked(2) {
            Some(("0x", digits)) => u64::from_str_radix(digits, 16),
            Some(("0o", digits)) => u64::from_str_radix(digits, 8),
            Some(("0b", digits)) => u64::from_str_radix(digits, 2),
            _ => digits.parse(),
        };
        count
            .ok()
            .with_context(|| format!("its header has `{}` for a length", self.source))
    }

    /// A number, or a tuple of them.
    pub fn shape(&self) -> Result<Vec<u64>> {
        self.items()
            .unwrap_or(std::slice::from_ref(self))
            .iter()
            .map(Self::count)
            .collect()
    }
}

/// The text that is yet to be read.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn skip_blanks(&mut self) -> &'a str {
        loop {
            self.0 = self
                .0
                .trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '\\');
            match self.0.strip_prefix('#') {
                Some(comment) => self.0 = comment.split_once('\n').map_or("", |(_, rest)| rest),
                None => return self.0,
            }
        }
    }

    fn eat(&mut self, sign: char) -> bool {
        let rest = self.skip_blanks().strip_prefix(sign);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn literal(&mut self, depth: usize) -> Result<Literal<'a>> {
        ensure!(
            depth <= MAX_DEPTH,
            "its header nests more than {MAX_DEPTH} deep"
        );
        let start = self.skip_blanks();
        let value = if self.eat('(') {
            match self.items(')', depth)? {
                (mut items, false) if items.len() == 1 => return Ok(items.remove(0)),
                (items, _) => Value::Tuple(items),
            }
        } else if self.eat('[') {
            Value::List(self.items(']', depth)?.0)
        } else if self.eat('{') {
            Value::Dictionary(self.items('}', depth)?.0)
        } else if let Some(mut text) = self.string()? {
            while let Some(more) = self.string()? {
                text += &more;
            }
            Value::Text(text)
        } else {
            self.0 =
                start.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_+-.".contains(c));
            ensure!(
                self.0.len() < start.len(),
                "its header is not a Python literal"
            );
            Value::Atom
        };
        Ok(Literal {
            value,
            source: &start[..start.len() - self.0.len()],
        })
    }

    /// The items before `close`, and whether the last has a comma after it.
    fn items(&mut self, close: char, depth: usize) -> Result<(Vec<Literal<'a>>, bool)> {
        let (mut items, mut is_separated) = (Vec::new(), true);
        while !self.eat(close) {
            ensure!(is_separated, "its header lacks a `,` or a `{close}`");
            items.push(self.literal(depth + 1)?);
            is_separated = self.eat(if close == '}' && items.len() % 2 == 1 {
                ':'
            } else {
                ','
            });
        }
        Ok((items, is_separated))
    }

    fn string(&mut self) -> Result<Option<String>> {
        let start = self.skip_blanks();
        let quoted = start.trim_start_matches(['u', 'U', 'r', 'R', 'b', 'B']);
        let is_raw = start[..start.len() - quoted.len()].contains(['r', 'R']);
        let Some(quote) = ["'''", "\"\"\"", "'", "\""]
            .into_iter()
            .find(|quote| quoted.starts_with(quote))
        else {
            return Ok(None);
        };
        let (mut rest, mut text) = (quoted[quote.len()..].chars(), String::new());
        while !rest.as_str().starts_with(quote) {
            let mut next = || {
                rest.next()
                    .context("its header has a string that never ends")
            };
            match next()? {
                '\\' if is_raw => text.extend(['\\', next()?]),
                // Only keys and types are read for their meaning, and they are printable ASCII.
                '\\' => match next()? {
                    letter @ ('x' | 'u') => {
                        let digits = (0..if letter == 'x' { 2 } else { 4 }).map(|_| next());
                        let code =
                            u32::from_str_radix(&digits.collect::<Result<String>>()?, 16).ok();
                        text.push(
                            code.and_then(char::from_u32)
                                .unwrap_or(char::REPLACEMENT_CHARACTER),
                        );
                    }
                    first @ '0'..='7' => {
                        let more = rest
                            .as_str()
                            .bytes()
                            .take(2)
                            .take_while(|digit| (b'0'..b'8').contains(digit))
                            .count();
                        let digits =
                            String::from_iter([first].into_iter().chain(rest.by_ref().take(more)));
                        text.extend(char::from_u32(u32::from_str_radix(&digits, 8)?));
                    }
                    '\n' => {}
                    other => text.extend(['\\', other]),
                },
                character => text.push(character),
            }
        }
        self.0 = &rest.as_str()[quote.len()..];
        Ok(Some(text))
    }
}
