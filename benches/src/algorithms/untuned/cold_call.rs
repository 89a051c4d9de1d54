//! The first call of each algorithm, in a new process whose caches are all empty.

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use claret::{Buffer, Queue};
use claret_algo::prelude::*;
use rayon::prelude::*;

use crate::options::Who;
use crate::report::{Figure, Outcome, Row, Unit};
use crate::session::Session;

const LEN: u32 = 1 << 20;

/// Floats, the numbers from 0 in order, offsets and an output.
struct Data {
    x: Buffer<f32>,
    n: Buffer<u32>,
    offsets: Buffer<u32>,
    out: Buffer<f32>,
}

type Call = fn(&Queue, &mut Data) -> claret::Result<()>;

macro_rules! calls {
    (|$queue:ident, $data:ident| $($name:ident: $call:expr,)*) => {
        &[$((stringify!($name), |$queue, #[allow(unused_variables)] $data| $call.map(drop)),)*]
    };
}

const CALLS: &[(&str, Call)] = calls! { |q, d|
    copy: d.x.iter().collect(q),
    sum: d.x.iter().sum(q),
    integer_sum: d.n.iter().map(|n| n & 1).sum(q),
    argmin: d.x.iter().position_min(q),
    find: d.x.iter().find(q, |x| x.gt(5.0)),
    scan: d.x.iter().scan(q, op::Sum),
    filter: d.x.iter().filter(|x| x.gt(5.0)).collect(q),
    unique: d.x.iter().unique().collect(q),
    reverse: d.out.reverse(q),
    gather: d.n.iter().gather(&d.x).collect(q),
    scatter: d.n.iter().zip(&d.x).scatter(q, &mut d.out),
    scatter_add: d.n.iter().zip(&d.x).scatter_add(q, &mut d.out),
    histogram: d.x.iter().histogram(q, 0.1..777.7, 100),
    weighted_histogram: d.x.iter().weighted_histogram(q, &d.x, 0.1..777.7, 100),
    reduce_by_key: d.x.iter().reduce_by_key(q, &d.n, op::Sum),
    scan_by_key: d.x.iter().scan_by_key(q, &d.n, op::Sum),
    reduce_by_segment: d.x.iter().reduce_by_segment(q, &d.offsets, op::Sum),
    scan_by_segment: d.x.iter().scan_by_segment(q, &d.offsets, op::Sum),
    flat_map: d.n.iter().flat_map(q, |n| n & 1, |n, k| n + k)?.collect(q),
    random: Random::new(1).normal::<f32>(LEN as usize).collect(q),
    merge: d.n.merge(q, &d.n),
    union: d.n.union(q, &d.n),
    lower_bounds: d.n.lower_bounds::<u32>(q, &d.n),
    sort: d.x.sort(q),
    sort_pairs: d.n.sort_pairs(q, &mut d.x),
    sort_by: d.x.sort_by(q, |a, b| a.gt(b)),
    sort_by_segment: d.x.sort_by_segment(q, &d.offsets),
};

pub fn run(session: &Session, name: &str) -> Result<()> {
    if !session.wants(Who::Claret) {
        return Ok(());
    }
    // The first process of all would also read the compiler from the disk.
    in_new_process("copy")?;
    // A build takes one core, so a machine with many times several at once.
    let at_once = rayon::current_num_threads().div_ceil(3);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(at_once)
        .build()?;
    let time = |(call, _): &(&str, Call)| {
        in_new_process(call).map_or_else(Outcome::from, Outcome::Seconds)
    };
    let outcomes: Vec<_> = pool.install(|| CALLS.par_iter().map(time).collect());
    for ((call, _), outcome) in CALLS.iter().zip(outcomes) {
        session.report.borrow_mut().add(&Row {
            bench: &format!("{name}_{call}"),
            size: LEN as usize,
            unit: Unit::Time,
            figures: vec![Figure {
                who: Who::Claret,
                variant: None,
                outcome,
            }],
        })?;
    }
    Ok(())
}

fn in_new_process(call: &str) -> Result<f64> {
    let empty = tempfile::tempdir()?;
    let output = Command::new(std::env::current_exe()?)
        .args(["--cold-call", call])
        .env("CLARET_CACHE", "off")
        .env("CUDA_CACHE_DISABLE", "1")
        .env("MESA_SHADER_CACHE_DISABLE", "true")
        .env("POCL_CACHE_DIR", empty.path())
        .output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(String::from_utf8(output.stdout)?.trim().parse()?)
}

/// Makes one call, and prints the seconds that it took.
pub fn serve(name: &str) -> Result<()> {
    let call = CALLS.iter().find(|(listed, _)| *listed == name);
    let (_, call) = call.with_context(|| format!("there is no call `{name}`"))?;
    let queue = Queue::best()?;
    let floats = Vec::from_iter((0..LEN).map(|n| n as f32));
    let mut data = Data {
        x: queue.upload(&floats)?,
        n: queue.upload(&Vec::from_iter(0..LEN))?,
        offsets: queue.upload(&[0, 5, LEN])?,
        out: queue.upload(&floats)?,
    };
    queue.finish()?;
    let start = Instant::now();
    call(&queue, &mut data)?;
    queue.finish()?;
    println!("{}", start.elapsed().as_secs_f64());
    Ok(())
}
