//! A kernel's parameter, and what stands for it on the device and on the host.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{
    AngleBracketedGenericArguments, Attribute, Error, Expr, FnArg, GenericArgument, Ident, Pat,
    PathArguments, Result, Token, Type,
};

use crate::private;

const MARKS: [&str; 7] = [
    "each", "chunks", "planes", "segments", "tiles", "pixels", "fixed",
];

pub struct Parameter {
    name: Ident,
    index: usize,
    /// What the caller passes to a launch, and to `on_host`.
    pub device_type: Option<TokenStream>,
    pub host_type: Option<TokenStream>,
    pub fit: Option<Fit>,
    /// What a launch does first, and its `Input`.
    pub preparation: TokenStream,
    pub input: TokenStream,
    /// On the host: what makes it fit to share among threads, and what the body is then given at
    /// `__at`.
    pub share: TokenStream,
    pub part: TokenStream,
}

/// Checks an argument's length against the grid, or gives the grid its size.
pub struct Fit {
    /// Evaluates the user's expressions in the mark.
    pub sizes: TokenStream,
    pub code: TokenStream,
    pub has_two_axes: bool,
}

/// A type, taken apart.
struct Form<'a> {
    /// Present for a reference, and true for `&mut`.
    borrow: Option<bool>,
    target: &'a Type,
}

impl<'a> Form<'a> {
    fn of(ty: &'a Type) -> Self {
        match ty {
            Type::Group(it) => Self::of(&it.elem),
            Type::Reference(it) => Self {
                borrow: Some(it.mutability.is_some()),
                target: &it.elem,
            },
            target => Self {
                borrow: None,
                target,
            },
        }
    }

    fn element(&self) -> Option<&'a Type> {
        match self.target {
            Type::Slice(it) => Some(&it.elem),
            _ => None,
        }
    }
}

fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(it) if it.path.segments.last().is_some_and(|last| last.ident == name))
}

fn arguments_of<'a>(ty: &'a Type, name: &str) -> Option<&'a AngleBracketedGenericArguments> {
    let Type::Path(path) = ty else { return None };
    let last = path
        .path
        .segments
        .last()
        .filter(|last| last.ident == name)?;
    match &last.arguments {
        PathArguments::AngleBracketed(list) => Some(list),
        _ => None,
    }
}

/// The `T` of `name<T>`.
fn argument_of<'a>(ty: &'a Type, name: &str) -> Option<&'a Type> {
    match arguments_of(ty, name)?.args.last()? {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    }
}

