//! Calls and closures. In the copy, a call goes to the callee's twin.

use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, ExprClosure, ExprPath, Result, parse_quote_spanned};

use super::expression::as_literal;
use super::primitive::{Known, NUMBERS};
use super::{Encoder, is_capitalised, pass, refuse, span_of};
use crate::twin;

/// The free functions of the standard library that have twins, each after its module.
const STANDARD: [(&str, &str); 5] = [
    ("mem", "swap"),
    ("mem", "replace"),
    ("array", "from_fn"),
    ("cmp", "min"),
    ("cmp", "max"),
];

impl Encoder {
    pub(super) fn call(&mut self, expression: &mut Expr) -> Result<()> {
        let span = span_of(expression);
        match expression {
            Expr::MethodCall(it) => {
                // A kernel has no text, so the message is part of the call.
                if it.method == "expect" && it.args.first().is_some_and(is_text) {
                    (it.method, it.args) = (syn::Ident::new("unwrap", span), Default::default());
                }
                self.node(span, "method");
                self.word(it.method.unraw());
                self.expression(&mut it.receiver)?;
                self.list(it.args.iter_mut())?;
                it.method = twin::name(&it.method);
            }
            Expr::Call(it) => {
                let name = match &*it.func {
                    Expr::Path(path) if self.local(path).is_none() => path.path.segments.last(),
                    _ => None,
                };
                let (Some(name), Expr::Path(path)) =
                    (name.map(|it| it.ident.clone()), &mut *it.func)
                else {
                    self.node(span, "invoke");
                    self.expression(&mut it.func)?;
                    return self.list(it.args.iter_mut());
                };
                if name == "Some" && it.args.len() == 1 {
                    self.node(span, "some");
                    return self.expression(&mut it.args[0]);
                } else if name == "Ok" || name == "Err" {
                    return refuse(name, "a kernel has no `Result`; use `Option`, or `assert!`");
                } else if is_capitalised(&name) {
                    self.node(span, "struct");
                    self.word(it.args.len());
                    for (index, argument) in it.args.iter_mut().enumerate() {
                        self.word(index);
                        self.expression(argument)?;
                    }
                    self.word(0);
                    pass(expression, span, "tie", &self.slot(span, quote!(record)));
                    return Ok(());
                }
                self.node(span, "call");
                self.word(name.unraw());
                go_to_twin(path);
                self.list(it.args.iter_mut())?;
            }
            _ => {}
        }
        pass(expression, span, "call", &self.slot(span, quote!(callee)));
        Ok(())
    }

    pub(super) fn closure(&mut self, closure: &mut ExprClosure) -> Result<()> {
        let (span, first_own, first_use) = (closure.or1_token.span, self.locals, self.uses.len());
        if closure.asyncness.is_some() {
            return refuse(closure, "a kernel has no `async`");
        }
        self.node(span, "closure");
        self.word(closure.inputs.len());
        let targets = std::mem::take(&mut self.targets);
        let was_in_closure = std::mem::replace(&mut self.in_closure, true);
        self.scoped(|this| {
            (closure.inputs.iter_mut())
                .try_for_each(|input| this.pattern(input, Known::Nothing))?;
            this.expression(&mut closure.body)
        })?;
        (self.targets, self.in_closure) = (targets, was_in_closure);
        let mut moved = self.uses[first_use..].to_vec();
        moved.retain(|&local| local < first_own && closure.capture.is_some());
        moved.sort_unstable();
        moved.dedup();
        self.word(moved.len());
        moved.iter().for_each(|local| self.word(local));
        // A closure is borrow-checked on its own, unless its body is dead code too.
        let body = &closure.body;
        *closure.body = Expr::Verbatim(quote!({ loop {}; #body }));
        Ok(())
    }
}

fn is_text(argument: &Expr) -> bool {
    matches!(as_literal(argument), Some((_, syn::Lit::Str(_))))
}

fn go_to_twin(path: &mut ExprPath) {
    let segments = &mut path.path.segments;
    let owner = segments.iter().nth_back(1).map(|owner| owner.ident.clone());
    let Some(last) = segments.last_mut() else {
        return;
    };
    let (name, span) = (last.ident.clone(), last.ident.span());
    let is_type = |owner: &syn::Ident| {
        is_capitalised(owner) || (NUMBERS.iter().chain(&["f16"])).any(|number| owner == number)
    };
    let is_standard = |owner: &syn::Ident| STANDARD.iter().any(|it| owner == it.0 && name == it.1);
    if owner.as_ref().is_some_and(|owner| owner == "Default") {
        let name = twin::name(&name);
        path.path = parse_quote_spanned!(span=> ::claret_kernel::__private::twins::Defaults::#name);
    } else if path.qself.is_some() || owner.as_ref().is_some_and(is_type) {
        last.ident = twin::name(&name);
    } else if owner.as_ref().is_some_and(is_standard) {
        let (name, generics) = (twin::name(&name), &last.arguments);
        let functions = quote_spanned!(span=> ::claret_kernel::__private::twins::Functions);
        *path = parse_quote_spanned!(span=> <() as #functions>::#name #generics);
    } else {
        let generics = std::mem::take(&mut last.arguments);
        segments.push(parse_quote_spanned!(span=> twin #generics));
    }
}
