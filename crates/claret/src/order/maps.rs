//! Which parts of a root the host has mapped.

use std::ops::Range;

use smallvec::SmallVec;

use super::command::Role;
use super::{Access, Use};
use crate::device::Quirks;
use crate::{Error, ErrorKind, Result};

/// The maps of one root. They are counted here because a guard can be forgotten.
#[derive(Default)]
pub(super) struct Maps(SmallVec<[Map; 1]>);

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Map {
    pub(super) bytes: Range<usize>,
    pub(super) writes: bool,
}

impl Map {
    pub(super) fn of(used: &Use<'_>) -> Self {
        Self {
            bytes: used.range.clone(),
            writes: used.access != Access::Read,
        }
    }
}

impl Maps {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Refuses `uses` that the maps rule out. A map of any part locks the whole root against
    /// commands, but other parts can still be mapped.
    #[inline]
    pub(super) fn admit(&self, role: Role, uses: &[Use<'_>]) -> Result<()> {
        match self.is_empty() || role == Role::Unmap {
            true => Ok(()),
            false => uses.iter().try_for_each(|used| self.admit_one(role, used)),
        }
    }

    #[cold]
    fn admit_one(&self, role: Role, used: &Use<'_>) -> Result<()> {
        let start = used.range.start;
        if role == Role::Map
            && (used.root.context.handle()).has(Quirks::ONE_MAP_AT_AN_ADDRESS)
            && self.0.iter().any(|map| map.bytes.start == start)
        {
            let message = format!(
                "the memory is already mapped from byte {start}, and this driver cannot have two \
                 maps that start at one place; share that guard, or drop it first"
            );
            return Err(Error::new(ErrorKind::Mapped, message));
        }
        let conflict = self.0.iter().find(|map| {
            let apart = map.bytes.end <= used.range.start || used.range.end <= map.bytes.start;
            (map.writes || used.access != Access::Read) && !(role == Role::Map && apart)
        });
        let Some(Map { bytes, writes }) = conflict else {
            return Ok(());
        };
        let (purpose, barred) = match writes {
            true => ("the host alone", "use"),
            false => ("reading", "write"),
        };
        let message = format!(
            "bytes {bytes:?} of the memory are mapped for {purpose}, so no command can {barred} any \
             of it until that guard is dropped (a forgotten guard never is)"
        );
        Err(Error::new(ErrorKind::Mapped, message))
    }

    pub(super) fn add(&mut self, map: &Map) {
        self.0.push(map.clone());
    }

    pub(super) fn remove(&mut self, map: &Map) {
        if let Some(index) = self.0.iter().position(|known| known == map) {
            self.0.swap_remove(index);
        }
    }
}
