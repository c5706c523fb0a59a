//! A board of a set, and what is recorded with it.

use crate::base::failure::{Failure, FailureCode};
use crate::base::threads::MayContinue;
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::solve::Solution;
use crate::spec::positions::search;
use crate::spec::rules::Rules;
use sha2::{Digest, Sha256};

/// The states that are expanded between two questions whether to go on.
const POLL_INTERVAL: u32 = 1 << 14;

/// A board from [`Generator::next_while`](crate::Generator::next_while).
#[derive(Clone, Debug)]
pub struct Generated {
    /// Its place in the set, from 0.
    pub index: u64,
    /// The board.
    pub board: Instance,
    /// In a suite, what the board tests. The tests of a group never all have the same answer.
    pub group: Option<&'static str>,
    pub(super) judge: Judge,
    /// The boards that come before it in its input, in a suite's test of the judge's most cases.
    pub(super) earlier_cases: Vec<Instance>,
}

/// What a generated set records of a board.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Described {
    /// A name that equal boards share.
    pub id: String,
    /// The board in the judge's layout.
    pub input: String,
    /// Of the shortest routes, the first in the order in which the puzzle lists its moves. Unlike a
    /// [`Solver`](crate::Solver)'s route, it is the same in every release.
    pub solution: Solution,
}

impl Generated {
    /// Writes and solves the board.
    ///
    /// # Errors
    ///
    /// [`FailureCode::OutOfTime`] if `may_continue` says no.
    pub fn describe(&self, may_continue: &mut MayContinue) -> Result<Described, Failure> {
        let input = self.judge.input(std::slice::from_ref(&self.board))?;
        let solution = canonical_solution(self.judge, &self.board, may_continue)?;
        Ok(Described { id: board_id(self.judge, &input), input, solution })
    }

    /// The input of this board's test, and the output that the judge expects.
    ///
    /// # Errors
    ///
    /// If [`Self::board`] was replaced by one of another puzzle.
    pub fn input_and_output(&self) -> Result<(String, String), Failure> {
        let (cases, mut output) = (self.cases(), String::new());
        for board in &cases {
            let Solution { steps, route } = canonical_solution(self.judge, board, &mut || true)?;
            output += &format!("{}\n", self.judge.answer(steps));
            let route = route.filter(|_| self.judge.prints_route());
            output.extend(route.map(|route| format!("{route}\n")));
        }
        Ok((self.judge.input(&cases)?, output))
    }

    /// The boards of its test: this one, and in one test of a suite, the judge's most cases before
    /// it.
    pub fn cases(&self) -> Vec<Instance> {
        self.earlier_cases.iter().chain([&self.board]).cloned().collect()
    }
}

/// A name that follows from the text of an input alone.
pub fn board_id(judge: Judge, input: &str) -> String {
    let digest = Sha256::new().chain_update(judge.puzzle()).chain_update("\n").chain_update(input);
    digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn stopped() -> Failure {
    Failure::new(FailureCode::OutOfTime, "generating was stopped")
}

impl Judge {
    /// The solution that generated sets record: of the shortest routes, the first in the order in
    /// which the puzzle lists its moves. Unlike a [`Solver`](crate::Solver)'s route, it is the same
    /// in every release.
    ///
    /// # Errors
    ///
    /// If the board is another puzzle's.
    pub fn canonical_solution(self, instance: &Instance) -> Result<Solution, Failure> {
        canonical_solution(self, instance, &mut || true)
    }
}

fn canonical_solution(
    judge: Judge,
    instance: &Instance,
    may_continue: &mut MayContinue,
) -> Result<Solution, Failure> {
    with_puzzle!(judge.kind, P => {
        let route = canonical_route(judge.board::<P>(instance)?, may_continue)?;
        let route = route.filter(|route| route.len() as u32 <= judge.cap());
        let steps = route.as_ref().map(|route| route.len() as u32);
        Ok(Solution { steps, route: route.map(P::into_route) })
    })
}

/// Of the shortest routes, the first in the order of the puzzle's moves. A state is dropped if an
/// earlier one at its position has used no more, since whatever follows it can follow that one.
pub(super) fn canonical_route<P: Rules>(
    board: &P,
    may_continue: &mut MayContinue,
) -> Result<Option<Vec<P::Move>>, Failure> {
    // For each queued state but the start, the number of the one before it, and the move.
    let mut arrivals: Vec<(u32, P::Move)> = Vec::new();
    let (mut number, mut is_running) = (0_u32, true);
    let is_goal = |state| board.is_goal(state);
    let steps = search(board, is_goal, |state, queue| {
        for &(step, _) in P::MOVES {
            if is_running && board.play(state, step).is_ok_and(|next| queue.push(next)) {
                arrivals.push((number, step));
            }
        }
        number += 1;
        is_running = is_running && (!number.is_multiple_of(POLL_INTERVAL) || may_continue());
    });
    let arrival = |number: u32| arrivals.get(number.checked_sub(1)? as usize).copied();
    let backwards = std::iter::successors(arrival(number), |&(before, _)| arrival(before));
    let route = steps.map(|_| Vec::from_iter(backwards).iter().rev().map(|it| it.1).collect());
    if is_running { Ok(route) } else { Err(stopped()) }
}
