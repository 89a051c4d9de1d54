//! Finds the state that already wraps a raw handle, so that adopting it again shares that state.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, Weak};

use crate::Result;
use crate::error::refuse_fork;
use crate::sync::lock;

/// Live states by handle. A state owns a reference to its handle, so a live entry is never stale.
pub(crate) struct Registry<T>(Mutex<Entries<T>>);

struct Entries<T> {
    states: StaticMap<usize, Weak<T>>,
    sweep_at: usize,
}

impl<T> Registry<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Entries {
            states: static_map(),
            sweep_at: 0,
        }))
    }

    pub(crate) fn get_or_insert<H>(
        &self,
        handle: *mut H,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        refuse_fork()?;
        let mut entries = lock(&self.0);
        if let Some(state) = entries.states.get(&handle.addr()).and_then(Weak::upgrade) {
            return Ok(state);
        }
        let state = Arc::new(make()?);
        if entries.states.len() >= entries.sweep_at {
            entries.states.retain(|_, state| state.strong_count() > 0);
            entries.sweep_at = 2 * entries.states.len() + 8;
        }
        entries.states.insert(handle.addr(), Arc::downgrade(&state));
        Ok(state)
    }
}

/// A map that a `static` can hold. A `BTreeMap` takes several times as long to compile.
pub(crate) type StaticMap<K, V> = HashMap<K, V, BuildHasherDefault<DefaultHasher>>;

pub(crate) const fn static_map<K, V>() -> StaticMap<K, V> {
    HashMap::with_hasher(BuildHasherDefault::new())
}
