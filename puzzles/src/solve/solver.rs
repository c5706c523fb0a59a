//! Runs the tuned searches: picks the kernels, keeps the scratch memory, and checks the routes.

use super::answers::Answers;
use crate::base::budget::{Budget, Limits, Stop};
use crate::base::failure::Failure;
use crate::base::vector::{Kernels, Vector};
use crate::registry::batch::Batch;
use crate::registry::instance::{Instance, Listed, Route, Scratches};
use crate::registry::judge::Judge;
use crate::spec::route;
use crate::spec::rules::Rules;
use crate::spec::search::{Detail, Query};
use std::fmt;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// After a search that took more bytes than this, scratch memory is freed instead of kept.
const KEPT_SCRATCH: usize = 96 << 20;

/// The result of a search that ran to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The fewest steps, or `None` if the board is unsolvable under the judge's rules.
    pub steps: Option<u32>,
    /// One shortest route, if there is one and it was asked for.
    pub route: Option<Route>,
}

/// An exact solver for every puzzle. It reuses its memory, so keep one for each thread.
///
/// ```
/// use puzzled_puzzles::{Detail, Judge, Limits, Solver};
///
/// let judge: Judge = "monkey".parse()?;
/// let board = judge.read(b"1\n3 2\n0 1 1\n1 1 0\n")?;
/// let solution = Solver::new().solve(judge, &board, Detail::Route, Limits::default())?;
/// assert_eq!(solution.steps, Some(1));
/// assert_eq!(solution.route.unwrap().to_string(), "RRD");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Solver {
    kernels: Kernels,
    scratches: Scratches,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("kernels", &self.kernels).finish_non_exhaustive()
    }
}

impl Solver {
    /// A solver on the best kernels for this processor.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver on the given kernels. Results and routes are the same on all of them.
    pub fn with_kernels(kernels: Kernels) -> Self {
        Self { kernels, scratches: Scratches::default() }
    }

    /// Solves one board under the rules of `judge`. A board with no solution is not an error.
    ///
    /// # Errors
    ///
    /// - [`Invalid`](crate::FailureCode::Invalid) if the board does not suit the judge, as when it
    ///   is of another puzzle.
    /// - [`OutOfMemory`](crate::FailureCode::OutOfMemory) if the limits or the system refuse the
    ///   memory that the search needs.
    /// - [`OutOfTime`](crate::FailureCode::OutOfTime) if the supervisor stops the search.
    /// - [`Internal`](crate::FailureCode::Internal) if the search panics or its route is wrong.
    pub fn solve(
        &mut self,
        judge: Judge,
        instance: &Instance,
        detail: Detail,
        limits: Limits,
    ) -> Result<Solution, Failure> {
        with_puzzle!(judge.kind, P => {
            let boards = std::slice::from_ref(judge.board::<P>(instance)?);
            let mut steps = [0];
            let mut route = Ok(None);
            let job = Job { boards, detail, cap: judge.cap(), limits };
            self.run(job, &mut steps, &mut |result| {
                route = match result {
                    Ok(moves) => {
                        let mut copy = Vec::new();
                        copy.try_reserve_exact(moves.len())?;
                        copy.extend_from_slice(moves);
                        Ok(Some(P::into_route(copy)))
                    }
                    Err(failure) => Err(failure),
                };
                Ok(())
            });
            Ok(Solution { route: route?, steps: steps[0].try_into().ok() })
        })
    }

    /// Solves the boards of `batch` at `positions`. A board that fails, for the reasons that
    /// [`Self::solve`] lists, does not affect the others.
    ///
    /// # Panics
    ///
    /// If `positions` is not within the batch.
    pub fn solve_batch(
        &mut self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
        limits: Limits,
    ) -> Answers {
        let mut answers = Answers { steps: vec![0; positions.len()], ..Answers::default() };
        let Answers { steps, routes, failures } = &mut answers;
        with_puzzle!(batch.judge.kind, P => {
            let boards = &P::all_of(&batch.boards)[positions];
            let job = Job { boards, detail, cap: batch.judge.cap(), limits };
            self.run(job, steps, &mut |result| {
                match result {
                    Ok(moves) => {
                        routes.try_reserve(route::MOST_BYTES_PER_MOVE * moves.len() + 1)?;
                        route::write::<P>(moves, routes);
                        routes.push('\n');
                    }
                    Err(failure) => failures.push(failure),
                }
                Ok(())
            });
        });
        answers
    }

    /// Fills `steps` as in [`Answers::steps`]. A panic fails only the board that caused it.
    fn run<P: Listed>(&mut self, job: Job<P>, steps: &mut [i32], output: &mut Output<P>) {
        let scratch = P::scratch(&mut self.scratches);
        let mut current = 0;
        while catch_unwind(AssertUnwindSafe(|| {
            with_vector!(self.kernels, vector => {
                job.search_from(&mut current, vector, scratch, steps, output);
            });
        }))
        .is_err()
        {
            *scratch = Default::default();
            steps[current] = Answers::FAILED;
            _ = output(Err(Stop::Fault.into_failure(job.limits)));
            current += 1;
        }
    }
}

/// Takes each route that was asked for and each failure, in order. It fails only if it has no
/// memory for a route.
type Output<'a, P> = dyn FnMut(Result<&[<P as Rules>::Move], Failure>) -> Result<(), Stop> + 'a;

struct Job<'a, P> {
    boards: &'a [P],
    detail: Detail,
    cap: u32,
    limits: Limits<'a>,
}

impl<P: Listed> Job<'_, P> {
    /// Searches the boards from `current` on, keeping it at the one being searched.
    #[inline(always)]
    fn search_from<V: Vector>(
        &self,
        current: &mut usize,
        vector: V,
        scratch: &mut P::Scratch,
        steps: &mut [i32],
        output: &mut Output<P>,
    ) {
        let Self { boards, detail, cap, limits } = *self;
        let code = |steps: Option<u32>| steps.map_or(Answers::UNSOLVABLE, |steps| steps as i32);
        let mut moves = Vec::new();
        while let Some(board) = boards.get(*current) {
            let solved =
                P::solve_in_bulk(vector, &boards[*current..], detail, &mut steps[*current..]);
            if solved > 0 {
                *current += solved;
                continue;
            }
            let mut budget = Budget::new(limits);
            moves.clear();
            let query = Query { detail, cap, budget: &mut budget, route: &mut moves };
            let mut found = board.search(vector, scratch, query);
            if let (Detail::Route, Ok(Some(steps))) = (detail, found) {
                if moves.len() == steps as usize && route::solves(board, &moves) {
                    found = output(Ok(&moves)).and(found);
                } else {
                    found = Err(Stop::Fault);
                }
            }
            steps[*current] = found.map(code).unwrap_or_else(|stop| {
                _ = output(Err(stop.into_failure(limits)));
                Answers::FAILED
            });
            if budget.taken() > KEPT_SCRATCH || found == Err(Stop::SystemMemory) {
                *scratch = Default::default();
            }
            *current += 1;
        }
    }
}
