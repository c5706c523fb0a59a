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
//! | [`tiny`] | a table of every board | 2x2 and 3x3 |
//! | [`depth_first`] | depth-first search | the judge's yes or no |
//! | [`bit_parallel`] | breadth-first search on bit sets | the fewest moves, if jumps are short |
//! | [`breadth_first`] | breadth-first search with a queue | the fewest moves on other boards |

mod bit_parallel;
mod breadth_first;
mod depth_first;
mod tiny;

use super::{Board, Cells, Move, Square};
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search};
use depth_first::Jump;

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
    fn solve_in_bulk<V: Vector>(_: V, boards: &[Self], detail: Detail, steps: &mut [i32]) -> usize {
        if detail == Detail::Route || boards[0].len() > 3 {
            return 0;
        }
        tiny::count_moves(boards, steps)
    }

    #[inline(always)]
    fn search<V: Vector>(&self, vector: V, scratch: &mut Scratch, query: Query<Move>) -> Found {
        match &self.0 {
            Cells::Narrow(square) => search(vector, square, scratch, query),
            Cells::Wide(square) => search(vector, square, scratch, query),
            Cells::Two(_) | Cells::Three(_) => Ok(tiny::route(self).map(|moves| {
                query.route.extend(moves);
                query.route.len() as u32
            })),
        }
    }
}

#[inline(always)]
fn search<V: Vector, T: Jump>(
    vector: V,
    square: &Square<T>,
    scratch: &mut Scratch,
    query: Query<Move>,
) -> Found {
    let (jumps, side) = (&square.jumps[..], square.side);
    vector.enter(
        #[inline(always)]
        || {
            if query.detail == Detail::Answer {
                let scratch = &mut scratch.depth_first;
                Ok(depth_first::is_solvable(jumps, side, scratch, query.budget)?.then_some(0))
            } else if let Some(longest) = bit_parallel::longest_jump(square) {
                let scratch = &mut scratch.bit_parallel;
                if side <= 64 {
                    bit_parallel::fewest_moves::<V, 1>(vector, square, longest, scratch, query)
                } else {
                    bit_parallel::fewest_moves::<V, 2>(vector, square, longest, scratch, query)
                }
            } else {
                breadth_first::fewest_moves(jumps, side, &mut scratch.breadth_first, query)
            }
        },
    )
}
