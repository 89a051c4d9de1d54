//! Reads, writes, copies, fills and maps of every kind, against a plain array.

use claret::image::{
    Axes, ChannelType, Color, D1, D1Array, D1Buffer, D2, D2Array, D3, Kind, Rgba, Snorm16, Unorm8,
};
use claret::{Image, Image2d, Image3d, KernelAccess, Queue, RectLayout, Version};
use skips::{Need, supported};

use super::{pixels, queue};

fn three(axes: impl Axes, unused: usize) -> [usize; 3] {
    std::array::from_fn(|axis| axes.as_ref().get(axis).copied().unwrap_or(unused))
}

/// The indices of a box in an array with these pitches, in the order of its rows.
fn indices<A: Axes>(origin: A, size: A, [row, slice]: [usize; 2]) -> Vec<usize> {
    let ([x, y, z], [width, height, depth]) = (three(origin, 0), three(size, 1));
    let rows = (z..z + depth).flat_map(|z| (y..y + height).map(move |y| z * slice + y * row));
    rows.flat_map(|start| start + x..start + x + width)
        .collect()
}

fn random_box<A: Axes>(random: &mut fastrand::Rng, whole: A) -> (A, A) {
    let (mut origin, mut size) = (whole, whole);
    for (start, side) in origin.as_mut().iter_mut().zip(size.as_mut()) {
        *start = random.usize(..*side);
        *side = random.usize(1..=*side - *start);
    }
    (origin, size)
}

/// Does each operation on random boxes of a new image and of an array, and compares the two.
pub fn follows_an_array<K: Kind>(queue: &Queue, whole: K::Coords) {
    let Some(mut image) = supported(
        Need::Version(1, 2),
        Image::<K, Rgba<u8>>::new(queue.context(), whole),
    ) else {
        return;
    };
    assert_eq!((image.size(), image.pixel_size()), (whole, 4));
    let [width, height, depth] = three(whole, 1);
    let mut model = vec![[0u8; 4]; width * height * depth];
    let mut random = fastrand::Rng::with_seed(7);
    for step in 0..36 {
        let (origin, size) = random_box(&mut random, whole);
        let inside = indices(origin, size, [width, width * height]);
        let [w, h, d] = three(size, 1);
        let row = w + random.usize(..3);
        let slice = row * (h + random.usize(..3));
        let (layout, outside) = (
            RectLayout::rows(row).slices(slice),
            indices(K::Coords::default(), size, [row, slice]),
        );
        let mut host = pixels(slice * d);
        host.rotate_left(step % (slice * d));
        host.truncate(outside[outside.len() - 1] + 1);
        let mut written: Vec<_> = outside.iter().map(|&index| host[index]).collect();
        let mut view = image.view_mut(origin, size).unwrap();
        match step % 6 {
            0 => queue.write_image_rect(&mut view, &host, layout).unwrap(),
            1 => drop(
                queue
                    .write_image_rect_async(&mut view, host.clone(), layout)
                    .unwrap(),
            ),
            2 => queue
                .copy_buffer_to_image(&mut view, &queue.upload(&written).unwrap())
                .unwrap(),
            3 => {
                let other = Image::<K, Rgba<u8>>::upload(queue, size, &written).unwrap();
                queue.copy_image(&mut view, &other).unwrap();
            }
            4 if queue.device().version() >= Version::V1_2 => {
                queue.fill_image(&mut view, [1, 2, 3, step as u32]).unwrap();
                written.fill([1, 2, 3, step as u8]);
            }
            _ => {
                let mut mapped = queue.map_image_mut(&mut view).unwrap();
                assert_eq!(mapped.rows().count(), h * d);
                mapped
                    .rows_mut()
                    .zip(written.chunks(w))
                    .for_each(|(to, from)| to.copy_from_slice(from));
            }
        }
        let case = format!("step {step}: {view:?} with {layout:?}");
        let mut padded = vec![[9; 4]; host.len()];
        let mut expected = padded.clone();
        outside
            .iter()
            .zip(&written)
            .for_each(|(&index, pixel)| expected[index] = *pixel);
        queue.read_image_rect(&view, &mut padded, layout).unwrap();
        assert_eq!(padded, expected, "{case}");
        let reading = queue
            .read_image_rect_async(&view, vec![[9; 4]; host.len()], layout)
            .unwrap();
        assert_eq!(reading.wait().unwrap(), expected, "{case}");
        assert_eq!(
            queue
                .map_image(&view)
                .unwrap()
                .rows()
                .collect::<Vec<_>>()
                .concat(),
            written,
            "{case}"
        );
        let mut buffer = queue.zeroed(1 + written.len()).unwrap();
        queue
            .copy_image_to_buffer(&mut buffer.slice_mut(1..).unwrap(), &view)
            .unwrap();
        assert_eq!(
            queue.download(&buffer).unwrap(),
            [&[[0; 4]], &written[..]].concat(),
            "{case}"
        );
        inside
            .iter()
            .zip(written)
            .for_each(|(&index, pixel)| model[index] = pixel);
        assert_eq!(queue.download_image(&image).unwrap(), model, "{case}");
    }
}

