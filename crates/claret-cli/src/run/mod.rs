//! `claret run`.

mod array;
mod dtype;
mod generate;
mod image;
mod literal;
mod npy;
mod picture;
mod pixels;
mod save;
mod stream;
mod value;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use claret::{Extent, Kernel, Queue, Shape};
use serde::Serialize;

use crate::options::{BuildOptions, DeviceChoice};
use crate::output::{self, BOLD, Format, join};
use crate::signature::{self, Signature};
use crate::types::parse_count;
use pixels::Pixels;
use save::Target;
use value::{Plan, Value, View};

/// Run one kernel on numbers, NumPy's files and PNGs
#[derive(clap::Args)]
#[command(after_help = "Values:
  a=2  v=1,2,3,4          a number, or a vector
  x=x.npy                 a buffer or a struct, from NumPy
  x=data.npz:name         the same from an archive; without a name, the array called x
  x=zeros:1000            a new buffer; also ones:N, range:N and random:N, and shapes such as 48x64
  x=null                  a null pointer
  scratch=local:256       local memory for that many elements
  in=photo.png            a 2D image; zeros:WIDTHxHEIGHT is a blank one
  in=volume.npy           an image of any kind; also zeros:WIDTHxHEIGHTxDEPTH and so on
  s=linear,clamp-to-edge  a sampler

Examples:
  claret run saxpy.cl saxpy y=y.npy x=x.npy a=2 n=1000 --global 1000 --save y=out.npy
  claret run saxpy.cl saxpy y=zeros:1e6 x=random:1e6 a=2 n=1e6 --global 1e6 --repeat 100
  claret run blur.cl blur in=photo.png out=zeros:640x480 --global 640,480 --save out=soft.png")]
pub struct Run {
    /// An OpenCL C file
    file: PathBuf,
    /// The kernel's name
    kernel: String,
    /// A value for each of the kernel's parameters
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// The number of work-items on each axis
    #[arg(short, long, value_name = "N[,N[,N]]", value_parser = parse_extent)]
    global: Extent,
    /// The size of a work-group [default: the one that the kernel requires, or the driver's choice]
    #[arg(short, long, value_name = "N[,N[,N]]", value_parser = parse_extent)]
    local: Option<Extent>,
    /// Save a buffer as .npy, or an image as .npy or PNG
    #[arg(short, long, value_name = "NAME=FILE")]
    save: Vec<String>,
    /// Run this many more times, each on the same input, and report the median time
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    repeat: Option<u32>,
    /// The seed of `random:` buffers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How the kernel sees images [default: as the file's own calls say]
    #[arg(long, value_enum)]
    pixels: Option<Pixels>,
    #[command(flatten)]
    build: BuildOptions,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

fn has_extension(path: impl AsRef<Path>, wanted: &str) -> bool {
    let extension = path.as_ref().extension();
    extension.is_some_and(|end| end.eq_ignore_ascii_case(wanted))
}

fn parse_sizes(text: &str) -> Result<Vec<usize>> {
    let has_thousands = |part: &str| matches!(part.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9']);
    ensure!(
        !text.split(',').skip(1).any(has_thousands),
        "a comma separates axes; for one number, write {}",
        text.replace(',', "")
    );
    let is_hexadecimal = |part: &str| part.trim().starts_with("0x");
    let sides = text
        .split(',')
        .flat_map(|part| part.split(move |c| c == 'x' && !is_hexadecimal(part)));
    sides.map(parse_count).collect()
}

fn parse_extent(text: &str) -> Result<Extent> {
    let sizes = parse_sizes(text)?;
    ensure!(!sizes.contains(&0), "a size cannot be 0");
    Ok(Extent::try_from(&sizes[..])?)
}

#[derive(Serialize)]
struct Report<'a> {
    kernel: &'a str,
    device: &'a str,
    timing: Option<Timing>,
    /// What the kernel could write, and was not saved.
    outputs: Vec<View>,
}

#[derive(Serialize)]
struct Timing {
    runs: usize,
    median_seconds: f64,
    min_seconds: f64,
    max_seconds: f64,
}

impl Run {
    pub fn execute(self) -> Result<()> {
        let queue = self.device.queue()?;
        let (program, signatures) =
            signature::build(&queue, &self.build.builder(&self.file), &self.file)?;
        let Some(signature) = signatures
            .iter()
            .find(|signature| signature.name == self.kernel)
        else {
            let known: String = signatures
                .iter()
                .map(|signature| format!("\n  {signature}"))
                .collect();
            bail!(
                "{} has no kernel `{}`; it has {}{known}",
                self.file.display(),
                self.kernel,
                signatures.len()
            );
        };
        let kernel = program.kernel(&self.kernel)?;

        // Every argument is checked before any large file is read.
        let (plans, targets) = (self.plan(signature, &program.source()?))
            .map_err(|error| anyhow!("{error:#}\n  the kernel is {signature}"))?;
        let shape = self.shape(&kernel, &queue)?;
        let spinner = output::progress("loading".into());
        let load = |(plan, parameter): (Plan, &signature::Parameter)| {
            plan.load(&queue, parameter)
                .with_context(|| format!("`{}`", parameter.name))
        };
        let mut values = plans
            .into_iter()
            .zip(&signature.parameters)
            .map(load)
            .collect::<Result<Vec<_>>>()?;

        spinner.set_message(format!("running {}", self.kernel));
        let timing = self.launch(&queue, &kernel, shape, signature, &mut values)?;

        spinner.set_message("saving");
        let mut outputs = Vec::new();
        for (index, (value, parameter)) in values.iter().zip(&signature.parameters).enumerate() {
            if parameter.writes && !targets.iter().any(|target| target.parameter == index) {
                outputs.extend(value.view(&queue, parameter)?);
            }
        }
        save::save_all(&targets, |target, file| {
            values[target.parameter].save(&queue, target.extension, file)
        })?;
        drop(spinner);
        let report = Report {
            kernel: &self.kernel,
            device: queue.device().name(),
            timing,
            outputs,
        };
        self.format.print(&report, Report::describe)
    }

