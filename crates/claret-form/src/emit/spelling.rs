//! Expressions in C. None has undefined behaviour for any operands.

use claret::CompilerBug;

use super::helpers::HALVES;
use super::writer::Writer;
use crate::{Binary, Foreign, Format, Id, Message, Op, Piece, Scalar, Unary, Value};

impl Writer<'_> {
    /// The result of an instruction, in any C type that converts to its own.
    pub fn expression(&mut self, position: usize, ty: Scalar) -> String {
        match self.function.instructions[position].op {
            Op::Parameter(index) => format!("p{index}"),
            Op::Id(Id::Global(axis)) => format!("get_global_id({axis})"),
            Op::Id(Id::Group(axis)) => format!("get_group_id({axis})"),
            Op::Id(Id::Local) => self.local_id(),
            Op::Get(variable) => format!("m{}", variable.0),
            Op::Lane(of, lane) => format!("v{of}_{lane}"),
            Op::Expect(_) if self.facts.holds(position) => "1".into(),
            Op::Expect(value) | Op::Below(value, _) => self.compact(value),
            Op::Select(condition, a, b) => {
                let [condition, a, b] = [condition, a, b].map(|value| self.compact(value));
                format!("{condition} ? {a} : {b}")
            }
            Op::Unary(op, a) => self.unary(op, a),
            Op::Binary(op @ (Binary::Add | Binary::Sub), a, b)
                if ty.is_float() && self.source.target.has_fast_math =>
            {
                format!("{} {} {}", self.term(a), symbol(op), self.term(b))
            }
            Op::Binary(op, a, b) => (self.divide_by_rows(op, a, b))
                .unwrap_or_else(|| self.binary(op, a, b, Value::Computed(ty, position as u32))),
            Op::Math(math, ref operands) if math.c_name() == "fma" && self.has_odd_fma() => {
                // A product with zero needs no rounding.
                let [a, b, c] = [0, 1, 2].map(|at| self.operand(operands[at]));
                format!("{a} == 0 || {b} == 0 ? {a} * {b} + {c} : fma({a}, {b}, {c})")
            }
            Op::Math(math, ref operands) => {
                let all: Vec<_> = operands.iter().map(|&it| self.argument(it)).collect();
                format!("{}({})", math.c_name(), all.join(", "))
            }
            Op::Load { buffer, index, .. } => self.load(buffer, index, ty, 0),
            Op::Atomic {
                op,
                buffer,
                index,
                ref operands,
            } => self.atomic(op, buffer, index, operands),
            Op::Foreign(ref foreign) if ty == Scalar::Bool => {
                format!("!!{}", self.foreign(foreign))
            }
            Op::Foreign(ref foreign) => self.foreign(foreign),
            _ => "0".into(),
        }
    }

    /// C fuses a product into a sum only within one expression, so a product is written out again.
    fn term(&self, value: Value) -> String {
        match value
            .position()
            .map(|at| &self.function.instructions[at].op)
        {
            Some(&Op::Binary(Binary::Mul, a, b)) => {
                format!("{} * {}", self.operand(a), self.operand(b))
            }
            _ => self.operand(value),
        }
    }

    fn has_odd_fma(&self) -> bool {
        (self.source.target.device).has_compiler_bug(CompilerBug::FmaKeepsNegativeZero)
    }

    /// An operand of a built-in function. See [`CompilerBug::CrashesOnStridedArguments`].
    fn argument(&self, value: Value) -> String {
        let (ty, operand) = (value.ty(), self.operand(value));
        let may_be_loaded = value.position().is_some() && ty != Scalar::Bool;
        if !(self.source.target.crashes_on_strided_arguments && may_be_loaded) {
            return operand;
        }
        // That compiler learns that this changes nothing only after it has vectorised the loop.
        let (name, bits) = (ty.c_name(), ty.unsigned().c_name());
        format!("as_{name}(({bits})(as_{bits}({operand}) ^ mul_hi(0u, 0u)))")
    }

    pub fn list(&self, values: &[Value]) -> String {
        let all: Vec<_> = values.iter().map(|&value| self.operand(value)).collect();
        all.join(", ")
    }

    pub fn foreign(&mut self, foreign: &Foreign) -> String {
        self.source.include(&format!("{}\n", foreign.source));
        let mut text = foreign.expression.to_owned();
        // `$10` goes before `$1`.
        for (index, &(value, buffer)) in foreign.operands.iter().enumerate().rev() {
            let operand = buffer.map_or(self.argument(value), |id| self.pointer(id, value));
            text = text.replace(&format!("${index}"), &format!("({operand})"));
        }
        format!("({text})")
    }

    fn unary(&mut self, op: Unary, value: Value) -> String {
        let (ty, a, argument) = (value.ty(), self.operand(value), self.argument(value));
        if matches!(op, Unary::FromHalf | Unary::ToHalf) {
            self.source.include(HALVES);
        }
        match op {
            Unary::Neg if ty.is_float() => format!("-{a}"),
            Unary::Neg => format!("-({}){a}", wrapping(ty)),
            Unary::Not if ty == Scalar::Bool => format!("!{a}"),
            Unary::Not => format!("~{a}"),
            Unary::Convert(to) if ty.is_float() && to.is_integer() => {
                format!("{a} != {a} ? 0 : convert_{}_sat({argument})", to.c_name())
            }
            Unary::Convert(to) => format!("({}){}", to.c_name(), self.compact(value)),
            Unary::Reinterpret(to) => format!("as_{}({a})", to.c_name()),
            Unary::CountOnes => format!("popcount({argument})"),
            Unary::LeadingZeros => format!("clz({argument})"),
            Unary::FromHalf => format!("claret_from_half({a})"),
            Unary::ToHalf => format!("claret_to_half({a})"),
        }
    }

    fn binary(&self, op: Binary, left: Value, right: Value, result: Value) -> String {
        use Binary::*;
        let ty = left.ty();
        let is_safe = result.position().is_some_and(|at| self.facts.holds(at));
        let is_narrow = self.is_narrow(left)
            && self.is_narrow(right)
            && (op.is_comparison() || self.is_narrow(result));
        let spell = |value| match op {
            Min | Max | SaturatingAdd | SaturatingSub | MulHigh | Powi | RotateLeft => {
                self.argument(value)
            }
            Rem if ty.is_float() => self.argument(value),
            _ => self.operand(value),
        };
        match op {
            // These are proved not to overflow, and a signed type tells the compiler so.
            Add | Sub | Mul | And | Or | Xor | Eq | Ne | Lt | Le if is_narrow => {
                format!("{left} {} {right}", symbol(op))
            }
            Div | Rem | Min | Max | SaturatingSub if is_narrow => {
                let (a, b) = (format!("(uint){left}"), format!("(uint){right}"));
                binary(op, Scalar::U32, &a, &b, is_safe)
            }
            Shl | Shr | RotateLeft => {
                let count = match right.as_integer() {
                    Some(count) => (count as u32 % ty.bits()).to_string(),
                    None => format!("({} & {})", self.compact(right), ty.bits() - 1),
                };
                binary(op, ty, &spell(left), &count, true)
            }
            _ => binary(op, ty, &spell(left), &spell(right), is_safe),
        }
    }
}

