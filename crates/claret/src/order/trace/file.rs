//! The trace file, in the JSON array form of the Trace Event Format, one event a line.

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, Mutex};
use std::time::Instant;

use super::create::create;
use crate::base::{is_forked, lock};
use crate::{Error, Result};

static TRACE: LazyLock<Result<Option<Trace>>> = LazyLock::new(open);

struct Trace {
    start: Instant,
    process: u32,
    output: Mutex<Option<BufWriter<File>>>,
}

fn open() -> Result<Option<Trace>> {
    let Some(mut path) = std::env::var_os("CLARET_TRACE").filter(|path| !path.is_empty()) else {
        return Ok(None);
    };
    let process = std::process::id();
    if let Some(text) = path.to_str() {
        path = text.replace("%p", &process.to_string()).into();
    }
    let refuse = |error| {
        Error::from(error).because(format_args!(
            "cannot write CLARET_TRACE to {}",
            path.display()
        ))
    };
    let mut file = BufWriter::with_capacity(1 << 16, create(path.as_ref()).map_err(refuse)?);
    let program = std::env::current_exe().unwrap_or_default();
    let program = program.file_name().unwrap_or_default().to_string_lossy();
    write!(
        file,
        r#"[{{"ph":"M","pid":{process},"name":"process_name","args":{{"name":{}}}}}"#,
        Text(&program)
    )
    .and_then(|()| file.flush())
    .map_err(refuse)?;
    crate::base::process::exit::atexit(close);
    Ok(Some(Trace {
        start: Instant::now(),
        process,
        output: Mutex::new(Some(file)),
    }))
}

/// Ends the array. It calls no driver, which may already be gone.
///
/// On Windows `process::exit` may skip it, so nothing else depends on it: viewers also read a file
/// that was never closed.
extern "C" fn close() {
    let Some(trace) = trace() else { return };
    let output = match cfg!(windows) {
        // Windows may already have ended a thread that held the lock.
        true => trace.output.try_lock().ok(),
        false => Some(lock(&trace.output)),
    };
    if let Some(mut file) = output.and_then(|mut output| output.take()) {
        let _ = file.write_all(b"\n]\n");
    }
}

/// Puts all intervals so far in the file, where they survive however the process ends.
pub(super) fn flush() {
    if let Some(trace) = trace()
        && let Some(file) = &mut *lock(&trace.output)
    {
        let _ = file.flush();
    }
}

/// A forked child has none: it holds a copy of its parent's lock, and of what that has yet to write.
#[inline]
fn trace() -> Option<&'static Trace> {
    (TRACE.as_ref().ok()?.as_ref()).filter(|_| !is_forked())
}

/// Whether a trace is being written.
///
/// # Errors
///
/// If one is asked for, and its file cannot be made.
pub(crate) fn is_on() -> Result<bool> {
    TRACE.as_ref().map(Option::is_some).map_err(Error::clone)
}

/// Nanoseconds on the trace's clock, if there is a trace.
#[inline]
pub(super) fn now() -> Option<i128> {
    trace().map(|trace| trace.start.elapsed().as_nanos() as i128)
}

/// One row of the timeline.
#[derive(Clone, Copy)]
pub(super) struct Row(u64);

impl Row {
    pub(super) fn new(name: &str) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let row = Self(NEXT.fetch_add(1, Ordering::Relaxed));
        row.rename(name);
        row
    }

    pub(super) fn rename(self, name: &str) {
        self.write(format_args!(
            r#""ph":"M","name":"thread_name","args":{{"name":{}}}"#,
            Text(name)
        ));
    }

    pub(super) fn add(self, interval: &Interval<'_>) {
        let [start, duration] =
            [interval.start, interval.end - interval.start].map(|time| time.max(0) as f64 / 1e3);
        let mut args = Vec::new();
        if let Some(bytes) = interval.bytes {
            args.push(format!(r#""bytes":{bytes}"#));
            args.extend(
                (duration > 0.0).then(|| format!(r#""GB/s":{:.3}"#, bytes as f64 / duration / 1e3)),
            );
        }
        args.extend(
            interval
                .details
                .iter()
                .filter(|(_, text)| !text.is_empty())
                .map(|(key, text)| format!(r#""{key}":{}"#, Text(text))),
        );
        self.write(format_args!(
            r#""ph":"X","cat":"{}","name":{},"ts":{start:.3},"dur":{duration:.3},"args":{{{}}}"#,
            interval.category,
            Text(interval.name),
            args.join(",")
        ));
    }

    fn write(self, fields: fmt::Arguments<'_>) {
        let Some(trace) = trace() else { return };
        let line = format!(
            ",\n{{\"pid\":{},\"tid\":{},{fields}}}",
            trace.process, self.0
        );
        if let Some(file) = &mut *lock(&trace.output) {
            // A full disk cuts the trace short, and must not stop the program.
            let _ = file.write_all(line.as_bytes());
        }
    }
}

/// Something that took time.
pub(super) struct Interval<'a> {
    pub(super) category: &'static str,
    pub(super) name: &'a str,
    pub(super) start: i128,
    pub(super) end: i128,
    pub(super) bytes: Option<usize>,
    /// Those that are empty are left out.
    pub(super) details: &'a [(&'static str, &'a str)],
}

/// Prints as a JSON string. A JSON library would take the core past its limit of dependencies.
struct Text<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.chars().try_for_each(|c| match c {
            '"' | '\\' | '\0'..' ' => write!(f, "\\u{:04x}", u32::from(c)),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    }
}
