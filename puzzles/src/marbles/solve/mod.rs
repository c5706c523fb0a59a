//! Breadth-first search over the pairs of cells that the marbles can be on.
//!
//! Two tilts in a row along one axis end where the second alone would, so a shortest route changes
//! axis at every tilt, and a state has two moves instead of four. A tilt takes each marble to where
//! it would stop alone. If both would stop on one cell, the one behind stays a cell back:
//!
//! ```text
//! before          # . R . B . #
//! each alone      # . . . . * #      a tilt right
//! both            # . . . R B #
//! ```
//!
//! Some kernels play every line of a small board at once, with no queue. Both ways find the first
//! shortest route in the order L, R, U, D.

mod stops;

use super::{Board, Floor, Move};
use crate::base::buffer::Buffer;
use crate::base::vector::{LineOfPlay, Vector};
use crate::spec::search::{Detail, Found, Query, Search};
use stops::{Lines, Stops, Table};

const TILTS: [Move; 4] = [Move::Left, Move::Right, Move::Up, Move::Down];
/// The states that are handled between two checks of the limits.
const CHUNK: usize = 512;

#[derive(Default)]
pub(crate) struct Scratch {
    queue: Vec<State>,
    /// A bit for each pair of cells of a large board. All zero between searches.
    seen: Buffer<u64>,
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
    fn search<V: Vector>(&self, vector: V, scratch: &mut Scratch, mut query: Query<Move>) -> Found {
        match &self.floor {
            &Floor::Small(floor) => {
                let pieces = [self.red, self.blue, self.hole].map(|cell| Table::number(cell) as u8);
                match vector.play_every_line(floor, pieces, query.detail == Detail::Route) {
                    Some(line) => return Ok(take_line(line, query)),
                    None if query.cap <= V::TILTS_PLAYED => return Ok(None),
                    None => {}
                }
                let stops = stops::table(floor, self.hole);
                search(self, &stops, &mut [0; 64], &mut scratch.queue, &mut 0, &mut query)
            }
            Floor::Large(floor) => vector.enter(
                #[inline(always)]
                || {
                    let (stops, queue) = (&Lines::new(floor, self.hole), &mut scratch.queue);
                    let words = stops.cells().pow(2).div_ceil(64);
                    let seen = query.budget.buffer(&mut scratch.seen, words)?;
                    let mut states = 0;
                    let found = search(self, stops, seen, queue, &mut states, &mut query);
                    // Only the words that were used are cleared, so most pages are never touched.
                    for state in &queue[..states] {
                        seen[bit_of(stops, state.red.into(), state.blue.into()).0] = 0;
                    }
                    found
                },
            ),
        }
    }
}

fn take_line(LineOfPlay { tilts, choices }: LineOfPlay, query: Query<Move>) -> Option<u32> {
    if query.detail == Detail::Route {
        let bit = |index: u32| (choices << index >> 31) as usize;
        let tilt = |index: u32| TILTS[2 * ((bit(0) + index as usize) % 2) + bit(1 + index)];
        query.route.extend((0..tilts).map(tilt));
    }
    (tilts <= query.cap).then_some(tilts)
}

/// Where a state is in the set of those seen: its word, and its bit there.
fn bit_of(stops: &impl Stops, red: usize, blue: usize) -> (usize, usize) {
    let index = stops.rank(red) * stops.cells() + stops.rank(blue);
    (index / 64, index % 64)
}

/// `tail` is kept at the number of states in the queue.
#[inline(always)]
fn search<S: Stops>(
    board: &Board,
    stops: &S,
    seen: &mut [u64],
    store: &mut Vec<State>,
    tail: &mut usize,
    query: &mut Query<Move>,
) -> Found {
    let cells = S::SIDE * S::SIDE;
    let mut counted = 0;
    let (red, blue) = (S::number(board.red), S::number(board.blue));
    query.budget.grow(store, &mut counted, 2 + 2 * CHUNK)?;
    // The start is queued twice, as if it had been reached along each axis.
    for (state, link) in store.iter_mut().zip([2, 0]) {
        *state = State { red: red as u16, blue: blue as u16, link };
    }
    let (word, bit) = bit_of(stops, red, blue);
    seen[word] |= 1 << bit;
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
            let (red, blue) = (usize::from(red) % cells, usize::from(blue) % cells);
            // The axis that the last tilt did not use.
            let axis = !link as usize / 2 % 2;
            let cell_apart = if axis == 0 { 1 } else { S::SIDE };
            // What each marble adds to its cell if the two collide in a tilt left or up.
            let (red_back, blue_back) =
                std::hint::select_unpredictable(red < blue, (0, cell_apart), (cell_apart, 0));
            for (direction, red_back, blue_back) in
                [(0, red_back, blue_back), (1, blue_back.wrapping_neg(), red_back.wrapping_neg())]
            {
                let tilt = 2 * axis + direction;
                let red = stops.stop(red, axis, direction == 1);
                let blue = stops.stop(blue, axis, direction == 1);
                let one_drops = (red | blue) >= cells;
                if one_drops {
                    if blue >= cells {
                        continue;
                    } else if query.detail == Detail::Route {
                        trace_back(queue, index, tilt, query.route);
                    }
                    return Ok(Some(tilts));
                }
                let collision_mask = usize::from(red == blue).wrapping_neg();
                let red = red.wrapping_add(red_back & collision_mask) % cells;
                let blue = blue.wrapping_add(blue_back & collision_mask) % cells;
                // The state is always written, and kept only if it is new, which saves a branch.
                queue[*tail] =
                    State { red: red as u16, blue: blue as u16, link: (4 * index + tilt) as u32 };
                let (word, bit) = bit_of(stops, red, blue);
                *tail += (!seen[word] >> bit & 1) as usize;
                seen[word] |= 1 << bit;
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
