//! Operations that take more than one expression in C.

use super::writer::Writer;
use crate::{Atomic, Binary, BufferId, Scalar, Value};

/// These work without the extension for halves. Through `vstore_half_rte`, Mesa 26.1 gave other
/// results than the host, so both work on the bits, which a CPU's compiler can also vectorise.
pub(super) const HALVES: &str = "\
static float claret_from_half(ushort bits) {
    uint sign = (uint)(bits & 0x8000) << 16, size = bits & 0x7fff;
    if (size < 0x400) return as_float(sign | as_uint((float)size * 0x1p-24f));
    if (size < 0x7c00) return as_float(sign | ((size << 13) + 0x38000000));
    return as_float(sign | size << 13 | (size > 0x7c00 ? 0x7fc00000 : 0x7f800000));
}
static ushort claret_to_half(float value) {
    uint sign = as_uint(value) >> 16 & 0x8000, size = as_uint(value) & 0x7fffffff;
    if (size > 0x7f800000) return sign | 0x7e00 | (size >> 13 & 0x3ff);
    if (size >= 0x47800000) return sign | 0x7c00;
    if (size < 0x38800000) return sign | (as_uint(as_float(size) + 0.5f) - 0x3f000000);
    return sign | (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
}
";

impl Writer<'_> {
    pub fn atomic(&mut self, op: Atomic, id: BufferId, index: Value, operands: &[Value]) -> String {
        let ty = operands[0].ty();
        let (space, name, bits) = (self.address_space(id), ty.c_name(), ty.unsigned().c_name());
        self.needs_long_atomics |= ty.size() == 8;
        let prefix = if ty.size() == 8 { "atom" } else { "atomic" };
        let operation = match op {
            Atomic::Combine(op) => format!("{op:?}").to_lowercase(),
            Atomic::Swap => "xchg".into(),
            Atomic::CompareExchange => "cmpxchg".into(),
        };
        let pointer = self.pointer(id, index);
        let is_built_in = ty.is_integer() && ty.size() == 4;
        if is_built_in {
            let operands = self.list(operands);
            return format!("atomic_{operation}((volatile {space} {name} *){pointer}, {operands})");
        }
        let pointer = format!("(volatile {space} {bits} *){pointer}");
        let as_bits = |&value| format!("as_{bits}({})", self.operand(value));
        let operands = operands.iter().map(as_bits).collect::<Vec<_>>().join(", ");
        let (old, given) = (format!("as_{name}(old)"), format!("as_{name}(given)"));
        let new = match op {
            Atomic::Combine(Binary::Add | Binary::Sub) if ty.is_integer() => None,
            Atomic::Combine(op) => Some(super::spelling::binary(op, ty, &old, &given, true)),
            Atomic::Swap | Atomic::CompareExchange => None,
        };
        let Some(new) = new else {
            return format!("as_{name}({prefix}_{operation}({pointer}, {operands}))");
        };
        let helper = format!("claret_{operation}_{space}_{name}");
        self.source
            .include(&exchange_loop(&helper, space, ty, prefix, &new));
        format!("as_{name}({helper}({pointer}, {operands}))")
    }
}

/// The first guess is zero, since a plain read would race with other items' changes.
fn exchange_loop(helper: &str, space: &str, ty: Scalar, prefix: &str, new: &str) -> String {
    let bits = ty.unsigned().c_name();
    format!(
        "static {bits} {helper}(volatile {space} {bits} *place, {bits} given) {{
    for ({bits} old = 0;;) {{
        {bits} found = {prefix}_cmpxchg(place, old, as_{bits}({new}));
        if (found == old) return old;
        old = found;
    }}
}}
"
    )
}
