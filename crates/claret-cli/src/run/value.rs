//! One argument, from its text on the command line to the device and back.

use std::fmt;
use std::fs::File;

use anyhow::{Context, Result, bail, ensure};
use claret::{Access, Addressing, Argument, Buffer, Coordinates, Filter, Queue, Sampler};
use serde::Serialize;

use super::array::Layout;
use super::generate::Generator;
use super::image::{self, Image};
use super::npy::Npy;
use super::pixels::Pixels;
use super::stream;
use crate::output::{BOLD, join};
use crate::signature::{Kind, Parameter};
use crate::types::{Element, parse_count};

/// An argument that has been checked, and takes no memory to speak of yet.
pub enum Plan {
    Bytes(Vec<u8>),
    Local(usize),
    Null,
    File(Npy),
    Generated(Generator),
    Image(image::Plan),
    Sampler(Coordinates, Addressing, Filter),
}

impl Plan {
    pub fn new(
        parameter: &Parameter,
        text: &str,
        seed: u64,
        pixels: impl Fn() -> Result<Pixels>,
        to_png: bool,
    ) -> Result<Self> {
        ensure!(
            !parameter.is_misread,
            "this driver misreads a packed struct that has a misaligned field and is passed by \
             value; have the kernel take a pointer to it"
        );
        let element = parameter.element;
        Ok(match parameter.kind {
            Kind::Value if Npy::is_named_by(text) => {
                Self::Bytes(Npy::open(text, parameter)?.read_one(element)?)
            }
            Kind::Value => Self::Bytes(parse_value(element, text)?),
            Kind::Global | Kind::Constant if Npy::is_named_by(text) => {
                Self::File(Npy::open(text, parameter)?)
            }
            Kind::Global | Kind::Constant if text == "null" => Self::Null,
            Kind::Global | Kind::Constant => {
                Self::Generated(Generator::parse(text, parameter, seed)?)
            }
            Kind::Local => {
                let count = text
                    .strip_prefix("local:")
                    .context("local memory is given as local:N, in elements")?;
                Self::Local(parse_count(count)?.saturating_mul(element.size()))
            }
            Kind::Image => Self::Image(image::Plan::new(parameter, text, pixels, to_png)?),
            Kind::Sampler => parse_sampler(text)?,
            Kind::Pipe | Kind::Queue => {
                bail!("`claret run` cannot make a {}", parameter.c_type)
            }
        })
    }

    /// The endings of the files that it can be saved in.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self {
            Self::File(_) | Self::Generated(_) => &["npy"],
            Self::Image(_) => &["png", "npy"],
            Self::Bytes(_) | Self::Local(_) | Self::Null | Self::Sampler(..) => &[],
        }
    }

    pub fn load(self, queue: &Queue, parameter: &Parameter) -> Result<Value> {
        let name = &parameter.name;
        Ok(match self {
            Self::Bytes(bytes) => Value::Bytes(bytes),
            Self::Local(bytes) => Value::Local(bytes),
            Self::Null => Value::Null,
            Self::File(file) => Value::Array(file.load(queue, name)?, file.layout),
            Self::Generated(generator) => {
                Value::Array(generator.load(queue, name)?, generator.layout)
            }
            Self::Image(image) => Value::Image(image.load(queue, name)?),
            Self::Sampler(coordinates, addressing, filter) => Value::Sampler(Sampler::new(
                queue.context(),
                coordinates,
                addressing,
                filter,
            )?),
        })
    }
}

fn parse_value(element: Element, text: &str) -> Result<Vec<u8>> {
    let Element::Numeric(numeric) = element else {
        bail!("a struct is given as a .npy file of one record");
    };
    let parts: Vec<_> = text
        .trim_matches(['(', ')', '[', ']', '{', '}', ' '])
        .split(',')
        .collect();
    let (given, lanes) = (parts.len(), numeric.lanes);
    ensure!(
        given == 1 || given == lanes,
        "this is {given} numbers, and {numeric} holds {lanes}"
    );
    let mut bytes = vec![0; numeric.size()];
    for (place, part) in bytes
        .chunks_mut(numeric.scalar.size)
        .take(lanes)
        .zip(parts.iter().cycle())
    {
        numeric.scalar.parse(part, place)?;
    }
    Ok(bytes)
}

fn parse_sampler(text: &str) -> Result<Plan> {
    let (mut coordinates, mut addressing, mut filter) = (
        Coordinates::Pixels,
        Addressing::CLAMP_TO_EDGE,
        Filter::NEAREST,
    );
    for word in text.split(',') {
        match word.trim().replace('_', "-").as_str() {
            "nearest" => filter = Filter::NEAREST,
            "linear" => filter = Filter::LINEAR,
            "normalized" => coordinates = Coordinates::Normalized,
            "clamp-to-edge" => addressing = Addressing::CLAMP_TO_EDGE,
            "clamp" => addressing = Addressing::CLAMP,
            "repeat" => addressing = Addressing::REPEAT,
            "mirrored-repeat" => addressing = Addressing::MIRRORED_REPEAT,
            _ => bail!(
                "a sampler is a list of nearest or linear; clamp-to-edge, clamp, repeat or \
                mirrored-repeat; and normalized"
            ),
        }
    }
    Ok(Plan::Sampler(coordinates, addressing, filter))
}

