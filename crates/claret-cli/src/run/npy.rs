//! Reading `.npy` files, alone or in a `.npz`.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use claret::{Buffer, Queue};
use zip::ZipArchive;

use super::array::Layout;
use super::dtype::DType;
use super::literal::Literal;
use super::{has_extension, stream};
use crate::output::join;
use crate::signature::Parameter;
use crate::types::Element;

/// NumPy's own limit, in characters.
const MAX_HEADER: usize = 10_000;

/// NumPy's own limit. Putting a Fortran-order file in order takes a step for each axis and item.
const MAX_AXES: usize = 64;

/// An array whose data is all there.
pub struct Npy {
    path: PathBuf,
    /// Its name in the archive, if it is in one.
    member: Option<String>,
    data_start: u64,
    pub layout: Layout,
    is_fortran: bool,
}

/// The path and the member in `data.npz:member`, or in `data.npz`.
fn split_archive(text: &str) -> Option<(&str, Option<&str>)> {
    match text.to_ascii_lowercase().rfind(".npz:") {
        Some(dot) => Some((&text[..dot + 4], Some(&text[dot + 5..]))),
        None => has_extension(text, "npz").then_some((text, None)),
    }
}

impl Npy {
    /// Whether an argument's text names an array.
    pub fn is_named_by(text: &str) -> bool {
        has_extension(text, "npy") || split_archive(text).is_some()
    }

    /// Opens an array of the parameter's type.
    pub fn open(text: &str, parameter: &Parameter) -> Result<Self> {
        let file = Self::open_any(text, parameter)?;
        file.layout.check(parameter).map(|()| file)
    }

    pub fn open_any(text: &str, parameter: &Parameter) -> Result<Self> {
        let archive = split_archive(text);
        let path = Path::new(archive.map_or(text, |archive| archive.0));
        ensure!(
            std::fs::metadata(path)?.is_file(),
            "it is not a regular file"
        );
        let member = archive
            .map(|(_, member)| choose_member(path, member, &parameter.name))
            .transpose()?;
        let ((layout, is_fortran, data_start), len) =
            with_reader(path, member.as_deref(), |reader, len| {
                Ok((
                    read_header(reader).context("it is not a readable .npy file")?,
                    len,
                ))
            })?;
        let (claimed, held) = (layout.bytes as u64, len.saturating_sub(data_start));
        ensure!(
            claimed <= held,
            "its header claims {claimed} bytes of data, but the file holds {held}"
        );
        Ok(Self {
            path: path.into(),
            member,
            data_start,
            is_fortran: is_fortran && layout.shape.len() > 1 && claimed > 0,
            layout,
        })
    }

    /// The file's only element, to pass by value.
    pub fn read_one(&self, element: Element) -> Result<Vec<u8>> {
        let (held, size) = (self.layout.bytes, element.size());
        ensure!(
            held == size,
            "the file holds {held} bytes of data, and one value has {size}"
        );
        self.read_to_vec()
    }

