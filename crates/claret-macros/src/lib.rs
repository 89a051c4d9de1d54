//! The macros of claret and claret-algo. Use them through those crates, which document them.

#![forbid(unsafe_code)]

mod element;
mod kernels;
mod types;
mod value;

use proc_macro::TokenStream;

/// Declares OpenCL kernels as Rust functions.
#[proc_macro]
pub fn kernels(input: TokenStream) -> TokenStream {
    let output = kernels::expand(input.into());
    output.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets a `#[repr(C)]` struct be a buffer's element or a kernel's argument.
#[proc_macro_derive(Element, attributes(element))]
pub fn derive_element(input: TokenStream) -> TokenStream {
    let output = syn::parse(input).and_then(element::derive);
    output.unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Gives a struct a twin of expressions, for chains.
#[proc_macro_derive(Value)]
pub fn derive_value(input: TokenStream) -> TokenStream {
    let output = syn::parse(input).and_then(value::derive);
    output.unwrap_or_else(syn::Error::into_compile_error).into()
}
