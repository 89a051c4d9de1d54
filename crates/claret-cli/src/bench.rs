//! `claret bench`.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use claret::{Buffer, Context, Program, Queue, Shape};
use claret_algo::prelude::*;
use indicatif::ProgressBar;
use serde::Serialize;

use crate::options::DeviceChoice;
use crate::output::{self, BOLD, Format};

/// How long each measurement is repeated for.
const EFFORT: Duration = Duration::from_millis(250);

/// Measure a device's latency, bandwidth, arithmetic and algorithms
#[derive(clap::Args)]
#[command(after_help = "Examples:
  claret bench
  claret bench --device cpu --mebibytes 16 --json")]
pub struct Bench {
    /// The size of each buffer [default: 256 on a discrete GPU, and otherwise 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    mebibytes: Option<u16>,
    #[command(flatten)]
    device: DeviceChoice,
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Report {
    device: String,
    buffer_bytes: u64,
    results: Vec<Measurement>,
}

#[derive(Serialize)]
struct Measurement {
    name: String,
    value: f64,
    unit: &'static str,
}

impl Bench {
    pub fn execute(self) -> Result<()> {
        let device = self.device.selector().best()?;
        let usual: u64 = if device.shares_host_memory() {
            64 << 20
        } else {
            256 << 20
        };
        let buffer_bytes = match self.mebibytes {
            Some(count) => u64::from(count) << 20,
            None => {
                usual
                    .min(device.max_alloc_size())
                    .min(device.global_mem_size() / 8)
                    >> 20
                    << 20
            }
        };
        let mut run = Stopwatch {
            queue: Queue::new(&Context::new(&device)?)?,
            spinner: output::progress("building".into()),
            results: Vec::new(),
        };
        let len = usize::try_from(buffer_bytes)? / size_of::<u32>();
        let program = run.build("float")?;
        run.latency(&program)?;
        run.bandwidth(&program, len)?;
        run.arithmetic("float", 4, device.native_vector_width_float().unwrap_or(1))?;
        if device.has_f64() {
            run.arithmetic(
                "double",
                8,
                device.native_vector_width_double().unwrap_or(1),
            )?;
        }
        if device.version() >= claret::Version::V1_2 {
            run.algorithms(len)?;
        }
        run.spinner.finish_and_clear();
        let report = Report {
            device: device.name().into(),
            buffer_bytes,
            results: run.results,
        };
        self.format.print(&report, Report::describe)
    }
}

impl Report {
    fn describe(&self) -> String {
        let row = |result: &Measurement| {
            [
                result.name.clone(),
                format!("{:10.2}", result.value),
                result.unit.into(),
            ]
        };
        let table = output::table(2, 3, &self.results.iter().map(row).collect::<Vec<_>>());
        let size = output::bytes(self.buffer_bytes);
        format!(
            "{BOLD}{}{BOLD:#}, with buffers of {size}\n{table}",
            self.device
        )
    }
}

struct Stopwatch {
    queue: Queue,
    spinner: ProgressBar,
    results: Vec<Measurement>,
}

impl Stopwatch {
    /// The median seconds from the call of `work` to the end of its commands, after a warm-up.
    fn time(&self, name: &str, mut work: impl FnMut() -> claret::Result<()>) -> Result<f64> {
        self.spinner.set_message(name.to_owned());
        let mut once = || -> Result<Duration> {
            let start = Instant::now();
            work().and_then(|()| self.queue.finish())?;
            Ok(start.elapsed())
        };
        once()?;
        let (start, mut times) = (Instant::now(), Vec::new());
        while times.len() < 3 || start.elapsed() < EFFORT {
            times.push(once()?);
        }
        times.sort();
        Ok(times[times.len() / 2].as_secs_f64())
    }

    /// Notes how many thousand millions of `amount` the `work` gets through in a second.
    fn rate(
        &mut self,
        name: &str,
        amount: f64,
        unit: &'static str,
        work: impl FnMut() -> claret::Result<()>,
    ) -> Result<()> {
        let value = amount / self.time(name, work)? / 1e9;
        self.results.push(Measurement {
            name: name.into(),
            value,
            unit,
        });
        Ok(())
    }

