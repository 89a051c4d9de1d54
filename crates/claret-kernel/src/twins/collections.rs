//! Slices, iterators, `Option`, and the standard library's free functions.

use std::iter::{Copied, Enumerate, Filter, Map, Product, Rev, Skip, StepBy, Sum, Take, Zip};
use std::ops::{Range, RangeInclusive};
use std::slice::{
    Chunks, ChunksExact, ChunksExactMut, ChunksMut, Iter, IterMut, SliceIndex, Windows,
};

use claret_kernel_macros::builtin;

use super::Plain;
use crate::Data;

#[builtin]
pub trait Slices<T> {
    fn len(&self) -> usize;
    fn is_empty(&self) -> bool;
    fn iter(&self) -> Iter<'_, T>;
    fn iter_mut(&mut self) -> IterMut<'_, T>;
    fn get<I: SliceIndex<[T]>>(&self, index: I) -> Option<&I::Output>;
    fn get_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> Option<&mut I::Output>;
    unsafe fn get_unchecked(&self, index: usize) -> &T;
    unsafe fn get_unchecked_mut(&mut self, index: usize) -> &mut T;
    fn first(&self) -> Option<&T>;
    fn last(&self) -> Option<&T>;
    fn split_at(&self, middle: usize) -> (&[T], &[T]);
    fn split_at_mut(&mut self, middle: usize) -> (&mut [T], &mut [T]);
    fn chunks(&self, size: usize) -> Chunks<'_, T>;
    fn chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T>;
    fn chunks_exact(&self, size: usize) -> ChunksExact<'_, T>;
    fn chunks_exact_mut(&mut self, size: usize) -> ChunksExactMut<'_, T>;
    fn windows(&self, size: usize) -> Windows<'_, T>;
    fn swap(&mut self, a: usize, b: usize);
    fn fill(&mut self, value: T)
    where
        T: Copy;
    fn copy_from_slice(&mut self, source: &[T]);
}

impl<T> Slices<T> for [T] {}

#[builtin]
pub trait Arrays<T, const N: usize>: Sized {
    fn map<F: FnMut(T) -> U, U>(self, function: F) -> [U; N];
    fn as_slice(&self) -> &[T];
    fn as_mut_slice(&mut self) -> &mut [T];
}

impl<T, const N: usize> Arrays<T, N> for [T; N] {}

/// The closures of adapters are `Fn`, because elements are computed from their positions.
#[builtin]
pub trait Iterators: Iterator + Sized {
    fn zip<U: IntoIterator>(self, other: U) -> Zip<Self, U::IntoIter>;
    fn enumerate(self) -> Enumerate<Self>;
    fn rev(self) -> Rev<Self>;
    fn step_by(self, step: usize) -> StepBy<Self>;
    fn skip(self, count: usize) -> Skip<Self>;
    fn take(self, count: usize) -> Take<Self>;
    fn copied(self) -> Copied<Self>;
    fn map<B, F: Fn(Self::Item) -> B>(self, function: F) -> Map<Self, F>;
    fn filter<P: Fn(&Self::Item) -> bool>(self, test: P) -> Filter<Self, P>;
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, start: B, function: F) -> B;
    fn for_each<F: FnMut(Self::Item)>(self, function: F);
    fn count(self) -> usize;
    fn any<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool;
    fn all<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool;
    fn position<P: FnMut(Self::Item) -> bool>(&mut self, test: P) -> Option<usize>;
    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, test: P) -> Option<Self::Item>;
    #[typed]
    fn sum<S: Sum<Self::Item> + Plain>(self) -> S;
    #[typed]
    fn product<P: Product<Self::Item> + Plain>(self) -> P;
}

impl<I: Iterator> Iterators for I {}

#[builtin]
pub trait Sources: IntoIterator + Sized {
    fn into_iter(self) -> Self::IntoIter;
}

impl<I: IntoIterator> Sources for I {}

#[builtin]
pub trait Ranges<T> {
    fn contains(&self, value: &T) -> bool;
}

impl<T> Ranges<T> for Range<T> {}
impl<T> Ranges<T> for RangeInclusive<T> {}

#[builtin]
pub trait Options<T>: Sized {
    fn is_some(&self) -> bool;
    fn is_none(&self) -> bool;
    fn is_some_and(self, test: impl FnOnce(T) -> bool) -> bool;
    fn unwrap(self) -> T;
    fn unwrap_or(self, other: T) -> T;
    fn unwrap_or_else<F: FnOnce() -> T>(self, make: F) -> T;
    fn or(self, other: Option<T>) -> Option<T>;
    fn map<U, F: FnOnce(T) -> U>(self, function: F) -> Option<U>;
    fn map_or<U, F: FnOnce(T) -> U>(self, other: U, function: F) -> U;
    fn and_then<U, F: FnOnce(T) -> Option<U>>(self, function: F) -> Option<U>;
}

impl<T> Options<T> for Option<T> {}

#[builtin]
pub trait OptionalReferences<T>: Sized {
    fn copied(self) -> Option<T>;
}

impl<T> OptionalReferences<T> for Option<&T> {}

#[builtin]
pub trait Conditions: Sized {
    fn then<T, F: FnOnce() -> T>(self, make: F) -> Option<T>;
    fn then_some<T>(self, value: T) -> Option<T>;
}

impl Conditions for bool {}

#[builtin]
pub trait Clones: Clone {
    fn clone(&self) -> Self;
}

impl<T: Clone> Clones for T {}

#[builtin]
pub trait Functions {
    fn swap<T>(a: &mut T, b: &mut T);
    fn replace<T>(place: &mut T, value: T) -> T;
    fn min<T: Ord>(a: T, b: T) -> T;
    fn max<T: Ord>(a: T, b: T) -> T;
    #[typed]
    fn from_fn<T: Data, const N: usize, F: FnMut(usize) -> T>(make: F) -> [T; N];
}

impl Functions for () {}
