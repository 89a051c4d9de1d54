use claret::ErrorKind;
use claret_algo::prelude::*;

use crate::bad_input::assert_refused;
use crate::support::{assert_same, is_simulator, queue, values};

#[test]
fn each_element_gives_as_many_as_its_count_in_order() {
    // Most counts are small or 0, and a few are large.
    let count = |x: u32| if x < 1 << 22 { x % 3000 } else { x % 3 };
    let longest = if is_simulator() { 300 } else { 5001 };
    for len in [0, 1, 2, 255, 256, 257, longest] {
        let host = values::<u32>(len as u64, len);
        let x = queue().upload(&host).unwrap();
        let counted = |x: Expr<u32>| x.lt(1 << 22).select(x % 3000, x % 3);
        let all = x.iter().flat_map(queue(), counted, |x, k| x ^ k).unwrap();
        let got = queue().download(&all.collect(queue()).unwrap()).unwrap();
        let expand = |&x: &u32| (0..count(x)).map(move |k| x ^ k);
        let expected: Vec<_> = host.iter().flat_map(expand).collect();
        assert_same(&got, &expected, &format!("{len} elements"));
    }
}

#[test]
fn counts_whose_total_would_wrap_are_refused() {
    let halves = range(0u64..2).flat_map(queue(), |_| constant(1u64 << 63), |_, k| k);
    assert_refused(
        halves.map(drop),
        ErrorKind::InvalidInput,
        "longer than the limit",
    );
}
