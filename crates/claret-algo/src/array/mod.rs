//! Expressions over arrays and views, and work along their axes.
//!
//! Operators and [`Elementwise`] build an expression, which [`collect`](ArrayExpr::collect),
//! [`Assign`] or a method of [`AlongAxes`] computes in one pass. Shapes broadcast as in NumPy.
//!
//! ```
//! use claret::DeviceArray;
//! use claret_algo::prelude::*;
//!
//! let queue = claret::Queue::best()?;
//! let x = DeviceArray::upload(&queue, [2, 2], &[1.0f32, 10.0, 3.0, 30.0])?;
//! let (mean, deviation) = x.mean_std_axis(&queue, 0)?;
//! let z = ((&x - &mean) / &deviation).collect(&queue)?;
//! assert_eq!(queue.download(&z)?, [-1.0, -1.0, 1.0, 1.0]);
//! # Ok::<(), claret::Error>(())
//! ```

mod along;
mod assign;
mod axes;
mod elementwise;
mod folds;
mod join;
pub(crate) mod known_answers;
mod lanes;
mod map;
mod operands;
mod sort;
mod sources;
mod space;

use claret::array::Layout;
use claret::{Access, Buffer, DeviceArray, Element, Queue, Result};

pub use self::along::{AlongAxes, Arithmetic};
pub use self::assign::Assign;
pub use self::axes::{Axes, Keep};
pub use self::elementwise::{Elementwise, Flatten, Map, Zip};
pub use self::folds::Fractional;
pub use self::join::{concatenate, stack};
pub use self::operands::Operand;
pub use self::sources::{Take, Taken, indices};
use self::space::Cursor;
use crate::Value;
use crate::tracer::Tracer;

/// What a closure sees of an array's element.
pub type ExprOf<A> = <<A as ArrayExpr>::Item as Value>::Expr;

type InputsOf<A> = <<A as ArrayExpr>::Inputs as Value>::Expr;

/// The new arrays that hold values of type `V`: one, or a tuple with one for each field. A `bool`
/// is held as a `u8`.
pub type Arrays<V> = <<V as Value>::Buffers as IntoArrays>::Arrays;

/// An array, a view, or an expression over them. A buffer is an array with one axis.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an array on the device, or an expression that one can compute",
    note = "both sides of an operator need one element type: convert one with `.cast_to::<T>()`"
)]
pub trait ArrayExpr {
    /// The type of the elements.
    type Item: Value;
    /// What is read from memory for one element.
    #[doc(hidden)]
    type Inputs: Value;

    /// Adds the layout of each array that it reads. Its shape is what they broadcast to.
    #[doc(hidden)]
    fn layouts(&self, all: &mut Vec<Layout>);
    /// The inputs at the cursor, which is within a shape that this one broadcasts to. They are apart
    /// from the arithmetic, since a GPU does not start a load that follows a division or a branch.
    #[doc(hidden)]
    fn read_inputs<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> InputsOf<Self>;
    #[doc(hidden)]
    fn element_from(&self, inputs: InputsOf<Self>) -> ExprOf<Self>;
    #[doc(hidden)]
    fn element<'a>(&'a self, tracer: &mut Tracer<'a>, at: &mut Cursor<'_>) -> ExprOf<Self> {
        self.element_from(self.read_inputs(tracer, at))
    }

    /// Computes the elements into new row-major arrays.
    ///
    /// # Errors
    /// If the shapes do not broadcast, and as [every algorithm](crate#errors) can.
    fn collect(&self, queue: &Queue) -> Result<Arrays<Self::Item>> {
        let (_, shape) = layouts_and_shape(self)?;
        let layout = Layout::row_major(&shape)?;
        // SAFETY: the kernel writes each element.
        let buffers = unsafe { Self::Item::allocate(queue, layout.len()) }?;
        map::store(queue, self, &buffers, &layout, Access::Overwrite)?;
        buffers.into_arrays(&shape)
    }
}

/// Buffers that can be given a shape.
#[doc(hidden)]
pub trait IntoArrays {
    type Arrays;

    fn into_arrays(self, shape: &[usize]) -> Result<Self::Arrays>;
}

impl<T: Element> IntoArrays for Buffer<T> {
    type Arrays = DeviceArray<T>;

    fn into_arrays(self, shape: &[usize]) -> Result<DeviceArray<T>> {
        DeviceArray::new(self, shape).map_err(|rejected| rejected.error)
    }
}

macro_rules! tuple {
    ($($B:ident $n:tt),*) => {
        impl<$($B: IntoArrays),*> IntoArrays for ($($B,)*) {
            type Arrays = ($($B::Arrays,)*);

            fn into_arrays(self, shape: &[usize]) -> Result<Self::Arrays> {
                Ok(($(self.$n.into_arrays(shape)?,)*))
            }
        }
    };
}

each_tuple!(tuple);

/// The layouts that `array` reads, and the shape that they broadcast to.
fn layouts_and_shape(array: &(impl ArrayExpr + ?Sized)) -> Result<(Vec<Layout>, Vec<usize>)> {
    let mut layouts = Vec::new();
    array.layouts(&mut layouts);
    broadcast(&layouts).map(|shape| (layouts, shape))
}

fn broadcast(layouts: &[Layout]) -> Result<Vec<usize>> {
    let mut shape = Vec::new();
    for layout in layouts {
        shape = Layout::broadcast_shapes(&shape, layout.shape())?;
    }
    // This refuses a shape whose elements cannot be counted.
    Layout::row_major(&shape).map(|_| shape)
}
