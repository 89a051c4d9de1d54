//! How many items a launch has, and how they are grouped.

use std::fmt;
use std::ops::Deref;

use crate::driver::bugs::truncated_sizes;
use crate::{Device, Error, Result, Version};

/// Sizes on one, two or three axes: a `usize`, or an array of them. It derefs to a slice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Extent {
    /// The unused axes are 1.
    sizes: [usize; 3],
    dimensions: u8,
}

impl Extent {
    pub(crate) fn padded(&self) -> [usize; 3] {
        self.sizes
    }

    /// As many axes as this has, of other sizes.
    pub(crate) fn with_sizes(self, mut sizes: [usize; 3]) -> Self {
        sizes[self.len()..].fill(1);
        Self { sizes, ..self }
    }

    /// Combines these sizes with a work-group's, axis by axis.
    fn with_group(
        mut self,
        group: Self,
        combine: fn(usize, usize) -> Option<usize>,
    ) -> Result<Self> {
        check_group(&self, &group)?;
        let original = self;
        for (size, &side) in self.sizes.iter_mut().zip(group.iter()) {
            *size = combine(*size, side).ok_or_else(|| {
                Error::invalid(format!(
                    "{original:?} with work-groups of {group:?} is too many items"
                ))
            })?;
        }
        Ok(self)
    }
}

impl Deref for Extent {
    type Target = [usize];

    #[inline]
    fn deref(&self) -> &[usize] {
        &self.sizes[..usize::from(self.dimensions).min(3)]
    }
}

impl From<usize> for Extent {
    #[inline]
    fn from(size: usize) -> Self {
        [size].into()
    }
}

impl<const N: usize> From<[usize; N]> for Extent {
    #[inline]
    fn from(given: [usize; N]) -> Self {
        const {
            assert!(
                1 <= N && N <= 3,
                "a launch has one, two or three dimensions"
            )
        };
        let mut sizes = [1; 3];
        sizes[..N].copy_from_slice(&given);
        Self {
            sizes,
            dimensions: N as u8,
        }
    }
}

impl TryFrom<&[usize]> for Extent {
    type Error = Error;

    fn try_from(sizes: &[usize]) -> Result<Self> {
        match *sizes {
            [x] => Ok([x].into()),
            [x, y] => Ok([x, y].into()),
            [x, y, z] => Ok([x, y, z].into()),
            _ => Err(Error::invalid(format!(
                "a launch has one, two or three dimensions, not {}",
                sizes.len()
            ))),
        }
    }
}

impl fmt::Debug for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match **self {
            [size] => size.fmt(f),
            ref sizes => sizes.fmt(f),
        }
    }
}

/// The items of a launch. A `usize` or an array converts to exactly that many, in work-groups of
/// any size. claret never rounds unless asked.
///
/// ```
/// use claret::Shape;
///
/// assert_eq!(Shape::rounded_up([100, 30], [16, 16])?, Shape::items([112, 32]).group([16, 16]));
/// assert_eq!(Shape::groups(4, 64)?, Shape::items(256).group(64));
/// # claret::Result::Ok(())
/// ```
#[doc(
    alias = "NDRange",
    alias = "global_work_size",
    alias = "local_work_size"
)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Shape {
    pub(crate) items: Extent,
    pub(crate) group: Option<Extent>,
    pub(crate) offset: Option<Extent>,
    pub(crate) is_brief: bool,
}

impl Shape {
    /// Exactly this many items.
    #[inline]
    pub fn items(items: impl Into<Extent>) -> Self {
        Self {
            items: items.into(),
            group: None,
            offset: None,
            is_brief: false,
        }
    }

    /// At least `items`, in whole work-groups of `group`. The kernel must ignore the surplus.
    ///
    /// # Errors
    ///
    /// If the dimensions differ, a side of the group is 0, or the count overflows.
    #[inline]
    pub fn rounded_up(items: impl Into<Extent>, group: impl Into<Extent>) -> Result<Self> {
        let group = group.into();
        Ok(Self::items(
            items
                .into()
                .with_group(group, usize::checked_next_multiple_of)?,
        )
        .group(group))
    }

    /// `count` work-groups of `group` items each.
    ///
    /// # Errors
    ///
    /// As for [`rounded_up`](Self::rounded_up).
    #[inline]
    pub fn groups(count: impl Into<Extent>, group: impl Into<Extent>) -> Result<Self> {
        let group = group.into();
        Ok(Self::items(count.into().with_group(group, usize::checked_mul)?).group(group))
    }

