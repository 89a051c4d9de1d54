//! `#[kernel]`: the function that launches it, and those beside that one.

mod parameter;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::Parser;
use syn::{Error, Expr, FnArg, Item, ItemFn, Pat, Result, ReturnType, parse_quote};

use self::parameter::Parameter;
use crate::device::generic_arguments;
use crate::{body, private, twin};

#[derive(Default)]
struct Options {
    group: Option<Expr>,
    /// The number of items or, with `group`, of groups.
    grid: Option<Expr>,
    has_fast_math: bool,
}

impl Options {
    fn parse(tokens: TokenStream) -> Result<Self> {
        let (mut options, mut counts_groups) = (Self::default(), None);
        let parser = syn::meta::parser(|option| {
            match &*option.path.require_ident()?.to_string() {
                "group" => options.group = Some(option.value()?.parse()?),
                name @ ("items" | "groups") => {
                    options.grid = Some(option.value()?.parse()?);
                    counts_groups = Some(name == "groups");
                }
                "fast_math" => options.has_fast_math = true,
                _ => return Err(option.error("expected `items`, `group`, `groups` or `fast_math`")),
            }
            Ok(())
        });
        parser.parse2(tokens)?;
        if counts_groups.is_some_and(|counts| counts != options.group.is_some()) {
            let advice =
                "a kernel with `group = size` counts `groups`, and any other counts `items`";
            return Err(Error::new_spanned(&options.grid, advice));
        }
        Ok(options)
    }
}

pub fn expand(options: TokenStream, mut function: ItemFn) -> Result<TokenStream> {
    allow_unused_sizes(&options, &mut function);
    let (private, hidden, options) = (private(), twin::hidden(), Options::parse(options)?);
    if let ReturnType::Type(_, ty) = &function.sig.output {
        return Err(Error::new_spanned(
            ty,
            "a kernel returns nothing; write to an `#[each]` parameter",
        ));
    }
    let parameters = (function.sig.inputs.iter_mut().enumerate())
        .map(|(index, input)| Parameter::parse(index, input, options.group.is_some()))
        .collect::<Result<Vec<_>>>()?;
    let (name, vis) = (function.sig.ident.clone(), function.vis.clone());
    if options.grid.is_none() && parameters.iter().all(|it| it.fit.is_none()) {
        let advice = "say how many there are to run: mark a parameter `#[each]`, or write \
                      `#[kernel(items = ...)]` or `groups = ...`";
        return Err(Error::new_spanned(name, advice));
    }

    if let Some(generic) = function
        .sig
        .generics
        .type_params()
        .find(|it| it.ident == name)
    {
        let advice = "give this type parameter another name than the kernel's";
        return Err(Error::new_spanned(generic, advice));
    }

    let mut twin = twin::signature(&function.sig)?;
    twin.ident = format_ident!("twin_of_kernel");
    let twin_block = twin::block(&function.sig, &function.block, TokenStream::new())?;
    let (generics, _, bounds) = twin.generics.split_for_impl();
    let (turbofish, unsafety) = (generic_arguments(&function.sig), function.sig.unsafety);
    let is_lint = |attribute: &mut syn::Attribute| {
        ["allow", "expect"]
            .iter()
            .any(|it| attribute.path().is_ident(it))
    };
    let attributes: Vec<_> = function.attrs.extract_if(.., |it| !is_lint(it)).collect();
    (function.sig.ident, function.vis) = (format_ident!("body"), syn::Visibility::Inherited);
    let mut body = Item::Fn(function);
    body::remove_attributes(&mut body);

    let plan = plan(&name.to_string(), &options, &parameters);
    let on_device: Vec<_> = parameters
        .iter()
        .filter_map(|it| it.declare(&it.device_type))
        .collect();
    let on_host = parameters.iter().filter_map(|it| it.declare(&it.host_type));
    let inputs = parameters.iter().map(|it| &it.input);
    let nothing = parameters.iter().map(|_| quote!(#private::never()));
    let (shared, parts): (Vec<_>, Vec<_>) =
        parameters.iter().map(|it| (&it.share, &it.part)).unzip();

    let has_fast_math = options.has_fast_math;
    let preparations = parameters.iter().map(|it| &it.preparation);
    let launch = quote! {
        #[allow(dead_code)]
        type __Offsets = #private::Slice<::core::primitive::u32>;
        #plan
        #(#preparations)*
        let __launch = #private::Launch {
            cache: #name::cache(),
            grid: __grid,
            has_fast_math: #has_fast_math,
            inputs: &[#(#inputs),*],
            instance: #private::instance(|| ()),
            callee: || #private::callee_of(|| unsafe { #name::twin_of_kernel #turbofish(#(#nothing),*) }),
        };
    };
    let (queue, result) = (quote!(__queue: &#private::Queue), quote!(#private::Result));
    let allow = quote!(#[allow(unused_unsafe, clippy::too_many_arguments, clippy::undocumented_unsafe_blocks)]);
    let about = format!("More ways to use the kernel [`{name}()`].");
    Ok(quote! {
        #(#attributes)* #allow
        #vis #unsafety fn #name #generics(#queue, #(#on_device),*) -> #result<()> #bounds {
            #launch
            unsafe { #private::Launch::run(&__launch, __queue) }
        }

        #[doc = #about]
        #[allow(non_camel_case_types, dead_code)]
        #vis struct #name {}

        #allow #[allow(dead_code)]
        impl #name {
            /// Runs the kernel on the host's cores, with no driver.
            #vis #unsafety fn on_host #generics(#(#on_host),*) -> #result<()> #bounds {
                type __Offsets = [::core::primitive::u32];
                #plan
                #(#shared)*
                #private::host::run(&__grid, move |__at| unsafe {
                    Self::body #turbofish(#(#parts),*);
                })
            }

            /// The OpenCL C that a launch with these arguments runs.
            #vis fn source #generics(#queue, #(#on_device),*) -> #result<::std::string::String> #bounds {
                #launch
                unsafe { #private::Launch::source(&__launch, __queue) }
            }

            fn cache() -> &'static #private::Cache {
                static CACHE: #private::Cache = #private::Cache::new();
                &CACHE
            }

            #[inline] #body

            #hidden #twin #twin_block
        }
    })
}

