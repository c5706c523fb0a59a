//! Each cell's cheapest cost to the goal, when jumps are unlimited and have a price.

use super::flat::Flat;
use crate::base::budget::{Budget, Stop};
use crate::monkey::{Board, Move};

/// A cell's key is its cost plus one in the high bits, and its fewest jumps at that cost below.
/// No route has 2^24 jumps, and with [`HIGHEST_PRICE`] no cost overflows the rest.
const JUMP_BITS: u32 = 24;
pub(super) const HIGHEST_PRICE: i64 = 1 << 15;
/// A wall's key is 0, so nothing improves on it.
const UNREACHED: u64 = u64::MAX;

/// The cost in a key. That of a cell which was not reached is higher than any other.
#[inline(always)]
pub(super) fn cost_of(key: u64) -> i64 {
    (key >> JUMP_BITS) as i64 - 1
}

/// The cheapest route at one price.
#[derive(Clone, Copy)]
pub(super) struct Quote {
    pub(super) price: i64,
    pub(super) cost: i64,
    pub(super) jumps: i64,
}

impl Quote {
    pub(super) fn moves(self) -> i64 {
        self.cost - self.price * self.jumps
    }

    pub(super) fn cost_at(self, price: i64) -> i64 {
        self.moves() + price * self.jumps
    }
}

/// Dijkstra's search from the goal until it meets the start. With only two costs of move, the
/// cells in the order they were settled are the queue for both, read at two places. Returns the
/// start's quote and the number of cells settled.
#[inline(always)]
pub(super) fn find_costs(
    board: &Board,
    flat: Flat,
    price: i64,
    keys: &mut [u64],
    order: &mut [u32],
    budget: &mut Budget,
) -> Result<Option<(Quote, usize)>, Stop> {
    flat.lay_out(board, 0..board.free.rows(), keys, [UNREACHED, 0]);
    let (steps, jumps) =
        (Move::STEPS.map(|step| flat.offset(step)), Move::JUMPS.map(|step| flat.offset(step)));
    let (step_cost, jump_cost) = (1 << JUMP_BITS, ((1 + price as u64) << JUMP_BITS) + 1);
    (keys[flat.goal], order[0]) = (step_cost, flat.goal as u32);
    let (mut to_step, mut to_jump, mut tail) = (0, 0, 1);
    while keys[flat.start] == UNREACHED {
        let (level_end, stepped) = (tail, to_step);
        let cost = match (to_step < tail, to_jump < tail) {
            (true, _) => keys[order[to_step] as usize] + step_cost,
            (false, true) => keys[order[to_jump] as usize] + jump_cost,
            (false, false) => return Ok(None),
        } >> JUMP_BITS;
        let mut relax = |keys: &mut [u64], order: &mut [u32], cell: usize, key: u64| {
            let known = keys[cell];
            (keys[cell], order[tail]) = (known.min(key), cell as u32);
            tail += usize::from(known == UNREACHED);
        };
        while to_step < level_end {
            let cell = order[to_step] as usize;
            let key = keys[cell] + step_cost;
            steps.into_iter().for_each(|offset| relax(keys, order, cell.wrapping_add(offset), key));
            to_step += 1;
        }
        while to_jump < level_end {
            let cell = order[to_jump] as usize;
            let key = keys[cell] + jump_cost;
            if key >> JUMP_BITS > cost {
                break;
            }
            if jumps
                .into_iter()
                .fold(0, |dearest, offset| keys[cell.wrapping_add(offset)].max(dearest))
                > key
            {
                jumps
                    .into_iter()
                    .for_each(|offset| relax(keys, order, cell.wrapping_add(offset), key));
            }
            to_jump += 1;
        }
        budget.spend(1 + level_end - stepped)?;
    }
    let (cost, jumps) = (cost_of(keys[flat.start]), (keys[flat.start] % (1 << JUMP_BITS)) as i64);
    Ok(Some((Quote { price, cost, jumps }, tail)))
}

/// A cheapest route that uses as many of the `jumps` as it can, since each makes it shorter.
pub(super) fn cheapest_route(
    flat: Flat,
    keys: &[u64],
    price: i64,
    mut jumps: i64,
) -> Result<Vec<Move>, Stop> {
    let (mut route, mut cell) = (Vec::new(), flat.start);
    let [jump_ways, step_ways] = [&Move::JUMPS[..], &Move::STEPS]
        .map(|moves| moves.iter().map(|&step| (step, flat.offset(step))).collect::<Vec<_>>());
    while cell != flat.goal {
        // The keys of a cell that is cheaper by `cost`, and needs at most `jumps`, form a range.
        let find = |ways: &[(Move, usize)], cost: i64, jumps: i64| {
            let lowest = ((keys[cell] >> JUMP_BITS) as i64 - cost) << JUMP_BITS;
            let is_on_the_way = |&&(_, offset): &&(Move, usize)| {
                keys[cell.wrapping_add(offset)].wrapping_sub(lowest as u64) <= jumps as u64
            };
            if lowest > 0 && jumps >= 0 { ways.iter().find(is_on_the_way).copied() } else { None }
        };
        let (step, offset) = find(&jump_ways, 1 + price, jumps - 1)
            .or_else(|| find(&step_ways, 1, jumps))
            .ok_or(Stop::Fault)?;
        (cell, jumps) = (cell.wrapping_add(offset), jumps - i64::from(step.is_jump()));
        route.push(step);
    }
    Ok(route)
}
