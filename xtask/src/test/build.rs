//! Builds test programs. Runs share one build, so that no set of features is compiled twice.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::driver;
use crate::workspace::{self, has};

/// Another system to build for.
pub struct Target {
    triple: &'static str,
    linker: &'static str,
    /// Debian's packages that have the linker and its libraries.
    packages: &'static str,
}

pub const WINDOWS: Target = Target {
    triple: "x86_64-pc-windows-gnu",
    linker: "x86_64-w64-mingw32-gcc",
    packages: "gcc-mingw-w64-x86-64-win32",
};

pub const I686: Target = Target {
    triple: "i686-unknown-linux-gnu",
    linker: "i686-linux-gnu-gcc",
    packages: "gcc-i686-linux-gnu libc6-dev-i386-cross",
};

pub const ARM64: Target = Target {
    triple: "aarch64-unknown-linux-gnu",
    linker: "aarch64-linux-gnu-gcc",
    packages: "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
};

pub struct TestProgram {
    pub package: String,
    pub name: String,
    pub path: PathBuf,
    /// The package's folder, in which Cargo would run it.
    pub folder: PathBuf,
}

/// `cargo test` for `packages`, or with none for the workspace.
pub fn cargo_test(mut cargo: Command, packages: &[&str]) -> Command {
    cargo.args(["test", "--all-features"]);
    cargo.args(packages.iter().map(|name| format!("--package={name}")));
    cargo.args(packages.is_empty().then_some("--workspace"));
    cargo
}

/// Builds the test programs of `command`, which is a `cargo test`.
pub fn programs(mut command: Command) -> Result<Vec<TestProgram>> {
    let output = (command.args(["--no-run", "--message-format=json-render-diagnostics"]))
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run cargo")?;
    ensure!(output.status.success(), "the tests do not compile");
    let messages = String::from_utf8_lossy(&output.stdout);
    Ok(messages.lines().filter_map(TestProgram::read).collect())
}

impl TestProgram {
    fn read(message: &str) -> Option<Self> {
        let message: Value = serde_json::from_str(message).ok()?;
        message["profile"]["test"].as_bool().filter(|&is| is)?;
        // An ID ends in `/NAME#VERSION`, or in `#NAME@VERSION` if the folder has another name.
        let (url, last) = message["package_id"].as_str()?.rsplit_once('#')?;
        let package = match last.split_once('@') {
            Some((name, _)) => name,
            None => url.rsplit('/').next()?,
        };
        let manifest = Path::new(message["manifest_path"].as_str()?);
        Some(Self {
            package: package.to_owned(),
            name: message["target"]["name"].as_str()?.to_owned(),
            path: message["executable"].as_str()?.into(),
            folder: manifest.parent()?.to_owned(),
        })
    }
}

impl Target {
    /// `cargo test` for the programs named `it` of `packages`.
    pub fn cargo_test(&self, packages: &[&str]) -> Result<Command> {
        let (triple, linker) = (self.triple, self.linker);
        ensure!(has(linker), "it needs `apt install {}`", self.packages);
        let toolchain = driver::cross_toolchain()?;
        if triple.ends_with("windows-gnu") {
            build_startup_objects(&toolchain, triple)?;
        }
        let tools = toolchain.join("bin");
        let path = env::var_os("PATH").unwrap_or_default();
        let mut cargo = workspace::cargo_at(tools.join("cargo"));
        cargo
            .env(
                "PATH",
                env::join_paths([tools].into_iter().chain(env::split_paths(&path)))?,
            )
            // The path that Cargo gave us leads to its own compiler's libraries.
            .env_remove("LD_LIBRARY_PATH")
            .env("CARGO_TARGET_DIR", workspace::target().join("cross"))
            // conda-forge has no standard library for most of these, and Cargo's way to build one
            // is not stable yet.
            .env("RUSTC_BOOTSTRAP", "1");
        let mut command = cargo_test(cargo, packages);
        command.args(["--quiet", "--test=it", "-Zbuild-std", "--target", triple]);
        command.arg(format!("--config=target.{triple}.linker={linker:?}"));
        Ok(command)
    }
}

/// MinGW's programs are linked with two objects, which Cargo leaves out of a standard library.
fn build_startup_objects(toolchain: &Path, triple: &str) -> Result<()> {
    let rustlib = toolchain.join("lib/rustlib");
    let folder = rustlib.join(triple).join("lib");
    fs::create_dir_all(&folder)?;
    for name in ["rsbegin", "rsend"] {
        workspace::run(
            Command::new(toolchain.join("bin/rustc"))
                .env_remove("LD_LIBRARY_PATH")
                .env("RUSTC_BOOTSTRAP", "1")
                .args(["--emit=obj", "--cap-lints=allow", "--target", triple])
                .arg(rustlib.join(format!("src/rust/library/rtstartup/{name}.rs")))
                .arg("-o")
                .arg(folder.join(format!("{name}.o"))),
        )?;
    }
    Ok(())
}
