//! Test sets that a program with a known mistake cannot pass.
//!
//! The boards come in groups that each test one thing. Those that expose mistakes of rule are
//! chosen by greedy set cover, from a pool that has some aimed at each.

use super::climb::{Found, HillClimber, only_legal, work_within_cap};
use super::generated::{Generated, canonical_route, stopped};
use super::target::Target;
use crate::base::failure::Failure;
use crate::base::rng::Rng;
use crate::base::threads::MayContinue;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::mistakes::{Mistakes, RuleMistake, Work, as_answered};
use std::sync::Arc;

/// The boards in the pool for each mistake.
const BOARDS_PER_MISTAKE: usize = 3;
/// The climbs after which a target is given up.
const CLIMBS: usize = 24;
/// The cells that are searched to see that no tie-break saves a mistaken program on one board.
const TIE_BREAK_EFFORT: usize = 20_000;

/// How many of a puzzle's hardest boards a suite has. A right program may take seconds on each.
const MOST_HARDEST: usize = 3;

/// The first group, which also takes the boards that fit no other.
pub(super) const EDGE_CASES: &str = "edge-cases";
const RULES: &str = "rules";
const LIMITS: &str = "limits";
const LONG_ROUTES: &str = "long-routes";
const SPEED: &str = "speed";

impl Judge {
    /// The mistakes that [`Self::mistakes_exposed_by`] knows. Each is a stable name, followed by
    /// words in brackets if the mistake has several forms.
    pub fn known_mistakes(self) -> Vec<String> {
        with_puzzle!(self.kind, P => {
            let variant = self.variant::<P>();
            let of_rule = P::rule_mistakes(variant).into_iter().map(|it| it.label());
            of_rule.chain(P::cost_mistakes(variant).iter().map(|it| it.name.into())).collect()
        })
    }

    /// The known mistakes with which a program fails on this board: by a wrong answer, or by
    /// visiting a hundred million states or more.
    ///
    /// # Errors
    ///
    /// If the board is another puzzle's, or outside the judge's limits.
    pub fn mistakes_exposed_by(self, instance: &Instance) -> Result<Vec<String>, Failure> {
        with_puzzle!(self.kind, P => exposed_by::<P>(self, self.legal_board(instance)?))
    }
}

fn exposed_by<P: Listed>(judge: Judge, board: &P) -> Result<Vec<String>, Failure> {
    let route = canonical_route(board, &mut || true)?;
    let steps = route.as_ref().map(|route| route.len() as u32);
    let found = Found { board: board.clone(), steps };
    let mut labels = Vec::new();
    for mistake in P::rule_mistakes(judge.variant::<P>()) {
        // This spares most searches on the largest boards.
        let is_unused = |step| !route.as_ref().is_some_and(|route| route.contains(&step));
        if !mistake.missing_move.is_some_and(is_unused) && is_exposed(&mistake, &found) {
            labels.push(mistake.label());
        }
    }
    for mistake in P::cost_mistakes(judge.variant::<P>()) {
        if work_within_cap(judge, &mistake, &found).least >= Work::HEAVY {
            labels.push(mistake.name.into());
        }
    }
    Ok(labels)
}

fn is_exposed<P: Listed>(mistake: &RuleMistake<P>, found: &Found<P>) -> bool {
    let tie_breaks = (TIE_BREAK_EFFORT / found.board.search_effort()).max(3);
    mistake.is_exposed(&found.board, found.steps, tie_breaks)
}

/// A board of the pool, and which mistakes of rule it exposes.
type Pooled<P> = (P, Vec<bool>);

struct Planner<'a, 'b, P: Listed> {
    judge: Judge,
    climber: HillClimber<P, &'a mut MayContinue<'b>>,
    /// Distinct boards with their groups, the most telling first.
    planned: Vec<(&'static str, Found<P>)>,
}

/// Up to `count` distinct boards, smallest first. Where there is no room for all, the most telling
/// ones are kept.
pub(super) fn plan<P: Listed>(
    judge: Judge,
    seed: u64,
    count: u64,
    may_continue: &mut MayContinue,
) -> Result<Vec<Generated>, Failure> {
    let climber = HillClimber::<P, _>::stoppable(judge, Rng::new(seed, u64::MAX - 1), may_continue);
    let mut planner = Planner { judge, climber, planned: Vec::new() };
    planner.add_by_priority();
    let mut paired = 0;
    for group in [EDGE_CASES, RULES, LIMITS, SPEED, LONG_ROUTES] {
        paired += planner.bring_pair_forward(group, paired).map_or(0, |()| 2);
    }
    let earlier_cases = planner.all_but_one_of_most_cases();
    if planner.climber.is_stopped {
        return Err(stopped());
    }
    let mut planned = planner.planned;
    planned.truncate(count.try_into().unwrap_or(usize::MAX));
    let pairs = planned.chunks_exact(2).take(paired / 2);
    let mixed: Vec<_> = pairs.map(|pair| pair[0].0).collect();
    planned.sort_by_key(|(_, found)| {
        let (rows, columns) = found.board.size(judge.variant::<P>());
        rows * columns
    });
    let generated = |(index, (group, found)): (u64, (_, Found<P>))| {
        let group = Some(if mixed.contains(&group) { group } else { EDGE_CASES });
        Generated { index, board: found.board.into(), group, judge, earlier_cases: Vec::new() }
    };
    let mut boards: Vec<_> = (0..).zip(planned).map(generated).collect();
    if let Some(fullest) = boards.iter_mut().rfind(|board| board.group == Some(LIMITS)) {
        fullest.earlier_cases = earlier_cases;
    }
    Ok(boards)
}

impl<P: Listed> Planner<'_, '_, P> {
    fn add_by_priority(&mut self) {
        let (judge, variant) = (self.judge, self.judge.variant::<P>());
        let mut edges: Vec<_> = only_legal(judge, P::edge_cases(variant)).collect();
        let mistakes = P::rule_mistakes(variant);
        let mut pool = self.pool(&mistakes, &edges);

        self.add(EDGE_CASES, edges.first().cloned());
        self.add(RULES, take_cover(&mut pool, mistakes.len()));
        let at_limits = self.climber.at_limits();
        self.add(LIMITS, only_legal(judge, at_limits));
        for mistake in P::cost_mistakes(variant) {
            let costly = self.climber.costly(&mistake, &|_| true);
            self.add(SPEED, costly.map(|(found, _)| found.board));
        }
        let longest = P::longest(&mut self.climber.rng, variant);
        let long = self.climber.climb(judge.largest_size(), &Target::Long);
        self.add(LONG_ROUTES, only_legal(judge, longest).chain(long.map(|found| found.board)));
        let hardest = P::hardest(&mut self.climber.rng, variant);
        self.add(SPEED, only_legal(judge, hardest).take(MOST_HARDEST));
        let mut targets: Vec<_> = P::PROPERTIES.iter().copied().map(Target::has).collect();
        targets.extend(judge.dialect.has_unsolvable.then_some(Target::Unsolvable));
        // Past the cap there may still be a route, which a program with no cap would print.
        targets.extend(judge.dialect.cap.map(|cap| Target::Steps(cap + 2..=u32::MAX)));
        for target in &targets {
            let aimed = self.aimed(target, 1);
            self.add(RULES, aimed);
        }

        self.climber.rng.shuffle(&mut edges);
        let mut second_cover = take_cover(&mut pool, mistakes.len()).into_iter();
        for edge in edges {
            self.add(EDGE_CASES, [edge]);
            self.add(RULES, second_cover.next());
        }
    }

