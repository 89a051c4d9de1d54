//! Writing an expression to an array that exists.

use std::ops::{Add, Div, Mul, Sub};

use claret::array::Lazy;
use claret::{Access, AsView, AsViewMut, Queue, Result};

use super::elementwise::Zip;
use super::operands::given;
use super::{AlongAxes, ArrayExpr, Elementwise, ExprOf, Operand, map};
use crate::{Scalar, Storable, Value};

/// What a closure sees of an element that is to be written.
type Old<A> = <Item<A> as Value>::Expr;
type Item<A> = <<A as AsView>::Element as Storable>::Loaded;

macro_rules! compound {
    ($($name:ident $Trait:ident $method:ident $symbol:literal,)*) => {$(
        #[doc = concat!("`self ", $symbol, "= other`.")]
        fn $name(&mut self, queue: &Queue, other: impl Operand<Item<Self>>) -> Result<()>
        where
            Old<Self>: $Trait<Output = Old<Self>>,
        {
            self.zip_mut_with(queue, given(other), $Trait::$method)
        }
    )*};
}

/// Writing to an array or a mutable view. The other side is broadcast to its shape.
///
/// ```
/// use claret::DeviceArray;
/// use claret_algo::prelude::*;
///
/// let queue = claret::Queue::best()?;
/// let mut grid = DeviceArray::<i32>::zeros(&queue, [2, 3])?;
/// grid.view_mut().slice_axes((.., 1..))?.assign(&queue, 5)?;
/// grid.add_assign(&queue, &queue.upload(&[1, 2, 3])?)?;
/// assert_eq!(queue.download(&grid)?, [1, 7, 8, 1, 7, 8]);
/// # Ok::<(), claret::Error>(())
/// ```
///
/// # Errors
/// Each method fails, before it writes, if the other side does not broadcast to this one's shape.
/// It also fails as [every algorithm](crate#errors) can.
pub trait Assign: AsViewMut<Element: Storable> {
    /// Sets each element to that of `source`.
    #[doc(alias = "fill")]
    fn assign(&mut self, queue: &Queue, source: impl Operand<Item<Self>>) -> Result<()> {
        let (data, layout) = self.as_view_mut().into_parts();
        let is_whole = layout.len() == data.len();
        let access = if is_whole {
            Access::Overwrite
        } else {
            Access::Write
        };
        let stored = Lazy::<(), _>::new(given(source)).map(Self::Element::store);
        map::store(queue, &stored, &*data, &layout, access)
    }

    /// Replaces each element with what `change` makes of it and of the element of `other`.
    fn zip_mut_with<O: ArrayExpr>(
        &mut self,
        queue: &Queue,
        other: O,
        change: impl Fn(Old<Self>, ExprOf<O>) -> Old<Self>,
    ) -> Result<()> {
        // Each element is read only by the work-item that then writes it.
        let target = self.as_view_mut();
        let old = target.view();
        let new = Zip(&old, other).map(|(old, other)| Self::Element::store(change(old, other)));
        map::store(queue, &new, old.data(), old.layout(), Access::Write)
    }

    /// Replaces each element with what `change` makes of it.
    #[doc(alias = "mapv_inplace")]
    fn map_inplace(
        &mut self,
        queue: &Queue,
        change: impl Fn(Old<Self>) -> Old<Self>,
    ) -> Result<()> {
        let target = self.as_view_mut();
        let old = target.view();
        map::store(
            queue,
            &(&old).map(|old| Self::Element::store(change(old))),
            old.data(),
            old.layout(),
            Access::Write,
        )
    }

    compound! {
        add_assign Add add "+",
        sub_assign Sub sub "-",
        mul_assign Mul mul "*",
        div_assign Div div "/",
    }

    /// Sorts along `axis`, as [`sorted_axis`](AlongAxes::sorted_axis) does.
    fn sort_axis(&mut self, queue: &Queue, axis: usize) -> Result<()>
    where
        Self::Element: Scalar,
    {
        let sorted = self.as_view().sorted_axis(queue, axis)?;
        self.as_view_mut().copy_from(queue, sorted)
    }
}

impl<A: AsViewMut<Element: Storable> + ?Sized> Assign for A {}
