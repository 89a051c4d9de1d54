//! Patterns.

use syn::punctuated::Punctuated;
use syn::{Expr, ExprPath, Pat, RangeLimits, Result, Token};

use super::primitive::Known;
use super::{Encoder, is_capitalised, is_option, refuse};

impl Encoder {
    /// Declares the pattern's variables. `known` is about the value that it matches.
    pub(super) fn pattern(&mut self, pattern: &mut Pat, known: Known) -> Result<()> {
        match pattern {
            Pat::Wild(_) => self.word("any"),
            Pat::Paren(it) => self.pattern(&mut it.pat, known)?,
            Pat::Type(it) => self.pattern(&mut it.pat, Known::of_type(&it.ty))?,
            Pat::Ident(it) if is_capitalised(&it.ident) => self.named_value(ExprPath {
                attrs: Vec::new(),
                qself: None,
                path: it.ident.clone().into(),
            })?,
            Pat::Path(it) => self.named_value(it.clone())?,
            Pat::Ident(it) => {
                // Before the 2024 edition, `mut` copies even from behind a reference.
                if it.mutability.is_some() && it.by_ref.is_none() {
                    self.word("by_value");
                }
                self.word("bind");
                let number = self.declare(&mut it.ident, known, it.mutability.is_some());
                self.word(number);
                self.word(u8::from(it.by_ref.is_some()));
                // With `@`, rustc refuses a name that is really a constant.
                let any = || (Default::default(), Box::new(syn::parse_quote!(_)));
                self.pattern(&mut it.subpat.get_or_insert_with(any).1, known)?;
            }
            Pat::Lit(it) => {
                self.word("equal");
                self.operand(&mut Expr::Lit(it.clone()))?;
            }
            Pat::Range(it) => {
                self.word("between");
                for mut bound in [it.start.clone(), it.end.clone()] {
                    self.word(u8::from(bound.is_some()));
                    bound.iter_mut().try_for_each(|bound| self.operand(bound))?;
                }
                self.word(u8::from(matches!(it.limits, RangeLimits::Closed(_))));
            }
            Pat::Reference(it) => {
                self.word("deref");
                self.pattern(&mut it.pat, known)?;
            }
            Pat::TupleStruct(it) if is_option(&it.path, "Some") => {
                self.word("some");
                self.sequence(&mut it.elems, Known::Nothing)?;
            }
            Pat::TupleStruct(it) => self.sequence(&mut it.elems, Known::Nothing)?,
            Pat::Tuple(it) => self.sequence(&mut it.elems, Known::Nothing)?,
            Pat::Slice(it) => self.sequence(&mut it.elems, known.element())?,
            Pat::Struct(it) => {
                self.word("fields");
                self.word(it.fields.len());
                for field in &mut it.fields {
                    field.colon_token = Some(Default::default());
                    self.member(&field.member);
                    self.pattern(&mut field.pat, Known::Nothing)?;
                }
            }
            Pat::Or(it) => {
                self.word("either");
                self.word(it.cases.len());
                let before = self.locals;
                (it.cases.iter_mut()).try_for_each(|case| self.pattern(case, known))?;
                if self.locals > before {
                    return refuse(
                        it,
                        "alternatives cannot bind variables here; give each an arm of its own",
                    );
                }
            }
            _ => {
                return refuse(
                    pattern,
                    "a kernel has no such pattern; index or slice the value instead",
                );
            }
        }
        Ok(())
    }

    fn named_value(&mut self, path: ExprPath) -> Result<()> {
        if is_option(&path.path, "None") {
            self.word("none");
            return Ok(());
        }
        self.word("equal");
        self.expression(&mut Expr::Path(path))
    }

    /// The patterns before a `..`, then whether there is one, and those after it.
    fn sequence(&mut self, all: &mut Punctuated<Pat, Token![,]>, known: Known) -> Result<()> {
        let (len, rest) = (
            all.len(),
            all.iter().position(|it| matches!(it, Pat::Rest(_))),
        );
        self.word("sequence");
        self.word(rest.unwrap_or(len));
        for (index, pattern) in all.iter_mut().enumerate() {
            match Some(index) == rest {
                true => self.word(format_args!("1 {}", len - index - 1)),
                false => self.pattern(pattern, known)?,
            }
        }
        if rest.is_none() {
            self.word(0);
        }
        Ok(())
    }
}
