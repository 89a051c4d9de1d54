//! Ranges of a buffer.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Deref, DerefMut, Range, RangeBounds};
use std::sync::Arc;

use crate::base::size_of_element;
use crate::objects::Use;
use crate::objects::memory::Root;
use crate::{Access, Context, Element, Error, ErrorKind, Result};

/// A range of bytes within a root.
#[derive(Clone)]
pub(crate) struct Region {
    pub(crate) root: Arc<Root>,
    pub(crate) bytes: Range<usize>,
}

impl Region {
    #[inline]
    pub(crate) fn used(&self, access: Access) -> Use<'_> {
        Use {
            root: &self.root,
            range: self.bytes.clone(),
            access,
        }
    }

    /// Whether this is all of a `cl_mem` that kernels take as such.
    #[inline]
    pub(crate) fn is_plain_buffer(&self) -> bool {
        self.is_whole() && !self.bytes.is_empty() && self.root.allocation().is_none()
    }

    #[inline]
    pub(crate) fn is_whole(&self) -> bool {
        self.bytes.len() == self.root.size()
    }
}

/// All or part of a [`Buffer`](crate::Buffer). Like `[T]`, it is only seen behind a reference.
///
/// ```
/// let queue = claret::Queue::best()?;
/// let mut numbers = queue.upload(&[1u8, 2, 3, 4])?;
/// let (front, mut back) = numbers.split_at_mut(2)?;
/// queue.copy(&mut back, &front)?;
/// assert_eq!(queue.download(&numbers)?, [1, 2, 1, 2]);
/// # claret::Result::Ok(())
/// ```
#[repr(C)]
pub struct Slice<T> {
    region: Region,
    element: PhantomData<T>,
    /// Being unsized keeps `mem::swap` from moving a region out from under its borrow.
    tail: [()],
}

/// A shared range of a buffer. It derefs to [`Slice`].
pub struct SliceRef<'a, T> {
    region: Region,
    borrow: PhantomData<&'a [T]>,
}

/// An exclusive range of a buffer. It derefs to [`Slice`].
pub struct SliceMut<'a, T> {
    region: Region,
    borrow: PhantomData<&'a mut [T]>,
}

impl<T> SliceRef<'_, T> {
    fn new(region: Region) -> Self {
        let borrow = PhantomData;
        Self { region, borrow }
    }
}

impl<T> SliceMut<'_, T> {
    fn new(region: Region) -> Self {
        let borrow = PhantomData;
        Self { region, borrow }
    }
}

impl<T> Slice<T> {
    #[inline]
    pub(crate) fn of(region: &Region) -> &Self {
        let wide = std::ptr::slice_from_raw_parts(std::ptr::from_ref(region).cast::<()>(), 0);
        // SAFETY: `Slice` is `repr(C)`, and a `Region` followed by fields of no size.
        unsafe { &*(wide as *const Self) }
    }

    #[inline]
    pub(crate) fn of_mut(region: &mut Region) -> &mut Self {
        let wide = std::ptr::slice_from_raw_parts_mut(std::ptr::from_mut(region).cast::<()>(), 0);
        // SAFETY: as in `of`.
        unsafe { &mut *(wide as *mut Self) }
    }

    #[inline]
    pub(crate) fn region(&self) -> &Region {
        &self.region
    }
}

