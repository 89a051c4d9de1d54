//! Finds the state that already wraps a raw handle, so that adopting it again shares that state.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, Weak};

use crate::Result;
use crate::base::{Sweeps, lock_unless_forked};

/// Live states by handle. A state owns a reference to its handle, so a live entry is never stale.
pub(crate) struct Registry<T>(Mutex<Entries<T>>);

struct Entries<T> {
    states: StaticMap<usize, Weak<T>>,
    sweeps: Sweeps<8>,
}

impl<T> Registry<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Entries {
            states: static_map(),
            sweeps: Sweeps::NEW,
        }))
    }

    pub(crate) fn get_or_insert<H>(
        &self,
        handle: *mut H,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let Entries { states, sweeps } = &mut *lock_unless_forked(&self.0)?;
        if let Some(state) = states.get(&handle.addr()).and_then(Weak::upgrade) {
            return Ok(state);
        }
        let state = Arc::new(make()?);
        if sweeps.is_due(states.len()) {
            states.retain(|_, state| state.strong_count() > 0);
            sweeps.note_done(states.len());
        }
        states.insert(handle.addr(), Arc::downgrade(&state));
        Ok(state)
    }
}

/// A map that a `static` can hold. A `BTreeMap` takes several times as long to compile.
pub(crate) type StaticMap<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;

pub(crate) const fn static_map<K, V>() -> StaticMap<K, V> {
    HashMap::with_hasher(BuildHasherDefault::new())
}