macro_rules! each_kind {
    ($($test:ident: $kind:ty, $size:expr;)*) => {$(
        #[test]
        fn $test() {
            let Some(queue) = queue() else { return };
            follows_an_array::<$kind>(&queue, $size);
        }
    )*};
}

each_kind! {
    a_1d_image_follows_an_array: D1, [37];
    a_1d_image_over_a_buffer_follows_an_array: D1Buffer, [37];
    a_1d_image_array_follows_an_array: D1Array, [13, 5];
    a_2d_image_follows_an_array: D2, [13, 7];
    a_2d_image_array_follows_an_array: D2Array, [7, 5, 4];
    a_3d_image_follows_an_array: D3, [7, 5, 4];
}

#[test]
fn an_image_follows_an_array_on_an_out_of_order_queue() {
    if let Some(queue) = queue().as_ref().and_then(crate::common::out_of_order) {
        follows_an_array::<D2>(&queue, [13, 7]);
    }
}

#[test]
fn every_listed_format_starts_as_zeros_and_keeps_its_bytes() {
    let Some(queue) = queue() else { return };
    let formats = queue
        .context()
        .image_formats::<D2>(KernelAccess::ReadWrite)
        .unwrap();
    assert!(
        formats.len() >= 11,
        "fewer than the specification requires: {formats:?}"
    );
    for format in formats {
        let Some(pixel_size) = format.pixel_size() else {
            continue;
        };
        let mut image = Image2d::builder_with_format(format, [5, 3])
            .build(queue.context())
            .unwrap();
        assert_eq!((image.format(), image.pixel_size()), (format, pixel_size));
        assert_eq!(
            queue.download_image(&image).unwrap(),
            vec![0; 15 * pixel_size],
            "{format}"
        );
        // Rows of bytes need not be a whole number of pixels apart.
        let (row, pitch) = (5 * pixel_size, 5 * pixel_size + 1);
        let bytes: Vec<_> = (0..3 * pitch).map(|index| (index % 59) as u8).collect();
        queue
            .write_image_rect(&mut image, &bytes, RectLayout::rows(pitch))
            .unwrap();
        let rows: Vec<_> = bytes.chunks(pitch).map(|padded| &padded[..row]).collect();
        assert_eq!(
            queue.download_image(&image).unwrap(),
            rows.concat(),
            "{format}"
        );
    }
}

#[test]
fn a_fill_converts_its_colour_to_the_format() {
    let Some(queue) = queue() else { return };
    let mut bytes = Image2d::<claret::image::Bgra<Unorm8>>::new(queue.context(), [1, 1]).unwrap();
    let Some(()) = supported(
        Need::Version(1, 2),
        queue.fill_image(&mut bytes, [1.0, 0.2, 0.0, 2.0]),
    ) else {
        return;
    };
    assert_eq!(queue.download_image(&bytes).unwrap(), [[0, 51, 255, 255]]);
    let mut integers = Image2d::<Rgba<i32>>::new(queue.context(), [1, 1])
        .unwrap()
        .into_dynamic();
    assert_eq!(integers.format().channel, ChannelType::SIGNED_INT32);
    queue
        .fill_image(&mut integers, Color::Int([-1, 2, -3, 4]))
        .unwrap();
    let integers = integers.into_typed::<Rgba<i32>>().unwrap();
    assert_eq!(queue.download_image(&integers).unwrap(), [[-1, 2, -3, 4]]);
    if let Some(mut signed) = supported(
        Need::Snorm16Images,
        Image2d::<Rgba<Snorm16>>::new(queue.context(), [1, 1]),
    ) {
        queue
            .fill_image(&mut signed, [1.0, -1.0, 0.0, 1.0])
            .unwrap();
        assert_eq!(
            queue.download_image(&signed).unwrap(),
            [[32767, -32767, 0, 32767]]
        );
    }
}

