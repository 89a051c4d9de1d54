//! What a test cannot arrange from outside.

use super::linear::Consecutive;
use super::pipeline::{Chunk, Pipeline};
use super::{Direction, MOST_HELPERS, Transfer};
use crate::Queue;

/// A machine with few cores never gives a transfer many helpers.
#[test]
fn any_number_of_helpers_chunks_and_shares_moves_every_byte() {
    const PIECE: usize = 4099;
    let (queue, mut random) = (Queue::best().unwrap(), fastrand::Rng::with_seed(1));
    for round in 0..36 {
        let helpers = round % (MOST_HELPERS + 1);
        let (chunks, shares) = (random.usize(1..=26), 1 << random.u32(..7));
        let mut data = vec![0u8; random.usize(1..60 * PIECE)];
        random.fill(&mut data);
        let buffer = queue.zeroed::<u8>(data.len()).unwrap();
        let (mut ring, mut read) = (vec![0u8; chunks * PIECE], vec![0u8; data.len()]);
        let mut run = |host: &mut [u8], direction| {
            // SAFETY: `host` has the buffer's size and each chunk a piece's, and nothing else uses
            // them until the pipeline has run.
            let (transfer, chunks) = unsafe {
                let chunks = ring.chunks_mut(PIECE).map(|it| Chunk::new(it.as_mut_ptr()));
                let host = host.as_mut_ptr();
                (
                    Transfer::new(&queue, buffer.region(), host, direction),
                    chunks.collect(),
                )
            };
            let pieces = Consecutive {
                transfer: &transfer,
                size: PIECE,
            };
            Pipeline::new(&pieces, direction, chunks, shares).run(helpers)
        };
        run(&mut data, Direction::ToDevice).unwrap();
        run(&mut read, Direction::ToHost).unwrap();
        let case = format!("{helpers} helpers, {chunks} chunks, {shares} shares");
        assert!(queue.download(&buffer).unwrap() == data, "upload, {case}");
        assert!(read == data, "download, {case}");
    }
}

/// The thread of a background transfer holds that lock for a moment.
#[cfg(unix)]
#[test]
fn a_forked_child_does_not_wait_for_the_list_of_pinned_memory() {
    let queue = Queue::best().unwrap();
    let pinned = crate::Pinned::<u8>::zeroed(queue.context(), 1).unwrap();
    let buffer = queue.upload(&[1u8; 1 << 16]).unwrap();
    let _held = crate::base::lock(&queue.context().staging().pinned);
    // SAFETY: the child never returns from here.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(60);
            drop(pinned);
            libc::_exit(queue.download(&buffer).is_ok().into());
        }
        let mut status = 0;
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        assert_eq!(status, 0, "the child read the buffer, crashed or hung");
    }
}
