//! Built programs, and the verdicts of checks, on disk.
//!
//! An entry is named by a hash of its key, and holds the whole key so that a collision cannot
//! serve another program.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use claret_sys as sys;
use xxhash_rust::xxh3::xxh3_128;

use super::entry::{decode, encode};
use super::shared::BuildInputs;
use crate::{Device, Error, Result};

const DEFAULT_LIMIT: u64 = 512 << 20;
/// A loaded entry's time is renewed only when it is this old, to keep loads cheap.
const RENEW_AFTER: Duration = Duration::from_secs(3600);
/// claret deletes only files with this ending, whatever folder it is given.
const EXTENSION: &str = "claret";

/// A folder of built programs, which spares later runs the compiler. It also holds the verdicts
/// of [checks](crate::checks).
///
/// The key is the whole source text with its headers, the options, the device and the driver's
/// version. Any trouble with an entry or the folder falls back to a build. On Unix, entries that
/// another user could have written are never loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProgramCache {
    folder: PathBuf,
    limit: u64,
}

impl ProgramCache {
    /// The cache that builds use by default: the folder in `CLARET_CACHE`, or else `claret` in the
    /// cache folder of the user or, on Android, of the app. There is none if the variable is `off` or
    /// there is no such folder.
    pub fn from_env() -> Option<Self> {
        match std::env::var_os("CLARET_CACHE").filter(|value| !value.is_empty()) {
            Some(value) if value.eq_ignore_ascii_case("off") => None,
            Some(folder) => Some(Self::at(folder)),
            None => Some(Self::at(super::cache_folder::find()?.join("claret"))),
        }
    }

    /// A cache in `folder`, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            limit: DEFAULT_LIMIT,
        }
    }

    /// Keeps at most `bytes`, in place of 512 MiB. The entries used longest ago go first.
    #[must_use]
    pub fn with_limit(self, bytes: u64) -> Self {
        Self {
            limit: bytes,
            ..self
        }
    }

    /// The cache's folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The most bytes that are kept.
    pub fn limit(&self) -> u64 {
        self.limit
    }

    /// The number of entries, and their bytes together.
    ///
    /// # Errors
    ///
    /// If the folder exists and cannot be read.
    pub fn usage(&self) -> Result<(usize, u64)> {
        let entries = self.entries().map_err(|error| self.failed(error))?;
        Ok((
            entries.len(),
            entries.iter().map(|(_, metadata)| metadata.len()).sum(),
        ))
    }

    /// Deletes all entries, and nothing else in the folder.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read or changed.
    pub fn clear(&self) -> Result<()> {
        self.shrink_to(None).map_err(|error| self.failed(error))
    }

    pub(super) fn load(&self, inputs: &BuildInputs, device: &Device) -> Option<Vec<u8>> {
        self.read(&key_of_program(inputs, device)?)
    }

    pub(crate) fn load_verdict(&self, subject: &str, device: &Device) -> Option<Vec<u8>> {
        self.read(&key(device, &[subject.as_bytes()])?)
    }

    fn read(&self, key: &[u8]) -> Option<Vec<u8>> {
        let mut file = open_entry(&self.path(key)).ok()?;
        let metadata = file.metadata().ok()?;
        if !(metadata.is_file()
            && is_private(&metadata)
            && metadata.len() <= self.limit
            && self.is_trusted())
        {
            return None;
        }
        let mut entry = Vec::new();
        file.read_to_end(&mut entry).ok()?;
        let binary = decode(&entry, key)?.to_vec();
        if metadata
            .modified()
            .ok()?
            .elapsed()
            .is_ok_and(|age| age > RENEW_AFTER)
        {
            let _ = file.set_modified(SystemTime::now());
        }
        Some(binary)
    }

    /// Makes the folder. Some drivers take long to give a binary, so ask this first.
    pub(super) fn is_writable(&self) -> bool {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder).is_ok() && self.is_trusted()
    }

    pub(super) fn store(&self, inputs: &BuildInputs, device: &Device, binary: &[u8]) {
        if let Some(key) = key_of_program(inputs, device).filter(|_| !binary.is_empty()) {
            self.write(&key, binary);
        }
    }

    pub(crate) fn store_verdict(&self, subject: &str, device: &Device, verdict: &[u8]) {
        if let Some(key) = key(device, &[subject.as_bytes()]).filter(|_| self.is_writable()) {
            self.write(&key, verdict);
        }
    }

    fn write(&self, key: &[u8], contents: &[u8]) {
        let (entry, path) = (encode(key, contents), self.path(key));
        let Some(room) = self.limit.checked_sub(entry.len() as u64) else {
            return;
        };
        // A draft that a killed writer leaves behind ages out like any entry.
        let draft = path.with_extension(format!(
            "{:x}.{EXTENSION}",
            RandomState::new().hash_one(std::process::id())
        ));
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let written = self.shrink_to(Some(room)).and_then(|()| {
            options
                .write(true)
                .create_new(true)
                .open(&draft)?
                .write_all(&entry)
        });
        if written.and_then(|()| fs::rename(&draft, &path)).is_err() {
            let _ = fs::remove_file(&draft);
        }
    }

    fn path(&self, key: &[u8]) -> PathBuf {
        self.folder
            .join(format!("{:032x}.{EXTENSION}", xxh3_128(key)))
    }

    fn is_trusted(&self) -> bool {
        fs::metadata(&self.folder).is_ok_and(|metadata| is_private(&metadata))
    }

    fn entries(&self) -> io::Result<Vec<(PathBuf, Metadata)>> {
        let listing = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            listing => listing?,
        };
        let ours = listing
            .flatten()
            .filter(|file| file.path().extension().is_some_and(|end| end == EXTENSION));
        // Another process may delete an entry at any moment.
        let files = ours.filter_map(|file| Some((file.path(), file.metadata().ok()?)));
        Ok(files.filter(|(_, metadata)| !metadata.is_dir()).collect())
    }

    /// Deletes the oldest entries until `bytes` are left, or with `None` all of them.
    fn shrink_to(&self, bytes: Option<u64>) -> io::Result<()> {
        let mut entries = self.entries()?;
        entries.sort_by_key(|(_, metadata)| std::cmp::Reverse(metadata.modified().ok()));
        let mut total = 0u64;
        for (path, metadata) in entries {
            total = total.saturating_add(metadata.len());
            if Some(total) > bytes
                && let Err(error) = fs::remove_file(path)
                && error.kind() != io::ErrorKind::NotFound
            {
                return Err(error);
            }
        }
        Ok(())
    }

    fn failed(&self, error: io::Error) -> Error {
        Error::from(error).because(format_args!(
            "the program cache in {}",
            self.folder.display()
        ))
    }
}

