//! Counts the caller's references to each object, and refuses objects that it has let go of.
//!
//! Handles that we never saw made, such as root devices and other libraries' objects, pass freely.

use std::collections::HashMap;

use claret_sys::*;

use super::sharing;
use crate::call::{self, Call, DONE, Reply};
use crate::kind::{HANDLES, Kind, kind_made, released_by, subject};
use crate::word::Word;
use crate::{Global, violations};

/// Queries that give handles, which the caller may then retain although it holds no reference.
const LENDING_QUERIES: &[cl_uint] = &[
    CL_CONTEXT_DEVICES,
    CL_DEVICE_PARENT_DEVICE,
    CL_EVENT_COMMAND_QUEUE,
    CL_EVENT_CONTEXT,
    CL_IMAGE_BUFFER,
    CL_KERNEL_CONTEXT,
    CL_KERNEL_PROGRAM,
    CL_MEM_ASSOCIATED_MEMOBJECT,
    CL_MEM_CONTEXT,
    CL_PROGRAM_CONTEXT,
    CL_PROGRAM_DEVICES,
    CL_QUEUE_CONTEXT,
    CL_QUEUE_DEVICE,
    CL_QUEUE_DEVICE_DEFAULT,
    CL_SAMPLER_CONTEXT,
];

/// What has happened to the objects of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Counts {
    pub created: usize,
    pub retained: usize,
    pub released: usize,
    pub alive: usize,
}

/// What the other layers remember about an object.
#[derive(Clone, Default)]
pub struct Details {
    /// Its own answers to queries, in place of the real driver's.
    pub answers: HashMap<cl_uint, Vec<u8>>,
    /// The device memory that a buffer needs, and whether it has taken that yet.
    pub bytes: u64,
    pub resident: bool,
    /// The buffer that a sub-buffer is part of.
    pub parent: Option<u64>,
    /// The queue of an event's command, and whether the caller has let go of that queue.
    pub queue: Option<u64>,
    pub outlives_queue: bool,
    pub shared: Option<sharing::Shared>,
    /// A context's error callback and its data.
    pub notify: Option<(u64, u64)>,
    /// A program's release callbacks and their data.
    pub on_release: Vec<(u64, u64)>,
    pub needs_compiler: bool,
    /// The memory objects among a kernel's arguments, as handle and serial number.
    arguments: HashMap<cl_uint, (u64, usize)>,
}

impl Details {
    pub fn answer(&mut self, query: cl_uint, bytes: impl AsRef<[u8]>) {
        self.answers.insert(query, bytes.as_ref().to_vec());
    }
}

struct Object {
    kind: Kind,
    made_by: &'static str,
    /// Tells it from earlier objects at the same address.
    serial: usize,
    references: usize,
    lent: bool,
    details: Details,
}

#[derive(Default)]
struct Objects {
    /// Released objects stay until their address is used again.
    by_handle: HashMap<u64, Object>,
    counts: HashMap<Kind, Counts>,
    serials: usize,
}

static OBJECTS: Global<Objects> = Global::new();

pub fn layer(call: &mut Call) -> Reply {
    // Releases are counted first: afterwards another thread may already have the same address.
    OBJECTS.lock().before(call)?;
    let mut listed: cl_uint = 0;
    let reply = match ["num_kernels_ret", "num_devices_ret"]
        .into_iter()
        .find(|name| call.has(name))
    {
        Some(count) => call
            .forward_with(&[(count, (&raw mut listed).word())])
            .inspect(|_| call.put(count, listed)),
        None => call.forward(),
    };
    let mut objects = OBJECTS.lock();
    if let Some(kind) = kind_made(call) {
        objects.add(call, kind, reply.unwrap_or(call.left_behind));
    }
    if reply.is_ok() {
        objects.after(call, listed as usize);
    }
    reply
}

impl Objects {
    fn get(&mut self, kind: Kind, handle: u64) -> Option<&mut Object> {
        self.by_handle
            .get_mut(&handle)
            .filter(|object| object.kind == kind)
    }

    fn before(&mut self, call: &Call) -> Reply {
        for (kind, handle) in released_by(call) {
            self.release(call, kind, handle)?;
        }
        if call.name.starts_with("clRelease") {
            return DONE;
        }
        for (kind, name, status) in HANDLES {
            for handle in call.handles(name) {
                if let Some(object) = self
                    .get(kind, handle)
                    .filter(|object| object.references == 0 && !object.lent)
                {
                    violations::report(format!(
                        "{} uses {} after its last release",
                        call.name,
                        object.describe()
                    ));
                    return Err(status);
                }
            }
        }
        for (index, (handle, serial)) in self.arguments_of_launch(call) {
            if self
                .get(Kind::Memory, handle)
                .is_none_or(|object| object.serial != serial || object.references == 0)
            {
                violations::report(format!("{}: argument {index} has been released", call.name));
                return Err(CL_INVALID_KERNEL_ARGS);
            }
        }
        DONE
    }

    fn release(&mut self, call: &Call, kind: Kind, handle: u64) -> Reply {
        let Some(object) = self.get(kind, handle) else {
            return DONE;
        };
        if object.references == 0 {
            violations::report(format!(
                "{} releases {} once too often",
                call.name,
                object.describe()
            ));
            return Err(CL_INVALID_VALUE);
        }
        object.references -= 1;
        object.lent &= object.references > 0;
        self.counts.entry(kind).or_default().released += 1;
        DONE
    }

