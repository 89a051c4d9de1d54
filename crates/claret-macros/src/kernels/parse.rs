//! Reads a declaration, and refuses a malformed one at the token that is wrong.

use std::collections::HashSet;

use proc_macro2::{Group, TokenStream};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Error, Expr, ExprLit, GenericArgument, GenericParam, Generics, Ident, Lit, LitStr,
    PathArguments, Result, Token, Type, braced, parenthesized, parse_quote, token,
};

use super::clauses::parse_clauses;
use super::syntax::{Block, Define, Kernel, Parameter, Role, Slice, Source};
use crate::types::{c_name, refuse_host_only, ungroup};

mod keyword {
    syn::custom_keyword!(define);
    syn::custom_keyword!(out_dir);
    syn::custom_keyword!(runtime);
    syn::custom_keyword!(safe);
    syn::custom_keyword!(source);
}

impl Parse for Block {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        if !(input.peek(Token![unsafe]) && input.peek2(Token![extern])) {
            return Err(input.error(
                "expected `unsafe extern \"file.cl\" { ... }`: whoever declares a kernel vouches for it",
            ));
        }
        input.parse::<Token![unsafe]>()?;
        input.parse::<Token![extern]>()?;
        let mut block = Self {
            source: input.parse()?,
            include_dirs: Vec::new(),
            options: Vec::new(),
            text_defines: Vec::new(),
            defines: Vec::new(),
            types: Vec::new(),
            kernels: Vec::new(),
        };
        for attribute in &attributes {
            block.add_attribute(attribute)?;
        }
        block.text_defines = claret_source::last_definitions(block.text_defines);
        let body;
        braced!(body in input);
        while !body.is_empty() {
            block.add_item(&body)?;
        }
        for kernel in &block.kernels {
            let generics = &kernel.generics;
            let macros = || {
                (block.defines.iter().map(|define| &define.name))
                    .chain(generics.type_params().map(|p| &p.ident))
                    .chain(generics.const_params().map(|p| &p.ident))
            };
            let texts = block
                .text_defines
                .iter()
                .filter_map(|(name, _)| name.split('(').next());
            refuse_repeats(texts.map(str::to_owned).collect(), macros())?;
            refuse_repeats(
                HashSet::new(),
                macros().chain(kernel.parameters.iter().map(|p| &p.name)),
            )?;
        }
        Ok(block)
    }
}

fn refuse_repeats<'a>(
    mut seen: HashSet<String>,
    mut names: impl Iterator<Item = &'a Ident>,
) -> Result<()> {
    match names.find(|name| !seen.insert(name.unraw().to_string())) {
        Some(name) => Err(Error::new(
            name.span(),
            format!("`{name}` is declared twice"),
        )),
        None => Ok(()),
    }
}

impl Block {
    fn add_attribute(&mut self, attribute: &Attribute) -> Result<()> {
        let path = attribute.path();
        if path.is_ident("include_dir") {
            self.include_dirs.push(attribute.parse_args()?);
        } else if path.is_ident("option") {
            let options: LitStr = attribute.parse_args()?;
            split_options(&options)?;
            self.options.push(options);
        } else if path.is_ident("define") {
            let list = |input: ParseStream| input.parse_terminated(parse_text_define, Token![,]);
            self.text_defines.extend(attribute.parse_args_with(list)?);
        } else if !path.is_ident("doc") {
            let advice = "expected `#[include_dir(\"...\")]`, `#[option(\"...\")]` or `#[define(NAME = \"...\")]`";
            return Err(Error::new_spanned(path, advice));
        }
        Ok(())
    }

    fn add_item(&mut self, input: ParseStream) -> Result<()> {
        let attributes = input.call(Attribute::parse_outer)?;
        let is_settable = input.peek(keyword::define);
        if !(is_settable || input.peek(Token![const]) || input.peek(Token![type])) {
            self.kernels.push(parse_kernel(input, attributes)?);
            return Ok(());
        }
        if let Some(other) = attributes.iter().find(|a| !a.path().is_ident("doc")) {
            return Err(Error::new_spanned(other, "only a doc comment can go here"));
        }
        if input.call(Ident::parse_any)? == "type" {
            self.types.push(input.parse()?);
        } else {
            let name = input.parse()?;
            input.parse::<Token![:]>()?;
            let ty = input.parse()?;
            input.parse::<Token![=]>()?;
            self.defines.push(Define {
                docs: attributes,
                is_settable,
                name,
                ty,
                value: input.parse()?,
            });
        }
        input.parse::<Token![;]>().map(drop)
    }
}

