//! Test sets that a program with a known mistake cannot pass.
//!
//! The boards that expose mistakes of rule are chosen by greedy set cover, from a pool that has
//! some aimed at each.

use super::climb::{Found, HillClimber, legal, work_within_cap};
use super::target::Target;
use crate::base::failure::Failure;
use crate::base::rng::Rng;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::mistakes::{Mistakes, RuleMistake, Work};
use crate::spec::positions::canonical_route;
use std::sync::Arc;

/// The boards in the pool for each mistake.
const BOARDS_PER_MISTAKE: usize = 3;
/// The climbs after which a target is given up.
const CLIMBS: usize = 24;
/// The cells that are searched to see that no tie-break saves a mistaken program on one board.
const TIE_BREAK_EFFORT: usize = 20_000;

impl Judge {
    /// The mistakes that [`Self::mistakes_exposed_by`] knows. Each is a stable name, followed by
    /// words in brackets if the mistake has several forms.
    pub fn known_mistakes(self) -> Vec<String> {
        with_puzzle!(self.kind, P => {
            let of_rule = P::rule_mistakes(self.variant::<P>()).into_iter().map(|mistake| mistake.label());
            let of_cost = P::cost_mistakes(self.variant::<P>()).into_iter().map(|mistake| mistake.name.into());
            of_rule.chain(of_cost).collect()
        })
    }

    /// The known mistakes with which a program fails on this board: by a wrong answer, or by
    /// visiting a hundred million states or more.
    ///
    /// # Errors
    ///
    /// If the board is another puzzle's, or outside the judge's limits.
    pub fn mistakes_exposed_by(self, instance: &Instance) -> Result<Vec<String>, Failure> {
        with_puzzle!(self.kind, P => Ok(exposed_by::<P>(self, self.legal_board(instance)?)))
    }
}

fn exposed_by<P: Listed>(judge: Judge, board: &P) -> Vec<String> {
    let route = canonical_route(board);
    let found =
        Found { board: board.clone(), steps: route.as_ref().map(|route| route.len() as u32) };
    let mut labels = Vec::new();
    for mistake in P::rule_mistakes(judge.variant::<P>()) {
        // This spares most searches on the largest boards.
        let is_unused = |step| !route.as_ref().is_some_and(|route| route.contains(&step));
        if !mistake.missing_move.is_some_and(is_unused) && is_exposed(judge, &mistake, &found) {
            labels.push(mistake.label());
        }
    }
    for mistake in P::cost_mistakes(judge.variant::<P>()) {
        if work_within_cap(judge, &mistake, &found).least >= Work::HEAVY {
            labels.push(mistake.name.into());
        }
    }
    labels
}

fn is_exposed<P: Listed>(judge: Judge, mistake: &RuleMistake<P>, found: &Found<P>) -> bool {
    let tie_breaks = (TIE_BREAK_EFFORT / found.board.search_effort()).max(3);
    mistake.is_exposed(judge.dialect, &found.board, found.steps, tie_breaks)
}

/// A board of the pool, and which mistakes of rule it exposes.
struct Pooled<P> {
    board: P,
    exposes: Vec<bool>,
}

struct Planner<'a, P: Listed> {
    judge: Judge,
    rng: Rng,
    climber: HillClimber<P>,
    may_continue: &'a mut dyn FnMut() -> bool,
    is_stopped: bool,
}

/// Up to `count` distinct boards, smallest first, or none if told to stop. Where there is no room
/// for all, the most telling ones are kept.
pub(super) fn plan<P: Listed>(
    judge: Judge,
    seed: u64,
    count: u64,
    may_continue: &mut dyn FnMut() -> bool,
) -> Option<Vec<Instance>> {
    let rng = Rng::new(seed, u64::MAX - 1);
    let climber = HillClimber::<P>::new(judge);
    let mut planner = Planner { judge, rng, climber, may_continue, is_stopped: false };
    let mut boards: Vec<P> = Vec::new();
    for board in planner.by_priority() {
        if (boards.len() as u64) < count && !boards.contains(&board) {
            boards.push(board);
        }
    }
    boards.sort_by_key(|board| {
        let (rows, columns) = board.size(judge.variant::<P>());
        rows * columns
    });
    (!planner.is_stopped).then(|| boards.into_iter().map(Into::into).collect())
}

