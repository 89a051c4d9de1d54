//! Drives CuPy beside an NVIDIA GPU, or NumPy beside a CPU driver, in a process of its own.
//!
//! | Request | Does | Answer |
//! |---|---|---|
//! | `prepare JOB FILE:DTYPE:SHAPE...` | Uploads the inputs, and does what is not timed | `ready` |
//! | `run CALLS` | Runs, waiting for the device each time | The seconds of each run |
//! | `result STEP DTYPE` | Writes every `STEP`th element of the last result to `out` | `written` |

use std::cell::{OnceCell, RefCell};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use bytemuck::Pod;
use tempfile::TempDir;

use crate::child::{Child, parse_times};
use crate::options::Who;
use crate::race::Race;
use crate::session::Session;
use crate::trial::{Absent, Trial};

const SCRIPT: &str = include_str!("../peers/with_arrays.py");

/// An element type, with its name in NumPy.
pub trait Dtype: Pod {
    const NAME: &str;
}

macro_rules! dtypes {
    ($($type:ty = $name:literal),*) => {$(
        impl Dtype for $type {
            const NAME: &str = $name;
        }
    )*};
}

dtypes!(
    u32 = "u4",
    i32 = "i4",
    f32 = "f4",
    f64 = "f8",
    [f32; 2] = "c8",
    [f64; 2] = "c16"
);

/// An argument of a job.
pub struct Input<'a> {
    file: String,
    description: String,
    bytes: &'a [u8],
}

impl<'a> Input<'a> {
    /// `name` is one word. Inputs of one name, type and length must have the same values, since
    /// the peer keeps them from one job to the next.
    pub fn new<T: Dtype>(name: &str, rows: &'a [T], shape: &[usize]) -> Self {
        let file = format!("in-{name}-{}-{}", T::NAME, rows.len());
        let sides: Vec<_> = shape.iter().map(usize::to_string).collect();
        Self {
            description: format!("{file}:{}:{}", T::NAME, sides.join(",")),
            bytes: bytemuck::cast_slice(rows),
            file,
        }
    }
}

/// The peer's process, which is started at its first use.
pub struct ArrayPeer {
    child: OnceCell<Result<RefCell<Child>, Absent>>,
    folder: TempDir,
}

impl ArrayPeer {
    pub fn new() -> Result<Self> {
        Ok(Self {
            child: OnceCell::new(),
            folder: TempDir::new()?,
        })
    }

    fn child(&self, session: &Session, who: Who) -> Result<&RefCell<Child>> {
        let start = || {
            let mut command = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
            command
                .args(["-c", SCRIPT, &who.to_string()])
                .current_dir(&self.folder);
            if who == Who::Cupy {
                let id = session.target.cuda_id().context("it needs an NVIDIA GPU")?;
                command.env("CUDA_VISIBLE_DEVICES", id);
            }
            let mut child = Child::start(&mut command)?;
            child.receive().map(|_version| RefCell::new(child))
        };
        let started =
            (self.child).get_or_init(|| start().map_err(|error| Absent(format!("{error:#}"))));
        Ok(started.as_ref().map_err(Absent::clone)?)
    }

    /// Leaves just these inputs in the folder.
    fn share(&self, inputs: &[Input<'_>]) -> Result<()> {
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if !inputs.iter().any(|input| *input.file == entry.file_name()) {
                fs::remove_file(entry.path())?;
            }
        }
        for input in inputs {
            let path = self.folder.path().join(&input.file);
            if !path.exists() {
                fs::write(path, input.bytes)?;
            }
        }
        Ok(())
    }
}

/// Enters the script's `job` in `race`, as `cupy` or `numpy`. `check` gets every `step`th element
/// of its result, in row-major order and converted to `R`.
pub fn enter<'a, R: Dtype>(
    session: &'a Session,
    race: &mut Race<'a>,
    job: &str,
    inputs: &[Input<'_>],
    step: usize,
    check: impl Fn(&[R]) -> Result<()> + 'a,
) {
    enter_as(Who::Cupy, session, race, job, inputs, step, check);
}

/// The same, but on a GPU under the name of the `library` that CuPy calls.
pub fn enter_as<'a, R: Dtype>(
    library: Who,
    session: &'a Session,
    race: &mut Race<'a>,
    job: &str,
    inputs: &[Input<'_>],
    step: usize,
    check: impl Fn(&[R]) -> Result<()> + 'a,
) {
    let peer = &session.array_peer;
    let (who, module) = match session.target.device.is_cpu() {
        true => (Who::Numpy, Who::Numpy),
        false => (library, Who::Cupy),
    };
    race.enter(who, || {
        let child = peer.child(session, module)?;
        peer.share(inputs)?;
        let inputs: Vec<_> = inputs.iter().map(|input| &*input.description).collect();
        child
            .borrow_mut()
            .ask(&format!("prepare {job} {}", inputs.join(" ")))?;
        let check = move || {
            child
                .borrow_mut()
                .ask(&format!("result {step} {}", R::NAME))?;
            let bytes = fs::read(peer.folder.path().join("out"))?;
            let elements = bytes.chunks_exact(size_of::<R>());
            check(
                &elements
                    .map(bytemuck::pod_read_unaligned)
                    .collect::<Vec<_>>(),
            )
        };
        Ok(Prepared { child, check })
    });
}

struct Prepared<'a, F> {
    child: &'a RefCell<Child>,
    check: F,
}

impl<F: Fn() -> Result<()>> Trial for Prepared<'_, F> {
    fn time(&mut self, calls: usize) -> Result<Vec<f64>> {
        let times = self.child.borrow_mut().ask(&format!("run {calls}"))?;
        parse_times(&times)
    }

    fn check(&mut self) -> Result<()> {
        (self.check)()
    }
}
