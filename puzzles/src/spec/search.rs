//! The tuned search that each puzzle implements.

use super::positions::{Queue, explore};
use super::rules::Rules;
use crate::base::budget::{Budget, Stop};
use crate::base::vector::Vector;

/// In a column of fewest steps, a board with no solution.
pub(crate) const UNSOLVABLE: i32 = -1;

/// How much a caller wants to know. Less can be faster.
///
/// ```
/// use puzzled_puzzles::{Detail, Limits, Solver, jelly};
///
/// let board = jelly::Board::new(2, &[1, 1, 0, -1])?.into();
/// let mut solver = Solver::new();
/// let mut solve = |detail| solver.solve("jelly".parse().unwrap(), &board, detail, Limits::default());
/// assert!(solve(Detail::Answer)?.steps.is_some());
/// assert_eq!(solve(Detail::Steps)?.steps, Some(2));
/// assert_eq!(solve(Detail::Route)?.route.unwrap().to_string(), "RD");
/// # Ok::<(), puzzled_puzzles::Failure>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// Enough for the judge's answer. Where that is a yes or a no, the steps may be given as 0.
    Answer,
    /// The fewest steps.
    Steps,
    /// The fewest steps and one shortest route.
    Route,
}

/// One request to a tuned search.
pub(crate) struct Query<'a, 'b, M> {
    pub(crate) detail: Detail,
    /// The judge's cap on moves; a longer route counts as none.
    pub(crate) cap: u32,
    /// A search gets its memory through this and tells it of its work, or it cannot be stopped.
    pub(crate) budget: &'a mut Budget<'b>,
    /// Empty on entry. Holds a shortest route on return, if one exists and was asked for.
    pub(crate) route: &'a mut Vec<M>,
}

/// The fewest steps, `None` for a board proved unsolvable, or why the search stopped.
pub(crate) type Found = Result<Option<u32>, Stop>;

/// The same for several states, under no cap.
pub(crate) type Distances = Result<Vec<Option<u32>>, Stop>;

/// The tuned search.
pub(crate) trait Search: Rules {
    /// Memory that one thread reuses from board to board.
    type Scratch: Default + Send;

    /// A hint for scheduling: roughly the work that this board may take, in cells. It may change
    /// whenever a search is tuned, so no output may depend on it.
    fn weight(&self) -> usize;

    /// Fills in [`Answers::steps`](crate::Answers::steps) for some of the leading boards, if they
    /// are quicker to solve together than one by one, and returns their number. It writes no
    /// routes, so at [`Detail::Route`] it must return 0. There is at least one board.
    #[inline(always)]
    fn solve_in_bulk<V: Vector>(_: V, _boards: &[Self], _: Detail, _steps: &mut [i32]) -> usize {
        0
    }

    /// The result and the route must not depend on `vector` or on what `scratch` holds.
    fn search<V: Vector>(
        &self,
        vector: V,
        scratch: &mut Self::Scratch,
        query: Query<Self::Move>,
    ) -> Found;

    /// The fewest moves to the goal from each of the states that one state leads to.
    fn distances(&self, states: &[Self::State], budget: &mut Budget) -> Distances {
        let visit = |state, queue: &mut Queue<Self>| {
            queue.push_successors(state);
            self.is_goal(state)
        };
        let distance = |&start| budget.temporarily(|budget| explore(self, start, budget, visit));
        states.iter().map(distance).collect()
    }
}