fn open_entry(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    // Opening a named pipe would otherwise wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    options.read(true).open(path)
}

/// Whether only this user, or the administrator, can have written it. A binary is code.
#[cfg(unix)]
fn is_private(metadata: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    // A folder's group is commonly the user's own, and each entry's owner is checked anyway.
    let others = if metadata.is_dir() { 0o002 } else { 0o022 };
    [user, 0].contains(&metadata.uid()) && metadata.mode() & others == 0
}

/// The default folder lies in the user's profile, which the system keeps private.
#[cfg(not(unix))]
fn is_private(_: &Metadata) -> bool {
    true
}

fn key_of_program(inputs: &BuildInputs, device: &Device) -> Option<Vec<u8>> {
    key(device, &[inputs.options.as_bytes(), inputs.text.as_bytes()])
}

/// Each field comes after its length, so that no two keys run together.
fn key(device: &Device, subject: &[&[u8]]) -> Option<Vec<u8>> {
    // SAFETY: these queries only write their answers.
    let (platform_version, device_version): (Vec<u8>, Vec<u8>) = unsafe {
        (
            device.platform().query(sys::CL_PLATFORM_VERSION).ok()?,
            device.query(sys::CL_DEVICE_VERSION).ok()?,
        )
    };
    let fields = [
        device.platform().name().as_bytes(),
        &platform_version,
        device.vendor().as_bytes(),
        device.name().as_bytes(),
        &device_version,
        device.driver_version().as_bytes(),
        &[device.address_bits() as u8, usize::BITS as u8],
    ];
    let mut key = Vec::new();
    for &field in fields.iter().chain(subject) {
        key.extend((field.len() as u64).to_le_bytes());
        key.extend(field);
    }
    Some(key)
}
