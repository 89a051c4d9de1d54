//! The kernels that are checked apart, because different code of theirs is compiled or run.

use std::fmt;

use crate::Path;
use crate::array::known_answers::Kernels;
use crate::pass::Pass;
use crate::scalar::Type;

/// What one check covers. A chain's closures are the caller's, so its check uses others. The rest
/// depend only on their types, and are checked in the very program that the caller gets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    Chain(Shape),
    /// Of elements of this unsigned type.
    Reverse(Type),
    /// Among keys of this type.
    Search(Type),
    Sort(Rows, SortLength),
    Merge(Rows, Merging),
    Array(Kernels),
}

/// The algorithms that end a chain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    Map,
    Reduce,
    Scan,
    Select,
    Scatter,
    ScatterAdd,
    Segments,
    Histogram,
}

/// The choices that a chain's kernel is compiled with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(super) family: Family,
    pub(super) extra: Extra,
    /// See [`Pass::streams`].
    pub(super) streams: bool,
    /// See [`Pass::is_wide`].
    pub(super) is_wide: bool,
    pub(super) folds_floats: bool,
    pub(super) keeps_order: bool,
    pub(super) is_random: bool,
    /// Whether it calls device functions, which bring loops, jumps and reports of failure.
    pub(super) has_calls: bool,
    /// The bytes in an element of each of the first inputs, and then zeros.
    pub(super) inputs: [u8; 4],
    /// Whether it stores or folds tuples, and not single numbers.
    pub(super) has_tuples: bool,
    /// Whether it is a histogram whose bins do not fit in local memory.
    pub(super) has_many_bins: bool,
}

/// The optional callbacks, each of which brings in other code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Extra {
    Nothing,
    Search,
    ScanOfRuns,
    FoldOfRuns,
    /// A map that stores at places of its own choice, as a scatter on a GPU does.
    Claims,
    /// A histogram of floats that needs integer arithmetic near its edges.
    ExactEdges,
    /// An exact sum of integers of up to 16 bits.
    SmallIntegers,
    /// A CPU's scan that adds 32-bit integers in vectors.
    SumsWords,
}

/// The types of a sort's keys and values, as far as its kernels can tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rows {
    pub(crate) key: Type,
    pub(crate) value_bytes: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum SortLength {
    /// One work-group sorts the table within local memory.
    OneTile,
    Short,
    /// The one-pass sort takes short tiles, with this many rows for each item.
    Medium(usize),
    Long,
    /// The low bytes may be sorted in buckets, each of up to this many rows.
    Buckets(usize),
    /// Positions have 64 bits.
    Wide,
}

/// What the merge sort's kernels are used for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Merging {
    TwoTables,
    ByComparison,
    WithinSegments,
    /// The segments have one length, and so need no offsets.
    WithinEqualSegments,
}

impl Rows {
    /// Larger values are checked as three of their words, to keep the check small.
    const MOST_VALUE_BYTES: usize = 64;

    pub(crate) fn new(key: Type, value_bytes: usize) -> Self {
        Self {
            // The sign is an argument.
            key: if key.is_float() { key } else { key.unsigned() },
            value_bytes: match value_bytes {
                ..=Self::MOST_VALUE_BYTES => value_bytes,
                _ => 3 << value_bytes.trailing_zeros().min(3),
            },
        }
    }

    /// The check's own comparison takes integers.
    pub(crate) fn as_merged(self, merging: Merging) -> Self {
        match merging {
            Merging::ByComparison => Self::new(self.key.unsigned(), self.value_bytes),
            _ => self,
        }
    }
}

impl Extra {
    fn has_runs(self) -> bool {
        matches!(self, Self::ScanOfRuns | Self::FoldOfRuns)
    }
}

impl Shape {
    pub(super) fn has_runs(self) -> bool {
        self.extra.has_runs()
    }

    /// Makes it a fold in order of tuples, from inputs of several widths.
    fn mix(&mut self) {
        (self.keeps_order, self.has_tuples, self.inputs) = (true, true, [8, 1, 0, 0]);
    }

    const fn plain(family: Family) -> Self {
        Self {
            family,
            extra: Extra::Nothing,
            streams: false,
            is_wide: false,
            folds_floats: false,
            keeps_order: false,
            is_random: false,
            has_calls: false,
            inputs: [4, 0, 0, 0],
            has_tuples: false,
            has_many_bins: false,
        }
    }
}

