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

mod costs;
mod flat;
mod flood;
mod labels;
mod prices;
mod sweep;
#[cfg(test)]
mod tests;
mod wave;

use super::{Board, Move};
use crate::budget::Stop;
use crate::puzzle::{Detail, Found, Query, Search};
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

enum Way {
    Wave,
    Flood,
    Sweep,
    Labels,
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
        let is_narrow = self.is_mostly_corridors();
        if rows * columns <= SMALL_CELLS
            && !is_narrow
            && let Attempt::Settled(steps) =
                wave::search(vector, self, &mut scratch.wave, &mut query)?
        {
            return Ok(steps);
        }
        vector.enter(
            #[inline(always)]
            || search_further(vector, self, is_narrow, scratch, &mut query),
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
fn search_further<V: Vector>(
    vector: V,
    board: &Board,
    is_narrow: bool,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Found {
    use Way::{Flood, Labels, Sweep, Wave};
    let ways: &[Way] = match (board.weight() <= SMALL_CELLS, is_narrow) {
        (true, true) => &[Labels, Wave],
        (true, false) => &[Labels],
        (false, true) => &[Labels, Sweep],
        (false, false) => &[Flood, Sweep, Labels],
    };
    for way in ways {
        let attempt = match way {
            Wave => wave::search(vector, board, &mut scratch.wave, query),
            Flood => flood::search(board, &mut scratch.flood, query.budget),
            Sweep => sweep::search(vector, board, &mut scratch.sweep, query),
            Labels => vector.enter(
                #[inline(always)]
                || labels::search_while_thin(board, &mut scratch.labels, query),
            ),
        };
        if let Attempt::Settled(steps) = attempt? {
            return Ok(steps);
        }
    }
    prices::search(board, scratch, query)
}

impl Board {
    /// Whether hardly any free cells form a 2x2 block. Fronts are then too thin for vectors.
    #[inline(always)]
    fn is_mostly_corridors(&self) -> bool {
        let (words, mut free, mut blocks) = (self.free.words(), 0, 0);
        for (upper, lower) in words.iter().zip(&words[self.free.words_per_row()..]) {
            free += upper.count_ones();
            blocks += (upper & lower & (upper & lower) >> 1).count_ones();
        }
        32 * blocks < free
    }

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
