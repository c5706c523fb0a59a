//! Trades the limit on jumps for a price on them.
//!
//! Let a jump cost `1 + p` and be unlimited. One search of the flat board, back from the goal,
//! gives each cell its cheapest cost `c`. A route from there with `k` jumps left then takes at
//! least `c - p * k` moves, whatever `p` is. Near the price at which the cheapest route wants
//! exactly K jumps this bound is nearly tight, so either that route meets it, or a search by labels
//! that drops everything beyond the bound has little left to look at.

use super::Attempt;
use super::flat::Flat;
use super::labels::{self, Guide};
use crate::budget::{Budget, Stop};
use crate::monkey::{Board, Move};
use crate::puzzle::{Found, Query, Search};

/// A cell's key is its cost plus one in the high bits, and its fewest jumps at that cost below.
/// No route has 2^24 jumps, and with [`HIGHEST_PRICE`] no cost overflows the rest.
const JUMP_BITS: u32 = 24;
const HIGHEST_PRICE: i64 = 1 << 15;
/// The moves that a jump saves on open ground.
const OPEN_PRICE: i64 = 2;
const WALL: u64 = 0;
const UNREACHED: u64 = u64::MAX;
/// After this many prices, the search by labels runs to its end.
const MOST_PRICES: usize = 8;

#[derive(Default)]
pub(super) struct Scratch {
    keys: Vec<u64>,
    order: Vec<u32>,
}

/// The cheapest route at one price.
#[derive(Clone, Copy)]
struct Quote {
    price: i64,
    cost: i64,
    jumps: i64,
}

impl Quote {
    fn moves(self) -> i64 {
        self.cost - self.price * self.jumps
    }

    fn cost_at(self, price: i64) -> i64 {
        self.moves() + price * self.jumps
    }
}

#[inline(always)]
pub(super) fn search(
    board: &Board,
    scratch: &mut Scratch,
    labels: &mut labels::Scratch,
    query: &mut Query<Move>,
) -> Found {
    let flat = Flat::of(board);
    let keys = query.budget.room(&mut scratch.keys, flat.len)?;
    let order = query.budget.room(&mut scratch.order, board.weight() + 1)?;
    let (jumps, distance) = (board.useful_jumps() as i64, board.distance() as i64);
    // Every move changes the colour of the cell, so all routes have the parity of the distance.
    let with_parity = |moves: i64| moves + ((moves ^ distance) & 1);
    let (mut least, mut shortest_known) = (0, i64::MAX);
    let mut haggle = Haggle::new(board);
    loop {
        flat.lay_out(board, keys, UNREACHED, WALL);
        let Some((quote, settled)) = find_costs(flat, haggle.price, keys, order, query.budget)?
        else {
            return Ok(None);
        };
        least = least.max(with_parity(quote.cost - quote.price * jumps));
        if quote.jumps <= jumps {
            let route = cheapest_route(flat, keys, quote.price, jumps)?;
            if (route.len() as i64) < shortest_known {
                (shortest_known, *query.route) = (route.len() as i64, route);
            }
        }
        let is_last = !haggle.answer(quote);
        let is_close = (quote.jumps - jumps).abs() <= 1 + jumps / 4;
        let mut bound = Bound {
            keys,
            quote,
            limit: 0,
            least_dropped: 0,
            patience: if is_last {
                usize::MAX
            } else if is_close {
                settled / 3
            } else {
                0
            },
        };
        // With no better price to come, one search up to the known route beats several short ones.
        let mut slack = if is_last && shortest_known < i64::MAX { shortest_known } else { 0 };
        while least < shortest_known && bound.patience > 0 {
            (bound.limit, bound.least_dropped) =
                ((least + slack).min(shortest_known - 1), i64::MAX);
            match labels::search(board, labels, &mut bound, query)? {
                Attempt::Settled(Some(moves)) => return Ok(Some(moves)),
                Attempt::Settled(None) if bound.least_dropped == i64::MAX => return Ok(None),
                Attempt::Settled(None) => least = with_parity(bound.least_dropped),
                Attempt::GaveUp => {}
            }
            slack = 2 * slack + 2 + quote.price / 8;
        }
        if least >= shortest_known {
            return Ok(Some(shortest_known as u32));
        }
    }
}

