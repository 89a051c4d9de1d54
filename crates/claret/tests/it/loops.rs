//! Loops that every work-item runs alike, which PoCL 7 gets wrong with its default settings.

use skips::{Need, lacks};

use crate::common::queue;

claret::kernels! {
    unsafe extern source("
        kernel void nested(global uint *x, uint rows, uint columns) {
            uint state = get_global_id(0);
            for (uint row = 0; row < rows; row++) {
                for (uint column = 0; column < columns; column++)
                    atomic_add(x + get_global_id(0), state = state * 5 + 1);
                atomic_add(x + get_global_id(0), state = state * 3 + 1);
            }
            atomic_add(x + get_global_id(0), state);
        }") {
        safe fn nested(x: &mut [u32], rows: u32, columns: u32, #[host] size: usize)
            where items = x.len(), group = size;
    }
}

fn nested_on_host(mut state: u32, rows: u32, columns: u32) -> u32 {
    let factors = (0..rows).flat_map(|_| (0..columns).map(|_| 5).chain([3]));
    let sum = factors.fold(0u32, |sum, factor| {
        state = state.wrapping_mul(factor).wrapping_add(1);
        sum.wrapping_add(state)
    });
    sum.wrapping_add(state)
}

#[test]
fn nested_loops_run_once_in_groups_of_any_size() {
    let queue = queue();
    for size in [1, 16] {
        if lacks(Need::GroupsOf(size)) {
            continue;
        }
        for (rows, columns) in [(0, 0), (2, 0), (1, 1), (3, 2)] {
            let mut x = queue.zeroed(64).unwrap();
            nested(&queue, &mut x, rows, columns, size).unwrap();
            let expected: Vec<_> = (0..64)
                .map(|id| nested_on_host(id, rows, columns))
                .collect();
            let case = format!("{rows} by {columns}, in groups of {size}");
            assert_eq!(queue.download(&x).unwrap(), expected, "{case}");
        }
    }
}
