//! Memory that a group shares, and the parts of it that its items write.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::split::{self, Digit};

/// Where the elements of a chunk, a tile or local memory are.
pub(crate) struct Layout<T> {
    pub first: *mut T,
    pub size: [usize; 2],
    pub clipped: [usize; 2],
    pub pitch: usize,
}

impl<T> Clone for Layout<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Layout<T> {}

// SAFETY: it is only a description. Its owners borrow the elements as a slice would.
unsafe impl<T: Send + Sync> Sync for Layout<T> {}

impl<T> Layout<T> {
    pub fn whole(first: *mut T, len: usize) -> Self {
        Self {
            first,
            size: [1, len],
            clipped: [1, len],
            pitch: len,
        }
    }

    pub fn nominal_len(&self) -> usize {
        self.size[0] * self.size[1]
    }

    #[inline]
    pub fn locate(&self, position: usize) -> Option<*mut T> {
        let (row, column) = match self.size {
            [1, _] => (0, position),
            [_, columns] => (position / columns, position % columns),
        };
        (row < self.clipped[0] && column < self.clipped[1])
            .then(|| self.first.wrapping_add(row * self.pitch + column))
    }
}

/// Memory that a group shares: local memory, or its chunk or tile of a buffer.
///
/// The group and its items can read any element, by a position that counts along the rows. To write,
/// give it to [`Group::each`](crate::Group::each), whole or [`split`](Self::split). A chunk or tile
/// at the edge of its buffer keeps its positions, but has no element at some of them.
pub struct Shared<'a, T> {
    pub(crate) layout: Layout<T>,
    _storage: Vec<T>,
    borrow: PhantomData<&'a mut [T]>,
}

/// [`Shared`] memory, divided among the items of a phase. Each gets a [`Part`].
pub struct Split<'a, T> {
    pub(crate) layout: Layout<T>,
    pub(crate) items: Vec<Digit>,
    pub(crate) own: Vec<Digit>,
    borrow: PhantomData<&'a mut [T]>,
}

/// The elements that one item has of a [`Split`], or of a parameter marked `#[planes]`.
pub struct Part<'a, T> {
    layout: Layout<T>,
    base: usize,
    /// The lowest digit of an index, and then the others.
    lowest: Digit,
    digits: &'a [Digit],
    borrow: PhantomData<&'a mut [T]>,
}

#[allow(clippy::len_without_is_empty)]
impl<T> Shared<'_, T> {
    pub(crate) fn owned(mut storage: Vec<T>) -> Self {
        Self {
            layout: Layout::whole(storage.as_mut_ptr(), storage.len()),
            _storage: storage,
            borrow: PhantomData,
        }
    }

    /// # Safety
    ///
    /// Nothing else may write the elements while it lives, nor read them if it is used mutably.
    pub(crate) unsafe fn borrowed(layout: Layout<T>) -> Self {
        Self {
            layout,
            _storage: Vec::new(),
            borrow: PhantomData,
        }
    }

    /// How many elements exist.
    pub fn len(&self) -> usize {
        self.rows() * self.columns()
    }

    /// How many rows exist. All but a tile have one.
    pub fn rows(&self) -> usize {
        self.layout.clipped[0]
    }

    /// How many columns exist.
    pub fn columns(&self) -> usize {
        self.layout.clipped[1]
    }

    /// The element at a position, if there is one.
    pub fn get(&self, position: usize) -> Option<&T> {
        // SAFETY: the element exists, and nothing writes it while `self` is borrowed.
        self.layout
            .locate(position)
            .map(|element| unsafe { &*element })
    }

    /// The elements that exist in a row, which for all but a tile is row 0.
    pub fn row(&self, row: usize) -> &[T] {
        assert!(
            row < self.rows(),
            "index out of bounds: the len is {} but the index is {row}",
            self.rows()
        );
        // SAFETY: the row exists, and nothing writes it while `self` is borrowed.
        unsafe {
            std::slice::from_raw_parts(
                self.layout.first.add(row * self.layout.pitch),
                self.columns(),
            )
        }
    }

    /// Gives each item `len` neighbouring positions.
    pub fn chunks(&mut self, len: usize) -> Split<'_, T> {
        self.checked(split::chunks(len, self.layout.nominal_len()))
    }

    /// Gives each item `len` positions, with neighbouring items at neighbouring positions.
    pub fn interleaved(&mut self, len: usize) -> Split<'_, T> {
        self.checked(split::interleaved(len, self.layout.nominal_len()))
    }

    /// The general split. Each list has an `(extent, stride)` for each digit of a number, lowest
    /// first: `items` for an item's number, and `own` for an index into its part. A position is the
    /// sum of all the digits, each times its stride.
    ///
    /// Each stride must exceed the reach of all the smaller ones, which proves that parts do not
    /// meet. The numbers must be known when the kernel is built.
    pub fn split<const I: usize, const O: usize>(
        &mut self,
        items: [(usize, usize); I],
        own: [(usize, usize); O],
    ) -> Split<'_, T> {
        self.checked(Ok([items.into(), own.into()]))
    }

    fn checked(&mut self, digits: Result<[Vec<Digit>; 2], String>) -> Split<'_, T> {
        let checked =
            digits.and_then(|it| split::check(&it, self.layout.nominal_len()).map(|()| it));
        let [items, own] = checked.unwrap_or_else(|problem| panic!("{problem}"));
        Split {
            layout: self.layout,
            items,
            own,
            borrow: PhantomData,
        }
    }
}

