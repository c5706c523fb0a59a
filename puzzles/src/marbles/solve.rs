//! Breadth-first search over the pairs of cells that the marbles can be on.
//!
//! Two tilts in a row along one axis end where the second alone would, so a shortest route changes
//! axis at every tilt, and a state has two moves instead of four. A tilt is two lookups in a table
//! of where a lone marble stops. If both would stop on one cell, the one behind stays a cell back:
//!
//! ```text
//! before          # . R . B . #
//! each alone      # . . . . * #      a tilt right
//! both            # . . . R B #
//! ```

use super::stops::{self, Stops};
use super::{Board, Floor, LONGEST_SIDE, Move, SMALL_SIDE};
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search};

const TILTS: [Move; 4] = [Move::Left, Move::Right, Move::Up, Move::Down];
/// With up to this many cells a side inside the border, the set of states takes 128 KiB instead of 32 MiB.
const MEDIUM_SIDE: usize = 32;
/// The states that are handled between two checks of the limits.
const CHUNK: usize = 512;

#[derive(Default)]
pub(crate) struct Scratch {
    queue: Vec<State>,
    /// A bit for each pair of cells of a large board. All zero between searches.
    seen: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
struct State {
    red: u16,
    blue: u16,
    /// Four times the index of the state before, plus the tilt from there.
    link: u32,
}

impl Search for Board {
    type Scratch = Scratch;

    #[inline]
    fn weight(&self) -> usize {
        // The states grow with the square of the cells, though few boards reach many of them.
        let cells = self.sides().0 * self.sides().1;
        cells + cells * cells / 128
    }

    #[inline(always)]
    fn search<V: Vector>(&self, _: V, scratch: &mut Scratch, mut query: Query<Move>) -> Found {
        const CELLS: usize = SMALL_SIDE * SMALL_SIDE;
        let floor = match self.floor {
            Floor::Small(floor) => floor,
            _ if usize::from(self.rows.max(self.columns)) <= MEDIUM_SIDE + 2 => {
                return search_large::<{ MEDIUM_SIDE * MEDIUM_SIDE }>(self, scratch, query);
            }
            _ => return search_large::<{ LONGEST_SIDE * LONGEST_SIDE }>(self, scratch, query),
        };
        let mut stops = [[0; CELLS]; 4];
        stops::small(floor, self.hole, &mut stops);
        search(self, &stops, &mut [0; CELLS * CELLS / 64], &mut scratch.queue, &mut 0, &mut query)
    }
}

#[inline(never)]
fn search_large<const CELLS: usize>(
    board: &Board,
    scratch: &mut Scratch,
    mut query: Query<Move>,
) -> Found {
    let mut stops = [[0; CELLS]; 4];
    stops::large(board, &mut stops);
    // Only the words that were used are cleared, so most pages of this set are never touched.
    let seen = query.budget.buffer(&mut scratch.seen, CELLS * CELLS / 64)?;
    let mut states = 0;
    let found = search(board, &stops, seen, &mut scratch.queue, &mut states, &mut query);
    for state in &scratch.queue[..states] {
        seen[(usize::from(state.red) * CELLS + usize::from(state.blue)) / 64] = 0;
    }
    found
}

/// `tail` is kept at the number of states in the queue.
#[inline(always)]
fn search<T: Copy + Into<usize>, const CELLS: usize>(
    board: &Board,
    stops: &Stops<T, CELLS>,
    seen: &mut [u64],
    store: &mut Vec<State>,
    tail: &mut usize,
    query: &mut Query<Move>,
) -> Found {
    let side = CELLS.isqrt();
    let mut counted = 0;
    let (red, blue) = (stops::number(board.red, side), stops::number(board.blue, side));
    query.budget.grow(store, &mut counted, 2 + 2 * CHUNK)?;
    // The start is queued twice, as if it had been reached along each axis.
    for (state, link) in store.iter_mut().zip([2, 0]) {
        *state = State { red: red as u16, blue: blue as u16, link };
    }
    seen[(red * CELLS + blue) / 64] |= 1 << (blue % 64);
    *tail = 2;
    let mut tilts = 0;
    let mut level_end = 0;
    for first in (0..).step_by(CHUNK) {
        let queue = &mut store[..];
        for index in first..first + CHUNK {
            let is_new_level = index == level_end;
            tilts += u32::from(is_new_level);
            level_end = std::hint::select_unpredictable(is_new_level, *tail, level_end);
            if index == *tail || tilts > query.cap {
                return Ok(None);
            }
            let State { red, blue, link } = queue[index];
            let (red, blue) = (usize::from(red) % CELLS, usize::from(blue) % CELLS);
            // 0 for left and right, or 2 for up and down: the axis that the last tilt did not use.
            let axis = !link as usize & 2;
            let cell_apart = if axis == 0 { 1 } else { side };
            // What each marble adds to its cell if the two collide in a tilt left or up.
            let (red_back, blue_back) =
                std::hint::select_unpredictable(red < blue, (0, cell_apart), (cell_apart, 0));
            for (direction, red_back, blue_back) in
                [(0, red_back, blue_back), (1, blue_back.wrapping_neg(), red_back.wrapping_neg())]
            {
                let tilt = axis + direction;
                let (red, blue): (usize, usize) =
                    (stops[tilt][red].into(), stops[tilt][blue].into());
                let one_drops = (red | blue) >= CELLS;
                if one_drops {
                    if blue >= CELLS {
                        continue;
                    } else if query.detail == Detail::Route {
                        trace_back(queue, index, tilt, query.route);
                    }
                    return Ok(Some(tilts));
                }
                let collision_mask = usize::from(red == blue).wrapping_neg();
                let red = red.wrapping_add(red_back & collision_mask) % CELLS;
                let blue = blue.wrapping_add(blue_back & collision_mask) % CELLS;
                // The state is always written, and kept only if it is new, which saves a branch.
                queue[*tail] =
                    State { red: red as u16, blue: blue as u16, link: (4 * index + tilt) as u32 };
                let word = &mut seen[red * (CELLS / 64) + blue / 64];
                *tail += (!*word >> (blue % 64) & 1) as usize;
                *word |= 1 << (blue % 64);
            }
        }
        query.budget.spend(CHUNK)?;
        query.budget.grow(store, &mut counted, *tail + 2 * CHUNK)?;
    }
    Ok(None)
}

/// Writes the route that ends with a tilt from the state at `index`.
fn trace_back(queue: &[State], mut index: usize, last_tilt: usize, route: &mut Vec<Move>) {
    route.push(TILTS[last_tilt]);
    while index >= 2 {
        let link = queue[index].link as usize;
        route.push(TILTS[link % 4]);
        index = link / 4;
    }
    route.reverse();
}
