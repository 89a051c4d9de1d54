//! The macros of `claret-kernel`, which documents them.
//!
//! A function is emitted unchanged, so rustc checks it and the host can run it. Beside it goes a
//! *twin*, which is never called: its return type names a description of the function. That holds
//! the syntax tree as text, and the types and callees that rustc finds in a copy of the body.

mod body;
mod builtin;
mod data;
mod device;
mod kernel;
mod twin;

use proc_macro::TokenStream;
use quote::quote;
use syn::{Item, parse_macro_input};

/// The module that generated code uses.
fn private() -> proc_macro2::TokenStream {
    quote!(::claret_kernel::__private)
}

/// Makes a function, struct, enum, trait or `impl` block usable in kernels.
#[proc_macro_attribute]
pub fn device(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut item = parse_macro_input!(item as Item);
    let added = device::expand(options.into(), &mut item);
    let added = added.unwrap_or_else(syn::Error::into_compile_error);
    body::remove_attributes(&mut item);
    quote!(#item #added).into()
}

/// Turns a function into a kernel.
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = kernel::expand(options.into(), parse_macro_input!(item));
    (expanded.unwrap_or_else(syn::Error::into_compile_error)).into()
}

/// Turns a trait's signatures into the twins of methods that claret implements itself.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn builtin(_: TokenStream, item: TokenStream) -> TokenStream {
    builtin::expand(parse_macro_input!(item)).into()
}
