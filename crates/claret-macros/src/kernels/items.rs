//! What a user sees of a kernel: its function and its type.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;
use syn::ext::IdentExt;

use super::expression::{Scope, text_of};
use super::syntax::{Block, Kernel, Source};
use super::{launch, private, variable};

/// The parts of a signature and a call that the entry points share.
struct Call {
    /// `unsafe`, unless the kernel is a `safe fn`.
    safety: Option<TokenStream>,
    /// The caller's parameters with their types, and their names alone.
    inputs: TokenStream,
    names: TokenStream,
    /// The parameter for the shape, if none is declared, and what `__launch` gets for it.
    shape_input: Option<TokenStream>,
    shape: TokenStream,
    errors: String,
}

impl Call {
    fn new(kernel: &Kernel) -> Self {
        let names: Vec<_> = kernel.caller_parameters().map(|p| &p.name).collect();
        let types = kernel.caller_parameters().map(|p| p.input_type());
        let shape = variable("shape");
        let conditions = kernel
            .conditions
            .iter()
            .map(|c| format!("`{}`", text_of(c)));
        let mut errors =
            "\n# Errors\n\nIf the program does not build or match its declaration, or the \
                          driver refuses the launch."
                .to_owned();
        if !kernel.conditions.is_empty() {
            let list = conditions.collect::<Vec<_>>().join(" and ");
            errors += &format!(" Nothing is launched unless {list}.");
        }
        if !kernel.is_safe
            && !kernel
                .attributes
                .iter()
                .any(|a| text_of(a).contains("# Safety"))
        {
            errors += "\n\n# Safety\n\nWith these arguments the kernel must stay in bounds and be free of races.";
        }
        Self {
            safety: (!kernel.is_safe).then(|| quote!(unsafe)),
            inputs: quote!(#(#names: #types),*),
            names: quote!(#(#names),*),
            shape_input: (kernel.shape.is_none())
                .then(|| quote!(#shape: impl ::core::convert::Into<::claret::Shape>,)),
            shape: match kernel.shape {
                Some(_) => quote!(::core::option::Option::None),
                None => quote!(::core::convert::Into::into(#shape)),
            },
            errors,
        }
    }
}

pub fn generate(block: &Block, kernel: &Kernel) -> Result<TokenStream> {
    let private = private();
    let Kernel {
        cfgs, visibility, ..
    } = kernel;
    let call = Call::new(kernel);
    let type_name = kernel.type_name();
    let (generics, arguments, _) = kernel.generics.split_for_impl();
    let type_parameters = kernel.generics.type_params().map(|p| &p.ident);
    let has_source = !matches!(block.source, Source::Runtime);

    let function = has_source.then(|| function(kernel, &call));
    let constructors = constructors(block, has_source);
    let methods = methods(kernel, &call);
    let launch = launch::generate(Scope { block, kernel }, &call.inputs)?;
    let summary = format!(
        "The kernel `{}`, built for one device, as a value to keep.",
        kernel.c_name
    );
    let label = type_name.to_string();
    Ok(quote! {
        #function

        #(#cfgs)*
        #[doc = #summary]
        #[allow(dead_code, non_camel_case_types)]
        #visibility struct #type_name #generics {
            instance: #private::Instance<Self>,
            generics: ::core::marker::PhantomData<(#(#type_parameters,)*)>,
        }

        #(#cfgs)*
        #[allow(dead_code, non_snake_case, non_upper_case_globals, private_interfaces, clippy::too_many_arguments)]
        impl #generics #type_name #arguments {
            #constructors
            #methods
            #launch
        }

        #(#cfgs)*
        impl #generics ::core::fmt::Debug for #type_name #arguments {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(#label).finish_non_exhaustive()
            }
        }
    })
}

fn function(kernel: &Kernel, call: &Call) -> TokenStream {
    let private = private();
    let Kernel {
        cfgs,
        attributes,
        visibility,
        name,
        ..
    } = kernel;
    let Call {
        safety,
        inputs,
        names,
        shape_input,
        shape,
        errors,
    } = call;
    let (generics, arguments, _) = kernel.generics.split_for_impl();
    let type_name = kernel.type_name();
    let ty = quote!(#type_name #arguments);
    let (queue, built) = (variable("queue"), variable("built"));
    let has_docs = attributes.iter().any(|a| a.path().is_ident("doc"));
    let summary = (!has_docs).then(|| format!("Enqueues the kernel `{}`.", kernel.c_name));
    let summary = summary.iter();
    quote! {
        #(#cfgs)*
        #(#attributes)*
        #(#[doc = #summary])*
        #[doc = #errors]
        #[allow(dead_code, non_snake_case, clippy::too_many_arguments)]
        #visibility #safety fn #name #generics(#queue: &::claret::Queue, #shape_input #inputs) -> ::claret::Result<()> {
            static __CLARET_CACHE: #private::Cache = #private::Cache::new();
            let #built = __CLARET_CACHE.get::<#ty>(#queue)?;
            unsafe { <#ty>::__launch(#built, &<#ty as #private::Declaration>::DEFAULTS, #queue, #shape, #names) }
        }
    }
}

fn constructors(block: &Block, has_source: bool) -> TokenStream {
    let private = private();
    let new = has_source.then(|| {
        quote! {
            /// Builds the kernel now for the queue's device, so that no later call has to.
            ///
            /// # Errors
            ///
            /// If the program does not build or match its declaration.
            pub fn new(queue: &::claret::Queue) -> ::claret::Result<Self> {
                Self::builder().build(queue)
            }
        }
    });
    let settable = block
        .defines
        .iter()
        .enumerate()
        .filter(|(_, d)| d.is_settable);
    let handles = settable.map(|(index, define)| {
        let (docs, name, ty) = (&define.docs, &define.name, &define.ty);
        let index = syn::Index::from(index);
        let summary = format!(
            "\nThe define `{}`, for the builder's `define`.",
            name.unraw()
        );
        let (defines, value) = (variable("defines"), variable("value"));
        quote! {
            #(#docs)*
            #[doc = #summary]
            pub const #name: ::claret::typed::Define<Self, #ty> =
                unsafe { #private::define::<Self, #ty>(|#defines, #value| #defines.#index = #value) };
        }
    });
    quote! {
        #(#handles)*
        #new

        /// Starts a build with other defines, options, source or name, or one to await.
        pub fn builder() -> ::claret::typed::KernelBuilder<Self> {
            #private::builder()
        }
    }
}

fn methods(kernel: &Kernel, call: &Call) -> TokenStream {
    let Call {
        safety,
        inputs,
        names,
        shape_input,
        shape,
        errors,
    } = call;
    let (queue, other_shape) = (variable("queue"), variable("shape"));
    let docs = kernel
        .attributes
        .iter()
        .filter(|a| a.path().is_ident("doc"));
    let state = quote!(self.instance.built(), self.instance.defines(), #queue);
    let mut methods = quote! {
        /// Enqueues the kernel.
        ///
        #(#docs)*
        #[doc = #errors]
        pub #safety fn launch(&self, #queue: &::claret::Queue, #shape_input #inputs) -> ::claret::Result<()> {
            unsafe { Self::__launch(#state, #shape, #names) }
        }

        /// The untyped kernel, for queries.
        pub fn kernel(&self) -> &::claret::Kernel {
            self.instance.built().kernel()
        }
    };
    let Some(declared) = &kernel.shape else {
        return methods;
    };
    methods.extend(quote! {
        /// Enqueues the kernel over another shape than the declared one.
        ///
        /// # Errors
        ///
        /// As for [`launch`](Self::launch): the conditions still hold.
        ///
        /// # Safety
        ///
        /// Over this shape the kernel must stay in bounds, be free of races, and write all of each
        /// `#[out]` parameter.
        pub unsafe fn launch_with_shape(
            &self,
            #queue: &::claret::Queue,
            #other_shape: impl ::core::convert::Into<::claret::Shape>,
            #inputs
        ) -> ::claret::Result<()> {
            let #other_shape = ::core::option::Option::Some(::core::convert::Into::into(#other_shape));
            unsafe { Self::__launch(#state, #other_shape, #names) }
        }
    });
    if declared.group.is_none() {
        methods.extend(quote! {
            /// Sets the size of a work-group, which the declaration leaves open.
            #[must_use]
            pub fn with_group(mut self, items: impl ::core::convert::Into<::claret::Extent>) -> Self {
                self.instance.set_group(::core::convert::Into::into(items));
                self
            }
        });
    }
    methods
}
