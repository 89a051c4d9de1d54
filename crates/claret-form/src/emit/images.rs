//! Images in C.

use super::writer::Writer;
use crate::{BufferId, ImageKind, Sampling, Scalar, Value};

pub(super) fn image_type(is_writable: bool, kind: ImageKind) -> String {
    let access = if is_writable { "write" } else { "read" };
    let array = if kind.has_layers { "_array" } else { "" };
    format!("{access}_only image{}d{array}_t", kind.dimensions)
}

impl Writer<'_> {
    pub fn read_image(
        &mut self,
        image: BufferId,
        at: &[Value],
        sampling: Option<Sampling>,
    ) -> String {
        let (suffix, sampler) = (self.suffix(image), self.sampler(sampling));
        let (image, at) = (self.buffer_name(image), self.coordinates(at));
        format!("read_image{suffix}({image}, {sampler}, {at})")
    }

    pub fn write_image(&mut self, image: BufferId, at: &[Value], color: [Value; 4]) {
        let (suffix, channel) = (self.suffix(image), color[0].ty().c_name());
        let (image, at, color) = (
            self.buffer_name(image),
            self.coordinates(at),
            self.list(&color),
        );
        self.line(format!(
            "write_image{suffix}({image}, {at}, ({channel}4)({color}));"
        ));
    }

    fn suffix(&self, image: BufferId) -> &'static str {
        match self.function.buffer(image).element {
            Scalar::I32 => "i",
            Scalar::U32 => "ui",
            _ => "f",
        }
    }

    fn coordinates(&self, at: &[Value]) -> String {
        let (ty, all) = (at[0].ty().c_name(), self.list(at));
        match at.len() {
            1 => all,
            2 => format!("({ty}2)({all})"),
            _ => format!("({ty}4)({all}, 0)"),
        }
    }

    fn sampler(&mut self, sampling: Option<Sampling>) -> String {
        let (is_linear, repeats_edge) =
            sampling.map_or((false, true), |it| (it.is_linear, it.repeats_edge));
        let filter = if is_linear { "LINEAR" } else { "NEAREST" };
        let edge = if repeats_edge {
            "CLAMP_TO_EDGE"
        } else {
            "CLAMP"
        };
        let name = format!("claret_{filter}_{edge}");
        self.source.include(&format!(
            "constant sampler_t {name} = \
             CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_{filter} | CLK_ADDRESS_{edge};\n"
        ));
        name
    }
}
