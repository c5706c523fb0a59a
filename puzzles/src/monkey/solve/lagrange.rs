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
use super::dijkstra::{Dijkstra, RelaxedSolution};
use super::labels::{Allowance, LabelSearch};
use super::padded::Padded;
use super::penalty::{OPEN_GROUND_PENALTY, PenaltySearch};
use super::repair::fit_to_jump_limit;
use crate::base::budget::{Budget, Stop};
use crate::base::buffer::Buffer;
use crate::monkey::{Board, Move};
use crate::spec::rules::Rules;
use crate::spec::search::Query;

/// The costs to the goal at one penalty.
#[derive(Default)]
struct CostsToGo {
    costs: Buffer<u32>,
    penalty: i64,
    /// The least that a cell costs if Dijkstra's search did not reach it. Zero if `costs` is not
    /// in use, which makes every bound zero.
    cap: u32,
}

impl CostsToGo {
    /// A lower bound on the moves to the goal from a cell with this cost.
    #[inline(always)]
    fn least_moves(&self, cost: u32, jumps_left: u32) -> i64 {
        i64::from(cost.min(self.cap)) - self.penalty * i64::from(jumps_left)
    }
}

/// The state of the method, whose memory is reused from board to board. The best route so far is in
/// the query.
#[derive(Default)]
pub(super) struct Relaxation {
    dijkstra: Dijkstra,
    pub(super) penalties: PenaltySearch,
    /// The costs at the best penalty so far that is too low, and too high. The first bounds the
    /// labels that have saved too many jumps, and the second those that have used too many.
    bounds: [CostsToGo; 2],
    spare_costs: Buffer<u32>,
    routes: [Vec<Move>; 2],
    /// The jumps on the routes of the second bound.
    jumps_to_go: Buffer<u32>,
    /// No route has fewer moves.
    lower: i64,
    /// The moves of the best route so far.
    upper: Option<i64>,
    /// A route of at most this many moves is known to exist, though it has not been traced.
    promised: i64,
}

impl Relaxation {
    /// Takes the memory for a new board, and forgets all bounds.
    pub(super) fn begin(&mut self, board: &Board, budget: &mut Budget) -> Result<(), Stop> {
        let [low, high] = &mut self.bounds;
        for store in [&mut low.costs, &mut high.costs, &mut self.spare_costs, &mut self.jumps_to_go]
        {
            budget.buffer(store, Padded::of(board).len)?;
        }
        (low.penalty, low.cap, high.penalty, high.cap) = (0, 0, 0, 0);
        (self.lower, self.upper, self.promised) = (0, None, board.cell_count() as i64);
        self.penalties = PenaltySearch::new(board);
        self.dijkstra.begin(board, budget)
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
            // After a penalty that is nearly right, a short label search often saves the next one.
            let jumps = board.useful_jumps() as i64;
            let is_nearly_right = (solution.jumps - jumps).abs() <= 1 + jumps / 4
                && !self.penalties.is_winding(solution);
            if is_nearly_right && self.penalties.next.is_some() {
                self.close_gap(board, labels, solution.visited / 3, query)?;
            }
        }
        self.close_gap(board, labels, most_labels, query)?;
        let moves = self.upper.map(|moves| moves as u32);
        Ok(if self.has_gap(board) { Attempt::GaveUp } else { Attempt::Answered(moves) })
    }

    /// The most moves of a route worth finding: it improves on the best so far, is no longer than
    /// one that is known to exist, and visits no cell twice.
    fn most_moves(&self, board: &Board) -> i64 {
        self.upper.unwrap_or(board.cell_count() as i64).min(self.promised + 1) - 1
    }

    fn has_gap(&self, board: &Board) -> bool {
        self.lower <= self.most_moves(board)
    }

    fn raise_lower(&mut self, board: &Board, moves: i64) {
        // Every move changes the cell's colour, so all routes have the parity of the distance.
        let parity = (moves ^ board.distance() as i64) & 1;
        self.lower = self.lower.max(moves + parity);
    }

    /// Solves the relaxed problem and updates both bounds. `None` means that no better route
    /// exists.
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
            let costs = &self.spare_costs[..Padded::of(board).len];
            let [route, repaired] = &mut self.routes;
            let most_jumps = jumps.max(solution.jumps) as u32;
            self.dijkstra.write_route(Padded::of(board), solution, costs, most_jumps, route)?;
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
        most_labels: usize,
        query: &mut Query<Move>,
    ) -> Result<(), Stop> {
        let first_slack = 2 + self.bounds[0].penalty.max(self.bounds[1].penalty.min(64)) / 8;
        let mut allowance = Allowance { labels: most_labels, ..Allowance::UNLIMITED };
        let (area, mut slack) = (board.cell_count() as i64, 0);
        while self.has_gap(board) && allowance.labels > 0 {
            let limit = (self.lower + slack).min(self.most_moves(board));
            // The fewest moves that a dropped label could have finished in.
            let (mut least_dropped, labels_before) = (area, allowance.labels);
            let Self { bounds: [low, high], jumps_to_go, promised, .. } = self;
            let (low_costs, high_costs, jumps_to_go) = (&*low.costs, &*high.costs, &**jumps_to_go);
            // An attribute needs the closure to be an argument.
            let mut is_within_limit = std::convert::identity(
                #[inline(always)]
                |cell: usize, moves: u32, jumps_left: u32| {
                    let high_cost = high_costs[cell];
                    let to_go = low.least_moves(low_costs[cell], jumps_left);
                    let to_go = to_go.max(high.least_moves(high_cost, jumps_left));
                    let total = i64::from(moves) + to_go.max(0);
                    if total > limit {
                        least_dropped = least_dropped.min(total);
                        // The label may still finish along the route of the higher penalty.
                        if high_cost < high.cap && jumps_to_go[cell] <= jumps_left {
                            let finish = high.least_moves(high_cost, jumps_to_go[cell]);
                            *promised = (i64::from(moves) + finish).min(*promised);
                        }
                    }
                    total <= limit
                },
            );
            labels.restart(query.budget);
            let attempt = labels.resume(board, &mut allowance, &mut is_within_limit, query)?;
            match attempt {
                Attempt::Answered(Some(moves)) => {
                    (self.lower, self.upper) = (moves.into(), Some(moves.into()))
                }
                Attempt::Answered(None) => self.raise_lower(board, least_dropped),
                Attempt::GaveUp => break,
            }
            // Where the bounds prune little, a higher limit costs little more.
            let expanded = labels_before - allowance.labels;
            let prunes_little = expanded > board.cell_count() * (board.useful_jumps() + 1) / 32;
            slack = if prunes_little { area } else { 2 * slack + first_slack };
        }
        Ok(())
    }
}