#[test]
fn pixels_are_copied_within_an_image_and_into_a_slice_of_a_volume() {
    let Some(queue) = queue() else { return };
    let [a, b, c, d] = pixels(4)[..] else {
        unreachable!()
    };
    let mut picture = Image2d::<Rgba<u8>>::upload(&queue, [2, 2], &[a, b, c, d]).unwrap();
    queue
        .copy_image_within(&mut picture, [1, 0], [0, 0], [1, 2])
        .unwrap();
    let mut volume = Image3d::<Rgba<u8>>::new(queue.context(), [2, 2, 2]).unwrap();
    queue
        .copy_image(volume.view_mut([0, 0, 1], [2, 2, 1]).unwrap(), &picture)
        .unwrap();
    assert_eq!(
        queue.download_image(&volume).unwrap(),
        [[[0; 4]; 4], [a, a, c, c]].concat()
    );
}

#[test]
fn a_map_gives_rows_by_position_and_can_be_awaited() {
    let Some(queue) = queue() else { return };
    let data = pixels(60);
    let mut volume = Image3d::<Rgba<u8>>::upload(&queue, [5, 4, 3], &data).unwrap();
    let pending = queue
        .map_image_mut_async(volume.view_mut([1, 1, 1], [2, 3, 2]).unwrap())
        .unwrap();
    let mut mapped = crate::events::block_on(pending).unwrap();
    assert!(
        mapped.row_pitch_bytes() >= 8 && mapped.slice_pitch_bytes() >= 3 * mapped.row_pitch_bytes(),
        "{mapped:?}"
    );
    assert_eq!(mapped.row([2, 1]).unwrap(), &data[56..58]);
    assert_eq!((mapped.row([3, 0]), mapped.row([0, 2])), (None, None));
    mapped.row_mut([0, 0]).unwrap()[1] = [7; 4];
    mapped.unmap().unwrap();
    assert_eq!(
        queue.download_image(&volume).unwrap()[26..29],
        [data[26], [7; 4], data[28]]
    );
}

#[test]
fn an_empty_box_is_no_work() {
    let Some(queue) = queue() else { return };
    let mut picture = Image2d::<Rgba<u8>>::upload(&queue, [2, 2], &pixels(4)).unwrap();
    for size in [[0, 2], [2, 0], [0, 0]] {
        let mut nothing = picture.view_mut([0, 0], size).unwrap();
        queue.write_image(&mut nothing, &[]).unwrap();
        supported(Need::Version(1, 2), queue.fill_image(&mut nothing, [1; 4]));
        queue
            .copy_buffer_to_image(&mut nothing, &queue.zeroed(0).unwrap())
            .unwrap();
        queue
            .read_image_rect_async(&nothing, Vec::new(), RectLayout::PACKED)
            .unwrap()
            .wait()
            .unwrap();
        assert_eq!(
            queue
                .map_image_mut(&mut nothing)
                .unwrap()
                .rows()
                .flatten()
                .count(),
            0
        );
        assert!(queue.download_image(&nothing).unwrap().is_empty());
        queue
            .copy_image_within(&mut picture, [0, 0], [0, 0], size)
            .unwrap();
    }
    assert_eq!(queue.download_image(&picture).unwrap(), pixels(4));
}

#[test]
fn a_large_image_survives_the_trip_with_padded_rows() {
    if let Some(queue) = queue() {
        large_round_trip(&queue);
    }
}

