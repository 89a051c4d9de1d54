//! Whether time and memory stay in proportion, over a long run and with many live objects.

mod scaling;
mod soak;
mod usage;

use anyhow::Result;

use crate::Bench;
use crate::options::Who;
use crate::report::{Figure, Outcome, Row, Unit};
use crate::session::Session;

const SOURCE: &str =
    "kernel void add(global uint *x, uint value) { x[get_global_id(0)] += value; }";

claret::kernels! {
    unsafe extern source(SOURCE) {
        safe fn add(x: &mut [u32], value: u32) where items = x.len();
    }
}

pub fn benches() -> Vec<Bench> {
    vec![
        Bench::new("endurance", "buffers", scaling::buffers),
        Bench::new("endurance", "queues", scaling::queues),
        Bench::new("endurance", "programs", scaling::programs),
        Bench::new("endurance", "events", scaling::events),
        Bench::new("endurance", "soak", soak::run),
    ]
}

fn report(session: &Session, bench: &str, size: usize, outcome: Outcome) -> Result<()> {
    let figures = vec![Figure {
        who: Who::Claret,
        variant: None,
        outcome,
    }];
    session.report.borrow_mut().add(&Row {
        bench,
        size,
        unit: Unit::Time,
        figures,
    })
}
