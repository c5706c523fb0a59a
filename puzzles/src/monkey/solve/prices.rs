//! Trades the limit on jumps for a price on them.
//!
//! Let a jump cost `1 + p` and be unlimited. One search of the flat board, back from the goal,
//! gives each cell its cheapest cost `c`. A route from there with `k` jumps left then takes at
//! least `c - p * k` moves, whatever `p` is. Near the price at which the cheapest route wants
//! exactly K jumps this bound is nearly tight, so either that route meets it, or a search by labels
//! that drops everything beyond the bound has little left to look at.

use super::costs::{HIGHEST_PRICE, Quote, cheapest_route, cost_of, find_costs};
use super::flat::Flat;
use super::labels::{self, Guide};
use super::{Attempt, flood};
use crate::monkey::{Board, Move};
use crate::spec::rules::Rules;
use crate::spec::search::{Found, Query, Search};

/// The moves that a jump saves on open ground.
const OPEN_PRICE: i64 = 2;
/// After this many prices, the search by labels runs to its end.
const MOST_PRICES: usize = 8;

#[derive(Default)]
pub(super) struct Scratch {
    keys: Vec<u64>,
    order: Vec<u32>,
}

#[inline(always)]
pub(super) fn search(
    board: &Board,
    scratch: &mut super::Scratch,
    query: &mut Query<Move>,
) -> Found {
    let super::Scratch { prices: scratch, labels, flood, .. } = scratch;
    let flat = Flat::of(board);
    let keys = query.budget.buffer(&mut scratch.keys, flat.len)?;
    let order = query.budget.buffer(&mut scratch.order, board.weight() + 1)?;
    let (jumps, distance) = (board.useful_jumps() as i64, board.distance() as i64);
    // Every move changes the colour of the cell, so all routes have the parity of the distance.
    let with_parity = |moves: i64| moves + ((moves ^ distance) & 1);
    let (mut least, mut shortest_known) = (0, i64::MAX);
    let mut haggle = Haggle::new(board);
    loop {
        let Some((quote, settled)) =
            find_costs(board, flat, haggle.price, keys, order, query.budget)?
        else {
            return Ok(None);
        };
        least = least.max(with_parity(quote.cost - quote.price * jumps));
        // Where jumps are cheap, most have steps beside them, and a route can shed those too many.
        if quote.jumps <= jumps || quote.price <= OPEN_PRICE {
            let route = cheapest_route(flat, keys, quote.price, jumps.max(quote.jumps))?;
            let route = shed_jumps(board, route, quote.jumps - jumps);
            if let Some(route) = route.filter(|route| (route.len() as i64) < shortest_known) {
                (shortest_known, *query.route) = (route.len() as i64, route);
            }
        }
        let is_last = !haggle.answer(quote);
        if is_last && shortest_known == i64::MAX && !flood::has_route(board, flood, query.budget)? {
            return Ok(None);
        }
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
            labels::begin_again(labels);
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
    fn admits(&mut self, cell: usize, moves: u32, jumps_left: u32, _: bool) -> bool {
        // The search for costs stopped at the start, so a cell that it missed costs more.
        let cost = cost_of(self.keys[cell]).min(self.quote.cost + 1);
        let total = i64::from(moves) + (cost - self.quote.price * i64::from(jumps_left)).max(0);
        if total > self.limit {
            self.least_dropped = self.least_dropped.min(total);
        }
        total <= self.limit
    }

    #[inline(always)]
    fn gives_up(&mut self, labels: usize) -> bool {
        self.patience = self.patience.saturating_sub(labels);
        self.patience == 0
    }
}

/// Replaces `surplus` of the route's jumps by three steps each, if that many have room for it.
fn shed_jumps(board: &Board, route: Vec<Move>, mut surplus: i64) -> Option<Vec<Move>> {
    if surplus <= 0 {
        return Some(route);
    }
    let (mut shed, mut state) = (Vec::new(), board.start());
    for step in route {
        let (down, right) = step.offset();
        let (vertical, level) = (
            if down > 0 { Move::Down } else { Move::Up },
            if right > 0 { Move::Right } else { Move::Left },
        );
        let (long, short) = if down.abs() == 2 { (vertical, level) } else { (level, vertical) };
        let walks = [[long, long, short], [long, short, long], [short, long, long]];
        let is_free = |walk: &[Move; 3]| {
            walk.iter().try_fold(state, |state, &step| board.play(state, step)).is_ok()
        };
        match walks.into_iter().find(|walk| surplus > 0 && step.is_jump() && is_free(walk)) {
            Some(walk) => {
                shed.extend(walk);
                surplus -= 1;
            }
            None => shed.push(step),
        }
        state = (state.0.wrapping_add_signed(down), state.1.wrapping_add_signed(right), 0);
    }
    (surplus == 0).then_some(shed)
}
