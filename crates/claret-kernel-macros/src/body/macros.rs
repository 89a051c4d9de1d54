//! The standard macros that a kernel can use.

use proc_macro2::Span;
use quote::{ToTokens, quote};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, Ident, Lit, Macro, Pat, Result, Token, parse_quote, parse_quote_spanned};

use super::{Encoder, refuse};

const SUPPORTED: &str = "a kernel can use only `assert!`, `assert_eq!`, `assert_ne!`, their `debug_` forms, \
    `panic!`, `unreachable!`, `matches!`, `print!` and `println!`; write a `#[device]` function instead";

impl Encoder {
    /// Gives what stands for the macro in the copy.
    pub(super) fn invocation(&mut self, invocation: &Macro) -> Result<Expr> {
        let span = invocation.path.span();
        let name =
            (invocation.path.segments.last()).map_or(String::new(), |it| it.ident.to_string());
        let first = invocation.path.segments.first().map(|it| &it.ident);
        let bare = invocation.path.get_ident();
        if bare.is_none() && !first.is_some_and(|it| it == "std" || it == "core") {
            return refuse(&invocation.path, SUPPORTED);
        }
        if let Some(bare) = bare {
            self.macros.entry(name.clone()).or_insert(bare.clone());
        }
        let parse = || invocation.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        let mut expansion: Expr = match &*name {
            "print" | "println" | "panic" | "unreachable" | "todo" | "unimplemented" => {
                return self.message(&name, span, parse()?.into_iter().collect());
            }
            // A kernel means what a release build does.
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => parse_quote!(()),
            "matches" => {
                let (value, pattern, guard) = invocation.parse_body_with(parse_matches)?;
                let guard = guard.iter();
                parse_quote_spanned!(span=> match #value { #pattern #(if #guard)* => true, _ => false })
            }
            "assert" | "assert_eq" | "assert_ne" => {
                assertion(&name, span, &parse()?.into_iter().collect::<Vec<_>>())?
            }
            _ => return refuse(&invocation.path, SUPPORTED),
        };
        self.expression(&mut expansion)?;
        Ok(Expr::Verbatim(quote!((#expansion))))
    }

    fn message(&mut self, name: &str, span: Span, mut arguments: Vec<Expr>) -> Result<Expr> {
        let prints = name.starts_with("print");
        let (mut template, at) = match (!arguments.is_empty()).then(|| arguments.remove(0)) {
            Some(Expr::Lit(ExprLit {
                lit: Lit::Str(text),
                ..
            })) => (text.value(), text.span()),
            Some(other) => return refuse(other, "expected a string literal"),
            None if prints => (String::new(), span),
            None => (format!("reached `{name}!`"), span),
        };
        template += if name == "println" { "\n" } else { "" };
        if let Some(named) = arguments.iter().find(|it| matches!(it, Expr::Assign(_))) {
            return refuse(
                named,
                "pass this argument by position, or name a variable in the braces",
            );
        }
        let pieces = split(&template, at, &mut arguments)?;
        self.node(span, if prints { "print" } else { "panic" });
        self.list(arguments.iter_mut())?;
        self.word(pieces.len());
        pieces.iter().for_each(|piece| self.word(piece));
        let end = (!prints).then(|| quote!(loop {}));
        Ok(Expr::Verbatim(
            quote!(({ #(let _ = &(#arguments);)* #end })),
        ))
    }
}

fn parse_matches(input: ParseStream<'_>) -> Result<(Expr, Pat, Option<Expr>)> {
    let (value, _) = (input.parse()?, input.parse::<Token![,]>()?);
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    let guard = input.parse::<Option<Token![if]>>()?.map(|_| input.parse());
    input.parse::<Option<Token![,]>>()?;
    Ok((value, pattern, guard.transpose()?))
}

fn assertion(name: &str, span: Span, arguments: &[Expr]) -> Result<Expr> {
    let quoted = |code: &Expr| {
        code.to_token_stream()
            .to_string()
            .replace('{', "{{")
            .replace('}', "}}")
    };
    Ok(match (name, arguments) {
        ("assert", [condition]) => {
            let message = format!("assertion failed: {}", quoted(condition));
            parse_quote_spanned!(span=> if (#condition) {} else { ::core::panic!(#message) })
        }
        ("assert", [condition, message @ ..]) => {
            parse_quote_spanned!(span=> if (#condition) {} else { ::core::panic!(#(#message),*) })
        }
        (_, [left, right, message @ ..]) => {
            let test = if name == "assert_eq" {
                quote!(==)
            } else {
                quote!(!=)
            };
            let text = format!("assertion `left {test} right` failed, with {{:?}} and {{:?}}");
            let message = match message {
                [] => quote!(#text, __left, __right),
                _ => quote!(#(#message),*),
            };
            parse_quote_spanned!(span=> match (&(#left), &(#right)) {
                (__left, __right) => if *__left #test *__right {} else { ::core::panic!(#message) }
            })
        }
        _ => return Err(syn::Error::new(span, "this assertion lacks an argument")),
    })
}

/// The encoded pieces of a format string. Variables that it names are added to `arguments`.
fn split(template: &str, span: Span, arguments: &mut Vec<Expr>) -> Result<Vec<String>> {
    let (mut pieces, mut rest, mut positions) = (Vec::new(), template, 0..);
    let text = |text: &str| format!("text {} {text}", text.len());
    while let Some(brace) = rest.find(['{', '}']) {
        pieces.push(text(&rest[..brace]));
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            pieces.push(text(&rest[..1]));
            rest = &rest[2..];
            continue;
        }
        let (inside, after) = rest[1..].split_once('}').unwrap_or_default();
        let (name, format) = inside.split_once(':').unwrap_or((inside, ""));
        let position = name
            .parse()
            .unwrap_or_else(|_| match syn::parse_str::<Ident>(name) {
                Ok(mut name) => {
                    name.set_span(span);
                    arguments.push(parse_quote!(#name));
                    arguments.len() - 1
                }
                Err(_) => positions.next().unwrap_or(0),
            });
        let format = match format.trim_end_matches('?') {
            "" => "plain".to_owned(),
            "x" => "hexadecimal".to_owned(),
            other => match other.strip_prefix('.').map(str::parse::<u8>) {
                Some(Ok(decimals)) => format!("decimals {decimals}"),
                _ => {
                    return Err(syn::Error::new(
                        span,
                        "a kernel can format only with `{}`, `{:?}`, `{:x}` and `{:.N}`",
                    ));
                }
            },
        };
        pieces.push(format!("figure {position} {format}"));
        rest = after;
    }
    pieces.push(text(rest));
    Ok(pieces)
}
