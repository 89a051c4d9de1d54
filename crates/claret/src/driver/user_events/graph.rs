//! Who waits for which user events, as a graph, so that a long chain of them takes linear room.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use claret_sys::cl_int;
use smallvec::SmallVec;

type Release = Box<dyn FnOnce() + Send>;

/// A wait for one or more user events. Commands that wait for the same ones share it.
#[derive(Debug)]
pub(crate) struct UserWait {
    id: u64,
    failure: OnceLock<cl_int>,
}

impl UserWait {
    /// The status of the first of the events to fail. It is known before the wait is over.
    pub(crate) fn failure(&self) -> Option<cl_int> {
        self.failure.get().copied()
    }
}

/// A wait that is not over.
struct Node {
    /// How many of the waits that it is made of are not over.
    remaining: usize,
    /// The ids of the waits that it is made of.
    parts: SmallVec<[u64; 2]>,
    /// The waits that this is a part of.
    dependents: Vec<Arc<UserWait>>,
    /// Whether it and all that depends on it have failed, so that another failure can stop here.
    has_all_failed: bool,
    release: Option<Release>,
}

#[derive(Default)]
pub(super) struct Graph {
    waiting: HashMap<u64, Node>,
    next_id: u64,
}

impl Graph {
    pub(super) fn is_waiting(&self, wait: &UserWait) -> bool {
        self.waiting.contains_key(&wait.id)
    }

    pub(super) fn add_event(&mut self) -> Arc<UserWait> {
        self.add(&[], None)
    }

    /// The wait for all of `parts`, unless they are over and there is no `failure`. It fails with a
    /// part that fails from now on, but takes on no earlier failure of theirs.
    pub(super) fn join<'a>(
        &mut self,
        parts: impl Iterator<Item = &'a Arc<UserWait>>,
        failure: Option<cl_int>,
    ) -> Option<Arc<UserWait>> {
        let mut parts: SmallVec<[_; 4]> = parts.filter(|part| self.is_waiting(part)).collect();
        parts.sort_unstable_by_key(|part| part.id);
        parts.dedup_by_key(|part| part.id);
        if let [only] = parts[..]
            && only.failure() == failure
        {
            return Some(only.clone());
        }
        if parts.is_empty() && failure.is_none() {
            return None;
        }
        let wait = self.add(&parts, None);
        match failure {
            Some(status) => self.fail(&wait, status),
            None => self.note_good_dependent(&parts),
        }
        if parts.is_empty() {
            self.waiting.remove(&wait.id);
        }
        Some(wait)
    }

    /// Call when a wait that has not failed joins `parts`. A later failure must reach it, so this
    /// clears `has_all_failed` on them, and on all that they are made of.
    fn note_good_dependent(&mut self, parts: &[&Arc<UserWait>]) {
        let mut reached: SmallVec<[_; 4]> = parts.iter().map(|part| part.id).collect();
        while let Some(id) = reached.pop() {
            if let Some(node) = self.waiting.get_mut(&id)
                && std::mem::take(&mut node.has_all_failed)
            {
                reached.extend_from_slice(&node.parts);
            }
        }
    }

    /// Keeps `release` until all of `waits` are over. There is at least one, and none is over yet.
    pub(super) fn add_release<'a>(
        &mut self,
        waits: impl Iterator<Item = &'a Arc<UserWait>>,
        release: Release,
    ) {
        self.add(&waits.collect::<SmallVec<[_; 4]>>(), Some(release));
    }

    fn add(&mut self, parts: &[&Arc<UserWait>], release: Option<Release>) -> Arc<UserWait> {
        let wait = Arc::new(UserWait {
            id: self.next_id,
            failure: OnceLock::new(),
        });
        self.next_id += 1;
        for part in parts {
            (self.waiting.entry(part.id)).and_modify(|node| node.dependents.push(wait.clone()));
        }
        let node = Node {
            remaining: parts.len(),
            parts: parts.iter().map(|part| part.id).collect(),
            dependents: Vec::new(),
            has_all_failed: false,
            release,
        };
        self.waiting.insert(wait.id, node);
        wait
    }

    /// Fails `wait`, and every wait that it is a part of.
    pub(super) fn fail(&mut self, wait: &Arc<UserWait>, status: cl_int) {
        let mut reached = vec![wait.clone()];
        while let Some(wait) = reached.pop() {
            wait.failure.get_or_init(|| status);
            if let Some(node) = self.waiting.get_mut(&wait.id)
                && !std::mem::replace(&mut node.has_all_failed, true)
            {
                reached.extend_from_slice(&node.dependents);
            }
        }
    }

    /// Ends the wait for one event, and gives the releases that are now due, the oldest first.
    pub(super) fn set(&mut self, event: &UserWait) -> Vec<Release> {
        let (mut over, mut releases) = (vec![event.id], Vec::new());
        while let Some(id) = over.pop() {
            let Some(node) = self.waiting.remove(&id) else {
                continue;
            };
            releases.extend(node.release.map(|release| (id, release)));
            for dependent in node.dependents {
                if let Some(node) = self.waiting.get_mut(&dependent.id) {
                    node.remaining -= 1;
                    over.extend((node.remaining == 0).then_some(dependent.id));
                }
            }
        }
        releases.sort_unstable_by_key(|(id, _)| *id);
        releases.into_iter().map(|(_, release)| release).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn a_failure_reaches_the_end_of_a_long_chain_and_nothing_before_it() {
        let mut graph = Graph::default();
        let events: Vec<_> = (0..100_000).map(|_| graph.add_event()).collect();
        let mut commands = Vec::new();
        for event in &events {
            let wait = graph.join(commands.last().into_iter().chain([event]), None);
            commands.extend(wait);
        }
        graph.fail(&events[10], -5);
        let failed = commands.iter().map(|wait| wait.failure() == Some(-5));
        assert!(failed.eq((0..100_000).map(|index| index >= 10)));

        let later = graph.join(commands.last().into_iter(), None).unwrap();
        for event in events.iter().rev() {
            assert!(graph.is_waiting(&later));
            graph.set(event);
        }
        assert_eq!((later.failure(), graph.waiting.len()), (None, 0));
    }

    #[test]
    fn a_second_failure_passes_through_the_waits_that_the_first_failed() {
        let mut graph = Graph::default();
        let [first, second, third] = [(); 3].map(|()| graph.add_event());
        let near = graph.join([&first, &second].into_iter(), None).unwrap();
        let far = graph.join([&near, &third].into_iter(), None).unwrap();
        graph.fail(&first, -5);
        graph.set(&first);
        let later = graph.join([&far].into_iter(), None).unwrap();
        assert_eq!(later.failure(), None);
        graph.fail(&second, -6);
        assert_eq!((far.failure(), later.failure()), (Some(-5), Some(-6)));
    }

    #[test]
    fn releases_wait_for_all_their_events_and_keep_their_order() {
        let (mut graph, (sender, released)) = (Graph::default(), channel());
        let [first, second] = [(); 2].map(|()| graph.add_event());
        let waits: [&[_]; 4] = [&[&first, &second], &[&second], &[&first], &[&second]];
        for (index, waits) in waits.into_iter().enumerate() {
            let sender = sender.clone();
            let release = Box::new(move || sender.send(index).unwrap());
            graph.add_release(waits.iter().copied(), release);
        }
        for (event, expected) in [(first, &[2][..]), (second, &[0, 1, 3])] {
            graph.set(&event).into_iter().for_each(|release| release());
            assert_eq!(Vec::from_iter(released.try_iter()), expected);
        }
    }
}
