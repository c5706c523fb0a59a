//! A resource-constrained shortest path problem: the fewest moves, with at most K jumps.
//!
//! No one method is quick on all boards, so there are five. Each is exact when it answers, and
//! [`strategy`] alone decides which to run and for how long.
//!
//! ```text
//! labels, while the front is thin
//!    |
//!    +-- small board --> wavefront --------+--> labels, resumed  (small board, or few jumps)
//!    |                                     |
//!    +-- large board --> flood --> sweep --+--> lagrange         (any other)
//! ```
//!
//! | Module | Method | Suits |
//! |---|---|---|
//! | [`labels`] | label-setting search with dominance | corridors, and few jumps |
//! | [`wavefront`] | Lee's algorithm, on vectors | short routes |
//! | [`flood`] | flood fill, 64 cells at a time | boards with no route |
//! | [`sweep`] | Hadlock's minimum-detour algorithm, on vectors | routes that seldom turn back |
//! | [`lagrange`] | Lagrangian relaxation | mazes, and whatever is left |

mod attempt;
mod dijkstra;
mod distances;
mod flood;
mod labels;
mod lagrange;
mod padded;
mod penalty;
mod repair;
mod strategy;
mod sweep;
#[cfg(test)]
mod tests;
mod wavefront;

pub(super) use flood::reached_cells;

use super::{Board, Move};
use crate::base::budget::Budget;
use crate::base::vector::Vector;
use crate::spec::rules::Rules;
use crate::spec::search::{Distances, Found, Query, Search};
use strategy::Scratch;

impl Search for Board {
    type Scratch = Scratch;

    #[inline]
    fn weight(&self) -> usize {
        self.cell_count()
    }

    #[inline(always)]
    fn search<V: Vector>(&self, vector: V, scratch: &mut Scratch, query: Query<Move>) -> Found {
        strategy::search(vector, self, scratch, query)
    }

    fn distances(&self, states: &[Self::State], budget: &mut Budget) -> Distances {
        distances::to_goal(self, states, budget)
    }
}

impl Board {
    /// The Manhattan distance from the start to the goal.
    fn distance(&self) -> usize {
        self.free.rows() + self.free.columns() - 2
    }

    /// K, less the jumps that no shortest route could use, since it visits no cell twice.
    fn useful_jumps(&self) -> usize {
        (self.most_jumps as usize).min(self.cell_count() - 1)
    }
}
