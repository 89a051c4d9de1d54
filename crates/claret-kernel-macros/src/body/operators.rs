//! Operators. The copy keeps the real operator, since rustc infers types specially for it.

use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprBinary, ExprUnary, Result, UnOp};

use super::expression::as_literal;
use super::{Encoder, pass};

const TRAITS: [(&str, &str); 10] = [
    ("+", "Add"),
    ("-", "Sub"),
    ("*", "Mul"),
    ("/", "Div"),
    ("%", "Rem"),
    ("&", "BitAnd"),
    ("|", "BitOr"),
    ("^", "BitXor"),
    ("<<", "Shl"),
    (">>", "Shr"),
];

impl Encoder {
    fn operator_slot(&mut self, span: proc_macro2::Span, name: &str) -> syn::Ident {
        let name = format_ident!("{name}");
        self.word(1);
        self.slot(
            span,
            quote!(operator::<::claret_kernel::__private::operators::#name, _, _>),
        )
    }

    pub(super) fn unary(&mut self, it: &mut ExprUnary) -> Result<()> {
        let (span, is_number) = (it.op.span(), self.is_number(&it.expr));
        let name = if matches!(it.op, UnOp::Neg(_)) {
            "Neg"
        } else {
            "Not"
        };
        self.node(span, &name.to_lowercase());
        self.expression(&mut it.expr)?;
        match is_number {
            true => self.word(0),
            false => pass(&mut it.expr, span, "only", &self.operator_slot(span, name)),
        }
        Ok(())
    }

    pub(super) fn binary(&mut self, it: &mut ExprBinary) -> Result<()> {
        let (span, symbol) = (it.op.span(), it.op.to_token_stream().to_string());
        let find = |symbol: &str| TRAITS.into_iter().find(|entry| entry.0 == symbol);
        let assigned = symbol.strip_suffix('=').and_then(find);
        let operator = assigned.or(find(&symbol));
        let are_numbers = self.is_number(&it.right) && self.is_number(&it.left);
        self.node(
            span,
            if assigned.is_some() {
                "update"
            } else {
                "binary"
            },
        );
        self.word(operator.map_or(&*symbol, |operator| operator.0));
        match matches!(&*symbol, "<<" | ">>") || as_literal(&it.right).is_some() {
            true => self.expression(&mut it.left)?,
            false => self.operand(&mut it.left)?,
        }
        self.operand(&mut it.right)?;
        let Some((_, name)) = operator.filter(|_| !are_numbers) else {
            self.word(0);
            return Ok(());
        };
        let suffix = assigned.map_or("", |_| "Assign");
        let (slot, left) = (
            self.operator_slot(span, &format!("{name}{suffix}")),
            &mut *it.left,
        );
        match assigned {
            Some(_) => {
                let place = quote_spanned!(span=> (*::claret_kernel::__private::assignee(#slot, &mut #left)));
                *left = Expr::Verbatim(place);
            }
            None => pass(left, span, "left", &slot),
        }
        pass(&mut it.right, span, "right", &slot);
        Ok(())
    }
}
