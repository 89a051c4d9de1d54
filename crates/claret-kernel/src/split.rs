//! The proof that a split gives no element to two items. The host and the device both use it.

/// A digit of a number: how many values it has, and how far each moves a position.
pub(crate) type Digit = (usize, usize);

/// The digits of an item's number, and those of an index into its part.
type Digits = [Vec<Digit>; 2];

pub(crate) fn count(digits: &[Digit]) -> usize {
    digits.iter().map(|digit| digit.0).product()
}

pub(crate) fn position(digits: &[Digit], mut number: usize) -> usize {
    let term = |&(extent, stride): &Digit| {
        let digit = number % extent;
        number /= extent;
        digit * stride
    };
    digits.iter().map(term).sum()
}

fn items_with(each: usize, len: usize) -> Result<usize, String> {
    match each > 0 && len.is_multiple_of(each) {
        true => Ok(len / each),
        false => Err(format!(
            "{len} elements cannot be split into parts of {each}"
        )),
    }
}

pub(crate) fn chunks(each: usize, len: usize) -> Result<Digits, String> {
    items_with(each, len).map(|items| [vec![(items, each)], vec![(each, 1)]])
}

pub(crate) fn interleaved(each: usize, len: usize) -> Result<Digits, String> {
    items_with(each, len).map(|items| [vec![(items, 1)], vec![(each, items)]])
}

/// Each stride must exceed the reach of all the smaller ones, and the last position be below `len`.
pub(crate) fn check([items, own]: &Digits, len: usize) -> Result<(), String> {
    let mut all: Vec<_> = items
        .iter()
        .chain(own)
        .filter(|digit| digit.0 != 1)
        .collect();
    all.sort_by_key(|digit| digit.1);
    let reach = all
        .into_iter()
        .try_fold(0usize, |reach, &(extent, stride)| {
            (stride > reach)
                .then(|| reach.checked_add(stride.checked_mul(extent.checked_sub(1)?)?))?
        });
    match reach {
        Some(last) if last < len => Ok(()),
        Some(last) => Err(format!(
            "the split {items:?}, {own:?} reaches position {last} of {len}"
        )),
        None => Err(format!(
            "the split {items:?}, {own:?} could give one element to two items; no extent may be 0, \
             and each stride must exceed the reach of all the smaller ones"
        )),
    }
}

/// The number of items in a phase whose shared memory is split among `counts`.
pub(crate) fn count_items(
    counts: &[usize],
    has_per_item: bool,
    group: usize,
) -> Result<usize, String> {
    let count = counts.first().copied().unwrap_or(group);
    if counts.iter().any(|&other| other != count) {
        return Err(format!(
            "a phase's memory is split among different numbers of items: {counts:?}"
        ));
    }
    match has_per_item && count > group {
        true => Err(format!(
            "a phase of {count} items cannot use a `PerItem` in a group of {group}; split its memory into larger parts"
        )),
        false => Ok(count),
    }
}
