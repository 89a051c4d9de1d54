//! `#[device]` on structs and enums.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Attribute, Error, Generics, Ident, ItemEnum, ItemStruct, Member, Result, parse_quote};

use crate::{private, twin};

fn derives(attributes: &[Attribute], wanted: &str) -> bool {
    let mut is_found = false;
    for attribute in attributes.iter().filter(|it| it.path().is_ident("derive")) {
        let _ = attribute.parse_nested_meta(|derived| {
            is_found |= (derived.path.segments.last()).is_some_and(|last| last.ident == wanted);
            Ok(())
        });
    }
    is_found
}

/// Fails to compile, with `rule` in the message, if the type implements `refused`.
fn refuse(name: &Ident, generics: &Generics, refused: TokenStream, rule: &str) -> TokenStream {
    let (rule, hidden) = (format_ident!("{rule}"), twin::hidden());
    let (generics, arguments, bounds) = generics.split_for_impl();
    quote_spanned! {name.span()=>
        #hidden const _: () = {
            trait #rule {}
            impl<T: #refused> #rule for T {}
            impl #generics #rule for #name #arguments #bounds {}
        };
    }
}

/// Rust would run these without a call that the device can see.
fn refuse_hidden_calls(name: &Ident, generics: &Generics) -> TokenStream {
    let drop = refuse(
        name,
        generics,
        quote!(::core::ops::Drop),
        "ADeviceTypeCannotImplementDrop",
    );
    let deref = refuse(
        name,
        generics,
        quote!(::core::ops::Deref),
        "ADeviceTypeCannotImplementDeref",
    );
    quote!(#drop #deref)
}

/// The device copies for a derived `clone`, so the host must not call another method of that name.
fn refuse_own_clone(name: &Ident, generics: &Generics) -> TokenStream {
    let (private, hidden, mut cloning) = (private(), twin::hidden(), generics.clone());
    let (parameters, arguments, _) = generics.split_for_impl();
    let (ty, bounds) = (quote!(#name #arguments), cloning.make_where_clause());
    bounds
        .predicates
        .push(parse_quote!(#ty: ::core::clone::Clone));
    let check = quote_spanned! {name.span()=>
        #private::no_inherent_method_may_hide_this(<#ty>::clone, <#ty as ::core::clone::Clone>::clone)
    };
    quote!(#hidden const _: () = { fn __check #parameters() #bounds { #check; } };)
}

/// An expression for a type's `Names`, and the checks that keep them true.
fn names(
    name: &Ident,
    generics: &Generics,
    attributes: &[Attribute],
    fields: Option<Vec<String>>,
) -> (TokenStream, TokenStream) {
    let (private, text, is_enum) = (private(), name.to_string(), fields.is_none());
    let fields = fields.unwrap_or_else(|| vec!["its discriminant".into()]);
    let (clones, compares) = (
        derives(attributes, "Clone"),
        is_enum || derives(attributes, "PartialEq"),
    );
    let names = quote!(&#private::Names {
        name: #text,
        definition: (::core::module_path!(), ::core::line!()),
        fields: &[#(#fields),*],
        is_enum: #is_enum,
        derives_clone: #clones,
        derives_eq: #compares,
    });
    let mut checks = refuse_hidden_calls(name, generics);
    checks.extend(clones.then(|| refuse_own_clone(name, generics)));
    (names, checks)
}

pub fn of_struct(item: &ItemStruct) -> TokenStream {
    let (private, hidden, name) = (private(), twin::hidden(), &item.ident);
    let members: Vec<_> = item.fields.members().collect();
    let types: Vec<_> = item.fields.iter().map(|field| &field.ty).collect();
    let fields = members.iter().map(|member| match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    });
    let (names, refusals) = names(name, &item.generics, &item.attrs, Some(fields.collect()));
    let (generics, arguments, bounds) = item.generics.split_for_impl();
    let data = item.generics.lifetimes().next().is_none().then(|| {
        // With `for<'_>`, a bound that does not hold leaves the trait unimplemented.
        let mut with_data = item.generics.clone();
        let predicates = &mut with_data.make_where_clause().predicates;
        predicates.push(parse_quote!(for<'__any> Self: Copy + Send + Sync + 'static));
        for ty in &types {
            predicates.push(parse_quote!(for<'__any> #ty: ::claret_kernel::Data));
        }
        let bounds = &with_data.where_clause;
        quote! {
            #hidden unsafe impl #generics ::claret_kernel::Data for #name #arguments #bounds {
                fn ty() -> #private::Type {
                    #private::Type::record(
                        <Self as #private::Record>::NAMES,
                        [#(<#types as ::claret_kernel::Data>::ty()),*],
                    )
                }

                fn each_scalar(&self, visit: &mut dyn FnMut(::core::primitive::u64)) {
                    #(<#types as ::claret_kernel::Data>::each_scalar(&{ self.#members }, visit);)*
                }
            }
        }
    });
    quote! {
        #refusals
        #data
        #hidden unsafe impl #generics #private::Record for #name #arguments #bounds {
            const NAMES: &'static #private::Names = #names;
        }
    }
}

/// On the device, an enum is a struct that holds its discriminant.
pub fn of_enum(item: &ItemEnum) -> Result<TokenStream> {
    if let Some(variant) = item.variants.iter().find(|it| !it.fields.is_empty()) {
        let advice =
            "a device enum has no fields; use a struct with a plain enum in it, or `Option`";
        return Err(Error::new_spanned(variant, advice));
    }
    let (private, hidden, name) = (private(), twin::hidden(), &item.ident);
    let variants = item.variants.iter().map(|variant| &variant.ident);
    let by_hand = ["PartialEq", "PartialOrd"].map(|comparison| {
        let rule = format!("ADeviceEnumCanOnlyDerive{comparison}BelowTheDeviceAttribute");
        let path = format_ident!("{comparison}");
        (!derives(&item.attrs, comparison))
            .then(|| refuse(name, &item.generics, quote!(::core::cmp::#path), &rule))
    });
    let (names, refusals) = names(name, &item.generics, &item.attrs, None);
    let (narrow, wide) = (
        quote!(::core::primitive::i32),
        quote!(::core::primitive::i128),
    );
    Ok(quote! {
        #refusals
        #(#by_hand)*
        #hidden const _: () = {
            #(assert!(
                #name::#variants as #wide == #name::#variants as #narrow as #wide,
                "a device enum's discriminants must fit in an `i32`",
            );)*
        };
        #hidden unsafe impl ::claret_kernel::Data for #name {
            fn ty() -> #private::Type {
                #private::Type::record(#names, [<#narrow as ::claret_kernel::Data>::ty()])
            }

            fn each_scalar(&self, visit: &mut dyn FnMut(::core::primitive::u64)) {
                ::claret_kernel::Data::each_scalar(&(*self as #narrow), visit);
            }
        }
    })
}
