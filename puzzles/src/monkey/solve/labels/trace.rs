//! Recovers the route that the label search found.

use super::{Label, LabelSearch, ONE_JUMP, Progress, Pruner, UNREACHED, WALL, cell_of, jumps_of};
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
        pruner: &mut dyn Pruner,
        query: &mut Query<Move>,
    ) -> Result<(), Stop> {
        let mut padded = Padded::of(board);
        loop {
            let label = trace_back(&self.queue[..self.progress.tail], padded, query.route)?;
            let Some(moves) = self.checkpoints.pop(query.budget) else { break };
            padded.goal = cell_of(label, padded);
            let jumps_left = board.useful_jumps() as u32 - jumps_of(label);
            let place = padded.place(padded.goal);
            let mut towards = TowardsWaypoint { pruner, padded, place, moves, jumps_left };
            self.restore_checkpoint(board, padded);
            let attempt = self.run(board, padded, true, &mut towards, query.budget)?;
            if attempt != Attempt::Answered(Some(moves)) {
                return Err(Stop::Fault);
            }
        }
        query.route.reverse();
        Ok(())
    }

    /// Puts the search back at its last checkpoint, or at the start if it has none.
    fn restore_checkpoint(&mut self, board: &Board, padded: Padded) {
        let (moves, front) = match self.checkpoints.stack.last() {
            Some(checkpoint) => (checkpoint.moves, &checkpoint.front[..]),
            None => (0, &[0][..]),
        };
        let rows = board.free.rows();
        let cells = &mut self.fewest_jumps[..padded.len];
        padded.write_rows(board, 0..rows, cells, [WALL, UNREACHED]);
        for &label in front {
            cells[cell_of(label, padded)] = jumps_of(label);
        }
        // The waypoint may have an earlier label, with too many jumps to be the one sought.
        cells[padded.goal] = UNREACHED;
        self.queue[..front.len()].copy_from_slice(front);
        self.progress = Progress { head: 0, tail: front.len(), level_end: 0, moves, rows };
    }
}

/// Keeps only the labels that can still reach `padded.goal` in `moves` moves with `jumps_left`.
struct TowardsWaypoint<'a> {
    pruner: &'a mut dyn Pruner,
    padded: Padded,
    /// The row and column of `padded.goal`.
    place: (u32, u32),
    moves: u32,
    jumps_left: u32,
}

impl Pruner for TowardsWaypoint<'_> {
    fn keeps(&mut self, cell: usize, moves: u32, jumps_left: u32) -> bool {
        if moves > self.moves || jumps_left < self.jumps_left {
            return false;
        }
        let spare_moves = self.moves - moves;
        let reach = spare_moves + 2 * spare_moves.min(jumps_left - self.jumps_left);
        let (row, column) = self.padded.place(cell);
        row.abs_diff(self.place.0) + column.abs_diff(self.place.1) <= reach
            && self.pruner.keeps(cell, moves, jumps_left)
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
