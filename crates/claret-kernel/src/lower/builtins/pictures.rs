//! Reading and writing images.

use claret_form::{Binary, BufferId, ImageKind, Op, Sampling, Scalar, Space};

use crate::data::Type;
use crate::lower::{Flow, Lowering, Number, Value};

impl Lowering {
    /// An image's axes, and the type of its channels.
    fn image(&self, image: BufferId) -> Flow<(ImageKind, Scalar)> {
        let buffer = &self.builder.function().buffers[image.0 as usize];
        match buffer.space {
            Space::Image { kind, .. } => Ok((kind, buffer.element)),
            _ => self.unsupported("a picture's method"),
        }
    }

    pub(in crate::lower) fn write_pixel(
        &mut self,
        image: BufferId,
        at: [Number; 3],
        color: &Value,
    ) -> Flow<()> {
        let (kind, channel) = self.image(image)?;
        let (at, color) = (
            self.whole_pixels(&at[..kind.coordinates()]),
            self.scalars_of(color, &Type::Vector(channel, 4))?,
        );
        let color = std::array::from_fn(|lane| color[lane]);
        self.builder.effect(Op::WriteImage(image, at, color));
        Ok(())
    }

    fn whole_pixels(&mut self, at: &[Number]) -> Vec<Number> {
        at.iter().map(|&at| self.convert(at, Scalar::I32)).collect()
    }

    pub(super) fn picture_method(
        &mut self,
        name: &str,
        image: BufferId,
        sizes: &[Number],
        arguments: &[Value],
    ) -> Flow<Option<Value>> {
        let (kind, channel) = self.image(image)?;
        let array =
            |all: &[Number]| Value::array(all.iter().map(|&it| it.into()).collect::<Vec<_>>());
        let (at, sampling) = match (name, arguments) {
            ("width", _) => return Ok(sizes.first().map(|&size| size.into())),
            ("height", _) => return Ok(sizes.get(1).map(|&size| size.into())),
            ("size", _) => return Ok(Some(array(sizes))),
            ("read", at) if at.len() == sizes.len() => {
                let at = self.numbers(at)?;
                self.check_pixel(&at, sizes)?;
                (self.whole_pixels(&at), None)
            }
            ("sample", [sampler, at @ ..]) if at.len() == sizes.len() => {
                let at = self.numbers(at)?;
                (self.point(kind, &at, sizes)?, Some(self.sampling(sampler)?))
            }
            _ => return Ok(None),
        };
        let lanes = (self.builder).lanes(Op::ReadImage(image, at, sampling), channel, 4);
        Ok(Some(array(&lanes)))
    }

    fn check_pixel(&mut self, at: &[Number], sizes: &[Number]) -> Flow<()> {
        for ((&at, &size), axis) in at.iter().zip(sizes).zip(["x", "y", "z"]) {
            let is_inside = self.op(Binary::Lt, at, size);
            let template =
                format!("a pixel at {axis} = {{}} is outside a picture that ends at {{}}");
            self.check(is_inside, &template, &[at, size])?;
        }
        Ok(())
    }

    /// The coordinates at which to sample.
    fn point(&mut self, kind: ImageKind, at: &[Number], sizes: &[Number]) -> Flow<Vec<Number>> {
        let coordinate = |(axis, (&at, &size)): (u8, (&Number, &Number))| {
            if axis == kind.dimensions {
                self.check_index(at, size)?;
                return Ok(self.convert(at, Scalar::F32));
            }
            // OpenCL leaves a read at NaN or infinity undefined.
            let past = self.op(Binary::Add, size, Number::size(1));
            let past = self.convert(past, Scalar::F32);
            let at = self.op(Binary::Max, at, Number::float(Scalar::F32, -1.0));
            Ok(self.op(Binary::Min, at, past))
        };
        (0..).zip(at.iter().zip(sizes)).map(coordinate).collect()
    }

    fn sampling(&mut self, sampler: &Value) -> Flow<Sampling> {
        let settings = self.parts_of(sampler).and_then(|it| self.numbers(&it))?;
        let [is_linear, repeats_edge] = settings[..] else {
            return self.unsupported("`sample`");
        };
        Ok(Sampling {
            is_linear: self.fixed(is_linear, "a `Sampler`")? != 0,
            repeats_edge: self.fixed(repeats_edge, "a `Sampler`")? != 0,
        })
    }
}