/// The C type in which arithmetic on `ty` wraps.
fn wrapping(ty: Scalar) -> &'static str {
    if ty.size() == 8 { "ulong" } else { "uint" }
}

fn symbol(op: Binary) -> &'static str {
    use Binary::*;
    match op {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        And => "&",
        Or => "|",
        Xor => "^",
        Shl => "<<",
        Shr => ">>",
        Eq => "==",
        Ne => "!=",
        Lt => "<",
        Le => "<=",
        RotateLeft => "rotate",
        Min => "min",
        Max => "max",
        SaturatingAdd => "add_sat",
        SaturatingSub => "sub_sat",
        MulHigh => "mul_hi",
        Powi => "pown",
    }
}

/// `is_safe` says that a divisor is neither 0 nor -1. A count is less than the width.
pub(super) fn binary(op: Binary, ty: Scalar, a: &str, b: &str, is_safe: bool) -> String {
    use Binary::*;
    let (symbol, wide, unsigned) = (symbol(op), wrapping(ty), ty.unsigned().c_name());
    let is_guarded = ty.is_integer() && !is_safe;
    match op {
        Rem if ty.is_float() => format!("fmod({a}, {b})"),
        Min | Max if ty.is_float() => format!("f{symbol}({a}, {b})"),
        Min | Max | SaturatingAdd | SaturatingSub | MulHigh | Powi => format!("{symbol}({a}, {b})"),
        RotateLeft => format!("rotate(({unsigned}){a}, ({unsigned}){b})"),
        Add | Sub | Mul | Shl if ty.is_integer() && ty.c_name() != wide => {
            format!("({wide}){a} {symbol} ({wide}){b}")
        }
        Div if is_guarded && ty.is_signed() => {
            format!(
                "{b} == 0 ? 0 : {b} == -1 ? ({})-({wide}){a} : {a} / {b}",
                ty.c_name()
            )
        }
        Rem if is_guarded && ty.is_signed() => {
            format!("{b} == 0 ? {a} : {b} == -1 ? 0 : {a} % {b}")
        }
        Div if is_guarded => format!("{b} == 0 ? 0 : {a} / {b}"),
        // The mask spares a power of two its division, and covers a divisor of 0.
        Rem if is_guarded => format!("({b} & ({b} - 1)) == 0 ? {a} & ({b} - 1) : {a} % {b}"),
        _ => format!("{a} {symbol} {b}"),
    }
}

