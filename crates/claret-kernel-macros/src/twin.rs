//! The twin of a function.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{
    Block, Error, FnArg, Generics, Ident, PathArguments, Result, ReturnType, Signature, Token,
    Type, TypeParamBound, parse_quote,
};

use crate::{body, private};

/// The operators that can be implemented for the device.
const OPERATORS: [&str; 12] = [
    "Add", "Sub", "Mul", "Div", "Rem", "BitAnd", "BitOr", "BitXor", "Shl", "Shr", "Neg", "Not",
];

/// rustc's error for a method that has no twin shows this name, so the name says what to write.
pub fn name(function: &Ident) -> Ident {
    let span = function.span();
    format_ident!(
        "{}_needs_the_device_attribute_on_its_impl",
        function,
        span = span
    )
}

pub fn hidden() -> TokenStream {
    quote!(#[doc(hidden)] #[allow(warnings, overflowing_literals, clippy::all, clippy::pedantic)]
           #[allow(clippy::undocumented_unsafe_blocks)])
}

pub fn output_of(signature: &Signature) -> Type {
    match &signature.output {
        ReturnType::Type(_, ty) => (**ty).clone(),
        ReturnType::Default => parse_quote!(()),
    }
}

pub fn receiver_of(signature: &Signature) -> Type {
    (signature.receiver()).map_or_else(|| parse_quote!(()), |receiver| (*receiver.ty).clone())
}

/// The trait that names the callee of an operator, if `path` is an operator's trait.
pub fn operator_trait(path: &syn::Path) -> Option<TokenStream> {
    let (last, private) = (path.segments.last()?, private());
    let name = last.ident.to_string();
    let operator = name.trim_end_matches("Assign");
    OPERATORS.contains(&operator).then_some(())?;
    let given = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.first(),
        _ => None,
    };
    let (marker, right) = match given {
        Some(syn::GenericArgument::Type(right)) => (&last.ident, quote!(, #right)),
        _ => (&last.ident, quote!()),
    };
    Some(quote!(#private::Operator<#private::operators::#marker #right>))
}

/// `T: Add` does not promise that the device can add, so each such bound gets a second one.
pub fn widen(bounds: &mut Punctuated<TypeParamBound, Token![+]>) {
    for bound in bounds.clone() {
        if let TypeParamBound::Trait(bound) = bound
            && let Some(operator) = operator_trait(&bound.path)
        {
            bounds.push(parse_quote!(#operator));
        }
    }
}

pub fn widened(generics: &Generics) -> Generics {
    struct Widen;
    impl VisitMut for Widen {
        fn visit_type_param_mut(&mut self, parameter: &mut syn::TypeParam) {
            widen(&mut parameter.bounds);
        }

        fn visit_predicate_type_mut(&mut self, predicate: &mut syn::PredicateType) {
            widen(&mut predicate.bounds);
        }
    }
    let mut generics = generics.clone();
    Widen.visit_generics_mut(&mut generics);
    generics
}

/// What the twin calls its parameters.
pub fn arguments(signature: &Signature) -> Vec<TokenStream> {
    let name = |(index, input): (usize, &FnArg)| match input {
        FnArg::Receiver(receiver) => receiver.self_token.to_token_stream(),
        FnArg::Typed(_) => format_ident!("__argument{index}").into_token_stream(),
    };
    signature.inputs.iter().enumerate().map(name).collect()
}

pub fn signature(original: &Signature) -> Result<Signature> {
    let (output, private) = (output_of(original), private());
    if original.asyncness.is_some() || matches!(output, Type::ImplTrait(_)) {
        let advice =
            "a device function cannot be `async` or return `impl Trait`; name its result's type";
        return Err(Error::new_spanned(original, advice));
    }
    let mut twin = original.clone();
    for (input, name) in twin.inputs.iter_mut().zip(arguments(original)) {
        match input {
            FnArg::Typed(input) => (input.attrs, *input.pat) = (Vec::new(), parse_quote!(#name)),
            FnArg::Receiver(this) if this.reference.is_none() => this.mutability = None,
            FnArg::Receiver(_) => {}
        }
    }
    twin.constness = None;
    twin.ident = name(&original.ident);
    twin.generics = widened(&original.generics);
    let receiver = receiver_of(original);
    twin.output = parse_quote!(-> #private::Call<#output, impl #private::Describe, #receiver>);
    Ok(twin)
}

/// The twin's body. `check` is only compiled, with the twin's parameters in scope.
pub fn block(signature: &Signature, body: &Block, check: TokenStream) -> Result<Block> {
    let (private, arguments) = (private(), arguments(signature));
    let slots: Vec<_> = (0..arguments.len())
        .map(|at| format_ident!("__parameter{at}"))
        .collect();
    let description = body::describe(signature, body, &slots)?;
    let result = result(description);
    let block = quote!(
        #(let #slots = #private::slot_of(&#arguments);)*
        if false { loop {} #check }
        #result
    );
    Ok(verbatim(block))
}

/// What a twin returns. None of the user's code is in the block of `Witness`, so none can name it.
pub fn result(description: TokenStream) -> TokenStream {
    let private = private();
    quote!(#private::Call::new(
        { struct Witness; unsafe impl #private::Witness for Witness {} Witness },
        move || #description,
    ))
}

/// A block that is not parsed again, which would be slow.
pub fn verbatim(contents: TokenStream) -> Block {
    Block {
        brace_token: Default::default(),
        stmts: vec![syn::Stmt::Expr(syn::Expr::Verbatim(contents), None)],
    }
}