/// A parameter that an option or a mark names need not be used in the body.
fn allow_unused_sizes(options: &TokenStream, function: &mut ItemFn) {
    let inputs = function
        .sig
        .inputs
        .iter_mut()
        .filter_map(|input| match input {
            FnArg::Typed(input) => Some(input),
            FnArg::Receiver(_) => None,
        });
    let mut inputs: Vec<_> = inputs.collect();
    let marks = inputs.iter().flat_map(|input| &input.attrs);
    let text = quote!(#options #(#marks)*).to_string();
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    for input in &mut inputs {
        if matches!(&*input.pat, Pat::Ident(it) if words.iter().any(|word| it.ident == word)) {
            input.attrs.push(parse_quote!(#[allow(unused_variables)]));
        }
    }
}

/// Works out `__grid` from the arguments, and checks them against it.
///
/// Safety rests on these checks. So the user's expressions, which could swap arguments, all run
/// before them, and they use no method syntax, which a user's trait could take over.
fn plan(name: &str, options: &Options, parameters: &[Parameter]) -> TokenStream {
    let private = private();
    let group = match &options.group {
        Some(size) => quote!(::core::option::Option::Some(#size)),
        None => quote!(::core::option::Option::None),
    };
    let grid = options.grid.iter();
    let mut fits: Vec<_> = parameters.iter().filter_map(|it| it.fit.as_ref()).collect();
    // Those that give the grid two axes go first.
    fits.sort_by_key(|fit| !fit.has_two_axes);
    let (sizes, fits): (Vec<_>, Vec<_>) = fits.iter().map(|fit| (&fit.sizes, &fit.code)).unzip();
    quote! {
        #(#sizes)*
        let mut __grid = #private::Grid::new(#name, #group)?;
        #(#private::Grid::set(&mut __grid, #grid)?;)*
        #(#fits)*
    }
}
