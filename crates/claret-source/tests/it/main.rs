//! Tests of claret-source. The reference for what a text means is the system's C preprocessor.

mod computed;
mod defines;
mod encodings;
mod fuzz;
mod includes;
mod limits;
mod options;

use std::path::{Path, PathBuf};
use std::process::Command;

use claret_source::{Reader, Source};
use skips::skip;

/// A temporary folder of files, the first of which is the one to read.
struct Tree {
    dir: tempfile::TempDir,
    root: PathBuf,
}

impl Tree {
    fn new(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        for (name, bytes) in files {
            let path = dir.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        let root = dir.path().join(&files[0].0);
        Self { dir, root }
    }

    fn try_read(&self) -> Result<Source, claret_source::Error> {
        let reader = Reader::new().names_relative_to(self.dir.path());
        reader.read_file(&self.root)
    }

    fn read(&self) -> Source {
        self.try_read().unwrap()
    }

    /// Checks that the joined text preprocesses to the same tokens as the files themselves.
    #[track_caller]
    fn assert_same_as_cc(&self, options: &[&str]) {
        let elsewhere = Tree::new(&[("joined.c", self.read().text())]);
        let Some(expected) = self.preprocess(options) else {
            return skip!("there is no `cc` to compare with");
        };
        let expected = expected.expect("the files should preprocess");
        let text = self.read();
        let got = elsewhere.preprocess(options).unwrap();
        assert_eq!(got, Ok(expected), "{options:?} on\n{}", text.text());
    }

    fn preprocess(&self, options: &[&str]) -> Option<Result<Vec<String>, String>> {
        let output = Command::new("cc")
            .current_dir(self.dir.path())
            .args(["-E", "-P", "-w", "-x", "c"])
            .args(options)
            .arg(self.root.strip_prefix(self.dir.path()).unwrap())
            .output()
            .ok()?;
        let tokens = String::from_utf8_lossy(&output.stdout);
        Some(match output.status.success() {
            true => Ok(tokens.split_whitespace().map(str::to_owned).collect()),
            false => Err(String::from_utf8_lossy(&output.stderr).into()),
        })
    }
}
