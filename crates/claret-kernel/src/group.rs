//! Items, groups, and the phases in which a group's items act.

use crate::atomic::{Atomic, AtomicValue};
use crate::{Data, Number, Part, Shared, Split, device, split};

/// One item of a kernel or of a phase. Only claret makes one.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    id: usize,
    position: [usize; 3],
}

/// A work-group, whose own code is the body of a group kernel.
///
/// That code can read and compute, but only the items of a phase can write. There is no barrier to
/// call: claret puts one between any two phases that need it.
#[derive(Debug)]
pub struct Group {
    at: Item,
    size: usize,
}

macro_rules! positions {
    ($($ty:ident $(.$at:ident)?;)*) => {$(
        impl $ty {
            /// Its number, which counts along `x`, then `y`, then `z`.
            #[inline]
            pub fn id(&self) -> usize {
                self$(.$at)?.id
            }

            /// Its position on the first axis.
            #[inline]
            pub fn x(&self) -> usize {
                self$(.$at)?.position[0]
            }

            /// Its position on the second axis.
            #[inline]
            pub fn y(&self) -> usize {
                self$(.$at)?.position[1]
            }

            /// Its position on the third axis.
            #[inline]
            pub fn z(&self) -> usize {
                self$(.$at)?.position[2]
            }
        }
    )*};
}

positions!(Item; Group.at;);

impl Item {
    #[inline]
    pub(crate) fn new(id: usize, position: [usize; 3]) -> Self {
        Self { id, position }
    }

    fn of_phase(id: usize) -> Self {
        Self::new(id, [id, 0, 0])
    }
}

/// A value for each item of a group, which it keeps from one phase to the next.
#[derive(Clone, Debug)]
pub struct PerItem<T>(Vec<T>);

impl<T> PerItem<T> {
    /// An item's own value. To change it, give this to [`Group::each`].
    pub fn get(&self, item: Item) -> &T {
        &self.0[item.id]
    }
}

impl Group {
    pub(crate) fn new(at: Item, size: usize) -> Self {
        Self { at, size }
    }

    /// How many items it has. This is known when the kernel is built.
    pub fn size(&self) -> usize {
        self.size
    }

    /// `value` for each item.
    pub fn per_item<T: Data>(&self, value: T) -> PerItem<T> {
        PerItem(vec![value; self.size])
    }

    /// Local memory that holds `value`, `len` times. `len` must be known when the kernel is built.
    pub fn local<T: Data>(&mut self, value: T, len: usize) -> Shared<'static, T> {
        self.local_from(len, |_| value)
    }

    /// Local memory that a phase of `len` items fills.
    pub fn local_from<T: Data>(
        &mut self,
        len: usize,
        make: impl Fn(Item) -> T + Sync,
    ) -> Shared<'static, T> {
        assert!(len > 0, "local memory needs at least one element");
        Shared::owned((0..len).map(Item::of_phase).map(make).collect())
    }

    /// Local memory that any item can change atomically.
    pub fn local_atomics<T: AtomicValue>(&mut self, value: T, len: usize) -> Box<[Atomic<T>]> {
        (0..len).map(|_| Atomic::new(value)).collect()
    }

    /// A phase: calls `body` for each item, with its share of `parts`.
    ///
    /// | In `parts`, alone or in a tuple | An item gets |
    /// |---|---|
    /// | `&mut` of a [`PerItem`] | `&mut T` |
    /// | `&mut` of a [`Shared`] | `&mut T`, the element at its number. If that is past an edge, the item is skipped |
    /// | A [`Split`] | A [`Part`] |
    ///
    /// The phase has as many items as its shared memory is divided among, or else as the group has.
    /// That may be more than the group has, unless it uses a `PerItem`.
    pub fn each<P: for<'a> Parts<'a>>(
        &mut self,
        mut parts: P,
        body: impl for<'a> Fn(Item, <P as Parts<'a>>::Own) + Sync,
    ) {
        let (mut counts, mut has_per_item) = (Vec::new(), false);
        parts.measure(&mut counts, &mut has_per_item);
        let count = split::count_items(&counts, has_per_item, self.size);
        for id in 0..count.unwrap_or_else(|problem| panic!("{problem}")) {
            if let Some(own) = parts.own(id) {
                body(Item::of_phase(id), own);
            }
        }
    }
}

