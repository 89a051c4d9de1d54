//! The usual number of live objects, and ten times as many.

use std::time::Instant;

use anyhow::{Result, ensure};
use claret::{Context, Event, Program, Queue, UserEvent};

use super::usage::Usage;
use super::{SOURCE, add, report};
use crate::report::Outcome;
use crate::session::Session;

/// `work` makes that many objects, calls its last argument while all are alive, and drops them.
fn compare(
    session: &Session,
    name: &str,
    usual: usize,
    work: impl Fn(&Queue, usize, &mut dyn FnMut()) -> Result<()>,
) -> Result<()> {
    let queue = Queue::new(&Context::new(&session.target.device)?)?;
    let usage = || Usage::of(queue.device());
    work(&queue, 1, &mut || {})?;
    for count in session.options.sizes_or([usual, 10 * usual]) {
        let (before, mut peak, mut least) = (usage()?, usage(), f64::MAX);
        work(&queue, count, &mut || peak = usage())?;
        for _ in 0..3 {
            queue.context().pool().clear();
            let start = Instant::now();
            work(&queue, count, &mut || {})?;
            least = least.min(start.elapsed().as_secs_f64());
        }
        queue.context().pool().clear();
        report(session, name, count, Outcome::Seconds(least))?;
        peak?.report(before, session, name, count)?;
    }
    Ok(())
}

pub fn buffers(session: &Session, name: &str) -> Result<()> {
    compare(session, name, 2000, |queue, count, at_peak| {
        let mut buffers = Vec::new();
        for index in 0..count {
            buffers.push(queue.filled(index as u32, 256 + index % 256)?);
            if index % 100 == 0 {
                queue.finish()?;
            }
        }
        at_peak();
        for (index, buffer) in buffers.iter().enumerate() {
            ensure!(queue.download(&buffer.slice(..1)?)? == [index as u32]);
        }
        Ok(())
    })
}

/// Every queue reads one buffer and then writes another, so each must follow the one before.
pub fn queues(session: &Session, name: &str) -> Result<()> {
    compare(session, name, 30, |first, count, at_peak| {
        let (shared, mut total) = (first.filled(1u32, 64)?, first.zeroed(1)?);
        let mut queues = Vec::new();
        for _ in 0..count {
            let queue = Queue::new(first.context())?;
            add(&queue, &mut total, 1)?;
            queues.push((queue.duplicate(&shared)?, queue));
        }
        at_peak();
        ensure!(first.download(&total)? == [count as u32]);
        Ok(queues.iter().try_for_each(|(_, queue)| queue.finish())?)
    })
}

/// All but the first come from the cache.
pub fn programs(session: &Session, name: &str) -> Result<()> {
    compare(session, name, 10, |queue, count, at_peak| {
        let builder = Program::builder().text("add.cl", SOURCE);
        let kernel = |_| builder.build(queue.context())?.kernel("add");
        let kernels = (0..count).map(kernel).collect::<Result<Vec<_>, _>>()?;
        let mut total = queue.zeroed::<u32>(1)?;
        for kernel in &kernels {
            // SAFETY: the one item writes the one element.
            unsafe { kernel.launch(queue, 1, (&mut total, 1u32)) }?;
        }
        ensure!(queue.download(&total)? == [count as u32]);
        at_peak();
        Ok(())
    })
}

/// Launches that are all held back, each with an event and a callback.
pub fn events(session: &Session, name: &str) -> Result<()> {
    compare(session, name, 2000, |queue, count, at_peak| {
        let (go, mut total) = (UserEvent::new(queue.context())?, queue.zeroed(1)?);
        queue.after([go.event()]).barrier()?;
        let mut events = Vec::new();
        for _ in 0..count {
            let added = queue.record(|queue| add(queue, &mut total, 1))?;
            added.on_end(drop)?;
            events.push(added);
        }
        at_peak();
        go.complete()?;
        Event::wait_all(&events)?;
        ensure!(queue.download(&total)? == [count as u32]);
        Ok(())
    })
}
