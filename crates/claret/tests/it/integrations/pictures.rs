use claret::image::{R, Rgba, Unorm8, Unorm16};
use claret::{ErrorKind, Image2d, Queue};
use image::{GrayImage, ImageBuffer, RgbImage, RgbaImage};
use skips::{Need, lacks};

use crate::common::assert_error;

fn queue() -> Option<Queue> {
    (!lacks(Need::Images)).then(crate::common::queue)
}

#[test]
fn a_picture_keeps_its_rows_and_channels() {
    let Some(queue) = queue() else { return };
    let picture = ImageBuffer::from_fn(5, 3, |x, y| image::Rgba([x as u16, y as u16, 999, 7]));
    let typed = Image2d::<Rgba<Unorm16>>::upload_picture(&queue, &picture).unwrap();
    let corner = queue.download_image(typed.view([4, 2], [1, 1]).unwrap());
    assert_eq!(corner.unwrap(), [[4, 2, 999, 7]]);
    assert_eq!(queue.download_picture(&typed).unwrap(), picture);
    assert_eq!(
        queue.download_picture(&typed.into_dynamic()).unwrap(),
        picture
    );
}

#[test]
fn what_a_container_has_past_the_picture_is_left_alone() {
    let Some(queue) = queue() else { return };
    let picture = RgbaImage::from_raw(1, 1, vec![1, 2, 3, 4, 5]).unwrap();
    let image = Image2d::<Rgba<u8>>::upload_picture(&queue, &picture).unwrap();
    let mut read = RgbaImage::from_raw(1, 1, vec![9; 6]).unwrap();
    queue.read_picture(&image, &mut read).unwrap();
    assert_eq!(read.into_raw(), [1, 2, 3, 4, 9, 9]);
}

#[test]
fn a_wrong_size_or_pixel_type_is_refused_with_both_sides() {
    let Some(queue) = queue() else { return };
    let mut image = Image2d::<Rgba<Unorm8>>::new(queue.context(), [4, 2]).unwrap();
    let invalid = ErrorKind::InvalidInput;
    let turned = queue.write_picture(&mut image, &RgbaImage::new(2, 4));
    assert_error(turned, invalid, &["2 x 4", "4 x 2"]);
    let grey = queue.read_picture(&image, &mut GrayImage::new(4, 2));
    assert_error(
        grey,
        invalid,
        &["Y pixels of u8", &image.format().to_string()],
    );
    let floats = queue.download_picture::<_, image::Rgba<f32>>(&image);
    assert_error(floats, invalid, &["RGBA pixels of f32", "UNORM_INT8"]);
    let three = Image2d::<Rgba<Unorm8>>::upload_picture(&queue, &RgbImage::new(4, 2));
    assert_error(
        three,
        invalid,
        &["RGB pixels", "convert the picture to RGBA"],
    );
    // A pixel of each has four bytes.
    let same_size = Image2d::<R<f32>>::upload_picture(&queue, &RgbaImage::new(4, 2));
    assert_error(same_size, invalid, &["RGBA pixels of u8", "FLOAT"]);
}
