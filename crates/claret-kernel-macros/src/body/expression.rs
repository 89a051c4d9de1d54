//! Expressions that make or name values.

use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprLit, ExprPath, Ident, Lit, Member, RangeLimits, Result, Stmt, UnOp};

use super::primitive::{NUMBERS, number_name};
use super::{Encoder, is_capitalised, is_option, numbered, pass, refuse, span_of};

impl Encoder {
    pub(super) fn expression(&mut self, expression: &mut Expr) -> Result<()> {
        let span = span_of(expression);
        if as_literal(expression).is_some() {
            return self.literal(expression, true);
        }
        match expression {
            Expr::Paren(it) => self.expression(&mut it.expr)?,
            Expr::Group(it) => self.expression(&mut it.expr)?,
            Expr::Path(it) => self.path(it)?,
            Expr::Const(it) => {
                self.node(span, "constant");
                self.constant(it);
            }
            Expr::Unary(it) if matches!(it.op, UnOp::Deref(_)) => {
                self.dereference(span, &mut it.expr)?;
            }
            Expr::Unary(it) => self.unary(it)?,
            Expr::Binary(it) => self.binary(it)?,
            Expr::Assign(it) => {
                self.node(span, "assign");
                self.assignee(&mut it.left)?;
                self.expression(&mut it.right)?;
            }
            Expr::Reference(it) => {
                self.node(span, "borrow");
                self.word(u8::from(it.mutability.is_some()));
                self.expression(&mut it.expr)?;
            }
            Expr::Cast(it) => {
                self.node(span, "cast");
                self.cast_operand(&mut it.expr)?;
                let ty = &it.ty;
                match number_name(ty) {
                    // The name may be an alias, but needs no inference.
                    Some(_) => self.shared_site(quote!(::claret_kernel::__private::named::<#ty>)),
                    None => pass(expression, span, "tie", &self.slot(span, quote!(number))),
                }
            }
            Expr::Tuple(it) => {
                self.node(span, "tuple");
                self.list(it.elems.iter_mut())?;
            }
            Expr::Array(it) => {
                self.node(span, "array");
                self.list(it.elems.iter_mut())?;
            }
            Expr::Repeat(it) => {
                self.node(span, "repeat");
                self.expression(&mut it.expr)?;
                let len = &it.len;
                self.constant(&quote_spanned!(span=> ::core::convert::identity::<usize>(#len)));
            }
            Expr::Struct(it) => {
                self.node(span, "struct");
                self.word(it.fields.len());
                for field in &mut it.fields {
                    field.colon_token = Some(Default::default());
                    self.member(&field.member);
                    self.expression(&mut field.expr)?;
                }
                self.optional(it.rest.as_deref_mut())?;
                pass(expression, span, "tie", &self.slot(span, quote!(record)));
            }
            Expr::Field(it) => {
                self.node(span, "field");
                self.expression(&mut it.base)?;
                self.member(&it.member);
            }
            Expr::Index(it) => {
                self.node(span, "index");
                self.expression(&mut it.expr)?;
                self.operand(&mut it.index)?;
            }
            Expr::Range(it) => {
                self.node(span, "range");
                self.optional(it.start.as_deref_mut())?;
                self.optional(it.end.as_deref_mut())?;
                self.word(u8::from(matches!(it.limits, RangeLimits::Closed(_))));
            }
            Expr::Call(_) | Expr::MethodCall(_) => self.call(expression)?,
            Expr::Closure(it) => self.closure(it)?,
            Expr::Macro(it) => *expression = self.invocation(&it.mac)?,
            _ => self.control(expression)?,
        }
        Ok(())
    }

    /// Rust may have coerced a `&&T` to a `&T` on its way here, so the type is needed. A call has
    /// dealt with that for the function's parameters.
    fn dereference(&mut self, span: proc_macro2::Span, reference: &mut Expr) -> Result<()> {
        let is_parameter = matches!(reference, Expr::Path(path)
            if self.local(path).is_some_and(|local| local.number < self.parameters));
        self.node(span, "deref");
        self.expression(reference)?;
        self.word(u8::from(!is_parameter));
        if !is_parameter {
            *reference = Expr::Verbatim(quote_spanned!(span=> &(#reference)));
            pass(reference, span, "peek", &self.slot(span, quote!(reference)));
        }
        Ok(())
    }

    /// The left of `=`, which may take a tuple or an array apart.
    fn assignee(&mut self, expression: &mut Expr) -> Result<()> {
        let span = span_of(expression);
        let parts = match expression {
            Expr::Tuple(it) => &mut it.elems,
            Expr::Array(it) => &mut it.elems,
            Expr::Struct(_) | Expr::Call(_) | Expr::Range(_) | Expr::Infer(_) => {
                return refuse(expression, "take this apart with `let`, then assign");
            }
            _ => return self.expression(expression),
        };
        self.node(span, "tuple");
        self.word(parts.len());
        parts.iter_mut().try_for_each(|part| self.assignee(part))
    }

    pub(super) fn member(&mut self, member: &Member) {
        match member {
            Member::Named(name) => self.word(name.unraw()),
            Member::Unnamed(index) => self.word(index.index),
        }
    }

    fn path(&mut self, path: &mut ExprPath) -> Result<()> {
        let Some(last) = path.path.segments.last().map(|last| last.ident.clone()) else {
            return refuse(path, "expected a name");
        };
        if let Some(number) = self.local(path).map(|local| local.number) {
            self.node(last.span(), "local");
            self.word(number);
            self.uses.push(number);
            let name = match last == "self" {
                true => Ident::new("__self", proc_macro2::Span::call_site()),
                false => last,
            };
            path.path = numbered(&name, number).into();
        } else if is_option(&path.path, "None") {
            self.node(last.span(), "none");
        } else if is_capitalised(&last) {
            self.node(last.span(), "constant");
            self.constant(path);
        } else {
            let advice = "this is no variable or capitalised constant; to pass a function, write a closure that calls it";
            return refuse(path, advice);
        }
        Ok(())
    }

    /// An expression that, if it is a literal, gets its type from what it is used with.
    pub(super) fn operand(&mut self, expression: &mut Expr) -> Result<()> {
        match as_literal(expression) {
            Some(_) => self.literal(expression, false),
            None => self.expression(expression),
        }
    }

    /// A slot would hide the cast from a literal, and make `3_000_000_000 as u64` an `i32`.
    fn cast_operand(&mut self, expression: &mut Expr) -> Result<()> {
        if as_literal(expression).is_none() && ends_in_bare_literal(expression) {
            return refuse(expression, "give this literal a suffix, as in `!0u32`");
        }
        self.operand(expression)
    }

    fn literal(&mut self, expression: &mut Expr, needs_type: bool) -> Result<()> {
        let Some((is_negative, literal)) = as_literal(expression) else {
            return Ok(());
        };
        let (span, sign) = (literal.span(), if is_negative { "-" } else { "" });
        let (digits, suffix) = match literal {
            Lit::Int(it) => (it.base10_digits().to_owned(), it.suffix()),
            // The point tells a float from an integer.
            Lit::Float(it) => match it.base10_digits() {
                digits if digits.contains('.') => (digits.to_owned(), it.suffix()),
                digits => (digits.replacen(['e', 'E'], ".e", 1), it.suffix()),
            },
            Lit::Byte(it) => (it.value().to_string(), "u8"),
            Lit::Bool(it) => (u8::from(it.value).to_string(), "bool"),
            _ => {
                return refuse(
                    literal,
                    "a kernel has no text; use numbers, or a constant array of bytes",
                );
            }
        };
        self.node(span, "literal");
        self.word(format_args!("{sign}{digits}"));
        match suffix {
            "" if needs_type => pass(expression, span, "tie", &self.slot(span, quote!(number))),
            "" => self.word("_"),
            _ if suffix == "bool" || NUMBERS.contains(&suffix) => self.word(suffix),
            _ => return refuse(literal, "a kernel's integers have at most 64 bits"),
        }
        Ok(())
    }
}

/// A literal, and whether it is negated.
pub(super) fn as_literal(expression: &Expr) -> Option<(bool, &Lit)> {
    match expression {
        Expr::Lit(ExprLit { lit, .. }) => Some((false, lit)),
        Expr::Paren(it) => as_literal(&it.expr),
        Expr::Group(it) => as_literal(&it.expr),
        Expr::Unary(it) if matches!(it.op, UnOp::Neg(_)) => {
            as_literal(&it.expr).map(|(is_negative, literal)| (!is_negative, literal))
        }
        _ => None,
    }
}

/// Whether a cast of this would tell a literal in it which type to have.
fn ends_in_bare_literal(expression: &Expr) -> bool {
    let block = match expression {
        Expr::Lit(ExprLit { lit, .. }) => {
            return matches!(lit, Lit::Int(_) | Lit::Float(_)) && lit.suffix().is_empty();
        }
        Expr::Paren(it) => return ends_in_bare_literal(&it.expr),
        Expr::Group(it) => return ends_in_bare_literal(&it.expr),
        Expr::Unary(it) => return ends_in_bare_literal(&it.expr),
        Expr::Block(it) => &it.block,
        Expr::Unsafe(it) => &it.block,
        Expr::Const(it) => &it.block,
        _ => return false,
    };
    matches!(block.stmts.last(), Some(Stmt::Expr(last, None)) if ends_in_bare_literal(last))
}
