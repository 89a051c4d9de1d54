//! Works out which headers an `#include MACRO` can name.
//!
//! Only the compiler knows which of a macro's definitions is in force. So each definition is tried,
//! and its header is pasted under a condition that holds only if that one is. For this, a second
//! macro is defined beside each definition, as a number that stands for it.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::directive::Header;
use crate::lines::split_identifier;
use crate::tokens::split;

/// The bytes of tokens that are looked at for one include. What takes more is left to the compiler.
const MAX_WORK: usize = 1 << 16;

/// The deepest that macros are followed.
const MAX_NESTING: usize = 64;

/// Every definition of each macro so far, in whatever branch.
#[derive(Default)]
pub(crate) struct Macros(HashMap<String, Vec<Definition>>);

struct Definition {
    /// What follows the name: any parameters, and the replacement.
    text: String,
    /// 0 for one that comes before the source, and so has no second macro beside it.
    number: u64,
}

/// A header that the include names if `condition` holds.
pub(crate) struct Candidate {
    pub header: Header,
    pub condition: String,
    /// The macros in the condition, whose definitions must be numbered.
    pub macros: Vec<String>,
}

/// The macro that tells which definition of `name` is in force.
pub(crate) fn number_macro(name: &str) -> String {
    format!("CLARET_DEFINITION_OF_{name}")
}

pub(crate) fn number_of(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    (hasher.finish() >> 2) + 1
}

impl Macros {
    pub fn add(&mut self, name: &str, text: &str, number: u64) {
        let definitions = self.0.entry(name.to_owned()).or_default();
        definitions.push(Definition {
            text: text.to_owned(),
            number,
        });
    }

    pub fn candidates(&self, operand: &str) -> Vec<Candidate> {
        let operand: Vec<_> = split(operand).into_iter().map(str::to_owned).collect();
        let (mut candidates, mut work) = (Vec::new(), MAX_WORK);
        let mut pending = vec![Choices::new()];
        while let Some(choices) = pending.pop().filter(|_| work > 0) {
            let mut attempt = Attempt {
                choices: &choices,
                open: Vec::new(),
                depth: 0,
                work: &mut work,
            };
            match attempt.expand(&operand) {
                Ok(tokens) => candidates.extend(candidate(&tokens.concat(), &choices)),
                Err(Stop::Unknown) => {}
                Err(Stop::Choose(name)) => {
                    let all = self.0.get(&name).into_iter().flatten().rev().take(256);
                    let distinct: BTreeMap<_, _> = all.map(|one| (one.number, one)).collect();
                    for choice in distinct.into_values().map(Some).chain([None]) {
                        let mut choices = choices.clone();
                        choices.insert(name.clone(), choice);
                        pending.push(choices);
                    }
                }
            }
        }
        candidates
    }
}

/// The definition that each name is taken to have, or none.
type Choices<'a> = BTreeMap<String, Option<&'a Definition>>;

fn candidate(expanded: &str, choices: &Choices<'_>) -> Option<Candidate> {
    let (header, _) = Header::split(expanded.trim_start())?;
    let test = |(name, choice): (&String, &Option<&Definition>)| match choice {
        Some(Definition { number, .. }) => {
            format!("defined({name}) && {} == {number}", number_macro(name))
        }
        None => format!("!defined({name})"),
    };
    let tests: Vec<_> = choices.iter().map(test).collect();
    let defined = choices.iter().filter(|(_, choice)| choice.is_some());
    (!tests.is_empty()).then(|| Candidate {
        header,
        condition: tests.join(" && "),
        macros: defined.map(|(name, _)| name.clone()).collect(),
    })
}

enum Stop {
    /// It depends on this name, for which there is no choice yet.
    Choose(String),
    /// It takes a part of the preprocessor that is not here, such as variadic or recursive macros.
    Unknown,
}

struct Attempt<'a> {
    choices: &'a Choices<'a>,
    /// The macros that are being replaced.
    open: Vec<String>,
    depth: usize,
    work: &'a mut usize,
}

