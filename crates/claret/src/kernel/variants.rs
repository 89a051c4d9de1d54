//! PoCL compiles a kernel again for each kind of shape, at its first launch with one.

use std::collections::HashSet;
use std::sync::Mutex;

use crate::device::Quirks;
use crate::sync::lock;
use crate::{Context, Device, Extent, Queue, Shape};

/// From this many items on an axis, PoCL makes code with wider indices.
const WIDE: usize = 65535;

/// With more, all are forgotten, and their next launches count as first ones again.
const MOST_KEPT: usize = 256;

#[derive(PartialEq, Eq, Hash)]
struct Variant {
    device: usize,
    /// The work-group, or the items from which the driver works one out.
    group: Result<Extent, Extent>,
    has_offset: bool,
    is_wide: bool,
}

impl Variant {
    fn of(device: &Device, shape: &Shape) -> Self {
        Self {
            device: device.as_raw().addr(),
            group: shape.group.ok_or(shape.items),
            has_offset: shape.offset.is_some(),
            is_wide: shape.items.iter().any(|&items| items >= WIDE),
        }
    }
}

/// What a kernel has been launched with. It is absent where launches compile nothing.
pub(super) struct Variants(Option<Mutex<HashSet<Variant>>>);

impl Variants {
    pub(super) fn new(context: &Context) -> Self {
        Self(
            context
                .handle()
                .has(Quirks::COMPILES_AT_LAUNCH)
                .then(Mutex::default),
        )
    }

    /// Whether the driver may have to compile for this launch.
    #[inline]
    pub(super) fn is_new(&self, queue: &Queue, shape: &Shape) -> bool {
        (self.0.as_ref())
            .is_some_and(|known| !lock(known).contains(&Variant::of(queue.device(), shape)))
    }

    /// Call once such a launch is on its way.
    pub(super) fn add(&self, queue: &Queue, shape: &Shape) {
        if let Some(known) = &self.0 {
            let mut known = lock(known);
            if known.len() == MOST_KEPT {
                known.clear();
            }
            known.insert(Variant::of(queue.device(), shape));
        }
    }
}
