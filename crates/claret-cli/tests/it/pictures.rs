use std::io::Cursor;

use png::{BitDepth, ColorType};

use crate::support::{Folder, has_images, npy};

const INVERT: &str =
    "run images.cl invert in=in.png out=zeros:2x1 sampler=nearest -g 2,1 --save out=out.png";

fn encode(color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(vec![255, 255, 255, 0, 0, 0]);
    }
    encoder
        .write_header()
        .unwrap()
        .write_image_data(data)
        .unwrap();
    file
}

fn decode(file: Vec<u8>) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut data = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut data).unwrap();
    data
}

#[test]
fn every_kind_of_png_reaches_the_kernel_as_rgba() {
    if !has_images() {
        return;
    }
    let folder = Folder::new();
    let white_black = [255, 255, 255, 255, 0, 0, 0, 255];
    for (color, depth, data, expected) in [
        (
            ColorType::Rgba,
            BitDepth::Eight,
            &[1, 2, 3, 4, 5, 6, 7, 8][..],
            [254, 253, 252, 4, 250, 249, 248, 8],
        ),
        (
            ColorType::Rgb,
            BitDepth::Eight,
            &[0, 0, 0, 255, 255, 255],
            white_black,
        ),
        (
            ColorType::Grayscale,
            BitDepth::One,
            &[0b0100_0000],
            white_black,
        ),
        (
            ColorType::Grayscale,
            BitDepth::Sixteen,
            &[0, 9, 255, 240],
            white_black,
        ),
        (
            ColorType::GrayscaleAlpha,
            BitDepth::Eight,
            &[0, 255, 255, 255],
            white_black,
        ),
        (ColorType::Indexed, BitDepth::Eight, &[1, 0], white_black),
    ] {
        folder.write("in.png", encode(color, depth, data));
        folder.ok(INVERT);
        assert_eq!(
            decode(folder.read("out.png")),
            expected,
            "{color:?} {depth:?}"
        );
    }
    folder.write("in.png", &folder.read("in.png")[..60]);
    folder.refuses(INVERT, &["PNG"]);
}

#[test]
fn the_source_decides_between_float_and_integer_pixels() {
    if !has_images() {
        return;
    }
    let folder = Folder::new();
    let source = "kernel void peek(global uint4 *pixel, read_only image2d_t in, sampler_t s) {
        *pixel = read_imageui(in, s, (int2)(1, 0));
    }";
    let data = [0, 0, 0, 0, 0, 0, 1, 2, 0, 3, 0, 4];
    folder.write("in.png", encode(ColorType::Rgb, BitDepth::Sixteen, &data));
    folder.write("peek.cl", source);
    let line = "run peek.cl peek pixel=zeros:1 in=in.png s=nearest -g 1";
    assert!(folder.ok(line).contains("(258, 3, 4, 65535)"));
    folder.write(
        "peek.cl",
        source.to_owned() + include_str!("files/images.cl"),
    );
    folder.refuses(line, &["--pixels"]);
    assert!(
        folder
            .ok(&format!("{line} --pixels uint"))
            .contains("(258, 3, 4, 65535)")
    );
}

#[test]
fn every_kind_of_image_is_read_from_an_array_and_saved_as_one() {
    if !has_images() {
        return;
    }
    let folder = Folder::new();
    for (kind, place, shape, size) in [
        ("image1d_t", "x", &[5u64, 4][..], "5"),
        ("image1d_buffer_t", "x", &[5, 4], "5"),
        ("image1d_array_t", "(int2)(x, y)", &[3, 5, 4], "5x3"),
        ("image2d_t", "(int2)(x, y)", &[3, 5, 4], "5x3"),
        (
            "image2d_array_t",
            "(int4)(x, y, z, 0)",
            &[2, 3, 5, 4],
            "5x3x2",
        ),
        ("image3d_t", "(int4)(x, y, z, 0)", &[2, 3, 5, 4], "5x3x2"),
    ] {
        folder.write(
            "mark.cl",
            format!(
                "#ifdef cl_khr_3d_image_writes
            #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
            #endif
            kernel void mark(write_only {kind} out, read_only {kind} in) {{
                int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
                write_imagei(out, {place}, read_imagei(in, {place}) - (int4)(0, x, y, z));
            }}"
            ),
        );
        let numbers: Vec<_> = (0..shape.iter().product::<u64>() as i32).collect();
        folder.write("in.npy", npy("'<i4'", &format!("{shape:?}"), &numbers));
        folder.ok(&format!(
            "run mark.cl mark in=in.npy out=zeros:{size} -g {size} --save out=out.npy"
        ));
        let marked = numbers
            .iter()
            .map(|&n| n - [0, n / 4 % 5, n / 20 % 3, n / 60][n as usize % 4]);
        assert_eq!(
            folder.array::<i32>("out.npy"),
            (shape.into(), marked.collect()),
            "{kind}"
        );
    }
}