/// A constant with exactly the C type of its `Scalar`, since built-in functions are overloaded.
pub(super) fn literal(value: Value) -> String {
    let Value::Constant(ty, bits) = value else {
        return value.to_string();
    };
    let (name, unsigned) = (ty.c_name(), ty.unsigned().c_name());
    let text = match (ty, value.as_integer(), value.as_float()) {
        (Scalar::F32, _, Some(x)) if x.is_finite() => format!("{:?}f", x as f32),
        (Scalar::F64, _, Some(x)) if x.is_finite() => format!("{x:?}"),
        (Scalar::Bool, ..) => bits.to_string(),
        (Scalar::U32, ..) => format!("{bits}u"),
        (Scalar::U64 | Scalar::Size, ..) => format!("{bits}ul"),
        (Scalar::I32, Some(x), _) if x != ty.limits().0 => x.to_string(),
        (_, Some(x), _) if x != ty.limits().0 || x == 0 => format!("({name}){x}"),
        _ => format!("as_{name}(({unsigned}){bits:#x}ul)"),
    };
    match text.starts_with('-') {
        true => format!("({text})"),
        false => text,
    }
}

pub(super) fn print_call(message: &Message, operand: impl Fn(Value) -> String) -> String {
    let (mut format, mut arguments) = (String::new(), String::new());
    let escape = |byte: u8| match byte {
        b'%' => "%%".to_owned(),
        b'\n' => "\\n".to_owned(),
        0 => "\\\\0".to_owned(),
        b'"' | b'\\' | b'?' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(byte).to_string(),
    };
    for piece in &message.0 {
        let (value, how) = match *piece {
            Piece::Text(ref text) => {
                format.extend(text.bytes().map(escape));
                continue;
            }
            Piece::Figure(constant @ Value::Constant(..), how) => {
                format += &how.show(constant);
                continue;
            }
            Piece::Figure(value, how) => (value, how),
        };
        let (ty, a) = (value.ty(), operand(value));
        let (conversion, argument) = match how {
            // Drivers take `%s` only with a literal.
            _ if ty == Scalar::Bool => ("%d".into(), format!("(int){a}")),
            Format::Decimals(count) if ty.is_float() => (format!("%.{count}f"), a),
            _ if ty == Scalar::F32 => ("%.9g".into(), a),
            _ if ty == Scalar::F64 => ("%.17g".into(), a),
            Format::Hexadecimal => (
                "%lx".into(),
                format!("(ulong)({}){a}", ty.unsigned().c_name()),
            ),
            _ if ty.is_signed() => ("%ld".into(), format!("(long){a}")),
            _ => ("%lu".into(), format!("(ulong){a}")),
        };
        format += &conversion;
        arguments += &format!(", {argument}");
    }
    format!("printf(\"{format}\"{arguments})")
}
