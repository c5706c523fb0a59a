//! A small board is searched back from the goal, with a set of squares in one 128-bit word.
//!
//! The squares that win within `n + 1` rolls are those from which some roll lands on a square that
//! leads into the set for `n`. "Leads into" is one table lookup for all squares at once, and "some
//! roll" is three shifts, so a round has no branch. A larger board takes a breadth-first search.

use super::{Board, Jumps, Move};
use crate::base::budget::Stop;
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search};

#[derive(Default)]
pub(crate) struct Scratch {
    rounds: Vec<u128>,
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
    fn search<V: Vector>(&self, vector: V, scratch: &mut Scratch, query: Query<Move>) -> Found {
        match &self.jumps {
            Jumps::Few(table) => {
                search_small(vector, self.squares, &table.landing, &mut scratch.rounds, query)
            }
            Jumps::Many(jumps) => search_large(self.squares as usize, jumps, scratch, query),
        }
    }
}

#[inline(always)]
fn search_small<V: Vector>(
    vector: V,
    squares: u32,
    landing: &[u8; 128],
    rounds: &mut Vec<u128>,
    query: Query<Move>,
) -> Found {
    const START: u128 = 1 << 1;
    let (mut winning, mut rolls) = (1 << squares, 0);
    rounds.clear();
    while winning & START == 0 {
        // Squares past the last lead to themselves, so they are never good to land on.
        let good = vector.gather_bits(winning, landing);
        if query.detail == Detail::Route {
            rounds.push(good);
        }
        let by_two = good >> 1 | good >> 2;
        let wider = winning | by_two | by_two >> 2 | by_two >> 4;
        if wider == winning {
            return Ok(None);
        }
        (winning, rolls) = (wider, rolls + 1);
    }
    let mut square = 1;
    for good in rounds.iter().rev() {
        let pips = (good >> square & 0b111_1110).checked_ilog2().ok_or(Stop::Fault)?;
        query.route.push(Move(pips as u8));
        square = landing[usize::from(square) + pips as usize];
    }
    Ok(Some(rolls))
}

#[inline(never)]
fn search_large(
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
    (queue[0], arrivals[1]) = (1, 1);
    let (mut head, mut tail, mut rolls) = (0, 1, 0);
    while arrivals[squares] == 0 {
        if head == tail {
            return Ok(None);
        }
        budget.spend(tail - head)?;
        let level = std::mem::replace(&mut head, tail)..tail;
        for at in level {
            let from = queue[at];
            for (&to, pips) in landing[from as usize + 1..].iter().zip(1..=6) {
                if arrivals[to as usize] == 0 {
                    (arrivals[to as usize], queue[tail]) = (from * 8 + pips, to);
                    tail += 1;
                }
            }
        }
        rolls += 1;
    }
    if detail == Detail::Route {
        let mut square = squares;
        while square != 1 {
            route.push(Move((arrivals[square] % 8) as u8));
            square = arrivals[square] as usize / 8;
        }
        route.reverse();
    }
    Ok(Some(rolls))
}
