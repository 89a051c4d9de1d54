use claret_algo::prelude::*;
use half::{bf16, f16};

use crate::support::{assert_same, queue, values};

/// Each pattern of the upper 19 bits, with lower ones on both sides of a tie.
fn floats() -> Vec<f32> {
    let near_ties = |high: u32| [0, 1, 0xfff, 0x1000, 0x1001].map(|low| high << 13 | low);
    (0..1 << 19)
        .flat_map(near_ties)
        .map(f32::from_bits)
        .collect()
}

macro_rules! conversions {
    ($name:ident, $half:ident) => {
        #[test]
        fn $name() {
            let queue = queue();
            let all: Vec<_> = (0..=u16::MAX).map($half::from_bits).collect();
            let bits = |x: f32| (!x.is_nan()).then_some(x.to_bits());
            let widened = queue.upload(&all).unwrap().iter().collect(queue).unwrap();
            let found: Vec<_> = queue
                .download(&widened)
                .unwrap()
                .into_iter()
                .map(bits)
                .collect();
            let expected: Vec<_> = all.iter().map(|x| bits(x.to_f32())).collect();
            assert_same(&found, &expected, "widened");

            let floats = floats();
            let wide = queue.upload(&floats).unwrap();
            let rounded = wide
                .iter()
                .map(|x| x.to_half::<$half>())
                .collect(queue)
                .unwrap();
            for (found, &from) in queue.download(&rounded).unwrap().into_iter().zip(&floats) {
                assert_eq!(found.to_bits(), $half::from_f32(from).to_bits(), "{from:e}");
            }
        }
    };
}

conversions!(f16_converts_both_ways_as_the_half_crate_does, f16);
conversions!(bf16_converts_both_ways_as_the_half_crate_does, bf16);

#[test]
fn halves_are_summed_as_f32_and_updated_in_place() {
    let queue = queue();
    let mut x = queue.filled(f16::ONE, 5000).unwrap();
    x.slice_mut(1..4998)
        .unwrap()
        .update(queue, |x| x * 3.0)
        .unwrap();
    // A sum in `f16` would stop being exact at 2048.
    assert_eq!(x.iter().sum(queue).unwrap(), 3.0 * 4997.0 + 3.0);
}

#[test]
fn halves_sort_stably_in_their_total_order() {
    let queue = queue();
    let host: Vec<_> = values::<u16>(1, 50_001)
        .into_iter()
        .map(f16::from_bits)
        .collect();
    let mut order: Vec<u32> = (0..host.len() as u32).collect();
    let (mut keys, mut places) = (queue.upload(&host).unwrap(), queue.upload(&order).unwrap());
    order.sort_by(|&a, &b| host[a as usize].total_cmp(&host[b as usize]));
    assert_same(
        &queue
            .download(&keys.argsort::<u32>(queue).unwrap())
            .unwrap(),
        &order,
        "argsort",
    );

    let sorted: Vec<_> = order
        .iter()
        .map(|&at| host[at as usize].to_bits())
        .collect();
    let bits = |keys: &claret::Slice<f16>| queue.download(&keys.cast::<u16>().unwrap()).unwrap();
    keys.sort_pairs(queue, &mut places).unwrap();
    assert_same(&queue.download(&places).unwrap(), &order, "values");
    assert_same(&bits(&keys), &sorted, "keys");
    keys.sort_descending(queue).unwrap();
    assert!(bits(&keys).iter().eq(sorted.iter().rev()));
}

#[test]
fn a_sort_that_fails_part_of_the_way_keeps_each_value_with_its_key() {
    fake_driver::run(fake_driver::Config::new(), |driver| {
        let (queue, bits) = (claret::Queue::best().unwrap(), values::<u16>(9, 70_001));
        let host: Vec<_> = bits.iter().copied().map(f16::from_bits).collect();
        let sort = || {
            let (mut keys, mut copies) =
                (queue.upload(&host).unwrap(), queue.upload(&bits).unwrap());
            let _ = keys.sort_pairs(&queue, &mut copies);
            queue.download(&keys.cast::<u16>().unwrap()).unwrap()
                == queue.download(&copies).unwrap()
        };
        let mut outcomes =
            driver.fail_in_turn(fake_driver::Fault::call("clEnqueueNDRangeKernel"), sort);
        // The last launch is the one that writes the keys.
        outcomes.pop();
        assert!(
            outcomes.iter().all(|&(_, together)| together),
            "{outcomes:?}"
        );
    });
}

#[test]
fn halves_are_gathered_and_compared_as_f32() {
    let queue = queue();
    let halves = |floats: [f32; 4]| floats.map(f16::from_f32);
    let mut x = queue.upload(&halves([-3.0, 0.5, 2.0, -0.5])).unwrap();
    let picked = range(2u32..5).gather_or(&x, f16::MAX).collect(queue);
    assert_eq!(
        queue.download(&picked.unwrap()).unwrap(),
        [2.0, -0.5, 65504.0]
    );
    x.sort_by(queue, |a, b| a.abs().lt(b.abs())).unwrap();
    assert_eq!(queue.download(&x).unwrap(), halves([0.5, -0.5, 2.0, -3.0]));
}
