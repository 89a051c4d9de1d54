//! Splits lines into tokens, as far as macros and declarations need.

use crate::lines::Lines;

/// The tokens of each logical line of `text`, without comments. A directive starts with `#`.
///
/// A token is a word, a number, a quoted literal, `##`, or any other single character.
///
/// ```
/// let lines: Vec<_> = claret_source::token_lines("int /* a\n b */ x;\n").collect();
/// assert_eq!(lines, [["int", "x", ";"]]);
/// ```
pub fn token_lines(text: &str) -> impl Iterator<Item = Vec<String>> {
    let mut lines = Lines::new(text);
    std::iter::from_fn(move || {
        lines.next()?.ok()?;
        let line = lines.clean_text();
        let tokens = split(&line).into_iter().filter(|&token| token != " ");
        Some(tokens.map(str::to_owned).collect())
    })
}

/// The tokens of a line that has no comments. Each space is a token too.
pub(crate) fn split(mut line: &str) -> Vec<&str> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let mut tokens = Vec::new();
    while let Some(first) = line.chars().next() {
        let end = match first {
            '"' | '\'' => {
                let mut is_escaped = true;
                let close = line.find(|c| {
                    let closes = c == first && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    closes
                });
                close.map(|close| close + 1)
            }
            '#' if line.starts_with("##") => Some(2),
            _ if is_in_word(first) => line.find(|c| !is_in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let (token, rest) = line.split_at(end.unwrap_or(line.len()));
        tokens.push(token);
        line = rest;
    }
    tokens
}
