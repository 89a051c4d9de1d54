//! A shared library that uses claret, for a host to load and unload.

use std::time::Duration;

/// Has a thread of claret's call `done` in a while, and says whether that was arranged.
#[unsafe(no_mangle)]
pub extern "C" fn call_back_later(done: extern "C" fn()) -> bool {
    let later = move |_| {
        std::thread::sleep(Duration::from_millis(500));
        done();
    };
    let marker = claret::Queue::best().and_then(|queue| queue.marker());
    marker.and_then(|marker| marker.on_end(later)).is_ok()
}
