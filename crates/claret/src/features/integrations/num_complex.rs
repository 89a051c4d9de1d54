//! Complex numbers as elements: `float2` or `double2`, with the real part in `x`.

use num_complex::Complex;

use crate::vector::{Lanes, Vector};
use crate::{CType, Element};

// SAFETY: `Complex` is `repr(C)` with two fields of `T`, which are the lanes of a 2-vector.
unsafe impl<T: Lanes<2>> Element for Complex<T> {
    const TYPE: CType = Vector::<T, 2>::TYPE;
}
