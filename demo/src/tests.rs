//! The whole example, from file to file, against a serial blur.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{
    DynamicImage, GrayImage, ImageBuffer, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
    Luma, Rgb, RgbImage, Rgba, RgbaImage, imageops,
};
use tempfile::TempDir;

use super::run;

fn serial_blur(sharp: &RgbaImage) -> RgbaImage {
    let taps = |centre: u32, len: u32| {
        let places = (0..5).map(move |tap| (centre + tap).saturating_sub(2).min(len - 1));
        places.zip([1, 4, 6, 4, 1])
    };
    RgbaImage::from_fn(sharp.width(), sharp.height(), |x, y| {
        Rgba(std::array::from_fn(|channel| {
            let mut sum = 0;
            for (y, y_weight) in taps(y, sharp.height()) {
                for (x, x_weight) in taps(x, sharp.width()) {
                    sum += x_weight * y_weight * u32::from(sharp[(x, y)][channel]);
                }
            }
            ((sum + 128) / 256) as u8
        }))
    })
}

fn noise(width: u32, height: u32) -> RgbaImage {
    let mut random = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(width, height, |_, _| Rgba(random.u32(..).to_le_bytes()))
}

fn opaque_noise(width: u32, height: u32) -> RgbImage {
    DynamicImage::from(noise(width, height)).into_rgb8()
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn decoded(file: &[u8]) -> RgbaImage {
    image::load_from_memory(file).unwrap().into_rgba8()
}

/// Runs the example on a file of this name and content, and gives the file that it writes.
fn blurred(name: &str, file: &[u8]) -> Vec<u8> {
    let folder = TempDir::new().unwrap();
    let (input, output) = (folder.path().join(name), folder.path().join("out.png"));
    fs::write(&input, file).unwrap();
    run(Some(&input), &output).unwrap();
    fs::read(output).unwrap()
}

#[track_caller]
fn assert_blurs_as(name: &str, file: &[u8], sharp: &RgbaImage) {
    assert!(
        decoded(&blurred(name, file)) == serial_blur(sharp),
        "{name}, {:?}",
        sharp.dimensions()
    );
}

/// Runs the example where it must fail, checks that it changed nothing, and gives its message.
fn refusal(file: Option<&[u8]>, output: &str) -> String {
    let folder = TempDir::new().unwrap();
    let at = |name| folder.path().join(name);
    fs::write(at("out.png"), "precious").unwrap();
    fs::create_dir(at("folder.png")).unwrap();
    if let Some(file) = file {
        fs::write(at("in.png"), file).unwrap();
    }
    let files = || fs::read_dir(&folder).unwrap().count();
    let before = files();
    let error = run(Some(&at("in.png")), &at(output)).unwrap_err();
    assert_eq!(fs::read(at("out.png")).unwrap(), b"precious");
    assert_eq!(files(), before);
    format!("{error:#}")
}

#[test]
fn every_channel_equals_a_serial_blur_at_any_size() {
    for (width, height) in [(1, 1), (1, 7), (7, 1), (2, 3), (16, 16), (301, 97)] {
        let sharp = noise(width, height);
        assert_blurs_as(
            "noise.png",
            &encoded(sharp.clone(), ImageFormat::Png),
            &sharp,
        );
    }
}

#[test]
fn grey_and_sixteen_bit_pictures_become_rgba() {
    let level = |x: u32, y: u32| (x * 29 + y * 71) as u8;
    let sharp = RgbaImage::from_fn(9, 5, |x, y| {
        Rgba([level(x, y), level(x, y), level(x, y), 255])
    });
    let grey = GrayImage::from_fn(9, 5, |x, y| Luma([level(x, y)]));
    assert_blurs_as("grey.png", &encoded(grey, ImageFormat::Png), &sharp);
    let deep = ImageBuffer::from_fn(9, 5, |x, y| Rgb([257 * u16::from(level(x, y)); 3]));
    assert_blurs_as("deep.png", &encoded(deep, ImageFormat::Png), &sharp);
}

#[test]
fn a_palette_keeps_its_transparency() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 3, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![200, 0, 0, 0, 0, 100]);
    encoder.set_trns(vec![40]);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[0, 1, 0])
        .unwrap();
    let pixels = [[200, 0, 0, 40], [0, 0, 100, 255], [200, 0, 0, 40]].concat();
    assert_blurs_as(
        "palette.png",
        &file,
        &RgbaImage::from_vec(3, 1, pixels).unwrap(),
    );
}