impl<T> Split<'_, T> {
    pub(crate) fn part(&mut self, item: usize) -> Part<'_, T> {
        let (lowest, digits) = self.own.split_first().unwrap_or((&(1, 0), &[]));
        Part {
            layout: self.layout,
            base: split::position(&self.items, item),
            lowest: *lowest,
            digits,
            borrow: PhantomData,
        }
    }
}

#[allow(clippy::len_without_is_empty)]
impl<T> Part<'_, T> {
    /// # Safety
    ///
    /// As for [`Shared::borrowed`], for the elements of this part.
    pub(crate) unsafe fn strided(layout: Layout<T>, base: usize, lowest: Digit) -> Self {
        Self {
            layout,
            base,
            lowest,
            digits: &[],
            borrow: PhantomData,
        }
    }

    /// How many indices it has. At an edge, some have no element.
    #[inline]
    pub fn len(&self) -> usize {
        self.lowest.0 * split::count(self.digits)
    }

    /// The position in the whole of the element at `index`.
    #[inline]
    pub fn position(&self, index: usize) -> usize {
        assert!(
            index < self.len(),
            "index out of bounds: the len is {} but the index is {index}",
            self.len()
        );
        let (extent, stride) = self.lowest;
        match self.digits {
            [] => self.base + index * stride,
            higher => self.base + index % extent * stride + split::position(higher, index / extent),
        }
    }

    #[inline]
    fn locate(&self, index: usize) -> Option<*mut T> {
        (index < self.len()).then(|| self.layout.locate(self.position(index)))?
    }

    /// The element at `index`, if there is one.
    pub fn get(&self, index: usize) -> Option<&T> {
        // SAFETY: the element exists, and is this part's.
        self.locate(index).map(|element| unsafe { &*element })
    }

    /// The element at `index`, if there is one.
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        // SAFETY: the element exists, and is this part's.
        self.locate(index).map(|element| unsafe { &mut *element })
    }

    /// Sets the elements from the index `start` on, and passes over those that are past an edge.
    ///
    /// The number of values must be known when the kernel is built. If `start` is too, a GPU stores
    /// aligned neighbours as vectors.
    ///
    /// # Panics
    ///
    /// If the part does not have all of those indices.
    pub fn write(&mut self, start: usize, values: &[T])
    where
        T: Copy,
    {
        let (count, len) = (values.len(), self.len());
        assert!(
            start.saturating_add(count) <= len,
            "{count} elements from {start} are not within a part of length {len}"
        );
        for (index, &value) in (start..).zip(values) {
            if let Some(element) = self.get_mut(index) {
                *element = value;
            }
        }
    }
}

#[track_caller]
fn existing<T>(element: Option<T>, index: usize) -> T {
    match element {
        Some(element) => element,
        None => panic!("index out of bounds: there is no element at {index}"),
    }
}

impl<T> Index<usize> for Shared<'_, T> {
    type Output = T;

    fn index(&self, position: usize) -> &T {
        existing(self.get(position), position)
    }
}

impl<T> Index<usize> for Part<'_, T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        existing(self.get(index), index)
    }
}

impl<T> IndexMut<usize> for Part<'_, T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        existing(self.get_mut(index), index)
    }
}
