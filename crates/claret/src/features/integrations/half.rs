//! 16-bit floats as the channels of images.

use half::f16;

use crate::image::sealed::Sealed;
use crate::image::{Channel, ChannelType};

impl Sealed for f16 {}

impl Channel for f16 {
    type Data = Self;
    type Color = [f32; 4];
    const TYPE: ChannelType = ChannelType::HALF_FLOAT;
}
