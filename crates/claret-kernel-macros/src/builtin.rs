//! `#[builtin]`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{ItemTrait, TraitItem, parse_quote};

use crate::{private, twin};

/// A method marked `#[typed]` also tells claret the type of its result.
pub fn expand(mut item: ItemTrait) -> TokenStream {
    let private = private();
    for member in &mut item.items {
        let TraitItem::Fn(method) = member else {
            continue;
        };
        let output = twin::output_of(&method.sig);
        let callee = match method.attrs.pop() {
            Some(_) => quote!(#private::Typed<#output>),
            None => quote!(#private::Builtin),
        };
        method.sig.ident = twin::name(&method.sig.ident);
        method.sig.output = parse_quote!(-> #private::Call<#output, #callee>);
        method.default = Some(parse_quote!({ #private::never() }));
    }
    item.into_token_stream()
}
