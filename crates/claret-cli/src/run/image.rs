//! An image of any kind, from and to a PNG or a `.npy` file.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Result, bail, ensure};
use claret::image::{D1, D1Array, D1Buffer, D2, D2Array, D3, Format, Kind};
use claret::{Access, Argument, Buffer, Queue};

use super::array::Layout;
use super::npy::Npy;
use super::picture::{self, Picture};
use super::pixels::Pixels;
use super::{has_extension, parse_sizes};
use crate::output::join;
use crate::signature::Parameter;
use crate::types::{Class, Element, Numeric, Scalar};

/// What the command does with an image, whatever its kind.
pub trait AnyKind {
    fn argument(&self, access: Access) -> Argument<'_>;
    fn download(&self, queue: &Queue) -> claret::Result<Vec<u8>>;
    fn write(&mut self, queue: &Queue, pixels: &[u8]) -> claret::Result<()>;
    fn copy_from(&mut self, queue: &Queue, pixels: &Buffer<u8>) -> claret::Result<()>;
}

impl<K: Kind> AnyKind for claret::Image<K> {
    fn argument(&self, access: Access) -> Argument<'_> {
        Argument::image(self, access)
    }

    fn download(&self, queue: &Queue) -> claret::Result<Vec<u8>> {
        queue.download_image(self)
    }

    fn write(&mut self, queue: &Queue, pixels: &[u8]) -> claret::Result<()> {
        queue.write_image(self, pixels)
    }

    fn copy_from(&mut self, queue: &Queue, pixels: &Buffer<u8>) -> claret::Result<()> {
        queue.copy_buffer_to_image(self, pixels)
    }
}

type Create = fn(&Queue, Format, &[usize]) -> Result<Box<dyn AnyKind>>;

fn create<K: Kind>(queue: &Queue, format: Format, size: &[usize]) -> Result<Box<dyn AnyKind>> {
    let mut sides = K::Coords::default();
    sides.as_mut().copy_from_slice(size);
    Ok(Box::new(
        claret::Image::<K>::builder_with_format(format, sides).build(queue.context())?,
    ))
}

/// The names of a kind's axes, and what makes it.
fn kind(name: &str) -> Result<(&'static [&'static str], Create)> {
    Ok(match name {
        "image1d_t" => (&["WIDTH"], create::<D1>),
        "image1d_buffer_t" => (&["WIDTH"], create::<D1Buffer>),
        "image1d_array_t" => (&["WIDTH", "LAYERS"], create::<D1Array>),
        "image2d_t" => (&["WIDTH", "HEIGHT"], create::<D2>),
        "image2d_array_t" => (&["WIDTH", "HEIGHT", "LAYERS"], create::<D2Array>),
        "image3d_t" => (&["WIDTH", "HEIGHT", "DEPTH"], create::<D3>),
        _ => bail!("`claret run` cannot make an {name}"),
    })
}

enum Source {
    Zeros,
    Png(Picture),
    Npy(Npy, Pixels),
}

/// An image that has been checked, and is yet to be made.
pub struct Plan {
    source: Source,
    create: Create,
    format: Format,
    form: Form,
}

/// What an image holds.
pub struct Form {
    /// The width comes first.
    pub size: Vec<usize>,
    pub pixel: Numeric,
    /// Its shape as an array, with the width last but for any channels.
    shape: Vec<u64>,
}

impl Form {
    /// Whether its array has three channels, to which the image adds a fourth.
    fn lacks_alpha(&self) -> bool {
        self.shape.get(self.size.len()) == Some(&3)
    }

    /// The pixels of a mask, in which a kernel sees `True` as 1, or of an array that lacks alpha.
    fn convert(&self, file: &Npy, seen_as: Pixels) -> Result<Vec<u8>> {
        let (mut data, scalar) = (file.read_to_vec()?, self.pixel.scalar);
        if file.layout.is_mask() {
            let one = if seen_as == Pixels::Float { u8::MAX } else { 1 };
            data.iter_mut()
                .filter(|byte| **byte != 0)
                .for_each(|byte| *byte = one);
        }
        if !self.lacks_alpha() {
            return Ok(data);
        }
        let mut opaque = vec![0; scalar.size];
        match scalar.class {
            Class::Float => scalar.put_float(1.0, &mut opaque),
            _ => scalar.put_bits(scalar.limits().1 as u64, &mut opaque),
        }
        let mut pixels = Vec::with_capacity(data.len() / 3 * 4);
        for colour in data.chunks_exact(3 * scalar.size) {
            pixels.extend_from_slice(colour);
            pixels.extend_from_slice(&opaque);
        }
        Ok(pixels)
    }
}