impl<P: Listed> Planner<'_, P> {
    fn by_priority(&mut self) -> Vec<P> {
        let (judge, variant) = (self.judge, self.judge.variant::<P>());
        let only_legal = |boards: Vec<Option<P>>| -> Vec<P> {
            boards.into_iter().filter_map(|board| legal(judge, board)).collect()
        };
        let mut edges = only_legal(P::edge_cases(variant));
        let mut largest = only_legal(P::hardest(&mut self.rng, variant));
        let long = self.climber.climb(&mut self.rng, judge.largest_size(), &Target::Long);
        largest.extend(long.map(|found| found.board));
        let mistakes: Vec<_> = P::rule_mistakes(variant).into_iter().map(Arc::new).collect();
        let mut pool = self.pool(&mistakes, &edges);

        let mut boards: Vec<P> = edges.iter().take(1).chain(largest.first()).cloned().collect();
        boards.extend(take_cover(&mut pool, mistakes.len()));
        for mistake in P::cost_mistakes(variant) {
            let costly =
                self.is_running().then(|| self.climber.costly(&mut self.rng, &mistake, &|_| true));
            boards.extend(costly.flatten().map(|(found, _)| found.board));
        }
        boards.extend(only_legal(P::longest(&mut self.rng, variant)));
        let mut targets: Vec<_> = P::PROPERTIES.iter().copied().map(Target::has).collect();
        if P::may_be_unsolvable(variant) {
            targets.push(Target::Unsolvable);
        }
        // Past the cap there may still be a route, which a program with no cap would print.
        targets.extend(judge.dialect.cap.map(|cap| Target::Steps(cap + 2..=u32::MAX)));
        for target in &targets {
            boards.extend(self.aimed(target, 1).into_iter().map(|found| found.board));
        }

        self.rng.shuffle(&mut edges);
        let mut rest = [largest, edges, take_cover(&mut pool, mistakes.len())].map(Vec::into_iter);
        while rest.iter().any(|list| list.len() > 0) {
            boards.extend(rest.iter_mut().filter_map(Iterator::next));
        }
        boards
    }

    fn is_running(&mut self) -> bool {
        self.is_stopped = self.is_stopped || !(self.may_continue)();
        !self.is_stopped
    }

    /// Up to `count` boards of moderate size that meet the target.
    fn aimed(&mut self, target: &Target<P>, count: usize) -> Vec<Found<P>> {
        let small = *P::SMALL_SIDES.end();
        let mut boards = Vec::new();
        for _ in 0..CLIMBS {
            if boards.len() < count && self.is_running() {
                let size = self.climber.size_within(&mut self.rng, small - 1..=2 * small);
                boards.extend(self.climber.hit(&mut self.rng, size, target));
            }
        }
        boards
    }

    fn pool(&mut self, mistakes: &[Arc<RuleMistake<P>>], edges: &[P]) -> Vec<Pooled<P>> {
        let mut boards: Vec<_> =
            edges.iter().filter_map(|board| self.climber.solve(board.clone())).collect();
        for mistake in mistakes {
            boards.extend(self.aimed(&Target::Exposes(mistake.clone()), BOARDS_PER_MISTAKE));
        }
        let pooled = |found: Found<P>| Pooled {
            exposes: mistakes
                .iter()
                .map(|mistake| is_exposed(self.judge, mistake, &found))
                .collect(),
            board: found.board,
        };
        boards.into_iter().map(pooled).collect()
    }
}

/// Takes boards from the pool until each mistake that any of them exposes is exposed.
fn take_cover<P>(pool: &mut Vec<Pooled<P>>, mistakes: usize) -> Vec<P> {
    let mut uncovered: Vec<usize> = (0..mistakes).collect();
    let mut cover = Vec::new();
    loop {
        let gain = |pooled: &Pooled<P>| uncovered.iter().filter(|&&at| pooled.exposes[at]).count();
        // Of equal boards this takes the last, which is an aimed one and so varies with the seed.
        let best = (0..pool.len()).max_by_key(|&at| gain(&pool[at]));
        let Some(best) = best.filter(|&best| gain(&pool[best]) > 0) else { return cover };
        let Pooled { board, exposes } = pool.remove(best);
        uncovered.retain(|&at| !exposes[at]);
        cover.push(board);
    }
}
