//! A graph search: breadth-first, a level at a time, with no OpenCL C and no `unsafe`.
//!
//! Each step works on the frontier's edges, not its nodes, so one node with many edges stalls nothing.

use std::collections::VecDeque;

use claret::{Buffer, Queue, Slice};
use claret_algo::prelude::*;

const UNREACHED: u32 = u32::MAX;

/// A graph in compressed rows: node `n` leads to `targets[offsets[n]..offsets[n + 1]]`.
struct Graph {
    offsets: Buffer<u32>,
    targets: Buffer<u32>,
}

impl Graph {
    fn upload(queue: &Queue, neighbours: &[Vec<u32>]) -> claret::Result<Self> {
        let mut offsets = vec![0];
        for list in neighbours {
            offsets.push(offsets[offsets.len() - 1] + list.len() as u32);
        }
        Ok(Self {
            offsets: queue.upload(&offsets)?,
            targets: queue.upload(&neighbours.concat())?,
        })
    }

    /// Where each edge that leaves `nodes` leads, repeats included.
    fn follow(&self, queue: &Queue, nodes: &Slice<u32>) -> claret::Result<Buffer<u32>> {
        let starts = nodes.iter().gather(&self.offsets);
        let ends = nodes.iter().map(|node| node + 1).gather(&self.offsets);
        let spans = starts.zip(ends);
        let edges = spans.flat_map(queue, |(start, end)| end - start, |(start, _), k| start + k)?;
        edges.gather(&self.targets).collect(queue)
    }

    /// The fewest edges from `source` to each node.
    fn distances(&self, queue: &Queue, source: u32) -> claret::Result<Buffer<u32>> {
        let mut distances = queue.filled(UNREACHED, self.offsets.len() - 1)?;
        let mut frontier = queue.upload(&[source])?;
        let mut level = 0u32;
        while !frontier.is_empty() {
            frontier
                .iter()
                .map(|node| (node, Expr::from(level)))
                .scatter(queue, &mut distances)?;
            let mut found = self.follow(queue, &frontier)?;
            found.sort(queue)?;
            let fresh = found.iter().zip(found.iter().gather(&distances)).unique();
            frontier = fresh
                .filter(|(_, distance)| distance.eq(UNREACHED))
                .map(|(node, _)| node)
                .collect(queue)?
                .into_buffer(queue)?;
            level += 1;
        }
        Ok(distances)
    }
}

fn distances_serially(neighbours: &[Vec<u32>], source: u32) -> Vec<u32> {
    let mut distances = vec![UNREACHED; neighbours.len()];
    distances[source as usize] = 0;
    let mut waiting = VecDeque::from([source as usize]);
    while let Some(node) = waiting.pop_front() {
        for next in neighbours[node].iter().map(|&next| next as usize) {
            if distances[next] == UNREACHED {
                distances[next] = distances[node] + 1;
                waiting.push_back(next);
            }
        }
    }
    distances
}

fn main() -> claret::Result<()> {
    const NODES: u32 = 20_000;
    let mut random = fastrand::Rng::with_seed(7);
    // Most nodes have a few edges or none, and the source has many.
    let degree = |node| if node == 0 { 300 } else { node % 5 };
    let neighbours: Vec<Vec<u32>> = (0..NODES)
        .map(|node| (0..degree(node)).map(|_| random.u32(..NODES)).collect())
        .collect();

    let queue = Queue::best()?;
    let distances = Graph::upload(&queue, &neighbours)?.distances(&queue, 0)?;
    assert!(
        queue.download(&distances)? == distances_serially(&neighbours, 0),
        "the distances are wrong"
    );

    let reached = distances.iter().filter(|distance| distance.ne(UNREACHED));
    let (count, farthest) = (reached.count(&queue)?, reached.max(&queue)?.unwrap_or(0));
    println!(
        "on {}: {count} of {NODES} nodes are within {farthest} steps",
        queue.device().name()
    );
    Ok(())
}

#[test]
fn the_result_equals_the_serial_one() -> claret::Result<()> {
    main()
}
