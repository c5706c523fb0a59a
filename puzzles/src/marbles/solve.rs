//! A breadth-first search over pairs of cells, with two tilts a state instead of four.
//!
//! Two tilts in a row along one axis end where the second alone would, so a shortest route turns
//! at every tilt. Each state is therefore stored for the axis that it will be tilted along, and a
//! tilt is two lookups in a table of where a lone marble stops. Marbles that would stop on one
//! cell were in one line, and the one behind stays a cell back.

use super::stops::{self, DROPS, LARGE_SIDE, SMALL_SIDE, Stops, locate};
use super::{Board, Move};
use crate::puzzle::{Detail, Found, Query, Search};
use crate::vector::Vector;

const TILTS: [[Move; 2]; 2] = [[Move::Left, Move::Right], [Move::Up, Move::Down]];

#[derive(Default)]
pub(crate) struct Scratch {
    queue: Vec<State>,
    /// All zero between searches, unless `is_dirty`.
    seen: Vec<u64>,
    is_dirty: bool,
}

/// Both marbles, as line and position along the axis of the next tilt.
#[derive(Clone, Copy, Default)]
struct State {
    red: [u8; 2],
    blue: [u8; 2],
    /// The index of the state before, times four; plus two if the tilt from there went to the
    /// line's end; plus the axis of the next tilt.
    link: u32,
}

impl State {
    /// A number for the marbles' cells and the axis, below `2 * SIDE^4`.
    #[inline(always)]
    fn key<const SIDE: usize>(self) -> usize {
        let parts = [self.red[0], self.red[1], self.blue[0], self.blue[1]];
        parts.into_iter().fold(self.link as usize & 1, |key, part| key * SIDE + usize::from(part) % SIDE)
    }
}

impl Search for Board {
    type Scratch = Scratch;

    #[inline]
    fn weight(&self) -> usize {
        // The states grow with the square of the cells, though few boards reach many of them.
        let cells = self.floor.rows() * self.floor.columns();
        cells + cells * cells / 128
    }

    #[inline(always)]
    fn search<V: Vector>(&self, _: V, scratch: &mut Scratch, mut query: Query<Move>) -> Found {
        if self.floor.rows().max(self.floor.columns()) > SMALL_SIDE + 2 {
            return search_large(self, scratch, query);
        }
        let mut seen = [0; 2 * SMALL_SIDE.pow(4) / 64];
        search(self, &stops::small(self), &mut seen, &mut scratch.queue, &mut query).0
    }
}

#[inline(never)]
fn search_large(board: &Board, scratch: &mut Scratch, mut query: Query<Move>) -> Found {
    let mut stops = [[[[0; LARGE_SIDE]; 2]; LARGE_SIDE]; 2];
    stops::large(board, &mut stops);
    if std::mem::replace(&mut scratch.is_dirty, true) {
        scratch.seen = Vec::new();
    }
    // The pages of this set that no state falls in are never touched.
    let seen = query.budget.room(&mut scratch.seen, 2 * LARGE_SIDE.pow(4) / 64)?;
    let (found, states) = search(board, &stops, seen, &mut scratch.queue, &mut query);
    scratch.queue[..states].iter().for_each(|state| seen[state.key::<LARGE_SIDE>() / 64] = 0);
    scratch.is_dirty = found.is_err();
    found
}

/// Returns the result, and the number of states in the queue.
#[inline(always)]
fn search<const SIDE: usize>(
    board: &Board,
    stops: &[Stops<SIDE>; 2],
    seen: &mut [u64],
    queue: &mut Vec<State>,
    query: &mut Query<Move>,
) -> (Found, usize) {
    let (mut head, mut tail, mut paid) = (0, 2usize, 0);
    for tilts in 1..=query.cap {
        let needed = (tail + 2 * (tail - head) + 1).next_multiple_of(256);
        if let Err(stop) = query.budget.grow(queue, &mut paid, needed).and_then(|()| query.budget.spend(tail - head)) {
            return (Err(stop), 0);
        }
        if tilts == 1 {
            for axis in 0..2 {
                let [red, blue] = [board.red, board.blue].map(|cell| locate(cell, axis)).map(|(line, at)| [line as u8, at as u8]);
                queue[axis] = State { red, blue, link: axis as u32 };
            }
        }
        let queue = &mut queue[..];
        for index in std::mem::replace(&mut head, tail)..tail {
            let State { red, blue, link } = queue[index];
            let axis = link as usize & 1;
            for way in 0..2 {
                let stop = |[line, at]: [u8; 2]| stops[axis][usize::from(line) % SIDE][way][usize::from(at) % SIDE];
                let (mut red_at, mut blue_at) = (stop(red), stop(blue));
                if (red_at == DROPS) & (blue_at != DROPS) {
                    if query.detail == Detail::Route {
                        trace(queue, index, way, query.route);
                    }
                    return (Ok(Some(tilts)), tail);
                }
                let is_lost = blue_at == DROPS;
                let collides = (red[0] == blue[0]) & (red_at == blue_at);
                let red_leads = (red[1] < blue[1]) == (way == 0);
                let back = if way == 0 { 1 } else { u8::MAX };
                red_at = red_at.wrapping_add(back * u8::from(collides & !red_leads));
                blue_at = blue_at.wrapping_add(back * u8::from(collides & red_leads));
                // The next tilt is along the other axis, so line and position trade places.
                let link = (index << 2 | way << 1 | (1 - axis)) as u32;
                let next = State { red: [red_at, red[0]], blue: [blue_at, blue[0]], link };
                let key = next.key::<SIDE>();
                let fresh = u64::from(!is_lost) << (key % 64) & !seen[key / 64];
                seen[key / 64] |= fresh;
                queue[tail] = next;
                tail += usize::from(fresh != 0);
            }
        }
        if head == tail {
            break;
        }
    }
    (Ok(None), tail)
}

/// Writes the route that ends with a tilt from the state at `index`.
fn trace(queue: &[State], mut index: usize, mut way: usize, route: &mut Vec<Move>) {
    loop {
        let link = queue[index].link as usize;
        route.push(TILTS[link & 1][way]);
        if index < 2 {
            return route.reverse();
        }
        (index, way) = (link >> 2, link >> 1 & 1);
    }
}
