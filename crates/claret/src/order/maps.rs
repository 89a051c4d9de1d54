//! Which parts of an allocation the host has mapped.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Access, Use};
use crate::driver::bugs::forgotten_maps;
use crate::order::{OrderedMemory, Role};
use crate::{Error, ErrorKind, Result};

/// The maps of one allocation. They are counted here because a guard can be forgotten.
#[derive(Default)]
pub(super) struct Maps(SmallVec<[Map; 1]>);

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Map {
    pub(crate) bytes: Range<usize>,
    pub(crate) writes: bool,
}

impl Map {
    pub(crate) fn of<M>(used: &Use<'_, M>) -> Self {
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

    /// Refuses a use that the maps rule out. A map of any part locks the whole allocation against
    /// commands, but other parts can still be mapped.
    #[cold]
    pub(super) fn admit(&self, role: Role, used: &Use<'_, impl OrderedMemory>) -> Result<()> {
        let start = used.range.start;
        if role == Role::Map && self.0.iter().any(|map| map.bytes.start == start) {
            forgotten_maps::check_second_map(used.root.context_handle(), start)?;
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
