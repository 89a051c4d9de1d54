//! Calls and closures. In the copy, a call goes to the callee's twin.

use quote::{format_ident, quote, quote_spanned};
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

/// `__private::link` has a function for each number up to this one.
const MOST_ARGUMENTS: usize = 32;

impl Encoder {
    pub(super) fn call(&mut self, expression: &mut Expr) -> Result<()> {
        let span = span_of(expression);
        let is_found_first = self.is_found_first(expression);
        match expression {
            Expr::MethodCall(it) => {
                // A kernel has no text, so the message is part of the call.
                if it.method == "expect" && it.args.first().is_some_and(is_text) {
                    (it.method, it.args) = (syn::Ident::new("unwrap", span), Default::default());
                }
                let receiver = match &*it.receiver {
                    Expr::Path(path) => self.local(path).map(|local| local.number),
                    _ => None,
                };
                let needs_check = !is_found_first && self.lookups.needs_check(receiver, &it.method);
                self.node(span, "method");
                self.word(it.method.unraw());
                self.expression(&mut it.receiver)?;
                self.list(it.args.iter_mut())?;
                let slot = self.slot(span, quote!(callee));
                if needs_check {
                    self.lookups.check_method(&slot, &it.method);
                    let receiver = &it.receiver;
                    *it.receiver = Expr::Verbatim(quote_spanned! {span=>
                        (*::claret_kernel::__private::receiver(#slot, &(#receiver)))
                    });
                }
                it.method = twin::name(&it.method);
                let function = if needs_check {
                    "checked_method"
                } else {
                    "method"
                };
                pass(expression, span, function, &slot);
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
                    let slot = self.slot(span, quote!(record));
                    self.lookups.check_constructor(&slot, path);
                    pass(expression, span, "tie", &slot);
                    return Ok(());
                }
                self.node(span, "call");
                self.word(name.unraw());
                let real = path.clone();
                self.go_to_twin(path);
                if it.args.len() > MOST_ARGUMENTS {
                    let advice = format!(
                        "a device function takes at most {MOST_ARGUMENTS} arguments; pass a struct"
                    );
                    return refuse(name, &advice);
                }
                self.list(it.args.iter_mut())?;
                let slot = self.slot(span, quote!(callee_by_path));
                let link = format_ident!("with_{}", it.args.len());
                let link = quote_spanned!(span=> {
                    let (__real, __twin) = (#real, #path);
                    ::claret_kernel::__private::link::#link(#slot, __real, __twin, __real, __twin)
                });
                *expression = Expr::Verbatim(
                    quote_spanned!(span=> ::claret_kernel::__private::by_path(#slot, #expression, #link)),
                );
            }
            _ => {}
        }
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
        let may_change = |number: &usize| {
            (self.scope.iter()).any(|local| local.number == *number && local.is_mutable)
        };
        let (state, moved): (Vec<_>, _) = moved.into_iter().partition(may_change);
        for locals in [moved, state] {
            self.word(locals.len());
            locals.iter().for_each(|local| self.word(local));
        }
        // A closure is borrow-checked on its own, unless its body is dead code too.
        let body = &closure.body;
        *closure.body = Expr::Verbatim(quote!({ loop {}; #body }));
        Ok(())
    }

    fn go_to_twin(&mut self, path: &mut ExprPath) {
        let segments = &mut path.path.segments;
        let owner = segments.iter().nth_back(1).map(|owner| owner.ident.clone());
        let Some(last) = segments.last_mut() else {
            return;
        };
        let (name, span) = (last.ident.clone(), last.ident.span());
        let is_type = |owner: &syn::Ident| {
            is_capitalised(owner) || (NUMBERS.iter().chain(&["f16"])).any(|number| owner == number)
        };
        let is_standard =
            |owner: &syn::Ident| STANDARD.iter().any(|it| owner == it.0 && name == it.1);
        if owner.as_ref().is_some_and(|owner| owner == "Default") {
            let name = twin::name(&name);
            path.path =
                parse_quote_spanned!(span=> ::claret_kernel::__private::twins::Defaults::#name);
        } else if path.qself.is_some() || owner.as_ref().is_some_and(is_type) {
            last.ident = twin::name(&name);
        } else if owner.as_ref().is_some_and(is_standard) {
            let (name, generics) = (twin::name(&name), &last.arguments);
            let functions = quote_spanned!(span=> ::claret_kernel::__private::twins::Functions);
            *path = parse_quote_spanned!(span=> <() as #functions>::#name #generics);
        } else {
            let generics = std::mem::take(&mut last.arguments);
            let alias = self.lookups.import(&path.path, span);
            *path = parse_quote_spanned!(span=> #alias::twin #generics);
        }
    }
}

fn is_text(argument: &Expr) -> bool {
    matches!(as_literal(argument), Some((_, syn::Lit::Str(_))))
}
