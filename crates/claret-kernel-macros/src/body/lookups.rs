//! Has rustc check that a twin is that of the function which the host calls.
//!
//! `claret_kernel`'s `lookup` module has the other half.

use std::collections::{BTreeMap, HashSet};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{ExprPath, Ident, Index, Path};

use crate::private;

/// The length of the tuple that `Lookup::earlier` gives.
const EARLIER_RECEIVERS: usize = 6;

#[derive(Default)]
pub struct Lookups {
    /// The free functions that are called, each with its alias.
    functions: BTreeMap<String, (Path, Ident)>,
    /// Code that compiles only if each capitalised name that is called is a struct's.
    pub constructors: TokenStream,
    /// The slots of method calls, each with the method's name.
    methods: Vec<(Ident, Ident)>,
    /// The variables and methods that have been checked together.
    checked: HashSet<(usize, String)>,
}

impl Lookups {
    /// The name of the type that has a free function's twin.
    pub fn import(&mut self, function: &Path, span: Span) -> Ident {
        let new = (
            function.clone(),
            format_ident!("__function{}", self.functions.len()),
        );
        let entry = self.functions.entry(function.to_token_stream().to_string());
        let mut alias = entry.or_insert(new).1.clone();
        alias.set_span(Span::call_site().located_at(span));
        alias
    }

    /// Items for an outer block and for an inner one. Importing an unmarked function brings in no
    /// type, so its alias then means the outer one, whose error says what to write.
    pub fn functions(&self) -> (TokenStream, TokenStream) {
        let private = private();
        let (paths, aliases): (Vec<_>, Vec<_>) = self.functions.values().cloned().unzip();
        (
            quote!(#(type #aliases = #private::Unmarked;)*),
            quote!(#(use #paths as #aliases;)*),
        )
    }

    pub fn check_constructor(&mut self, slot: &Ident, path: &ExprPath) {
        let private = private();
        (self.constructors).extend(quote!(let #path(..) = #private::value_of(#slot);));
    }

    /// `receiver` is the number of a variable, if the method is called on one.
    pub fn needs_check(&mut self, receiver: Option<usize>, method: &Ident) -> bool {
        // Every type has `into`, so Rust never looks further for it.
        method != "into"
            && receiver.is_none_or(|local| self.checked.insert((local, method.to_string())))
    }

    pub fn check_method(&mut self, slot: &Ident, method: &Ident) {
        self.methods.push((slot.clone(), method.clone()));
    }

    /// Calls each method on the receivers that Rust tries before the twin's. A trait gives all types
    /// a method of that name, so the call is ambiguous, or has another type, if there is a second.
    pub fn methods(&self) -> Option<TokenStream> {
        let private = private();
        let names: BTreeMap<_, _> = (self.methods.iter())
            .map(|(_, name)| (name.to_string(), name))
            .collect();
        let result = quote!(#private::RustPrefersAnUnmarkedMethodSoMarkOrRenameIt);
        let methods = (names.values()).map(|name| quote!(fn #name(self) -> #result { #result }));
        let methods: TokenStream = methods.collect();
        let checks = self.methods.iter().map(|(slot, name)| {
            let positions = (0..EARLIER_RECEIVERS).map(Index::from);
            quote_spanned! {name.span()=>
                let __earlier = #private::lookup(#slot).earlier::<__Padding>();
                let _: [#result; #EARLIER_RECEIVERS] = [#(__earlier.#positions.#name()),*];
            }
        });
        (!names.is_empty()).then(|| {
            quote!({
                trait RustPrefersAnUnmarkedMethodSoMarkOrRenameIt: ::core::marker::Sized { #methods }
                impl<T> RustPrefersAnUnmarkedMethodSoMarkOrRenameIt for T {}
                struct __Padding;
                impl __Padding { #methods }
                #(#checks)*
            })
        })
    }
}
