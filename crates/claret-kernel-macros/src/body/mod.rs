//! Writes a body out as text, which `claret_kernel`'s `syntax` module reads, and at the same time
//! turns a copy of it into code that tells what only rustc knows.
//!
//! In the copy, an expression whose type or callee is needed passes through a *slot*, a variable
//! whose type is inferred from it. The copy is dead code, so it is not borrow-checked. Slots are
//! slow to compile, so there is none where the syntax or the other operand settles the matter.

mod calls;
mod control;
mod expression;
mod lookups;
mod macros;
mod operators;
mod pattern;
mod primitive;
mod slots;

use std::collections::{BTreeMap, HashMap};
use std::fmt::{Display, Write};

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, FnArg, Ident, Item, Result, Signature, Stmt};

use self::primitive::Known;
use crate::{private, twin};

#[derive(Default)]
struct Encoder {
    text: String,
    slots: slots::Slots,
    /// For each number that the text refers to, code that gives a type, constant or callee.
    sites: Vec<TokenStream>,
    shared_sites: HashMap<String, usize>,
    /// The variables in scope, innermost last.
    scope: Vec<Local>,
    locals: usize,
    /// Each use of a variable so far.
    uses: Vec<usize>,
    /// The loops and labelled blocks around this point.
    targets: Vec<control::Target>,
    in_closure: bool,
    /// How many of the first variables are the function's parameters.
    parameters: usize,
    /// The standard macros that are used with no path, each at its first use.
    macros: BTreeMap<String, Ident>,
    lookups: lookups::Lookups,
}

struct Local {
    name: String,
    number: usize,
    known: Known,
    is_mutable: bool,
}

