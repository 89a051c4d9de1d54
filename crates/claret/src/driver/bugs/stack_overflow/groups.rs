//! The work-groups of launches that name none.
//!
//! A group must divide the items, and PoCL compiles a kernel again for each size of group. So a
//! new number of items gets one of a few common groups, until running in those has cost about as
//! much as compiling for the group that suits it best. A kernel's first launch must be compiled
//! anyway, and gets its best group at once.

use crate::Shape;

/// The sides of the common groups, the longest first.
const COMMON_SIDES: [usize; 4] = [1024, 128, 16, 1];

/// A group with a shorter first side takes longer to start than a light kernel takes to run in it.
const SHORT: usize = 16;

/// A core starts about this many groups in the time of one compilation.
const GROUPS_PER_COMPILATION: usize = 1 << 24;

/// A core starts about this many groups in the time of one launch.
const GROUPS_PER_LAUNCH: usize = 1 << 12;

/// Small groups also keep heavy kernels from using vectors, at a cost that cannot be counted.
/// So items that come this many times get their best group however few they are.
const MOST_REPEATS: usize = 32;

/// How many numbers of items are remembered.
const MOST_KEPT: usize = 64;

pub(super) struct Limits {
    pub(super) items: usize,
    pub(super) sides: [usize; 3],
    pub(super) cores: usize,
    /// Whether a launch may be split in two, because the kernel cannot tell the difference.
    pub(super) may_split: bool,
}

/// A group, and how many items of the first axis run in it. The others run one to a group.
#[derive(Clone, Copy)]
struct Choice {
    group: [usize; 3],
    width: usize,
}

struct Seen {
    items: [usize; 3],
    choice: Choice,
    /// How many more groups may be started before these items get their best group. At 0 they have
    /// it.
    credit: usize,
}

pub(super) struct Groups {
    limits: Limits,
    /// The oldest first.
    seen: Vec<Seen>,
}

impl Groups {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            limits,
            seen: Vec::new(),
        }
    }

    /// The launch with a group, and a second launch if that leaves some items out.
    pub(super) fn choose(&mut self, shape: &Shape) -> (Shape, Option<Shape>) {
        let items = shape.items.padded();
        let Choice { group, width } = self.choice(items);
        let part = |width, group| Shape {
            items: shape.items.with_sizes([width, items[1], items[2]]),
            group: Some(shape.items.with_sizes(group)),
            ..*shape
        };
        let rest = (width < items[0]).then(|| {
            let mut start = shape.offset.map_or([0; 3], |offset| offset.padded());
            start[0] += width;
            part(items[0] - width, [1; 3]).offset(shape.items.with_sizes(start))
        });
        (part(width, group), rest)
    }

    /// The launch with the group that suits it best.
    pub(super) fn best(&self, shape: &Shape) -> Shape {
        let group = self.limits.best(shape.items.padded());
        shape.group(shape.items.with_sizes(group))
    }

    fn choice(&mut self, items: [usize; 3]) -> Choice {
        let Self { limits, seen } = self;
        let full_credit = GROUPS_PER_COMPILATION.saturating_mul(limits.cores);
        let place = seen.iter().rposition(|seen| seen.items == items);
        let place = place.unwrap_or_else(|| {
            let (group, credit) = match seen.is_empty() {
                true => (limits.best(items), 0),
                false => (limits.common(items), full_credit),
            };
            if seen.len() == MOST_KEPT {
                seen.remove(0);
            }
            seen.push(Seen {
                items,
                choice: limits.split_if_slow(items, group),
                credit,
            });
            seen.len() - 1
        });
        let Seen { choice, credit, .. } = &mut seen[place];
        if *credit > 0 {
            let groups = count(items) / count(choice.group);
            *credit = credit.saturating_sub(groups.max(full_credit / MOST_REPEATS));
            if *credit == 0 {
                *choice = limits.split_if_slow(items, limits.best(items));
            }
        }
        *choice
    }
}

impl Limits {
    fn best(&self, items: [usize; 3]) -> [usize; 3] {
        self.largest(items, |most| (1..=most).rev())
    }

    fn common(&self, items: [usize; 3]) -> [usize; 3] {
        self.largest(items, common_sides)
    }

    /// Leaves each core a few groups, so that the work is shared out evenly.
    fn most_items(&self, items: [usize; 3]) -> usize {
        let share = count(items) / (4 * self.cores);
        share.min(self.items).clamp(1, COMMON_SIDES[0])
    }

