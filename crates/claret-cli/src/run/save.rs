//! Output files, which change only once all of them have been written.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::has_extension;

pub struct Target {
    /// The index of the parameter to save.
    pub parameter: usize,
    pub extension: &'static str,
    path: PathBuf,
}

impl Target {
    /// Checks that `path` can be written, so that a long run does not end in that news.
    pub fn new(
        parameter: usize,
        extensions: &[&'static str],
        path: &Path,
        earlier: &[Self],
    ) -> Result<Self> {
        ensure!(
            !extensions.is_empty(),
            "only buffers and images can be saved"
        );
        let extension = *(extensions.iter().find(|wanted| has_extension(path, wanted)))
            .with_context(|| {
                format!("the file's name must end in .{}", extensions.join(" or ."))
            })?;
        // A link stays a link, and its target is replaced.
        let path = fs::canonicalize(path).or_else(|_| {
            let path = std::path::absolute(path)?;
            let folder = fs::canonicalize(path.with_file_name(""));
            folder.map(|folder| folder.join(path.file_name().unwrap_or_default()))
        });
        let path = path.context("cannot find its folder")?;
        if let Ok(existing) = fs::metadata(&path) {
            ensure!(existing.is_file(), "it is not a regular file");
            ensure!(!existing.permissions().readonly(), "the file is read-only");
        }
        ensure!(
            earlier.iter().all(|other| other.path != path),
            "another --save has the same file"
        );
        let target = Self {
            parameter,
            extension,
            path,
        };
        target.draft().context("cannot write in its folder")?;
        Ok(target)
    }

    fn draft(&self) -> Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        // As for any new file, the umask narrows this.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder
            .prefix(".claret-")
            .tempfile_in(self.path.with_file_name(""))?;
        if let Ok(existing) = fs::metadata(&self.path) {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(draft)
    }
}

/// Has `write` fill a draft for each target, and then puts the drafts in place.
pub fn save_all(
    targets: &[Target],
    write: impl Fn(&Target, &mut File) -> Result<()>,
) -> Result<()> {
    let failure = |target: &Target| format!("cannot write {}", target.path.display());
    let mut drafts = Vec::new();
    for target in targets {
        let mut draft = target.draft().with_context(|| failure(target))?;
        write(target, draft.as_file_mut()).with_context(|| failure(target))?;
        drafts.push(draft);
    }
    for (draft, target) in drafts.into_iter().zip(targets) {
        draft
            .persist(&target.path)
            .with_context(|| failure(target))?;
    }
    Ok(())
}
