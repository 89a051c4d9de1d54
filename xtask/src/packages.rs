//! `cargo xtask packages`: uses the published crates as a new user would, outside the checkout.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{driver, workspace};

const PUBLISHED: [&str; 10] = [
    "claret-sys",
    "claret-source",
    "claret-macros",
    "claret",
    "claret-form",
    "claret-kernel-macros",
    "claret-kernel",
    "claret-algo",
    "claret-math",
    "claret-cli",
];
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run(arguments: &[OsString]) -> Result<()> {
    ensure!(arguments.is_empty(), "usage: cargo xtask packages");
    driver::ensure()?;
    let scratch = tempfile::tempdir()?;

    // Cargo finds this file from any folder below, and it stands in for the registry.
    let packaged = scratch.path().join("packaged");
    fs::create_dir_all(packaged.join(".cargo"))?;
    fs::write(packaged.join(".cargo/config.toml"), unpack(&packaged)?)?;
    run_readme(&packaged, &format!("\"{VERSION}\""))?;
    install(&packaged, &["--path", &format!("claret-cli-{VERSION}")])?;

    let cloned = scratch.path().join("cloned");
    fs::create_dir(&cloned)?;
    let url = clone(&cloned)?;
    run_readme(&cloned, &format!("{{ git = {url:?} }}"))?;
    // In the shared folder, Cargo would take an earlier commit's builds for this one's.
    install(
        &cloned,
        &["--git", &url, "claret-cli", "--target-dir=target"],
    )?;

    println!(
        "The README's example runs and the command installs, from the packages and from git's HEAD."
    );
    Ok(())
}

/// Packages each crate and unpacks it in `folder`. The result is a `[patch]` table for them.
fn unpack(folder: &Path) -> Result<String> {
    // Cargo's own check would only repeat the builds that follow.
    let mut package = workspace::cargo();
    package
        .args(["package", "--allow-dirty", "--no-verify", "--target-dir"])
        .arg(folder.join("out"));
    for name in PUBLISHED {
        package.args(["--package", name]);
    }
    workspace::run(&mut package).context("packaging crates together needs Cargo 1.90 or later")?;

    let mut patch = "[patch.crates-io]\n".to_owned();
    for name in PUBLISHED {
        let stem = format!("{name}-{VERSION}");
        let archive = format!("out/package/{stem}.crate");
        // With -m the files are new, so that Cargo takes no earlier build for theirs.
        workspace::run(
            Command::new("tar")
                .current_dir(folder)
                .args(["-xmf", &archive]),
        )?;
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            let shipped = fs::read(folder.join(&stem).join(file)).ok();
            let is_same = shipped == Some(fs::read(workspace::root().join(file))?);
            ensure!(is_same, "the package of {name} lacks the project's {file}");
        }
        patch += &format!("{name} = {{ path = \"{stem}\" }}\n");
    }
    Ok(patch)
}

/// Makes a repository of the checkout's last commit in `folder`, and gives its URL.
fn clone(folder: &Path) -> Result<String> {
    let repository = folder.join("claret.git");
    let mut git = Command::new("git");
    workspace::run(
        git.args(["clone", "--quiet", "--bare"])
            .arg(workspace::root())
            .arg(&repository),
    )?;
    Ok(format!("file://{}", repository.display()))
}

/// Cargo in `folder`, sharing the builds of other people's crates with the workspace.
fn cargo(folder: &Path) -> Command {
    let mut cargo = workspace::cargo();
    cargo
        .current_dir(folder)
        .env("CARGO_TARGET_DIR", workspace::target())
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("CARGO_INCREMENTAL", "0")
        .env("CLARET_CACHE", "off");
    cargo
}

/// Runs the README's first example, which checks its result, as a new project in `folder`.
fn run_readme(folder: &Path, dependency: &str) -> Result<()> {
    let readme = fs::read_to_string(workspace::root().join("README.md"))?;
    let lines = readme.lines().skip_while(|&line| line != "```rust").skip(1);
    let example: Vec<_> = lines.take_while(|&line| line != "```").collect();

    let project = folder.join("first-project");
    fs::create_dir_all(project.join("src"))?;
    fs::write(project.join("src/main.rs"), example.join("\n"))?;
    let manifest = format!(
        "[package]\nname = \"first-project\"\nedition = \"2024\"\n\n[dependencies]\n\
         claret = {dependency}\nclaret-kernel = {dependency}\n"
    );
    fs::write(project.join("Cargo.toml"), manifest)?;
    workspace::run(cargo(&project).arg("run")).context("the README's example does not run")
}

/// Installs the command from `source` in `folder`, and has it describe the devices.
fn install(folder: &Path, source: &[&str]) -> Result<()> {
    workspace::run(
        cargo(folder)
            .args(["install", "--debug", "--root", "."])
            .args(source),
    )?;
    let program = folder.join(format!("bin/claret{EXE_SUFFIX}"));
    let output = Command::new(program).args(["info", "--raw"]).output()?;
    ensure!(
        output.status.success()
            && String::from_utf8_lossy(&output.stdout).contains("CL_DEVICE_NAME"),
        "the installed command names no device: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}
