//! The boards of a stress test.

use super::climb::{HillClimber, only_legal};
use super::seen::Seen;
use super::target::Target;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::positions::fewest_moves;
use std::collections::VecDeque;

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
#[derive(derive_more::Debug)]
pub struct Trials {
    #[debug(skip)]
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
        with_puzzle!(judge.kind, P => Self::of_stages(stages::<P>(judge, seed, count)))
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

fn stages<P: Listed>(judge: Judge, seed: u64, count: usize) -> [Stage; 4] {
    let aimed = |seed| aimed::<P>(judge, seed, count);
    let edges = only_legal(judge, P::edge_cases(judge.variant::<P>())).take(count / 3);
    let at_limits = HillClimber::<P>::new(judge, seed, u64::MAX - 4).at_limits();
    let limits = at_limits.len().min(count / 5);
    let (costly, largest) = ((count / 8).min(MOST_COSTLY), (count / 4).min(MOST_LARGEST));
    [
        stage(edges.chain(aimed(seed)), count - limits - costly - largest),
        stage(only_legal(judge, at_limits).chain(aimed(seed ^ 1)), limits),
        stage(costly_boards(judge, seed).chain(aimed(!seed)), costly),
        stage(largest_boards::<P>(judge, seed), largest),
    ]
}

fn aimed<P: Listed>(judge: Judge, seed: u64, count: usize) -> impl Iterator<Item = P> {
    let targets = Target::rotation(judge, 1);
    let (least, most) = P::SMALL_SIDES.into_inner();
    // Small boards repeat, so more are drawn than are needed.
    (0..count.saturating_mul(20)).filter_map(move |turn| {
        let mut climber = HillClimber::<P>::new(judge, seed, turn as u64);
        let sides = match turn {
            _ if turn < count.min(1000) / 8 => least..=most - 1,
            _ if turn < count.min(1000) / 2 || climber.rng.percent(50) => least + 1..=most + 1,
            _ if climber.rng.percent(90) => most - 1..=2 * most,
            _ => 2 * most..=4 * most,
        };
        let size = climber.size_within(sides);
        climber.climb(size, &targets[turn % targets.len()]).map(|found| found.board)
    })
}

/// Boards aimed at each mistake of cost, and those with the longest answers.
fn costly_boards<P: Listed>(judge: Judge, seed: u64) -> impl Iterator<Item = P> {
    let mut climber = HillClimber::<P>::new(judge, seed, u64::MAX - 2);
    let mistakes = P::cost_mistakes(judge.variant::<P>());
    (0..COSTLY_ROUNDS).flat_map(move |_| {
        let costly = mistakes.iter().filter_map(|mistake| climber.costly(mistake, &|_| true));
        let mut boards: Vec<P> = costly.map(|(found, _)| found.board).collect();
        boards.extend(only_legal(judge, P::longest(&mut climber.rng, judge.variant::<P>())));
        boards
    })
}

fn largest_boards<P: Listed>(judge: Judge, seed: u64) -> impl Iterator<Item = P> {
    let mut climber = HillClimber::<P>::new(judge, seed, u64::MAX);
    let targets = Target::rotation(judge, 1);
    let hardest = only_legal(judge, P::hardest(&mut climber.rng, judge.variant::<P>()));
    hardest.chain((0..4 * MOST_LARGEST).filter_map(move |turn| {
        let target = match turn % 3 {
            // A length that no board has keeps the whole effort on making the route longer.
            2 => &Target::Steps(u32::MAX..=u32::MAX),
            _ => &targets[climber.rng.below(targets.len())],
        };
        climber.climb(judge.largest_size(), target).map(|found| found.board)
    }))
}

fn smaller_than<P: Listed>(judge: Judge, seed: u64, board: P) -> impl Iterator<Item = P> {
    let targets = Target::rotation(judge, 1);
    let ((rows, columns), steps) = (board.size(judge.variant::<P>()), fewest_moves(&board));
    (0..4000).filter_map(move |turn| {
        let mut climber = HillClimber::<P>::new(judge, !seed, turn as u64);
        let size = climber.size_within(*P::SMALL_SIDES.start()..=P::SMALL_SIDES.end() + 1);
        let found = match steps {
            _ if size.0 * size.1 >= rows * columns => None,
            Some(steps) if turn % 2 == 0 => climber.hit(size, &Target::Steps(steps..=steps)),
            _ => climber.climb(size, &targets[turn / 2 % targets.len()]),
        };
        found.map(|found| found.board)
    })
}
