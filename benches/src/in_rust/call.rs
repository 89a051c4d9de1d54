//! Many calls in a row of a kernel in Rust, beside the same through `kernels!`.

use anyhow::Result;
use claret::{Buffer, Context, Queue};
use claret_kernel::prelude::*;

use crate::options::Who;
use crate::race::{Pace, Race};
use crate::report::Unit;
use crate::session::Session;
use crate::trial::{Steps, ensure_same};

const CALLS: usize = 2000;
const ITEMS: usize = 256;

claret::kernels! {
    unsafe extern source("kernel void in_c(global uint *y, global const uint *x, uint by) {
        y[get_global_id(0)] = x[get_global_id(0)] + by;
    }") {
        safe fn in_c(y: &mut [u32], x: &[u32], by: u32) where items = y.len(), x.len() >= y.len();
    }
}

#[kernel]
fn proved(item: Item, #[each] y: &mut u32, x: &[u32], by: u32) {
    *y = x[item.id()] + by;
}

/// The index comes from a buffer, so each launch has a report to read.
#[kernel]
fn checked(item: Item, #[each] y: &mut u32, x: &[u32], by: u32) {
    *y = x[x[item.id()] as usize] + by;
}

type Call = fn(&Queue, &mut Buffer<u32>, &Buffer<u32>) -> claret::Result<()>;

pub fn run(session: &Session, name: &str) -> Result<()> {
    let queue = &Queue::new(&Context::new(&session.target.device)?)?;
    let x = &queue.upload(&Vec::from_iter(0..ITEMS as u32))?;
    let trial = |call: Call| {
        Ok(Steps::new(
            queue.zeroed(ITEMS)?,
            move |y| {
                (0..CALLS).try_for_each(|_| call(queue, y, x))?;
                Ok(queue.finish()?)
            },
            move |y| ensure_same(&queue.download(y)?, &Vec::from_iter(1..=ITEMS as u32)),
        ))
    };
    let mut race = Race::new(session, name, CALLS, Unit::TimeEach);
    race.enter(Who::Claret, || trial(|queue, y, x| proved(queue, y, x, 1)));
    race.enter_variant(Who::Claret, "checked", || {
        trial(|queue, y, x| checked(queue, y, x, 1))
    });
    race.enter(Who::OpenclC, || trial(|queue, y, x| in_c(queue, y, x, 1)));
    race.run(Pace::CLOSE)
}
