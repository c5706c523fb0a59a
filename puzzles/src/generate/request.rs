//! What a set of boards should be like, and whether such boards can exist.

use super::split::Split;
use super::target::Steps;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::Size;
use std::ops::RangeInclusive;

/// The most cells of a board times its values of K, which bounds the search for its route.
const MOST_STATES: usize = 5_000_000;

/// What a set of boards should be like.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The number of boards. If unset, it is 1, or 30 for a suite.
    pub count: Option<u64>,
    /// The seed that they follow from.
    pub seed: u64,
    /// The size of every board; see [`Judge::size_of`]. It may be larger than the judge allows.
    pub size: Option<(usize, usize)>,
    /// Gives every board the judge's largest size, in place of `size`.
    pub largest_size: bool,
    /// The fewest moves of every solvable board.
    pub steps: Option<RangeInclusive<u32>>,
    /// Monkey's K. It may be larger than the judge allows.
    pub jumps: Option<RangeInclusive<u32>>,
    /// The share of the boards that are unsolvable, from 0 to 1. If unset, none are when `steps` is
    /// set, and otherwise any number.
    pub unsolvable: Option<f64>,
    /// The part of a dataset that every board is in.
    pub split: Option<Split>,
    /// The threads to use. The boards do not depend on it.
    pub threads: usize,
    /// Spreads the solvable boards evenly over `steps`, which must be set.
    pub even: bool,
    /// Makes a test set for a judge: edge cases, boards that expose each known mistake, boards at
    /// the judge's limits and the most costly. It cannot go with any filter.
    pub suite: bool,
}

impl Request {
    /// The usual number of boards in a suite, which is enough to expose every known mistake.
    pub const SUITE_COUNT: u64 = 30;

    /// Any `count` boards.
    pub fn new(count: impl Into<Option<u64>>, seed: u64) -> Self {
        Self { count: count.into(), seed, ..Self::default() }
    }

    pub(super) fn wanted(&self) -> u64 {
        self.count.unwrap_or(if self.suite { Self::SUITE_COUNT } else { 1 })
    }

    pub(super) fn unsolvable_count(&self) -> u64 {
        let count = (self.unsolvable.unwrap_or(0.0) * self.wanted() as f64).round() as u64;
        count.min(self.wanted())
    }

    /// The largest K of a board, or 0 for a puzzle that has none.
    fn most_jumps<P: Listed>(&self) -> u32 {
        self.jumps.as_ref().map(|jumps| *jumps.end()).or(P::MOST_JUMPS).unwrap_or(0)
    }

    /// Bounds the states of a search for one route, apart from marbles' second piece.
    pub(super) fn most_states<P: Listed>(&self, judge: Judge) -> usize {
        let (rows, columns) = self.size.unwrap_or(judge.largest_size());
        rows.saturating_mul(columns).saturating_mul(self.most_jumps::<P>() as usize + 1)
    }

    /// Why the request contradicts itself or its puzzle, if it does.
    pub(super) fn check<P: Listed>(&self, judge: Judge) -> Result<(), String> {
        let Self { size, steps, jumps, unsolvable, split, .. } = self;
        let has_filter =
            size.is_some() || steps.is_some() || jumps.is_some() || unsolvable.is_some();
        Err(if self.suite && (has_filter || split.is_some()) {
            "a suite chooses its own boards: it takes no size, steps, jumps, share or split".into()
        } else if [steps, jumps].into_iter().flatten().any(RangeInclusive::is_empty) {
            "a range must have its smaller end first".into()
        } else if unsolvable.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
            "the share of unsolvable boards must be from 0 to 1".into()
        } else if self.unsolvable_count() > 0 && !judge.dialect.has_unsolvable {
            format!("judge {judge} has no unsolvable boards")
        } else if self.even
            && steps.as_ref().is_none_or(|steps| judge.cap().min(*steps.end()) == u32::MAX)
        {
            "an even spread needs a range of steps with both ends".into()
        } else if jumps.is_some() && P::MOST_JUMPS.is_none() {
            format!("{} has no limit on jumps to choose", judge.puzzle())
        } else if jumps.is_some() && self.most_states::<P>(judge) > MOST_STATES {
            format!("K is too large: K + 1 times the cells may be {MOST_STATES} at most")
        } else {
            return Ok(());
        })
    }

    /// The sizes that the request leaves, or why there are none.
    pub(super) fn sizes<P: Listed>(&self, judge: Judge) -> Result<Vec<Size>, String> {
        let (variant, sides) = (judge.variant::<P>(), &judge.dialect.sides);
        let (least, most) = (*sides.start(), judge.dialect.largest_requested);
        let exists = |&(rows, columns): &Size| {
            [rows, columns].iter().all(|side| (least..=most).contains(side))
                && (rows == columns || !judge.dialect.is_square)
                && P::possible_steps(variant, (rows, columns)).is_some()
        };
        match self.size {
            Some(size) if exists(&size) => Ok(vec![size]),
            Some((rows, columns)) => Err(format!(
                "cannot make a board of {rows}x{columns} for judge {judge}: {}each side is {least} to {most}, and the pieces must fit",
                if judge.dialect.is_square { "its boards are square, " } else { "" },
            )),
            None => {
                let row_of_sizes = |rows| sides.clone().map(move |columns| (rows, columns));
                Ok(sides.clone().flat_map(row_of_sizes).filter(exists).collect())
            }
        }
    }

    /// The least and the most of `wanted` that a board of this size might take, if any.
    pub(super) fn steps_at<P: Listed>(
        &self,
        judge: Judge,
        size: Size,
        wanted: &Steps,
    ) -> Option<Steps> {
        let (first, last) = P::possible_steps(judge.variant::<P>(), size)?.into_inner();
        let least = P::least_steps_with(size, self.most_jumps::<P>()).max(*wanted.start());
        let above_first = least.saturating_sub(first).checked_next_multiple_of(P::STEPS_APART)?;
        Some(first.checked_add(above_first)?..=last.min(*wanted.end()))
            .filter(|steps| !steps.is_empty())
    }
}
