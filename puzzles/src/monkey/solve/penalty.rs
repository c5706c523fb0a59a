//! Looks for the penalty at which the cheapest relaxed route has K jumps.
//!
//! The lower bound is a concave function of the penalty, and each relaxed solution gives a line
//! that touches it. Once one line rises and another falls, the next penalty is where they cross:
//! the cutting-plane method. Every penalty gives a valid bound, so this file affects only speed.
//!
//! ```text
//! bound        \ /  <- next penalty
//!               X
//!              /_\
//!             //  \\
//!   too many //    \\ too few jumps
//!           +------------- penalty
//! ```

use super::dijkstra::RelaxedSolution;
use crate::monkey::Board;
use crate::spec::rules::Rules;

/// The moves that a jump saves on open ground.
pub(super) const OPEN_GROUND_PENALTY: i64 = 2;
/// The bound seldom improves after this many penalties.
const MOST_TRIES: usize = 8;

#[derive(Default)]
pub(super) struct PenaltySearch {
    /// The penalty to try next, or `None` if no other is likely to give a better bound.
    pub(super) next: Option<i64>,
    jumps: i64,
    distance: i64,
    /// The penalty at which a route avoids every jump that it can.
    pub(super) highest: i64,
    /// The latest solutions with more than K jumps, and with at most K.
    too_many: Option<RelaxedSolution>,
    few_enough: Option<RelaxedSolution>,
    tries: usize,
}

impl PenaltySearch {
    pub(super) fn new(board: &Board) -> Self {
        let jumps = board.useful_jumps() as i64;
        let distance = board.distance() as i64;
        let area = board.cell_count() as i64;
        // No jump saves more moves than there are cells, and costs must fit 32 bits.
        let highest = area.min((i64::from(u32::MAX) - 2 * area) / (jumps + 2));
        let first = if jumps == 0 {
            highest
        } else if 3 * jumps > distance {
            0
        } else {
            // What one more jump saves in a maze falls with the square of their number.
            highest.min(OPEN_GROUND_PENALTY + 10 * distance / (jumps + 1).pow(2))
        };
        let next = Some(first);
        Self { next, jumps, distance, highest, too_many: None, few_enough: None, tries: 0 }
    }

    /// Whether the route is so long that it must wind to and fro. A few jumps then save very many
    /// moves and the rest very few, and no penalty in between is of use.
    pub(super) fn is_winding(&self, solution: RelaxedSolution) -> bool {
        solution.moves() > 4 * self.distance
    }

    /// Takes the solution at the penalty [`Self::next`], and chooses the one after.
    pub(super) fn record(&mut self, solution: RelaxedSolution) {
        let side =
            if solution.jumps > self.jumps { &mut self.too_many } else { &mut self.few_enough };
        let is_flat = side.replace(solution).is_some_and(|before| before.jumps == solution.jumps);
        self.tries += 1;
        let lowest = self.too_many.map_or(0, |known| known.penalty + 1);
        let highest = self.few_enough.map_or(self.highest, |known| known.penalty - 1);
        self.next = if lowest <= highest && self.tries < MOST_TRIES {
            self.estimate(solution, is_flat).map(|penalty| penalty.clamp(lowest, highest))
        } else {
            None
        };
    }

    /// `is_flat` tells that the last change of penalty did not change the number of jumps.
    fn estimate(&self, last: RelaxedSolution, is_flat: bool) -> Option<i64> {
        if let (Some(many), Some(few)) = (self.too_many, self.few_enough) {
            if many.cost_at(last.penalty) == few.cost_at(last.penalty) {
                return None;
            }
            return Some((few.moves() - many.moves()) / (many.jumps - few.jumps));
        }
        let ratio = (last.jumps + 1) as f64 / (self.jumps + 1) as f64;
        let scaled = ((last.penalty + 1) as f64 * ratio * ratio) as i64;
        let tries_extreme = self.is_winding(last) || is_flat || self.tries > 2;
        Some(if last.jumps > self.jumps {
            if tries_extreme { self.highest } else { scaled }
        } else if last.penalty <= OPEN_GROUND_PENALTY {
            0
        } else if tries_extreme {
            OPEN_GROUND_PENALTY
        } else {
            scaled.max(OPEN_GROUND_PENALTY)
        })
    }
}
