use claret_algo::prelude::*;

use crate::support::{STALE, is_simulator, paths, with_stale_pool};

#[test]
fn where_indices_repeat_one_element_is_written_whole() {
    const PLACES: u32 = 37;
    let len = if is_simulator() { 500 } else { 200_003 };
    for case in paths() {
        let queue = &case.queue;
        let mut bytes = queue.zeroed::<u8>(PLACES as usize).unwrap();
        let mut longs = queue.zeroed::<u64>(PLACES as usize).unwrap();
        let element = |n: Expr<u32>| {
            (
                n % PLACES,
                (n.cast::<u8>(), n.cast::<u64>() * 0x1_0000_0001),
            )
        };
        let elements = range(1..len).map(element);
        elements.scatter(queue, (&mut bytes, &mut longs)).unwrap();
        let written = case
            .download(Ok(bytes))
            .into_iter()
            .zip(case.download(Ok(longs)));
        for (place, (byte, long)) in (0..).zip(written) {
            let n = long as u32;
            assert!((1..len).contains(&n), "{}", case.name);
            assert_eq!(
                (n % PLACES, byte, long >> 32),
                (place, n as u8, n.into()),
                "{}",
                case.name
            );
        }
    }
}

#[test]
fn a_few_elements_reach_a_long_output_whatever_the_pool_holds() {
    const LEN: usize = 1 << 16;
    for case in paths() {
        let queue = with_stale_pool(case, LEN / 32);
        let indices = queue.upload(&[9u32, 40_000, 9, 10]).unwrap();
        let mut out = queue.filled(STALE, LEN).unwrap();
        indices
            .iter()
            .zip(&indices)
            .scatter(&queue, &mut out)
            .unwrap();
        let mut written = queue.download(&out).unwrap();
        written.retain(|&value| value != STALE);
        assert_eq!(written, [9, 10, 40_000], "{}", case.name);
    }
}