    /// Sets the items in a work-group. Most devices need that to divide the items.
    #[inline]
    pub fn group(self, group: impl Into<Extent>) -> Self {
        Self {
            group: Some(group.into()),
            ..self
        }
    }

    /// Starts the global ids at `offset`, not at 0.
    #[doc(alias = "global_work_offset")]
    #[inline]
    pub fn offset(self, offset: impl Into<Extent>) -> Self {
        let offset = offset.into();
        // OpenCL 1.0 has no offsets, but can do without one of zeros.
        let changes_nothing =
            offset.len() == self.items.len() && offset.iter().all(|&start| start == 0);
        Self {
            offset: (!changes_nothing).then_some(offset),
            ..self
        }
    }

    /// Says that the launch takes no more than about a millisecond.
    ///
    /// On NVIDIA's driver, a wait for such launches then needs no event, which saves 1 to 2 µs. If
    /// one takes long after all, the results are the same, but that wait spins a core, and may hold
    /// up other threads that use the queue.
    #[inline]
    pub fn brief(self) -> Self {
        Self {
            is_brief: true,
            ..self
        }
    }

    /// Whether there is no item.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.sizes.contains(&0)
    }

    /// The dimensions, the offset, the items and the group as C takes them. They point into `self`.
    #[inline]
    pub(crate) fn raw(&self) -> (u32, *const usize, *const usize, *const usize) {
        let [offset, group] = [&self.offset, &self.group].map(|sizes| {
            sizes
                .as_ref()
                .map_or(std::ptr::null(), |sizes| sizes.as_ptr())
        });
        (self.items.len() as u32, offset, self.items.as_ptr(), group)
    }

    /// Refuses what a driver would misread or silently cut short.
    #[inline]
    pub(crate) fn check(&self, device: &Device) -> Result<()> {
        let Self {
            items,
            group,
            offset,
            is_brief: _,
        } = self;
        if let Some(group) = group {
            check_group(items, group)?;
        }
        let mut starts = [0; 3];
        if let Some(offset) = offset {
            check_dimensions(items, offset, "the offset")?;
            device.require(Version::V1_1, "a launch offset")?;
            starts[..offset.len()].copy_from_slice(offset);
        }
        let [x, y, z] = items.sizes;
        let total = x.checked_mul(y).and_then(|area| area.checked_mul(z));
        let ends = [0, 1, 2].map(|axis| items.sizes[axis].checked_add(starts[axis]));
        let fits = |count: Option<usize>, bits: u32| {
            count.is_some_and(|count| count <= usize::MAX >> (usize::BITS - bits))
        };
        if self.is_empty() || (fits(total, 32) && ends.iter().all(|&end| fits(end, 32))) {
            return Ok(());
        }
        let bits = device.address_bits().clamp(32, usize::BITS);
        let too_many = |limit: fmt::Arguments<'_>| {
            Err(Error::invalid(format!(
                "{items:?} items from {starts:?} are more than {limit} can count"
            )))
        };
        if !(fits(total, bits) && ends.iter().all(|&end| fits(end, bits))) {
            return too_many(format_args!("the device's {bits}-bit ids"));
        }
        if !ends
            .iter()
            .all(|&end| fits(end, truncated_sizes::bits_of_an_axis(device)))
        {
            return too_many(format_args!("the 32 bits that this driver has for an axis"));
        }
        Ok(())
    }
}

#[inline]
fn check_group(items: &Extent, group: &Extent) -> Result<()> {
    if group.sizes.contains(&0) {
        return Err(Error::invalid(format!(
            "a work-group of {group:?} has no items"
        )));
    }
    check_dimensions(items, group, "the work-group")
}

#[inline]
fn check_dimensions(items: &Extent, other: &Extent, what: &str) -> Result<()> {
    match items.dimensions == other.dimensions {
        true => Ok(()),
        false => Err(Error::invalid(format!(
            "the items, {items:?}, and {what}, {other:?}, differ in dimensions"
        ))),
    }
}

impl<E: Into<Extent>> From<E> for Shape {
    #[inline]
    fn from(items: E) -> Self {
        Self::items(items)
    }
}
