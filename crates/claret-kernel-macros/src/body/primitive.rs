//! What the syntax alone shows to be a plain number, whose operators then need no slot.
//!
//! A wrong guess, as when a type is named `f32`, is an error at the kernel's first call.

use syn::{BinOp, Expr, Type, UnOp};

use super::Encoder;

pub const NUMBERS: [&str; 12] = [
    "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize", "f32", "f64",
];

const ADAPTERS: [&str; 9] = [
    "zip",
    "enumerate",
    "rev",
    "step_by",
    "skip",
    "take",
    "copied",
    "map",
    "filter",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    Nothing,
    /// A number or a `bool`, or a reference to one.
    Number,
    /// An array, slice or range of numbers.
    Numbers,
    /// An `Item` or a `Group`.
    Position,
}

pub fn number_name(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Group(group) => number_name(&group.elem),
        Type::Path(ty) => NUMBERS.into_iter().find(|name| ty.path.is_ident(name)),
        _ => None,
    }
}

impl Known {
    pub fn of_type(ty: &Type) -> Self {
        match ty {
            Type::Reference(it) => Self::of_type(&it.elem),
            Type::Slice(it) => Self::of_type(&it.elem).many(),
            Type::Array(it) => Self::of_type(&it.elem).many(),
            Type::Path(it) if it.path.is_ident("Item") || it.path.is_ident("Group") => {
                Self::Position
            }
            _ if number_name(ty).is_some() => Self::Number,
            _ => Self::Nothing,
        }
    }

    fn many(self) -> Self {
        if self == Self::Number {
            Self::Numbers
        } else {
            Self::Nothing
        }
    }

    pub fn element(self) -> Self {
        if self == Self::Numbers {
            Self::Number
        } else {
            Self::Nothing
        }
    }
}

impl Encoder {
    pub(super) fn known(&self, expression: &Expr) -> Known {
        let number_if = |is| if is { Known::Number } else { Known::Nothing };
        match expression {
            Expr::Lit(_) | Expr::Cast(_) => Known::Number,
            Expr::Paren(it) => self.known(&it.expr),
            Expr::Group(it) => self.known(&it.expr),
            Expr::Reference(it) => self.known(&it.expr),
            Expr::Unary(it) if matches!(it.op, UnOp::Deref(_)) => self.known(&it.expr),
            Expr::Unary(it) => number_if(self.is_number(&it.expr)),
            Expr::Path(it) => self.local(it).map_or(Known::Nothing, |local| local.known),
            Expr::Repeat(it) => self.known(&it.expr).many(),
            Expr::Array(it) => number_if(it.elems.iter().any(|it| self.is_number(it))).many(),
            Expr::Range(it) => number_if(it.start.iter().any(|it| self.is_number(it))).many(),
            Expr::Index(it) if self.is_number(&it.index) => self.known(&it.expr).element(),
            Expr::Binary(it) if matches!(it.op, BinOp::And(_) | BinOp::Or(_)) => Known::Number,
            Expr::Binary(it) => number_if(self.is_number(&it.right) && self.is_number(&it.left)),
            Expr::MethodCall(it) => {
                let name = it.method.to_string();
                let starts = |names: &[&str]| names.iter().any(|start| name.starts_with(start));
                number_if(match self.known(&it.receiver) {
                    Known::Number => {
                        starts(&["wrapping_", "saturating_", "rotate_"])
                            || ["sqrt", "abs", "min", "max", "mul_add", "exp", "sin", "cos"]
                                .contains(&&*name)
                    }
                    Known::Numbers => name == "len",
                    Known::Position => ["id", "x", "y", "z"].contains(&&*name),
                    Known::Nothing => false,
                })
            }
            _ => Known::Nothing,
        }
    }

    /// Whether a method call is of a standard method that takes its receiver just as it is given,
    /// so that Rust can prefer no other.
    pub(super) fn is_found_first(&self, call: &Expr) -> bool {
        let Expr::MethodCall(it) = call else {
            return false;
        };
        let is_named = |names: &[&str]| names.iter().any(|name| it.method == name);
        match is_named(&ADAPTERS) || is_named(&["sum", "product", "fold", "count", "for_each"]) {
            true => self.is_iterator(&it.receiver),
            false => self.is_number(call) && is_computed(&it.receiver),
        }
    }

    fn is_iterator(&self, expression: &Expr) -> bool {
        match expression {
            Expr::Paren(it) => self.is_iterator(&it.expr),
            Expr::Range(_) => true,
            Expr::MethodCall(it) if it.method == "iter" || it.method == "iter_mut" => {
                self.known(&it.receiver) == Known::Numbers
            }
            Expr::MethodCall(it) => {
                ADAPTERS.iter().any(|name| it.method == name) && self.is_iterator(&it.receiver)
            }
            _ => false,
        }
    }

    pub(super) fn is_number(&self, expression: &Expr) -> bool {
        self.known(expression) == Known::Number
    }
}

/// Whether an expression that is known to be a number cannot be a reference to one.
fn is_computed(number: &Expr) -> bool {
    match number {
        Expr::Paren(it) => is_computed(&it.expr),
        Expr::MethodCall(it) => it.method != "min" && it.method != "max",
        _ => matches!(number, Expr::Binary(_) | Expr::Cast(_) | Expr::Lit(_)),
    }
}
