//! Runs the tuned searches: picks the kernels, keeps the scratch memory, and checks the routes.

use crate::budget::{Budget, Limits, Stop};
use crate::instance::{Listed, Scratches};
use crate::puzzle::{Detail, Found, Query};
use crate::vector::{Kernels, Vector};
use crate::{Answers, Batch, Failure, Instance, Judge, Route, route};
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
            let mut result = Err(Stop::Fault);
            self.search_each(judge, boards, detail, limits, |found, moves| {
                result = found.map(|steps| {
                    let has_route = steps.is_some() && detail == Detail::Route;
                    Solution { steps, route: has_route.then(|| P::into_route(moves.to_vec())) }
                });
            });
            result.map_err(|stop| stop.into_failure(limits))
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
        let mut slots = steps.iter_mut();
        with_puzzle!(batch.judge.kind, P => {
            let boards = &P::all_of(&batch.boards)[positions];
            self.search_each(batch.judge, boards, detail, limits, #[inline(always)] |found, moves| {
                let code = match found {
                    Ok(steps) => steps.map_or(Answers::UNSOLVABLE, |steps| steps as i32),
                    Err(stop) => {
                        failures.push(stop.into_failure(limits));
                        Answers::FAILED
                    }
                };
                if detail == Detail::Route && code >= 0 {
                    route::write::<P>(moves, routes);
                    routes.push('\n');
                }
                if let Some(slot) = slots.next() {
                    *slot = code;
                }
            })
        });
        answers
    }

    /// Reports once for each board, in order. A panic fails only the board that caused it.
    fn search_each<P: Listed>(
        &mut self,
        judge: Judge,
        boards: &[P],
        detail: Detail,
        limits: Limits,
        mut report: impl FnMut(Found, &[P::Move]),
    ) {
        let (mut rest, cap) = (boards.iter(), judge.cap());
        let scratch = P::scratch(&mut self.scratches);
        while catch_unwind(AssertUnwindSafe(|| {
            with_vector!(self.kernels, vector => {
                search_all(vector, &mut rest, scratch, detail, cap, limits, &mut report)
            })
        }))
        .is_err()
        {
            *scratch = Default::default();
            report(Err(Stop::Fault), &[]);
        }
    }
}

#[inline(always)]
fn search_all<P: Listed, V: Vector>(
    vector: V,
    boards: &mut std::slice::Iter<P>,
    scratch: &mut P::Scratch,
    detail: Detail,
    cap: u32,
    limits: Limits,
    report: &mut impl FnMut(Found, &[P::Move]),
) {
    let mut moves = Vec::new();
    for board in boards {
        let mut budget = Budget::new(limits);
        moves.clear();
        let query = Query { detail, cap, budget: &mut budget, route: &mut moves };
        let mut found = board.search(vector, scratch, query);
        if detail == Detail::Route
            && let Ok(Some(steps)) = found
            && !(moves.len() == steps as usize && route::solves(board, &moves))
        {
            found = Err(Stop::Fault);
        }
        if budget.taken() > KEPT_SCRATCH {
            *scratch = Default::default();
        }
        report(found, &moves);
    }
}
