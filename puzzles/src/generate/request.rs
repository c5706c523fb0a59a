//! What a set of boards should be like, and whether a judge allows it.

use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::Size;
use std::ops::RangeInclusive;

/// An even spread has at most this many parts.
const MOST_PARTS: u64 = 1 << 16;

/// What a set of boards should be like.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The number of boards.
    pub count: u64,
    /// The seed that they follow from.
    pub seed: u64,
    /// The size of every board; see [`Judge::size_of`].
    pub size: Option<(usize, usize)>,
    /// The fewest moves of every solvable board.
    pub steps: Option<RangeInclusive<u32>>,
    /// How many of the boards are unsolvable. If unset, none are when `steps` is set, and
    /// otherwise any number.
    pub unsolvable: Option<u64>,
    /// The threads to use. The boards do not depend on it.
    pub threads: usize,
    /// Spreads the solvable boards evenly over `steps`, which must be set.
    pub even: bool,
    /// Makes a test set for a judge: edge cases, boards that expose each known mistake, the largest
    /// and the most costly. It cannot go with `size`, `steps` or `unsolvable`.
    pub suite: bool,
}

/// A share of a set.
#[derive(Debug)]
pub(super) struct Quota {
    pub(super) class: Class,
    /// The boards that are still to be made.
    pub(super) missing: u64,
}

#[derive(Debug)]
pub(super) enum Class {
    Any,
    Unsolvable,
    Steps(RangeInclusive<u32>),
}

impl Request {
    /// The usual number of boards in a suite, which is enough to expose every known mistake.
    pub const SUITE_COUNT: u64 = 30;

    /// Any `count` boards.
    pub fn new(count: u64, seed: u64) -> Self {
        Self {
            count,
            seed,
            size: None,
            steps: None,
            unsolvable: None,
            threads: 1,
            even: false,
            suite: false,
        }
    }

    /// The sizes that the request leaves, or why there are none.
    pub(super) fn sizes<P: Listed>(&self, judge: Judge) -> Result<Vec<Size>, String> {
        let sides = &judge.dialect.sides;
        let is_square = P::is_square(judge.variant::<P>());
        let sizes: Vec<Size> = sides
            .clone()
            .flat_map(|rows| sides.clone().map(move |columns| (rows, columns)))
            .filter(|size| self.size.is_none_or(|wanted| wanted == *size))
            .filter(|&(rows, columns)| rows == columns || !is_square)
            .filter(|&size| P::possible_steps(judge.variant::<P>(), size).is_some())
            .collect();
        match self.size {
            Some((rows, columns)) if sizes.is_empty() => Err(format!(
                "judge {judge} has no board of {rows}x{columns}: {}each side is {} to {}, and the pieces must fit",
                if is_square { "its boards are square, " } else { "" },
                sides.start(),
                sides.end()
            )),
            _ => Ok(sizes),
        }
    }

    /// The shares of the set, or why boards of these sizes cannot meet the request.
    pub(super) fn quotas<P: Listed>(
        &self,
        judge: Judge,
        sizes: &[Size],
    ) -> Result<Vec<Quota>, String> {
        let is_filtered = self.steps.is_some() || self.unsolvable.is_some();
        if self.suite && (is_filtered || self.size.is_some()) {
            return Err("a suite chooses its own sizes, steps and unsolvable boards".into());
        } else if self.even
            && self.steps.as_ref().is_none_or(|steps| judge.cap().min(*steps.end()) == u32::MAX)
        {
            return Err("an even spread needs a range of steps with both ends".into());
        } else if !is_filtered {
            return Ok(vec![Quota { class: Class::Any, missing: self.count }]);
        }
        let unsolvable = self.unsolvable.unwrap_or(0).min(self.count);
        if unsolvable > 0 && !P::may_be_unsolvable(judge.variant::<P>()) {
            return Err(format!("judge {judge} has no unsolvable boards"));
        }
        let mut quotas = vec![Quota { class: Class::Unsolvable, missing: unsolvable }];
        if let solvable @ 1.. = self.count - unsolvable {
            let steps = self.possible_steps::<P>(judge, sizes)?;
            quotas.extend(spread(steps, solvable, if self.even { MOST_PARTS } else { 1 }));
        }
        quotas.retain(|quota| quota.missing > 0);
        Ok(quotas)
    }

    /// The part of the wanted steps that boards of these sizes might take.
    fn possible_steps<P: Listed>(
        &self,
        judge: Judge,
        sizes: &[Size],
    ) -> Result<RangeInclusive<u32>, String> {
        let (least, most) = self.steps.clone().unwrap_or(0..=u32::MAX).into_inner();
        let wanted = least..=most.min(judge.cap());
        let possible = sizes.iter().filter_map(|&size| steps_at::<P>(judge, size, &wanted));
        let all = possible
            .reduce(|all, steps| *all.start().min(steps.start())..=*all.end().max(steps.end()));
        all.ok_or_else(|| {
            let cap = judge.dialect.cap.map_or(String::new(), |cap| {
                format!(", and it counts more than {cap} as unsolvable")
            });
            let size = if self.size.is_some() { " of that size" } else { "" };
            format!("no board{size} of judge {judge} takes that number of steps{cap}")
        })
    }
}

/// The part of `wanted` that a board of this size might take, if there is one.
pub(super) fn steps_at<P: Listed>(
    judge: Judge,
    size: Size,
    wanted: &RangeInclusive<u32>,
) -> Option<RangeInclusive<u32>> {
    let possible = P::possible_steps(judge.variant::<P>(), size)?;
    Some(*possible.start().max(wanted.start())..=*possible.end().min(wanted.end()))
        .filter(|steps| !steps.is_empty())
}

/// Cuts `steps` and `count` into as many equal parts as both allow, up to `most_parts`.
fn spread(steps: RangeInclusive<u32>, count: u64, most_parts: u64) -> impl Iterator<Item = Quota> {
    let width = u64::from(steps.end() - steps.start()) + 1;
    let parts = most_parts.min(width).min(count);
    let edge = move |total: u64, part: u64| {
        (u128::from(total) * u128::from(part) / u128::from(parts)) as u64
    };
    (0..parts).map(move |part| {
        let least = steps.start() + edge(width, part) as u32;
        let most = steps.start() + (edge(width, part + 1) - 1) as u32;
        Quota {
            class: Class::Steps(least..=most),
            missing: edge(count, part + 1) - edge(count, part),
        }
    })
}
