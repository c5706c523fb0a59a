//! Lagrangian relaxation: replaces the limit on jumps by a penalty for each.
//!
//! Let jumps be unlimited and cost `1 + p`. One run of [`Dijkstra`] gives each cell its cheapest
//! cost `c` to the goal. A route from that cell with `k` jumps left takes at least `c - p * k`
//! moves, whatever `p` is. Near the penalty at which the cheapest route has K jumps, this lower
//! bound is nearly tight.
//!
//! ```text
//!   +--> choose a penalty --> Dijkstra --> lower bound; its route, repaired, is an upper bound
//!   |                                         |                    |
//!   +------------- a better penalty is left --+   the bounds meet: done
//!                                             |
//!                  label search, without the labels whose lower bound is too high
//! ```
//!
//! A label with enough jumps left to finish along a relaxed route lowers the upper bound too.

use super::attempt::Attempt;
use super::dijkstra::{self, Dijkstra, RelaxedSolution};
use super::labels::{LabelSearch, Pruner};
use super::padded::Padded;
use super::penalty::{OPEN_GROUND_PENALTY, PenaltySearch};
use super::repair::fit_to_jump_limit;
use crate::base::budget::{Budget, Stop};
use crate::monkey::{Board, Move};
use crate::spec::search::Query;

#[derive(Default)]
pub(super) struct Scratch {
    dijkstra: dijkstra::Scratch,
    costs: [Vec<u32>; 3],
    jumps_to_go: Vec<u32>,
    routes: [Vec<Move>; 2],
}

/// The costs to the goal at one penalty.
struct CostsToGo<'a> {
    costs: &'a mut [u32],
    penalty: i64,
    /// The least that a cell costs if Dijkstra's search did not reach it. Zero if `costs` is not
    /// in use, which makes every bound zero.
    cap: u32,
}

impl CostsToGo<'_> {
    /// A lower bound on the moves from `cell` to the goal.
    fn least_moves(&self, cell: usize, jumps_left: u32) -> i64 {
        i64::from(self.costs[cell].min(self.cap)) - self.penalty * i64::from(jumps_left)
    }
}

/// The state of the method. The best route so far is in the query.
pub(super) struct Relaxation<'a> {
    dijkstra: Dijkstra<'a>,
    penalties: PenaltySearch,
    /// The costs at the best penalty so far that is too low, and too high. The first bounds the
    /// labels that have saved too many jumps, and the second those that have used too many.
    bounds: [CostsToGo<'a>; 2],
    spare_costs: &'a mut [u32],
    routes: &'a mut [Vec<Move>; 2],
    /// The jumps on the routes of the second bound.
    jumps_to_go: &'a mut [u32],
    /// No route has fewer moves.
    lower: i64,
    /// The moves of the best route so far.
    upper: Option<i64>,
    /// A route of at most this many moves is known to exist, though it has not been traced.
    promised: i64,
}

impl<'a> Relaxation<'a> {
    pub(super) fn new(
        board: &Board,
        scratch: &'a mut Scratch,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let len = Padded::of(board).len;
        let [low, high, spare] = &mut scratch.costs;
        let unused = |costs| CostsToGo { costs, penalty: 0, cap: 0 };
        Ok(Self {
            dijkstra: Dijkstra::new(board, &mut scratch.dijkstra, budget)?,
            penalties: PenaltySearch::new(board),
            bounds: [unused(budget.buffer(low, len)?), unused(budget.buffer(high, len)?)],
            spare_costs: budget.buffer(spare, len)?,
            jumps_to_go: budget.buffer(&mut scratch.jumps_to_go, len)?,
            routes: &mut scratch.routes,
            lower: 0,
            promised: board.area() as i64,
            upper: None,
        })
    }

    /// Looks for the best penalty afresh, on a board that has lost cells but none of its routes.
    pub(super) fn restart_penalties(&mut self, board: &Board) {
        self.penalties = PenaltySearch::new(board);
    }

    /// Goes on until the bounds meet, or the label search has expanded `most_labels`.
    pub(super) fn resume(
        &mut self,
        board: &Board,
        labels: &mut LabelSearch,
        most_labels: usize,
        query: &mut Query<Move>,
    ) -> Result<Attempt, Stop> {
        while self.has_gap(board)
            && let Some(penalty) = self.penalties.next
        {
            let Some(solution) = self.relax(board, penalty, query)? else { break };
            self.penalties.record(solution);
        }
        self.close_gap(board, labels, most_labels, query)?;
        if self.has_gap(board) {
            return Ok(Attempt::GaveUp);
        }
        Ok(Attempt::Answered(self.upper.map(|moves| moves as u32)))
    }

    /// The most moves of a route worth finding: it improves on the best so far, is no longer than
    /// one that is known to exist, and visits no cell twice.
    fn most_moves(&self, board: &Board) -> i64 {
        self.upper.unwrap_or(board.area() as i64).min(self.promised + 1) - 1
    }

    fn has_gap(&self, board: &Board) -> bool {
        self.lower <= self.most_moves(board)
    }

