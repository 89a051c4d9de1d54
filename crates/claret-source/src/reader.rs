use std::collections::HashMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use crate::directive::Header;
use crate::expand::expand;
use crate::file::File;
use crate::{Error, MAX_BYTES};

/// Says where headers are, and reads sources.
///
/// `#include "name"` looks among the headers given to [`header`](Self::header), then beside the
/// including file, then in each [`include_dir`](Self::include_dir). `#include <name>` does not
/// look beside the file.
///
/// Files are UTF-8, or UTF-16 with a byte-order mark, with any kind of line ending. Bytes that are
/// neither, such as those of a Latin-1 comment, become U+FFFD.
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(crate) include_dirs: Vec<PathBuf>,
    headers: HashMap<PathBuf, String>,
    base: Option<PathBuf>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) is_embedding: bool,
}

/// A file and its headers as one text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) text: String,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) search_dirs: Vec<PathBuf>,
    pub(crate) is_self_contained: bool,
    pub(crate) certain_error: Option<String>,
}

/// Where a file's text comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Disk(PathBuf),
    Memory(PathBuf),
}

impl Reader {
    /// A reader that looks for headers only beside the files that include them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder to search for headers, after those added before.
    #[must_use]
    pub fn include_dir(mut self, dir: impl AsRef<Path>) -> Self {
        self.include_dirs.push(dir.as_ref().to_owned());
        self
    }

    /// Adds a header that is held in memory, which hides any file of that name.
    #[must_use]
    pub fn header(mut self, name: impl AsRef<str>, text: impl Into<String>) -> Self {
        let name = normalize(Path::new(name.as_ref()));
        self.headers.insert(name, text.into());
        self
    }

    /// Says that the caller defines a macro before the text, so that an `#include MACRO` can use it.
    #[must_use]
    pub fn assume_defined(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.defines.push((name.into(), value.into()));
        self
    }

    /// Makes the text self-contained, for a compiler that will not have the files. An
    /// `#include MACRO` whose header cannot be worked out becomes an `#error`.
    #[must_use]
    pub fn embedding(mut self) -> Self {
        self.is_embedding = true;
        self
    }

    /// Names the files under `dir` relative to it, so that the text is the same wherever that
    /// folder is.
    #[must_use]
    pub fn names_relative_to(mut self, dir: impl AsRef<Path>) -> Self {
        self.base = Some(dir.as_ref().to_owned());
        self
    }

    /// Reads a file and its headers.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or is not text, or the source is past one of the crate's limits.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<Source, Error> {
        let place = Place::Disk(path.as_ref().to_owned());
        expand(self, self.load(&place)?, place)
    }

    /// Reads a source held in memory, which messages will call `name`. It has no folder of its own.
    ///
    /// # Errors
    ///
    /// As for [`read_file`](Self::read_file).
    pub fn read_text(&self, name: &str, text: &str) -> Result<Source, Error> {
        self.read_bytes(name, text.as_bytes())
    }

    /// As [`read_text`](Self::read_text), for the undecoded contents of a file.
    ///
    /// # Errors
    ///
    /// As for [`read_file`](Self::read_file).
    pub fn read_bytes(&self, name: &str, bytes: &[u8]) -> Result<Source, Error> {
        let file = File::decode(name.to_owned(), bytes)?;
        expand(self, file, Place::Memory(PathBuf::new()))
    }

    /// Finds the header that a file at `from` asks for.
    pub(crate) fn find(&self, header: &Header, from: &Place) -> Option<Place> {
        // Sources written on Windows separate folders with backslashes.
        [&header.name, &header.name.replace('\\', "/")]
            .into_iter()
            .find_map(|name| self.search(Path::new(name), header.is_quoted.then_some(from)))
    }

    fn search(&self, name: &Path, beside: Option<&Place>) -> Option<Place> {
        let (memory_dir, disk_dir) = match beside {
            Some(Place::Memory(path)) => (path.parent(), None),
            Some(Place::Disk(path)) => (None, path.parent()),
            None => (None, None),
        };
        let in_memory = (memory_dir.into_iter().chain([Path::new("")]))
            .map(|dir| normalize(&dir.join(name)))
            .find(|path| self.headers.contains_key(path));
        in_memory.map(Place::Memory).or_else(|| {
            (disk_dir.into_iter())
                .chain(self.include_dirs.iter().map(PathBuf::as_path))
                .chain(name.is_absolute().then_some(Path::new("")))
                .map(|dir| dir.join(name).components().collect::<PathBuf>())
                .find(|path| path.is_file())
                .map(Place::Disk)
        })
    }

    pub(crate) fn load(&self, place: &Place) -> Result<File, Error> {
        match place {
            Place::Memory(name) => {
                let text = self.headers.get(name).map_or("", String::as_str);
                File::decode(name.display().to_string(), text.as_bytes())
            }
            Place::Disk(path) => {
                let mut bytes = Vec::new();
                std::fs::File::open(path)
                    .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
                    .map_err(|cause| Error::Io {
                        path: path.clone(),
                        cause,
                    })?;
                File::decode(self.shorten(path).display().to_string(), &bytes)
            }
        }
    }

    /// What stays the same however a file is reached: through links, or with `..` in its path.
    pub(crate) fn identify(&self, place: &Place) -> Place {
        match place {
            Place::Disk(path) => match path.canonicalize() {
                Ok(path) => Place::Disk(self.shorten(&path).to_owned()),
                Err(_) => place.clone(),
            },
            Place::Memory(_) => place.clone(),
        }
    }

    fn shorten<'a>(&self, path: &'a Path) -> &'a Path {
        let short = self.base.as_ref().and_then(|b| path.strip_prefix(b).ok());
        short.unwrap_or(path)
    }
}

impl Source {
    /// The text for the compiler. It starts with a `#line` mark and ends in a newline.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Each file that was read from disk, once, in the order they were met.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Whether the text is all that the compiler will read. It is not if an `#include MACRO` is
    /// left in it, and then what is built from it must not be cached.
    pub fn is_self_contained(&self) -> bool {
        self.is_self_contained
    }

    /// The first `#error` that stands for a missing or malformed header outside every condition,
    /// and so will stop any build.
    pub fn certain_error(&self) -> Option<&str> {
        self.certain_error.as_deref()
    }

    /// The folders in which the compiler should look for an `#include MACRO`: those of the files
    /// that have one, then the reader's include folders.
    pub fn search_dirs(&self) -> &[PathBuf] {
        &self.search_dirs
    }
}

/// Resolves `.` and `..` in the name of a header held in memory.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}
