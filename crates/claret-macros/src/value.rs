//! claret-algo's `#[derive(Value)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Field, Fields, Result};

pub fn derive(input: DeriveInput) -> Result<TokenStream> {
    let (name, vis) = (&input.ident, &input.vis);
    let fields = match &input.data {
        Data::Struct(data) if input.generics.params.is_empty() => &data.fields,
        _ => {
            let advice = "only a struct that is an `Element`, with no generics, can derive `Value`";
            return Err(Error::new(name.span(), advice));
        }
    };
    let (expr, private) = (
        format_ident!("{}Expr", name.unraw()),
        quote!(::claret_algo::__private),
    );
    let members: Vec<_> = fields.members().collect();
    let declared = fields.iter().map(declare);
    let body = match fields {
        Fields::Named(_) => quote!({ #(#declared),* }),
        _ => quote!((#(#declared),*);),
    };
    let doc = format!(
        "A [`{}`] inside a closure. Its default is all zeros.",
        name.unraw()
    );
    // Sound because each method visits every field once, in order, and each field is a `Value`.
    Ok(quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs, dead_code)]
        #vis struct #expr #body

        unsafe impl #private::Consistent for #name {}
        unsafe impl #private::Consistent for #expr {}

        impl ::claret_algo::Value for #name {
            type Expr = #expr;
            type Buffers = #private::Buffer<Self>;

            fn capture(self) -> #expr {
                #expr { #(#members: ::claret_algo::Value::capture(self.#members)),* }
            }
        }

        impl ::claret_algo::Storable for #name {
            type Loaded = Self;

            fn load(stored: #expr) -> #expr {
                stored
            }

            fn store(value: #expr) -> #expr {
                value
            }
        }

        impl ::claret_algo::Symbolic for #expr {
            type Value = #name;

            fn from_fields(next: &mut impl FnMut(#private::Type) -> #private::Operand) -> Self {
                Self { #(#members: ::claret_algo::Symbolic::from_fields(next)),* }
            }

            fn each_field(self, visit: &mut impl FnMut(#private::Operand)) {
                #(::claret_algo::Symbolic::each_field(self.#members, visit);)*
            }

            fn zip_fields(
                self,
                other: Self,
                merge: &mut impl FnMut(#private::Operand, #private::Operand) -> #private::Operand,
            ) -> Self {
                Self {
                    #(#members: ::claret_algo::Symbolic::zip_fields(self.#members, other.#members, merge)),*
                }
            }
        }

        impl ::core::convert::From<#name> for #expr {
            fn from(value: #name) -> Self {
                ::claret_algo::Value::capture(value)
            }
        }

        impl ::core::default::Default for #expr {
            fn default() -> Self {
                #private::zero()
            }
        }
    })
}

/// The field of the struct of expressions.
fn declare(
    Field {
        attrs,
        vis,
        ident,
        colon_token,
        ty,
        ..
    }: &Field,
) -> TokenStream {
    let docs = attrs.iter().filter(|it| it.path().is_ident("doc"));
    let expr = quote_spanned!(ty.span()=> <#ty as ::claret_algo::Value>::Expr);
    quote!(#(#docs)* #vis #ident #colon_token #expr)
}
