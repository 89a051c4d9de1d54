//! Kernels in safe Rust beside the same in unchecked OpenCL C. Both must give the bits that the
//! Rust gives on the host.

mod call;
mod kernels;
mod on_host;

use anyhow::Result;
use claret::info::FpConfig;
use claret::vector::Float4;
use claret::{Access, Argument, Buffer, Context, Element, Program, Queue, Shape};

use crate::Bench;
use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::{Steps, ensure_same};

pub fn benches() -> Vec<Bench> {
    type Run = fn(&Contest<'_>) -> Result<()>;
    let all: [(&'static str, Run); 8] = [
        ("saxpy", saxpy),
        ("stencil", stencil),
        ("nbody", nbody),
        ("naive_matmul", naive_matmul),
        ("sparse", sparse),
        ("transpose", transpose),
        ("mandelbrot", mandelbrot),
        ("hash", hash),
    ];
    let bench = |(kernel, run): (&'static str, Run)| {
        Bench::new("kernels", format!("rust_{kernel}"), move |session, name| {
            let queue = Queue::new(&Context::new(&session.target.device)?)?;
            run(&Contest {
                session,
                name,
                kernel,
                queue,
            })
        })
    };
    let costs = [
        Bench::new("kernels", "rust_call", call::run),
        Bench::new("kernels", "rust_on_host_saxpy", on_host::saxpy),
        Bench::new("kernels", "rust_on_host_stencil", on_host::stencil),
        Bench::new("kernels", "rust_on_host_mandelbrot", on_host::mandelbrot),
    ];
    all.into_iter().map(bench).chain(costs).collect()
}

struct Contest<'a> {
    session: &'a Session,
    name: &'a str,
    kernel: &'static str,
    queue: Queue,
}

impl Contest<'_> {
    fn size(&self, on_gpu: usize, on_cpu: usize) -> usize {
        if self.queue.device().is_cpu() {
            on_cpu
        } else {
            on_gpu
        }
    }

    fn floats(&self, len: usize) -> Result<(Vec<f32>, Buffer<f32>)> {
        let floats: Vec<_> = (0..len as u32)
            .map(|at| (at.wrapping_mul(0x9e37_79b9) >> 24) as f32 / 64.0)
            .collect();
        let buffer = self.queue.upload(&floats)?;
        Ok((floats, buffer))
    }

    /// The C runs with the driver's own groups, and with each of `groups`. Its first parameter is
    /// the output, and `inputs` are the rest.
    fn run<T: Element + PartialEq + std::fmt::Debug>(
        &self,
        expected: &[T],
        in_rust: impl Fn(&Queue, &mut Buffer<T>) -> claret::Result<()>,
        items: [usize; 2],
        groups: &[(&'static str, [usize; 2])],
        inputs: &[Argument<'_>],
    ) -> Result<()> {
        let queue = &self.queue;
        let is_exact =
            (queue.device().single_fp_config()?).contains(FpConfig::CORRECTLY_ROUNDED_DIVIDE_SQRT);
        let options = is_exact.then_some("-cl-fp32-correctly-rounded-divide-sqrt");
        let program = Program::builder().text("by_hand.cl", include_str!("by_hand.cl"));
        let program = options
            .into_iter()
            .fold(program, |program, option| program.option(option));
        let kernel = &program.build(queue.context())?.kernel(self.kernel)?;
        let in_c = |shape: Shape| {
            move |queue: &Queue, output: &mut Buffer<T>| {
                let arguments = [&[Argument::slice(output, Access::Write)], inputs].concat();
                // SAFETY: each bench passes its kernel's arguments, with the lengths that it needs.
                unsafe { kernel.launch(queue, shape, arguments) }
            }
        };
        let mut race = Race::new(self.session, self.name, expected.len(), Unit::Time);
        race.enter(Who::Claret, || trial(queue, expected, &in_rust));
        if kernel.required_work_group_size(queue.device())?.is_none() {
            race.enter_variant(Who::OpenclC, "driver's groups", || {
                trial(queue, expected, in_c(Shape::items(items)))
            });
        }
        for &(variant, group) in groups {
            race.enter_variant(Who::OpenclC, variant, || {
                trial(queue, expected, in_c(Shape::items(items).group(group)))
            });
        }
        race.run(Pace::CLOSE)
    }
}

fn trial<'a, T: Element + PartialEq + std::fmt::Debug>(
    queue: &'a Queue,
    expected: &'a [T],
    launch: impl Fn(&Queue, &mut Buffer<T>) -> claret::Result<()> + Copy + 'a,
) -> Result<Steps<'a, Buffer<T>>> {
    Ok(Steps::new(
        queue.zeroed(expected.len())?,
        move |output| Ok(launch(queue, output).and_then(|()| queue.finish())?),
        move |output| {
            queue.fill(output, T::zeroed())?;
            launch(queue, output)?;
            ensure_same(&queue.download(output)?, expected)
        },
    ))
}

const IN_A_ROW: &[(&str, [usize; 2])] = &[("256", [256, 1])];
const IN_A_PLANE: &[(&str, [usize; 2])] = &[("256", [256, 1]), ("32 x 8", [32, 8])];

fn read<T: Element>(buffer: &Buffer<T>) -> Argument<'_> {
    Argument::slice(buffer, Access::Read)
}