#[device]
impl Group {
    /// Combines the items' values in their order, so `combine` need only be associative.
    pub fn reduce<T: Data>(
        &mut self,
        values: &PerItem<T>,
        combine: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let (size, mut running) = (self.size(), values.clone());
        let mut shared = self.local_from(size, |item| *values.get(item));
        #[unroll]
        for level in 0..size.next_power_of_two().ilog2() {
            let gap = 1 << level;
            self.each(&mut running, |item, own| {
                if item.id() % (2 * gap) == 0 && item.id() + gap < size {
                    *own = combine(*own, shared[item.id() + gap]);
                }
            });
            self.each(&mut shared, |item, own| *own = *running.get(item));
        }
        shared[0]
    }

    /// The sum of the items' values.
    pub fn sum<T: Number>(&mut self, values: &PerItem<T>) -> T {
        self.reduce(values, |a, b| a + b)
    }

    /// Replaces each item's value by the combination of all up to its own, and gives the last.
    pub fn scan<T: Data>(
        &mut self,
        values: &mut PerItem<T>,
        combine: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let size = self.size();
        let mut shared = self.local_from(size, |item| *values.get(item));
        #[unroll]
        for level in 0..size.next_power_of_two().ilog2() {
            let gap = 1 << level;
            self.each(&mut *values, |item, own| {
                if item.id() >= gap {
                    *own = combine(shared[item.id() - gap], *own);
                }
            });
            self.each(&mut shared, |item, own| *own = *values.get(item));
        }
        shared[size - 1]
    }

    /// The value of the item whose number is `id`.
    pub fn broadcast<T: Data>(&mut self, values: &PerItem<T>, id: usize) -> T {
        self.local_from(self.size(), |item| *values.get(item))[id]
    }
}

/// What [`Group::each`] can divide among items. Only claret implements it.
// The second parameter implies that `Self` outlives `'a`. A generic associated type would demand `'static`.
pub trait Parts<'a, Bound = &'a Self>: sealed::Sealed {
    /// One item's share.
    type Own;

    #[doc(hidden)]
    fn own(&'a mut self, id: usize) -> Option<Self::Own>;
}

mod sealed {
    pub trait Sealed {
        fn measure(&self, counts: &mut Vec<usize>, has_per_item: &mut bool);
    }
}

impl<T> sealed::Sealed for &mut PerItem<T> {
    fn measure(&self, _: &mut Vec<usize>, has_per_item: &mut bool) {
        *has_per_item = true;
    }
}

impl<'a, T> Parts<'a> for &mut PerItem<T> {
    type Own = &'a mut T;

    fn own(&'a mut self, id: usize) -> Option<&'a mut T> {
        self.0.get_mut(id)
    }
}

impl<T> sealed::Sealed for &mut Shared<'_, T> {
    fn measure(&self, counts: &mut Vec<usize>, _: &mut bool) {
        counts.push(self.layout.nominal_len());
    }
}

impl<'a, T> Parts<'a> for &mut Shared<'_, T> {
    type Own = &'a mut T;

    fn own(&'a mut self, id: usize) -> Option<&'a mut T> {
        // SAFETY: the element exists, and the whole is borrowed mutably.
        self.layout
            .locate(id)
            .map(|element| unsafe { &mut *element })
    }
}

impl<T> sealed::Sealed for Split<'_, T> {
    fn measure(&self, counts: &mut Vec<usize>, _: &mut bool) {
        counts.push(split::count(&self.items));
    }
}

impl<'a, T> Parts<'a> for Split<'_, T> {
    type Own = Part<'a, T>;

    fn own(&'a mut self, id: usize) -> Option<Part<'a, T>> {
        Some(self.part(id))
    }
}

macro_rules! tuples {
    ($(($($P:ident $index:tt),*))*) => {$(
        impl<$($P: sealed::Sealed),*> sealed::Sealed for ($($P,)*) {
            fn measure(&self, _counts: &mut Vec<usize>, _has_per_item: &mut bool) {
                $(self.$index.measure(_counts, _has_per_item);)*
            }
        }

        impl<'a, $($P: Parts<'a>),*> Parts<'a> for ($($P,)*) {
            type Own = ($($P::Own,)*);

            fn own(&'a mut self, _id: usize) -> Option<Self::Own> {
                Some(($(self.$index.own(_id)?,)*))
            }
        }
    )*};
}

tuples!(() (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4));