pub fn split_options(options: &LitStr) -> Result<claret_source::Options> {
    claret_source::split_options(&options.value())
        .map_err(|error| Error::new(options.span(), error))
}

/// Reads `NAME`, `NAME = "text"` or `NAME(x, y) = "text"`. A name that Rust cannot spell is quoted.
fn parse_text_define(input: ParseStream) -> Result<(String, LitStr)> {
    let span = input.span();
    let mut name = match input.peek(LitStr) {
        true => input.parse::<LitStr>()?.value(),
        false => input.call(Ident::parse_any)?.unraw().to_string(),
    };
    if input.peek(token::Paren) {
        name += &input.parse::<Group>()?.to_string().replace([' ', '\n'], "");
    }
    let text: LitStr = match input.parse::<Option<Token![=]>>()? {
        Some(_) => input.parse()?,
        None => LitStr::new("1", span),
    };
    claret_source::define(&name, &text.value()).map_err(|error| Error::new(text.span(), error))?;
    Ok((name, text))
}

impl Parse for Source {
    fn parse(input: ParseStream) -> Result<Self> {
        let inner;
        if input.peek(LitStr) {
            Ok(Self::File(input.parse()?))
        } else if input.parse::<Option<keyword::runtime>>()?.is_some() {
            Ok(Self::Runtime)
        } else if input.parse::<Option<keyword::out_dir>>()?.is_some() {
            parenthesized!(inner in input);
            Ok(Self::OutDir(inner.parse()?))
        } else if input.parse::<Option<keyword::source>>()?.is_some() {
            parenthesized!(inner in input);
            let tokens: TokenStream = inner.parse()?;
            Ok(syn::parse2(tokens.clone()).map_or(Self::Constant(tokens), Self::Literal))
        } else {
            Err(input.error(
                "expected `\"file.cl\"`, `source(\"...\")`, `out_dir(\"file.cl\")` or `runtime`",
            ))
        }
    }
}

fn parse_kernel(input: ParseStream, attributes: Vec<Attribute>) -> Result<Kernel> {
    let visibility = input.parse()?;
    let is_safe = input.parse::<Option<keyword::safe>>()?.is_some();
    if !is_safe {
        input.parse::<Option<Token![unsafe]>>()?;
    }
    if input.parse::<Option<Token![fn]>>()?.is_none() {
        return Err(input.error("expected `fn`, `safe fn`, `const`, `define` or `type`"));
    }
    let name: Ident = input.parse()?;
    let generics = parse_generics(input)?;
    let list;
    parenthesized!(list in input);
    let parameters = list.parse_terminated(Parameter::parse, Token![,])?;
    let mut kernel = Kernel {
        cfgs: Vec::new(),
        attributes: Vec::new(),
        visibility,
        is_safe,
        c_name: name.unraw().to_string(),
        name,
        generics,
        parameters: parameters.into_iter().collect(),
        shape: None,
        conditions: Vec::new(),
    };
    for attribute in attributes {
        if attribute.path().is_ident("link_name") {
            kernel.c_name = match &attribute.meta.require_name_value()?.value {
                Expr::Lit(ExprLit {
                    lit: Lit::Str(name),
                    ..
                }) => c_name(name, &[])?,
                other => {
                    return Err(Error::new_spanned(
                        other,
                        "expected the kernel's name in quotes",
                    ));
                }
            };
        } else if attribute.path().is_ident("cfg") {
            kernel.cfgs.push(attribute);
        } else {
            kernel.attributes.push(attribute);
        }
    }
    if input.peek(Token![->]) {
        return Err(input.error("a kernel returns nothing; give it a `&mut [T]` for its result"));
    }
    if input.parse::<Option<Token![where]>>()?.is_some() {
        parse_clauses(input, &mut kernel)?;
    }
    if input.parse::<Option<Token![;]>>()?.is_none() {
        return Err(
            input.error("expected `;` to end the declaration, or `where` and its launch shape")
        );
    }
    Ok(kernel)
}

