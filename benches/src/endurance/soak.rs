//! Mixed work on eight threads of one context, for a long time.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use claret::{Buffer, Context, Pinned, Program, Queue, UserEvent};
use claret_algo::prelude::*;
use cpu_time::ProcessTime;

use super::usage::Usage;
use super::{SOURCE, add, report};
use crate::report::Outcome;
use crate::session::Session;

const THREADS: usize = 8;
/// After this many rounds a thread has done each kind of work at each length, with a new queue.
const CYCLE: usize = 8 * LENGTHS.len();
const LENGTHS: [usize; 5] = [1, 700, 9000, 70_001, 300_007];

/// A buffer that all threads add to, and what it should hold.
type Shared = Mutex<(Buffer<u32>, u32)>;

/// One tenth of the run.
struct Sample {
    /// Processor time, which other programs on the machine disturb least.
    seconds_each: f64,
    usage: Usage,
    pooled: i64,
}

pub fn run(session: &Session, name: &str) -> Result<()> {
    for seconds in session.options.sizes_or([600]) {
        let samples = soak(session, Duration::from_secs(seconds as u64) / 10)?;
        let (early, late) = (&samples[1], &samples[9]);
        for (suffix, outcome) in [
            ("early", Outcome::Seconds(early.seconds_each)),
            ("late", Outcome::Seconds(late.seconds_each)),
            ("pool", Outcome::GrowthBytes(late.pooled - early.pooled)),
        ] {
            report(session, &format!("{name}_{suffix}"), seconds, outcome)?;
        }
        late.usage.report(early.usage, session, name, seconds)?;
    }
    Ok(())
}

fn soak(session: &Session, tenth: Duration) -> Result<Vec<Sample>> {
    let context = Context::new(&session.target.device)?;
    let shared = Mutex::new((Queue::new(&context)?.zeroed(1)?, 0));
    let (rounds, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
    let cycle = || {
        let queue = Queue::new(&context)?;
        (0..CYCLE).try_for_each(|number| {
            rounds.fetch_add(1, Ordering::Relaxed);
            round(&queue, number, &shared)
        })
    };
    cycle()?;
    let work = || {
        while !stop.load(Ordering::Relaxed) {
            cycle()?;
        }
        anyhow::Ok(())
    };
    let sample = |_| {
        let (start, before) = (ProcessTime::now(), rounds.load(Ordering::Relaxed));
        thread::sleep(tenth);
        let done = rounds.load(Ordering::Relaxed) - before;
        let sample = Sample {
            seconds_each: start.elapsed().as_secs_f64() / done.max(1) as f64,
            usage: Usage::of(&session.target.device)?,
            pooled: context.pool().stats().idle_bytes as i64,
        };
        let measures = sample.usage.measures().into_iter();
        let sizes: Vec<_> = (measures.chain([("pool", Some(sample.pooled))]))
            .filter_map(|(measure, bytes)| Some(format!("{measure} {} MiB", bytes? >> 20)))
            .collect();
        eprintln!("{done} rounds; {}", sizes.join(", "));
        Ok(sample)
    };
    thread::scope(|scope| {
        let threads = [(); THREADS].map(|()| scope.spawn(work));
        let samples = (0..10).map(sample).collect();
        stop.store(true, Ordering::Relaxed);
        for thread in threads {
            thread.join().map_err(|_| anyhow!("a thread panicked"))??;
        }
        samples
    })
}

fn round(queue: &Queue, number: usize, shared: &Shared) -> Result<()> {
    let len = LENGTHS[number % LENGTHS.len()];
    let data: Vec<u32> = (0..len as u32).rev().collect();
    let mut x = queue.upload(&data)?;
    let top = len as u32 - 1;
    match number / LENGTHS.len() {
        0 => {
            add(queue, &mut x, 1)?;
            ensure!(queue.download(&x)?[0] == top + 1);
        }
        1 => {
            let odd = x.iter().filter(|x| (x & 1).eq(1)).collect(queue)?;
            ensure!(odd.len(queue)? == len / 2);
        }
        2 => {
            x.sort(queue)?;
            ensure!(queue.map(&x)?[len - 1] == top);
        }
        3 => {
            let read = queue.read_async(&x, Pinned::zeroed(queue.context(), len)?)?;
            ensure!(*pollster::block_on(read)? == *data);
        }
        4 => ensure!(queue.read_owned(x, vec![0; len])?.wait()?.1 == data),
        5 => {
            let go = UserEvent::new(queue.context())?;
            let held = queue.after([go.event()]);
            let added = held.record(|queue| add(queue, &mut x, 1))?;
            added.on_end(move |_| drop(x))?;
            go.complete()?;
            added.wait()?;
        }
        6 => {
            let mut shared = shared.lock().map_err(|_| anyhow!("a thread panicked"))?;
            add(queue, &mut shared.0, 1)?;
            shared.1 += 1;
            ensure!(queue.download(&shared.0)? == [shared.1]);
        }
        _ => {
            let builder = Program::builder().text("add.cl", SOURCE).shared();
            let kernel = builder.build(queue.context())?.kernel("add")?;
            // SAFETY: there is an item for each element.
            unsafe { kernel.launch(queue, len, (&mut x, 2u32)) }?;
            ensure!(queue.download(&x.slice(..1)?)? == [top + 2]);
        }
    }
    Ok(())
}
