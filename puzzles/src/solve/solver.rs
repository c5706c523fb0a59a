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
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// After a search larger than this, scratch memory is given back instead of kept.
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
#[derive(Default)]
pub struct Solver {
    kernels: Kernels,
    scratches: Scratches,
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

    /// Solves one board under the rules of `judge`.
    pub fn solve(
        &mut self,
        judge: Judge,
        instance: &Instance,
        detail: Detail,
        limits: Limits,
    ) -> Result<Solution, Failure> {
        with_puzzle!(judge.kind, P => {
            let boards = std::slice::from_ref(judge.board::<P>(instance)?);
            let (mut steps, mut route) = ([0], Ok(None));
            let job = Job { boards, detail, cap: judge.cap(), limits };
            self.run(job, &mut steps, &mut |extra| route = extra.map(|moves| Some(P::into_route(moves.to_vec()))));
            Ok(Solution { route: route?, steps: steps[0].try_into().ok() })
        })
    }

    /// Solves the boards of `batch` at `positions`.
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
            self.run(Job { boards, detail, cap: batch.judge.cap(), limits }, steps, &mut |extra| match extra {
                Ok(moves) => {
                    route::write::<P>(moves, routes);
                    routes.push('\n');
                }
                Err(failure) => failures.push(failure),
            });
        });
        answers
    }

    /// Fills `steps` as in [`Answers::steps`]. A panic fails only the board that caused it.
    fn run<P: Listed>(&mut self, job: Job<P>, steps: &mut [i32], extra: &mut Extra<P>) {
        let (scratch, mut current) = (P::scratch(&mut self.scratches), 0);
        while catch_unwind(AssertUnwindSafe(|| {
            with_vector!(self.kernels, vector => job.search_from(&mut current, vector, scratch, steps, extra))
        }))
        .is_err()
        {
            *scratch = Default::default();
            steps[current] = Answers::FAILED;
            extra(Err(Stop::Fault.into_failure(job.limits)));
            current += 1;
        }
    }
}

/// Takes each route that was asked for and each failure, in order.
type Extra<'a, P> = dyn FnMut(Result<&[<P as Rules>::Move], Failure>) + 'a;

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
        extra: &mut Extra<P>,
    ) {
        let Self { boards, detail, cap, limits } = *self;
        let code = |steps: Option<u32>| steps.map_or(Answers::UNSOLVABLE, |steps| steps as i32);
        let mut moves = Vec::new();
        loop {
            if detail == Detail::Answer {
                *current += P::answer_at_once(&boards[*current..], &mut steps[*current..]);
            }
            let Some(board) = boards.get(*current) else { return };
            let mut budget = Budget::new(limits);
            moves.clear();
            let query = Query { detail, cap, budget: &mut budget, route: &mut moves };
            let mut found = board.search(vector, scratch, query);
            if let (Detail::Route, Ok(Some(steps))) = (detail, found) {
                if moves.len() == steps as usize && route::solves(board, &moves) {
                    extra(Ok(&moves));
                } else {
                    found = Err(Stop::Fault);
                }
            }
            steps[*current] = found.map(code).unwrap_or_else(|stop| {
                extra(Err(stop.into_failure(limits)));
                Answers::FAILED
            });
            if budget.taken() > KEPT_SCRATCH {
                *scratch = Default::default();
            }
            *current += 1;
        }
    }
}
