//! Programs in which the host and the device could easily differ. Each means what Rust means, or is
//! refused. `refused.md` has those that do not compile.

#![forbid(unsafe_code)]
#![allow(clippy::style, clippy::complexity, dead_code, non_camel_case_types)]

use claret::Result;
use claret_kernel::prelude::*;

use crate::start;

#[device]
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Low = 3,
    High = 7,
}

#[device]
fn twice(mut next: impl FnMut() -> u32) -> u32 {
    next() + next()
}

#[device]
fn shortened(x: ::core::primitive::u32) -> ::core::primitive::u32 {
    type u32 = u8;
    x as u32 as ::core::primitive::u32
}

#[kernel]
fn agree(#[chunks(8)] y: &mut [u32], x: &[u32]) {
    let mut count = x[0];
    let mut next = move || {
        count += 1;
        count
    };
    y[0] = next();
    let mut copy = next;
    y[1] = twice(next) + twice(&mut next);
    y[2] = 100 * next() + copy();
    for _ in 0..x[0] {
        y[3] += copy();
    }
    let mut total = 0;
    y[4] = x.iter().fold(0, move |sum, x| {
        total += x;
        sum + total
    });
    y[5] = shortened(x[1]);
    let level = if x[0] > 1 { Level::High } else { Level::Low };
    y[6] = level as u32 + 10 * (level > Level::Low) as u32;
    y[7] = match x.get(x[0] as usize) {
        None => x.iter().skip(1).map(|x| x / 2).enumerate().rev().count() as u32,
        Some(x) => *x,
    };
}

#[test]
fn copies_of_closures_aliases_of_numbers_and_enums_mean_what_rust_means() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y, mut on_host) = (queue.upload(&[2, 300])?, queue.zeroed(8)?, [0; 8]);
    agree(&queue, &mut y, &x)?;
    agree::on_host(&mut on_host, &[2, 300])?;
    assert_eq!(on_host, [3, 18, 604, 11, 304, 44, 17, 1]);
    assert_eq!(queue.download(&y)?, on_host);
    Ok(())
}

#[kernel]
fn first_or_zero(#[each] y: &mut u32, x: &[u32], #[each] at: u32) {
    *y = match x.get(at as usize) {
        None => 0,
        Some(x) => *x,
    };
}

#[test]
fn a_last_arm_that_takes_a_reference_from_an_option_costs_no_check() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.upload(&[2])?, queue.zeroed(1)?);
    let source = first_or_zero::source(&queue, &mut y, &x, &x)?;
    assert!(!source.contains("claret_fail"), "{source}");
    Ok(())
}

impl PartialEq<i32> for Level {
    fn eq(&self, _: &i32) -> bool {
        true
    }
}

impl PartialEq<&Level> for Level {
    fn eq(&self, _: &&Level) -> bool {
        false
    }
}

impl std::iter::Sum<Level> for i32 {
    fn sum<I: Iterator<Item = Level>>(levels: I) -> Self {
        levels.count() as i32
    }
}

mod marked {
    use claret_kernel::device;

    #[device]
    pub fn halved(x: u32) -> u32 {
        x / 2
    }

    #[device]
    pub trait Shape {
        fn corners() -> u32 {
            4
        }
    }

    #[device]
    #[derive(Clone, Copy, PartialEq)]
    pub enum Level {
        Low = 3,
    }
}

use marked::*;

fn halved(x: u32) -> u32 {
    x
}

mod mem {
    pub fn swap(_: &mut u32, _: &mut u32) {}
}

#[device]
impl Shape for Level {}

impl Level {
    fn corners() -> u32 {
        0
    }
}

impl PartialEq<marked::Level> for Level {
    fn eq(&self, _: &marked::Level) -> bool {
        false
    }
}

#[kernel]
fn refused(#[each] y: &mut u32, x: &[u32], #[fixed] case: u32) {
    let (level, inverses) = (Level::Low, x.iter().map(|x| 10 / x));
    *y = match case {
        0 => (level == 3) as u32,
        1 => (level == &level) as u32,
        2 => (level == marked::Level::Low) as u32,
        3 => [level].into_iter().sum::<i32>() as u32,
        4 => inverses.skip(1).sum(),
        5 => inverses.enumerate().step_by(2).count() as u32,
        6 => inverses.take(1).rev().sum(),
        7 => inverses.zip(&x[1..]).rev().count() as u32,
        8 => halved(x[0]),
        9 => Level::corners() + marked::halved(0),
        _ => {
            mem::swap(y, &mut 5);
            *y
        }
    };
}

#[test]
fn what_the_device_would_not_see_is_refused() -> Result<()> {
    let (queue, _) = start()?;
    let (x, mut y) = (queue.upload(&[0, 2])?, queue.zeroed(1)?);
    let problems = [
        "different types",
        "different types",
        "different types",
        "expected a number",
        "`skip` pass over the results of `map`",
        "`step_by` pass over the results of `map`",
        "`rev` pass over the results of `map`",
        "`rev` pass over the results of `map`",
        "Rust prefers `it::meaning::halved`",
        "Rust prefers `it::meaning::Level::corners`",
        "Rust prefers `it::meaning::mem::swap`",
    ];
    for (case, problem) in (0..).zip(problems) {
        let message = refused(&queue, &mut y, &x, case).unwrap_err().to_string();
        assert!(
            message.contains(problem) && message.contains(file!()),
            "{case}: {message}"
        );
    }
    Ok(())
}

/// See `CompilerBug::RegroupsFloats`.
#[test]
fn a_loop_adds_and_multiplies_floats_in_order() -> Result<()> {
    #[device]
    fn power(x: f32, n: u32) -> f32 {
        (0..n).fold(1.0, |product, _| product * x)
    }

    #[kernel]
    fn raise(#[each] y: &mut f32, x: f32, n: u32) {
        *y = power(x, n);
    }

    #[kernel(group = 1)]
    fn add_up(group: &mut Group, #[each] mut y: Shared<f32>, x: &[f32]) {
        let sum: f32 = x.iter().copied().sum();
        group.each(&mut y, |_, y| *y = sum);
    }

    // Under another maker's name, claret cannot know the real driver's compiler.
    if skips::is_playing("amd") {
        return Ok(());
    }
    let (queue, _) = start()?;
    let mut y = queue.zeroed(37)?;
    raise(&queue, &mut y, 1.01, 1000)?;
    assert_eq!(queue.download(&y)?, [power(1.01, 1000); 37]);
    // In order, each 1 is lost.
    let x = [&[1e8][..], &[1.0; 62], &[-1e8]].concat();
    add_up(&queue, &mut y, &queue.upload(&x)?)?;
    assert_eq!(queue.download(&y)?, [0.0; 37]);
    Ok(())
}
