//! The time that a bench's traffic takes at the speed of claret's plain sum and copy.

use std::time::Instant;

use anyhow::{Result, ensure};
use claret::{Buffer, Queue, Slice};
use claret_algo::prelude::*;

use crate::trial::Trial;

pub struct Limit<'a> {
    queue: &'a Queue,
    input: &'a Slice<f32>,
    copy: Buffer<f32>,
    sums: usize,
    copies: usize,
}

impl<'a> Limit<'a> {
    /// Each write is a copy, which has one of the reads too.
    pub fn new(
        queue: &'a Queue,
        input: &'a Slice<f32>,
        reads: usize,
        writes: usize,
    ) -> Result<Self> {
        let copy = queue.duplicate(input)?;
        Ok(Self {
            queue,
            input,
            copy,
            sums: reads - writes,
            copies: writes,
        })
    }
}

impl Trial for Limit<'_> {
    fn time(&mut self, calls: usize) -> Result<Vec<f64>> {
        let time_one = |_| {
            let start = Instant::now();
            for _ in 0..self.sums {
                self.input.iter().reduce_on_device(self.queue, op::Sum)?;
            }
            for _ in 0..self.copies {
                self.input.iter().collect_into(self.queue, &mut self.copy)?;
            }
            self.queue.finish()?;
            Ok(start.elapsed().as_secs_f64())
        };
        (0..calls).map(time_one).collect()
    }

    fn check(&mut self) -> Result<()> {
        ensure!(
            self.copy.iter().equal(self.queue, self.input)?,
            "the copy differs"
        );
        Ok(())
    }
}