const COPY: &str = "kernel void copy(write_only image2d_t out, read_only image2d_t in) {
    int2 at = (int2)(get_global_id(0), 0);
    write_imagef(out, at, read_imagef(in, at));
}";

#[test]
fn a_blank_image_that_is_not_saved_as_a_png_keeps_any_float() {
    if !has_images() {
        return;
    }
    let (folder, pixel) = (Folder::new(), [-2.5f32, 0.001, 300.0, 1.0]);
    folder.write("copy.cl", COPY);
    folder.write("in.npy", npy("'<f4'", "(1, 1, 4)", &pixel));
    let line = "run copy.cl copy in=in.npy out=zeros:1x1 -g 1";
    assert!(folder.ok(line).contains("(-2.5, 0.001, 300.0, 1.0)"));
    folder.ok(&format!("{line} --save out=out.npy"));
    assert_eq!(folder.array::<f32>("out.npy").1, pixel);
}

#[test]
fn an_image_of_one_channel_is_saved_as_a_grey_png() {
    if !has_images() {
        return;
    }
    let folder = Folder::new();
    folder.write("copy.cl", COPY);
    folder.write("in.npy", npy("'<u2'", "(1, 2)", &[0x0102u16, 0xfffe]));
    folder.write("blank.npy", npy("'<u2'", "(1, 2)", &[0u16; 2]));
    folder.ok("run copy.cl copy in=in.npy out=blank.npy -g 2 --save out=out.png");
    assert_eq!(decode(folder.read("out.png")), [1, 2, 0xff, 0xfe]);
}

#[test]
fn an_array_that_does_not_suit_its_image_is_refused_with_what_would() {
    if !has_images() {
        return;
    }
    let folder = Folder::new();
    folder.write(
        "peek.cl",
        "kernel void peek(global float4 *pixel, read_only image3d_t in) {
        *pixel = read_imagef(in, (int4)(1, 0, 1, 0));
    }",
    );
    let line = "run peek.cl peek pixel=zeros:1 in=in.npy -g 1";
    folder.write("in.npy", npy("'<f4'", "(2, 1, 2)", &[1f32, 2.0, 3.0, 4.5]));
    assert!(folder.ok(line).contains("(4.5, 0.0, 0.0, 1.0)"));
    folder.refuses(
        &format!("{line} --save in=out.png"),
        &["image3d_t of float", ".npy"],
    );
    folder.refuses(
        &line.replace("in.npy", "zeros:4x4"),
        &["WIDTHxHEIGHTxDEPTH"],
    );
    for (descr, shape, words) in [
        ("'<f4'", "(4, 3)", ["(4, 3)", "(DEPTH, HEIGHT, WIDTH)"]),
        ("'<f4'", "(1, 1, 2, 5)", ["5 channels", "1 to 4"]),
        ("'<f8'", "(1, 2, 3)", ["double", "float32"]),
        ("'<c8'", "(1, 2, 3)", ["complex64", "plain numbers"]),
    ] {
        folder.write("in.npy", npy(descr, shape, &[0f32; 12]));
        folder.refuses(line, &words);
    }
}

#[test]
fn arrays_of_three_channels_and_masks_are_images() {
    if !has_images() {
        return;
    }
    let folder = Folder::new();
    let line = "run images.cl invert in=in.npy out=zeros:2x1 sampler=nearest -g 2,1 --save out=out.npy --save in=back.npy";
    let colours = [255u8, 0, 0, 0, 255, 255];
    folder.write("in.npy", npy("'|u1'", "(1, 2, 3)", &colours));
    folder.ok(line);
    assert_eq!(
        folder.array::<f32>("out.npy").1,
        [0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0]
    );
    assert_eq!(
        folder.array::<u8>("back.npy"),
        (vec![1, 2, 3], colours.into())
    );

    folder.write("in.npy", npy("'|b1'", "(1, 2)", &[1u8, 0]));
    folder.ok(line);
    assert_eq!(
        folder.array::<f32>("out.npy").1,
        [0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]
    );
}
