//! The driver's error reports.
//!
//! A driver may report until the context is destroyed, and most cannot say when that is. So it is
//! given a key, never a pointer, and a late report finds nothing.

use std::collections::VecDeque;
use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crate::Result;
use crate::base::{JOBS, Started, StaticMap, lock, static_map};
use crate::driver::query;

pub(super) type Notify =
    Option<unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void)>;

static LISTENERS: Mutex<StaticMap<usize, (Started, Arc<Listener>)>> = Mutex::new(static_map());

type Hear = dyn Fn(&str, &[u8]) + Send + Sync;

pub(super) struct Listener {
    hear: Box<Hear>,
    /// Reports that the listener has yet to finish with, oldest first. A report that finds this empty
    /// starts a job, which passes them all on.
    unheard: Mutex<VecDeque<(String, Vec<u8>)>>,
}

/// Keeps a listener in the table that the driver's callback looks in.
pub(super) struct Listening(usize);

impl Listener {
    pub(super) fn new(hear: impl Fn(&str, &[u8]) + Send + Sync + 'static) -> Self {
        Self {
            hear: Box::new(hear),
            unheard: Mutex::default(),
        }
    }

    pub(super) fn listen(self) -> Result<Listening> {
        static NEXT_KEY: AtomicUsize = AtomicUsize::new(1);
        let (key, workers) = (NEXT_KEY.fetch_add(1, Ordering::Relaxed), JOBS.start()?);
        lock(&LISTENERS).insert(key, (workers, Arc::new(self)));
        Ok(Listening(key))
    }

    fn hear_all(&self) {
        let mut unheard = lock(&self.unheard);
        while let Some((text, data)) = unheard.front_mut().map(std::mem::take) {
            drop(unheard);
            // The panic hook has reported it, and later reports are still due.
            std::mem::forget(catch_unwind(AssertUnwindSafe(|| (self.hear)(&text, &data))));
            unheard = lock(&self.unheard);
            unheard.pop_front();
        }
    }
}

impl Listening {
    /// The function and the user data for the driver.
    pub(super) fn callback(&self) -> (Notify, usize) {
        (Some(report), self.0)
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let entry = lock(&LISTENERS).remove(&self.0);
        if let Some((workers, listener)) = entry {
            workers.run(move || drop(listener));
        }
    }
}

unsafe extern "system" fn report(
    text: *const c_char,
    data: *const c_void,
    size: usize,
    key: *mut c_void,
) {
    // While this lock is held, the table keeps the listener, so it is never dropped on this thread.
    let listeners = lock(&LISTENERS);
    let Some((workers, listener)) = listeners.get(&key.addr()) else {
        return;
    };
    // SAFETY: the driver passes text that ends in a NUL, and `size` bytes of data.
    let (text, data) = unsafe {
        (
            (!text.is_null()).then(|| query::text(CStr::from_ptr(text).to_bytes())),
            (!data.is_null()).then(|| std::slice::from_raw_parts(data.cast::<u8>(), size).to_vec()),
        )
    };
    let mut unheard = lock(&listener.unheard);
    unheard.push_back((text.unwrap_or_default(), data.unwrap_or_default()));
    if unheard.len() == 1 {
        let listener = listener.clone();
        workers.run(move || listener.hear_all());
    }
}