#[test]
fn the_content_decides_the_format_not_the_name() {
    let jpeg = encoded(opaque_noise(20, 12), ImageFormat::Jpeg);
    for name in ["photo.jpg", "photo.png", "my photo"] {
        assert_blurs_as(name, &jpeg, &decoded(&jpeg));
    }
}

#[test]
fn a_jpeg_may_have_data_after_its_end_as_motion_photos_do() {
    let jpeg = encoded(opaque_noise(20, 12), ImageFormat::Jpeg);
    assert_blurs_as(
        "motion.jpg",
        &[&jpeg[..], b"\xff\xda video"].concat(),
        &decoded(&jpeg),
    );
}

#[test]
fn a_photo_taken_sideways_comes_out_upright() {
    // A big-endian TIFF header and one entry: orientation (0x112), one short, 6 (turn clockwise).
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let mut jpeg = Vec::new();
    let mut encoder = JpegEncoder::new(&mut jpeg);
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    opaque_noise(20, 12).write_with_encoder(encoder).unwrap();
    assert_blurs_as("sideways.jpg", &jpeg, &imageops::rotate90(&decoded(&jpeg)));
}

#[test]
fn an_rgb_colour_profile_is_kept() {
    let profile = [&[0; 16][..], b"RGB ", &[0; 108]].concat();
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_icc_profile(profile.clone()).unwrap();
    noise(2, 2).write_with_encoder(encoder).unwrap();
    let result = Cursor::new(blurred("wide.png", &file));
    let mut decoder = ImageReader::with_format(result, ImageFormat::Png)
        .into_decoder()
        .unwrap();
    assert_eq!(decoder.icc_profile().unwrap(), Some(profile));
}

#[test]
fn without_an_input_it_draws_an_opaque_picture_of_many_colours() {
    let folder = TempDir::new().unwrap();
    let output = folder.path().join("drawn.png");
    run(None, &output).unwrap();
    let drawn = decoded(&fs::read(output).unwrap());
    assert_eq!(drawn.dimensions(), (1280, 720));
    assert!(drawn.pixels().all(|pixel| pixel[3] == 255));
    assert!(
        drawn
            .pixels()
            .collect::<std::collections::HashSet<_>>()
            .len()
            > 1000
    );
}

#[test]
fn a_bad_input_is_named_and_nothing_is_written() {
    let png = encoded(noise(64, 64), ImageFormat::Png);
    let jpeg = encoded(opaque_noise(64, 64), ImageFormat::Jpeg);
    // The comment segment stands for a thumbnail: it holds an end marker that is not the picture's.
    let cut_jpeg = [b"\xff\xd8\xff\xfe\0\x04\xff\xd9", &jpeg[2..jpeg.len() / 2]].concat();
    for file in [None, Some(&png[..png.len() / 2]), Some(&cut_jpeg)] {
        let message = refusal(file, "out.png");
        assert!(
            message.starts_with("cannot read") && message.contains("in.png"),
            "{message}"
        );
    }
    for file in [&b""[..], b"some text", b"GIF89a"] {
        assert!(refusal(Some(file), "out.png").ends_with("neither a PNG nor a JPEG"));
    }
}

#[test]
fn a_picture_too_large_for_the_device_is_refused_before_decoding() {
    let folder = TempDir::new().unwrap();
    let path: &Path = &folder.path().join("large.png");
    fs::write(path, encoded(noise(10, 10), ImageFormat::Png)).unwrap();
    assert!(super::Picture::read(path, 400).is_ok());
    let error = super::Picture::read(path, 399).err().unwrap();
    assert!(format!("{error:#}").contains("10 x 10 pixels do not fit"));
}

#[test]
fn a_bad_output_is_named_and_nothing_is_left_behind() {
    let png = encoded(noise(4, 4), ImageFormat::Png);
    assert!(refusal(Some(&png), "out.jpg").contains("must end in .png"));
    for output in ["folder.png", "missing/out.png"] {
        let message = refusal(Some(&png), output);
        assert!(
            message.starts_with("cannot write") && message.contains(output),
            "{message}"
        );
    }
}
