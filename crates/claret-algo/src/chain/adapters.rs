//! The chains that [`Chain`]'s methods return.

use claret::{Result, Slice};

use super::{Chain, ExprOf, Filtered, Length, Traced, only_if_kept};
use crate::error::same_length;
use crate::expr::all_equal;
use crate::failure::Problem;
use crate::tracer::{DeviceLength, Tracer};
use crate::{Expr, Integer, LoadedExpr, OnDevice, Storable, Symbolic, Value, constant};

/// The methods of an adapter that has the positions of the chain inside it.
macro_rules! same_positions {
    () => {
        fn bound(&self) -> Result<usize> {
            self.chain.bound()
        }

        fn extent<'a>(&'a self, tracer: &mut Tracer<'a>) -> Expr<u64> {
            self.chain.extent(tracer)
        }

        fn device_count(&self) -> Option<&OnDevice<u64>> {
            self.chain.device_count()
        }
    };
}

/// See [`Chain::map`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Map<C, F> {
    pub(super) chain: C,
    pub(super) change: F,
}

impl<C: Chain, S: Symbolic, F: Fn(ExprOf<C>) -> S> Chain for Map<C, F> {
    type Item = S::Value;
    type Length = C::Length;

    same_positions!();

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<S> {
        self.chain.trace(tracer, at).map(&self.change)
    }
}

/// See [`Chain::filter`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Filter<C, F> {
    pub(super) chain: C,
    pub(super) keep: F,
}

impl<C: Chain, F: Fn(ExprOf<C>) -> Expr<bool>> Chain for Filter<C, F> {
    type Item = C::Item;
    type Length = Filtered;

    same_positions!();

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<C>> {
        let Traced { item, kept } = self.chain.trace(tracer, at);
        let passes = only_if_kept(kept, || (self.keep)(item));
        let kept = Some(kept.map_or(passes, |kept| kept & passes));
        Traced { item, kept }
    }
}

/// See [`Chain::zip`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Zip<A, B> {
    pub(super) first: A,
    pub(super) second: B,
}

impl<A: Chain, B: Chain> Chain for Zip<A, B> {
    type Item = (A::Item, B::Item);
    type Length = A::Length;

    fn bound(&self) -> Result<usize> {
        let (first, second) = (self.first.bound()?, self.second.bound()?);
        if A::Length::IS_EXACT {
            same_length("chain", first, "one zipped to it", second)?;
        }
        Ok(first.min(second))
    }

    fn extent<'a>(&'a self, tracer: &mut Tracer<'a>) -> Expr<u64> {
        let first = self.first.extent(tracer);
        let (Some(a), Some(b)) = (device_length(&self.first), device_length(&self.second)) else {
            return first;
        };
        tracer.require_equal([a, b]);
        first.min(self.second.extent(tracer))
    }

    fn device_count(&self) -> Option<&OnDevice<u64>> {
        self.first.device_count()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<Self>> {
        Traced::new((
            self.first.trace(tracer, at).item,
            self.second.trace(tracer, at).item,
        ))
    }
}

fn device_length(chain: &impl Chain) -> Option<DeviceLength<'_>> {
    Some(DeviceLength {
        count: chain.device_count()?,
        bound: chain.bound().ok()?,
    })
}

/// See [`Chain::with`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct With<'v, C, V: Value> {
    pub(super) chain: C,
    pub(super) value: &'v OnDevice<V>,
}

impl<C: Chain, V: Value> Chain for With<'_, C, V> {
    type Item = (C::Item, V);
    type Length = C::Length;

    same_positions!();

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<Self>> {
        let value = tracer.read(self.value.buffer(), constant(0));
        self.chain.trace(tracer, at).map(|item| (item, value))
    }
}

/// See [`Chain::enumerate`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Enumerate<C> {
    pub(super) chain: C,
}

impl<C: Chain> Chain for Enumerate<C> {
    type Item = (u64, C::Item);
    type Length = C::Length;

    same_positions!();

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<Self>> {
        self.chain.trace(tracer, at).map(|item| (at, item))
    }
}

/// See [`Chain::rev`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Rev<C> {
    pub(super) chain: C,
}

impl<C: Chain> Chain for Rev<C> {
    type Item = C::Item;
    type Length = C::Length;

    same_positions!();

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<C>> {
        let mirrored = self.chain.extent(tracer) - constant(1) - at;
        self.chain.trace(tracer, mirrored)
    }
}

/// See [`Chain::take`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Take<C> {
    pub(super) chain: C,
    pub(super) count: usize,
}

impl<C: Chain> Chain for Take<C> {
    type Item = C::Item;
    type Length = C::Length;

    fn bound(&self) -> Result<usize> {
        Ok(self.chain.bound()?.min(self.count))
    }

    fn extent<'a>(&'a self, tracer: &mut Tracer<'a>) -> Expr<u64> {
        self.chain.extent(tracer).min(self.count as u64)
    }

    fn device_count(&self) -> Option<&OnDevice<u64>> {
        self.chain.device_count()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<C>> {
        self.chain.trace(tracer, at)
    }
}

/// See [`Chain::unique`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Unique<C> {
    pub(super) chain: C,
}

impl<C: Chain> Chain for Unique<C> {
    type Item = C::Item;
    type Length = Filtered;

    same_positions!();

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<C>> {
        let item = self.chain.trace(tracer, at).item;
        let previous = self.chain.trace(tracer, previous_or_first(at)).item;
        let is_first = at.eq(constant(0)) | !all_equal(previous, item);
        Traced {
            item,
            kept: Some(is_first),
        }
    }
}

pub(crate) fn previous_or_first(at: Expr<u64>) -> Expr<u64> {
    at - at.ne(constant(0)).cast::<u64>()
}

/// See [`Chain::gather`].
#[derive(Clone, Copy, Debug)]
#[must_use = "a chain does nothing until an algorithm ends it"]
pub struct Gather<'t, C, T: Storable> {
    pub(super) chain: C,
    pub(super) table: &'t Slice<T>,
    pub(super) default: Option<T>,
}

impl<C: Chain<Item: Integer>, T: Storable> Chain for Gather<'_, C, T> {
    type Item = T::Loaded;
    type Length = C::Length;

    same_positions!();

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<LoadedExpr<T>> {
        let traced = self.chain.trace(tracer, at);
        let (wanted, len) = (traced.kept(), self.table.len());
        traced.map(|given| {
            let index = given.cast::<u64>();
            let Some(default) = self.default else {
                let valid = tracer.check_index(Problem::GatherIndex, wanted, given, len);
                return T::load(tracer.read_when(valid, self.table, index));
            };
            let valid = wanted & index.lt(len as u64);
            let found = tracer.read_when(valid, self.table, index);
            T::load(valid.select_tuple(found, default.capture()))
        })
    }
}

/// Lets an algorithm run over one chain several times.
pub(crate) struct Borrowed<'c, C>(pub(crate) &'c C);

impl<C: Chain> Chain for Borrowed<'_, C> {
    type Item = C::Item;
    type Length = C::Length;

    fn bound(&self) -> Result<usize> {
        self.0.bound()
    }

    fn extent<'a>(&'a self, tracer: &mut Tracer<'a>) -> Expr<u64> {
        self.0.extent(tracer)
    }

    fn device_count(&self) -> Option<&OnDevice<u64>> {
        self.0.device_count()
    }

    fn trace<'a>(&'a self, tracer: &mut Tracer<'a>, at: Expr<u64>) -> Traced<ExprOf<C>> {
        self.0.trace(tracer, at)
    }
}
