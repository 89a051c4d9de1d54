//! Picture files for the blur example. Nothing here is about OpenCL.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::codecs::png::PngEncoder;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
};

/// Upright RGBA pixels, a byte a channel.
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
    pub colour_profile: Option<Vec<u8>>,
}

impl Picture {
    /// Reads a PNG or JPEG, whatever its name ends in, if its pixels fit in `max_bytes`.
    pub fn read(path: &Path, max_bytes: u64) -> Result<Self> {
        let file = fs::read(path).map_err(anyhow::Error::from);
        file.and_then(|file| Self::decode(&file, max_bytes))
            .with_context(|| format!("cannot read {}", path.display()))
    }

    fn decode(file: &[u8], max_bytes: u64) -> Result<Self> {
        let format = image::guess_format(file)
            .ok()
            .filter(|format| format.reading_enabled());
        let format = format.context("it is neither a PNG nor a JPEG")?;
        // The JPEG decoder would fill in the missing part with grey.
        ensure!(
            format != ImageFormat::Jpeg || jpeg_has_its_end(file),
            "the file is cut short"
        );
        let mut decoder = ImageReader::with_format(Cursor::new(file), format).into_decoder()?;
        let (width, height) = decoder.dimensions();
        ensure!(
            u64::from(width) * u64::from(height) <= max_bytes / 4,
            "{width} x {height} pixels do not fit in the device's largest buffer, of {max_bytes} bytes"
        );
        // A profile for grey or for inks would be wrong for the pixels that are made from them.
        let is_rgb = |profile: &Vec<u8>| profile.get(16..20) == Some(b"RGB ");
        let colour_profile = decoder.icc_profile()?.filter(is_rgb);
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        let (width, height) = (image.width(), image.height());
        Ok(Self {
            width,
            height,
            pixels: image.into_rgba8().into_raw(),
            colour_profile,
        })
    }

    /// Writes a PNG. On failure, whatever was at `path` stays as it was.
    pub fn write(&self, path: &Path) -> Result<()> {
        let mut file = Vec::new();
        let mut encoder = PngEncoder::new(&mut file);
        if let Some(profile) = &self.colour_profile {
            encoder.set_icc_profile(profile.clone())?;
        }
        encoder.write_image(
            &self.pixels,
            self.width,
            self.height,
            ExtendedColorType::Rgba8,
        )?;
        let partial = path.with_file_name(format!(".blur-{}.partial", std::process::id()));
        let written = fs::write(&partial, file).and_then(|()| fs::rename(&partial, path));
        written
            .inspect_err(|_| _ = fs::remove_file(&partial))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Refuses a name that promises another format, which is often the input's, given second.
pub fn check_output_name(path: &Path) -> Result<()> {
    ensure!(
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("png")),
        "the result is a PNG, so its name must end in .png: {}",
        path.display()
    );
    Ok(())
}

/// Whether an end-of-image marker follows the headers. Those may hold a thumbnail with its own.
fn jpeg_has_its_end(file: &[u8]) -> bool {
    let mut rest = &file[2..];
    while let [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] = *rest {
        let len = usize::from(u16::from_be_bytes([high, low]));
        rest = rest.get(2 + len..).unwrap_or_default();
    }
    rest.windows(2).any(|marker| marker == [0xff, 0xd9])
}