impl Plan {
    /// `to_png` says that it will be saved as a PNG.
    pub fn new(
        parameter: &Parameter,
        text: &str,
        pixels: impl Fn() -> Result<Pixels>,
        to_png: bool,
    ) -> Result<Self> {
        let (base, (axes, create)) = (&parameter.base, kind(&parameter.base)?);
        let (is_flat, pixels) = (base == "image2d_t", pixels()?);
        let rgba = |scalar| Numeric { scalar, lanes: 4 };
        let (size, pixel, source) = if let Some(size) = text.strip_prefix("zeros:") {
            let size = parse_sizes(size)?;
            ensure!(
                size.len() == axes.len(),
                "the size of an {base} is {}",
                axes.join("x")
            );
            let scalar = match to_png && is_flat && pixels != Pixels::Int {
                true => Scalar {
                    class: Class::Unsigned,
                    size: 1,
                },
                false => pixels.scalar(),
            };
            (size, rgba(scalar), Source::Zeros)
        } else if is_flat && has_extension(text, "png") {
            let picture = Picture::open(text.as_ref())?;
            (
                picture.size().into(),
                rgba(picture.channel()),
                Source::Png(picture),
            )
        } else if Npy::is_named_by(text) {
            let file = Npy::open_any(text, parameter)?;
            let shape = &file.layout.shape;
            let (sides, lanes) = match shape.split_at_checked(axes.len()) {
                Some((sides, [])) => (sides, 1),
                Some((sides, &[lanes])) => (sides, lanes as usize),
                _ => bail!(
                    "the file has the shape ({}), but an {base} is ({}), with or without a last axis of channels",
                    join(shape, ", "),
                    join(axes.iter().rev(), ", ")
                ),
            };
            let size = sides.iter().rev().map(|&side| side as usize).collect();
            let class = if pixels == Pixels::Int {
                Class::Signed
            } else {
                Class::Unsigned
            };
            let scalar = match file.layout.is_mask() {
                true => Scalar { class, size: 1 },
                false => file.layout.scalar()?,
            };
            // Devices have no images of three channels.
            let lanes = if lanes == 3 { 4 } else { lanes };
            (size, Numeric { scalar, lanes }, Source::Npy(file, pixels))
        } else {
            let png = if is_flat { ".png or " } else { "" };
            bail!("an {base} is a {png}.npy file, or zeros:{}", axes.join("x"))
        };
        let shape = match &source {
            Source::Npy(file, _) => file.layout.shape.clone(),
            _ => size
                .iter()
                .rev()
                .chain(&[4])
                .map(|&side| side as u64)
                .collect(),
        };
        ensure!(
            !to_png || is_flat && picture::color_type(pixel).is_some(),
            "a PNG holds an image2d_t of 1 or 4 channels of uchar or ushort, but this is an {base} of {pixel}; save it as .npy"
        );
        let form = Form { size, pixel, shape };
        Ok(Self {
            source,
            create,
            format: pixels.format(pixel)?,
            form,
        })
    }

    pub fn load(self, queue: &Queue, label: &str) -> Result<Image> {
        // The device's limits refuse a huge picture before any of it is decoded.
        let mut pixels = (self.create)(queue, self.format, &self.form.size)?;
        match self.source {
            Source::Zeros => {}
            Source::Png(picture) => pixels.write(queue, &picture.decode()?)?,
            Source::Npy(file, seen_as) if file.layout.is_mask() || self.form.lacks_alpha() => {
                pixels.write(queue, &self.form.convert(&file, seen_as)?)?;
            }
            Source::Npy(file, _) => pixels.copy_from(queue, &file.load(queue, label)?)?,
        }
        Ok(Image {
            pixels,
            form: self.form,
        })
    }
}

pub struct Image {
    pub pixels: Box<dyn AnyKind>,
    pub form: Form,
}

impl Image {
    pub fn save(&self, queue: &Queue, extension: &str, file: &mut File) -> Result<()> {
        let (
            Form {
                size, pixel, shape, ..
            },
            data,
        ) = (&self.form, self.pixels.download(queue)?);
        if let ("png", &[width, height]) = (extension, &size[..]) {
            return picture::save([width, height], *pixel, data, file);
        }
        let channel = Element::Numeric(Numeric { lanes: 1, ..*pixel });
        Layout::of(channel, shape.clone())?.write_header(file)?;
        if !self.form.lacks_alpha() {
            return Ok(file.write_all(&data)?);
        }
        let mut file = BufWriter::new(file);
        for rgba in data.chunks_exact(pixel.size()) {
            file.write_all(&rgba[..3 * pixel.scalar.size])?;
        }
        Ok(file.flush()?)
    }
}
