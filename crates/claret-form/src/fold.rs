//! Operations whose result is known without running them.

use crate::{Binary, Scalar, Unary, Value};

pub(crate) fn unary(op: Unary, operand: Value) -> Option<Value> {
    let ty = operand.ty();
    let result = op.result(ty)?;
    if matches!(op, Unary::Convert(_) | Unary::Reinterpret(_)) && result == ty {
        return Some(operand);
    }
    let Value::Constant(_, bits) = operand else {
        return None;
    };
    let integer = |value| Value::integer(result, value);
    Some(match (op, operand.as_integer()) {
        (Unary::Neg, Some(value)) => integer(-value),
        (Unary::Neg, None) => Value::Constant(ty, bits ^ 1 << (ty.bits() - 1)),
        (Unary::Not, value) => integer(!value?),
        (Unary::Convert(Scalar::F32), Some(value)) => Value::float(result, (value as f32).into()),
        (Unary::Convert(Scalar::F64), Some(value)) => Value::float(result, value as f64),
        (Unary::Convert(_), Some(value)) => integer(value),
        (Unary::Convert(to), None) if to.is_float() => Value::float(to, operand.as_float()?),
        (Unary::Convert(to), None) => {
            let (least, most) = to.limits();
            integer((operand.as_float()? as i128).clamp(least, most))
        }
        (Unary::Reinterpret(to), _) => Value::Constant(to, bits),
        (Unary::CountOnes, _) => integer(bits.count_ones().into()),
        (Unary::LeadingZeros, _) => integer((bits.leading_zeros() + ty.bits() - 64).into()),
        (Unary::FromHalf | Unary::ToHalf, _) => return None,
    })
}

pub(crate) fn binary(op: Binary, left: Value, right: Value) -> Option<Value> {
    use Binary::*;
    let ty = left.ty();
    op.result(ty, right.ty())?;
    if ty.is_float() {
        return floats(op, ty, left.as_float()?, right.as_float()?);
    }
    let is_bool = ty == Scalar::Bool;
    Some(match (op, left.as_integer(), right.as_integer()) {
        (_, Some(a), Some(b)) => integers(op, ty, a, b)?,
        (Add | Sub | Or | Xor | Shl | Shr, _, Some(0)) | (Mul | Div, _, Some(1)) => left,
        (Add | Or | Xor, Some(0), _) | (Mul, Some(1), _) => right,
        (Mul | And, Some(0), _) | (Mul | And, _, Some(0)) | (Rem, _, Some(1)) => Value::zero(ty),
        (And, _, Some(1)) | (Or, Some(1), _) if is_bool => left,
        (And, Some(1), _) | (Or, _, Some(1)) if is_bool => right,
        (Le, Some(0), _) if !ty.is_signed() => Value::truth(true),
        (Eq | Le | Ne | Lt, ..) if left == right => Value::truth(matches!(op, Eq | Le)),
        (Min | Max, ..) if left == right => left,
        _ => return None,
    })
}

fn integers(op: Binary, ty: Scalar, a: i128, b: i128) -> Option<Value> {
    use Binary::*;
    let (count, (least, most)) = (b as u32 % ty.bits(), ty.limits());
    let value = match op {
        Add => a + b,
        Sub => a - b,
        Mul => a.wrapping_mul(b),
        Div => a.checked_div(b).unwrap_or(0),
        Rem => a.checked_rem(b).unwrap_or(a),
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl => a << count,
        Shr => a >> count,
        RotateLeft => a << count | (a & ty.unsigned().limits().1) >> (ty.bits() - count),
        Min => a.min(b),
        Max => a.max(b),
        SaturatingAdd => (a + b).clamp(least, most),
        SaturatingSub => (a - b).clamp(least, most),
        MulHigh => a.wrapping_mul(b) >> ty.bits(),
        Eq | Ne | Lt | Le | Powi => return compare(op, a, b),
    };
    Some(Value::integer(ty, value))
}

/// A double has enough digits that rounding its result again gives what `f32` arithmetic would.
fn floats(op: Binary, ty: Scalar, a: f64, b: f64) -> Option<Value> {
    let value = match op {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        _ => return compare(op, a, b),
    };
    Some(Value::float(ty, value))
}

fn compare<T: PartialOrd>(op: Binary, a: T, b: T) -> Option<Value> {
    Some(Value::truth(match op {
        Binary::Eq => a == b,
        Binary::Ne => a != b,
        Binary::Lt => a < b,
        Binary::Le => a <= b,
        _ => return None,
    }))
}
