//! PNG files as images. Every image has four channels, of 8 bits or of 16.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, Result, bail};
use claret::image::{ChannelOrder, ChannelType, Format};
use claret::{Image2d, Queue};
use png::{BitDepth, ColorType, Transformations};

use super::parse_sizes;
use crate::types::{Class, Element, Numeric, Scalar};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Pixels {
    /// From 0.0 to 1.0, for read_imagef and write_imagef
    Float,
    /// As stored, for read_imageui and write_imageui
    Uint,
}

impl Pixels {
    /// Reading an image by the wrong function gives nonsense, with no error.
    pub fn used_by(source: &str) -> Result<Self> {
        let calls = |ending: &str| {
            ["read", "write"]
                .iter()
                .any(|verb| source.contains(&format!("{verb}_image{ending}")))
        };
        match (calls("f") || calls("h"), calls("ui"), calls("i")) {
            (_, false, false) => Ok(Self::Float),
            (false, true, false) => Ok(Self::Uint),
            (false, false, true) => bail!("the file uses signed images, which a PNG cannot hold"),
            _ => bail!(
                "the file uses images of several types, so say --pixels float or --pixels uint"
            ),
        }
    }
}

pub struct Picture {
    size: [usize; 2],
    pixels: Pixels,
    file: Option<Box<png::Reader<BufReader<File>>>>,
}

impl Picture {
    pub fn blank(size: &str, pixels: Pixels) -> Result<Self> {
        let size = parse_sizes(size)?
            .try_into()
            .ok()
            .context("an image's size is WIDTHxHEIGHT")?;
        Ok(Self {
            size,
            pixels,
            file: None,
        })
    }

    pub fn open(path: &Path, pixels: Pixels) -> Result<Self> {
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
        let file = decoder.read_info().context("it is not a readable PNG")?;
        let size = [file.info().width, file.info().height].map(|side| side as usize);
        Ok(Self {
            size,
            pixels,
            file: Some(Box::new(file)),
        })
    }

    pub fn load(self, queue: &Queue) -> Result<Image2d> {
        let stored = self.file.as_ref().map(|file| file.output_color_type());
        let is_deep = matches!(stored, Some((_, BitDepth::Sixteen)));
        let channel = match (self.pixels, is_deep) {
            (Pixels::Float, false) => ChannelType::UNORM_INT8,
            (Pixels::Float, true) => ChannelType::UNORM_INT16,
            (Pixels::Uint, false) => ChannelType::UNSIGNED_INT8,
            (Pixels::Uint, true) => ChannelType::UNSIGNED_INT16,
        };
        // The device's limits refuse a huge picture before any of it is decoded.
        let format = Format::new(ChannelOrder::RGBA, channel);
        let mut image = Image2d::builder_with_format(format, self.size).build(queue.context())?;
        if let Some(mut file) = self.file {
            let mut data = vec![0; file.output_buffer_size().context("it is too large")?];
            let frame = file.next_frame(&mut data).context("the PNG is damaged")?;
            if frame.color_type == ColorType::GrayscaleAlpha {
                let size = image.pixel_size() / 4;
                let pixels = data.chunks(2 * size).map(|pixel| pixel.split_at(size));
                data = pixels
                    .flat_map(|(grey, alpha)| [grey, grey, grey, alpha])
                    .flatten()
                    .copied()
                    .collect();
            }
            swap_if_deep(&image, &mut data);
            queue.write_image(&mut image, &data)?;
        }
        Ok(image)
    }
}

/// PNG is big-endian.
fn swap_if_deep(image: &Image2d, data: &mut [u8]) {
    if image.pixel_size() == 8 && cfg!(target_endian = "little") {
        data.chunks_exact_mut(2).for_each(<[u8]>::reverse);
    }
}

/// A pixel as it is stored.
pub fn element(image: &Image2d) -> Element {
    let scalar = Scalar {
        class: Class::Unsigned,
        size: image.pixel_size() / 4,
    };
    Element::Numeric(Numeric { scalar, lanes: 4 })
}

pub fn save(queue: &Queue, image: &Image2d, file: &mut File) -> Result<()> {
    let mut data = queue.download_image(image)?;
    swap_if_deep(image, &mut data);
    let [width, height] = image.size();
    let mut encoder =
        png::Encoder::new(BufWriter::new(file), width.try_into()?, height.try_into()?);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(if image.pixel_size() == 8 {
        BitDepth::Sixteen
    } else {
        BitDepth::Eight
    });
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&data)?;
    Ok(writer.finish()?)
}
