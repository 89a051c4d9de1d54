//! Corners of Rust, in which the device must do as the host does, or refuse.

#![forbid(unsafe_code)]
#![allow(clippy::style, clippy::complexity, clippy::suspicious)]
#![allow(clippy::ifs_same_cond)]

use Option::Some as Just;
use claret::Result;
use claret_kernel::prelude::*;

use crate::start;

#[device]
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

#[device]
struct View<'a> {
    value: &'a u32,
}

#[device]
#[derive(PartialEq)]
struct Metres(u32);

#[device]
impl Metres {
    fn expect(&self, more: u32) -> u32 {
        self.0 + more
    }

    fn unwrap(&self) -> u32 {
        self.0
    }
}

#[device]
struct Millimetres(u32);

impl PartialEq<Millimetres> for Metres {
    fn eq(&self, other: &Millimetres) -> bool {
        1000 * self.0 == other.0
    }
}

#[device]
struct Generation(u32);

impl Clone for Generation {
    fn clone(&self) -> Self {
        Self(self.0 + 1)
    }
}

#[kernel]
fn agree(#[chunks(6)] y: &mut [u32], x: &[u32]) {
    let first = &mut y[0];
    let (view, get) = (View { value: &first }, |value: &u32| *value);
    let (viewed, got) = (*view.value, get(&first));
    *first += 10;
    (y[1], y[2]) = (viewed, got);

    y[3] = Metres(x[0]).expect(5) + Metres(x[0]).unwrap();

    let raw = x[0];
    let r#raw = raw + 1;
    y[4] = raw;

    let mut kept = &y[0];
    let before = *kept;
    kept = [&y[1]].first().copied().unwrap();
    y[5] = before + 2 * *kept;
}

#[kernel]
fn count_in_bytes(#[each] y: &mut u32, x: &[u32]) {
    *y = x.iter().zip(250u8..).map(|(x, n)| x * n as u32).sum();
}

#[test]
fn coerced_references_and_look_alike_names_mean_the_same_on_both_sides() -> Result<()> {
    let (queue, _) = start()?;
    let (mut y, mut on_host) = (queue.filled(1, 6)?, [1; 6]);
    agree(&queue, &mut y, &queue.upload(&[3])?)?;
    agree::on_host(&mut on_host, &[3])?;
    assert_eq!(on_host, [11, 1, 1, 11, 4, 13]);
    assert_eq!(queue.download(&y)?, on_host);
    Ok(())
}

#[test]
fn a_range_with_no_end_wraps() -> Result<()> {
    let (queue, _) = start()?;
    let mut y = queue.zeroed(1)?;
    count_in_bytes(&queue, &mut y, &queue.upload(&[0, 0, 0, 0, 0, 1, 9, 2])?)?;
    assert_eq!(queue.download(&y)?, [255 + 2]);
    Ok(())
}

/// A function that calls itself `levels` times, from inside `$outside` once for each `$mark`.
macro_rules! nested {
    ($name:ident($levels:ident, $x:ident) $outside:tt $inside:tt) => {
        #[device]
        #[allow(unused_braces)]
        fn $name($levels: u32, $x: u32) -> u32 {
            if $levels == 0 { $x } else { $inside }
        }
    };
    ($name:ident($levels:ident, $x:ident) [$($outside:tt)*] $inside:tt $_mark:tt $($marks:tt)*) => {
        nested!($name($levels, $x) [$($outside)*] { $($outside)* $inside } $($marks)*);
    };
}

nested!(branches(levels, x) [if x == 0 { 0 } else if x == 1 { 1 } else]
    { branches(levels - 1, x / 2) } [] [] [] [] [] [] [] [] [] [] [] [] );
nested!(flips(levels, x) [! ! ! ! ! ! ! !] { flips(levels - 1, x) } [] [] [] [] [] [] [] [] [] [] );

