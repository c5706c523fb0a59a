//! Brings a route's jumps to K by trading one jump for three steps, or three steps for one jump.
//!
//! ```text
//! A . .            A > >
//! . . B    <-->    . . B
//! ```
//!
//! The result need not be shortest. It is an upper bound, which often meets the lower bound.

use crate::base::budget::Stop;
use crate::monkey::{Board, Move};

/// Writes to `repaired` a route that has at most K jumps, and as many as it can. Returns false if
/// too few of the jumps of `route` can be walked.
pub(super) fn fit_to_jump_limit(
    board: &Board,
    route: &[Move],
    repaired: &mut Vec<Move>,
) -> Result<bool, Stop> {
    let jumps = route.iter().filter(|step| step.is_jump()).count();
    let surplus = jumps.saturating_sub(board.useful_jumps());
    repaired.clear();
    repaired.try_reserve(route.len() + 2 * surplus)?;
    if surplus > 0 {
        return Ok(remove_jumps(board, route, surplus, repaired));
    }
    add_jumps(route, board.useful_jumps() - jumps, repaired);
    Ok(true)
}

fn add_jumps(mut route: &[Move], mut spare: usize, repaired: &mut Vec<Move>) {
    while spare > 0
        && let Some(&three) = route.first_chunk::<3>()
    {
        let [a, b, c] = three.map(Move::offset);
        let offset = (a.0 + b.0 + c.0, a.1 + b.1 + c.1);
        let turns_once = (offset.0 * offset.1).abs() == 2 && !three.iter().any(|s| s.is_jump());
        match Move::JUMPS.into_iter().find(|jump| turns_once && jump.offset() == offset) {
            Some(jump) => {
                repaired.push(jump);
                route = &route[3..];
                spare -= 1;
            }
            None => {
                repaired.push(route[0]);
                route = &route[1..];
            }
        }
    }
    repaired.extend_from_slice(route);
}

fn remove_jumps(board: &Board, route: &[Move], mut surplus: usize, out: &mut Vec<Move>) -> bool {
    let mut cell = (0, 0);
    for &step in route {
        let walk = if surplus > 0 && step.is_jump() { free_walk(board, cell, step) } else { None };
        match walk {
            Some(walk) => {
                out.extend(walk);
                surplus -= 1;
            }
            None => out.push(step),
        }
        cell = after(cell, step);
    }
    surplus == 0
}

/// Three steps over free cells that end where `jump` does.
fn free_walk(board: &Board, from: (usize, usize), jump: Move) -> Option<[Move; 3]> {
    let (down, right) = jump.offset();
    let vertical = if down > 0 { Move::Down } else { Move::Up };
    let horizontal = if right > 0 { Move::Right } else { Move::Left };
    let (long, short) =
        if down.abs() == 2 { (vertical, horizontal) } else { (horizontal, vertical) };
    [[long, long, short], [long, short, long], [short, long, long]].into_iter().find(|walk| {
        let first = after(from, walk[0]);
        let second = after(first, walk[1]);
        board.free.get(first.0, first.1) && board.free.get(second.0, second.1)
    })
}

fn after((row, column): (usize, usize), step: Move) -> (usize, usize) {
    let (down, right) = step.offset();
    (row.wrapping_add_signed(down), column.wrapping_add_signed(right))
}
