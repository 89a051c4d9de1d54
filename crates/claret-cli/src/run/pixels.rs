//! How a kernel sees an image's pixels.

use anyhow::{Result, bail};
use claret::image::{ChannelOrder, ChannelType, Format};

use crate::types::{Class, Numeric, Scalar};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Pixels {
    /// For read_imagef and write_imagef; stored integers are scaled to at most 1.0
    Float,
    /// As stored, for read_imageui and write_imageui
    Uint,
    /// As stored, for read_imagei and write_imagei
    Int,
}

impl Pixels {
    /// Reading an image by the wrong function gives nonsense, with no error.
    pub fn used_by(source: &str) -> Result<Self> {
        let calls = |ending: &str| {
            ["read", "write"]
                .iter()
                .any(|verb| source.contains(&format!("{verb}_image{ending}")))
        };
        match (calls("f") || calls("h"), calls("ui"), calls("i")) {
            (_, false, false) => Ok(Self::Float),
            (false, true, false) => Ok(Self::Uint),
            (false, false, true) => Ok(Self::Int),
            _ => bail!("the file uses images of several types, so say --pixels float, uint or int"),
        }
    }

    /// The format in which a kernel sees stored pixels of this type in this way.
    pub fn format(self, Numeric { scalar, lanes }: Numeric) -> Result<Format> {
        let channel = match (self, scalar.class, scalar.size) {
            (Self::Float, Class::Unsigned, 1) => ChannelType::UNORM_INT8,
            (Self::Float, Class::Unsigned, 2) => ChannelType::UNORM_INT16,
            (Self::Float, Class::Signed, 1) => ChannelType::SNORM_INT8,
            (Self::Float, Class::Signed, 2) => ChannelType::SNORM_INT16,
            (Self::Float, Class::Float, 2) => ChannelType::HALF_FLOAT,
            (Self::Float, Class::Float, 4) => ChannelType::FLOAT,
            (Self::Uint, Class::Unsigned, 1) => ChannelType::UNSIGNED_INT8,
            (Self::Uint, Class::Unsigned, 2) => ChannelType::UNSIGNED_INT16,
            (Self::Uint, Class::Unsigned, 4) => ChannelType::UNSIGNED_INT32,
            (Self::Int, Class::Signed, 1) => ChannelType::SIGNED_INT8,
            (Self::Int, Class::Signed, 2) => ChannelType::SIGNED_INT16,
            (Self::Int, Class::Signed, 4) => ChannelType::SIGNED_INT32,
            _ => {
                let (call, types) = match self {
                    Self::Float => (
                        "read_imagef",
                        "float32, float16, or integers of 8 or 16 bits",
                    ),
                    Self::Uint => ("read_imageui", "uint8, uint16 or uint32"),
                    Self::Int => ("read_imagei", "int8, int16 or int32"),
                };
                bail!(
                    "its pixels are of {}, but an image for {call} holds {types}",
                    scalar.c_name()
                )
            }
        };
        let order = match lanes {
            1 => ChannelOrder::R,
            2 => ChannelOrder::RG,
            4 => ChannelOrder::RGBA,
            _ => bail!("its last axis has {lanes} channels, and an image has 1 to 4"),
        };
        Ok(Format::new(order, channel))
    }

    /// The widest channel that is seen as it is stored.
    pub fn scalar(self) -> Scalar {
        let class = match self {
            Self::Float => Class::Float,
            Self::Uint => Class::Unsigned,
            Self::Int => Class::Signed,
        };
        Scalar { class, size: 4 }
    }
}