    fn add(&mut self, group: &'static str, boards: impl IntoIterator<Item = P>) {
        for board in boards {
            if self.climber.is_running() && self.planned.iter().all(|(_, it)| it.board != board) {
                self.planned.extend(self.climber.solve(board).map(|found| (group, found)));
            }
        }
    }

    /// Boards of the largest size that are not in the plan, if the judge has a case count.
    fn all_but_one_of_most_cases(&mut self) -> Vec<Instance> {
        let own = self.planned.len();
        let all = own + self.judge.most_cases().unwrap_or(1) - 1;
        while self.planned.len() < all && self.climber.is_running() {
            let found = self.climber.hit(self.judge.largest_size(), &Target::Any);
            self.add(LIMITS, found.map(|found| found.board));
        }
        self.planned.drain(own..).map(|(_, found)| found.board.into()).collect()
    }

    /// Moves two of the group's boards that have different answers to `place` and the next.
    fn bring_pair_forward(&mut self, group: &'static str, place: usize) -> Option<()> {
        let dialect = self.judge.dialect;
        let first = self.planned.iter().position(|(own, _)| *own == group)?;
        let answer = as_answered(dialect, self.planned[first].1.steps);
        let differs = move |steps| as_answered(dialect, steps) != answer;
        let is_second = |(own, found): &(_, Found<P>)| *own == group && differs(found.steps);
        if !self.planned.iter().any(is_second) {
            let others = self.aimed(&Target::Has(Arc::new(move |_, steps| differs(steps))), 2);
            self.add(group, others);
        }
        let second = self.planned.iter().position(is_second)?;
        self.planned[place..=first].rotate_right(1);
        self.planned[place + 1..=second].rotate_right(1);
        Some(())
    }

    /// Up to `count` boards of moderate size that meet the target.
    fn aimed(&mut self, target: &Target<P>, count: usize) -> Vec<P> {
        let small = *P::SMALL_SIDES.end();
        let climb = |_| {
            let size = self.climber.size_within(small - 1..=2 * small);
            self.climber.hit(size, target).map(|found| found.board)
        };
        (0..CLIMBS).filter_map(climb).take(count).collect()
    }

    fn pool(&mut self, mistakes: &[Arc<RuleMistake<P>>], edges: &[P]) -> Vec<Pooled<P>> {
        let mut boards = edges.to_vec();
        for mistake in mistakes {
            boards.extend(self.aimed(&Target::Exposes(mistake.clone()), BOARDS_PER_MISTAKE));
        }
        let pooled = |board| {
            let found = self.climber.solve(board)?;
            let exposes =
                |mistake: &Arc<_>| self.climber.is_running() && is_exposed(mistake, &found);
            let exposes = mistakes.iter().map(exposes).collect();
            Some((found.board, exposes))
        };
        boards.into_iter().filter_map(pooled).collect()
    }
}

/// Takes boards from the pool until each mistake that any of them exposes is exposed.
fn take_cover<P>(pool: &mut Vec<Pooled<P>>, mistakes: usize) -> Vec<P> {
    let mut uncovered: Vec<usize> = (0..mistakes).collect();
    let mut cover = Vec::new();
    loop {
        let gain = |(_, exposes): &Pooled<P>| uncovered.iter().filter(|&&at| exposes[at]).count();
        // Of equal boards this takes the last, which is an aimed one and so varies with the seed.
        let best = (0..pool.len()).max_by_key(|&at| gain(&pool[at]));
        let Some(best) = best.filter(|&best| gain(&pool[best]) > 0) else { return cover };
        let (board, exposes) = pool.remove(best);
        uncovered.retain(|&at| !exposes[at]);
        cover.push(board);
    }
}