/// An argument that is ready for a launch.
pub enum Value {
    Bytes(Vec<u8>),
    Local(usize),
    Null,
    Array(Buffer<u8>, Layout),
    Image(Image),
    Sampler(Sampler),
}

/// What a buffer or an image held before a launch.
pub enum Snapshot {
    Array(Buffer<u8>),
    Image(Vec<u8>),
}

impl Value {
    pub fn argument(&self, parameter: &Parameter) -> Argument<'_> {
        let access = if parameter.writes {
            Access::Write
        } else {
            Access::Read
        };
        match self {
            Self::Bytes(bytes) => Argument::bytes(bytes),
            Self::Local(bytes) => Argument::local(*bytes),
            Self::Null => Argument::null(),
            Self::Array(buffer, _) => Argument::slice(buffer, access),
            Self::Image(image) => image.pixels.argument(access),
            Self::Sampler(sampler) => Argument::sampler(sampler),
        }
    }

    pub fn snapshot(&self, queue: &Queue) -> Result<Option<Snapshot>> {
        Ok(match self {
            Self::Array(buffer, _) => Some(Snapshot::Array(queue.duplicate(buffer)?)),
            Self::Image(image) => Some(Snapshot::Image(image.pixels.download(queue)?)),
            _ => None,
        })
    }

    pub fn restore(&mut self, queue: &Queue, snapshot: &Snapshot) -> claret::Result<()> {
        match (self, snapshot) {
            (Self::Array(buffer, _), Snapshot::Array(original)) => queue.copy(buffer, original),
            (Self::Image(image), Snapshot::Image(original)) => image.pixels.write(queue, original),
            _ => Ok(()),
        }
    }

    pub fn save(&self, queue: &Queue, extension: &str, file: &mut File) -> Result<()> {
        match self {
            Self::Array(buffer, layout) => {
                layout.write_header(file)?;
                stream::write_to(queue, buffer, file)
            }
            Self::Image(image) => image.save(queue, extension, file),
            _ => bail!("only buffers and images can be saved"),
        }
    }

    pub fn view(&self, queue: &Queue, parameter: &Parameter) -> Result<Option<View>> {
        let (shape, ends) = match self {
            Self::Array(buffer, layout) => {
                let read = |range| Ok(queue.download(&buffer.slice(range)?)?);
                (
                    layout.shape.clone(),
                    ends(buffer.len(), parameter.element, read)?,
                )
            }
            Self::Image(image) => {
                let pixels = image.pixels.download(queue)?;
                let read = |range: std::ops::Range<usize>| Ok(pixels[range].to_vec());
                let shape = image.form.size.iter().map(|&side| side as u64).collect();
                (
                    shape,
                    ends(pixels.len(), Element::Numeric(image.form.pixel), read)?,
                )
            }
            _ => return Ok(None),
        };
        let ([first, last], name, r#type) = (ends, parameter.name.clone(), parameter.base.clone());
        Ok(Some(View {
            name,
            r#type,
            shape,
            first,
            last,
        }))
    }
}

/// The ends of a buffer or an image. Elements are text, since JSON has no NaN or 64-bit integer.
#[derive(Serialize)]
pub struct View {
    name: String,
    r#type: String,
    shape: Vec<u64>,
    first: Vec<String>,
    /// Empty if `first` is all.
    last: Vec<String>,
}

fn ends(
    bytes: usize,
    element: Element,
    read: impl Fn(std::ops::Range<usize>) -> Result<Vec<u8>>,
) -> Result<[Vec<String>; 2]> {
    let size = element.size();
    let show = |place: &[u8]| match element {
        Element::Numeric(numeric) if numeric.lanes == 1 => numeric.scalar.show(place),
        Element::Numeric(numeric) => {
            let lanes = place.chunks(numeric.scalar.size).take(numeric.lanes);
            format!(
                "({})",
                join(lanes.map(|lane| numeric.scalar.show(lane)), ", ")
            )
        }
        _ => {
            let digits = join(place.iter().take(32).map(|byte| format!("{byte:02x}")), "");
            digits + if size > 32 { ".." } else { "" }
        }
    };
    let is_scalar = matches!(element, Element::Numeric(numeric) if numeric.lanes == 1);
    let end = size * if is_scalar { 8 } else { 2 };
    let part = |range| read(range).map(|bytes| bytes.chunks_exact(size).map(show).collect());
    match bytes <= 2 * end {
        true => Ok([part(0..bytes)?, Vec::new()]),
        false => Ok([part(0..end)?, part(bytes - end..bytes)?]),
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shape, first) = (join(&self.shape, " x "), self.first.join(", "));
        write!(
            f,
            "{BOLD}{}{BOLD:#}: {} [{shape}] = {first}",
            self.name, self.r#type
        )?;
        match self.last.is_empty() {
            true => Ok(()),
            false => write!(f, ", ..., {}", self.last.join(", ")),
        }
    }
}
