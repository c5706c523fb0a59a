//! Starts with a plain queue, and turns to other ways when its front is wide, as on a small, open
//! board it is at once. Each is exact when it answers, and gives up early on a board that does not
//! suit it. They count work, never time, so a board always takes the same way.
//!
//! | Way | Suits |
//! |---|---|
//! | [`labels`] | corridors, where a cell is seldom worth a second visit |
//! | [`wave`] | short routes |
//! | [`flood`] | boards with no route |
//! | [`sweep`] | routes that seldom turn back |
//! | [`prices`] | mazes, and whatever is left |

mod costs;
mod flat;
mod flood;
mod labels;
mod patience;
mod prices;
mod sweep;
#[cfg(test)]
mod tests;
mod wave;

use super::{Board, Move};
use crate::base::budget::Stop;
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search};
use patience::{WhileFew, WhileThin};

/// Up to this many cells, the wave is the quickest way to move a wide front.
const SMALL_CELLS: usize = 1600;
/// The most jumps left that a byte can count, beside 0 for an unreached cell.
const JUMPS_IN_A_BYTE: usize = 254;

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
        if rows.min(columns) == 1 {
            return Ok(search_line(self, query));
        }
        labels::begin(self, &mut scratch.labels, query.budget)?;
        if let Some(mut guide) = WhileThin::of(self)
            && let Attempt::Settled(steps) =
                labels::search(self, &mut scratch.labels, &mut guide, &mut query)?
        {
            return Ok(steps);
        }
        vector.enter(
            #[inline(always)]
            || search_wide(vector, self, scratch, &mut query),
        )
    }
}

/// No jump fits on a board of one row or one column.
fn search_line(board: &Board, query: Query<Move>) -> Option<u32> {
    let steps = (board.free.count_ones() == board.weight()).then_some(board.distance())?;
    if query.detail == Detail::Route {
        query.route.resize(steps, if board.free.rows() == 1 { Move::Right } else { Move::Down });
    }
    Some(steps as u32)
}

#[inline(always)]
fn search_wide<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Found {
    let mut attempt;
    if board.weight() <= SMALL_CELLS || (!sweep::suits(board) && wave::reaches_across(board)) {
        attempt = wave::search(vector, board, &mut scratch.wave, query)?;
    } else {
        attempt = flood::search(board, &mut scratch.flood, query.budget)?;
        if attempt == Attempt::GaveUp {
            attempt = sweep::search(vector, board, &mut scratch.sweep, query)?;
        }
    }
    if attempt == Attempt::GaveUp {
        attempt = match WhileFew::of(board) {
            Some(mut guide) => labels::search(board, &mut scratch.labels, &mut guide, query)?,
            None => {
                labels::search(board, &mut scratch.labels, &mut { WhileThin::TO_THE_END }, query)?
            }
        };
    }
    match attempt {
        Attempt::Settled(steps) => Ok(steps),
        Attempt::GaveUp => prices::search(board, scratch, query),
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
