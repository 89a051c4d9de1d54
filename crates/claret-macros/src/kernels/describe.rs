//! The code that tells the run-time half what to build and what to check.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::expression::type_text;
use super::syntax::{Block, Kernel, Parameter, Role};
use super::{private, variable};

/// Implements `Declaration` for each kernel. Kernels with the same generics share a description,
/// and so a program.
pub fn declarations(block: &Block) -> TokenStream {
    let key = |kernel: &Kernel| kernel.generics.to_token_stream().to_string();
    let mut families: Vec<Vec<&Kernel>> = Vec::new();
    for kernel in &block.kernels {
        match families
            .iter_mut()
            .find(|family| key(family[0]) == key(kernel))
        {
            Some(family) => family.push(kernel),
            None => families.push(vec![kernel]),
        }
    }
    (families.iter().enumerate())
        .map(|(number, family)| declare_family(block, family, number))
        .collect()
}

fn declare_family(block: &Block, family: &[&Kernel], number: usize) -> TokenStream {
    let private = private();
    let describe = format_ident!("__claret_describe_{number}");
    let (generics, arguments, _) = family[0].generics.split_for_impl();
    let turbofish = arguments.as_turbofish();
    let (defines, description) = (variable("defines"), variable("description"));
    let define_types = block.defines.iter().map(|define| &define.ty);
    let define_types = quote!((#(#define_types,)*));
    let defaults = block.defines.iter().map(|define| &define.value);
    let defaults = quote!((#(#defaults,)*));
    let settings = settings(block, family[0]);

    let signatures = family.iter().map(|kernel| {
        let Kernel { cfgs, c_name, .. } = kernel;
        let rust_name = kernel.name.unraw().to_string();
        let parameters = kernel.device_parameters().map(describe_parameter);
        quote!(#(#cfgs)* #description.kernel(#rust_name, #c_name, &[#(#parameters),*]);)
    });
    let implementations = family.iter().map(|kernel| {
        let (cfgs, name) = (&kernel.cfgs, kernel.type_name());
        let rust_name = kernel.name.unraw().to_string();
        quote! {
            #(#cfgs)*
            unsafe impl #generics #private::Declaration for #name #arguments {
                type Defines = #define_types;
                const DEFAULTS: Self::Defines = #defaults;
                const NAME: &'static ::core::primitive::str = #rust_name;

                fn describe(#defines: &Self::Defines) -> #private::Description {
                    #describe #turbofish(#defines)
                }

                fn wrap(instance: #private::Instance<Self>) -> Self {
                    Self { instance, generics: ::core::marker::PhantomData }
                }
            }
        }
    });
    quote! {
        fn #describe #generics(#defines: &#define_types) -> #private::Description {
            let mut #description = #private::Description::new(__CLARET_SOURCE);
            #(#description.#settings;)*
            #(#signatures)*
            #description
        }
        #(#implementations)*
    }
}

/// The calls on a `Description` that give it options, defines and extra types.
fn settings(block: &Block, kernel: &Kernel) -> Vec<TokenStream> {
    let defines = variable("defines");
    let mut calls = Vec::new();
    calls.extend(block.options.iter().map(|option| quote!(option(#option))));
    calls.extend(block.types.iter().map(|ty| quote!(add_type::<#ty>())));
    for (name, text) in &block.text_defines {
        calls.push(quote!(define_text(#name, #text)));
    }
    for (index, define) in block.defines.iter().enumerate() {
        let (name, index) = (define.name.unraw().to_string(), syn::Index::from(index));
        let ty = &define.ty;
        calls.push(quote!(define_value::<#ty>(#name, #defines.#index)));
    }
    for parameter in kernel.generics.type_params() {
        let (ident, name) = (&parameter.ident, parameter.ident.unraw().to_string());
        calls.push(quote!(define_type::<#ident>(#name)));
    }
    for parameter in kernel.generics.const_params() {
        let (ident, name) = (&parameter.ident, parameter.ident.unraw().to_string());
        calls.push(quote!(define_value(#name, #ident)));
    }
    calls
}

fn describe_parameter(parameter: &Parameter) -> TokenStream {
    let private = private();
    let name = parameter.name.unraw().to_string();
    let (ty, rust_type) = (parameter.rust_type(), type_text(&parameter.ty));
    let kind = quote_spanned!(parameter.ty.span()=> <#ty as ::claret::typed::TypedArg>::KIND);
    let constant = (parameter.role == Role::Constant).then(|| quote!(.constant()));
    let stated = parameter.stated.as_ref().map(|text| quote!(.stated(#text)));
    quote!(#private::Declared::new(#name, #rust_type, #kind) #constant #stated)
}
