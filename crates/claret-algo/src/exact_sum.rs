//! Sums of integers that are exact, or an error.
//!
//! The device adds in as many bits as the sum could need, and the host sees whether it fits.

use claret::{Access, Buffer, Queue, Result};

use crate::chain::ExprOf;
use crate::columns::{Column, Columns};
use crate::error::does_not_fit;
use crate::op::{self, Operation};
use crate::pass::Pass;
use crate::reduce::{self, REDUCE};
use crate::value::Layout;
use crate::{Chain, Expr, Scalar, Value, constant, map};

/// This many integers of up to 16 bits add up within 32 bits.
const SMALL_INTEGERS: u64 = 1 << 15;

pub(crate) fn sum<T: Scalar>(queue: &Queue, chain: &impl Chain<Item = T>) -> Result<T> {
    let total = total(
        queue,
        chain,
        T::KIND.size(),
        T::KIND.is_signed(),
        Expr::cast,
    )?;
    narrow(Some(total), "the sum", "call `wrapping_sum`")
}

pub(crate) fn dot<T: Scalar>(queue: &Queue, pairs: &impl Chain<Item = (T, T)>) -> Result<T> {
    let total = if T::KIND.size() < 8 {
        let product = |(a, b): (Expr<T>, Expr<T>)| a.cast::<u64>() * b.cast::<u64>();
        Some(total(
            queue,
            pairs,
            2 * T::KIND.size(),
            T::KIND.is_signed(),
            product,
        )?)
    } else {
        total_of_wide_products(queue, pairs)?
    };
    narrow(total, "the dot product", "call `wrapping_dot`")
}

/// The total as a `T`. `None` stands for one that is too large to have been worked out.
pub(crate) fn narrow<T: Scalar>(total: Option<i128>, what: &str, wrapping: &str) -> Result<T> {
    let Some(total) = total else {
        return Err(does_not_fit(what, T::KIND, wrapping));
    };
    T::from_integer(total)
        .ok_or_else(|| does_not_fit(&format!("{what}, {total},"), T::KIND, wrapping))
}

/// The sum of terms of so many bytes, which `term` gives extended to 64 bits.
fn total<C: Chain>(
    queue: &Queue,
    chain: &C,
    bytes: usize,
    is_signed: bool,
    term: impl Fn(ExprOf<C>) -> Expr<u64>,
) -> Result<i128> {
    let bound = chain.bound()?;
    if bytes == 8 || (bound as u128) << (8 * bytes) > 1 << 63 {
        let wide = WideSum::new(bound, is_signed);
        let words =
            add_up::<_, u64, (u64, u64)>(queue, chain, &wide, 8, term, |term| wide.split(term))?;
        return Ok(wide.join(words[0], words[1]));
    }
    match is_signed {
        true => total_of_narrow_terms::<_, i32>(queue, chain, bytes, term),
        false => total_of_narrow_terms::<_, u32>(queue, chain, bytes, term),
    }
}

/// The sum, which must fit in an `i64`, of terms that fit in an `N`. Narrow terms take fewer
/// registers, and more of them fit in a vector.
fn total_of_narrow_terms<C: Chain, N: Scalar>(
    queue: &Queue,
    chain: &C,
    bytes: usize,
    term: impl Fn(ExprOf<C>) -> Expr<u64>,
) -> Result<i128> {
    let term = |item| term(item).cast::<N>();
    let words = add_up::<_, N, u64>(queue, chain, &op::Sum, bytes, term, Expr::cast)?;
    Ok(words[0].cast_signed().into())
}

/// The sum of products of 128 bits, if it fits in an `i128`.
fn total_of_wide_products<T: Scalar>(
    queue: &Queue,
    pairs: &impl Chain<Item = (T, T)>,
) -> Result<Option<i128>> {
    let bound = pairs.bound()?;
    let (low, high) = (
        WideSum::new(bound, false),
        WideSum::new(bound, T::KIND.is_signed()),
    );
    let product = |(a, b): (Expr<T>, Expr<T>)| {
        let upper = a.binary::<T, T>(claret_form::Binary::MulHigh, b);
        ((a * b).cast::<u64>(), upper.cast::<u64>())
    };
    let split = |(lower, upper)| (low.split(lower), high.split(upper));
    let words = add_up::<_, (u64, u64), ((u64, u64), (u64, u64))>(
        queue,
        pairs,
        &(low, high),
        16,
        product,
        split,
    )?;
    let (lower, upper) = (low.join(words[0], words[1]), high.join(words[2], words[3]));
    let upper = upper
        .checked_add(lower >> 64)
        .and_then(|upper| upper.checked_mul(1 << 64));
    Ok(upper.map(|upper| upper | i128::from(lower as u64)))
}

