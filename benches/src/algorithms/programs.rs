//! The peers in other languages. Their sources are embedded, and compiled where they are needed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use crate::child::Child;
use crate::options::Who;
use crate::session::Session;

const SERVE: &str = include_str!("../../peers/serve.hpp");
const PYOPENCL: &str = include_str!("../../peers/with_pyopencl.py");

/// A peer that needs a compiler.
struct Compiled {
    name: &'static str,
    file: &'static str,
    source: &'static str,
    /// The variable that names another compiler, and the usual one.
    compiler: [&'static str; 2],
    flags: &'static [&'static str],
}

const BOOST: Compiled = Compiled {
    name: "boost",
    file: "boost.cpp",
    source: include_str!("../../peers/boost.cpp"),
    compiler: ["CXX", "g++"],
    // With its own C++ library it runs on other machines, and beside drivers that bring a newer one.
    flags: &[
        "-static-libstdc++",
        "-static-libgcc",
        "-s",
        "-l:libOpenCL.so.1",
    ],
};

const CUB: Compiled = Compiled {
    name: "cub",
    file: "cub.cu",
    source: include_str!("../../peers/cub.cu"),
    compiler: ["NVCC", "nvcc"],
    flags: &["-arch=native"],
};

const VKFFT: Compiled = Compiled {
    name: "vkfft",
    file: "vkfft.cpp",
    source: include_str!("../../peers/vkfft.cpp"),
    ..BOOST
};

impl Compiled {
    /// The program in `prebuilt`, or else one compiled into a folder beside this executable.
    fn program(&self, prebuilt: Option<&Path>) -> Result<PathBuf> {
        let prebuilt = prebuilt.map(|folder| folder.join(self.name));
        if let Some(program) = prebuilt.filter(|program| program.exists()) {
            return Ok(program.canonicalize()?);
        }
        let folder = env::current_exe()?.with_file_name("bench-peers");
        let (program, stamp) = (
            folder.join(self.name),
            folder.join(format!("{}.built", self.file)),
        );
        let sources = [SERVE, self.source].concat();
        if !(program.exists() && fs::read_to_string(&stamp).is_ok_and(|built| built == sources)) {
            self.compile(&folder)?;
            fs::write(stamp, sources)?;
        }
        Ok(program)
    }

    fn compile(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        fs::write(folder.join("serve.hpp"), SERVE)?;
        fs::write(folder.join(self.file), self.source)?;
        let [variable, usual] = self.compiler;
        let compiler = env::var(variable).unwrap_or(usual.into());
        eprintln!("Compiling the peer {} with {compiler}, once", self.name);
        let output = Command::new(&compiler)
            .current_dir(folder)
            .args([
                "-std=c++17",
                "-O2",
                "-DNDEBUG",
                "-w",
                self.file,
                "-o",
                self.name,
            ])
            .args(self.flags)
            .output()
            .with_context(|| format!("cannot run {compiler}"))?;
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stderr);
            bail!(
                "{compiler}: {}",
                log.lines()
                    .find(|line| line.contains("error"))
                    .unwrap_or(&log)
            );
        }
        Ok(())
    }
}

/// Starts `who` on the session's device, in the folder that has its files.
pub fn start_peer(session: &Session, who: Who, folder: &Path) -> Result<Child> {
    let (target, prebuilt) = (&session.target, session.options.peers.as_deref());
    let mut command;
    match who {
        Who::Boost => command = Command::new(BOOST.program(prebuilt)?),
        Who::Vkfft => command = Command::new(VKFFT.program(prebuilt)?),
        Who::Cub => {
            let id = target.cuda_id().context("it needs an NVIDIA GPU")?;
            command = Command::new(CUB.program(prebuilt)?);
            command.env("CUDA_VISIBLE_DEVICES", id);
        }
        _ => {
            command = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
            command.args(["-c", PYOPENCL]);
        }
    }
    command.arg(target.name()).arg(target.nth.to_string());
    let mut child = Child::start(command.current_dir(folder))?;
    target.ensure_named(&child.receive()?)?;
    Ok(child)
}

/// Compiles what can be compiled here, to be taken to a machine that cannot.
pub fn build_peers() -> Result<()> {
    for peer in [BOOST, VKFFT, CUB] {
        match peer.program(None) {
            Ok(program) => println!("{}", program.display()),
            Err(error) => eprintln!("{} is absent: {error:#}", peer.name),
        }
    }
    Ok(())
}
