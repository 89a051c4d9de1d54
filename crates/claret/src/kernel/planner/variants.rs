//! The kinds of shape that PoCL has compiled a kernel for. It does that at the first launch.

use crate::{Extent, Shape};

/// From this many items on an axis, PoCL makes code with wider indices.
const WIDE: usize = 65535;

/// With more, the oldest is forgotten, and its next launch counts as a first one again.
const MOST_KEPT: usize = 64;

#[derive(PartialEq, Eq)]
struct Variant {
    /// The work-group, or the items from which the driver works one out.
    group: Result<Extent, Extent>,
    has_offset: bool,
    is_wide: bool,
}

impl Variant {
    fn of(shape: &Shape) -> Self {
        Self {
            group: shape.group.ok_or(shape.items),
            has_offset: shape.offset.is_some(),
            is_wide: shape.items.iter().any(|&items| items >= WIDE),
        }
    }
}

/// The oldest first. Most kernels have one or two.
#[derive(Default)]
pub(in crate::kernel) struct Variants(Vec<Variant>);

impl Variants {
    /// Whether the driver may have to compile for this launch.
    pub(in crate::kernel) fn is_new(&self, shape: &Shape) -> bool {
        let variant = Variant::of(shape);
        !self.0.iter().rev().any(|known| *known == variant)
    }

    /// Call once such a launch is on its way.
    pub(in crate::kernel) fn add(&mut self, shape: &Shape) {
        if self.0.len() == MOST_KEPT {
            self.0.remove(0);
        }
        self.0.push(Variant::of(shape));
    }
}
