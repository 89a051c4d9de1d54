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

pub fn of_struct(item: &ItemStruct) -> TokenStream {
    let (private, hidden, name) = (private(), twin::hidden(), &item.ident);
    let members: Vec<_> = item.fields.members().collect();
    let types: Vec<_> = item.fields.iter().map(|field| &field.ty).collect();
    let fields = members.iter().map(|member| match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    });
    let (text, refusals) = (name.to_string(), refuse_hidden_calls(name, &item.generics));
    let (clones, compares) = (
        derives(&item.attrs, "Clone"),
        derives(&item.attrs, "PartialEq"),
    );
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

                fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
                    #(::claret_kernel::Data::each_scalar(&{ self.#members }, visit);)*
                }
            }
        }
    });
    quote! {
        #refusals
        #data
        #hidden impl #generics #private::Record for #name #arguments #bounds {
            const NAMES: &'static #private::Names = &#private::Names {
                name: #text,
                fields: &[#(#fields),*],
                derives_clone: #clones,
                derives_eq: #compares,
            };
        }
    }
}

/// On the device, an enum is its discriminant.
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
    let refusals = refuse_hidden_calls(name, &item.generics);
    Ok(quote! {
        #refusals
        #(#by_hand)*
        #hidden const _: () = {
            #(assert!(
                #name::#variants as i128 == #name::#variants as i32 as i128,
                "a device enum's discriminants must fit in an `i32`",
            );)*
        };
        #hidden unsafe impl ::claret_kernel::Data for #name {
            fn ty() -> #private::Type {
                <i32 as ::claret_kernel::Data>::ty()
            }

            fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
                ::claret_kernel::Data::each_scalar(&(*self as i32), visit);
            }
        }
    })
}