#[kernel]
fn refused(#[chunks(2)] y: &mut [u32], x: &[u32], #[fixed] case: u32) {
    let (mut a, mut b) = (x[0], x[1]);
    y[1] = match case {
        0 => {
            let mut best = &y[0];
            for value in y.iter() {
                best = best.max(value);
            }
            *best
        }
        1 => {
            *std::cmp::max(&mut a, &mut b) += 1;
            a + b
        }
        2 => {
            let mut rest = x.iter();
            let head: u32 = (&mut rest).take(1).sum();
            head * rest.sum::<u32>()
        }
        3 => match if a > b { Side::Left } else { Side::Right } {
            Side::Left { .. } => 1,
            Side::Right { .. } => 2,
        },
        4 => match x.first() {
            Just(_) => 1,
            None => 2,
        },
        5 => (Metres(a) == Millimetres(a)) as u32,
        6 => (Generation(a), b).clone().0.0,
        7 => [[a; 300]; 300][b as usize][0],
        8 => branches(60, a),
        _ => flips(60, a),
    };
}

#[test]
fn what_the_device_would_do_differently_is_refused() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.upload(&[1, 2])?, queue.zeroed(2)?);
    let problems = [
        "either of two",
        "cannot be written",
        "partly consumed iterator",
        "write a variant",
        "write a variant",
        "different types",
        "`clone` on `Generation`",
        "90000 numbers is too long",
        "loops are nested more than",
        "expressions are nested more than",
    ];
    let is_missed = |&(case, problem): &(u32, &str)| {
        !refused(&queue, &mut y, &x, case).is_err_and(|it| it.to_string().contains(problem))
    };
    assert_eq!(
        (0..).zip(problems).filter(is_missed).collect::<Vec<_>>(),
        []
    );
    Ok(())
}

#[kernel(group = 2)]
fn after_a_failure(group: &mut Group, #[each] mut y: Shared<u32>, x: &[u32]) {
    group.each(&mut y, |_, y| *y = 1 / x[0]);
    let mut counts = [0u32; 4];
    counts[x[0] as usize % 4] += 1;
    group.each(&mut y, |_, y| *y += counts[1]);
}

/// Once an item has failed, the group's loops end early, which can leave its indices out of date.
#[test]
fn a_group_that_has_stopped_stores_nothing() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.upload(&[1])?, queue.zeroed(1)?);
    assert!(after_a_failure::source(&queue, &mut y, &x)?.contains("if (!stopped) b"));
    after_a_failure(&queue, &mut y, &x)?;
    assert_eq!(queue.download(&y)?, [2]);
    Ok(())
}

mod preferred {
    use super::*;

    /// For a `&mut`, Rust prefers this to the slice's own method.
    #[allow(dead_code)]
    trait Longer {
        fn len(&mut self) -> usize {
            3
        }
    }

    impl Longer for [u32] {}
    impl Longer for claret::Slice<u32> {}

    #[kernel]
    fn mark(#[each] y: &mut u32) {
        *y = 1;
    }

    #[test]
    fn a_trait_cannot_change_the_length_that_a_launch_checks() -> Result<()> {
        let (queue, _) = start()?;
        let (mut y, mut on_host) = (queue.zeroed(3)?, [0; 3]);
        mark(&queue, &mut y.slice_mut(..1)?)?;
        mark::on_host(&mut on_host[..1])?;
        assert_eq!((queue.download(&y)?, on_host), (vec![1, 0, 0], [1, 0, 0]));
        Ok(())
    }
}

#[cfg(feature = "half")]
#[test]
fn an_element_whose_fields_would_move_is_refused() -> Result<()> {
    /// The device would put `count` in the fourth lane, and make up the size with padding.
    #[device]
    #[derive(Clone, Copy, claret::Element)]
    #[repr(C)]
    struct Mixed {
        halves: claret::vector::Vector<half::f16, 3>,
        count: u16,
        rest: [u16; 3],
        wide: u64,
    }

    #[kernel]
    fn counts(#[each] y: &mut u16, #[each] x: Mixed) {
        *y = x.count;
    }

    let (queue, _) = start()?;
    let refused = counts(&queue, &mut queue.zeroed(1)?, &queue.zeroed(1)?);
    let message = refused.unwrap_err().to_string();
    assert!(message.contains("3-vector of halves"), "{message}");
    Ok(())
}