/// Folds what `widen` makes of each element's `term`, which has so many `bytes` that matter.
/// `W` is made of up to four `u64`s, and this returns them.
fn add_up<C: Chain, N: Value, W: Value>(
    queue: &Queue,
    chain: &C,
    operation: &impl Operation<W>,
    bytes: usize,
    term: impl Fn(ExprOf<C>) -> N::Expr,
    widen: impl FnOnce(N::Expr) -> W::Expr,
) -> Result<[u64; 4]> {
    // SAFETY: the kernels write it.
    let words = Words(unsafe { queue.uninit(Layout::of::<W>().bytes / 8) }?);
    let mut pass = Pass::over(queue, &REDUCE, chain)?;
    pass.tracer.unpacked_output(&words, Access::Write);
    let item = |tracer: &mut _, at| {
        let traced = chain.trace(tracer, at);
        let term = term(traced.item);
        traced
            .kept
            .map_or(term, |kept| kept.select_tuple(term, map::zero()))
    };
    pass.load(item, map::zero);
    pass.operation::<N, W>(operation, widen);
    if bytes <= 2 {
        pass.tracer.define("SMALL_INTEGERS", SMALL_INTEGERS);
    }
    reduce::launch(pass)?;
    let mut found = [0; 4];
    queue.read(&words.0, &mut found[..words.0.len()])?;
    Ok(found)
}

/// The fields of one value, side by side, so that one read fetches them all.
struct Words(Buffer<u64>);

impl Columns for Words {
    fn each_column<'a>(&'a self, access: Access, visit: &mut impl FnMut(Column<'a>)) {
        for word in 0..self.0.len() {
            visit(Column {
                offset: word,
                len: 1,
                ..Column::new(&self.0, access)
            });
        }
    }
}

/// The sum of 64-bit terms, in two words. The first is the sum as it wraps.
#[derive(Clone, Copy)]
pub(crate) struct WideSum {
    is_signed: bool,
    /// Whether the second word takes the first one's carries. If not, it is the sum of the terms'
    /// upper halves, which makes vector code but has room for only 2^31 of them.
    carries: bool,
}

impl WideSum {
    pub(crate) fn new(terms: usize, is_signed: bool) -> Self {
        Self {
            is_signed,
            carries: terms > 1 << 31,
        }
    }

    pub(crate) fn split(self, term: Expr<u64>) -> (Expr<u64>, Expr<u64>) {
        let upper = match (self.is_signed, self.carries) {
            (false, false) => term >> constant(32),
            (false, true) => constant(0),
            (true, false) => (term.cast::<i64>() >> constant(32)).cast(),
            (true, true) => (term.cast::<i64>() >> constant(63)).cast(),
        };
        (term, upper)
    }

    fn join(self, wrapped: u64, upper: u64) -> i128 {
        let upper = i128::from(upper.cast_signed()) << if self.carries { 64 } else { 32 };
        // What is left is below 2^64, so its low 64 bits are all of it.
        upper + i128::from(wrapped.wrapping_sub(upper as u64))
    }
}

impl Operation<(u64, u64)> for WideSum {
    fn identity(&self) -> (Expr<u64>, Expr<u64>) {
        map::zero()
    }

    fn combine(
        &self,
        a: (Expr<u64>, Expr<u64>),
        b: (Expr<u64>, Expr<u64>),
    ) -> (Expr<u64>, Expr<u64>) {
        let (wrapped, upper) = (a.0 + b.0, a.1 + b.1);
        match self.carries {
            true => (wrapped, upper + wrapped.lt(a.0).cast::<u64>()),
            false => (wrapped, upper),
        }
    }

    fn commutes(&self) -> bool {
        true
    }
}

#[test]
fn the_form_for_billions_of_terms_is_exact() {
    let queue = Queue::best().unwrap();
    let terms = crate::range(u64::MAX - 1000..u64::MAX);
    for (is_signed, each) in [(false, 1 << 64), (true, 0)] {
        let wide = WideSum::new(usize::MAX, is_signed);
        assert!(wide.carries);
        let split = |term| wide.split(term);
        let words =
            add_up::<_, u64, (u64, u64)>(&queue, &terms, &wide, 8, |term| term, split).unwrap();
        assert_eq!(
            wide.join(words[0], words[1]),
            (2..=1001).map(|less| each - less).sum()
        );
    }
}