    pub fn read_to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.layout.bytes];
        self.read_all(&mut bytes).map(|()| bytes)
    }

    pub fn load(&self, queue: &Queue, label: &str) -> Result<Buffer<u8>> {
        let Layout {
            bytes, item_size, ..
        } = self.layout;
        if self.is_fortran || self.member.is_some() {
            return stream::fill_whole(queue, label, bytes, |all| self.read_all(all));
        }
        stream::fill(queue, label, bytes, item_size, |start, chunk| {
            // Each thread needs a position of its own.
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(self.data_start + start as u64))?;
            self.read_items(&mut file, chunk)
        })
    }

    /// Reads the data from its start to its end, as an archive needs.
    fn read_all(&self, all: &mut [u8]) -> Result<()> {
        with_reader(&self.path, self.member.as_deref(), |reader, _| {
            io::copy(&mut reader.take(self.data_start), &mut io::sink())?;
            match self.is_fortran {
                true => self.read_transposed(reader, all)?,
                false => self.read_items(reader, all)?,
            }
            // An archive's checksum is compared at the member's end.
            io::copy(&mut reader.take(1), &mut io::sink())?;
            Ok(())
        })
    }

    /// Reads whole items in the file's order, and the host's byte order.
    fn read_items(&self, reader: &mut dyn Read, chunk: &mut [u8]) -> io::Result<()> {
        reader.read_exact(chunk)?;
        let Layout {
            dtype,
            item_size,
            bytes,
            ..
        } = &self.layout;
        if *bytes > 0 {
            dtype.foreign_numbers(0, &mut |number| {
                let items = chunk.chunks_exact_mut(*item_size);
                items.for_each(|item| item[number.clone()].reverse());
            });
        }
        Ok(())
    }

    /// Reads a file whose first axis runs fastest.
    fn read_transposed(&self, reader: &mut dyn Read, all: &mut [u8]) -> io::Result<()> {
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
            self.read_items(reader, &mut chunk)?;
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

fn open_archive(path: &Path) -> Result<ZipArchive<BufReader<File>>> {
    ZipArchive::new(BufReader::new(File::open(path)?)).context("it is not a readable .npz file")
}

/// The member that is asked for. Without one, that of the parameter's name, or the only one.
fn choose_member(path: &Path, wanted: Option<&str>, parameter: &str) -> Result<String> {
    let archive = open_archive(path)?;
    let members: Vec<_> = archive.file_names().collect();
    let name = wanted.unwrap_or(parameter);
    let stem = |member: &'_ str| member.strip_suffix(".npy").unwrap_or(member).to_owned();
    match (
        members
            .iter()
            .find(|&&member| member == name || stem(member) == name),
        &members[..],
    ) {
        (Some(member), _) => Ok((*member).to_owned()),
        (None, &[only]) if wanted.is_none() => Ok(only.to_owned()),
        _ => bail!(
            "it has no array `{name}`; write {}:NAME with one of: {}",
            path.display(),
            join(members.iter().map(|member| stem(member)), ", ")
        ),
    }
}

/// Gives `read` the bytes of a `.npy` file, and their number.
fn with_reader<T>(
    path: &Path,
    member: Option<&str>,
    read: impl FnOnce(&mut dyn Read, u64) -> Result<T>,
) -> Result<T> {
    let Some(member) = member else {
        let mut file = File::open(path)?;
        let len = file.metadata()?.len();
        return read(&mut file, len);
    };
    let mut archive = open_archive(path)?;
    let mut file = archive.by_name(member)?;
    let len = file.size();
    read(&mut file, len)
}

/// The array's layout, whether its first axis runs fastest, and where its data starts.
fn read_header(reader: &mut dyn Read) -> Result<(Layout, bool, u64)> {
    let mut take = |len: usize| -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        reader
            .take(len as u64)
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    };
    let (version, width) = match take(8)?[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _] => (1, 2),
        [0x93, b'N', b'U', b'M', b'P', b'Y', version, _] => (version, 4),
        _ => bail!("it does not start as numpy.save's files do"),
    };
    let len = take(width)?
        .iter()
        .rfold(0, |len, &byte| len << 8 | usize::from(byte));
    let too_long =
        || format!("its header has {len} bytes, and the limit is {MAX_HEADER} characters");
    ensure!(len <= 4 * MAX_HEADER, too_long());
    let bytes = take(len)?;
    ensure!(bytes.len() == len, "it ends within its header");
    let text = match version {
        1 | 2 => bytes.into_iter().map(char::from).collect(),
        3 => String::from_utf8(bytes).context("its header is not UTF-8")?,
        _ => bail!("it is of version {version} of the format, and only 1 to 3 are known"),
    };
    ensure!(text.chars().count() <= MAX_HEADER, too_long());

    let header = Literal::parse(&text)?;
    let is_fortran = match header.get("fortran_order")?.source {
        "True" => true,
        "False" => false,
        other => bail!("its header has `{other}` for 'fortran_order'"),
    };
    let mut dtype = DType::parse(header.get("descr")?)?;
    // NumPy loads items that are arrays only if each has one element.
    if dtype.element().size == dtype.size {
        dtype = dtype.element().clone();
    }
    let shape = header.get("shape")?.shape()?;
    ensure!(
        shape.len() <= MAX_AXES,
        "it has {} axes, and the limit is {MAX_AXES}",
        shape.len()
    );
    let layout = Layout::new(dtype, shape)?;
    Ok((layout, is_fortran, (8 + width + len) as u64))
}
