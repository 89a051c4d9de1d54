//! Rust names for C names.

use std::collections::HashSet;

const KEYWORDS: &str = "abstract as async await become box dyn final fn gen impl in let loop macro match mod \
    move mut override priv pub ref trait try type typeof unsafe unsized use virtual where yield break const \
    continue do else enum extern false for if return static struct true while";

/// These cannot be raw identifiers, or would clash with Rust's prelude.
const RESERVED: &str = "_ crate self super Self None Some Ok Err Option Result Box String Vec";

/// The names of a module's functions and types, all different.
#[derive(Default)]
pub struct Items(HashSet<String>);

impl Items {
    /// The name of a kernel's function, whose type `kernels!` names in camel case.
    pub fn kernel(&mut self, c_name: &str) -> String {
        let is_free = |name: &str| self.0.insert(camel_case(name) + "Kernel");
        first_free(snake_case(c_name), "_2", is_free)
    }

    pub fn structure(&mut self, c_name: &str) -> String {
        let name = c_name.trim_start_matches("struct ");
        let mut name = camel_case(&snake_case(name.strip_suffix("_t").unwrap_or(name)));
        if !name.starts_with(char::is_alphabetic) {
            name.insert_str(0, "Struct");
        }
        first_free(name, "2", |name| self.0.insert(name.to_owned()))
    }
}

/// Names for a list of parameters or fields. None takes the C name of another, which would look
/// like a swap, so those that differ only in case keep it.
pub fn members(c_names: &[&str]) -> Vec<String> {
    let snakes: Vec<_> = c_names.iter().map(|name| snake_case(name)).collect();
    let mut taken = HashSet::new();
    let rename = |(&c_name, snake): (&&str, &String)| {
        let is_shared = snakes.iter().filter(|&other| other == snake).count() > 1;
        let wanted = if is_shared && is_identifier(c_name) {
            c_name
        } else {
            snake
        };
        let is_free = |name: &str| {
            (name == c_name || !c_names.contains(&name)) && taken.insert(name.to_owned())
        };
        first_free(wanted.to_owned(), "_2", is_free)
    };
    c_names.iter().zip(&snakes).map(rename).collect()
}

/// Whether C and Rust can both spell `name`.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn first_free(mut name: String, suffix: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    while RESERVED.split(' ').any(|word| word == name) || !claim(&name) {
        name += suffix;
    }
    match KEYWORDS.split(' ').any(|keyword| keyword == name) {
        true => format!("r#{name}"),
        false => name,
    }
}

/// A capital starts a word after a small letter or before one, so `fft1D_512` is `fft1d_512`.
fn snake_case(name: &str) -> String {
    let letters: Vec<_> = name.chars().collect();
    let mut snake = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = letters[..index]
            .last()
            .filter(|before| before.is_ascii_alphanumeric());
        let precedes_small = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase()
            && before.is_some_and(|before| before.is_ascii_lowercase() || precedes_small)
        {
            snake.push('_');
        }
        snake.push(if letter.is_ascii_alphanumeric() {
            letter.to_ascii_lowercase()
        } else {
            '_'
        });
    }
    if snake.is_empty() {
        "unnamed".into()
    } else {
        snake
    }
}

pub fn camel_case(snake: &str) -> String {
    let words = snake.split('_').filter_map(|word| word.split_at_checked(1));
    words
        .map(|(first, rest)| first.to_uppercase() + rest)
        .collect()
}
