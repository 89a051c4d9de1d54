//! Bad input gives an error with the figures, and the objects stay usable.

use claret::ErrorKind::{
    InvalidInput, Mapped, OutOfBounds, OutOfMemory, Unsupported, WrongContext,
};
use claret::image::{ChannelOrder, ChannelType, Color, Format, Rgba, Typed};
use claret::{Addressing, Coordinates, Filter, Image2d, Image3d, RectLayout, Sampler, Version};

use super::{pixels, queue};
use crate::common::assert_error;

type Picture = Image2d<Rgba<u8>>;

#[test]
fn short_data_and_wrong_pitches_are_refused() {
    let Some(queue) = queue() else { return };
    let mut picture = Picture::upload(&queue, [4, 3], &pixels(12)).unwrap();
    let mut host = vec![[0; 4]; 13];
    assert_error(
        Picture::upload(&queue, [4, 4], &host),
        InvalidInput,
        &["[4, 4]", "16", "13"],
    );
    assert_error(
        queue.read_image(&picture, &mut host),
        InvalidInput,
        &["12", "13"],
    );
    assert_error(
        queue.write_image_rect(&mut picture, &host, RectLayout::rows(3)),
        InvalidInput,
        &["pitch of 3", "4"],
    );
    assert_error(
        queue.read_image_rect(&picture, &mut host, RectLayout::rows(5)),
        OutOfBounds,
        &["14", "13"],
    );
    assert_error(
        queue.write_image_rect(&mut picture, &host, RectLayout::rows(usize::MAX)),
        OutOfBounds,
        &["13"],
    );
    let rejected = queue
        .write_image_rect_async(&mut picture, host, RectLayout::rows(5))
        .unwrap_err();
    assert_eq!(
        (rejected.error.kind(), rejected.value.len()),
        (OutOfBounds, 13)
    );
    let mut buffer = queue.zeroed(11).unwrap();
    assert_error(
        queue.copy_image_to_buffer(&mut buffer, &picture),
        InvalidInput,
        &["12", "the buffer has 11"],
    );
    assert_error(
        queue.copy_buffer_to_image(&mut picture, &buffer),
        InvalidInput,
        &["12", "the buffer has 11"],
    );
    assert_eq!(queue.download_image(&picture).unwrap(), pixels(12));
    let mut bytes = picture.into_dynamic();
    assert_error(
        queue.write_image(&mut bytes, &[0; 12]),
        InvalidInput,
        &["48 elements of u8", "12"],
    );
}

#[test]
fn boxes_that_are_outside_unequal_or_overlapping_are_refused() {
    let Some(queue) = queue() else { return };
    let mut picture = Picture::upload(&queue, [4, 3], &pixels(12)).unwrap();
    assert_error(
        picture.view([1, 2], [2, 2]),
        OutOfBounds,
        &["[2, 2] pixels at [1, 2]", "[4, 3]"],
    );
    assert_error(
        picture.view_mut([usize::MAX, 0], [2, 1]),
        OutOfBounds,
        &["[4, 3]"],
    );
    assert_error(
        queue.copy_image_within(&mut picture, [1, 1], [0, 0], [2, 2]),
        InvalidInput,
        &["overlap", "[1, 1]"],
    );
    let turned = Picture::new(queue.context(), [3, 4]).unwrap();
    assert_error(
        queue.copy_image(&mut picture, &turned),
        InvalidInput,
        &["[3, 4]", "[4, 3]"],
    );
    assert_eq!(queue.download_image(&picture).unwrap(), pixels(12));
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let Some(queue) = queue() else { return };
    let (context, device) = (queue.context(), queue.device());
    assert_error(
        Picture::new(context, [4, 0]),
        InvalidInput,
        &["empty", "[4, 0]"],
    );
    let widest = device.image2d_max_width().unwrap();
    assert_error(
        Picture::new(context, [widest + 1, 1]),
        Unsupported,
        &[&format!("allows [{widest}, ")],
    );
    assert_error(
        Picture::new(context, [usize::MAX; 2]),
        Unsupported,
        &["too large"],
    );
    let largest = [
        device.image3d_max_width(),
        device.image3d_max_height(),
        device.image3d_max_depth(),
    ]
    .map(Result::unwrap);
    assert_error(
        Image3d::<Rgba<f32>>::new(context, largest),
        OutOfMemory,
        &[&device.max_alloc_size().to_string()],
    );
}

