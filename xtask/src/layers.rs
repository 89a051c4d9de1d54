//! Checks that no layer of the crate `claret` uses one above it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

/// The folders of `crates/claret/src`, from the lowest layer up.
const LAYERS: [&str; 5] = ["base", "driver", "order", "objects", "features"];

/// A file's path within `src`, and its text.
type File = (String, String);

pub fn run(arguments: &[OsString]) -> Result<()> {
    ensure!(arguments.is_empty(), "`layers` takes no arguments");
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/claret/src");
    let mut files = Vec::new();
    read_folder(&source, "", &mut files)?;
    let faults = faults(&files);
    ensure!(
        faults.is_empty(),
        "the layers of docs/architecture.md are broken:\n  {}",
        faults.join("\n  ")
    );
    println!("{} files keep to their layers", files.len());
    Ok(())
}

fn read_folder(folder: &Path, prefix: &str, files: &mut Vec<File>) -> Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            read_folder(&entry.path(), &format!("{name}/"), files)?;
        } else if name.ends_with(".rs") {
            files.push((name, fs::read_to_string(entry.path())?));
        }
    }
    Ok(())
}

fn layer_named(name: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == name)
}

fn faults(files: &[File]) -> Vec<String> {
    let (mut faults, mut layered) = (Vec::new(), Vec::new());
    let mut root_names: HashMap<_, _> = LAYERS.into_iter().zip(0..).collect();
    for (path, text) in files {
        let tokens = tokens(text);
        match path.split('/').next().and_then(layer_named) {
            Some(layer) => layered.push((path, layer, tokens)),
            None if path == "lib.rs" => {
                for (name, layer) in re_exports(&tokens) {
                    // A trait and its derive macro share a name.
                    let home = root_names.entry(name).or_insert(layer);
                    *home = layer.min(*home);
                }
            }
            None => faults.push(format!("{path} is in no layer")),
        }
    }
    let added = added_methods(&layered);
    for (path, layer, tokens) in &layered {
        let depth = path.split('/').count() - usize::from(path.ends_with("/mod.rs"));
        let imports = names_from_root(tokens, depth).into_iter();
        let imports = imports.map(|name| (name, root_names.get(name)));
        let calls = tokens.windows(4).filter_map(|call| match call {
            [module, "::", ..] if module.starts_with(char::is_lowercase) => None,
            [_, "." | "::", name, "("] => Some((*name, Some(added.get(name)?))),
            _ => None,
        });
        for (name, home) in imports.chain(calls) {
            match home {
                Some(home) if home <= layer => {}
                Some(&home) => faults.push(format!("{path} uses `{name}` of {}/", LAYERS[home])),
                None => faults.push(format!("{path} uses `crate::{name}`, of no one layer")),
            }
        }
    }
    faults.sort();
    faults.dedup();
    faults
}

/// Words, `::` and other single signs. Comments on lines of their own are left out, since the docs
/// may link to any layer.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for mut rest in text
        .lines()
        .map(str::trim)
        .filter(|it| !it.starts_with("//"))
    {
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_');
            let length = match word.unwrap_or(rest.len()) {
                0 if rest.starts_with("::") => 2,
                0 => first.len_utf8(),
                length => length,
            };
            tokens.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

/// The layer of each name that the crate's root re-exports. Other crates' count as the lowest.
fn re_exports<'a>(tokens: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut names = Vec::new();
    for start in (0..tokens.len()).filter(|&at| tokens[at] == "use") {
        let path = tokens[start..].iter().find_map(|it| match *it {
            "use" | "crate" | "self" | "::" => None,
            first => Some(layer_named(first).unwrap_or(0)),
        });
        let statement = tokens[start..].windows(2).take_while(|it| it[0] != ";");
        let last_words = statement.filter(|it| matches!(it[1], "," | "}" | ";"));
        names.extend(last_words.map(|it| (it[0], path.unwrap_or(0))));
    }
    names
}