impl Attempt<'_> {
    fn charge(&mut self, tokens: &[String]) -> Result<(), Stop> {
        let bytes: usize = tokens.iter().map(String::len).sum();
        *self.work = self.work.saturating_sub(bytes + 1);
        match *self.work == 0 || self.depth > MAX_NESTING {
            true => Err(Stop::Unknown),
            false => Ok(()),
        }
    }

    fn expand(&mut self, mut tokens: &[String]) -> Result<Vec<String>, Stop> {
        self.depth += 1;
        self.charge(tokens)?;
        let mut expanded = Vec::new();
        while let Some((token, rest)) = tokens.split_first() {
            tokens = rest;
            let definition = match self.choices.get(token) {
                _ if split_identifier(token).0.is_empty() => None,
                _ if self.open.contains(token) => return Err(Stop::Unknown),
                Some(choice) => *choice,
                None => return Err(Stop::Choose(token.clone())),
            };
            let Some(Definition { text, .. }) = definition else {
                expanded.push(token.clone());
                continue;
            };
            let (mut arguments, mut body) = (HashMap::new(), text.as_str());
            if let Some((names, after)) = text.strip_prefix('(').and_then(|t| t.split_once(')')) {
                let values = take_arguments(&mut tokens).filter(|_| !names.contains("..."));
                arguments
                    .extend((names.split(',').map(str::trim)).zip(values.ok_or(Stop::Unknown)?));
                body = after;
            }
            let replacement = self.substitute(body.trim(), &arguments)?;
            self.open.push(token.clone());
            expanded.extend(self.expand(&replacement)?);
            self.open.pop();
        }
        self.depth -= 1;
        Ok(expanded)
    }

    /// Puts a macro's arguments into its `body`, and carries out `#` and `##`.
    fn substitute(
        &mut self,
        body: &str,
        arguments: &HashMap<&str, &[String]>,
    ) -> Result<Vec<String>, Stop> {
        let tight = (body.replace(" ##", "##").replace("## ", "##")).replace("# ", "#");
        let body = split(&tight);
        let mut result: Vec<String> = Vec::new();
        for (index, &token) in body.iter().enumerate() {
            let before = index.checked_sub(1).map(|before| body[before]);
            let is_pasted = before == Some("##") || body.get(index + 1) == Some(&"##");
            let mut tokens = match arguments.get(token) {
                _ if matches!(token, "#" | "##") => continue,
                Some(argument) if before == Some("#") => vec![format!("\"{}\"", argument.concat())],
                Some([]) => vec![String::new()],
                Some(argument) if is_pasted => argument.to_vec(),
                Some(argument) => self.expand(argument)?,
                None => vec![token.to_owned()],
            };
            if let (Some("##"), Some(first)) = (before, tokens.first_mut()) {
                first.insert_str(0, &result.pop().unwrap_or_default());
            }
            self.charge(&tokens)?;
            result.extend(tokens);
        }
        Ok(result)
    }
}

/// Takes the `(a, b)` that `tokens` starts with.
fn take_arguments<'a>(tokens: &mut &'a [String]) -> Option<Vec<&'a [String]>> {
    let list = trim(tokens);
    let (mut arguments, mut start, mut depth) = (Vec::new(), 1, 0);
    for (index, token) in list.iter().enumerate() {
        match (token.as_str(), depth) {
            ("(", _) => depth += 1,
            (_, 0) => return None,
            ("," | ")", 1) => {
                arguments.push(trim(&list[start..index]));
                start = index + 1;
                if token == ")" {
                    *tokens = &list[start..];
                    return Some(arguments);
                }
            }
            (")", _) => depth -= 1,
            _ => {}
        }
    }
    None
}

fn trim(tokens: &[String]) -> &[String] {
    let is_text = |token: &String| token != " ";
    let start = tokens.iter().position(is_text).unwrap_or(0);
    let end = tokens.iter().rposition(is_text).map_or(0, |last| last + 1);
    &tokens[start..end]
}