    fn plan(&self, signature: &Signature, source: &str) -> Result<(Vec<Plan>, Vec<Target>)> {
        let parameters = &signature.parameters;
        let find = |text: &'_ str, form: &str| -> Result<(usize, String)> {
            let (name, value) = text
                .split_once('=')
                .with_context(|| format!("`{text}` is not {form}"))?;
            let index = parameters
                .iter()
                .position(|parameter| parameter.name == name.trim());
            Ok((
                index.with_context(|| format!("there is no parameter `{name}`"))?,
                value.into(),
            ))
        };
        let mut texts = vec![None; parameters.len()];
        for argument in &self.arguments {
            let (index, text) = find(argument, "NAME=VALUE")?;
            ensure!(
                texts[index].replace(text).is_none(),
                "`{}` is given twice",
                parameters[index].name
            );
        }
        let missing = parameters
            .iter()
            .zip(&texts)
            .filter(|(_, text)| text.is_none());
        let missing = join(
            missing.map(|(parameter, _)| format!("`{}`", parameter.name)),
            ", ",
        );
        ensure!(missing.is_empty(), "no value is given for {missing}");

        let pixels = || self.pixels.map_or_else(|| Pixels::used_by(source), Ok);
        let saves = self.save.iter().map(|save| find(save, "NAME=FILE"));
        let saves = saves.collect::<Result<Vec<_>>>()?;
        let mut plans = Vec::new();
        for (parameter, text) in parameters.iter().zip(texts.iter().flatten()) {
            let to_png = (saves.iter())
                .any(|(index, path)| *index == plans.len() && has_extension(path, "png"));
            let plan = Plan::new(parameter, text, self.seed, pixels, to_png);
            plans.push(plan.with_context(|| format!("`{}={text}`", parameter.name))?);
        }
        let mut targets = Vec::new();
        for (save, (index, path)) in self.save.iter().zip(saves) {
            let target = Target::new(index, plans[index].extensions(), path.as_ref(), &targets);
            targets.push(target.with_context(|| format!("`--save {save}`"))?);
        }
        Ok((plans, targets))
    }

    fn shape(&self, kernel: &Kernel, queue: &Queue) -> Result<Shape> {
        let required = kernel.required_work_group_size(queue.device())?;
        let required = required.map(|sides| Extent::try_from(&sides[..self.global.len()]));
        let shape = Shape::items(self.global);
        Ok(self
            .local
            .or(required.transpose()?)
            .map_or(shape, |group| shape.group(group)))
    }

    fn launch(
        &self,
        queue: &Queue,
        kernel: &Kernel,
        shape: Shape,
        signature: &Signature,
        values: &mut [Value],
    ) -> Result<Option<Timing>> {
        let once = |values: &[Value]| -> Result<_> {
            let arguments = values.iter().zip(&signature.parameters);
            let arguments: Vec<_> = arguments
                .map(|(value, parameter)| value.argument(parameter))
                .collect();
            // SAFETY: the arguments have the parameters' types. What the kernel does with them is
            // the business of whoever asked to run it, as with any program of theirs.
            let event = queue.record(|queue| unsafe { kernel.launch(queue, shape, &arguments) })?;
            event.wait()?;
            Ok(event)
        };
        let Some(repeat) = self.repeat else {
            return once(values).map(|_| None);
        };
        let mut originals = Vec::new();
        for (value, parameter) in values.iter().zip(&signature.parameters) {
            originals.push(if parameter.writes && parameter.reads {
                value.snapshot(queue)?
            } else {
                None
            });
        }
        // Drivers compile and move memory on the first launch.
        once(values)?;
        let mut times = Vec::new();
        for _ in 0..repeat {
            for (value, original) in values.iter_mut().zip(&originals) {
                original
                    .iter()
                    .try_for_each(|original| value.restore(queue, original))?;
            }
            times.push(once(values)?.duration()?.as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        let runs = times.len();
        Ok(Some(Timing {
            runs,
            median_seconds: times[(runs - 1) / 2].midpoint(times[runs / 2]),
            min_seconds: times[0],
            max_seconds: times[runs - 1],
        }))
    }
}

impl Report<'_> {
    fn describe(&self) -> String {
        let mut text = String::new();
        for view in &self.outputs {
            let _ = writeln!(text, "{view}");
        }
        if let Some(timing) = &self.timing {
            let [median, min, max] = [
                timing.median_seconds,
                timing.min_seconds,
                timing.max_seconds,
            ]
            .map(output::time);
            let (kernel, device, runs) = (self.kernel, self.device, timing.runs);
            let _ = writeln!(
                text,
                "{kernel} on {device}: {BOLD}{median}{BOLD:#} (median of {runs} runs, {min} to {max})"
            );
        }
        text
    }
}
