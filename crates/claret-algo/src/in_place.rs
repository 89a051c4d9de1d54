//! Algorithms whose output is their input.
//!
//! Their kernels read each position before they write it, and from the same work-item.

use claret::{Access, Argument, Queue, Result, Slice};

use crate::chain::{Exact, ExprOf, IntoChain, Iterate};
use crate::checks::{self, Variant};
use crate::columns::Columns;
use crate::element::ElementType;
use crate::map::{self, MAP};
use crate::op::Operation;
use crate::pass::Pass;
use crate::tracer::{Module, Tracer};
use crate::{Chain, Expr, LoadedExpr, Path, Storable, Value, constant, scan};

static REVERSE: Module = Module {
    files: &[cl!("reverse.cl")],
    kernels: &["reverse"],
};

/// Algorithms that change a buffer, or a slice of one, where it is.
///
/// # Errors
/// Each method fails as [every algorithm](crate#errors) can.
pub trait InPlace<T: Storable> {
    /// Replaces each element with what `change` makes of it.
    fn update(
        &mut self,
        queue: &Queue,
        change: impl Fn(LoadedExpr<T>) -> LoadedExpr<T>,
    ) -> Result<()>;

    /// Replaces each element with what `change` makes of it and `other`'s at the same position.
    ///
    /// ```
    /// use claret_algo::prelude::*;
    ///
    /// let queue = claret::Queue::best()?;
    /// let (x, mut y) = (queue.upload(&[1.0f32, 2.0])?, queue.filled(10.0f32, 2)?);
    /// y.update_with(&queue, &x, |y, x| y + 2.0 * x)?;
    /// assert_eq!(queue.download(&y)?, [12.0, 14.0]);
    /// # Ok::<(), claret::Error>(())
    /// ```
    fn update_with<O: IntoChain<Chain: Chain<Length = Exact>>>(
        &mut self,
        queue: &Queue,
        other: O,
        change: impl Fn(LoadedExpr<T>, ExprOf<O::Chain>) -> LoadedExpr<T>,
    ) -> Result<()>;

    /// [`Scan::scan`](crate::Scan::scan) in place.
    fn scan_in_place(&mut self, queue: &Queue, operation: impl Operation<T>) -> Result<()>
    where
        T: Storable<Loaded = T>;

    /// [`Scan::exclusive_scan`](crate::Scan::exclusive_scan) in place.
    fn exclusive_scan_in_place(
        &mut self,
        queue: &Queue,
        first: T,
        operation: impl Operation<T>,
    ) -> Result<()>
    where
        T: Storable<Loaded = T>;

    /// Reverses the order of the elements.
    fn reverse(&mut self, queue: &Queue) -> Result<()>;
}

impl<T: Storable> InPlace<T> for Slice<T> {
    fn update(
        &mut self,
        queue: &Queue,
        change: impl Fn(LoadedExpr<T>) -> LoadedExpr<T>,
    ) -> Result<()> {
        store(queue, self, &self.iter().map(|own| T::store(change(own))))
    }

    fn update_with<O: IntoChain<Chain: Chain<Length = Exact>>>(
        &mut self,
        queue: &Queue,
        other: O,
        change: impl Fn(LoadedExpr<T>, ExprOf<O::Chain>) -> LoadedExpr<T>,
    ) -> Result<()> {
        store(
            queue,
            self,
            &self
                .iter()
                .zip(other)
                .map(|(own, other)| T::store(change(own, other))),
        )
    }

    fn scan_in_place(&mut self, queue: &Queue, operation: impl Operation<T>) -> Result<()>
    where
        T: Storable<Loaded = T>,
    {
        scan::write(queue, &self.iter(), &*self, Access::Write, None, operation)
    }

    fn exclusive_scan_in_place(
        &mut self,
        queue: &Queue,
        first: T,
        operation: impl Operation<T>,
    ) -> Result<()>
    where
        T: Storable<Loaded = T>,
    {
        scan::write(
            queue,
            &self.iter(),
            &*self,
            Access::Write,
            Some(first),
            operation,
        )
    }

    fn reverse(&mut self, queue: &Queue) -> Result<()> {
        let (element, len) = (ElementType::of::<T>(), self.len() as u64);
        if !element.is_number() {
            return swap_ends(queue, self);
        }
        let variant = || Variant::Reverse(element.unit.unsigned());
        let tuning = checks::passing(queue, crate::tuning::of(queue)?, variant)?;
        let mut tracer = Tracer::tuned(queue, &REVERSE, tuning, self.len());
        tracer.alias("element_t", element.unit.unsigned());
        let per_item = match tuning.path {
            Path::Cpu => 1 << 16,
            _ => 16 / element.unit.size() as u64,
        };
        tracer.define("PER_ITEM", per_item);
        let program = tracer.build()?;
        let groups = (len / 2).div_ceil(per_item * program.group() as u64).max(1) as usize;
        let offset = self.offset() as u64;
        let own = [
            Argument::base(self, Access::Write),
            Argument::value(&offset),
            Argument::value(&len),
        ];
        // SAFETY: the kernel swaps positions below half the length with their mirror images.
        unsafe { program.launch("reverse", groups, &own) }
    }
}

/// Reverses elements of any type.
fn swap_ends<T: Storable>(queue: &Queue, slice: &Slice<T>) -> Result<()> {
    let (pairs, last) = (slice.len() / 2, slice.len().saturating_sub(1) as u64);
    let pass = Pass::new(queue, &MAP, pairs, |_| (pairs as u64).into())?;
    map::for_each(pass, |tracer, at| {
        let mirrored = Expr::from(last) - at;
        let [front, back]: [T::Expr; 2] = [at, mirrored].map(|at| tracer.read(slice, at));
        tracer.write_when(constant(true), slice, at, back);
        tracer.write_when(constant(true), slice, mirrored, front);
    })
}

pub(crate) fn store<T: Value>(
    queue: &Queue,
    slice: &(impl Columns + ?Sized),
    chain: &impl Chain<Item = T>,
) -> Result<()> {
    let mut pass = Pass::over(queue, &MAP, chain)?;
    pass.tracer.output(slice, Access::Write);
    map::run(pass, |tracer, at| chain.trace(tracer, at).item)
}