    fn after(&mut self, call: &Call, listed: usize) {
        for (kind, list) in [(Kind::Kernel, "kernels"), (Kind::SubDevice, "out_devices")] {
            for handle in call::read::<usize>(call.word(list), listed) {
                self.add(call, kind, handle.word());
            }
        }
        if let Some(event) = call.event() {
            self.add(call, Kind::Event, event);
        }
        if call.name == "clEnqueueSVMFree" && call.word("pfn_free_func") == 0 {
            for pointer in call.list("svm_pointers") {
                let _ = self.release(call, Kind::Allocation, pointer);
            }
        } else if call.name.starts_with("clSetKernelArg") {
            self.set_argument(call);
        } else if call.name.starts_with("clRetain") {
            if let Some((kind, handle)) = subject(call)
                && let Some(object) = self.get(kind, handle)
            {
                object.references += 1;
                self.counts.entry(kind).or_default().retained += 1;
            }
        } else if call
            .query()
            .is_some_and(|query| LENDING_QUERIES.contains(&query))
        {
            let room = call.get::<usize>("param_value_size") / size_of::<usize>();
            for handle in call::read::<usize>(call.word("param_value"), room) {
                self.by_handle
                    .entry(handle.word())
                    .and_modify(|object| object.lent = true);
            }
        }
    }

    fn add(&mut self, call: &Call, kind: Kind, handle: u64) {
        if handle == 0 {
            return;
        }
        self.counts.entry(kind).or_default().created += 1;
        // Creating a default device queue twice gives the same one again.
        if let Some(object) = self
            .get(kind, handle)
            .filter(|object| object.references > 0)
        {
            object.references += 1;
            return;
        }
        let original = self.get(Kind::Kernel, call.word("source_kernel"));
        let details = original
            .map_or(&call.details, |kernel| &kernel.details)
            .clone();
        self.serials += 1;
        let object = Object {
            kind,
            made_by: call.name,
            serial: self.serials,
            references: 1,
            lent: false,
            details,
        };
        self.by_handle.insert(handle, object);
    }

    /// A value of a handle's size that equals a live memory object is taken to be that object.
    fn set_argument(&mut self, call: &Call) {
        let is_handle = call.get::<usize>("arg_size") == size_of::<usize>();
        let value = call::read::<usize>(call.word("arg_value"), is_handle.into())
            .first()
            .map(|value| value.word());
        let memory =
            value.and_then(|handle| Some((handle, self.get(Kind::Memory, handle)?.serial)));
        if let Some(kernel) = self.get(Kind::Kernel, call.subject()) {
            let index = call.get("arg_index");
            match memory {
                Some(memory) => kernel.details.arguments.insert(index, memory),
                None => kernel.details.arguments.remove(&index),
            };
        }
    }

    fn arguments_of_launch(&mut self, call: &Call) -> HashMap<cl_uint, (u64, usize)> {
        let kernel = self
            .get(Kind::Kernel, call.word("kernel"))
            .filter(|_| call.is_command());
        kernel
            .map(|kernel| kernel.details.arguments.clone())
            .unwrap_or_default()
    }
}

impl Object {
    fn describe(&self) -> String {
        format!(
            "the {:?} from {} (object {})",
            self.kind, self.made_by, self.serial
        )
    }
}

/// Reads or changes what is remembered about `handle`.
pub fn with<T>(handle: u64, action: impl FnOnce(&mut Details) -> T) -> Option<T> {
    OBJECTS
        .lock()
        .by_handle
        .get_mut(&handle)
        .map(|object| action(&mut object.details))
}

/// The answer that the object of a query has of its own.
pub fn own_answer(call: &Call) -> Option<Vec<u8>> {
    let (kind, handle) = subject(call)?;
    OBJECTS
        .lock()
        .get(kind, handle)?
        .details
        .answers
        .get(&call.query()?)
        .cloned()
}

/// Something about each live object.
pub fn each<T>(read: impl Fn(&Details) -> T) -> Vec<T> {
    let objects = OBJECTS.lock();
    let live = objects
        .by_handle
        .values()
        .filter(|object| object.references > 0);
    live.map(|object| read(&object.details)).collect()
}

/// Changes what is remembered about every object.
pub fn change_each(change: impl Fn(&mut Details)) {
    for object in OBJECTS.lock().by_handle.values_mut() {
        change(&mut object.details);
    }
}

/// The whole allocations that a command touches, directly or as a kernel's arguments.
pub fn memory_used_by(call: &Call) -> Vec<u64> {
    let mut objects = OBJECTS.lock();
    let arguments = objects
        .arguments_of_launch(call)
        .into_values()
        .map(|(handle, _)| handle);
    let root = |handle| {
        objects
            .get(Kind::Memory, handle)
            .and_then(|object| object.details.parent)
            .unwrap_or(handle)
    };
    call.handles("cl_mem")
        .into_iter()
        .chain(arguments)
        .map(root)
        .collect()
}

pub fn references(handle: u64) -> usize {
    OBJECTS
        .lock()
        .by_handle
        .get(&handle)
        .map_or(0, |object| object.references)
}

pub fn counts(kind: Kind) -> Counts {
    let objects = OBJECTS.lock();
    let alive = objects
        .by_handle
        .values()
        .filter(|object| object.kind == kind && object.references > 0)
        .count();
    Counts {
        alive,
        ..objects.counts.get(&kind).copied().unwrap_or_default()
    }
}

/// A line about each live object, oldest first.
pub fn alive() -> Vec<String> {
    let objects = OBJECTS.lock();
    let mut live: Vec<_> = objects
        .by_handle
        .values()
        .filter(|object| object.references > 0)
        .collect();
    live.sort_by_key(|object| object.serial);
    live.iter()
        .map(|object| format!("{}, held {} times", object.describe(), object.references))
        .collect()
}