/// Large enough to be staged on a discrete GPU.
pub fn large_round_trip(queue: &Queue) {
    let (size, layout) = ([1000, 700, 5], RectLayout::rows(1003).slices(1003 * 701));
    let host = pixels(1003 * 701 * 5);
    let volume = Image3d::<Rgba<u8>>::builder(size)
        .upload(queue, &host, layout)
        .unwrap();
    let inside = indices([0; 3], size, [1003, 1003 * 701]);
    assert!(
        queue
            .download_image(&volume)
            .unwrap()
            .into_iter()
            .eq(inside.iter().map(|&index| host[index]))
    );
    let (mut back, mut expected) = (vec![[0; 4]; host.len()], vec![[0; 4]; host.len()]);
    inside
        .into_iter()
        .for_each(|index| expected[index] = host[index]);
    queue.read_image_rect(&volume, &mut back, layout).unwrap();
    assert!(back == expected);
}

#[test]
fn a_1d_image_array_is_copied_on_a_driver_that_refuses_to() {
    use fake_driver::{Config, Fault};
    fake_driver::run(Config::new(), |driver| {
        let Some(queue) = queue() else { return };
        for call in [
            "clEnqueueCopyImage",
            "clEnqueueCopyImageToBuffer",
            "clEnqueueCopyBufferToImage",
        ] {
            driver.inject(
                Fault::call(call)
                    .status(claret::sys::CL_INVALID_VALUE)
                    .always(),
            );
        }
        follows_an_array::<D1Array>(&queue, [13, 5]);
        assert!(!driver.clear_faults().is_empty());
    });
}

/// Rusticl loses the gaps between rows whose number equals their pitch.
#[test]
fn a_full_height_strip_of_a_square_image_moves_alone() {
    let Some(queue) = queue() else { return };
    let (mut model, strip) = (pixels(64), indices([2, 0], [3, 8], [8, 0]));
    let mut image = Image2d::<Rgba<u8>>::upload(&queue, [8, 8], &model).unwrap();
    let in_square = RectLayout::rows(8).at([2, 0]);

    let (mut read, mut expected) = (vec![[9; 4]; 64], vec![[9; 4]; 64]);
    let view = image.view([2, 0], [3, 8]).unwrap();
    queue.read_image_rect(view, &mut read, in_square).unwrap();
    strip.iter().for_each(|&at| expected[at] = model[at]);
    assert_eq!(read, expected);

    let mut view = image.view_mut([2, 0], [3, 8]).unwrap();
    for row in queue.map_image_mut(&mut view).unwrap().rows_mut() {
        row.iter_mut().for_each(|pixel| pixel[0] ^= 1);
    }
    strip.iter().for_each(|&at| model[at][0] ^= 1);
    assert_eq!(queue.download_image(&image).unwrap(), model);

    let mut view = image.view_mut([2, 0], [3, 8]).unwrap();
    (queue.write_image_rect(&mut view, &[[5; 4]; 64], in_square)).unwrap();
    strip.iter().for_each(|&at| model[at] = [5; 4]);
    assert_eq!(queue.download_image(&image).unwrap(), model);
}

#[test]
fn a_copy_between_a_1d_array_and_a_picture_keeps_its_row() {
    let Some(queue) = queue() else { return };
    let layers = Image::<D1Array, Rgba<u8>>::upload(&queue, [4, 3], &pixels(12));
    let Some(mut layers) = supported(Need::Version(1, 2), layers) else {
        return;
    };
    let mut picture = Image2d::<Rgba<u8>>::new(queue.context(), [4, 3]).unwrap();
    let (row, layer) = (
        picture.view_mut([0, 2], [4, 1]),
        layers.view([0, 1], [4, 1]),
    );
    queue.copy_image(row.unwrap(), layer.unwrap()).unwrap();
    let expected = [&[[0; 4]; 8], &pixels(12)[4..8]].concat();
    assert_eq!(queue.download_image(&picture).unwrap(), expected);

    let (layer, row) = (
        layers.view_mut([0, 2], [4, 1]),
        picture.view([0, 2], [4, 1]),
    );
    queue.copy_image(layer.unwrap(), row.unwrap()).unwrap();
    let expected = [&pixels(12)[..8], &pixels(12)[4..8]].concat();
    assert_eq!(queue.download_image(&layers).unwrap(), expected);
}
