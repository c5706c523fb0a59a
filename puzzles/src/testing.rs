//! What the property tests of all puzzles share.

use crate::base::budget::Limits;
use crate::base::rng::Rng;
use crate::base::vector::Kernels;
use crate::read::Reader;
use crate::registry::batch::Batch;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::solve::solver::Solver;
use crate::spec::dialect::Variant;
use crate::spec::route;
use crate::spec::rules::Rules;
use crate::spec::search::Detail;
use foldhash::HashSet;

/// Sides on either side of a byte, a vector, a word and two words.
pub(crate) const AWKWARD_SIDES: [usize; 18] =
    [1, 2, 3, 7, 8, 9, 10, 11, 30, 31, 32, 33, 63, 64, 65, 127, 128, 129];

pub(crate) fn all_kernels() -> Vec<Kernels> {
    Kernels::available().collect()
}

/// One random stream for each case. `PUZZLE_TEST_SCALE=50` runs fifty times as many.
pub(crate) fn cases(seed: u64, count: u64) -> impl Iterator<Item = Rng> {
    let scale = std::env::var("PUZZLE_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    (0..count * scale).map(move |case| Rng::new(seed, case))
}

/// The reference: the fewest moves by a plain breadth-first search over the rules. It is slow but
/// simple, so every other search is tested against it.
pub(crate) fn fewest_moves<P: Rules>(board: &P) -> Option<u32> {
    fewest_moves_under(board, |state, step, _| board.play(state, step).ok())
}

/// The same under altered rules, to learn whether a board's answer depends on a rule. `play` is
/// also told how many moves came before.
pub(crate) fn fewest_moves_under<P: Rules>(
    board: &P,
    mut play: impl FnMut(P::State, P::Move, u32) -> Option<P::State>,
) -> Option<u32> {
    let mut level = vec![board.start()];
    let mut seen = HashSet::from_iter([board.start()]);
    let mut moves = 0;
    while !level.is_empty() {
        if level.iter().any(|&state| board.is_goal(state)) {
            return Some(moves);
        }
        level = level
            .iter()
            .flat_map(|&state| P::MOVES.iter().map(move |&(step, _)| (state, step)))
            .filter_map(|(state, step)| play(state, step, moves))
            .filter(|&next| seen.insert(next))
            .collect();
        moves += 1;
    }
    None
}

/// Holds the tuned paths to the reference, on solvers whose scratch memory is in use.
pub(crate) struct Checker {
    judge: Judge,
    solvers: Vec<Solver>,
    /// How many boards were unsolvable, and how many solvable.
    seen: [usize; 2],
}

impl Checker {
    pub(crate) fn new(judge: &str) -> Self {
        Self {
            judge: judge.parse().unwrap(),
            solvers: Kernels::available().map(Solver::with_kernels).collect(),
            seen: [0; 2],
        }
    }

    /// Checks search, route, text and pack, and returns the fewest moves.
    pub(crate) fn check<P: Listed>(&mut self, board: &P) -> Option<u32> {
        let (judge, instance): (_, Instance) = (self.judge, board.clone().into());
        let text = judge.input(std::slice::from_ref(&instance));
        let expected = fewest_moves(board).filter(|&steps| steps <= judge.cap());
        let routes = self.solvers.iter_mut().map(|solver| {
            let mut solve = |detail| {
                solver
                    .solve(judge, &instance, detail, Limits::default())
                    .unwrap_or_else(|failure| panic!("{failure}: {text:?}"))
            };
            assert_eq!(
                judge.answer(solve(Detail::Answer).steps),
                judge.answer(expected),
                "{text:?}"
            );
            assert_eq!(solve(Detail::Steps).steps, expected, "{text:?}");
            let solution = solve(Detail::Route);
            let moves = solution.route.as_ref().map(P::moves_of);
            assert_eq!(moves.map(|moves| moves.len() as u32), expected, "{text:?}");
            assert!(moves.is_none_or(|moves| route::solves(board, moves)), "{text:?}");
            solution.route
        });
        let routes: Vec<_> = routes.collect();
        assert_eq!(
            routes,
            vec![routes[0].clone(); routes.len()],
            "the route depends on the kernels: {text:?}"
        );

        let (pack, count) =
            Batch::new(judge, std::slice::from_ref(&instance)).unwrap().pack(0, 1, usize::MAX);
        assert_eq!(Batch::unpack(judge, &pack, count).unwrap().instances().next(), Some(instance));
        if let Ok(text) = text {
            let twice = text.repeat(2);
            for kernels in Kernels::available() {
                let boards =
                    Reader::new(judge, twice.as_bytes()).with_kernels(kernels).flat_map(|item| {
                        match item {
                            crate::Item::Boards(batch) => batch.instances().collect::<Vec<_>>(),
                            other => panic!("{other:?} in {text:?}"),
                        }
                    });
                assert_eq!(
                    boards.map(|board| judge.input(&[board]).unwrap()).collect::<String>(),
                    twice
                );
            }
        }
        self.seen[usize::from(expected.is_some())] += 1;
        expected
    }

    /// Fails if the boards were too one-sided to mean much.
    pub(crate) fn expect_both_outcomes(&self) {
        assert!(
            self.seen.iter().all(|&count| count >= 3),
            "unsolvable and solvable: {:?}",
            self.seen
        );
    }
}

/// Holds the boards to the reference as one batch, since some are solved together.
pub(crate) fn check_batch<P: Listed>(judge: &str, boards: &[P]) {
    let expected: Vec<i32> =
        boards.iter().map(|board| fewest_moves(board).map_or(-1, |moves| moves as i32)).collect();
    let instances: Vec<Instance> = boards.iter().cloned().map(Into::into).collect();
    let batch = Batch::new(judge.parse().unwrap(), &instances).unwrap();
    for mut solver in Kernels::available().map(Solver::with_kernels) {
        let answers = solver.solve_batch(&batch, 0..boards.len(), Detail::Steps, Limits::default());
        assert_eq!(answers.steps, expected);
    }
}

/// The judge of this name, as its puzzle's generator takes it.
pub(crate) fn variant<P: Listed>(judge: &str) -> Variant<P::Layout> {
    judge.parse::<Judge>().unwrap().variant::<P>()
}