#[test]
fn formats_that_are_missing_or_mismatched_are_refused() {
    enum TooSmall {}
    impl Typed for TooSmall {
        type Data = u8;
        type Color = [u32; 4];
        const FORMAT: Format = <Rgba<u8> as Typed>::FORMAT;
    }
    let Some(queue) = queue() else { return };
    let context = queue.context();
    let impossible = Format::new(ChannelOrder::RGB, ChannelType::FLOAT);
    assert_error(
        Image2d::builder_with_format(impossible, [1, 1]).build(context),
        Unsupported,
        &["CL_RGB of CL_FLOAT", "CL_RGBA"],
    );
    let unknown = Format::new(ChannelOrder(0x7777), ChannelType::FLOAT);
    assert_error(
        Image2d::builder_with_format(unknown, [1, 1]).build(context),
        Unsupported,
        &["7777"],
    );
    assert_error(
        Image2d::<TooSmall>::new(context, [1, 1]),
        InvalidInput,
        &["4 bytes", "has 1"],
    );
    let mut bytes = Picture::new(context, [1, 1]).unwrap().into_dynamic();
    let floats = Image2d::<Rgba<f32>>::new(context, [1, 1])
        .unwrap()
        .into_dynamic();
    assert_error(
        queue.copy_image(&mut bytes, &floats),
        InvalidInput,
        &["CL_FLOAT", "CL_UNSIGNED_INT8"],
    );
    if queue.device().version() >= Version::V1_2 {
        assert_error(
            queue.fill_image(&mut bytes, Color::Float([0.0; 4])),
            InvalidInput,
            &["four u32"],
        );
    }
    assert_error(
        bytes.into_typed::<Rgba<i8>>(),
        InvalidInput,
        &["CL_UNSIGNED_INT8", "CL_SIGNED_INT8"],
    );
}

#[test]
fn an_image_of_another_context_is_refused() {
    let (Some(queue), Some(other)) = (queue(), queue()) else {
        return;
    };
    let mut picture = Picture::new(other.context(), [1, 1]).unwrap();
    assert_error(queue.download_image(&picture), WrongContext, &[]);
    assert_error(queue.map_image_mut(&mut picture), WrongContext, &[]);
}

#[test]
fn a_forgotten_map_locks_the_image() {
    let config = fake_driver::Config::new().allow_leaks();
    fake_driver::run(config, |_| {
        let Some(queue) = queue() else { return };
        let mut picture = Picture::new(queue.context(), [2, 2]).unwrap();
        std::mem::forget(
            queue
                .map_image_mut(picture.view_mut([0, 0], [1, 1]).unwrap())
                .unwrap(),
        );
        assert_error(queue.download_image(&picture), Mapped, &["forgotten"]);
        assert_error(
            queue.map_image(picture.view([1, 1], [1, 1]).unwrap()),
            Mapped,
            &[],
        );
    });
}

#[test]
fn a_sampler_cannot_repeat_over_pixel_coordinates() {
    let Some(queue) = queue() else { return };
    let sampler = Sampler::new(
        queue.context(),
        Coordinates::Pixels,
        Addressing::REPEAT,
        Filter::NEAREST,
    );
    assert_error(sampler, InvalidInput, &["CL_ADDRESS_REPEAT", "normalised"]);
}

#[test]
fn packed_transfers_that_do_not_wait_take_the_exact_length_only() {
    let Some(queue) = queue() else { return };
    let mut picture = Image2d::<Rgba<u8>>::new(queue.context(), [3, 2]).unwrap();
    let long = queue
        .write_image_async(&mut picture, vec![[1; 4]; 7])
        .unwrap_err();
    assert_eq!(long.value.len(), 7);
    assert_error(
        Err::<(), _>(long),
        claret::ErrorKind::InvalidInput,
        &["6 elements", "has 7"],
    );
    let pixels: Vec<_> = (0..6).map(|n| [n; 4]).collect();
    let written = queue.write_image_async(&mut picture, pixels).unwrap();
    let read = queue.read_image_async(&picture, vec![[9; 4]; 6]).unwrap();
    assert_eq!(read.wait().unwrap(), written.wait().unwrap());
}
