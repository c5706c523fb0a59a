//! Looks for a board with some property, by hill climbing from random boards.
//!
//! It uses only the step counts of the tuned searches and counts its effort in cells, never in
//! time, so neither the machine nor the tuning of a solver can change what it finds.

use super::target::{Steps, Target};
use crate::base::budget::{Budget, Limits};
use crate::base::rng::Rng;
use crate::base::vector::Kernels;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::generate::{Size, check_limits};
use crate::spec::mistakes::{CostMistake, Work};
use crate::spec::search::{Detail, Query};
use std::ops::RangeInclusive;

/// The work for one board with a given number of steps, in cells solved.
const EFFORT: usize = 400_000;
/// What trying a board costs beside its cells.
const OVERHEAD: usize = 100;
/// How many times more a mistaken solver costs than the tuned one.
const MISTAKEN_COST: usize = 8;
/// The random boards that start each climb. The best of them is then tweaked.
const FRESH_BOARDS: usize = 8;
/// A mistake counts as exposed once this many of its tie-breaks agree.
const TIE_BREAKS: usize = 3;
/// The tweaks that are tried on a board to make it more costly.
const COST_TWEAKS: usize = 300;
/// The work between two questions whether to go on: under a millisecond.
const POLL_WORK: usize = 20_000;

pub(crate) fn legal<P: Listed>(judge: Judge, board: Option<P>) -> Option<P> {
    board.filter(|board| check_limits(judge.variant::<P>(), board).is_ok())
}

pub(super) fn only_legal<P: Listed>(judge: Judge, all: Vec<Option<P>>) -> impl Iterator<Item = P> {
    all.into_iter().filter_map(move |board| legal(judge, board))
}

/// A board and its fewest moves under no cap.
#[derive(Clone)]
pub(crate) struct Found<P> {
    pub(crate) board: P,
    pub(crate) steps: Option<u32>,
}

pub(crate) struct HillClimber<P: Listed, MayContinue = fn() -> bool> {
    judge: Judge,
    pub(crate) rng: Rng,
    scratch: P::Scratch,
    /// All work so far, in the units of [`EFFORT`].
    pub(super) work: usize,
    /// For a large set: it gives up sooner on a size that does not suit its target.
    pub(super) is_quick: bool,
    /// The limit on jumps that each board is given, in place of any that the judge allows.
    pub(super) jumps: Option<RangeInclusive<u32>>,
    may_continue: MayContinue,
    pub(super) is_stopped: bool,
}

impl<P: Listed> HillClimber<P> {
    /// A climber that draws on one stream of a seed.
    pub(crate) fn new(judge: Judge, seed: u64, stream: u64) -> Self {
        Self::stoppable(judge, Rng::new(seed, stream), || true)
    }
}

impl<P: Listed, MayContinue: FnMut() -> bool> HillClimber<P, MayContinue> {
    /// A climber that finds nothing more once `may_continue` has said no.
    pub(super) fn stoppable(judge: Judge, rng: Rng, may_continue: MayContinue) -> Self {
        let (scratch, is_stopped) = (Default::default(), false);
        Self {
            judge,
            rng,
            scratch,
            work: 0,
            is_quick: false,
            jumps: None,
            may_continue,
            is_stopped,
        }
    }

    /// The work for one board that is aimed at a mistake or a property.
    fn aiming_effort(&self) -> usize {
        if self.is_quick { P::QUICK_EFFORT } else { EFFORT }
    }

    pub(super) fn is_running(&mut self) -> bool {
        self.is_stopped = self.is_stopped || !(self.may_continue)();
        !self.is_stopped
    }

    /// A size with each side in `sides` or, where the judge rules that out, as near as it allows.
    pub(crate) fn size_within(&mut self, sides: RangeInclusive<usize>) -> Size {
        let allowed = &self.judge.dialect.sides;
        let mut side = || self.rng.within(sides.clone()).clamp(*allowed.start(), *allowed.end());
        let rows = side();
        (rows, if self.judge.dialect.is_square { rows } else { side() })
    }

    /// The best board of this size that the effort finds, which may miss the target.
    pub(crate) fn climb(&mut self, size: Size, target: &Target<P>) -> Option<Found<P>> {
        self.search(size, target).map_or_else(|nearest| nearest, Some)
    }

