//! `#[device]` on functions, traits and `impl` blocks.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::parse::Parser;
use syn::{
    Attribute, Error, Expr, FnArg, GenericParam, ImplItem, Item, ItemFn, ItemImpl, ItemTrait,
    Result, Signature, TraitItem, Type, parse_quote,
};

use crate::{body, data, private, twin};

/// Gives what goes after `item`, and may add to it.
pub fn expand(options: TokenStream, item: &mut Item) -> Result<TokenStream> {
    match item {
        Item::Fn(function) => free_function(options, function),
        _ if !options.is_empty() => {
            Err(Error::new_spanned(options, "only a function takes options"))
        }
        Item::Impl(block) => implementation(block),
        Item::Trait(item) => add_twins_to_trait(item).map(|()| TokenStream::new()),
        Item::Struct(item) => Ok(data::of_struct(item)),
        Item::Enum(item) => data::of_enum(item),
        _ => Err(Error::new_spanned(
            item,
            "`#[device]` goes on a function, struct, enum, trait or `impl` block; a `const` needs none",
        )),
    }
}

fn conditions(attributes: &[Attribute]) -> TokenStream {
    let kept = attributes.iter().filter(|it| it.path().is_ident("cfg"));
    quote!(#(#kept)*)
}

/// The twin belongs to a struct of the function's name, so that `use` imports both.
fn free_function(options: TokenStream, function: &ItemFn) -> Result<TokenStream> {
    let (private, hidden) = (private(), twin::hidden());
    let ItemFn { vis, sig, .. } = function;
    let (name, mut signature) = (&sig.ident, twin::signature(sig)?);
    signature.ident = format_ident!("twin");
    let block = match options.is_empty() {
        true => twin::block(sig, &function.block, TokenStream::new())?,
        false => foreign(options, sig)?,
    };
    let types = sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(input) => Some(&*input.ty),
        FnArg::Receiver(_) => None,
    });
    let (types, output): (Vec<_>, _) = (types.collect(), twin::output_of(sig));
    // Other generic types may hide a lifetime, which an `impl` cannot leave out.
    let text = ["Complex <", "Option <", "Vector <"]
        .iter()
        .fold(quote!(#(#types)* #output).to_string(), |text, known| {
            text.replace(known, "")
        });
    let takes_values = sig.generics.params.is_empty()
        && sig.unsafety.is_none()
        && !["&", "'", "<", "impl "]
            .iter()
            .any(|sign| text.contains(sign));
    let as_helper = takes_values.then(|| {
        let arguments = types.iter().map(|_| quote!(#private::never()));
        quote! {
            #hidden unsafe impl #private::Described<(#(#types,)*), #output> for #name {
                fn callee() -> #private::Callee {
                    let _is_used = #name;
                    #private::callee_of(|| Self::twin(#(#arguments),*))
                }
            }
            // With `for<'_>`, a bound that does not hold leaves the trait unimplemented.
            #hidden unsafe impl ::claret_kernel::Helper<(#(#types,)*), #output> for #name
            where
                for<'__any> (#(#types,)*): ::claret_kernel::Data,
                for<'__any> #output: ::claret_kernel::Data,
            {
                fn helper() -> #private::Result<#private::Translated> {
                    #private::helper::<Self, (#(#types,)*), #output>()
                }
            }
        }
    });
    Ok(quote! {
        #hidden #vis struct #name {}
        #hidden impl #name { #vis #signature #block }
        #as_helper
    })
}

