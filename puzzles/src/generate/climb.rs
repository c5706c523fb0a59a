//! Looks for a board with some property, by hill climbing from random boards.

use super::legal;
use crate::base::budget::{Budget, Limits};
use crate::base::rng::Rng;
use crate::base::vector::Kernels;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::{Property, Size};
use crate::spec::reference::fewest_moves_under;
use crate::spec::search::{Detail, Query};
use std::ops::RangeInclusive;

/// The work for one board, in cells solved.
const EFFORT: usize = 400_000;
/// What trying a board costs beside its cells.
const OVERHEAD: usize = 100;
/// How many times more the reference search costs than the tuned one.
const REFERENCE_COST: usize = 8;

pub(super) enum Target<P: Listed> {
    Any,
    Unsolvable,
    /// The fewest moves are in this range, whatever the judge's cap.
    Steps(RangeInclusive<u32>),
    /// As many moves as the effort finds.
    Long,
    /// The answer changes if this move is forbidden.
    Needs(P::Move),
    Has(Property<P>),
}

impl<P: Listed> Target<P> {
    /// Goes round all the targets as `turn` counts up. The puzzle's own come twice as often.
    pub(super) fn in_turn(judge: Judge, turn: usize) -> Self {
        let around_cap = judge.dialect.cap.into_iter().flat_map(|cap| [cap, cap + 1, cap - 1]);
        let mut targets: Vec<Self> = [Self::Any, Self::Unsolvable, Self::Long]
            .into_iter()
            .chain(P::PROPERTIES.iter().chain(P::PROPERTIES).map(|&property| Self::Has(property)))
            .chain(around_cap.map(|steps| Self::Steps(steps..=steps)))
            .chain(P::MOVES.iter().map(|&(step, _)| Self::Needs(step)))
            .collect();
        targets.swap_remove(turn % targets.len())
    }
}

/// A board and its fewest moves under no cap.
pub(super) struct Found<P> {
    pub(super) board: P,
    pub(super) steps: Option<u32>,
}

pub(super) struct HillClimber<P: Listed> {
    judge: Judge,
    scratch: P::Scratch,
    route: Vec<P::Move>,
    /// All work so far, in the units of [`EFFORT`].
    pub(super) work: usize,
}

impl<P: Listed> HillClimber<P> {
    pub(super) fn new(judge: Judge) -> Self {
        Self { judge, scratch: Default::default(), route: Vec::new(), work: 0 }
    }

    /// A size with each side in `sides` or, where the judge rules that out, as near as it allows.
    pub(super) fn size_within(&self, rng: &mut Rng, sides: RangeInclusive<usize>) -> Size {
        let allowed = &self.judge.dialect.sides;
        let mut side = || rng.within(sides.clone()).clamp(*allowed.start(), *allowed.end());
        let rows = side();
        (rows, if P::is_square(self.judge.variant::<P>()) { rows } else { side() })
    }

    /// The best board of this size that the effort finds, which may miss the target.
    pub(super) fn climb(
        &mut self,
        rng: &mut Rng,
        size: Size,
        target: &Target<P>,
    ) -> Option<Found<P>> {
        self.work += OVERHEAD;
        P::possible_steps(self.judge.variant::<P>(), size)?;
        // Tweaking finds what chance would not, and drawing afresh keeps the boards varied.
        let tweaks = if matches!(target, Target::Long | Target::Steps(_)) {
            400
        } else {
            rng.pick(&[4, 30, 200])
        };
        let (mut best, mut current) = (None::<(u32, Found<P>)>, None::<(u32, P)>);
        let stop_at = self.work + if matches!(target, Target::Long) { EFFORT / 8 } else { EFFORT };
        for attempt in 0.. {
            if self.work > stop_at
                && (attempt >= 32
                    || matches!(target, Target::Long | Target::Has(_) | Target::Needs(_))
                        && best.is_some())
            {
                break;
            }
            // A few fresh boards start each climb, and the best of them is tweaked.
            let phase = attempt % (tweaks + 8);
            current.take_if(|_| phase == 0);
            let board = match &current {
                Some((_, board)) if phase >= 8 => board.tweak(rng, self.judge.variant::<P>()),
                _ => P::random(rng, self.judge.variant::<P>(), size),
            };
            self.work += OVERHEAD;
            let Some(board) = legal(self.judge, board) else { continue };
            let steps = self.solve(&board)?;
            if self.hits(target, &board, steps) {
                return Some(Found { board, steps });
            }
            let miss = match (target, steps) {
                (Target::Steps(range), Some(steps)) => {
                    range.start().saturating_sub(steps).max(steps.saturating_sub(*range.end()))
                }
                (_, Some(steps)) => u32::MAX - 1 - steps,
                (_, None) => u32::MAX,
            };
            if best.as_ref().is_none_or(|(least, _)| miss < *least) {
                best = Some((miss, Found { board: board.clone(), steps }));
            }
            if current.as_ref().is_none_or(|(least, _)| miss <= *least) {
                current = Some((miss, board));
            }
        }
        best.map(|(_, found)| found)
    }

    /// The fewest moves under no cap, unless the search was stopped.
    pub(super) fn solve(&mut self, board: &P) -> Option<Option<u32>> {
        self.work += board.search_effort();
        self.route.clear();
        let budget = &mut Budget::new(Limits::default());
        let query = Query { detail: Detail::Route, cap: u32::MAX, budget, route: &mut self.route };
        with_vector!(Kernels::default(), vector => board.search(vector, &mut self.scratch, query))
            .ok()
    }

    fn hits(&mut self, target: &Target<P>, board: &P, steps: Option<u32>) -> bool {
        let is_within_cap = steps.is_some_and(|steps| steps <= self.judge.cap());
        match target {
            Target::Any => true,
            Target::Long => false,
            Target::Unsolvable => !is_within_cap,
            Target::Steps(range) => steps.is_some_and(|steps| range.contains(&steps)),
            Target::Needs(needed) if is_within_cap && self.route.contains(needed) => {
                self.work += REFERENCE_COST * board.search_effort();
                fewest_moves_under(board, |state, step, _| {
                    board.play(state, step).ok().filter(|_| step != *needed)
                }) != steps
            }
            Target::Has(property) if is_within_cap || steps.is_none() => {
                self.work += REFERENCE_COST * board.search_effort();
                property(board, steps)
            }
            Target::Needs(_) | Target::Has(_) => false,
        }
    }
}