    /// A board of this size that meets the target, if the effort finds one.
    pub(crate) fn hit(&mut self, size: Size, target: &Target<P>) -> Option<Found<P>> {
        self.search(size, target).ok()
    }

    /// A board that meets the target, or else the nearest one.
    fn search(&mut self, size: Size, target: &Target<P>) -> Result<Found<P>, Option<Found<P>>> {
        let (variant, aiming) = (self.judge.variant::<P>(), self.aiming_effort());
        self.work += OVERHEAD;
        let possible = P::possible_steps(variant, size).ok_or(None)?;
        // Tweaking finds what chance would not, and drawing afresh keeps the boards varied.
        let (tweaks, effort, least_attempts) = match target {
            Target::Steps(_) => (400, EFFORT, 32),
            Target::Any | Target::Unsolvable => (self.rng.pick(&[4, 30, 200]), aiming, 32),
            Target::Long => (400, aiming / 8, 0),
            Target::Exposes(_) | Target::Has(_) => (self.rng.pick(&[4, 30, 200]), aiming, 0),
        };
        let stop_at = self.work + effort;
        let mut best: Option<(u32, Found<P>)> = None;
        let mut current: Option<(u32, P)> = None;
        let mut poll_at = 0;
        for attempt in 0.. {
            if self.work >= poll_at {
                poll_at = self.work + POLL_WORK;
                self.is_running().then_some(()).ok_or(None)?;
            }
            if self.work > stop_at && attempt >= if best.is_some() { least_attempts } else { 32 } {
                break;
            }
            let phase = attempt % (tweaks + FRESH_BOARDS);
            current.take_if(|_| phase == 0);
            let board = match &current {
                Some((_, board)) if phase >= FRESH_BOARDS => board.tweak(&mut self.rng, variant),
                _ => self.fresh_board(size, target, &possible),
            };
            self.work += OVERHEAD;
            // A climb keeps its size, which may be past the judge's limits.
            let board = board.and_then(|board| match &self.jumps {
                Some(jumps) => Some(board.with_jumps_within(&mut self.rng, jumps)),
                None => board.check_legal(variant).is_ok().then_some(board),
            });
            let Some(board) = board else { continue };
            let found = self.solve(board).ok_or(None)?;
            if self.hits(target, &found) {
                return Ok(found);
            }
            let miss = match (target, found.steps) {
                (Target::Steps(range), Some(steps)) => {
                    range.start().saturating_sub(steps).max(steps.saturating_sub(*range.end()))
                }
                // Longer routes have more room for whatever else is wanted.
                (_, Some(steps)) => u32::MAX - 1 - steps,
                (_, None) => u32::MAX,
            };
            if best.as_ref().is_none_or(|(least, _)| miss < *least) {
                best = Some((miss, found.clone()));
            }
            if current.as_ref().is_none_or(|(least, _)| miss <= *least) {
                current = Some((miss, found.board));
            }
        }
        Err(best.map(|(_, found)| found))
    }

    /// A random board, which is at times built for the target if the puzzle knows how.
    fn fresh_board(&mut self, size: Size, target: &Target<P>, possible: &Steps) -> Option<P> {
        let (variant, rng) = (self.judge.variant::<P>(), &mut self.rng);
        let mut with_steps = |wanted: &Steps| {
            let least = *wanted.start().max(possible.start());
            let most = *wanted.end().min(possible.end());
            let steps = rng.within(least.min(most) as usize..=most as usize) as u32;
            if rng.percent(50) { P::with_steps(rng, variant, size, steps) } else { None }
        };
        let built = match target {
            Target::Steps(wanted) => with_steps(wanted),
            Target::Long => with_steps(possible),
            Target::Exposes(mistake) => {
                let needed = mistake.missing_move.filter(|_| rng.percent(25));
                needed.and_then(|needed| P::needing_move(rng, size, needed))
            }
            Target::Any | Target::Unsolvable | Target::Has(_) => None,
        };
        built.or_else(|| P::random(rng, variant, size))
    }

