//! Wait lists and events for any command. They wrap the queue, so no command has parameters for them.

use std::sync::{Arc, Mutex};

use crate::base::lock;
use crate::objects::Command;
use crate::order::OrderedQueue;
use crate::{Event, Queue, Result};

/// Gathers the events of the commands that one call of [`Queue::record`] enqueues. It holds `None`
/// once that call has returned, since a clone of its queue can outlive it.
pub(super) type Recorder = Mutex<Option<Option<Event>>>;

impl Queue {
    /// The same queue, except that every command sent through it also waits for `events`.
    ///
    /// Commands that share memory are ordered without this. It is for other reasons to wait.
    ///
    /// ```
    /// # let queue = claret::Queue::best()?;
    /// let go = claret::UserEvent::new(queue.context())?;
    /// let mut numbers = queue.zeroed::<u32>(4)?;
    /// queue.after([go.event()]).fill(&mut numbers, 7)?;
    /// go.complete()?;
    /// assert_eq!(queue.download(&numbers)?, [7; 4]);
    /// # claret::Result::Ok(())
    /// ```
    #[doc(alias = "event_wait_list")]
    #[must_use = "only commands sent through the returned queue wait"]
    pub fn after<'a>(&self, events: impl IntoIterator<Item = &'a Event>) -> Self {
        let waits = self
            .waits()
            .iter()
            .cloned()
            .chain(events.into_iter().cloned())
            .collect();
        Self {
            waits: Some(waits),
            ..self.clone()
        }
    }

    /// Runs `commands`, and gives one event for all that it sends through the queue it is given.
    ///
    /// The event ends with the last of them, reports the failure of any, and is timed from the
    /// first start to the last end. If there is no command, it is a [`marker`](Self::marker).
    ///
    /// ```
    /// # let queue = claret::Queue::best()?;
    /// let mut numbers = queue.zeroed::<u32>(4)?;
    /// let filled = queue.record(|queue| queue.fill(&mut numbers, 7))?;
    /// filled.wait()?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// The error of `commands`. Those that it had already sent still run.
    pub fn record(&self, commands: impl FnOnce(&Self) -> Result<()>) -> Result<Event> {
        let recorder = Arc::new(Recorder::new(Some(None)));
        let recording = Self {
            recorder: Some(recorder.clone()),
            ..self.clone()
        };
        let outcome = commands(&recording);
        let recorded = lock(&recorder).take();
        let Some(mut event) = recorded.flatten() else {
            return outcome.and_then(|()| self.marker());
        };
        if self.is_recording() {
            self.note_recorded(event.clone());
        }
        outcome?;
        if !self.timeline().in_order && event.has_several_parts() {
            // `Event::as_raw` gives one handle, so there must be an event that ends after all the
            // others.
            event.append(self.marker()?);
        }
        Ok(event)
    }

    /// An event that ends when all of this queue's commands so far have ended.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(alias = "clEnqueueMarker", alias = "clEnqueueMarkerWithWaitList")]
    pub fn marker(&self) -> Result<Event> {
        if self.timeline().in_order || self.waits().is_empty() {
            return Command::new(self).marker();
        }
        // Out of order, a marker with a wait list would not wait for the earlier commands.
        let earlier = self.plain().marker()?;
        Command::new(&self.after([&earlier])).marker()
    }

    /// Holds back all later commands of this queue until those so far have ended, and the events
    /// of [`after`](Self::after) too.
    ///
    /// # Errors
    ///
    /// If the driver refuses.
    #[doc(
        alias = "clEnqueueBarrier",
        alias = "clEnqueueBarrierWithWaitList",
        alias = "clEnqueueWaitForEvents"
    )]
    pub fn barrier(&self) -> Result<()> {
        match self.timeline().in_order || self.waits().is_empty() {
            true => Command::new(self).barrier(),
            false => Command::new(&self.after([&self.marker()?])).barrier(),
        }
    }

    /// The same queue without the events of [`after`](Self::after).
    pub(crate) fn without_waits(&self) -> Self {
        Self {
            waits: None,
            ..self.clone()
        }
    }

    #[inline]
    pub(crate) fn waits(&self) -> &[Event] {
        self.waits.as_deref().unwrap_or_default()
    }
}
