//! Devices that lack something, played by the fake driver.

use claret::{ErrorKind, Queue};
use claret_algo::prelude::*;
use claret_algo::{Path, Settings, configure};
use fake_driver::Config;
use skips::skip;

use super::{Key, assert_reorders_pairs, keys, picked, positions_by};
use crate::support::assert_same;

fn sorts_pairs(config: Config) {
    fake_driver::run(config.discrete_gpu().dirty_memory(), |_| {
        let queue = Queue::best().unwrap();
        for len in [30, 5003] {
            let keys = keys::<u16>(1, len);
            assert_reorders_pairs::<u16, u64>(
                &queue,
                &keys,
                &positions_by(&keys, Key::order),
                "pairs",
                |keys, values| keys.sort_pairs(&queue, values),
            );
        }
    });
}

#[test]
fn the_least_local_memory_is_enough() {
    sorts_pairs(Config::new().local_mem_size(1024));
}

#[test]
fn tiles_shrink_to_the_local_memory() {
    sorts_pairs(Config::new().local_mem_size(4096));
}

#[test]
fn doubles_are_refused_on_a_device_without_them() {
    fake_driver::run(Config::new().no_doubles(), |_| {
        let queue = Queue::best().unwrap();
        let mut keys = queue.upload(&[2.0f64, 1.0]).unwrap();
        let error = keys.sort(&queue).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(error.to_string().contains("f64"), "{error}");
        assert_eq!(queue.download(&keys).unwrap(), [2.0, 1.0]);
    });
}

const LEN: usize = 1 << 20;

/// On a device that has room for the input and this many tenths of it, sorts pairs on each path.
fn sort_with_spare_tenths(config: Config, tenths: usize, fits: bool) {
    fake_driver::run(
        config.device_memory((8 * LEN * (10 + tenths) / 10) as u64),
        |_| {
            // The shared queues outlive the test, which would count as a leak.
            let queue = Queue::best().unwrap();
            if queue.device().name().contains("Oclgrind") {
                return skip!("this many keys take a simulator too long");
            }
            let (host, places) = (keys::<u32>(2, LEN), (0..LEN as u32).collect::<Vec<_>>());
            let positions = if fits {
                positions_by(&host, Key::order)
            } else {
                (0..LEN).collect()
            };
            let queue = Queue::best().unwrap();
            for path in [Path::of(&queue).unwrap(), Path::Portable] {
                configure(&queue, Settings::new().path(path)).unwrap();
                let (mut keys, mut values) =
                    (queue.upload(&host).unwrap(), queue.upload(&places).unwrap());
                let outcome = keys
                    .sort_pairs(&queue, &mut values)
                    .map_err(|error| error.kind());
                assert_eq!(
                    outcome,
                    if fits {
                        Ok(())
                    } else {
                        Err(ErrorKind::OutOfMemory)
                    },
                    "{path:?}"
                );
                assert_same(
                    &queue.download(&keys).unwrap(),
                    &picked(&host, &positions),
                    "keys",
                );
                assert_same(
                    &queue.download(&values).unwrap(),
                    &picked(&places, &positions),
                    "values",
                );
            }
        },
    );
}

#[test]
fn one_spare_copy_and_a_tenth_is_enough() {
    sort_with_spare_tenths(Config::new(), 11, true);
}

#[test]
fn running_out_of_memory_leaves_the_input_whole() {
    sort_with_spare_tenths(Config::new(), 7, false);
}

#[test]
fn running_out_of_memory_at_first_use_leaves_the_input_whole() {
    sort_with_spare_tenths(Config::new().lazy_allocation(), 7, false);
}
