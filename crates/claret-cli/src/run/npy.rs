//! Reading `.npy` files.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use claret::{Buffer, Queue};
use npyz::{NpyHeader, Order};

use super::array::{Layout, foreign_numbers};
use super::stream;
use crate::signature::Parameter;
use crate::types::Element;

/// NumPy's own limit.
const MAX_HEADER: usize = 10_000;

/// A file whose data is all there.
pub struct Npy {
    path: PathBuf,
    data_start: u64,
    pub layout: Layout,
    is_fortran: bool,
    /// The bytes to reverse in each item.
    swaps: Vec<Range<usize>>,
}

impl Npy {
    pub fn open(path: &Path, parameter: &Parameter) -> Result<Self> {
        let file = Self::open_any(path)?;
        file.layout.check(parameter).map(|()| file)
    }

    pub fn open_any(path: &Path) -> Result<Self> {
        let metadata = std::fs::metadata(path)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        let mut file = File::open(path)?;
        let header = read_header(&mut file).context("it is not a readable .npy file")?;
        let (data_start, dtype) = (file.stream_position()?, header.dtype());
        let layout = Layout::new(dtype.clone(), header.shape().into())?;
        let (claimed, held) = (
            layout.bytes as u64,
            metadata.len().saturating_sub(data_start),
        );
        ensure!(
            claimed <= held,
            "its header claims {claimed} bytes of data, but the file holds {held}"
        );
        let mut swaps = Vec::new();
        if claimed > 0 {
            foreign_numbers(&dtype, 0, &mut |number| swaps.push(number));
        }
        let is_fortran = header.order() == Order::Fortran && layout.shape.len() > 1;
        Ok(Self {
            path: path.into(),
            data_start,
            layout,
            is_fortran,
            swaps,
        })
    }

    /// The file's only element, to pass by value.
    pub fn read_one(&self, element: Element) -> Result<Vec<u8>> {
        let (held, size) = (self.layout.bytes, element.size());
        ensure!(
            held == size,
            "the file holds {held} bytes of data, and one value has {size}"
        );
        let mut bytes = vec![0; size];
        self.read_at(0, &mut bytes)?;
        Ok(bytes)
    }

    pub fn load(&self, queue: &Queue, label: &str) -> Result<Buffer<u8>> {
        let Layout {
            bytes, item_size, ..
        } = self.layout;
        match self.is_fortran {
            true => stream::fill_whole(queue, label, bytes, |all| self.read_transposed(all)),
            false => stream::fill(queue, label, bytes, item_size, |start, chunk| {
                self.read_at(start, chunk)
            }),
        }
    }

    /// Reads whole items in the file's order, and the host's byte order.
    fn read_at(&self, start: usize, chunk: &mut [u8]) -> io::Result<()> {
        // Each thread needs a position of its own.
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.data_start + start as u64))?;
        file.read_exact(chunk)?;
        for number in &self.swaps {
            let items = chunk.chunks_exact_mut(self.layout.item_size);
            items.for_each(|item| item[number.clone()].reverse());
        }
        Ok(())
    }

    /// Reads a file whose first axis runs fastest.
    fn read_transposed(&self, all: &mut [u8]) -> io::Result<()> {
        let size = self.layout.item_size;
        // The length of each axis, its step in `all`, and the position on it.
        let mut axes: Vec<(usize, usize, usize)> = Vec::new();
        for &side in &self.layout.shape {
            let outer = axes.last().map_or(all.len(), |axis| axis.1);
            axes.push((side as usize, outer / side as usize, 0));
        }
        let (mut chunk, mut place) = (vec![0; stream::chunk_size(size).min(all.len())], 0);
        for start in (0..all.len()).step_by(chunk.len()) {
            chunk.truncate(all.len() - start);
            self.read_at(start, &mut chunk)?;
            for item in chunk.chunks_exact(size) {
                all[place..place + size].copy_from_slice(item);
                for (side, step, position) in &mut axes {
                    (*position, place) = (*position + 1, place + *step);
                    if position < side {
                        break;
                    }
                    (*position, place) = (0, place - *side * *step);
                }
            }
        }
        Ok(())
    }
}

/// The parser trusts the header's length, nesting and sizes, so those are checked first.
fn read_header(file: &mut File) -> Result<NpyHeader> {
    let mut start = Vec::new();
    file.take(12 + MAX_HEADER as u64).read_to_end(&mut start)?;
    let (offset, len) = match *start.as_slice() {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, a, b, ..] => {
            (10, u16::from_le_bytes([a, b]).into())
        }
        [0x93, b'N', b'U', b'M', b'P', b'Y', _, _, a, b, c, d, ..] => {
            (12, u32::from_le_bytes([a, b, c, d]) as usize)
        }
        _ => anyhow::bail!("it does not start as numpy.save's files do"),
    };
    ensure!(
        len <= MAX_HEADER,
        "its header has {len} bytes, and the limit is {MAX_HEADER}"
    );
    let text = start
        .get(offset..offset + len)
        .context("it ends within its header")?;
    let mut depth = 0;
    for byte in text {
        depth += i32::from(b"([{".contains(byte)) - i32::from(depth > 0 && b")]}".contains(byte));
        ensure!(depth <= 8, "its header nests more than 8 deep");
    }
    let text = String::from_utf8_lossy(text);
    let shape = text
        .rsplit_once("shape")
        .and_then(|(_, rest)| rest.split([')', ']']).next());
    let sides = shape
        .unwrap_or_default()
        .split(|c: char| !c.is_ascii_digit())
        .filter(|side| !side.is_empty());
    let count = sides.into_iter().try_fold(1u64, |count, side| {
        count.checked_mul(side.parse::<u64>().ok()?.max(1))
    });
    ensure!(
        count.is_some(),
        "its header claims more elements than any file holds"
    );
    file.rewind()?;
    Ok(NpyHeader::from_reader(file)?)
}