    fn raise_lower(&mut self, board: &Board, moves: i64) {
        // Every move changes the cell's colour, so all routes have the parity of the distance.
        let parity = (moves ^ board.distance() as i64) & 1;
        self.lower = self.lower.max(moves + parity);
    }

    /// Solves the relaxed problem and updates both bounds. `None` means that no better route exists.
    fn relax(
        &mut self,
        board: &Board,
        penalty: i64,
        query: &mut Query<Move>,
    ) -> Result<Option<RelaxedSolution>, Stop> {
        let jumps = board.useful_jumps() as i64;
        let most_moves = self.most_moves(board);
        let most_cost = (most_moves + penalty * jumps) as u32;
        let costs = &mut *self.spare_costs;
        let found = self.dijkstra.search(board, penalty as u32, most_cost, costs, query.budget)?;
        let Some(solution) = found else {
            self.raise_lower(board, most_moves + 1);
            return Ok(None);
        };
        self.raise_lower(board, solution.cost - penalty * jumps);
        // At a low penalty, most jumps have free cells beside them and can be walked instead.
        let may_fit = solution.jumps <= jumps || penalty <= OPEN_GROUND_PENALTY;
        // A route that avoids all the jumps that it can is long to trace, and a poor bound.
        let is_poor = penalty == self.penalties.highest && solution.moves() > self.lower;
        if may_fit && !is_poor {
            let costs = &*self.spare_costs;
            let [route, repaired] = &mut *self.routes;
            self.dijkstra.write_route(solution, costs, jumps.max(solution.jumps) as u32, route)?;
            if fit_to_jump_limit(board, route, repaired)? && repaired.len() as i64 <= most_moves {
                self.upper = Some(repaired.len() as i64);
                std::mem::swap(query.route, repaired);
            }
        }
        if solution.jumps <= jumps {
            std::mem::swap(&mut self.dijkstra.jumps, &mut self.jumps_to_go);
        }
        let bound = &mut self.bounds[usize::from(solution.jumps <= jumps)];
        std::mem::swap(&mut bound.costs, &mut self.spare_costs);
        bound.penalty = penalty;
        bound.cap = solution.cost as u32 + 1;
        Ok(Some(solution))
    }

    /// Iterative deepening: searches for a route of at most the lower bound, and then of more and
    /// more moves, until it finds one or has expanded `most_labels`.
    fn close_gap(
        &mut self,
        board: &Board,
        labels: &mut LabelSearch,
        mut most_labels: usize,
        query: &mut Query<Move>,
    ) -> Result<(), Stop> {
        let first_slack = 2 + self.bounds[0].penalty.max(self.bounds[1].penalty.min(64)) / 8;
        let mut slack = 0;
        while self.has_gap(board) && most_labels > 0 {
            let mut pruner = WithinLimit {
                bounds: &self.bounds,
                jumps_to_go: self.jumps_to_go,
                promised: self.promised,
                limit: (self.lower + slack).min(self.most_moves(board)),
                least_dropped: board.area() as i64,
                labels_left: most_labels,
            };
            labels.restart(query.budget);
            let attempt = labels.resume(board, &mut pruner, query)?;
            let WithinLimit { least_dropped, labels_left, promised, .. } = pruner;
            self.promised = promised;
            match attempt {
                Attempt::Answered(Some(moves)) => {
                    self.lower = moves.into();
                    self.upper = Some(moves.into());
                }
                Attempt::Answered(None) => self.raise_lower(board, least_dropped),
                Attempt::GaveUp => break,
            }
            // Where the bounds prune little, a higher limit costs little more.
            let prunes_little =
                most_labels - labels_left > board.area() * (board.useful_jumps() + 1) / 32;
            slack = if prunes_little { board.area() as i64 } else { 2 * slack + first_slack };
            most_labels = labels_left;
        }
        Ok(())
    }
}

/// Keeps the labels that could still finish within `limit` moves.
struct WithinLimit<'a> {
    bounds: &'a [CostsToGo<'a>; 2],
    jumps_to_go: &'a [u32],
    limit: i64,
    promised: i64,
    /// The fewest moves that a dropped label could have finished in.
    least_dropped: i64,
    labels_left: usize,
}

impl Pruner for WithinLimit<'_> {
    fn keeps(&mut self, cell: usize, moves: u32, jumps_left: u32) -> bool {
        let [low, high] = self.bounds;
        let to_go = low.least_moves(cell, jumps_left).max(high.least_moves(cell, jumps_left));
        let total = i64::from(moves) + to_go.max(0);
        if total > self.limit {
            self.least_dropped = self.least_dropped.min(total);
            // The label may still finish along the route of the higher penalty.
            if high.costs[cell] < high.cap && self.jumps_to_go[cell] <= jumps_left {
                let finish = i64::from(moves) + high.least_moves(cell, self.jumps_to_go[cell]);
                self.promised = self.promised.min(finish);
            }
        }
        total <= self.limit
    }

    fn gives_up(&mut self, labels: usize) -> bool {
        self.labels_left = self.labels_left.saturating_sub(labels);
        self.labels_left == 0
    }
}