fn on_host<T: Element>(
    len: usize,
    run: impl FnOnce(&mut [T]) -> claret::Result<()>,
) -> Result<Vec<T>> {
    let mut output = vec![T::zeroed(); len];
    run(&mut output)?;
    Ok(output)
}

fn saxpy(contest: &Contest<'_>) -> Result<()> {
    let n = contest.size(1 << 26, 1 << 22);
    let (host, x) = contest.floats(n)?;
    let expected = on_host(n, |y| kernels::saxpy::on_host(y, &host, 2.0))?;
    contest.run(
        &expected,
        |queue, y| kernels::saxpy(queue, y, &x, 2.0),
        [n, 1],
        IN_A_ROW,
        &[read(&x), Argument::value(&2.0f32)],
    )
}

fn stencil(contest: &Contest<'_>) -> Result<()> {
    let n = contest.size(8192, 2048);
    let (host, x) = contest.floats(n * n)?;
    let expected = on_host(n * n, |y| kernels::stencil::on_host(y, &host, n))?;
    contest.run(
        &expected,
        |queue, y| kernels::stencil(queue, y, &x, n),
        [n, n],
        IN_A_PLANE,
        &[read(&x), Argument::value(&(n as i32))],
    )
}

fn nbody(contest: &Contest<'_>) -> Result<()> {
    let (n, sources) = (contest.size(1 << 18, 1 << 11), 512);
    let host = contest.floats(4 * n)?.0;
    let host: Vec<_> = host
        .chunks(4)
        .map(|it| Float4::new(it[0], it[1], it[2], it[3]))
        .collect();
    let expected = on_host(n, |pull| {
        kernels::nbody::on_host(pull, &host, &host[..sources])
    })?;
    let x = contest.queue.upload(&host)?;
    let in_rust =
        |queue: &Queue, pull: &mut Buffer<_>| kernels::nbody(queue, pull, &x, &x.slice(..sources)?);
    contest.run(
        &expected,
        in_rust,
        [n, 1],
        IN_A_ROW,
        &[read(&x), Argument::value(&(sources as i32))],
    )
}

fn naive_matmul(contest: &Contest<'_>) -> Result<()> {
    let n = contest.size(1024, 256);
    let ((host, a), (_, b)) = (contest.floats(n * n)?, contest.floats(n * n)?);
    let expected = on_host(n * n, |c| {
        kernels::naive_matmul::on_host(c, &host, &host, n)
    })?;
    let side = n as i32;
    contest.run(
        &expected,
        |queue, c| kernels::naive_matmul(queue, c, &a, &b, n),
        [n, n],
        IN_A_PLANE,
        &[read(&a), read(&b), Argument::value(&side)],
    )
}

/// Five entries in each row, as for a grid that wraps round.
fn sparse(contest: &Contest<'_>) -> Result<()> {
    let (side, queue) = (contest.size(4096, 1024) as u32, &contest.queue);
    let n = side * side;
    let starts: Vec<_> = (0..=n).map(|row| 5 * row).collect();
    let columns: Vec<_> = (0..n)
        .flat_map(|row| [n - side, n - 1, 0, 1, side].map(|step| (row + step) % n))
        .collect();
    let n = n as usize;
    let (entries, x) = (contest.floats(5 * n)?, contest.floats(n)?);
    let expected = on_host(n, |y| {
        kernels::sparse::on_host(y, &starts, &columns, &entries.0, &x.0)
    })?;
    let (starts, columns, entries, x) = (
        queue.upload(&starts)?,
        queue.upload(&columns)?,
        entries.1,
        x.1,
    );
    let in_rust = |queue: &Queue, y: &mut Buffer<_>| {
        kernels::sparse(queue, y, &starts, &columns, &entries, &x)
    };
    contest.run(
        &expected,
        in_rust,
        [n, 1],
        IN_A_ROW,
        &[read(&starts), read(&columns), read(&entries), read(&x)],
    )
}

fn transpose(contest: &Contest<'_>) -> Result<()> {
    let n = contest.size(8192, 2048);
    let (host, x) = contest.floats(n * n)?;
    let expected: Vec<_> = (0..n * n).map(|at| host[at % n * n + at / n]).collect();
    contest.run(
        &expected,
        |queue, y| kernels::transpose(queue, y, &x, n),
        [n, n / 4],
        &IN_A_PLANE[1..],
        &[read(&x), Argument::value(&(n as i32))],
    )
}

fn mandelbrot(contest: &Contest<'_>) -> Result<()> {
    let n = contest.size(4096, 512);
    let (side, step) = (n as i32, 3.0 / n as f32);
    let expected = on_host(n * n, |steps| kernels::mandelbrot::on_host(steps, n, step))?;
    contest.run(
        &expected,
        |queue, steps| kernels::mandelbrot(queue, steps, n, step),
        [n, n],
        IN_A_PLANE,
        &[Argument::value(&side), Argument::value(&step)],
    )
}

fn hash(contest: &Contest<'_>) -> Result<()> {
    let n = contest.size(1 << 23, 1 << 17);
    let expected = on_host(n, kernels::hash::on_host)?;
    contest.run(
        &expected,
        |queue, digests| kernels::hash(queue, digests),
        [n, 1],
        IN_A_ROW,
        &[],
    )
}
