//! Images of each kind, and of integers.

#![forbid(unsafe_code)]

use claret::Result;
use claret::image::{D1, D1Array, D2Array, D3, Image, Rgba};
use claret_kernel::Sampler;
use claret_kernel::prelude::*;
use skips::{Need, lacks};

use crate::{assert_close, start};

#[kernel]
fn amplify(
    item: Item,
    #[pixels(Rgba<u8>)] bytes: &mut [u32; 4],
    #[pixels(Rgba<i16>)] shorts: &mut [i32; 4],
    unsigned: &Picture<Rgba<u32>>,
    signed: &Picture<Rgba<i8>>,
    shift: usize,
) {
    *bytes = unsigned.read(item.x() + shift, item.y());
    *shorts = signed.read(item.x(), item.y()).map(|channel| 300 * channel);
}

#[test]
fn integers_are_read_whole_and_saturate_when_written() -> Result<()> {
    if lacks(Need::Images) {
        return Ok(());
    }
    let (queue, _) = start()?;
    let (unsigned, signed) = (
        vec![[0, 7, 255, 256], [u32::MAX, 1 << 31, 65_536, 1]],
        vec![[-128, -1, 0, 127], [109, 110, -109, -110]],
    );
    let expected = (
        vec![[0, 7, 255, 255], [255, 255, 255, 1]],
        vec![
            [-32_768, -300, 0, 32_767],
            [32_700, 32_767, -32_700, -32_768],
        ],
    );
    let size = [1, 2];
    let (mut bytes, mut shorts) = (
        Image::upload(&queue, size, &[[0; 4]; 2])?,
        Image::upload(&queue, size, &[[0; 4]; 2])?,
    );
    let inputs = (
        Image::upload(&queue, size, &unsigned)?,
        Image::upload(&queue, size, &signed)?,
    );
    amplify(&queue, &mut bytes, &mut shorts, &inputs.0, &inputs.1, 0)?;
    assert_eq!(
        (
            queue.download_image(&bytes)?,
            queue.download_image(&shorts)?
        ),
        expected
    );
    amplify(&queue, &mut bytes, &mut shorts, &inputs.0, &inputs.1, 1)?;
    let message = queue.finish().unwrap_err().to_string();
    assert!(
        message.contains("x = 1 is outside a picture that ends at 1"),
        "{message}"
    );

    let (mut bytes, mut shorts) = (
        Picture::new(size, vec![[0; 4]; 2])?,
        Picture::new(size, vec![[0; 4]; 2])?,
    );
    let inputs = (Picture::new(size, unsigned)?, Picture::new(size, signed)?);
    amplify::on_host(&mut bytes, &mut shorts, &inputs.0, &inputs.1, 0)?;
    assert_eq!((bytes.pixels().into(), shorts.pixels().into()), expected);
    assert!(amplify::on_host(&mut bytes, &mut shorts, &inputs.0, &inputs.1, 1).is_err());
    Ok(())
}

type Floats = Rgba<f32>;

/// In each channel, a pixel of one kind of image plus a blend a quarter of the way to the next.
#[kernel]
fn blend(
    item: Item,
    #[pixels(Floats, D2Array)] color: &mut [f32; 4],
    line: &Picture<Floats, D1>,
    lines: &Picture<Floats, D1Array>,
    planes: &Picture<Floats, D2Array>,
    volume: &Picture<Floats, D3>,
) {
    let (x, y, z) = (item.x(), item.y(), item.z());
    let [u, v, w] = [x, y, z].map(|at| at as f32 + 0.75);
    *color = [
        line.read(x)[0] + line.sample(Sampler::LINEAR, u)[0],
        lines.read(x, y)[0] + lines.sample(Sampler::LINEAR, u, y)[0],
        planes.read(x, y, z)[0] + planes.sample(Sampler::LINEAR, u, v, z)[0],
        volume.read(x, y, z)[0]
            + volume.sample(Sampler::LINEAR, u, v, w)[0]
            + volume.size()[2] as f32,
    ];
}

/// Each pixel holds its own number, so a blend is as linear as the coordinates.
fn ramp(len: usize) -> Vec<[f32; 4]> {
    (0..len).map(|at| [at as f32; 4]).collect()
}

#[test]
fn each_kind_is_read_and_sampled_along_its_own_axes() -> Result<()> {
    if lacks(Need::Images) || lacks(Need::Version(1, 2)) {
        return Ok(());
    }
    let (queue, _) = start()?;
    let (size, large) = ([3, 2, 2], [4, 3, 3]);
    let mut out = Image::upload(&queue, size, &ramp(12))?;
    let (line, lines) = (
        Image::upload(&queue, [4], &ramp(4))?,
        Image::upload(&queue, [4, 3], &ramp(12))?,
    );
    let (planes, volume) = (
        Image::upload(&queue, large, &ramp(36))?,
        Image::upload(&queue, large, &ramp(36))?,
    );
    blend(&queue, &mut out, &line, &lines, &planes, &volume)?;
    let mut on_host = Picture::new(size, ramp(12))?;
    let (line, lines) = (Picture::new([4], ramp(4))?, Picture::new([4, 3], ramp(12))?);
    let (planes, volume) = (
        Picture::new(large, ramp(36))?,
        Picture::new(large, ramp(36))?,
    );
    blend::on_host(&mut on_host, &line, &lines, &planes, &volume)?;

    let color = |at: usize| {
        let [x, y, z] = [at % 3, at / 3 % 2 * 4, at / 6 * 12].map(|it| 2.0 * it as f32);
        [
            x + 0.25,
            x + y + 0.25,
            x + y + z + 1.25,
            x + y + z + 4.25 + 3.0,
        ]
    };
    let expected: Vec<_> = (0..12).flat_map(color).collect();
    assert_close(queue.download_image(&out)?.as_flattened(), &expected, 0.01);
    assert_close(on_host.pixels().as_flattened(), &expected, 0.0);
    Ok(())
}

#[kernel]
fn number_line(item: Item, #[pixels(Floats, D1)] color: &mut [f32; 4]) {
    *color = [item.id() as f32; 4];
}

#[kernel]
fn number_volume(item: Item, #[pixels(Floats, D3)] color: &mut [f32; 4]) {
    *color = [item.id() as f32; 4];
}

#[test]
fn lines_and_volumes_are_written() -> Result<()> {
    if lacks(Need::Images) || lacks(Need::Version(1, 2)) {
        return Ok(());
    }
    let (queue, _) = start()?;
    let mut line = Image::upload(&queue, [70], &[[0.0; 4]; 70])?;
    number_line(&queue, &mut line)?;
    assert_eq!(queue.download_image(&line)?, ramp(70));
    let mut volume = Image::upload(&queue, [9, 2, 3], &[[0.0; 4]; 54])?;
    if skips::supported(
        Need::Extension("cl_khr_3d_image_writes"),
        number_volume(&queue, &mut volume),
    )
    .is_some()
    {
        assert_eq!(queue.download_image(&volume)?, ramp(54));
    }
    Ok(())
}
