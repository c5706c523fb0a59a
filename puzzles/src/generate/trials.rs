//! The boards of a stress test.

use super::aim::{Aim, Hunter};
use super::legal;
use super::set::Seen;
use crate::base::rng::Rng;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::generate::Generate;

/// The most boards of the largest size in one test. A right program may take seconds on each.
const MOST_LARGEST: usize = 12;

/// Distinct legal boards to try on a program.
pub struct Trials(Box<dyn Iterator<Item = Instance> + Send>);

impl Trials {
    /// Up to `count` boards: edge cases, then aimed boards from tiny to small, then the largest.
    pub fn new(judge: Judge, seed: u64, count: usize) -> Self {
        with_puzzle!(judge.kind, P => {
            let largest = (count / 4).min(MOST_LARGEST);
            let edges = P::edge_cases(judge.variant::<P>()).into_iter().filter_map(move |board| legal(judge, board)).take(count / 3);
            let before_largest = distinct(edges.chain(aimed::<P>(judge, seed, count))).take(count - largest);
            Self(Box::new(before_largest.chain(distinct(largest_boards::<P>(judge, seed)).take(largest))))
        })
    }

    /// Aimed boards that are smaller than `instance`, to try when it can be cut down no further.
    /// Every other one takes as many moves as it does.
    pub fn smaller_than(judge: Judge, seed: u64, instance: &Instance) -> Self {
        with_board!(instance, board => Self(Box::new(distinct(smaller_than(judge, seed, board.clone())))))
    }
}

impl Iterator for Trials {
    type Item = Instance;

    fn next(&mut self) -> Option<Instance> {
        self.0.next()
    }
}

fn distinct<P: Listed>(boards: impl Iterator<Item = P>) -> impl Iterator<Item = Instance> {
    let mut seen = Seen::default();
    boards.map(Into::into).filter(move |board| seen.is_new(board))
}

fn aimed<P: Listed>(judge: Judge, seed: u64, count: usize) -> impl Iterator<Item = P> {
    let mut hunter = Hunter::<P>::new(judge);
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
        let size = hunter.size_within(rng, sides);
        hunter.hunt(rng, size, &Aim::in_turn(judge, turn)).map(|found| found.board)
    })
}

fn largest_boards<P: Listed>(judge: Judge, seed: u64) -> impl Iterator<Item = P> {
    let (mut hunter, mut rng) = (Hunter::<P>::new(judge), Rng::new(seed, u64::MAX));
    let hardest = P::hardest(&mut rng, judge.variant::<P>())
        .into_iter()
        .filter_map(move |board| legal(judge, board));
    hardest.chain((0..4 * MOST_LARGEST).filter_map(move |turn| {
        // A length that no board has keeps the whole effort on making the route longer.
        let aim =
            if turn % 3 == 2 { Aim::Steps(u32::MAX..=u32::MAX) } else { Aim::in_turn(judge, turn) };
        hunter.hunt(&mut rng, judge.largest_size(), &aim).map(|found| found.board)
    }))
}

fn smaller_than<P: Listed>(judge: Judge, seed: u64, board: P) -> impl Iterator<Item = P> {
    let mut hunter = Hunter::<P>::new(judge);
    let (rows, columns) = board.size(judge.variant::<P>());
    let steps = hunter.solve(&board).flatten();
    (0..4000).filter_map(move |turn| {
        let rng = &mut Rng::new(!seed, turn as u64);
        let size = hunter.size_within(rng, *P::SMALL_SIDES.start()..=P::SMALL_SIDES.end() + 1);
        let same_steps = steps.filter(|_| turn % 2 == 0);
        let aim = same_steps
            .map_or_else(|| Aim::in_turn(judge, turn / 2), |steps| Aim::Steps(steps..=steps));
        let found = (size.0 * size.1 < rows * columns).then(|| hunter.hunt(rng, size, &aim))??;
        (same_steps.is_none() || found.steps == steps).then_some(found.board)
    })
}
