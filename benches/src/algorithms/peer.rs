//! Drives the peers that run in processes of their own.
//!
//! A peer starts in a folder with the files `a`, `b` and `out`, answers with its device's name,
//! and then takes these requests. It holds no data or reference of its own.
//!
//! | Request | Does | Answer |
//! |---|---|---|
//! | `prepare ALGORITHM TYPE OFFSET A_LEN B_LEN` | Uploads `a` and `b`, whose values start `OFFSET` elements in, and runs once | That run's seconds, or nothing if it lacks the algorithm |
//! | `run CALLS` | Runs, draining the queue each time | The seconds of each run |
//! | `result` | Writes the last result to `out`: arrays in turn, a scalar as a `u64` | Its length in bytes |

use std::cell::{RefCell, RefMut};
use std::fs::File;

use anyhow::{Context, Result};
use memmap2::MmapMut;
use rayon::prelude::*;
use tempfile::TempDir;

use super::programs;
use crate::child::{Child, parse_times};
use crate::data::Number;
use crate::options::Who;
use crate::session::Session;
use crate::trial::{Absent, Trial, ensure_same};

const ALL: [Who; 3] = [Who::Boost, Who::Pyopencl, Who::Cub];

/// A peer's process, or why there is none. `None` before the first try.
type Slot = Option<Result<Child, Absent>>;

/// The peers' processes, each started at its first use.
pub struct Peers {
    slots: [RefCell<Slot>; ALL.len()],
    folder: TempDir,
}

impl Peers {
    pub fn new() -> Result<Self> {
        Ok(Self {
            slots: Default::default(),
            folder: TempDir::new()?,
        })
    }

    /// Hands the inputs to the wanted peers, which upload and compile while the caller goes on.
    /// Each must then be asked whether it is [`Preparing::ready`].
    pub fn prepare<'a, T: Number>(
        &'a self,
        session: &Session,
        algorithm: &str,
        offset: usize,
        inputs: [&[T]; 2],
    ) -> Result<Vec<Preparing<'a>>> {
        let wanted = ALL
            .into_iter()
            .zip(&self.slots)
            .filter(|(who, _)| session.wants(*who));
        let wanted: Vec<_> = wanted.collect();
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        for (name, values) in ["a", "b"].into_iter().zip(inputs) {
            let mut file = self.map(name, (offset + values.len()) * size_of::<T>())?;
            let to = &mut bytemuck::cast_slice_mut(&mut file)[offset..][..values.len()];
            super::copy::in_parallel(to, values);
        }
        let [a_len, b_len] = inputs.map(<[T]>::len);
        let request = format!("prepare {algorithm} {} {offset} {a_len} {b_len}", T::NAME);
        let send = |(who, slot): (Who, &'a RefCell<Slot>)| {
            let child = self.running(session, who, slot.borrow_mut());
            let mut preparing = Preparing {
                who,
                peers: self,
                child,
            };
            if let Ok(child) = &mut preparing.child {
                child.send(&request);
            }
            preparing
        };
        Ok(wanted.into_iter().map(send).collect())
    }

    fn running<'a>(
        &self,
        session: &Session,
        who: Who,
        mut slot: RefMut<'a, Slot>,
    ) -> Result<RefMut<'a, Child>> {
        // A peer that crashed on one case still gets the next.
        slot.take_if(|state| state.as_mut().is_ok_and(Child::has_stopped));
        let state = slot.get_or_insert_with(|| {
            programs::start_peer(session, who, self.folder.path())
                .map_err(|error| Absent(format!("{error:#}")))
        });
        state.as_ref().map_err(Absent::clone)?;
        let child = RefMut::filter_map(slot, |slot| slot.as_mut()?.as_mut().ok());
        child.ok().context("it is not running")
    }

    /// One of the shared files, with room for `bytes`. They only grow, since new pages are slow.
    fn map(&self, name: &str, bytes: usize) -> Result<MmapMut> {
        let path = self.folder.path().join(name);
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)?;
        file.set_len(
            file.metadata()?
                .len()
                .max((bytes + 1).next_multiple_of(8) as u64),
        )?;
        // SAFETY: the folder is private, and a peer writes only while this process waits for it.
        Ok(unsafe { MmapMut::map_mut(&file) }?)
    }
}

/// A peer that has been asked to prepare a job.
pub struct Preparing<'a> {
    pub who: Who,
    peers: &'a Peers,
    child: Result<RefMut<'a, Child>>,
}

impl<'a> Preparing<'a> {
    /// Waits for the peer. Its result is to equal `expected`.
    pub fn ready<R: Number>(self, expected: &'a [R]) -> Result<Ready<'a, R>> {
        let mut child = self.child?;
        let first = child.receive()?;
        if first.is_empty() {
            Err(Absent("it lacks some of these algorithms".into()))?;
        }
        Ok(Ready {
            peers: self.peers,
            child,
            expected,
            first: Some(first),
        })
    }
}

/// A peer with a job.
pub struct Ready<'a, R> {
    peers: &'a Peers,
    child: RefMut<'a, Child>,
    expected: &'a [R],
    /// The time of the run that preparing made, which counts as the first call.
    first: Option<String>,
}

impl<R: Number> Trial for Ready<'_, R> {
    fn time(&mut self, calls: usize) -> Result<Vec<f64>> {
        let first = self.first.take().filter(|_| calls == 1);
        let times = first.map_or_else(|| self.child.ask(&format!("run {calls}")), Ok)?;
        parse_times(&times)
    }

    fn check(&mut self) -> Result<()> {
        let mut out = self.peers.map("out", size_of_val(self.expected))?;
        let last_result = &mut out[..size_of_val(self.expected)];
        last_result
            .par_chunks_mut(1 << 20)
            .for_each(|chunk| chunk.fill(0xa5));
        let bytes: usize = self.child.ask("result")?.parse()?;
        let found = bytemuck::cast_slice(&out).get(..bytes / size_of::<R>());
        ensure_same(found.context("the result is too long")?, self.expected)
    }
}
