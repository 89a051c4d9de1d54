//! `#[derive(Element)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DeriveInput, Error, Field, Meta, Result, Token, punctuated::Punctuated,
};

use crate::types::{c_name, refuse_host_only};

#[derive(Default)]
struct Options {
    name: Option<String>,
    define: bool,
    already_pod: bool,
    opaque: bool,
}

impl Options {
    fn parse(attributes: &[Attribute], on_struct: bool) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|a| a.path().is_ident("element")) {
            attribute.parse_nested_meta(|meta| {
                if meta.path.is_ident("name") {
                    let prefixes: &[&str] = if on_struct { &["struct "] } else { &[] };
                    options.name = Some(c_name(&meta.value()?.parse()?, prefixes)?);
                } else if !on_struct && meta.path.is_ident("opaque") {
                    options.opaque = true;
                } else if !on_struct {
                    return Err(meta.error("expected `name = \"...\"` or `opaque`"));
                } else if meta.path.is_ident("define") {
                    options.define = true;
                } else if meta.path.is_ident("already_pod") {
                    options.already_pod = true;
                } else {
                    return Err(meta.error("expected `define`, `name = \"...\"` or `already_pod`"));
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

fn has_repr(input: &DeriveInput, wanted: &str) -> bool {
    (input.attrs.iter().filter(|a| a.path().is_ident("repr")))
        .filter_map(|a| {
            a.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
                .ok()
        })
        .flatten()
        .any(|repr| repr.path().is_ident(wanted))
}

pub fn derive(input: DeriveInput) -> Result<TokenStream> {
    let name = &input.ident;
    let refuse = |message| Err(Error::new(name.span(), message));
    let Data::Struct(data) = &input.data else {
        return refuse("only a struct can be an `Element`; pass an enum as its integer");
    };
    if !input.generics.params.is_empty() {
        return refuse("a generic struct has no one C type; write a struct for each instance");
    }
    let options = Options::parse(&input.attrs, true)?;
    let fields: Vec<&Field> = data.fields.iter().collect();
    for field in &fields {
        refuse_host_only(&field.ty)?;
    }

    let (c_type, layout_checks) = match fields[..] {
        [] => return refuse("an `Element` needs at least one field"),
        [only] if has_repr(&input, "transparent") => (type_of(only), TokenStream::new()),
        _ if has_repr(&input, "C") => describe_struct(&input, &options, &fields)?,
        _ => return refuse("add `#[repr(C)]`, so that Rust lays this struct out as C does"),
    };
    let pod = (!options.already_pod).then(|| {
        quote! {
            unsafe impl ::claret::typed::__private::Zeroable for #name {}
            unsafe impl ::claret::typed::__private::Pod for #name {}
        }
    });
    // Sound because `TYPE` compiles only if each field is an `Element`, so `Pod`, and the layout
    // checks compile only if no byte lies outside the fields.
    Ok(quote! {
        #layout_checks
        #pod
        unsafe impl ::claret::Element for #name {
            const TYPE: ::claret::CType = #c_type;
        }
    })
}

fn type_of(field: &Field) -> TokenStream {
    let ty = &field.ty;
    quote_spanned!(ty.span()=> <#ty as ::claret::Element>::TYPE)
}

/// The struct's `CType`, and compile-time checks that it has no padding.
fn describe_struct(
    input: &DeriveInput,
    options: &Options,
    fields: &[&Field],
) -> Result<(TokenStream, TokenStream)> {
    let name = &input.ident;
    let rust_name = name.unraw().to_string();
    let size = quote!(::core::mem::size_of::<#name>());
    let mut descriptions = Vec::new();
    let mut checks = TokenStream::new();
    let mut is_all_padding = true;
    for (index, field) in fields.iter().enumerate() {
        let Some(ident) = &field.ident else {
            let advice = "give the fields names, as in C, or wrap one with `#[repr(transparent)]`";
            return Err(Error::new_spanned(field, advice));
        };
        let field_name = ident.unraw().to_string();
        let Options {
            name: c_name,
            opaque,
            ..
        } = Options::parse(&field.attrs, false)?;
        let is_padding = c_name.is_none() && field_name.starts_with('_');
        is_all_padding &= is_padding;
        let c_name = c_name.as_ref().unwrap_or(&field_name);
        let (ty, mut c_type) = (&field.ty, type_of(field));
        if opaque {
            // The field's own `TYPE` is still named, since that shows it to be an `Element`.
            c_type = quote!({
                let _ = #c_type;
                ::claret::CType::Opaque { size: ::core::mem::size_of::<#ty>(), align: ::core::mem::align_of::<#ty>() }
            });
        }
        let offset = quote!(::core::mem::offset_of!(#name, #ident));
        descriptions.push(quote! {
            ::claret::CField { name: #c_name, offset: #offset, ty: #c_type, is_padding: #is_padding }
        });
        let next = match fields.get(index + 1).and_then(|next| next.ident.as_ref()) {
            Some(next) => quote!(::core::mem::offset_of!(#name, #next)),
            None => size.clone(),
        };
        let gap = quote!(#next - #offset - ::core::mem::size_of::<#ty>());
        checks.extend(quote_spanned! {ident.span()=>
            const _: () = if #gap != 0 {
                ::core::panic!("{}", ::claret::typed::__private::padding_advice(#field_name, #gap).as_str())
            };
        });
    }
    // Only a field shows that the C type is a struct, and not a handle or pointer of the same size.
    if is_all_padding {
        let advice = "every field starts with `_`, so is padding; name one as it is in C";
        return Err(Error::new(name.span(), advice));
    }
    let c_name = options.name.as_ref().unwrap_or(&rust_name);
    let is_supplied = options.define;
    let c_type = quote! {
        ::claret::CType::Struct(&::claret::CStruct {
            name: #c_name,
            size: #size,
            align: ::core::mem::align_of::<#name>(),
            fields: &[#(#descriptions),*],
            is_supplied: #is_supplied,
        })
    };
    Ok((c_type, checks))
}
