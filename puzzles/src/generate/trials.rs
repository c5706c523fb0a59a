//! The boards of a stress test.

use super::climb::{HillClimber, only_legal};
use super::seen::Seen;
use super::target::Target;
use crate::base::rng::Rng;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::Generate;
use std::collections::VecDeque;
use std::fmt;

/// The most boards of the largest size in one test. A right program may take seconds on each.
const MOST_LARGEST: usize = 12;
/// The most boards with costly searches or the longest answers.
const MOST_COSTLY: usize = 12;
/// The boards that are aimed at each mistake of cost.
const COSTLY_ROUNDS: usize = 3;

/// Distinct legal boards to try on a program.
///
/// ```
/// use puzzled_puzzles::{Judge, Trials};
///
/// let judge: Judge = "jelly".parse()?;
/// let boards: Vec<_> = Trials::new(judge, 1, 40).collect();
/// assert_eq!(judge.size_of(&boards[0]), (2, 2));
/// assert_eq!(judge.size_of(&boards[39]), judge.largest_size());
/// # Ok::<(), puzzled_puzzles::Failure>(())
/// ```
pub struct Trials {
    stages: VecDeque<Stage>,
    seen: Seen,
}

/// One kind of board, and how many more of that kind are wanted.
type Stage = (Box<dyn Iterator<Item = Instance> + Send>, usize);

fn stage<P: Listed>(boards: impl Iterator<Item = P> + Send + 'static, wanted: usize) -> Stage {
    (Box::new(boards.map(Into::into)), wanted)
}

impl Trials {
    /// Up to `count` boards: edge cases, aimed boards from tiny to small, boards at the judge's
    /// limits, those with the longest answers or the most costly searches, and then the largest.
    pub fn new(judge: Judge, seed: u64, count: usize) -> Self {
        let largest = (count / 4).min(MOST_LARGEST);
        let costly = (count / 8).min(MOST_COSTLY);
        with_puzzle!(judge.kind, P => {
            let edges = only_legal(judge, P::edge_cases(judge.variant::<P>())).take(count / 3);
            let at_limits = HillClimber::<P>::new(judge).at_limits(&mut Rng::new(seed, u64::MAX - 4));
            let limits = at_limits.len().min(count / 5);
            let at_limits = only_legal(judge, at_limits).chain(aimed::<P>(judge, seed ^ 1, count));
            let costly_or_aimed = costly_boards(judge, seed).chain(aimed::<P>(judge, !seed, count));
            Self::of_stages([
                stage(edges.chain(aimed::<P>(judge, seed, count)), count - limits - costly - largest),
                stage(at_limits, limits),
                stage(costly_or_aimed, costly),
                stage(largest_boards::<P>(judge, seed), largest),
            ])
        })
    }

    /// Aimed boards that are smaller than `instance`, to try when it can be cut down no further.
    /// Every other one takes as many moves as it does. Another puzzle's board has none.
    pub fn smaller_than(judge: Judge, seed: u64, instance: &Instance) -> Self {
        with_puzzle!(judge.kind, P => {
            let boards = P::of(instance).map(|board| smaller_than(judge, seed, board.clone()));
            Self::of_stages(boards.map(|boards| stage(boards, usize::MAX)))
        })
    }

    fn of_stages(stages: impl IntoIterator<Item = Stage>) -> Self {
        Self { stages: stages.into_iter().collect(), seen: Seen::default() }
    }
}

impl fmt::Debug for Trials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trials").finish_non_exhaustive()
    }
}

impl Iterator for Trials {
    type Item = Instance;

    fn next(&mut self) -> Option<Instance> {
        loop {
            let (boards, wanted) = self.stages.front_mut()?;
            if *wanted > 0
                && let Some(board) = boards.find(|board| self.seen.is_new(board))
            {
                *wanted -= 1;
                return Some(board);
            }
            self.stages.pop_front();
        }
    }
}

fn aimed<P: Listed>(judge: Judge, seed: u64, count: usize) -> impl Iterator<Item = P> {
    let mut climber = HillClimber::<P>::new(judge);
    let targets = Target::each_once(judge);
    let (least, most) = P::SMALL_SIDES.into_inner();
    // Small boards repeat, so more are drawn than are needed.
    (0..count.saturating_mul(20)).filter_map(move |turn| {
        let rng = &mut Rng::new(seed, turn as u64);
        let sides = match turn {
            _ if turn < count.min(1000) / 8 => least..=most - 1,
            _ if turn < count.min(1000) / 2 || rng.percent(50) => least + 1..=most + 1,
            _ if rng.percent(90) => most - 1..=2 * most,
            _ => 2 * most..=4 * most,
        };
        let size = climber.size_within(rng, sides);
        climber.climb(rng, size, &targets[turn % targets.len()]).map(|found| found.board)
    })
}

/// Boards aimed at each mistake of cost, and those with the longest answers.
fn costly_boards<P: Listed>(judge: Judge, seed: u64) -> impl Iterator<Item = P> {
    let mut climber = HillClimber::<P>::new(judge);
    let mut rng = Rng::new(seed, u64::MAX - 2);
    (0..COSTLY_ROUNDS).flat_map(move |_| {
        let mistakes = P::cost_mistakes(judge.variant::<P>());
        let costly =
            mistakes.iter().filter_map(|mistake| climber.costly(&mut rng, mistake, &|_| true));
        let mut boards: Vec<P> = costly.map(|(found, _)| found.board).collect();
        boards.extend(only_legal(judge, P::longest(&mut rng, judge.variant::<P>())));
        boards
    })
}

fn largest_boards<P: Listed>(judge: Judge, seed: u64) -> impl Iterator<Item = P> {
    let mut climber = HillClimber::<P>::new(judge);
    let mut rng = Rng::new(seed, u64::MAX);
    let targets = Target::each_once(judge);
    let hardest = only_legal(judge, P::hardest(&mut rng, judge.variant::<P>()));
    hardest.chain((0..4 * MOST_LARGEST).filter_map(move |turn| {
        let target = match turn % 3 {
            // A length that no board has keeps the whole effort on making the route longer.
            2 => &Target::Steps(u32::MAX..=u32::MAX),
            _ => &targets[rng.below(targets.len())],
        };
        climber.climb(&mut rng, judge.largest_size(), target).map(|found| found.board)
    }))
}

fn smaller_than<P: Listed>(judge: Judge, seed: u64, board: P) -> impl Iterator<Item = P> {
    let mut climber = HillClimber::<P>::new(judge);
    let targets = Target::each_once(judge);
    let (rows, columns) = board.size(judge.variant::<P>());
    let steps = climber.solve(board).and_then(|found| found.steps);
    (0..4000).filter_map(move |turn| {
        let rng = &mut Rng::new(!seed, turn as u64);
        let size = climber.size_within(rng, *P::SMALL_SIDES.start()..=P::SMALL_SIDES.end() + 1);
        let found = match steps {
            _ if size.0 * size.1 >= rows * columns => None,
            Some(steps) if turn % 2 == 0 => climber.hit(rng, size, &Target::Steps(steps..=steps)),
            _ => climber.climb(rng, size, &targets[turn / 2 % targets.len()]),
        };
        found.map(|found| found.board)
    })
}
