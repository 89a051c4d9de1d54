//! Counts calls.

use std::collections::{HashMap, VecDeque};
use std::fs::OpenOptions;
use std::io::Write;

use crate::call::{Call, Reply};
use crate::{Global, violations};

const HISTORY: usize = 100_000;

#[derive(Default)]
struct Record {
    counts: HashMap<&'static str, usize>,
    total: usize,
    history: VecDeque<&'static str>,
}

static RECORD: Global<Record> = Global::new();

pub fn layer(call: &mut Call) -> Reply {
    {
        let mut record = RECORD.lock();
        record.total += 1;
        if record.history.len() == HISTORY {
            record.history.pop_front();
        }
        record.history.push_back(call.name);
        *record.counts.entry(call.name).or_insert_with(|| {
            log(call.name);
            0
        }) += 1;
    }
    call.forward()
}

fn log(name: &str) {
    if let Some(path) = std::env::var_os("FAKE_DRIVER_LOG") {
        // One write in append mode, so that the lines of several processes do not mix.
        let file = OpenOptions::new().create(true).append(true).open(&path);
        if let Err(error) = file.and_then(|mut file| file.write_all(format!("{name}\n").as_bytes()))
        {
            violations::report(format!("cannot write {}: {error}", path.display()));
        }
    }
}

pub fn count(name: &str) -> usize {
    RECORD.lock().counts.get(name).copied().unwrap_or(0)
}

pub fn total() -> usize {
    RECORD.lock().total
}

/// The calls made since [`total`] was `earlier`.
pub fn since(earlier: usize) -> Vec<&'static str> {
    let record = RECORD.lock();
    let older = record.history.len().saturating_sub(record.total - earlier);
    record.history.range(older..).copied().collect()
}

pub fn latest(count: usize) -> Vec<&'static str> {
    since(total().saturating_sub(count))
}
