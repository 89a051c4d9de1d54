//! Buffers in C.

use super::images::image_type;
use super::writer::Writer;
use crate::{BufferId, Op, Scalar, Space, Value};

/// What every buffer is aligned to, and so the largest vector that is moved whole.
const ALIGNMENT: usize = 16;

impl Writer<'_> {
    pub fn buffer_name(&self, id: BufferId) -> String {
        match self.function.buffer(id).space {
            Space::Table(_) => format!("{}_table{}", self.entry.name, id.0),
            _ => format!("b{}", id.0),
        }
    }

    /// A table holds bits, since an initialiser cannot spell every float.
    fn element(&self, id: BufferId) -> Scalar {
        let buffer = self.function.buffer(id);
        match buffer.space {
            Space::Table(_) => buffer.element.unsigned(),
            _ => buffer.element,
        }
    }

    pub fn address_space(&self, id: BufferId) -> &'static str {
        match self.function.buffer(id).space {
            Space::Global { is_writable, .. } if !is_writable => "global const",
            Space::Global { .. } | Space::Image { .. } => "global",
            Space::Local(_) => "local",
            Space::Private(_) => "private",
            Space::Table(_) => "constant",
        }
    }

    pub fn buffer_parameter(&self, id: BufferId) -> String {
        let (name, ty) = (self.buffer_name(id), self.element(id).c_name());
        match self.function.buffer(id).space {
            Space::Image { is_writable, kind } => {
                format!("{} {name}", image_type(is_writable, kind))
            }
            // Items pass values to each other through a group's writable memory.
            Space::Global { is_writable, .. } if is_writable && self.function.group.is_some() => {
                format!("global {ty} *{name}")
            }
            // Other C calls a helper, and may give it the same memory twice.
            _ if !self.is_kernel => format!("{} {ty} *{name}", self.address_space(id)),
            _ => format!("{} {ty} *restrict {name}", self.address_space(id)),
        }
    }

    /// Whether the parameter that is a buffer's start is proved to be 0.
    fn is_zero(&self, start: u32) -> bool {
        let mut instructions = self.function.instructions.iter();
        let position = instructions.position(|it| it.op == Op::Parameter(start));
        position.is_some_and(|position| self.facts.holds(position))
    }

    pub fn declare_buffer(&mut self, id: BufferId) {
        let (name, element) = (self.buffer_name(id), self.element(id));
        let (space, ty) = (self.address_space(id), element.c_name());
        let array = |len: usize| {
            let len = len.max(1);
            format!("{space} {ty} {name}[{len}] __attribute__((aligned({ALIGNMENT})))")
        };
        let bytes = |len: usize| (len * element.size()).next_multiple_of(ALIGNMENT);
        match self.function.buffer(id).space {
            Space::Global {
                start: Some(start), ..
            } if !self.is_zero(start) => {
                self.starts.insert(start);
                self.line(format!("{name} += p{start};"));
            }
            Space::Global { .. } | Space::Image { .. } => {}
            Space::Local(len) => {
                self.entry.local_bytes += bytes(len);
                self.line(array(len) + ";");
            }
            Space::Private(len) => {
                self.entry.private_bytes += bytes(len);
                self.line(array(len) + ";");
            }
            Space::Table(ref bits) => {
                let all: Vec<_> = bits.iter().map(|bits| format!("{bits:#x}")).collect();
                let table = format!("{} = {{{}}};\n", array(bits.len()), all.join(", "));
                self.source.include(&table);
            }
        }
    }

    /// A compiler that ignores the guard of a load does so only if all items have the same address.
    /// What is added here is 0 in a work-group of any shape, but the compiler cannot tell.
    fn index(&self, index: Value) -> String {
        let index = self.compact(index);
        match self.source.target.ignores_guards_of_loads {
            true => format!("{index} + (get_local_id(0) >= get_local_size(0))"),
            false => index,
        }
    }

    pub fn pointer(&self, id: BufferId, index: Value) -> String {
        format!("({} + {})", self.buffer_name(id), self.index(index))
    }

    /// The scalar of type `ty` that is `lane` places after an element, and its type in C.
    fn place(&self, id: BufferId, index: Value, ty: Scalar, lane: usize) -> (String, &'static str) {
        let (element, name) = (self.element(id), self.buffer_name(id));
        if ty.size() != element.size() {
            let (space, ty, pointer) =
                (self.address_space(id), ty.c_name(), self.pointer(id, index));
            return (format!("(({space} {ty} *){pointer})[{lane}]"), ty);
        }
        let place = match lane {
            0 => format!("{name}[{}]", self.index(index)),
            _ => format!("{}[{lane}]", self.pointer(id, index)),
        };
        (place, element.c_name())
    }

    pub fn load(&self, id: BufferId, index: Value, ty: Scalar, lane: usize) -> String {
        let (mut value, stored) = self.place(id, index, ty, lane);
        if stored != ty.c_name() {
            value = format!("as_{}({value})", ty.c_name());
        }
        match self.load_guard() {
            Some(guard) => format!("{guard} ? {value} : 0"),
            None => value,
        }
    }

    /// Neighbouring scalars as one vector, where that is both allowed and faster.
    fn vector(
        &self,
        position: usize,
        id: BufferId,
        index: Value,
        ty: Scalar,
        lanes: usize,
    ) -> Option<String> {
        let is_shared = matches!(
            self.function.buffer(id).space,
            Space::Global { .. } | Space::Local(_)
        );
        let suits = self.source.target.is_tuned_for_gpu && is_shared && self.load_guard().is_none();
        let is_aligned = self.facts.holds(position) && ty.size() * lanes <= ALIGNMENT;
        let (space, ty, pointer) = (self.address_space(id), ty.c_name(), self.pointer(id, index));
        (suits && is_aligned && lanes > 1).then(|| format!("*({space} {ty}{lanes} *){pointer}"))
    }

    pub fn read_lanes(&mut self, position: usize, ty: Scalar) {
        let (lanes, whole) = match self.function.instructions[position].op {
            Op::Load {
                buffer,
                index,
                lanes,
            } => {
                let lanes = usize::from(lanes);
                let Some(whole) = self.vector(position, buffer, index, ty, lanes) else {
                    return self.name_lanes(position, ty, lanes, |it, lane| {
                        it.load(buffer, index, ty, lane)
                    });
                };
                (lanes, whole)
            }
            Op::ReadImage(image, ref at, sampling) => (4, self.read_image(image, at, sampling)),
            _ => return,
        };
        self.line(format!("{}{lanes} v{position} = {whole};", ty.c_name()));
        self.name_lanes(position, ty, lanes, |_, lane| {
            format!("v{position}.s{lane}")
        });
    }

    fn name_lanes(
        &mut self,
        position: usize,
        ty: Scalar,
        lanes: usize,
        value: impl Fn(&Self, usize) -> String,
    ) {
        let name = |lane| format!("v{position}_{lane} = {}", value(self, lane));
        let all: Vec<_> = (0..lanes).map(name).collect();
        self.line(format!("{} {};", ty.c_name(), all.join(", ")));
    }

    pub fn write_memory(&mut self, position: usize) {
        match self.function.instructions[position].op {
            Op::Store {
                buffer,
                index,
                ref values,
            } => {
                let (ty, lanes) = (values[0].ty(), values.len());
                if let Some(whole) = self.vector(position, buffer, index, ty, lanes) {
                    let values = self.list(values);
                    return self.line(format!("{whole} = ({}{lanes})({values});", ty.c_name()));
                }
                for (lane, &value) in values.iter().enumerate() {
                    let ((place, stored), value) =
                        (self.place(buffer, index, ty, lane), self.operand(value));
                    // As for a load, the index may be out of date.
                    let guard = if self.may_be_stopped() {
                        "if (!stopped) "
                    } else {
                        ""
                    };
                    match stored == ty.c_name() {
                        true => self.line(format!("{guard}{place} = {value};")),
                        false => self.line(format!("{guard}{place} = as_{stored}({value});")),
                    }
                }
            }
            Op::WriteImage(image, ref at, color) => self.write_image(image, at, color),
            _ => {}
        }
    }
}
