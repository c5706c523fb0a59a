//! Reachability and shortest paths in a directed acyclic graph: every move goes right or down.
//!
//! ```text
//! 2 . 1 2      Each cell has at most two moves, both as long as its number.
//! . . 0 .      This board is solved by R R D D: 2 right, 1 right, 2 down, 1 down.
//! 3 . . 1
//! . . . G
//! ```
//!
//! | Module | Method | Used for |
//! |---|---|---|
//! | [`tiny`] | dynamic programming, without a branch | 2x2 and 3x3, unless a route is wanted |
//! | [`depth_first`] | depth-first search | the judge's yes or no |
//! | [`bit_parallel`] | breadth-first search on bit sets | the fewest moves, if jumps are short |
//! | [`breadth_first`] | breadth-first search with a queue | the fewest moves on other boards |

mod bit_parallel;
mod breadth_first;
mod depth_first;
mod tiny;

use super::{Board, Cells, Move};
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search};

/// On a smaller board, a queue is done before the bit sets are built.
const LEAST_BIT_PARALLEL_SIDE: usize = 24;

#[derive(Default)]
pub(crate) struct Scratch {
    depth_first: depth_first::Scratch,
    breadth_first: breadth_first::Scratch,
    bit_parallel: bit_parallel::Scratch,
}

impl Search for Board {
    type Scratch = Scratch;

    #[inline]
    fn weight(&self) -> usize {
        self.len() * self.len()
    }

    #[inline(always)]
    fn solve_tiny_boards(boards: &[Self], detail: Detail, steps: &mut [i32]) -> usize {
        match detail {
            Detail::Answer => tiny::decide_all(boards, steps),
            Detail::Steps => tiny::count_all(boards, steps),
            Detail::Route => 0,
        }
    }

    #[inline(always)]
    fn search<V: Vector>(&self, vector: V, scratch: &mut Scratch, query: Query<Move>) -> Found {
        match &self.0 {
            Cells::Narrow(square) => {
                if query.detail != Detail::Answer
                    && square.side >= LEAST_BIT_PARALLEL_SIDE
                    && let Some(longest) = bit_parallel::longest_jump(square)
                {
                    let scratch = &mut scratch.bit_parallel;
                    return vector.enter(
                        #[inline(always)]
                        || bit_parallel::fewest_moves(vector, square, longest, scratch, query),
                    );
                }
                search(&square.jumps, square.side, scratch, query)
            }
            Cells::Wide(square) => search(&square.jumps, square.side, scratch, query),
            Cells::Two(jumps) => {
                let [a, b, c, ..] = jumps.to_le_bytes();
                search(&[a, b, 0, c, 0, 0], 2, scratch, query)
            }
            Cells::Three(jumps) => {
                let [a, b, c, d, e, f, g, h] = jumps.to_le_bytes();
                search(&[a, b, c, 0, d, e, f, 0, g, h, 0, 0], 3, scratch, query)
            }
        }
    }
}

/// `jumps` has rows of `side + 1` cells.
#[inline(never)]
fn search<T: Copy + Into<u32>>(
    jumps: &[T],
    side: usize,
    scratch: &mut Scratch,
    query: Query<Move>,
) -> Found {
    if query.detail != Detail::Answer {
        return breadth_first::fewest_moves(jumps, side, &mut scratch.breadth_first, query);
    }
    let is_solvable =
        depth_first::is_solvable(jumps, side, &mut scratch.depth_first, query.budget)?;
    Ok(if is_solvable { Some(0) } else { None })
}
