//! Blocks, branches and loops.

use proc_macro2::Span;
use quote::{quote, quote_spanned};
use syn::{Attribute, Block, Expr, Item, Label, Lifetime, Pat, Result, Stmt, Type};

use super::primitive::Known;
use super::{Encoder, numbered, refuse, slots, span_of};

pub(super) struct Target {
    label: Option<String>,
    is_loop: bool,
}

/// The label of the copy of the body, which its `return`s become `break`s to.
pub(super) fn body_label() -> Lifetime {
    Lifetime::new("'__body", Span::call_site())
}

pub(super) fn take_unroll(attributes: &mut Vec<Attribute>) -> bool {
    attributes
        .extract_if(.., |it| it.path().is_ident("unroll"))
        .count()
        > 0
}

impl Encoder {
    pub(super) fn block(&mut self, block: &mut Block) -> Result<()> {
        self.node(block.brace_token.span.open(), "block");
        self.word(block.stmts.len());
        // A closure's type may be in a pack, so the closure cannot capture that.
        if self.in_closure {
            return self
                .scoped(|this| block.stmts.iter_mut().try_for_each(|it| this.statement(it)));
        }
        let (outer, mut unpacked) = (std::mem::take(&mut self.slots.used), None);
        self.scoped(|this| {
            for mut statement in std::mem::take(&mut block.stmts) {
                this.statement(&mut statement)?;
                for pack in std::mem::take(&mut this.slots.used) {
                    if unpacked.replace(pack) != Some(pack) {
                        let code = Item::Verbatim(slots::unpack(pack));
                        block.stmts.push(Stmt::Item(code));
                    }
                }
                block.stmts.push(statement);
            }
            Ok(())
        })?;
        self.slots.used = outer;
        Ok(())
    }

    fn statement(&mut self, statement: &mut Stmt) -> Result<()> {
        match statement {
            Stmt::Local(it) => {
                self.node(it.let_token.span, "let");
                let known =
                    (it.init.as_ref()).map_or(Known::Nothing, |init| self.known(&init.expr));
                let (value, otherwise) = match &mut it.init {
                    Some(init) => (Some(&mut *init.expr), init.diverge.as_mut()),
                    None => (None, None),
                };
                self.optional(value)?;
                self.optional(otherwise.map(|(_, otherwise)| &mut **otherwise))?;
                self.word(references_in(&it.pat));
                self.pattern(&mut it.pat, known)
            }
            Stmt::Expr(expression, semicolon) => {
                if semicolon.is_some() {
                    self.node(span_of(expression), "discard");
                }
                self.expression(expression)
            }
            Stmt::Macro(it) => {
                *statement = Stmt::Expr(self.invocation(&it.mac)?, it.semi_token);
                Ok(())
            }
            Stmt::Item(item) => refuse(
                item,
                "move this item to the top level of the function, or out of it",
            ),
        }
    }

    fn within(
        &mut self,
        label: &mut Option<Label>,
        is_loop: bool,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let label = label.as_mut().map(|label| {
            let (name, ident) = (label.name.to_string(), &mut label.name.ident);
            *ident = numbered(ident, self.targets.len());
            name
        });
        self.targets.push(Target { label, is_loop });
        self.scoped(body)?;
        self.targets.pop();
        Ok(())
    }

    /// Writes how many loops and labelled blocks lie between a jump and its own.
    fn target(&mut self, label: &mut Option<Lifetime>) {
        let name = label.as_ref().map(Lifetime::to_string);
        let is_it = |target: &Target| match name {
            Some(_) => target.label == name,
            None => target.is_loop,
        };
        let depth = self.targets.iter().rposition(is_it);
        if let (Some(label), Some(depth)) = (label, depth) {
            label.ident = numbered(&label.ident, depth);
        }
        self.word(depth.map_or(0, |depth| self.targets.len() - 1 - depth));
    }

    pub(super) fn control(&mut self, expression: &mut Expr) -> Result<()> {
        let span = span_of(expression);
        match expression {
            Expr::Block(it) if it.label.is_none() => self.block(&mut it.block),
            Expr::Unsafe(it) => {
                self.node(span, "unsafe");
                self.block(&mut it.block)
            }
            Expr::Block(it) => {
                self.node(span, "labelled");
                self.within(&mut it.label, false, |this| this.block(&mut it.block))
            }
            Expr::If(it) => {
                self.node(span, "if");
                self.scoped(|this| {
                    this.expression(&mut it.cond)?;
                    this.block(&mut it.then_branch)
                })?;
                self.optional(it.else_branch.as_mut().map(|(_, it)| &mut **it))
            }
            Expr::Let(it) => {
                self.node(span, "matches");
                self.expression(&mut it.expr)?;
                self.pattern(&mut it.pat, Known::Nothing)
            }
            Expr::Match(it) => {
                self.node(span, "match");
                self.expression(&mut it.expr)?;
                self.word(it.arms.len());
                it.arms.iter_mut().try_for_each(|arm| {
                    arm.comma = Some(Default::default());
                    self.scoped(|this| {
                        this.pattern(&mut arm.pat, Known::Nothing)?;
                        this.optional(arm.guard.as_mut().map(|(_, it)| &mut **it))?;
                        this.expression(&mut arm.body)
                    })
                })
            }
            Expr::Loop(it) => {
                self.node(span, "loop");
                self.word(0);
                self.within(&mut it.label, true, |this| this.block(&mut it.body))
            }
            Expr::While(it) => {
                self.node(span, "loop");
                self.within(&mut it.label, true, |this| {
                    this.optional(Some(&mut it.cond))?;
                    this.block(&mut it.body)
                })
            }
            Expr::ForLoop(it) => {
                self.node(span, "for");
                self.word(u8::from(take_unroll(&mut it.attrs)));
                let known = self.known(&it.expr).element();
                self.expression(&mut it.expr)?;
                self.within(&mut it.label, true, |this| {
                    this.pattern(&mut it.pat, known)?;
                    this.block(&mut it.body)
                })
            }
            Expr::Break(it) => {
                self.node(span, "break");
                self.target(&mut it.label);
                self.optional(it.expr.as_deref_mut())
            }
            Expr::Continue(it) => {
                self.node(span, "continue");
                self.target(&mut it.label);
                Ok(())
            }
            Expr::Return(it) => {
                self.node(span, "return");
                self.optional(it.expr.as_deref_mut())?;
                if !self.in_closure {
                    let (label, value) = (body_label(), &it.expr);
                    *expression = Expr::Verbatim(quote!((break #label #value)));
                }
                Ok(())
            }
            Expr::Try(it) => {
                self.node(span, "try");
                self.expression(&mut it.expr)?;
                let option = &it.expr;
                *expression =
                    Expr::Verbatim(quote_spanned!(span=> ::core::option::Option::unwrap(#option)));
                Ok(())
            }
            _ => refuse(
                expression,
                "a kernel has no raw pointers or `async`; use references and plain calls",
            ),
        }
    }
}

/// How many `&`s a `let`'s stated type starts with, or 0. Rust may have removed further ones.
fn references_in(pattern: &Pat) -> usize {
    let Pat::Type(typed) = pattern else { return 0 };
    let types = std::iter::successors(Some(&*typed.ty), |ty| match ty {
        Type::Reference(reference) => Some(&*reference.elem),
        _ => None,
    });
    types.count() - 1
}
