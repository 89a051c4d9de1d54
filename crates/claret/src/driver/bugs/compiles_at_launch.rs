//! PoCL and Rusticl compile a kernel on a thread of their own, at its first launch with each kind of
//! shape. The process [must not exit](super::crashes_at_exit) meanwhile, so claret notes which
//! launches are such first ones.

use std::sync::atomic::{AtomicBool, Ordering};

use super::Quirk;
use crate::driver::ContextHandle;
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
pub(crate) struct Variants(Vec<Variant>);

impl Variants {
    /// Whether the driver may have to compile for this launch.
    pub(crate) fn is_new(&self, shape: &Shape) -> bool {
        let variant = Variant::of(shape);
        !self.0.iter().rev().any(|known| *known == variant)
    }

    /// Call once a launch of `shape` is enqueued.
    pub(crate) fn note_enqueued(&mut self, shape: &Shape, context: &ContextHandle) {
        if self.is_new(shape) && covers_later_launches(context) {
            if self.0.len() == MOST_KEPT {
                self.0.remove(0);
            }
            self.0.push(Variant::of(shape));
        }
    }
}

/// Whether a recorded launch, whose shape never changes, has yet to be enqueued for the first time.
pub(crate) struct FirstReplay(AtomicBool);

impl FirstReplay {
    pub(crate) fn new(context: &ContextHandle) -> Self {
        Self(context.has(Quirk::CompilesAtLaunch).into())
    }

    pub(crate) fn is_new(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Call once a replay is enqueued.
    pub(crate) fn note_enqueued(&self, context: &ContextHandle) {
        if self.is_new() && covers_later_launches(context) {
            self.0.store(false, Ordering::Relaxed);
        }
    }
}

/// A later launch could overtake one that waits for the host, and would then be the first.
fn covers_later_launches(context: &ContextHandle) -> bool {
    !context.may_wait_for_host()
}
