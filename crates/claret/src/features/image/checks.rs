//! The checks of an image's fills, and of copies between images and buffers.

use std::sync::LazyLock;

use crate::image::{D2, D3, Kind, Rgba};
use crate::objects::checks::rectangles::Place;
use crate::objects::checks::{Check, DRIVER_CALL, compare, sample};
use crate::{Context, Image, Queue, Result, Version};

static FILLS: LazyLock<Check> = LazyLock::new(check_of_fills);
static COPIES: LazyLock<Check> = LazyLock::new(check_of_copies);

/// Every device with images has this format.
type Pixel = Rgba<u8>;

pub(crate) fn check_of_fills() -> Check {
    let ways = ["with clEnqueueFillImage"];
    Check::new("fills of images", "1", ways, |queue, _| {
        fill::<D2, 2>(queue, &FLAT)?;
        fill::<D3, 3>(queue, &DEEP)
    })
}

pub(crate) fn check_of_copies() -> Check {
    let ways = ["with the driver's calls for them", "through the host"];
    Check::new(
        "copies between images and buffers",
        "1",
        ways,
        |queue, _| {
            copy::<D2, 2>(queue, &FLAT)?;
            copy::<D3, 3>(queue, &DEEP)
        },
    )
}

/// Gets a verdict on fills, if there is none. An image is zeroed under its lock, where nothing may
/// wait, so this is called when one is made.
pub(crate) fn prepare_zeroing(context: &Context) {
    for device in context.devices() {
        if context.needs_checks() && device.version() >= Version::V1_2 {
            // Unless the check passes, zeros are written from the host.
            let _ = FILLS.choose_for(context, device);
        }
    }
}

/// Whether the driver's fill may zero an image. It does not wait.
pub(crate) fn trusts_zeroing(queue: &Queue) -> bool {
    matches!(FILLS.choose_without_waiting(queue), Ok(Some(DRIVER_CALL)))
}

/// Refuses a driver whose fills are wrong, since only the driver turns a colour into a pixel.
pub(crate) fn require_fills(queue: &Queue) -> Result<()> {
    FILLS.choose(queue).map(drop)
}

/// Whether to use the driver's copies. It may wait for the check.
pub(crate) fn trusts_copies(queue: &Queue) -> Result<bool> {
    Ok(COPIES.choose(queue)? == DRIVER_CALL)
}

/// An image's size, and a box that touches none of its sides.
struct Case<const AXES: usize> {
    whole: [usize; AXES],
    origin: [usize; AXES],
    size: [usize; AXES],
}

const FLAT: Case<2> = Case {
    whole: [19, 9],
    origin: [3, 2],
    size: [11, 5],
};
const DEEP: Case<3> = Case {
    whole: [9, 6, 5],
    origin: [2, 1, 1],
    size: [5, 3, 2],
};

impl<const AXES: usize> Case<AXES> {
    fn pixels(&self, seed: u32) -> Vec<[u8; 4]> {
        let len: usize = self.whole.iter().product();
        sample(seed, 4 * len).as_chunks().0.to_vec()
    }

    /// The position in the image of each pixel of the box.
    fn positions(&self) -> Vec<usize> {
        let padded = |sides: [usize; AXES], rest| [0, 1, 2].map(|n| *sides.get(n).unwrap_or(&rest));
        let place = Place {
            origin: padded(self.origin, 0),
            row_pitch: self.whole[0],
            slice_pitch: self.whole[0] * self.whole[1],
        };
        place.positions(padded(self.size, 1)).collect()
    }
}

fn fill<K: Kind<Coords = [usize; AXES]>, const AXES: usize>(
    queue: &Queue,
    case: &Case<AXES>,
) -> Result<()> {
    let mut expected = case.pixels(1);
    let mut image = Image::<K, Pixel>::upload(queue, case.whole, &expected)?;
    queue.fill_image(image.view_mut(case.origin, case.size)?, [1, 2, 3, 4])?;
    for at in case.positions() {
        expected[at] = [1, 2, 3, 4];
    }
    compare("a fill", &queue.download_image(&image)?, &expected)?;
    queue.fill_image(&mut image, [0; 4])?;
    expected.fill([0; 4]);
    compare("zeroing", &queue.download_image(&image)?, &expected)
}

fn copy<K: Kind<Coords = [usize; AXES]>, const AXES: usize>(
    queue: &Queue,
    case: &Case<AXES>,
) -> Result<()> {
    let (pixels, elements, positions) = (case.pixels(1), case.pixels(2), case.positions());
    for offset in [0, 7] {
        let range = offset..offset + positions.len();
        let pairs = || positions.iter().copied().zip(range.clone());

        let image = Image::<K, Pixel>::upload(queue, case.whole, &pixels)?;
        let (mut buffer, mut expected) = (queue.upload(&elements)?, elements.clone());
        let source = image.view(case.origin, case.size)?;
        queue.copy_image_to_buffer(&mut *buffer.slice_mut(range.clone())?, source)?;
        pairs().for_each(|(pixel, element)| expected[element] = pixels[pixel]);
        compare("a copy to a buffer", &queue.download(&buffer)?, &expected)?;

        let (mut image, mut expected) = (image, pixels.clone());
        let buffer = queue.upload(&elements)?;
        let target = image.view_mut(case.origin, case.size)?;
        queue.copy_buffer_to_image(target, &*buffer.slice(range.clone())?)?;
        pairs().for_each(|(pixel, element)| expected[pixel] = elements[element]);
        let found = queue.download_image(&image)?;
        compare("a copy to an image", &found, &expected)?;
    }
    Ok(())
}
