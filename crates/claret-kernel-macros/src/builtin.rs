//! `#[builtin]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{FnArg, ItemTrait, TraitItem, Type, parse_quote};

use crate::{private, twin};

/// A method marked `#[typed]` also tells claret the type of its result.
pub fn expand(mut item: ItemTrait) -> TokenStream {
    let private = private();
    for member in &mut item.items {
        let TraitItem::Fn(method) = member else {
            continue;
        };
        let output = twin::output_of(&method.sig);
        let types = method.sig.inputs.iter().filter_map(|input| match input {
            FnArg::Typed(input) if !matches!(*input.ty, Type::ImplTrait(_)) => Some(&input.ty),
            _ => None,
        });
        let arguments = quote!(fn(#(#types),*));
        let callee = match method.attrs.pop() {
            Some(_) => quote!(#private::Typed<#output, #arguments>),
            None => quote!(#private::Builtin<#arguments>),
        };
        method.sig.ident = twin::name(&method.sig.ident);
        let receiver = twin::receiver_of(&method.sig);
        method.sig.output = parse_quote!(-> #private::Call<#output, #callee, #receiver>);
        method.default = Some(parse_quote!({ #private::never() }));
    }
    item.into_token_stream()
}
