//! What a host thread spends its time on.

use std::cell::Cell;

use super::file::{self, Interval, Row};

#[derive(Clone, Copy)]
pub(crate) enum Activity {
    Build,
    CacheHit,
    Wait,
    Staging,
}

/// Lasts until it is dropped.
pub(crate) struct Span<'a> {
    activity: Activity,
    name: &'a str,
    bytes: Option<usize>,
    start: Option<i128>,
    #[cfg(feature = "tracing")]
    entered: Option<tracing::span::EnteredSpan>,
}

impl<'a> Span<'a> {
    #[inline]
    pub(crate) fn new(activity: Activity, name: &'a str, bytes: Option<usize>) -> Self {
        Self {
            activity,
            name,
            bytes,
            start: file::now(),
            #[cfg(feature = "tracing")]
            entered: enter(activity, name, bytes),
        }
    }

    /// Turns a build into a load from the cache.
    pub(crate) fn note_cache_hit(&mut self) {
        self.activity = Activity::CacheHit;
        #[cfg(feature = "tracing")]
        if let Some(span) = &self.entered {
            span.record("cached", true);
        }
    }

    #[cold]
    fn write(&self, start: i128) {
        thread_local!(static ROW: Cell<Option<Row>> = const { Cell::new(None) });
        let row = ROW.get().unwrap_or_else(|| {
            Row::new(&format!(
                "{} (thread)",
                std::thread::current().name().unwrap_or("unnamed")
            ))
        });
        ROW.set(Some(row));
        // A viewer shows only the start of a name, and no category.
        let file = self.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let (category, name, source) = match self.activity {
            Activity::Build => ("build", format!("build {file}"), self.name),
            Activity::CacheHit => ("cache hit", format!("load cached {file}"), self.name),
            Activity::Wait => ("wait", format!("wait for {}", self.name), ""),
            Activity::Staging => ("staging", self.name.into(), ""),
        };
        let end = file::now().unwrap_or(start);
        row.add(&Interval {
            category,
            name: &name,
            start,
            end,
            bytes: self.bytes,
            details: &[("source", source)],
        });
        file::flush();
    }
}

/// A subscriber's panic must not skip the wait that follows, for which memory may be borrowed.
#[cfg(feature = "tracing")]
fn enter(
    activity: Activity,
    name: &str,
    bytes: Option<usize>,
) -> Option<tracing::span::EnteredSpan> {
    let mut entered = None;
    crate::base::workers::run_contained(|| {
        let span = match activity {
            Activity::Build | Activity::CacheHit => {
                tracing::info_span!(target: "claret", "build", name, cached = tracing::field::Empty)
            }
            Activity::Wait => tracing::debug_span!(target: "claret", "wait", name),
            Activity::Staging => tracing::debug_span!(target: "claret", "transfer", name, bytes),
        };
        entered = Some(span.entered());
    });
    entered
}

impl Drop for Span<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(start) = self.start {
            self.write(start);
        }
    }
}