fn parse_generics(input: ParseStream) -> Result<Generics> {
    let mut generics: Generics = input.parse()?;
    for parameter in &mut generics.params {
        match parameter {
            GenericParam::Type(ty) => ty.bounds.push(parse_quote!(::claret::Element)),
            GenericParam::Const(_) => {}
            GenericParam::Lifetime(lifetime) => {
                return Err(Error::new_spanned(
                    lifetime,
                    "a kernel needs no lifetimes; leave them out",
                ));
            }
        }
    }
    Ok(generics)
}

impl Parse for Parameter {
    fn parse(input: ParseStream) -> Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let name = input.parse()?;
        if input.parse::<Option<Token![:]>>()?.is_none() {
            return Err(input
                .error("expected `name: Type`, such as `x: &[f32]` for `global const float *x`"));
        }
        let ty: Type = input.parse()?;
        let slice = as_slice(&ty);
        let stated = input
            .parse::<Option<Token![as]>>()?
            .map(|_| parse_stated(input))
            .transpose()?;
        let computed = input
            .parse::<Option<Token![=]>>()?
            .map(|_| input.parse())
            .transpose()?;
        let role = parse_role(&attributes, &ty)?;
        if role != Role::Host {
            refuse_host_only(slice.as_ref().map_or(&ty, |slice| &slice.element))?;
            if let Type::Array(_) | Type::Slice(_) = ungroup(&ty) {
                let advice = "a kernel cannot take an array by value; write `&[T]`, a vector such as \
                              `Float4`, or `Local<T>` for local memory";
                return Err(Error::new_spanned(ty, advice));
            }
        }
        if let (Some(_), Some(expression)) = (&slice, &computed) {
            return Err(Error::new_spanned(
                expression,
                "a buffer cannot be computed; the caller passes it",
            ));
        }
        Ok(Self {
            name,
            ty,
            slice,
            role,
            stated,
            computed,
        })
    }
}

fn parse_stated(input: ParseStream) -> Result<LitStr> {
    if !input.peek(LitStr) {
        return Err(input.error("expected the C type in quotes, such as `as \"global float*\"`"));
    }
    let literal: LitStr = input.parse()?;
    let text = literal.value();
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || " _*()[],".contains(c);
    if text.trim().is_empty() || !text.chars().all(is_allowed) {
        return Err(Error::new(
            literal.span(),
            "expected a C type, such as \"global float*\"",
        ));
    }
    Ok(literal)
}

fn parse_role(attributes: &[Attribute], ty: &Type) -> Result<Role> {
    let (attribute, refuse) = match attributes {
        [] => return Ok(Role::Plain),
        [only] => (only, move |advice| Err(Error::new_spanned(only, advice))),
        [_, second, ..] => {
            return Err(Error::new_spanned(
                second,
                "a parameter takes one attribute",
            ));
        }
    };
    let is_mutable = match ungroup(ty) {
        Type::Reference(reference) => Some(reference.mutability.is_some()),
        _ => as_slice(ty).map(|slice| slice.is_mutable),
    };
    let name = attribute.meta.require_path_only()?.require_ident()?;
    match name.to_string().as_str() {
        "host" => Ok(Role::Host),
        "out" if is_mutable == Some(true) => Ok(Role::Out),
        "out" => refuse("the kernel writes an `#[out]` parameter, so its type is `&mut [T]`"),
        "constant" if is_mutable == Some(false) => Ok(Role::Constant),
        "constant" => {
            refuse("the kernel only reads a `#[constant]` parameter, so its type is `&[T]`")
        }
        _ => refuse("expected `#[out]`, `#[constant]` or `#[host]`"),
    }
}

fn as_slice(ty: &Type) -> Option<Slice> {
    match ungroup(ty) {
        Type::Reference(reference) => match ungroup(&reference.elem) {
            Type::Slice(slice) => Some(Slice {
                element: (*slice.elem).clone(),
                is_mutable: reference.mutability.is_some(),
                is_optional: false,
            }),
            _ => None,
        },
        Type::Path(path) => {
            let option = path.path.segments.last().filter(|s| s.ident == "Option")?;
            let PathArguments::AngleBracketed(arguments) = &option.arguments else {
                return None;
            };
            let GenericArgument::Type(inner) = arguments.args.first()? else {
                return None;
            };
            let slice = as_slice(inner).filter(|slice| !slice.is_optional)?;
            Some(Slice {
                is_optional: true,
                ..slice
            })
        }
        _ => None,
    }
}
