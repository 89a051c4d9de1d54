//! Reads a block's source and its headers at compile time.

use std::path::{Path, PathBuf};

use claret_source::Reader;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, LitStr, Result};

use super::parse::split_options;
use super::syntax::{Block, Source};

/// Defines `__CLARET_SOURCE`, and makes Cargo watch each file that went into it.
pub fn embed(block: &Block) -> Result<TokenStream> {
    let (text, files) = match &block.source {
        Source::Runtime | Source::Constant(_) if !block.include_dirs.is_empty() => {
            let advice = "headers are embedded only for a file or a string literal; use `out_dir(...)` \
                          for a generated file, or the builder's `include_dir` at run time";
            return Err(Error::new(block.include_dirs[0].span(), advice));
        }
        Source::Runtime => (quote!(::core::option::Option::None), Vec::new()),
        Source::Constant(text) => (quote!(::core::option::Option::Some(#text)), Vec::new()),
        Source::File(literal) | Source::OutDir(literal) | Source::Literal(literal) => {
            let source = read(block, literal)?;
            let text = source.text();
            (
                quote!(::core::option::Option::Some(#text)),
                source.files().to_vec(),
            )
        }
    };
    let files = files.iter().map(|file| file.to_string_lossy());
    Ok(quote! {
        #(const _: &[::core::primitive::u8] = ::core::include_bytes!(#files);)*
        static __CLARET_SOURCE: ::core::option::Option<&::core::primitive::str> = #text;
    })
}

fn read(block: &Block, literal: &LitStr) -> Result<claret_source::Source> {
    let fail = |message: String| Error::new(literal.span(), message);
    let crate_dir = env_dir("CARGO_MANIFEST_DIR");
    let out_dir = match block.source {
        Source::OutDir(_) => Some(env_dir("OUT_DIR").ok_or_else(|| {
            fail("`out_dir` needs a build script, and this crate has none".to_owned())
        })?),
        _ => None,
    };
    let mut reader = Reader::new().embedding();
    if let Some(dir) = out_dir.as_ref().or(crate_dir.as_ref()) {
        reader = reader.names_relative_to(dir);
    }
    if let Source::Literal(_) = block.source {
        reader = bases(literal.span())
            .iter()
            .fold(reader, Reader::include_dir);
    }
    for dir in &block.include_dirs {
        locate(dir)?;
        reader = add_folder(reader, dir.span(), dir.value().as_ref());
    }
    let mut defines = Vec::new();
    for text in &block.options {
        let options = split_options(text)?;
        for dir in &options.include_dirs {
            reader = add_folder(reader, text.span(), dir);
        }
        defines.extend(options.defines);
    }
    defines
        .extend((block.text_defines.iter()).map(|(name, text)| (name.clone(), Some(text.value()))));
    for (name, value) in claret_source::last_definitions(defines) {
        if let Some(value) = value {
            reader = reader.assume_defined(name, value);
        }
    }
    let source = match (&block.source, out_dir) {
        (Source::Literal(_), _) => {
            // The mark makes the compiler's messages point into the Rust file.
            let span = literal.span().unwrap();
            let name = span.file().replace('\\', "/");
            let text = format!("#line {}\n{}", span.line().max(1), literal.value());
            reader.read_text(&name, &text)
        }
        (_, Some(dir)) => reader.read_file(dir.join(literal.value())),
        (_, None) => reader.read_file(locate(literal)?),
    };
    let source = source.map_err(|error| fail(error.to_string()))?;
    if let Some(problem) = source.certain_error() {
        return Err(fail(problem.to_owned()));
    }
    Ok(source)
}

/// Has headers looked for in `dir` under each of the [`bases`].
fn add_folder(reader: Reader, span: Span, dir: &Path) -> Reader {
    let folders = bases(span).into_iter().map(|base| base.join(dir));
    folders.fold(reader, Reader::include_dir)
}

fn env_dir(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).map(PathBuf::from)
}

/// Where a relative path may start: beside the Rust file that has it, then at the crate's root.
fn bases(span: Span) -> Vec<PathBuf> {
    let file = span.unwrap().local_file();
    let file = file.and_then(|file| std::path::absolute(file).ok());
    let beside = file.as_deref().and_then(Path::parent).map(Path::to_owned);
    beside
        .into_iter()
        .chain(env_dir("CARGO_MANIFEST_DIR"))
        .collect()
}

fn locate(literal: &LitStr) -> Result<PathBuf> {
    let name = literal.value();
    let mut paths = bases(literal.span())
        .into_iter()
        .map(|base| base.join(&name));
    paths.find(|path| path.exists()).ok_or_else(|| {
        let message = if name.contains(['{', '\n']) {
            "this string is taken as a file's name; write `source(\"...\")` for inline OpenCL C"
                .to_owned()
        } else {
            format!("cannot find `{name}` beside this Rust file or beside the crate's Cargo.toml")
        };
        Error::new(literal.span(), message)
    })
}
