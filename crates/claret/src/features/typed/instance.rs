//! A built kernel, and where a declared function keeps one for each queue.

use std::any::TypeId;
use std::sync::OnceLock;

use claret_sys as sys;

use super::description::Declaration;
use crate::{Argument, Device, Error, Kernel, Queue, QueueLocal, Result, Shape};

/// The items in a group that claret chooses, which every current GPU runs well.
const OPEN_GROUPS: [[usize; 3]; 3] = [[256, 1, 1], [32, 8, 1], [8, 8, 4]];

/// A kernel that has passed its checks.
#[derive(Debug)]
pub struct Built {
    kernel: Kernel,
    /// The group that the source demands or the caller has set.
    group: Option<[usize; 3]>,
    /// Failing that, a group that fits, for each number of dimensions.
    open_groups: [[usize; 3]; 3],
}

/// What the size in a declared shape counts.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Exactly,
    AtLeast,
    Groups,
}

impl Built {
    pub(super) fn new(kernel: Kernel, device: &Device) -> Result<Self> {
        let most_items = kernel.max_work_group_size(device)?;
        // SAFETY: this query only writes its answer.
        let most_sides: Vec<usize> = unsafe { device.query(sys::CL_DEVICE_MAX_WORK_ITEM_SIZES) }?;
        Ok(Self {
            group: kernel.required_work_group_size(device)?,
            open_groups: OPEN_GROUPS.map(|group| shrink(group, most_items, &most_sides)),
            kernel,
        })
    }

    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    #[cold]
    fn name_in(&self, error: Error) -> Error {
        error.because(format_args!("cannot launch `{}`", self.kernel.name()))
    }

    #[inline]
    pub fn shape<const N: usize>(
        &self,
        extent: Extent,
        size: [usize; N],
        group: Option<[usize; N]>,
        offset: Option<[usize; N]>,
    ) -> Result<Shape> {
        let cut = |sides: [usize; 3]| std::array::from_fn(|axis| sides[axis]);
        if let (None, Some(sides)) = (group, self.group)
            && sides[N..].iter().any(|&side| side != 1)
        {
            let message =
                format!("work-groups of {sides:?} do not suit a launch in {N} dimension(s)");
            return Err(self.name_in(Error::invalid(message)));
        }
        let group = group.or(self.group.map(cut));
        let any_group = || group.unwrap_or_else(|| cut(self.open_groups[N - 1]));
        let shape = match extent {
            Extent::Exactly => Ok(group.into_iter().fold(Shape::items(size), Shape::group)),
            Extent::AtLeast => Shape::rounded_up(size, any_group()),
            Extent::Groups => Shape::groups(size, any_group()),
        };
        let shape = shape.map_err(|error| self.name_in(error))?;
        Ok(offset.into_iter().fold(shape, Shape::offset))
    }

    /// # Safety
    ///
    /// As for [`Kernel::launch`].
    #[inline]
    pub unsafe fn launch(
        &self,
        queue: &Queue,
        shape: Shape,
        arguments: &[Argument<'_>],
    ) -> Result<()> {
        // SAFETY: passed on from the caller.
        unsafe { self.kernel.launch(queue, shape, arguments) }
    }
}

/// Halves the longest side of `group` until it is within the limits.
fn shrink(mut group: [usize; 3], most_items: usize, most_sides: &[usize]) -> [usize; 3] {
    for (side, &most) in group.iter_mut().zip(most_sides) {
        *side = most.clamp(1, *side);
    }
    while group.iter().product::<usize>() > most_items.max(1) {
        group
            .iter_mut()
            .max()
            .into_iter()
            .for_each(|longest| *longest /= 2);
    }
    group
}

/// The inside of a declared kernel's type. Only a builder of that same type makes one.
pub struct Instance<K: Declaration> {
    pub(super) built: Built,
    pub(super) defines: K::Defines,
}

impl<K: Declaration> Instance<K> {
    #[inline]
    pub fn built(&self) -> &Built {
        &self.built
    }

    #[inline]
    pub fn defines(&self) -> &K::Defines {
        &self.defines
    }

    /// A group in the declaration overrules this one.
    pub fn set_group(&mut self, group: crate::Extent) {
        self.built.group = Some(group.padded());
    }
}

/// A declared function's kernels, for each queue.
///
/// All instances of a generic function share its `static`s, so a queue has a list of them, which
/// only grows and is read without a lock.
#[derive(Default)]
pub struct Cache(QueueLocal<Link>);

type Link = OnceLock<Box<Entry>>;

struct Entry {
    instance: TypeId,
    built: Built,
    next: Link,
}

impl Cache {
    pub const fn new() -> Self {
        Self(QueueLocal::new())
    }

    #[inline]
    pub fn get<'q, K: Declaration>(&'static self, queue: &'q Queue) -> Result<&'q Built> {
        let mut link = self.0.get_or_try_init(queue, || Ok(Link::new()))?;
        loop {
            let entry = match link.get() {
                Some(entry) => entry,
                // If another thread fills the link first, its entry may be for another instance.
                None => Self::fill::<K>(link, queue)?,
            };
            if entry.instance == TypeId::of::<K>() {
                return Ok(&entry.built);
            }
            link = &entry.next;
        }
    }

    #[cold]
    fn fill<'q, K: Declaration>(link: &'q Link, queue: &Queue) -> Result<&'q Entry> {
        let built = super::builder::builder::<K>()
            .instance(queue.context(), queue.device())?
            .built;
        Ok(link.get_or_init(|| {
            Box::new(Entry {
                instance: TypeId::of::<K>(),
                built,
                next: Link::new(),
            })
        }))
    }
}