/// The names that a module `depth` below the crate's root takes from that root.
fn names_from_root<'a>(tokens: &[&'a str], depth: usize) -> Vec<&'a str> {
    let climb = ["super", "::"].repeat(depth);
    let mut names = Vec::new();
    for start in 0..tokens.len() {
        let rest = &tokens[start..];
        match rest
            .strip_prefix(&["crate", "::"])
            .or(rest.strip_prefix(&climb[..]))
        {
            Some(list @ ["{", ..]) => {
                let mut open = 0;
                for pair in list.windows(2) {
                    open += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
                    match pair {
                        _ if open == 0 => break,
                        ["{" | ",", name] if open == 1 && *name != "}" => names.push(*name),
                        _ => {}
                    }
                }
            }
            Some([name, ..]) => names.push(*name),
            _ if rest.starts_with(&["crate", "as"]) => names.push("self"),
            _ => {}
        }
    }
    names
}

/// The layer of each method that is added to a lower layer's type, and so needs no import. A method
/// is known only by its name, so one that shares that with a function of a lower layer is left out.
fn added_methods<'a>(files: &[(&String, usize, Vec<&'a str>)]) -> HashMap<&'a str, usize> {
    let mut homes = HashMap::<_, Vec<_>>::new();
    for (_, layer, tokens) in files {
        for pair in tokens
            .windows(2)
            .filter(|it| matches!(it[0], "struct" | "enum" | "fn"))
        {
            homes.entry(pair[1]).or_default().push(*layer);
        }
    }
    let mut added = HashMap::new();
    for (_, layer, tokens) in files {
        // How many braces are open within an `impl` of a lower layer's type.
        let mut open = None;
        for (at, &token) in tokens.iter().enumerate() {
            match (token, &mut open) {
                ("impl", None) if at == 0 || matches!(tokens[at - 1], "}" | ";" | "]") => {
                    let head = tokens[at..].split(|it| *it == "{").next().unwrap_or(&[]);
                    let mut types = head.iter().filter_map(|word| homes.get(word));
                    let is_lower = types.next().is_some_and(|homes| !homes.contains(layer));
                    open = (is_lower && !head.contains(&"for")).then_some(0);
                }
                ("{", Some(open)) => *open += 1,
                ("}", Some(..=1)) => open = None,
                ("}", Some(open)) => *open -= 1,
                ("fn", Some(1)) if homes[tokens[at + 1]].iter().all(|home| home >= layer) => {
                    added.insert(tokens[at + 1], *layer);
                }
                _ => {}
            }
        }
    }
    added
}

#[cfg(test)]
mod tests {
    fn faults_of(path: &str, text: &str) -> Vec<String> {
        let files = [
            (
                "lib.rs",
                "pub use base::Error; pub use objects::queue::{Level, Queue}; pub use claret_sys as sys;",
            ),
            ("order/event.rs", "pub struct Event;"),
            ("objects/event.rs", "impl Event { pub fn duration() {} }"),
            (path, text),
        ];
        super::faults(&files.map(|(path, text)| (path.into(), text.into())))
    }

    #[test]
    fn every_way_to_reach_a_higher_layer_is_a_fault() {
        for (text, name) in [
            ("use crate::objects::queue::Queue;", "objects"),
            ("use crate::Queue;", "Queue"),
            ("use crate::{base::{a, b},\n Level, Error};", "Level"),
            ("fn f(_: &$crate::Queue) {}", "Queue"),
            ("use super::super::Queue;", "Queue"),
            ("fn f(event: Event) { event.duration() }", "duration"),
        ] {
            let expected = format!("order/a.rs uses `{name}` of objects/");
            assert_eq!(faults_of("order/a.rs", text), [expected], "{text}");
        }
        for text in ["use crate::*;", "use crate as all;"] {
            assert_eq!(faults_of("order/a.rs", text).len(), 1, "{text}");
        }
        assert_eq!(faults_of("stray.rs", ""), ["stray.rs is in no layer"]);
    }

    #[test]
    fn lower_layers_and_links_in_docs_are_allowed() {
        let text = "/// See [`crate::Queue`].\nuse crate::{Error, driver::X, sys}; use super::Y;";
        assert_eq!(faults_of("order/a.rs", text), [""; 0]);
    }
}
