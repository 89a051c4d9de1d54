//! A configuration as words, for `FAKE_DRIVER`.

use std::str::FromStr;

use crate::{Callbacks, Config};

type Trait = (&'static str, fn(Config) -> Config);

const TRAITS: &[Trait] = &[
    ("32-bit", Config::addresses_32_bit),
    ("amd", Config::amd),
    ("apple", Config::apple),
    ("broken-platform", Config::broken_platform),
    ("callbacks-at-once", |config| {
        config.callbacks(Callbacks::AtOnce)
    }),
    ("callbacks-concurrent", |config| {
        config.callbacks(Callbacks::Concurrent)
    }),
    ("callbacks-late", |config| config.callbacks(Callbacks::Late)),
    ("crashing-image-fills", |config| {
        config.untested().crashing("clEnqueueFillImage")
    }),
    ("delayed", Config::delayed),
    ("dirty", Config::dirty_memory),
    ("dropped-fills", |config| {
        config.untested().dropping("clEnqueueFillBuffer")
    }),
    ("gpu", Config::discrete_gpu),
    ("least-local", |config| config.local_mem_size(1024)),
    ("no-compiler", Config::no_compiler),
    ("no-doubles", Config::no_doubles),
    ("no-images", Config::no_images),
    ("no-platforms", Config::no_platforms),
    ("one-item", |config| config.max_work_group_size(1)),
    ("optional", Config::optional_features),
    ("plain", |config| config),
    ("sharing", Config::sharing),
    ("strange", Config::strange_answers),
    ("dropped-image-fills", |config| {
        config.untested().dropping("clEnqueueFillImage")
    }),
    ("dropped-rectangles", |config| {
        config.untested().dropping("clEnqueueCopyBufferRect")
    }),
];

impl FromStr for Config {
    type Err = String;

    /// Reads traits separated by commas: a version such as `1.2`, `32-bit`, `amd`, `apple`,
    /// `broken-platform`, `callbacks-at-once`, `callbacks-concurrent`, `callbacks-late`, `delayed`,
    /// `dirty`, `gpu`, `least-local`, `no-compiler`, `no-doubles`, `no-images`, `no-platforms`,
    /// `one-item`, `optional`, `plain`, `sharing` and `strange`. These play an
    /// [untested](Config::untested) driver: `crashing-image-fills`, `dropped-fills`,
    /// `dropped-image-fills` and `dropped-rectangles`.
    fn from_str(text: &str) -> Result<Self, String> {
        let mut words = text
            .split(',')
            .map(str::trim)
            .filter(|word| !word.is_empty());
        words.try_fold(Self::new(), |config, word| {
            match (version(word), TRAITS.iter().find(|(name, _)| *name == word)) {
                (Some((major, minor)), _) => Ok(config.version(major, minor)),
                (_, Some((_, add))) => Ok(add(config)),
                _ => {
                    let names: Vec<_> = TRAITS.iter().map(|(name, _)| *name).collect();
                    Err(format!(
                        "`{word}` is not a version or one of {}",
                        names.join(", ")
                    ))
                }
            }
        })
    }
}

/// Reads a version such as `1.2`.
pub fn version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.')?;
    major.parse().ok().zip(minor.parse().ok())
}
