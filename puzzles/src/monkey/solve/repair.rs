//! Brings a route's jumps down to K by trading one jump for three steps.
//!
//! ```text
//! A . .           A > >
//! . . B    -->    . . B
//! ```
//!
//! The result need not be shortest. It is an upper bound, which often meets the lower bound.

use crate::base::budget::Stop;
use crate::monkey::{Board, Move};

/// Writes to `repaired` a route that has at most K jumps. Returns false if
/// too few of the jumps of `route` can be walked.
pub(super) fn fit_to_jump_limit(
    board: &Board,
    route: &[Move],
    repaired: &mut Vec<Move>,
) -> Result<bool, Stop> {
    let jumps = route.iter().filter(|step| step.is_jump()).count();
    let mut surplus = jumps.saturating_sub(board.useful_jumps());
    repaired.clear();
    repaired.try_reserve(route.len() + 2 * surplus)?;
    let mut cell = (0, 0);
    for &step in route {
        let walk = if surplus > 0 && step.is_jump() { free_walk(board, cell, step) } else { None };
        repaired.extend_from_slice(walk.as_ref().map_or(&[step], |walk| &walk[..]));
        surplus -= usize::from(walk.is_some());
        cell = step.after(cell);
    }
    Ok(surplus == 0)
}

/// Three steps over free cells that end where `jump` does.
fn free_walk(board: &Board, from: (usize, usize), jump: Move) -> Option<[Move; 3]> {
    let (down, right) = jump.offset();
    let vertical = if down > 0 { Move::Down } else { Move::Up };
    let horizontal = if right > 0 { Move::Right } else { Move::Left };
    let (long, short) =
        if down.abs() == 2 { (vertical, horizontal) } else { (horizontal, vertical) };
    [[long, long, short], [long, short, long], [short, long, long]].into_iter().find(|walk| {
        let first = walk[0].after(from);
        let second = walk[1].after(first);
        board.free.get(first.0, first.1) && board.free.get(second.0, second.1)
    })
}