impl Parameter {
    pub fn declare(&self, ty: &Option<TokenStream>) -> Option<TokenStream> {
        let name = &self.name;
        ty.as_ref().map(|ty| quote!(#name: #ty))
    }

    /// Also removes its mark.
    pub fn parse(index: usize, input: &mut FnArg, in_group: bool) -> Result<Self> {
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(input, "a kernel is a free function"));
        };
        let name = match &*input.pat {
            Pat::Ident(it) => it.ident.clone(),
            _ => format_ident!("argument{index}"),
        };
        let is_mark =
            |attribute: &mut Attribute| MARKS.iter().any(|it| attribute.path().is_ident(it));
        let marks: Vec<_> = input.attrs.extract_if(.., is_mark).collect();
        let (private, ty) = (private(), &*input.ty);
        // Unless it turns out to be more, it is a value.
        let mut this = Self {
            device_type: Some(quote!(#ty)),
            host_type: Some(quote!(#ty)),
            fit: None,
            preparation: quote!(),
            input: quote_spanned!(ty.span()=> #private::Input::value(&#name)),
            share: quote!(),
            part: quote!(#name),
            name,
            index,
        };
        match &marks[..] {
            [] => this.whole(ty, in_group)?,
            [mark] if mark.path().is_ident("fixed") => {
                let name = &this.name;
                this.input = quote_spanned!(ty.span()=> #private::Input::fixed(&#name));
            }
            [mark] if mark.path().is_ident("pixels") && !in_group => {
                this.pixels(&mark.parse_args()?)
            }
            [mark] if mark.path().is_ident("segments") && !in_group => {
                this.segments(&mark.parse_args()?, ty)?
            }
            [mark] => this.cut(mark, ty, in_group)?,
            [_, second, ..] => return Err(Error::new_spanned(second, "a parameter has one mark")),
        }
        Ok(this)
    }

    fn take_slice(&mut self, element: &Type, is_mutable: bool) {
        let (private, mutability) = (private(), is_mutable.then(|| quote!(mut)));
        self.device_type = Some(quote!(&#mutability #private::Slice<#element>));
        self.host_type = Some(quote!(&#mutability [#element]));
    }

    /// A parameter that every item sees all of.
    fn whole(&mut self, ty: &Type, in_group: bool) -> Result<()> {
        let (private, name, form) = (private(), self.name.clone(), Form::of(ty));
        let cell = |kind| {
            form.element()
                .and_then(|element| argument_of(element, kind))
        };
        let refuse = |advice| Err(Error::new_spanned(ty, advice));
        if is_named(form.target, "Item") || is_named(form.target, "Group") {
            if is_named(form.target, "Group") != in_group || form.borrow != in_group.then_some(true)
            {
                return refuse(
                    "a kernel with `group = size` takes `&mut Group`, and any other an `Item`",
                );
            }
            (self.device_type, self.host_type) = (None, None);
            self.input = quote!(#private::Input::Position);
            self.part = if in_group {
                quote!(&mut #private::host::group(&__grid, __at))
            } else {
                quote!(__at)
            };
        } else if form.borrow == Some(true) {
            return refuse(
                "all items would write all of this; give each its own part with `#[each]`, \
                 `#[chunks(n)]`, `#[segments(offsets)]` or `#[planes(n)]`, or take `&[Atomic<T>]` or `&Append<T>`",
            );
        } else if let Some(element) = cell("Atomic").or(cell("Unguarded")) {
            let kind = if cell("Atomic").is_some() {
                quote!(atomic)
            } else {
                quote!(unguarded)
            };
            self.take_slice(element, true);
            self.input = quote!(#private::Input::#kind(#name));
            self.share = quote!(let #name = #private::host::#kind(#name););
        } else if let Some(element) = form.element() {
            self.take_slice(element, false);
            self.input = quote_spanned!(ty.span()=> #private::Input::slice(#name));
        } else if let Some(element) = argument_of(form.target, "Append") {
            self.device_type = Some(quote!(&mut ::claret_kernel::List<#element>));
            self.host_type = Some(quote!(&mut ::std::vec::Vec<#element>));
            self.input = quote!(#private::Input::append(#name));
            self.share = quote!(let #name = &#private::host::append(#name););
        } else if let Some(arguments) = arguments_of(form.target, "Picture") {
            self.device_type = Some(quote!(&#private::ImageOf #arguments));
            self.input = quote!(#private::Input::picture(#name));
        } else if form.borrow.is_some() {
            return refuse("take this by value, or as a slice");
        }
        Ok(())
    }

    /// A variable of the macro's. Hygiene may give two parameters one name, so it has the position.
    fn variable(&self, role: &str) -> Ident {
        format_ident!("__{role}{}", self.index)
    }

    fn segments(&mut self, offsets: &Expr, ty: &Type) -> Result<()> {
        let (private, name, form) = (private(), self.name.clone(), Form::of(ty));
        let (Some(element), Some(is_mutable)) = (form.element(), form.borrow) else {
            let advice = "an item takes its segment as `&mut [T]` to write, or `&[T]` to read";
            return Err(Error::new_spanned(ty, advice));
        };
        self.take_slice(element, is_mutable);
        let (ends, order, text) = (
            self.variable("offsets"),
            self.variable("order"),
            name.to_string(),
        );
        self.fit = Some(Fit {
            sizes: quote!(let #ends: &__Offsets = #offsets;),
            code: quote!(#private::Grid::segments(&mut __grid, #text, #private::Extent::of(#ends))?;),
            has_two_axes: false,
        });
        let (maker, method) = if is_mutable {
            self.preparation = quote!(let #order = #private::Order::test(__queue, #ends)?;);
            self.input = quote!(#private::Input::segments_mut(#name, &#order));
            (quote!(output), quote!(segment_mut))
        } else {
            self.input = quote!(#private::Input::segments(#name, #ends));
            (quote!(source), quote!(segment))
        };
        self.share = quote! {
            #private::host::check_offsets(&__grid, #text, #ends, #private::Extent::of(&*#name))?;
            let #name = #private::host::Parts::#maker(#name, #private::Cut::Each);
        };
        self.part = quote!(#private::host::Parts::#method(&#name, #ends, __at));
        Ok(())
    }

    /// `format` is the pixel's type, and perhaps the kind of image.
    fn pixels(&mut self, format: &TokenStream) {
        let (private, name, text) = (private(), &self.name, self.name.to_string());
        let color = self.variable("color");
        self.device_type = Some(quote!(&mut #private::ImageOf<#format>));
        self.host_type = Some(quote!(&mut ::claret_kernel::Picture<#format>));
        self.fit = Some(Fit {
            sizes: quote!(),
            code: quote!(#private::Grid::fit(&mut __grid, #text, #private::Extent::of(&*#name))?;),
            has_two_axes: true,
        });
        self.input = quote!(#private::Input::pixels(#name));
        self.share = quote!(let #color = #private::host::Pixels::new(#name););
        self.part = quote!(&mut *#private::host::Pixels::at(&#color, __at));
    }

    /// A parameter of which each item or group gets a part.
    fn cut(&mut self, mark: &Attribute, ty: &Type, in_group: bool) -> Result<()> {
        let (private, name, form) = (private(), self.name.clone(), Form::of(ty));
        let kind = mark.path().to_token_stream().to_string();
        let sizes = match kind == "each" {
            true => mark.meta.require_path_only().map(|_| Punctuated::new())?,
            false => mark.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)?,
        };
        // A `Shared` or a `Part` is writable by value, and read-only by reference.
        let view = |name| argument_of(form.target, name).filter(|_| form.borrow != Some(true));
        let (element, method) = match (&*kind, in_group, sizes.len()) {
            ("each", false, _) => (
                Some(form.target).filter(|_| form.element().is_none()),
                "element",
            ),
            ("chunks", false, 1) => (form.element(), "chunk"),
            ("planes", false, 1) => (view("Part"), "planes"),
            ("each", true, _) | ("chunks", true, 1) | ("tiles", true, 3 | 4) => {
                (view("Shared"), "shared")
            }
            _ => (None, ""),
        };
        let Some(element) = element else {
            let advice = match in_group {
                true => {
                    "a group takes `Shared<T>` to write or `&Shared<T>` to read, marked `#[each]`, \
                         `#[chunks(n)]` or `#[tiles(rows, columns, width)]`"
                }
                false => {
                    "an item takes `#[each] &mut T`, `#[chunks(n)] &mut [T]` or `#[planes(n)] Part<T>` \
                          to write, or `T`, `&[T]` or `&Part<T>` to read"
                }
            };
            return Err(Error::new_spanned(quote!(#mark #ty), advice));
        };
        let is_view = matches!(method, "planes" | "shared");
        let is_mutable = form.borrow.unwrap_or(is_view);
        self.take_slice(element, is_mutable);
        let (cut, text) = (self.variable("cut"), name.to_string());
        let stacked = if sizes.len() == 4 { "stacked_" } else { "" };
        let (variant, sizes) = (format_ident!("{stacked}{kind}"), sizes.iter());
        let len = quote!(#private::Extent::of(&*#name));
        self.fit = Some(Fit {
            sizes: quote!(let #cut = #private::Cut::#variant(#(#sizes),*);),
            code: quote!(#private::Grid::cut(&mut __grid, #text, #len, #cut)?;),
            has_two_axes: kind == "tiles",
        });
        let (maker, method) = match is_mutable {
            true => (
                quote!(output),
                format_ident!("{method}{}", if is_view { "" } else { "_mut" }),
            ),
            false => (quote!(source), format_ident!("{method}")),
        };
        let is_borrowed = form.borrow.is_some();
        self.input = quote_spanned!(ty.span()=> #private::Input::#maker(#name, #cut, #is_borrowed));
        self.share = quote!(let #name = #private::host::Parts::#maker(#name, #cut););
        let adjustment = match (is_view, is_borrowed) {
            (true, true) => quote!(&),
            (false, false) => quote!(*),
            _ => quote!(),
        };
        self.part = quote!(#adjustment #private::host::Parts::#method(&#name, __at));
        Ok(())
    }
}
