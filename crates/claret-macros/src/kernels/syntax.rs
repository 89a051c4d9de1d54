//! A parsed declaration.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Generics, Ident, LitStr, Type, Visibility};

use crate::types::{open_pixels, ungroup};

/// `unsafe extern SOURCE { ... }`
pub struct Block {
    pub source: Source,
    pub include_dirs: Vec<LitStr>,
    pub options: Vec<LitStr>,
    /// `#[define(NAME = "text")]`, by the name with any parameters. Each macro is here once.
    pub text_defines: Vec<(String, LitStr)>,
    pub defines: Vec<Define>,
    /// `type Body;`
    pub types: Vec<Type>,
    pub kernels: Vec<Kernel>,
}

pub enum Source {
    File(LitStr),
    OutDir(LitStr),
    Literal(LitStr),
    /// A constant `&str` that only the compiler can evaluate.
    Constant(TokenStream),
    Runtime,
}

/// `const NAME: T = value;`, or `define NAME: T = default;` if callers may set it.
pub struct Define {
    pub docs: Vec<Attribute>,
    pub is_settable: bool,
    pub name: Ident,
    pub ty: Type,
    pub value: Expr,
}

pub struct Kernel {
    /// The `#[cfg]`s, which go on everything made for the kernel.
    pub cfgs: Vec<Attribute>,
    /// Docs and other attributes, which go on its function.
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub is_safe: bool,
    pub name: Ident,
    pub c_name: String,
    pub generics: Generics,
    pub parameters: Vec<Parameter>,
    pub shape: Option<Shape>,
    pub conditions: Vec<Expr>,
}

pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
    /// What `ty` says, if it is `&[T]`, `&mut [T]` or an `Option` of one.
    pub slice: Option<Slice>,
    pub role: Role,
    /// `as "C type"`
    pub stated: Option<LitStr>,
    /// `= expression`
    pub computed: Option<Expr>,
}

pub struct Slice {
    pub element: Type,
    pub is_mutable: bool,
    pub is_optional: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// `#[out]`
    Out,
    /// `#[constant]`
    Constant,
    /// `#[host]`: for expressions only, and not given to the kernel.
    Host,
}

pub struct Shape {
    pub extent: Extent,
    pub size: Axes,
    pub group: Option<Axes>,
    pub offset: Option<Axes>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// `items = ...`
    Exactly,
    /// `items >= ...`
    AtLeast,
    /// `groups = ...`
    Groups,
}

/// A list with an expression for each dimension, or one expression for a number or an array.
pub struct Axes {
    pub keyword: Span,
    pub is_list: bool,
    pub sizes: Vec<Expr>,
}

impl Kernel {
    /// `matrix_product` has the type `MatrixProductKernel`.
    pub fn type_name(&self) -> Ident {
        let mut camel = String::new();
        for word in self.name.unraw().to_string().split('_') {
            let mut letters = word.chars();
            camel.extend(letters.next().into_iter().flat_map(char::to_uppercase));
            camel.extend(letters);
        }
        let prefix = if camel.starts_with(char::is_numeric) {
            "_"
        } else {
            ""
        };
        format_ident!("{prefix}{camel}Kernel", span = self.name.span())
    }

    pub fn device_parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|p| p.role != Role::Host)
    }

    pub fn caller_parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(|p| p.computed.is_none())
    }
}

impl Axes {
    /// The number of dimensions, if the syntax shows it.
    pub fn dimensions(&self) -> Option<usize> {
        (self.is_list || matches!(self.sizes[..], [Expr::Lit(_)])).then_some(self.sizes.len())
    }
}

impl Parameter {
    /// As [`rust_type`](Self::rust_type), but an image whose pixels are left out may have any.
    pub fn input_type(&self) -> TokenStream {
        let mut ty = ungroup(&self.ty).clone();
        match self.role != Role::Host && self.computed.is_none() && open_pixels(&mut ty) {
            true => ty.into_token_stream(),
            false => self.rust_type(),
        }
    }

    /// The type that a caller passes: `[T]` stands for device memory.
    pub fn rust_type(&self) -> TokenStream {
        let Some(slice) = &self.slice else {
            return self.ty.to_token_stream();
        };
        let element = &slice.element;
        let mutability = slice.is_mutable.then(|| quote!(mut));
        let reference = quote_spanned!(self.ty.span()=> &#mutability ::claret::Slice<#element>);
        if slice.is_optional {
            quote!(::core::option::Option<#reference>)
        } else {
            reference
        }
    }
}
