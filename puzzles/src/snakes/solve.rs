//! Breadth-first search over the squares. On a small board it runs back from the goal on bit sets,
//! with all squares in one 128-bit word.
//!
//! A square wins within `n + 1` rolls if some roll from it lands on a square that leads to one
//! that wins within `n`. "Leads to" is one table lookup for all squares at once, and "some roll" is
//! three shifts, so a round has no branch. With a ladder from 9 to the goal, 20:
//!
//! ```text
//! square             1 2 3 4 5 6 7 8 9 . . . . 14 15 16 17 18 19 20
//! wins within 0                                                   x
//! good to land on                    x                            x
//! wins within 1          x x x x x x            x  x  x  x  x  x  x
//! ```
//!
//! The processor cannot predict how many rounds a board needs, so where no route is wanted, many
//! boards take each round together. A larger board takes the usual search from the start, with a
//! queue.

use super::{Board, Jumps, Move};
use crate::base::budget::Stop;
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search, UNSOLVABLE};
use std::hint::select_unpredictable;

const START: u128 = 1 << 1;
/// The boards that take their rounds together. Each has a bit in a word.
const GROUP: usize = 63;

#[derive(Default)]
pub(crate) struct Scratch {
    /// The squares that were good to land on in each round, if a route is wanted.
    rounds: Vec<u128>,
    /// Where a roll that lands on each square leaves the player.
    landing: Vec<u32>,
    /// For each square, eight times the square it was reached from, plus the roll.
    arrivals: Vec<u32>,
    queue: Vec<u32>,
}

impl Search for Board {
    type Scratch = Scratch;

    #[inline]
    fn weight(&self) -> usize {
        self.squares as usize
    }

    #[inline(always)]
    fn solve_in_bulk<V: Vector>(
        vector: V,
        boards: &[Self],
        detail: Detail,
        steps: &mut [i32],
    ) -> usize {
        if detail == Detail::Route || matches!(boards[0].jumps, Jumps::Many(_)) {
            return 0;
        }
        let mut searches = [(&[0; 128], 0); GROUP];
        let mut count = 0;
        for (board, search) in boards.iter().zip(&mut searches) {
            let (Jumps::Few(table), 2..) = (&board.jumps, board.squares) else { break };
            *search = (&table.landing, 1 << board.squares);
            count += 1;
        }
        let (mut unfinished, mut rolls) = ((1_u64 << count) - 1, 0);
        while unfinished != 0 {
            rolls += 1;
            let mut waiting = std::mem::take(&mut unfinished);
            while waiting != 0 {
                let board = waiting.trailing_zeros() as usize;
                waiting &= waiting - 1;
                let (landing, winning) = &mut searches[board];
                let wider = *winning | within_a_roll(vector.gather_bits(*winning, landing));
                let is_solved = wider & START != 0;
                steps[board] = select_unpredictable(is_solved, rolls, UNSOLVABLE);
                unfinished |= u64::from(!is_solved & (wider != *winning)) << board;
                *winning = wider;
            }
        }
        count
    }

    #[inline(always)]
    fn search<V: Vector>(&self, vector: V, scratch: &mut Scratch, query: Query<Move>) -> Found {
        let (squares, rounds) = (self.squares, &mut scratch.rounds);
        let landing = match &self.jumps {
            Jumps::Few(table) => &table.landing,
            Jumps::Many(jumps) => {
                return search_with_queue(squares as usize, jumps, scratch, query);
            }
        };
        let mut winning = 1 << squares;
        let mut rolls = 0;
        rounds.clear();
        while winning & START == 0 {
            // Squares past the last lead to themselves, so they are never good to land on.
            let good = vector.gather_bits(winning, landing);
            if query.detail == Detail::Route {
                rounds.push(good);
            }
            let wider = winning | within_a_roll(good);
            if wider == winning {
                return Ok(None);
            }
            winning = wider;
            rolls += 1;
        }
        let mut square = 1;
        for good in rounds.iter().rev() {
            // The largest roll that lands on a good square.
            let pips = (good >> square & 0b111_1110).checked_ilog2().ok_or(Stop::Fault)?;
            query.route.push(Move(pips as u8));
            square = landing[usize::from(square) + pips as usize];
        }
        Ok(Some(rolls))
    }
}

/// The squares from which some roll lands on one of `good`.
#[inline(always)]
fn within_a_roll(good: u128) -> u128 {
    // Word by word, because a shift across two words is slow on some processors.
    let within = |good: u64| {
        let one_or_two_before = good >> 1 | good >> 2;
        one_or_two_before | one_or_two_before >> 2 | one_or_two_before >> 4
    };
    let (low, high) = (good as u64, (good >> 64) as u64);
    let across = (high | high.wrapping_neg()) << 58;
    u128::from(within(high)) << 64 | u128::from(within(low) | across)
}

#[inline(never)]
fn search_with_queue(
    squares: usize,
    jumps: &[(u32, u32)],
    scratch: &mut Scratch,
    query: Query<Move>,
) -> Found {
    let Query { detail, budget, route, .. } = query;
    let landing = budget.buffer(&mut scratch.landing, squares + 1)?;
    landing.iter_mut().zip(0..).for_each(|(to, square)| *to = square);
    jumps.iter().for_each(|&(from, to)| landing[from as usize] = to);
    let arrivals = budget.filled_buffer(&mut scratch.arrivals, squares + 1, 0)?;
    let queue = budget.buffer(&mut scratch.queue, squares)?;
    queue[0] = 1;
    arrivals[1] = 1;
    let mut head = 0;
    let mut tail = 1;
    let mut rolls = 0;
    while arrivals[squares] == 0 {
        if head == tail {
            return Ok(None);
        }
        budget.spend(tail - head)?;
        let level = head..tail;
        head = tail;
        for at in level {
            let from = queue[at];
            for (&to, pips) in landing[from as usize + 1..].iter().zip(1..=6) {
                if arrivals[to as usize] == 0 {
                    arrivals[to as usize] = from * 8 + pips;
                    queue[tail] = to;
                    tail += 1;
                }
            }
        }
        rolls += 1;
    }
    if detail == Detail::Route {
        route.try_reserve(rolls as usize)?;
        let mut square = squares;
        while square != 1 {
            route.push(Move((arrivals[square] % 8) as u8));
            square = arrivals[square] as usize / 8;
        }
        route.reverse();
    }
    Ok(Some(rolls))
}