    /// The largest group whose sides come from `sides`. Each axis in turn gets the first side that
    /// divides its items and is within the limits.
    fn largest<S: Iterator<Item = usize>>(
        &self,
        items: [usize; 3],
        sides: impl Fn(usize) -> S,
    ) -> [usize; 3] {
        let mut room = self.most_items(items);
        [0, 1, 2].map(|axis| {
            let mut sides = sides(room.min(self.sides[axis]).min(items[axis]));
            let side = sides.find(|&side| items[axis].is_multiple_of(side));
            room /= side.unwrap_or(1);
            side.unwrap_or(1)
        })
    }

    /// Runs most of the first axis in a common group, if that is quicker than `group` for all.
    fn split_if_slow(&self, items: [usize; 3], group: [usize; 3]) -> Choice {
        let is_slow = group[0] < SHORT && count(items) / group[0] > GROUPS_PER_LAUNCH * self.cores;
        // The rest is slow too, so it must be a small share.
        let most = self.most_items(items).min(self.sides[0]).min(items[0] / 32);
        match common_sides(most).next() {
            Some(side) if self.may_split && is_slow && side >= SHORT => Choice {
                group: [side, 1, 1],
                width: items[0] - items[0] % side,
            },
            _ => Choice {
                group,
                width: items[0],
            },
        }
    }
}

fn common_sides(most: usize) -> impl Iterator<Item = usize> {
    COMMON_SIDES.into_iter().filter(move |&side| side <= most)
}

/// The shape's check has shown that this does not overflow.
fn count(sizes: [usize; 3]) -> usize {
    sizes.iter().product()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::{Groups, Limits, MOST_KEPT, MOST_REPEATS};
    use crate::Shape;

    fn groups(items: usize, may_split: bool) -> Groups {
        Groups::new(Limits {
            items,
            sides: [4096, 4096, 2],
            cores: 4,
            may_split,
        })
    }

    #[test]
    fn changing_lengths_share_a_few_groups_and_little_memory() {
        for may_split in [false, true] {
            let (mut groups, mut used) = (groups(4096, may_split), HashSet::new());
            for len in (1000..3000).chain(1_000_000..1_002_000) {
                let (body, rest) = groups.choose(&Shape::items(len));
                used.extend([body].into_iter().chain(rest).map(|part| part.group));
            }
            assert!(used.len() <= 5, "{used:?}");
            assert_eq!(groups.seen.len(), MOST_KEPT);
        }
    }

    #[test]
    fn a_first_repeated_or_huge_length_gets_its_largest_divisor() {
        let mut groups = groups(4096, false);
        let mut side = |len: usize| groups.choose(&Shape::items(len)).0.group.unwrap()[0];
        assert_eq!(side(999 * 999), 999);
        assert!((1..MOST_REPEATS).all(|_| side(1001 * 1001) == 1));
        assert_eq!(side(1001 * 1001), 1001);
        assert_eq!(side(1021 * 1_000_003), 1021);
    }

    #[test]
    fn a_large_prime_length_is_split_only_where_that_cannot_be_seen() {
        let prime = Shape::items(1_000_003).offset(5);
        assert_eq!(groups(4096, false).choose(&prime), (prime.group(1), None));
        let body = Shape::items(999_424).group(1024).offset(5);
        let rest = Shape::items(579).group(1).offset(999_429);
        assert_eq!(groups(4096, true).choose(&prime), (body, Some(rest)));
    }

    #[test]
    fn the_parts_keep_the_limits_and_have_every_item_once() {
        let mut random = fastrand::Rng::with_seed(14);
        for _ in 0..200 {
            let most = random.usize(1..300);
            let mut groups = groups(most, random.bool());
            for _ in 0..20 {
                let items = [20_000, 40, 9].map(|end| random.usize(1..end));
                let (body, rest) = groups.choose(&Shape::items(items).offset([7, 8, 9]));
                let mut next = 7;
                for part in [body].into_iter().chain(rest) {
                    let group = part.group.unwrap();
                    assert!(group.iter().product::<usize>() <= most && group[2] <= 2);
                    assert!((0..3).all(|axis| part.items[axis].is_multiple_of(group[axis])));
                    assert_eq!(part.offset, Some([next, 8, 9].into()));
                    assert_eq!(part.items[1..], items[1..]);
                    next += part.items[0];
                }
                assert_eq!(next, 7 + items[0]);
            }
        }
    }
}
