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
use crate::base::buffer::Buffer;
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search, UNSOLVABLE};

const START: u64 = 1 << 1;
/// The boards that take their rounds together. Each has a bit in a word.
const GROUP: usize = 64;

#[derive(Default)]
pub(crate) struct Scratch {
    /// The squares that were good to land on in each round, if a route is wanted.
    rounds: Vec<u128>,
    /// Where a roll that lands on each square leaves the player.
    landing: Buffer<u32>,
    /// For each square, eight times the square it was reached from, plus the roll.
    arrivals: Vec<u32>,
    queue: Buffer<u32>,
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
        // The low and the high words of the sets are apart, so that vectors take many at once.
        let (mut winning, mut good) = ([[0; GROUP]; 2], [[0; GROUP]; 2]);
        let mut landings = [&[0; 128]; GROUP];
        let mut is_searching = [0; GROUP];
        let mut count = 0;
        for board in boards.iter().take(GROUP) {
            let (Jumps::Few(table), 2..) = (&board.jumps, board.squares) else { break };
            [winning[0][count], winning[1][count]] = halves(1 << board.squares);
            (landings[count], is_searching[count]) = (&table.landing, 1);
            count += 1;
        }
        let mut rolls = [0_u64; GROUP];
        while let mut waiting @ 1.. = vector.equal(&is_searching, 1) {
            while waiting != 0 {
                let board = waiting.trailing_zeros() as usize;
                waiting &= waiting - 1;
                let set = whole([winning[0][board], winning[1][board]]);
                [good[0][board], good[1][board]] = halves(vector.gather_bits(set, landings[board]));
            }
            for board in 0..GROUP {
                let [low, high] = within_a_roll([good[0][board], good[1][board]]);
                let has_grown = (low & !winning[0][board] | high & !winning[1][board]) != 0;
                winning[0][board] |= low;
                winning[1][board] |= high;
                rolls[board] += u64::from(has_grown);
                is_searching[board] = u8::from(has_grown & (low & START == 0));
            }
        }
        for ((steps, low), rolls) in steps[..count].iter_mut().zip(&winning[0]).zip(&rolls) {
            *steps = if low & START == 0 { UNSOLVABLE } else { *rolls as i32 };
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
        while winning & u128::from(START) == 0 {
            // Squares past the last lead to themselves, so they are never good to land on.
            let good = vector.gather_bits(winning, landing);
            if query.detail == Detail::Route {
                rounds.push(good);
            }
            let wider = winning | whole(within_a_roll(halves(good)));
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

#[inline(always)]
fn halves(squares: u128) -> [u64; 2] {
    [squares as u64, (squares >> 64) as u64]
}

#[inline(always)]
fn whole([low, high]: [u64; 2]) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// The squares from which some roll lands on one of a set.
#[inline(always)]
fn within_a_roll([low, high]: [u64; 2]) -> [u64; 2] {
    let within = |good: u64| {
        let one_or_two_before = good >> 1 | good >> 2;
        one_or_two_before | one_or_two_before >> 2 | one_or_two_before >> 4
    };
    [within(low) | (high | high.wrapping_neg()) << 58, within(high)]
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
