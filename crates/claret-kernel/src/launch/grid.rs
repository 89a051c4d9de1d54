//! How many items or groups a call has, and how its slices are cut among them.

use claret::image::Image;
use claret::{Element, Error, ErrorKind, Result, Slice};

use crate::{Picture, PictureKind, Texel};

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub(crate) name: &'static str,
    /// The size of a group, if the grid counts groups.
    pub(crate) group: Option<usize>,
    pub(crate) sizes: [usize; 3],
    /// It is 0 until the grid has a size.
    pub(crate) axes: usize,
}

/// The marks on a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Each,
    Chunks(usize),
    Planes(usize),
    Tiles {
        rows: usize,
        columns: usize,
        width: usize,
        /// The rows of each matrix, if the buffer is a stack of them.
        height: Option<usize>,
    },
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot count items",
    note = "use a `usize`, or an array of two or three"
)]
pub trait Sizes {
    fn sizes(&self) -> &[usize];
}

impl Sizes for usize {
    fn sizes(&self) -> &[usize] {
        std::slice::from_ref(self)
    }
}

impl<const N: usize> Sizes for [usize; N] {
    fn sizes(&self) -> &[usize] {
        const { assert!(1 <= N && N <= 3, "a grid has one to three axes") };
        self
    }
}

/// The length of an argument, or its size on each axis.
pub trait Extent<Size> {
    fn of(argument: &Self) -> Size;
}

impl<T> Extent<usize> for [T] {
    fn of(slice: &Self) -> usize {
        slice.len()
    }
}

impl<T: Element> Extent<usize> for Slice<T> {
    fn of(slice: &Self) -> usize {
        slice.len()
    }
}

impl<P: Texel, K: PictureKind> Extent<K::Coords> for Picture<P, K> {
    fn of(picture: &Self) -> K::Coords {
        picture.size()
    }
}

impl<P: Texel, K: PictureKind> Extent<K::Coords> for Image<K, P> {
    fn of(image: &Self) -> K::Coords {
        image.size()
    }
}

impl Cut {
    pub fn each() -> Self {
        Self::Each
    }

    pub fn chunks(len: usize) -> Self {
        Self::Chunks(len)
    }

    pub fn planes(count: usize) -> Self {
        Self::Planes(count)
    }

    pub fn tiles(rows: usize, columns: usize, width: usize) -> Self {
        Self::Tiles {
            rows,
            columns,
            width,
            height: None,
        }
    }

    pub fn stacked_tiles(rows: usize, columns: usize, width: usize, height: usize) -> Self {
        Self::Tiles {
            rows,
            columns,
            width,
            height: Some(height),
        }
    }

    /// The rows and columns of one part, which a group kernel is built for.
    pub(crate) fn tile(self) -> (usize, usize) {
        match self {
            Self::Each => (1, 1),
            Self::Chunks(len) | Self::Planes(len) => (1, len),
            Self::Tiles { rows, columns, .. } => (rows, columns),
        }
    }

    /// The size that is an argument of the kernel.
    pub(crate) fn size(self) -> usize {
        match self {
            Self::Tiles { width, .. } => width,
            _ => self.tile().1,
        }
    }

    /// The height of each matrix in a stack, which is the next argument.
    pub(crate) fn height(self) -> Option<usize> {
        match self {
            Self::Tiles { height, .. } => height,
            _ => None,
        }
    }
}

impl Grid {
    #[inline]
    pub fn new(name: &'static str, group: Option<usize>) -> Result<Self> {
        let grid = Self {
            name,
            group,
            sizes: [1; 3],
            axes: 0,
        };
        match group {
            Some(0) => Err(grid.refuse("a group needs at least one item".into())),
            _ => Ok(grid),
        }
    }

    #[cold]
    pub(crate) fn refuse(&self, problem: String) -> Error {
        Error::new(
            ErrorKind::InvalidInput,
            format!("`{}` was not run: {problem}", self.name),
        )
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.sizes.iter().product()
    }

    #[inline]
    pub fn set(&mut self, sizes: impl Sizes) -> Result<()> {
        let sizes = sizes.sizes();
        let room = isize::MAX as usize / self.group.unwrap_or(1);
        let count = (sizes.iter()).try_fold(1usize, |count, &size| count.checked_mul(size.max(1)));
        if count.is_none_or(|count| count > room) {
            return Err(self.refuse(format!("a grid of {sizes:?} has too many items")));
        }
        self.axes = sizes.len();
        self.sizes[..sizes.len()].copy_from_slice(sizes);
        Ok(())
    }

    /// Checks that a parameter has exactly this many parts on each axis.
    pub fn fit<const N: usize>(&mut self, name: &str, parts: [usize; N]) -> Result<()> {
        let sizes = std::array::from_fn(|axis| parts.get(axis).copied().unwrap_or(1));
        match self.axes {
            0 => self.set(parts),
            _ if self.sizes == sizes => Ok(()),
            axes => Err(self.refuse(format!(
                "`{name}` has {parts:?} parts, but the grid is {:?}",
                &self.sizes[..axes]
            ))),
        }
    }

    /// Checks that `offsets` numbers bound one segment for each item.
    pub fn segments(&mut self, name: &str, offsets: usize) -> Result<()> {
        let needed = self.count() + 1;
        match offsets.checked_sub(1) {
            Some(count) if self.axes == 0 => self.set(count),
            _ if offsets == needed => Ok(()),
            _ => Err(self.refuse(format!(
                "`{name}` has {offsets} offsets, but needs one more than there are items"
            ))),
        }
    }

    /// Checks that `cut` makes one part of `len` elements for each item or group.
    #[inline]
    pub fn cut(&mut self, name: &str, len: usize, cut: Cut) -> Result<()> {
        let ((rows, columns), size) = (cut.tile(), cut.size());
        let may_clip = self.group.is_some() && matches!(cut, Cut::Chunks(_));
        let has_area = rows.checked_mul(columns).is_some_and(|area| area > 0);
        let count = len.div_ceil(size.max(1));
        let is_whole = len.is_multiple_of(size) && count.is_multiple_of(cut.height().unwrap_or(1));
        if !has_area || !(may_clip || is_whole) {
            return Err(self.refuse(format!(
                "the {len} elements of `{name}` cannot be cut into {cut:?}"
            )));
        }
        match cut {
            Cut::Tiles {
                height: Some(height),
                ..
            } => {
                let matrices = count / height.max(1);
                self.fit(
                    name,
                    [size.div_ceil(columns), height.div_ceil(rows), matrices],
                )?;
            }
            Cut::Tiles { .. } => self.fit(name, [size.div_ceil(columns), count.div_ceil(rows)])?,
            _ if self.axes == 0 => self.set(count)?,
            _ if self.count() == count => {}
            _ => {
                let (needed, who) = (self.count(), self.group.map_or("items", |_| "groups"));
                return Err(self.refuse(format!("`{name}` has {len} elements, which is enough for {count} {who}, but there are {needed}")));
            }
        }
        Ok(())
    }
}
