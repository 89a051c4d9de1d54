//! This crate's own types.

use claret_kernel_macros::builtin;

use crate::{
    Append, Atomic, AtomicValue, Data, Group, Item, Part, Parts, PerItem, Picture, PictureKind,
    Sampler, Shared, Split, Texel, Unguarded,
};

#[builtin]
pub trait Positions {
    fn id(&self) -> usize;
    fn x(&self) -> usize;
    fn y(&self) -> usize;
    fn z(&self) -> usize;
}

impl Positions for Item {}
impl Positions for Group {}

#[builtin]
pub trait Groups {
    fn size(&self) -> usize;
    fn per_item<T: Data>(&self, value: T) -> PerItem<T>;
    fn local<T: Data>(&mut self, value: T, len: usize) -> Shared<'static, T>;
    fn local_from<T: Data>(
        &mut self,
        len: usize,
        make: impl Fn(Item) -> T + Sync,
    ) -> Shared<'static, T>;
    fn local_atomics<T: AtomicValue>(&mut self, value: T, len: usize) -> Box<[Atomic<T>]>;
    fn each<P: for<'a> Parts<'a>>(
        &mut self,
        parts: P,
        body: impl for<'a> Fn(Item, <P as Parts<'a>>::Own) + Sync,
    );
}

impl Groups for Group {}

#[builtin]
pub trait PerItems<T> {
    fn get(&self, item: Item) -> &T;
}

impl<T> PerItems<T> for PerItem<T> {}

#[builtin]
pub trait SharedMemory<T> {
    fn len(&self) -> usize;
    fn rows(&self) -> usize;
    fn columns(&self) -> usize;
    fn get(&self, position: usize) -> Option<&T>;
    fn row(&self, row: usize) -> &[T];
    fn chunks(&mut self, len: usize) -> Split<'_, T>;
    fn interleaved(&mut self, len: usize) -> Split<'_, T>;
    fn split<const I: usize, const O: usize>(
        &mut self,
        items: [(usize, usize); I],
        own: [(usize, usize); O],
    ) -> Split<'_, T>;
}

impl<T> SharedMemory<T> for Shared<'_, T> {}

#[builtin]
pub trait OwnMemory<T> {
    fn len(&self) -> usize;
    fn position(&self, index: usize) -> usize;
    fn get(&self, index: usize) -> Option<&T>;
    fn get_mut(&mut self, index: usize) -> Option<&mut T>;
    fn write(&mut self, start: usize, values: &[T])
    where
        T: Copy;
}

impl<T> OwnMemory<T> for Part<'_, T> {}

#[builtin]
pub trait Atomics<T> {
    fn fetch_add(&self, item: Item, value: T) -> T;
    fn fetch_sub(&self, item: Item, value: T) -> T;
    fn fetch_min(&self, item: Item, value: T) -> T;
    fn fetch_max(&self, item: Item, value: T) -> T;
    fn fetch_and(&self, item: Item, value: T) -> T;
    fn fetch_or(&self, item: Item, value: T) -> T;
    fn fetch_xor(&self, item: Item, value: T) -> T;
    fn swap(&self, item: Item, value: T) -> T;
    fn load(&self, item: Item) -> T;
    fn compare_exchange(&self, item: Item, current: T, new: T) -> T;
}

impl<T> Atomics<T> for Atomic<T> {}

#[builtin]
pub trait UnguardedMemory<T> {
    unsafe fn get(&self, item: Item) -> T;
    unsafe fn set(&self, item: Item, value: T);
}

impl<T> UnguardedMemory<T> for Unguarded<T> {}

#[builtin]
pub trait Lists<T> {
    fn push(&self, item: Item, value: T);
    fn try_push(&self, item: Item, value: T) -> bool;
}

impl<T> Lists<T> for Append<'_, T> {}

#[builtin]
pub trait Pictures<Size> {
    fn width(&self) -> usize;
    fn size(&self) -> Size;
}

impl<P: Texel, K: PictureKind> Pictures<K::Coords> for Picture<P, K> {}

#[builtin]
pub trait Heights {
    fn height(&self) -> usize;
}

impl<P: Texel> Heights for Picture<P> {}

macro_rules! pictures {
    ($($Kind:ident $Reads:ident $Samples:ident: $($axis:ident $ty:ty),*;)*) => {$(
        #[builtin]
        pub trait $Reads<Color> {
            fn read(&self, $($axis: usize),*) -> Color;
        }

        #[builtin]
        pub trait $Samples {
            fn sample(&self, sampler: Sampler, $($axis: $ty),*) -> [f32; 4];
        }

        impl<P: Texel> $Reads<P::Color> for Picture<P, claret::image::$Kind> {}
        impl<P: Texel<Color = [f32; 4]>> $Samples for Picture<P, claret::image::$Kind> {}
    )*};
}

pictures! {
    D1 Reads1d Samples1d: x f32;
    D2 Reads2d Samples2d: x f32, y f32;
    D3 Reads3d Samples3d: x f32, y f32, z f32;
    D1Array Reads1dArrays Samples1dArrays: x f32, layer usize;
    D2Array Reads2dArrays Samples2dArrays: x f32, y f32, layer usize;
}