    /// The best of `fresh` legal boards from `build`, after `tweaks` tries to raise its score
    /// further, and that score. A board with no score is ruled out.
    pub(crate) fn improve(
        &mut self,
        (fresh, tweaks): (usize, usize),
        mut build: impl FnMut(&mut Rng) -> Option<P>,
        score: impl Fn(&Found<P>) -> Option<u64>,
    ) -> Option<(Found<P>, u64)> {
        let variant = self.judge.variant::<P>();
        let mut best: Option<(Found<P>, u64)> = None;
        for attempt in 0..fresh + tweaks {
            let board = match &best {
                _ if !self.is_running() => return None,
                Some((_, Work::ENDLESS..)) => break,
                Some((found, _)) if attempt >= fresh => found.board.tweak(&mut self.rng, variant),
                _ => build(&mut self.rng),
            };
            let Some(board) = legal(self.judge, board) else { continue };
            let found = self.solve(board)?;
            let is_best = |score: &u64| best.as_ref().is_none_or(|(_, most)| score >= most);
            best = score(&found).filter(is_best).map(|score| (found, score)).or(best);
        }
        best
    }

    /// An allowed board on which a program with this mistake does much work, and its least work.
    pub(crate) fn costly(
        &mut self,
        mistake: &CostMistake<P>,
        is_allowed: &dyn Fn(&Found<P>) -> bool,
    ) -> Option<(Found<P>, u64)> {
        let judge = self.judge;
        let build = |rng: &mut Rng| (mistake.costly_board)(rng, judge.variant::<P>());
        self.improve((FRESH_BOARDS, COST_TWEAKS), build, |found| {
            is_allowed(found).then(|| work_within_cap(judge, mistake, found).least)
        })
    }

    /// Boards whose answers depend on the last value of each of the judge's limits.
    pub(super) fn at_limits(&mut self) -> Vec<Option<P>> {
        let mut boards = P::at_limits(self.judge.variant::<P>());
        for steps in self.judge.dialect.cap.into_iter().flat_map(|cap| [cap, cap + 1]) {
            let (size, target) = (self.judge.largest_size(), Target::Steps(steps..=steps));
            boards.push((0..8).find_map(|_| self.hit(size, &target)).map(|found| found.board));
        }
        boards
    }

    /// The board with its fewest moves under no cap, unless the search was stopped.
    pub(crate) fn solve(&mut self, board: P) -> Option<Found<P>> {
        self.work += board.search_effort();
        let budget = &mut Budget::new(Limits::default());
        let query = Query { detail: Detail::Steps, cap: u32::MAX, budget, route: &mut Vec::new() };
        let (kernels, scratch) = (Kernels::default(), &mut self.scratch);
        let steps = with_vector!(kernels, vector => board.search(vector, scratch, query));
        Some(Found { steps: steps.ok()?, board })
    }

    fn hits(&mut self, target: &Target<P>, Found { board, steps }: &Found<P>) -> bool {
        let is_within_cap = steps.is_some_and(|steps| steps <= self.judge.cap());
        let cost = MISTAKEN_COST * board.search_effort();
        match target {
            Target::Any => true,
            Target::Long => false,
            Target::Unsolvable => !is_within_cap,
            Target::Steps(range) => steps.is_some_and(|steps| range.contains(&steps)),
            // Where one test would take much of the effort, a route has to do. Large boards that
            // have one expose many mistakes anyway.
            _ if self.is_quick && 4 * cost > self.aiming_effort() => is_within_cap,
            Target::Exposes(mistake) => {
                self.work += cost;
                mistake.is_exposed(board, *steps, TIE_BREAKS)
            }
            Target::Has(test) => {
                self.work += cost;
                (is_within_cap || steps.is_none()) && test(board, *steps)
            }
        }
    }
}

/// The work of a mistaken program, which may or may not stop at the judge's cap on moves.
pub(crate) fn work_within_cap<P: Listed>(
    judge: Judge,
    mistake: &CostMistake<P>,
    Found { board, steps }: &Found<P>,
) -> Work {
    let work = (mistake.work)(board, *steps);
    match judge.dialect.cap {
        Some(cap) if steps.is_none_or(|steps| steps > cap) => {
            Work { least: (mistake.work)(board, Some(cap)).least, ..work }
        }
        _ => work,
    }
}
