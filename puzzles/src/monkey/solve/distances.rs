//! The fewest moves to the goal from several states, by one label search.
//!
//! Any move can be undone by another of its kind. So the search runs from the goal, which is the
//! start of the board turned round, and notes when it first meets each state with jumps enough
//! left.

use super::labels::{Allowance, LabelSearch};
use super::padded::Padded;
use crate::base::budget::Budget;
use crate::monkey::Board;
use crate::spec::rules::Rules;
use crate::spec::search::{Detail, Distances, Query};

/// No two of the states may be on one cell.
pub(super) fn to_goal(
    board: &Board,
    states: &[(usize, usize, u32)],
    budget: &mut Budget,
) -> Distances {
    let mut distances: Vec<_> = states.iter().map(|&it| board.is_goal(it).then_some(0)).collect();
    budget.take::<u8>(board.cell_count())?;
    let mut cells = board.cells();
    cells.reverse();
    // This fails if the goal is a wall.
    let Ok(turned) = Board::new(board.most_jumps, board.width(), board.height(), &cells) else {
        return Ok(distances);
    };
    let Padded { stride, goal: corner, .. } = Padded::of(board);
    let sought: Vec<_> =
        states.iter().map(|(row, column, _)| corner - row * stride - column).collect();
    // The search would end at its goal, so that is put on the border.
    let padded = Padded { goal: corner + 1, ..Padded::of(board) };
    let mut keeps = |cell, moves, jumps_left: u32| {
        if let Some(at) = sought.iter().position(|&sought| sought == cell)
            && board.useful_jumps() as u32 - jumps_left <= board.most_jumps - states[at].2
        {
            distances[at].get_or_insert(moves);
        }
        cell != padded.goal && distances.contains(&None)
    };
    let mut labels = LabelSearch::default();
    labels.begin(&turned, budget)?;
    let query = &mut Query { detail: Detail::Steps, cap: u32::MAX, budget, route: &mut Vec::new() };
    labels.run(&turned, padded, &mut { Allowance::UNLIMITED }, &mut keeps, query)?;
    Ok(distances)
}