impl Variant {
    /// The variant of a pass whose callbacks have all been traced.
    pub(crate) fn of_pass(pass: &Pass<'_>) -> Self {
        let (tracer, family) = (&pass.tracer, pass.modules.family);
        let folds = matches!(family, Family::Reduce | Family::Scan | Family::Segments);
        let stores_freely = tracer.narrowest_output() == 0 && tracer.tuning().path != Path::Cpu;
        let extras = [
            (family == Family::Map && stores_freely, Extra::Claims),
            (tracer.has_callback("matters"), Extra::Search),
            (tracer.has_callback("spare_head"), Extra::FoldOfRuns),
            (tracer.has_callback("starts_run"), Extra::ScanOfRuns),
            (tracer.has_callback("unsure_element"), Extra::ExactEdges),
            (
                tracer.defined("SMALL_INTEGERS").is_some(),
                Extra::SmallIntegers,
            ),
            (tracer.defined("SUMS_WORDS") > Some(0), Extra::SumsWords),
        ];
        let extra = extras.into_iter().find(|(is_used, _)| *is_used);
        let extra = extra.map_or(Extra::Nothing, |(_, extra)| extra);
        let mut widths = tracer.inputs().map(|kind| kind.size() as u8);
        Self::Chain(Shape {
            family,
            extra,
            streams: pass.streams(),
            is_wide: pass.is_wide(),
            folds_floats: (folds && !pass.is_exact())
                || tracer.defined("TERM_FRACTION_BITS") > Some(0),
            keeps_order: folds && tracer.defined("COMMUTES") == Some(0),
            is_random: tracer.is_random(),
            has_calls: tracer.has_calls(),
            inputs: [(); 4].map(|()| widths.next().unwrap_or(0)),
            has_tuples: match folds {
                // An algorithm with keys adds a field of its own.
                true => tracer.result_fields("combine") > 1 + usize::from(extra.has_runs()),
                false => tracer.stores_several(),
            },
            has_many_bins: tracer.defined("TALLY") == Some(0),
        })
    }

    /// The simplest variant that calls a device function.
    pub(super) fn of_device_functions() -> Self {
        Self::Chain(Shape {
            has_calls: true,
            ..Shape::plain(Family::Map)
        })
    }

    /// Enough variants to reach every kernel of `path`, and each of its optional parts.
    pub(super) fn representatives(path: Path) -> impl Iterator<Item = Self> {
        use Family::{Histogram, Map, Reduce, Scan, Scatter, ScatterAdd, Segments, Select};
        let with = |family, change: fn(&mut Shape)| {
            let mut shape = Shape::plain(family);
            change(&mut shape);
            shape
        };
        let shapes = [
            Shape::plain(Map),
            with(Map, |shape| shape.streams = true),
            with(Map, |shape| shape.is_random = true),
            Shape::plain(Reduce),
            with(Reduce, |shape| shape.folds_floats = true),
            with(Reduce, |it| (it.folds_floats, it.is_wide) = (true, true)),
            with(Reduce, Shape::mix),
            with(Reduce, |shape| shape.has_calls = true),
            with(Reduce, |shape| shape.extra = Extra::Search),
            with(Reduce, |shape| shape.extra = Extra::SmallIntegers),
            Shape::plain(Scan),
            with(Scan, |shape| shape.folds_floats = true),
            with(Scan, Shape::mix),
            with(Scan, |shape| shape.streams = true),
            with(Scan, |shape| shape.extra = Extra::SumsWords),
            with(Scan, |it| {
                (it.extra, it.keeps_order) = (Extra::ScanOfRuns, true)
            }),
            with(Scan, |it| {
                (it.extra, it.keeps_order) = (Extra::FoldOfRuns, true)
            }),
            Shape::plain(Select),
            match path {
                Path::Cpu => Shape::plain(Scatter),
                _ => with(Map, |shape| shape.extra = Extra::Claims),
            },
            with(Segments, |shape| shape.folds_floats = true),
            with(Segments, Shape::mix),
            with(ScatterAdd, |shape| shape.folds_floats = true),
            with(ScatterAdd, |shape| shape.has_many_bins = true),
            Shape::plain(Histogram),
            with(Histogram, |shape| shape.extra = Extra::ExactEdges),
            with(Histogram, |it| {
                (it.has_many_bins, it.is_wide) = (true, true)
            }),
        ];
        let is_on_path = move |shape: &Shape| {
            let is_for_cpus = shape.streams
                || matches!(
                    shape.extra,
                    Extra::Search | Extra::ScanOfRuns | Extra::SumsWords
                );
            let is_for_gpus = shape.is_wide && shape.folds_floats;
            !(if path == Path::Cpu {
                is_for_gpus
            } else {
                is_for_cpus
            })
        };
        let (keys, pairs) = (Rows::new(Type::U32, 0), Rows::new(Type::F32, 4));
        let others = [
            Self::Reverse(Type::U32),
            Self::Search(Type::U32),
            Self::Sort(keys, SortLength::Short),
            Self::Sort(keys, SortLength::Long),
            Self::Sort(pairs, SortLength::Long),
            Self::Sort(Rows::new(Type::U64, 12), SortLength::Wide),
            Self::Merge(pairs, Merging::TwoTables),
            Self::Merge(keys, Merging::ByComparison),
            Self::Merge(pairs, Merging::WithinSegments),
            Self::Merge(pairs, Merging::WithinEqualSegments),
        ];
        let chains = shapes.into_iter().filter(is_on_path).map(Self::Chain);
        chains.chain(others).chain(Kernels::ALL.map(Self::Array))
    }

