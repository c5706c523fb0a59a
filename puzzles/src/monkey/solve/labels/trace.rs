//! Recovers the route that the label search found.

use super::{
    Allowance, Filter, Label, LabelSearch, ONE_JUMP, Progress, UNREACHED, cell_of, jumps_of,
    unreached_cells,
};
use crate::base::budget::Stop;
use crate::monkey::solve::attempt::Attempt;
use crate::monkey::solve::padded::Padded;
use crate::monkey::{Board, Move};
use crate::spec::search::Query;

impl LabelSearch {
    /// Traces the route back from the goal, searching again wherever labels were dropped.
    #[inline(never)]
    pub(super) fn write_route(
        &mut self,
        board: &Board,
        keeps: &mut dyn Filter,
        query: &mut Query<Move>,
    ) -> Result<(), Stop> {
        let mut padded = Padded::of(board);
        loop {
            let label = trace_back(&self.queue[..self.progress.tail], padded, query.route)?;
            let Some(moves_there) = self.pop_checkpoint(query.budget) else { break };
            padded.goal = cell_of(label, padded);
            let left_there = board.useful_jumps() as u32 - jumps_of(label);
            let there = padded.place(padded.goal);
            // It keeps only the labels that can still become the one at which the trace ended.
            let mut leads_there = |cell: usize, moves: u32, jumps_left: u32| {
                if moves > moves_there || jumps_left < left_there {
                    return false;
                }
                let (spare_moves, (row, column)) = (moves_there - moves, padded.place(cell));
                let reach = spare_moves + 2 * spare_moves.min(jumps_left - left_there);
                row.abs_diff(there.0) + column.abs_diff(there.1) <= reach
                    && keeps(cell, moves, jumps_left)
            };
            self.restore_checkpoint(board, padded);
            let allowance = &mut { Allowance::UNLIMITED };
            let attempt = self.run(board, padded, allowance, &mut leads_there, query)?;
            if attempt != Attempt::Answered(Some(moves_there)) {
                return Err(Stop::Fault);
            }
        }
        query.route.reverse();
        Ok(())
    }

    /// Puts the search back at its last checkpoint, or at the start if it has none.
    fn restore_checkpoint(&mut self, board: &Board, padded: Padded) {
        let (moves, front) = self.checkpoints.last().map_or((0, &[0][..]), |it| (it.0, &it.1));
        let rows = board.free.rows();
        let cells = &mut self.fewest_jumps[..padded.len];
        padded.write_rows(board, 0..rows, cells, unreached_cells);
        for &label in front {
            cells[cell_of(label, padded)] = jumps_of(label);
        }
        // The waypoint may have an earlier label, with too many jumps to be the one sought.
        cells[padded.goal] = UNREACHED;
        self.queue[..front.len()].copy_from_slice(front);
        self.progress = Progress { head: 0, tail: front.len(), level_end: 0, moves, rows };
    }
}

/// Appends the moves from the first level of `queue` to `padded.goal`, last move first, and
/// returns the label that they start from.
///
/// Every move changes the colour of the cell on a chessboard. So no label leads to another in its
/// own level, and the last one that leads to it is in the level before.
fn trace_back(queue: &[Label], padded: Padded, route: &mut Vec<Move>) -> Result<Label, Stop> {
    let with_change = |step: Move| {
        let offset = padded.offset(step) as isize as Label;
        (step, offset.wrapping_add(ONE_JUMP * Label::from(step.is_jump())))
    };
    let steps = Move::STEPS.map(with_change);
    let jumps = Move::JUMPS.map(with_change);
    let mut labels = queue.iter().copied().rev();
    let mut later =
        labels.find(|&label| cell_of(label, padded) == padded.goal).ok_or(Stop::Fault)?;
    for label in labels {
        let difference = later.wrapping_sub(label);
        // Most labels are too far away for any move.
        if (difference as i32).unsigned_abs() as usize > padded.start {
            continue;
        }
        if let Some(&(step, _)) = steps.iter().chain(&jumps).find(|way| way.1 == difference) {
            route.push(step);
            later = label;
        }
    }
    Ok(later)
}
