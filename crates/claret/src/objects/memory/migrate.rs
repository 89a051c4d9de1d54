//! Moving memory to where it will be used, ahead of time.

use claret_sys::{self as sys, cl_mem_migration_flags};

use crate::objects::transfer::Place;
use crate::objects::{Command, NoEvent, Use, cl_enqueue};
use crate::{Access, Args, Argument, Element, Error, Queue, Result, Slice, Version, driver};

/// Where memory migrates to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    /// The queue's device.
    Device,
    /// The host.
    #[doc(alias = "CL_MIGRATE_MEM_OBJECT_HOST")]
    Host,
}

impl Destination {
    fn flags(self) -> cl_mem_migration_flags {
        match self {
            Self::Device => 0,
            Self::Host => sys::CL_MIGRATE_MEM_OBJECT_HOST,
        }
    }
}

impl Queue {
    /// Moves `memory` now, so that the commands which use it later do not wait for that.
    ///
    /// `memory` is written like a kernel's arguments. A slice moves its whole buffer, unless that is
    /// SVM or USM.
    ///
    /// ```
    /// let queue = claret::Queue::best()?;
    /// let (x, y) = (queue.upload(&[1u8, 2])?, queue.upload(&[3.0f32])?);
    /// queue.migrate((&x, &y), claret::Destination::Device)?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// If an entry is not memory, is mapped or is of another context.
    /// [`Unsupported`](crate::ErrorKind::Unsupported) before OpenCL 1.2, and for SVM before 2.1.
    #[doc(alias = "clEnqueueMigrateMemObjects", alias = "clEnqueueSVMMigrateMem")]
    pub fn migrate(&self, memory: impl Args, to: Destination) -> Result<()> {
        memory.with_arguments(|memory| {
            let mut uses = memory_of(memory)?;
            // Nothing else may use memory while it moves.
            uses.iter_mut().for_each(|used| used.access = Access::Write);
            self.enqueue_migration(&mut uses, to.flags()).map(drop)
        })
    }

    /// Like [`migrate`](Self::migrate), but leaves the contents behind. They then read as zeros.
    ///
    /// ```compile_fail,E0308
    /// # let queue = claret::Queue::best()?;
    /// let numbers = queue.upload(&[1u8, 2])?;
    /// queue.migrate_discarding(&numbers, claret::Destination::Device)?;
    /// # claret::Result::Ok(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`migrate`](Self::migrate), and if `buffer` is only part of one, or another API's.
    #[doc(alias = "CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED")]
    pub fn migrate_discarding<T: Element>(
        &self,
        buffer: &mut Slice<T>,
        to: Destination,
    ) -> Result<()> {
        self.discard(Argument::slice(buffer, Access::Overwrite), to)
    }

    /// No public call takes an `Argument` for this, since anyone can make one that claims to write.
    pub(crate) fn discard(&self, memory: Argument<'_>, to: Destination) -> Result<()> {
        let mut uses = memory_of(&[memory])?;
        uses.iter().try_for_each(check_discardable)?;
        let flags = to.flags() | sys::CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
        self.enqueue_migration(&mut uses, flags)
            .map(|mut command| command.discard_contents())
    }

    fn enqueue_migration<'a>(
        &'a self,
        uses: &mut [Use<'a>],
        flags: cl_mem_migration_flags,
    ) -> Result<Command<'a>> {
        self.device().require(Version::V1_2, "migrating memory")?;
        let is_svm = |used: &Use<'_>| {
            used.root
                .allocation()
                .is_some_and(|memory| !memory.start.is_usm())
        };
        if uses.iter().any(is_svm) {
            self.device()
                .require(Version::V2_1, "migrating shared virtual memory")?;
        }
        let mut command = Command::begin(self, uses)?;
        let mut objects = Vec::new();
        for Use { root, range, .. } in uses.iter().filter(|used| !used.range.is_empty()) {
            match root.place() {
                Place::Buffer(object) => objects.push(object),
                // SAFETY: the range is claimed, and the version was checked.
                Place::Pointer(start) => unsafe {
                    let (queue, start) = (&self.timeline().queue, start.at(range.start));
                    command.enqueue(NoEvent, start.migrate_call(), |at| {
                        start.migrate(queue, at, range.len(), flags)
                    })
                }?,
            }
        }
        objects.dedup();
        let (count, objects) = driver::list(&objects);
        if count > 0 {
            // SAFETY: the closure passes its argument on, and the objects are claimed.
            unsafe {
                command.enqueue(NoEvent, "clEnqueueMigrateMemObjects", |at| {
                    cl_enqueue!(at, clEnqueueMigrateMemObjects(count, objects, flags))
                })
            }?;
        }
        Ok(command)
    }
}

/// The memory in a list of arguments that should hold nothing else.
fn memory_of<'a>(arguments: &[Argument<'a>]) -> Result<Vec<Use<'a>>> {
    let used = |(index, argument): (usize, &Argument<'a>)| {
        argument
            .used()
            .ok_or_else(|| Error::invalid(format!("entry {index} is {argument:?}, not memory")))
    };
    arguments.iter().enumerate().map(used).collect()
}

fn check_discardable(used: &Use<'_>) -> Result<()> {
    let (part, whole) = (used.range.len(), used.root.size());
    if part != whole {
        return Err(Error::invalid(format!(
            "only whole objects can be discarded, not {part} bytes of {whole}"
        )));
    }
    // claret writes the zeros at the next use that it sees, and it does not see the other API's.
    match used.root.sharing {
        Some(_) => Err(Error::invalid(
            "memory that is shared with another API cannot be discarded; fill it",
        )),
        None => Ok(()),
    }
}