/// `#[device(c = "expression", source = "definitions")]`.
fn foreign(options: TokenStream, signature: &Signature) -> Result<syn::Block> {
    let (mut expression, mut source): (Option<Expr>, Expr) = (None, parse_quote!(""));
    let parser = syn::meta::parser(|option| {
        if option.path.is_ident("c") {
            expression = Some(option.value()?.parse()?);
        } else if option.path.is_ident("source") {
            source = option.value()?.parse()?;
        } else {
            return Err(option.error("expected `c = \"...\"` or `source = \"...\"`"));
        }
        Ok(())
    });
    parser.parse2(options)?;
    let (Some(expression), Some(_)) = (expression, signature.unsafety) else {
        let advice = "a call into OpenCL C is `#[device(c = \"...\")] unsafe fn`";
        return Err(Error::new_spanned(signature, advice));
    };
    let (private, output) = (private(), twin::output_of(signature));
    // A `const` block cannot `return` another description.
    let description =
        quote!(#private::foreign::<#output>(const { #expression }, const { #source }));
    Ok(twin::verbatim(twin::result(description)))
}

fn add_twins_to_trait(item: &mut ItemTrait) -> Result<()> {
    twin::widen(&mut item.supertraits);
    let hidden = twin::hidden();
    // An unmarked `impl` could override a provided method for the host alone, so it must lack this.
    let is_provided = |it: &TraitItem| matches!(it, TraitItem::Fn(it) if it.default.is_some());
    let value = (!item.items.iter().any(is_provided)).then(|| quote!(= ()));
    (item.items).push(TraitItem::Verbatim(
        quote!(#hidden const IMPL_MARKED_AS_DEVICE: () #value;),
    ));
    for member in item.items.clone() {
        let TraitItem::Fn(method) = member else {
            continue;
        };
        let (conditions, signature) = (conditions(&method.attrs), twin::signature(&method.sig)?);
        let block = match &method.default {
            Some(body) => twin::block(&method.sig, body, TokenStream::new())?.into_token_stream(),
            None => quote!(;),
        };
        (item.items).push(TraitItem::Verbatim(
            quote!(#conditions #hidden #signature #block),
        ));
    }
    Ok(())
}

fn implementation(item: &mut ItemImpl) -> Result<TokenStream> {
    let (hidden, generics) = (twin::hidden(), twin::widened(&item.generics));
    let implemented = item.trait_.as_ref().map(|(_, path, _)| path.clone());
    if let Some(operator) = implemented.as_ref().and_then(twin::operator_trait) {
        return implement_operator(item, operator);
    }
    let mut twins = Vec::new();
    for member in &item.items {
        let method = match member {
            ImplItem::Fn(method) => method,
            ImplItem::Macro(_) if implemented.is_some() => {
                let advice = "`#[device]` cannot see what this writes; have the macro write the whole `impl`";
                return Err(Error::new_spanned(member, advice));
            }
            _ => continue,
        };
        let check = implemented
            .as_ref()
            .map(|path| is_not_hidden(path, &method.sig));
        let block = twin::block(&method.sig, &method.block, check.unwrap_or_default())?;
        let (conditions, vis) = (conditions(&method.attrs), &method.vis);
        let signature = twin::signature(&method.sig)?;
        twins.push(quote!(#conditions #hidden #vis #signature #block));
    }
    if implemented.is_some() {
        twins.push(quote!(#hidden const IMPL_MARKED_AS_DEVICE: () = ();));
        item.items.extend(twins.into_iter().map(ImplItem::Verbatim));
        item.generics = generics;
        return Ok(TokenStream::new());
    }
    let (ty, (generics, _, bounds)) = (&item.self_ty, generics.split_for_impl());
    Ok(quote!(impl #generics #ty #bounds { #(#twins)* }))
}

/// If an inherent method hid the trait's, the host would call one and the device the other.
fn is_not_hidden(implemented: &syn::Path, signature: &Signature) -> TokenStream {
    let (name, arguments, private) = (&signature.ident, twin::arguments(signature), private());
    let generics = generic_arguments(signature);
    quote_spanned! {name.span()=>
        #private::no_inherent_method_may_hide_this(<Self>::#name #generics, <Self as #implemented>::#name #generics)
            (#(#arguments),*);
    }
}

/// A function's own type and const parameters, as a turbofish.
pub fn generic_arguments(signature: &Signature) -> TokenStream {
    let names = signature.generics.params.iter().filter_map(|it| match it {
        GenericParam::Type(parameter) => Some(&parameter.ident),
        GenericParam::Const(parameter) => Some(&parameter.ident),
        GenericParam::Lifetime(_) => None,
    });
    quote!(::<#(#names),*>)
}

fn implement_operator(item: &ItemImpl, operator: TokenStream) -> Result<TokenStream> {
    let (private, hidden, ty) = (private(), twin::hidden(), &item.self_ty);
    let generics = twin::widened(&item.generics);
    let (generics, _, bounds) = generics.split_for_impl();
    let (mut method, mut output): (_, Type) = (None, parse_quote!(()));
    for member in &item.items {
        match member {
            ImplItem::Fn(found) => method = Some(found),
            ImplItem::Type(found) => output = found.ty.clone(),
            _ => {}
        }
    }
    let Some(method) = method else {
        return Ok(TokenStream::new());
    };
    // `Self::Output` would be ambiguous outside the operator's own `impl`.
    let mut signature = method.sig.clone();
    signature.output = parse_quote!(-> #output);
    let types = signature.inputs.iter().map(|input| match input {
        FnArg::Receiver(receiver) => &receiver.ty,
        FnArg::Typed(input) => &input.ty,
    });
    let slots: Vec<_> = (0..types.len())
        .map(|at| format_ident!("__parameter{at}"))
        .collect();
    let description = body::describe(&signature, &method.block, &slots)?;
    Ok(quote! {
        #hidden unsafe impl #generics #operator for #ty #bounds {
            fn callee() -> #private::Callee {
                #(let #slots: #private::Slot<#types> = #private::slot();)*
                #description
            }
        }
    })
}
