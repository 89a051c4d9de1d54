//! Keys and values without their types, as the kernels see them.

use claret::{Access, Argument, Buffer, Element, Queue, Result, Slice};

use crate::checks::Rows;
use crate::cl::File;
use crate::element::ElementType;
use crate::error::same_length;
use crate::scalar::Type;
use crate::tracer::Tracer;

pub(crate) const KEYS: File = cl!("keys.cl");
pub(super) const TABLE: File = cl!("table.cl");

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    Ascending,
    Descending,
}

/// The bits to invert so that keys of this type come in `order` when compared as unsigned.
pub(crate) fn flip(key: Type, order: Order) -> u64 {
    let sign = u64::from(key.is_signed() || key.is_float()) << (8 * key.size() - 1);
    if order == Order::Descending {
        !sign
    } else {
        sign
    }
}

/// Writes what `keys.cl` expects.
pub(crate) fn describe_keys(tracer: &mut Tracer<'_>, queue: &Queue, key: Type) {
    tracer.define("KEY_BYTES", key.size() as u64);
    tracer.define("FLOAT", key.is_float().into());
    tracer.alias("bits_t", key.unsigned());
    // The kernels see only bits, but `f64` is refused here wherever the other algorithms refuse it.
    if key == Type::F64 && !queue.device().has_f64() {
        tracer.alias("refused_t", key);
    }
}

/// A slice as a kernel takes it: its allocation, and where in that it starts.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    base: Argument<'a>,
    offset: u64,
}

impl<'a> Placed<'a> {
    pub(crate) fn new<T: Element>(slice: &'a Slice<T>, access: Access) -> Self {
        Self {
            base: Argument::base(slice, access),
            offset: slice.offset() as u64,
        }
    }

    pub(super) fn nowhere() -> Self {
        Self {
            base: Argument::null(),
            offset: 0,
        }
    }

    pub(crate) fn arguments(&self) -> [Argument<'_>; 2] {
        [self.base, Argument::value(&self.offset)]
    }
}

/// Rows of a key and perhaps a value.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    keys: Placed<'a>,
    values: Placed<'a>,
    pub(super) key: Type,
    /// Zero for bare keys.
    pub(super) value_bytes: usize,
    pub(super) len: usize,
}

impl<'a> Table<'a> {
    /// The keys must be single numbers.
    pub(crate) fn of_keys<K: Element>(keys: &'a Slice<K>, access: Access) -> Self {
        Self {
            keys: Placed::new(keys, access),
            values: Placed::nowhere(),
            key: ElementType::of::<K>().unit,
            value_bytes: 0,
            len: keys.len(),
        }
    }

    pub(crate) fn of_pairs<K: Element, V: Element>(
        keys: &'a Slice<K>,
        values: &'a Slice<V>,
        access: Access,
    ) -> Result<Self> {
        same_length("keys", keys.len(), "values", values.len())?;
        Ok(Self {
            values: Placed::new(values, access),
            value_bytes: size_of::<V>(),
            ..Self::of_keys(keys, access)
        })
    }

    /// Keys and values of types that are known only at run time, each in a whole buffer.
    pub(super) fn of_bytes(
        (keys, key): (&'a Buffer<u8>, Type),
        (values, value_bytes): (&'a Buffer<u8>, usize),
        access: Access,
    ) -> Self {
        let mut table = Self::of_shape(key, value_bytes, keys.len() / key.size());
        table.keys = Placed::new(keys, access);
        if value_bytes > 0 {
            table.values = Placed::new(values, access);
        }
        table
    }

    /// A table with no memory, to ask how one like it would be sorted.
    pub(super) fn of_shape(key: Type, value_bytes: usize, len: usize) -> Self {
        Self {
            keys: Placed::nowhere(),
            values: Placed::nowhere(),
            key,
            value_bytes,
            len,
        }
    }

    pub(super) fn rows(&self) -> Rows {
        Rows::new(self.key, self.value_bytes)
    }

    /// The size of the largest integers that a value is a whole number of.
    pub(super) fn word_bytes(&self) -> usize {
        match self.value_bytes {
            0 => 1,
            bytes => 1 << bytes.trailing_zeros().min(3),
        }
    }

    pub(super) fn words(&self) -> usize {
        self.value_bytes / self.word_bytes()
    }

    /// The size of the largest thing that passes through local memory for each row.
    pub(super) fn widest(&self) -> usize {
        self.key.size().max(self.word_bytes())
    }

    /// Writes what `keys.cl` and `table.cl` expect.
    pub(super) fn describe(&self, tracer: &mut Tracer<'_>, queue: &Queue) {
        describe_keys(tracer, queue, self.key);
        tracer.define("WORDS", self.words() as u64);
        tracer.alias("word_t", Type::unsigned_of_size(self.word_bytes()));
    }

    /// The arguments for a `TABLE`.
    pub(super) fn arguments(&self) -> [Argument<'_>; 4] {
        let ([keys, keys_at], [values, values_at]) =
            (self.keys.arguments(), self.values.arguments());
        [keys, keys_at, values, values_at]
    }
}

/// Room for a second copy of a table. The kernels write each row of it before they read that.
pub(super) struct Spare {
    keys: Buffer<u8>,
    values: Option<Buffer<u8>>,
}

impl Spare {
    pub(super) fn new(queue: &Queue, table: &Table<'_>) -> Result<Self> {
        let column = |bytes: usize| {
            // SAFETY: only a sort's kernels see it, and they read no row that they have not
            // written.
            unsafe { queue.uninit(table.len * bytes) }
        };
        let values = (table.value_bytes > 0).then(|| column(table.value_bytes));
        Ok(Self {
            keys: column(table.key.size())?,
            values: values.transpose()?,
        })
    }

    pub(super) fn like<'a>(&'a self, table: &Table<'_>, access: Access) -> Table<'a> {
        let values = self
            .values
            .as_ref()
            .map_or(Placed::nowhere(), |values| Placed::new(values, access));
        Table {
            keys: Placed::new(&self.keys, access),
            values,
            key: table.key,
            value_bytes: table.value_bytes,
            len: table.len,
        }
    }
}
