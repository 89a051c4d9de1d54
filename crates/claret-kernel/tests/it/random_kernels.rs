//! Seeded random kernels against the host. A program is a `#[fixed]` parameter, so each is built
//! into a kernel of its own, with its own constants, branches, loops and proofs.

#![forbid(unsafe_code)]

use claret::Result;
use claret_kernel::prelude::*;

const OPERATIONS: u32 = 22;

/// An operation, its result's register, its operands' registers and a constant.
type Step = (u32, usize, usize, usize, usize);

#[device]
fn operate(operation: u32, a: usize, b: usize, constant: usize, x: &[u32]) -> usize {
    match operation {
        0 => a.wrapping_add(b),
        1 => a.wrapping_sub(b),
        2 => a.wrapping_mul(b),
        3 => a.wrapping_sub(constant),
        4 => a % (constant + 1),
        5 => a / (b % 5 + 1),
        6 => a & constant | b & 3,
        7 => a.wrapping_shl(b as u32 % 9) ^ b >> (constant % 64),
        8 => a.min(b).max(constant),
        9 => a.saturating_sub(b),
        10 => (a as i8 as i32 / 3 % 7) as usize,
        11 => (a as i16).wrapping_mul(b as i16).unsigned_abs() as usize,
        12 => (a as i32).rem_euclid(constant as i32 + 1) as usize,
        13 => ((a as u16 as f32 * 0.37 - b as u8 as f32) * 1.7 + 0.1) as usize,
        14 if a < b => b - a,
        15 if a != constant && b > 2 => b - 3,
        16 if a < x.len() => x[a] as usize,
        17 => x[a % (constant + 1)] as usize,
        18 => (a % 8..b % 16)
            .rev()
            .step_by(2)
            .fold(constant, |sum, at| sum + at),
        19 => {
            let (mut left, mut steps) = (a % 100, 0);
            while left > b % 7 {
                (left, steps) = (left / 2, steps + 3);
            }
            left + steps
        }
        20 => x.get(a % 64..b % 64).map_or(0, |part| part.len()),
        _ => constant,
    }
}

#[kernel]
fn run(
    item: Item,
    #[each] y: &mut [u64; 4],
    x: &[u32],
    given: usize,
    #[fixed] program: [Step; 32],
) {
    let mut registers = [item.id(), given, x.len(), x[item.id() % x.len()] as usize];
    *y = [0; 4];
    #[unroll]
    for (operation, to, a, b, constant) in program {
        let result = operate(operation, registers[a], registers[b], constant, x);
        registers[to] = if result % 8 == 7 { item.id() } else { result };
        y[to] = y[to].rotate_left(5) ^ result as u64;
    }
}

#[test]
fn random_kernels_give_exactly_what_the_host_does() -> Result<()> {
    let (queue, mut random) = crate::start()?;
    let rounds = std::env::var("KERNEL_ROUNDS").map_or(6, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let step = |_| {
            (
                random.u32(..OPERATIONS),
                random.usize(..4),
                random.usize(..4),
                random.usize(..4),
                random.usize(..40),
            )
        };
        let program: [Step; 32] = std::array::from_fn(step);
        let x: Vec<u32> = (0..random.usize(39..50))
            .map(|_| random.u32(..) >> random.u32(..32))
            .collect();
        let given = random.usize(..) >> random.u32(..usize::BITS);
        let (mut y, mut expected) = (queue.zeroed(100)?, vec![[0; 4]; 100]);
        let on_host = run::on_host(&mut expected, &x, given, program).map(|()| expected);
        run(&queue, &mut y, &queue.upload(&x)?, given, program)?;
        assert_eq!(
            queue.download(&y).ok(),
            on_host.ok(),
            "round {round}: {program:?}"
        );
    }
    Ok(())
}