/// Looks for the price at which the cheapest route wants K jumps.
struct Haggle {
    price: i64,
    jumps: i64,
    distance: i64,
    /// The best quotes so far with too many jumps, and with few enough.
    too_low: Option<Quote>,
    high_enough: Option<Quote>,
    tries: usize,
}

impl Haggle {
    fn new(board: &Board) -> Self {
        let (jumps, distance) = (board.useful_jumps() as i64, board.distance() as i64);
        // What a jump saves falls with the square of their number, to that on open ground.
        let guess = OPEN_PRICE + 16 * distance / ((jumps + 1) * (jumps + 1));
        let price = if 3 * jumps > distance { 0 } else { guess.min(HIGHEST_PRICE) };
        Self { price, jumps, distance, too_low: None, high_enough: None, tries: 0 }
    }

    /// Moves on to a better price, if there is one to try.
    fn answer(&mut self, quote: Quote) -> bool {
        *(if quote.jumps > self.jumps { &mut self.too_low } else { &mut self.high_enough }) =
            Some(quote);
        self.tries += 1;
        let scaled =
            (quote.price + 1) * (quote.jumps + 1).pow(2).min(1 << 40) / (self.jumps + 1).pow(2);
        // On a route that winds a long way, a few jumps save very much and the rest very little.
        // Scaling finds nothing between them, so the far end is tried instead.
        let is_lumpy = quote.moves() > 4 * self.distance || self.tries > 2;
        let lowest = self.too_low.map_or(0, |low| low.price + 1);
        let highest = self.high_enough.map_or(HIGHEST_PRICE, |high| high.price - 1);
        self.price = match (self.too_low, self.high_enough) {
            // Where the two routes cost the same, a third may beat both.
            (Some(low), Some(high)) => {
                if low.cost_at(quote.price) == high.cost_at(quote.price) {
                    return false;
                }
                (high.moves() - low.moves()) / (low.jumps - high.jumps)
            }
            (Some(_), None) if is_lumpy => HIGHEST_PRICE,
            (Some(_), None) => scaled,
            _ if quote.price <= OPEN_PRICE => 0,
            _ if is_lumpy => OPEN_PRICE,
            _ => scaled.max(OPEN_PRICE),
        };
        self.price = self.price.max(lowest).min(highest);
        lowest <= highest && self.tries < MOST_PRICES
    }
}

/// Admits the labels that could still finish within `limit` moves.
struct Bound<'a> {
    keys: &'a [u64],
    quote: Quote,
    limit: i64,
    /// The fewest moves that a dropped label could have finished in.
    least_dropped: i64,
    patience: usize,
}

impl Guide for Bound<'_> {
    #[inline(always)]
    fn admits(&mut self, cell: usize, moves: u32, jumps_left: u32) -> bool {
        // The search for costs stopped at the start, so a cell that it missed costs more.
        let cost = ((self.keys[cell] >> JUMP_BITS) as i64 - 1).min(self.quote.cost + 1);
        let total = i64::from(moves) + (cost - self.quote.price * i64::from(jumps_left)).max(0);
        if total > self.limit {
            self.least_dropped = self.least_dropped.min(total);
        }
        total <= self.limit
    }

    #[inline(always)]
    fn gives_up(&mut self, _: usize, _: usize) -> bool {
        self.patience = self.patience.saturating_sub(512);
        self.patience == 0
    }
}

/// Dijkstra's search from the goal until it meets the start. With only two costs of move, the
/// cells in the order they were settled are the queue for both, read at two places. Returns the
/// start's quote and the number of cells settled.
#[inline(always)]
fn find_costs(
    flat: Flat,
    price: i64,
    keys: &mut [u64],
    order: &mut [u32],
    budget: &mut Budget,
) -> Result<Option<(Quote, usize)>, Stop> {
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
    let (cost, jumps) =
        ((keys[flat.start] >> JUMP_BITS) as i64 - 1, (keys[flat.start] % (1 << JUMP_BITS)) as i64);
    Ok(Some((Quote { price, cost, jumps }, tail)))
}

/// A cheapest route that uses as many of the `jumps` as it can, since each makes it shorter.
fn cheapest_route(flat: Flat, keys: &[u64], price: i64, mut jumps: i64) -> Result<Vec<Move>, Stop> {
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
