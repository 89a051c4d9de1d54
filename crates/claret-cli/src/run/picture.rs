//! PNG files, with channels of 8 bits or of 16. They are read as RGBA.

use std::fs::File;
use std::io::{BufReader, BufWriter};
use std::path::Path;

use anyhow::{Context, Result};
use png::{BitDepth, ColorType, Transformations};

use crate::types::{Class, Numeric, Scalar};

/// A file whose header has been read.
pub struct Picture(Box<png::Reader<BufReader<File>>>);

impl Picture {
    pub fn open(path: &Path) -> Result<Self> {
        let mut decoder = png::Decoder::new(BufReader::new(File::open(path)?));
        decoder.set_transformations(Transformations::EXPAND | Transformations::ALPHA);
        let file = decoder.read_info().context("it is not a readable PNG")?;
        Ok(Self(Box::new(file)))
    }

    pub fn size(&self) -> [usize; 2] {
        [self.0.info().width, self.0.info().height].map(|side| side as usize)
    }

    pub fn channel(&self) -> Scalar {
        let is_deep = self.0.output_color_type().1 == BitDepth::Sixteen;
        Scalar {
            class: Class::Unsigned,
            size: if is_deep { 2 } else { 1 },
        }
    }

    pub fn decode(mut self) -> Result<Vec<u8>> {
        let mut data = vec![0; self.0.output_buffer_size().context("it is too large")?];
        let frame = self.0.next_frame(&mut data).context("the PNG is damaged")?;
        if frame.color_type == ColorType::GrayscaleAlpha {
            let size = self.channel().size;
            let pixels = data.chunks(2 * size).map(|pixel| pixel.split_at(size));
            data = pixels
                .flat_map(|(grey, alpha)| [grey, grey, grey, alpha])
                .flatten()
                .copied()
                .collect();
        }
        swap_if_deep(self.channel(), &mut data);
        Ok(data)
    }
}

/// PNG is big-endian.
fn swap_if_deep(channel: Scalar, data: &mut [u8]) {
    if channel.size == 2 && cfg!(target_endian = "little") {
        data.chunks_exact_mut(2).for_each(<[u8]>::reverse);
    }
}

/// How [`save`] stores such pixels, if it can.
pub fn color_type(Numeric { scalar, lanes }: Numeric) -> Option<ColorType> {
    match (scalar.class, scalar.size, lanes) {
        (Class::Unsigned, 1 | 2, 1) => Some(ColorType::Grayscale),
        (Class::Unsigned, 1 | 2, 4) => Some(ColorType::Rgba),
        _ => None,
    }
}

pub fn save(
    [width, height]: [usize; 2],
    pixel: Numeric,
    mut data: Vec<u8>,
    file: &mut File,
) -> Result<()> {
    swap_if_deep(pixel.scalar, &mut data);
    let mut encoder =
        png::Encoder::new(BufWriter::new(file), width.try_into()?, height.try_into()?);
    encoder.set_color(color_type(pixel).context("a PNG cannot hold its pixels")?);
    encoder.set_depth(if pixel.scalar.size == 2 {
        BitDepth::Sixteen
    } else {
        BitDepth::Eight
    });
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&data)?;
    Ok(writer.finish()?)
}