    /// What tells apart variants of one name.
    pub(super) fn types(self) -> Option<([u8; 4], bool)> {
        match self {
            Self::Chain(shape) => Some((shape.inputs, shape.has_tuples)),
            _ => None,
        }
    }

    /// Whether it writes past a CPU's cache.
    pub(super) fn streams(self) -> bool {
        matches!(self, Self::Chain(shape) if shape.streams)
    }

    /// Whether it is one that only very long inputs take.
    pub(super) fn is_wide(self) -> bool {
        matches!(
            self,
            Self::Chain(Shape { is_wide: true, .. }) | Self::Sort(_, SortLength::Wide)
        )
    }

    pub(super) fn is_of_family(self, other: Self) -> bool {
        match (self, other) {
            (Self::Chain(one), Self::Chain(other)) => one.family == other.family,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }
}

/// The operation's name.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Chain(shape) => shape.fmt(f),
            Self::Array(kernels) => kernels.fmt(f),
            Self::Reverse(element) => write!(f, "reversals of {}-byte elements", element.size()),
            Self::Search(key) => write!(f, "searches among {} keys", key.c_name()),
            Self::Sort(rows, SortLength::Short) => write!(f, "sorts of a few {rows}"),
            Self::Sort(rows, SortLength::OneTile) => write!(f, "sorts of one tile of {rows}"),
            Self::Sort(rows, SortLength::Medium(each)) => {
                write!(f, "sorts of {rows}, with {each} for each work-item")
            }
            Self::Sort(rows, SortLength::Buckets(most)) => {
                write!(f, "sorts of {rows}, in buckets of up to {most}")
            }
            Self::Sort(rows, SortLength::Long) => write!(f, "sorts of {rows}"),
            Self::Sort(rows, SortLength::Wide) => write!(f, "sorts of a billion {rows}"),
            Self::Merge(rows, Merging::TwoTables) => write!(f, "merges of {rows}"),
            Self::Merge(rows, Merging::ByComparison) => write!(f, "sorts by comparison of {rows}"),
            Self::Merge(rows, Merging::WithinSegments) => write!(f, "sorts by segment of {rows}"),
            Self::Merge(rows, Merging::WithinEqualSegments) => {
                write!(f, "sorts along an axis of {rows}")
            }
        }
    }
}

impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} keys", self.key.c_name())?;
        match self.value_bytes {
            0 => Ok(()),
            bytes => write!(f, " with {bytes}-byte values"),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match (self.family, self.extra) {
            (Family::Scatter, _) | (_, Extra::Claims) => "scatters",
            (Family::Map, _) => "maps",
            (Family::Reduce, Extra::Search) => "reductions that search",
            (Family::Reduce, Extra::SmallIntegers) => "reductions of small integers",
            (Family::Reduce, _) => "reductions",
            (Family::Scan, Extra::ScanOfRuns) => "scans by key",
            (Family::Scan, Extra::FoldOfRuns) => "reductions by key",
            (Family::Scan, Extra::SumsWords) => "prefix sums of 32-bit integers",
            (Family::Scan, _) => "scans",
            (Family::Segments, _) => "reductions by segment",
            (Family::ScatterAdd, Extra::ExactEdges) => "weighted histograms",
            (Family::ScatterAdd, _) => "scattered sums",
            (Family::Select, _) => "filters",
            (Family::Histogram, Extra::ExactEdges) => "histograms of floats",
            (Family::Histogram, _) => "histograms",
        })?;
        let details = [
            (self.folds_floats, " of floats"),
            (self.keeps_order && !self.has_runs(), " in order"),
            (self.has_many_bins, " in many bins"),
            (self.is_random, " with random numbers"),
            (self.has_calls, " through device functions"),
            (self.streams || self.is_wide, " for large inputs"),
        ];
        (details.iter().filter(|(applies, _)| *applies)).try_for_each(|(_, text)| f.write_str(text))
    }
}
