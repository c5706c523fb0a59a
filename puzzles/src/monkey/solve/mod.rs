//! Tries the cheap ways first. Each is exact when it answers, and gives up early on a board that
//! does not suit it. They count work, never time, so a board always takes the same way.
//!
//! | Way | Suits |
//! |---|---|
//! | [`wave`] | small boards |
//! | [`flood`] | boards with no route |
//! | [`sweep`] | routes that seldom turn back |
//! | [`labels`] | corridors, where a cell is seldom worth a second visit |
//! | [`prices`] | mazes, and whatever is left |

mod flat;
mod flood;
mod labels;
mod prices;
mod sweep;
mod wave;

use super::{Board, Move};
use crate::budget::Stop;
use crate::puzzle::{Found, Query, Search};
use crate::vector::Vector;

/// Boards up to this many cells start with the wave.
const SMALL_CELLS: usize = 1600;

#[derive(Default)]
pub(crate) struct Scratch {
    wave: wave::Scratch,
    flood: flood::Scratch,
    sweep: sweep::Scratch,
    labels: labels::Scratch,
    prices: prices::Scratch,
}

/// What one way of searching came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Attempt {
    Settled(Option<u32>),
    GaveUp,
}

type Tried = Result<Attempt, Stop>;

impl Search for Board {
    type Scratch = Scratch;

    #[inline]
    fn weight(&self) -> usize {
        self.free.rows() * self.free.columns()
    }

    #[inline(always)]
    fn search<V: Vector>(&self, vector: V, scratch: &mut Scratch, mut query: Query<Move>) -> Found {
        let (rows, columns) = (self.free.rows(), self.free.columns());
        if !self.free.get(rows - 1, columns - 1) {
            return Ok(None);
        }
        if rows * columns <= SMALL_CELLS
            && let Attempt::Settled(steps) =
                wave::search(vector, self, &mut scratch.wave, &mut query)?
        {
            return Ok(steps);
        }
        vector.enter(
            #[inline(always)]
            || search_further(vector, self, scratch, &mut query),
        )
    }
}

#[inline(always)]
fn search_further<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Found {
    if board.weight() > SMALL_CELLS {
        if flood::refutes(board, &mut scratch.flood, query.budget)? {
            return Ok(None);
        }
        if let Attempt::Settled(steps) = sweep::search(vector, board, &mut scratch.sweep, query)? {
            return Ok(steps);
        }
    }
    match labels::search_while_thin(board, &mut scratch.labels, query)? {
        Attempt::Settled(steps) => Ok(steps),
        Attempt::GaveUp => prices::search(board, &mut scratch.prices, &mut scratch.labels, query),
    }
}

impl Board {
    /// The length of a route of steps alone on an empty board.
    #[inline(always)]
    fn distance(&self) -> usize {
        self.free.rows() + self.free.columns() - 2
    }

    /// K, less the jumps that no shortest route could use, since it visits no cell twice.
    #[inline(always)]
    fn useful_jumps(&self) -> usize {
        (self.most_jumps as usize).min(self.weight() - 1)
    }
}
