//! The command line.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

/// Times claret beside the bare C calls and its peers. CLARET_DEVICE chooses the device for all.
#[derive(Parser)]
#[command(name = "cargo xtask bench")]
pub struct Options {
    /// A regular expression over `group/name`, such as `host`, `sort$` or `map|sum`. The groups
    /// `untuned` and `endurance` run only when the filter has that word.
    filter: Option<Regex>,
    /// Print one JSON object a line instead of the table.
    #[arg(long)]
    pub json: bool,
    /// Also append the JSON lines to this file.
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Bytes for transfers and elements for algorithms, such as `1000,64K,2^24`.
    #[arg(long, value_delimiter = ',', value_parser = parse_size)]
    sizes: Vec<usize>,
    /// Run only these contenders. Beside a GPU, rayon runs only when it is named.
    #[arg(long, value_delimiter = ',')]
    pub who: Vec<Who>,
    /// Leave out claret's other ways of doing a bench, such as the portable path.
    #[arg(long)]
    pub no_variants: bool,
    /// Take this many times the usual number of samples.
    #[arg(long, default_value_t = 1, value_name = "TIMES", value_parser = clap::value_parser!(u16).range(1..))]
    pub effort: u16,
    /// A folder with the programs `boost` and `cub`, to use instead of compiling them.
    #[arg(long, env = "CLARET_BENCH_PEERS", value_name = "FOLDER")]
    pub peers: Option<PathBuf>,
    /// Compile those programs, say where they are, and stop.
    #[arg(long)]
    pub build_peers: bool,
    /// Print an SVG chart of the algorithms' results in this file of JSON lines, and stop.
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
    /// Name the benches that the filter selects, and stop.
    #[arg(long)]
    pub list: bool,
    /// Be one of the new processes of the `build` bench.
    #[arg(long, hide = true)]
    pub serve_build: Option<Who>,
    /// Make that the process's second build.
    #[arg(long, hide = true)]
    pub build_next: bool,
    /// Time only the first call of each algorithm, as a new process of the `first_call` bench.
    #[arg(long, hide = true)]
    pub first_calls: bool,
    /// Make this call, as a new process of the `cold_call` bench.
    #[arg(long, hide = true)]
    pub cold_call: Option<String>,
}

impl Options {
    /// Whether the bench at `group/name` is to run.
    pub fn selects(&self, path: &str) -> bool {
        let filter = self.filter.as_ref();
        let is_named = |group| filter.is_some_and(|filter| filter.as_str().contains(group));
        ["untuned", "endurance"]
            .into_iter()
            .all(|group| is_named(group) || !path.starts_with(group))
            && filter.is_none_or(|filter| filter.is_match(path))
    }

    /// The sizes that were asked for, or else `usual`.
    pub fn sizes_or(&self, usual: impl IntoIterator<Item = usize>) -> Vec<usize> {
        if self.sizes.is_empty() {
            usual.into_iter().collect()
        } else {
            self.sizes.clone()
        }
    }
}

/// A contender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Who {
    Claret,
    Bare,
    Pinned,
    Ocl,
    Opencl3,
    Boost,
    Pyopencl,
    Cub,
    Rayon,
    Cupy,
    Numpy,
    Clblast,
    Cublas,
    Vkfft,
    Cufft,
    /// The time that the work's traffic takes at the speed of a plain sum or copy.
    Limit,
    #[value(name = "opencl_c")]
    #[serde(rename = "opencl_c")]
    OpenclC,
}

impl fmt::Display for Who {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OpenclC => formatter.pad("opencl_c"),
            _ => formatter.pad(&format!("{self:?}").to_lowercase()),
        }
    }
}

fn parse_size(text: &str) -> Result<usize> {
    let (count, shift) = if let Some(exponent) = text.strip_prefix("2^") {
        (1, exponent.parse()?)
    } else {
        let digits = text.trim_end_matches(char::is_alphabetic);
        let units = ["", "K", "M", "G"];
        let unit = units
            .iter()
            .position(|unit| unit.eq_ignore_ascii_case(&text[digits.len()..]));
        (
            digits.parse::<usize>()?,
            10 * unit.context("the units are K, M and G")? as u32,
        )
    };
    ensure!(count > 0, "a size is at least 1");
    let size = 2usize
        .checked_pow(shift)
        .and_then(|scale| scale.checked_mul(count));
    size.context("it is too large")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_plain_scaled_or_powers_of_two() {
        for (text, size) in [
            ("1000", 1000),
            ("64k", 65536),
            ("1G", 1 << 30),
            ("2^12", 4096),
        ] {
            assert_eq!(parse_size(text).unwrap(), size);
        }
        for text in ["", "0", "2^64", "3X", "K", "-1"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn untuned_benches_run_only_when_named() {
        let selects = |words: &[&str], path| Options::parse_from(words).selects(path);
        assert!(selects(&["bench"], "algorithms/sort"));
        assert!(!selects(&["bench"], "untuned/sort_u8"));
        assert!(!selects(&["bench", "sort"], "untuned/sort_u8"));
        assert!(selects(&["bench", "untuned/sort"], "untuned/sort_u8"));
        assert!(!selects(&["bench", "sort$"], "algorithms/sort_pairs"));
    }
}
