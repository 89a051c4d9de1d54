//! The arguments of a launch.

use claret::image::Image;
use claret::{Access, Argument, Element, Slice};
use claret_form::{ImageKind, Scalar};

use super::Cut;
use crate::atomic::AtomicValue;
use crate::data::{Data, Type};
use crate::lower::Parameter;
use crate::segments::Order;
use crate::{List, PictureKind, Texel};

pub enum Input<'a> {
    Position,
    Value(&'a dyn Scalars),
    Fixed(&'a dyn Scalars),
    Memory(Memory<'a>, Role),
    Append(Memory<'a>, Memory<'a>),
    /// The elements, the offsets and, for an output, what is known of their order.
    Segments(Memory<'a>, Memory<'a>, Option<Memory<'a>>),
    Picture {
        image: Argument<'a>,
        size: [usize; 3],
        kind: ImageKind,
        channel: Scalar,
        is_output: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Read,
    /// Atomic, or unguarded.
    Methods,
    Cut {
        cut: Cut,
        is_output: bool,
        is_borrowed: bool,
    },
}

pub struct Memory<'a> {
    /// The whole buffer, so that a slice can start anywhere.
    buffer: Argument<'a>,
    /// The same, for an output whose old contents the kernel turns out not to need.
    overwriting: Option<Argument<'a>>,
    start: usize,
    len: usize,
    element_size: usize,
    ty: fn() -> Type,
}

pub trait Scalars {
    fn ty(&self) -> fn() -> Type;
    fn each_scalar(&self, visit: &mut dyn FnMut(u64));
}

impl<T: Data> Scalars for T {
    fn ty(&self) -> fn() -> Type {
        <T as Data>::ty
    }

    fn each_scalar(&self, visit: &mut dyn FnMut(u64)) {
        Data::each_scalar(self, visit);
    }
}

impl<'a> Memory<'a> {
    #[inline]
    fn new<T: Data + Element>(slice: &'a Slice<T>, access: Access) -> Self {
        Self {
            buffer: Argument::base(slice, access),
            overwriting: (access == Access::Write)
                .then(|| Argument::base(slice, Access::Overwrite)),
            start: slice.offset(),
            len: slice.len(),
            element_size: size_of::<T>(),
            ty: <T as Data>::ty,
        }
    }
}

impl<'a> Input<'a> {
    pub fn value<T: Data>(value: &'a T) -> Self {
        Self::Value(value)
    }

    pub fn fixed<T: Data>(value: &'a T) -> Self {
        Self::Fixed(value)
    }

    pub fn slice<T: Data + Element>(slice: &'a Slice<T>) -> Self {
        Self::Memory(Memory::new(slice, Access::Read), Role::Read)
    }

    pub fn atomic<T: AtomicValue>(slice: &'a mut Slice<T>) -> Self {
        Self::unguarded(slice)
    }

    pub fn unguarded<T: Data + Element>(slice: &'a mut Slice<T>) -> Self {
        Self::Memory(Memory::new(slice, Access::Write), Role::Methods)
    }

    pub fn source<T: Data + Element>(slice: &'a Slice<T>, cut: Cut, is_borrowed: bool) -> Self {
        Self::Memory(
            Memory::new(slice, Access::Read),
            Role::Cut {
                cut,
                is_output: false,
                is_borrowed,
            },
        )
    }

    pub fn output<T: Data + Element>(slice: &'a mut Slice<T>, cut: Cut, is_borrowed: bool) -> Self {
        Self::Memory(
            Memory::new(slice, Access::Write),
            Role::Cut {
                cut,
                is_output: true,
                is_borrowed,
            },
        )
    }

    pub fn append<T: Data + Element>(list: &'a mut List<T>) -> Self {
        Self::Append(
            Memory::new(list.room(), Access::Write),
            Memory::new(list.count(), Access::Write),
        )
    }

    pub fn segments<T: Data + Element>(all: &'a Slice<T>, offsets: &'a Slice<u32>) -> Self {
        Self::Segments(
            Memory::new(all, Access::Read),
            Memory::new(offsets, Access::Read),
            None,
        )
    }

    pub fn segments_mut<T: Data + Element>(all: &'a mut Slice<T>, order: &'a Order<'_>) -> Self {
        let [offsets, fall] = [order.offsets, &order.fall].map(|it| Memory::new(it, Access::Read));
        Self::Segments(Memory::new(all, Access::Write), offsets, Some(fall))
    }

    pub fn picture<P: Texel, K: PictureKind>(image: &'a Image<K, P>) -> Self {
        Self::image(image, Access::Read)
    }

    pub fn pixels<P: Texel, K: PictureKind>(image: &'a mut Image<K, P>) -> Self {
        Self::image(image, Access::Write)
    }

    fn image<P: Texel, K: PictureKind>(image: &'a Image<K, P>, access: Access) -> Self {
        let mut size = [1; 3];
        size[..K::AXES.coordinates()].copy_from_slice(image.size().as_ref());
        Self::Picture {
            image: Argument::image(image, access),
            size,
            kind: K::AXES,
            channel: P::CHANNEL,
            is_output: access == Access::Write,
        }
    }

    pub(super) fn parameter(&self) -> Parameter {
        match self {
            Self::Position => Parameter::Position,
            Self::Value(value) => Parameter::Value(value.ty()),
            Self::Fixed(value) => {
                let mut bits = Vec::new();
                value.each_scalar(&mut |scalar| bits.push(scalar));
                Parameter::Fixed(value.ty(), bits)
            }
            Self::Memory(memory, role) => Parameter::Memory(memory.ty, memory.element_size, *role),
            Self::Append(room, _) => Parameter::Append(room.ty, room.element_size),
            Self::Segments(all, _, order) => {
                Parameter::Segments(all.ty, all.element_size, order.is_some())
            }
            &Self::Picture {
                kind,
                channel,
                is_output,
                ..
            } => Parameter::Picture {
                kind,
                channel,
                is_output,
            },
        }
    }

    /// The numbers that the kernel is built for.
    #[inline]
    pub(super) fn each_key(&self, in_group: bool, visit: &mut dyn FnMut(u64)) {
        match self {
            Self::Fixed(value) => value.each_scalar(visit),
            Self::Memory(_, Role::Cut { cut, .. }) if in_group => {
                let (rows, columns) = cut.tile();
                [rows as u64, columns as u64].into_iter().for_each(visit);
            }
            _ => {}
        }
    }

    /// The kernel's arguments, in the order in which `lower::entry` declares them. A slice's start
    /// is given in bytes.
    #[inline]
    pub(super) fn each_argument(&self, visit: &mut impl FnMut(Word<'a>)) {
        let mut memory = |memory: &Memory<'a>| {
            visit(Word::Start(memory.start * memory.element_size));
            visit(Word::Number(memory.len as u64));
            visit(Word::Object(memory.buffer));
            (memory.overwriting.iter()).for_each(|&it| visit(Word::Overwriting(it)));
        };
        match self {
            Self::Position | Self::Fixed(_) => {}
            Self::Value(value) => value.each_scalar(&mut |bits| visit(Word::Number(bits))),
            Self::Memory(slice, role) => {
                memory(slice);
                if let Role::Cut { cut, .. } = role {
                    let sizes = [cut.size()].into_iter().chain(cut.height());
                    sizes.for_each(|size| visit(Word::Number(size as u64)));
                }
            }
            Self::Append(room, count) => [room, count].into_iter().for_each(memory),
            Self::Segments(all, offsets, order) => {
                [all, offsets].into_iter().chain(order).for_each(memory)
            }
            Self::Picture {
                image, size, kind, ..
            } => {
                size[..kind.coordinates()]
                    .iter()
                    .for_each(|&side| visit(Word::Number(side as u64)));
                visit(Word::Object(*image));
            }
        }
    }
}

pub(super) enum Word<'a> {
    Number(u64),
    /// The bytes before a slice, whose buffer is the next argument but one.
    Start(usize),
    Object(Argument<'a>),
    /// Not an argument, but another way to pass the last one.
    Overwriting(Argument<'a>),
}