    fn build(&self, element: &str) -> claret::Result<Program> {
        let builder = Program::builder().text("bench.cl", include_str!("bench.cl"));
        builder.define("T", element).build(self.queue.context())
    }

    fn latency(&mut self, program: &Program) -> Result<()> {
        let (queue, idle) = (self.queue.clone(), program.kernel("idle")?);
        let mut unused = queue.zeroed::<u32>(1)?;
        for (name, count) in [("launch and wait", 1), ("launch, in a batch", 1000)] {
            // SAFETY: the kernel does nothing.
            let batch =
                || (0..count).try_for_each(|_| unsafe { idle.launch(&queue, 1, (&mut unused,)) });
            let value = self.time(name, batch)? * 1e6 / f64::from(count);
            self.results.push(Measurement {
                name: name.into(),
                value,
                unit: "µs",
            });
        }
        Ok(())
    }

    fn bandwidth(&mut self, program: &Program, len: usize) -> Result<()> {
        let (queue, copy) = (self.queue.clone(), program.kernel("copy")?);
        let (mut source, mut target) = (queue.zeroed::<u32>(len)?, queue.zeroed::<u32>(len)?);
        let (mut host, bytes) = (vec![7u32; len], 4.0 * len as f64);
        self.rate("host to device", bytes, "GB/s", || {
            queue.write(&mut source, &host)
        })?;
        // SAFETY: each item copies four of the `len` numbers.
        let launch = || unsafe { copy.launch(&queue, len / 4, (&mut target, &source)) };
        self.rate("device memory", 2.0 * bytes, "GB/s", launch)?;
        host.fill(0);
        self.rate("device to host", bytes, "GB/s", || {
            queue.read(&target, &mut host)
        })?;
        ensure!(
            host.iter().all(|&number| number == 7),
            "the device copied wrongly"
        );
        Ok(())
    }

    fn arithmetic(&mut self, scalar: &str, size: usize, native_lanes: u32) -> Result<()> {
        let (queue, lanes) = (
            self.queue.clone(),
            native_lanes.clamp(1, 16).next_power_of_two(),
        );
        let element = if lanes > 1 {
            format!("{scalar}{lanes}")
        } else {
            scalar.into()
        };
        let kernel = self.build(&element)?.kernel("multiply_add")?;
        let (per_unit, rounds) = if queue.device().is_gpu() {
            (32768, 128u32)
        } else {
            (4096, 256)
        };
        let items = queue.device().compute_units() as usize * per_unit;
        let mut values = queue.zeroed::<u8>(items * lanes as usize * size)?;
        let operations = items as f64 * f64::from(lanes * rounds) * 128.0;
        // On a CPU, the wide vectors of a larger group would not stay in the cache.
        let most = kernel.max_work_group_size(queue.device())?.clamp(1, 128);
        let shape = Shape::items(items).group(1usize << most.ilog2());
        // SAFETY: each item has one element of its own.
        let launch = || unsafe { kernel.launch(&queue, shape, (&mut values, rounds)) };
        self.rate(
            &format!("{scalar} multiply-add"),
            operations,
            "GFLOP/s",
            launch,
        )
    }

    fn algorithms(&mut self, len: usize) -> Result<()> {
        let (queue, count, unit) = (&self.queue.clone(), len as f64, "G elements/s");
        let keys: Buffer<u32> = Random::new(0).uniform::<u32>(len).collect(queue)?;
        let mut out = queue.zeroed::<u32>(len)?;
        self.rate("sum", count, unit, || {
            keys.iter().wrapping_sum(queue).map(drop)
        })?;
        self.rate("scan", count, unit, || {
            keys.iter().scan_into(queue, &mut out, op::Sum)
        })?;
        self.rate("filter", count, unit, || {
            keys.iter()
                .filter(|key| (key & 1).eq(0))
                .collect_into(queue, &mut out)
                .map(drop)
        })?;
        // Sorted keys would be an easier job, so each sort starts from a copy.
        self.rate("copy and sort", count, unit, || {
            queue.copy(&mut out, &keys).and_then(|()| out.sort(queue))
        })?;
        ensure!(
            queue.download(&out)?.is_sorted(),
            "the device sorted wrongly"
        );
        Ok(())
    }
}
