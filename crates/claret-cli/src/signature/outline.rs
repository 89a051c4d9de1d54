//! Guesses at a source's structs and their fields' names, which no query or built-in lists.
//!
//! Every branch of every `#if` is read, and only macros that declare fields are expanded. The guesses
//! are only questions for the compiler, so a wrong one costs time and never gives a wrong answer.

use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Outline {
    /// The words in the definitions of each typedef, macro and tag, but not those within braces.
    mentions: HashMap<String, Vec<String>>,
    /// What follows the name in each macro's last definition.
    macros: HashMap<String, Vec<String>>,
    /// The possible fields of each struct, by its name, such as `body_t` or `struct body`.
    pub structs: HashMap<String, Vec<Declarator>>,
}

/// A name that a declaration introduces.
#[derive(Clone)]
pub struct Declarator {
    pub name: String,
    /// The declaration's other words, among which is its type.
    pub words: Vec<String>,
    /// Whether it has no `*` and no `[]`.
    is_plain: bool,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        let (mut outline, mut code) = (Self::default(), Vec::new());
        for line in claret_source::token_lines(source) {
            match &line[..] {
                [hash, define, name, body @ ..] if hash == "#" && define == "define" => {
                    outline.macros.insert(name.clone(), body.to_vec());
                    outline.mention(name, body.iter().filter(|token| is_word(token)).cloned());
                }
                [hash, ..] if hash == "#" => {}
                _ => code.extend(line),
            }
        }
        // The first name that a typedef gives to the struct whose body starts at each token.
        let mut typedefs = HashMap::new();
        for (start, token) in code.iter().enumerate() {
            let rest = &code[start + 1..];
            if token == "typedef" {
                let statement = statement(rest);
                let body = statement.iter().position(|token| token == "{");
                for Declarator {
                    name,
                    words,
                    is_plain,
                } in outline.declarators(statement)
                {
                    outline.mention(&name, words);
                    if let Some(body) = body.map(|body| start + 1 + body) {
                        if is_plain {
                            typedefs.entry(body).or_insert_with(|| name.clone());
                        }
                        outline.mention(&name, typedefs.get(&body).cloned());
                    }
                }
            } else if let Some((tag, body)) =
                (token == "struct").then(|| outline.head(rest)).flatten()
            {
                let typedef = typedefs.remove(&(start + 1 + body));
                if let Some(name) = typedef.or(tag.map(|tag| format!("struct {tag}"))) {
                    tag.into_iter()
                        .for_each(|tag| outline.mention(tag, [name.clone()]));
                    let fields = outline.fields(&outline.expand(inside(&rest[body..])));
                    outline.structs.entry(name).or_default().extend(fields);
                }
            }
        }
        outline
    }

    /// Takes each of `types` that has no definition for a struct that a macro defines, if any does.
    pub fn guess_made_by_macros<'a>(&mut self, types: impl Iterator<Item = &'a str>) {
        let mut fields = Vec::new();
        for body in self.macros.values() {
            for after in body.split(|token| token == "struct").skip(1) {
                if let Some(open) = statement(after).iter().position(|token| token == "{") {
                    fields.extend(self.fields(inside(&after[open..])));
                }
            }
        }
        for name in types.filter(|_| !fields.is_empty()) {
            let word = name.trim_start_matches("struct ");
            if !self.mentions.contains_key(word) && !word.contains([' ', '[', '*']) {
                self.mention(word, [name.to_owned()]);
                self.structs.insert(name.to_owned(), fields.clone());
            }
        }
    }

    /// `words`, and every name that they may stand for through typedefs and macros.
    pub fn meanings<'a>(&'a self, words: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
        let (mut pending, mut found) = (Vec::from_iter(words), BTreeSet::new());
        while let Some(word) = pending.pop() {
            if found.insert(word) {
                pending.extend(
                    self.mentions
                        .get(word)
                        .into_iter()
                        .flatten()
                        .map(String::as_str),
                );
            }
        }
        found
    }

    /// The outline's own copy of `word`, if the source defines that.
    pub fn word(&self, word: &str) -> Option<&str> {
        self.mentions
            .get_key_value(word)
            .map(|(word, _)| word.as_str())
    }

    fn mention(&mut self, name: &str, words: impl IntoIterator<Item = String>) {
        self.mentions
            .entry(name.to_owned())
            .or_default()
            .extend(words);
    }

    /// The tag and the index of the `{` in what follows `struct`, if that is a definition.
    fn head<'a>(&self, tokens: &'a [String]) -> Option<(Option<&'a str>, usize)> {
        let (mut tag, mut at) = (None, 0);
        loop {
            match tokens.get(at)?.as_str() {
                "{" => return Some((tag, at)),
                word if self.is_decoration(word) => at += skip_call(&tokens[at..]),
                word if is_word(word) && tag.is_none() => (tag, at) = (Some(word), at + 1),
                _ => return None,
            }
        }
    }

    fn is_decoration(&self, word: &str) -> bool {
        word.starts_with("__attribute") || self.macros.contains_key(word)
    }

    /// Replaces each macro that has a `;` in it, though not the macros within that.
    fn expand(&self, mut tokens: &[String]) -> Vec<String> {
        let mut expanded = Vec::new();
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            let Some(mut body) = self
                .macros
                .get(token)
                .filter(|body| body.iter().any(|token| token == ";"))
                .map(Vec::as_slice)
            else {
                expanded.push(token.clone());
                continue;
            };
            let names = take_list(&mut body);
            let values = if names.is_empty() {
                Vec::new()
            } else {
                take_list(&mut tokens)
            };
            for token in body.iter().map(std::slice::from_ref) {
                let argument = names.iter().zip(&values).find(|(name, _)| **name == token);
                expanded.extend_from_slice(argument.map_or(token, |(_, value)| value));
            }
        }
        expanded
    }

    fn fields(&self, mut body: &[String]) -> Vec<Declarator> {
        let mut fields = Vec::new();
        while !body.is_empty() {
            let statement = statement(body);
            body = body.get(statement.len() + 1..).unwrap_or_default();
            let declarators = self.declarators(statement);
            match statement.iter().position(|token| token == "{") {
                // The members of a struct or union that has no name are the outer one's.
                Some(open) if declarators.is_empty() => {
                    fields.extend(self.fields(inside(&statement[open..])))
                }
                _ => fields.extend(declarators),
            }
        }
        fields
    }

    /// Takes the last word before each comma, and before the end, for a name.
    fn declarators(&self, statement: &[String]) -> Vec<Declarator> {
        let (mut names, mut words) = (Vec::new(), Vec::new());
        let (mut name, mut is_plain, mut at) = (None, true, 0);
        while let Some(token) = statement.get(at) {
            let rest = &statement[at..];
            at += match token.as_str() {
                "{" => {
                    words.extend(name.take());
                    inside(rest).len() + 2
                }
                "[" => inside(rest).len() + 2,
                word if self.is_decoration(word) => {
                    words.push(token.clone());
                    skip_call(rest)
                }
                _ => 1,
            };
            match token.as_str() {
                "," => names.extend(
                    name.take()
                        .map(|name| (name, std::mem::replace(&mut is_plain, true))),
                ),
                "*" | "[" => is_plain = false,
                word if is_word(word) && !self.is_decoration(word) => {
                    words.extend(name.replace(token.clone()))
                }
                _ => {}
            }
        }
        names.extend(name.map(|name| (name, is_plain)));
        let declarator = |(name, is_plain)| Declarator {
            name,
            words: words.clone(),
            is_plain,
        };
        names.into_iter().map(declarator).collect()
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// The tokens before the first `;` or closing bracket that is not nested.
fn statement(tokens: &[String]) -> &[String] {
    before(tokens, |token| matches!(token, ";" | "}" | ")" | "]"))
}

/// The tokens within the bracket that `tokens` starts with.
fn inside(tokens: &[String]) -> &[String] {
    before(&tokens[1..], |token| matches!(token, "}" | ")" | "]"))
}

fn before(tokens: &[String], is_end: impl Fn(&str) -> bool) -> &[String] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        let ends = depth == 0 && is_end(token);
        match token.as_str() {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" => depth -= 1,
            _ => {}
        }
        ends
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

/// Takes the items of the `(a, b)` that `tokens` starts with, if it does.
fn take_list<'a>(tokens: &mut &'a [String]) -> Vec<&'a [String]> {
    if tokens.first().is_none_or(|token| token != "(") {
        return Vec::new();
    }
    let list = inside(tokens);
    *tokens = tokens.get(list.len() + 2..).unwrap_or_default();
    list.split(|token| token == ",").collect()
}

/// The number of tokens in the word that `tokens` starts with and its arguments, if it has any.
fn skip_call(tokens: &[String]) -> usize {
    match tokens.get(1).is_some_and(|token| token == "(") {
        true => inside(&tokens[1..]).len() + 3,
        false => 1,
    }
}