/// An expression that gives the function's description. `slots` have its parameters' types.
pub fn describe(signature: &Signature, body: &Block, slots: &[Ident]) -> Result<TokenStream> {
    let (private, mut encoder, mut body) = (private(), Encoder::default(), body.clone());
    let mut patterns = Vec::new();
    encoder.word(u8::from(signature.unsafety.is_some()));
    encoder.word(signature.inputs.len());
    for input in &signature.inputs {
        let (mut pattern, known) = match input {
            FnArg::Receiver(_) => (syn::parse_quote!(mut __self), Known::Nothing),
            FnArg::Typed(input) => ((*input.pat).clone(), Known::of_type(&input.ty)),
        };
        encoder.pattern(&mut pattern, known)?;
        patterns.push(pattern);
    }
    encoder.parameters = encoder.locals;
    // The constants that the body declares are needed outside the copy.
    let is_item = |statement: &Stmt| matches!(statement, Stmt::Item(_));
    let items: Vec<_> = body.stmts.extract_if(.., |it| is_item(it)).collect();
    refuse_conditions(&mut body)?;
    encoder.block(&mut body)?;
    let Encoder { text, sites, .. } = &encoder;
    let (packs, unpacked) = encoder.slots.declarations();
    let (name, output) = (signature.ident.to_string(), twin::output_of(signature));
    let file = quote_spanned!(signature.ident.span()=> ::core::file!());
    let macros = encoder.macros.values();
    let (label, locals) = (control::body_label(), encoder.locals);
    let (fallbacks, imports) = encoder.lookups.functions();
    let (constructors, methods) = (&encoder.lookups.constructors, encoder.lookups.methods());
    Ok(quote!({
        use #private::twins::*;
        #fallbacks
        #(#items)*
        #[allow(unused_imports)]
        {
            // rustc calls the import ambiguous if the name means another macro outside.
            use #private::standard_macros::*;
            #(use #macros as _;)*
        }
        #packs
        if false {
            #imports
            loop {}
            #(let #patterns = #private::value_of(#slots);)*
            let _: #output = #label: #body;
        }
        #unpacked
        if false {
            loop {}
            #constructors
            #methods
        }
        #private::function(
            #name, #file, #text, #locals,
            &[#(#private::type_name(#slots)),*],
            &[#(#sites),*],
        )
    }))
}

/// Removes the attributes that only these macros know.
pub fn remove_attributes(item: &mut Item) {
    struct Remover;
    impl VisitMut for Remover {
        fn visit_expr_for_loop_mut(&mut self, it: &mut syn::ExprForLoop) {
            control::take_unroll(&mut it.attrs);
            visit_mut::visit_expr_for_loop_mut(self, it);
        }
    }
    Remover.visit_item_mut(item);
}

/// The host would obey a `#[cfg]` inside a body, and the device would not.
fn refuse_conditions(body: &mut Block) -> Result<()> {
    struct Finder(Result<()>);
    impl VisitMut for Finder {
        fn visit_attribute_mut(&mut self, it: &mut syn::Attribute) {
            if it.path().is_ident("cfg") || it.path().is_ident("cfg_attr") {
                self.0 = refuse(it, "put `#[cfg]` on a whole function, or test a constant");
            }
        }
    }
    let mut finder = Finder(Ok(()));
    finder.visit_block_mut(body);
    finder.0
}

fn refuse<T>(at: impl ToTokens, advice: &str) -> Result<T> {
    Err(Error::new_spanned(at, advice))
}

/// Whether a path names this variant of `Option`, and not of an enum of the user's.
fn is_option(path: &syn::Path, variant: &str) -> bool {
    let mut names = path.segments.iter().rev().map(|segment| &segment.ident);
    names.next().is_some_and(|name| name == variant)
        && names.next().is_none_or(|owner| owner == "Option")
}

/// Constants, types and variants start with a capital, and variables and functions do not.
fn is_capitalised(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}

impl Encoder {
    fn word(&mut self, word: impl Display) {
        let _ = write!(self.text, "{word} ");
    }

    /// Starts an expression.
    fn node(&mut self, span: Span, kind: &str) {
        self.word(span.unwrap().line());
        self.word(kind);
    }

    fn list<'a>(&mut self, all: impl ExactSizeIterator<Item = &'a mut Expr>) -> Result<()> {
        self.word(all.len());
        all.into_iter().try_for_each(|it| self.expression(it))
    }

    fn optional(&mut self, expression: Option<&mut Expr>) -> Result<()> {
        self.word(u8::from(expression.is_some()));
        expression.map_or(Ok(()), |it| self.expression(it))
    }

    /// Adds a slot that the private function `reader` makes a site of, and writes its number.
    fn slot(&mut self, span: Span, reader: TokenStream) -> Ident {
        let slot = self.slots.add(span);
        let span = slot.span();
        self.word(self.sites.len());
        (self.sites).push(quote_spanned!(span=> ::claret_kernel::__private::#reader(#slot)));
        slot
    }

    /// Adds a site for the value of a constant expression, and writes its number.
    fn constant(&mut self, value: &impl ToTokens) {
        let value = value.to_token_stream();
        let site =
            quote_spanned!(value.span()=> || ::claret_kernel::__private::constant(&(#value)));
        self.shared_site(site);
    }

    /// Adds a site unless there is one with the same code, and writes its number.
    fn shared_site(&mut self, code: TokenStream) {
        let next = self.sites.len();
        let site = *self.shared_sites.entry(code.to_string()).or_insert(next);
        self.sites.extend((site == next).then_some(code));
        self.word(site);
    }

    fn declare(&mut self, variable: &mut Ident, known: Known, is_mutable: bool) -> usize {
        let (name, number) = (variable.unraw().to_string(), self.locals);
        *variable = numbered(variable, number);
        self.locals += 1;
        self.scope.push(Local {
            name,
            number,
            known,
            is_mutable,
        });
        number
    }

    fn local(&self, path: &syn::ExprPath) -> Option<&Local> {
        let name = path
            .path
            .get_ident()
            .filter(|_| path.qself.is_none())?
            .unraw()
            .to_string();
        let name = if name == "self" { "__self" } else { &name };
        self.scope.iter().rfind(|local| local.name == name)
    }

    fn scoped(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let outer = self.scope.len();
        body(self)?;
        self.scope.truncate(outer);
        Ok(())
    }
}

/// What the copy calls a variable or label. Names are looked up here by their text, so if hygiene
/// hides the one that was found, rustc cannot find this name.
fn numbered(name: &Ident, number: usize) -> Ident {
    format_ident!("__{}_{}", name, number, span = name.span())
}

/// Passes an expression through a slot, by the private function `function`.
fn pass(expression: &mut Expr, span: Span, function: &str, slot: &Ident) {
    let function = Ident::new(function, span);
    *expression = Expr::Verbatim(
        quote_spanned!(span=> ::claret_kernel::__private::#function(#slot, #expression)),
    );
}

/// The span of a token on the line that an expression is blamed on. `Spanned` would print it all.
fn span_of(expression: &Expr) -> Span {
    match expression {
        Expr::Binary(it) => it.op.span(),
        Expr::Assign(it) => it.eq_token.span,
        Expr::MethodCall(it) => it.method.span(),
        Expr::Call(it) => span_of(&it.func),
        Expr::Index(it) => it.bracket_token.span.open(),
        Expr::Field(it) => it.dot_token.span,
        Expr::Cast(it) => it.as_token.span,
        Expr::Paren(it) => it.paren_token.span.open(),
        Expr::Block(it) => it.block.brace_token.span.open(),
        Expr::If(it) => it.if_token.span,
        Expr::Match(it) => it.match_token.span,
        Expr::ForLoop(it) => it.for_token.span,
        Expr::While(it) => it.while_token.span,
        Expr::Loop(it) => it.loop_token.span,
        Expr::Closure(it) => it.or1_token.span,
        _ => expression.span(),
    }
}
