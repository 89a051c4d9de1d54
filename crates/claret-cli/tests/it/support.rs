use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use skips::{Need, lacks};
use tempfile::TempDir;

/// A folder that holds the sample kernels, and a program cache of its own.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("kernels.cl", include_str!("files/kernels.cl"));
        folder.write("images.cl", include_str!("files/images.cl"));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The command with the words of `line`.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_claret"));
        command.current_dir(&self.0).args(line.split_whitespace());
        command
            .env("CLARET_CACHE", self.path("cache"))
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn ok(&self, line: &str) -> String {
        succeeds(&mut self.command(line))
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&succeeds(self.command(line).arg("--json"))).unwrap()
    }

    #[track_caller]
    pub fn refuses(&self, line: &str, phrases: &[&str]) {
        fails(&mut self.command(line), phrases);
    }

    /// The type, shape and elements of a saved array.
    pub fn array<T: npyz::Deserialize>(&self, name: &str) -> (Vec<u64>, Vec<T>) {
        let bytes = self.read(name);
        let file = npyz::NpyFile::new(&bytes[..]).unwrap();
        assert_eq!(file.order(), npyz::Order::C);
        (file.shape().into(), file.into_vec().unwrap())
    }
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    assert!(
        status.success(),
        "{command:?}: {status}\n{}",
        String::from_utf8_lossy(&stderr)
    );
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
pub fn fails(command: &mut Command, phrases: &[&str]) {
    let output = command.output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{command:?}: {message}");
    assert_has(&message, phrases);
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no {phrase:?} in:\n{text}");
    }
    assert!(!text.contains('\x1b'), "colour reached a pipe:\n{text}");
}

/// A `.npy` file, put together as the format's description says.
pub fn npy_with(version: u8, descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    let len = (header.len() as u32).to_le_bytes();
    let len = &len[..if version == 1 { 2 } else { 4 }];
    [
        b"\x93NUMPY",
        &[version, 0][..],
        len,
        header.as_bytes(),
        data,
    ]
    .concat()
}

pub fn npy<T: bytemuck::Pod>(descr: &str, shape: &str, data: &[T]) -> Vec<u8> {
    npy_with(1, descr, "False", shape, bytemuck::cast_slice(data))
}

pub fn has_images() -> bool {
    !lacks(Need::Images)
}

/// Whether the device can run the sample kernel `total`.
pub fn has_groups_of_four() -> bool {
    !lacks(Need::GroupsOf(4))
}