impl<T: Element> Slice<T> {
    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.region.bytes.len() / size_of_element::<T>()
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.region.bytes.is_empty()
    }

    /// How many elements lie between the buffer's start and this slice's.
    #[inline]
    pub fn offset(&self) -> usize {
        self.region.bytes.start / size_of_element::<T>()
    }

    /// The context that the memory belongs to.
    #[doc(alias = "CL_MEM_CONTEXT")]
    pub fn context(&self) -> &Context {
        &self.region.root.context
    }

    /// The elements in `range`.
    ///
    /// # Errors
    ///
    /// [`OutOfBounds`](ErrorKind::OutOfBounds) unless the range lies within this slice.
    #[doc(alias = "clCreateSubBuffer")]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<SliceRef<'_, T>> {
        self.narrow(range).map(SliceRef::new)
    }

    /// The elements in `range`, to write.
    ///
    /// # Errors
    ///
    /// As for [`slice`](Self::slice).
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<SliceMut<'_, T>> {
        self.narrow(range).map(SliceMut::new)
    }

    /// The elements before `middle` and those from it on, both to write.
    ///
    /// # Errors
    ///
    /// [`OutOfBounds`](ErrorKind::OutOfBounds) if `middle` is past the end.
    pub fn split_at_mut(&mut self, middle: usize) -> Result<(SliceMut<'_, T>, SliceMut<'_, T>)> {
        let (front, back) = (self.narrow(..middle)?, self.narrow(middle..)?);
        Ok((SliceMut::new(front), SliceMut::new(back)))
    }

    /// Parts of `len` elements each, all to write. The last may be shorter.
    ///
    /// # Errors
    ///
    /// If `len` is 0.
    pub fn chunks_mut(
        &mut self,
        len: usize,
    ) -> Result<impl ExactSizeIterator<Item = SliceMut<'_, T>>> {
        if len == 0 {
            return Err(Error::invalid("a chunk needs at least one element"));
        }
        let (Region { root, bytes }, size) =
            (&self.region, len.saturating_mul(size_of_element::<T>()));
        Ok(bytes.clone().step_by(size).map(move |start| {
            SliceMut::new(Region {
                root: root.clone(),
                bytes: start..start.saturating_add(size).min(bytes.end),
            })
        }))
    }

    /// This memory several times over, for a kernel that takes one buffer as several parameters.
    ///
    /// ```
    /// # claret::kernels! { unsafe extern source("kernel void double_of(global const int *x, global int *y) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }") {
    /// #     safe fn double_of(x: &[i32], y: &mut [i32]) where items = y.len(), x.len() >= y.len();
    /// # } }
    /// let queue = claret::Queue::best()?;
    /// let mut numbers = queue.upload(&[1, 2])?;
    /// // SAFETY: each item reads the one element that it then writes.
    /// let [input, mut output] = unsafe { numbers.aliases() };
    /// double_of(&queue, &input, &mut output)?;
    /// assert_eq!(queue.download(&numbers)?, [2, 4]);
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Safety
    ///
    /// The aliases and their parts may only be arguments of kernels. A kernel that gets several
    /// which overlap must be free of races all the same, which `safe fn` does not promise, and none
    /// of those parameters may be `restrict` or `#[out]`. OpenCL also requires that two arguments
    /// which overlap, of which one is written, are the very same range: pass offsets as numbers.
    pub unsafe fn aliases<const N: usize>(&mut self) -> [SliceMut<'_, T>; N] {
        std::array::from_fn(|_| SliceMut::new(self.region.clone()))
    }

    /// The same bytes as elements of another type.
    ///
    /// # Errors
    ///
    /// Unless the slice's start and length are whole numbers of `U`.
    pub fn cast<U: Element>(&self) -> Result<SliceRef<'_, U>> {
        self.recut::<U>().map(SliceRef::new)
    }

    /// The same bytes as elements of another type, to write.
    ///
    /// # Errors
    ///
    /// As for [`cast`](Self::cast).
    pub fn cast_mut<U: Element>(&mut self) -> Result<SliceMut<'_, U>> {
        self.recut::<U>().map(SliceMut::new)
    }

    fn narrow(&self, range: impl RangeBounds<usize>) -> Result<Region> {
        let Range { start, end } = resolve(range, self.len())?;
        let (first, stride) = (self.region.bytes.start, size_of_element::<T>());
        Ok(Region {
            root: self.region.root.clone(),
            bytes: first + start * stride..first + end * stride,
        })
    }

    fn recut<U: Element>(&self) -> Result<Region> {
        let (bytes, stride) = (&self.region.bytes, size_of_element::<U>());
        if bytes.start.is_multiple_of(stride) && bytes.end.is_multiple_of(stride) {
            return Ok(self.region.clone());
        }
        let name = std::any::type_name::<U>();
        Err(Error::invalid(format!(
            "bytes {bytes:?} of a buffer are not whole elements of {name}, which has {stride} bytes"
        )))
    }
}

/// The indices that `range` names among `len`.
pub(crate) fn resolve(range: impl RangeBounds<usize>, len: usize) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&before) => before as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => len as u128,
    };
    if start > end || end > len as u128 {
        let message = format!("the range {start}..{end} is out of bounds for {len} elements");
        return Err(Error::new(ErrorKind::OutOfBounds, message));
    }
    Ok(start as usize..end as usize)
}

impl<T> Clone for SliceRef<'_, T> {
    fn clone(&self) -> Self {
        Self::new(self.region.clone())
    }
}

impl<T> Deref for SliceRef<'_, T> {
    type Target = Slice<T>;

    fn deref(&self) -> &Slice<T> {
        Slice::of(&self.region)
    }
}

impl<T> Deref for SliceMut<'_, T> {
    type Target = Slice<T>;

    fn deref(&self) -> &Slice<T> {
        Slice::of(&self.region)
    }
}

impl<T> DerefMut for SliceMut<'_, T> {
    fn deref_mut(&mut self) -> &mut Slice<T> {
        Slice::of_mut(&mut self.region)
    }
}

impl<T: Element> fmt::Debug for Slice<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Slice<{}>({:?})",
            std::any::type_name::<T>(),
            self.offset()..self.offset() + self.len()
        )
    }
}

impl<T: Element> fmt::Debug for SliceRef<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Element> fmt::Debug for SliceMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
