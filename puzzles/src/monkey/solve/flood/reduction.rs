//! Problem reduction: removes the cells that no route can use.
//!
//! One fill gives the fewest jumps from the start to each cell, and a second those from the goal.
//! A cell is useless if the two add up to more than K.

use super::{Fill, Scratch, Visits};
use crate::base::bitgrid::{BitGrid, Words};
use crate::base::budget::{Budget, Stop};
use crate::monkey::Board;

/// What is left of a board without the cells that no route can use.
pub(in crate::monkey::solve) enum Reduction {
    Smaller(Board),
    /// No cell that the start reaches was removed, or the fill used up its visits.
    Unchanged,
    NoRoute,
}

/// The cells of one word that are in one layer.
#[derive(Clone, Copy, Default)]
struct LayerPart {
    layer: u32,
    at: u32,
    cells: u64,
}

/// Blocks the cells that no route with at most K jumps passes through. A shortcut that needs too
/// many jumps disappears, and with it the relaxed routes that would make the lower bound weak.
#[inline(never)]
pub(in crate::monkey::solve) fn reduce(
    board: &Board,
    visits: Visits,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<Reduction, Stop> {
    let mut fill = Fill::new(board, visits, scratch, budget)?;
    let (mut parts, mut counted) = (Vec::new(), 0);
    let jumps = board.useful_jumps() as u32;
    let (goal, goal_bit) = fill.goal(board);
    for layer in 0..=jumps {
        if !fill.walk(|_, _| false, budget)? {
            return Ok(Reduction::Unchanged);
        } else if fill.layer_len == 0 {
            break;
        }
        let first = counted;
        budget.grow(&mut parts, &mut counted, first + fill.layer_len)?;
        for (part, &at) in parts[first..].iter_mut().zip(&*fill.layer) {
            *part = LayerPart { layer, at, cells: fill.words[at as usize].newest };
        }
        fill.jump();
    }
    if fill.words[goal].unreached & goal_bit != 0 {
        return Ok(Reduction::NoRoute);
    }
    // Any cell can go back to the start and then to the goal, in three times the deepest layer.
    if parts.last().is_none_or(|deepest| 3 * deepest.layer <= jumps) {
        return Ok(Reduction::Unchanged);
    }

    fill.words.fill(Default::default());
    (fill.head, fill.tail, fill.layer_len) = (0, 0, 0);
    for part in &parts {
        fill.words[part.at as usize].unreached |= part.cells;
    }
    fill.offer(goal, goal_bit);
    // The parts from `usable` on need more jumps from the start than this layer has left. Each
    // becomes the cells of it that the second fill reached in time.
    let mut usable = parts.len();
    let (mut has_removed, mut jumps_left) = (false, jumps);
    while usable > 0 {
        if !fill.walk(|_, _| false, budget)? {
            return Ok(Reduction::Unchanged);
        }
        let is_last = fill.layer_len == 0;
        while usable > 0 && (is_last || parts[usable - 1].layer >= jumps_left) {
            usable -= 1;
            let part = &mut parts[usable];
            let unreached = &mut fill.words[part.at as usize].unreached;
            let missed = part.cells & *unreached;
            has_removed |= missed != 0;
            part.cells &= !missed;
            *unreached &= !missed;
        }
        jumps_left = jumps_left.saturating_sub(1);
        fill.jump();
    }
    if !has_removed {
        return Ok(Reduction::Unchanged);
    }

    let per_row = board.free.words_per_row();
    let mut words = Words::new();
    words.try_reserve_exact(board.free.words().len()).map_err(|_| Stop::SystemMemory)?;
    words.resize(board.free.words().len(), 0);
    for part in &parts {
        let offset = part.at as usize - fill.start;
        words[offset / fill.stride * per_row + offset % fill.stride] |= part.cells;
    }
    let free = BitGrid::from_words(board.free.rows(), board.free.columns(), words);
    Ok(Reduction::Smaller(Board { most_jumps: board.most_jumps, free }))
}
