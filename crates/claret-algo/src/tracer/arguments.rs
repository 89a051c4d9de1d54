//! How the values and buffers that callbacks use reach a kernel.
//!
//! Each use is usually an argument of its own, so that no build depends on a value. Where there are
//! many, those that were equal at the build are passed once. If a later call's are not equal, the
//! program is built again, and then shares no values.

use std::hash::Hash;

use claret::{Access, Argument, Result};
use rustc_hash::FxHashMap;

use super::Tracer;
use crate::element::ElementType;
use crate::error::invalid;

/// Up to this many arguments are quicker to set than they are worth a second build.
const FEW: usize = 32;
/// What the kernels' own parameters and the report of failures may take of the device's limit.
const OWN_PARAMETER_BYTES: usize = 200;

/// One use of a slice.
pub(super) struct SliceUse<'a> {
    pub(super) base: Argument<'a>,
    pub(super) offset: u64,
    /// The slice's address on the host, and how it is used. Uses that agree on it can be one.
    pub(super) identity: (usize, usize, Access, ElementType),
}

/// Which argument each use takes.
#[derive(Default)]
pub(super) struct Sharing {
    pub(super) argument_of: Vec<usize>,
    /// For each argument, the first use that takes it.
    pub(super) first_uses: Vec<usize>,
}

impl Sharing {
    /// Uses with equal keys share an argument.
    fn by<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> Self {
        let (mut sharing, mut known) = (Self::default(), FxHashMap::default());
        for (position, key) in keys.enumerate() {
            let argument = *known.entry(key).or_insert(sharing.first_uses.len());
            if argument == sharing.first_uses.len() {
                sharing.first_uses.push(position);
            }
            sharing.argument_of.push(argument);
        }
        sharing
    }

    /// Whether the uses that share an argument are equal.
    fn suits<K: PartialEq>(&self, key: impl Fn(usize) -> K) -> bool {
        let agrees = |(position, &argument): (usize, &usize)| {
            key(position) == key(self.first_uses[argument])
        };
        self.len() == self.argument_of.len() || self.argument_of.iter().enumerate().all(agrees)
    }

    pub(super) fn len(&self) -> usize {
        self.first_uses.len()
    }

    fn pick<'u, T>(&self, uses: &'u [T]) -> impl Iterator<Item = &'u T> {
        self.first_uses.iter().map(|&first| &uses[first])
    }
}

/// The parameters that a program has for its callbacks: the values or their table, and then each
/// slice's offset and allocation.
pub(super) struct Parameters {
    pub(super) values: Sharing,
    pub(super) slices: Sharing,
    /// Whether the values are too many for the device, and come in a buffer.
    pub(super) has_table: bool,
}

impl Parameters {
    /// Parameters that suit this call. `earlier` are those of its shape that did not.
    pub(super) fn choose(tracer: &Tracer<'_>, earlier: Option<&Self>) -> Result<Self> {
        let (values, slices) = (&tracer.trace.values, &tracer.slices);
        let room = (tracer.tuning.parameter_bytes).saturating_sub(OWN_PARAMETER_BYTES) / 8;
        let are_few = values.len() + 2 * slices.len() <= FEW.min(room);
        let values = match are_few || earlier.is_some() {
            true => Sharing::by(0..values.len()),
            false => Sharing::by(values.iter()),
        };
        // What was apart stays apart, so calls that take turns do not build for ever.
        let earlier = |position: usize| earlier.map(|it| it.slices.argument_of[position]);
        let slices = match are_few {
            true => Sharing::by(0..slices.len()),
            false => {
                Sharing::by((slices.iter().enumerate()).map(|(at, it)| (it.identity, earlier(at))))
            }
        };
        if 2 * slices.len() + values.len().min(1) > room {
            return Err(invalid(format!(
                "the chain uses {} buffers, and {} has kernel arguments for {}",
                slices.len(),
                tracer.queue.device().name(),
                room.saturating_sub(1) / 2,
            )));
        }
        Ok(Self {
            has_table: 2 * slices.len() + values.len() > room,
            values,
            slices,
        })
    }

    pub(super) fn suit(&self, tracer: &Tracer<'_>) -> bool {
        self.values.suits(|at| tracer.trace.values[at])
            && self.slices.suits(|at| tracer.slices[at].identity)
    }

    /// The most that there are.
    pub(super) fn count(&self) -> usize {
        self.values.len() + 2 * self.slices.len()
    }

    pub(super) fn values<'t>(&self, tracer: &'t Tracer<'_>) -> impl Iterator<Item = &'t u64> {
        self.values.pick(&tracer.trace.values)
    }

    pub(super) fn slices<'t>(&self, tracer: &'t Tracer<'_>) -> impl Iterator<Item = Argument<'t>> {
        (self.slices.pick(&tracer.slices)).flat_map(|it| [Argument::value(&it.offset), it.base])
    }
}
