//! A queue's commands, with the device's times put on the host's clock.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use claret_sys as sys;

use super::file::{self, Interval, Row};
use crate::base::{Sweeps, lock};
use crate::driver::EventHandle;
use crate::{Device, Extent, Status};

/// Commands that overlap, on an out-of-order queue, are drawn on up to this many rows.
const MOST_ROWS: usize = 64;

/// What one command does, beyond the name of its call.
#[derive(Clone, Default)]
pub(crate) enum Work {
    #[default]
    Other,
    Kernel(String, Extent),
    Transfer(usize),
}

/// What is known of a command when it is enqueued.
pub(crate) struct Note {
    category: &'static str,
    name: String,
    bytes: Option<usize>,
    items: String,
    memory: String,
    /// The host's time before and after the call.
    enqueued: [i128; 2],
}

impl Note {
    /// Call it just before the command is enqueued.
    pub(crate) fn new<'a>(
        call: &str,
        work: &Work,
        zeroing: bool,
        labels: impl Iterator<Item = &'a str>,
    ) -> Self {
        let short = if zeroing {
            "zero new memory"
        } else {
            call.trim_start_matches("clEnqueue")
        };
        let (category, name, bytes, items) = match work {
            Work::Kernel(name, items) => ("kernel", &**name, None, format!("{items:?}")),
            Work::Transfer(bytes) => ("transfer", short, Some(*bytes), String::new()),
            Work::Other => ("command", short, None, String::new()),
        };
        let memory = labels.collect::<Vec<_>>().join(", ");
        Self {
            category,
            name: name.into(),
            bytes,
            items,
            memory,
            enqueued: [file::now().unwrap_or(0); 2],
        }
    }
}

pub(crate) struct Track(Mutex<State>);

struct State {
    name: String,
    device: String,
    /// With the time at which each is free again.
    rows: Vec<(Row, i128)>,
    running: VecDeque<(Arc<EventHandle>, Note)>,
    /// For commands that are held up behind one that has not ended.
    sweeps: Sweeps<1024>,
    /// The host's time less the device's.
    offset: Option<i128>,
}

impl Track {
    pub(crate) fn new(device: &Device) -> Self {
        let (name, device) = (String::new(), device.name().to_owned());
        Self(Mutex::new(State {
            name,
            device,
            rows: Vec::new(),
            running: VecDeque::new(),
            sweeps: Sweeps::NEW,
            offset: None,
        }))
    }

    pub(crate) fn rename(&self, name: &str) {
        let mut state = lock(&self.0);
        name.clone_into(&mut state.name);
        state
            .rows
            .iter()
            .for_each(|(row, _)| row.rename(&state.title()));
    }

    /// Call it just after the command was enqueued.
    pub(crate) fn add(&self, event: Arc<EventHandle>, mut note: Note) {
        note.enqueued[1] = file::now().unwrap_or(0);
        let (mut state, in_order) = (lock(&self.0), event.is_in_order());
        state.running.push_back((event, note));
        // Asking the driver after every command would slow what is being measured.
        if state.running.len().is_multiple_of(32) {
            state.write_ended();
        }
        if !in_order && state.sweeps.is_due(state.running.len()) {
            state.sweep();
        }
    }

    pub(crate) fn write_ended(&self) {
        lock(&self.0).write_ended();
    }
}

impl Drop for Track {
    fn drop(&mut self) {
        lock(&self.0).sweep();
    }
}

impl State {
    fn title(&self) -> String {
        format!("{} ({})", self.name, self.device)
    }

    fn write_ended(&mut self) {
        while let Some(Ok(Some(status))) = self.running.front().map(|(event, _)| event.ended())
            && let Some((event, note)) = self.running.pop_front()
        {
            self.write(&event, &note, status);
        }
        file::flush();
    }

    /// Also writes the commands that have overtaken an earlier one, which may wait for long.
    fn sweep(&mut self) {
        let mut running = std::mem::take(&mut self.running);
        running.retain(|(event, note)| {
            let status = event.ended().ok().flatten();
            status
                .map(|status| self.write(event, note, status))
                .is_none()
        });
        self.sweeps.note_done(running.len());
        self.running = running;
        file::flush();
    }

    fn write(&mut self, event: &EventHandle, note: &Note, status: sys::cl_int) {
        // A queue that was adopted without profiling has only the time of the call.
        let [start, end] = self.times(event, note).unwrap_or([note.enqueued[1]; 2]);
        let failure = if status < 0 {
            Status(status).to_string()
        } else {
            String::new()
        };
        let details = [
            ("items", &*note.items),
            ("memory", &note.memory),
            ("failed", &failure),
        ];
        let Note {
            category, bytes, ..
        } = *note;
        let (row, start) = self.row_for(start, end, event.is_in_order());
        row.add(&Interval {
            category,
            name: &note.name,
            start,
            end: end.max(start),
            bytes,
            details: &details,
        });
    }

    fn times(&mut self, event: &EventHandle, note: &Note) -> Option<[i128; 2]> {
        let time = |stage| event.time(stage).ok().map(i128::from);
        let queued = time(sys::CL_PROFILING_COMMAND_QUEUED)?;
        let times = [
            time(sys::CL_PROFILING_COMMAND_START)?,
            time(sys::CL_PROFILING_COMMAND_END)?,
        ];
        // The command was queued during the call, which bounds the offset between the clocks.
        // Changing the offset only when it leaves those bounds follows their drift without jitter.
        let [earliest, latest] = note.enqueued.map(|host| host - queued);
        let offset = *self
            .offset
            .insert(self.offset.unwrap_or(latest).max(earliest).min(latest));
        Some(times.map(|time| time + offset))
    }

    /// A row that is free from `start`, and the start to draw, since intervals of a row cannot
    /// overlap.
    fn row_for(&mut self, start: i128, end: i128, in_order: bool) -> (Row, i128) {
        static UNNAMED: AtomicUsize = AtomicUsize::new(1);
        let free = self
            .rows
            .iter()
            .position(|&(_, free)| in_order || free <= start);
        let index = free.unwrap_or(self.rows.len().min(MOST_ROWS - 1));
        if index == self.rows.len() {
            if self.name.is_empty() {
                self.name = format!("queue {}", UNNAMED.fetch_add(1, Ordering::Relaxed));
            }
            self.rows.push((Row::new(&self.title()), 0));
        }
        let (row, free) = &mut self.rows[index];
        let start = start.max(*free);
        *free = end.max(start);
        (*row, start)
    }
}
